//! The routines of `asm/lib`, each against a model and against what its header promises.

mod bench;
mod files;
mod font;
mod held;
mod math;
mod overlap;
mod pages;
mod sprites;
