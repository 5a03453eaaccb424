//! A string of bits, most significant first.

use crate::spec::expression::low_bits;

#[derive(Default)]
pub(super) struct BitBuffer {
    words: Vec<u64>,
    length: usize,
}

impl BitBuffer {
    pub fn clear(&mut self) {
        self.words.clear();
        self.length = 0;
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// Appends the low `count` bits of `value`, at most 64.
    pub fn push(&mut self, value: u64, count: usize) {
        let (word, used) = (self.length / 64, self.length % 64);
        self.length += count;
        self.words.resize(word + 2, 0);
        let placed =
            u128::from(low_bits(value, count as u32)).unbounded_shl((128 - used - count) as u32);
        self.words[word] |= (placed >> 64) as u64;
        self.words[word + 1] = placed as u64;
    }

    /// The `count` bits, at most 64, that start `at` bits from the front.
    pub fn get(&self, at: usize, count: usize) -> u64 {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        let window = word(at / 64) << 64 | word(at / 64 + 1);
        (window << (at % 64)).unbounded_shr(128 - count as u32) as u64
    }

    pub fn push_zeros(&mut self, count: usize) {
        for done in (0..count).step_by(64) {
            self.push(0, (count - done).min(64));
        }
    }

    /// Appends a copy of some of its own bits.
    pub fn repeat(&mut self, at: usize, count: usize) {
        for done in (0..count).step_by(64) {
            let chunk = (count - done).min(64);
            self.push(self.get(at + done, chunk), chunk);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_cross_words() {
        let mut bits = BitBuffer::default();
        bits.push(0b101, 3);
        bits.push(0x8123_4567_89AB_CDEF, 64);
        bits.push(1, 0);
        bits.push_zeros(70);
        bits.repeat(0, 67);
        assert_eq!(bits.len(), 204);
        assert_eq!((bits.get(137, 3), bits.get(140, 64)), (0b101, 0x8123_4567_89AB_CDEF));
        assert_eq!((bits.get(67, 64), bits.get(5, 0)), (0, 0));
    }
}
