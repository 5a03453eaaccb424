//! Tries repairs until one makes every check pass, or leads on to the next mistake.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use symphony_circuit::Kind;

use super::candidates::{Candidates, Family, Signatures, Tier, respellings};
use super::design::{Design, Spot};
use super::edit::{Change, Edit};
use super::rank;
use super::trace::{Focus, Reach, Tracer};
use crate::Progress;
use crate::checks::program::{Program, Target};
use crate::checks::reduce::Reducer;
use crate::checks::rig::{Cpu, Rig};
use crate::checks::suite::Suite;
use crate::checks::timing::keeps_other_time;

/// The parts that may be evaluated in all, besides one run of the checks: some 15 s.
const WORK_LIMIT: u64 = 800_000_000;
/// Making a netlist takes as long as so many of its ticks.
const TICKS_PER_BUILD: u64 = 40;
/// The most mistakes that are mended one after the other.
const MISTAKES: usize = 4;
/// The most failing programs that are shortened and traced.
const WITNESSES: usize = 6;
/// The most repairs of one mistake that are proved.
const REPAIRS: usize = 3;
/// The most partial repairs that are weighed, and that are followed up.
const WEIGHED: usize = 12;
const FOLLOWED: usize = 2;

/// One mistake.
pub struct Lead {
    /// With the repairs of the earlier mistakes.
    pub design: Design,
    /// It fails on that design.
    pub witness: Program,
    /// The likeliest first. The next lead starts from it.
    pub repairs: Vec<Edit>,
    /// Whether every check passed with each of the repairs.
    pub is_last: bool,
    /// Where no repair is proved: components, the likeliest first, each with a reason.
    pub suspects: Vec<(Spot, String)>,
}

/// A repair that mends some of the failing programs.
pub struct Partial {
    pub edit: Edit,
    pub mended: usize,
    pub broken: usize,
}

/// What the checks showed of a design.
pub struct Evidence {
    pub cpu: Cpu,
    /// Programs of the suite.
    pub failing: Vec<usize>,
    pub passing: Vec<usize>,
    /// Failing programs made short, the shortest first.
    pub witnesses: Vec<Program>,
}

/// The repairs that were tried for one mistake.
#[derive(Default)]
struct Trials {
    tried: FxHashSet<Edit>,
    proved: Vec<Edit>,
    /// Those that mend the first witness, with how many witnesses they mend.
    hopeful: Vec<(Edit, usize)>,
}

