//! One change made on all siblings, or to a whole bundle of wires.

use symphony_circuit::{ComponentKind, Op};

use super::component::{self, Change};
use super::edit::{Edit, Family, Pattern, family};
use super::patch::Patch;
use super::siblings::Siblings;
use super::term::Term;
use crate::locate::design::{ComponentId, Design};
use crate::locate::schematic::Role;
use crate::locate::trace::Slice;

/// By how many pins a bundle may be wired beside its place.
const SHIFTS: [isize; 7] = [0, 1, -1, 2, -2, 4, -4];
/// The most outputs that bare inputs are tied to.
const TIES: usize = 48;

/// The edits of one schematic.
pub struct Groups<'a> {
    index: usize,
    siblings: Siblings<'a>,
    slice: &'a Slice,
}

impl<'a> Groups<'a> {
    pub fn new(design: &'a Design, slice: &'a Slice, index: usize) -> Self {
        Groups { index, siblings: Siblings::new(&design.schematics[index]), slice }
    }

    fn id(&self, component: usize) -> ComponentId {
        ComponentId { schematic: self.index, component }
    }

    fn net(&self, pin: usize) -> usize {
        self.siblings.schematic.pins[pin].net
    }

    fn is_output(&self, pin: usize) -> bool {
        self.siblings.schematic.pins[pin].is_output()
    }

    fn is_suspect(&self, pins: &[usize]) -> bool {
        pins.iter().any(|&pin| self.slice.nets.contains(&(self.index, self.net(pin))))
    }

    fn suspect_sets(&self) -> impl Iterator<Item = &Vec<usize>> {
        let is_suspect = |&it: &usize| self.slice.components.contains(&self.id(it));
        self.siblings.sets.iter().filter(move |set| set.iter().any(is_suspect))
    }

    /// Takes each pin to its net, or to a new one.
    fn rewire(
        &self,
        pattern: Pattern,
        moves: impl IntoIterator<Item = (usize, Option<usize>)>,
    ) -> Option<Edit> {
        let is_wired = |net: usize| self.siblings.nets[net].len() > 1;
        let moves = moves.into_iter().filter(|&(pin, to)| {
            let is_source = |net: usize| {
                !self.is_output(pin) && self.siblings.schematic.has_output(&self.siblings.nets[net])
            };
            to != Some(self.net(pin))
                && (is_wired(self.net(pin))
                    || to.is_some_and(|net| is_wired(net) || is_source(net)))
        });
        let edits = Vec::from_iter(moves.map(|(pin, to)| Edit::Rewire {
            schematic: self.index,
            pins: vec![pin],
            to,
        }));
        (edits.len() > 1).then_some(Edit::Group { pattern, edits })
    }

    /// Gives pin n of each bundle the wire of pin `order[n]`.
    fn reorder(&self, pattern: Pattern, bundles: &[&[usize]], order: &[usize]) -> Option<Edit> {
        let moves = bundles.iter().flat_map(|pins| {
            pins.iter().zip(order).map(|(&pin, &from)| (pin, Some(self.net(pins[from]))))
        });
        self.rewire(pattern, moves)
    }

    /// The wires of a column in another order, on one component or on all its siblings.
    pub fn columns(&self) -> Vec<Family> {
        let mut families = Vec::new();
        let alone = Vec::from_iter((0..self.siblings.pins_of.len()).map(|it| vec![it]));
        for set in alone.iter().chain(self.suspect_sets()) {
            let columns = Vec::from_iter(set.iter().map(|&it| self.siblings.columns(it)));
            for (n, first) in columns[0].iter().enumerate() {
                let all =
                    Vec::from_iter(columns.iter().filter_map(|it| it.get(n)).map(|it| &it[..]));
                if !self.is_suspect(&all.concat()) || set.len() == 1 && first.len() < 3 {
                    continue;
                }
                let orders = orders(first.len(), set.len() == 1 || first.len() <= 4);
                families.push(family(
                    orders
                        .iter()
                        .filter_map(|(pattern, order)| self.reorder(*pattern, &all, order)),
                ));
            }
        }
        families
    }

    /// The wires of one pin in another order among siblings, or of two that form a chain.
    pub fn rows(&self) -> Vec<Family> {
        let mut families = Vec::new();
        for set in self.suspect_sets().filter(|it| it.len() > 2) {
            let (rows, orders) = (self.siblings.rows(set), orders(set.len(), set.len() <= 4));
            for row in &rows {
                families.push(family(
                    orders
                        .iter()
                        .filter_map(|(pattern, order)| self.reorder(*pattern, &[row], order)),
                ));
                let is_fed = |other: &&Vec<usize>| {
                    self.is_output(row[0])
                        && other.iter().any(|&pin| {
                            !self.is_output(pin)
                                && row.iter().any(|&it| self.net(it) == self.net(pin))
                        })
                };
                let backward = Vec::from_iter((0..set.len()).rev());
                let chains = rows
                    .iter()
                    .filter(is_fed)
                    .filter_map(|other| self.reorder(Pattern::Reversed, &[other, row], &backward));
                families.push(family(chains));
            }
        }
        families
    }

