//! Plays one test: to its moment, and then through its call or to its end.

use std::ops::ControlFlow;
use std::time::Duration;

use symphony_language::{Moment, SymbolKind, Test};
use symphony_machine::{Instruction, Machine, Observer, Register, Store, Width};

use super::values::{self, SHOWN_VALUES};
use crate::check::{Call, Check};
use crate::notice::{last_instruction, whereabouts};
use crate::{Ending, Event, Limit, Monitor, Session, Stopped, Warning, circuit, debug, locate};

/// How long a frame that is under way at the end has to finish.
const LAST_FRAME: Duration = Duration::from_millis(17);
/// How long a program may take to read the clock, before it is taken to have no frames.
const LONGEST_FRAME: Duration = Duration::from_secs(1);

/// What a run's frames are measured for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    Nothing,
    /// The test fails unless they pass the check.
    OwnBudget,
    /// They join those of `simulator check`.
    Check,
}

/// What a test's run has given so far.
pub(super) struct Run<'a> {
    test: &'a Test,
    timing: Timing,
    pub check: Check,
    goal: Option<Goal>,
    outputs: Vec<u32>,
    pub failures: Vec<String>,
    /// Once it has returned.
    pub call: Option<Call>,
}

/// An instruction to stop before.
struct Goal {
    address: u32,
    /// What `sp` must be there, so that only the call's own return counts.
    sp: Option<u32>,
    is_reached: bool,
    /// The cycle of the last clock read, or else at which the goal was set.
    since: u64,
    /// The most cycles without a clock read, so far.
    longest: u64,
}

impl<'a> Run<'a> {
    /// Plays a session from power-on, and compares all that the test expects but the screen.
    pub fn play(
        test: &'a Test,
        session: &mut Session,
        limit: Limit,
        check: Check,
        timing: Timing,
    ) -> Run<'a> {
        let (goal, outputs, failures, call) = Default::default();
        let mut run = Run { test, timing, check, goal, outputs, failures, call };
        match run.perform(session, limit) {
            Ok(()) => run.compare(session),
            Err(failure) => run.failures.push(failure),
        }
        if timing == Timing::Check && test.call.is_none() && run.check.ending().is_none() {
            let latest = Limit::NONE.or_time(session.elapsed() + LONGEST_FRAME);
            session.run_to_frame_end(latest, &mut run.check);
        }
        run
    }

    fn perform(&mut self, session: &mut Session, limit: Limit) -> Result<(), String> {
        if let Some(moment) = &self.test.at {
            self.run_to_moment(session, moment, limit)?;
            self.check.end_exemption(session.machine());
        }
        for (name, values) in &self.test.set {
            values::set(session, name, values)?;
        }
        match &self.test.call {
            Some(routine) => self.run_call(session, routine, limit)?,
            None => self.run_to_end(session, limit),
        }
        Ok(())
    }

    fn compare(&mut self, session: &Session) {
        let out = self.test.out.as_ref();
        self.failures.extend(out.and_then(|it| values::differences("out", it, &self.outputs)));
        for (name, expected) in &self.test.variables {
            self.failures.extend(values::compare(session, name, expected).err());
        }
    }

    fn run_to_moment(
        &mut self,
        session: &mut Session,
        moment: &Moment,
        limit: Limit,
    ) -> Result<(), String> {
        let seconds = match moment {
            Moment::Label(label) => {
                let reached = self.run_to(session, address_of(label, session)?, None, limit);
                return reached
                    .map(drop)
                    .map_err(|why| format!("`{label}` was not reached: {why}"));
            }
            Moment::Seconds(seconds) => *seconds,
        };
        let time = Duration::from_secs_f64(seconds);
        let latest = limit.or_time(time + LONGEST_FRAME);
        let stopped = match session.run_with(limit.or_time(time), self) {
            Stopped::AtLimit => session.run_to_frame_end(latest, self),
            other => other,
        };
        match stopped.ending() {
            Some(ending) => Err(format!("before `at`, {}", ending.describe(session))),
            None if session.has_reached(latest) => Err(format!(
                "no frame ended soon after {seconds} s, as the program did not read the clock; \
                 `at` also takes a label"
            )),
            None => Ok(()),
        }
    }

    /// Does what a `call` would, from where the program stands.
    fn run_call(
        &mut self,
        session: &mut Session,
        routine: &str,
        limit: Limit,
    ) -> Result<(), String> {
        let start = address_of(routine, session)?;
        let machine = session.machine_mut();
        if circuit::wiring(machine).is_some() || !machine.knows_instructions() {
            return Err("`call` needs the simulator's own Symphony, and no other CPU".to_owned());
        }
        let (back, sp) = (machine.memory().wrap(machine.pc()), machine.register(Register::SP));
        let top = sp.wrapping_sub(Width::Word.bytes());
        machine.memory_mut().store(top, Width::Word, back);
        machine.set_register(Register::SP, top);
        machine.set_pc(start);
        let cycles = self.run_to(session, back, Some(sp), limit);
        let cycles = cycles.map_err(|why| format!("`{routine}` did not return: {why}"))?;
        if let Some(budget) = self.test.budget.filter(|&budget| cycles > budget) {
            self.failures.push(format!(
                "`{routine}` took {cycles} cycles, more than the budget of {budget}"
            ));
        }
        self.call = Some(Call { test: self.test.name.clone(), routine: routine.into(), cycles });
        Ok(())
    }

    /// Gives the most cycles that went by on the way without a clock read.
    fn run_to(
        &mut self,
        session: &mut Session,
        address: u32,
        sp: Option<u32>,
        limit: Limit,
    ) -> Result<u64, String> {
        let since = session.machine().cycles();
        self.goal = Some(Goal { address, sp, is_reached: false, since, longest: 0 });
        let stopped = session.run_with(limit, self);
        let goal = self.goal.take().filter(|goal| goal.is_reached);
        goal.map(|goal| goal.longest).ok_or_else(|| match stopped.ending() {
            Some(ending) => ending.describe(session),
            None => {
                let seconds = session.elapsed().as_secs_f64();
                format!("after {seconds:.2} s the program is at {}", whereabouts(session))
            }
        })
    }

    fn run_to_end(&mut self, session: &mut Session, limit: Limit) {
        let stopped = session.run_with(limit, self);
        if self.timing == Timing::OwnBudget {
            // The check reports the warnings and the ending.
            (self.failures, self.timing) = (self.check.report(session).problems, Timing::Nothing);
        } else {
            self.note_ending(session, stopped);
        }
        if stopped == Stopped::AtLimit {
            let latest = Limit::NONE.or_time(limit.time.saturating_add(LAST_FRAME));
            let stopped = session.run_to_frame_end(latest, self);
            self.note_ending(session, stopped);
        }
    }

    fn note_ending(&mut self, session: &Session, stopped: Stopped) {
        let Some(ending) = stopped.ending().filter(|ending| ending.is_failure()) else { return };
        self.failures.push(ending.describe(session));
        // A replay would lack what the test has set.
        if matches!(ending, Ending::EmptyMemory { .. })
            && self.test.set.is_empty()
            && let Some(last) = last_instruction(session)
        {
            let place = locate(session.program(), last);
            self.failures.push(format!("its last instruction was at {place}"));
        }
    }
}

