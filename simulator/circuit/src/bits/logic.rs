//! A graph of one-bit gates that simplifies each as it is added, and holds none twice.

use std::ops::Not;

use rustc_hash::FxHashMap;

/// A gate's output, or its complement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bit(u32);

impl Bit {
    /// Always 0.
    pub const FALSE: Bit = Bit(0);
    /// Always 1.
    pub const TRUE: Bit = Bit(1);

    /// The output of the gate with this number.
    #[inline]
    pub fn of_gate(gate: usize) -> Bit {
        Bit(2 * gate as u32)
    }

    /// The number of its gate, which is higher than those of the gate's operands.
    #[inline]
    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether it is the complement of its gate's output.
    #[inline]
    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    /// Its complement, or else itself.
    #[inline]
    pub fn inverted_if(self, inverts: bool) -> Bit {
        Bit(self.0 ^ u32::from(inverts))
    }

    /// Its values in 64 cases, given those of its gate.
    #[inline(always)]
    pub fn given(self, values: u64) -> u64 {
        values ^ u64::from(self.0 & 1).wrapping_neg()
    }
}

impl From<bool> for Bit {
    fn from(value: bool) -> Bit {
        Bit(value.into())
    }
}

impl Not for Bit {
    type Output = Bit;

    #[inline]
    fn not(self) -> Bit {
        self.inverted_if(true)
    }
}

/// A function of up to three bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// Gate 0, which is [`Bit::FALSE`].
    False,
    /// Any value.
    Input,
    /// Whether both are 1.
    And([Bit; 2]),
    /// Whether they differ.
    Xor([Bit; 2]),
    /// The second if the first is 1, and else the third.
    Mux([Bit; 3]),
    /// Whether at least two are 1: an adder's carry.
    Majority([Bit; 3]),
}

impl Gate {
    /// The bits that it reads.
    #[inline]
    pub fn operands(&self) -> &[Bit] {
        match self {
            Gate::False | Gate::Input => &[],
            Gate::And(two) | Gate::Xor(two) => two,
            Gate::Mux(three) | Gate::Majority(three) => three,
        }
    }

    /// The same function of other bits.
    #[inline]
    pub fn map(self, other: impl FnMut(Bit) -> Bit) -> Gate {
        match self {
            Gate::False | Gate::Input => self,
            Gate::And(two) => Gate::And(two.map(other)),
            Gate::Xor(two) => Gate::Xor(two.map(other)),
            Gate::Mux(three) => Gate::Mux(three.map(other)),
            Gate::Majority(three) => Gate::Majority(three.map(other)),
        }
    }

    /// Its values in 64 times `N` cases, given those of each gate that it reads. An input gives 0.
    #[inline(always)]
    pub fn apply<'a, const N: usize>(self, values: impl Fn(usize) -> &'a [u64; N]) -> [u64; N] {
        let mut result = [0; N];
        macro_rules! each {
            ($operands:ident, |$($name:ident),*| $value:expr) => {{
                let [$($name),*] = $operands;
                $(let $name = ($name, values($name.gate()));)*
                for (index, word) in result.iter_mut().enumerate() {
                    $(let $name = $name.0.given($name.1[index]);)*
                    *word = $value;
                }
            }};
        }
        match self {
            Gate::False | Gate::Input => {}
            Gate::And(two) => each!(two, |a, b| a & b),
            Gate::Xor(two) => each!(two, |a, b| a ^ b),
            Gate::Mux(three) => {
                each!(three, |condition, yes, no| condition & yes | !condition & no)
            }
            Gate::Majority(three) => each!(three, |a, b, c| a & b | c & (a | b)),
        }
        result
    }
}

/// Gates, each after its operands.
pub struct Logic {
    gates: Vec<Gate>,
    /// Each gate's values for 64 random inputs.
    samples: Vec<[u64; 1]>,
    /// By three numbers, which are quick to hash. No operand is a constant, or has its top bit set.
    known: FxHashMap<(u32, u32, u32), Bit>,
    random: fastrand::Rng,
}

impl Logic {
    /// One with only gate 0. The seed chooses the inputs of its samples.
    pub fn with_seed(seed: u64) -> Logic {
        let (known, random) = (FxHashMap::default(), fastrand::Rng::with_seed(seed));
        Logic { gates: vec![Gate::False], samples: vec![[0]], known, random }
    }

    /// Its gates, by their numbers.
    #[inline]
    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// A bit's values for 64 random inputs, which are the same on every host.
    #[inline]
    pub fn sample(&self, bit: Bit) -> u64 {
        bit.given(self.samples[bit.gate()][0])
    }

    /// For each gate, whether `root` is made from it.
    pub fn cone(&self, root: Bit) -> Vec<bool> {
        let mut inside = vec![false; self.gates.len()];
        inside[root.gate()] = true;
        for gate in (0..=root.gate()).rev() {
            if inside[gate] {
                self.gates[gate].operands().iter().for_each(|it| inside[it.gate()] = true);
            }
        }
        inside
    }

