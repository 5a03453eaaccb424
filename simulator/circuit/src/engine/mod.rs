//! The fast ways to run a netlist, behind one [`Runner`].
//!
//! A netlist becomes the graph of a `tick`. That is `fold`ed into `block`s for the values of the
//! `keys` that come up often, and a back end runs them. Whatever is rare in a tick is found before
//! the tick has any effect, and left to the plain [`Evaluator`].

mod arithmetic;
mod backend;
mod bit_tick;
mod block;
mod cache;
mod context;
mod fold;
mod graph;
mod idle;
mod interpreter;
mod keys;
#[cfg_attr(not(all(feature = "native", target_arch = "x86_64")), path = "no_native.rs")]
mod native;
mod node;
mod probe;
mod tick;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use self::backend::{Engine, TickCounts};
pub use self::bit_tick::{BitTick, Given, Outcome, Rams, Reading, Sent, TooLarge};
use self::block::Reason;
use self::cache::Cache;
use self::context::Context;
use self::fold::Purpose;
use self::probe::FetchProbe;
use self::tick::Tick;
use crate::{Devices, Evaluator, Netlist, State, Stop, Store};

/// The ticks that the plain evaluator does first. They take about as long as compiling would.
const PLAIN_START: u64 = 32;
/// The most RAMs that are lent to a run without allocating.
const FEW_RAMS: usize = 6;

/// Why a run ended. If several hold for the last tick, the first is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// As for the plain evaluator. [`Stop::Limit`] yields to the other ends.
    Stop(Stop),
    /// Nothing can change any more: the last tick changed no state and no RAM, and would have done
    /// the same with any time, key or input.
    Idle,
    /// The last tick left the fetch address as it was; see [`Runner::end_at_self_jumps`].
    SelfJump,
}

/// Runs one netlist, on any states and RAMs that suit it.
///
/// It keeps only code, which it makes as it turns out to be needed, and which checks whatever it
/// assumes. So the caller may change anything between runs, and a clone starts without code.
pub struct Runner {
    netlist: Arc<Netlist>,
    engine: Engine,
    fetch_port: Option<usize>,
    ends_at_self_jumps: bool,
    lowered: OnceLock<Lowered>,
    cache: Option<Box<Cache>>,
    evaluator: Evaluator,
    /// The state's words before the plain evaluator's last tick.
    earlier_words: Vec<u64>,
    plain_ticks: u64,
}

struct Lowered {
    tick: Tick,
    probe: Option<FetchProbe>,
}

impl Runner {
    /// `fetch_port` is the part that loads the instructions, if it is known. Without it there is
    /// no fetch address, and the fast engines guess at one for their own use.
    ///
    /// # Panics
    /// If that part is no load port.
    pub fn new(netlist: Arc<Netlist>, engine: Engine, fetch_port: Option<usize>) -> Runner {
        let loads = |port: usize| netlist.parts[port].op.is_load();
        assert!(fetch_port.is_none_or(loads), "the fetch port is a load port");
        Runner {
            netlist,
            engine: engine.on_this_host(),
            fetch_port,
            ends_at_self_jumps: false,
            lowered: OnceLock::new(),
            cache: None,
            evaluator: Evaluator::new(),
            earlier_words: Vec::new(),
            plain_ticks: 0,
        }
    }

    /// The netlist that it runs.
    pub fn netlist(&self) -> &Arc<Netlist> {
        &self.netlist
    }

    /// The engine that really runs. Native turns into the interpreter if the host refuses its code.
    pub fn engine(&self) -> Engine {
        self.cache.as_ref().map_or(self.engine, |cache| cache.engine())
    }

    /// How it has done its ticks so far.
    pub fn work(&self) -> TickCounts {
        let fast = self.cache.as_ref().map_or(TickCounts::default(), |cache| cache.work);
        TickCounts { plain: self.plain_ticks, ..fast }
    }

    /// The operations on words that the fast engines make of a tick, before they fold any away.
    pub fn operations(&self) -> usize {
        self.lowered().tick.cost()
    }

    /// Whether a tick that leaves the fetch address as it was ends a run. At first it does not.
    /// That is a jump to itself only on a CPU that takes one tick for each instruction.
    pub fn end_at_self_jumps(&mut self, ends: bool) {
        self.ends_at_self_jumps = ends && self.fetch_port.is_some();
    }

    /// The address on the fetch port in the coming tick, before the RAM wraps it. If it depends on
    /// a device, there is taken to be none.
    #[inline]
    pub fn fetch_address(&self, state: &State, rams: &[impl AsRef<[u8]>]) -> Option<u64> {
        let port = self.fetch_port?;
        Some(match &self.lowered().probe {
            Some(probe) => probe.read(&self.netlist, state, rams),
            None => {
                let mut evaluator = Evaluator::new();
                evaluator.preview(&self.netlist, state, rams, &());
                evaluator.pin(self.netlist.parts[port].inputs[1])
            }
        })
    }

    /// Runs until `state.tick` reaches `limit`, or another end. A run can go on after any end.
    ///
    /// # Panics
    /// If the state, or the number or sizes of the RAMs, are not this netlist's.
    #[inline]
    pub fn run(
        &mut self,
        state: &mut State,
        rams: &mut [impl AsMut<[u8]>],
        devices: &mut dyn Devices,
        limit: u64,
    ) -> End {
        lend(rams, |rams| self.run_lent(state, rams, devices, None, limit))
    }

