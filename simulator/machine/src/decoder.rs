//! Turns the words of a player's own Symphony into stock ones, which is all that the CPUs know.

use std::sync::Arc;

use crate::instruction::{self, IMMEDIATE_BIT};
use crate::{AluOp, ExtraOp, ExtraOps, Instruction, Operand, Operation, Register};

/// What a word becomes if it has no known meaning: a device op that no Symphony has.
const UNKNOWN: Instruction = Instruction(0x0F00_0000);
/// The ALU ops on which decoded words have the added instructions.
const EXTRA: [(&str, u8, ExtraOp); 3] =
    [("mul", 11, ExtraOp::Mul), ("div", 12, ExtraOp::Div), ("mod", 13, ExtraOp::Mod)];
/// Where a stock word has D, A, register B and the immediate: the lowest bit, and how many.
const STOCK_FIELDS: [(u8, u8); 4] = [(20, 4), (16, 4), (8, 4), (0, 16)];
const IMMEDIATE: usize = 3;
/// The bits of a stock word that give its class, its op and whether B is an immediate.
const STOCK_OPCODE: u32 = 0x7F00_0000;
const STOCK_FORMS: usize = 60;

/// How an instruction set spells one form of an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    /// The stock word, with its operands 0.
    stock: u32,
    fixed: u32,
    /// The bits that no operand has.
    mask: u32,
    fields: [Vec<u8>; 4],
}

impl Form {
    /// The form whose word is `fixed` when its operands are 0. `fields` are those of D, A,
    /// register B and the immediate: each has its bits' places in the word, the least significant
    /// first, and is empty if the form has no such operand.
    ///
    /// `None` unless `mnemonic` is one of the IO level's, `mul`, `div` or `mod`.
    pub fn new(mnemonic: &str, fixed: u32, fields: [&[u8]; 4]) -> Option<Form> {
        let extra = || EXTRA.iter().find(|it| it.0 == mnemonic).map(|it| 0x20 | it.1);
        let opcode = instruction::opcode(mnemonic).or_else(extra)?;
        let mut stock = u32::from(opcode) << 24;
        stock |= if fields[IMMEDIATE].is_empty() { 0 } else { IMMEDIATE_BIT };
        stock |= match Instruction(stock).operation(&ExtraOps::default()) {
            Operation::Alu(AluOp::Cmp) => 15 << STOCK_FIELDS[0].0,
            Operation::Jump(_) => 15 << STOCK_FIELDS[1].0,
            _ => 0,
        };
        let operands = fields.iter().fold(0, |bits, field| bits | scatter(u32::MAX, field));
        Some(Form { stock, fixed, mask: !operands, fields: fields.map(<[u8]>::to_vec) })
    }

    fn is_extra(&self) -> bool {
        Instruction(self.stock).operation(&ExtraOps::default()) == Operation::Unknown
    }

    /// Whether its operands lie where stock Symphony has them.
    fn has_stock_fields(&self) -> bool {
        self.fields.iter().zip(STOCK_FIELDS).all(|(field, (lowest, count))| {
            field.is_empty() || field.iter().copied().eq(lowest..lowest + count)
        })
    }
}

fn gather(word: u32, field: &[u8]) -> u32 {
    field.iter().rev().fold(0, |value, &bit| value << 1 | word.unbounded_shr(bit.into()) & 1)
}

fn scatter(value: u32, field: &[u8]) -> u32 {
    let bit =
        |(index, &place): (u32, &u8)| (value.unbounded_shr(index) & 1).unbounded_shl(place.into());
    (0..).zip(field).map(bit).fold(0, |word, bit| word | bit)
}

/// A Symphony's encodings. Clones share them.
///
/// Where they are stock, a word is decoded by its fields, as the stock circuit does. Nothing
/// says what another circuit does with a word that its instruction set cannot spell, so there
/// such a word is an unknown op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoder(Arc<Tables>);

#[derive(Debug, PartialEq, Eq)]
struct Tables {
    /// The stock instructions first.
    forms: Vec<Form>,
    registers: [u32; 16],
    additions: Vec<(u32, u32)>,
    is_stock_layout: bool,
}

