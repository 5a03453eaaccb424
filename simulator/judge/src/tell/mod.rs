//! Words and the drawing. Only here are there sentences.

pub mod defects;
pub mod diagnosis;
mod draw;
mod page;
mod repairs;
pub mod scorecard;
mod shape;
pub mod snapshot;
mod symphony;
mod viewer;
mod words;
