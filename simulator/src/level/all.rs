//! `simulator level --all`.

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};
use symphony_files::printable_path;
use symphony_host::{Disk, Failure, write_stdout};
use symphony_judge::campaign::{SaveFolder, Solution, UnknownLevel};
use symphony_judge::{Attempt, Outcome, Verdict};
use symphony_session::front::{Tracked, WireOptions};

use super::Args;

pub fn run(args: &Args, game_folder: Option<&Path>) -> Result<()> {
    let save = args.cpu.circuit.places.save_folder()?;
    let solutions = SaveFolder { files: &Disk, path: &save }.solutions();
    ensure!(!solutions.is_empty(), "`{}` has no solution of any level", printable_path(&save));
    let judge = |solution| {
        verdict(args, solution, game_folder).unwrap_or_else(|error| Verdict::of_error(&error))
    };
    let verdicts: Vec<Verdict> = solutions.par_iter().with_max_len(1).map(judge).collect();
    let count = |outcome| verdicts.iter().filter(|it| it.outcome == outcome).count();
    let [won, lost, others] = [Outcome::Won, Outcome::Lost, Outcome::NotJudged].map(count);
    let rows = solutions.iter().zip(&verdicts);
    let text = if args.json {
        format!("{:#}\n", json!({ "solutions": Value::from_iter(rows.map(to_json)) }))
    } else {
        let width = solutions.iter().map(|it| name(it).chars().count()).max().unwrap_or(0);
        let lines: String = rows.map(|row| line(row, width)).collect();
        format!("{lines}\n{won} won, {lost} lost, {others} not judged.\n")
    };
    write_stdout(text.as_bytes())?;
    let advice = "Not every solution wins. `simulator diagnose LEVEL/SCHEME` says why.";
    ensure!(lost == 0, Failure(advice.to_owned()));
    Ok(())
}

fn verdict(args: &Args, solution: &Solution, game_folder: Option<&Path>) -> Result<Verdict> {
    let level = solution.level.clone().map_err(UnknownLevel::Folder)?;
    let saved = args.cpu.circuit.places.open(&Tracked::new(&Disk), Some(&solution.folder))?;
    let attempt = Attempt {
        level,
        files: &Disk,
        saved: Some(saved),
        fault: None,
        wire: WireOptions {
            program: solution.program.as_deref(),
            ..args.cpu.wire_options(&args.program)
        },
        build: &|path, isa| Ok(args.program_at(path, isa).build().0?),
        game_folder,
        options: args.options(),
    };
    symphony_judge::verdict(attempt, &mut drop)
}

fn level_id(solution: &Solution) -> &str {
    solution.level.as_ref().map_or_else(String::as_str, |level| level.id)
}

fn name(solution: &Solution) -> String {
    format!("{}/{}", level_id(solution), solution.name)
}

fn line((solution, verdict): (&Solution, &Verdict), width: usize) -> String {
    format!("{:width$}  {:10}  {}\n", name(solution), verdict.outcome, verdict.headline())
}

fn to_json((solution, verdict): (&Solution, &Verdict)) -> Value {
    let mut object = verdict.to_json(level_id(solution));
    object["solution"] = name(solution).into();
    object
}
