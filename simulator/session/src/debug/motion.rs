//! Moving through a run. Going back is replaying from a checkpoint, since runs are deterministic.

use std::sync::Arc;

use super::expression::Shape;
use super::history::{Checkpoint, History};
use super::hunt::{Goal, Hit, Hunt, Trigger};
use super::source::shared_levels;
use super::tracker::Tracker;
use super::traps::Traps;
use super::{Activity, Debugger, Host, KEPT_OUTPUTS};
use crate::{Ending, Event, locate};

/// The most cycles between two of the host's polls.
const SLICE: u64 = 50_000;

/// How a move ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    AtGoal,
    /// For a reason that the host has been told.
    Elsewhere,
    /// A search backward found nothing, and the machine is where it was.
    NotFound,
}

impl Debugger {
    /// Runs to the goal, or to whatever comes first.
    pub(super) fn forward(&mut self, goal: Goal, host: &mut dyn Host) -> Arrival {
        // A move looks only beyond where it starts, and nothing may have looked here yet.
        let machine = self.session.machine();
        let instruction = machine.next_instruction();
        let operation = instruction.operation(&machine.config().extra_ops);
        if self.trapped_at != Some(self.now())
            && let Some(accident) =
                self.traps.check_code(&self.source, machine, instruction, operation)
        {
            return self.arrive(&goal, &Hit::Trap(accident), host);
        }
        let activity =
            if matches!(goal, Goal::None) { Activity::Playing } else { Activity::Advancing };
        let mut hunt = Hunt { cycles: self.now() + 1..u64::MAX, ..self.hunt(goal) };
        let mut poll_at = self.now();
        loop {
            if self.now() >= poll_at {
                if host.poll(self, activity).is_break() {
                    break host.say("Paused");
                }
                poll_at = self.now() + (self.session.hz().get() / 120).clamp(1, SLICE);
            }
            let event = hunt.run(&mut self.session, &mut self.tracker, poll_at);
            self.history.record(&self.session, &self.tracker);
            match event {
                Event::Limit => {}
                Event::Interrupted => {
                    let (_, hit) = hunt.found.take().expect("only a hit interrupts");
                    return self.arrive(&hunt.goal, &hit, host);
                }
                Event::Output(value) => {
                    if self.outputs.len() == KEPT_OUTPUTS {
                        self.outputs.pop_front();
                    }
                    self.outputs.push_back((self.now(), value));
                    host.output(&self.describe_output(value));
                }
                Event::Warning(warning) => {
                    host.say(&format!("Warning: {}", warning.describe(&self.session)));
                }
                Event::Reset => host.say(&match self.session.describe_level().first() {
                    Some(test) => format!("Reset: {test}"),
                    None => "The key file reset the machine".to_owned(),
                }),
                Event::Ended(ending) => break self.end(ending, host),
            }
        }
        self.keep_level();
        Arrival::Elsewhere
    }

    /// Says why the run is over. If a level is lost, it goes back to before the instruction that
    /// lost it, where the registers are still as they were and can be set.
    fn end(&mut self, ending: Ending, host: &mut dyn Host) {
        host.say(&format!("Stopped: {}", ending.describe(&self.session)));
        let is_level_over = matches!(ending, Ending::LevelWon | Ending::LevelLost { .. });
        let state = self.session.describe_level().into_iter().skip(is_level_over.into());
        state.for_each(|line| host.say(&line));
        if let Ending::LevelLost { cycle } = ending {
            self.go_back_to(cycle);
        }
    }

    /// Goes back to the last moment at which the goal held, or a breakpoint or a watchpoint if
    /// the goal is none.
    pub(super) fn backward(&mut self, goal: Goal, host: &mut dyn Host) -> Arrival {
        let (present, now) = (self.history.present(&self.session, &self.tracker), self.now());
        let mut hunt = Hunt { is_backward: true, cycles: 0..now, ..self.hunt(goal) };
        if !matches!(hunt.goal, Goal::None) {
            (hunt.points, hunt.traps) = (Vec::new(), Traps::default());
        }
        let mut end = now;
        for index in (0..self.history.checkpoints().len()).rev() {
            let checkpoint = self.history.checkpoints()[index].clone();
            self.return_to(&checkpoint);
            hunt.changes.clear();
            hunt.seen.clear();
            while self.now() < end {
                if host.poll(self, Activity::Searching).is_break() {
                    self.return_to(&present);
                    host.say("Interrupted");
                    return Arrival::Elsewhere;
                }
                let until = end.min(self.now() + SLICE);
                hunt.run(&mut self.session, &mut self.tracker, until);
            }
            if let Some((cycle, hit)) = hunt.found.take() {
                self.go_back_to(cycle);
                return self.arrive(&hunt.goal, &hit, host);
            }
            // One more, since a change is noticed at the instruction after its store; but not where
            // the user changed the machine, since it may not have been able to go on otherwise.
            end = now.min(checkpoint.mark.cycles() + u64::from(!checkpoint.is_pinned));
        }
        self.return_to(&present);
        Arrival::NotFound
    }

