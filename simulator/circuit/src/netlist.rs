//! A circuit made flat: parts in the order of evaluation, and the nets between them.
//!
//! Parts, nets, RAMs, screens and instances refer to each other by their index in the netlist.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use crate::{
    Choice, Circuit, Component, ComponentKind, ComponentPlace, Error, KeyboardMode, Op, Problem,
    Ram,
};

/// A circuit that is ready to run.
#[derive(Clone, Debug, Default)]
pub struct Netlist {
    pub(crate) parts: Vec<Part>,
    pub(crate) nets: Vec<Net>,
    /// By net. Few netlists are ever asked for them.
    readers: OnceLock<Vec<Vec<Terminal>>>,
    pub(crate) rams: Vec<Ram>,
    pub(crate) screens: Vec<Screen>,
    pub(crate) level_inputs: Vec<Terminal>,
    pub(crate) state_words: usize,
    pub(crate) guesses: Vec<Guess>,
    pub(crate) instances: Vec<Instance>,
}

/// A component of the flat circuit.
#[derive(Clone, Debug)]
pub struct Part {
    /// What the player placed.
    pub kind: ComponentKind,
    /// What it does.
    pub op: Op,
    /// Its settled width, 1 to 64; 1 for kinds that have none.
    pub width: u8,
    /// Its inputs, as [`ComponentKind::inputs`] lists them. Inside a custom component, an input is an
    /// [`Op::Buffer`] whose one input is the outer net.
    pub inputs: SmallVec<[Pin; 3]>,
    /// Its outputs, as [`ComponentKind::outputs`] lists them.
    pub outputs: SmallVec<[Pin; 1]>,
    /// Where it comes from.
    pub origin: Origin,
}

/// A part's pin. An unwired one has a net of its own, and so has a size pin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin {
    /// Its net.
    pub net: usize,
    /// Its settled width, 0 to 64.
    pub width: u8,
}

/// Wires and pins that are joined. Its value is that of the drivers that are not Z, and if two of
/// those differ, that is a short circuit, whether or not anything reads the net.
#[derive(Clone, Debug, Default)]
pub struct Net {
    /// The width of its widest driver, or 0 with none.
    pub width: u8,
    /// The outputs on it, in the order of evaluation.
    pub drivers: SmallVec<[Terminal; 1]>,
}

/// One input or one output of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Terminal {
    /// The part.
    pub part: usize,
    /// Which of its inputs, or of its outputs.
    pub pin: usize,
}

/// Which component of which instance a part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin {
    /// The instance; 0 is the main circuit.
    pub instance: usize,
    /// The component's index in that instance's circuit.
    pub component: usize,
}

/// The main circuit, or one use of a custom component.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The custom component that stands for it; `None` for the main circuit.
    pub parent: Option<Origin>,
    /// Its name in the foundry; `None` for the main circuit.
    pub name: Option<Arc<str>>,
    /// Its circuit.
    pub circuit: Arc<Circuit>,
    /// The net of each of its circuit's wires.
    pub wire_nets: Vec<usize>,
}

/// A screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screen {
    /// Its part.
    pub part: usize,
    /// The RAM that it shows, if it is linked to one.
    pub ram: Option<usize>,
}

/// A choice that the netlist rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    /// What was chosen.
    pub choice: Choice,
    /// For which component.
    pub origin: Origin,
}

impl Netlist {
    pub(crate) fn error(&self, problem: Problem, origin: Origin) -> Error {
        Error::new(problem, self.place(origin))
    }

    /// The parts, each after every driver of its inputs, and a RAM's ports from top to bottom
    /// (though loads with no store between them may change places).
    /// Only a memory ([`Op::is_memory`]) may come before its inputs' drivers, as it reads them
    /// at the end of the tick.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The nets.
    pub fn nets(&self) -> &[Net] {
        &self.nets
    }

