//! One form on the circuit and on a right CPU, and the claim that they do the same.

use symphony_circuit::bits::{Bit, Logic, Memory, Word, bit, constant, cut, swap_bytes};
use symphony_circuit::engine::{BitTick, Given, Outcome};
use symphony_circuit::{Netlist, Op};
use symphony_instructions::Form;
use symphony_machine::{Operation, Register};

use super::reference::{COUNT_BITS, Effects, Instruction, State, Storage};
use super::scenario::{Data, Scenario};
use crate::prove::correspondence::Correspondence;
use crate::prove::{Claim, Counterexamples};
use crate::task::symphony::compare::Layout;
use crate::task::symphony::program::{AddressSpace, Spec};
use crate::task::{Gap, Subject};

/// A program that sets the registers needs no addresses from this one on.
const LOW_ADDRESSES: u64 = 0x400;

pub struct Cpu<'a> {
    spec: &'a Spec,
    layout: &'a Layout,
    subject: &'a Subject,
    tick: BitTick<'a>,
    /// Main memory's RAM, and then that of persistent memory if there is one.
    memories: Vec<usize>,
}

/// All that may vary in a tick. Every form reads the same, so that they share their gates.
pub struct Operands {
    state: Word,
    /// The numbers of registers D, A and B.
    numbers: [Word; 3],
    immediate: Word,
    given: Given,
    /// The address at which the memories are compared.
    probe: Word,
}

impl Operands {
    pub fn new(logic: &mut Logic, state_bits: usize) -> Operands {
        let (input, time) = (logic.inputs(32), logic.inputs(64));
        let (has_key, key) = (logic.input(), logic.inputs(9));
        Operands {
            state: logic.inputs(state_bits),
            numbers: [(); 3].map(|()| logic.inputs(4)),
            immediate: logic.inputs(16),
            given: Given { level_inputs: Vec::new(), input, time, has_key, key },
            probe: logic.inputs(32),
        }
    }
}

pub struct Step<'a> {
    /// That the effects are right.
    pub claim: Claim,
    /// The right CPU's state after the tick, and then the circuit's.
    pub next: Word,
    /// Whether a program can easily bring the tick about.
    pub is_reachable: Bit,
    form: Form,
    operands: &'a Operands,
    state: State,
    result: Word,
    memories: Vec<(usize, Memory)>,
}

/// The RAM that `pstore` writes: the known one, or else the only one that is left.
fn persistent_ram(netlist: &Netlist, layout: &Layout) -> Option<usize> {
    let matters = netlist.parts_that_matter();
    let is_store =
        |&port: &usize| matters[port] && matches!(netlist.parts()[port].op, Op::Store(_));
    let mut others = (0..netlist.rams().len()).filter(|&ram| {
        ![Some(layout.main), layout.registers].contains(&Some(ram))
            && netlist.rams()[ram].ports.iter().any(is_store)
    });
    layout.persistent.or_else(|| others.next().filter(|_| others.next().is_none()))
}

fn is_persistent(form: Form) -> bool {
    matches!(form.operation(), Operation::PersistentLoad | Operation::PersistentStore)
}

