//! Writes a small circuit as expressions, so that a level's function is a netlist like any other.

use std::cell::RefCell;
use std::ops;

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Component, ComponentKind as Kind, Foundry, Netlist};

use super::port::Port;

/// The most inputs that a level has.
pub const INPUTS: usize = 4;

/// The outputs for the inputs, of which those that a level lacks are 0.
pub type Function = for<'a> fn([Word<'a>; INPUTS]) -> Vec<Word<'a>>;

/// Every operation is as wide as the widest port.
pub struct Sketch {
    builder: RefCell<Builder>,
    width: u8,
}

/// A net of a sketch.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    sketch: &'a Sketch,
    signal: Signal,
}

/// A word or a number.
pub trait Operand {
    fn signal(self, sketch: &Sketch) -> Signal;
}

impl Operand for Word<'_> {
    fn signal(self, _: &Sketch) -> Signal {
        self.signal
    }
}

impl Operand for u64 {
    fn signal(self, sketch: &Sketch) -> Signal {
        sketch.builder.borrow_mut().constant(sketch.width, self)
    }
}

/// Its pins are the ports, in their order.
pub fn netlist(inputs: &[Port], outputs: &[Port], function: Function) -> Netlist {
    let width = inputs.iter().chain(outputs).map(|port| port.width).fold(2, u8::max);
    let sketch = Sketch { builder: RefCell::default(), width };
    let input = |index: usize| {
        let signal = match inputs.get(index) {
            Some(port) => sketch.builder.borrow_mut().input(&port.label, port.width),
            None => sketch.builder.borrow_mut().signal(),
        };
        Word { sketch: &sketch, signal }
    };
    for (port, word) in outputs.iter().zip(function(std::array::from_fn(input))) {
        sketch.builder.borrow_mut().output(&port.label, port.width, word.signal);
    }
    Netlist::new(sketch.builder.take().finish(), &Foundry::new()).expect("a sketch can run")
}

impl<'a> Word<'a> {
    fn gate(self, kind: Kind, inputs: &[Signal]) -> Word<'a> {
        let signal = self.sketch.builder.borrow_mut().gate(kind, self.sketch.width, inputs);
        Word { signal, ..self }
    }

    pub fn unary(self, kind: Kind) -> Word<'a> {
        self.gate(kind, &[self.signal])
    }

    pub fn binary(self, kind: Kind, other: impl Operand) -> Word<'a> {
        self.gate(kind, &[self.signal, other.signal(self.sketch)])
    }

    /// What is left when it is divided by the sketch's width.
    pub fn below_width(self) -> Word<'a> {
        self.binary(Kind::MODULO, u64::from(self.sketch.width))
    }

    pub fn equals(self, other: impl Operand) -> Word<'a> {
        self.binary(Kind::EQUAL, other)
    }

    /// The number in which only the bit with this number is set.
    pub fn one_hot(self) -> Word<'a> {
        self.gate(Kind::SHIFT_LEFT, &[1.signal(self.sketch), self.signal])
    }

    /// The sum and the carry.
    pub fn add_with_carry(self, other: Word, carry: Word) -> Vec<Word<'a>> {
        let adder = Component::new(Kind::ADD, self.sketch.width);
        let inputs = [self.signal, other.signal, carry.signal];
        let outputs = self.sketch.builder.borrow_mut().add(adder, &inputs);
        outputs.into_iter().map(|signal| Word { signal, ..self }).collect()
    }

    /// The choice with this number.
    pub fn picks(self, choices: &[Word<'a>]) -> Word<'a> {
        (1..).zip(&choices[1..]).fold(choices[0], |others, (number, choice): (u64, _)| {
            self.gate(Kind::MUX, &[self.equals(number).signal, others.signal, choice.signal])
        })
    }

    /// Z unless the lowest bit of `enable` is set.
    pub fn when(self, enable: Word) -> Word<'a> {
        self.gate(Kind::SWITCH, &[enable.signal, self.signal])
    }

    /// A word of memory, which starts at 0 and in each tick takes what `next` makes of it.
    pub fn memory(self, next: impl FnOnce(Word<'a>) -> Word<'a>) -> Word<'a> {
        let input = self.sketch.builder.borrow_mut().signal();
        let stored = self.gate(Kind::DELAY, &[input]);
        let next = next(stored).signal;
        self.sketch.builder.borrow_mut().join(input, next);
        stored
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $kind:ident,)*) => {$(
        impl<'a, T: Operand> ops::$name<T> for Word<'a> {
            type Output = Word<'a>;

            fn $method(self, other: T) -> Word<'a> {
                self.binary(Kind::$kind, other)
            }
        }
    )*};
}

operators! {
    Add add ADD,
    BitAnd bitand WORD_AND,
    BitOr bitor WORD_OR,
    BitXor bitxor WORD_XOR,
    Shl shl SHIFT_LEFT,
    Shr shr SHIFT_RIGHT,
}

impl<'a> ops::Not for Word<'a> {
    type Output = Word<'a>;

    fn not(self) -> Word<'a> {
        self.unary(Kind::WORD_NOT)
    }
}
