//! One tick of a netlist as a graph: values that change nothing, and then the effects.

mod bank;
mod need;
mod words;

pub(super) use self::bank::Bank;
use super::arithmetic::{add, binary, fits, unary};
use super::graph::Graph;
use super::node::{Access, DeviceRead, DeviceWrite, Id, KEY_WAITING, Node, Operator};
use crate::{Choice, Netlist, Op, Part, Pin, mask};

/// A load is worked out from at most this many stores of the same tick.
const MOST_FORWARDED_STORES: usize = 8;

pub(super) struct Tick {
    pub graph: Graph,
    /// When the tick has to be left to the plain evaluator.
    pub rare: Id,
    pub updates: Vec<Update>,
    pub stores: Vec<Write>,
    pub device_writes: Vec<Action>,
    pub doubts: Vec<Doubt>,
    /// The [`Node::Load`] of each load port.
    pub loads: Vec<Id>,
    /// The fetch port's address, and its load.
    pub fetch: Option<(Id, Id)>,
    /// The registers that share a word. It has one update, and they have none of their own.
    pub banks: Vec<Bank>,
    /// For proofs, as it is first made: every net, and each condition that is a short circuit.
    pub nets: Vec<Bus>,
    pub shorts: Vec<Id>,
}

/// What a word of the state becomes.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub word: u32,
    /// Its [`Node::Word`].
    pub current: Id,
    pub enable: Id,
    pub value: Id,
}

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub access: Access,
    pub part: u32,
    pub enable: Id,
    pub address: Id,
    pub value: Id,
}

#[derive(Clone, Copy)]
pub(super) struct Action {
    pub device_write: DeviceWrite,
    pub enable: Id,
    pub a: Id,
    pub b: Id,
}

/// A result that rests on an open choice when `met` holds.
#[derive(Clone, Copy)]
pub(super) struct Doubt {
    pub choice: Choice,
    pub result: Id,
    pub met: Id,
}

impl Tick {
    /// Component by component, and with every device read in every tick.
    pub fn new(netlist: &Netlist, fetch_port: Option<usize>) -> Tick {
        let tick = Tick {
            graph: Graph::with_capacity(2 * netlist.parts.len()),
            rare: Id::ZERO,
            updates: Vec::new(),
            stores: Vec::new(),
            device_writes: Vec::new(),
            doubts: Vec::new(),
            loads: Vec::new(),
            fetch: None,
            banks: Vec::new(),
            nets: Vec::new(),
            shorts: Vec::new(),
        };
        let mut lowering = Lowering {
            netlist,
            fetch_port,
            tick,
            nets: vec![Bus { driven: Id::ZERO, value: Id::ZERO }; netlist.nets.len()],
            memories: Vec::new(),
            stores: vec![Vec::new(); netlist.rams.len()],
            storing: vec![Id::ZERO; netlist.rams.len()],
            device_reads: Vec::new(),
            takes: [Id::ZERO; 2],
        };
        for (index, part) in netlist.parts.iter().enumerate() {
            lowering.part(index, part);
        }
        lowering.finish()
    }

    /// With single bits packed into words, and devices read only when they are needed.
    pub fn optimized(mut self) -> Tick {
        words::pack(&mut self);
        need::gate(&mut self);
        self
    }

    /// The operations that it takes with nothing folded.
    pub fn cost(&self) -> usize {
        cost(&self.graph, self.roots(), self.updates.len())
    }

    /// Every node that it names.
    fn roots(&self) -> Vec<Id> {
        let mut roots = vec![self.rare];
        roots.extend(self.updates.iter().flat_map(|it| [it.current, it.enable, it.value]));
        roots.extend(self.stores.iter().flat_map(|it| [it.enable, it.address, it.value]));
        roots.extend(self.device_writes.iter().flat_map(|it| [it.enable, it.a, it.b]));
        roots.extend(self.doubts.iter().flat_map(|it| [it.result, it.met]));
        roots.extend(self.fetch.iter().map(|(address, _)| address).chain(&self.loads));
        roots
    }

