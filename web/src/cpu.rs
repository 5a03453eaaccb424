//! A player's CPU: finding it among the dropped files, the level's check, and the diagnosis.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use symphony_files::diagnostic::Diagnostics;
use symphony_files::{FileKind, Files, printable, saves};
use symphony_isa::Isa;
use symphony_judge::campaign::Level;
use symphony_judge::level::VARIANT;
use symphony_judge::{Attempt, Goal, Options, Outcome, Progress, diagnose_saved};
use symphony_language::{DEFAULT_PROGRAM, Program};
use symphony_session::Hardware;
use symphony_session::front::{
    self, Advice, CIRCUIT_FILE, DEPENDENCIES, ISA_FILE, Saved, WireOptions,
};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::host::{Dropped, Host};
use crate::order::Order;
use crate::problem::{Answer, Problem, Refusal, problems, receive, send};

const ADVICE: Advice = Advice {
    foundry: "\nCustom components are in `schematics/foundry`, so give the whole save folder.",
    program_ram: "\nLabel the load port that fetches the instructions `Instruction`.",
    ram_data: "",
};

/// A circuit that can be chosen.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Cpu {
    name: String,
    /// The dropped folder that holds it. Without one, `name` is that of a built-in circuit.
    #[tsify(optional)]
    folder: Option<String>,
    /// The `spec.isa` beside it.
    #[tsify(optional)]
    isa: Option<String>,
}

impl Cpu {
    fn open(&self, files: &dyn Files) -> Result<Saved> {
        let Some(folder) = self.folder.as_deref().map(Path::new) else {
            return Saved::built_in(&self.name).ok_or(anyhow!("no such circuit is built in"));
        };
        let foundry = front::enclosing_foundry(folder);
        let saved = Saved::read(files, &folder.join(CIRCUIT_FILE), folder, foundry.as_deref())?;
        Ok(Saved { advice: ADVICE, ..saved })
    }

    fn isa(&self, files: &dyn Files) -> Result<Isa> {
        let own = self.isa.as_deref().map(|path| Isa::load(files, &path.into()));
        Ok(own.transpose()?.unwrap_or_else(|| Isa::symphony().clone()))
    }

