//! Decides what is worth folding, keeps the code, and picks the code for the next ticks.

use rustc_hash::{FxHashMap, FxHashSet};
use symphony_executable::CodeError;

use super::backend::{Engine, TickCounts};
use super::block::{Exit, Reason};
use super::context::Context;
use super::fold::{Purpose, Request, fold};
use super::interpreter::{self, Interpreter};
use super::keys::Keys;
use super::native::{self, Native};
use super::node::Id;
use super::tick::Tick;
use crate::{Choice, Netlist};

/// How often the general code has to stand in before a block is made. By then it has taken at
/// least half as long as making the block will.
const THRESHOLD: u32 = 4;
const NATIVE_THRESHOLD: u32 = 16;
/// With fewer ticks left than this, single ticks are folded instead of whole blocks.
const FEW_TICKS: u64 = 8;
/// All code is dropped when the interpreter has this many instructions beyond the general code.
const MOST_INSTRUCTIONS: usize = 2 << 20;
/// Or when the keys have had this many values.
const MOST_ENTRIES: usize = 1 << 18;
/// The keys are reviewed at this many values, and at each doubling.
const FIRST_REVIEW: usize = 512;
/// A key is dropped if there are more values than this for each of the program counter's.
const MOST_VARIANTS: usize = 8;

#[derive(Clone, Copy)]
enum Code {
    Interpreted(interpreter::Entry),
    Native(native::Entry),
}

/// Code that is made once it is missed often enough.
#[derive(Clone, Copy, Default)]
struct Slot {
    code: Option<Code>,
    ticks: u8,
    /// How often it has been made. Each time doubles the threshold.
    made: u8,
    misses: u32,
}

impl Slot {
    /// Counts a miss, and tells whether to make the code now.
    fn is_due(&mut self, threshold: u32) -> bool {
        self.misses = self.misses.saturating_add(1);
        self.misses >= threshold << self.made.min(16)
    }
}

/// The code for one value of the keys.
#[derive(Default)]
struct Specialized {
    run: Slot,
    step: Slot,
}

/// Code for any tick.
#[derive(Default)]
struct GeneralCode {
    interpreted: Option<Code>,
    native: Slot,
}

pub(super) struct Cache {
    keys: Keys,
    /// What the code was made for: the address that it watches for a jump to itself, the choices
    /// that it no longer doubts, and the clock.
    watched: Option<Id>,
    reported: Vec<Choice>,
    tick_length: Option<u64>,
    interpreter: Interpreter,
    native: Option<Native>,
    exits: Vec<Exit>,
    general: GeneralCode,
    waiting: GeneralCode,
    /// By the hash of the keys.
    specialized: FxHashMap<u64, Specialized>,
    /// Each [`Keys::place`] at which a block starts.
    starts: FxHashSet<u64>,
    /// The keys' values at each entry, one after the other, if some key may be dropped.
    values: Vec<u64>,
    /// How often the code has outgrown its room. Each time doubles the threshold.
    overflows: u32,
    /// The blocks' ticks, each times its threshold. No block is made while that is more than the ticks
    /// of general code, so folding takes a bounded share of the time however the visits fall.
    spent: u64,
    pub work: TickCounts,
}

impl Cache {
    pub fn new(netlist: &Netlist, tick: &Tick, engine: Engine, tick_length: Option<u64>) -> Cache {
        Cache {
            keys: Keys::new(netlist, tick),
            watched: None,
            reported: Vec::new(),
            tick_length,
            interpreter: Interpreter::default(),
            native: (engine == Engine::Native).then(|| Native::new(netlist)),
            exits: vec![Exit::default()],
            general: GeneralCode::default(),
            waiting: GeneralCode::default(),
            specialized: FxHashMap::default(),
            starts: FxHashSet::default(),
            values: Vec::new(),
            overflows: 0,
            spent: 0,
            work: TickCounts::default(),
        }
    }

    pub fn engine(&self) -> Engine {
        if self.native.is_some() { Engine::Native } else { Engine::Interpreter }
    }

    /// Drops the code if it does not suit. Code that watches needlessly only costs time, and a clock
    /// that has changed its pace is not relied on again.
    #[inline]
    pub fn prepare(&mut self, watched: Option<Id>, reported: &[Choice], tick_length: Option<u64>) {
        if self.tick_length.take_if(|length| Some(*length) != tick_length).is_some()
            || watched.is_some() && self.watched.is_none()
            || !self.reported.iter().eq(reported)
        {
            (self.watched, self.reported) = (watched, reported.to_vec());
            self.clear();
        }
    }

