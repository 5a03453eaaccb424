//! The instructions that a player's ISA has, as stock words.

use symphony_machine::{AluOp, Decoder, ExtraOp, ExtraOps, Instruction, Operation};

use crate::task::Amendment;

const IMMEDIATE: u8 = 0x10;

/// One form of an instruction: the first byte of its stock word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Form(pub u8);

impl Form {
    pub const NOP: Form = Form(0x00);
    pub const IN: Form = Form(0x01);
    pub const OUT: Form = Form(0x02);
    pub const KEYBOARD: Form = Form(0x03);
    pub const TIME_0: Form = Form(0x05);
    pub const TIME_1: Form = Form(0x06);
    pub const COUNTER: Form = Form(0x07);
    pub const OR: Form = Form(0x21);
    pub const ADD: Form = Form(0x24);
    pub const SUB: Form = Form(0x25);
    pub const LSL: Form = Form(0x27);
    pub const CMP: Form = Form(0x2A);
    pub const JMP: Form = Form(0x48);
    pub const LOAD_32: Form = Form(0x62);
    pub const PLOAD: Form = Form(0x63);
    pub const STORE_32: Form = Form(0x66);
    pub const PSTORE: Form = Form(0x67);

    pub fn of(instruction: Instruction) -> Form {
        Form((instruction.0 >> 24) as u8 & 0x7F)
    }

    pub const fn immediate(self) -> Form {
        Form(self.0 | IMMEDIATE)
    }

    pub fn is_immediate(self) -> bool {
        self.0 & IMMEDIATE != 0
    }

    /// The same instruction with the other kind of B.
    pub fn twin(self) -> Form {
        Form(self.0 ^ IMMEDIATE)
    }

    pub fn operation(self) -> Operation {
        // Where a `Decoder` puts them.
        let added = [(11, ExtraOp::Mul), (12, ExtraOp::Div), (13, ExtraOp::Mod)];
        let add = |ops: ExtraOps, (number, op)| ops.with(number, op).unwrap_or(ops);
        let ops = added.into_iter().fold(ExtraOps::default(), add);
        Instruction(u32::from(self.0) << 24).operation(&ops)
    }

    pub fn reads_a(self) -> bool {
        use Operation::*;
        matches!(self.operation(), Screen | Alu(_) | Jump(_) | Store(_) | PersistentStore)
    }

    pub fn reads_b(self) -> bool {
        use Operation::*;
        self.reads_a() || matches!(self.operation(), Out | Load(_) | PersistentLoad)
    }

    /// The instruction with those of the operands that it has. `b` is a register or an immediate.
    pub fn with(self, d: u32, a: u32, b: u32) -> Instruction {
        let d = match self.operation() {
            Operation::Alu(AluOp::Cmp) => 15,
            operation if operation.has_result() => d & 15,
            _ => 0,
        };
        let a = match self.operation() {
            Operation::Jump(_) => 15,
            _ if self.reads_a() => a & 15,
            _ => 0,
        };
        let b = match self.is_immediate() {
            _ if !self.reads_b() => 0,
            true => b & 0xFFFF,
            false => (b & 15) << 8,
        };
        Instruction(u32::from(self.0) << 24 | d << 20 | a << 16 | b)
    }

    pub fn mnemonic(self) -> &'static str {
        let class = [
            "nop in out keyboard screen time_0 time_1 counter",
            "nand or and nor add sub xor lsl lsr asr cmp mul div mod",
            "? je jb jbe jl jle ? ? jmp jne jae ja jge jg",
            "load_8 load_16 load_32 pload store_8 store_16 store_32 pstore",
        ][usize::from(self.0 >> 5)];
        class.split(' ').nth(usize::from(self.0 & 15)).unwrap_or("?")
    }
}

/// The forms that are checked, and how the player spells them.
#[derive(Clone, Debug)]
pub struct Language {
    pub decoder: Decoder,
    pub forms: Vec<Form>,
}

impl Language {
    pub fn new(decoder: &Decoder) -> Language {
        let forms = (0..0x80).map(Form).filter(|form| decoder.encode(form.with(1, 2, 3)).is_some());
        Language { decoder: decoder.clone(), forms: forms.collect() }
    }

    pub fn has(&self, form: Form) -> bool {
        self.forms.contains(&form)
    }

    pub fn encode(&self, instruction: Instruction) -> Option<u32> {
        self.decoder.encode(instruction).filter(|_| self.has(Form::of(instruction)))
    }

    /// A form's word with its operands 0.
    pub fn bare_word(&self, form: Form) -> u32 {
        self.encode(form.with(0, 0, 0)).unwrap_or(0)
    }

    /// The bits of the player's words that tell the forms apart, and hold no operand in any.
    fn opcode_bits(&self) -> u32 {
        let (mut some, mut all, mut operands) = (0, u32::MAX, 0);
        for &form in &self.forms {
            let bare = self.bare_word(form);
            let words = (1..16).filter_map(|n| self.encode(form.with(n, n, n * 0x1111)));
            operands = words.fold(operands, |bits, word| bits | word ^ bare);
            (some, all) = (some | bare, all & bare);
        }
        some & !all & !operands
    }

    /// Other opcodes for a form, and for it and its twin together.
    pub fn other_opcodes(&self, form: Form) -> Vec<Vec<Amendment>> {
        let opcode = self.opcode_bits();
        if opcode.count_ones() > 8 || form == Form::NOP {
            return Vec::new();
        }
        let next = |&bits: &u32| Some(bits.wrapping_sub(opcode) & opcode).filter(|&it| it != 0);
        let flips = || std::iter::successors(Some(0), next).skip(1);
        let both = vec![form.0 & !IMMEDIATE, form.0 | IMMEDIATE];
        let sets = [vec![form.0]].into_iter().chain(self.has(form.twin()).then_some(both));
        sets.map(|forms| {
            flips().map(|flipped| Amendment { forms: forms.clone(), flipped }).collect()
        })
        .collect()
    }
}
