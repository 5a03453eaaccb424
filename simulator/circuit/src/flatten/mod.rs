//! Copies a circuit and every use of a custom component into one list of parts and nets.
//!
//! It leaves the parts and each net's drivers in the order of the files, and every width at 0.

mod expression;
mod plan;
mod sizes;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::plan::Plan;
use self::sizes::Sizes;
use crate::kind::UNFOLLOWED_WIDTH;
use crate::sets::Sets;
use crate::{
    Choice, Circuit, Component, ComponentKind, Error, Foundry, Guess, Instance, KeyboardMode, Net,
    Netlist, Op, Origin, Part, Pin, PinInfo, PinWidth, Problem, Ram, Screen, Terminal, limits,
};

const DEFAULT_RAM_BYTES: u64 = 256;
/// A RAM's setting 0 for a DRAM, whose setting 1 is then the depth of its pipeline.
const DRAM: u64 = 1;

/// Also gives the widths that come from size pins.
pub(crate) fn flatten(
    circuit: Arc<Circuit>,
    foundry: &Foundry,
) -> Result<(Netlist, FxHashMap<Origin, i64>), Error> {
    let plan = Plan::new(circuit, foundry)?;
    let mut flattener = Flattener::default();
    flattener.netlist.parts.reserve(plan.size.components);
    flattener.instance(&plan, None, &mut std::iter::empty())?;

    let Flattener { mut netlist, nets, sized, .. } = flattener;
    let (numbers, count) = nets.numbered();
    netlist.nets.resize_with(count, Net::default);
    for (part, Part { inputs, outputs, .. }) in netlist.parts.iter_mut().enumerate() {
        inputs.iter_mut().for_each(|input| input.net = numbers[input.net]);
        for (pin, output) in outputs.iter_mut().enumerate() {
            output.net = numbers[output.net];
            netlist.nets[output.net].drivers.push(Terminal { part, pin });
        }
    }
    let wires = netlist.instances.iter_mut().flat_map(|instance| &mut instance.wire_nets);
    wires.for_each(|net| *net = numbers[*net]);
    link_screens(&mut netlist);
    Ok((netlist, sized))
}

#[derive(Default)]
struct Flattener {
    netlist: Netlist,
    nets: Sets,
    sized: FxHashMap<Origin, i64>,
    ram_bytes: u64,
    pipeline_stages: u64,
}

impl Flattener {
    /// `outer` has the nets on the instance's pins.
    fn instance(
        &mut self,
        plan: &Plan,
        parent: Option<Origin>,
        outer: &mut dyn Iterator<Item = usize>,
    ) -> Result<(), Error> {
        let (instance, first_net) = (self.netlist.instances.len(), self.nets.add(plan.nets.count));
        let origin = |component| Origin { instance, component };
        let set = parent.map_or(&[][..], |parent| &self.netlist.component(parent).static_values);
        let sizes = Sizes::new(plan, set)?;
        self.netlist.instances.push(Instance {
            parent,
            name: plan.name.clone(),
            circuit: plan.circuit.clone(),
            wire_nets: plan.nets.of_wires.iter().map(|net| first_net + net).collect(),
        });
        sizes.with_placeholders.iter().for_each(|&it| self.guess(Choice::Placeholder, origin(it)));
        if let Some(parent) = parent.filter(|_| plan.is_ambiguous) {
            self.guess(Choice::DuplicateCustom, parent);
        }

        let mut part_of = Vec::with_capacity(plan.circuit.components.len());
        for (index, component) in plan.circuit.components.iter().enumerate() {
            let (kind, origin) = (component.kind, origin(index));
            part_of.push(self.netlist.parts.len());
            let nets = plan.pins(index);
            if kind == ComponentKind::CUSTOM {
                if let Some(inner) = plan.customs.get(&index) {
                    let outer = &mut nets.iter().map(|net| first_net + net);
                    self.instance(inner, Some(origin), outer)?;
                }
                continue;
            }
            let Some(op) = kind.op() else { continue };
            let mut setting = component.setting(0);
            if let Some(number) = sizes.of_sources.get(&index) {
                setting = number.cast_unsigned();
            } else if kind.has_size_pins() {
                let [width, shift] = sizes.inputs(plan, index);
                self.sized.insert(origin, width.unwrap_or(UNFOLLOWED_WIDTH));
                setting = shift.unwrap_or(0).cast_unsigned();
            }
            let outer_net = component.outer_offset().and_then(|_| outer.next());
            let op = if outer_net.is_none() { self.op(kind, op, setting) } else { op };
            // It is made in its place, as it is large enough for a move to be slow.
            self.netlist.parts.extend(std::iter::once_with(|| Part {
                kind,
                op,
                width: 0,
                inputs: SmallVec::new(),
                outputs: SmallVec::new(),
                origin,
            }));
            let part = &mut self.netlist.parts[part_of[index]];
            // A size pin carries no value, so it is on no wire's net.
            let mut pin = |(info, net): (&PinInfo, &usize)| {
                let is_size = info.width == PinWidth::Size;
                Pin { net: if is_size { self.nets.add(1) } else { first_net + net }, width: 0 }
            };
            let (inputs, outputs) = (kind.inputs(), kind.outputs());
            part.inputs.extend(inputs.iter().zip(nets).map(&mut pin));
            part.outputs.extend(outputs.iter().zip(&nets[inputs.len()..]).map(pin));
            match outer_net {
                Some(net) if kind == ComponentKind::INPUT => {
                    part.op = Op::Buffer;
                    part.inputs.push(Pin { net, width: 0 });
                }
                Some(net) => self.nets.merge(net, part.inputs[0].net),
                None => {}
            }
        }
        for (ram, ports) in &plan.stacks {
            let ports = ports.iter().map(|&port| part_of[port]).collect();
            self.ram(&plan.circuit.components[*ram], part_of[*ram], ports)?;
        }
        Ok(())
    }