impl Decoder {
    /// `registers` has the codes of `zr` to `flags`. `additions` are the instructions of unknown
    /// meaning, each as a mask and what its words have under that mask.
    pub fn new(mut forms: Vec<Form>, registers: [u32; 16], additions: Vec<(u32, u32)>) -> Decoder {
        forms.sort_by_key(Form::is_extra);
        let mut stock = forms.iter().filter(|form| !form.is_extra()).peekable();
        let is_stock_layout = registers.into_iter().eq(0..16)
            && stock.peek().is_some()
            && stock.all(|form| form.fixed == form.stock && form.has_stock_fields());
        Decoder(Arc::new(Tables { forms, registers, additions, is_stock_layout }))
    }

    /// For an instruction set that is no Symphony: every word is an unknown op.
    pub fn unknown() -> Decoder {
        Decoder::new(Vec::new(), [0; 16], Vec::new())
    }

    /// The stock word that does what `word` does. It has `mul`, `div` and `mod` on ALU ops 11 to
    /// 13, as [`extra_ops`](Self::extra_ops) says.
    pub fn decode(&self, word: u32) -> Instruction {
        let mut matching = self.0.forms.iter().filter(|form| word & form.mask == form.fixed);
        let exact = matching.find_map(|form| self.read(form, word));
        exact.or_else(|| self.by_stock_fields(word)).unwrap_or(UNKNOWN)
    }

    /// The word that does what a stock word does, if the instruction set can spell it.
    pub fn encode(&self, instruction: Instruction) -> Option<u32> {
        let opcode = instruction.0 & STOCK_OPCODE;
        let form = self.0.forms.iter().find(|form| form.stock & STOCK_OPCODE == opcode)?;
        let mut word = form.fixed;
        for (index, (field, (lowest, count))) in form.fields.iter().zip(STOCK_FIELDS).enumerate() {
            let value = instruction.0 >> lowest & ((1 << count) - 1);
            let code = if index == IMMEDIATE { value } else { self.0.registers[value as usize] };
            word |= scatter(code, field);
        }
        (self.read(form, word) == Some(instruction)).then_some(word)
    }

    /// The added ALU ops of the words that [`decode`](Self::decode) gives.
    pub fn extra_ops(&self) -> ExtraOps {
        let has = |number| self.0.forms.iter().any(|it| it.stock >> 24 & 0x6F == 0x20 | number);
        let present = EXTRA.into_iter().filter(|&(_, number, _)| has(u32::from(number)));
        present
            .fold(ExtraOps::default(), |ops, (_, number, op)| ops.with(number, op).unwrap_or(ops))
    }

    /// The added ALU ops of a stock CPU that runs these words as they are, if there is such a CPU.
    pub(crate) fn as_stock(&self) -> Option<ExtraOps> {
        let (extra, stock): (Vec<_>, Vec<_>) = self.0.forms.iter().partition(|it| it.is_extra());
        let mut ops = ExtraOps::default();
        for form in extra {
            let Operation::Alu(AluOp::Extra(op)) =
                Instruction(form.stock).operation(&self.extra_ops())
            else {
                return None;
            };
            let is_alu_op =
                (form.fixed ^ form.stock) & !0x0F00_0000 == 0 && form.has_stock_fields();
            ops = ops.with(Instruction(form.fixed).op(), op).filter(|_| is_alu_op)?;
        }
        let is_unknown = |&(mask, bits): &(u32, u32)| {
            mask & 0x6F00_0000 == 0x6F00_0000
                && Instruction(bits).operation(&ops) == Operation::Unknown
        };
        let is_whole = self.0.is_stock_layout && stock.len() == STOCK_FORMS;
        (is_whole && self.0.additions.iter().all(is_unknown)).then_some(ops)
    }

    /// Whether the stock instructions that it has are encoded as in stock Symphony.
    pub fn is_stock_layout(&self) -> bool {
        self.0.is_stock_layout
    }

    pub(crate) fn knows_nothing(&self) -> bool {
        self.0.forms.is_empty()
    }

    /// `word` as `form`, whatever its other bits are. `None` if it names no stock register.
    fn read(&self, form: &Form, word: u32) -> Option<Instruction> {
        let mut stock = form.stock;
        for (index, (field, (lowest, count))) in form.fields.iter().zip(STOCK_FIELDS).enumerate() {
            let code = gather(word, field);
            let value = match index {
                _ if field.is_empty() => continue,
                IMMEDIATE => Some(code).filter(|code| code >> count == 0)?,
                _ => self.0.registers.iter().position(|&it| it == code)? as u32,
            };
            stock |= value << lowest;
        }
        Some(Instruction(stock))
    }

