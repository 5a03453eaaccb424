//! What `simulator level`, `diagnose` and `draw` say.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use symphony_files::{Files, Location};
use symphony_isa::{Isa, MAX_ISA_BYTES, upgrade_isa};
use symphony_judge::campaign::{Level, UnknownLevel};
use symphony_judge::level::VARIANT;
use symphony_judge::score::LevelResults;
use symphony_judge::{self as judge, Attempt, Options, Outcome, Progress, Scorecard};
use symphony_language::DEFAULT_PROGRAM;
use symphony_session::front::{self, Saved, WireOptions};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::circuit::Circuit;
use crate::host::{Dropped, Host, path_text};
use crate::order::Order;
use crate::problem::{Answer, Problem, Refusal, problems, receive, send};
use crate::wording::for_page;

/// What the game would say.
#[derive(Serialize, Tsify)]
pub struct Verdict {
    #[tsify(type = r#""pass" | "fail" | "not_judged""#)]
    outcome: &'static str,
    /// Empty if the problems say it all.
    summary: String,
    /// Lines to show as they are, such as a truth table.
    details: String,
    notes: Vec<String>,
    problems: Vec<Problem>,
}

impl From<judge::Verdict> for Verdict {
    fn from(verdict: judge::Verdict) -> Verdict {
        let summary = if verdict.report.is_some() { "" } else { &verdict.summary };
        let notes = verdict.notes.iter().map(|note| for_page(note));
        Verdict {
            outcome: verdict.outcome.key(),
            summary: for_page(summary),
            details: for_page(verdict.details.trim_end()),
            notes: notes.filter(|note| !note.is_empty()).collect(),
            problems: verdict.report.iter().chain(&verdict.warnings).flat_map(problems).collect(),
        }
    }
}

fn show(host: &Host, progress: Progress) {
    let share = match progress {
        Progress::Checking { done, of } => Some(done as f64 / of as f64),
        _ => None,
    };
    host.progress(&progress.to_string(), share);
}

/// Plays a level on a circuit or else on the ideal CPU, with the program of `order` or else the
/// level's.
fn attempt(
    host: &Host,
    files: &dyn Files,
    level: &'static Level,
    saved: Option<Saved>,
    order: Option<Order>,
) -> Result<judge::Verdict> {
    let build = |program: &Path, isa: Option<&Path>| {
        let variant = (program == Path::new(DEFAULT_PROGRAM)).then(|| VARIANT.into());
        let order = order.clone().unwrap_or(Order { variant, ..Order::default() });
        Order { program: path_text(program), isa: isa.map(path_text), ..order }.build(host, files)
    };
    let wire = WireOptions {
        program: order.as_ref().map(|it| Path::new(&it.program)),
        isa: order.as_ref().and_then(|it| it.isa.as_deref()).map(Path::new),
        ..WireOptions::default()
    };
    let (build, options) = (&build, Options::default());
    let attempt =
        Attempt { level, files, saved, fault: None, wire, build, game_folder: None, options };
    judge::verdict(attempt, &mut |progress| show(host, progress))
}

fn verdict(host: &Host, files: &dyn Files, circuit: &Circuit) -> Result<judge::Verdict> {
    let order = circuit.program.clone().map(|program| Order { program, ..Order::default() });
    let level = circuit.level().unwrap_or(Level::io());
    attempt(host, files, level, Some(circuit.open(host, files)?), order)
}

/// The check of a circuit's level or, for a CPU, of "IO Devices".
#[wasm_bindgen(js_name = checkCircuit)]
pub fn check_circuit(host: &Host, circuit: &Ts<Circuit>) -> Answer<Verdict> {
    Ok(send(&verdict(host, &Dropped::new(host), &receive(circuit)?)?.into()))
}

/// The check of a programming level, on the ideal CPU.
#[wasm_bindgen(js_name = checkProgram)]
pub fn check_program(host: &Host, order: &Ts<Order>, level: &str) -> Answer<Verdict> {
    let level = Level::with_id(level).context("there is no such level")?;
    Ok(send(&attempt(host, &Dropped::new(host), level, None, Some(receive(order)?))?.into()))
}

