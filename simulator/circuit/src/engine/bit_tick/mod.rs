//! A tick's graph as gates, so that what is proved of a circuit is what the engines run.

mod rams;
mod values;

pub use self::rams::Rams;
use self::values::Values;
use super::node::{DeviceRead, DeviceWrite, KEY_WAITING, Node};
use super::tick::{Tick, Write};
use crate::bits::{Bit, Logic, Memory, Word, cut};
use crate::{Netlist, Pin};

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
    watched: Vec<Pin>,
    /// As they are after a reset.
    rams: Rams<'a>,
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
    /// Whether a key event is waiting.
    pub has_key: Bit,
    /// That event.
    pub key: Word,
}

/// What a pin sees.
#[derive(Clone, Default)]
pub struct Reading {
    /// With Z as 0.
    pub value: Word,
    /// Whether it is not Z.
    pub is_driven: Bit,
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
    /// Of each pin that is watched.
    pub readings: Vec<Reading>,
    /// Each thing that would be a short circuit.
    pub shorts: Vec<Bit>,
    /// Whether it takes the input.
    pub takes_input: Bit,
    /// Whether it takes the key event.
    pub takes_key: Bit,
    /// In the order of the parts.
    pub sent: Vec<Sent>,
    /// The state after it.
    pub next: Word,
    /// The RAMs after it.
    pub rams: Rams<'a>,
}

/// A [`Memory`] for some of the RAMs, each with its index.
type Memories = [(usize, Memory)];

/// The values of a store's enable, address and number.
struct Stored {
    enable: Bit,
    address: Word,
    value: Word,
}

