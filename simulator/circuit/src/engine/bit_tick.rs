//! A tick's graph as gates, so that what is proved of a circuit is what the engines run.

use std::collections::BTreeMap;

use super::node::{Access, DeviceRead, DeviceWrite, Id, KEY_WAITING, Node, Operator, bit_length};
use super::tick::{Tick, Write};
use crate::bits::{Bit, Logic, Memory, Word, bit, constant, cut, swap_bytes};
use crate::{Netlist, Pin};

/// The most gates that a [`Logic`] is filled with.
const MOST_GATES: usize = 1 << 20;
/// The most bits that may vary in the address of a load, and of a store, if a RAM's bytes are to be
/// part of the state.
const LOAD_BITS: usize = 12;
const STORE_BITS: usize = 8;

/// Why a tick cannot be made of gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    /// It takes too many.
    Logic,
    /// A RAM's ports reach too many bytes.
    Ram,
}

/// Adds a netlist's tick to a [`Logic`], for any state and any inputs.
///
/// The state is a row of bits, all 0 after a reset. It has the registers, and the bytes that a tick
/// can change in each RAM for which no [`Memory`] stands.
pub struct BitTick<'a> {
    netlist: &'a Netlist,
    tick: Tick,
    /// What each RAM starts with, before its zeros.
    contents: Vec<&'a [u8]>,
    /// For each RAM, the addresses of the bytes that are in the state.
    stored: Vec<Vec<usize>>,
}

/// What the devices give in a tick. An input is always there.
#[derive(Clone, Default)]
pub struct Given {
    /// For each of [`Netlist::level_inputs`]; those that are left out are 0.
    pub level_inputs: Vec<Word>,
    /// The next input.
    pub input: Word,
    /// The time in nanoseconds.
    pub time: Word,
    /// Whether a key event is waiting, and that event.
    pub key: Option<(Bit, Word)>,
}

/// What a part sends to a device, if it is enabled.
pub struct Sent {
    /// Its enable.
    pub enable: Bit,
    /// For a screen, which one, and the number of the setting.
    pub setting: Option<(usize, Word)>,
    /// The output, or the setting's value.
    pub value: Word,
}

/// All that happens in a tick, unless it has a short circuit.
pub struct Outcome<'a> {
    of: &'a BitTick<'a>,
    /// Of each node.
    values: Vec<Word>,
    /// For each RAM, its bytes that are in the state.
    bytes: Vec<BTreeMap<usize, Word>>,
    /// The state after it.
    pub next: Word,
    /// Each thing that would be a short circuit.
    pub shorts: Vec<Bit>,
    /// Whether it takes the input.
    pub takes_input: Bit,
    /// Whether it takes the key event.
    pub takes_key: Bit,
    /// In the order of the parts.
    pub sent: Vec<Sent>,
}

/// A [`Memory`] for some of the RAMs, each with its index.
type Memories = [(usize, Memory)];