/// Tells the host a [`Verdict`] of one line for each circuit in turn. A CPU's is its diagnosis.
#[wasm_bindgen(js_name = listVerdicts)]
pub fn list_verdicts(host: &Host, circuits: Vec<Ts<Circuit>>) -> Result<(), Refusal> {
    let files = Dropped::new(host);
    let judge = |circuit: Circuit| match (circuit.level(), &circuit.unknown_level) {
        (Some(_), _) => verdict(host, &files, &circuit),
        (None, Some(id)) => Err(UnknownLevel::Folder(id.clone()).into()),
        (None, None) => {
            let found = examine(host, &files, circuit.open(host, &files)?, &circuit)?;
            // Its cause is not given away here.
            let (outcome, summary) = match found.findings.first() {
                Some(first) => (Outcome::Lost, first.symptom.clone()),
                None => (Outcome::Won, found.summary()),
            };
            Ok(judge::Verdict::new(outcome, summary))
        }
    };
    for circuit in circuits {
        let whole = judge(receive(&circuit)?).unwrap_or_else(|it| judge::Verdict::of_error(&it));
        let line = judge::Verdict::new(whole.outcome, whole.headline());
        host.tell(send(&Verdict::from(line)).into());
    }
    Ok(())
}

/// What is wrong with a circuit, if anything is.
#[derive(Serialize, Tsify)]
pub struct Diagnosis {
    summary: String,
    /// One for each finding.
    hints: Vec<String>,
    problems: Vec<Problem>,
    /// A page that draws the circuit.
    report: String,
}

fn examine(
    host: &Host,
    files: &dyn Files,
    saved: Saved,
    circuit: &Circuit,
) -> Result<judge::Diagnosis> {
    let own = circuit.goal().own_isa(files, &saved)?;
    let isa = own.as_ref().unwrap_or(Isa::symphony());
    judge::diagnose_saved(files, saved, circuit.goal(), isa, &mut |progress| show(host, progress))
}

/// Why a CPU could not be judged even with its `spec.isa` upgraded, if it needs that.
fn foreign_when_upgraded(files: &dyn Files, saved: &Saved) -> Option<anyhow::Error> {
    let old = Location::from(saved.isa.as_deref()?).read(files, MAX_ISA_BYTES).ok()?;
    let new = Some(upgrade_isa(&old)).filter(|new| *new != old)?;
    let isa = Isa::parse(front::ISA_FILE, &new).ok().filter(|it| it.as_overture().is_err())?;
    Some(anyhow!("cannot judge `{}`: {}", saved.name, isa.as_half_built_symphony().err()?))
}

/// Looks for the wrong component.
#[wasm_bindgen]
pub fn diagnose(host: &Host, circuit: &Ts<Circuit>) -> Answer<Diagnosis> {
    let (circuit, files) = (receive(circuit)?, Dropped::new(host));
    let saved = circuit.open(host, &files)?;
    let (name, reads_isa) = (saved.name.clone(), circuit.goal().reads_isa());
    let is_guessed = saved.folder.is_some() && saved.isa.is_none() && reads_isa;
    let foreign = reads_isa.then(|| foreign_when_upgraded(&files, &saved)).flatten();
    let found = examine(host, &files, saved, &circuit).map_err(|error| {
        let refusals = foreign.into_iter().chain([error]).map(Refusal::from);
        Refusal { problems: refusals.flat_map(|it| it.problems).collect() }
    })?;
    let guess = is_guessed.then(|| Saved::TAKEN_FOR_STOCK.to_owned());
    Ok(send(&Diagnosis {
        summary: for_page(&found.summary()),
        hints: found.findings.iter().map(|it| for_page(&it.hint().to_string())).collect(),
        problems: problems(&front::warnings(Vec::from_iter(guess))),
        report: found.html(&name),
    }))
}

/// A page that draws any circuit, with its scores and its slowest path.
#[wasm_bindgen]
pub fn draw(host: &Host, circuit: &Ts<Circuit>) -> Result<String, Refusal> {
    let files = Dropped::new(host);
    let saved = receive(circuit)?.open(host, &files)?;
    host.progress("Drawing", None);
    Ok(Scorecard::new(&saved, &LevelResults::of_save(&files, saved.folder.as_deref())?).html())
}
