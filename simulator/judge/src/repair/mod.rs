//! Finds the smallest edits with which the cases pass.

mod candidates;
pub mod component;
pub mod edit;
pub mod example;
mod placement;
mod rewire;
pub mod search;
mod swap;
