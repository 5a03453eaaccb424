//! The inputs and outputs that a part should have, and those that a circuit has.

use symphony_circuit::{Component, ComponentKind, ComponentPlace, Netlist, Op, Part, Pin};

/// An input or an output that a part should have.
#[derive(Clone, Debug)]
pub struct Port {
    /// Safe to print.
    pub label: String,
    /// 0 for an input that is kept at 0.
    pub width: u8,
    /// Whether each bit has a pin of its own, the lowest at the top.
    pub is_split: bool,
    /// The level's component.
    pub locked: Option<Component>,
    pub z: ZRule,
}

/// What an output may be in place of the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ZRule {
    Exact,
    /// Z in place of 0.
    AsZero,
    /// That, and 0 in place of Z.
    Alike,
}

impl Port {
    /// `None` stands for Z.
    pub fn accepts(&self, found: Option<u64>, right: Option<u64>) -> bool {
        match (found, right) {
            (None, Some(0)) => self.z != ZRule::Exact,
            (Some(0), None) => self.z == ZRule::Alike,
            _ => found == right,
        }
    }

    pub fn is_probe(&self) -> bool {
        self.locked.as_ref().is_some_and(|it| it.kind == ComponentKind::MEMORY_PROBE)
    }

    /// Whether the function makes sense without it.
    pub fn is_optional(&self) -> bool {
        self.locked.is_some() && matches!(&*self.label, "Carry in" | "Carry out" | "Disable")
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Inputs,
    Outputs,
}

/// A component by which values enter or leave the main circuit.
#[derive(Clone, Debug)]
pub struct Edge {
    /// Its index among the components.
    pub component: usize,
    pub place: ComponentPlace,
    /// Of its pins.
    pub widths: Vec<u8>,
}

impl Edge {
    /// In the order of the file.
    pub fn all(netlist: &Netlist, side: Side) -> Vec<Edge> {
        let edge = |part: &Part| {
            let pins: &[Pin] = match side {
                _ if part.origin.instance != 0 || !is_edge(part.kind) => return None,
                Side::Inputs => &part.outputs,
                Side::Outputs => &part.inputs,
            };
            let widths: Vec<u8> = pins.iter().map(|pin| pin.width).collect();
            let (component, place) = (part.origin.component, netlist.place(part.origin));
            (!widths.is_empty()).then_some(Edge { component, place, widths })
        };
        let mut edges: Vec<Edge> = netlist.parts().iter().filter_map(edge).collect();
        edges.sort_by_key(|edge| edge.component);
        edges
    }

    pub fn width(&self) -> u8 {
        self.widths.iter().sum()
    }

    /// Whether it is a custom component's, and not a level's.
    pub fn is_custom(&self) -> bool {
        matches!(self.place.kind, ComponentKind::INPUT | ComponentKind::OUTPUT)
    }

    /// Its pins, as all of a port.
    pub fn joints(&self, index: usize, port: &Port) -> impl Iterator<Item = Joint> {
        let width = if self.widths.len() == 1 { port.width } else { 1 };
        let pins = 0..self.widths.len().min(port.width.into());
        pins.map(move |pin| Joint {
            component: self.component,
            pin,
            port: index,
            lowest: pin as u8,
            width,
        })
    }
}

pub fn is_edge(kind: ComponentKind) -> bool {
    let is_input = matches!(kind.op(), Some(Op::LevelInput(_)));
    kind.is_level_output() || is_input && kind != ComponentKind::PUSH_BUTTON
}

/// A pin of a component of the main circuit, which carries some bits of a port.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub component: usize,
    pub pin: usize,
    pub port: usize,
    pub lowest: u8,
    pub width: u8,
}

/// Which pins stand for which ports.
#[derive(Clone, Debug, Default)]
pub struct Joints {
    pub inputs: Vec<Joint>,
    pub outputs: Vec<Joint>,
}