    fn push(&mut self, gate: Gate, sample: [u64; 1]) -> Bit {
        self.gates.push(gate);
        self.samples.push(sample);
        Bit::of_gate(self.gates.len() - 1)
    }

    #[inline]
    fn share(&mut self, gate: Gate) -> Bit {
        let next = Bit::of_gate(self.gates.len());
        let key = match gate {
            Gate::And([a, b]) => (a.0, b.0, 0),
            Gate::Xor([a, b]) => (a.0, b.0, 1),
            Gate::Mux([a, b, c]) => (a.0, b.0, c.0),
            Gate::Majority([a, b, c]) => (!a.0, b.0, c.0),
            Gate::False | Gate::Input => unreachable!("only functions of other gates are shared"),
        };
        let bit = *self.known.entry(key).or_insert(next);
        if bit == next { self.push(gate, gate.apply(|it| &self.samples[it])) } else { bit }
    }

    /// Adds any gate.
    pub fn gate(&mut self, gate: Gate) -> Bit {
        match gate {
            Gate::False => Bit::FALSE,
            Gate::Input => self.input(),
            Gate::And([a, b]) => self.and(a, b),
            Gate::Xor([a, b]) => self.xor(a, b),
            Gate::Mux([condition, yes, no]) => self.mux(condition, yes, no),
            Gate::Majority([a, b, c]) => self.majority(a, b, c),
        }
    }

    /// Adds a [`Gate::Input`].
    pub fn input(&mut self) -> Bit {
        let sample = self.random.u64(..);
        self.push(Gate::Input, [sample])
    }

    /// Adds a [`Gate::And`].
    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        let (a, b) = (a.min(b), a.max(b));
        if a == Bit::FALSE || a == !b {
            Bit::FALSE
        } else if a == Bit::TRUE || a == b {
            b
        } else {
            self.and_of_nands(a, b).unwrap_or_else(|| self.share(Gate::And([a, b])))
        }
    }

    /// One gate in place of two or three, which finds the XORs and the muxes that NAND gates make.
    /// `a` comes before `b`.
    fn and_of_nands(&mut self, a: Bit, b: Bit) -> Option<Bit> {
        let nand = |bit: Bit| match self.gates[bit.gate()] {
            Gate::And([x, y]) if bit.is_inverted() => Some([[x, y], [y, x]]),
            _ => None,
        };
        let second = nand(b)?;
        if let Some(&[_, other]) = second.iter().find(|it| it[0] == a) {
            return Some(self.and(a, !other));
        }
        let mut pairs = nand(a)?.into_iter().flat_map(|first| second.map(|it| [first, it]));
        let [[condition, yes], [_, no]] = pairs.find(|[first, second]| first[0] == !second[0])?;
        Some(!self.mux(condition, yes, no))
    }

    /// Whether either is 1.
    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    /// Whether any is 1.
    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        bits.into_iter().fold(Bit::FALSE, |any, bit| self.or(any, bit))
    }

    /// Adds a [`Gate::Xor`].
    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let [low, high] = [a.min(b), a.max(b)].map(|it| Bit::of_gate(it.gate()));
        let plain = match low {
            _ if low == high => Bit::FALSE,
            Bit::FALSE => high,
            _ => self.share(Gate::Xor([low, high])),
        };
        plain.inverted_if(a.is_inverted() != b.is_inverted())
    }

    /// Adds a [`Gate::Mux`].
    pub fn mux(&mut self, condition: Bit, yes: Bit, no: Bit) -> Bit {
        let (condition, yes, no) =
            if condition.is_inverted() { (!condition, no, yes) } else { (condition, yes, no) };
        if condition == Bit::FALSE || yes == no {
            no
        } else if yes == Bit::TRUE || yes == condition {
            self.or(condition, no)
        } else if yes == Bit::FALSE || yes == !condition {
            self.and(!condition, no)
        } else if no == Bit::TRUE || no == !condition {
            self.or(!condition, yes)
        } else if no == Bit::FALSE || no == condition {
            self.and(condition, yes)
        } else if yes == !no {
            self.xor(condition, no)
        } else {
            let inverts = yes.is_inverted();
            let [yes, no] = [yes, no].map(|it| it.inverted_if(inverts));
            self.share(Gate::Mux([condition, yes, no])).inverted_if(inverts)
        }
    }

    /// Adds a [`Gate::Majority`].
    pub fn majority(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        let [a, b, c] = [a.min(b).min(c), a.max(b).min(a.min(b).max(c)), a.max(b).max(c)];
        match a {
            _ if a == b || b == c => b,
            _ if a == !b => c,
            _ if b == !c => a,
            Bit::FALSE => self.and(b, c),
            Bit::TRUE => self.or(b, c),
            _ => {
                let operands = [a, b, c].map(|it| it.inverted_if(a.is_inverted()));
                self.share(Gate::Majority(operands)).inverted_if(a.is_inverted())
            }
        }
    }
}
