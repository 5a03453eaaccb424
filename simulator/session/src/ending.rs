//! How a run ends, and what it may warn of before that.

use symphony_machine::{Instruction, Undefined};

/// How a run ended. Each `address` is that of the instruction in question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are the same throughout")]
pub enum Ending {
    /// The script said `end`.
    Script,
    /// The program jumped to itself.
    Halted { address: u32 },
    /// The program read all its input and asked for more.
    InputUsedUp { address: u32 },
    /// The program asked for input, and none was given.
    NoInput { address: u32 },
    /// The program ran into empty memory.
    EmptyMemory { address: u32 },
    /// The program needs an op that the machine lacks.
    UnknownOp { address: u32, instruction: Instruction },
    /// Nothing in the circuit can change any more.
    Idle { address: u32 },
    /// One of the circuit's halt components was set off.
    HaltComponent { address: u32 },
    /// Two of the circuit's outputs drive different values onto one net.
    ShortCircuit { address: u32 },
    /// The level's last test has been passed.
    LevelWon,
    /// One of its tests was failed, in this cycle of the session.
    LevelLost { cycle: u64 },
}

/// Behaviour that the game leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Warning {
    /// Where the instruction is.
    pub address: u32,
    /// What it did.
    pub what: Undefined,
}
