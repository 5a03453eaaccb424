//! Reads and runs the circuits that Turing Complete saves, free of I/O.

mod choice;
mod circuit;
pub mod engine;
mod error;
mod kind;
mod netlist;
mod op;
mod plain;
mod ram;
mod run;

pub use choice::Choice;
pub use circuit::{ChosenProgram, Circuit, Component, Header, InitialData, Link, Point, Wire};
pub use error::{Place, Quoted};
pub use kind::{Kind, PinInfo, PinWidth};
pub use netlist::{Guess, Instance, Net, Netlist, Origin, Part, Pin, Screen, Terminal};
pub use op::{Binary, Op, Unary, mask};
pub use plain::{Evaluator, Store};
pub use ram::Ram;
pub use run::{Devices, ShortCircuit, State, Stop};
