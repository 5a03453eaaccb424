//! Works out each circuit's nets once, however often it is used, and its size when flat.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::geometry::{self, Nets};
use crate::{Choice, Circuit, Error, Foundry, Kind, Place, Point, Problem, limits, stack};

/// A circuit that has been checked, ready to be copied into a netlist.
pub(super) struct Plan {
    pub name: Option<Arc<str>>,
    pub circuit: Arc<Circuit>,
    pub nets: Nets,
    /// Where each component's pins begin among the nets' pins, and at last where they end.
    first_pins: Vec<usize>,
    /// The plans of the custom components, by their index.
    pub customs: FxHashMap<usize, Rc<Plan>>,
    /// [`stack::stacks`].
    pub stacks: Vec<(usize, Vec<usize>)>,
    /// Choices, with the component that each concerns.
    pub guesses: Vec<(Choice, usize)>,
    pub size: Size,
    outer_pins: Vec<Point>,
    is_ambiguous: bool,
}

/// What a circuit comes to when flat.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub components: usize,
    wires: usize,
    depth: usize,
}

impl Plan {
    pub fn new(circuit: &Circuit, foundry: &Foundry) -> Result<Plan, Error> {
        let mut planner = Planner { foundry, done: FxHashMap::default(), open: Vec::new() };
        planner.plan(None, Arc::new(circuit.clone()))
    }

    /// The nets of a component's inputs and then its outputs, or of a custom one's outer pins.
    pub fn pins(&self, component: usize) -> &[usize] {
        &self.nets.of_pins[self.first_pins[component]..self.first_pins[component + 1]]
    }
}

struct Planner<'a> {
    foundry: &'a Foundry,
    done: FxHashMap<i64, Rc<Plan>>,
    /// The custom components that are being planned, outermost first.
    open: Vec<i64>,
}

const TOO_DEEP: Problem =
    Problem::TooLarge { limit: limits::DEPTH as u64, of: "custom components inside each other" };

impl Planner<'_> {
    fn plan(&mut self, name: Option<Arc<str>>, circuit: Arc<Circuit>) -> Result<Plan, Error> {
        let (mut points, mut first_pins) = (Vec::new(), vec![0]);
        let (mut customs, mut guesses) = (FxHashMap::default(), Vec::new());
        let mut size = Size { components: 0, wires: circuit.wires.len(), depth: 0 };
        for (index, component) in circuit.components.iter().enumerate() {
            let error = |problem| Error::new(problem, Place::new(component, name.as_deref()));
            // The game drops a component of kind 0, and a custom one that names its own circuit.
            if component.kind.op().is_none() && component.kind != Kind(0) {
                return Err(error(Problem::Unsupported));
            }
            let id = component.custom_id;
            if component.kind == Kind::CUSTOM && (id != circuit.header.id || id == 0) {
                let inner = self.custom(id, error)?;
                points.extend(inner.outer_pins.iter().map(|&pin| component.pin_position(pin)));
                size.components += inner.size.components;
                size.wires += inner.size.wires + inner.outer_pins.len();
                size.depth = size.depth.max(inner.size.depth + 1);
                if inner.is_ambiguous {
                    guesses.push((Choice::DuplicateCustom, index));
                }
                customs.insert(index, inner);
            }
            points.extend(component.kind.pins().map(|pin| component.pin_position(pin.offset)));
            first_pins.push(points.len());
            size.components += 1;
            // These lists are copied for each use too.
            let programs =
                component.programs.iter().map(|it| 1 + (it.level.len() + it.path.len()) / 8);
            size.wires += component.custom_widths.len() + programs.sum::<usize>();
            size.check().map_err(error)?;
        }
        let nets = geometry::connect(&points, &circuit.wires);
        let owner = |pin| first_pins.partition_point(|&first| first <= pin) - 1;
        guesses.extend(nets.doubts.iter().map(|&(choice, pin)| (choice, owner(pin))));
        guesses.sort_unstable();
        guesses.dedup();
        Ok(Plan {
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
            guesses,
            size,
        })
    }

    /// `error` places a problem at the component that uses the id.
    fn custom(&mut self, id: i64, error: impl Fn(Problem) -> Error) -> Result<Rc<Plan>, Error> {
        if let Some(plan) = self.done.get(&id) {
            return Ok(plan.clone());
        }
        let (name, circuit) = self.foundry.find(id).map_err(&error)?;
        if self.open.contains(&id) {
            return Err(error(Problem::ContainsItself(name.to_string())));
        }
        if self.open.len() == limits::DEPTH {
            return Err(error(TOO_DEEP));
        }
        self.open.push(id);
        let plan = Rc::new(self.plan(Some(name.clone()), circuit.clone())?);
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
            places: [index, other].map(|n| Place::new(&circuit.components[n], Some(name))).into(),
        }),
    };
    circuit.outer_pins().map(claim).collect()
}
