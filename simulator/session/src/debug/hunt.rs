//! Watches a stretch of a run for a reason to stop.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use symphony_language::Line;
use symphony_machine::{Instruction, Machine, Observer, Operation, Register, Store, Width};

use super::expression::{Context, Expression};
use super::source::{Source, Spot, shared_levels};
use super::tracker::{Tracker, accessed};
use super::traps::{Accident, Traps};
use crate::circuit::{self, Signal};
use crate::{Event, Limit, Session};

/// A breakpoint or a watchpoint.
#[derive(Clone)]
pub(super) struct Point {
    pub number: u32,
    pub trigger: Trigger,
    pub condition: Option<Expression>,
    /// What the user typed, to list it by.
    pub text: String,
}

#[derive(Clone)]
pub(super) enum Trigger {
    Arrival(Spot),
    Change(Watched),
    /// A load of any of its bytes.
    Read(Watched),
    /// A change in a register.
    Register(Register),
    /// A change in one of a circuit's components.
    Signal(Signal),
}

/// Bytes of memory that hold one value, or an array of them.
#[derive(Clone)]
pub(super) struct Watched {
    pub addresses: Range<u32>,
    pub signed: bool,
}

impl Watched {
    /// Whether a store writes one of its bytes for which `matters` holds, given the new value.
    fn written(&self, machine: &Machine, store: Store, matters: impl Fn(u32, u8) -> bool) -> bool {
        store.bytes(machine).any(|(at, byte)| self.addresses.contains(&at) && matters(at, byte))
    }
}

/// Where a command is going.
#[derive(Clone)]
pub(super) enum Goal {
    /// Nowhere: only something else can stop it.
    None,
    Cycle(u64),
    /// Any statement.
    Statement,
    /// Another line, not in a call or a macro of the line at `level` of `path`.
    Line {
        depth: usize,
        path: Vec<Line>,
        level: usize,
    },
    /// The caller of the routine at this depth.
    Caller {
        depth: usize,
    },
    Arrival(Spot),
    /// The clock read that ends a frame.
    FrameEnd,
    /// A store, whether or not it changes anything. Only a search backward can stop before it.
    Write(Watched),
    /// Likewise an instruction that puts its result in a register.
    Result(Register),
}

/// A reason to stop.
#[derive(Clone)]
pub(super) enum Hit {
    Goal,
    Write(Store),
    Breakpoint(u32),
    /// A watchpoint, the store that changed it, its address and the value that it replaced.
    Change {
        number: u32,
        store: Store,
        pc: u32,
        old: u32,
    },
    /// A watchpoint, and the load at `pc` that read it.
    Read {
        number: u32,
        pc: u32,
        address: u32,
        width: Width,
        value: u32,
    },
    /// A watchpoint on a register or a component, and its values before and now.
    Signal {
        number: u32,
        old: Option<u64>,
        new: Option<u64>,
    },
    Trap(Accident),
}

impl Hit {
    /// The number of the watchpoint that it is for.
    pub fn watchpoint(&self) -> Option<u32> {
        match *self {
            Hit::Change { number, .. } | Hit::Read { number, .. } | Hit::Signal { number, .. } => {
                Some(number)
            }
            Hit::Goal | Hit::Write(_) | Hit::Breakpoint(_) | Hit::Trap(_) => None,
        }
    }
}

/// What to look for, and what has been found.
pub(super) struct Hunt {
    pub source: Arc<Source>,
    pub goal: Goal,
    pub points: Vec<Point>,
    pub traps: Traps,
    /// Only the moments before the instructions of these cycles count.
    pub cycles: Range<u64>,
    /// Whether to go on after a hit, to find the last one.
    pub is_backward: bool,
    pub found: Option<(u64, Hit)>,
    /// Watchpoints' hits, whose conditions can be tested once the instruction is done.
    pub changes: Vec<Hit>,
    /// The watchpoint on each register or component, and its value in the cycle before.
    pub seen: Vec<(u32, Option<u64>)>,
}

impl Hunt {
    /// Runs the session up to `cycle`, or an event.
    pub fn run(&mut self, session: &mut Session, tracker: &mut Tracker, cycle: u64) -> Event {
        let first_cycle = session.cycles() - session.machine().cycles();
        let mut watcher = Watcher { hunt: self, tracker, first_cycle };
        let event = session.run_observed(Limit::NONE.or_cycles(cycle), &mut watcher);
        if event == Event::Reset {
            *tracker = Tracker::default();
        }
        event
    }

    /// Notes the watched registers' and components' values, and their changes if those `count`.
    #[inline(always)]
    fn watch_signals(&mut self, machine: &Machine, counts: bool) {
        for Point { number, trigger, .. } in &self.points {
            let (number, new) = match trigger {
                Trigger::Signal(signal) => (*number, circuit::values(machine, [signal])[0]),
                Trigger::Register(register) => (*number, Some(machine.register(*register).into())),
                _ => continue,
            };
            match self.seen.iter_mut().find(|(seen, _)| *seen == number) {
                Some((_, last)) => {
                    let old = std::mem::replace(last, new);
                    self.changes.extend((counts && old != new).then_some(Hit::Signal {
                        number,
                        old,
                        new,
                    }));
                }
                None => self.seen.push((number, new)),
            }
        }
    }