    /// It on the board, the program that it runs for `order`, and what is doubtful about that.
    pub fn wire(
        &self,
        host: &Host,
        files: &dyn Files,
        order: Order,
    ) -> Result<(Hardware, Program, Diagnostics)> {
        host.progress("Reading the circuit", None);
        let is_chosen = order.program != DEFAULT_PROGRAM
            || order.variant.is_some()
            || order.maze.is_some()
            || !order.settings.is_empty();
        let program = is_chosen.then_some(Path::new(&order.program));
        let options = WireOptions { program, ..WireOptions::default() };
        let connected = self.open(files)?.wire(files, options)?;
        let isa = connected.isa.as_deref().map(text);
        let program = match connected.program {
            Some(path) => Order { program: text(&path), isa, ..order }.build(host, files)?,
            None => front::no_program(),
        };
        Ok((connected.hardware, program, front::warnings(connected.warnings)))
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The CPUs of the outermost save folder or, if only a part of one was dropped, every circuit.
#[wasm_bindgen(js_name = findCpus)]
pub fn find_cpus(host: &Host) -> Result<Vec<Ts<Cpu>>, Refusal> {
    let (files, top) = (Dropped::new(host), Path::new(""));
    let is_file = |path: &Path| files.kind(path) == Some(FileKind::File);
    let paths = files.paths();
    let foundry = paths.iter().find_map(|path| front::enclosing_foundry(path.as_ref()));
    let (found, lack) = match foundry.as_deref().and_then(|it| it.ancestors().nth(2)) {
        Some(save) => (
            front::circuits(&files, save),
            "this save folder has no architecture, and no circuit for the level \"IO Devices\"",
        ),
        None => {
            let mut found = saves::folders_with(&files, top, CIRCUIT_FILE);
            found.retain(|(_, folder)| folder.iter().all(|part| part != DEPENDENCIES));
            found.extend(is_file(CIRCUIT_FILE.as_ref()).then(|| (CIRCUIT_FILE.into(), top.into())));
            (found, "this is not the game's save folder: it has no `schematics`, and no circuit")
        }
    };
    if found.is_empty() {
        Err(anyhow!(lack))?;
    }
    let cpus = found.into_iter().map(|(name, folder)| {
        let isa = Some(folder.join(ISA_FILE)).filter(|isa| is_file(isa));
        Cpu { name: printable(&name), folder: Some(text(&folder)), isa: isa.as_deref().map(text) }
    });
    Ok(cpus.map(|cpu| send(&cpu)).collect())
}

/// How a CPU did. One that cannot be judged gets a [`Refusal`] instead.
#[derive(Serialize, Tsify)]
pub struct Verdict {
    passes: bool,
    /// A sentence, unless the problems say it all.
    summary: String,
    problems: Vec<Problem>,
    /// A page that draws the circuit.
    report: Option<String>,
}

/// The game's check of the level "IO Devices".
#[wasm_bindgen(js_name = checkLevel)]
pub fn check_level(host: &Host, cpu: &Ts<Cpu>) -> Answer<Verdict> {
    let (cpu, files) = (receive(cpu)?, Dropped::new(host));
    host.progress("Reading the circuit", None);
    let build = |program: &Path, isa: Option<&Path>| {
        let (program, variant, isa) = (text(program), Some(VARIANT.into()), isa.map(text));
        Order { program, variant, isa, ..Order::default() }.build(host, &files)
    };
    let attempt = Attempt {
        level: Level::io(),
        files: &files,
        saved: Some(cpu.open(&files)?),
        fault: None,
        wire: WireOptions::default(),
        build: &build,
        game_folder: None,
        options: Options::default(),
    };
    let verdict = symphony_judge::verdict(attempt, &mut |progress| {
        if let Progress::Checking { done, of } = progress {
            host.progress(&format!("Tick {done} of {of}"), Some(done as f64 / of as f64));
        }
    })?;
    if verdict.outcome == Outcome::NotJudged {
        return Err(anyhow!(verdict.summary).into());
    }
    let passes = verdict.outcome == Outcome::Won;
    let summary = if verdict.report.is_some() { String::new() } else { verdict.summary };
    let reports = verdict.report.into_iter().chain(verdict.warnings);
    Ok(send(&Verdict {
        passes,
        summary,
        problems: reports.flat_map(|report| problems(&report)).collect(),
        report: None,
    }))
}

/// Looks for the wrong component.
#[wasm_bindgen]
pub fn diagnose(host: &Host, cpu: &Ts<Cpu>) -> Answer<Verdict> {
    let (cpu, files) = (receive(cpu)?, Dropped::new(host));
    host.progress("Reading the circuit", None);
    let saved = cpu.open(&files)?;
    let level = saved.folder.as_deref().and_then(Level::of_folder);
    let (goal, name) = (level.map_or(Goal::Cpu, Goal::Level), saved.name.clone());
    let is_guessed = saved.folder.is_some() && saved.isa.is_none() && goal.reads_isa();
    let diagnosis = diagnose_saved(&files, saved, goal, &cpu.isa(&files)?, &mut |progress| {
        let share = match progress {
            Progress::Checking { done, of } => Some(done as f64 / of as f64),
            _ => None,
        };
        host.progress(&progress.to_string(), share);
    })?;
    let guess = is_guessed.then_some(Saved::TAKEN_FOR_STOCK);
    Ok(send(&Verdict {
        passes: diagnosis.passes(),
        summary: diagnosis.summary(),
        problems: problems(&front::warnings(guess.map(String::from).into_iter().collect())),
        report: Some(diagnosis.html(&name)),
    }))
}
