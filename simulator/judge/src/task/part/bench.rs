//! Runs a circuit tick by tick, and reads its outputs by their ports.

use symphony_circuit::{
    Choice, Devices, Evaluator, Netlist, Op, Origin, Pin, State, Stop, Terminal, mask,
};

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

/// What the outputs are in a tick, with `None` for Z; `None` for a short circuit.
pub type Outputs = Option<Vec<Option<u64>>>;

/// A circuit with its pins joined to ports.
pub struct Wiring<'a> {
    pub netlist: &'a Netlist,
    /// As [`feeds`] gives them.
    pub feeds: Vec<Option<Joint>>,
    /// Each output joint, with the pin that it reads.
    pub reads: Vec<(Joint, Pin)>,
    /// The number of output ports.
    pub ports: usize,
}

impl<'a> Wiring<'a> {
    /// The netlist must have its [`probes`].
    pub fn new(netlist: &'a Netlist, joints: &Joints, ports: usize) -> Wiring<'a> {
        let probes = probes(netlist, joints).expect("its pins have been matched");
        let pins = probes.into_iter().map(|probe| probed(netlist, probe));
        let reads = joints.outputs.iter().copied().zip(pins).collect();
        Wiring { netlist, feeds: feeds(netlist, joints), reads, ports }
    }

    /// Runs from a reset. Each call is a tick, with the value of each input port.
    pub fn run(self) -> impl FnMut(&[u64]) -> Outputs {
        let Wiring { netlist, feeds, reads, ports } = self;
        let mut state = State { reported: Choice::AT_RUN_TIME.into(), ..State::new(netlist) };
        let (mut evaluator, mut rams) = (Evaluator::new(), netlist.empty_rams());
        move |inputs| {
            let devices = &mut Fed { feeds: &feeds, inputs };
            let stop = evaluator.step(netlist, &mut state, &mut rams, devices);
            let mut outputs = vec![None; ports];
            for &(joint, pin) in &reads {
                let value = evaluator.net(pin.net).map(|_| evaluator.pin(pin));
                outputs[joint.port] = joint.add(outputs[joint.port], value);
            }
            (!matches!(stop, Some(Stop::ShortCircuit(_)))).then_some(outputs)
        }
    }

    /// The outputs in each of these ticks from a reset.
    pub fn results(self, ticks: &[Vec<u64>]) -> Vec<Outputs> {
        ticks.iter().map(Vec::as_slice).map(self.run()).collect()
    }
}

struct Fed<'a> {
    feeds: &'a [Option<Joint>],
    inputs: &'a [u64],
}

impl Devices for Fed<'_> {
    fn input(&self, _: u64) -> Option<u64> {
        Some(0)
    }

    fn level_input(&self, _: u64, index: usize) -> u64 {
        self.feeds[index].map_or(0, |joint| joint.of(self.inputs[joint.port]))
    }
}