impl<'a> BitTick<'a> {
    /// A [`Memory`] is to stand for each of the `large` RAMs. `contents` gives the first bytes of
    /// the others.
    pub fn new(
        netlist: &'a Netlist,
        large: &[usize],
        contents: impl Fn(usize) -> &'a [u8],
    ) -> Result<BitTick<'a>, TooLarge> {
        let rams = 0..netlist.rams.len();
        let mut it = BitTick {
            netlist,
            tick: Tick::new(netlist, None),
            contents: rams.clone().map(contents).collect(),
            stored: vec![Vec::new(); rams.len()],
        };
        if it.tick.stores.iter().any(|store| !large.contains(&(store.access.ram as usize))) {
            it.stored = it.reached_by_stores(large)?;
        }
        Ok(it)
    }

    fn reached_by_stores(&self, large: &[usize]) -> Result<Vec<Vec<usize>>, TooLarge> {
        let (logic, rams) = (&mut Logic::with_seed(0), &self.netlist.rams);
        let given = Given {
            level_inputs: self.netlist.level_inputs.iter().map(|_| logic.inputs(64)).collect(),
            input: logic.inputs(64),
            time: logic.inputs(64),
            key: Some((logic.input(), logic.inputs(KEY_WAITING.into()))),
        };
        let state = logic.inputs(self.state_bits());
        let mut memories = Vec::from_iter(rams.iter().map(Memory::new).enumerate());
        let outcome = self.apply(logic, &state, &given, &mut memories)?;
        let mut stored = vec![Vec::new(); rams.len()];
        for &Write { access, enable, address, .. } in &self.tick.stores {
            let ram = access.ram as usize;
            if !large.contains(&ram) && outcome.flag(enable) != Bit::FALSE {
                let address = self.wrapped(ram, outcome.value(address), STORE_BITS)?;
                let reach = |(start, _)| rams[ram].reach(start as u64, access.width());
                stored[ram].extend(logic.decode(&address).into_iter().flat_map(reach));
                stored[ram].sort_unstable();
                stored[ram].dedup();
            }
        }
        Ok(stored)
    }

    /// The bits of an address that matter, if no more than `most` of them vary.
    fn wrapped(&self, ram: usize, address: &[Bit], most: usize) -> Result<Word, TooLarge> {
        let address = cut(address, bit_length(self.netlist.rams[ram].address_mask()).into());
        let varying = address.iter().filter(|it| it.gate() != Bit::FALSE.gate()).count();
        if varying <= most { Ok(address) } else { Err(TooLarge::Ram) }
    }

    fn width(&self, id: Id) -> usize {
        bit_length(self.tick.graph.ones(id)).into()
    }

    /// The length of the state.
    pub fn state_bits(&self) -> usize {
        let words: usize = self.tick.updates.iter().map(|it| self.width(it.current)).sum();
        words + 8 * self.stored.iter().map(Vec::len).sum::<usize>()
    }

    fn first_byte(&self, ram: usize, address: usize) -> Word {
        let contents = self.contents[ram].get(address);
        let byte = contents.filter(|_| address < self.netlist.rams[ram].size);
        cut(&constant(byte.copied().unwrap_or(0).into()), 8)
    }

    /// Adds one tick. Its stores are written to `memories`.
    pub fn apply(
        &self,
        logic: &mut Logic,
        state: &[Bit],
        given: &Given,
        memories: &mut Memories,
    ) -> Result<Outcome<'_>, TooLarge> {
        let Tick { graph, updates, stores, .. } = &self.tick;
        let mut outcome = self.start(logic, state);
        let ports = self.netlist.parts.iter().enumerate().filter(|(_, part)| part.op.is_load());
        let (mut ports, mut stores) = (ports, stores.iter().peekable());
        for id in graph.ids() {
            let mut value = match graph.node(id) {
                Node::Word(_) => continue,
                Node::Load { access, address } => {
                    let (index, port) = ports.next().expect("each load is a port's");
                    while let Some(store) = stores.next_if(|it| (it.part as usize) < index) {
                        outcome.store(logic, store, memories);
                    }
                    match bit(&outcome.pin(port.inputs[0]), 0) {
                        Bit::FALSE => Word::new(),
                        _ => outcome.load(logic, access, address, memories)?,
                    }
                }
                Node::DeviceRead { device_read, .. } => given.read(logic, device_read),
                node => outcome.compute(logic, node),
            };
            value.truncate(self.width(id));
            outcome.values[id.index()] = value;
            if logic.gates().len() > MOST_GATES {
                return Err(TooLarge::Logic);
            }
        }
        stores.for_each(|store| outcome.store(logic, store, memories));
        for update in updates {
            let (new, old) = (outcome.value(update.value), outcome.value(update.current));
            let next = logic.select(outcome.flag(update.enable), new, old);
            outcome.next.extend(cut(&next, self.width(update.current)));
        }
        for (ram, bytes) in outcome.bytes.iter().enumerate() {
            for (&address, byte) in bytes {
                outcome.next.extend(logic.bitwise(
                    byte,
                    &self.first_byte(ram, address),
                    Logic::xor,
                ));
            }
        }
        outcome.add_effects();
        Ok(outcome)
    }

    /// With the state in its places. It has a RAM's byte as the difference from the first.
    fn start(&self, logic: &mut Logic, state: &[Bit]) -> Outcome<'_> {
        let mut rest = state.iter().copied();
        let mut take = |bits: usize| Word::from_iter(rest.by_ref().take(bits));
        let mut values = vec![Word::new(); self.tick.graph.nodes().len()];
        for update in &self.tick.updates {
            values[update.current.index()] = take(self.width(update.current));
        }
        let mut bytes = vec![BTreeMap::new(); self.stored.len()];
        for (ram, addresses) in self.stored.iter().enumerate() {
            for &address in addresses {
                let byte = logic.bitwise(&take(8), &self.first_byte(ram, address), Logic::xor);
                bytes[ram].insert(address, byte);
            }
        }
        let (next, shorts, sent) = (Word::new(), Vec::new(), Vec::new());
        let (takes_input, takes_key) = (Bit::FALSE, Bit::FALSE);
        Outcome { of: self, values, bytes, next, shorts, takes_input, takes_key, sent }
    }
}