impl<'a> BitTick<'a> {
    /// A [`Memory`] is to stand for each of the `large` RAMs. `contents` gives the first bytes of
    /// the others.
    pub fn new(
        netlist: &'a Netlist,
        watched: Vec<Pin>,
        large: &[usize],
        contents: impl Fn(usize) -> &'a [u8],
    ) -> Result<BitTick<'a>, TooLarge> {
        let rams = Rams::new(&netlist.rams, contents);
        let mut it = BitTick { netlist, tick: Tick::new(netlist, None), watched, rams };
        it.rams = it.rams_in_state(large)?;
        Ok(it)
    }

    /// With every byte that a store can reach, whatever the tick reads.
    fn rams_in_state(&self, large: &[usize]) -> Result<Rams<'a>, TooLarge> {
        let (logic, mut rams) = (&mut Logic::with_seed(0), self.rams.clone());
        let given = Given {
            level_inputs: self.netlist.level_inputs.iter().map(|_| logic.inputs(64)).collect(),
            input: logic.inputs(64),
            time: logic.inputs(64),
            has_key: logic.input(),
            key: logic.inputs(KEY_WAITING.into()),
        };
        let state = logic.inputs(self.state_bits());
        let mut values = self.start(logic, &state, &given).0;
        for &load in &self.tick.loads {
            values.set(load, logic.inputs(values::width(&self.tick.graph, load)));
        }
        for store in self.tick.stores.iter().filter(|it| !large.contains(&(it.access.ram as usize)))
        {
            rams.add_to_state(store.access, &values.stored(logic, store)?, logic)?;
        }
        Ok(rams)
    }

    /// The length of the state.
    pub fn state_bits(&self) -> usize {
        let words = self.tick.updates.iter().map(|it| values::width(&self.tick.graph, it.current));
        words.sum::<usize>() + self.rams.state_bits()
    }

    /// With the state and the devices' values in their places.
    fn start(&self, logic: &mut Logic, mut state: &[Bit], given: &Given) -> (Values<'_>, Rams<'a>) {
        let (graph, mut values) = (&self.tick.graph, Values::new(&self.tick.graph));
        for update in &self.tick.updates {
            let (word, rest) = state.split_at(values::width(graph, update.current));
            values.set(update.current, word.to_vec());
            state = rest;
        }
        for id in graph.ids() {
            if let Node::DeviceRead { device_read, .. } = graph.node(id) {
                values.set(id, given.read(logic, device_read));
            }
        }
        (values, self.rams.with_state(state))
    }

    /// Adds one tick. Its stores to the large RAMs are written to `memories`.
    pub fn apply(
        &self,
        logic: &mut Logic,
        state: &[Bit],
        given: &Given,
        memories: &mut Memories,
    ) -> Result<Outcome<'a>, TooLarge> {
        let (mut values, mut rams) = self.start(logic, state, given);
        self.run_ports(logic, &mut values, &mut rams, memories)?;
        let mut next = Word::new();
        for update in &self.tick.updates {
            let enable = values.flag(logic, update.enable)?;
            let (new, old) = (values.of(logic, update.value)?, values.of(logic, update.current)?);
            next.extend(cut(&logic.select(enable, &new, &old), old.len()));
        }
        next.extend(rams.state());
        let readings = self.watched.iter().map(|&pin| self.read(logic, &mut values, pin));
        let readings = readings.collect::<Result<_, _>>()?;
        let shorts = self.tick.shorts.iter().map(|&it| values.flag(logic, it));
        let shorts = shorts.collect::<Result<_, _>>()?;
        let (mut takes_input, mut takes_key, mut sent) = (Bit::FALSE, Bit::FALSE, Vec::new());
        for action in &self.tick.device_writes {
            let enable = values.flag(logic, action.enable)?;
            let (a, b) = (values.of(logic, action.a)?, values.of(logic, action.b)?);
            match action.device_write {
                DeviceWrite::TakeKey => takes_key = enable,
                DeviceWrite::TakeInput => takes_input = enable,
                DeviceWrite::Output => sent.push(Sent { enable, setting: None, value: a }),
                DeviceWrite::Screen(screen) => {
                    sent.push(Sent { enable, setting: Some((screen as usize, a)), value: b });
                }
            }
        }
        Ok(Outcome { readings, shorts, takes_input, takes_key, sent, next, rams })
    }

    fn read(&self, logic: &mut Logic, values: &mut Values, pin: Pin) -> Result<Reading, TooLarge> {
        let bus = self.tick.nets[pin.net];
        let value = cut(&values.of(logic, bus.value)?, pin.width.into());
        Ok(Reading { value, is_driven: values.flag(logic, bus.driven)? })
    }

    /// Does the loads and the stores in the order of their parts. So a load sees every store above
    /// it, even one that it overlaps only in part, which the engines leave to the plain evaluator.
    fn run_ports(
        &self,
        logic: &mut Logic,
        values: &mut Values,
        rams: &mut Rams,
        memories: &mut Memories,
    ) -> Result<(), TooLarge> {
        let (mut loads, mut stores) = (self.tick.loads.iter(), self.tick.stores.iter().peekable());
        for (index, part) in self.netlist.parts.iter().enumerate() {
            if let Some(store) = stores.next_if(|it| it.part as usize == index) {
                rams.store(store.access, &values.stored(logic, store)?, logic, memories);
            } else if part.op.is_load() {
                let id = *loads.next().expect("each port has its load");
                let Node::Load { access, address } = self.tick.graph.node(id) else {
                    unreachable!("a load is a load")
                };
                let loaded = match self.read(logic, values, part.inputs[0])?.value[..] {
                    [Bit::FALSE] => Word::new(),
                    _ => rams.load(access, &values.of(logic, address)?, logic, memories)?,
                };
                values.set(id, loaded);
            }
        }
        Ok(())
    }
}

impl Values<'_> {
    fn stored(&mut self, logic: &mut Logic, store: &Write) -> Result<Stored, TooLarge> {
        let (enable, address) = (self.flag(logic, store.enable)?, self.of(logic, store.address)?);
        Ok(Stored { enable, address, value: self.of(logic, store.value)? })
    }
}

impl Given {
    fn read(&self, logic: &mut Logic, device_read: DeviceRead) -> Word {
        match device_read {
            DeviceRead::Time => self.time.clone(),
            DeviceRead::Key { .. } => {
                let event = [cut(&self.key, KEY_WAITING.into()), vec![Bit::TRUE]].concat();
                logic.select(self.has_key, &event, &[])
            }
            DeviceRead::HasInput => vec![Bit::TRUE],
            DeviceRead::Input => self.input.clone(),
            DeviceRead::LevelInput(index) => {
                self.level_inputs.get(index as usize).cloned().unwrap_or_default()
            }
        }
    }
}
