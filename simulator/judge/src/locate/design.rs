//! A circuit with its custom components and the repairs made so far. A clone shares the schematics.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use symphony_circuit::{
    Circuit, Component, ComponentKind, ComponentPlace, Error, Foundry, Instance, Netlist, Origin,
    Problem,
};

use super::schematic::{Pin, Schematic, schematic_of};
use crate::task::{Amendment, Subject, Task};

/// The most components that are unwired in the attempt to open a circuit's loops.
const OPENED: usize = 32;

/// A component of a schematic, in every instance of that schematic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ComponentId {
    pub schematic: usize,
    pub component: usize,
}

#[derive(Clone, Debug)]
pub struct Design {
    /// Each after those that it uses, so the main circuit is the last.
    pub schematics: Vec<Arc<Schematic>>,
    pub amendments: Vec<Amendment>,
    main: Arc<Circuit>,
    foundry: Foundry,
}

impl Design {
    /// The circuit must be one that can be flattened.
    pub fn new(circuit: &Circuit, foundry: &Foundry) -> Design {
        let mut schematics = Vec::new();
        gather(None, circuit, foundry, &mut FxHashSet::default(), &mut schematics);
        let mut foundry = Foundry::new();
        schematics.iter().for_each(|schematic| schematic.add_to(&mut foundry));
        let main = schematics[schematics.len() - 1].circuit().into();
        Design { schematics, amendments: Vec::new(), main, foundry }
    }

    /// This design with one schematic changed.
    pub fn changed(&self, index: usize, change: impl FnOnce(&mut Schematic)) -> Design {
        let mut design = self.clone();
        let schematic = Arc::make_mut(&mut design.schematics[index]);
        change(schematic);
        match schematic.name {
            Some(_) => schematic.add_to(&mut design.foundry),
            None => design.main = schematic.circuit().into(),
        }
        design
    }

    fn netlist(&self) -> Result<Netlist, Error> {
        Netlist::new(self.main.clone(), &self.foundry)
    }

    /// With any loops cut open: good enough to find the parts in.
    pub fn netlist_without_loops(&self) -> Result<Netlist, Error> {
        let mut design = self.clone();
        for _ in 0..OPENED {
            let places = match design.netlist() {
                Err(error) if error.problem == Problem::Loop => error.places,
                outcome => return outcome,
            };
            let Some(id) = places.iter().filter_map(|place| design.find(place)).min_by_key(|&id| {
                (
                    design.component(id).kind == ComponentKind::INPUT,
                    design.component(id).kind.is_port(),
                )
            }) else {
                break;
            };
            design = design.changed(id.schematic, |it| {
                let inputs = it.pins_of(id.component).filter(|&pin| !it.pins[pin].is_output());
                for pin in inputs.collect::<Vec<_>>() {
                    it.pins[pin].net = it.new_net();
                }
            });
        }
        design.netlist()
    }

    pub fn dead_components(&self) -> usize {
        self.schematics.iter().map(|it| it.dead_components().len()).sum()
    }

    /// `None` if it cannot be run.
    pub fn subject(&self, task: &impl Task) -> Option<Subject> {
        let netlist = Arc::new(self.netlist().ok()?);
        let probes = task.probes(&netlist)?;
        Some(Subject { amendments: self.amendments.clone(), ..Subject::new(netlist, probes) })
    }

    /// The schematic of each of a netlist's instances.
    pub fn instances(&self, netlist: &Netlist) -> Vec<usize> {
        let schematic = |origin| schematic_of(netlist.component(origin), &self.schematics);
        let instances = netlist.instances().iter();
        instances
            .map(|it| it.parent.and_then(schematic).unwrap_or(self.schematics.len() - 1))
            .collect()
    }

    pub fn id(&self, netlist: &Netlist, origin: Origin) -> ComponentId {
        ComponentId {
            schematic: self.instances(netlist)[origin.instance],
            component: origin.component,
        }
    }

    /// Each pin of an instance of a schematic, with its net in the netlist.
    pub fn flat_pins(
        &self,
        schematic: usize,
        instance: &Instance,
    ) -> impl Iterator<Item = (&Pin, usize)> {
        self.schematics[schematic].pins.iter().zip(instance.wire_nets.iter().copied())
    }

    /// For a pin of a custom component, the innermost component that its wire goes on to.
    pub fn inside(&self, schematic: usize, pin: usize) -> Option<ComponentId> {
        let outer = &self.schematics[schematic];
        let index = schematic_of(outer.owner(pin), &self.schematics)?;
        let (it, place) = (
            &self.schematics[index],
            outer.pins_of(outer.pins[pin].component).position(|it| it == pin)?,
        );
        let edge = it.pins_of(it.saved.circuit.outer_pins().nth(place)?.0).next()?;
        let end = it.peer(it.pins[edge].net, &[edge]).unwrap_or(edge);
        let id = ComponentId { schematic: index, component: it.pins[end].component };
        self.inside(index, end).or(Some(id)).filter(|id| {
            id.component < self.schematics[id.schematic].saved.circuit.components.len()
        })
    }

    /// The components that were saved.
    pub fn ids(&self) -> impl Iterator<Item = ComponentId> {
        self.schematics.iter().enumerate().flat_map(|(schematic, it)| {
            (0..it.saved.circuit.components.len())
                .map(move |component| ComponentId { schematic, component })
        })
    }

    pub fn component(&self, id: ComponentId) -> &Component {
        &self.schematics[id.schematic].components[id.component]
    }

    /// A custom component with no label goes by its name.
    pub fn place(&self, id: ComponentId) -> ComponentPlace {
        let component = self.component(id);
        let name = schematic_of(component, &self.schematics)
            .and_then(|it| self.schematics[it].name.as_deref());
        let label = name.filter(|_| component.label.is_empty()).unwrap_or(&component.label);
        ComponentPlace {
            kind: component.kind,
            id: component.id,
            label: label.to_owned(),
            position: component.position,
            circuit: self.schematics[id.schematic].name.as_deref().map(str::to_owned),
        }
    }

    pub fn find(&self, place: &ComponentPlace) -> Option<ComponentId> {
        self.ids().find(|&id| {
            let component = self.component(id);
            (component.id, component.position) == (place.id, place.position)
                && self.schematics[id.schematic].name.as_deref() == place.circuit.as_deref()
        })
    }
}

fn gather(
    name: Option<&str>,
    circuit: &Circuit,
    foundry: &Foundry,
    seen: &mut FxHashSet<i64>,
    schematics: &mut Vec<Arc<Schematic>>,
) {
    for component in circuit.components.iter().filter(|it| it.kind == ComponentKind::CUSTOM) {
        let id = component.custom_id;
        if let Some((name, inner)) = foundry.get(id).filter(|_| id != circuit.header.id || id == 0)
            && seen.insert(id)
        {
            gather(Some(name), inner, foundry, seen, schematics);
        }
    }
    schematics.push(Schematic::new(name, circuit, schematics).into());
}
