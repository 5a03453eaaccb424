//! The task of being a Symphony: short programs, and what a right CPU does in each of their ticks.

pub mod built;
pub mod compare;
pub mod inspect;
pub mod language;
pub mod program;
mod reduce;
pub mod stage;
mod suite;
pub mod timing;

use symphony_circuit::{Netlist, Terminal};
use symphony_machine::Encodings;

use self::compare::{Layout, Symptom};
use self::inspect::{Defect, Inspection};
use self::program::{LONG, Program, Spec};
use self::{reduce::Reducer, stage::Scope, suite::Suite};
use super::{Amendment, FailingTick, Observation, Observed, Run, Subject, Task, Unjudged};

pub struct Symphony {
    pub spec: Spec,
    pub layout: Layout,
    /// The programs take those that have a repair to be repaired.
    pub defects: Vec<Defect>,
    /// Whether the circuit has the level's fetch port, and so was a Symphony once.
    pub has_level_fetch: bool,
    suite: Suite,
}

impl Symphony {
    /// For the instructions of `encodings` that are in `scope`, and for the memories and devices of
    /// `netlist`.
    pub fn new(
        netlist: &Netlist,
        encodings: &Encodings,
        scope: &Scope,
    ) -> Result<Symphony, Unjudged> {
        let Inspection { spec, layout, defects, .. } = Inspection::new(netlist, encodings, scope)?;
        let has_level_fetch = inspect::is_level_fetch(netlist, layout.fetch);
        let suite = Suite::new(&spec, scope);
        Ok(Symphony { suite, spec, layout, defects, has_level_fetch })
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

    /// The program counter, as the fetch port's address.
    fn probes(&self, netlist: &Netlist) -> Option<Vec<Terminal>> {
        let part = netlist.parts().iter().position(|part| part.origin == self.layout.fetch)?;
        Some(vec![Terminal { part, pin: 1 }])
    }

    fn load(&self, cpu: &Subject, program: &Program, mut write: impl FnMut(usize, usize, u8)) {
        let wired = cpu.netlist.rams()[self.layout.main].address_mask();
        let code = program.ticks.iter().flat_map(|tick| {
            let amendments = cpu.amendments.iter().filter(|it| it.forms.contains(&tick.form()));
            let word = amendments.fold(tick.word, |word, it| word ^ it.flipped);
            (tick.address & wired as u32..).zip(word.to_be_bytes())
        });
        for (address, byte) in code.chain(program.data.iter().copied()) {
            write(self.layout.main, address as usize, byte);
        }
    }

    fn judge(&self, program: &Program, seen: &Observation) -> Option<Symptom> {
        self.layout.judge(&program.ticks[seen.tick], seen)
    }

    fn observed(&self, Run { subject, case, failure, .. }: &Run<Self>) -> Observed {
        let symptom = failure.as_ref().map(|it| &it.symptom);
        self.layout.observed(&subject.netlist, case.ticks.last().and_then(|it| it.effect), symptom)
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
