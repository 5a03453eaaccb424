//! The tasks that make the manual's figures and pictures, by playing the games.

pub mod compare;
pub mod pictures;
mod sheets;
