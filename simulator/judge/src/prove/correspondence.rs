//! Finds which bits of two circuits' states are always equal (register correspondence).
//!
//! After a reset every bit is 0. Whenever a tick can part bits that were taken to be equal, they
//! are split. Once no tick can, the rest holds in every state that can be reached.

use rustc_hash::FxHashMap;
use symphony_circuit::bits::{Bit, Word};

use super::{Claim, Counterexamples};

/// The reference's bits must come first in a state.
pub struct Correspondence {
    /// For each bit, the first that it is equal to; `None` if it is 0.
    leaders: Vec<Option<usize>>,
}

impl Correspondence {
    pub fn new(bits: usize) -> Correspondence {
        Correspondence { leaders: vec![None; bits] }
    }

    pub fn bits(&self) -> usize {
        self.leaders.len()
    }

    /// A state that is like `any` as far as it can be.
    pub fn matching(&self, any: &[Bit]) -> Word {
        self.leaders.iter().map(|leader| leader.map_or(Bit::FALSE, |it| any[it])).collect()
    }

    /// That it holds of a state.
    pub fn claim(&self, care: Bit, state: &[Bit]) -> Claim {
        let mut claim = Claim::new(care);
        claim.equal(state, &self.matching(state));
        claim
    }

    /// Parts the bits that differ in a state of which it does not hold.
    pub fn split(&mut self, state: &[Bit], counterexamples: &Counterexamples) {
        let mut leaders = FxHashMap::from_iter([((None, 0), None)]);
        for (index, (leader, &bit)) in self.leaders.iter_mut().zip(state).enumerate() {
            *leader = *leaders.entry((*leader, counterexamples.ones(bit))).or_insert(Some(index));
        }
    }
}
