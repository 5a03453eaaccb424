//! `simulator diagnose`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use symphony_circuit::ComponentPlace;
use symphony_files::file_types::has_extension;
use symphony_files::printable_path;
use symphony_host::{BuildArgs, Disk, Failure, Guard, say, write_output};
use symphony_isa::Isa;
use symphony_judge::campaign::{Level, LevelKind};
use symphony_judge::{Attempt, Diagnosis, Finding, Goal, Suspect, Table, programming};
use symphony_session::front::{Saved, Tracked, WireOptions};

use crate::circuit::Places;
use crate::level::{conclude, level_on_architecture};
use crate::output::{Results, refuse_file_of_a_save};
use crate::program::ProgramArgs;
use crate::progress::StatusLine;

const EXAMPLES: &str = "\
Examples:
  simulator diagnose \"Adding Bytes\"                 Your solution of that level
  simulator diagnose \"My CPU\" -o report.html        A CPU, drawn with the suspect marked
  simulator diagnose \"My ALU\" --level symphony_alu  A custom component, as that level
  simulator diagnose \"Fast Adder\" --like Adder      One circuit against another
  simulator diagnose example-mistake                A built-in CPU with one mistake";

/// Find the wrong component in your own circuit, and how to mend it
///
/// Compares the saved circuit with what its level asks for, or a CPU with an ideal one for its
/// spec.isa. It proves a right one right, and tries small repairs on a wrong one. The save is never
/// changed. Exits with 1 unless the circuit is right, or for a half-built Symphony right so far.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A level, LEVEL/SCHEME, a name in the game, or a circuit.data or its folder [default: your solution of --level, or your only CPU]
    circuit: Option<PathBuf>,
    /// Judge it as this level: a title or a folder's name [default: the one in whose folder it lies]
    #[arg(long, value_name = "LEVEL")]
    level: Option<String>,
    /// Judge it against another circuit with the same pins
    #[arg(long, value_name = "CIRCUIT", conflicts_with = "level")]
    like: Option<PathBuf>,
    #[command(flatten)]
    places: Places,
    /// The CPU's spec.isa [default: the one beside the circuit, or else stock Symphony]
    #[arg(long, value_name = "FILE")]
    isa: Option<PathBuf>,
    /// Say only which rule is broken, and in which custom component
    #[arg(long, conflicts_with = "output")]
    hint: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write a page that draws the circuit, with the suspect and the wrong value's path
    #[arg(short, long, value_name = "REPORT.html")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let disk = Tracked::new(&Disk);
    let level = args.level.as_deref().map(Level::find).transpose()?;
    let circuit = match (args.circuit.clone(), level) {
        (None, Some(level)) => Some(args.places.solution(level)?),
        (Some(path), Some(level @ Level { kind: LevelKind::Programming, .. }))
            if has_extension(&path, &["asm", "bin"]) =>
        {
            return program(&args, level, None);
        }
        (circuit, _) => circuit,
    };
    let level = level.or_else(|| level_on_architecture(args.circuit.as_deref()?));
    let saved = args.places.open(&disk, circuit.as_deref())?;
    let like = args.like.as_deref().map(|it| args.places.open(&disk, Some(it))).transpose()?;
    let goal = match (&like, level.or_else(|| Level::of_folder(saved.folder.as_deref()?))) {
        (Some(other), _) => Goal::Like(other),
        (None, Some(level)) => Goal::Level(level),
        (None, None) => Goal::Cpu,
    };
    if let Goal::Level(level @ Level { kind: LevelKind::Programming, .. }) = goal {
        return program(&args, level, Some(saved));
    }
    let isa_file = args.isa.as_ref().or(saved.isa.as_ref());
    refuse_file_of_a_save(args.output.as_deref())?;
    Guard::new(disk.into_paths().iter().chain(isa_file)).permit(&args.output)?;
    let own = match &args.isa {
        Some(file) => Some(Isa::load(&Disk, &file.into())?),
        None => goal.own_isa(&Disk, &saved)?,
    };
    let is_guessed = own.is_none() && saved.folder.is_some() && goal.reads_isa();
    let name = saved.name.clone();
    let diagnosis = examine(saved, goal, own.as_ref().unwrap_or(Isa::symphony()))?;
    if is_guessed {
        say(Saved::TAKEN_FOR_STOCK);
    }

    let text = match (args.json, args.hint) {
        (true, true) => format!("{:#}\n", only_hints(to_json(&diagnosis))),
        (true, false) => format!("{:#}\n", to_json(&diagnosis)),
        (false, true) => diagnosis.hints(),
        (false, false) => diagnosis.to_string(),
    };
    let results = Results::beside(&[&args.output]);
    results.print(&text)?;
    if let Some(output) = &args.output {
        write_output(Some(output), diagnosis.html(&name).as_bytes())?;
        if results == Results::Stdout {
            say(format_args!("Wrote the report to {}", printable_path(output)));
        }
    }
    ensure!(diagnosis.passes(), Failure(format!("`{name}` fails the checks.")));
    Ok(())
}

