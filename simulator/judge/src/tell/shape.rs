//! The box and the caption of a component. The game's own outlines are not known.

use std::fmt;

use symphony_circuit::{Component, ComponentKind, Point};
use symphony_instructions::number;

use crate::locate::schematic::Pin;

/// In cells of the grid.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Area {
    pub fn at(point: Point) -> Area {
        let (x, y) = (point.x.into(), point.y.into());
        Area { left: x, top: y, right: x, bottom: y }
    }

    pub fn and(self, other: Area) -> Area {
        Area {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, x: f32, y: f32) -> Area {
        let Area { left, top, right, bottom } = self;
        Area { left: left - x, top: top - y, right: right + x, bottom: bottom + y }
    }

    pub fn size(self) -> (f32, f32) {
        (self.right - self.left, self.bottom - self.top)
    }

    pub fn middle(self) -> (f32, f32) {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }
}

/// As an SVG's `viewBox`.
impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.size();
        write!(f, "{:.2} {:.2} {width:.2} {height:.2}", self.left, self.top)
    }
}

/// The box of a component with these pins.
pub fn body(component: &Component, pins: &[&Pin]) -> Area {
    let corners: &[(i16, i16)] = match component.kind {
        ComponentKind::RAM => &[(-15, -7), (16, 7)],
        ComponentKind::SCREEN => &[(-26, -19), (26, 19)],
        ComponentKind::STORE_PORT => &[(16, 0)],
        ComponentKind::KEYBOARD => &[(0, 1)],
        ComponentKind::CONSTANT | ComponentKind::INPUT | ComponentKind::SWITCHED_INPUT => {
            &[(-2, 0)]
        }
        ComponentKind::LEVEL_INPUT_1 | ComponentKind::LEVEL_WORD_INPUT => &[(-2, 0)],
        ComponentKind::OUTPUT | ComponentKind::SWITCHED_OUTPUT | ComponentKind::LEVEL_OUTPUT_1 => {
            &[(2, 0)]
        }
        ComponentKind::ON | ComponentKind::OFF | ComponentKind::TIME => &[(-1, 0)],
        // It is missing, or it has no pins.
        ComponentKind::CUSTOM if pins.is_empty() => &[(-2, -1), (2, 1)],
        _ => &[],
    };
    let corners = corners.iter().map(|&(x, y)| component.pin_position(Point::new(x, y)));
    let is_on_side = |pin: &Pin| match component.kind {
        ComponentKind::ADD | ComponentKind::FULL_ADDER => pin.name.starts_with("carry"),
        ComponentKind::SWITCH | ComponentKind::BIT_SWITCH => &*pin.name == "enable",
        _ => false,
    };
    let pins = pins.iter().filter(|pin| !is_on_side(pin)).map(|pin| pin.point);
    let area = pins.chain(corners).map(Area::at).fold(Area::at(component.position), Area::and);
    // The pins stand out at the two ends.
    let (width, height) = area.size();
    let inset = |length: f32| if length < 2.0 { 0.45 } else { -0.15 };
    match component.rotation % 2 {
        0 => area.grown(inset(width), 0.45),
        _ => area.grown(0.45, inset(height)),
    }
}

/// A custom component's name, less the folders that it lies in.
pub fn short_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// What is written on a component.
pub fn caption(component: &Component) -> String {
    let name = match component.kind {
        ComponentKind::CONSTANT => return number(component.setting(0)),
        ComponentKind::INDEXER => return format!(">> {}", component.setting(0).cast_signed()),
        ComponentKind::CUSTOM => "Missing",
        ComponentKind::EQUAL => "=",
        ComponentKind::LESS_UNSIGNED => "< u",
        ComponentKind::LESS_SIGNED => "< s",
        ComponentKind::SHIFT_LEFT => "LSL",
        ComponentKind::SHIFT_RIGHT => "LSR",
        ComponentKind::SHIFT_RIGHT_SIGNED => "ASR",
        kind => kind.name(),
    };
    name.trim_start_matches("Word ").trim_start_matches("Bit ").to_owned()
}
