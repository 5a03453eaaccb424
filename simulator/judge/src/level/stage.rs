//! The verdict at one of Symphony's stages: which program runs, and what the run means.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use symphony_circuit::{Netlist, Problem};
use symphony_files::diagnostic::Diagnostics;
use symphony_files::saves::{CAMPAIGN, NEW_PROGRAM};
use symphony_files::{Location, MAX_TEXT_BYTES, printable_path};
use symphony_isa::{Isa, MAX_ISA_BYTES, assemble, assemble_file, upgrade_isa};
use symphony_language::checksum::{self, Origin};
use symphony_language::{BuildOptions, DEFAULT_PROGRAM, Program, analyze, analyze_text};
use symphony_machine::Encodings;
use symphony_session::front::{self, Connected};

use super::{Cause, Check, Stage, Unfit, aliases, generate};
use crate::attempt::Attempt;
use crate::check::Progress;
use crate::score::{LevelResults, Scores};
use crate::verdict::{Outcome, Verdict, sentence};

/// The most delay that "Fast Symphony" allows.
const DELAY_LIMIT: i64 = 175;
/// What messages call a program of ours.
const OURS: &str = "stage.asm";

/// Whose program runs.
enum Source<'a> {
    Named(&'a Path),
    /// The level's folder in the game has this file.
    Game(PathBuf),
    /// The same, but it is not the one that came with the game.
    Installed(PathBuf),
    Ours,
}

/// What the game would say.
pub fn verdict(
    attempt: &Attempt,
    stage: Stage,
    progress: &mut dyn FnMut(Progress),
) -> Result<Verdict> {
    if let Some(saved) = attempt.saved.as_ref().filter(|_| stage != Stage::DEVICES)
        && let Err(error) = Netlist::new(&saved.circuit, &saved.foundry)
        && error.problem == Problem::Loop
    {
        return Ok(Verdict::new(Outcome::Lost, sentence(error)));
    }
    let path = attempt.wire.program.unwrap_or(Path::new(DEFAULT_PROGRAM));
    let mut judge = Judge { attempt, stage, connected: attempt.connect(path)?, progress };
    // An ISA that is of no use to the check is all there is to say.
    if let Err(why) = judge.accepts_isa()? {
        return Ok(Verdict::new(Outcome::NotJudged, sentence(why)));
    }
    let source = attempt.wire.program.map(Source::Named).or_else(|| judge.games_program());
    let source = source.unwrap_or(Source::Ours);
    let mut verdict = match (judge.run(&source), &source) {
        (Ok(verdict), _) => verdict,
        // No fault of the player's.
        (Err(why), Source::Game(file)) => {
            let mut verdict = judge.run(&Source::Ours)?;
            let why = why.to_string().lines().next().map(sentence).unwrap_or_default();
            verdict.notes.push(format!("`{}` could not be used. {why}", printable_path(file)));
            verdict
        }
        (Err(error), _) => return Err(error),
    };
    verdict.warnings.insert(0, front::warnings(judge.connected.warnings.clone()));
    if stage == Stage::BUDGET && verdict.outcome == Outcome::Won {
        judge.limit_delay(&mut verdict)?;
    }
    Ok(verdict)
}

struct Judge<'a> {
    attempt: &'a Attempt<'a>,
    stage: Stage,
    connected: Connected,
    progress: &'a mut dyn FnMut(Progress),
}

