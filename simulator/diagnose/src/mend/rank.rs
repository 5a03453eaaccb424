//! Ranks the components when no repair makes every check pass.

use rustc_hash::FxHashMap;
use symphony_circuit::Op;

use super::design::{Design, Spot};
use super::search::{Evidence, Partial, Search};
use super::trace::{Focus, Reach};
use super::wording;
use crate::checks::program::Program;

const SUSPECTS: usize = 8;
/// The most passing programs that are traced.
const PASSING: usize = 96;

/// The likeliest components first, each with the strongest reason to suspect it.
pub fn suspects(
    search: &mut Search,
    design: &Design,
    evidence: &Evidence,
    partials: &[Partial],
) -> Vec<(Spot, String)> {
    let Evidence { cpu, failing, passing, witnesses } = evidence;
    let programs = &search.suite.programs;
    let passing = passing.iter().map(|&it| &programs[it]).filter(|it| it.ticks.len() < 8);
    let passing: Vec<&Program> = passing.take(PASSING).collect();
    let mut clues: FxHashMap<Spot, Vec<(f32, String)>> = FxHashMap::default();
    let mut clue = |spot, weight, reason| clues.entry(spot).or_default().push((weight, reason));

    for reach in [Reach::Active, Reach::Possible] {
        let mut trace = |program| search.focus(design, cpu, program, reach);
        let bad: Vec<Focus> = witnesses.iter().map(&mut trace).collect();
        let good: Vec<Focus> = passing.iter().copied().map(&mut trace).collect();
        for spot in design.spots() {
            let count =
                |runs: &[Focus]| runs.iter().filter(|it| it.components.contains(&spot)).count();
            let share = |runs: &[Focus]| count(runs) as f32 / runs.len().max(1) as f32;
            if count(&bad) > 0 {
                let reason = format!(
                    "it has a say in {} of {} failing programs, and in {} of {} that pass",
                    count(&bad),
                    bad.len(),
                    count(&good),
                    good.len()
                );
                // Ochiai's measure.
                clue(spot, share(&bad) / (share(&bad) + share(&good)).sqrt() / 2.0, reason);
            }
        }
        if reach == Reach::Possible {
            loose_ends(design, &bad, &good, &mut clue);
        }
    }

    let mut best: FxHashMap<Spot, (f32, &Partial)> = FxHashMap::default();
    for partial in partials {
        let weight = partial.mended as f32 / (failing.len() + 2 * partial.broken) as f32;
        for (spot, fading) in partial.edit.blames(design).into_iter().zip([1.0, 0.6, 0.6]) {
            let known = best.entry(spot).or_insert((0.0, partial));
            if weight * fading > known.0 {
                *known = (weight * fading, partial);
            }
        }
    }
    for (spot, (weight, partial)) in best {
        let Partial { mended, broken, .. } = partial;
        let of = failing.len();
        let reason =
            format!("a change here mends {mended} of {of} failing programs, and breaks {broken}");
        clue(spot, weight, reason);
    }

    let mut ranked: Vec<(f32, Spot, String)> = (clues.into_iter())
        .filter_map(|(spot, clues)| {
            let sum = clues.iter().map(|it| it.0).sum();
            Some((sum, spot, clues.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?.1))
        })
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    ranked.into_iter().take(SUSPECTS).map(|(_, spot, reason)| (spot, reason)).collect()
}

/// Inputs that nothing drives, and that had a say in the failures.
fn loose_ends(
    design: &Design,
    bad: &[Focus],
    good: &[Focus],
    clue: &mut impl FnMut(Spot, f32, String),
) {
    for (index, sheet) in design.sheets.iter().enumerate() {
        for (net, pins) in sheet.nets().into_iter().enumerate() {
            let share = |runs: &[Focus]| {
                let count = runs.iter().filter(|it| it.nets.contains(&(index, net))).count();
                count as f32 / runs.len().max(1) as f32
            };
            if share(bad) == 0.0 || pins.iter().any(|&pin| sheet.pins[pin].is_output()) {
                continue;
            }
            for pin in pins.into_iter().map(|pin| &sheet.pins[pin]) {
                let spot = Spot { sheet: index, component: pin.component };
                // A pin is often left bare to stand for 0, but a wire is drawn to carry something.
                let joins = design.component(spot).kind.op() == Some(Op::Join);
                let weight = match &*pin.name {
                    _ if sheet.saved.has_wire(pin.point) => 2.0,
                    "enable" | "save" | "select" | "address" => 1.5,
                    "carry in" | "disable" => 0.05,
                    _ if joins => 0.1,
                    _ => 0.4,
                };
                let reason = format!("nothing drives its {}", wording::pin_name(sheet, pin));
                clue(spot, weight * share(bad) * (1.0 - 0.8 * share(good)), reason);
            }
        }
    }
}
