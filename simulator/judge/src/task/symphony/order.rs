//! Compares the order of a circuit's effects with a right CPU's, whatever ticks they come in.
//!
//! Outputs, screen settings and stores are three sequences, since a pipeline may do each in another
//! stage, and no program can tell.

use std::collections::VecDeque;

use symphony_circuit::Pin;
use symphony_machine::Operation;

use super::compare::{Layout, Symptom};
use super::program::{DEPTH, Effect, Program};
use crate::task::{End, Failure, Observation, Setting, changes};

/// The most ticks that an instruction is given, on average.
const PATIENCE: usize = 48;

/// A CPU that fetches so many times in a row from beyond the program has left it for good.
const STRAY_FETCHES: usize = 40;

/// The tick by which a step must have had its effect.
pub fn deadline(step: usize) -> usize {
    PATIENCE * (step + DEPTH)
}

/// An effect that has yet to come, and the step that has it.
struct Due<T> {
    step: usize,
    effect: T,
}

/// The bytes that a store leaves in main memory.
struct Stored {
    address: usize,
    bytes: Vec<u8>,
}

/// What is left of one run.
pub struct Order<'a, 'p> {
    layout: &'a Layout,
    program: &'p Program,
    /// The fetch port's address pin, once it has been looked up.
    counter: Option<Pin>,
    last_fetched: u64,
    stray_fetches: usize,
    outputs: VecDeque<Due<u64>>,
    settings: VecDeque<Due<Setting>>,
    stores: VecDeque<Due<Stored>>,
    /// To send it again changes nothing.
    last_setting: Option<Setting>,
    may_persist: bool,
}

impl<'a, 'p> Order<'a, 'p> {
    pub fn new(layout: &'a Layout, program: &'p Program) -> Self {
        let mut operations = program.ticks.iter().map(|it| it.form().operation());
        let may_persist = operations.any(|it| it == Operation::PersistentStore);
        let (mut outputs, mut settings, mut stores) =
            <(VecDeque<_>, VecDeque<_>, VecDeque<_>)>::default();
        for (step, tick) in program.ticks.iter().enumerate() {
            match tick.effect {
                Some(Effect::Output(effect)) => outputs.push_back(Due { step, effect }),
                Some(Effect::Setting(effect)) if !layout.screens.is_empty() => {
                    settings.push_back(Due { step, effect });
                }
                Some(Effect::Store { address, width, value }) => {
                    let bytes = value.to_be_bytes()[4 - width.bytes() as usize..].to_vec();
                    stores.push_back(Due {
                        step,
                        effect: Stored { address: address as usize, bytes },
                    });
                }
                _ => {}
            }
        }
        Order {
            layout,
            program,
            counter: None,
            last_fetched: 0,
            stray_fetches: 0,
            outputs,
            settings,
            stores,
            last_setting: None,
            may_persist,
        }
    }

    /// Takes the next tick. The run ends with the last effect, or with the first wrong one.
    pub fn judge(&mut self, seen: &Observation) -> Option<End<Symptom>> {
        let Some((next, missing)) = self.awaited() else { return Some(Ok(())) };
        let fail = |step: Option<usize>, symptom| {
            Some(Err(Failure { tick: seen.tick, step: step.unwrap_or(next), symptom }))
        };
        if let Some(short) = &seen.short {
            return fail(None, Symptom::Short(short.clone()));
        }
        if let Some(symptom) = self.take_outputs(seen) {
            return fail(step_of(&self.outputs), symptom);
        }
        if let Some(symptom) = self.take_setting(seen) {
            return fail(step_of(&self.settings), symptom);
        }
        if let Some(symptom) = self.take_stores(seen) {
            return fail(step_of(&self.stores), symptom);
        }
        if !self.may_persist && self.layout.changes_persistent(seen) {
            return fail(None, Symptom::PersistentStore);
        }
        let is_over = self.has_left_program(seen) || seen.tick >= deadline(next);
        match self.awaited() {
            None => Some(Ok(())),
            Some((step, _)) if step == next && is_over => fail(None, missing),
            Some(_) => None,
        }
    }

    /// The first step whose effect has not come, and the symptom if it never does.
    pub fn awaited(&self) -> Option<(usize, Symptom)> {
        let all = [
            (step_of(&self.outputs), Symptom::Output(None)),
            (step_of(&self.settings), Symptom::Setting(None)),
            (step_of(&self.stores), Symptom::Store(None)),
        ];
        all.into_iter().filter_map(|(step, it)| Some((step?, it))).min_by_key(|(step, _)| *step)
    }

    fn has_left_program(&mut self, seen: &Observation) -> bool {
        let (netlist, Layout { fetch, main, .. }) = (&seen.subject.netlist, self.layout);
        let port = || netlist.parts().iter().find(|part| part.origin == *fetch);
        self.counter = self.counter.or_else(|| Some(port()?.inputs[1]));
        let wired = netlist.rams()[*main].address_mask();
        let fetched = self.counter.map_or(0, |pin| seen.evaluator.pin(pin)) & wired;
        if self.program.ticks.iter().any(|it| u64::from(it.address) & wired == fetched) {
            self.stray_fetches = 0;
        } else if (1..=4).contains(&fetched.wrapping_sub(self.last_fetched)) {
            self.stray_fetches += 1;
        }
        self.last_fetched = fetched;
        self.stray_fetches >= STRAY_FETCHES
    }

    fn take_outputs(&mut self, seen: &Observation) -> Option<Symptom> {
        // Several Output components may send one value together.
        let wanted = self.outputs.front().map(|it| it.effect);
        let wrong = seen.outputs.iter().copied().find(|&it| Some(it) != wanted);
        if wrong.is_none() && !seen.outputs.is_empty() {
            self.outputs.pop_front();
        }
        wrong.map(|it| Symptom::Output(Some(it)))
    }

    fn take_setting(&mut self, seen: &Observation) -> Option<Symptom> {
        let screens = &self.layout.screens;
        let sent = seen.settings.iter().filter(|(to, _)| screens.contains(to)).map(|&(_, it)| it);
        let wanted = self.settings.front().map(|it| it.effect);
        if sent.clone().any(|it| Some(it) == wanted) {
            self.settings.pop_front();
            self.last_setting = wanted;
            return None;
        }
        let mut wrong = sent.filter(|&it| Some(it) != self.last_setting);
        wrong.nth(screens.len().checked_sub(1)?).map(|it| Symptom::Setting(Some(it)))
    }

    /// Only the bytes count, however many ports and ticks it takes to write them.
    fn take_stores(&mut self, seen: &Observation) -> Option<Symptom> {
        let memory = &seen.rams[self.layout.main];
        for store in seen.evaluator.stores().iter().filter(|it| it.ram == self.layout.main) {
            let is_wanted = |at: usize| {
                let Stored { address, bytes } = &self.stores.front()?.effect;
                Some(*bytes.get(at.checked_sub(*address)?)? == memory[at])
            };
            if changes(store).any(|at| is_wanted(at) != Some(true)) {
                return Some(Symptom::Store(Some(*store)));
            }
        }
        while let Some(Due { effect: Stored { address, bytes }, .. }) = self.stores.front()
            && memory[*address..].starts_with(bytes)
        {
            self.stores.pop_front();
        }
        None
    }
}

fn step_of<T>(effects: &VecDeque<Due<T>>) -> Option<usize> {
    effects.front().map(|it| it.step)
}
