//! Judges what a player saved, with the messages that the command and the page share. Each kind of
//! level has an arm in [`verdict`] and one in [`diagnose_saved`].

use anyhow::{Context, Result, bail};
use symphony_circuit::Netlist;
use symphony_files::Files;
use symphony_isa::Isa;
use symphony_session::front::Saved;

use crate::attempt::Attempt;
use crate::campaign::{Level, LevelKind, UnknownLevel};
use crate::check::Progress;
use crate::level::{self, Stage, aliases};
use crate::programming;
use crate::steps::diagnose;
use crate::steps::overture;
use crate::steps::part;
use crate::task::Unjudged;
use crate::tell::diagnosis::Diagnosis;
use crate::verdict::{Outcome, Verdict, sentence};

/// What a circuit is meant to be.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// A CPU for its `spec.isa`, as in the sandbox.
    Cpu,
    /// A solution of a level.
    Level(&'static Level),
    /// A circuit that behaves like this one.
    Like(&'a Saved),
}

impl Goal<'_> {
    /// Whether the circuit is taken for a stock Symphony if it has no `spec.isa`.
    pub fn reads_isa(self) -> bool {
        matches!(
            self,
            Goal::Cpu | Goal::Level(Level { kind: LevelKind::SymphonyStage(8..=11), .. })
        )
    }

    /// The `spec.isa` beside a circuit. An older game's does not stand in the way of a goal that has
    /// no use for it.
    pub fn own_isa(self, files: &dyn Files, saved: &Saved) -> Result<Option<Isa>> {
        match saved.isa.as_ref().map(|file| Isa::load(files, &file.into())).transpose() {
            Err(_) if !self.reads_isa() => Ok(None),
            own => Ok(own?),
        }
    }
}

/// What the game would say. An error is bad input, such as a program that cannot be built.
pub fn verdict(mut attempt: Attempt, progress: &mut dyn FnMut(Progress)) -> Result<Verdict> {
    let level = attempt.level;
    if let Some(saved) = &mut attempt.saved {
        level.add_locked(&mut saved.circuit);
    }
    let not_judged = |why: String| Ok(Verdict::new(Outcome::NotJudged, sentence(why)));
    match level.kind {
        LevelKind::Nothing => not_judged(nothing_to_simulate(level)),

        LevelKind::Part => match attempt.saved {
            _ if attempt.wire.program.is_some() => {
                bail!("the level {level} asks for a circuit, not a program")
            }
            Some(saved) => part::verdict(saved, level),
            None => bail!("the level {level} asks for a circuit; name one with `--circuit`"),
        },

        LevelKind::SymphonyStage(_) if let Some(why) = attempt.saved.as_ref().and_then(no_cpu) => {
            not_judged(why)
        }
        LevelKind::SymphonyStage(number) => level::verdict(&attempt, Stage(number), progress),

        LevelKind::OvertureStage(stage) => overture::verdict(&attempt, stage),

        LevelKind::Programming => programming::verdict(&attempt),
    }
}

/// Finds what keeps a circuit from its goal. `isa` is that of a CPU, and `files` has its RAMs' data.
/// An error says why the circuit can be neither passed nor blamed.
pub fn diagnose_saved(
    files: &dyn Files,
    mut saved: Saved,
    goal: Goal,
    isa: &Isa,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis> {
    let is_whole_cpu =
        matches!(goal, Goal::Cpu | Goal::Level(Level { kind: LevelKind::Programming, .. }));
    if is_whole_cpu && let Ok(encodings) = isa.as_overture() {
        return overture::diagnose_cpu(&saved, isa, encodings, progress);
    }
    let level = match goal {
        Goal::Cpu if let Some(why) = no_cpu(&saved) => bail!(why),
        Goal::Cpu => return symphony(files, &saved, isa, None, progress),

        Goal::Like(other) => return part::diagnose_like(saved, other, progress),

        Goal::Level(level) => level,
    };
    level.add_locked(&mut saved.circuit);
    match level.kind {
        LevelKind::Nothing => bail!(nothing_to_simulate(level)),

        LevelKind::Part => part::diagnose_level(saved, level, progress),

        LevelKind::SymphonyStage(_) | LevelKind::Programming if let Some(why) = no_cpu(&saved) => {
            bail!(why)
        }
        LevelKind::SymphonyStage(number) => {
            symphony(files, &saved, isa, Some(Stage(number)), progress)
        }

        LevelKind::OvertureStage(stage) => overture::diagnose_stage(&saved, stage, progress),

        LevelKind::Programming => symphony(files, &saved, isa, None, progress),
    }
}

fn nothing_to_simulate(level: &Level) -> String {
    format!("the level {level} is played in the game's interface, and has nothing to simulate")
}

/// What to say of a circuit that is taken for a CPU, and has no RAM.
fn no_cpu(saved: &Saved) -> Option<String> {
    saved.netlist().ok().filter(|netlist| netlist.rams().is_empty())?;
    let unknown = saved.folder.as_deref().and_then(UnknownLevel::of_folder);
    let why = unknown.map_or("it has no RAM, so it is no CPU".into(), |it| it.to_string());
    let advice = "Say what it should be, with `--level LEVEL` or `diagnose --like CIRCUIT`.";
    Some(format!("cannot judge `{}`: {why}.\n{advice}", saved.name))
}

/// Compares a circuit with a right CPU for `isa`, at a stage or as far as it is built.
fn symphony(
    files: &dyn Files,
    saved: &Saved,
    isa: &Isa,
    stage: Option<Stage>,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis> {
    let cannot = || format!("cannot judge `{}`", saved.name);
    let encodings = match (stage, isa.as_half_built_symphony()) {
        (Some(stage), own) => stage.encodings(own.ok()),
        (None, own) => own.with_context(cannot)?,
    };
    let data = |netlist: &Netlist, ram| saved.table(files, netlist, ram);
    match diagnose(&saved.circuit, &saved.foundry, &data, &encodings, stage, progress) {
        Err(Unjudged::Circuit(error)) => {
            // Its message says what to do about a missing component.
            saved.netlist()?;
            bail!(error)
        }
        Err(Unjudged::Memory(error)) if !error.candidates.is_empty() => bail!(
            "{}: {error}\nLabel the load port that fetches the instructions `Instruction`.",
            cannot()
        ),
        outcome => {
            let mut diagnosis = outcome.with_context(cannot)?;
            for symptom in stage.into_iter().flat_map(|stage| aliases::mistakes(isa, stage)) {
                diagnosis.add_wrong_alias(&symptom);
            }
            Ok(diagnosis)
        }
    }
}