    /// The same change to each sibling.
    pub fn changes(&self) -> Vec<Family> {
        let (it, mut families) = (self.siblings.schematic, Vec::new());
        for set in self.suspect_sets() {
            let (first, own) = (&it.components[set[0]], |index: usize| &it.components[index]);
            let each = |change: &dyn Fn(usize) -> Change| Edit::Group {
                pattern: Pattern::Alike,
                edits: set.iter().map(|&it| Edit::Component(self.id(it), change(it))).collect(),
            };
            let mut kinds = component::replacements(it, set[0]);
            kinds.retain(|it| it.is_common(first) || set.len() > 3);
            let mut lists = vec![kinds];
            if set.iter().all(|&it| own(it).width == first.width) {
                lists.push(component::widths(first));
            }
            if set.iter().all(|&it| own(it).settings == first.settings) {
                lists.push(component::settings(first));
            } else if first.kind == ComponentKind::INDEXER {
                let moved =
                    |by: i64| each(&|it| Change::Value(own(it).setting(0).wrapping_add_signed(by)));
                families.push(family([1, -1, 2, -2, 4, -4, 8, -8].map(moved)));
            }
            families.extend(
                lists.iter().map(|list| family(list.iter().map(|&change| each(&|_| change)))),
            );
        }
        families
    }

    /// A bundle of inputs wired to a bundle of outputs, or all its bare inputs to one output.
    pub fn connections(&self) -> Vec<Family> {
        let mut bundles = self.siblings.bundles();
        bundles.sort();
        bundles.dedup();
        let (outputs, mut inputs): (Vec<_>, Vec<_>) =
            bundles.into_iter().partition(|it| self.is_output(it[0]));
        inputs.retain(|it| self.is_suspect(it));
        inputs.sort_by_key(|it| !it.iter().any(|&pin| self.siblings.driver(pin).is_none()));
        let mut families = Vec::new();
        for pins in &inputs {
            for from in outputs.iter().filter(|it| pins.len() > 2 && it.len() == pins.len()) {
                let nets = Vec::from_iter(from.iter().map(|&pin| self.net(pin)));
                let is_feeding = pins.iter().any(|&pin| nets.contains(&self.net(pin)));
                if is_feeding
                    || from.iter().filter(|&&pin| self.siblings.readers(pin).is_empty()).count() > 1
                {
                    families.push(self.connect(pins, &nets));
                }
            }
            let bare = Vec::from_iter(
                pins.iter().copied().filter(|&pin| self.siblings.driver(pin).is_none()),
            );
            let it = self.siblings.schematic;
            let mut near = Vec::from_iter(
                (0..it.pins.len()).filter(|&pin| bare.len() > 1 && self.is_output(pin)),
            );
            near.sort_by_key(|&pin| it.pins[pin].distance(it.pins[pins[0]].point));
            let tie = |&from: &usize| {
                self.rewire(Pattern::Miswired, bare.iter().map(|&pin| (pin, Some(self.net(from)))))
            };
            families.push(family(near.iter().take(TIES).filter_map(tie)));
        }
        families
    }

    /// The inputs that a shift leaves over stay as they are, go bare, or share the last net.
    fn connect(&self, pins: &[usize], nets: &[usize]) -> Family {
        let mut edits = Vec::new();
        for shift in SHIFTS.into_iter().filter(|it| it.unsigned_abs() < nets.len() - 1) {
            let net = |n: usize| nets.get(n.checked_add_signed(shift)?).copied();
            let last = if shift < 0 { nets[0] } else { nets[nets.len() - 1] };
            let moves = || pins.iter().enumerate().map(|(n, &pin)| (pin, net(n)));
            edits.push(self.rewire(Pattern::Miswired, moves().filter(|(_, to)| to.is_some())));
            edits.push(self.rewire(Pattern::Miswired, moves()));
            edits.push(
                self.rewire(Pattern::Miswired, moves().map(|(pin, to)| (pin, to.or(Some(last))))),
            );
        }
        family(edits.into_iter().flatten())
    }

    /// A shift before each address of a RAM, a NOT before each sibling, or each taken out.
    pub fn patches(&self) -> Vec<Family> {
        let patch = |pins: &[usize], term: Term| {
            Edit::Patches(
                pins.iter().map(|&pin| Patch::new(self.index, vec![pin], term.clone())).collect(),
            )
        };
        let shifted = self.siblings.addresses().filter(|it| self.is_suspect(it));
        let shifted = shifted.map(|pins| {
            family([-2, -1, -3, 1, 2].map(|lowest| patch(&pins, Term::Present.field(lowest, 32))))
        });
        let rows = self.suspect_sets().flat_map(|set| self.siblings.rows(set));
        let is_bit =
            |pins: &Vec<usize>| self.siblings.schematic.pins[pins[0]].role == Role::BitInput;
        let inverted =
            rows.filter(is_bit).map(|pins| family([patch(&pins, Term::Present.opposite())]));
        shifted.chain(inverted).chain(self.suspect_sets().map(|set| self.bypasses(set))).collect()
    }