    /// Replaces each of those.
    fn rename(&mut self, new: impl Fn(Id) -> Id) {
        let rename = |ids: &mut [&mut Id]| ids.iter_mut().for_each(|id| **id = new(**id));
        self.rare = new(self.rare);
        for Update { current, enable, value, .. } in &mut self.updates {
            rename(&mut [current, enable, value]);
        }
        for Write { enable, address, value, .. } in &mut self.stores {
            rename(&mut [enable, address, value]);
        }
        for Action { enable, a, b, .. } in &mut self.device_writes {
            rename(&mut [enable, a, b]);
        }
        for Doubt { result, met, .. } in &mut self.doubts {
            rename(&mut [result, met]);
        }
        self.loads.iter_mut().for_each(|load| *load = new(*load));
        self.fetch = self.fetch.map(|(address, load)| (new(address), new(load)));
    }
}

/// The operations that the roots take, and those that store so many words.
fn cost(graph: &Graph, roots: Vec<Id>, updates: usize) -> usize {
    let is_live = graph.cone(roots);
    let is_operation = |&id: &Id| is_live[id.index()] && graph.as_constant(id).is_none();
    graph.ids().filter(is_operation).count() + updates
}

/// What the drivers so far have put on a net.
#[derive(Clone, Copy)]
pub(super) struct Bus {
    pub driven: Id,
    pub value: Id,
}

struct Lowering<'a> {
    netlist: &'a Netlist,
    fetch_port: Option<usize>,
    tick: Tick,
    nets: Vec<Bus>,
    /// Each memory, its word and the word's value.
    memories: Vec<(&'a Part, u32, Id)>,
    /// For each RAM, the stores so far, and whether any of them is enabled.
    stores: Vec<Vec<Write>>,
    storing: Vec<Id>,
    device_reads: Vec<(DeviceRead, Id)>,
    /// Whether a key is taken, and an input.
    takes: [Id; 2],
}

impl<'a> Lowering<'a> {
    fn pin(&mut self, pin: Pin) -> Id {
        self.tick.graph.cut(self.nets[pin.net].value, pin.width)
    }

    fn inputs(&mut self, part: &Part) -> [Id; 3] {
        [0, 1, 2].map(|n| part.inputs.get(n).map_or(Id::ZERO, |&pin| self.pin(pin)))
    }

    fn rare_if(&mut self, condition: Id) {
        self.tick.rare = self.tick.graph.or(self.tick.rare, condition);
    }

    fn drive(&mut self, pin: Pin, value: Id) {
        self.drive_if(Id::ONE, pin, value);
    }

    fn drive_if(&mut self, enable: Id, pin: Pin, value: Id) {
        let (graph, bus) = (&mut self.tick.graph, self.nets[pin.net]);
        let value = graph.cut(value, pin.width);
        let value = graph.select(enable, value, Id::ZERO);
        self.nets[pin.net] =
            Bus { driven: graph.or(bus.driven, enable), value: graph.or(bus.value, value) };
        let contested = graph.and(bus.driven, enable);
        if contested != Id::ZERO {
            let agree = graph.equal(bus.value, value);
            let differ = graph.not(agree);
            let short = graph.select(contested, differ, Id::ZERO);
            self.tick.shorts.push(short);
            self.rare_if(short);
        }
    }

    fn word(&mut self, word: u32, width: u8) -> Id {
        self.tick.graph.push(Node::Word(word), mask(width))
    }

    fn device_read(&mut self, device_read: DeviceRead, width: u8) -> Id {
        if let Some(&(_, id)) = self.device_reads.iter().find(|(known, _)| *known == device_read) {
            return id;
        }
        let id = self
            .tick
            .graph
            .push(Node::DeviceRead { device_read, tick: 0, enable: Id::ONE }, mask(width));
        if !matches!(device_read, DeviceRead::LevelInput(_)) {
            self.device_reads.push((device_read, id));
        }
        id
    }

