//! What the check's ideal CPU cannot follow.

use std::fmt;

use symphony_machine::{AluOp, Instruction, Machine, Operand, Operation, Register, Width};

use super::{PERSISTENT_BYTES, operation};

/// The ideal CPU drops a `pstore` from this address on, although the word would just fit.
pub const PERSISTENT_END: u32 = PERSISTENT_BYTES as u32 - 4;
const LAST_SETTING: u32 = 7;

/// Something with which a program can fail a right CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// `pload` or `pstore` at this address, 996 or above.
    Persistent(u32),
    /// A screen setting with this number, above 7.
    ScreenSetting(u32),
    /// A store that changes its own instruction.
    OverwritesItself,
    /// A jump to this address, 2^24 or above, or a program that runs on into it.
    FarFetch(u32),
    /// `time_1 zr` once the clock has been read. The check compares that register before it is
    /// put back to 0.
    TimeIntoZero,
    /// An access from this address on that runs past the top of memory.
    Straddle(u32),
    /// A shift by this distance, 32 or more.
    Shift(u32),
    /// An op that stock Symphony lacks.
    UnknownOp,
}

impl Hazard {
    /// What there is, if `instruction` is the next that `machine` runs.
    pub(super) fn of(machine: &Machine, instruction: Instruction) -> Option<Hazard> {
        let (memory, a) = (machine.memory(), machine.register(instruction.a()));
        let b = match instruction.b() {
            Operand::Register(register) => machine.register(register),
            Operand::Immediate(value) => value.into(),
        };
        let straddles =
            |address, width: Width| memory.wrap(address) + width.bytes() > memory.size();
        if straddles(machine.pc(), Width::Word) {
            return Some(Hazard::Straddle(machine.pc()));
        }
        match operation(instruction) {
            Operation::PersistentLoad | Operation::PersistentStore if b >= PERSISTENT_END => {
                Some(Hazard::Persistent(b))
            }
            Operation::Screen if a > LAST_SETTING => Some(Hazard::ScreenSetting(a)),
            Operation::Load(width) | Operation::Store(width) if straddles(b, width) => {
                Some(Hazard::Straddle(b))
            }
            Operation::Store(width) => {
                let (own, stored) = (instruction.0.to_be_bytes(), a.to_be_bytes());
                let offset = b.wrapping_sub(machine.pc());
                let mut bytes = (0..).zip(&stored[4 - width.bytes() as usize..]);
                let changes = bytes.any(|(index, new)| {
                    let old = own.get(memory.wrap(offset.wrapping_add(index)) as usize);
                    old.is_some_and(|old| old != new)
                });
                changes.then_some(Hazard::OverwritesItself)
            }
            Operation::Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr) if b >= 32 => {
                Some(Hazard::Shift(b))
            }
            Operation::Time1 if instruction.d() == Register::ZR && machine.core().latch != 0 => {
                Some(Hazard::TimeIntoZero)
            }
            Operation::Unknown => Some(Hazard::UnknownOp),
            _ => None,
        }
    }

    /// Its name in JSON, and its address, number or distance.
    pub(super) fn parts(self) -> (&'static str, Option<u32>) {
        match self {
            Hazard::Persistent(address) => ("persistent_address", Some(address)),
            Hazard::ScreenSetting(number) => ("screen_setting_number", Some(number)),
            Hazard::OverwritesItself => ("overwrites_itself", None),
            Hazard::FarFetch(address) => ("far_fetch", Some(address)),
            Hazard::TimeIntoZero => ("time_into_zr", None),
            Hazard::Straddle(address) => ("straddle", Some(address)),
            Hazard::Shift(distance) => ("shift", Some(distance)),
            Hazard::UnknownOp => ("unknown_op", None),
        }
    }
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Hazard::Persistent(address) => write!(
                f,
                "persistent memory at {address}, where only addresses below {PERSISTENT_END} work"
            ),
            Hazard::ScreenSetting(number) => {
                write!(f, "screen setting {number}, where there are only 0 to {LAST_SETTING}")
            }
            Hazard::OverwritesItself => write!(f, "an instruction that overwrites itself"),
            Hazard::FarFetch(address) => {
                write!(f, "a fetch from {address:#x}, which is past the top of memory")
            }
            Hazard::TimeIntoZero => {
                write!(f, "`time_1` into `zr`, which it expects to keep the time")
            }
            Hazard::Straddle(address) => {
                write!(f, "an access at {address:#x}, which straddles the top of memory")
            }
            Hazard::Shift(distance) => write!(f, "a shift by {distance}, which is more than 31"),
            Hazard::UnknownOp => write!(f, "an op that stock Symphony lacks"),
        }
    }
}
