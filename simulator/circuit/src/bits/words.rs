//! Numbers as rows of bits, and their arithmetic.

use super::logic::{Bit, Logic};

/// A number's bits, the lowest first. Those beyond its end are 0.
pub type Word = Vec<Bit>;

/// One bit of a number.
#[inline]
pub fn bit(word: &[Bit], place: usize) -> Bit {
    word.get(place).copied().unwrap_or(Bit::FALSE)
}

/// A known number.
pub fn constant(value: u64) -> Word {
    (0..64 - value.leading_zeros()).map(|place| Bit::from(value >> place & 1 == 1)).collect()
}

/// A number in exactly so many bits.
pub fn cut(word: &[Bit], width: usize) -> Word {
    (0..width).map(|place| bit(word, place)).collect()
}

/// A number's low bytes in the other order.
pub fn swap_bytes(word: &[Bit], bytes: usize) -> Word {
    cut(word, 8 * bytes).chunks(8).rev().flatten().copied().collect()
}

/// Without the zeros at its top.
fn trimmed(word: &[Bit]) -> &[Bit] {
    &word[..word.iter().rposition(|&it| it != Bit::FALSE).map_or(0, |top| top + 1)]
}

impl Logic {
    /// Any number of so many bits.
    pub fn inputs(&mut self, width: usize) -> Word {
        (0..width).map(|_| self.input()).collect()
    }

    /// A function of each pair of bits, as far as the longer number goes.
    pub fn bitwise(
        &mut self,
        a: &[Bit],
        b: &[Bit],
        mut function: impl FnMut(&mut Logic, Bit, Bit) -> Bit,
    ) -> Word {
        (0..a.len().max(b.len()))
            .map(|place| function(self, bit(a, place), bit(b, place)))
            .collect()
    }

    /// One of two numbers.
    pub fn select(&mut self, condition: Bit, yes: &[Bit], no: &[Bit]) -> Word {
        self.bitwise(yes, no, |logic, yes, no| logic.mux(condition, yes, no))
    }

    /// What `entry` gives for the value of `index`. It is asked for every value that can occur.
    pub fn look_up(&mut self, index: &[Bit], entry: &dyn Fn(usize) -> Word) -> Word {
        self.look_up_from(0, index, entry)
    }

    fn look_up_from(&mut self, first: usize, index: &[Bit], entry: &dyn Fn(usize) -> Word) -> Word {
        let Some((&top, rest)) = index.split_last() else { return entry(first) };
        let [no, yes] = [false, true].map(|value| match top == Bit::from(!value) {
            true => Word::new(),
            false => self.look_up_from(first | usize::from(value) << rest.len(), rest, entry),
        });
        self.select(top, &yes, &no)
    }

    /// Every value that a number can have, with whether it has it.
    pub fn decode(&mut self, word: &[Bit]) -> Vec<(usize, Bit)> {
        let mut lines = vec![(0, Bit::TRUE)];
        for (place, &bit) in word.iter().enumerate() {
            let halves = lines.iter().flat_map(|&(value, line)| {
                [(value, self.and(line, !bit)), (value | 1 << place, self.and(line, bit))]
            });
            lines = halves.filter(|&(_, line)| line != Bit::FALSE).collect();
        }
        lines
    }

    /// Whether two numbers are the same.
    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let differences = self.bitwise(a, b, Logic::xor);
        !self.any(differences)
    }

    /// Whether `a` is the smaller.
    pub fn less(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let places = 0..a.len().max(b.len());
        places.fold(Bit::FALSE, |less, place| self.majority(!bit(a, place), bit(b, place), less))
    }

    /// The same for signed numbers of this width.
    pub fn less_signed(&mut self, width: usize, a: &[Bit], b: &[Bit]) -> Bit {
        let [a, b] = [a, b].map(|word| {
            let mut biased = cut(word, width);
            biased[width - 1] = !biased[width - 1];
            biased
        });
        self.less(&a, &b)
    }

    /// The low bits of the sum.
    pub fn add(&mut self, width: usize, a: &[Bit], b: &[Bit], mut carry: Bit) -> Word {
        let stage = |place| {
            let (a, b) = (bit(a, place), bit(b, place));
            let either = self.xor(a, b);
            let sum = self.xor(either, carry);
            carry = self.majority(a, b, carry);
            sum
        };
        (0..width).map(stage).collect()
    }

    /// The low bits of the difference.
    pub fn subtract(&mut self, width: usize, a: &[Bit], b: &[Bit]) -> Word {
        let complement = Word::from_iter((0..width).map(|place| !bit(b, place)));
        self.add(width, a, &complement, Bit::TRUE)
    }

    /// The low bits of the product.
    pub fn multiply(&mut self, width: usize, a: &[Bit], b: &[Bit]) -> Word {
        // No solver can prove that a wide multiplier commutes, so the operands' values order them.
        let mut operands = [a, b].map(|word| cut(word, width));
        operands.sort_by_cached_key(|word| Vec::from_iter(word.iter().map(|&it| self.sample(it))));
        let ([a, b], mut product) = (operands, cut(&[], width));
        for (place, enable) in b.into_iter().enumerate() {
            let row = self.select(enable, &a[..width - place], &[]);
            let sum = self.add(width - place, &product[place..], &row, Bit::FALSE);
            product[place..].copy_from_slice(&sum);
        }
        product
    }

    /// The quotient and the remainder, which for a divisor of 0 are 0 and `a`.
    pub fn divide(&mut self, a: &[Bit], b: &[Bit]) -> [Word; 2] {
        let (a, b) = (trimmed(a), trimmed(b));
        let (mut quotient, mut rest) = (a.to_vec(), Word::new());
        for digit in quotient.iter_mut().rev() {
            rest.insert(0, *digit);
            *digit = !self.less(&rest, b);
            rest.truncate(b.len());
            let reduced = self.subtract(rest.len(), &rest, b);
            rest = self.select(*digit, &reduced, &rest);
        }
        let is_zero = self.equal(b, &[]);
        [self.select(is_zero, &[], &quotient), self.select(is_zero, a, &rest)]
    }

    /// The low bits of `a` shifted up. `count` must have few bits.
    pub fn shift_left(&mut self, width: usize, a: &[Bit], count: &[Bit]) -> Word {
        let reversed = Word::from_iter(cut(a, width).into_iter().rev());
        self.shift_right(&reversed, count, Bit::FALSE).into_iter().rev().collect()
    }

    /// `a` shifted down, with `fill` coming in at its top. `count` must have few bits.
    pub fn shift_right(&mut self, a: &[Bit], count: &[Bit], fill: Bit) -> Word {
        count.iter().enumerate().fold(a.to_vec(), |word, (stage, &shifts)| {
            let moved = |place: usize| word.get(place + (1 << stage)).copied().unwrap_or(fill);
            (0..word.len()).map(|place| self.mux(shifts, moved(place), word[place])).collect()
        })
    }

    /// The number of bits up to the highest that is set.
    pub fn length(&mut self, a: &[Bit]) -> Word {
        let places = (1..).zip(a);
        places.fold(Word::new(), |below, (length, &it)| self.select(it, &constant(length), &below))
    }
}
