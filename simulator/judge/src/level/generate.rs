//! A program of ours for a stage, for when the game's own is not at hand.
//!
//! The check compares the registers after each tick, so it only has to try every instruction on
//! telling values. It keeps to the addresses that the game's programs can use, since a CPU need not
//! reach any others to win.

use fastrand::Rng;
use symphony_instructions::Form;
use symphony_machine::{AluOp, Instruction, Operation};

use super::{MEMORY_COMPARED, PERSISTENT_END, Stage};
use crate::shuffle::shuffle;

/// It ends below the memory that is compared.
const MOST_INSTRUCTIONS: usize = MEMORY_COMPARED.start / 4;
const FLAGS: u32 = 15;

/// The text of the program. After it come zeros, which are `nop`, or else it starts again.
pub fn program(stage: Stage) -> String {
    let mut writer = Writer { stage, random: Rng::with_seed(stage.0.into()), code: Vec::new() };
    let mut forms: Vec<Form> = stage.forms().collect();
    // Only one key is ever pressed.
    forms.retain(|&form| form != Form::KEYBOARD);
    writer.emit(Form::KEYBOARD, [1, 0, 0]);
    // The clock's high half hardly moves, so only now can it differ from its latch.
    writer.emit(Form::TIME_1, [1, 0, 0]);
    let (length, mut bits) = (MOST_INSTRUCTIONS.min(stage.ticks() as usize + 1), 0..32);
    while writer.code.len() < length {
        shuffle(&mut writer.random, &mut forms);
        forms.iter().for_each(|&form| writer.exercise(form));
        // The input has only a byte at first.
        if writer.code.len() > 255 && stage.has(Form::ADD) {
            bits.by_ref().take(8).for_each(|bit| writer.single_bit(bit));
        }
    }
    writer.code.truncate(length - 1);
    // Twice, as the last jump may skip one.
    writer.code.pop_if(|_| stage.has(Form::JMP));
    let last = [Form::JMP.immediate(); 2].into_iter().filter(|&form| stage.has(form));
    writer.code.extend(last.map(|form| form.with(0, 0, 0)));
    writer.code.iter().map(|instruction| format!("{instruction}\n")).collect()
}

struct Writer {
    stage: Stage,
    random: Rng,
    code: Vec<Instruction>,
}

impl Writer {
    /// Leaves out what the stage lacks.
    fn emit(&mut self, form: Form, [d, a, b]: [u32; 3]) {
        self.code.extend(self.stage.has(form).then(|| form.with(d, a, b)));
    }

    /// Four that differ, and are not `zr` or `flags`.
    fn registers(&mut self) -> [u32; 4] {
        let mut all: [u32; 14] = std::array::from_fn(|n| n as u32 + 1);
        shuffle(&mut self.random, &mut all);
        [all[0], all[1], all[2], all[3]]
    }

    /// With no immediates, the value must be below 32, and `spare` is left holding 1.
    fn set(&mut self, register: u32, value: u32, spare: u32) {
        if self.stage.has(Form::OR.immediate()) {
            return self.emit(Form::OR.immediate(), [register, 0, value]);
        }
        self.emit(Form::NAND, [spare, 0, 0]);
        self.emit(Form::SUB, [spare, 0, spare]);
        self.emit(Form::OR, [register, 0, 0]);
        for bit in (0..u32::BITS - value.leading_zeros()).rev() {
            self.emit(Form::ADD, [register; 3]);
            if value >> bit & 1 == 1 {
                self.emit(Form::OR, [register, register, spare]);
            }
        }
    }

    /// Runs a form with a known B, which a register form gets through `register`.
    fn with_b(&mut self, form: Form, [d, a, register, spare]: [u32; 4], b: u32) {
        if !form.is_immediate() {
            self.set(register, b, spare);
        }
        self.emit(form, [d, a, if form.is_immediate() { b } else { register }]);
    }

    fn exercise(&mut self, form: Form) {
        let [_, a, b, spare] = self.registers();
        // Any register, `zr` too, may be the destination.
        let (d, any) = (self.random.u32(..16), self.random.u32(..));
        let registers = [d, a, b, spare];
        let memory = MEMORY_COMPARED.start as u32..MEMORY_COMPARED.end as u32 - 4;
        if form.operation().reads_a() && !matches!(form.operation(), Operation::Screen) {
            self.emit(Form::IN, [if form.mnemonic().starts_with('j') { FLAGS } else { a }, 0, 0]);
        }
        match form.operation() {
            Operation::Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr) => {
                self.with_b(form, registers, any % 32);
            }
            Operation::Jump(_) => {
                let jump = self.code.len() as u32 + u32::from(!form.is_immediate());
                self.with_b(form, registers, 4 * (jump + 2));
                self.emit(Form::NOP, [0; 3]);
            }
            Operation::Load(_) | Operation::PersistentLoad => {
                let (store, address) = match form.operation() {
                    Operation::Load(_) => (Form::STORE_32, self.random.u32(memory)),
                    _ => (Form::PSTORE, any % PERSISTENT_END),
                };
                self.emit(Form::IN, [a, 0, 0]);
                self.emit(store.immediate(), [0, a, address]);
                self.with_b(form, registers, address);
            }
            Operation::Store(_) => {
                let address = self.random.u32(memory);
                self.with_b(form, registers, address);
            }
            Operation::PersistentStore => self.with_b(form, registers, any % PERSISTENT_END),
            Operation::Screen => {
                self.set(a, any % 8, spare);
                self.emit(form, [0, a, b]);
            }
            Operation::Time1 => self.emit(form, [a, 0, 0]),
            _ if form.is_immediate() => self.emit(form, [d, a, any]),
            // Half of the time, the operands are whatever the registers hold.
            _ if self.stage == Stage::NAND || self.random.bool() => {
                self.emit(form, [d, any >> 4, any]);
            }
            operation => {
                if operation.reads_b() {
                    self.emit(Form::IN, [b, 0, 0]);
                }
                self.emit(form, [d, a, b]);
            }
        }
    }

    /// Shifts by `bit`, values that differ only there, and a carry that starts there and runs on.
    fn single_bit(&mut self, bit: u32) {
        let [d, a, b, mask] = self.registers();
        self.emit(Form::IN, [a, 0, 0]);
        self.set(b, bit, mask);
        [Form::LSL, Form::LSR, Form::ASR].into_iter().for_each(|it| self.emit(it, [d, a, b]));
        self.emit(Form::OR.immediate(), [mask, 0, 1]);
        self.emit(Form::LSL, [mask, mask, b]);
        self.emit(Form::XOR, [b, a, mask]);
        for [x, y] in [[a, b], [b, a], [a, a]] {
            self.emit(Form::CMP, [0, x, y]);
            self.emit(Form::SUB, [d, x, y]);
        }
        self.emit(Form::NAND, [b, 0, 0]);
        self.emit(Form::ADD, [d, b, mask]);
    }
}