    fn part(&mut self, index: usize, part: &'a Part) {
        let width = part.width;
        if let Op::Delay(word) | Op::Register(word) | Op::Counter(word) = part.op {
            let current = self.word(word, width);
            self.memories.push((part, word, current));
            return self.drive(part.outputs[0], current);
        }
        let [a, b, c] = self.inputs(part);
        let graph = &mut self.tick.graph;
        let result = match part.op {
            Op::Constant(value) => graph.constant(value),
            Op::Buffer => a,
            Op::Unary(op) => unary(graph, op, width, a),
            Op::Binary(op) => {
                let result = binary(graph, op, width, a, b);
                if part.inputs.len() == 3 { binary(graph, op, width, result, c) } else { result }
            }
            Op::Add => {
                let (sum, carry) = add(graph, width, a, b, c);
                self.drive(part.outputs[1], carry);
                sum
            }
            Op::Mux => graph.select(a, c, b),
            Op::Index(shift) if shift < 0 => graph.raise(a, shift.unsigned_abs().into(), 64),
            Op::Index(shift) => graph.bits(a, shift.unsigned_abs().into(), 64),
            Op::Join => {
                let (mut whole, mut place) = (Id::ZERO, 0);
                for &pin in &part.inputs {
                    let field = self.pin(pin);
                    let field = self.tick.graph.raise(field, place, 64);
                    whole = self.tick.graph.or(whole, field);
                    place += u32::from(pin.width);
                }
                whole
            }
            Op::Time => self.device_read(DeviceRead::Time, 64),
            _ => return self.other(index, part, [a, b, c]),
        };
        let result = match part.op.choice(width) {
            Some(choice) => self.doubt(choice, width, b, result),
            None => result,
        };
        self.drive(part.outputs[0], result);
    }

    /// The parts that have no single output, or one that can be Z.
    fn other(&mut self, index: usize, part: &Part, [a, b, c]: [Id; 3]) {
        let (width, outputs) = (part.width, part.outputs.iter().copied());
        match part.op {
            Op::Switch => self.drive_if(a, part.outputs[0], b),
            Op::Decode => {
                let enabled = self.tick.graph.not(b);
                for (number, pin) in (0..).zip(outputs) {
                    let chosen = self.tick.graph.with_constant(Operator::Equal, 64, a, number);
                    let chosen = self.tick.graph.and(enabled, chosen);
                    self.drive(pin, chosen);
                }
            }
            Op::Split => {
                let mut place = 0;
                for pin in outputs {
                    let field = self.tick.graph.bits(a, place, pin.width);
                    self.drive(pin, field);
                    place += u32::from(pin.width);
                }
            }
            Op::Load(ram) => {
                let value = self.load(index, ram, width, a, b);
                self.drive_if(a, part.outputs[0], value);
            }
            Op::DelayedLoad { ram, word, depth } => {
                let value = self.load(index, ram, width, a, b);
                let value = self.tick.graph.select(a, value, Id::ZERO);
                let mut stages: Vec<Id> = (0..2 * depth)
                    .map(|n| self.word(word + n, if n % 2 == 0 { 1 } else { width }))
                    .collect();
                stages.extend([a, value]);
                for (word, three) in (word..).zip(stages.windows(3)) {
                    let (current, value) = (three[0], three[2]);
                    self.tick.updates.push(Update { word, current, enable: Id::ONE, value });
                }
                self.drive_if(stages[0], part.outputs[0], stages[1]);
            }
            Op::Store(ram) => {
                let (access, part) = (self.access(ram, width), index as u32);
                let (ram, value) = (ram as usize, self.tick.graph.cut(c, width));
                let store = Write { access, part, enable: a, address: b, value };
                self.tick.stores.push(store);
                self.stores[ram].push(store);
                self.storing[ram] = self.tick.graph.or(self.storing[ram], a);
            }
            Op::Input => {
                let (there, value) = (
                    self.device_read(DeviceRead::HasInput, 1),
                    self.device_read(DeviceRead::Input, 64),
                );
                let missing = self.tick.graph.not(there);
                let missed = self.tick.graph.select(a, missing, Id::ZERO);
                self.rare_if(missed);
                self.takes[1] = self.tick.graph.or(self.takes[1], a);
                self.drive_if(a, part.outputs[0], value);
            }
            Op::Keyboard(mode) => {
                let event = self.device_read(DeviceRead::key(mode), KEY_WAITING + 1);
                let graph = &mut self.tick.graph;
                let read = graph.select(a, event, Id::ZERO);
                let taken = graph.bits(read, KEY_WAITING.into(), 1);
                self.takes[0] = graph.or(self.takes[0], taken);
                let waiting = graph.bits(event, KEY_WAITING.into(), 1);
                let values = [waiting, graph.bits(read, 8, 8), graph.cut(read, KEY_WAITING)];
                outputs.zip(values).for_each(|(pin, value)| self.drive(pin, value));
            }
            Op::LevelInput(first) => {
                for (number, pin) in (first..).zip(outputs) {
                    let value = self.device_read(DeviceRead::LevelInput(number), 64);
                    self.drive(pin, value);
                }
            }
            Op::Output => {
                self.tick.device_writes.push(Action {
                    device_write: DeviceWrite::Output,
                    enable: a,
                    a: b,
                    b: Id::ZERO,
                });
            }
            Op::Screen(screen) => {
                self.tick.device_writes.push(Action {
                    device_write: DeviceWrite::Screen(screen),
                    enable: a,
                    a: b,
                    b: c,
                });
            }
            Op::Halt => self.rare_if(a),
            Op::Inert => {}
            op => unreachable!("{op:?} has one output that always drives"),
        }
    }

