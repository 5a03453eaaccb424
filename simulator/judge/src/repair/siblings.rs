//! Components that have the same job, and pins that lie side by side.

use std::collections::{BTreeMap, BTreeSet};

use symphony_circuit::{ComponentKind, Op, stack};

use crate::locate::schematic::{Role, Schematic};

/// The most siblings that are changed together.
const MOST: usize = 64;
/// How many splitters or makers in a row say which bit a component works on.
const NESTED: usize = 4;

/// Kinds that have the same pins, and are easily wired alike.
const KIN: [&[ComponentKind]; 3] = {
    use ComponentKind as Kind;
    [
        &[Kind::SHIFT_LEFT, Kind::SHIFT_RIGHT, Kind::SHIFT_RIGHT_SIGNED],
        &[Kind::LESS_UNSIGNED, Kind::LESS_SIGNED, Kind::EQUAL],
        &[Kind::WORD_NAND, Kind::WORD_OR, Kind::WORD_AND, Kind::WORD_NOR, Kind::WORD_XOR],
    ]
};

pub struct Siblings<'a> {
    pub schematic: &'a Schematic,
    pub pins_of: Vec<Vec<usize>>,
    pub nets: Vec<Vec<usize>>,
    /// Components of one kind, or of kin kinds: all, and those that are alike in some way. The lowest bit's is first.
    pub sets: Vec<Vec<usize>>,
}

impl<'a> Siblings<'a> {
    pub fn new(schematic: &'a Schematic) -> Self {
        let (pins_of, nets) = (schematic.pins_by_component(), schematic.nets());
        let mut siblings = Siblings { schematic, pins_of, nets, sets: Vec::new() };
        let mut sets: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, it) in schematic.components.iter().enumerate() {
            for likeness in siblings.likenesses(index) {
                let kin = KIN.iter().find(|kin| kin.contains(&it.kind)).map(|kin| (kin[0], -1));
                for kind in kin.into_iter().chain([(it.kind, it.custom_id)]) {
                    sets.entry((kind, likeness.clone())).or_default().push(index);
                }
            }
        }
        let sets = sets.into_values().filter(|it| (2..=MOST).contains(&it.len()));
        let mut sets = Vec::from_iter(BTreeSet::from_iter(sets));
        for set in &mut sets {
            set.sort_by_cached_key(|&it| siblings.rank(it));
        }
        siblings.sets = sets;
        siblings
    }

    /// Components of a kind that share one of these are siblings.
    fn likenesses(&self, component: usize) -> Vec<(usize, Vec<u64>)> {
        let (it, pins) = (self.schematic, &self.pins_of[component]);
        let own = &it.components[component];
        let neighbours = |&pin: &usize| {
            let others = self.nets[it.pins[pin].net].iter();
            let others =
                others.filter(|&&other| it.pins[other].is_output() != it.pins[pin].is_output());
            others.map(|&other| u64::from(it.owner(other).kind.0)).min().unwrap_or(0)
        };
        let feeder = |&pin: &usize| {
            self.driver(pin).map_or(u64::MAX, |it| self.schematic.pins[it].component as u64)
        };
        let mut all = vec![
            Vec::new(),
            vec![own.width.unwrap_or(0).cast_unsigned(), own.setting(0)],
            pins.iter().map(neighbours).collect(),
        ];
        for pin in pins.iter().take(if pins.len() > 5 { 1 } else { 5 }) {
            all.extend([vec![it.pins[*pin].net as u64], vec![feeder(pin)], vec![neighbours(pin)]]);
        }
        all.into_iter().enumerate().filter(|_| !pins.is_empty()).collect()
    }

    /// The first output on a pin's net, other than itself.
    pub fn driver(&self, pin: usize) -> Option<usize> {
        let it = self.schematic;
        self.nets[it.pins[pin].net]
            .iter()
            .copied()
            .find(|&other| other != pin && it.pins[other].is_output())
    }

    /// The inputs on a pin's net.
    pub fn readers(&self, pin: usize) -> Vec<usize> {
        let it = self.schematic;
        self.nets[it.pins[pin].net]
            .iter()
            .copied()
            .filter(|&pin| !it.pins[pin].is_output())
            .collect()
    }

    /// Orders siblings by the bits that they give or take, or else as they lie.
    fn rank(&self, component: usize) -> (Vec<i64>, i16, i16) {
        let place = self.pins_of[component]
            .iter()
            .map(|&pin| self.place_in_word(pin, NESTED))
            .find(|it| !it.is_empty());
        let it = &self.schematic.components[component];
        let shift = (it.kind == ComponentKind::INDEXER).then(|| vec![it.setting(0).cast_signed()]);
        (shift.or(place).unwrap_or_default(), it.position.x, it.position.y)
    }

    /// Through splitters for an input and makers for an output, the outermost first.
    fn place_in_word(&self, pin: usize, depth: usize) -> Vec<i64> {
        let (it, is_output) = (self.schematic, self.schematic.pins[pin].is_output());
        let is_field = |&other: &usize| match it.owner(other).kind.op() {
            Some(Op::Split | Op::Index(_)) => !is_output && it.pins[other].is_output(),
            Some(Op::Join) => is_output && !it.pins[other].is_output(),
            _ => false,
        };
        let field = self.nets[it.pins[pin].net].iter().copied().find(is_field);
        let Some(field) = field.filter(|_| depth > 0) else { return Vec::new() };
        let pins = &self.pins_of[it.pins[field].component];
        let whole = if is_output { pins[pins.len() - 1] } else { pins[0] };
        let shift = it.owner(field).setting(0).cast_signed();
        let index = pins.iter().position(|&it| it == field).unwrap_or(0) as i64;
        [self.place_in_word(whole, depth - 1), vec![index + shift]].concat()
    }

    /// The runs of like pins on one component, such as a maker's inputs.
    pub fn columns(&self, component: usize) -> Vec<Vec<usize>> {
        let (it, pins) = (self.schematic, &self.pins_of[component]);
        let side = |pin: usize| match it.pins[pin].role {
            Role::TriStateOutput => Role::Output,
            role => role,
        };
        let column = |role| Vec::from_iter(pins.iter().copied().filter(|&pin| side(pin) == role));
        let columns = [Role::BitInput, Role::WordInput, Role::Output].map(column);
        columns.into_iter().filter(|it| it.len() > 1).collect()
    }

    /// For each pin of their kind, that pin of each sibling.
    pub fn rows(&self, set: &[usize]) -> Vec<Vec<usize>> {
        let count = self.pins_of[set[0]].len();
        (0..count).map(|n| set.iter().map(|&it| self.pins_of[it][n]).collect()).collect()
    }

    /// The columns, the rows, and the addresses of each RAM's ports.
    pub fn bundles(&self) -> Vec<Vec<usize>> {
        let columns = (0..self.pins_of.len()).flat_map(|it| self.columns(it));
        let rows = self.sets.iter().flat_map(|set| self.rows(set));
        columns.chain(rows).chain(self.addresses()).collect()
    }

    /// The inputs "address" of each RAM's ports.
    pub fn addresses(&self) -> impl Iterator<Item = Vec<usize>> {
        let stacks = stack::stacks(&self.schematic.components).into_iter();
        let address = |&port: &usize| self.pins_of[port].get(1).copied();
        stacks
            .map(move |(_, ports)| Vec::from_iter(ports.iter().filter_map(address)))
            .filter(|it| !it.is_empty())
    }
}
