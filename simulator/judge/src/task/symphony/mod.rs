//! The task of being a Symphony: short programs, and what a right CPU does in each of their ticks.

pub mod built;
pub mod compare;
pub mod inspect;
pub mod language;
pub mod order;
pub mod program;
mod proof;
mod reduce;
pub mod stage;
mod suite;
pub mod timing;

use symphony_circuit::{Netlist, Terminal};
use symphony_machine::Encodings;

use self::compare::{Layout, Symptom};
use self::inspect::{Defect, Inspection};
use self::order::Order;
use self::program::{LONG, Program, Spec, Timing};
use self::{reduce::Reducer, stage::Scope, suite::Suite};
use super::{
    Amendment, End, FailingTick, Failure, Gap, Mismatch, Observation, Observed, Proof, Run,
    Subject, Task, Unjudged,
};

/// Gives the data that a RAM starts with, if the save has it.
pub type RamData<'a> = &'a dyn Fn(&Netlist, usize) -> Option<Vec<u8>>;

pub struct Symphony {
    pub spec: Spec,
    pub layout: Layout,
    /// The programs take those that have a repair to be repaired.
    pub defects: Vec<Defect>,
    /// Whether the circuit has the level's fetch port, and so was a Symphony once.
    pub has_level_fetch: bool,
    /// Each RAM that holds a table, with its data if that is known.
    pub tables: Vec<(usize, Option<Vec<u8>>)>,
    suite: Suite,
}

impl Symphony {
    /// For the instructions of `encodings` that are in `scope`, and for the memories and devices of
    /// `netlist`.
    pub fn new(
        netlist: &Netlist,
        encodings: &Encodings,
        scope: &Scope,
        data: RamData,
    ) -> Result<Symphony, Unjudged> {
        let Inspection { spec, layout, defects, .. } = Inspection::new(netlist, encodings, scope)?;
        let has_level_fetch = inspect::is_level_fetch(netlist, layout.fetch);
        let suite = Suite::new(&spec, scope);
        let tables = inspect::tables(netlist, &layout).map(|it| (it, data(netlist, it))).collect();
        Ok(Symphony { suite, spec, layout, defects, has_level_fetch, tables })
    }

    /// The same task for a CPU that may take any number of ticks.
    pub fn in_order(&self, scope: &Scope) -> Symphony {
        let spec = self.spec.in_order();
        let layout = Layout { register_file: None, ..self.layout.clone() };
        self.with(Suite::new(&spec, scope), spec, layout)
    }

    /// The task of giving all 32 bits to `counter`, as the campaign's CPU does.
    pub fn of_whole_counter(&self) -> Symphony {
        let spec = Spec { has_whole_counter: true, ..self.spec.clone() };
        self.with(Suite::of_program_counter(&spec), spec, self.layout.clone())
    }

    /// Another task for the same circuit, whose defects have been told already.
    fn with(&self, suite: Suite, spec: Spec, layout: Layout) -> Symphony {
        Symphony { suite, spec, layout, defects: Vec::new(), tables: self.tables.clone(), ..*self }
    }

    pub fn is_in_step(&self) -> bool {
        self.spec.timing == Timing::InStep
    }
}

impl Task for Symphony {
    type Case = Program;
    type Symptom = Symptom;

    fn cases(&self) -> &[Program] {
        &self.suite.programs
    }

    fn sample(&self) -> &[Program] {
        &self.suite.programs[..self.suite.sample]
    }

    fn prove(&self, cpu: &Subject, work: &mut u64) -> Proof<Program> {
        match self.spec.timing {
            Timing::InStep => {
                proof::prove(&self.spec, &self.layout, cpu, |it| self.contents(it), work)
            }
            Timing::InOrder => Proof::unfinished(Gap::Late),
        }
    }

    /// The program counter, as the fetch port's address, unless the CPU may fetch ahead.
    fn probes(&self, netlist: &Netlist) -> Option<Vec<Terminal>> {
        let part = netlist.parts().iter().position(|part| part.origin == self.layout.fetch)?;
        Some(Vec::from_iter(self.is_in_step().then_some(Terminal { part, pin: 1 })))
    }

    fn load(&self, cpu: &Subject, program: &Program, mut write: impl FnMut(usize, usize, u8)) {
        let wired = cpu.netlist.rams()[self.layout.main].address_mask();
        let code = program.ticks.iter().flat_map(|tick| {
            let amendments = cpu.amendments.iter().filter(|it| it.forms.contains(&tick.form()));
            let word = amendments.fold(tick.word, |word, it| word ^ it.flipped);
            (tick.address & wired as u32..).zip(word.to_be_bytes())
        });
        let decoys = program.decoys.iter().flat_map(|it| (it.address..).zip(it.word.to_be_bytes()));
        for (address, byte) in code.chain(decoys).chain(program.data.iter().copied()) {
            write(self.layout.main, address as usize, byte);
        }
    }

    fn judge(&self, program: &Program, seen: &Observation) -> Option<Symptom> {
        self.layout.judge(&program.ticks[seen.tick], seen)
    }

    fn contents(&self, ram: usize) -> &[u8] {
        let table = self.tables.iter().find(|(index, _)| *index == ram);
        table.and_then(|(_, data)| data.as_deref()).unwrap_or_default()
    }

    fn tick_limit(&self, program: &Program) -> usize {
        let steps = program.ticks.len();
        if self.is_in_step() { steps } else { order::deadline(steps) }
    }

    fn follow(&self, program: &Program) -> impl FnMut(&Observation) -> Option<End<Symptom>> {
        let mut order = (!self.is_in_step()).then(|| Order::new(&self.layout, program));
        move |seen| match &mut order {
            Some(order) => order.judge(seen),
            None => Some(Err(Failure::in_step(seen, self.judge(program, seen)?))),
        }
    }

    fn observed(&self, Run { subject, case, failure, .. }: &Run<Self>) -> Observed {
        let symptom = failure.as_ref().map(|it| &it.symptom);
        self.layout.observed(&subject.netlist, case.ticks.last().and_then(|it| it.effect), symptom)
    }

    fn mismatch(&self, program: &Program, failure: &Failure<Symptom>) -> Option<Mismatch> {
        failure.symptom.mismatch(&program.ticks[failure.step])
    }

    fn values(&self, program: &Program) -> Vec<u64> {
        let values = program.ticks.iter().flat_map(|it| [it.result.unwrap_or(it.next), it.b, it.a]);
        values.map(u64::from).collect()
    }

    fn shorten(&self, program: &Program, fails: FailingTick<Program>) -> Program {
        Reducer { spec: &self.spec, fails }.shorten(program)
    }

    fn simplify(&self, program: &Program, fails: FailingTick<Program>) -> Program {
        Reducer { spec: &self.spec, fails }.simplify(program)
    }

    fn is_custom(&self) -> bool {
        !self.spec.language.encodings.is_stock_layout()
    }

    fn amendments(&self, program: &Program) -> impl Iterator<Item = Vec<Amendment>> {
        // The levels dictate the stock encodings, so changing one of those is no repair.
        let ticks = program.ticks.iter().take(LONG);
        let ticks = ticks.filter(|tick| self.is_custom() || tick.form().is_extra());
        ticks.flat_map(|tick| self.spec.language.other_opcodes(tick.form()))
    }
}
