//! Decides what is worth folding, keeps the code, and picks the code for the next ticks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::backend::{Engine, Work};
use super::block::{Exit, Reason};
use super::fold::{Purpose, Request, fold};
use super::interpreter::{self, Interpreter};
use super::keys::Keys;
use super::native::{self, Native, Refusal};
use super::node::Id;
use super::tick::Tick;
use super::world::World;
use crate::{Choice, Netlist};

/// How often the general code has to stand in before a block is made. By then it has taken about
/// as long as making the block will.
const PATIENCE: u32 = 4;
const NATIVE_PATIENCE: u32 = 40;
/// With fewer ticks left than this, single ticks are folded instead of whole blocks.
const FEW_TICKS: u64 = 8;
/// All code is dropped when the interpreter has this many instructions beyond the general code.
const MOST_INSTRUCTIONS: usize = 2 << 20;
/// Or when the keys have had this many values.
const MOST_PLACES: usize = 1 << 18;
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
    /// How often it has been made. Each time doubles the patience.
    made: u8,
    misses: u32,
}

impl Slot {
    /// Counts a miss, and tells whether to make the code now.
    fn is_due(&mut self, patience: u32) -> bool {
        self.misses += 1;
        self.misses >= patience << self.made.min(16)
    }
}

/// The code for one value of the keys.
#[derive(Default)]
struct Place {
    run: Slot,
    step: Slot,
}

/// Code for any tick.
#[derive(Default)]
struct Anywhere {
    interpreted: Option<Code>,
    native: Slot,
}

pub(super) struct Cache {
    keys: Keys,
    /// What the code was made for: the address that it watches for a jump to itself, and the
    /// choices that it no longer doubts.
    watched: Option<Id>,
    reported: Vec<Choice>,
    interpreter: Interpreter,
    native: Option<Native>,
    exits: Vec<Exit>,
    general: Anywhere,
    waiting: Anywhere,
    /// By the hash of the keys.
    places: FxHashMap<u64, Place>,
    /// The keys' values at each place, one after the other, if there are several keys.
    values: Vec<u64>,
    /// How often the code has outgrown its room. Each time doubles the patience.
    overflows: u32,
    pub work: Work,
}

impl Cache {
    pub fn new(netlist: &Netlist, tick: &Tick, engine: Engine) -> Cache {
        Cache {
            keys: Keys::new(netlist, tick),
            watched: None,
            reported: Vec::new(),
            interpreter: Interpreter::default(),
            native: (engine == Engine::Native).then(|| Native::new(netlist)),
            exits: vec![Exit::default()],
            general: Anywhere::default(),
            waiting: Anywhere::default(),
            places: FxHashMap::default(),
            values: Vec::new(),
            overflows: 0,
            work: Work::default(),
        }
    }

    pub fn engine(&self) -> Engine {
        if self.native.is_some() { Engine::Native } else { Engine::Interpreter }
    }