    fn doubt(&mut self, choice: Choice, width: u8, count: Id, result: Id) -> Id {
        let graph = &mut self.tick.graph;
        let is_short = graph.with_constant(Operator::Less, 64, count, width.into());
        let met = graph.not(is_short);
        if met == Id::ZERO {
            return result;
        }
        let result = graph.push(Node::Opaque(result), mask(width));
        self.tick.doubts.push(Doubt { choice, result, met });
        result
    }

    fn access(&self, ram: u32, width: u8) -> Access {
        let little_endian = self.netlist.rams[ram as usize].little_endian;
        Access { ram, bytes: width.div_ceil(8), little_endian }
    }

    /// Stores wait for the end of the tick, so a load below one takes the value from it directly.
    /// If they overlap only in part, the tick is rare.
    fn load(&mut self, part: usize, ram: u32, width: u8, enable: Id, address: Id) -> Id {
        let (access, ram) = (self.access(ram, width), ram as usize);
        let (graph, info) = (&mut self.tick.graph, &self.netlist.rams[ram]);
        let mut value = graph.push(Node::Load { access, address }, mask(access.width()));
        self.tick.loads.push(value);
        if self.fetch_port == Some(part) {
            self.tick.fetch = Some((address, value));
        }
        let stores = &self.stores[ram];
        if stores.is_empty() {
            return graph.cut(value, width);
        }
        let mut clash = Id::ZERO;
        if stores.len() > MOST_FORWARDED_STORES {
            clash = self.storing[ram];
        } else {
            let start = graph.field(address, 0, info.address_mask());
            let inside = fits(graph, info, access, start);
            for store in stores {
                let stored = graph.field(store.address, 0, info.address_mask());
                let mut whole = Id::ZERO;
                if store.access == access {
                    let same = graph.equal(start, stored);
                    whole = graph.and(same, inside);
                    let hit = graph.and(store.enable, whole);
                    value = graph.select(hit, store.value, value);
                }
                let last = u64::from(access.bytes) - 1;
                let end = graph.with_constant(Operator::Add, 64, start, last);
                let distance = graph.binary(Operator::Subtract, 64, end, stored);
                let reach = last + u64::from(store.access.bytes);
                let overlap = graph.with_constant(Operator::Less, 64, distance, reach);
                let partly = graph.xor(overlap, whole);
                let partly = graph.select(store.enable, partly, Id::ZERO);
                clash = graph.or(clash, partly);
            }
        }
        let clash = graph.select(enable, clash, Id::ZERO);
        let value = graph.push(Node::Opaque(value), mask(access.width()));
        self.rare_if(clash);
        self.tick.graph.cut(value, width)
    }

    fn finish(mut self) -> Tick {
        for (part, word, current) in std::mem::take(&mut self.memories) {
            let [a, b, _] = self.inputs(part);
            let graph = &mut self.tick.graph;
            let (enable, value) = match part.op {
                Op::Delay(_) => (Id::ONE, a),
                Op::Register(_) => (a, b),
                _ => {
                    let next = graph.binary(Operator::Add, part.width, current, Id::ONE);
                    (Id::ONE, graph.select(a, b, next))
                }
            };
            let value = graph.cut(value, part.width);
            self.tick.updates.push(Update { word, current, enable, value });
        }
        let takes = [DeviceWrite::TakeKey, DeviceWrite::TakeInput].into_iter().zip(self.takes);
        let takes = takes.map(|(device_write, enable)| Action {
            device_write,
            enable,
            a: Id::ZERO,
            b: Id::ZERO,
        });
        self.tick.device_writes.splice(..0, takes);
        Tick { nets: self.nets, ..self.tick }
    }
}