    fn guess(&mut self, choice: Choice, origin: Origin) {
        self.netlist.guesses.push(Guess { choice, origin });
    }

    fn words(&mut self, count: usize) -> u32 {
        self.netlist.state_words += count;
        (self.netlist.state_words - count) as u32
    }

    /// The op of the next part, with its numbers filled in. `setting` is its value, shift or mode.
    fn op(&mut self, kind: ComponentKind, op: Op, setting: u64) -> Op {
        let index = self.netlist.parts.len();
        match op {
            Op::Constant(_) if !matches!(kind, ComponentKind::OFF | ComponentKind::ON) => {
                Op::Constant(setting)
            }
            Op::Index(_) => match setting.cast_signed() {
                shift @ -63..=63 => Op::Index(shift as i8),
                _ => Op::Constant(0),
            },
            Op::Delay(_) => Op::Delay(self.words(1)),
            Op::Register(_) => Op::Register(self.words(1)),
            Op::Counter(_) => Op::Counter(self.words(1)),
            // Until a RAM claims it.
            Op::Load(_) | Op::Store(_) => Op::Inert,
            Op::Keyboard(_) if setting != 0 => Op::Keyboard(KeyboardMode::Positional),
            Op::Screen(_) => {
                self.netlist.screens.push(Screen { part: index, ram: None });
                Op::Screen(self.netlist.screens.len() as u32 - 1)
            }
            Op::LevelInput(_) => {
                let first = self.netlist.level_inputs.len() as u32;
                let pins = (0..kind.outputs().len()).map(|pin| Terminal { part: index, pin });
                self.netlist.level_inputs.extend(pins);
                Op::LevelInput(first)
            }
            op => op,
        }
    }

    fn ram(&mut self, component: &Component, part: usize, ports: Vec<usize>) -> Result<(), Error> {
        let size = match component.memory_size {
            ..=7 => DEFAULT_RAM_BYTES,
            size => size.cast_unsigned(),
        };
        let depth = if component.setting(0) == DRAM { component.setting(1) } else { 0 };
        let is_store = |&port: &usize| self.netlist.parts[port].kind == ComponentKind::STORE_PORT;
        let loads = ports.iter().filter(|port| !is_store(port)).count() as u64;
        self.ram_bytes = self.ram_bytes.saturating_add(size);
        self.pipeline_stages = self.pipeline_stages.saturating_add(depth.saturating_mul(loads));
        for (count, limit, of) in [
            (self.ram_bytes, limits::RAM_BYTES, "bytes of RAM"),
            (self.pipeline_stages, limits::PIPELINE_STAGES, "stages of pipelines"),
            (ports.len() as u64, limits::PORTS as u64, "ports on one RAM"),
        ] {
            if count > limit {
                let origin = self.netlist.parts[part].origin;
                return Err(self.netlist.error(Problem::TooLarge { limit, of }, origin));
            }
        }
        let (ram, depth) = (self.netlist.rams.len() as u32, depth as u32);
        for &port in &ports {
            self.netlist.parts[port].op = match self.netlist.parts[port].kind {
                ComponentKind::STORE_PORT => Op::Store(ram),
                _ if depth == 0 => Op::Load(ram),
                _ => Op::DelayedLoad { ram, word: self.words(2 * depth as usize), depth },
            };
        }
        self.netlist.rams.push(Ram {
            part,
            size: size as usize,
            little_endian: component.little_endian,
            initial_data: component.initial_data,
            programs: component.programs.clone(),
            ports,
        });
        Ok(())
    }
}

/// A screen's first link names a RAM beside it, or a custom component and a RAM inside that.
fn link_screens(netlist: &mut Netlist) {
    let mut rams = FxHashMap::default();
    for (index, ram) in netlist.rams.iter().enumerate() {
        let origin = netlist.parts[ram.part].origin;
        let id = netlist.component(origin).id;
        rams.entry((origin.instance, id, 0)).or_insert(index);
        for custom in netlist.enclosing(origin) {
            rams.entry((custom.instance, netlist.component(custom).id, id)).or_insert(index);
        }
    }
    for screen in 0..netlist.screens.len() {
        let origin = netlist.parts[netlist.screens[screen].part].origin;
        let link = netlist.component(origin).links.first().filter(|link| link.target != 0);
        let find = |target, inner| rams.get(&(origin.instance, target, inner)).copied();
        netlist.screens[screen].ram =
            link.and_then(|link| find(link.target, link.inner).or(find(link.target, 0)));
    }
}