    /// Drops the code if it does not suit. Code that watches needlessly only costs time.
    #[inline]
    pub fn prepare(&mut self, watched: Option<Id>, reported: &[Choice]) {
        if watched.is_some() && self.watched.is_none() || !self.reported.iter().eq(reported) {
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
        self.places.clear();
        self.values.clear();
    }

    /// Does at least one tick, unless the next is rare or it makes code for it instead.
    #[inline]
    pub fn advance(&mut self, tick: &Tick, world: &mut World, limit: u64) -> Reason {
        let (hash, start) = (self.keys.hash(world), world.state.tick);
        let has_keys = !self.keys.list.is_empty();
        let is_long = limit - start >= FEW_TICKS && world.log.is_none();
        let Some(place) = self.places.get(&hash) else {
            self.add_place(hash, world);
            return self.any_tick(tick, Purpose::General, world);
        };
        let (purpose, slot) = match place.run.code {
            _ if is_long && u64::from(place.run.ticks) <= limit - start => {
                (Purpose::Run, place.run)
            }
            _ if has_keys => (Purpose::Step, place.step),
            _ => return self.any_tick(tick, Purpose::General, world),
        };
        if let Some(code) = slot.code {
            if purpose == Purpose::Run {
                self.link(hash, code);
            }
            let reason = self.run(code, world, limit);
            self.work.folded += world.state.tick - start;
            if world.state.tick > start || reason != Reason::Onward {
                return reason;
            }
        }
        // New code is run at once, or else the places inside it would go on to get their own.
        if self.miss(tick, hash, purpose, world) {
            return Reason::Onward;
        }
        self.any_tick(tick, Purpose::General, world)
    }

    /// Does one tick with code that assumes nothing, unless it is rare.
    pub fn any_tick(&mut self, tick: &Tick, purpose: Purpose, world: &mut World) -> Reason {
        let wants_native = self.native.is_some() && world.log.is_none();
        let native = &mut self.anywhere(purpose).native;
        if wants_native && native.code.is_none() && native.is_due(NATIVE_PATIENCE) {
            let code = self.make(tick, purpose, true, world).map(|(code, _)| code);
            self.anywhere(purpose).native.code = code;
        }
        let Anywhere { interpreted, native } = *self.anywhere(purpose);
        let code = native.code.filter(|_| wants_native).or(interpreted).unwrap_or_else(|| {
            let (code, _) = self.make(tick, purpose, false, world).expect("only a host refuses");
            *self.anywhere(purpose).interpreted.insert(code)
        });
        let start = world.state.tick;
        let reason = self.run(code, world, start + 1);
        self.work.general += world.state.tick - start;
        reason
    }

    fn anywhere(&mut self, purpose: Purpose) -> &mut Anywhere {
        if purpose == Purpose::Waiting { &mut self.waiting } else { &mut self.general }
    }

    fn link(&mut self, hash: u64, code: Code) {
        match (code, &mut self.native) {
            (Code::Interpreted(entry), _) => self.interpreter.link(hash, entry),
            (Code::Native(entry), native) => native.iter_mut().for_each(|it| it.link(hash, entry)),
        }
    }

    #[inline]
    fn run(&mut self, code: Code, world: &mut World, limit: u64) -> Reason {
        let exit = match code {
            Code::Interpreted(entry) => self.interpreter.run(entry, world, limit),
            Code::Native(entry) => {
                self.native.as_mut().expect("its code goes with it").run(entry, world, limit)
            }
        };
        let exit = &self.exits[exit as usize];
        world.state.tick -= u64::from(exit.unspent);
        for &(word, value) in &exit.words {
            world.state.words[word as usize] = value;
        }
        exit.reason
    }

    fn slot(&mut self, hash: u64, purpose: Purpose) -> &mut Slot {
        let place = self.places.entry(hash).or_default();
        if purpose == Purpose::Run { &mut place.run } else { &mut place.step }
    }

    /// Tells whether it has made the code.
    fn miss(&mut self, tick: &Tick, hash: u64, purpose: Purpose, world: &World) -> bool {
        let is_native = self.native.is_some() && purpose == Purpose::Run;
        let patience = if is_native { NATIVE_PATIENCE } else { PATIENCE } << self.overflows.min(8);
        if !self.slot(hash, purpose).is_due(patience) {
            return false;
        }
        if self.interpreter.len() > MOST_INSTRUCTIONS + 4 * tick.graph.nodes().len() {
            self.overflows += 1;
            self.clear();
        } else if let Some((code, ticks)) = self.make(tick, purpose, is_native, world) {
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
        world: &World,
    ) -> Option<(Code, u8)> {
        let request = Request { tick, keys: &self.keys, purpose, watched: self.watched };
        let block = fold(&request, world, &mut self.exits);
        self.work.blocks += 1;
        let code = match self.native.as_mut().filter(|_| is_native) {
            Some(native) => native.add(world.netlist, &block).map(Code::Native),
            None => Ok(Code::Interpreted(self.interpreter.add(world.netlist, &block))),
        };
        match code {
            Ok(code) => return Some((code, block.ticks)),
            Err(Refusal::Full) => self.overflows += 1,
            Err(Refusal::Forbidden) => self.native = None,
        }
        self.clear();
        None
    }

    #[inline(never)]
    fn add_place(&mut self, hash: u64, world: &World) {
        self.places.insert(hash, Place::default());
        let (keys, count) = (&self.keys.list, self.places.len());
        if keys.len() > 1 {
            self.values.extend(keys.iter().map(|key| world.read(key.cell)));
        }
        if count >= MOST_PLACES {
            if self.work.folded < self.work.general {
                (self.keys.list, self.keys.address) = (Vec::new(), None);
            }
            self.clear();
        } else if keys.len() > 1 && count >= FIRST_REVIEW && count.is_power_of_two() {
            self.review_keys();
        }
    }

    /// Drops the key that varies most, if the places are many for the addresses that have run.
    fn review_keys(&mut self) {
        let rows = self.values.chunks(self.keys.list.len());
        let pairs =
            |key: usize| rows.clone().map(|row| (row[0], row[key])).collect::<FxHashSet<_>>().len();
        if rows.len() > MOST_VARIANTS * pairs(0)
            && let Some(worst) = (1..self.keys.list.len()).max_by_key(|&key| pairs(key))
        {
            self.keys.list.remove(worst);
            self.clear();
        }
    }
}
