//! Takes a circuit through the steps.

mod any;
pub mod overture;
mod symphony;

pub use symphony::diagnose;
