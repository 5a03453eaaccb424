//! The instructions of Overture, the campaign's first CPU. Each is one byte.

use std::fmt;

/// The registers of the game's Overture. A player's may have up to [`MOST_REGISTERS`].
pub const REGISTERS: u8 = 6;
/// As many as three bits can name.
pub const MOST_REGISTERS: u8 = 8;
/// The numbers that `imm` can hold are below this.
pub const IMMEDIATES: u8 = 64;
/// The bytes that its counter reaches.
pub const MEMORY: usize = 256;

/// Where a `mov` reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The register with this number.
    Register(u8),
    /// The input when it is read, and the output when it is written.
    Device,
}

impl Place {
    /// Those of the game's Overture, by their codes.
    pub fn all() -> impl Iterator<Item = Place> + Clone {
        (0..REGISTERS).map(Place::Register).chain([Place::Device])
    }

    /// Its name in assembly, where `device` is `in` or `out`.
    pub fn name(self, device: &str) -> String {
        match self {
            Place::Register(number) => format!("r{number}"),
            Place::Device => device.into(),
        }
    }

    fn code(self) -> u8 {
        match self {
            Place::Register(number) => number,
            Place::Device => REGISTERS,
        }
    }
}

/// What the ALU makes of r1 and r2. The order is that of the codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum AluOp {
    Nand,
    Or,
    And,
    Nor,
    Add,
    Sub,
}

impl AluOp {
    /// All of them, by their codes.
    pub const ALL: [AluOp; 6] = [Self::Nand, Self::Or, Self::And, Self::Nor, Self::Add, Self::Sub];

    /// Its result: the low byte of that of Symphony's op with the same code.
    pub fn apply(self, a: u8, b: u8) -> u8 {
        crate::AluOp::STOCK[self as usize].apply(a.into(), b.into()) as u8
    }

    /// Its name in assembly.
    pub fn mnemonic(self) -> &'static str {
        ["nand", "or", "and", "nor", "add", "sub"][self as usize]
    }
}

/// When a jump is taken, by r3 as a signed number. The order is that of the codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Condition {
    Never,
    Always,
    Zero,
    NotZero,
    Negative,
    NotNegative,
    NotPositive,
    Positive,
}

impl Condition {
    /// All of them, by their codes.
    pub const ALL: [Condition; 8] = [
        Self::Never,
        Self::Always,
        Self::Zero,
        Self::NotZero,
        Self::Negative,
        Self::NotNegative,
        Self::NotPositive,
        Self::Positive,
    ];

    /// Whether the jump is taken.
    pub fn holds(self, r3: u8) -> bool {
        let value = r3.cast_signed();
        match self {
            Self::Never => false,
            Self::Always => true,
            Self::Zero => value == 0,
            Self::NotZero => value != 0,
            Self::Negative => value < 0,
            Self::NotNegative => value >= 0,
            Self::NotPositive => value <= 0,
            Self::Positive => value > 0,
        }
    }

    /// The names that players give the jump, the game's first.
    pub fn mnemonics(self) -> &'static [&'static str] {
        match self {
            Self::Never => &["nop"],
            Self::Always => &["jmp", "jump"],
            Self::Zero => &["jz", "jez", "je", "jeq"],
            Self::NotZero => &["jnz", "jne"],
            Self::Negative => &["jl", "jlz", "jlt", "jltz"],
            Self::NotNegative => &["jge", "jgez"],
            Self::NotPositive => &["jle", "jlez"],
            Self::Positive => &["jg", "jgz", "jgt", "jgtz"],
        }
    }
}

/// What a byte does. `Display` writes it as the game does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// Puts a number in r0.
    Immediate(u8),
    /// Puts the ALU's result in r3.
    Calculate(AluOp),
    /// Copies a value.
    Move {
        /// The destination.
        to: Place,
        /// The source.
        from: Place,
    },
    /// Goes on at the address in r0.
    Jump(Condition),
}

impl Instruction {
    /// What the game's Overture does for a byte, unless the levels leave that to the player.
    pub fn decode(byte: u8) -> Option<Instruction> {
        let (middle, low) = (usize::from(byte >> 3 & 7), usize::from(byte & 7));
        Some(match byte >> 6 {
            0 => Self::Immediate(byte),
            1 => Self::Calculate(*AluOp::ALL.get(low)?),
            2 => Self::Move { to: Place::all().nth(middle)?, from: Place::all().nth(low)? },
            _ => Self::Jump(Condition::ALL[low]),
        })
    }

    /// Its byte in the game's Overture. The top two bits are the same in every Overture.
    pub fn encode(self) -> u8 {
        match self {
            Self::Immediate(value) => value,
            Self::Calculate(op) => 0x40 | op as u8,
            Self::Move { to, from } => 0x80 | to.code() << 3 | from.code(),
            Self::Jump(condition) => 0xC0 | condition as u8,
        }
    }

    /// Whether it takes a value from the input.
    pub fn reads_input(self) -> bool {
        matches!(self, Self::Move { from: Place::Device, .. })
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Immediate(value) => write!(f, "imm {value}"),
            Self::Calculate(op) => f.write_str(op.mnemonic()),
            Self::Move { to, from } => write!(f, "mov {}, {}", to.name("out"), from.name("in")),
            Self::Jump(condition) => f.write_str(condition.mnemonics()[0]),
        }
    }
}

/// What each byte does on one player's Overture, where that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encodings(pub [Option<Instruction>; 256]);

impl Encodings {
    /// The game's.
    pub fn stock() -> Encodings {
        Encodings(std::array::from_fn(|byte| Instruction::decode(byte as u8)))
    }

    /// What a byte does.
    pub fn decode(&self, byte: u8) -> Option<Instruction> {
        self.0[usize::from(byte)]
    }

    /// The first byte that does this.
    pub fn encode(&self, instruction: Instruction) -> Option<u8> {
        (0..=u8::MAX).find(|&byte| self.decode(byte) == Some(instruction))
    }

    /// How many registers it has.
    pub fn registers(&self) -> u8 {
        let written = self.0.iter().filter_map(|instruction| match instruction {
            Some(Instruction::Move { to: Place::Register(number), .. }) => Some(number + 1),
            _ => None,
        });
        written.max().unwrap_or(REGISTERS)
    }
}
