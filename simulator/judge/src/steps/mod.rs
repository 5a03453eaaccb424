//! Takes a circuit through the steps.

mod any;
mod symphony;

pub use symphony::diagnose;
