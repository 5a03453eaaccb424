//! Finds a component or two that give a word the values that it needs.

use std::cmp::Reverse;

use symphony_circuit::{ComponentKind as Kind, mask};

use super::sources::{Source, Sources};
use super::term::Term;
use crate::locate::needed::Sample;

const UNARY: [Kind; 5] =
    [Kind::WORD_NOT, Kind::NEGATE, Kind::INCREMENT, Kind::LEADING_ZEROS, Kind::TRAILING_ZEROS];
const COMMUTATIVE: [Kind; 8] = [
    Kind::ADD,
    Kind::WORD_AND,
    Kind::WORD_OR,
    Kind::WORD_XOR,
    Kind::WORD_NAND,
    Kind::WORD_NOR,
    Kind::WORD_XNOR,
    Kind::MULTIPLY,
];
const ORDERED: [Kind; 7] = [
    Kind::SHIFT_LEFT,
    Kind::SHIFT_RIGHT,
    Kind::SHIFT_RIGHT_SIGNED,
    Kind::DIVIDE,
    Kind::MODULO,
    Kind::ROTATE_LEFT,
    Kind::ROTATE_RIGHT,
];
/// The nearest bits that are used.
const BITS: usize = 32;

/// The terms that give the first sample's value, and as many of the others' as any does. The
/// cheapest come first. `width` is that of the inputs that need them.
pub fn terms(sources: &Sources, samples: &[Sample], width: u8) -> Vec<Term> {
    let needed = |sample: &Sample| sample.needed.unwrap_or(0);
    let gives = |term: &Term, it: &Sample| (sources.value(term, it) ^ needed(it)) & it.care == 0;
    let mut found = Vec::new();
    let mut offer = |term: Term| {
        if gives(&term, &samples[0]) {
            found.push((samples.iter().filter(|it| gives(&term, it)).count(), term));
        }
    };
    let highest = samples.iter().fold(1, |all, it| all | needed(it) & it.care).ilog2() as u8 + 1;
    // An input of 64 bits takes many a narrower word.
    let present = sources.words.iter().find(|it| it.term == Term::Present).map_or(0, |it| it.width);
    let bits = width.min(highest.next_power_of_two().max(present).max(width.min(32)));

    let few_bits = || sources.bits.iter().take(BITS);
    // Of two words that do equally well, a spare one or a much used one is the likelier.
    let mut words = Vec::from_iter(&sources.words);
    words.sort_by_key(|it| (it.readers > 0, Reverse(it.readers)));
    words.iter().copied().chain(&sources.bits).for_each(|it| offer(it.term.clone()));
    offer(Term::constant(bits, needed(&samples[0]) & mask(bits)));
    for Source { term: a, width: own, .. } in words.iter().copied() {
        UNARY.into_iter().for_each(|kind| offer(Term::add(kind, bits, [a.clone()])));
        for lowest in (0..*own as i8).chain((1..bits as i8).map(|it| -it)) {
            for bits in [bits, highest.next_power_of_two().min(bits), highest] {
                offer(a.clone().field(lowest, bits));
            }
        }
        let (found, right) = (sources.value(a, &samples[0]), needed(&samples[0]));
        let with_constants =
            [(Kind::ADD, right.wrapping_sub(found)), (Kind::WORD_XOR, right ^ found)];
        for (kind, constant) in with_constants {
            offer(Term::add(kind, bits, [a.clone(), Term::constant(bits, constant & mask(bits))]));
        }
        for (b, is_word) in
            (words.iter().map(|&it| (it, true))).chain(few_bits().map(|it| (it, false)))
        {
            let both = [a.clone(), b.term.clone()];
            if own + b.width <= width {
                offer(Term::add(Kind::CONCATENATOR_2, *own, &both));
                offer(Term::add(Kind::CONCATENATOR_2, b.width, [b.term.clone(), a.clone()]));
            }
            let kinds =
                if is_word { [&COMMUTATIVE[..], &ORDERED].concat() } else { vec![Kind::ADD] };
            kinds.into_iter().for_each(|kind| offer(Term::add(kind, bits, &both)));
            offer(Term::add(
                Kind::ADD,
                bits,
                [a.clone(), Term::add(Kind::NEGATE, bits, [b.term.clone()])],
            ));
        }
    }
    for value in sources.all().filter(|it| it.width > 1) {
        offer(Term::add(Kind::DELAY, bits, [value.term.clone()]));
        for save in sources.all().filter(|it| it.width == 1) {
            offer(Term::add(Kind::REGISTER, bits, [save.term.clone(), value.term.clone()]));
        }
    }

    let most = found.iter().map(|&(count, _)| count).max();
    found.retain(|&(count, _)| Some(count) == most);
    found.sort_by_cached_key(|(_, term)| (term.price(), Reverse(term.contains(&Term::Present))));
    // Two that agree everywhere are most often one, with its operands or its width changed.
    let mut terms: Vec<Term> = Vec::new();
    for (_, term) in found {
        let is_turned = |known: &Term| match (known, &term) {
            (Term::Added(a), Term::Added(b)) if COMMUTATIVE.contains(&a.kind) => {
                a.kind == b.kind && a.inputs.iter().eq(b.inputs.iter().rev())
            }
            _ => *known == term,
        };
        if terms.len() < 64 && !terms.iter().any(is_turned) {
            terms.push(term);
        }
    }
    terms
}