    /// Notes a load that is about to happen.
    #[inline(always)]
    fn watch_reads(&mut self, machine: &Machine, instruction: Instruction, width: Width) {
        for &Point { number, ref trigger, .. } in &self.points {
            if let Trigger::Read(watched) = trigger
                && accessed(machine, instruction, width).any(|at| watched.addresses.contains(&at))
                && let Some(address) = accessed(machine, instruction, width).next()
            {
                let memory = machine.memory();
                let (pc, value) = (memory.wrap(machine.pc()), memory.load(address, width));
                self.changes.push(Hit::Read { number, pc, address, width, value });
            }
        }
    }

    #[inline(always)]
    fn point_hit(&mut self, context: Context, pc: u32) -> Option<Hit> {
        let mut hit = None;
        for point in &self.points {
            let candidate = match &point.trigger {
                Trigger::Arrival(spot) => {
                    spot.addresses.binary_search(&pc).ok().map(|_| Hit::Breakpoint(point.number))
                }
                _ => {
                    self.changes.iter().find(|hit| hit.watchpoint() == Some(point.number)).cloned()
                }
            };
            if candidate.is_some()
                && point.condition.as_ref().is_none_or(|it| it.value(context) != 0)
            {
                hit = candidate;
                break;
            }
        }
        self.changes.clear();
        hit
    }

    #[inline(always)]
    fn is_goal(&self, context: Context, tracker: &Tracker, pc: u32, operation: Operation) -> bool {
        match &self.goal {
            Goal::None | Goal::Write(_) => false,
            Goal::Result(register) => {
                operation.has_result() && context.machine.next_instruction().d() == *register
            }
            Goal::Cycle(cycle) => context.cycle >= *cycle,
            Goal::Statement => self.source.is_step(pc),
            Goal::Line { depth, .. } if tracker.depth() != *depth => {
                tracker.depth() < *depth && self.source.is_step(pc)
            }
            Goal::Line { path, level, .. } => {
                self.source.is_step(pc) && self.is_other_line(pc, path, *level)
            }
            Goal::Caller { depth } => tracker.depth() < *depth,
            Goal::Arrival(spot) => spot.addresses.binary_search(&pc).is_ok(),
            Goal::FrameEnd => {
                operation == Operation::Time0 && tracker.frame_cycles(context.machine).is_some()
            }
        }
    }

    fn is_other_line(&self, pc: u32, path: &[Line], level: usize) -> bool {
        let shared = shared_levels(path, &self.source.path(pc));
        let is_macro_call = level + 1 < path.len();
        // Going backward, a macro call is met at its end, and the stop is at its start.
        (shared <= level || !is_macro_call)
            && (!self.is_backward || self.source.entry_level(pc) <= shared.min(level))
    }
}

struct Watcher<'a> {
    hunt: &'a mut Hunt,
    tracker: &'a mut Tracker,
    /// The session's cycle count at the machine's last reset.
    first_cycle: u64,
}

impl Observer for Watcher<'_> {
    #[inline(always)]
    fn instruction(&mut self, machine: &Machine, instruction: Instruction) -> ControlFlow<()> {
        let Watcher { hunt, tracker, first_cycle } = self;
        let context = Context { machine, cycle: *first_cycle + machine.cycles() };
        let operation = instruction.operation(&machine.config().extra_ops);
        let counts = hunt.cycles.contains(&context.cycle);
        hunt.watch_signals(machine, counts);
        if counts {
            let pc = machine.memory().wrap(machine.pc());
            let trap = hunt.traps.check(&hunt.source, tracker, machine, instruction, operation);
            let hit = hunt.point_hit(context, pc).or(trap.map(Hit::Trap));
            if hit.is_some() || hunt.is_goal(context, tracker, pc, operation) {
                hunt.found = Some((context.cycle, hit.unwrap_or(Hit::Goal)));
                if !hunt.is_backward {
                    return ControlFlow::Break(());
                }
            }
        }
        if let Operation::Load(width) = operation {
            hunt.watch_reads(machine, instruction, width);
        }
        tracker.follow(machine, instruction, operation);
        ControlFlow::Continue(())
    }

    fn clock_read(&mut self, machine: &Machine) {
        self.tracker.meter.clock_read(machine);
    }

    fn screen_set(&mut self, machine: &Machine) {
        self.tracker.meter.screen_set(machine);
    }

    fn store(&mut self, machine: &Machine, store: Store) {
        self.tracker.store(machine, store);
        let (hunt, memory) = (&mut *self.hunt, machine.memory());
        let cycle = self.first_cycle + machine.cycles();
        if let Goal::Write(watched) = &hunt.goal
            && hunt.cycles.contains(&cycle)
            && watched.written(machine, store, |_, _| true)
        {
            hunt.found = Some((cycle, Hit::Write(store)));
        }
        for point in &hunt.points {
            if let Trigger::Change(watched) = &point.trigger
                && watched.written(machine, store, |at, byte| memory.bytes()[at as usize] != byte)
            {
                let (pc, old) =
                    (memory.wrap(machine.pc()), memory.load(store.address, store.width));
                hunt.changes.push(Hit::Change { number: point.number, store, pc, old });
            }
        }
    }
}