    #[cold]
    fn clear(&mut self) {
        self.interpreter = Interpreter::default();
        self.native.iter_mut().for_each(Native::clear);
        self.exits.truncate(1);
        (self.general, self.waiting) = Default::default();
        self.specialized.clear();
        self.starts.clear();
        self.values.clear();
    }

    /// Does at least one tick, unless the next is rare or it makes code for it instead.
    #[inline]
    pub fn advance(&mut self, tick: &Tick, context: &mut Context, limit: u64) -> Reason {
        let (hash, start) = (self.keys.hash(self.keys.values(context)), context.state.tick);
        let has_keys = !self.keys.list.is_empty();
        let is_long = limit - start >= FEW_TICKS && context.log.is_none();
        let thresholds = [Purpose::Run, Purpose::Step].map(|purpose| self.threshold(purpose));
        let Some(entry) = self.specialized.get_mut(&hash) else {
            self.add_entry(hash, context);
            return self.any_tick(tick, Purpose::General, context);
        };
        let (purpose, mut slot, threshold) = match entry.run.ticks {
            ticks if is_long && u64::from(ticks) <= limit - start => {
                (Purpose::Run, &mut entry.run, thresholds[0])
            }
            _ if has_keys => (Purpose::Step, &mut entry.step, thresholds[1]),
            _ => return self.any_tick(tick, Purpose::General, context),
        };
        if let Some(code) = slot.code {
            if purpose == Purpose::Run {
                self.link(hash, code);
            }
            let reason = self.run(code, context, limit);
            self.work.folded += context.state.tick - start;
            if context.state.tick > start || reason != Reason::Onward {
                return reason;
            }
            slot = self.slot(hash, purpose);
        }
        // New code is run at once, or else the ticks inside it would go on to get their own.
        if slot.is_due(threshold)
            && self.spent <= self.work.general
            && self.specialize(tick, hash, purpose, context)
        {
            return Reason::Onward;
        }
        self.any_tick(tick, Purpose::General, context)
    }

    fn is_native(&self, purpose: Purpose) -> bool {
        self.native.is_some() && purpose == Purpose::Run
    }

    fn threshold(&self, purpose: Purpose) -> u32 {
        (if self.is_native(purpose) { NATIVE_THRESHOLD } else { THRESHOLD })
            << self.overflows.min(8)
    }

    /// Does one tick with code that assumes nothing, unless it is rare.
    pub fn any_tick(&mut self, tick: &Tick, purpose: Purpose, context: &mut Context) -> Reason {
        let wants_native = self.native.is_some() && context.log.is_none();
        let native = &mut self.anywhere(purpose).native;
        if wants_native && native.code.is_none() && native.is_due(NATIVE_THRESHOLD) {
            let code = self.make(tick, purpose, true, context).map(|(code, _)| code);
            self.anywhere(purpose).native.code = code;
        }
        let GeneralCode { interpreted, native } = *self.anywhere(purpose);
        let code = native.code.filter(|_| wants_native).or(interpreted).unwrap_or_else(|| {
            let (code, _) = self.make(tick, purpose, false, context).expect("only a host refuses");
            *self.anywhere(purpose).interpreted.insert(code)
        });
        let start = context.state.tick;
        let reason = self.run(code, context, start + 1);
        self.work.general += context.state.tick - start;
        reason
    }

    fn anywhere(&mut self, purpose: Purpose) -> &mut GeneralCode {
        if purpose == Purpose::Waiting { &mut self.waiting } else { &mut self.general }
    }

    fn link(&mut self, hash: u64, code: Code) {
        match (code, &mut self.native) {
            (Code::Interpreted(entry), _) => self.interpreter.link(hash, entry),
            (Code::Native(entry), native) => native.iter_mut().for_each(|it| it.link(hash, entry)),
        }
    }

