//! Reads and runs the circuits that Turing Complete saves, free of I/O.

mod anatomy;
pub mod build;
mod check;
mod choice;
mod circuit;
pub mod engine;
mod error;
pub mod example;
mod flatten;
mod foundry;
mod geometry;
mod kind;
pub mod limits;
mod netlist;
mod op;
mod order;
mod plain;
mod ram;
mod read;
mod run;
mod sets;
mod stack;
mod widths;
mod write;

pub use anatomy::{Anatomy, UnclearProgram};
pub use choice::Choice;
pub use circuit::{ChosenProgram, Circuit, Component, Header, InitialData, Link, Point, Wire};
pub use error::{Error, Place, Problem, Quoted, ReadError};
pub use foundry::Foundry;
pub use kind::{Kind, PinInfo, PinWidth};
pub use netlist::{Guess, Instance, Net, Netlist, Origin, Part, Pin, Screen, Terminal};
pub use op::{Binary, Op, Unary, mask};
pub use plain::{Evaluator, Store};
pub use ram::Ram;
pub use run::{Devices, ShortCircuit, State, Stop};