    fn by_stock_fields(&self, word: u32) -> Option<Instruction> {
        let instruction = Instruction(word);
        let operation = instruction.operation(&ExtraOps::default());
        let is_there = matches!(operation, Operation::Jump(_))
            || self.0.forms.iter().any(|form| (form.stock ^ word) & 0x6F00_0000 == 0);
        // An addition may give a meaning to bits that the stock circuit ignores.
        let is_added = self.0.additions.iter().any(|&(mask, bits)| word & mask == bits);
        let is_known = self.0.is_stock_layout && is_there && operation != Operation::Unknown;
        (is_known && (!is_added || word & !used_bits(instruction, operation) == 0))
            .then_some(instruction)
    }

    /// A register's place among the sixteen codes: what the wires that select it carry.
    pub(crate) fn wired_number(&self, register: Register) -> u8 {
        let code = self.0.registers[register.index()];
        self.0.registers.iter().filter(|&&other| other < code).count() as u8
    }

    /// What `word` does if the wires that tell the stock instructions apart are changed by
    /// `damage`, which is given them in the places that a stock word has them in.
    pub(crate) fn decode_damaged(&self, word: u32, damage: impl Fn(u32) -> u32) -> Instruction {
        let stock = || self.0.forms.iter().filter(|form| !form.is_extra());
        let common = stock().fold(u32::MAX, |bits, form| bits & form.mask);
        let (some, all) =
            stock().fold((0, !0), |(some, all), it| (some | it.fixed, all & it.fixed));
        let opcode = common & some & !all;
        let wires: Vec<u8> = (0..32).filter(|bit| opcode >> bit & 1 == 1).take(7).collect();
        if wires.len() < 7 {
            return Instruction(damage(self.decode(word).0));
        }
        let damaged = damage(gather(word, &wires) << 24) >> 24;
        let changed = word & !scatter(u32::MAX, &wires) | scatter(damaged, &wires);
        if changed == word {
            return self.decode(word);
        }
        let mut alike = stock().filter(|form| (form.fixed ^ changed) & opcode == 0);
        alike.find_map(|form| self.read(form, changed)).unwrap_or(UNKNOWN)
    }
}

/// The bits of a stock word that the circuit looks at.
fn used_bits(instruction: Instruction, operation: Operation) -> u32 {
    use Operation::*;
    let d = if operation.has_result() { 0xF0_0000 } else { 0 };
    let reads_a = matches!(operation, Screen | Alu(_) | Jump(_) | Store(_) | PersistentStore);
    let reads_b = reads_a || matches!(operation, Out | Load(_) | PersistentLoad);
    let b = match instruction.b() {
        _ if !reads_b => 0,
        Operand::Register(_) => 0x0F00,
        Operand::Immediate(_) => IMMEDIATE_BIT | 0xFFFF,
    };
    STOCK_OPCODE & !IMMEDIATE_BIT | d | if reads_a { 0xF_0000 } else { 0 } | b
}

/// A decoder that remembers the word last fetched from each place, and what it became.
pub(crate) struct Memo {
    pub decoder: Decoder,
    known: Box<[(u32, Instruction); Memo::SIZE]>,
}

impl Memo {
    const SIZE: usize = 1 << 13;

    pub fn new(decoder: Decoder) -> Memo {
        let known = vec![(1, decoder.decode(1)); Memo::SIZE];
        Memo { known: known.try_into().expect("the vector has the array's length"), decoder }
    }

    /// What `word` at `address` is, if that is remembered. A word of zeros never is, since it
    /// may be empty memory.
    #[inline(always)]
    pub fn recall(&self, address: u32, word: u32) -> Option<Instruction> {
        let (known, instruction) = self.known[(address >> 2) as usize % Memo::SIZE];
        (known == word).then_some(instruction)
    }

    #[inline]
    pub fn decode(&mut self, address: u32, word: u32) -> Instruction {
        let entry = &mut self.known[(address >> 2) as usize % Memo::SIZE];
        if entry.0 == word {
            return entry.1;
        }
        let instruction = self.decoder.decode(word);
        if word != 0 {
            *entry = (word, instruction);
        }
        instruction
    }
}