pub struct Search<'a> {
    pub rig: Rig,
    pub target: &'a Target,
    pub suite: &'a Suite,
    progress: &'a mut dyn FnMut(Progress),
    /// Programs that have undone a repair, the latest first.
    stumbles: Vec<usize>,
    tried: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        rig: Rig,
        target: &'a Target,
        suite: &'a Suite,
        progress: &'a mut dyn FnMut(Progress),
    ) -> Self {
        Search { rig, target, suite, progress, stumbles: Vec::new(), tried: 0 }
    }

    pub fn is_spent(&self) -> bool {
        self.rig.work > WORK_LIMIT
    }

    /// Runs the sample, and then on until there are failures enough. `None` if there are none.
    pub fn examine(&mut self, cpu: Cpu) -> Option<Evidence> {
        let (programs, mut failing, mut passing) = (&self.suite.programs, Vec::new(), Vec::new());
        for (done, program) in programs.iter().enumerate() {
            if done >= self.suite.sample && failing.len() >= WITNESSES {
                break;
            }
            (self.progress)(Progress::Checking { done, of: programs.len() });
            match self.rig.passes(&cpu, program) {
                true if done < self.suite.sample => passing.push(done),
                true => {}
                false => failing.push(done),
            }
        }
        let mut reducer = Reducer { rig: &mut self.rig, cpu: &cpu, target: self.target };
        let spread = failing.iter().step_by(failing.len().div_ceil(WITNESSES).max(1));
        let mut witnesses: Vec<_> = spread.map(|&it| reducer.shorten(&programs[it])).collect();
        witnesses.sort_by_key(|program| program.ticks.len());
        (!failing.is_empty()).then_some(Evidence { cpu, failing, passing, witnesses })
    }

    /// The mistakes of a design that fails, of which `found` have been mended before.
    pub fn leads(&mut self, design: &Design, mut evidence: Evidence, found: usize) -> Vec<Lead> {
        let mut trials = self.try_repairs(design, &evidence);
        if trials.proved.is_empty() && trials.hopeful.is_empty() && evidence.witnesses.len() > 1 {
            // Two mistakes may meet in that witness, and not in another.
            evidence.witnesses.reverse();
            trials = self.try_repairs(design, &evidence);
        }
        let lead = |repairs, is_last, suspects| {
            let witness = evidence.witnesses[0].clone();
            Lead { design: design.clone(), witness, repairs, is_last, suspects }
        };
        if !trials.proved.is_empty() {
            return vec![lead(trials.proved, true, Vec::new())];
        }

        let partials = self.weigh(design, &evidence, trials.hopeful);
        let mut blamed = FxHashSet::default();
        let sound = partials.iter().filter(|it| it.broken * 10 < it.mended && found + 1 < MISTAKES);
        let distinct = sound.filter(|it| blamed.insert(it.edit.blames(design).first().copied()));
        let mut unfinished = None;
        for partial in distinct.take(if found == 0 { FOLLOWED } else { 1 }) {
            let next = partial.edit.apply(design);
            let Some(cpu) = next.cpu(&self.rig.layout).filter(|_| !self.is_spent()) else { break };
            let Some(evidence) = self.examine(cpu) else {
                return vec![lead(vec![partial.edit.clone()], true, Vec::new())];
            };
            let rest = self.leads(&next, evidence, found + 1);
            if rest.last().is_some_and(|lead| lead.is_last) {
                let first = lead(vec![partial.edit.clone()], false, Vec::new());
                return [first].into_iter().chain(rest).collect();
            }
            if partial.broken == 0 {
                unfinished.get_or_insert((partial.edit.clone(), rest));
            }
        }
        let suspects = rank::suspects(self, design, &evidence, &partials);
        let (repair, rest) = unfinished.unzip();
        let first = lead(repair.into_iter().collect(), false, suspects);
        [first].into_iter().chain(rest.into_iter().flatten()).collect()
    }

    /// The repairs of a design that cannot run at all, among those of these components and nets.
    pub fn unblock(&mut self, design: &Design, focus: &Focus) -> Vec<Edit> {
        let (candidates, mut trials) =
            (Candidates { design, focus, signatures: None }, Trials::default());
        for tier in [Tier::Local, Tier::Moves, Tier::Rare] {
            if trials.proved.is_empty() {
                self.try_families(design, None, candidates.families(tier), &mut trials);
            }
        }
        trials.proved.sort_by_cached_key(|edit| edit.oddness(design));
        trials.proved
    }

    /// Whether it is built to keep other time than a Symphony. One that works once its RAMs have no
    /// pipelines is not: it has a wrong setting.
    pub fn is_built_for_other_time(&mut self, design: &Design, cpu: &Cpu) -> bool {
        if !keeps_other_time(&mut self.rig, cpu, self.target) {
            return false;
        }
        let rams = design.spots().filter(|&spot| design.component(spot).kind == Kind::RAM);
        let fast = rams
            .fold(design.clone(), |it, ram| Edit::Component(ram, Change::NoPipeline).apply(&it));
        let Some(fast) = fast.cpu(&self.rig.layout) else { return true };
        let sample = &self.suite.programs[..self.suite.sample];
        keeps_other_time(&mut self.rig, &fast, self.target)
            || 2 * sample.iter().filter(|it| self.rig.passes(&fast, it)).count() < sample.len()
    }

    pub fn focus(&mut self, design: &Design, cpu: &Cpu, program: &Program, reach: Reach) -> Focus {
        let recording = &self.rig.record(cpu, program);
        Tracer { cpu, layout: &self.rig.layout, recording, reach }.trace(program).focus(design, cpu)
    }

    fn try_repairs(&mut self, design: &Design, evidence: &Evidence) -> Trials {
        let Evidence { cpu, witnesses, .. } = evidence;
        let signatures = Signatures::new(design, cpu, &self.rig.record(cpu, &witnesses[0]));
        // A single mistake has a say in every failure; one of several, perhaps only in the first.
        let first = self.focus(design, cpu, &witnesses[0], Reach::Possible);
        let mut common = first.clone();
        for witness in &witnesses[1..] {
            common.narrow(&self.focus(design, cpu, witness, Reach::Possible));
        }
        let language = &self.target.language;
        let respelt = || witnesses[0].ticks.iter().flat_map(|it| respellings(language, it.form()));

        let mut trials = Trials::default();
        if !language.is_stock() {
            self.try_families(design, Some(evidence), respelt(), &mut trials);
        }
        let stages = [(Tier::Local, &common), (Tier::Moves, &common), (Tier::Local, &first)];
        for (tier, focus) in
            stages.into_iter().chain([(Tier::Moves, &first), (Tier::Rare, &common)])
        {
            let candidates = Candidates { design, focus, signatures: Some(&signatures) };
            self.try_families(design, Some(evidence), candidates.families(tier), &mut trials);
            if !trials.proved.is_empty() {
                break;
            }
        }
        if trials.proved.is_empty() {
            self.try_families(design, Some(evidence), respelt(), &mut trials);
        }
        trials.proved.sort_by_cached_key(|edit| edit.oddness(design));
        trials
    }

    fn try_families(
        &mut self,
        design: &Design,
        evidence: Option<&Evidence>,
        families: impl Iterator<Item = Family>,
        trials: &mut Trials,
    ) {
        let witnesses = evidence.map_or(&[][..], |it| &it.witnesses);
        for family in families {
            // Values may part once a repair has acted, so a class is given a second chance.
            let mut refusals: FxHashMap<u64, u8> = FxHashMap::default();
            for candidate in family {
                if self.is_spent() || trials.proved.len() == REPAIRS {
                    return;
                }
                let (edit, refused) =
                    (candidate.edit, candidate.class.map(|it| refusals.entry(it).or_default()));
                if refused.as_deref() == Some(&2) || !trials.tried.insert(edit.clone()) {
                    continue;
                }
                let Some(cpu) = self.build(design, evidence, &edit) else { continue };
                if witnesses.first().is_some_and(|first| !self.rig.passes(&cpu, first)) {
                    refused.into_iter().for_each(|count| *count += 1);
                    continue;
                }
                let mended = witnesses.iter().filter(|it| self.rig.passes(&cpu, it)).count();
                let edit = edit.nearest_first(design);
                if mended == witnesses.len() && self.passes_all(&cpu) {
                    trials.proved.push(edit);
                    break;
                }
                trials.hopeful.push((edit, mended));
            }
        }
    }

    fn build(&mut self, design: &Design, evidence: Option<&Evidence>, edit: &Edit) -> Option<Cpu> {
        self.tried += 1;
        (self.progress)(Progress::Repairing { tried: self.tried });
        let changed = edit.apply(design);
        if let (Edit::Respell { .. }, Some(evidence)) = (edit, evidence) {
            return Some(Cpu { respelt: changed.respelt, ..evidence.cpu.clone() });
        }
        let cpu = changed.cpu(&self.rig.layout);
        let parts = cpu.as_ref().or(evidence.map(|it| &it.cpu)).map(|it| it.netlist.parts().len());
        self.rig.work += TICKS_PER_BUILD * parts.unwrap_or_else(|| design.spots().count()) as u64;
        cpu
    }

    fn passes_all(&mut self, cpu: &Cpu) -> bool {
        let programs = &self.suite.programs;
        let mut order = self.stumbles.iter().copied().chain(0..programs.len());
        let Some(failed) = order.find(|&it| !self.rig.passes(cpu, &programs[it])) else {
            return true;
        };
        self.stumbles.retain(|&it| it != failed);
        self.stumbles.insert(0, failed);
        false
    }

    /// The most promising repairs, the best first.
    fn weigh(
        &mut self,
        design: &Design,
        evidence: &Evidence,
        hopeful: Vec<(Edit, usize)>,
    ) -> Vec<Partial> {
        let programs = &self.suite.programs;
        let count = |rig: &mut Rig, cpu: &Cpu, among: &[usize], step: usize, passes: bool| {
            let among = among.iter().step_by(step);
            step * among.filter(|&&it| rig.passes(cpu, &programs[it]) == passes).count()
        };
        let mut partials: Vec<_> =
            hopeful.into_iter().map(|(edit, mended)| Partial { edit, mended, broken: 0 }).collect();
        partials.sort_by_key(|it| Reverse(it.mended));
        // Many on a few programs, and then the best of them on all.
        for (kept, most) in [(16 * WEIGHED, 16), (WEIGHED, usize::MAX)] {
            partials.truncate(kept);
            for partial in &mut partials {
                let Some(cpu) = self.build(design, Some(evidence), &partial.edit) else { continue };
                let Evidence { failing, passing, .. } = evidence;
                let step = |among: &[usize]| among.len().div_ceil(most).max(1);
                partial.mended = count(&mut self.rig, &cpu, failing, step(failing), true);
                partial.broken = count(&mut self.rig, &cpu, passing, step(passing), false);
            }
            partials.sort_by_cached_key(|it| {
                (Reverse(it.mended as isize - 2 * it.broken as isize), it.edit.oddness(design))
            });
        }
        partials
    }
}
