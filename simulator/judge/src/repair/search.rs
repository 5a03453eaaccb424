//! Tries repairs until one makes every check pass, or leads on to the next mistake.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{Tier, families};
use super::edit::{Candidate, Edit, Family, family};
use super::rewire::signatures;
use crate::check::{Checker, Evidence, Progress};
use crate::locate::design::Design;
use crate::locate::rank::{self, Clue, Reason};
use crate::locate::trace::{Paths, Slice, Trace};
use crate::task::{Subject, Task};

/// The parts that may be evaluated in all, besides one run of the checks: some 15 s.
const WORK_LIMIT: u64 = 800_000_000;
/// Making a netlist takes as long as so many of its ticks.
const TICKS_PER_BUILD: u64 = 40;
/// The most mistakes that are repaired one after the other.
const MISTAKES: usize = 4;
/// The most repairs that are found for one mistake.
const REPAIRS: usize = 3;
/// The most partial repairs that are weighed, and that are followed up.
const WEIGHED: usize = 12;
const FOLLOWED: usize = 2;

pub struct Mistake<T: Task> {
    /// With the repairs of the earlier mistakes.
    pub design: Design,
    /// It fails on that design.
    pub witness: T::Case,
    /// The likeliest first. Every check passes with it and those of the later mistakes.
    pub repairs: Vec<Edit>,
    /// Whether every check passed with each of the repairs.
    pub is_last: bool,
    /// The likeliest first, where no repairs make every check pass.
    pub suspects: Vec<Clue>,
    /// Whether some edit mends failing cases and breaks none, though it may be no repair.
    pub has_lead: bool,
}

/// A repair that makes so many failing cases pass, and so many passing ones fail.
struct Partial {
    edit: Edit,
    fixed: usize,
    broken: usize,
}

/// The repairs that were tried for one mistake.
#[derive(Default)]
struct Trials {
    tried: FxHashSet<Edit>,
    /// Every check passes with each of these.
    complete: Vec<Edit>,
    /// Whether one of those leaves no more logic dead than there was.
    has_tidy: bool,
    /// The first witness passes with each of these.
    partial: Vec<Partial>,
}

impl Trials {
    fn has_enough(&self) -> bool {
        self.has_tidy && self.complete.len() >= REPAIRS
    }

    fn keep_best(&mut self, design: &Design) {
        self.complete.sort_by_cached_key(|edit| edit.cost(design));
        self.complete.truncate(REPAIRS);
    }
}

pub struct Search<'a, T> {
    pub checker: Checker<'a, T>,
    tried: usize,
}

impl<'a, T: Task> Search<'a, T> {
    pub fn new(checker: Checker<'a, T>) -> Self {
        Search { checker, tried: 0 }
    }

    pub fn is_spent(&self) -> bool {
        self.checker.work > WORK_LIMIT
    }

