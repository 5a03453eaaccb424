//! Words made of single bits, in each of the ways that players make them.

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Component, ComponentKind};

use crate::random::Random;

/// The gates that everything is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Make {
    Nand,
    Nor,
    AndOrNot,
    /// With XORs, muxes, full adders and bit registers.
    Components,
    /// The same with switches onto one net for the muxes, and with muxes for the carries.
    Switches,
}

pub const MAKES: [Make; 5] =
    [Make::Nand, Make::Nor, Make::AndOrNot, Make::Components, Make::Switches];

/// Lowest first.
pub type Bits = Vec<Signal>;

pub struct Kit<'a> {
    pub builder: &'a mut Builder,
    pub make: Make,
    /// With this, now and then a gate is of the wrong kind or has a wrong wire.
    pub mistakes: Option<&'a mut Random>,
}

impl Kit<'_> {
    fn gate(&mut self, mut kind: ComponentKind, mut inputs: [Signal; 2]) -> Signal {
        if let Some(random) = &mut self.mistakes {
            let kinds = [ComponentKind::AND, ComponentKind::NOR, ComponentKind::XNOR];
            match random.below(200) {
                0 => kind = random.pick(&kinds),
                1 => inputs[0] = inputs[1],
                2..20 => inputs.reverse(),
                _ => {}
            }
        }
        self.builder.gate(kind, 1, &inputs)
    }

    pub fn constant(&mut self, value: u64, width: usize) -> Bits {
        let levels =
            [ComponentKind::OFF, ComponentKind::ON].map(|it| self.builder.gate(it, 1, &[]));
        (0..width).map(|place| levels[(value >> place & 1) as usize]).collect()
    }

    pub fn split(&mut self, word: Signal, lowest: usize, width: usize) -> Bits {
        (lowest..lowest + width).map(|place| self.builder.field(word, place as i8, 1)).collect()
    }

    pub fn join(&mut self, bits: &[Signal]) -> Signal {
        let byte = |bits| self.builder.gate(ComponentKind::BIT_MAKER_8, 8, bits);
        let bytes: Vec<Signal> = bits.chunks(8).map(byte).collect();
        self.builder.gate(ComponentKind::MAKER_8, 64, &bytes)
    }

    pub fn not(&mut self, a: Signal) -> Signal {
        match self.make {
            Make::Nand => self.gate(ComponentKind::NAND, [a, a]),
            Make::Nor => self.gate(ComponentKind::NOR, [a, a]),
            _ => self.builder.gate(ComponentKind::NOT, 1, &[a]),
        }
    }

    pub fn and(&mut self, a: Signal, b: Signal) -> Signal {
        self.either(ComponentKind::AND, Make::Nand, [a, b])
    }

    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        self.either(ComponentKind::OR, Make::Nor, [a, b])
    }

    /// `opposite` is the make whose one gate gives the opposite of this kind.
    fn either(&mut self, kind: ComponentKind, opposite: Make, inputs: [Signal; 2]) -> Signal {
        let own = match self.make {
            Make::Nand => ComponentKind::NAND,
            Make::Nor => ComponentKind::NOR,
            _ => return self.gate(kind, inputs),
        };
        if self.make == opposite {
            let inverted = self.gate(own, inputs);
            return self.not(inverted);
        }
        let inverted = inputs.map(|input| self.not(input));
        self.gate(own, inverted)
    }

    pub fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        let own = match self.make {
            Make::Nand => ComponentKind::NAND,
            Make::Nor => ComponentKind::NOR,
            Make::AndOrNot => {
                let opposite = self.not(b);
                return self.mux(a, opposite, b);
            }
            _ => return self.gate(ComponentKind::XOR, [a, b]),
        };
        let both = self.gate(own, [a, b]);
        let halves = [a, b].map(|input| self.gate(own, [input, both]));
        let result = self.gate(own, halves);
        if self.make == Make::Nor { self.not(result) } else { result }
    }

    pub fn mux(&mut self, select: Signal, yes: Signal, no: Signal) -> Signal {
        if self.make == Make::Components {
            return self.builder.gate(ComponentKind::MUX, 1, &[select, no, yes]);
        }
        let arms = [[select, yes], [self.not(select), no]];
        let (first, second) = match self.make {
            Make::Nand => (ComponentKind::NAND, ComponentKind::NAND),
            Make::AndOrNot => (ComponentKind::AND, ComponentKind::OR),
            Make::Nor => {
                let arms = [[arms[1][0], yes], [select, no]];
                let arms = arms.map(|arm| self.gate(ComponentKind::NOR, arm));
                return self.gate(ComponentKind::NOR, arms);
            }
            _ => {
                let [yes, no] = arms.map(|arm| self.builder.gate(ComponentKind::SWITCH, 1, &arm));
                self.builder.join(yes, no);
                return yes;
            }
        };
        let arms = arms.map(|arm| self.gate(first, arm));
        self.gate(second, arms)
    }

    /// The sum and the carry.
    pub fn full_adder(&mut self, [a, b, carry]: [Signal; 3]) -> (Signal, Signal) {
        if self.make == Make::Components {
            let full = Component::new(ComponentKind::FULL_ADDER, 1);
            let outputs = self.builder.add(full, &[a, b, carry]);
            return (outputs[0], outputs[1]);
        }
        let either = self.xor(a, b);
        let sum = self.xor(either, carry);
        let passes = match self.make {
            Make::Switches => return (sum, self.mux(either, carry, a)),
            Make::Nand => either,
            _ => self.or(a, b),
        };
        let (both, passed) = (self.and(a, b), self.and(passes, carry));
        (sum, self.or(both, passed))
    }

    pub fn each(
        &mut self,
        gate: impl Fn(&mut Self, Signal, Signal) -> Signal,
        a: &[Signal],
        b: &[Signal],
    ) -> Bits {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    pub fn invert(&mut self, bits: &[Signal]) -> Bits {
        bits.iter().map(|&bit| self.not(bit)).collect()
    }

    /// The bits taken together, in a row or in a tree according to the make.
    pub fn reduce(
        &mut self,
        gate: fn(&mut Self, Signal, Signal) -> Signal,
        bits: &[Signal],
    ) -> Signal {
        if let [bit] = *bits {
            return bit;
        }
        let (low, high) = bits.split_at(if self.make == Make::Nor { 1 } else { bits.len() / 2 });
        let [low, high] = [low, high].map(|half| self.reduce(gate, half));
        gate(self, low, high)
    }

    pub fn choose(&mut self, select: Signal, yes: &[Signal], no: &[Signal]) -> Bits {
        self.each(|kit, yes, no| kit.mux(select, yes, no), yes, no)
    }

    /// The word with this number. One that has no partner does not depend on the number's bit.
    pub fn pick(&mut self, number: &[Signal], mut words: Vec<Bits>) -> Bits {
        for &bit in number {
            let choose = |pair: &[Bits]| match pair {
                [no, yes] => self.choose(bit, yes, no),
                _ => pair[0].clone(),
            };
            words = words.chunks(2).map(choose).collect();
        }
        words.swap_remove(0)
    }

    /// The sum, and the carry out.
    pub fn add(&mut self, a: &[Signal], b: &[Signal], mut carry: Signal) -> (Bits, Signal) {
        let mut sums = Bits::new();
        for (&a, &b) in a.iter().zip(b) {
            let sum;
            (sum, carry) = self.full_adder([a, b, carry]);
            sums.push(sum);
        }
        (sums, carry)
    }

    /// The same from an adder that looks ahead, by doubling the reach of its carries.
    pub fn add_ahead(&mut self, a: &[Signal], b: &[Signal], carry: Signal) -> (Bits, Signal) {
        let either = self.each(Kit::xor, a, b);
        let mut passes = [&[carry], &either[..]].concat();
        let mut carries = [vec![carry], self.each(Kit::and, a, b)].concat();
        for reach in (0..=a.len().ilog2()).map(|power| 1 << power) {
            let passed = self.each(Kit::and, &passes[reach..], &carries);
            let further = self.each(Kit::or, &carries[reach..], &passed);
            carries.splice(reach.., further);
            let further = self.each(Kit::and, &passes[reach..], &passes);
            passes.splice(reach.., further);
        }
        (self.each(Kit::xor, &either, &carries), carries[a.len()])
    }

    /// With half adders.
    pub fn count(&mut self, bits: &[Signal], mut carry: Signal) -> Bits {
        let stage = |&bit: &Signal| {
            let sum = self.xor(bit, carry);
            carry = self.and(bit, carry);
            sum
        };
        bits.iter().map(stage).collect()
    }

    pub fn equal(&mut self, a: &[Signal], b: &[Signal]) -> Signal {
        let differences = self.each(Kit::xor, a, b);
        let differ = self.reduce(Kit::or, &differences);
        self.not(differ)
    }

    /// From the lowest bit up, each that differs has the last word.
    pub fn less(&mut self, a: &[Signal], b: &[Signal], is_signed: bool) -> Signal {
        let mut less = self.builder.signal();
        for (place, (&x, &y)) in (1..).zip(a.iter().zip(b)) {
            let differ = self.xor(x, y);
            less = self.mux(differ, if is_signed && place == a.len() { x } else { y }, less);
        }
        less
    }

    /// A barrel shifter. It goes to the left, or else to the right with `fill` coming in.
    pub fn shift(&mut self, bits: &[Signal], count: &[Signal], fill: Option<Signal>) -> Bits {
        let (mut bits, zero) = (bits.to_vec(), self.builder.signal());
        for (power, &select) in count.iter().enumerate() {
            let from = |place: usize| match fill {
                Some(fill) => *bits.get(place + (1 << power)).unwrap_or(&fill),
                None => place.checked_sub(1 << power).map_or(zero, |place| bits[place]),
            };
            let moved: Bits = (0..bits.len()).map(from).collect();
            bits = self.choose(select, &moved, &bits);
        }
        bits
    }

    /// The low half of the product, row by row.
    pub fn multiply(&mut self, a: &[Signal], b: &[Signal]) -> Bits {
        let mut product = self.constant(0, a.len());
        for (place, &bit) in b.iter().enumerate() {
            let row = self.each(Kit::and, &a[..a.len() - place], &vec![bit; a.len()]);
            let no_carry = self.builder.signal();
            let (sums, _) = self.add(&product[place..], &row, no_carry);
            product.splice(place.., sums);
        }
        product
    }

    pub fn unwired(&mut self, width: usize) -> Bits {
        (0..width).map(|_| self.builder.signal()).collect()
    }

    pub fn wire(&mut self, a: &[Signal], b: &[Signal]) {
        a.iter().zip(b).for_each(|(&a, &b)| self.builder.join(a, b));
    }

    pub fn delay(&mut self, next: &[Signal]) -> Bits {
        next.iter().map(|&bit| self.builder.gate(ComponentKind::BIT_DELAY, 1, &[bit])).collect()
    }

    pub fn register(&mut self, saves: Signal, value: &[Signal]) -> Bits {
        if self.make == Make::Components {
            let bit =
                |&bit: &Signal| self.builder.gate(ComponentKind::BIT_REGISTER, 1, &[saves, bit]);
            return value.iter().map(bit).collect();
        }
        let next = self.unwired(value.len());
        let current = self.delay(&next);
        let chosen = self.choose(saves, value, &current);
        self.wire(&next, &chosen);
        current
    }

    /// A shift register that takes in the XOR of a bit and of some of its own.
    pub fn shift_register(&mut self, length: usize, taps: &[usize], bit: Signal) -> Bits {
        let next = self.unwired(length);
        let current = self.delay(&next);
        let tapped: Bits = taps.iter().map(|&tap| current[tap]).chain([bit]).collect();
        let fed = self.reduce(Kit::xor, &tapped);
        self.wire(&next, &[&[fed], &current[..]].concat());
        current
    }

    /// A ring of cells that follow one of Wolfram's rules. `bit` inverts the first.
    pub fn automaton(&mut self, length: usize, rule: u8, bit: Signal) -> Bits {
        let next = self.unwired(length);
        let cells = self.delay(&next);
        let table: Vec<Bits> =
            self.constant(rule.into(), 8).into_iter().map(|it| vec![it]).collect();
        let cell = |place: usize| {
            let neighbours = [length - 1, 0, 1].map(|step| cells[(place + step) % length]);
            self.pick(&neighbours, table.clone())[0]
        };
        let mut ruled: Bits = (0..length).map(cell).collect();
        ruled[0] = self.xor(ruled[0], bit);
        self.wire(&next, &ruled);
        cells
    }

    /// The Game of Life on a square with dead cells around it, counted with half adders. `bits`
    /// bring its first cells to life.
    pub fn life(&mut self, side: usize, bits: &[Signal]) -> Bits {
        let next = self.unwired(side * side);
        let cells = self.delay(&next);
        for (place, &cell) in cells.iter().enumerate() {
            let (x, y) = (place % side, place / side);
            let mut count = self.constant(0, 3);
            for row in y.saturating_sub(1)..side.min(y + 2) {
                for column in x.saturating_sub(1)..side.min(x + 2) {
                    if (column, row) != (x, y) {
                        count = self.count(&count, cells[row * side + column]);
                    }
                }
            }
            let (is_odd_or_alive, is_few) = (self.or(count[0], cell), self.not(count[2]));
            let mut lives = self.reduce(Kit::and, &[is_odd_or_alive, count[1], is_few]);
            if let Some(&bit) = bits.get(place) {
                lives = self.or(lives, bit);
            }
            self.builder.join(next[place], lives);
        }
        cells
    }
}
