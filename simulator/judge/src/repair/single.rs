//! Looks for the repair of one mistake, in each way in turn.

use std::cmp::Reverse;

use super::candidates::{self, Tier, families};
use super::edit::{Edit, family};
use super::missing::Missing;
use super::rewire::signatures;
use super::trials::{Partial, Trials};
use crate::check::{Checker, Evidence};
use crate::locate::design::Design;
use crate::locate::gates::Gates;
use crate::locate::needed::{Cure, Forcer, Traced};
use crate::locate::site::Flat;
use crate::locate::trace::{Paths, Slice, Trace};
use crate::task::Task;

/// The sites that are shared out among the cores at a time.
const SITES: usize = 16;
/// Of a great many gates, so many are changed before anything else is tried.
const GATES: usize = 12;
/// The most partial repairs that are weighed.
const WEIGHED: usize = 12;
/// A repair that is rarer than this may only make up for two plain mistakes.
const ELABORATE: u32 = 9;

pub struct Found {
    /// Every check passes with each of these.
    pub repairs: Vec<Edit>,
    /// Unless one of those is plain, the edits that mend a part of it, the best first.
    pub partials: Vec<Partial>,
    pub cures: Vec<Cure>,
}

/// The repairs of a design that has a loop, and so cannot run at all.
pub fn break_loop<T: Task>(checker: &mut Checker<T>, design: &Design, slice: &Slice) -> Vec<Edit> {
    let mut trials = Trials::new(checker, design, None);
    let tier = |tier| families(design, slice, None, tier);
    trials.stage(|it| it.try_families(candidates::stacks(design).chain(tier(Tier::Local))));
    trials.stage(|it| it.try_families(tier(Tier::Moves)));
    trials.stage(|it| it.try_families(tier(Tier::Rare)));
    trials.stage(|it| it.try_families(candidates::delays(design, slice)));
    trials.stage(|it| it.try_families(candidates::groups(design, slice)));
    trials.repairs()
}

pub fn repairs<'a, T: Task>(
    checker: &mut Checker<'a, T>,
    design: &Design,
    evidence: &Evidence<'a, T>,
) -> Found {
    let (task, Evidence { subject, witnesses, .. }) = (checker.task, evidence);
    let flat = Flat::new(design, subject);
    let traced = checker.each(witnesses, |checker, it| Traced::new(checker, subject, it));
    let signatures = signatures(design, &traced[0].run);
    // A single mistake is in the trace of every failure; one of several, perhaps only the first.
    let slice = |it: &Traced<T>| Trace::new(task, &it.run, Paths::All).slice(design);
    let mut first = slice(&traced[0]);
    let mut gates = Gates::new(&flat, &first);
    gates.iter_mut().for_each(|it| it.narrow(checker, &mut first, &traced[0]));
    let mut common = first.clone();
    for witness in &traced[1..] {
        common.intersect(&slice(witness));
        gates.iter_mut().for_each(|it| it.narrow(checker, &mut common, witness));
    }
    let gates = gates.map(|it| it.ranked(checker, evidence, &traced[0]));

    let (mut trials, mut cures) = (Trials::new(checker, design, Some(evidence)), None);
    let amend = |it: &mut Trials<T>| {
        it.try_families(
            task.amendments(&witnesses[0]).map(|it| family(it.into_iter().map(Edit::Amend))),
        );
    };
    let mut build = |trials: &mut Trials<'_, 'a, T>| {
        if cures.is_none() {
            trials.stage(|it| cures = Some(find_cures(it, &flat, [&common, &first], &traced)));
            let cures = cures.as_deref().unwrap_or_default();
            trials
                .stage(|trials| Missing { trials, evidence, flat: &flat }.try_sites(cures, &first));
        }
    };
    let shorts = common.shorts(design);
    let edit = |it: &mut Trials<T>, tier, slice| {
        it.try_families(families(design, slice, Some(&signatures), tier));
    };
    trials.stage(|it| {
        // A custom `spec.isa` is as likely to be wrong as the circuit.
        if task.is_custom() {
            amend(it);
        }
        let changes = |&id| candidates::local(design, &common, id, Tier::Local);
        match &gates {
            Some(_) if !shorts.nets.is_empty() => {
                [Tier::Local, Tier::Moves].into_iter().for_each(|tier| edit(it, tier, &shorts));
            }
            Some(gates) => it.try_families(gates.iter().take(GATES).flat_map(changes)),
            None => edit(it, Tier::Local, &common),
        }
    });
    if gates.is_some() {
        build(&mut trials);
        trials.stage(|it| edit(it, Tier::Local, &common));
    }
    let wider = |tier| (first != common).then_some((tier, &first));
    let (moves, rare) = (Some((Tier::Moves, &common)), Some((Tier::Rare, &common)));
    let stages = [moves, wider(Tier::Local), wider(Tier::Moves), rare, wider(Tier::Rare)];
    for (tier, slice) in stages.into_iter().flatten() {
        trials.stage(|it| edit(it, tier, slice));
        // A wire moved may keep the logic in use that a wire removed would leave dead.
        if trials.has_repair() && tier != Tier::Local {
            break;
        }
    }
    if !trials.has_repair() {
        trials.stage(amend);
    }
    trials.stage(|it| {
        it.try_families(candidates::stacks(design).chain(candidates::groups(design, &first)))
    });
    build(&mut trials);

    let repairs = trials.repairs();
    let is_plain = |it: &Edit| {
        trials.has_tidy() && !(matches!(it, Edit::Patches(_)) && it.rarity(design) > ELABORATE)
    };
    let partials = match repairs.first().is_some_and(is_plain) {
        true => Vec::new(),
        false => weigh(&mut trials, design, evidence),
    };
    Found { repairs, partials, cures: cures.unwrap_or_default() }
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
    let mut partials = std::mem::take(&mut trials.partial);
    // A long case may meet the mistake in several places, and a witness in only one.
    let failing = Vec::from_iter(evidence.witnesses.iter().chain(&evidence.failing));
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
