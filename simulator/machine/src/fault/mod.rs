//! Miswired machines: a catalogue of the mistakes that players make, for trying a self-test on.
//!
//! A faulty machine has a [`Cpu`] of its own, so a healthy one pays nothing for any of this.
//!
//! ```
//! use symphony_machine::{Config, Machine, Stop};
//!
//! let program = [
//!     0x34, 0x10, 0x00, 0x07, // add r1, zr, 7
//!     0x02, 0x00, 0x01, 0x00, // out r1
//! ];
//! let mut machine = Machine::new(&program, Config::default())?;
//! machine.set_fault("register-stuck:r1:1:low".parse()?);
//! assert_eq!(machine.run(1_000), Stop::Output(5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalogue;
mod defect;
mod stepper;

use std::fmt;
use std::str::FromStr;

use crate::machine::Processor;
use crate::{Cpu, Machine};
use catalogue::CATALOGUE;
use stepper::Miswired;

/// The part of the CPU in which a player would look for a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unit {
    /// The wires that carry the class and the op.
    Decoder,
    /// The immediate, and its way to operand B.
    Immediate,
    /// The registers, their selection, their write enable and their three buses.
    Registers,
    /// The ALU, apart from `cmp`.
    Alu,
    /// `cmp`.
    Compare,
    /// Conditions, the program counter and `counter`.
    Jump,
    /// Main memory and its ports.
    Memory,
    /// Persistent memory.
    Persistent,
    /// `time_0` and `time_1`.
    Clock,
    /// `keyboard`.
    Keyboard,
    /// `screen`.
    Screen,
    /// `in` and `out`.
    Io,
}

impl Unit {
    const NAMES: [(Unit, &str); 12] = [
        (Unit::Decoder, "decoder"),
        (Unit::Immediate, "immediate"),
        (Unit::Registers, "registers"),
        (Unit::Alu, "alu"),
        (Unit::Compare, "compare"),
        (Unit::Jump, "jump"),
        (Unit::Memory, "memory"),
        (Unit::Persistent, "persistent"),
        (Unit::Clock, "clock"),
        (Unit::Keyboard, "keyboard"),
        (Unit::Screen, "screen"),
        (Unit::Io, "io"),
    ];

    /// All of them.
    pub fn all() -> impl Iterator<Item = Unit> {
        Self::NAMES.into_iter().map(|(unit, _)| unit)
    }

    /// The unit with this name, in either letter case.
    pub fn from_name(name: &str) -> Option<Unit> {
        Self::all().find(|unit| unit.name().eq_ignore_ascii_case(name))
    }

    /// Its name, one word in lower case.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What it takes to see every fault of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Witness {
    Program,
    Person,
    SecondCpu,
}

/// One kind of miswiring, such as a stuck bit on the ALU's output.
#[derive(Debug)]
pub struct Kind {
    name: String,
    unit: Unit,
    about: String,
    witness: Witness,
    /// Each fault's parameters, as they follow the kind's name, and what it does.
    faults: Vec<(String, defect::Defect)>,
}

impl Kind {
    /// The whole catalogue.
    pub fn all() -> &'static [Kind] {
        &CATALOGUE
    }

    /// Its name, with which the names of its faults begin.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The unit that it is in.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// What is wrong, in a line.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// Whether only a person at the screen and keyboard can see it.
    pub fn needs_a_person(&self) -> bool {
        self.witness == Witness::Person
    }

    /// Whether it takes a comparison with a right CPU to see. A self-test does not know what `in`
    /// should give or what `out` has sent, and must leave other programs' persistent data alone.
    pub fn needs_a_second_cpu(&self) -> bool {
        self.witness == Witness::SecondCpu
    }

    /// A fault for each choice of its parameters.
    pub fn faults(&'static self) -> impl ExactSizeIterator<Item = Fault> {
        (0..self.faults.len()).map(move |index| Fault { kind: self, index })
    }
}

/// A kind of miswiring with its parameters chosen. It is written, and parsed, as the kind's name
/// and then each parameter after a colon: `register-stuck:r5:17:low`.
#[derive(Clone, Copy)]
pub struct Fault {
    kind: &'static Kind,
    index: usize,
}

impl Fault {
    /// Every fault of every kind.
    pub fn all() -> impl Iterator<Item = Fault> {
        Kind::all().iter().flat_map(Kind::faults)
    }

    /// Its kind.
    pub fn kind(self) -> &'static Kind {
        self.kind
    }

    /// Whether it is a fault to a program that needs only this many bytes of memory. An address
    /// line that such a program never uses is not.
    pub fn matters_within(self, memory: u64) -> bool {
        self.defect().address_line().is_none_or(|line| 1 << line < memory)
    }

    fn defect(self) -> defect::Defect {
        self.kind.faults[self.index].1
    }

    fn parameters(self) -> &'static str {
        &self.kind.faults[self.index].0
    }
}

impl PartialEq for Fault {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.kind, other.kind) && self.index == other.index
    }
}

impl Eq for Fault {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.kind.name, self.parameters()))
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A name that is not in the catalogue.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UnknownFault {
    /// No kind has the name's first part.
    #[error("there is no such kind of fault")]
    Kind,
    /// The kind has no such parameters.
    #[error("the faults of that kind run from `{first}` to `{last}`")]
    Parameters {
        /// The kind's first fault.
        first: Fault,
        /// Its last.
        last: Fault,
    },
}

impl FromStr for Fault {
    type Err = UnknownFault;

    fn from_str(name: &str) -> Result<Self, UnknownFault> {
        let name = name.trim();
        let (kind, parameters) = name.split_at(name.find(':').unwrap_or(name.len()));
        let kind = Kind::all().iter().find(|it| it.name.eq_ignore_ascii_case(kind));
        let kind = kind.ok_or(UnknownFault::Kind)?;
        let found = kind.faults().find(|it| it.parameters().eq_ignore_ascii_case(parameters));
        found.ok_or(UnknownFault::Parameters {
            first: Fault { kind, index: 0 },
            last: Fault { kind, index: kind.faults.len() - 1 },
        })
    }
}

impl Machine {
    /// Miswires the machine. Call it at power-on.
    ///
    /// Like the circuit, a faulty machine does not stop for empty memory, unknown ops or undefined
    /// behaviour, and its `in` reads 0 when there is no input.
    pub fn set_fault(&mut self, fault: Fault) {
        let decoder = self.memo.as_ref().map(|memo| memo.decoder.clone());
        let mut cpu = Miswired::new(fault, decoder, self.config.extra_ops);
        cpu.reset(&mut self.board, &mut self.core);
        self.processor = Processor::Fitted(Box::new(cpu));
    }

    /// How it is miswired, if it is.
    pub fn fault(&self) -> Option<Fault> {
        self.cpu().map(Miswired::fault)
    }
}
