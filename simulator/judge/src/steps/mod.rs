//! Takes a circuit through the steps.

mod symphony;

pub use symphony::diagnose;
