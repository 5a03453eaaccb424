//! Plays a programming level: puts it on a session's board, and gives the verdict on the run.

use std::any::Any;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use symphony_circuit::{CpuParts, Op};
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_files::printable_path;
use symphony_machine::{Operation, Peer, Standing};
use symphony_session::circuit::{self, Wiring};
use symphony_session::front::{self, WireOptions};
use symphony_session::{Ending, Event, Hardware, Limit, Script, Session, report_at};

use crate::attempt::Attempt;
use crate::campaign::{LEVELS, Level, LevelKind};
use crate::task::programming::{Exam, Game, Mistake, Rules};
use crate::tell::programming as tell;
pub use crate::tell::programming::next_steps;
use crate::verdict::{Outcome, Verdict, sentence};

/// The ticks after which a test is given up, unless the user chooses. The game has no limit.
pub const MAX_TICKS: u64 = 10_000_000;
/// The most ticks that a pipeline is taken to need from fetching an instruction to finishing it.
const PIPELINE_TICKS: u64 = 8;

impl Peer for Exam {
    fn waiting(&self, cycle: u64) -> Option<u32> {
        self.input(cycle)
    }

    fn take(&mut self, cycle: u64) -> Option<u32> {
        self.read_input(cycle)
    }

    fn receive(&mut self, cycle: u64, value: u32) {
        self.judge_output(cycle, value);
    }

    fn restart(&mut self) {
        self.start_over();
    }

    fn standing(&self, cycles: u64) -> Option<Standing> {
        Some(self.standing_after(cycles))
    }

    fn describe(&self, cycles: u64) -> Vec<String> {
        let is_won = self.standing_after(cycles) == Standing::Won;
        let state = if is_won { Vec::new() } else { tell::state(self) };
        [tell::headline(self, cycles)].into_iter().chain(state).collect()
    }

    fn duplicate(&self) -> Box<dyn Peer> {
        Box::new(self.clone())
    }

