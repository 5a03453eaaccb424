//! Reads and runs the circuits that Turing Complete saves, free of I/O.
//!
//! A [`Circuit`] is one file, and a [`Foundry`] holds the custom components. [`Netlist::new`]
//! flattens them, orders the parts, settles their widths and lists what had to be guessed. The
//! [`Evaluator`] or an [`engine`] then runs it, on a [`State`], RAMs and [`Devices`] that the caller
//! owns.
//!
//! ```
//! use symphony_circuit::{CpuParts, Devices, Evaluator, Netlist, State, Stop, example};
//!
//! struct Printer(Vec<u64>);
//!
//! impl Devices for Printer {
//!     fn output(&mut self, _tick: u64, value: u64) {
//!         self.0.push(value);
//!     }
//! }
//!
//! let (circuit, foundry) = example::symphony();
//! let netlist = Netlist::new(&circuit, &foundry)?;
//! let (mut state, mut rams) = (State::new(&netlist), netlist.empty_rams());
//! rams[CpuParts::find(&netlist)?.program][..4].copy_from_slice(&[0x12, 0, 0, 42]); // out 42
//!
//! let mut printer = Printer(Vec::new());
//! let stop = Evaluator::new().run(&netlist, &mut state, &mut rams, &mut printer, 1_000);
//! assert_eq!((stop, printer.0), (Stop::Output, vec![42]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bits;
pub mod build;
mod check;
mod choice;
mod circuit;
mod cpu_parts;
mod elaborate;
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
mod point;
mod ram;
mod read;
mod run;
mod sets;
pub mod stack;
mod text;
mod topological;
mod widths;
mod write;

pub use choice::Choice;
pub use circuit::{ChosenProgram, Circuit, Component, Header, InitialData, Link, Wire};
pub use cpu_parts::{CpuParts, UnclearProgram};
pub use error::{ComponentPlace, Error, MissingCustom, Problem, ReadError};
pub use foundry::Foundry;
pub use kind::{ComponentKind, PinInfo, PinWidth};
pub use netlist::{Guess, Instance, Net, Netlist, Origin, Part, Pin, Screen, Terminal};
pub use op::{Binary, KeyboardMode, Op, Unary, mask};
pub use plain::{Evaluator, Force, Store};
pub use point::Point;
pub use ram::Ram;
pub use run::{Devices, ShortCircuit, State, Stop};
pub use text::Quoted;
