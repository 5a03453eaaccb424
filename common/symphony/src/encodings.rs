//! Turns the words of a player's own Symphony into stock ones, which is all that the CPUs know, and
//! back.

use std::sync::{Arc, LazyLock, OnceLock};

use crate::encoding::Encoding;
use crate::instruction::{CLASS_AND_OP, Instruction, Operand};
use crate::operation::{AluOp, ExtraOps, Operation};
use crate::register::Register;
use crate::table::Form;

/// A definition in a `spec.isa` whose meaning is unknown, by its first word. It may cover known
/// words too, so try those first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addition {
    /// Its name in the `spec.isa`.
    pub mnemonic: String,
    /// The bits that are the same in all its words.
    pub mask: u32,
    /// Their values.
    pub bits: u32,
    /// Which of the `spec.isa`'s definitions it comes from.
    pub definition: usize,
}

/// A Symphony's encodings. Clones share them.
///
/// Where they are stock, a word is decoded by its fields, as the stock circuit does. Nothing
/// says what another circuit does with a word that its instruction set cannot spell, so there
/// such a word is an unknown op.
#[derive(Clone, Debug)]
pub struct Encodings(Arc<Tables>);

#[derive(Debug)]
struct Tables {
    forms: Vec<Encoding>,
    registers: [u32; 16],
    additions: Vec<Addition>,
    is_stock_layout: bool,
    changed_bits: OnceLock<u32>,
}

impl Encodings {
    /// What a word becomes if it has no known meaning: a device op that no Symphony has.
    pub const UNKNOWN: Instruction = Instruction(0x0F00_0000);

    /// See the methods of the same names.
    pub fn new(mut forms: Vec<Encoding>, registers: [u32; 16], additions: Vec<Addition>) -> Self {
        forms.sort_by_key(|it| it.form.is_extra());
        let mut stock = forms.iter().filter(|it| !it.form.is_extra()).peekable();
        let is_stock_layout = registers.into_iter().eq(0..16)
            && stock.peek().is_some()
            && stock.all(|it| it.difference_from_stock() == Some(0));
        let changed_bits = OnceLock::new();
        Encodings(Arc::new(Tables { forms, registers, additions, is_stock_layout, changed_bits }))
    }

