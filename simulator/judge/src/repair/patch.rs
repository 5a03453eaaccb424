//! Adds components to a schematic, and takes out those that they make useless.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use symphony_circuit::{Component, ComponentKind, Op, Point};

use super::term::Term;
use crate::locate::{design::Design, schematic::Schematic};

/// Added components lie in a column from here, far from any board.
const SPARE_ROOM: i16 = 30_000;
/// If more components would go, constants apart, the patch throws work away, and they stay.
const REMOVED: usize = 4;

/// Gives some inputs the output of a term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Patch {
    pub schematic: usize,
    /// They lie on one net.
    pub inputs: Vec<usize>,
    pub term: Term,
    /// Whether the term drives their net together with its other outputs.
    pub joins: bool,
}

impl Patch {
    pub fn new(schematic: usize, inputs: Vec<usize>, term: Term) -> Patch {
        Patch { schematic, inputs, term, joins: false }
    }
}

/// Makes patches together, so that they share what they can.
pub fn apply(patches: &[Patch], it: &mut Schematic, inner: &[Arc<Schematic>]) {
    let (was_dead, count, mut built) = (it.dead_components(), it.components.len(), <_>::default());
    for Patch { inputs, term, joins, .. } in patches {
        let present = it.pins[inputs[0]].net;
        let net = build(&term.replaced(&Term::Present, &Term::Net(present)), it, inner, &mut built);
        match joins {
            true => it.pins_on(net, true).into_iter().for_each(|pin| it.pins[pin].net = present),
            false => inputs.iter().for_each(|&pin| it.pins[pin].net = net),
        }
    }
    let mut useless = it.dead_components();
    useless.retain(|&index| {
        index < count && !was_dead.contains(&index) && can_go(&it.components[index])
    });
    let has_inputs = |&&index: &&usize| !it.components[index].kind.op().is_some_and(is_constant);
    let is_whole = patches.iter().all(|it| !it.term.contains(&Term::Open));
    if is_whole && useless.iter().filter(has_inputs).count() < REMOVED + patches.len() {
        it.pins.retain(|pin| !useless.contains(&pin.component));
        it.removed.extend(useless);
    }
}

/// The components that patches take out, the nearest to their inputs first.
pub fn removed(patches: &[Patch], design: &Design) -> Vec<usize> {
    let schematic = &*design.schematics[patches[0].schematic];
    let mut patched = schematic.clone();
    apply(patches, &mut patched, &design.schematics);
    let mut left = patched.removed.split_off(schematic.removed.len());
    let (mut ordered, mut pins) =
        (Vec::new(), VecDeque::from_iter(patches.iter().map(|it| it.inputs[0])));
    while let Some(pin) = pins.pop_front() {
        let drivers = schematic.pins_on(schematic.pins[pin].net, true);
        let drives =
            |&mut it: &mut usize| drivers.iter().any(|&pin| schematic.pins[pin].component == it);
        for component in left.extract_if(.., drives) {
            pins.extend(schematic.pins_of(component));
            ordered.push(component);
        }
    }
    [ordered, left].concat()
}

pub fn is_constant(op: Op) -> bool {
    matches!(op, Op::Constant(_))
}

/// Pins, ports and devices stay, even when nothing reads them.
fn can_go(component: &Component) -> bool {
    use Op::*;
    let stays =
        matches!(component.kind.op(), Some(LevelInput(_) | Load(_) | Input | Time | Keyboard(_)));
    !stays && !component.locked
}

/// Adds what a term needs, and gives its net.
fn build(
    term: &Term,
    it: &mut Schematic,
    inner: &[Arc<Schematic>],
    built: &mut FxHashMap<Term, usize>,
) -> usize {
    if let Some(&net) = built.get(term) {
        return net;
    }
    let net = match term {
        Term::Present => unreachable!("it has been replaced by its net"),
        Term::Open => return it.new_net(),
        Term::Net(net) => *net,
        Term::Alone(pin) => {
            it.pins[*pin].net = it.new_net();
            it.pins[*pin].net
        }
        Term::Added(added) => {
            let inputs =
                Vec::from_iter(added.inputs.iter().map(|term| build(term, it, inner, built)));
            let (index, first_pin) = (it.components.len(), it.pins.len());
            let row = (index - it.saved.circuit.components.len()) as i16;
            let has_setting =
                matches!(added.kind, ComponentKind::CONSTANT | ComponentKind::INDEXER);
            Arc::make_mut(&mut it.components).push(Component {
                position: Point::new(SPARE_ROOM, 16 * row),
                settings: Vec::from_iter(has_setting.then_some(added.setting)),
                ..Component::new(added.kind, added.bits)
            });
            it.repin(index, inner);
            it.pins[first_pin..].iter_mut().zip(inputs).for_each(|(pin, net)| pin.net = net);
            it.pins[first_pin + added.kind.inputs().len()].net
        }
    };
    built.insert(term.clone(), net);
    net
}
