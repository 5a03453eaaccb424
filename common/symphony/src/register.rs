//! The sixteen registers.

use std::fmt;

const NAMES: [&str; 16] = [
    "zr", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "sp",
    "flags",
];

/// One of the sixteen registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(Number);

/// As an enum, so that the compiler knows that it indexes sixteen registers with no check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
enum Number { Zr, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, R13, Sp, Flags }

impl Register {
    /// Always 0.
    pub const ZR: Register = Register(Number::Zr);
    /// The stack pointer, by convention.
    pub const SP: Register = Register(Number::Sp);
    /// Where `cmp` leaves its result, by convention.
    pub const FLAGS: Register = Register(Number::Flags);

    /// The register that the low four bits of `number` name.
    #[inline(always)]
    #[rustfmt::skip]
    pub const fn new(number: u32) -> Self {
        use Number::*;
        Register(match number & 15 {
            0 => Zr, 1 => R1, 2 => R2, 3 => R3, 4 => R4, 5 => R5, 6 => R6, 7 => R7,
            8 => R8, 9 => R9, 10 => R10, 11 => R11, 12 => R12, 13 => R13, 14 => Sp, _ => Flags,
        })
    }

    /// All of them, from `zr` to `flags`.
    pub fn all() -> impl Iterator<Item = Register> {
        (0..16).map(Register::new)
    }

    /// The register with this name, in either letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|register| register.name().eq_ignore_ascii_case(name))
    }

    /// Its number, 0 to 15.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its name in assembly.
    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
