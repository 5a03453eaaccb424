//! Names the components, pins and nets of one schematic.

use super::words::{listed, pin_name};
use crate::locate::design::{ComponentId, Design};
use crate::locate::schematic::Schematic;

#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub design: &'a Design,
    pub schematic: usize,
    /// Whether the schematic has been named already.
    pub is_short: bool,
}

impl<'a> Names<'a> {
    pub fn short(self) -> Self {
        Names { is_short: true, ..self }
    }

    pub fn schematic(&self) -> &'a Schematic {
        &self.design.schematics[self.schematic]
    }

    pub fn component(&self, component: usize) -> String {
        let place = self.design.place(ComponentId { schematic: self.schematic, component });
        match self.is_short {
            _ if component >= self.schematic().saved.circuit.components.len() => {
                format!("the new {}", place.kind)
            }
            true => place.within_circuit(),
            false => place.to_string(),
        }
    }

    pub fn pin(&self, pin: usize) -> String {
        let it = self.schematic();
        format!("the {} of {}", pin_name(it, &it.pins[pin]), self.component(it.pins[pin].component))
    }

    /// Pins on one net, as the subject of a sentence.
    pub fn pins(&self, pins: &[usize]) -> String {
        let first = self.pin(pins[0]);
        match pins.len() - 1 {
            0 => first,
            1 => format!("{first} (like one other pin on its wire)"),
            more => format!("{first} (like {more} other pins on its wire)"),
        }
    }

    /// Pins on one net, as the object of a sentence.
    pub fn each(&self, pins: &[usize]) -> String {
        let it = self.schematic();
        let alike = it.pins_on(it.pins[pins[0]].net, it.pins[pins[0]].is_output());
        match pins.len() > 2 && alike.len() == pins.len() {
            true => format!("{} and all that shares its wire", self.pin(pins[0])),
            false => listed(pins.iter().map(|&pin| self.pin(pin))),
        }
    }

    /// By an output on it.
    pub fn net(&self, net: usize) -> String {
        match self.schematic().pins_on(net, true)[..] {
            [] => "no wire".to_owned(),
            [pin] => self.pin(pin),
            [pin, ..] => format!("the bus on {}", self.pin(pin)),
        }
    }
}
