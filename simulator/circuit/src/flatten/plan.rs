//! Works out each circuit's nets once, however often it is used, and its size when flat.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::foundry::File;
use crate::geometry::{self, Nets};
use crate::topological::ranks;
use crate::{
    Circuit, ComponentKind, ComponentPlace, Error, Foundry, MissingCustom, Point, Problem, limits,
    stack,
};

/// A circuit that has been checked, ready to be copied into a netlist.
pub(super) struct Plan {
    pub name: Option<Arc<str>>,
    pub circuit: Arc<Circuit>,
    pub nets: Arc<Nets>,
    /// Where each component's pins begin among the nets' pins, and at last where they end.
    first_pins: Vec<usize>,
    /// The plans of the custom components, by their index.
    pub customs: FxHashMap<usize, Rc<Plan>>,
    /// [`stack::stacks`].
    pub stacks: Vec<(usize, Vec<usize>)>,
    /// The static values and evaluators, each after those that drive its inputs.
    pub size_sources: Vec<usize>,
    pub size: Size,
    outer_pins: Vec<Point>,
    /// Whether files that differ share its id.
    pub is_ambiguous: bool,
}

/// What a circuit comes to when flat.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub components: usize,
    wires: usize,
    depth: usize,
}

impl Plan {
    pub fn new(circuit: Arc<Circuit>, foundry: &Foundry) -> Result<Plan, Error> {
        let (done, open, missing) = Default::default();
        let mut planner = Planner { foundry, done, open, missing };
        let plan = planner.plan(None, circuit);
        if planner.missing.is_empty() {
            return plan;
        }
        let (customs, places) = planner.missing.into_iter().unzip();
        let unidentified = foundry.unidentified.clone();
        Err(Error { problem: Problem::MissingCustoms { customs, unidentified }, places })
    }

    /// The nets of a component's inputs and then its outputs, or of a custom one's outer pins.
    pub fn pins(&self, component: usize) -> &[usize] {
        &self.nets.of_pins[self.first_pins[component]..self.first_pins[component + 1]]
    }

    /// Fills in `size_sources`, or finds evaluators that feed each other.
    fn order_size_sources(&mut self) -> Result<(), Error> {
        let components = &self.circuit.components;
        let is_source = |&index: &usize| {
            matches!(
                components[index].kind,
                ComponentKind::STATIC_VALUE | ComponentKind::STATIC_EVALUATOR
            )
        };
        let sources: Vec<usize> = (0..components.len()).filter(is_source).collect();
        // The nodes are the sources and then the nets.
        let mut drivers: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (node, &index) in sources.iter().enumerate() {
            let size = *self.pins(index).last().expect("its last pin is its size");
            drivers.entry(sources.len() + size).or_default().push(node);
        }
        let dependency = |node: usize, n: usize| match sources.get(node) {
            Some(&index) if n < components[index].kind.inputs().len() => {
                Some(sources.len() + self.pins(index)[n])
            }
            Some(_) => None,
            None => drivers.get(&node)?.get(n).copied(),
        };
        let place =
            |node: usize| ComponentPlace::new(&components[sources[node]], self.name.as_deref());
        let ranks = ranks(sources.len(), self.nets.count, dependency).map_err(|nodes| Error {
            problem: Problem::Loop,
            places: nodes.into_iter().map(place).collect(),
        })?;
        self.size_sources = vec![0; sources.len()];
        ranks.into_iter().zip(sources).for_each(|(rank, index)| self.size_sources[rank] = index);
        Ok(())
    }
}

struct Planner<'a> {
    foundry: &'a Foundry,
    /// `None` for one that is missing.
    done: FxHashMap<i64, Option<Rc<Plan>>>,
    /// The custom components that are being planned, outermost first.
    open: Vec<i64>,
    /// Each with the place of its first use. Planning goes on without them, to find them all.
    missing: Vec<(MissingCustom, ComponentPlace)>,
}

const TOO_DEEP: Problem =
    Problem::TooLarge { limit: limits::DEPTH as u64, of: "custom components inside each other" };