    /// The mistakes of a design that fails, of which `found` have been repaired before. Either
    /// their repairs make every check pass, or there is one mistake, with suspects and no repair.
    pub fn mistakes(
        &mut self,
        design: &Design,
        mut evidence: Evidence<T>,
        found: usize,
    ) -> Vec<Mistake<T>> {
        let mut trials = self.try_repairs(design, &evidence);
        if trials.complete.is_empty() && trials.partial.is_empty() && evidence.witnesses.len() > 1 {
            // Two mistakes may meet in that witness, and not in another.
            evidence.witnesses.reverse();
            trials = self.try_repairs(design, &evidence);
        }
        let mistake = |repairs: Vec<Edit>, is_last| {
            let (witness, has_lead) = (evidence.witnesses[0].clone(), !repairs.is_empty());
            Mistake {
                design: design.clone(),
                witness,
                repairs,
                is_last,
                suspects: Vec::new(),
                has_lead,
            }
        };
        if !trials.complete.is_empty() {
            return vec![mistake(trials.complete, true)];
        }

        let partials = self.weigh(design, &evidence, trials.partial);
        let mut blamed = FxHashSet::default();
        let sound = partials.iter().filter(|it| it.broken * 10 < it.fixed && found + 1 < MISTAKES);
        let distinct = sound.filter(|it| blamed.insert(it.edit.blames(design).first().copied()));
        let (mut chains, mut has_lead) = (Vec::new(), false);
        for Partial { edit, broken, .. } in distinct.take(if found == 0 { FOLLOWED } else { 1 }) {
            let next = edit.apply(design);
            let Some(subject) = next.subject(self.checker.task).filter(|_| !self.is_spent()) else {
                break;
            };
            let Some(evidence) = self.checker.examine(subject) else {
                return vec![mistake(vec![edit.clone()], true)];
            };
            let mut all = vec![mistake(vec![edit.clone()], false)];
            all.extend(self.mistakes(&next, evidence, found + 1));
            has_lead |= *broken == 0;
            if let Some(last) = all.last().filter(|it| it.is_last) {
                let dead = last.repairs[0].apply(&last.design).dead_components();
                if all.len() == 2 && dead <= design.dead_components() {
                    return all;
                }
                chains.push((dead, all));
            }
        }
        if let Some((_, best)) = chains.into_iter().min_by_key(|(dead, all)| (all.len(), *dead)) {
            return best;
        }
        let mut clues = Vec::new();
        // What is left after a partial repair is never shown, and so needs no suspects.
        if found == 0 {
            clues = rank::clues(&mut self.checker, design, &evidence);
            clues.extend(clues_of_partials(design, &partials, evidence.failing.len()));
        }
        vec![Mistake { suspects: rank::suspects(clues), has_lead, ..mistake(Vec::new(), false) }]
    }

    /// The same, but it follows up no partial repair and ranks no suspects.
    pub fn single_mistake(&mut self, design: &Design, evidence: Evidence<T>) -> Vec<Mistake<T>> {
        self.mistakes(design, evidence, MISTAKES - 1)
    }

    /// The repairs of a design that has a loop, and so cannot run at all.
    pub fn break_loop(&mut self, design: &Design, slice: &Slice) -> Vec<Edit> {
        let mut trials = Trials::default();
        for tier in [Tier::Local, Tier::Moves, Tier::Rare] {
            if trials.complete.is_empty() {
                self.try_families(design, None, families(design, slice, None, tier), &mut trials);
            }
        }
        trials.keep_best(design);
        trials.complete
    }

    fn try_repairs(&mut self, design: &Design, evidence: &Evidence<T>) -> Trials {
        let (task, Evidence { subject, witnesses, .. }) = (self.checker.task, evidence);
        let runs: Vec<_> = witnesses.iter().map(|it| self.checker.record(subject, it)).collect();
        let signatures = signatures(design, &runs[0]);
        // A single mistake is in the trace of every failure; one of several, perhaps only the first.
        let slice = |run| Trace::new(task, run, Paths::All).slice(design);
        let first = slice(&runs[0]);
        let mut common = first.clone();
        runs[1..].iter().for_each(|run| common.intersect(&slice(run)));
        let amendments =
            || task.amendments(&witnesses[0]).map(|it| family(it.into_iter().map(Edit::Amend)));

        let mut trials = Trials::default();
        if task.is_custom() {
            self.try_families(design, Some(evidence), amendments(), &mut trials);
        }
        let stages = [&common, &first].map(|slice| [(Tier::Local, slice), (Tier::Moves, slice)]);
        for (tier, slice) in stages.into_iter().flatten().chain([(Tier::Rare, &common)]) {
            let families = families(design, slice, Some(&signatures), tier);
            self.try_families(design, Some(evidence), families, &mut trials);
            // A wire moved may keep the logic in use that a wire removed would leave dead.
            if trials.has_tidy || !trials.complete.is_empty() && tier != Tier::Local {
                break;
            }
        }
        if trials.complete.is_empty() {
            self.try_families(design, Some(evidence), amendments(), &mut trials);
        }
        trials.keep_best(design);
        trials
    }

