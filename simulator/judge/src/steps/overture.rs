//! Takes an Overture through the steps, or only through the level's check.

use anyhow::{Context, Result, anyhow, bail};
use serde_json::json;
use symphony_circuit::{Error, Netlist, Problem};
use symphony_files::saves::{CAMPAIGN, NEW_PROGRAM};
use symphony_isa::{Isa, assemble, assemble_file, backward_move, disassemble_first};
use symphony_machine::overture::{Encodings, MEMORY};
use symphony_session::front::Saved;

use super::any::find_mistakes;
use crate::attempt::Attempt;
use crate::check::{Checker, Progress};
use crate::locate::design::Design;
use crate::repair::{component::Change, edit::Edit};
use crate::task::overture::program::{LAST_STAGE, PROGRAM_STAGE, Program, Spec};
use crate::task::overture::{Overture, layout::Layout, script};
use crate::task::{Case, Subject, Task};
use crate::tell::{diagnosis::Diagnosis, overture as tell};
use crate::verdict::{Outcome, Verdict, sentence};

/// The first format of a save that is known to have today's codes.
const TODAYS_FORMAT: u8 = 15;

fn is_old(saved: &Saved) -> bool {
    saved.format.is_some_and(|it| it < TODAYS_FORMAT)
}

/// A circuit whose components have been matched.
struct Matched {
    task: Overture,
    design: Design,
    /// Or else its loop.
    subject: Result<Subject, Error>,
}

impl Matched {
    fn new(saved: &Saved, spec: Spec) -> Result<Matched> {
        let cannot = || format!("cannot judge `{}`", saved.name);
        let looped = Netlist::new(&saved.circuit, &saved.foundry).err();
        if looped.as_ref().is_some_and(|it| it.problem != Problem::Loop) {
            saved.netlist()?;
        }
        let mut design = Design::new(&saved.circuit, &saved.foundry);
        let netlist = design.netlist_without_loops().with_context(cannot)?;
        let layout = Layout::new(&netlist, spec.stage).map_err(|it| {
            let doubt = if is_old(saved) { tell::OLDER_COMPONENTS } else { "" };
            anyhow!("{}: {doubt}{it}", cannot())
        })?;
        // A RAM need only hold the program that it is given, and ours use every address.
        if let Some(ram) =
            layout.program.map(|it| &netlist.rams()[it]).filter(|it| it.size < MEMORY)
        {
            let id = design.id(&netlist, netlist.parts()[ram.part].origin);
            design = Edit::Component(id, Change::Size(MEMORY as u32)).apply(&design);
        }
        let task = Overture::new(spec, layout);
        let subject = match looped {
            Some(error) => Err(error),
            None => Ok(design.subject(&task).with_context(cannot)?),
        };
        Ok(Matched { task, design, subject })
    }

    /// The circuit at a stage, with the codes of an older build if those suit it better. In a save
    /// of today only the oldest codes count, and only if all is right with them: a smaller
    /// difference is more likely two crossed wires.
    fn at_stage(saved: &Saved, stage: u8) -> Result<Matched> {
        let mut matched = Matched::new(saved, Spec::stage(stage))?;
        let builds = if is_old(saved) { usize::MAX } else { usize::from(stage > 1) };
        let older = matched.task.spec.older().into_iter().take(builds);
        matched.prefer(older, |failures| failures == 0 || is_old(saved));
        Ok(matched)
    }

    /// Takes the spec with which the fewest of the sample fail, of those whose count is `admitted`.
    fn prefer(&mut self, others: impl IntoIterator<Item = Spec>, admitted: impl Fn(usize) -> bool) {
        let Ok(subject) = &self.subject else { return };
        let failures = |task: &Overture| {
            let mut silent = drop;
            let mut checker = Checker::new(task, &mut silent);
            task.sample().iter().filter(|it| !checker.passes(subject, it)).count()
        };
        let mut fewest = failures(&self.task);
        for spec in others {
            if fewest == 0 {
                break;
            }
            let task = Overture::new(spec, self.task.layout.clone());
            let count = failures(&task);
            if count < fewest && admitted(count) {
                (self.task, fewest) = (task, count);
            }
        }
    }

    fn diagnose(self, progress: &mut dyn FnMut(Progress)) -> Diagnosis {
        let checked = tell::checked(self.task.cases().len(), &self.task.spec);
        let mut diagnosis = find_mistakes(&self.task, &self.design, self.subject, progress);
        diagnosis.checked = checked;
        diagnosis
    }
}

