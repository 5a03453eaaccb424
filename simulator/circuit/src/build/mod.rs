//! Makes real circuits from code: it places the components and routes the wires.
//!
//! ```
//! use symphony_circuit::build::Builder;
//! use symphony_circuit::{Evaluator, Foundry, ComponentKind, Netlist, State};
//!
//! let mut builder = Builder::new();
//! let (six, seven) = (builder.constant(8, 6), builder.constant(8, 7));
//! let product = builder.gate(ComponentKind::MULTIPLY, 8, &[six, seven]);
//! builder.output("Product", 8, product);
//! let netlist = Netlist::new(&builder.finish(), &Foundry::new())?;
//!
//! let mut evaluator = Evaluator::new();
//! evaluator.step(&netlist, &mut State::new(&netlist), &mut netlist.empty_rams(), &mut ());
//! assert_eq!(evaluator.pin(netlist.level_outputs()[0]), 42);
//! # Ok::<(), symphony_circuit::Error>(())
//! ```

mod block;
mod place;
mod route;

use self::block::Block;
use crate::sets::Sets;
use crate::{Circuit, Component, ComponentKind, Header, Point, stack};

/// A net of the circuit that is being built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(usize);

/// A circuit that is being built. Components keep the order in which they are added, and one whose
/// permanent id is 0 gets its number in that order, from 1.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    header: Header,
    components: Vec<Component>,
    blocks: Vec<Block>,
    signals: Sets,
    colours: Vec<(Signal, u8)>,
    column: Option<usize>,
}

impl Builder {
    /// Begins a main circuit.
    pub fn new() -> Builder {
        Builder::default()
    }

    /// Begins a custom component with this circuit id.
    pub fn custom(id: i64) -> Builder {
        Builder { header: Header { id, in_menu: true, ..Header::default() }, ..Builder::default() }
    }

    /// A net with nothing on it yet: for an unwired pin, or to be joined to an output later.
    pub fn signal(&mut self) -> Signal {
        Signal(self.signals.add(1))
    }

    /// Makes one net of two.
    pub fn join(&mut self, a: Signal, b: Signal) {
        self.signals.merge(a.0, b.0);
    }

    /// Gives a net's wires the colour with this number.
    pub fn colour(&mut self, signal: Signal, colour: u8) {
        self.colours.push((signal, colour));
    }

    /// Puts what is added from now on in this column of the drawing. With `None`, as at first, a
    /// component goes to the right of the earlier ones that drive it.
    pub fn column(&mut self, column: Option<usize>) {
        self.column = column;
    }

    /// Adds a component, and gives its outputs. Inputs that are left out stay unwired.
    pub fn add(&mut self, component: Component, inputs: &[Signal]) -> Vec<Signal> {
        self.begin(component);
        self.attach_last(inputs)
    }

    /// Adds a component of this kind and width, and gives its first output.
    pub fn gate(&mut self, kind: ComponentKind, width: u8, inputs: &[Signal]) -> Signal {
        self.add(Component::new(kind, width), inputs)[0]
    }

    /// Adds a constant.
    pub fn constant(&mut self, width: u8, value: u64) -> Signal {
        let (settings, text) = (vec![value], value.to_string());
        self.add(
            Component { settings, text, ..Component::new(ComponentKind::CONSTANT, width) },
            &[],
        )[0]
    }

    /// Adds a static indexer that takes `width` bits, from bit `lowest` up.
    pub fn field(&mut self, value: Signal, lowest: i8, width: u8) -> Signal {
        let (settings, text) = (vec![i64::from(lowest).cast_unsigned()], lowest.to_string());
        self.add(
            Component { settings, text, ..Component::new(ComponentKind::INDEXER, width) },
            &[value],
        )[0]
    }

    /// Adds an input of a custom component, which in a main circuit is a level input.
    pub fn input(&mut self, label: &str, width: u8) -> Signal {
        let input = Component { settings: vec![2], ..Component::new(ComponentKind::INPUT, width) };
        self.add(input.labelled(label), &[])[0]
    }

    /// Adds an output of a custom component, which in a main circuit is a level output.
    pub fn output(&mut self, label: &str, width: u8, value: Signal) {
        self.add(Component::new(ComponentKind::OUTPUT, width).labelled(label), &[value]);
    }

