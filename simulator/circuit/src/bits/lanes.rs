//! Works out one bit of a [`Logic`] for many inputs at once, in the host's widest vectors.

use fearless_simd::{Level, dispatch};

use super::logic::{Bit, Gate, Logic};
use super::words::Word;

const WORDS: usize = 16;
/// The cases that run side by side.
pub const LANES: usize = 64 * WORDS;

/// A bit's value in each case.
type Lane = [u64; WORDS];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Slot(Lane);

/// Gates as straight code.
pub struct Lanes {
    /// Each gate reads slots in place of gates, and writes one.
    code: Vec<(Gate, usize)>,
    /// Zeros, the inputs' bits, and then values for as long as they are needed.
    slots: Vec<Slot>,
    /// Of the inputs.
    widths: Vec<usize>,
    result: Bit,
    level: Level,
}

impl Lanes {
    /// `result` must depend on no other inputs of `logic` than these.
    pub fn new(logic: &Logic, inputs: &[Word], result: Bit) -> Lanes {
        let (gates, cone) = (logic.gates(), logic.cone(result));
        let order = (0..gates.len()).filter(|&it| cone[it] && !gates[it].operands().is_empty());
        let (mut last_use, mut slot_of) = (vec![0; gates.len()], vec![0; gates.len()]);
        for gate in order.clone() {
            gates[gate].operands().iter().for_each(|it| last_use[it.gate()] = gate);
        }
        let mut slots = 1;
        for input in inputs.iter().flatten() {
            slot_of[input.gate()] = slots;
            slots += 1;
        }
        let moved = |slot: usize, bit: Bit| Bit::of_gate(slot).inverted_if(bit.is_inverted());
        let (mut code, mut free) = (Vec::new(), Vec::new());
        for gate in order {
            let ending = gates[gate].operands().iter().filter(|it| last_use[it.gate()] == gate);
            free.extend(ending.map(|it| slot_of[it.gate()]));
            slot_of[gate] = free.pop().unwrap_or(slots);
            slots = slots.max(slot_of[gate] + 1);
            code.push((gates[gate].map(|it| moved(slot_of[it.gate()], it)), slot_of[gate]));
        }
        Lanes {
            code,
            slots: vec![Slot([0; WORDS]); slots],
            widths: inputs.iter().map(Vec::len).collect(),
            result: moved(slot_of[result.gate()], result),
            level: Level::new(),
        }
    }

    /// How many gates a case takes.
    pub fn gates(&self) -> usize {
        self.code.len()
    }

    /// The cases for which the result is 1, given each input's value in each case.
    pub fn run(&mut self, inputs: &[[u64; LANES]]) -> impl Iterator<Item = usize> + use<> {
        let ones = dispatch!(self.level, _ => self.evaluate(inputs));
        let cases = if ones == [0; WORDS] { 0 } else { LANES };
        (0..cases).filter(move |case| ones[case % WORDS] >> (case / WORDS) & 1 == 1)
    }

    #[inline(always)]
    fn evaluate(&mut self, inputs: &[[u64; LANES]]) -> Lane {
        let (slots, mut first) = (&mut self.slots[..], 1);
        for (values, &width) in inputs.iter().zip(&self.widths) {
            transpose(values, &mut slots[first..][..width]);
            first += width;
        }
        for &(gate, slot) in &self.code {
            slots[slot].0 = gate.apply(|it| &slots[it].0);
        }
        slots[self.result.gate()].0.map(|it| self.result.given(it))
    }
}

/// Gives each of the values' low bits a lane. Value `n` goes to word `n % WORDS`.
///
/// As rows of `WORDS` values they are squares of 64 bits side by side, whose corners change places.
#[inline(always)]
fn transpose(values: &[u64; LANES], lanes: &mut [Slot]) {
    let (mut rows, mut needed) = (*values, LANES);
    for distance in [32, 16, 8, 4, 2, 1] {
        let (low_bits, half) = (u64::MAX / ((1 << distance) + 1), distance * WORDS);
        for block in rows[..needed].chunks_exact_mut(2 * half) {
            let (upper, lower) = block.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> distance ^ *lower) & low_bits;
                *upper ^= swapped << distance;
                *lower ^= swapped;
            }
        }
        if lanes.len() <= distance {
            needed = half;
        }
    }
    lanes.iter_mut().zip(rows.as_chunks().0).for_each(|(lane, row)| lane.0 = *row);
}