fn address_of(label: &str, session: &Session) -> Result<u32, String> {
    let address = debug::evaluate(label, session)? as u32;
    let symbol = session.program().symbol(label).filter(|it| it.kind == SymbolKind::Label);
    symbol.map(|_| address).ok_or_else(|| format!("`{label}` is not a label"))
}

impl Monitor for Run<'_> {
    fn advance(&mut self, session: &mut Session, limit: Limit) -> Event {
        match &mut self.goal {
            Some(goal) => self.check.watch(session, |session, check| {
                session.run_observed(limit, &mut Approach { goal, check })
            }),
            None if self.timing == Timing::Nothing => session.run(limit),
            None => self.check.advance(session, limit),
        }
    }

    fn output(&mut self, _: &Session, value: u32) -> ControlFlow<()> {
        if self.test.out.as_ref().is_some_and(|it| self.outputs.len() < it.len() + SHOWN_VALUES) {
            self.outputs.push(value);
        }
        ControlFlow::Continue(())
    }

    fn warning(&mut self, session: &Session, warning: Warning) {
        self.failures.push(warning.describe(session));
    }
}

impl Goal {
    fn end_stretch(&mut self, machine: &Machine) {
        self.longest = self.longest.max(machine.cycles().saturating_sub(self.since));
        self.since = machine.cycles();
    }
}

/// Has a check watch the run as far as a goal.
struct Approach<'a> {
    goal: &'a mut Goal,
    check: &'a mut Check,
}

impl Observer for Approach<'_> {
    #[inline(always)]
    fn instruction(&mut self, machine: &Machine, instruction: Instruction) -> ControlFlow<()> {
        if machine.memory().wrap(machine.pc()) == self.goal.address
            && self.goal.sp.is_none_or(|sp| sp == machine.register(Register::SP))
        {
            self.goal.is_reached = true;
            self.goal.end_stretch(machine);
            return ControlFlow::Break(());
        }
        self.check.instruction(machine, instruction)
    }

    #[inline(always)]
    fn store(&mut self, machine: &Machine, store: Store) {
        self.check.store(machine, store);
    }

    fn clock_read(&mut self, machine: &Machine) {
        self.goal.end_stretch(machine);
        self.check.clock_read(machine);
    }

    fn screen_set(&mut self, machine: &Machine) {
        self.check.screen_set(machine);
    }
}
