//! Picks a few out of a great many gates, where trying edits on each would take too long.

use symphony_circuit::ComponentKind as Kind;

use super::design::ComponentId;
use super::needed::{Forcer, Traced};
use super::site::{Flat, Site};
use super::trace::Slice;
use crate::check::{Checker, Evidence};
use crate::task::{Case, Task};

const KINDS: [Kind; 9] = [
    Kind::NOT,
    Kind::AND,
    Kind::AND_3,
    Kind::NAND,
    Kind::OR,
    Kind::OR_3,
    Kind::NOR,
    Kind::XOR,
    Kind::XNOR,
];
/// So many gates in a slice are a great many.
const MANY: usize = 100;
/// The most passing cases that are traced, and the ticks that make one too long for that.
const PASSING: usize = 200;
const LONG: usize = 8;

/// Some gates, each with the inputs that it feeds.
pub struct Gates<'a> {
    flat: &'a Flat<'a>,
    gates: Vec<(ComponentId, Site)>,
}

impl<'a> Gates<'a> {
    /// Those of a slice, if they are a great many.
    pub fn new(flat: &'a Flat<'a>, slice: &Slice) -> Option<Self> {
        // One in a component that is used many times may be wrong in many places at once.
        let is_gate = |id: &ComponentId| {
            flat.instances[id.schematic].len() == 1
                && KINDS.contains(&flat.design.component(*id).kind)
        };
        let ids = Vec::from_iter(
            flat.design.ids().filter(|id| slice.components.contains(id) && is_gate(id)),
        );
        let fed = |id: ComponentId| {
            let it = &flat.design.schematics[id.schematic];
            let output = it.pins_of(id.component).last()?;
            let site = flat.site(id.schematic, it.pins_on(it.pins[output].net, false), true)?;
            (flat.subject.netlist.nets()[site.uses[0].net].drivers.len() == 1).then_some((id, site))
        };
        (ids.len() >= MANY)
            .then(|| Gates { flat, gates: ids.into_iter().filter_map(fed).collect() })
    }

    /// Drops those whose output could not make a witness pass, here and from the slice.
    pub fn narrow<T: Task>(
        &mut self,
        checker: &mut Checker<T>,
        slice: &mut Slice,
        witness: &Traced<T>,
    ) {
        let flat = self.flat;
        self.gates.retain(|(id, _)| slice.components.contains(id));
        let cleared = checker.each(&self.gates, |checker, (id, site)| {
            Forcer { flat, site }.is_cleared(checker, witness).then_some(*id)
        });
        cleared.iter().flatten().for_each(|id| _ = slice.components.remove(id));
        self.gates.retain(|(id, _)| slice.components.contains(id));
        slice.drop_loose_nets(flat.design);
    }

    /// First those that least often have a say in a passing case with the value that they have in
    /// the witness.
    pub fn ranked<T: Task>(
        &self,
        checker: &mut Checker<T>,
        evidence: &Evidence<T>,
        witness: &Traced<T>,
    ) -> Vec<ComponentId> {
        let values = |it: &Traced<T>, net: usize| {
            let ticks = it.nets.iter().zip(&it.run.nets).filter(|(is_traced, _)| is_traced[net]);
            Vec::from_iter(ticks.map(|(_, values)| values[net]))
        };
        let nets = Vec::from_iter(self.gates.iter().map(|(_, site)| site.uses[0].net));
        let short = evidence.passing.iter().filter(|it| it.ticks() < LONG).take(PASSING);
        let alibis = checker.each(&Vec::from_iter(short), |checker, case| {
            let passing = Traced::new(checker, &evidence.subject, case);
            let has_alibi = |&net: &usize| {
                values(&passing, net).iter().any(|it| values(witness, net).contains(it))
            };
            Vec::from_iter(nets.iter().map(has_alibi))
        });
        let mut order = Vec::from_iter(0..self.gates.len());
        // Of equals, the first on the value's way is the likeliest.
        order.sort_by_cached_key(|&gate| {
            (
                alibis.iter().filter(|it| it[gate]).count(),
                self.gates[gate].1.uses[0].parts.first().copied(),
            )
        });
        order.into_iter().map(|gate| self.gates[gate].0).collect()
    }
}
