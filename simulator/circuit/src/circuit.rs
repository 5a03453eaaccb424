//! One `circuit.data` as plain data, which may be edited freely.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::{ComponentKind, Point};

/// A saved circuit: a CPU, a level's solution or a custom component.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Circuit {
    /// What the file says about itself.
    pub header: Header,
    /// Its components, in the file's order.
    pub components: Vec<Component>,
    /// Its wires, in the file's order.
    pub wires: Vec<Wire>,
}

/// The start of a file. Only the id affects a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// The id by which other circuits use this one as a custom component, or 0.
    pub id: i64,
    /// Its id in the game's hub.
    pub hub_id: u32,
    /// Its score in gates.
    pub gate_score: i64,
    /// Its score in delay.
    pub delay_score: i64,
    /// Whether the game's menu lists it.
    pub in_menu: bool,
    /// The speed that the player chose, in the game's own unit.
    pub clock_speed: u64,
    /// The ids of the custom components that it uses directly.
    pub dependencies: Vec<i64>,
    /// The player's description.
    pub description: String,
    /// Its standing with the hub.
    pub sync_state: u8,
    /// Bytes that the game keeps for the player.
    pub player_data: Vec<u8>,
    /// Its description in the hub.
    pub hub_description: String,
    /// A custom component's picture: 32 x 32 cells of 4 bits, column by column. May be empty.
    pub picture: Vec<u8>,
}

impl Circuit {
    /// The inputs and outputs that give it pins as a custom component: each one's index among the
    /// components, and the pin's offset.
    pub fn outer_pins(&self) -> impl Iterator<Item = (usize, Point)> {
        let components = self.components.iter().enumerate();
        components.filter_map(|(index, component)| Some((index, component.outer_offset()?)))
    }
}

impl From<&Circuit> for Arc<Circuit> {
    fn from(circuit: &Circuit) -> Arc<Circuit> {
        Arc::new(circuit.clone())
    }
}

/// A component as it lies on the board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Component {
    /// What it is.
    pub kind: ComponentKind,
    /// Where it is.
    pub position: Point,
    /// Quarter turns clockwise, 0 to 3.
    pub rotation: u8,
    /// Its permanent id.
    pub id: i64,
    /// The player's label.
    pub label: String,
    /// A constant as typed, a halt's message, or a static evaluator's expression.
    pub text: String,
    /// Settings, whose meaning depends on the kind; see [`Component::setting`].
    pub settings: Vec<u64>,
    /// A RAM's size in bytes; 7 or less stands for 256.
    pub memory_size: i64,
    /// Its place in the side panel.
    pub panel_order: i16,
    /// Its width in bits, or `None` for automatic. Stale for kinds that have no width.
    pub width: Option<i64>,
    /// Whether the level has locked it.
    pub locked: bool,
    /// The choice of cost, for scoring.
    pub cost: [i64; 2],
    /// A RAM's byte order.
    pub little_endian: bool,
    /// Where a RAM's contents come from.
    pub initial_data: InitialData,
    /// What it shows. A screen's first link names its RAM.
    pub links: Vec<Link>,
    /// The programs chosen for a RAM.
    pub programs: Vec<ChosenProgram>,
    /// For a custom component, the id of its circuit.
    pub custom_id: i64,
    /// For a custom component, the static values set for this instance, each after its permanent id.
    pub static_values: Vec<(i64, i64)>,
}

impl Component {
    /// A component of this kind and width, at (0, 0).
    pub fn new(kind: ComponentKind, width: u8) -> Component {
        Component { kind, width: Some(width.into()), ..Component::default() }
    }

    /// This component with a label.
    pub fn labelled(self, label: &str) -> Component {
        Component { label: label.to_owned(), ..self }
    }

    /// A setting; those that the file leaves out are 0.
    pub fn setting(&self, number: usize) -> u64 {
        self.settings.get(number).copied().unwrap_or(0)
    }

    /// Where a pin with this offset lies on the board.
    pub fn pin_position(&self, offset: Point) -> Point {
        self.position.plus(offset.turned(self.rotation))
    }

    /// For a custom component's input or output, the offset of the pin that it gives an instance.
    pub(crate) fn outer_offset(&self) -> Option<Point> {
        matches!(self.kind, ComponentKind::INPUT | ComponentKind::OUTPUT)
            .then(|| self.position.cell())
    }
}

/// Where a RAM's contents come from. They are never in the circuit's file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InitialData {
    /// Nowhere: it starts empty.
    #[default]
    Zeros,
    /// A chosen program, assembled.
    Assembler,
    /// The game's punch card.
    PunchCard,
    /// The file `ID.bin`, named after the RAM's permanent id.
    File,
    /// The game's hex editor.
    HexEditor,
    /// What it held when the last run ended.
    Persistent,
}

impl InitialData {
    /// By the number that the game saves.
    pub(crate) const ALL: [InitialData; 6] = {
        use InitialData::*;
        [Zeros, Assembler, PunchCard, File, HexEditor, Persistent]
    };
}

/// A component's reference to another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// The permanent id of the target, or 0 for none.
    pub target: i64,
    /// The id inside the target, if that is a custom component.
    pub inner: i64,
    /// The name that it is shown under.
    pub name: String,
    /// Which word of the target.
    pub offset: i64,
    /// The word's width in bits.
    pub width: i64,
}

/// The program that a RAM holds in one level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChosenProgram {
    /// Such as `campaign/sandbox`.
    pub level: String,
    /// From the circuit's folder, such as `sandbox/game.asm`.
    pub path: String,
}

/// A wire. Only its two ends connect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wire {
    /// The number of its colour.
    pub colour: u8,
    /// The player's comment.
    pub comment: String,
    /// Its start, its bends and its end.
    pub points: SmallVec<[Point; 4]>,
}

impl Wire {
    /// A wire with no bends.
    #[inline]
    pub fn between(start: Point, end: Point) -> Wire {
        Wire { points: SmallVec::from_buf_and_len([start, end, end, end], 2), ..Wire::default() }
    }

    /// Its start and its end, unless it has no points.
    #[inline]
    pub fn ends(&self) -> Option<[Point; 2]> {
        Some([*self.points.first()?, *self.points.last()?])
    }
}