impl<'a> Cpu<'a> {
    pub fn new(
        spec: &'a Spec,
        layout: &'a Layout,
        subject: &'a Subject,
        contents: impl Fn(usize) -> &'a [u8],
    ) -> Result<Cpu<'a>, Gap> {
        let persistent = match spec.language.forms.iter().any(|&it| is_persistent(it)) {
            true => Some(persistent_ram(&subject.netlist, layout).ok_or(Gap::Persistent)?),
            false => layout.persistent,
        };
        let memories = Vec::from_iter([layout.main].into_iter().chain(persistent));
        let fetch_address = subject.input(subject.probes[0]);
        let tick = BitTick::new(&subject.netlist, vec![fetch_address], &memories, contents)?;
        Ok(Cpu { spec, layout, subject, tick, memories })
    }

    pub fn state_bits(&self) -> usize {
        State::BITS + self.tick.state_bits()
    }

    pub fn step<'b>(
        &self,
        logic: &mut Logic,
        form: Form,
        operands: &'b Operands,
        correspondence: &Correspondence,
    ) -> Result<Step<'b>, Gap> {
        let (rams, given) = (self.subject.netlist.rams(), &operands.given);
        let both = correspondence.matching(&any_state(logic, form, operands));
        let state = State::new(&both);
        let (word, instruction) = self.instruction(logic, form, operands, &state);
        let main = Memory::holding(&rams[self.layout.main], &state.pc, swap_bytes(&word, 4));
        let addresses = [&state.pc, &instruction.b].map(|it| main.wrapped(it));
        let others = self.memories[1..].iter().map(|&ram| (ram, Memory::new(&rams[ram])));
        let mut memories = Vec::from_iter([(self.layout.main, main)].into_iter().chain(others));

        let accessed = usize::from(is_persistent(form));
        let (ram, memory) = &mut memories[accessed];
        let space = if accessed == 0 { self.spec.main } else { AddressSpace::new(rams[*ram].size) };
        let Effects { is_known, next, result, stored } =
            instruction.execute(logic, &state, given, self.spec.main, Storage { memory, space });
        let outcome = self.tick.apply(logic, &both[State::BITS..], given, &mut memories)?;

        let mut claim = Claim::new(is_known);
        claim.hints = [&instruction.a[..], &instruction.b, &result, &next.bits()].concat();
        claim.equal(&memories[0].1.wrapped(&outcome.readings[0].value), &addresses[0]);
        claim.never(&outcome.shorts);
        self.compare_devices(logic, &mut claim, &instruction, given, &outcome);
        self.compare_register_file(&mut claim, &next, &outcome);
        for (index, (_, memory)) in memories.iter_mut().enumerate() {
            let stored = stored.clone().filter(|_| index == accessed);
            if memory.is_written() || stored.is_some() {
                let found = memory.read(logic, &operands.probe, 1);
                memory.undo_writes();
                // A program can set persistent memory only by the word.
                memory.read(logic, &operands.probe, 4);
                stored.into_iter().for_each(|it| memory.write(Bit::TRUE, &instruction.b, it));
                claim.equal(&found, &memory.read(logic, &operands.probe, 1));
            }
        }
        Ok(Step {
            claim,
            next: [next.bits(), outcome.next].concat(),
            is_reachable: is_reachable(logic, form, given, &addresses),
            form,
            operands,
            state,
            result,
            memories,
        })
    }

    /// The form's word in the player's encoding, and what it means.
    fn instruction(
        &self,
        logic: &mut Logic,
        form: Form,
        operands: &Operands,
        state: &State,
    ) -> (Word, Instruction) {
        let encodings = &self.spec.language.encodings;
        let (encoding, codes) = (encodings.of(form).expect("it is spelt"), encodings.registers());
        let mut word = cut(&constant(encoding.fixed.into()), 32);
        for (index, field) in encoding.fields().into_iter().enumerate() {
            let Some(field) = field else { continue };
            let value = match index == 2 && form.is_immediate() {
                true => operands.immediate.clone(),
                false => logic.look_up(&operands.numbers[index], &|it| constant(codes[it].into())),
            };
            (0..).zip(&field.0).for_each(|(place, &at)| word[usize::from(at)] = bit(&value, place));
        }
        for amendment in self.subject.amendments.iter().filter(|it| it.forms.contains(&form)) {
            word = logic.bitwise(&word, &constant(amendment.flipped.into()), Logic::xor);
        }
        let bare = form.with(0, 0, 0);
        let number = |index: usize, fixed: Register| match encoding.fields()[index] {
            Some(_) => operands.numbers[index].clone(),
            None => constant(fixed.index() as u64),
        };
        let a = state.register(logic, &number(1, bare.a()));
        let b = match form.is_immediate() {
            true => operands.immediate.clone(),
            false => state.register(logic, &number(2, Register::ZR)),
        };
        (word, Instruction { operation: form.operation(), d: number(0, bare.d()), a, b })
    }

    /// As [`Layout::judge`] does. What is taken from a device shows in the next read.
    fn compare_devices(
        &self,
        logic: &mut Logic,
        claim: &mut Claim,
        Instruction { operation, a, b, .. }: &Instruction,
        given: &Given,
        outcome: &Outcome,
    ) {
        let is = |wanted| Bit::from(*operation == wanted);
        let outputs = outcome.sent.iter().filter(|it| it.setting.is_none());
        claim.equal(&[logic.any(outputs.clone().map(|it| it.enable))], &[is(Operation::Out)]);
        for output in outputs {
            let [found, right] = [&output.value, b].map(|it| logic.select(output.enable, it, &[]));
            claim.equal(&found, &right);
        }
        if !self.layout.screens.is_empty() {
            let mut is_any_right = Bit::FALSE;
            for sent in &outcome.sent {
                let setting = sent.setting.as_ref();
                let Some((_, number)) = setting.filter(|it| self.layout.screens.contains(&it.0))
                else {
                    continue;
                };
                let last = constant(7);
                let is_above = logic.less(&last, number);
                let number = logic.select(is_above, &last, number);
                let wrong = [!sent.enable, !logic.equal(&number, a), !logic.equal(&sent.value, b)];
                let is_set = !logic.any(wrong);
                let is_right = logic.mux(is(Operation::Screen), is_set, !sent.enable);
                is_any_right = logic.or(is_any_right, is_right);
            }
            claim.never(&[!is_any_right]);
        }
        if self.spec.language.has(Form::IN) {
            claim.equal(&[outcome.takes_input], &[is(Operation::In)]);
        }
        if self.spec.language.has(Form::KEYBOARD) {
            claim.equal(&[outcome.takes_key], &[logic.and(given.has_key, is(Operation::Keyboard))]);
        }
    }

    fn compare_register_file(&self, claim: &mut Claim, right: &State, outcome: &Outcome) {
        let Some(file) = self.layout.register_file else { return };
        let is_little_endian = self.subject.netlist.rams()[file.ram].little_endian;
        for (code, right) in file.codes.into_iter().zip(&right.registers) {
            let bytes = outcome.rams.bytes(file.ram, 4 * code as usize, 4);
            claim.equal(&if is_little_endian { bytes } else { swap_bytes(&bytes, 4) }, right);
        }
    }
}

