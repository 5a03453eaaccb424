//! Works out which of a circuit's pins stands for which port.

use super::port::{Edge, Joint, Port, Side};

/// The most components of one side whose every order is tried.
const PERMUTED: usize = 5;

/// One way to match one side.
#[derive(Clone, Default)]
pub struct Matching {
    pub joints: Vec<Joint>,
    /// Those of them that neither a label nor an id settles.
    pub guessed: Vec<Joint>,
    /// The components with a pin that stands for no port.
    pub spare: Vec<usize>,
    /// The optional ports that have no pin.
    pub missing: Vec<usize>,
    /// How many pins have another width than their port.
    pub misfits: usize,
    /// Whether there were too many ways to list, so that this is only the one from top to bottom.
    pub is_one_of_many: bool,
}

fn key(label: &str) -> String {
    label.chars().filter(|it| !matches!(it, ' ' | '_')).flat_map(char::to_lowercase).collect()
}

/// The ways to match one side, the likeliest first.
pub fn matchings(ports: &[Port], edges: &[Edge], side: Side) -> Vec<Matching> {
    let mut free: Vec<&Edge> = edges.iter().collect();
    free.sort_by_key(|edge| (edge.place.position.y, edge.place.position.x));
    let mut open: Vec<usize> = (0..ports.len()).filter(|&it| !ports[it].is_probe()).collect();
    let mut settled = Matching::default();
    let by_label = |port: &Port, edge: &Edge| {
        let is_unique = ports.iter().filter(|it| key(&it.label) == key(&port.label)).count() == 1;
        is_unique && key(&edge.place.label) == key(&port.label)
    };
    // The game has given some ids to another pin since.
    let by_id = |port: &Port, edge: &Edge| {
        port.locked.as_ref().is_some_and(|it| (it.id, it.kind) == (edge.place.id, edge.place.kind))
            && (side == Side::Outputs || edge.width() == port.width)
    };
    for is_its in [&by_label as &dyn Fn(&Port, &Edge) -> bool, &by_id] {
        open.retain(|&index| {
            let port = &ports[index];
            let found: Vec<usize> = (0..free.len()).filter(|&it| is_its(port, free[it])).collect();
            let [only] = found[..] else { return true };
            let edge = free.remove(only);
            settled.joints.extend(edge.joints(index, port));
            settled.misfits += usize::from(edge.width() != port.width);
            false
        });
    }

    let pins: usize = free.iter().map(|edge| edge.widths.len()).sum();
    let needed = open.iter().map(|&it| &ports[it]).filter(|port| !port.is_optional());
    let pins_if_split: usize = needed.map(|it| if it.is_split { it.width.into() } else { 1 }).sum();
    let slots_of = |&port: &usize| {
        let Port { width, is_split, .. } = ports[port];
        let (count, width) =
            if is_split && pins >= pins_if_split { (width, 1) } else { (1, width) };
        (0..count).map(move |lowest| Joint { component: 0, pin: 0, port, lowest, width })
    };
    let slots: Vec<Joint> = open.iter().flat_map(slots_of).collect();
    if slots.iter().skip(pins).any(|slot| !ports[slot.port].is_optional()) {
        return Vec::new();
    }
    settled.missing = slots.iter().skip(pins).map(|slot| slot.port).collect();
    settled.is_one_of_many = free.len() > PERMUTED && !slots.is_empty();
    let orders = if slots.is_empty() || free.len() > PERMUTED { vec![free] } else { orders(&free) };
    let mut all: Vec<Matching> =
        orders.iter().filter_map(|it| settled.completed(it, &slots, side)).collect();
    all.sort_by_key(|it| it.misfits);
    all
}

impl Matching {
    /// With the pins of these components in the slots, if they are wide enough.
    fn completed(&self, edges: &[&Edge], slots: &[Joint], side: Side) -> Option<Matching> {
        let (mut all, mut slots) = (self.clone(), slots.iter());
        for edge in edges {
            for (pin, &width) in edge.widths.iter().enumerate() {
                let Some(slot) = slots.next() else {
                    all.spare.push(edge.component);
                    break;
                };
                // A custom component's output is as wide as whatever is wired to it.
                if width < slot.width
                    && (side == Side::Inputs || slot.width < 64 && !edge.is_custom())
                {
                    return None;
                }
                all.misfits += usize::from(width != slot.width);
                all.guessed.push(Joint { component: edge.component, pin, ..*slot });
            }
        }
        all.joints.extend(&all.guessed);
        Some(all)
    }
}

/// Every order, the given one first.
fn orders<T: Copy>(items: &[T]) -> Vec<Vec<T>> {
    if items.len() < 2 {
        return vec![items.to_vec()];
    }
    let starting_with = |first: usize| {
        let rest = [&items[..first], &items[first + 1..]].concat();
        orders(&rest).into_iter().map(move |order| [&[items[first]], &order[..]].concat())
    };
    (0..items.len()).flat_map(starting_with).collect()
}
