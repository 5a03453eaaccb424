//! Turns a tick that the proof has found into programs that bring it about and show what it did.

use symphony_instructions::Form;
use symphony_machine::Operation;

use crate::task::symphony::program::{OVER_CODE, Program, Spec};
use crate::task::symphony::suite::Generator;

/// Where a program goes if the tick needs the lowest addresses.
const ASIDE: u32 = 0x8000;

/// An instruction, and all that it finds.
pub struct Scenario {
    pub form: Form,
    /// D, A and B.
    pub operands: [u32; 3],
    pub registers: [u32; 16],
    pub pc: u32,
    pub latch: u32,
    /// What it should give.
    pub result: u32,
    pub input: u32,
    /// 0 for none.
    pub key: u32,
    pub time: u64,
    /// An address at which a memory may go wrong.
    pub probe: u32,
    pub data: Vec<Data>,
}

/// Bytes of a memory, as the store that puts them there.
pub struct Data {
    pub store: Form,
    pub address: u32,
    pub value: u32,
}

impl Scenario {
    /// One from address 0, one that keeps clear of that, and one with the tick at its own address.
    pub fn programs(&self, spec: &Spec) -> Vec<Program> {
        let mut generator = Generator::new(spec);
        self.prepare(&mut generator);
        generator.finish();
        let steps = generator.programs.pop().map_or(0, |it| it.ticks.len() as u32);
        for start in [None, Some(ASIDE), Some(self.pc.wrapping_sub(4 * steps))] {
            match start {
                None => {}
                Some(_) if !spec.language.has(Form::JMP) => break,
                Some(ASIDE) => generator.step(Form::JMP.immediate(), [0, 0, ASIDE]),
                Some(start) => {
                    generator.set(1, start);
                    generator.step(Form::JMP, [0, 0, 1]);
                }
            }
            self.prepare(&mut generator);
            self.execute(&mut generator);
            generator.finish();
        }
        generator.programs
    }

    fn prepare(&self, generator: &mut Generator) {
        generator.given(Form::TIME_0, [1, 0, 0], u64::from(self.latch) << 32);
        for &Data { store, address, value } in &self.data {
            generator.set(1, address);
            generator.set(2, value);
            generator.given(store, [0, 2, 1], OVER_CODE);
        }
        (1..16).for_each(|register| generator.set(register, self.registers[register as usize]));
    }

    fn execute(&self, generator: &mut Generator) {
        let given = match self.form.operation() {
            Operation::Time0 => self.time,
            Operation::Store(_) => OVER_CODE,
            _ => self.result.into(),
        };
        generator.given(self.form, self.operands, given);
        (0..16).for_each(|register| generator.show(register));
        // A device's next value differs from the one that the instruction has taken.
        let reads = [(Form::IN, self.input), (Form::KEYBOARD, self.key)];
        let reads = reads.map(|(form, value)| (form, value ^ u32::from(form == self.form)));
        for (form, value) in reads.into_iter().chain([(Form::COUNTER, 0), (Form::TIME_1, 0)]) {
            generator.given(form, [1, 0, 0], value.into());
            generator.show(1);
        }
        if self.data.iter().any(|it| it.store == Form::PSTORE) {
            generator.set(1, self.probe);
            generator.step(Form::PLOAD, [1, 0, 1]);
            generator.show(1);
        }
    }
}
