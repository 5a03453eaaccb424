//! Recognises an Overture in an ISA, by assembling each of its instructions.
//!
//! The codes of the ALU, of the conditions and of the input and output have differed between builds
//! of the game, so they are read off the ISA. The rest must be as in the game: one byte, whose top
//! two bits tell what kind of instruction it is.

use symphony_instructions::overture::{
    AluOp, Condition, Encodings, IMMEDIATES, Instruction, MOST_REGISTERS, Place, REGISTERS,
};

use crate::Isa;
use crate::encode::LineEncoder;

const MOVES: [&str; 3] = ["mov", "move", "copy"];
/// What may stand between the operands of a move.
const SEPARATORS: [&str; 2] = [", ", " "];
const REGISTER_PREFIXES: [&str; 2] = ["r", "reg"];
const DEVICES: [[&str; 2]; 3] = [["in", "out"], ["input", "output"], ["io", "io"]];

/// Why an ISA is no Overture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotAnOverture {
    /// It has not even Overture's `imm`.
    #[error("this instruction set is no Overture")]
    Unlike,
    /// It has that, but differs in this.
    #[error("this instruction set is no Overture: {0}")]
    Differs(String),
}

/// How an ISA writes a move.
#[derive(Clone, Copy)]
struct Spelling {
    mnemonic: &'static str,
    separator: &'static str,
    register: &'static str,
    input: &'static str,
    output: &'static str,
    is_source_first: bool,
}

impl Spelling {
    /// The game's is the first.
    fn all() -> Vec<Spelling> {
        let mut all = Vec::new();
        for is_source_first in [false, true] {
            // One name for both devices cannot show that the source comes first.
            let devices = DEVICES.into_iter().filter(|[a, b]| !is_source_first || a != b);
            for [input, output] in devices {
                for (mnemonic, separator) in MOVES.iter().flat_map(|&m| SEPARATORS.map(|s| (m, s)))
                {
                    all.extend(REGISTER_PREFIXES.map(|register| Spelling {
                        mnemonic,
                        separator,
                        register,
                        input,
                        output,
                        is_source_first,
                    }));
                }
            }
        }
        all
    }

    fn line(self, to: Place, from: Place) -> String {
        let name = |place, device: &str| match place {
            Place::Register(number) => format!("{}{number}", self.register),
            Place::Device => device.to_owned(),
        };
        let mut operands = [name(to, self.output), name(from, self.input)];
        if self.is_source_first {
            operands.reverse();
        }
        format!("{} {}", self.mnemonic, operands.join(self.separator))
    }
}

struct Prober<'a> {
    encoder: LineEncoder<'a>,
    found: Encodings,
}

impl Prober<'_> {
    fn byte(&mut self, line: &str) -> Option<u8> {
        let bytes = self.encoder.try_encode(line, 0, &|_| None)?;
        <[u8; 1]>::try_from(bytes).ok().map(|[byte]| byte)
    }

    /// Notes the byte of the first of `lines` that has one.
    fn learn(&mut self, instruction: Instruction, lines: &[impl AsRef<str>]) -> Result<(), String> {
        let byte = lines.iter().find_map(|line| self.byte(line.as_ref()));
        let byte = byte.ok_or_else(|| format!("it lacks `{instruction}` as a single byte"))?;
        let stock = instruction.encode();
        let fits = match instruction {
            Instruction::Immediate(_) => byte == stock,
            Instruction::Move { to: Place::Register(to), from: Place::Register(from) } => {
                byte == stock || byte == 0x80 | from << 3 | to
            }
            _ => byte >> 6 == stock >> 6,
        };
        match &mut self.found.0[usize::from(byte)] {
            _ if !fits => Err(format!("`{instruction}` is {byte:08b}, and not {stock:08b}")),
            Some(other) => Err(format!("`{other}` and `{instruction}` are the same byte")),
            free => {
                *free = Some(instruction);
                Ok(())
            }
        }
    }

    fn moves(&mut self) -> Result<(), String> {
        let (spellings, r1) = (Spelling::all(), Place::Register(1));
        let spelling = spellings.iter().find(|it| {
            let lines = [it.line(r1, Place::Device), it.line(Place::Device, r1)];
            lines.iter().all(|line| self.byte(line).is_some())
        });
        let spelling = *spelling.unwrap_or(&spellings[0]);
        let pairs = |places: Vec<Place>| -> Vec<_> {
            places.iter().flat_map(|&to| places.iter().map(move |&from| (to, from))).collect()
        };
        for (to, from) in pairs(Place::all().collect()) {
            self.learn(Instruction::Move { to, from }, &[spelling.line(to, from)])?;
        }
        // Added registers get the bytes that are left.
        let added = (REGISTERS..MOST_REGISTERS).map(Place::Register);
        for (to, from) in pairs(Place::all().chain(added).collect()) {
            let _ = self.learn(Instruction::Move { to, from }, &[spelling.line(to, from)]);
        }
        Ok(())
    }

    fn all(&mut self) -> Result<(), String> {
        for value in 0..IMMEDIATES {
            self.learn(Instruction::Immediate(value), &[format!("imm {value}")])?;
        }
        self.moves()?;
        for op in AluOp::ALL {
            self.learn(Instruction::Calculate(op), &[op.mnemonic()])?;
        }
        for condition in Condition::ALL.into_iter().filter(|&it| it != Condition::Never) {
            self.learn(Instruction::Jump(condition), condition.mnemonics())?;
        }
        // It may be missing, or stand for a move that changes nothing.
        let _ = self.learn(Instruction::Jump(Condition::Never), Condition::Never.mnemonics());
        Ok(())
    }
}

impl Isa {
    /// What each byte does, if this is an Overture. The bytes of instructions that a player has
    /// added have no meaning in it.
    pub fn as_overture(&self) -> Result<Encodings, NotAnOverture> {
        let mut prober = Prober { encoder: LineEncoder::new(self), found: Encodings([None; 256]) };
        if prober.byte("imm 1").is_none() {
            return Err(NotAnOverture::Unlike);
        }
        prober.all().map_err(NotAnOverture::Differs)?;
        Ok(prober.found)
    }
}

/// The first move in `text` that has the input as its destination or the output as its source. An
/// ISA that gives both one code takes such a line, and its author means the source to come first.
pub fn backward_move<'a>(isa: &Isa, text: &'a str) -> Option<&'a str> {
    let mut prober = Prober { encoder: LineEncoder::new(isa), found: Encodings([None; 256]) };
    let r1 = Place::Register(1);
    let spelling = Spelling::all()
        .into_iter()
        .find(|it| it.input != it.output && prober.byte(&it.line(r1, Place::Device)).is_some());
    let spelling = spelling.filter(|it| !it.is_source_first)?;
    text.lines().map(str::trim).find(|line| {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let words: Vec<_> = words.skip_while(|word| word.ends_with(':')).take(3).collect();
        matches!(words[..], [mnemonic, to, from] if mnemonic == spelling.mnemonic
            && (to == spelling.input || from == spelling.output))
    })
}