    /// The inputs on a net, in the order of evaluation.
    pub fn readers(&self, net: usize) -> &[Terminal] {
        &self.readers.get_or_init(|| {
            let mut readers = vec![Vec::new(); self.nets.len()];
            for (part, inputs) in self.parts.iter().map(|part| &part.inputs).enumerate() {
                for (pin, input) in inputs.iter().enumerate() {
                    readers[input.net].push(Terminal { part, pin });
                }
            }
            readers
        })[net]
    }

    /// The RAMs, in the order of the files. A run is lent their bytes in this order.
    pub fn rams(&self) -> &[Ram] {
        &self.rams
    }

    /// The screens, in the order of the files.
    pub fn screens(&self) -> &[Screen] {
        &self.screens
    }

    /// Each keyboard's part and mode.
    pub fn keyboards(&self) -> impl Iterator<Item = (usize, KeyboardMode)> {
        self.parts.iter().enumerate().filter_map(|(index, part)| match part.op {
            Op::Keyboard(mode) => Some((index, mode)),
            _ => None,
        })
    }

    /// The outputs of level inputs, push buttons and the main circuit's own inputs, in the order
    /// of the files. [`Devices::level_input`](crate::Devices::level_input) counts in this order.
    pub fn level_inputs(&self) -> &[Terminal] {
        &self.level_inputs
    }

    /// The pins that carry the main circuit's results to a level, in the order of the file.
    pub fn level_outputs(&self) -> Vec<Pin> {
        let is_result = |part: &&Part| part.kind.is_level_output() && part.origin.instance == 0;
        let mut parts: Vec<&Part> = self.parts.iter().filter(is_result).collect();
        parts.sort_by_key(|part| part.origin);
        parts.iter().flat_map(|part| part.inputs.iter().copied()).collect()
    }

    /// What had to be chosen to make this netlist.
    pub fn guesses(&self) -> &[Guess] {
        &self.guesses
    }

    /// The main circuit, then every use of a custom component, each after its parent.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The component as it was saved, with its permanent id, label and position.
    pub fn component(&self, origin: Origin) -> &Component {
        &self.instances[origin.instance].circuit.components[origin.component]
    }

    /// The custom components that enclose a component, from the innermost outward.
    pub fn enclosing(&self, origin: Origin) -> impl Iterator<Item = Origin> {
        let parent = |origin: &Origin| self.instances[origin.instance].parent;
        std::iter::successors(parent(&origin), parent)
    }

    /// A component described for a message.
    pub fn place(&self, origin: Origin) -> ComponentPlace {
        ComponentPlace::new(self.component(origin), self.instances[origin.instance].name.as_deref())
    }

    /// The wires of a net, each as its instance and its index in that instance's circuit.
    pub fn wires(&self, net: usize) -> impl Iterator<Item = (usize, usize)> {
        self.instances.iter().enumerate().flat_map(move |(index, instance)| {
            let wires = instance.wire_nets.iter().enumerate();
            wires.filter(move |&(_, &found)| found == net).map(move |(wire, _)| (index, wire))
        })
    }

    /// The parts that these nets' values follow from within a tick, in order.
    pub fn sources(&self, nets: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut is_read, mut is_loaded) =
            (vec![false; self.nets.len()], vec![false; self.rams.len()]);
        nets.into_iter().for_each(|net| is_read[net] = true);
        let mut sources = Vec::new();
        for (index, part) in self.parts.iter().enumerate().rev() {
            match part.op {
                Op::Store(ram) if is_loaded[ram as usize] => {}
                _ if !part.outputs.iter().any(|pin| is_read[pin.net]) => continue,
                Op::Load(ram) => is_loaded[ram as usize] = true,
                _ => {}
            }
            if !part.op.is_memory() {
                part.inputs.iter().for_each(|pin| is_read[pin.net] = true);
            }
            sources.push(index);
        }
        sources.reverse();
        sources
    }

    /// Zeroed bytes for every RAM.
    pub fn empty_rams(&self) -> Vec<Vec<u8>> {
        self.rams.iter().map(|ram| vec![0; ram.size]).collect()
    }
}