    fn is_same(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A programming level, as it is to be played.
#[derive(Clone, Copy, Debug)]
pub struct Challenge {
    level: &'static Level,
    rules: &'static Rules,
    seed: u64,
    max_ticks: u64,
}

/// A run of all the tests, or of those up to the first that fails.
struct Run {
    /// At the end.
    session: Session,
    ending: Ending,
    /// Those of each test that was begun.
    ticks: Vec<u64>,
    warnings: Vec<Diagnostics>,
}

impl Run {
    fn of(mut session: Session) -> Run {
        let (mut ticks, mut warnings, mut counted) = (Vec::new(), Vec::new(), 0);
        loop {
            let event = session.run(Limit::NONE);
            if let Event::Reset | Event::Ended(_) = event {
                ticks.push(session.cycles() - counted);
                counted = session.cycles();
            }
            match event {
                Event::Warning(warning) => warnings.push(warning.report(&session)),
                Event::Ended(ending) => return Run { session, ending, ticks, warnings },
                _ => {}
            }
        }
    }

    fn exam(&self) -> &Exam {
        let peer: &dyn Any = self.session.machine().peer();
        peer.downcast_ref().expect("the level has been put on the board")
    }

    /// The session's cycle at which the last test began.
    fn last_start(&self) -> u64 {
        self.session.cycles() - self.session.machine().cycles()
    }
}

impl Challenge {
    /// A `seed` of 0 gives the game's tests. It is an error if `level` is of another kind.
    pub fn new(level: &'static Level, seed: u64, max_ticks: Option<u64>) -> Result<Challenge> {
        let rules = Rules::of(level).with_context(|| {
            format!("{level} is no programming level; `simulator level` checks it")
        })?;
        Ok(Challenge { level, rules, seed, max_ticks: max_ticks.unwrap_or(MAX_TICKS) })
    }

    /// Puts the first test on the board of a session at power-on. The session then goes from test
    /// to test, and ends when the level is won or lost.
    pub fn begin(&self, session: &mut Session) {
        let exam = Exam::new(self.rules, self.seed, self.max_ticks, 0);
        session.machine_mut().set_peer(Box::new(exam));
    }

    /// Takes a session that has [begun](Self::begin) to the start of the first test that fails, and
    /// says in a sentence which that is. If none does, the session stays at the first.
    pub fn skip_to_failure(&self, session: &mut Session) -> String {
        let run = Run::of(session.clone());
        if run.ending == Ending::LevelWon {
            return tell::victory(self.level, &run.ticks);
        }
        run_to(session, run.last_start());
        session.forget_earlier_tests();
        sentence(format_args!(
            "{} fails, so this is its start; `run` stops where it goes wrong",
            tell::test_name(run.exam())
        ))
    }

    /// What the game would say of the run of a session that has [begun](Self::begin).
    pub fn verdict(&self, start: &Session) -> Verdict {
        let mut run = Run::of(start.clone());
        let (ticks, most) = (run.session.cycles(), run.ticks.iter().copied().max());
        let mut verdict = match run.ending {
            Ending::LevelWon => Verdict::new(Outcome::Won, tell::victory(self.level, &run.ticks))
                .with("ticks", most)
                .with("total_ticks", ticks)
                .with("failure", Value::Null),
            _ => loss(self.level, start, &mut run),
        };
        verdict.notes.splice(..0, tell::notes(run.exam(), run.session.machine().cycles()));
        verdict.picture = Some(run.session.machine().picture());
        verdict.warnings = run.warnings;
        verdict.with("tests", self.rules.tests.count())
    }
}

/// The verdict on a program, or on a circuit with its own program or none.
pub(crate) fn verdict(attempt: &Attempt) -> Result<Verdict> {
    let Attempt { level, options, .. } = *attempt;
    let challenge = Challenge::new(level, options.seed, options.max_ticks)?;
    let connected = match (&attempt.saved, attempt.wire.program) {
        (Some(saved), _) => {
            saved.wire(attempt.files, WireOptions { level: Some(level.id), ..attempt.wire })?
        }
        (None, program) => attempt.connect(program.with_context(|| {
            format!("the level {level} needs a program, or a circuit that has one; name one")
        })?)?,
    };
    let program = Arc::new(match &connected.program {
        Some(path) => match (attempt.build)(path, connected.isa.as_deref()) {
            Err(error) if connected.isa.is_none() && comes_before_symphony(level) => {
                return Err(with_note(error, tell::NEEDS_ISA));
            }
            built => built?,
        },
        None => front::no_program(),
    });
    let script = Script { hz: options.hz, ..Script::default() };
    let begin = |hardware| -> Result<_> {
        let (mut session, doubts) =
            front::power_on(Arc::clone(&program), &script, options.engine, hardware)?;
        challenge.begin(&mut session);
        Ok((session, doubts))
    };
    let (start, doubts) = begin(&connected.hardware)?;
    let wiring = circuit::wiring(start.machine());
    let has_output = |it: &Wiring| it.netlist.parts().iter().any(|part| part.op == Op::Output);
    let mut verdict = match wiring.is_none_or(has_output) {
        true => challenge.verdict(&start),
        false => Verdict::new(Outcome::Lost, tell::NO_OUTPUT),
    };
    // An older game had such pins for the output, and even for the registers.
    let mut components = attempt.saved.iter().flat_map(|saved| &saved.circuit.components);
    if verdict.outcome == Outcome::Lost && components.any(|it| it.kind.is_level_output()) {
        return Ok(Verdict::new(Outcome::NotJudged, tell::OTHER_PINS));
    }
    verdict.warnings.splice(..0, [front::warnings(connected.warnings), doubts]);
    match (&connected.program, attempt.wire.program) {
        // A CPU whose program is missing has done nothing wrong.
        (None, _) if verdict.outcome == Outcome::Lost && wiring.is_some_and(may_be_a_cpu) => {
            verdict.outcome = Outcome::NotJudged;
            verdict.summary = tell::NO_PROGRAM.to_owned() + " " + &verdict.summary;
        }
        (None, _) => verdict.notes.push("The circuit ran by itself, with no program.".to_owned()),
        (Some(own), None) => {
            verdict.notes.push(format!("The program is the save's own, `{}`.", printable_path(own)))
        }
        (Some(_), Some(_)) => {}
    }
    if verdict.outcome == Outcome::Lost
        && wiring.is_some_and(|wiring| wiring.has_isa && wiring.contents.is_empty())
        && let Ok((ideal, _)) = begin(&Hardware::Ideal)
    {
        let other = challenge.verdict(&ideal);
        let is_alike = ["test", "outputs"].iter().all(|key| {
            let of = |it: &Verdict| it.facts.get("failure").map(|failure| failure[key].clone());
            of(&other) == of(&verdict)
        });
        verdict.notes.extend(tell::comparison(other.outcome, is_alike));
    }
    Ok(verdict)
}

/// Whether a player at this level has built only an Overture.
fn comes_before_symphony(level: &Level) -> bool {
    let is_before = |it: &&Level| !matches!(it.kind, LevelKind::SymphonyStage(_));
    LEVELS.iter().take_while(is_before).any(|it| it == level)
}

/// Adds a note to the first problem in a source.
fn with_note(error: anyhow::Error, note: &str) -> anyhow::Error {
    let Some(problems) = error.downcast_ref::<Diagnostics>() else { return error };
    let mut items = problems.items().to_vec();
    if let Some(first) = items.iter_mut().find(|it| it.span.is_some()) {
        first.notes.push(note.to_owned());
    }
    Diagnostics::new(problems.sources().clone(), items).into()
}

/// Whether one of its RAMs is read as a program would be.
fn may_be_a_cpu(wiring: &Wiring) -> bool {
    CpuParts::find(&wiring.netlist).is_ok_and(|parts| parts.fetch.is_some())
}

fn loss(level: &Level, start: &Session, run: &mut Run) -> Verdict {
    let (exam, ending) = (run.exam().clone(), run.ending);
    let (tick, address) = match (ending, exam.mistake()) {
        (Ending::LevelLost { cycle }, Some(mistake)) => {
            (cycle - run.last_start(), culprit(start.clone(), run.last_start(), cycle, mistake))
        }
        _ => {
            let machine = run.session.machine();
            (machine.cycles(), ending.address().unwrap_or(machine.memory().wrap(machine.pc())))
        }
    };
    run.session.forget_earlier_tests();
    let (session, program) = (&run.session, run.session.program());
    let has_program = circuit::wiring(session.machine()).is_none_or(|it| it.cpu_parts.is_some());
    let (message, report) = match ending {
        Ending::LevelLost { .. } => {
            let error = Diagnostic::error(format!("the level {level} is lost"));
            (ending.describe(session), report_at(program, address, error, &tell::remark(&exam)))
        }
        _ => (tell::unfinished(&exam, &ending.describe(session)), ending.report(session)),
    };
    let (input, expected): (Vec<u32>, _) = match (&exam.game, exam.mistake()) {
        (Game::Quiz(quiz), _) => {
            (quiz.inputs.to_vec(), tell::expected_so_far(&exam, quiz).last().copied())
        }
        (_, Some(Mistake::Wrong { expected })) => (exam.read.latest.clone().into(), Some(expected)),
        _ => (exam.read.latest.clone().into(), None),
    };
    let is_output = exam.mistake().is_some_and(|mistake| mistake != Mistake::Unanswered);
    let failure = json!({
        "test": exam.test + 1,
        "tick": tick,
        "address": has_program.then_some(address),
        "source": program.describe(address),
        "line": program.place(address).map(|place| program.line_text(place.line).trim()),
        "input": input,
        "outputs": exam.sent.latest,
        "found": exam.sent.latest.back().filter(|_| is_output),
        "expected": expected,
        "message": message,
    });
    let outcome = match ending {
        Ending::UnknownOp { .. } => Outcome::NotJudged,
        _ => Outcome::Lost,
    };
    let mut verdict =
        Verdict::new(outcome, sentence(&message)).with("ticks", tick).with("failure", failure);
    let state = session.describe_level().into_iter().skip(1);
    let opening = has_program.then(|| verdict.summary.clone() + "\n");
    verdict.details = opening.into_iter().chain(state).collect::<Vec<_>>().join("\n");
    verdict.report = has_program.then_some(report);
    verdict.notes.extend(tell::ending_note(ending));
    verdict
}

/// The address of the instruction that made a mistake in `cycle`, by playing `session` again. Its
/// test began at the cycle `first`. A pipeline has fetched further by then, so where the
/// instructions are known it is the latest `out` or `in`.
fn culprit(mut session: Session, first: u64, cycle: u64, mistake: Mistake) -> u32 {
    let wanted = if mistake == Mistake::Unanswered { Operation::In } else { Operation::Out };
    let (mut fetched, mut found) = (0, None);
    for now in cycle.saturating_sub(PIPELINE_TICKS).max(first)..=cycle {
        run_to(&mut session, now);
        let machine = session.machine();
        fetched = machine.memory().wrap(machine.pc());
        if machine.knows_instructions()
            && machine.next_instruction().operation(&machine.config().extra_ops) == wanted
        {
            found = Some(fetched);
        }
    }
    found.unwrap_or(fetched)
}

fn run_to(session: &mut Session, cycle: u64) {
    session.run_with(Limit::NONE.or_cycles(cycle), &mut ());
}
