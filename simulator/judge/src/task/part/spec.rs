//! What a part should do: its ports, a circuit that is right, and the inputs to try.

use fastrand::Rng;
use symphony_circuit::{Component, ComponentKind, Netlist, mask};
use symphony_files::printable;

use super::bench::{Wiring, has_memory};
use super::levels::{Given, RULES, Rule};
use super::port::{Edge, Joints, Port, Side, ZRule};
use super::sketch;
use crate::campaign::{Level, Random};

/// The most bits of input for which every input is tried.
const FEW_BITS: u32 = 20;
const RANDOM_TICKS: u64 = 1 << 16;
/// A narrower word would not hold an opcode.
const NARROWEST: u8 = 4;

pub struct Spec {
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub reference: Netlist,
    joints: Joints,
    /// The circuit of [`Rule::confine`], whose outputs are the inputs again.
    confiner: Option<(Netlist, Joints)>,
    /// `None` if the reference is a player's.
    pub rule: Option<&'static Rule>,
    /// The width of its words.
    pub width: u8,
    /// Whether that is not the level's.
    pub is_scaled: bool,
}

/// A series of inputs, one for each tick from a reset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    Game,
    /// Every input.
    Every,
    /// Corner cases and random ones, the same each time.
    Random,
}

fn level_port(locked: &Component) -> Port {
    let pins = locked.kind.pins().count() as u8;
    let has_width = locked.kind.has_width() || pins == 0;
    Port {
        label: locked.label.clone(),
        width: locked.width.filter(|_| has_width).map_or(pins, |bits| bits as u8),
        is_split: pins > 1,
        locked: Some(locked.clone()),
        z: ZRule::Exact,
    }
}

/// For a circuit whose pins are the ports, in their order.
fn joints(netlist: &Netlist, inputs: &[Port], outputs: &[Port]) -> Joints {
    let joints = |side, ports: &[Port]| {
        let edges = Edge::all(netlist, side);
        let pairs = edges.iter().zip(ports).enumerate();
        pairs.flat_map(|(index, (edge, port))| edge.joints(index, port)).collect()
    };
    Joints { inputs: joints(Side::Inputs, inputs), outputs: joints(Side::Outputs, outputs) }
}

impl Spec {
    /// For words of `width` bits, where that makes sense, and else for the level's own.
    pub fn of_level(level: &Level, width: Option<u8>) -> Spec {
        let rule = RULES.iter().find(|rule| rule.id == level.id).expect("a part has a rule");
        let (locked, labels) = (level.locked(), rule.pins.split_once(" -> ").unwrap_or_default());
        let [mut inputs, mut outputs] = <[&str; 2]>::from(labels).map(|labels| {
            let components =
                labels.split(", ").flat_map(|label| locked.iter().find(|it| it.label == label));
            components.map(level_port).collect::<Vec<Port>>()
        });
        let own = inputs.iter().map(|port| port.width).max().unwrap_or(0);
        let width = width.filter(|&it| rule.is_scalable && it >= NARROWEST).unwrap_or(own);
        for port in inputs.iter_mut().chain(&mut outputs) {
            if port.width == own {
                port.width = width;
            } else if port.label == "Shift" {
                port.width = width.next_power_of_two().ilog2() as u8;
            }
            if rule.z_as_zero == Some(&port.label) {
                port.z = ZRule::AsZero;
            }
        }
        let reference = sketch::netlist(&inputs, &outputs, rule.function);
        let confiner = rule.confine.map(|function| {
            let netlist = sketch::netlist(&inputs, &inputs, function);
            let joints = joints(&netlist, &inputs, &inputs);
            (netlist, joints)
        });
        Spec {
            confiner,
            rule: Some(rule),
            width,
            is_scaled: width != own,
            ..Spec::new(inputs, outputs, reference)
        }
    }

    /// To behave as this circuit does.
    pub fn like(reference: Netlist) -> Spec {
        let port = |edge: Edge| {
            let place = &edge.place;
            let label = match place.label.trim() {
                "" => format!("the {} at {}", place.kind, place.position),
                label => printable(label),
            };
            // A custom component's output lets all of its net through.
            let width = if place.kind == ComponentKind::OUTPUT { 64 } else { edge.width() };
            Port { label, width, is_split: edge.widths.len() > 1, locked: None, z: ZRule::Alike }
        };
        let ports = |side| Edge::all(&reference, side).into_iter().map(port).collect();
        Spec::new(ports(Side::Inputs), ports(Side::Outputs), reference)
    }

    fn new(inputs: Vec<Port>, outputs: Vec<Port>, reference: Netlist) -> Spec {
        let (joints, confiner) = (joints(&reference, &inputs, &outputs), None);
        Spec {
            inputs,
            outputs,
            reference,
            joints,
            confiner,
            rule: None,
            width: 0,
            is_scaled: false,
        }
    }

