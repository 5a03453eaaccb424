//! One-bit logic in a normal form, which depends on what gates compute and not on how.
//!
//! Each new gate is looked at as a truth table over every *cut*: up to three earlier gates that
//! settle its value. If one is that of an XOR, a mux or a majority, it becomes that gate.

use std::ops::{Not, Range};

use rustc_hash::FxHashMap;

use crate::engine::node::Id;

/// The truth tables of a cut's three leaves themselves.
const LEAVES: [u8; 3] = [0b1010_1010, 0b1100_1100, 0b1111_0000];
const MOST_CUTS: usize = 8;

/// A gate's output, or the opposite of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Literal(u32);

impl Literal {
    pub const FALSE: Literal = Literal(0);
    pub const TRUE: Literal = Literal(1);

    /// The gate's place in the list.
    pub fn index(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_constant(self) -> bool {
        self.index() == 0
    }

    pub fn is_inverted(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn inverted_if(self, inverts: bool) -> Literal {
        Literal(self.0 ^ u32::from(inverts))
    }

    pub fn positive(self) -> Literal {
        Literal(self.0 & !1)
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        self.inverted_if(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    False,
    /// A bit of a node that is no gate.
    Input {
        word: Id,
        place: u8,
    },
    And([Literal; 2]),
    Xor([Literal; 2]),
    /// The select, and the values for 1 and for 0.
    Mux([Literal; 3]),
    Majority([Literal; 3]),
}

impl Gate {
    pub fn operands(&self) -> &[Literal] {
        match self {
            Gate::False | Gate::Input { .. } => &[],
            Gate::And(operands) | Gate::Xor(operands) => operands,
            Gate::Mux(operands) | Gate::Majority(operands) => operands,
        }
    }

    /// The form in which it is kept, and whether that gives the opposite.
    fn normal(self) -> (Gate, bool) {
        match self {
            Gate::False | Gate::Input { .. } => (self, false),
            Gate::And([a, b]) => (Gate::And([a.min(b), a.max(b)]), false),
            Gate::Xor([a, b]) => {
                let operands = [a.min(b), a.max(b)].map(Literal::positive);
                (Gate::Xor(operands), a.is_inverted() != b.is_inverted())
            }
            Gate::Mux([select, yes, no]) => {
                let (yes, no) = if select.is_inverted() { (no, yes) } else { (yes, no) };
                let inverts = no.is_inverted();
                (Gate::Mux([select.positive(), yes.inverted_if(inverts), no.positive()]), inverts)
            }
            Gate::Majority(mut operands) => {
                operands.sort_unstable();
                let inverts = operands.iter().filter(|operand| operand.is_inverted()).count() > 1;
                (Gate::Majority(operands.map(|operand| operand.inverted_if(inverts))), inverts)
            }
        }
    }

    /// Its truth table, given those of its operands.
    fn table(self, [a, b, c]: [u8; 3]) -> u8 {
        match self {
            Gate::And(_) => a & b,
            Gate::Xor(_) => a ^ b,
            Gate::Mux(_) => a & b | !a & c,
            Gate::Majority(_) => a & b | c & (a | b),
            Gate::False | Gate::Input { .. } => unreachable!("{self:?} has no operands"),
        }
    }
}

fn inverted_if(table: u8, inverts: bool) -> u8 {
    if inverts { !table } else { table }
}

/// A gate as a function of others.
#[derive(Clone, Copy)]
struct Cut {
    /// Those that are not used are [`Literal::FALSE`], and come last.
    leaves: [Literal; 3],
    table: u8,
}

impl Cut {
    /// The cut that has the leaves of all the operands' cuts, if they are few enough.
    fn through(gate: Gate, operands: &[Cut]) -> Option<Cut> {
        let mut cut = Cut { leaves: [Literal::FALSE; 3], table: 0 };
        for leaf in operands.iter().flat_map(|cut| cut.leaves).filter(|leaf| !leaf.is_constant()) {
            *cut.leaves.iter_mut().find(|known| **known == leaf || known.is_constant())? = leaf;
        }
        let mut tables = [0; 3];
        for ((table, operand), literal) in tables.iter_mut().zip(operands).zip(gate.operands()) {
            let [a, b, c] = operand.leaves.map(|leaf| cut.table_of(leaf));
            let row = |n: u8| inverted_if(0, operand.table >> n & 1 == 1);
            let pair = |n: u8| a & row(n + 1) | !a & row(n);
            let half = |n: u8| b & pair(n + 2) | !b & pair(n);
            *table = inverted_if(c & half(4) | !c & half(0), literal.is_inverted());
        }
        Some(Cut { table: gate.table(tables), ..cut })
    }

    fn of(gate: Literal) -> Cut {
        let table = if gate.is_constant() { 0 } else { LEAVES[0] };
        Cut { leaves: [gate.positive(), Literal::FALSE, Literal::FALSE], table }
    }

    /// The truth table of a leaf, or of a constant.
    fn table_of(self, literal: Literal) -> u8 {
        let place = self.leaves.iter().position(|&leaf| leaf == literal.positive());
        let table = place.filter(|_| !literal.is_constant()).map_or(0, |place| LEAVES[place]);
        inverted_if(table, literal.is_inverted())
    }

    /// The leaf, inverted or not, or the constant that has this truth table.
    fn literal(self, table: u8) -> Option<Literal> {
        let gates = [Literal::FALSE].into_iter().chain(self.leaves);
        gates.flat_map(|gate| [gate, !gate]).find(|&literal| self.table_of(literal) == table)
    }

    /// What it computes, if that has a name.
    fn function(self) -> Option<Function> {
        let (Cut { leaves: [a, b, c], table }, either) = (self, LEAVES[0] ^ LEAVES[1]);
        let is_odd = table % 2 == 1;
        if c.is_constant() {
            return Some(if let Some(literal) = self.literal(table) {
                Function::Literal(literal)
            } else if inverted_if(table, is_odd) == either {
                Function::Pair(Gate::Xor([a, b]), is_odd)
            } else {
                let inverts = table.count_ones() > 4;
                let row = inverted_if(table, inverts).trailing_zeros();
                let operands = [a.inverted_if(row & 1 == 0), b.inverted_if(row & 2 == 0)];
                Function::Pair(Gate::And(operands), inverts)
            });
        } else if table.count_ones() != 4 {
            return self.literal(table).map(Function::Literal);
        } else if inverted_if(table, is_odd) == either ^ LEAVES[2] {
            return Some(Function::Sum([a.inverted_if(is_odd), b, c]));
        }
        let majority = (0..8).find_map(|row| {
            let inverts = [0, 1, 2].map(|n| row >> n & 1 == 1);
            let operands = [0, 1, 2].map(|n| self.leaves[n].inverted_if(inverts[n]));
            let tables = [0, 1, 2].map(|n| inverted_if(LEAVES[n], inverts[n]));
            (Gate::Majority(operands).table(tables) == table).then_some(operands)
        });
        majority.map(Function::Majority).or_else(|| {
            (0..3).find_map(|n| {
                let (high, low) = (table & LEAVES[n], table & !LEAVES[n]);
                let yes = self.literal(high | high >> (1 << n))?;
                let no = self.literal(low | low << (1 << n))?;
                let is_mux = !yes.is_constant() && yes.positive() != no.positive();
                is_mux.then_some(Function::Mux([self.leaves[n], yes, no]))
            })
        })
    }
}

/// What a gate can be taken for. A flag tells that it gives the opposite.
#[derive(Clone, Copy)]
enum Function {
    Literal(Literal),
    Pair(Gate, bool),
    Majority([Literal; 3]),
    Sum([Literal; 3]),
    Mux([Literal; 3]),
}

impl Function {
    /// The lowest is preferred. A carry is often a mux too.
    fn rank(&self) -> u8 {
        match self {
            Function::Literal(_) => 0,
            Function::Pair(..) => 1,
            Function::Majority(_) => 2,
            Function::Sum(_) => 3,
            Function::Mux(_) => 4,
        }
    }
}

/// A list of gates, each after its operands, that holds none twice.
pub(super) struct Gates {
    list: Vec<Gate>,
    known: FxHashMap<Gate, Literal>,
    cuts: Vec<Cut>,
    /// For each gate, where its cuts are. The first is the gate itself.
    cuts_of: Vec<Range<u32>>,
}

impl Gates {
    pub fn new() -> Gates {
        let mut gates = Gates {
            list: Vec::new(),
            known: FxHashMap::default(),
            cuts: Vec::new(),
            cuts_of: Vec::new(),
        };
        gates.share(Gate::False);
        gates
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn get(&self, literal: Literal) -> &Gate {
        &self.list[literal.index()]
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Literal, &Gate)> {
        self.list.iter().enumerate().map(|(index, gate)| (Literal(2 * index as u32), gate))
    }

    pub fn input(&mut self, word: Id, place: u8) -> Literal {
        self.share(Gate::Input { word, place })
    }

    pub fn and(&mut self, a: Literal, b: Literal) -> Literal {
        self.add(Gate::And([a, b]))
    }

    pub fn or(&mut self, a: Literal, b: Literal) -> Literal {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        self.add(Gate::Xor([a, b]))
    }

    pub fn mux(&mut self, select: Literal, yes: Literal, no: Literal) -> Literal {
        let (yes, no) = (self.and(select, yes), self.and(!select, no));
        self.or(yes, no)
    }

    /// The XOR of the two, if it is there.
    pub fn find_xor(&self, a: Literal, b: Literal) -> Option<Literal> {
        let (low, high) = (a.min(b), a.max(b));
        if low.is_constant() {
            return Some(high.inverted_if(low.is_inverted()));
        }
        self.find(Gate::Xor([a, b]))
    }

    /// The majority of the three, if it is there.
    pub fn find_majority(&self, mut operands: [Literal; 3]) -> Option<Literal> {
        operands.sort_unstable();
        match operands {
            [Literal::FALSE, a, b] => self.find(Gate::And([a, b])),
            [Literal::TRUE, a, b] => self.find(Gate::And([!a, !b])).map(Not::not),
            _ => self.find(Gate::Majority(operands)),
        }
    }

    fn find(&self, gate: Gate) -> Option<Literal> {
        let (gate, inverts) = gate.normal();
        Some(self.known.get(&gate)?.inverted_if(inverts))
    }

    /// Adds an AND or an XOR, as what it computes.
    fn add(&mut self, gate: Gate) -> Literal {
        let start = self.cuts.len();
        self.push_cuts(gate);
        // The first cut is the gate's own operands, so it counts only if it does away with the gate.
        let functions = self.cuts.drain(start..).map(Cut::function).enumerate();
        let functions = functions.filter_map(|(n, function)| match function? {
            Function::Pair(..) if n == 0 => None,
            Function::Sum(_) if matches!(gate, Gate::Xor(_)) => None,
            function => Some(function),
        });
        match functions.min_by_key(Function::rank) {
            None => self.share(gate),
            Some(Function::Literal(literal)) => literal,
            Some(Function::Pair(gate, inverts)) => self.share(gate).inverted_if(inverts),
            Some(Function::Majority(operands)) => self.share(Gate::Majority(operands)),
            Some(Function::Mux(operands)) => self.share(Gate::Mux(operands)),
            Some(Function::Sum([a, b, c])) => {
                let either = self.share(Gate::Xor([a, b]));
                self.share(Gate::Xor([either, c]))
            }
        }
    }

    fn share(&mut self, gate: Gate) -> Literal {
        let (gate, inverts) = gate.normal();
        let next = Literal(2 * self.list.len() as u32);
        let literal = *self.known.entry(gate).or_insert(next);
        if literal == next {
            let start = self.cuts.len() as u32;
            self.list.push(gate);
            self.cuts.push(Cut::of(next));
            self.push_cuts(gate);
            self.cuts.truncate(start as usize + MOST_CUTS);
            self.cuts_of.push(start..self.cuts.len() as u32);
        }
        literal.inverted_if(inverts)
    }

    fn push_cuts(&mut self, gate: Gate) {
        match *gate.operands() {
            [a, b] => {
                for first in self.cuts_of[a.index()].clone() {
                    for second in self.cuts_of[b.index()].clone() {
                        let operands = [first, second].map(|n| self.cuts[n as usize]);
                        self.cuts.extend(Cut::through(gate, &operands));
                    }
                }
            }
            [a, b, c] => self.cuts.extend(Cut::through(gate, &[a, b, c].map(Cut::of))),
            _ => {}
        }
    }
}
