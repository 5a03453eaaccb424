//! Decodes a player's own words once for each place in memory.

use crate::{Encodings, Instruction};

/// Remembers the word last fetched from each place, and the stock word that it became.
pub(crate) struct Memo {
    pub encodings: Encodings,
    known: Box<[(u32, Instruction); Memo::SIZE]>,
}

impl Memo {
    const SIZE: usize = 1 << 13;

    pub fn new(encodings: Encodings) -> Memo {
        let known = vec![(1, encodings.decode(1)); Memo::SIZE];
        Memo { known: known.try_into().expect("the vector has the array's length"), encodings }
    }

    /// What `word` at `address` is, if that is remembered. A word of zeros never is, since it
    /// may be empty memory.
    #[inline(always)]
    pub fn recall(&self, address: u32, word: u32) -> Option<Instruction> {
        let (known, instruction) = self.known[(address >> 2) as usize % Memo::SIZE];
        (known == word).then_some(instruction)
    }

    #[inline]
    pub fn decode(&mut self, address: u32, word: u32) -> Instruction {
        let entry = &mut self.known[(address >> 2) as usize % Memo::SIZE];
        if entry.0 == word {
            return entry.1;
        }
        let instruction = self.encodings.decode(word);
        if word != 0 {
            *entry = (word, instruction);
        }
        instruction
    }
}
