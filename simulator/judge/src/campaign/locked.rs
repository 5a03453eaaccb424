//! The components that a level gives the player, as game 2.1.281 places them.

use std::str::FromStr;

use symphony_circuit::{Circuit, Component, ComponentKind, Op, Point};

use super::Level;

/// After a line of headings, a line for each component.
const TABLE: &str = include_str!("locked.tsv");

impl Level {
    /// Its locked components.
    pub fn locked(&self) -> Vec<Component> {
        let rows = TABLE.lines().filter_map(|row| row.strip_prefix(self.id)?.strip_prefix('\t'));
        rows.map(component).collect()
    }

    /// Puts them into a circuit that has none, as the game does when it loads one. A circuit with
    /// pins or a RAM of its own is left as it is: an older save, a custom component or a CPU.
    pub fn add_locked(&self, circuit: &mut Circuit) {
        if !circuit.components.iter().any(may_be_of_a_level) {
            circuit.components.extend(self.locked());
        }
    }
}

fn may_be_of_a_level(&Component { kind, .. }: &Component) -> bool {
    let is_pin = matches!(kind.op(), Some(Op::LevelInput(_) | Op::Input | Op::Output));
    is_pin && kind != ComponentKind::PUSH_BUTTON
        || kind.is_level_output()
        || kind == ComponentKind::RAM
}

fn component(row: &str) -> Component {
    fn number<T: FromStr + Default>(text: &str) -> T {
        text.parse().unwrap_or_default()
    }
    let mut cells = row.split('\t');
    let [kind, x, y, rotation, id, label, width, size, settings] =
        std::array::from_fn(|_| cells.next().unwrap_or_default());
    Component {
        position: Point::new(number(x), number(y)),
        rotation: number(rotation),
        id: number(id),
        memory_size: number(size),
        settings: settings.split_whitespace().map(number).collect(),
        locked: true,
        ..Component::new(ComponentKind(number(kind)), number(width)).labelled(label)
    }
}