/// The verdict on a programming level: on the circuit's own program, or else on the one that is
/// named in place of a circuit.
fn program(args: &Args, level: &'static Level, saved: Option<Saved>) -> Result<()> {
    let next_steps = programming::next_steps(level, saved.as_ref().map(|it| it.name.as_str()));
    let program = args.circuit.as_deref().filter(|_| saved.is_none());
    let build = |path: &Path, isa: Option<&Path>| {
        let options = BuildArgs { isa: isa.map(Path::to_owned), ..BuildArgs::default() };
        let args =
            ProgramArgs { program: Some(path.to_owned()), options, ..ProgramArgs::default() };
        Ok(Arc::unwrap_or_clone(args.load()?))
    };
    let attempt = Attempt {
        level,
        files: &Disk,
        saved,
        fault: None,
        wire: WireOptions { program, isa: args.isa.as_deref(), ..WireOptions::default() },
        build: &build,
        game_folder: None,
        options: Default::default(),
    };
    let mut verdict = symphony_judge::verdict(attempt, &mut drop)?;
    verdict.warnings.iter().for_each(symphony_host::report);
    verdict.notes.push(next_steps);
    if args.output.is_some() {
        say("No page is written, as a program's verdict marks no component.");
    }
    conclude(verdict, level, args.json)
}

fn examine(saved: Saved, goal: Goal, isa: &Isa) -> Result<Diagnosis> {
    let mut line = StatusLine::new(Duration::ZERO);
    symphony_judge::diagnose_saved(&Disk, saved, goal, isa, &mut |progress| {
        line.show(|| progress.to_string())
    })
}

/// The same keys, with nothing in those that would give a mistake away.
fn only_hints(mut all: Value) -> Value {
    if all["verdict"] == "fail" {
        (all["suspects"], all["notes"]) = (json!([]), json!([]));
    }
    for finding in all["findings"].as_array_mut().into_iter().flatten() {
        *finding = json!({
            "symptom": "",
            "rule": finding["rule"],
            "component": finding["component"],
            "program": [],
            "table": null,
            "repairs": [],
            "suspects": [],
        });
    }
    all
}

fn to_json(diagnosis: &Diagnosis) -> Value {
    // An id has 64 bits, which is more than a JSON number keeps.
    let id = |place: &ComponentPlace| place.id.to_string();
    let suspect = |Suspect { place, reason, .. }: &Suspect| {
        json!({
            "id": id(place),
            "kind": place.kind.name(),
            "label": place.label,
            "position": [place.position.x, place.position.y],
            "component": place.circuit,
            "reason": reason,
        })
    };
    let finding = |it: &Finding| {
        let program = it.program.iter().map(|line| {
            json!({ "address": line.address, "text": line.text, "comment": line.comment, "wrong": line.is_wrong })
        });
        let repairs = it
            .repairs
            .iter()
            .map(|it| json!({ "cause": it.cause, "remedy": it.remedy, "steps": it.steps }));
        json!({
            "symptom": it.symptom,
            "rule": it.rule,
            "component": it.hint().component,
            "program": Value::from_iter(program),
            "table": it.table.as_ref().map(Table::to_json),
            "repairs": Value::from_iter(repairs),
            "suspects": Value::from_iter(it.suspects.iter().map(suspect)),
        })
    };
    let notes = diagnosis
        .remarks
        .iter()
        .map(|it| json!({ "text": it.text, "id": it.place.as_ref().map(id) }));
    json!({
        "verdict": if diagnosis.passes() { "pass" } else { "fail" },
        "suspects": Value::from_iter(diagnosis.suspects().into_iter().map(suspect)),
        "proved": diagnosis.is_proved(),
        "mended": !diagnosis.passes() && diagnosis.is_mended,
        "findings": Value::from_iter(diagnosis.findings.iter().map(finding)),
        "notes": Value::from_iter(notes),
        "not_built": diagnosis.not_built,
        "unchecked": diagnosis.unchecked,
    })
}
