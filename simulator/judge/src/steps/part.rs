//! Takes a part through the steps: a level's solution, or a circuit that should be like another.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use symphony_circuit::{ComponentKind, Error, InitialData, Netlist, Op, Problem};
use symphony_session::front::Saved;

use super::any::find_mistakes;
use crate::campaign::Level;
use crate::check::{Checker, Progress};
use crate::locate::design::Design;
use crate::task::part::port::{Edge, Side};
use crate::task::part::spec::{Script, Spec};
use crate::task::part::{Part, Ticks};
use crate::task::{Gap, Subject, Task};
use crate::tell::explain::{Explain, Explanation};
use crate::tell::{self, diagnosis::Diagnosis, snapshot::Snapshot};
use crate::verdict::{Outcome, Verdict, sentence};

/// An input of older games' levels, with its pin where today's has it.
const OLD_INPUT: ComponentKind = ComponentKind(105);

/// A circuit that is ready for its check.
struct Fitted {
    part: Part,
    /// With any loops cut open.
    netlist: Arc<Netlist>,
    looped: Option<Error>,
}

/// Where a script found the circuit wrong.
struct Loss {
    script: Script,
    tick: u64,
    case: Ticks,
}

impl Fitted {
    /// The inner error says why the circuit cannot be judged.
    fn new(
        saved: &mut Saved,
        spec: impl FnOnce(&Netlist) -> Spec,
    ) -> Result<Result<Fitted, String>> {
        let old = saved.circuit.components.iter_mut().filter(|it| it.kind == OLD_INPUT);
        old.for_each(|it| it.kind = ComponentKind::LEVEL_CUSTOM_INPUT);
        let (netlist, looped) = match Netlist::new(&saved.circuit, &saved.foundry) {
            Ok(netlist) => (netlist, None),
            Err(error) if error.problem == Problem::Loop => {
                (Design::new(&saved.circuit, &saved.foundry).netlist_without_loops()?, Some(error))
            }
            Err(error) if error.problem == Problem::Unsupported => {
                return Ok(Err(error.to_string()));
            }
            // Its message says what to do about a missing component.
            Err(_) => (saved.netlist()?, None),
        };
        if let Some(why) = unloaded_table(&netlist) {
            return Ok(Err(why));
        }
        Ok(match Part::new(spec(&netlist), &netlist) {
            Ok(part) => Ok(Fitted { part, netlist: netlist.into(), looped }),
            Err(spec) => Err(tell::part::other_pins(&spec, &netlist)),
        })
    }

    fn loss(&self) -> Option<Loss> {
        self.part.scripts().find_map(|script| {
            let (tick, case) = self.part.failures(&self.netlist, script, 1).pop()?;
            Some(Loss { script, tick, case })
        })
    }

    /// Whether only the game's own script can lose it the level.
    fn is_at_level(&self) -> bool {
        self.part.spec.game_script().is_some() && !self.part.is_component()
    }

    fn other_pins(&self) -> String {
        tell::part::other_pins(&self.part.spec, &self.netlist)
    }

    fn subject(&self) -> Subject {
        let probes = self.part.probes(&self.netlist).expect("its pins have been matched");
        Subject::new(self.netlist.clone(), probes)
    }

    fn explain(&self, case: &Ticks) -> Explanation {
        self.part.explain(&Checker::new(&self.part, &mut drop).record(&self.subject(), case))
    }
}

fn unloaded_table(netlist: &Netlist) -> Option<String> {
    let ram = netlist.rams().iter().find(|ram| ram.initial_data != InitialData::Zeros)?;
    let place = netlist.place(netlist.parts()[ram.part].origin);
    Some(format!("{place} starts with data, which is not loaded for a part's check"))
}

/// A custom component is judged at the width of its widest input.
fn level_spec(level: &Level, netlist: &Netlist) -> Spec {
    let inputs = Edge::all(netlist, Side::Inputs);
    let widest = inputs.iter().map(Edge::width).max();
    Spec::of_level(level, widest.filter(|_| inputs.iter().all(Edge::is_custom)))
}

