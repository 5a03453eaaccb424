//! The fast way to run: hot traces are translated, and the stepper does the rest.
//!
//! Translated code handles only the common case of each instruction and leaves everything else
//! (devices, stops, stores into code, the last cycles before the limit) to the stepper. So there
//! is one definition of the machine's behaviour, and the engines cannot differ on the rare paths.

#[cfg(all(feature = "native", target_arch = "x86_64"))]
mod native;
mod threaded;
mod trace;

use rustc_hash::{FxHashMap, FxHashSet};
use symphony_executable::CodeError;

use self::trace::Trace;
use crate::{Engine, Machine, Stop};

/// An address is translated once the program has jumped to it this often.
const HOT: u8 = 8;
/// With this many addresses on record, or a backend that is full, the cache starts afresh.
const MAX_PLACES: usize = 1 << 16;
const MAX_VOLATILE_BYTES: usize = 1 << 14;
/// The credit needed to translate: more than any one translation costs.
const WARM_UP: u64 = 20_000;

/// Turns traces into something that runs faster than the stepper.
trait Backend: Send + Sync {
    /// About how many instructions the stepper executes in the time that a translation takes.
    fn cost(&self, trace: &Trace) -> u64;

    /// Translates a trace, and returns its entry for `run`.
    fn add(&mut self, trace: &Trace) -> Result<u32, CodeError>;

    /// Runs from `entry`, the trace for the machine's `pc`, through as many traces as it can
    /// without passing `limit`. The first one must fit.
    fn run(&mut self, machine: &mut Machine, entry: u32, limit: u64) -> Exit;

    /// Forgets every trace.
    fn clear(&mut self);
}

/// Why translated code returned.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// `pc` is where a trace starts, or might.
    Jumped,
    /// The instruction at `pc` needs the stepper.
    Declined,
}

/// What is known about an address that the program has jumped to.
#[derive(Clone, Copy)]
enum JumpTarget {
    Cold { visits: u8 },
    Translated { entry: u32, length: u8 },
    NeedsStepper,
}

/// The translations of one machine's program.
pub(crate) struct Cache {
    engine: Engine,
    /// Made at the first translation, so that short runs never pay for one.
    backend: Option<Box<dyn Backend>>,
    places: FxHashMap<u32, JumpTarget>,
    /// Bytes of code that the program has rewritten. They are not translated again.
    volatile: FxHashSet<u32>,
    /// Stepped cycles not yet spent on translating. However often a program makes its
    /// translations useless, they take about as long as the stepping between them, at most.
    credit: u64,
    /// Whether to translate everything at first sight.
    pub eager: bool,
}

impl Cache {
    pub fn new(engine: Engine) -> Self {
        Cache {
            engine,
            backend: None,
            places: FxHashMap::default(),
            volatile: FxHashSet::default(),
            credit: 0,
            eager: false,
        }
    }

    /// The engine that is really in use.
    pub fn engine(&self) -> Engine {
        #[cfg(all(feature = "native", target_arch = "x86_64"))]
        if native::is_allowed() {
            return self.engine;
        }
        Engine::Interpreter
    }

    pub fn run(&mut self, machine: &mut Machine, limit: u64) -> Stop {
        // The last run may have stopped anywhere, and traces from everywhere would be a waste.
        let mut place =
            if self.eager { self.visit(machine) } else { JumpTarget::Cold { visits: 0 } };
        loop {
            let before = machine.cycles();
            let remaining = limit.saturating_sub(before);
            let stop = match (place, &mut self.backend) {
                _ if remaining == 0 => Some(Stop::Limit),
                (JumpTarget::Translated { entry, length }, Some(backend))
                    if u64::from(length) <= remaining =>
                {
                    match backend.run(machine, entry, limit) {
                        Exit::Jumped => None,
                        Exit::Declined => machine.step(),
                    }
                }
                (JumpTarget::NeedsStepper, _) => machine.step(),
                _ => {
                    let stop = machine.step_to_jump(limit);
                    self.credit += machine.cycles() - before;
                    stop
                }
            };
            if let Some(stop) = stop {
                return stop;
            }
            place = self.visit(machine);
        }
    }

    /// Forgets every translation.
    fn clear(&mut self, machine: &mut Machine) {
        self.places.clear();
        machine.core.memory.unmark_code();
        if let Some(backend) = &mut self.backend {
            backend.clear();
        }
    }

    /// Looks up the machine's `pc`, and translates from there if that is due.
    #[inline]
    fn visit(&mut self, machine: &mut Machine) -> JumpTarget {
        if let Some(address) = machine.core.memory.rewritten_code() {
            if self.volatile.len() >= MAX_VOLATILE_BYTES {
                self.volatile.clear();
            }
            self.volatile.insert(address);
            self.clear(machine);
        } else if self.places.len() >= MAX_PLACES {
            self.clear(machine);
        }
        match self.places.entry(machine.pc()).or_insert(JumpTarget::Cold { visits: 0 }) {
            JumpTarget::Cold { visits } if *visits < HOT && !self.eager => {
                *visits += 1;
                JumpTarget::Cold { visits: *visits }
            }
            JumpTarget::Cold { .. } if self.eager || self.credit >= WARM_UP => {
                self.translate(machine)
            }
            place => *place,
        }
    }

    #[cold]
    fn translate(&mut self, machine: &mut Machine) -> JumpTarget {
        let trace = Trace::at_pc(machine, |address| {
            let mut bytes =
                (0..4).map(|offset| machine.core.memory.wrap(address.wrapping_add(offset)));
            bytes.any(|byte| self.volatile.contains(&byte))
        });
        let place = if trace.steps.is_empty() {
            JumpTarget::NeedsStepper
        } else {
            let entry = self.add(machine, &trace);
            for step in &trace.steps {
                machine.core.memory.mark_code(step.address);
            }
            JumpTarget::Translated { entry, length: trace.steps.len() as u8 }
        };
        self.places.insert(trace.start, place);
        place
    }

    fn add(&mut self, machine: &mut Machine, trace: &Trace) -> u32 {
        loop {
            let backend = self.backend.get_or_insert_with(|| new_backend(self.engine, machine));
            self.credit = self.credit.saturating_sub(backend.cost(trace));
            match backend.add(trace) {
                Ok(entry) => return entry,
                Err(CodeError::Full) => {}
                Err(CodeError::Forbidden) => {
                    (self.engine, self.backend) = (Engine::Interpreter, None)
                }
            }
            self.clear(machine);
        }
    }
}

#[cfg_attr(not(all(feature = "native", target_arch = "x86_64")), allow(unused_variables))]
fn new_backend(engine: Engine, machine: &Machine) -> Box<dyn Backend> {
    #[cfg(all(feature = "native", target_arch = "x86_64"))]
    if engine == Engine::Native {
        return Box::new(native::Native::new(machine.config.memory));
    }
    Box::new(threaded::Threaded::new())
}
