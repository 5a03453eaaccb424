//! Why a circuit cannot be read or run.

use std::fmt;

use crate::{Component, Kind, Point};

/// A component, as a message names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// What it is.
    pub kind: Kind,
    /// Its permanent id.
    pub id: i64,
    /// Its label, as saved.
    pub label: String,
    /// Where it lies in its circuit.
    pub position: Point,
    /// The name of the custom component that it lies in; `None` for the main circuit.
    pub circuit: Option<String>,
}

impl Place {
    pub(crate) fn new(component: &Component, circuit: Option<&str>) -> Place {
        Place {
            kind: component.kind,
            id: component.id,
            label: component.label.clone(),
            position: component.position,
            circuit: circuit.map(str::to_owned),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {}", self.kind)?;
        if !self.label.is_empty() {
            write!(f, " {}", Quoted(&self.label))?;
        }
        match &self.circuit {
            Some(name) => write!(f, " at {} in your component {}", self.position, Quoted(name)),
            None => write!(f, " at {} in the main circuit", self.position),
        }
    }
}

/// Text from a save, shown in quotes on one line, with nothing that a terminal would act on.
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 200;
        let mut shown: String = self.0.chars().take(LONGEST).collect();
        if shown.len() < self.0.len() {
            shown.push_str("...");
        }
        write!(f, "{shown:?}")
    }
}
