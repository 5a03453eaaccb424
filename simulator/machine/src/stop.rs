//! Why a run returned.

use std::fmt;

use crate::Instruction;

/// Why [`Machine::run`](crate::Machine::run) returned. Running again carries on from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The cycle count has reached the limit.
    Limit,
    /// An `out` has been executed.
    Output(u32),
    /// The next instruction is an `in`, and no input is left. `in zr` takes a value if there is
    /// one, but does not wait for one.
    NeedsInput,
    /// A jump to itself has been executed, once. Nothing can change any more.
    Halted,
    /// A `time_0` has been executed, and the machine was asked to stop at those.
    ClockRead,
    /// A zero word has been executed beyond the program's end, at the start of at least 1 KiB
    /// of zeros.
    EmptyMemory {
        /// Where the word is.
        address: u32,
    },
    /// An instruction has been executed whose result the game leaves open. Each address is
    /// reported once.
    Undefined {
        /// Where the instruction is.
        address: u32,
        /// What it did.
        what: Undefined,
    },
    /// The next instruction has an op that this machine lacks, so it cannot go on.
    UnknownOp {
        /// Where the instruction is.
        address: u32,
        /// The word, as memory has it.
        instruction: Instruction,
    },
    /// An [`Observer`](crate::Observer) asked to stop before the next instruction.
    Observer,
}

/// Says what happened, but not where: the caller may know the source line.
impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stop::Limit => write!(f, "the cycle limit was reached"),
            Stop::Output(value) => write!(f, "the program sent {value} to `out`"),
            Stop::NeedsInput => write!(f, "the program is waiting for a value for `in`"),
            Stop::Halted => write!(f, "the program ended in a jump to itself"),
            Stop::ClockRead => write!(f, "the program read the clock"),
            Stop::EmptyMemory { .. } => write!(f, "the program ran into empty memory"),
            Stop::Undefined { what, .. } => what.fmt(f),
            Stop::UnknownOp { instruction, .. } => {
                write!(f, "the word {:#010x} is no instruction of this CPU", instruction.0)
            }
            Stop::Observer => write!(f, "the run was interrupted"),
        }
    }
}

/// Something that may work differently in the game, or on another player's machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// A shift by this distance, 32 or more. Here it is taken modulo 32, as the game's
    /// own shifters do.
    Shift(u32),
    /// A screen setting with this number, above 7. It means 7, but the level's check cannot
    /// follow that.
    ScreenSetting(u32),
    /// This screen mode, above 3. Here its low two bits count.
    ScreenMode(u32),
    /// This resolution, past the last one. Here the numbers wrap round.
    Resolution(u32),
    /// An access from this address on that runs past the top of its memory. Here each byte wraps
    /// round, as in the level's check; the game's RAM reads zeros there and drops what is written.
    Straddle(u32),
    /// Something about a circuit on which the game's rules are not known, by the CPU's own number.
    Circuit(u32),
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Undefined::Shift(distance) => {
                write!(f, "a shift by {distance}: only 0 to 31 are the same on every CPU")
            }
            Undefined::ScreenSetting(number) => {
                write!(f, "screen setting {number}: the screen has settings 0 to 7")
            }
            Undefined::ScreenMode(mode) => {
                write!(f, "screen mode {mode}: the screen has modes 0 to 3")
            }
            Undefined::Resolution(number) => {
                write!(f, "resolution {number}: the screen has no resolution with that number")
            }
            Undefined::Straddle(address) => {
                write!(
                    f,
                    "an access at {address:#x} runs past the top of memory: CPUs differ there"
                )
            }
            Undefined::Circuit(_) => write!(f, "the run depends on a guess at the game's rules"),
        }
    }
}