impl Given {
    fn read(&self, logic: &mut Logic, device_read: DeviceRead) -> Word {
        match device_read {
            DeviceRead::Time => self.time.clone(),
            DeviceRead::Key { .. } => {
                self.key.as_ref().map_or(Word::new(), |(is_waiting, event)| {
                    let event = [cut(event, KEY_WAITING.into()), vec![Bit::TRUE]].concat();
                    logic.select(*is_waiting, &event, &[])
                })
            }
            DeviceRead::HasInput => vec![Bit::TRUE],
            DeviceRead::Input => self.input.clone(),
            DeviceRead::LevelInput(index) => {
                self.level_inputs.get(index as usize).cloned().unwrap_or_default()
            }
        }
    }
}

/// Turns a port's number into its bytes in the order of their addresses, or those into the number.
fn reordered(access: Access, word: &[Bit]) -> Word {
    let bytes = usize::from(access.bytes);
    if access.little_endian { cut(word, 8 * bytes) } else { swap_bytes(word, bytes) }
}

impl Outcome<'_> {
    /// What a pin sees: its net cut to its width, with Z as 0.
    pub fn pin(&self, pin: Pin) -> Word {
        cut(self.value(self.of.tick.nets[pin.net].value), pin.width.into())
    }

    /// Whether a net is not Z.
    pub fn is_driven(&self, net: usize) -> Bit {
        self.flag(self.of.tick.nets[net].driven)
    }

    /// Bytes of a RAM for which no [`Memory`] stands, the first of them lowest.
    pub fn bytes(&self, ram: usize, start: usize, count: usize) -> Word {
        let byte = |address| match self.bytes[ram].get(&address) {
            Some(byte) => byte.clone(),
            None => self.of.first_byte(ram, address),
        };
        (start..start + count).flat_map(byte).collect()
    }

    fn value(&self, id: Id) -> &[Bit] {
        &self.values[id.index()]
    }

    fn flag(&self, id: Id) -> Bit {
        bit(self.value(id), 0)
    }

    fn load(
        &self,
        logic: &mut Logic,
        access: Access,
        address: Id,
        memories: &mut Memories,
    ) -> Result<Word, TooLarge> {
        let (ram, count, address) = (access.ram as usize, access.bytes.into(), self.value(address));
        let bytes = match memories.iter_mut().find(|(index, _)| *index == ram) {
            Some((_, memory)) => memory.read(logic, address, count),
            None if self.bytes[ram].is_empty() && self.of.contents[ram].is_empty() => Word::new(),
            None => {
                let address = self.of.wrapped(ram, address, LOAD_BITS)?;
                logic.look_up(&address, &|start| self.bytes(ram, start, count))
            }
        };
        Ok(reordered(access, &bytes))
    }

    fn store(&mut self, logic: &mut Logic, store: &Write, memories: &mut Memories) {
        let (ram, enable) = (store.access.ram as usize, self.flag(store.enable));
        let (address, bits) =
            (self.value(store.address), reordered(store.access, self.value(store.value)));
        if let Some((_, memory)) = memories.iter_mut().find(|(index, _)| *index == ram) {
            return memory.write(enable, address, bits);
        }
        let address = cut(address, bit_length(self.of.netlist.rams[ram].address_mask()).into());
        let lines = if enable == Bit::FALSE { Vec::new() } else { logic.decode(&address) };
        for (start, line) in lines {
            let is_hit = logic.and(enable, line);
            for (&at, byte) in self.bytes[ram].range_mut(start..start + bits.len() / 8) {
                *byte = logic.select(is_hit, &bits[8 * (at - start)..][..8], byte);
            }
        }
    }

    fn add_effects(&mut self) {
        let tick = &self.of.tick;
        self.shorts = tick.shorts.iter().map(|&it| self.flag(it)).collect();
        for action in &tick.device_writes {
            let enable = self.flag(action.enable);
            let [a, b] = [action.a, action.b].map(|it| self.value(it).to_vec());
            match action.device_write {
                DeviceWrite::TakeKey => self.takes_key = enable,
                DeviceWrite::TakeInput => self.takes_input = enable,
                DeviceWrite::Output => self.sent.push(Sent { enable, setting: None, value: a }),
                DeviceWrite::Screen(screen) => {
                    self.sent.push(Sent { enable, setting: Some((screen as usize, a)), value: b });
                }
            }
        }
    }

    fn compute(&self, logic: &mut Logic, node: Node) -> Word {
        match node {
            Node::Constant(value) => constant(value),
            Node::Opaque(of) => self.value(of).to_vec(),
            Node::Field { of, rotation, mask } => {
                let moved = |place: u8| match mask >> place & 1 {
                    1 => bit(self.value(of), usize::from(place.wrapping_sub(rotation) % 64)),
                    _ => Bit::FALSE,
                };
                (0..bit_length(mask)).map(moved).collect()
            }
            Node::Select { condition, yes, no } => {
                logic.select(self.flag(condition), self.value(yes), self.value(no))
            }
            Node::Binary { operator: Operator::Add, width, a, b } => {
                let [a, b, carry] = self
                    .addends(width, a, b)
                    .or(self.addends(width, b, a))
                    .unwrap_or([a, b, Id::ZERO]);
                logic.add(width.into(), self.value(a), self.value(b), self.flag(carry))
            }
            Node::Binary { operator, width, a, b } => {
                binary(logic, operator, width.into(), self.value(a), self.value(b))
            }
            _ => unreachable!("a tick's graph holds no {node:?}"),
        }
    }

    /// A sum plus one bit is a single adder with a carry in, which has the carries that gates have.
    fn addends(&self, width: u8, sum: Id, carry: Id) -> Option<[Id; 3]> {
        let graph = &self.of.tick.graph;
        let Node::Binary { operator: Operator::Add, width: wider, a, b } = graph.node(sum) else {
            return None;
        };
        (wider >= width && graph.ones(carry) == 1).then_some([a, b, carry])
    }
}

fn binary(logic: &mut Logic, operator: Operator, width: usize, a: &[Bit], b: &[Bit]) -> Word {
    let count = &b[..b.len().min(6)];
    match operator {
        Operator::And => logic.bitwise(a, b, Logic::and),
        Operator::Or => logic.bitwise(a, b, Logic::or),
        Operator::Xor => logic.bitwise(a, b, Logic::xor),
        Operator::Add => logic.add(width, a, b, Bit::FALSE),
        Operator::Subtract => logic.subtract(width, a, b),
        Operator::Multiply => logic.multiply(width, a, b),
        Operator::Divide | Operator::Modulo => {
            let [quotient, remainder] = logic.divide(a, b);
            if operator == Operator::Divide { quotient } else { remainder }
        }
        Operator::ShiftLeft => logic.shift_left(width, a, count),
        Operator::ShiftRight => logic.shift_right(a, count, Bit::FALSE),
        Operator::ShiftSigned => logic.shift_right(&cut(a, width), count, bit(a, width - 1)),
        Operator::Equal => vec![logic.equal(a, b)],
        Operator::Less => vec![logic.less(a, b)],
        Operator::LessSigned => vec![logic.less_signed(width, a, b)],
        Operator::Length => logic.length(a),
    }
}