impl Planner<'_> {
    /// `file` is `None` for the main circuit.
    fn plan(&mut self, file: Option<&File>, circuit: Arc<Circuit>) -> Result<Plan, Error> {
        let name = file.map(|file| file.name.clone());
        let (mut points, mut first_pins) = (Vec::new(), vec![0]);
        let mut customs = FxHashMap::default();
        let mut size = Size { components: 0, wires: circuit.wires.len(), depth: 0 };
        for (index, component) in circuit.components.iter().enumerate() {
            let place = || ComponentPlace::new(component, name.as_deref());
            let error = |problem| Error::new(problem, place());
            // The game drops a component of kind 0, and a custom one that names its own circuit.
            if component.kind.op().is_none() && component.kind != ComponentKind(0) {
                return Err(error(Problem::Unsupported));
            }
            let id = component.custom_id;
            if component.kind == ComponentKind::CUSTOM
                && (id != circuit.header.id || id == 0)
                && let Some(inner) = self.custom(id, place)?
            {
                points.extend(inner.outer_pins.iter().map(|&pin| component.pin_position(pin)));
                size.components += inner.size.components;
                size.wires += inner.size.wires + inner.outer_pins.len();
                size.depth = size.depth.max(inner.size.depth + 1);
                customs.insert(index, inner);
            }
            for pins in [component.kind.inputs(), component.kind.outputs()] {
                points.extend(pins.iter().map(|pin| component.pin_position(pin.offset)));
            }
            first_pins.push(points.len());
            size.components += 1;
            // These lists are copied for each use too.
            let programs =
                component.programs.iter().map(|it| 1 + (it.level.len() + it.path.len()) / 8);
            size.wires += component.static_values.len() + programs.sum::<usize>();
            if component.kind == ComponentKind::STATIC_EVALUATOR {
                size.wires += component.text.len() / 8;
            }
            size.check().map_err(error)?;
        }
        let kept =
            file.and_then(|file| file.nets.get()).filter(|nets| nets.pins == points).cloned();
        let nets = kept.unwrap_or_else(|| geometry::connect(points, &circuit.wires).into());
        if let Some(file) = file {
            file.nets.get_or_init(|| nets.clone());
        }
        let mut plan = Plan {
            stacks: stack::stacks(&circuit.components),
            outer_pins: name
                .as_deref()
                .map_or(Ok(Vec::new()), |name| outer_pins(name, &circuit))?,
            is_ambiguous: name.is_some() && self.foundry.is_ambiguous(circuit.header.id),
            name,
            circuit,
            nets,
            first_pins,
            customs,
            size_sources: Vec::new(),
            size,
        };
        plan.order_size_sources()?;
        Ok(plan)
    }

    /// `place` is that of the component that uses the id.
    fn custom(
        &mut self,
        id: i64,
        place: impl Fn() -> ComponentPlace,
    ) -> Result<Option<Rc<Plan>>, Error> {
        if let Some(plan) = self.done.get(&id) {
            return Ok(plan.clone());
        }
        let (file, circuit) = match self.foundry.find(id) {
            Ok(found) => found,
            Err(missing) => {
                self.missing.push((missing, place()));
                self.done.insert(id, None);
                return Ok(None);
            }
        };
        let error = |problem| Error::new(problem, place());
        if self.open.contains(&id) {
            return Err(error(Problem::ContainsItself(file.name.to_string())));
        }
        if self.open.len() == limits::DEPTH {
            return Err(error(TOO_DEEP));
        }
        self.open.push(id);
        let plan = Some(Rc::new(self.plan(Some(file), circuit.clone())?));
        self.open.pop();
        self.done.insert(id, plan.clone());
        Ok(plan)
    }
}

impl Size {
    fn check(self) -> Result<(), Problem> {
        let past = |limit: usize, of| Err(Problem::TooLarge { limit: limit as u64, of });
        if self.depth > limits::DEPTH {
            Err(TOO_DEEP)
        } else if self.components > limits::COMPONENTS {
            past(limits::COMPONENTS, "components, counting those inside custom components")
        } else if self.wires > limits::WIRES {
            past(limits::WIRES, "wires, counting those inside custom components")
        } else {
            Ok(())
        }
    }
}

fn outer_pins(name: &str, circuit: &Circuit) -> Result<Vec<Point>, Error> {
    let mut cells = FxHashMap::default();
    let claim = |(index, cell): (usize, Point)| match cells.insert(cell, index) {
        None => Ok(cell),
        Some(other) => Err(Error {
            problem: Problem::PinsCollide,
            places: [index, other]
                .map(|n| ComponentPlace::new(&circuit.components[n], Some(name)))
                .into(),
        }),
    };
    circuit.outer_pins().map(claim).collect()
}
