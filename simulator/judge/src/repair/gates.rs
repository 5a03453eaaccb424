//! Finds a few gates that give a bit the values that it needs.

use rustc_hash::FxHashMap;
use symphony_circuit::{Binary, ComponentKind as Kind, mask};

use super::sources::{Source, Sources};
use super::term::Term;
use crate::locate::needed::Sample;

/// The highest price of a result.
const DEAREST: u32 = 14;
/// The nearest words that are compared with each other, and the nearest bits that are paired.
const COMPARED: usize = 20;
const PAIRED: usize = 20;
/// At each depth, how many plain and how many dear terms are followed up.
const FOLLOWED: [usize; 2] = [4, 2];
/// The most gates in a row.
const DEPTH: usize = 3;

/// A bit for each sample.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Bits(Vec<u64>);

impl Bits {
    fn new(count: usize, bit: impl Fn(usize) -> bool) -> Bits {
        let mut words = vec![0; count.div_ceil(64)];
        (0..count).for_each(|n| words[n / 64] |= u64::from(bit(n)) << (n % 64));
        Bits(words)
    }

    fn with(&self, other: &Bits, op: impl Fn(u64, u64) -> u64) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(&a, &b)| op(a, b)).collect())
    }

    fn count_with(&self, other: &Bits) -> u32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones()).sum()
    }

    fn includes(&self, other: &Bits) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| b & !a == 0)
    }

    fn is_empty(&self) -> bool {
        self.0.iter().all(|&it| it == 0)
    }
}

/// A term that gates can be put on, and the samples in which it is 1.
#[derive(Clone)]
struct Literal {
    term: Term,
    price: u32,
    ones: Bits,
}

/// The samples in which a result must be 1, and those in which it must be 0.
#[derive(Clone)]
struct Wanted {
    ones: Bits,
    zeros: Bits,
}

impl Wanted {
    fn opposite(&self) -> Wanted {
        Wanted { ones: self.zeros.clone(), zeros: self.ones.clone() }
    }
}

/// The cheapest term found that builds on the present value, and the cheapest of any.
pub fn terms(sources: &Sources, samples: &[Sample]) -> Vec<Term> {
    let bits = |one| Bits::new(samples.len(), |n| (samples[n].needed.unwrap_or(0) & 1 == 1) == one);
    let wanted = Wanted { ones: bits(true), zeros: bits(false) };
    let literals = Literals::new(sources, samples);
    let mut found = Vec::new();
    if sources.all().any(|it| it.term == Term::Present) {
        let ones =
            Bits::new(samples.len(), |n| sources.value(&Term::Present, &samples[n]) & 1 == 1);
        let [present, inverted] = literals.both(Term::Present, ones);
        for first in [&present, &inverted] {
            found.push(literals.and(first, &wanted, DEAREST, DEPTH));
            found.push(literals.and(first, &wanted.opposite(), DEAREST, DEPTH).map(Term::opposite));
        }
        let ones = wanted.ones.with(&present.ones, |a, b| a ^ b);
        let changes = Wanted { zeros: literals.all.with(&ones, |a, b| a ^ b), ones };
        let when = literals.solve(&changes, DEAREST - 3, DEPTH - 1);
        found.push(when.map(|when| Term::add(Kind::XOR, 1, [Term::Present, when])));
    }
    let building = found.into_iter().flatten().min_by_key(Term::price);
    let limit = building.as_ref().map_or(DEAREST, Term::price);
    building.into_iter().chain(literals.solve(&wanted, limit, DEPTH)).collect()
}

/// No two with the same values.
struct Literals {
    all: Bits,
    list: Vec<Literal>,
    by_ones: FxHashMap<Bits, usize>,
}

impl Literals {
    fn new(sources: &Sources, samples: &[Sample]) -> Literals {
        let count = samples.len();
        let (all, list, by_ones) = (Bits::new(count, |_| true), Vec::new(), <_>::default());
        let mut literals = Literals { all, list, by_ones };
        let values = |term: &Term| Vec::from_iter(samples.iter().map(|it| sources.value(term, it)));
        let ones = |term: &Term| {
            let values = values(term);
            Bits::new(count, |n| values[n] == 1)
        };

        sources.bits.iter().for_each(|it| literals.add(it.term.clone(), ones(&it.term)));
        let plain = Vec::from_iter(literals.list.iter().take(2 * PAIRED).cloned());
        for (n, a) in plain.iter().enumerate() {
            for b in &plain[..n] {
                literals
                    .add(a.term.clone().and(b.term.clone()), a.ones.with(&b.ones, |a, b| a & b));
                let xor = Term::add(Kind::XOR, 1, [b.term.clone(), a.term.clone()]);
                literals.add(xor, a.ones.with(&b.ones, |a, b| a ^ b));
            }
        }
        let words = Vec::from_iter(sources.words.iter().map(|it| (it, values(&it.term))));
        for (n, (word, values)) in words.iter().enumerate() {
            literals.add_tests(word, values);
            for (other, others) in words[..n].iter().filter(|_| n < COMPARED) {
                literals.add_comparisons([other, word], [others, values]);
            }
        }
        for source in sources.all().filter(|it| it.width == 1) {
            let delayed = Term::add(Kind::BIT_DELAY, 1, [source.term.clone()]);
            literals.add(delayed.clone(), ones(&delayed));
        }
        literals
    }