    /// Adds a use of a custom component. Inputs and outputs go by their order in its circuit.
    pub fn instance(&mut self, custom: &Circuit, inputs: &[Signal]) -> Vec<Signal> {
        let custom_id = custom.header.id;
        if !self.header.dependencies.contains(&custom_id) {
            self.header.dependencies.push(custom_id);
        }
        self.begin(Component { custom_id, ..Component::new(ComponentKind::CUSTOM, 1) });
        let pins = |kind| {
            let pins = custom.outer_pins().filter(move |&(n, _)| custom.components[n].kind == kind);
            pins.map(|(_, offset)| offset)
        };
        custom.components.iter().for_each(|inner| self.cover(inner.position.cell()));
        self.wire_up(pins(ComponentKind::INPUT), pins(ComponentKind::OUTPUT), inputs)
    }

    /// Adds a RAM and then its ports, from top to bottom, each with its inputs. Gives the outputs of
    /// the load ports.
    pub fn ram(&mut self, ram: Component, ports: &[(Component, Vec<Signal>)]) -> Vec<Signal> {
        self.begin(ram);
        let offsets = stack::offsets(&Vec::from_iter(ports.iter().map(|(port, _)| port.kind)));
        let mut outputs = Vec::new();
        for ((port, inputs), offset) in ports.iter().zip(offsets) {
            self.push(port.clone(), offset);
            outputs.extend(self.attach_last(inputs));
        }
        outputs
    }

    /// The component that was added last, to be labelled or set up. Its kind must stay.
    pub fn last(&mut self) -> &mut Component {
        self.components.last_mut().expect("a component has been added")
    }

    /// Lays the circuit out.
    ///
    /// # Panics
    /// If it does not fit on the grid. Thousands of components call for custom components.
    pub fn finish(self) -> Circuit {
        let Builder { header, mut components, mut blocks, signals, colours, .. } = self;
        let (numbers, nets) = signals.numbered();
        let pins = blocks.iter_mut().flat_map(|b| b.inputs.iter_mut().chain(&mut b.outputs));
        pins.for_each(|(_, net)| *net = numbers[*net]);
        let mut net_colours = vec![0; nets];
        colours.iter().for_each(|&(signal, colour)| net_colours[numbers[signal.0]] = colour);

        let columns = place::place(&blocks, &components, nets);
        let (positions, wires) = route::route(&blocks, &columns, &net_colours);
        for (block, position) in blocks.iter().zip(positions) {
            for component in &mut components[block.components.clone()] {
                component.position = component.position.plus(position);
            }
        }
        Circuit { header, components, wires }
    }

    fn block(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("a block has been begun")
    }

    fn begin(&mut self, component: Component) {
        let (next, column) = (self.components.len(), self.column);
        // The game's outlines are not known, so these are generous.
        let (x, y) = match component.kind {
            ComponentKind::RAM => (16, 8),
            ComponentKind::SCREEN => (26, 20),
            ComponentKind::KEYBOARD => (6, 3),
            ComponentKind::INPUT | ComponentKind::OUTPUT | ComponentKind::CONSTANT => (3, 1),
            _ => (1, 1),
        };
        let outline = [Point::new(-x, -y), Point::new(x, y)];
        let (inputs, outputs) = (Vec::new(), Vec::new());
        self.blocks.push(Block { components: next..next, outline, inputs, outputs, column });
        self.push(component, Point::default());
    }

    fn push(&mut self, component: Component, position: Point) {
        let id = if component.id == 0 { self.components.len() as i64 + 1 } else { component.id };
        self.components.push(Component { id, position, rotation: 0, ..component });
        self.block().components.end += 1;
    }

    fn cover(&mut self, point: Point) {
        let [low, high] = &mut self.block().outline;
        *low = Point::new(low.x.min(point.x), low.y.min(point.y));
        *high = Point::new(high.x.max(point.x), high.y.max(point.y));
    }

    fn attach_last(&mut self, inputs: &[Signal]) -> Vec<Signal> {
        let Component { kind, position, .. } = *self.last();
        let offsets =
            |pins: &'static [crate::PinInfo]| pins.iter().map(move |pin| pin.offset.plus(position));
        self.wire_up(offsets(kind.inputs()), offsets(kind.outputs()), inputs)
    }

    fn wire_up(
        &mut self,
        input_pins: impl Iterator<Item = Point>,
        output_pins: impl Iterator<Item = Point>,
        inputs: &[Signal],
    ) -> Vec<Signal> {
        let mut inputs = inputs.iter().copied();
        for offset in input_pins {
            let signal = inputs.next().unwrap_or_else(|| self.signal());
            self.cover(offset);
            self.block().inputs.push((offset, signal.0));
        }
        assert!(inputs.next().is_none(), "more signals than the component has inputs");
        let output = |offset| {
            let signal = self.signal();
            self.cover(offset);
            self.block().outputs.push((offset, signal.0));
            signal
        };
        output_pins.map(output).collect()
    }
}
