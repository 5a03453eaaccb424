//! Reads and runs the circuits that Turing Complete saves, free of I/O.

pub mod engine;
