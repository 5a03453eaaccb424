//! Takes a circuit through the steps.

mod any;
pub mod overture;
pub mod part;
mod symphony;

pub use symphony::diagnose;
