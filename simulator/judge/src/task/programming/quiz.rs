//! A test whose inputs and outputs are fixed from the start.

use std::sync::Arc;

use super::{Judged, Mistake};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quiz {
    pub inputs: Arc<[u32]>,
    /// What the input gives after those.
    pub then: u32,
    pub outputs: Arc<[u32]>,
    pub reading: Reading,
    /// The last tick in which an output may come, counted from 0.
    pub last_tick: u64,
    /// Whether the values are characters. Only an output's low byte counts then.
    pub is_text: bool,
}

/// What must have been read before an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Free,
    All,
    /// As many inputs as there have been outputs.
    InStep,
}

impl Quiz {
    pub fn new(
        inputs: impl IntoIterator<Item = u32>,
        outputs: impl IntoIterator<Item = u32>,
    ) -> Quiz {
        Quiz {
            inputs: inputs.into_iter().collect(),
            then: 0,
            outputs: outputs.into_iter().collect(),
            reading: Reading::Free,
            last_tick: u64::MAX,
            is_text: false,
        }
    }

    /// One whose input can be read again and again.
    pub fn of_one(input: u32, outputs: impl IntoIterator<Item = u32>) -> Quiz {
        Quiz { then: input, ..Quiz::new([input], outputs) }
    }

    pub(super) fn input(&self, index: usize) -> u32 {
        self.inputs.get(index).copied().unwrap_or(self.then)
    }

    /// Judges the output with this index, after `reads` inputs.
    pub(super) fn answer(&self, index: usize, value: u32, reads: usize, tick: u64) -> Judged {
        let needed = match self.reading {
            Reading::Free => 0,
            Reading::All => self.inputs.len(),
            Reading::InStep => index,
        };
        let (value, expected) =
            (if self.is_text { value & 0xFF } else { value }, self.outputs[index]);
        if reads < needed {
            Err(Mistake::Unread { needed })
        } else if value != expected {
            Err(Mistake::Wrong { expected })
        } else if tick > self.last_tick {
            Err(Mistake::Late { last_tick: self.last_tick })
        } else {
            Ok(index + 1 == self.outputs.len())
        }
    }
}