    /// Each sibling gated by its own line of a decoder, or each output on a bus switched by one.
    pub fn selections(&self) -> Vec<Family> {
        let (it, mut families) = (self.siblings.schematic, Vec::new());
        let rows = self.suspect_sets().flat_map(|set| self.siblings.rows(set));
        let shared = |pins: &Vec<usize>| pins.iter().all(|&pin| self.net(pin) == self.net(pins[0]));
        let gated = rows.filter(|pins| it.pins[pins[0]].role == Role::BitInput && shared(pins));
        let always = |pins: &Vec<usize>| {
            Vec::from_iter(pins.iter().copied().filter(|&pin| it.pins[pin].role == Role::Output))
        };
        let buses =
            self.siblings.nets.iter().map(always).filter(|it| it.len() > 1 && self.is_suspect(it));
        let bundles = self.siblings.bundles();
        for pins in gated.chain(buses) {
            let patch = |(&pin, &line): (&usize, &usize)| {
                let line = Term::Net(self.net(line));
                if !self.is_output(pin) {
                    return Some(Patch::new(self.index, vec![pin], Term::Present.and(line)));
                }
                let (readers, owner) = (self.siblings.readers(pin), it.owner(pin));
                let bits = owner
                    .width
                    .filter(|_| owner.kind.has_width())
                    .map_or(32, |it| it.clamp(2, 64) as u8);
                let switch = Term::add(ComponentKind::SWITCH, bits, [line, Term::Alone(pin)]);
                (!readers.is_empty())
                    .then(|| Patch { joins: true, ..Patch::new(self.index, readers, switch) })
            };
            let lines = bundles.iter().filter(|it| {
                self.is_output(it[0]) && (pins.len()..2 * pins.len()).contains(&it.len())
            });
            let edits = lines.flat_map(|lines| {
                [
                    pins.iter().zip(lines).map(patch).collect::<Option<_>>(),
                    pins.iter().rev().zip(lines).map(patch).collect(),
                ]
            });
            families.push(family(edits.flatten().map(Edit::Patches)));
        }
        families
    }

    /// Each sibling taken out, and the same input of each passed on.
    fn bypasses(&self, set: &[usize]) -> Family {
        let rows = self.siblings.rows(set);
        let (outputs, inputs): (Vec<_>, Vec<_>) = rows.iter().partition(|it| self.is_output(it[0]));
        // To take out a row of memories would change what the circuit is meant to be.
        let remembers =
            self.siblings.schematic.components[set[0]].kind.op().is_some_and(Op::is_memory);
        let ([outputs], false) = (&outputs[..], remembers) else { return Family::new() };
        let bypass = |inputs: &Vec<usize>| {
            let patch = |(&input, &output)| {
                Patch::new(self.index, self.siblings.readers(output), Term::Net(self.net(input)))
            };
            let patches = Vec::from_iter(inputs.iter().zip(*outputs).map(patch));
            patches.iter().all(|it| !it.inputs.is_empty()).then_some(Edit::Patches(patches))
        };
        family(inputs.into_iter().filter_map(bypass))
    }
}

/// A patch that mends one place, made in each bundle that the place is part of.
pub fn like_patch(design: &Design, patch: &Patch) -> Family {
    let siblings = Siblings::new(&design.schematics[patch.schematic]);
    let (first, mut all) = (patch.inputs[0], Vec::new());
    for bundle in siblings.bundles().into_iter().filter(|_| patch.term.contains(&Term::Present)) {
        let inputs = match bundle.contains(&first) {
            true => Vec::from_iter(bundle.iter().map(|&pin| vec![pin])),
            false if siblings.driver(first).is_some_and(|it| bundle.contains(&it)) => bundle
                .iter()
                .map(|&pin| siblings.readers(pin))
                .filter(|it| !it.is_empty())
                .collect(),
            false => continue,
        };
        all.push(Vec::from_iter(
            inputs.into_iter().map(|inputs| Patch { inputs, ..patch.clone() }),
        ));
    }
    all.sort_by_key(Vec::len);
    family(all.into_iter().map(Edit::Patches))
}

/// Other orders of so many wires: of all of them, and perhaps of each stretch.
fn orders(count: usize, of_stretches: bool) -> Vec<(Pattern, Vec<usize>)> {
    let mut orders = Vec::new();
    for length in if of_stretches && count <= 8 { 2 } else { count }..=count {
        for start in 0..=count - length {
            let mut add = |pattern, change: &dyn Fn(&mut [usize])| {
                let mut order = Vec::from_iter(0..count);
                change(&mut order[start..start + length]);
                orders.push((pattern, order));
            };
            add(
                if length > 2 { Pattern::Reversed } else { Pattern::Exchanged },
                &<[usize]>::reverse,
            );
            let turns = if length == count && count <= 8 {
                Vec::from_iter(1..count)
            } else {
                vec![1, length - 1]
            };
            turns
                .into_iter()
                .filter(|_| length > 2)
                .for_each(|by| add(Pattern::Shifted, &|it| it.rotate_left(by)));
        }
    }
    if count == 3 {
        orders.push((Pattern::Exchanged, vec![2, 1, 0]));
    }
    orders
}