    /// Runs one tick, as [`Runner::run`] does, and puts its stores in the log in place of what was
    /// there.
    #[inline]
    pub fn step(
        &mut self,
        state: &mut State,
        rams: &mut [impl AsMut<[u8]>],
        devices: &mut dyn Devices,
        mut log: Option<&mut Vec<Store>>,
    ) -> End {
        log.iter_mut().for_each(|log| log.clear());
        let limit = state.tick.saturating_add(1);
        lend(rams, |rams| self.run_lent(state, rams, devices, log, limit))
    }

    #[inline]
    fn lowered(&self) -> &Lowered {
        self.lowered.get_or_init(|| {
            let tick = Tick::new(&self.netlist, self.fetch_port).optimized();
            let probe = tick.fetch.and_then(|(address, _)| FetchProbe::new(&tick, address));
            Lowered { tick, probe }
        })
    }

    fn run_lent(
        &mut self,
        state: &mut State,
        rams: &mut [&mut [u8]],
        devices: &mut dyn Devices,
        mut log: Option<&mut Vec<Store>>,
        limit: u64,
    ) -> End {
        let (mut is_waiting, tick_length) = (false, devices.tick_length());
        while state.tick < limit {
            if self.cache.is_none() {
                self.start_if_due(tick_length);
            }
            let reason = match (&mut self.cache, self.lowered.get()) {
                (Some(cache), Some(Lowered { tick, probe }))
                    if probe.is_some() || !self.ends_at_self_jumps =>
                {
                    let watched = tick.fetch.filter(|_| self.ends_at_self_jumps);
                    cache.prepare(
                        watched.map(|(address, _)| address),
                        &state.reported,
                        tick_length,
                    );
                    let (netlist, log) = (&*self.netlist, log.as_deref_mut());
                    let context = &mut Context { netlist, state, rams, devices, log };
                    tick.banks.iter().for_each(|bank| bank.pack(&mut context.state.words));
                    let mut reason = Reason::Onward;
                    while reason == Reason::Onward && context.state.tick < limit {
                        reason = match is_waiting {
                            true => cache.any_tick(tick, Purpose::Waiting, context),
                            false => cache.advance(tick, context, limit),
                        };
                    }
                    tick.banks.iter().for_each(|bank| bank.unpack(&mut context.state.words));
                    reason
                }
                _ => Reason::Rare,
            };
            match reason {
                Reason::Output => return End::Stop(Stop::Output),
                Reason::SelfJump if self.ends_at_self_jumps => return End::SelfJump,
                Reason::Rare if state.tick < limit => {
                    match self.plain_tick(state, rams, devices, log.as_deref_mut()) {
                        Ok(rested) => is_waiting = rested,
                        Err(end) => return end,
                    }
                }
                _ => {}
            }
        }
        End::Stop(Stop::Limit)
    }

    #[cold]
    fn start_if_due(&mut self, tick_length: Option<u64>) {
        if self.engine != Engine::Plain && self.plain_ticks >= PLAIN_START {
            let cache = Cache::new(&self.netlist, &self.lowered().tick, self.engine, tick_length);
            self.cache = Some(Box::new(cache));
        }
    }

    /// Tells whether the tick changed nothing, so that the circuit is waiting for a device.
    #[inline(never)]
    fn plain_tick(
        &mut self,
        state: &mut State,
        rams: &mut [&mut [u8]],
        devices: &mut dyn Devices,
        log: Option<&mut Vec<Store>>,
    ) -> Result<bool, End> {
        let before = self.ends_at_self_jumps.then(|| self.fetch_address(state, rams));
        let start = state.tick;
        self.earlier_words.clone_from(&state.words);
        let stop = self.evaluator.step(&self.netlist, state, rams, devices);
        if state.tick > start {
            self.plain_ticks += 1;
            log.into_iter().for_each(|log| log.extend_from_slice(self.evaluator.stores()));
        }
        if let Some(stop) = stop {
            return Err(End::Stop(stop));
        }
        let rested = self.earlier_words == state.words && idle::rams_rest(self.evaluator.stores());
        if rested && !idle::depends_on_devices(&self.netlist, &self.evaluator) {
            Err(End::Idle)
        } else if before.is_some_and(|before| before == self.fetch_address(state, rams)) {
            Err(End::SelfJump)
        } else {
            Ok(rested)
        }
    }
}

/// Gives the RAMs one type, so that the engines are compiled once, and here.
#[inline]
fn lend(rams: &mut [impl AsMut<[u8]>], run: impl FnOnce(&mut [&mut [u8]]) -> End) -> End {
    let count = rams.len();
    let mut slices = rams.iter_mut().map(AsMut::as_mut);
    if count > FEW_RAMS {
        return run(&mut slices.collect::<Vec<_>>());
    }
    let mut few: [_; FEW_RAMS] = std::array::from_fn(|_| slices.next().unwrap_or_default());
    run(&mut few[..count])
}

impl Clone for Runner {
    fn clone(&self) -> Runner {
        let fresh = Runner::new(self.netlist.clone(), self.engine(), self.fetch_port);
        Runner { ends_at_self_jumps: self.ends_at_self_jumps, ..fresh }
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut runner = f.debug_struct("Runner");
        runner.field("engine", &self.engine()).field("work", &self.work()).finish_non_exhaustive()
    }
}
