//! Finds the values that a site needs, by forcing others on it until a failing case passes.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use symphony_circuit::{Force, mask};

use super::site::{Flat, Site};
use super::trace::{Paths, Trace};
use crate::check::Checker;
use crate::shuffle::shuffle;
use crate::task::{Failure, Mismatch, Run, Subject, Task};

/// The most values that are forced in one case, besides one for each use of the site.
const FORCED: usize = 8;
/// The most slots that are tried for one of them, and the most other values in each.
const SLOTS: usize = 16;
const VALUES: usize = 64;
/// Up to so many slots, a bit is inverted in every combination of them.
const COMBINED: usize = 4;
/// Up to this width, a word is given every value.
const NARROW: u8 = 5;

/// One use of a site in one tick.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    tick: usize,
    used: usize,
}

/// Values in some slots of a site.
#[derive(Clone, Default)]
pub struct Forcing {
    values: Vec<(Slot, Option<u64>)>,
    /// Whether a value in another slot does as well as the last one.
    pub is_ambiguous: bool,
}

impl Forcing {
    fn with(&self, slot: Slot, value: Option<u64>) -> Forcing {
        let others = self.values.iter().copied().filter(|&(other, _)| other != slot);
        Forcing { values: others.chain([(slot, value)]).collect(), ..*self }
    }

    fn get(&self, slot: Slot) -> Option<Option<u64>> {
        self.values.iter().find(|(other, _)| *other == slot).map(|&(_, value)| value)
    }
}

/// A run, and for each tick the nets that influenced its failure, or else its last tick.
pub struct Traced<T: Task> {
    pub run: Run<T>,
    pub nets: Vec<Vec<bool>>,
}

impl<T: Task> Traced<T> {
    pub fn new(checker: &mut Checker<T>, subject: &Subject, case: &T::Case) -> Self {
        let run = checker.record(subject, case);
        Traced { nets: Trace::new(checker.task, &run, Paths::All).nets, run }
    }
}

/// A value that a site must have, and what all nets carry then.
#[derive(Clone)]
pub struct Sample {
    /// For each tick of the run.
    pub nets: Arc<Vec<Vec<Option<u64>>>>,
    pub tick: usize,
    pub instance: usize,
    pub found: Option<u64>,
    pub needed: Option<u64>,
    /// The bits of it that matter.
    pub care: u64,
}

/// Forces values on one site.
pub struct Forcer<'a> {
    pub flat: &'a Flat<'a>,
    pub site: &'a Site,
}

