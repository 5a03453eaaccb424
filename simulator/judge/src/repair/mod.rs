//! Finds the smallest edits with which the cases pass.

mod candidates;
pub mod component;
pub mod edit;
pub mod example;
mod gates;
mod group;
mod idle;
mod merge;
mod missing;
pub mod patch;
mod placement;
mod removal;
mod rewire;
pub mod search;
mod siblings;
mod single;
mod sources;
mod swap;
pub mod term;
mod trials;
mod words;
