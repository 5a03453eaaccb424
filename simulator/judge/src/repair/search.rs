//! Tries repairs until one makes every check pass, or leads on to the next mistake.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{self, Tier, families};
use super::edit::{Edit, family};
use super::merge::merged;
use super::missing::Missing;
use super::rewire::signatures;
use super::trials::{self, Partial, Trials};
use crate::check::{Checker, Evidence};
use crate::locate::design::Design;
use crate::locate::needed::{self, Cure, Forcer, Traced};
use crate::locate::rank::{self, Clue, Reason};
use crate::locate::site::Flat;
use crate::locate::trace::{Paths, Slice, Trace};
use crate::task::Task;

/// The most mistakes that are repaired one after the other.
const MISTAKES: usize = 4;
/// The sites that are shared out among the cores at a time.
const SITES: usize = 16;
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

/// What was found for one mistake.
struct Found {
    /// Every check passes with each of these.
    repairs: Vec<Edit>,
    /// If there are none, the edits that mend a part of it, the best first.
    partials: Vec<Partial>,
    cures: Vec<Cure>,
}

pub struct Search<'a, T: Task> {
    pub checker: Checker<'a, T>,
    /// Whether only an edit that adds something is followed up.
    only_adds: bool,
}

impl<'a, T: Task> Search<'a, T> {
    pub fn new(checker: Checker<'a, T>) -> Self {
        Search { checker, only_adds: false }
    }

    pub fn is_spent(&self) -> bool {
        trials::is_spent(&self.checker)
    }

