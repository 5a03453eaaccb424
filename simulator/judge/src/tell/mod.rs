//! Words and the drawing. Only here are there sentences.

pub mod defects;
pub mod diagnosis;
mod draw;
mod page;
mod repairs;
mod shape;
pub mod snapshot;
mod symphony;
mod words;
