//! A level's board, on which a solution is wired in a few lines.

use std::cell::RefCell;

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Circuit, Component, ComponentKind, Link};
use symphony_judge::campaign::Level;

use crate::seeded::save::Save;

/// Above the small ids that some locked components have.
const FIRST_ID: i64 = 100;

pub struct Board {
    builder: RefCell<Builder>,
    locked: Vec<Component>,
    inputs: Vec<(String, Vec<Signal>)>,
    customs: RefCell<Vec<(Option<String>, Circuit)>>,
}

impl Board {
    /// The level's solution that `wire` makes.
    pub fn solve(level: &Level, wire: fn(&Board)) -> Save {
        let (mut builder, locked) = (Builder::new(), level.locked());
        let inputs = locked.iter().filter(|it| !it.kind.outputs().is_empty());
        let inputs = inputs.map(|it| (it.label.clone(), builder.add(it.clone(), &[]))).collect();
        let board = Board { builder: builder.into(), locked, inputs, customs: RefCell::default() };
        wire(&board);
        let mut circuit = board.builder.into_inner().finish();
        circuit.components.iter_mut().filter(|it| !it.locked).for_each(|it| it.id += FIRST_ID);
        Save {
            circuits: [(None, circuit)].into_iter().chain(board.customs.take()).collect(),
            stage: None,
        }
    }

    /// A custom component with inputs of these labels and widths.
    pub fn custom(&self, name: &str, inputs: &[(&str, u8)], wire: fn(&Board)) -> Circuit {
        let mut builder = Builder::custom(1 + self.customs.borrow().len() as i64);
        let input =
            |&(label, width): &(&str, u8)| (label.into(), vec![builder.input(label, width)]);
        let (inputs, locked) = (inputs.iter().map(input).collect(), Vec::new());
        let inner = Board { builder: builder.into(), locked, inputs, customs: RefCell::default() };
        wire(&inner);
        let circuit = inner.builder.into_inner().finish();
        self.customs.borrow_mut().push((Some(name.to_owned()), circuit.clone()));
        circuit
    }

    pub fn instance<const N: usize>(&self, custom: &Circuit, inputs: &[Signal]) -> [Signal; N] {
        self.builder.borrow_mut().instance(custom, inputs).try_into().unwrap()
    }

    /// The pins of the inputs with these labels, in that order.
    pub fn inputs<const N: usize>(&self, labels: &[&str]) -> [Signal; N] {
        let pins = |label: &&str| self.inputs.iter().find(|it| it.0 == *label).unwrap().1.clone();
        labels.iter().flat_map(pins).collect::<Vec<_>>().try_into().unwrap()
    }

    fn locked(&self, label: &str) -> Component {
        self.locked.iter().find(|it| it.label == label).unwrap().clone()
    }

    /// Wires the pins of one of the level's outputs.
    pub fn output(&self, label: &str, pins: &[Signal]) {
        self.builder.borrow_mut().add(self.locked(label), pins);
    }

    pub fn custom_output(&self, label: &str, width: u8, value: Signal) {
        self.builder.borrow_mut().output(label, width, value);
    }

    /// Links the level's probe to the component that was added last.
    pub fn probe(&self, label: &str) {
        let mut builder = self.builder.borrow_mut();
        let links = vec![Link { target: builder.last().id + FIRST_ID, ..Link::default() }];
        builder.add(Component { links, ..self.locked(label) }, &[]);
    }

    pub fn add<const N: usize>(
        &self,
        kind: ComponentKind,
        width: u8,
        pins: &[Signal],
    ) -> [Signal; N] {
        self.builder.borrow_mut().add(Component::new(kind, width), pins).try_into().unwrap()
    }

    /// A component of one bit.
    pub fn bit(&self, kind: ComponentKind, inputs: &[Signal]) -> Signal {
        self.word(kind, 1, inputs)
    }

    pub fn byte(&self, kind: ComponentKind, inputs: &[Signal]) -> Signal {
        self.word(kind, 8, inputs)
    }

    pub fn word(&self, kind: ComponentKind, width: u8, inputs: &[Signal]) -> Signal {
        self.builder.borrow_mut().gate(kind, width, inputs)
    }

    pub fn not(&self, value: Signal) -> Signal {
        self.bit(ComponentKind::NOT, &[value])
    }

    /// A byte's bits, the lowest first.
    pub fn split(&self, byte: Signal) -> [Signal; 8] {
        self.add(ComponentKind::BIT_SPLITTER_8, 1, &[byte])
    }

    pub fn make(&self, bits: &[Signal]) -> Signal {
        self.bit(ComponentKind::BIT_MAKER_8, bits)
    }

    pub fn constant(&self, width: u8, value: u64) -> Signal {
        self.builder.borrow_mut().constant(width, value)
    }

    pub fn field(&self, value: Signal, lowest: i8, width: u8) -> Signal {
        self.builder.borrow_mut().field(value, lowest, width)
    }

    /// A net that nothing drives yet.
    pub fn open(&self) -> Signal {
        self.builder.borrow_mut().signal()
    }

    pub fn join(&self, a: Signal, b: Signal) {
        self.builder.borrow_mut().join(a, b);
    }

    /// One net with a switch for each value, after its enable.
    pub fn bus(&self, width: u8, values: impl IntoIterator<Item = (Signal, Signal)>) -> Signal {
        let kind = if width == 1 { ComponentKind::BIT_SWITCH } else { ComponentKind::SWITCH };
        let bus = self.open();
        for (enable, value) in values {
            self.join(bus, self.word(kind, width, &[enable, value]));
        }
        bus
    }
}
