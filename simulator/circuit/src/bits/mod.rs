//! Circuits as functions of single bits, to be proved or to be run on many inputs at once.
//!
//! A [`BitTick`](crate::engine::BitTick) adds a netlist's tick to a [`Logic`].

mod lanes;
mod logic;
mod memory;
mod words;

pub use self::lanes::{LANES, Lanes};
pub use self::logic::{Bit, Gate, Logic};
pub use self::memory::Memory;
pub use self::words::{Word, bit, constant, cut, swap_bytes};
