//! Runs a circuit on inputs, and reads its outputs by their ports.

use symphony_circuit::{
    Choice, Devices, Evaluator, Netlist, Op, Origin, Pin, State, Stop, Terminal, mask,
};

use super::lanes::{LANES, Lane, Lanes};
use super::port::{Joint, Joints};

/// Whether a tick can depend on those before it, or on a device.
pub fn has_memory(netlist: &Netlist) -> bool {
    let is_device = |op| matches!(op, Op::Input | Op::Time | Op::Keyboard(_));
    let remembers = |op: Op| op.is_memory() || op.is_load() || is_device(op);
    netlist.parts().iter().any(|part| remembers(part.op))
}

/// For each of a netlist's level inputs, the bits that it is given, if any.
pub fn feeds(netlist: &Netlist, joints: &Joints) -> Vec<Option<Joint>> {
    let feed = |input: &Terminal| {
        let Origin { instance, component } = netlist.parts()[input.part].origin;
        let is_it = |it: &Joint| (0, it.component, it.pin) == (instance, component, input.pin);
        joints.inputs.iter().copied().find(is_it)
    };
    netlist.level_inputs().iter().map(feed).collect()
}

/// The part of each output joint: for a probe, the memory that it is linked to.
pub fn probes(netlist: &Netlist, joints: &Joints) -> Option<Vec<Terminal>> {
    let probe = |&Joint { component, pin, .. }: &Joint| {
        let (origin, mut parts) = (Origin { instance: 0, component }, netlist.parts().iter());
        let own = netlist.component(origin);
        if own.kind.is_level_output() {
            return Some(Terminal { part: parts.position(|it| it.origin == origin)?, pin });
        }
        let link = own.links.first()?;
        let is_linked = |origin| {
            let id = |it| netlist.component(it).id;
            match netlist.enclosing(origin).last() {
                Some(custom) => (id(custom), id(origin)) == (link.target, link.inner),
                None => id(origin) == link.target,
            }
        };
        Some(Terminal {
            part: parts.position(|it| it.op.is_memory() && is_linked(it.origin))?,
            pin,
        })
    };
    joints.outputs.iter().map(probe).collect()
}

/// The pin that one of the [`probes`] reads.
pub fn probed(netlist: &Netlist, probe: Terminal) -> Pin {
    let part = &netlist.parts()[probe.part];
    if part.op.is_memory() { part.outputs[0] } else { part.inputs[probe.pin] }
}

impl Joint {
    /// Its bits of its port's value.
    pub fn of(self, value: u64) -> u64 {
        (value >> self.lowest) & mask(self.width)
    }

    /// A port's value with what this joint's pin shows. It is Z only while all of its pins are.
    pub fn add(self, port: Option<u64>, pin: Option<u64>) -> Option<u64> {
        pin.map(|it| port.unwrap_or(0) | ((it & mask(self.width)) << self.lowest)).or(port)
    }
}

/// A circuit as it runs from a reset, up to [`LANES`] ticks at a time.
pub struct Bench<'a> {
    netlist: &'a Netlist,
    feeds: Vec<Option<Joint>>,
    reads: Vec<(Joint, Pin)>,
    level_inputs: Vec<Lane>,
    engine: Engine,
    /// For each port and tick; `None` for Z.
    pub outputs: Vec<[Option<u64>; LANES]>,
    /// A bit for each tick with a short circuit.
    pub shorted: u64,
}

enum Engine {
    Lanes(Lanes),
    Plain { evaluator: Box<Evaluator>, state: State, rams: Vec<Vec<u8>> },
}

struct OneLane<'a> {
    level_inputs: &'a [Lane],
    lane: usize,
}

impl Devices for OneLane<'_> {
    fn input(&self, _: u64) -> Option<u64> {
        Some(0)
    }

    fn level_input(&self, _: u64, index: usize) -> u64 {
        self.level_inputs[index][self.lane]
    }
}

impl<'a> Bench<'a> {
    /// The netlist must have its [`probes`].
    pub fn new(netlist: &'a Netlist, joints: &Joints, ports: usize) -> Bench<'a> {
        let probes = probes(netlist, joints).expect("its pins have been matched");
        let pins = probes.into_iter().map(|probe| probed(netlist, probe));
        let engine = if has_memory(netlist) {
            let state = State { reported: Choice::AT_RUN_TIME.into(), ..State::new(netlist) };
            Engine::Plain { evaluator: Box::default(), state, rams: netlist.empty_rams() }
        } else {
            Engine::Lanes(Lanes::default())
        };
        Bench {
            netlist,
            feeds: feeds(netlist, joints),
            reads: joints.outputs.iter().copied().zip(pins).collect(),
            level_inputs: vec![[0; LANES]; netlist.level_inputs().len()],
            engine,
            outputs: vec![[None; LANES]; ports],
            shorted: 0,
        }
    }

    /// `ticks` has the value of each port in each tick.
    pub fn run(&mut self, ticks: &[Vec<u64>]) {
        let Bench { netlist, feeds, reads, level_inputs, engine, outputs, shorted } = self;
        for (lane, feed) in level_inputs.iter_mut().zip(&*feeds) {
            let Some(joint) = feed else { continue };
            lane.iter_mut().zip(ticks).for_each(|(it, tick)| *it = joint.of(tick[joint.port]));
        }
        outputs.fill([None; LANES]);
        match engine {
            Engine::Lanes(lanes) => {
                lanes.evaluate(netlist, level_inputs);
                *shorted = lanes.shorted;
                for &(joint, pin) in &*reads {
                    let (values, driven) = (lanes.pin(pin), lanes.driven[pin.net]);
                    for (lane, port) in outputs[joint.port].iter_mut().enumerate() {
                        *port =
                            joint.add(*port, ((driven >> lane) & 1 == 1).then_some(values[lane]));
                    }
                }
            }
            Engine::Plain { evaluator, state, rams } => {
                *shorted = 0;
                #[allow(
                    clippy::needless_range_loop,
                    reason = "the lane also picks inputs and a bit"
                )]
                for lane in 0..ticks.len() {
                    let stop =
                        evaluator.step(netlist, state, rams, &mut OneLane { level_inputs, lane });
                    *shorted |= u64::from(matches!(stop, Some(Stop::ShortCircuit(_)))) << lane;
                    for &(joint, pin) in &*reads {
                        let port = &mut outputs[joint.port][lane];
                        *port =
                            joint.add(*port, evaluator.net(pin.net).map(|_| evaluator.pin(pin)));
                    }
                }
            }
        }
    }

    /// Runs any number of ticks, and gives the outputs of each that has no short circuit.
    pub fn results(mut self, ticks: &[Vec<u64>]) -> Vec<Option<Vec<Option<u64>>>> {
        let mut results = Vec::with_capacity(ticks.len());
        for some in ticks.chunks(LANES) {
            self.run(some);
            results.extend((0..some.len()).map(|lane| {
                let outputs = self.outputs.iter().map(|port| port[lane]);
                (!self.is_shorted(lane)).then(|| outputs.collect())
            }));
        }
        results
    }

    pub fn is_shorted(&self, lane: usize) -> bool {
        (self.shorted >> lane) & 1 == 1
    }
}