    /// Goes back to `cycle`, or as far as the history reaches.
    pub(super) fn go_back_to(&mut self, cycle: u64) {
        let checkpoint = self.history.cut_at(cycle).clone();
        self.return_to(&checkpoint);
        let mut hunt = Hunt { points: Vec::new(), ..self.hunt(Goal::None) };
        while self.now() < cycle {
            // The events on the way have been told already.
            let until = cycle.min(self.now() + SLICE);
            hunt.run(&mut self.session, &mut self.tracker, until);
            self.history.record(&self.session, &self.tracker);
        }
        let now = self.now();
        self.outputs.retain(|&(cycle, _)| cycle <= now);
        self.keep_level();
    }

    /// A stop at some moment, rather than some place, leads into no macro that the user was not in.
    fn keep_level(&mut self) {
        self.level = self.level.min(self.source.entry_level(self.pc()));
    }

    /// Starts again from power-on, forgetting the keys sent and the values set.
    pub(super) fn restart(&mut self) {
        self.session = self.power_on.clone();
        self.tracker = Tracker::default();
        self.history = History::new(&self.session, &self.tracker);
        self.outputs.clear();
        self.trapped_at = None;
        self.level = 0;
    }

    /// The goal of stepping over the line at `level` of the current path.
    pub(super) fn other_line(&self, level: usize) -> Goal {
        Goal::Line { depth: self.tracker.depth(), path: self.source.path(self.pc()), level }
    }

    fn hunt(&self, goal: Goal) -> Hunt {
        Hunt {
            source: Arc::clone(&self.source),
            goal,
            points: self.points.clone(),
            traps: self.traps,
            cycles: 0..0,
            is_backward: false,
            found: None,
            changes: Vec::new(),
            seen: Vec::new(),
        }
    }

    fn return_to(&mut self, checkpoint: &Checkpoint) {
        self.session.return_to(&checkpoint.mark);
        self.tracker = checkpoint.tracker.clone();
    }

    fn arrive(&mut self, goal: &Goal, hit: &Hit, host: &mut dyn Host) -> Arrival {
        let path = self.source.path(self.pc());
        let level_of = |line| path.iter().position(|&step| Some(step) == line);
        let level = match (hit, goal) {
            (Hit::Goal, Goal::Arrival(spot)) => level_of(spot.line),
            (Hit::Goal, Goal::Line { depth, path: before, level })
                if *depth == self.tracker.depth() =>
            {
                Some(shared_levels(&path, before).min(*level).min(path.len().saturating_sub(1)))
            }
            (Hit::Goal, Goal::Cycle(_)) => Some(self.level.min(self.source.entry_level(self.pc()))),
            (Hit::Breakpoint(hit), _) => {
                level_of(self.breakpoints().find(|(number, _)| number == hit).map(|(_, line)| line))
            }
            _ => None,
        };
        self.level = level.unwrap_or_else(|| self.source.entry_level(self.pc()));
        let machine = self.session.machine();
        let trigger = self.points.iter().find(|it| Some(it.number) == hit.watchpoint());
        let trigger = trigger.map(|point| &point.trigger);
        let signed = matches!(trigger, Some(Trigger::Change(it) | Trigger::Read(it)) if it.signed);
        match *hit {
            Hit::Goal => {}
            Hit::Write(store) => {
                let old = machine.memory().load(store.address, store.width);
                let signed = matches!(goal, Goal::Write(watched) if watched.signed);
                host.say(&format!(
                    "This store is about to write {}",
                    self.change(store, old, signed)
                ));
            }
            Hit::Breakpoint(number) => host.say(&format!("Breakpoint {number}")),
            Hit::Change { number, store, pc, old } => {
                let (change, place) =
                    (self.change(store, old, signed), locate(&self.source.program, pc));
                host.say(&format!("Watchpoint {number}: {change}, at {place}"));
            }
            Hit::Signal { number, old, new } => {
                let [old, new] = [old, new].map(super::inspect::level);
                let change = match (trigger, self.tracker.previous) {
                    (Some(Trigger::Register(register)), Some(pc)) => {
                        format!(
                            "{}: {old} -> {new}, at {}",
                            self.session.machine().register_file().name(*register),
                            locate(&self.source.program, pc)
                        )
                    }
                    _ => format!("{old} -> {new}"),
                };
                host.say(&format!("Watchpoint {number}: {change}"));
            }
            Hit::Read { number, pc, address, width, value } => {
                let value = Shape::single(width.bytes(), signed).extend(value.into());
                let (name, place) = (self.source.label(address), locate(&self.source.program, pc));
                host.say(&format!("Watchpoint {number}: read {value} from {name}, at {place}"));
            }
            Hit::Trap(accident) => {
                self.trapped_at = Some(self.now());
                host.say(&format!("Trap: {}", accident.describe(&self.source)));
            }
        }
        if matches!(hit, Hit::Goal | Hit::Write(_)) { Arrival::AtGoal } else { Arrival::Elsewhere }
    }
}
