//! Why a circuit cannot be read or run.

use std::fmt;

use crate::{Component, ComponentKind, Point, Quoted, limits};

/// Why bytes are not a circuit. The message reads on from the file's name and a colon.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// Format versions 0 to 6.
    #[error(
        "it was saved by game 0.x (format {0}), and only circuits of game 2.x can be run. Copy the \
         whole save folder before you open it in game 2.x, which is reported to save such a CPU as \
         blank"
    )]
    OldGame(u8),
    /// Format versions above 16.
    #[error("it was saved by a newer game (format {0}); formats 7 to 16 can be read")]
    NewerGame(u8),
    /// The first byte is no format version.
    #[error("it is not a circuit saved by Turing Complete")]
    NotACircuit,
    /// Past [`limits::FILE_BYTES`].
    #[error("it is damaged, or unpacks to more than the limit of {} MiB", limits::FILE_BYTES >> 20)]
    TooLarge,
    /// It breaks the format in this way.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

/// Why a circuit cannot be run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What is wrong.
    pub problem: Problem,
    /// The components concerned: at least one, and for a loop all of them in the signal's order.
    pub places: Vec<ComponentPlace>,
}

/// What keeps a circuit from running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Custom components that the foundry lacks or cannot read.
    MissingCustoms {
        /// One for each of the error's places, which is where it is first used.
        customs: Vec<MissingCustom>,
        /// The files of the foundry whose id could not be read, each with the reason.
        unidentified: Vec<(String, ReadError)>,
    },
    /// The custom component with this name contains itself.
    ContainsItself(String),
    /// Two pins of a custom component lie in one cell.
    PinsCollide,
    /// A kind that cannot be run.
    Unsupported,
    /// A static evaluator with this text, which cannot be read.
    UnreadableExpression(String),
    /// An output or a port whose width is not 1 to 64.
    BadWidth(i64),
    /// A register, counter or delay line whose width is automatic.
    AutomaticMemory,
    /// Outputs that depend on themselves within a tick.
    Loop,
    /// One of the [`limits`] is passed.
    TooLarge {
        /// The limit.
        limit: u64,
        /// What it counts.
        of: &'static str,
    },
}

/// A custom component that cannot be had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingCustom {
    /// Its circuit id.
    pub id: i64,
    /// The name of the file with that id, if there is one, and why it cannot be read.
    pub file: Option<(String, ReadError)>,
}

impl Error {
    pub(crate) fn new(problem: Problem, place: ComponentPlace) -> Error {
        Error { problem, places: vec![place] }
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(place) = self.places.first() else { return write!(f, "{:?}", self.problem) };
        match &self.problem {
            Problem::MissingCustoms { customs, unidentified } => {
                write_missing(f, customs.iter().zip(&self.places), unidentified)
            }
            Problem::ContainsItself(name) => {
                write!(f, "{place} is {}, which thus contains itself", Quoted(name))
            }
            Problem::PinsCollide => {
                write!(f, "{place} shares its cell of the component's outline with another pin")?;
                self.places[1..].iter().try_for_each(|other| write!(f, ", {other}"))
            }
            Problem::Unsupported => match place.kind {
                ComponentKind::MAP_LEVEL | ComponentKind::MAP_GATE => {
                    write!(f, "{place} is part of the level map, which is no circuit to run")
                }
                ComponentKind(number @ ..=124) => write!(
                    f,
                    "{place} is of kind {number}, which the game no longer has; open the circuit \
                     in the game and save it again"
                ),
                ComponentKind(number) => {
                    write!(f, "{place} is of kind {number}, from a newer game")
                }
            },
            Problem::UnreadableExpression(text) => write!(
                f,
                "{place} has the text {}, which cannot be read as an expression of numbers, `a` and \
                 `b`; use a Static value in its place",
                Quoted(text)
            ),
            Problem::BadWidth(bits) => {
                write!(f, "{place} is {bits} bits wide, and only 1 to 64 bits can be run")
            }
            Problem::AutomaticMemory => {
                write!(f, "{place} has an automatic width, which a memory cannot have")
            }
            Problem::Loop => {
                f.write_str(
                    "circular dependency: each of these feeds the next, and the last the first",
                )?;
                self.places.iter().try_for_each(|place| write!(f, "\n  {place}"))
            }
            Problem::TooLarge { limit, of } => {
                write!(f, "{place} takes the circuit past the limit of {limit} {of}")
            }
        }
    }
}

/// A line for each missing component, then the first few files that might be among them.
fn write_missing<'a>(
    f: &mut fmt::Formatter<'_>,
    customs: impl ExactSizeIterator<Item = (&'a MissingCustom, &'a ComponentPlace)>,
    unidentified: &[(String, ReadError)],
) -> fmt::Result {
    const SUGGESTED: usize = 5;
    let (mut start, mut has_unmatched) = ("", false);
    if customs.len() > 1 {
        write!(f, "{} custom components are missing or cannot be read:", customs.len())?;
        start = "\n  ";
    }
    for (MissingCustom { id, file }, place) in customs {
        has_unmatched |= file.is_none();
        match file {
            None => {
                write!(f, "{start}{place} is missing: no circuit in the foundry has its id, {id}")
            }
            Some((name, error)) => {
                write!(f, "{start}{place} is {}, which cannot be read: {error}", Quoted(name))
            }
        }?;
    }
    let mut suggested = unidentified.iter().take(SUGGESTED).filter(|_| has_unmatched);
    suggested.try_for_each(|(name, error)| {
        write!(f, "\n  it may be {}, which cannot be read: {error}", Quoted(name))
    })
}

/// A component, as a message names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComponentPlace {
    /// What it is.
    pub kind: ComponentKind,
    /// Its permanent id.
    pub id: i64,
    /// Its label as saved, up to 256 characters.
    pub label: String,
    /// Where it lies in its circuit.
    pub position: Point,
    /// The name of the custom component that it lies in; `None` for the main circuit.
    pub circuit: Option<String>,
}

impl ComponentPlace {
    pub(crate) fn new(component: &Component, circuit: Option<&str>) -> ComponentPlace {
        ComponentPlace {
            kind: component.kind,
            id: component.id,
            label: component.label.chars().take(256).collect(),
            position: component.position,
            circuit: circuit.map(str::to_owned),
        }
    }
}

impl ComponentPlace {
    /// As it is displayed, but without the circuit that it lies in.
    pub fn within_circuit(&self) -> String {
        let label =
            if self.label.is_empty() { String::new() } else { format!(" {}", Quoted(&self.label)) };
        format!("the {}{label} at {}", self.kind, self.position)
    }
}

impl fmt::Display for ComponentPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.within_circuit())?;
        match &self.circuit {
            Some(name) => write!(f, " in your component {}", Quoted(name)),
            None => f.write_str(" in the main circuit"),
        }
    }
}