    #[inline]
    fn run(&mut self, code: Code, context: &mut Context, limit: u64) -> Reason {
        let exit = match code {
            Code::Interpreted(entry) => self.interpreter.run(entry, context, limit),
            Code::Native(entry) => {
                self.native.as_mut().expect("its code goes with it").run(entry, context, limit)
            }
        };
        let exit = &self.exits[exit as usize];
        context.state.tick -= u64::from(exit.unspent);
        for &(word, value) in &exit.words {
            context.state.words[word as usize] = value;
        }
        exit.reason
    }

    fn slot(&mut self, hash: u64, purpose: Purpose) -> &mut Slot {
        let entry = self.specialized.entry(hash).or_default();
        if purpose == Purpose::Run { &mut entry.run } else { &mut entry.step }
    }

    /// Tells whether it has made the code.
    #[inline(never)]
    fn specialize(&mut self, tick: &Tick, hash: u64, purpose: Purpose, context: &Context) -> bool {
        let is_native = self.is_native(purpose);
        if self.interpreter.len() > MOST_INSTRUCTIONS + 4 * tick.graph.nodes().len() {
            self.overflows += 1;
            self.clear();
        } else if let Some((code, ticks)) = self.make(tick, purpose, is_native, context) {
            self.spent += u64::from(ticks) * u64::from(self.threshold(purpose));
            if purpose == Purpose::Run {
                self.starts.insert(self.keys.place(&Vec::from_iter(self.keys.values(context))));
            }
            let slot = self.slot(hash, purpose);
            *slot = Slot { code: Some(code), ticks, made: slot.made.saturating_add(1), misses: 0 };
            return true;
        }
        false
    }

    /// The code and its ticks. If there is no room for it, all code is dropped instead.
    #[inline(never)]
    fn make(
        &mut self,
        tick: &Tick,
        purpose: Purpose,
        is_native: bool,
        context: &Context,
    ) -> Option<(Code, u8)> {
        let often = self.threshold(purpose) / 2;
        let visits = &|hash| Some(self.specialized.get(&hash)?.run.misses).filter(|&n| n >= often);
        let Cache { ref keys, watched, tick_length, ref starts, .. } = *self;
        let request = Request { tick, keys, purpose, watched, tick_length, starts, visits };
        let (block, passed) = fold(&request, context, &mut self.exits);
        // The visits to what is inside have paid for this block, and count toward no other.
        for hash in passed {
            self.specialized.entry(hash).and_modify(|entry| entry.run.misses = 0);
        }
        self.work.blocks += 1;
        let code = match self.native.as_mut().filter(|_| is_native) {
            Some(native) => native.add(context.netlist, &block).map(Code::Native),
            None => Ok(Code::Interpreted(self.interpreter.add(context.netlist, &block))),
        };
        match code {
            Ok(code) => return Some((code, block.ticks)),
            Err(CodeError::Full) => self.overflows += 1,
            Err(CodeError::Forbidden) => self.native = None,
        }
        self.clear();
        None
    }

    #[inline(never)]
    fn add_entry(&mut self, hash: u64, context: &Context) {
        self.specialized.insert(hash, Specialized::default());
        let (count, may_drop) =
            (self.specialized.len(), self.keys.list.len() > self.keys.counter().len());
        if may_drop {
            self.values.extend(self.keys.values(context));
        }
        // A program that is wired in has fewer places than the tick has nodes, and comes back to them.
        let is_no_program = self.keys.fetch.is_none()
            && count >= FIRST_REVIEW.max(self.keys.is_code.len())
            && self.work.general + self.work.folded < 2 * count as u64;
        if count >= MOST_ENTRIES || is_no_program {
            if self.work.folded < self.work.general {
                self.keys = Keys::default();
            }
            self.clear();
        } else if may_drop && count >= FIRST_REVIEW && count.is_power_of_two() {
            self.review_keys();
        }
    }

    /// Drops the key that varies most, if the entries are many for the places that have run. The
    /// program counter stays whole.
    fn review_keys(&mut self) {
        let (rows, keys) = (self.values.chunks(self.keys.list.len()), &self.keys);
        let pairs = |key: usize| {
            rows.clone().map(|row| (keys.place(row), row[key])).collect::<FxHashSet<_>>().len()
        };
        if rows.len() > MOST_VARIANTS * pairs(0)
            && let Some(worst) =
                (keys.counter().len()..keys.list.len()).max_by_key(|&key| pairs(key))
        {
            self.keys.list.remove(worst);
            self.clear();
        }
    }
}
