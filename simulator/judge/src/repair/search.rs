//! Tries repairs until one makes every check pass, or leads on to the next mistake.

use rustc_hash::{FxHashMap, FxHashSet};
use symphony_circuit::ComponentKind;

use super::edit::Edit;
use super::merge::merged;
use super::single::{self, Found};
use super::trials::{self, Partial};
use crate::check::{Checker, Evidence};
use crate::locate::design::Design;
use crate::locate::rank::{self, Clue, Reason};
use crate::locate::trace::Slice;
use crate::task::Task;

/// The most mistakes that are repaired one after the other, and the most with those that are alike.
const MISTAKES: usize = 4;
const EDITS: usize = 16;
/// The most partial repairs of the first mistake that are followed up.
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
    /// Whether some small edit mends failing cases and breaks none, though it may be no repair.
    pub has_lead: bool,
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

    /// The mistakes of a design that fails. Either their repairs make every check pass, or there is
    /// one mistake, with suspects and no repair.
    pub fn mistakes(&mut self, design: &Design, evidence: Evidence<'a, T>) -> Vec<Mistake<T>> {
        self.mistakes_after(design, evidence, &[])
    }

    /// The same, for a circuit in which many a harmful change would hide some of its failures.
    pub fn missing_parts(&mut self, design: &Design, evidence: Evidence<'a, T>) -> Vec<Mistake<T>> {
        self.only_adds = true;
        self.mistakes(design, evidence)
    }

    /// The repairs of a design that has a loop, and so cannot run at all.
    pub fn break_loop(&mut self, design: &Design, slice: &Slice) -> Vec<Edit> {
        single::break_loop(&mut self.checker, design, slice)
    }

    /// `earlier` has the kind of component that each repair so far has blamed.
    fn mistakes_after(
        &mut self,
        design: &Design,
        mut evidence: Evidence<'a, T>,
        earlier: &[Option<ComponentKind>],
    ) -> Vec<Mistake<T>> {
        let mut found = single::repairs(&mut self.checker, design, &evidence);
        let is_empty = |it: &Found| it.repairs.is_empty() && it.partials.is_empty();
        if is_empty(&found) && evidence.witnesses.len() > 1 {
            // Two mistakes may meet in that witness, and not in another.
            evidence.witnesses.reverse();
            match single::repairs(&mut self.checker, design, &evidence) {
                other if is_empty(&other) && !found.cures.is_empty() => {
                    evidence.witnesses.reverse()
                }
                other => found = other,
            }
        }
        let Found { repairs, partials, cures } = found;
        let mistake = |repairs: Vec<Edit>, is_last| {
            let (witness, has_lead) = (evidence.witnesses[0].clone(), !repairs.is_empty());
            let (design, suspects) = (design.clone(), Vec::new());
            Mistake { design, witness, repairs, is_last, suspects, has_lead }
        };

        let (mut blamed, only_adds) = (FxHashSet::default(), self.only_adds);
        let sound = partials.iter().filter(|it| {
            // Beside a repair that is known, only plainer ones are of interest.
            let adds = matches!(it.edit, Edit::Patches(_));
            it.broken * 10 < it.fixed
                && if repairs.is_empty() { adds || !only_adds } else { !adds && it.broken == 0 }
        });
        let distinct = sound.filter(|it| blamed.insert(it.edit.blames(design).first().copied()));
        let followed = Vec::from_iter(distinct.take(if earlier.is_empty() && repairs.is_empty() {
            FOLLOWED
        } else {
            1
        }));
        let mut chains =
            Vec::from_iter((!repairs.is_empty()).then(|| vec![mistake(repairs, true)]));
        let (mut has_lead, witnesses) = (false, evidence.witnesses.len());
        for Partial { edit, broken, fixed } in followed {
            let kind = edit.blames(design).first().map(|&id| design.component(id).kind);
            let earlier = [earlier, &[kind]].concat();
            let alike = earlier.windows(2).filter(|it| it[0] == it[1] && *broken == 0).count();
            let is_allowed = earlier.len() < EDITS.min(MISTAKES + alike) && !self.is_spent();
            let next = edit.apply(design);
            let Some(subject) = next.subject(self.checker.task).filter(|_| is_allowed) else {
                break;
            };
            let Some(evidence) = self.checker.examine(subject) else {
                return vec![mistake(vec![edit.clone()], true)];
            };
            let mut all = self.mistakes_after(&next, evidence, &earlier);
            let is_small = !matches!(edit, Edit::Patches(_) | Edit::Group { .. });
            has_lead |= is_small && *broken == 0 && *fixed > witnesses;
            if all.last().is_some_and(|it| it.is_last) {
                let is_pair = all.len() == 1;
                match merged(design, edit, &all[0].repairs[0]) {
                    Some(group) => all[0] = mistake(vec![group], all[0].is_last),
                    None => all.insert(0, mistake(vec![edit.clone()], false)),
                }
                let is_final = is_pair && dead_after(&all) <= design.dead_components();
                chains.push(all);
                if is_final {
                    break;
                }
            }
        }
        let cost = |all: &Vec<Mistake<T>>| {
            let rarity: u32 = all.iter().map(|it| 1 + it.repairs[0].rarity(&it.design)).sum();
            (dead_after(all), rarity)
        };
        if let Some(best) = chains.into_iter().min_by_key(cost) {
            return best;
        }
        let mut clues = Vec::new();
        // What is left after a partial repair is never shown, and so needs no suspects.
        if earlier.is_empty() {
            clues = rank::clues(&mut self.checker, design, &evidence);
            clues.extend(rank::clues_of_cures(design, &cures, evidence.witnesses.len()));
            clues.extend(clues_of_partials(
                design,
                &partials,
                evidence.failing.len() + evidence.witnesses.len(),
            ));
        }
        vec![Mistake { suspects: rank::suspects(clues), has_lead, ..mistake(Vec::new(), false) }]
    }
}

/// With the likeliest repairs of some mistakes.
fn dead_after<T: Task>(mistakes: &[Mistake<T>]) -> usize {
    mistakes.last().map_or(0, |it| it.repairs[0].apply(&it.design).dead_components())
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