    /// Each bit of a word, and whether it has a value that it often has.
    fn add_tests(&mut self, &Source { ref term, width, .. }: &Source, values: &[u64]) {
        let ones = |test: &dyn Fn(u64) -> bool| Bits::new(values.len(), |n| test(values[n]));
        self.add(is_not_zero(term.clone(), width), ones(&|it| it != 0));
        for bit in 0..width {
            self.add(term.clone().field(bit as i8, 1), ones(&|it| it >> bit & 1 == 1));
        }
        let mut constants = if width <= 8 { values.to_vec() } else { vec![0] };
        constants.sort_unstable();
        constants.dedup();
        for constant in constants {
            let equal =
                Term::add(Kind::EQUAL, width, [term.clone(), Term::constant(width, constant)]);
            self.add(equal, ones(&|it| it == constant));
        }
    }

    fn add_comparisons(&mut self, words: [&Source; 2], [a, b]: [&[u64]; 2]) {
        let ([first, second], count) = (words.map(|it| it.term.clone()), a.len());
        let [narrower, width] = [u8::min, u8::max].map(|pick| pick(words[0].width, words[1].width));
        let ones = |op: Binary, a: &[u64], b: &[u64]| {
            Bits::new(count, |n| op.apply(width, a[n], b[n]) == 1)
        };
        let (terms, turned) = ([first.clone(), second.clone()], [second, first]);
        self.add(Term::add(Kind::EQUAL, width, &terms), ones(Binary::Equal, a, b));
        for (kind, op) in
            [(Kind::LESS_UNSIGNED, Binary::LessUnsigned), (Kind::LESS_SIGNED, Binary::LessSigned)]
        {
            if narrower == width {
                self.add(Term::add(kind, width, &terms), ones(op, a, b));
                self.add(Term::add(kind, width, &turned), ones(op, b, a));
            }
        }
        // Whether a short mask picks any bit that is on.
        for bits in (2..=narrower).filter(|_| narrower <= 4) {
            let common = is_not_zero(Term::add(Kind::WORD_AND, bits, &terms), bits);
            self.add(common, Bits::new(count, |n| a[n] & b[n] & mask(bits) != 0));
        }
    }

    fn both(&self, term: Term, ones: Bits) -> [Literal; 2] {
        let opposite = (term.clone().opposite(), self.all.with(&ones, |a, b| a ^ b));
        [(term, ones), opposite].map(|(term, ones)| Literal { price: term.price(), term, ones })
    }

    /// Adds a term and its opposite.
    fn add(&mut self, term: Term, ones: Bits) {
        if ones.is_empty() || ones == self.all {
            return;
        }
        for literal in self.both(term, ones) {
            let index = *self.by_ones.entry(literal.ones.clone()).or_insert(self.list.len());
            match self.list.get_mut(index) {
                None => self.list.push(literal),
                Some(known) if literal.price < known.price => *known = literal,
                Some(_) => {}
            }
        }
    }

    /// The cheapest term found at no more than this price.
    fn solve(&self, wanted: &Wanted, mut limit: u32, depth: usize) -> Option<Term> {
        if wanted.ones.is_empty() || wanted.zeros.is_empty() {
            return Some(Term::add(
                if wanted.ones.is_empty() { Kind::OFF } else { Kind::ON },
                1,
                [],
            ));
        }
        let mut best = None;
        // An OR is the opposite of an AND that gives the opposite.
        for (wanted, is_opposite) in [(wanted, false), (&wanted.opposite(), true)] {
            let zeros = wanted.zeros.count_with(&self.all);
            let useful = self
                .list
                .iter()
                .filter(|it| it.price <= limit + 2 && it.ones.includes(&wanted.ones));
            let mut useful =
                Vec::from_iter(useful.map(|it| (it.ones.count_with(&wanted.zeros), it)));
            useful.retain(|&(left, _)| left < zeros);
            useful.sort_by_key(|&(left, it)| (left, it.price));
            let (plain, dear): (Vec<_>, Vec<_>) =
                useful.into_iter().partition(|(_, it)| it.price <= 2);
            for (left, first) in
                plain.into_iter().take(FOLLOWED[0]).chain(dear.into_iter().take(FOLLOWED[1]))
            {
                let term = if left == 0 {
                    Some(first.term.clone())
                } else {
                    self.and(first, wanted, limit, depth)
                };
                let term = term.map(|it| if is_opposite { it.opposite() } else { it });
                if let Some(term) = term.filter(|it| it.price() <= limit) {
                    let Some(lower) = term.price().checked_sub(1) else { return Some(term) };
                    (limit, best) = (lower, Some(term));
                }
            }
        }
        best
    }

    /// An AND of a literal with whatever else is needed.
    fn and(&self, first: &Literal, wanted: &Wanted, limit: u32, depth: usize) -> Option<Term> {
        if !first.ones.includes(&wanted.ones) {
            return None;
        }
        let zeros = wanted.zeros.with(&first.ones, |a, b| a & b);
        if zeros.is_empty() {
            return Some(first.term.clone());
        }
        // A NOT may be saved, by a NOR in the AND's place.
        let least = first.price.min(first.term.clone().opposite().price());
        let (limit, depth) = (limit.checked_sub(least + 2)?, depth.checked_sub(1)?);
        let rest = self.solve(&Wanted { ones: wanted.ones.clone(), zeros }, limit + 2, depth)?;
        Some(first.term.clone().and(rest))
    }
}

fn is_not_zero(term: Term, width: u8) -> Term {
    Term::add(Kind::LESS_UNSIGNED, width, [Term::constant(width, 0), term])
}
