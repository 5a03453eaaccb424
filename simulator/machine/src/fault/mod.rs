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
mod own_encodings;
mod stepper;

use std::fmt;
use std::str::FromStr;

use crate::machine::Processor;
use crate::{Cpu, Machine};
use catalogue::CATALOGUE;
use defect::{Bus, Defect, op};
use stepper::Miswired;

/// The part of the CPU in which a player would look for a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

/// What it takes to detect every fault of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detection {
    /// A program that judges its own results.
    SelfTest,
    /// A person at the screen and keyboard.
    Person,
    /// A comparison with a right CPU. A self-test does not know what `in` should give or what
    /// `out` has sent, and must leave other programs' persistent data alone.
    Comparison,
    /// No instruction that can be assembled shows them: they write to its unused D, which is `zr`.
    Impossible,
}

/// One kind of miswiring, such as a stuck bit on the ALU's output.
#[derive(Debug)]
pub struct FaultKind {
    /// The names of its faults begin with this.
    pub name: String,
    /// The unit that it is in.
    pub unit: Unit,
    /// What is wrong, in a line.
    pub about: String,
    /// What it takes to detect.
    pub detection: Detection,
    faults: catalogue::Faults,
}

impl FaultKind {
    /// The whole catalogue.
    pub fn all() -> &'static [FaultKind] {
        &CATALOGUE
    }

    /// A fault for each choice of its parameters.
    pub fn faults(&'static self) -> impl ExactSizeIterator<Item = Fault> {
        let kind = self;
        self.faults.iter().map(move |(parameters, defect)| Fault { kind, parameters, defect })
    }
}

/// A kind of miswiring with its parameters chosen. It is written, and parsed, as the kind's name
/// and then each parameter after a colon: `register-stuck:r5:17:low`.
#[derive(Clone, Copy)]
pub struct Fault {
    /// Its kind.
    pub kind: &'static FaultKind,
    parameters: &'static str,
    defect: &'static Defect,
}

impl Fault {
    /// Every fault of every kind.
    pub fn all() -> impl Iterator<Item = Fault> {
        FaultKind::all().iter().flat_map(FaultKind::faults)
    }

    /// Whether it is a fault to a program that needs only this many bytes of memory. An address
    /// line that such a program never uses is not.
    pub fn matters_within(self, memory: u64) -> bool {
        self.defect.address_line().is_none_or(|line| 1 << line < memory)
    }

    /// The mnemonic of the instruction that goes wrong, if only one does.
    pub fn instruction(self) -> Option<&'static str> {
        self.defect.opcode().and_then(op::name)
    }

    /// Whether it is in the wires of a key event, and leaves this one as it is.
    pub fn is_dormant_for_key_event(self, event: u16) -> bool {
        matches!(*self.defect, Defect::Wires(Bus::Data(op::KEYBOARD), wires)
            if wires.apply(event.into()) == u32::from(event))
    }

    /// Whether it is in the address lines of persistent memory, and leaves this address as it is.
    pub fn is_dormant_for_persistent_address(self, address: u32) -> bool {
        matches!(*self.defect, Defect::Wires(Bus::PersistentAddress | Bus::PersistentPort(_), wires)
            if wires.apply(address) == address)
    }
}

impl PartialEq for Fault {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.defect, other.defect)
    }
}

impl Eq for Fault {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.kind.name, self.parameters))
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A name that is not in the catalogue.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownFault {
    /// No kind has the name's first part.
    #[error("there is no such kind of fault")]
    NoSuchKind,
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
        let kind = FaultKind::all().iter().find(|it| it.name.eq_ignore_ascii_case(kind));
        let faults: Vec<_> = kind.ok_or(UnknownFault::NoSuchKind)?.faults().collect();
        let found =
            faults.iter().copied().find(|it| it.parameters.eq_ignore_ascii_case(parameters));
        found.ok_or(UnknownFault::Parameters { first: faults[0], last: faults[faults.len() - 1] })
    }
}

impl Machine {
    /// Miswires the machine. Call it at power-on.
    ///
    /// Like the circuit, a faulty machine does not stop for empty memory, unknown ops or undefined
    /// behaviour.
    pub fn set_fault(&mut self, fault: Fault) {
        let encodings = self.memo.as_ref().map(|memo| memo.encodings.clone());
        let mut cpu = Miswired::new(*fault.defect, encodings, self.config.extra_ops);
        cpu.reset(&mut self.board, &mut self.core);
        self.processor = Processor::Fitted(Box::new(cpu));
    }
}
