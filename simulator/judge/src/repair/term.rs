//! A few components to add, as an expression over the nets that there are.

use std::sync::Arc;

use symphony_circuit::{ComponentKind as Kind, Op, mask};

/// Each gate with its opposite.
const OPPOSITES: [[Kind; 2]; 4] = [
    [Kind::AND, Kind::NAND],
    [Kind::OR, Kind::NOR],
    [Kind::XOR, Kind::XNOR],
    [Kind::ON, Kind::OFF],
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// The net that the inputs to be mended are on.
    Present,
    Net(usize),
    /// An output, taken off its net.
    Alone(usize),
    /// No wire yet.
    Open,
    Added(Arc<Added>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Added {
    pub kind: Kind,
    /// For a concatenator, which has no width, that of its first input.
    pub bits: u8,
    /// A constant's value, or an indexer's shift.
    pub setting: u64,
    /// For the kind's first inputs.
    pub inputs: Vec<Term>,
}

impl Term {
    pub fn add(kind: Kind, bits: u8, inputs: impl Into<Vec<Term>>) -> Term {
        Term::Added(Added { kind, bits, setting: 0, inputs: inputs.into() }.into())
    }

    pub fn constant(bits: u8, setting: u64) -> Term {
        Term::Added(Added { kind: Kind::CONSTANT, bits, setting, inputs: Vec::new() }.into())
    }

    /// So many bits, from this one up. Below 0 there are zeros.
    pub fn field(self, lowest: i8, bits: u8) -> Term {
        let setting = i64::from(lowest).cast_unsigned();
        Term::Added(Added { kind: Kind::INDEXER, bits, setting, inputs: vec![self] }.into())
    }

    /// The opposite bit, with no NOT where another gate will do.
    pub fn opposite(self) -> Term {
        let Term::Added(added) = &self else { return Term::add(Kind::NOT, 1, [self]) };
        match OPPOSITES.iter().find(|it| it.contains(&added.kind)) {
            Some(&[a, b]) => Term::add(if added.kind == a { b } else { a }, 1, &*added.inputs),
            None if added.kind == Kind::NOT => added.inputs[0].clone(),
            None => Term::add(Kind::NOT, 1, [self]),
        }
    }

    /// Both bits, in the cheaper of two ways.
    pub fn and(self, other: Term) -> Term {
        let nor = Term::add(Kind::NOR, 1, [self.clone().opposite(), other.clone().opposite()]);
        let and = Term::add(Kind::AND, 1, [self, other]);
        if nor.price() < and.price() { nor } else { and }
    }

    /// How much a person would have to add: 2 for a plain gate.
    pub fn price(&self) -> u32 {
        let Term::Added(added) = self else { return 0 };
        let own = match added.kind {
            Kind::CONSTANT | Kind::ON | Kind::OFF => 1,
            // To test a word against a number is as plain as a gate.
            Kind::EQUAL | Kind::LESS_UNSIGNED
                if added.inputs.iter().any(|it| it.kind() == Some(Kind::CONSTANT)) =>
            {
                2
            }
            Kind::EQUAL | Kind::LESS_UNSIGNED | Kind::LESS_SIGNED | Kind::CONCATENATOR_2 => 4,
            Kind::NOT | Kind::AND | Kind::NAND | Kind::OR | Kind::NOR | Kind::INDEXER => 2,
            _ => 3,
        };
        own + added.inputs.iter().map(Term::price).sum::<u32>()
    }

    /// That of its last component.
    pub fn kind(&self) -> Option<Kind> {
        if let Term::Added(added) = self { Some(added.kind) } else { None }
    }

    /// Itself, and all that it is made of.
    pub fn parts(&self) -> Vec<&Term> {
        let inputs = if let Term::Added(added) = self { &added.inputs[..] } else { &[] };
        [self].into_iter().chain(inputs.iter().flat_map(Term::parts)).collect()
    }

    /// Whether it ends in a switch or a mux that never changes over.
    pub fn is_stuck(&self) -> bool {
        let control = self.parts().get(1).and_then(|it| it.kind());
        matches!(control, Some(Kind::ON | Kind::OFF))
    }

    pub fn contains(&self, part: &Term) -> bool {
        self.parts().contains(&part)
    }

    pub fn replaced(&self, leaf: &Term, by: &Term) -> Term {
        match self {
            Term::Added(added) => {
                let inputs = added.inputs.iter().map(|it| it.replaced(leaf, by)).collect();
                Term::Added(Added { inputs, ..**added }.into())
            }
            _ if self == leaf => by.clone(),
            _ => self.clone(),
        }
    }

    /// Its value in a tick, if `read` gives that of each of its leaves.
    pub fn value(&self, tick: usize, read: &impl Fn(&Term, usize) -> u64) -> u64 {
        let Term::Added(added) = self else { return read(self, tick) };
        let Added { kind, bits, setting, ref inputs } = **added;
        let at = |tick, pin: usize| inputs[pin].value(tick, read);
        let input = |pin| at(tick, pin) & mask(bits);
        let value = match kind.op() {
            Some(Op::Constant(own)) => own | setting,
            Some(Op::Unary(op)) => op.apply(bits, input(0)),
            Some(Op::Binary(op)) => op.apply(bits, input(0), input(1)),
            Some(Op::Add) => input(0).wrapping_add(input(1)),
            Some(Op::Join) => return input(0) | at(tick, 1).unbounded_shl(bits.into()),
            Some(Op::Index(_)) => match setting.cast_signed() {
                shift @ ..0 => at(tick, 0) << -shift,
                shift => at(tick, 0) >> shift,
            },
            Some(Op::Delay(_)) => tick.checked_sub(1).map_or(0, |tick| at(tick, 0)),
            Some(Op::Register(_)) => {
                (0..tick).rev().find(|&tick| at(tick, 0) & 1 == 1).map_or(0, |tick| at(tick, 1))
            }
            _ => unreachable!("no value is looked for with a {kind}"),
        };
        value & mask(bits)
    }
}