    /// Those of the level "IO Devices".
    pub fn stock() -> &'static Self {
        static STOCK: LazyLock<Encodings> = LazyLock::new(|| {
            let registers = std::array::from_fn(|number| number as u32);
            Encodings::new(Form::stock().map(Encoding::stock).collect(), registers, Vec::new())
        });
        &STOCK
    }

    /// For an instruction set that is no Symphony: every word is an unknown op.
    pub fn unknown() -> Self {
        Encodings::new(Vec::new(), [0; 16], Vec::new())
    }

    /// Every form with a known meaning: the stock ones, then `mul`, `div` and `mod`. In a faulty
    /// instruction set, two of them can give the same word.
    pub fn forms(&self) -> &[Encoding] {
        &self.0.forms
    }

    /// One form's encoding, if the instruction set has it.
    pub fn of(&self, form: Form) -> Option<&Encoding> {
        self.forms().iter().find(|it| it.form == form)
    }

    /// The definitions of unknown meaning, but for those that only give known words.
    pub fn additions(&self) -> &[Addition] {
        &self.0.additions
    }

    /// The codes of `zr` to `flags`. A bit that is the same in all sixteen is left out, and counts
    /// as part of [`Encoding::fixed`].
    pub fn registers(&self) -> [u32; 16] {
        self.0.registers
    }

    /// Whether the stock instructions that it has are encoded as in stock Symphony.
    pub fn is_stock_layout(&self) -> bool {
        self.0.is_stock_layout
    }

    /// The stock word that does what `word` does, with its [`extra_ops`](Self::extra_ops).
    pub fn decode(&self, word: u32) -> Instruction {
        let mut matching = self.forms().iter().filter(|it| it.matches(word));
        let exact = matching.find_map(|encoding| self.read(encoding, word));
        exact.or_else(|| self.by_stock_fields(word)).unwrap_or(Self::UNKNOWN)
    }

    /// The word that does what a stock word does, if the instruction set can spell it.
    pub fn encode(&self, instruction: Instruction) -> Option<u32> {
        let encoding = self.of(Form::of(instruction))?;
        let code = |register: Register| self.0.registers[register.index()];
        let b = match instruction.b() {
            Operand::Register(register) => code(register),
            Operand::Immediate(value) => value.into(),
        };
        let word = encoding.word([code(instruction.d()), code(instruction.a()), b]);
        (self.read(encoding, word) == Some(instruction)).then_some(word)
    }

    /// `word` as `encoding`, whatever its other bits are. `None` if it names no stock register.
    pub fn read(&self, encoding: &Encoding, word: u32) -> Option<Instruction> {
        let [d, a, b] = encoding.fields().map(|field| field.map(|field| field.read(word)));
        let number = |code: Option<u32>| match code {
            Some(code) => self.0.registers.iter().position(|&it| it == code).map(|it| it as u32),
            None => Some(0),
        };
        let b = if encoding.form.is_immediate() { b } else { number(b) };
        Some(encoding.form.with(number(d)?, number(a)?, b?))
    }

    fn by_stock_fields(&self, word: u32) -> Option<Instruction> {
        let instruction = Instruction(word);
        let form = Form::of(instruction);
        let is_there = matches!(form.operation(), Operation::Jump(_))
            || !form.is_extra() && self.of(form).or(self.of(form.twin())).is_some();
        // An addition may give a meaning to bits that the stock circuit ignores.
        let is_added = self.additions().iter().any(|it| word & it.mask == it.bits);
        let is_plain = !is_added || word & !instruction.used_bits() == 0;
        (self.is_stock_layout() && is_there && is_plain).then_some(instruction)
    }

    /// The added ALU ops of the words that [`decode`](Self::decode) gives.
    pub fn extra_ops(&self) -> ExtraOps {
        self.forms().iter().fold(ExtraOps::default(), |ops, it| match it.form.operation() {
            Operation::Alu(AluOp::Extra(op)) => ops.with(it.form.opcode() & 15, op).unwrap_or(ops),
            _ => ops,
        })
    }

    /// The added ALU ops of a stock CPU that runs these words as they are, if there is such a CPU.
    pub fn as_stock(&self) -> Option<ExtraOps> {
        const OP: u32 = 0x0F00_0000;
        let (mut ops, mut stock_forms) = (ExtraOps::default(), 0);
        for encoding in self.forms() {
            match encoding.form.operation() {
                Operation::Alu(AluOp::Extra(op)) => {
                    encoding.difference_from_stock().filter(|bits| bits & !OP == 0)?;
                    ops = ops.with(Instruction(encoding.fixed).op(), op)?;
                }
                _ => stock_forms += 1,
            }
        }
        let is_unknown = |it: &Addition| {
            it.mask & CLASS_AND_OP == CLASS_AND_OP
                && Instruction(it.bits).operation(&ops) == Operation::Unknown
        };
        let is_whole = self.is_stock_layout() && stock_forms == Form::stock().count();
        (is_whole && self.additions().iter().all(is_unknown)).then_some(ops)
    }

    /// The bits in which an instruction's word can differ from its stock word, and those that the
    /// stock circuit ignores but an addition gives a meaning.
    pub fn changed_bits(&self) -> u32 {
        let stock = self.forms().iter().filter(|it| !it.form.is_extra());
        *self.0.changed_bits.get_or_init(|| stock.fold(0, |bits, it| bits | self.changes_in(it)))
    }

    fn changes_in(&self, own: &Encoding) -> u32 {
        let b = |n: u32| if own.form.is_immediate() { 1 << n } else { n };
        let samples = (0..16).flat_map(|n| [[n, 0, 0], [0, n, 0], [0, 0, b(n)]]);
        let samples = samples.map(|[d, a, b]| own.form.with(d, a, b));
        let moved = samples.filter_map(|stock| Some(self.encode(stock)? ^ stock.0));
        let rivals = self.additions().iter().filter(|it| {
            own.fixed == own.form.with(0, 0, 0).0
                && it.definition != own.definition
                && (it.bits ^ own.fixed) & it.mask & CLASS_AND_OP == 0
        });
        let taken = rivals.map(|rival| own.mask & (!rival.mask | (rival.bits ^ own.fixed)));
        moved.chain(taken).fold(0, |all, bits| all | bits)
    }
}