/// Any state, but that a shift's count is below 32. Only then are two right shifters sure to have
/// equal gates.
fn any_state(logic: &mut Logic, form: Form, operands: &Operands) -> Word {
    let mut state = State::new(&operands.state);
    if matches!(form.operation(), Operation::Alu(op) if op.is_shift()) && !form.is_immediate() {
        for (number, is_count) in logic.decode(&operands.numbers[2]) {
            let register = &mut state.registers[number];
            *register = logic.select(is_count, &cut(register, COUNT_BITS), register);
        }
    }
    [&state.bits(), &operands.state[State::BITS..]].concat()
}

/// Whether the instruction and the address that it uses are clear of each other, and of the start of
/// memory, and a key event can be told from none.
fn is_reachable(logic: &mut Logic, form: Form, given: &Given, [pc, b]: &[Word; 2]) -> Bit {
    let low = constant(LOW_ADDRESSES);
    let mut obstacles = vec![logic.less(pc, &low), logic.equal(&given.key, &[])];
    if matches!(form.operation(), Operation::Jump(_) | Operation::Load(_) | Operation::Store(_)) {
        let distances = [logic.subtract(pc.len(), pc, b), logic.subtract(pc.len(), b, pc)];
        obstacles.extend(distances.iter().chain([b]).map(|it| logic.less(it, &low)));
    }
    !logic.any(obstacles)
}

impl Step<'_> {
    pub fn scenario(&self, counterexamples: &Counterexamples) -> Scenario {
        let value = |word: &Word| counterexamples.value(word) as u32;
        let Operands { numbers, immediate, given, probe, .. } = self.operands;
        let [d, a, b] = numbers.each_ref().map(value);
        let b = if self.form.is_immediate() { value(immediate) } else { b };
        let data = self.memories.iter().enumerate().flat_map(|(index, (_, memory))| {
            memory.contents().map(move |(address, bits)| {
                let (store, bytes) = match bits.len() / 8 {
                    _ if index > 0 => (Form::PSTORE, 4),
                    1 => (Form::STORE_8, 1),
                    2 | 3 => (Form::STORE_16, 2),
                    _ => (Form::STORE_32, 4),
                };
                Data { store, address: value(address), value: value(&swap_bytes(bits, bytes)) }
            })
        });
        Scenario {
            form: self.form,
            operands: [d, a, b],
            registers: self.state.registers.each_ref().map(value),
            pc: value(&self.state.pc),
            latch: value(&self.state.latch),
            result: value(&self.result),
            input: value(&given.input),
            key: value(&given.key) * value(&vec![given.has_key]),
            time: counterexamples.value(&given.time),
            probe: value(probe),
            data: data.collect(),
        }
    }
}
