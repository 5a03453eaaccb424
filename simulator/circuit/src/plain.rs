//! The plain evaluator, which goes part by part and defines what a tick does.
//!
//! It first works a tick out without changing anything, and then carries out its effects.

use std::mem::replace;
use std::ops::Range;

use crate::{Choice, Devices, Netlist, Op, Part, Pin, ShortCircuit, State, Stop, Terminal, mask};

/// Runs a netlist slowly, and shows everything that happens in a tick.
///
/// It keeps nothing that a later tick depends on, and does not borrow the netlist, so one evaluator
/// serves any netlists and states in turn.
#[derive(Clone, Debug, Default)]
pub struct Evaluator {
    /// They hold in every tick until they are changed. At most one for a part, in the parts' order.
    pub forces: Vec<Force>,
    /// Each net's value, with Z as 0.
    values: Vec<u64>,
    driven: Vec<bool>,
    /// The parts that read their inputs at the end of the tick.
    memories: Vec<usize>,
    effects: Effects,
    /// The first reason why the tick cannot be done.
    obstacle: Option<Obstacle>,
    /// What each driver of a net with several drivers gave.
    contested: Vec<(Terminal, u64)>,
    /// The open choices that were met, each with the first part to meet it.
    met: Vec<(Choice, usize)>,
}

/// A value that a part reads in place of one of its nets, to see what would follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Force {
    /// The part.
    pub part: usize,
    /// The net.
    pub net: usize,
    /// `None` for Z.
    pub value: Option<u64>,
}

/// Bytes that a tick stores in a RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Store {
    /// The store port.
    pub part: usize,
    /// The RAM.
    pub ram: usize,
    /// The first byte's address, wrapped.
    pub address: usize,
    /// The port's width in bits.
    pub width: u8,
    /// The value on the port.
    pub value: u64,
    length: usize,
    old: [u8; 8],
    new: [u8; 8],
}

impl Store {
    /// `old` gives the bytes in a range of the RAM, then zeros.
    #[inline]
    pub(crate) fn new(
        netlist: &Netlist,
        (part, ram): (usize, usize),
        (address, value): (u64, u64),
        old: impl FnOnce(Range<usize>) -> [u8; 8],
    ) -> Store {
        let (info, width) = (&netlist.rams[ram], netlist.parts[part].width);
        let reach = info.reach(address, width);
        let (address, length) = (reach.start, reach.len());
        let (old, new) = (old(reach), info.encode(value, width));
        Store { part, ram, address, width, value, length, old, new }
    }

    /// The bytes that were there. Those past the RAM's end are left out.
    pub fn old_bytes(&self) -> &[u8] {
        &self.old[..self.length]
    }

    /// The bytes that replace them.
    pub fn new_bytes(&self) -> &[u8] {
        &self.new[..self.length]
    }
}