/// What the game would say of a part.
pub fn verdict(mut saved: Saved, level: &Level) -> Result<Verdict> {
    let not_judged = |why: String| Ok(Verdict::new(Outcome::NotJudged, sentence(why)));
    let fitted = match Fitted::new(&mut saved, |netlist| level_spec(level, netlist))? {
        Ok(fitted) => fitted,
        Err(why) => return not_judged(why),
    };
    let Fitted { part, netlist, looped } = &fitted;
    let mut notes = part.notes();
    let broken = looped.as_ref().map(tell::part::looped);
    if let Some(symptom) = broken.or_else(|| Some(part.broken_rule(netlist)?.symptom)) {
        return Ok(Verdict { notes, ..Verdict::new(Outcome::Lost, symptom) });
    }
    let script = part.scripts().next().expect("there is a script");
    let (verdict, ticks, table) = match fitted.loss() {
        Some(loss) if loss.script == script && part.is_doubtful() => {
            return not_judged(fitted.other_pins());
        }
        Some(loss) if loss.script == script => {
            let Explanation { symptom, table, .. } = fitted.explain(&loss.case);
            notes.extend(part.missed_pins(netlist).filter(|_| fitted.is_at_level()));
            (Verdict::new(Outcome::Lost, symptom), loss.tick, table)
        }
        loss => {
            notes.extend(loss.map(|it| tell::part::lucky(&fitted.explain(&it.case).symptom)));
            let summary = format!("The level {level} is won: right in {}.", part.tried(script));
            (
                Verdict::new(Outcome::Won, summary),
                part.spec.ticks(script),
                part.truth_table(netlist),
            )
        }
    };
    let details = table.as_ref().map(ToString::to_string).unwrap_or_default();
    let verdict = verdict.with("ticks", ticks).with("table", table.map(|it| it.to_json()));
    Ok(Verdict { details, notes, ..verdict })
}

/// Finds what keeps a part from winning its level.
pub fn diagnose_level(
    saved: Saved,
    level: &Level,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis> {
    diagnose(saved, |netlist| level_spec(level, netlist), progress)
}

/// Finds what keeps a circuit from behaving as `other` does.
pub fn diagnose_like(
    saved: Saved,
    other: &Saved,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis> {
    let (reference, cannot) = (other.netlist()?, format!("cannot compare with `{}`", other.name));
    if let Some(why) = unloaded_table(&reference) {
        bail!("{cannot}: {why}");
    }
    let is_device =
        |op| matches!(op, Op::Input | Op::Output | Op::Screen(_) | Op::Time | Op::Keyboard(_));
    if let Some(device) = reference.parts().iter().find(|part| is_device(part.op)) {
        bail!(
            "{cannot}: only input and output pins are compared, and it has {}",
            reference.place(device.origin)
        );
    }
    let spec = Spec::like(reference);
    ensure!(!spec.outputs.is_empty(), "{cannot}: it has no output");
    diagnose(saved, |_| spec, progress)
}

fn diagnose(
    mut saved: Saved,
    spec: impl FnOnce(&Netlist) -> Spec,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis> {
    let fitted = Fitted::new(&mut saved, spec)?;
    let cannot = |why: String| anyhow!("cannot judge `{}`: {why}", saved.name);
    let fitted = fitted.map_err(cannot)?;
    let Fitted { part, netlist, looped } = &fitted;
    let rights = || part.cases().iter().flat_map(|case| &case.right);
    if rights().all(Option::is_none) {
        return Err(cannot("the other circuit has a short circuit for every input tried".into()));
    }
    let design = Design::new(&saved.circuit, &saved.foundry);
    let mut diagnosis = Diagnosis::new(Snapshot::new(&design));
    let mut scripts: Vec<Script> = part.scripts().collect();
    let mut silent = drop;
    let mut checker = Checker::new(part, &mut silent);
    let evidence = looped.is_none().then(|| checker.examine(fitted.subject())).flatten();
    let wins = || fitted.is_at_level() && part.failures(netlist, Script::Game, 1).is_empty();
    match (looped, evidence.as_ref().map(|it| &it.failing[0])) {
        (Some(error), _) => diagnosis = find_mistakes(part, &design, Err(error.clone()), progress),
        (None, Some(case)) if part.is_doubtful() && wins() => {
            diagnosis.add_remark(tell::part::lucky(&fitted.explain(case).symptom));
            diagnosis.gap = Some(Gap::Pins);
            scripts.pop();
        }
        (None, Some(_)) if part.is_doubtful() => return Err(cannot(fitted.other_pins())),
        (None, Some(_)) => {
            let subject = design.subject(part).expect("it has been run");
            diagnosis = find_mistakes(part, &design, Ok(subject), progress);
            let missed = part.missed_pins(netlist).filter(|_| fitted.is_at_level());
            missed.into_iter().for_each(|note| diagnosis.add_remark(note));
            if wins() && part.broken_rule(netlist).is_none() {
                diagnosis.add_remark(tell::part::STILL_WINS);
            }
        }
        (None, None) => {
            diagnosis.gap = checker.gap;
            if part.spec.rule.is_none() && part.differs_in_z(netlist) {
                diagnosis.add_remark(tell::part::Z_DIFFERS);
            }
        }
    }
    if let Some(finding) = part.broken_rule(netlist) {
        diagnosis.findings.push(finding);
        diagnosis.is_mended = false;
    }
    diagnosis.checked = Vec::from_iter(scripts.iter().map(|&it| part.tried(it))).join(", and ");
    diagnosis.proved = tell::proof::of_part(part);
    if rights().any(Option::is_none) {
        diagnosis.add_remark(tell::part::OTHER_SHORTS);
    }
    part.notes().into_iter().for_each(|note| diagnosis.add_remark(note));
    Ok(diagnosis)
}