    /// That of the reference.
    pub fn wiring(&self) -> Wiring<'_> {
        Wiring::new(&self.reference, &self.joints, self.outputs.len())
    }

    pub fn confiner(&self) -> Option<Wiring<'_>> {
        let (netlist, joints) = self.confiner.as_ref()?;
        Some(Wiring::new(netlist, joints, self.inputs.len()))
    }

    pub fn input_bits(&self) -> u32 {
        self.inputs.iter().map(|port| u32::from(port.width)).sum()
    }

    /// The most thorough script of ours, for a circuit with or without memory.
    pub fn own_script(&self, with_memory: bool) -> Script {
        let is_few = self.input_bits() <= FEW_BITS && !with_memory && !has_memory(&self.reference);
        if is_few { Script::Every } else { Script::Random }
    }

    /// The game's script, if it fits the ports.
    pub fn game_script(&self) -> Option<Script> {
        self.rule.filter(|_| !self.is_scaled).map(|_| Script::Game)
    }

    pub fn ticks(&self, script: Script) -> u64 {
        match (script, self.rule.and_then(|rule| rule.ticks)) {
            (Script::Game, Some(ticks)) => ticks,
            (Script::Game | Script::Every, _) => 1 << self.input_bits(),
            (Script::Random, _) => RANDOM_TICKS,
        }
    }

    /// Makes any inputs into some that the part may be given.
    pub fn confine(&self) -> impl FnMut(&mut [u64]) {
        let mut confiner = self.confiner().map(Wiring::run);
        move |inputs| {
            inputs.iter_mut().zip(&self.inputs).for_each(|(value, it)| *value &= mask(it.width));
            let confined = confiner.as_mut().and_then(|run| run(inputs)).into_iter().flatten();
            inputs.iter_mut().zip(confined).for_each(|(value, it)| *value = it.unwrap_or(0));
        }
    }

    /// Fills in the inputs of each tick in turn, which are not confined yet.
    pub fn draw(&self, script: Script) -> impl FnMut(&mut [u64]) {
        let (mut tick, mut games, mut ours) = (0, Random::new(0), Rng::with_seed(1));
        move |inputs| {
            match (script, self.rule.map(|rule| rule.given)) {
                (Script::Game, Some(Given::Packed(given))) => self.unpack(given(tick), inputs),
                (Script::Game, Some(Given::Drawn(given))) => {
                    inputs.copy_from_slice(&given(tick, &mut games)[..self.inputs.len()]);
                }
                (Script::Game | Script::Every, _) => self.unpack(tick, inputs),
                (Script::Random, _) => {
                    let theme = ours.u64(..);
                    let values = self.inputs.iter().map(|port| value(&mut ours, port.width, theme));
                    inputs.iter_mut().zip(values).for_each(|(input, value)| *input = value);
                }
            }
            tick += 1;
        }
    }

    /// The inputs of each of a script's ticks.
    pub fn play(&self, script: Script) -> impl Iterator<Item = Vec<u64>> {
        let (mut draw, mut confine) = (self.draw(script), self.confine());
        (0..self.ticks(script)).map(move |_| {
            let mut inputs = vec![0; self.inputs.len()];
            draw(&mut inputs);
            confine(&mut inputs);
            inputs
        })
    }

    /// Those of its first ticks.
    pub fn first(&self, script: Script, ticks: u64) -> Vec<Vec<u64>> {
        self.play(script).take(ticks.min(self.ticks(script)) as usize).collect()
    }

    fn unpack(&self, mut packed: u64, inputs: &mut [u64]) {
        for (input, port) in inputs.iter_mut().zip(&self.inputs) {
            (*input, packed) = (packed, packed.unbounded_shr(port.width.into()));
        }
    }
}

/// The values of one tick share a theme, so that they are often equal, close, or make a long carry.
fn value(random: &mut Rng, width: u8, theme: u64) -> u64 {
    if width <= NARROWEST {
        return random.u64(..);
    }
    let (bit, top) = (1 << random.u8(..width), 1 << (width - 1));
    match random.u8(..12) {
        0 | 1 => [0, 1, top - 1, top, u64::MAX - 1, u64::MAX][random.u64(..6) as usize],
        2 => [bit, bit - 1, !bit, !(bit - 1)][random.u64(..4) as usize],
        3 => random.u64(..) % bit,
        4 | 5 => theme,
        6 => theme ^ bit,
        7 => !theme ^ (bit * random.u64(..2)),
        8 => theme.wrapping_add(1),
        _ => random.u64(..),
    }
}