/// Everything that a tick does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Effects {
    words: Vec<u64>,
    stores: Vec<Store>,
    sent: Vec<Sent>,
    takes_key: bool,
    takes_input: bool,
    halt: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sent {
    Output(u64),
    Setting { screen: usize, number: u8, value: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Obstacle {
    NoInput,
    Short { net: usize },
}

/// All that a tick reads.
struct TickInputs<'a, B, D: ?Sized> {
    netlist: &'a Netlist,
    state: &'a State,
    rams: &'a [B],
    devices: &'a D,
}

impl Evaluator {
    /// An evaluator that has seen no tick.
    pub fn new() -> Evaluator {
        Evaluator::default()
    }

    /// Runs until `state.tick` reaches `limit`, or a stop.
    ///
    /// # Panics
    /// If the state, or the number or sizes of the RAMs, are not this netlist's.
    pub fn run(
        &mut self,
        netlist: &Netlist,
        state: &mut State,
        rams: &mut [impl AsRef<[u8]> + AsMut<[u8]>],
        devices: &mut (impl Devices + ?Sized),
        limit: u64,
    ) -> Stop {
        while state.tick < limit {
            if let Some(stop) = self.step(netlist, state, rams, devices) {
                return stop;
            }
        }
        Stop::Limit
    }

    /// Does one tick, unless it stops before it.
    pub fn step(
        &mut self,
        netlist: &Netlist,
        state: &mut State,
        rams: &mut [impl AsRef<[u8]> + AsMut<[u8]>],
        devices: &mut (impl Devices + ?Sized),
    ) -> Option<Stop> {
        if let Some(stop) = self.preview(netlist, state, rams, devices) {
            return Some(stop);
        }
        if let Some((choice, part)) =
            self.deciding_choice(&TickInputs { netlist, state, rams, devices })
        {
            state.reported.push(choice);
            return Some(Stop::Choice { choice, part });
        }
        let (effects, tick) = (&self.effects, state.tick);
        state.tick += 1;
        state.words.copy_from_slice(&effects.words);
        for store in &effects.stores {
            rams[store.ram].as_mut()[store.address..][..store.length]
                .copy_from_slice(store.new_bytes());
        }
        if effects.takes_key {
            devices.take_key(tick);
        }
        if effects.takes_input {
            devices.take_input(tick);
        }
        let mut stop = None;
        for &sent in &effects.sent {
            match sent {
                Sent::Output(value) => {
                    devices.output(tick, value);
                    stop = Some(Stop::Output);
                }
                Sent::Setting { screen, number, value } => {
                    devices.screen(tick, screen, number, value)
                }
            }
        }
        let text = |part: usize| netlist.component(netlist.parts[part].origin).text.clone();
        effects.halt.map(|part| Stop::Halt { part, text: text(part) }).or(stop)
    }

    /// Works out the coming tick's nets and stores, and changes nothing.
    ///
    /// Gives the lack of input or the short circuit that would stop it. The nets are worked out even
    /// so: a missing input is 0, and a shorted net is the OR of its drivers.
    pub fn preview(
        &mut self,
        netlist: &Netlist,
        state: &State,
        rams: &[impl AsRef<[u8]>],
        devices: &(impl Devices + ?Sized),
    ) -> Option<Stop> {
        self.work_out(&TickInputs { netlist, state, rams, devices }, None);
        Some(match self.obstacle? {
            Obstacle::NoInput => Stop::NeedsInput,
            Obstacle::Short { net } => {
                let mut drivers = self.contested.clone();
                drivers.retain(|(driver, _)| {
                    netlist.parts[driver.part].outputs[driver.pin].net == net
                });
                Stop::ShortCircuit(ShortCircuit { tick: state.tick, net, drivers })
            }
        })
    }

    /// Works out only the nets whose [`Netlist::sources`] these parts are, as a preview does.
    pub fn preview_sources(
        &mut self,
        netlist: &Netlist,
        parts: &[usize],
        state: &State,
        rams: &[&[u8]],
        devices: &dyn Devices,
    ) {
        let given = &TickInputs { netlist, state, rams, devices };
        self.begin(netlist, state);
        parts.iter().for_each(|&index| self.evaluate(given, index, &netlist.parts[index], None));
    }

    /// A net's value in the tick last done or previewed, or `None` for Z.
    pub fn net(&self, net: usize) -> Option<u64> {
        self.driven.get(net)?.then(|| self.values[net])
    }

    /// What a pin saw in that tick: its net cut to its width, with Z as 0.
    #[inline]
    pub fn pin(&self, pin: Pin) -> u64 {
        self.values.get(pin.net).map_or(0, |value| value & mask(pin.width))
    }

    /// What a part saw on one of its pins in that tick, with any force; `None` for Z.
    pub fn seen_by(&self, part: usize, pin: Pin) -> Option<u64> {
        let force = self.forces.iter().find(|it| (it.part, it.net) == (part, pin.net));
        Some(force.map_or(self.net(pin.net), |it| it.value)? & mask(pin.width))
    }

    /// The stores of that tick, in order.
    pub fn stores(&self) -> &[Store] {
        &self.effects.stores
    }

    /// The state's words after that tick.
    pub fn next_words(&self) -> &[u64] {
        &self.effects.words
    }

    /// The first choice met in this tick for which another result would change the tick's effects.
    fn deciding_choice<B: AsRef<[u8]>, D: Devices + ?Sized>(
        &self,
        given: &TickInputs<B, D>,
    ) -> Option<(Choice, usize)> {
        self.met.iter().copied().find(|&(choice, _)| {
            let mut other = Evaluator::new();
            other.work_out(given, Some(choice));
            other.effects != self.effects || other.obstacle != self.obstacle
        })
    }

    fn begin(&mut self, netlist: &Netlist, state: &State) {
        self.values.clear();
        self.values.resize(netlist.nets.len(), 0);
        self.driven.clear();
        self.driven.resize(netlist.nets.len(), false);
        self.memories.clear();
        self.contested.clear();
        self.met.clear();
        self.obstacle = None;
        let effects = &mut self.effects;
        effects.words.clone_from(&state.words);
        effects.stores.clear();
        effects.sent.clear();
        (effects.takes_key, effects.takes_input, effects.halt) = (false, false, None);
    }

    /// Every part that meets the `doubted` choice gives the complement of its result.
    fn work_out<B: AsRef<[u8]>, D: Devices + ?Sized>(
        &mut self,
        given: &TickInputs<B, D>,
        doubted: Option<Choice>,
    ) {
        let netlist = given.netlist;
        self.begin(netlist, given.state);
        let (mut forces_done, mut force) = (0, self.forces.first().copied());
        for (index, part) in netlist.parts.iter().enumerate() {
            let mut own = None;
            if let Some(Force { net, value, .. }) = force.filter(|it| it.part == index) {
                forces_done += 1;
                force = self.forces.get(forces_done).copied();
                // A memory reads its inputs later.
                if !part.op.is_memory() {
                    own = Some((net, replace(&mut self.values[net], value.unwrap_or(0))));
                }
            }
            self.evaluate(given, index, part, doubted);
            if let Some((net, value)) = own {
                self.values[net] = value;
            }
        }
        for &index in &self.memories {
            let part = &netlist.parts[index];
            let input = |n: usize| self.seen_by(index, part.inputs[n]).unwrap_or(0);
            let (word, value) = match part.op {
                Op::Delay(word) => (word, input(0)),
                Op::Register(word) | Op::Counter(word) if input(0) == 1 => (word, input(1)),
                Op::Counter(word) => (word, given.state.words[word as usize].wrapping_add(1)),
                _ => continue,
            };
            self.effects.words[word as usize] = value & mask(part.width);
        }
    }

    #[inline(always)]
    fn evaluate<B: AsRef<[u8]>, D: Devices + ?Sized>(
        &mut self,
        given: &TickInputs<B, D>,
        index: usize,
        part: &Part,
        doubted: Option<Choice>,
    ) {
        let TickInputs { netlist, state, devices, .. } = *given;
        let (inputs, outputs, width) = (&*part.inputs, &*part.outputs, part.width);
        // Most parts of a large circuit are gates with two inputs.
        if let (Op::Binary(op), &[a, b], None) = (part.op, inputs, part.op.choice(width)) {
            let result = op.apply(width, self.pin(a), self.pin(b));
            return self.drive(netlist, Terminal { part: index, pin: 0 }, outputs[0], result);
        }
        let (a, b, c) = (self.input(inputs, 0), self.input(inputs, 1), self.input(inputs, 2));
        let mut doubt = 0;
        if b >= width.into()
            && let Some(choice) = part.op.choice(width)
            && !state.reported.contains(&choice)
        {
            if self.met.iter().all(|&(known, _)| known != choice) {
                self.met.push((choice, index));
            }
            doubt = if doubted == Some(choice) { u64::MAX } else { 0 };
        }
        // A closure would not be inlined in the profile that players run from a checkout.
        macro_rules! drive {
            ($pin:expr, $value:expr) => {
                self.drive(netlist, Terminal { part: index, pin: $pin }, outputs[$pin], $value)
            };
        }
        match part.op {
            Op::Constant(value) => drive!(0, value),
            Op::Buffer => drive!(0, a),
            Op::Unary(op) => drive!(0, op.apply(width, a)),
            Op::Binary(op) if inputs.len() == 3 => {
                drive!(0, op.apply(width, op.apply(width, a, b), c));
            }
            Op::Binary(op) => drive!(0, op.apply(width, a, b) ^ doubt),
            Op::Add => {
                let sum = u128::from(a) + u128::from(b) + u128::from(c);
                drive!(0, sum as u64);
                drive!(1, (sum >> width) as u64);
            }
            Op::Switch if a == 1 => drive!(0, b),
            Op::Mux => drive!(0, if a == 1 { c } else { b }),
            Op::Decode => {
                for (pin, _) in outputs.iter().enumerate() {
                    drive!(pin, u64::from(b == 0 && a == pin as u64));
                }
            }
            Op::Split => {
                let mut rest = a;
                for (pin, field) in outputs.iter().enumerate() {
                    drive!(pin, rest);
                    rest = rest.unbounded_shr(field.width.into());
                }
            }
            Op::Join => {
                let below =
                    |high: u64, &pin: &Pin| high.unbounded_shl(pin.width.into()) | self.pin(pin);
                let whole = inputs.iter().rev().fold(0, below);
                drive!(0, whole);
            }
            Op::Index(shift) => drive!(0, if shift < 0 { a << -shift } else { a >> shift }),
            Op::Delay(word) | Op::Register(word) | Op::Counter(word) => {
                self.memories.push(index);
                drive!(0, state.words[word as usize]);
            }
            Op::Load(ram) if a == 1 => drive!(0, self.load(given, ram as usize, b, width)),
            Op::DelayedLoad { ram, word, depth } => {
                let read = [a, if a == 1 { self.load(given, ram as usize, b, width) } else { 0 }];
                let pipeline = &mut self.effects.words[word as usize..][..2 * depth as usize];
                let (is_ready, value) = (pipeline[0] == 1, pipeline[1]);
                pipeline[..2].copy_from_slice(&read);
                pipeline.rotate_left(2);
                if is_ready {
                    drive!(0, value);
                }
            }
            Op::Store(ram) if a == 1 => {
                let ram = ram as usize;
                let old = |reach| self.bytes(given, ram, reach);
                self.effects.stores.push(Store::new(netlist, (index, ram), (b, c), old));
            }
            Op::Input if a == 1 => {
                self.effects.takes_input = true;
                let value = devices.input(state.tick);
                if value.is_none() {
                    self.obstacle.get_or_insert(Obstacle::NoInput);
                }
                drive!(0, value.unwrap_or(0));
            }
            Op::Output if a == 1 => self.effects.sent.push(Sent::Output(b)),
            Op::Screen(screen) if a == 1 => {
                let (screen, number) = (screen as usize, b.min(7) as u8);
                self.effects.sent.push(Sent::Setting { screen, number, value: c });
            }
            Op::Time => drive!(0, devices.time(state.tick)),
            Op::Keyboard(mode) => {
                let waiting = devices.key(state.tick, mode);
                let read = waiting.filter(|_| a == 1);
                self.effects.takes_key |= read.is_some();
                let event = u64::from(read.unwrap_or(0));
                drive!(0, waiting.is_some().into());
                drive!(1, event >> 8);
                drive!(2, event);
            }
            Op::Halt if a == 1 => _ = self.effects.halt.get_or_insert(index),
            Op::LevelInput(first) => {
                for (pin, _) in outputs.iter().enumerate() {
                    drive!(pin, devices.level_input(state.tick, first as usize + pin));
                }
            }
            // Not enabled.
            Op::Switch | Op::Load(_) | Op::Store(_) | Op::Input | Op::Output | Op::Screen(_) => {}
            Op::Halt | Op::Inert => {}
        }
    }

    /// 0 for an input that the part lacks.
    #[inline(always)]
    fn input(&self, inputs: &[Pin], pin: usize) -> u64 {
        match inputs.get(pin) {
            Some(pin) => self.values[pin.net] & mask(pin.width),
            None => 0,
        }
    }

    #[inline(always)]
    fn drive(&mut self, netlist: &Netlist, driver: Terminal, Pin { net, width }: Pin, value: u64) {
        let value = value & mask(width);
        if netlist.nets[net].drivers.len() > 1 {
            self.contested.push((driver, value));
            if self.driven[net] && self.values[net] != value {
                self.obstacle.get_or_insert(Obstacle::Short { net });
            }
        }
        self.driven[net] = true;
        self.values[net] |= value;
    }

    fn load<B: AsRef<[u8]>, D: ?Sized>(
        &self,
        given: &TickInputs<B, D>,
        ram: usize,
        address: u64,
        width: u8,
    ) -> u64 {
        let info = &given.netlist.rams[ram];
        info.decode(&self.bytes(given, ram, info.reach(address, width)), width)
    }

    /// Up to 8 bytes of a RAM as this tick's stores so far have left them, then zeros.
    fn bytes<B: AsRef<[u8]>, D: ?Sized>(
        &self,
        given: &TickInputs<B, D>,
        ram: usize,
        reach: Range<usize>,
    ) -> [u8; 8] {
        let mut bytes = [0; 8];
        bytes[..reach.len()].copy_from_slice(&given.rams[ram].as_ref()[reach.clone()]);
        for store in self.effects.stores.iter().filter(|store| store.ram == ram) {
            for (address, &byte) in (store.address..).zip(store.new_bytes()) {
                if reach.contains(&address) {
                    bytes[address - reach.start] = byte;
                }
            }
        }
        bytes
    }
}
