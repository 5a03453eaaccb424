//! Ranks the components when no repair makes every check pass.

use std::collections::BTreeMap;

use symphony_circuit::Op;

use super::design::{ComponentId, Design};
use super::needed::Cure;
use super::trace::{Paths, Slice, Trace};
use crate::check::{Checker, Evidence};
use crate::task::{Case, Task};

const SUSPECTS: usize = 8;
/// The most passing cases that are traced, and the ticks that make one too long for that.
const PASSING: usize = 96;
const LONG: usize = 8;

/// A reason to suspect a component.
#[derive(Clone, Copy)]
pub struct Clue {
    pub id: ComponentId,
    pub weight: f32,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
pub enum Reason {
    /// It is in the traces of failing cases, and of passing ones.
    Traced,
    /// It is in the trace of no passing case.
    OnlyInFailures,
    /// Nothing drives this input of it.
    Undriven { pin: usize },
    /// A change to it makes some of the failing cases pass.
    Changed,
    /// The first witness would pass if this pin of it had another value.
    Needs { pin: usize, found: Option<u64>, needed: Option<u64> },
}

#[derive(Clone, Copy)]
struct Share {
    count: usize,
    of: usize,
}

impl Share {
    fn among(slices: &[Slice], has: impl Fn(&&Slice) -> bool) -> Share {
        Share { count: slices.iter().filter(has).count(), of: slices.len() }
    }

    fn ratio(self) -> f32 {
        self.count as f32 / self.of.max(1) as f32
    }
}

/// What the traces of failing and of passing cases say.
pub fn clues<T: Task>(
    checker: &mut Checker<T>,
    design: &Design,
    evidence: &Evidence<T>,
) -> Vec<Clue> {
    let (task, subject, mut clues) = (checker.task, &evidence.subject, Vec::new());
    for paths in [Paths::Active, Paths::All] {
        let mut slice =
            |case| Trace::new(task, &checker.record(subject, case), paths).slice(design);
        let bad: Vec<Slice> = evidence.witnesses.iter().map(&mut slice).collect();
        let short = evidence.passing.iter().copied().filter(|it| it.ticks() < LONG);
        let good: Vec<Slice> = short.take(PASSING).map(slice).collect();
        for id in design.ids() {
            let [failing, passing] =
                [&bad, &good].map(|all| Share::among(all, |it| it.components.contains(&id)));
            if failing.count > 0 {
                // Ochiai's measure.
                let weight = failing.ratio() / (failing.ratio() + passing.ratio()).sqrt() / 2.0;
                let is_telling = passing.count == 0 && passing.of > 0;
                let reason = if is_telling { Reason::OnlyInFailures } else { Reason::Traced };
                clues.push(Clue { id, weight, reason });
            }
        }
        if paths == Paths::All {
            undriven_inputs(design, &bad, &good, &mut clues);
        }
    }
    clues
}

fn undriven_inputs(design: &Design, bad: &[Slice], good: &[Slice], clues: &mut Vec<Clue>) {
    for (index, schematic) in design.schematics.iter().enumerate() {
        for (net, pins) in schematic.nets().into_iter().enumerate() {
            let share = |all| Share::among(all, |it| it.nets.contains(&(index, net))).ratio();
            if share(bad) == 0.0 || schematic.has_output(&pins) {
                continue;
            }
            for pin in pins {
                let input = &schematic.pins[pin];
                let id = ComponentId { schematic: index, component: input.component };
                // A pin is often left bare to stand for 0, but a wire is drawn to carry something.
                let weight = match &*input.name {
                    _ if schematic.saved.has_wire(input.point) => 2.0,
                    "enable" | "save" | "select" | "address" => 1.5,
                    "carry in" | "disable" => 0.05,
                    _ if design.component(id).kind.op() == Some(Op::Join) => 0.1,
                    _ => 0.4,
                };
                let weight = weight * share(bad) * (1.0 - 0.8 * share(good));
                clues.push(Clue { id, weight, reason: Reason::Undriven { pin } });
            }
        }
    }
}

/// For each component, the best that other values on one of its pins could do.
pub fn clues_of_cures(design: &Design, cures: &[Cure], witnesses: usize) -> Vec<Clue> {
    let mut best: BTreeMap<ComponentId, Clue> = BTreeMap::new();
    for &Cure { ref site, cured, found, needed } in cures {
        let (schematic, it) = (site.schematic, &design.schematics[site.schematic]);
        let drivers = if site.is_whole { it.pins_on(site.net, true) } else { Vec::new() };
        // A wrong value that a component only passes on is not its fault.
        let is_passed_on = |&driver: &usize| {
            let is_its = |&pin: &usize| it.pins[pin].component == it.pins[driver].component;
            let mut others =
                cures.iter().filter(|it| it.site.schematic == schematic && it.cured >= cured);
            others.any(|other| other.site.pins.iter().any(is_its))
        };
        let share = (cured as f32 / witnesses as f32).powi(2);
        let weight = share * if drivers.iter().any(is_passed_on) { 0.5 } else { 1.0 };
        let ends = [drivers, site.pins.clone()].into_iter().filter(|it| it.len() == 1);
        for pin in ends.flatten() {
            let id = ComponentId { schematic, component: it.pins[pin].component };
            if best.get(&id).is_none_or(|known| known.weight < weight) {
                best.insert(id, Clue { id, weight, reason: Reason::Needs { pin, found, needed } });
            }
        }
    }
    best.into_values().collect()
}

/// The likeliest components first, each with the sum of its clues and the reason of the strongest.
pub fn suspects(clues: impl IntoIterator<Item = Clue>) -> Vec<Clue> {
    let mut grouped: BTreeMap<ComponentId, Vec<Clue>> = BTreeMap::new();
    clues.into_iter().for_each(|clue| grouped.entry(clue.id).or_default().push(clue));
    let sum = |clues: Vec<Clue>| {
        let strongest = clues.iter().max_by(|a, b| a.weight.total_cmp(&b.weight))?;
        Some(Clue { weight: clues.iter().map(|it| it.weight).sum(), ..*strongest })
    };
    let mut ranked: Vec<Clue> = grouped.into_values().filter_map(sum).collect();
    ranked.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    ranked.truncate(SUSPECTS);
    ranked
}
