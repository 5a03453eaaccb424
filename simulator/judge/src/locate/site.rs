//! The places where a circuit could be given another value than it has.

use std::collections::{BTreeMap, VecDeque};

use symphony_circuit::{ComponentKind, Op, Origin, Terminal};

use super::design::{ComponentId, Design};
use super::trace::Slice;
use crate::task::Subject;

/// Some or all of the inputs on one net of a schematic.
#[derive(Clone)]
pub struct Site {
    pub schematic: usize,
    pub net: usize,
    pub pins: Vec<usize>,
    /// Whether they are all of that net's inputs.
    pub is_whole: bool,
    /// That of the widest input.
    pub width: u8,
    pub uses: Vec<Use>,
}

/// A site in one instance of its schematic.
#[derive(Clone)]
pub struct Use {
    pub instance: usize,
    /// In the netlist.
    pub net: usize,
    /// Those that read it there.
    pub parts: Vec<usize>,
}

/// A design beside its netlist.
pub struct Flat<'a> {
    pub design: &'a Design,
    pub subject: &'a Subject,
    /// The instances of each schematic.
    pub instances: Vec<Vec<usize>>,
    /// For each instance, the netlist's net for each of the schematic's that has a pin.
    pub nets: Vec<Vec<usize>>,
}

impl<'a> Flat<'a> {
    pub fn new(design: &'a Design, subject: &'a Subject) -> Self {
        let (mut instances, mut nets) = (vec![Vec::new(); design.schematics.len()], Vec::new());
        for (index, schematic) in design.instances(&subject.netlist).into_iter().enumerate() {
            let mut flat = vec![0; design.schematics[schematic].net_count];
            let pins = design.flat_pins(schematic, &subject.netlist.instances()[index]);
            pins.for_each(|(pin, net)| flat[pin.net] = net);
            instances[schematic].push(index);
            nets.push(flat);
        }
        Flat { design, subject, instances, nets }
    }

    /// `pins` are inputs on one net. `None` if no part reads it through them.
    pub fn site(&self, schematic: usize, pins: Vec<usize>, is_whole: bool) -> Option<Site> {
        let (it, netlist) = (&self.design.schematics[schematic], &self.subject.netlist);
        let net = it.pins[*pins.first()?].net;
        // A custom component's output joins the net inside to the one outside.
        let leads_out = it.name.is_some()
            && pins.iter().any(|&pin| it.owner(pin).kind == ComponentKind::OUTPUT);
        let (mut width, mut uses) = (0, Vec::new());
        for &instance in &self.instances[schematic] {
            let is_at_pin = |Origin { instance: own, component }| {
                own == instance && pins.iter().any(|&pin| it.pins[pin].component == component)
            };
            let (net, mut parts) = (self.nets[instance][net], Vec::new());
            for &Terminal { part: index, pin } in netlist.readers(net) {
                let part = &netlist.parts()[index];
                if is_at_pin(part.origin)
                    || netlist.enclosing(part.origin).any(is_at_pin)
                    || leads_out && part.origin.instance != instance
                {
                    width = width.max(part.inputs[pin].width);
                    parts.push(index);
                }
            }
            parts.dedup();
            uses.push(Use { instance, net, parts });
        }
        (width > 0).then_some(Site { schematic, net, pins, is_whole, width, uses })
    }

    /// For each net of a slice: all its inputs, those that are alike, and each alone.
    pub fn sites(&self, slice: &Slice) -> Vec<Site> {
        let mut sites = Vec::new();
        for (schematic, it) in self.design.schematics.iter().enumerate() {
            for (net, mut pins) in it.nets().into_iter().enumerate() {
                if !slice.nets.contains(&(schematic, net)) {
                    continue;
                }
                pins.retain(|&pin| !it.pins[pin].is_output());
                let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
                for &pin in &pins {
                    alike.entry((it.owner(pin).kind, &it.pins[pin].name)).or_default().push(pin);
                }
                let is_suspect = |&pin: &usize| {
                    let component = it.pins[pin].component;
                    slice.components.contains(&ComponentId { schematic, component })
                };
                let some = (alike.into_values().filter(|it| it.len() > 1))
                    .chain(pins.iter().map(|&pin| vec![pin]))
                    .filter(|some| some.len() < pins.len() && some.iter().any(is_suspect));
                sites.extend(self.site(schematic, pins.clone(), true));
                sites.extend(some.filter_map(|pins| self.site(schematic, pins, false)));
            }
        }
        sites
    }

    /// For each of the netlist's nets, whether it follows from a site within one tick.
    pub fn downstream(&self, site: &Site) -> Vec<bool> {
        let netlist = &self.subject.netlist;
        let mut parts = vec![false; netlist.parts().len()];
        site.uses.iter().flat_map(|it| &it.parts).for_each(|&part| parts[part] = true);
        let (mut nets, mut rams) = (vec![false; netlist.nets().len()], Vec::new());
        for (part, reads_site) in netlist.parts().iter().zip(parts) {
            let follows = reads_site
                || part.inputs.iter().any(|pin| nets[pin.net])
                || matches!(part.op, Op::Load(ram) if rams.contains(&ram));
            match part.op {
                _ if !follows || part.op.is_memory() => {}
                Op::Store(ram) => rams.push(ram),
                _ => part.outputs.iter().for_each(|pin| nets[pin.net] = true),
            }
        }
        nets
    }

    /// The nets of a site's schematic that an output drives: its own, those that nothing reads, and
    /// then the others by how many components lie between.
    pub fn nets_near(&self, site: &Site) -> Vec<usize> {
        let it = &self.design.schematics[site.schematic];
        let (nets, pins_of) = (it.nets(), it.pins_by_component());
        let mut steps = vec![usize::MAX; nets.len()];
        steps[site.net] = 0;
        let mut waiting = VecDeque::from([site.net]);
        while let Some(net) = waiting.pop_front() {
            let pins = nets[net].iter().flat_map(|&pin| &pins_of[it.pins[pin].component]);
            for next in pins.map(|&pin| it.pins[pin].net) {
                if steps[next] == usize::MAX {
                    steps[next] = steps[net] + 1;
                    waiting.push_back(next);
                }
            }
        }
        let mut near = Vec::from_iter((0..nets.len()).filter(|&net| it.has_output(&nets[net])));
        let is_read = |net: usize| nets[net].iter().any(|&pin| !it.pins[pin].is_output());
        near.sort_by_key(|&net| (net != site.net, is_read(net), steps[net]));
        near
    }
}