impl Forcer<'_> {
    fn subject(&self, forcing: &Forcing) -> Subject {
        let mut subject = self.flat.subject.clone();
        for &(Slot { tick, used }, value) in &forcing.values {
            let (net, parts) = (self.site.uses[used].net, &self.site.uses[used].parts);
            subject.forces.extend(parts.iter().map(|&part| (tick, Force { part, net, value })));
        }
        subject.forces.sort_by_key(|&(tick, force)| (force.part, tick));
        subject.forces.dedup_by_key(|&mut (tick, force)| (force.part, tick));
        subject
    }

    fn slots(&self, ticks: usize) -> impl DoubleEndedIterator<Item = Slot> + use<> {
        let uses = self.site.uses.len();
        (0..ticks).flat_map(move |tick| (0..uses).map(move |used| Slot { tick, used }))
    }

    fn found(&self, nets: &[Vec<Option<u64>>], slot: Slot) -> Option<u64> {
        nets[slot.tick][self.site.uses[slot.used].net].map(|it| it & mask(self.site.width))
    }

    /// The slots that influenced a failure, the latest first.
    fn traced_slots<T: Task>(&self, traced: &Traced<T>) -> Vec<Slot> {
        let is_traced = |it: &Slot| traced.nets[it.tick][self.site.uses[it.used].net];
        let mut slots = Vec::from_iter(self.slots(traced.nets.len()).filter(is_traced));
        // A circuit that is waited for in vain goes wrong early, and then runs on.
        slots.truncate(SLOTS * self.site.uses.len().min(4));
        slots.reverse();
        slots
    }

    /// Values with which a failing case passes.
    pub fn cure<T: Task>(&self, checker: &mut Checker<T>, failing: &Traced<T>) -> Option<Forcing> {
        let (task, case) = (checker.task, &failing.run.case);
        let (mut forcing, mut latest) = (Forcing::default(), None);
        for _ in 0..FORCED + self.site.uses.len() {
            let traced = latest.as_ref().unwrap_or(failing);
            let failure = traced.run.failure.as_ref()?;
            let (mut cures, mut best) = (Vec::new(), (progress(task, case, failure), None));
            let slots = self.traced_slots(traced);
            for &slot in slots.iter().filter(|&&slot| forcing.get(slot).is_none()) {
                for value in self.other_values(task, &traced.run, slot) {
                    let next = forcing.with(slot, value);
                    let Some(failure) = checker.failure(&self.subject(&next), case) else {
                        cures.push(next);
                        break;
                    };
                    if progress(task, case, &failure) > best.0 {
                        best = (progress(task, case, &failure), Some(next));
                    }
                }
                if cures.len() > usize::from(self.site.width == 1) {
                    break;
                }
            }
            if let Some(first) = cures.first() {
                return Some(Forcing { is_ambiguous: cures.len() > 1, ..first.clone() });
            }
            let Some(next) = best.1 else { break };
            latest = Some(Traced::new(checker, &self.subject(&next), case));
            forcing = next;
        }
        self.cure_together(checker, failing)
    }

    /// Whether no values on a bit can make a failing case pass, having tried them all.
    pub fn is_cleared<T: Task>(&self, checker: &mut Checker<T>, failing: &Traced<T>) -> bool {
        self.traced_slots(failing).len() <= COMBINED && self.cure(checker, failing).is_none()
    }

    /// For a bit that must change in several slots before anything gets better.
    fn cure_together<T: Task>(
        &self,
        checker: &mut Checker<T>,
        failing: &Traced<T>,
    ) -> Option<Forcing> {
        let slots = self.traced_slots(failing);
        let count = if self.site.width == 1 && slots.len() <= COMBINED { slots.len() } else { 0 };
        let inverted = |chosen: u32| {
            let slots = (0..count).filter(|n| chosen >> n & 1 == 1).map(|n| slots[n]);
            let other = |slot| Some(self.found(&failing.run.nets, slot).unwrap_or(0) ^ 1);
            Forcing { values: slots.map(|it| (it, other(it))).collect(), is_ambiguous: false }
        };
        let mut all = (0..1u32 << count).filter(|it| it.count_ones() > 1).map(inverted);
        all.find(|it| checker.passes(&self.subject(it), &failing.run.case))
    }

    /// What is worth forcing on a slot of a failing run, the likeliest first.
    fn other_values<T: Task>(&self, task: &T, run: &Run<T>, slot: Slot) -> Vec<Option<u64>> {
        let (found, width) = (self.found(&run.nets, slot), self.site.width);
        let old = found.unwrap_or(0);
        if width == 1 {
            return vec![Some(old ^ 1)];
        }
        let mismatch = run.failure.as_ref().and_then(|it| task.mismatch(&run.case, it));
        let by_mismatch = mismatch.into_iter().flat_map(|Mismatch { found, right, .. }| {
            let gap = right.wrapping_sub(found);
            [old ^ found ^ right, right, old.wrapping_add(gap), old.wrapping_sub(gap)]
        });
        let used = &self.site.uses[slot.used];
        let driven = run.subject.netlist.nets()[used.net].width;
        let every =
            0..if (1..=NARROW).contains(&driven.min(width)) { 1 << driven.min(width) } else { 1 };
        let nets = self.flat.nets[used.instance].iter().filter_map(|&net| run.nets[slot.tick][net]);
        let all = by_mismatch.chain(task.values(&run.case)).chain(every).chain(nets);
        let mut seen = FxHashSet::from_iter([found]);
        let all = all.map(|it| Some(it & mask(width))).take(16 * VALUES).chain([None]);
        all.filter(|&it| seen.insert(it)).take(VALUES).collect()
    }

    /// What a case needs, with a forcing that makes it pass: the forced values, and then the values
    /// of up to `others` more slots, where they matter.
    pub fn samples<T: Task>(
        &self,
        checker: &mut Checker<T>,
        case: &T::Case,
        forcing: &Forcing,
        others: usize,
    ) -> Vec<Sample> {
        let nets = Arc::new(checker.record(&self.subject(forcing), case).nets);
        let mut slots =
            Vec::from_iter(self.slots(nets.len()).filter(|&it| forcing.get(it).is_none()));
        shuffle(&mut fastrand::Rng::with_seed(checker.work), &mut slots);
        slots.truncate(others);
        let forced = forcing.values.iter().map(|&(slot, _)| slot).filter(|it| it.tick < nets.len());
        let sample = |slot: Slot| {
            let found = self.found(&nets, slot);
            let needed = forcing.get(slot).unwrap_or(found);
            let matters = |&bit: &u64| {
                let other = forcing.with(slot, Some(needed.unwrap_or(0) ^ bit));
                !checker.passes(&self.subject(&other), case)
            };
            let care = (0..self.site.width).map(|n| 1 << n).filter(matters).sum();
            let (tick, instance) = (slot.tick, self.site.uses[slot.used].instance);
            (care != 0).then(|| Sample { nets: nets.clone(), tick, instance, found, needed, care })
        };
        forced.chain(slots).filter_map(sample).collect()
    }
}

/// How far a run has got: to a later step, a later output or a higher bit.
fn progress<T: Task>(task: &T, case: &T::Case, failure: &Failure<T::Symptom>) -> [usize; 3] {
    let [after, bit] = task
        .mismatch(case, failure)
        .map_or([0, 0], |it| [1 + it.after, (it.found ^ it.right).trailing_zeros() as usize]);
    [failure.step, after, bit]
}

/// A site that could put the first witness right.
pub struct Cure {
    pub site: Site,
    /// How many of the witnesses it could.
    pub cured: usize,
    /// Its first wrong value in the first, and what it needs there.
    pub found: Option<u64>,
    pub needed: Option<u64>,
}

impl Cure {
    pub fn new<T: Task>(
        checker: &mut Checker<T>,
        forcer: Forcer,
        witnesses: &[Traced<T>],
    ) -> Option<Cure> {
        let (slot, needed) = forcer.cure(checker, &witnesses[0])?.values[0];
        let others = witnesses[1..].iter().filter_map(|it| forcer.cure(checker, it)).count();
        let found = forcer.found(&witnesses[0].run.nets, slot);
        Some(Cure { site: forcer.site.clone(), cured: 1 + others, found, needed })
    }
}