    /// The mistakes of a design that fails, of which `found` have been repaired before. Either
    /// their repairs make every check pass, or there is one mistake, with suspects and no repair.
    pub fn mistakes(
        &mut self,
        design: &Design,
        mut evidence: Evidence<'a, T>,
        found: usize,
    ) -> Vec<Mistake<T>> {
        let mut first = self.try_repairs(design, &evidence);
        if first.repairs.is_empty() && first.partials.is_empty() && evidence.witnesses.len() > 1 {
            // Two mistakes may meet in that witness, and not in another.
            evidence.witnesses.reverse();
            let second = self.try_repairs(design, &evidence);
            match second.repairs.is_empty() && second.partials.is_empty() && !first.cures.is_empty()
            {
                true => evidence.witnesses.reverse(),
                false => first = second,
            }
        }
        let Found { repairs, partials, cures } = first;
        let mistake = |repairs: Vec<Edit>, is_last| {
            let (witness, has_lead) = (evidence.witnesses[0].clone(), !repairs.is_empty());
            let (design, suspects) = (design.clone(), Vec::new());
            Mistake { design, witness, repairs, is_last, suspects, has_lead }
        };
        if !repairs.is_empty() {
            return vec![mistake(repairs, true)];
        }

        let (mut blamed, only_adds) = (FxHashSet::default(), self.only_adds);
        let sound = partials.iter().filter(|it| {
            it.broken * 10 < it.fixed && (!only_adds || matches!(it.edit, Edit::Patch(_)))
        });
        let distinct = sound.filter(|it| blamed.insert(it.edit.blames(design).first().copied()));
        let followed = if found == 0 { FOLLOWED } else { usize::from(found + 1 < MISTAKES) };
        let (mut chains, mut has_lead) = (Vec::new(), false);
        for Partial { edit, broken, .. } in distinct.take(followed) {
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
                let (count, dead) =
                    (all.len(), last.repairs[0].apply(&last.design).dead_components());
                if let Some(group) = merged(design, edit, &all[1].repairs[0]) {
                    let second = all.remove(1);
                    all[0] = mistake(vec![group], second.is_last);
                }
                if count == 2 && dead <= design.dead_components() {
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
            clues.extend(rank::clues_of_cures(design, &cures, evidence.witnesses.len()));
            clues.extend(clues_of_partials(design, &partials, evidence.failing.len()));
        }
        vec![Mistake { suspects: rank::suspects(clues), has_lead, ..mistake(Vec::new(), false) }]
    }

    /// The same, for a circuit in which many a harmful change would hide some of its failures.
    pub fn missing_parts(&mut self, design: &Design, evidence: Evidence<'a, T>) -> Vec<Mistake<T>> {
        self.only_adds = true;
        self.mistakes(design, evidence, 0)
    }

    /// The repairs of a design that has a loop, and so cannot run at all.
    pub fn break_loop(&mut self, design: &Design, slice: &Slice) -> Vec<Edit> {
        let mut trials = Trials::new(&mut self.checker, design, None);
        let single = |tier| Vec::from_iter(families(design, slice, None, tier));
        let stages: [&dyn Fn() -> Vec<_>; 5] = [
            &|| candidates::stacks(design).chain(single(Tier::Local)).collect(),
            &|| single(Tier::Moves),
            &|| single(Tier::Rare),
            &|| candidates::delays(design, slice).collect(),
            &|| candidates::groups(design, slice).collect(),
        ];
        for stage in stages {
            if !trials.has_tidy() {
                trials.begin_stage();
                trials.try_families(stage());
            }
        }
        trials.repairs()
    }

    fn try_repairs(&mut self, design: &Design, evidence: &Evidence<'a, T>) -> Found {
        let (task, Evidence { subject, witnesses, .. }) = (self.checker.task, evidence);
        let flat = Flat::new(design, subject);
        let traced =
            Vec::from_iter(witnesses.iter().map(|it| Traced::new(&mut self.checker, subject, it)));
        let signatures = signatures(design, &traced[0].run);
        // A single mistake is in the trace of every failure; one of several, perhaps only the first.
        let slice = |it: &Traced<T>| Trace::new(task, &it.run, Paths::All).slice(design);
        let mut first = slice(&traced[0]);
        let is_narrowed = needed::narrow(&mut self.checker, &flat, &mut first, &traced[0], false);
        let mut common = first.clone();
        for witness in &traced[1..] {
            common.intersect(&slice(witness));
            needed::narrow(&mut self.checker, &flat, &mut common, witness, is_narrowed);
        }
        let amendments =
            || task.amendments(&witnesses[0]).map(|it| family(it.into_iter().map(Edit::Amend)));

        let mut trials = Trials::new(&mut self.checker, design, Some(evidence));
        if task.is_custom() {
            trials.try_families(amendments());
        }
        let stages = [&common, &first].map(|slice| [(Tier::Local, slice), (Tier::Moves, slice)]);
        for (tier, slice) in stages.into_iter().flatten().chain([(Tier::Rare, &common)]) {
            trials.begin_stage();
            trials.try_families(families(design, slice, Some(&signatures), tier));
            // A wire moved may keep the logic in use that a wire removed would leave dead.
            if trials.has_tidy() || trials.has_repair() && tier != Tier::Local {
                break;
            }
        }
        if !trials.has_repair() {
            trials.begin_stage();
            trials.try_families(amendments());
        }
        if !trials.has_tidy() {
            trials.begin_stage();
            trials
                .try_families(candidates::stacks(design).chain(candidates::groups(design, &first)));
        }
        let mut cures = Vec::new();
        if !trials.has_tidy() {
            trials.begin_stage();
            cures = find_cures(&mut trials, &flat, [&common, &first], &traced);
            trials.begin_stage();
            Missing { trials: &mut trials, evidence, flat: &flat }.try_sites(&cures, &first);
        }
        let repairs = trials.repairs();
        let partials =
            if repairs.is_empty() { weigh(&mut trials, design, evidence) } else { Vec::new() };
        Found { repairs, partials, cures }
    }
}

/// The sites of the wider slice that could put the first witness right, as far as the work allows.
fn find_cures<T: Task>(
    trials: &mut Trials<T>,
    flat: &Flat,
    [common, first]: [&Slice; 2],
    witnesses: &[Traced<T>],
) -> Vec<Cure> {
    let (mut sites, mut cures) = (flat.sites(first), Vec::new());
    // Bits are quick to try.
    sites.sort_by_key(|it| (!common.nets.contains(&(it.schematic, it.net)), it.width > 1));
    for sites in sites.chunks(SITES) {
        if !trials.is_spent() {
            let cure = |checker: &mut Checker<T>, site: &_| {
                Cure::new(checker, Forcer { flat, site }, witnesses)
            };
            cures.extend(trials.checker.each(sites, cure).into_iter().flatten());
        }
    }
    cures
}

/// The most promising of the partial repairs, the best first.
fn weigh<T: Task>(trials: &mut Trials<T>, design: &Design, evidence: &Evidence<T>) -> Vec<Partial> {
    let (mut partials, failing) =
        (std::mem::take(&mut trials.partial), Vec::from_iter(&evidence.failing));
    partials.sort_by_key(|it| Reverse(it.fixed));
    // Many on a few cases, and then the best of them on all.
    for (kept, most) in [(16 * WEIGHED, 16), (WEIGHED, usize::MAX)] {
        partials.truncate(kept);
        for partial in &mut partials {
            let Some(subject) = trials.build(&partial.edit) else { continue };
            let mut count = |cases: &[&T::Case], passes: bool| {
                let step = cases.len().div_ceil(most).max(1);
                let cases = cases.iter().step_by(step);
                step * cases.filter(|it| trials.checker.passes(&subject, it) == passes).count()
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