impl Judge<'_> {
    /// The player's, if there is one.
    fn isa(&self) -> Result<Option<Isa>, Diagnostics> {
        let load = |path: &Path| Isa::load(self.attempt.files, &path.into());
        self.connected.isa.as_deref().map(load).transpose()
    }

    fn accepts_isa(&self) -> Result<Result<(), Unfit>> {
        Ok(match self.isa() {
            Ok(isa) => isa.map_or(Ok(()), |isa| Check::accepts(self.stage, &isa)),
            // These stages' programs are not built with it.
            Err(_) if self.stage.is_in_step() && self.stage != Stage::DEVICES => {
                let is_other =
                    self.older_encodings().is_some_and(|it| !self.stage.is_stock_in(&it));
                if is_other { Err(Unfit::OlderGame) } else { Ok(()) }
            }
            Err(error) => return Err(error.into()),
        })
    }

    /// Those of a `spec.isa` in the syntax of an older game, whose Symphony had other opcodes.
    fn older_encodings(&self) -> Option<Encodings> {
        let file = Location::from(self.connected.isa.as_deref()?);
        let text = upgrade_isa(&file.read(self.attempt.files, MAX_ISA_BYTES).ok()?);
        Isa::parse("", &text).ok()?.as_half_built_symphony().ok()
    }

    /// The level's own, if the game is installed and there is a solution to try it on.
    fn games_program(&self) -> Option<Source<'static>> {
        let Attempt { level, files, saved, game_folder, .. } = self.attempt;
        let folder = game_folder.filter(|_| saved.is_some())?.join(CAMPAIGN).join(level.id);
        let file = folder.join(NEW_PROGRAM);
        let read = |path: &Path| Location::from(path).read(*files, MAX_TEXT_BYTES).ok();
        let text = read(&file)?;
        let is_replaced = checksum::origin(&text) != Origin::Unknown
            || read(&file.with_added_extension("installed")) == Some(text);
        Some(if is_replaced { Source::Installed(file) } else { Source::Game(file) })
    }

    /// Why the game would refuse to assemble the program with the player's aliases, if it would.
    fn refusal(&self, source: &Source) -> Result<Option<Diagnostics>> {
        let Some(isa) = self.isa()? else { return Ok(None) };
        Ok(match source {
            Source::Named(_) => None,
            Source::Game(file) | Source::Installed(file) => {
                assemble_file(self.attempt.files, &isa, &file.as_path().into()).err()
            }
            Source::Ours => assemble(&isa, OURS, aliases::program(self.stage).as_bytes()).err(),
        })
    }

    fn build(&self, source: &Source) -> Result<Program> {
        let (files, own) = (self.attempt.files, self.connected.isa.as_deref());
        let is_in_step = self.stage.is_in_step();
        let options = |levels: Option<PathBuf>| {
            let isa = if is_in_step { levels } else { own.map(Path::to_owned) };
            BuildOptions { isa, quirks: true, ..BuildOptions::default() }
        };
        let analysis = match source {
            Source::Named(path) => return (self.attempt.build)(path, own),
            Source::Ours if self.stage == Stage::DEVICES => {
                return (self.attempt.build)(Path::new(DEFAULT_PROGRAM), own);
            }
            Source::Game(file) | Source::Installed(file) => {
                let isa = Some(file.with_file_name("default.isa"));
                let isa = isa.filter(|it| Location::from(it.as_path()).is_file(files));
                analyze(files, file, &options(isa))
            }
            Source::Ours if is_in_step => {
                analyze_text(files, OURS, generate::program(self.stage).as_bytes(), &options(None))
            }
            Source::Ours => {
                analyze_text(files, OURS, aliases::program(self.stage).as_bytes(), &options(None))
            }
        };
        Ok(analysis.into_program()?)
    }

    fn run(&mut self, source: &Source) -> Result<Verdict> {
        let mut notes = Vec::from_iter(self.note_on(source));
        let mut refusal = None;
        if !self.stage.is_in_step() {
            notes.extend(self.isa()?.iter().flat_map(|isa| aliases::mistakes(isa, self.stage)));
            refusal = self.refusal(source)?;
        }
        let verdict = match refusal {
            Some(report) => {
                let summary = "The level's program cannot be assembled with your spec.isa.";
                Verdict { report: Some(report), ..Verdict::new(Outcome::Lost, summary) }
            }
            None => self.check(source)?,
        };
        if self.stage == Stage::FUNCTIONS {
            notes.push(
                "At this level the game compares nothing: the program only has to run.".into(),
            );
        }
        let whose = match source {
            Source::Named(_) => "named",
            Source::Game(_) => "game",
            Source::Installed(_) => "installed",
            Source::Ours => "ours",
        };
        let notes = if verdict.outcome == Outcome::NotJudged { Vec::new() } else { notes };
        Ok(Verdict { notes, ..verdict.with("program", whose) })
    }

    fn check(&mut self, source: &Source) -> Result<Verdict> {
        let (program, stage) = (self.build(source)?, self.stage);
        ensure!(!program.bytes.is_empty(), "there is nothing to run: the program is empty");
        let (of, is_games) = (stage.ticks() as usize, matches!(source, Source::Game(_)));
        let report = |tick| (self.progress)(Progress::Checking { done: tick as usize, of });
        let hardware = &self.connected.hardware;
        let run = match super::run(stage, &program, hardware, self.attempt.options, report) {
            Err(why @ (Unfit::OtherEncodings | Unfit::NoRegisters)) if !is_games => {
                return Ok(Verdict::new(Outcome::NotJudged, sentence(why)));
            }
            run => run?,
        };
        let failure = run.failure.as_ref();
        let verdict = match failure {
            Some(failure) => {
                ensure!(!is_games || matches!(failure.cause, Cause::Cpu(_)), "{failure}");
                Verdict::new(Outcome::Lost, sentence(failure))
            }
            None => Verdict::new(Outcome::Won, run.victory().unwrap_or_default()),
        };
        let verdict = verdict
            .with("ticks", failure.map_or(stage.ticks(), |failure| failure.tick))
            .with("failure", failure.map(|failure| failure.to_json(&program)));
        Ok(Verdict {
            report: failure.map(|failure| failure.report(&program)),
            warnings: vec![run.warnings],
            picture: (stage >= Stage::DEVICES).then_some(run.picture),
            ..verdict
        })
    }

    fn note_on(&self, source: &Source) -> Option<String> {
        let is_io = self.stage == Stage::DEVICES;
        Some(match source {
            Source::Named(_) if is_io => return None,
            Source::Ours if is_io && self.attempt.saved.is_none() => return None,
            Source::Named(_) => "The program is the one you named; the game runs its own.".into(),
            Source::Game(file) => {
                format!("The program is the level's own, `{}`.", printable_path(file))
            }
            Source::Installed(file) => format!(
                "The program is `{}`, where `assembler install` has replaced the level's own.",
                printable_path(file)
            ),
            Source::Ours => format!(
                "The program is {}, not the level's own, so the game is likely to agree, but not \
                 certain to.",
                if is_io { "ours, PacMan's variant `level`" } else { "one of ours" }
            ),
        })
    }

    /// Only the score that the game recorded can lose the level.
    fn limit_delay(&self, verdict: &mut Verdict) -> Result<()> {
        let Some(saved) = &self.attempt.saved else { return Ok(()) };
        let limit = format!("the level allows at most {DELAY_LIMIT}");
        match saved.circuit.header.delay_score {
            delay if delay > DELAY_LIMIT => {
                verdict.outcome = Outcome::Lost;
                verdict.summary = format!(
                    "The CPU runs the program right, but the game recorded a delay of {delay}, and \
                     {limit}. `simulator draw` shows the slowest path."
                );
            }
            delay @ 1.. => {
                verdict.notes.push(format!("The game recorded a delay of {delay}; {limit}."));
            }
            _ => {
                let results = LevelResults::of_save(self.attempt.files, saved.folder.as_deref())?;
                let delay = Scores::new(&saved.netlist()?, &results).total.delay;
                verdict.notes.push(format!(
                    "The delay is not judged, as the game has recorded none. Our estimate is \
                     {delay}; {limit}."
                ));
            }
        }
        Ok(())
    }
}