/// Finds what keeps a circuit from being the Overture of a stage.
pub fn diagnose_stage(
    saved: &Saved,
    stage: u8,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis> {
    let matched = Matched::at_stage(saved, stage)?;
    let remark = tell::older_codes(&matched.task.spec);
    let mut diagnosis = matched.diagnose(progress);
    remark.into_iter().for_each(|it| diagnosis.add_remark(it));
    Ok(diagnosis)
}

/// The same for a whole Overture with codes of its own.
pub fn diagnose_cpu(
    saved: &Saved,
    isa: &Isa,
    encodings: Encodings,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis> {
    let known = encodings.clone();
    let spec = Spec { stage: LAST_STAGE, encodings, consumes_input: true };
    // Where `in` and `out` share a field, the ISA cannot say which operand is the source.
    let line =
        backward_move(isa, "mov in, r1").filter(|it| assemble(isa, "", it.as_bytes()).is_ok());
    let reversed = line.map(|_| spec.with_moves_reversed());
    let mut matched = Matched::new(saved, spec)?;
    matched.prefer(reversed, |_| true);
    let Overture { spec, layout, .. } = &matched.task;
    let is_reversed = spec.encodings != known;
    let has_more_state =
        matched.subject.as_ref().is_ok_and(|it| layout.has_more_state(&it.netlist, spec));
    let mut diagnosis = matched.diagnose(progress);
    if has_more_state && !diagnosis.passes() && !diagnosis.is_mended {
        bail!("cannot judge `{}`: {}", saved.name, tell::MORE_STATE);
    }
    if is_reversed {
        diagnosis.add_remark(tell::SOURCE_FIRST);
    }
    diagnosis.add_unchecked(additions(isa, &known).into_iter());
    Ok(diagnosis)
}

/// The mnemonics that spell none of the `known` bytes, but some other.
fn additions(isa: &Isa, known: &Encodings) -> Vec<String> {
    let mnemonics = |is_known: bool| -> Vec<String> {
        let bytes = (0..=u8::MAX).filter(|&byte| known.decode(byte).is_some() == is_known);
        let lines = bytes.filter_map(|byte| disassemble_first(isa, &[byte]));
        lines.filter_map(|line| line.split_whitespace().next().map(str::to_owned)).collect()
    };
    let stock = mnemonics(true);
    mnemonics(false).into_iter().filter(|it| !stock.contains(it)).collect()
}

/// What the game would say at a stage.
pub fn verdict(attempt: &Attempt, stage: u8) -> Result<Verdict> {
    let saved = attempt.saved.as_ref().context(tell::NO_CIRCUIT)?;
    let matched = match Matched::at_stage(saved, stage) {
        Ok(matched) => matched,
        Err(why) => return Ok(Verdict::new(Outcome::NotJudged, sentence(format!("{why:#}")))),
    };
    let (task, subject) = match &matched.subject {
        Ok(subject) => (&matched.task, subject),
        Err(looped) => return Ok(Verdict::new(Outcome::Lost, sentence(looped))),
    };
    let older = tell::older_codes(&task.spec);
    let (own, mut notes) = match stage {
        _ if older.is_some() => (None, Vec::from_iter(older.clone())),
        ..PROGRAM_STAGE => (Some(script::given(stage)), Vec::new()),
        _ => match levels_own(attempt, stage) {
            Ok(program) => (Some(program), vec![tell::OWN_PROGRAM.to_owned()]),
            Err(why) => (None, vec![tell::our_programs(&why.to_string())]),
        },
    };
    let (mut silent, first) = (drop, own.as_ref().unwrap_or(task.suite.tour()));
    let mut checker = Checker::new(task, &mut silent);
    let mut programs = [first].into_iter().chain(task.cases());
    let failing = programs.find(|it| !checker.passes(subject, it));
    let failure = failing.and_then(|program| {
        let failure = checker.record(subject, program).failure?;
        let tick = &program.ticks[failure.tick];
        Some((failure.tick, tick, tell::symptom(&subject.netlist, tick, &failure.symptom)))
    });
    let verdict = match failure {
        None if older.is_some() => Verdict::new(Outcome::NotJudged, tell::RIGHT_ONCE),
        Some((index, tick, message)) if own.is_none() || !checker.passes(subject, first) => {
            let (instruction, byte) = (tick.step.instruction.to_string(), tick.byte);
            let facts = json!({ "tick": index, "instruction": instruction, "byte": byte, "message": message });
            let summary = tell::defeat(index, &message);
            Verdict::new(Outcome::Lost, summary).with("ticks", index).with("failure", facts)
        }
        missed => {
            notes.extend(
                missed.map(|(.., message)| format!("{message} {}", tell::MISSED_BY_THE_GAME)),
            );
            let verdict = Verdict::new(Outcome::Won, tell::victory(first.ticks()));
            verdict.with("ticks", first.ticks()).with("failure", ())
        }
    };
    Ok(Verdict { notes, ..verdict.with("program", if own.is_some() { "game" } else { "ours" }) })
}

/// The run of the level's locked program, or why there is none.
fn levels_own(attempt: &Attempt, stage: u8) -> Result<Program> {
    let Some(game) = attempt.game_folder else {
        bail!("the game was not found (`--game-folder` says where it is)");
    };
    let file = |name| game.join(CAMPAIGN).join(attempt.level.id).join(name).as_path().into();
    let isa = Isa::load(attempt.files, &file("default.isa"));
    let assembly = isa.and_then(|isa| assemble_file(attempt.files, &isa, &file(NEW_PROGRAM)));
    let bytes = assembly.ok().context("that could not be read from the game's folder")?.bytes;
    script::of_bytes(stage, &bytes).context("that has a byte which is no instruction")
}