    fn try_families(
        &mut self,
        design: &Design,
        evidence: Option<&Evidence<T>>,
        families: impl Iterator<Item = Family>,
        trials: &mut Trials,
    ) {
        let witnesses = evidence.map_or(&[][..], |it| &it.witnesses);
        let before = evidence.map(|it| &it.subject);
        for family in families {
            // Values may part once a repair has acted, so a class is given a second chance.
            let mut failures: FxHashMap<u64, u8> = FxHashMap::default();
            for Candidate { edit, class } in family {
                if self.is_spent() || trials.has_enough() {
                    return;
                }
                let failed = class.map(|it| failures.entry(it).or_default());
                if failed.as_deref() == Some(&2) || !trials.tried.insert(edit.clone()) {
                    continue;
                }
                let Some(subject) = self.build(design, before, &edit) else {
                    continue;
                };
                if witnesses.first().is_some_and(|first| !self.checker.passes(&subject, first)) {
                    failed.into_iter().for_each(|count| *count += 1);
                    continue;
                }
                let is_tidy = || edit.apply(design).dead_components() <= design.dead_components();
                if trials.complete.len() >= REPAIRS && !is_tidy() {
                    continue;
                }
                let fixed = witnesses.iter().filter(|it| self.checker.passes(&subject, it)).count();
                if fixed == witnesses.len() && self.checker.passes_all(&subject) {
                    trials.has_tidy |= is_tidy();
                    trials.complete.push(edit.nearest_first(design));
                    break;
                }
                trials.partial.push(Partial { edit: edit.nearest_first(design), fixed, broken: 0 });
            }
        }
    }

    /// `before` is the design's own subject, if it can run.
    fn build(&mut self, design: &Design, before: Option<&Subject>, edit: &Edit) -> Option<Subject> {
        if let Edit::Component(id, _) = *edit
            && design.schematics[id.schematic].name.is_none()
            && self.checker.task.is_locked(design.component(id))
        {
            return None;
        }
        self.tried += 1;
        (self.checker.progress)(Progress::Repairing { tried: self.tried });
        let changed = edit.apply(design);
        if let (Edit::Amend(_), Some(before)) = (edit, before) {
            return Some(Subject { amendments: changed.amendments, ..before.clone() });
        }
        let subject = changed.subject(self.checker.task);
        let parts = subject.as_ref().or(before).map(|it| it.netlist.parts().len());
        self.checker.work += TICKS_PER_BUILD * parts.unwrap_or_else(|| design.ids().count()) as u64;
        subject
    }

    /// The most promising repairs, the best first.
    fn weigh(
        &mut self,
        design: &Design,
        evidence: &Evidence<T>,
        mut partials: Vec<Partial>,
    ) -> Vec<Partial> {
        let before = Some(&evidence.subject);
        let failing = Vec::from_iter(&evidence.failing);
        partials.sort_by_key(|it| Reverse(it.fixed));
        // Many on a few cases, and then the best of them on all.
        for (kept, most) in [(16 * WEIGHED, 16), (WEIGHED, usize::MAX)] {
            partials.truncate(kept);
            for partial in &mut partials {
                let Some(subject) = self.build(design, before, &partial.edit) else {
                    continue;
                };
                let mut count = |cases: &[&T::Case], passes: bool| {
                    let step = cases.len().div_ceil(most).max(1);
                    let cases = cases.iter().step_by(step);
                    step * cases.filter(|it| self.checker.passes(&subject, it) == passes).count()
                };
                partial.fixed = count(&failing, true);
                partial.broken = count(&evidence.passing, false);
            }
            partials.sort_by_cached_key(|it| {
                (Reverse(it.fixed as isize - 2 * it.broken as isize), it.edit.cost(design))
            });
        }
        partials
    }
}

/// For each component, the best that a change to it achieved.
fn clues_of_partials(design: &Design, partials: &[Partial], failing: usize) -> Vec<Clue> {
    let mut best = FxHashMap::default();
    for &Partial { ref edit, fixed, broken } in partials {
        let weight = fixed as f32 / (failing + 2 * broken) as f32;
        for (id, share) in edit.blames(design).into_iter().zip([1.0, 0.6, 0.6]) {
            let clue = Clue { id, weight: weight * share, reason: Reason::Changed };
            let known = best.entry(id).or_insert(clue);
            if clue.weight > known.weight {
                *known = clue;
            }
        }
    }
    best.into_values().collect()
}
