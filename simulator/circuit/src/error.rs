//! Why a circuit cannot be read or run.

use std::fmt;

use crate::{Component, Kind, Point, limits};

/// Why bytes are not a circuit. The message reads on from the file's name and a colon.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// Format versions 0 to 6.
    #[error("it was saved by game 0.x (format {0}); open it in game 2.x and save it again")]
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
    pub places: Vec<Place>,
}

/// What keeps a circuit from running.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// No file of the foundry has this circuit id.
    MissingCustom {
        /// The id.
        id: i64,
        /// The names of the files whose id could not be read, those of game 0.x aside.
        unreadable: Vec<String>,
    },
    /// The file of the custom component with this name cannot be read.
    UnreadableCustom(String, ReadError),
    /// The custom component with this name contains itself.
    ContainsItself(String),
    /// Two pins of a custom component lie in one cell.
    PinsCollide,
    /// A kind that cannot be run.
    Unsupported,
    /// A width that is not 1 to 64.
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

impl Error {
    pub(crate) fn new(problem: Problem, place: Place) -> Error {
        Error { problem, places: vec![place] }
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(place) = self.places.first() else { return write!(f, "{:?}", self.problem) };
        match &self.problem {
            Problem::MissingCustom { id, unreadable } => {
                write!(f, "{place} is missing: no circuit in the foundry has its id, {id}")?;
                unreadable.iter().take(5).try_for_each(|name| {
                    write!(f, "\n  it may be {}, which cannot be read", Quoted(name))
                })
            }
            Problem::UnreadableCustom(name, error) => {
                write!(f, "{place} is {}, which cannot be read: {error}", Quoted(name))
            }
            Problem::ContainsItself(name) => {
                write!(f, "{place} is {}, which thus contains itself", Quoted(name))
            }
            Problem::PinsCollide => {
                write!(f, "{place} shares its cell of the component's outline with another pin")?;
                self.places[1..].iter().try_for_each(|other| write!(f, ", {other}"))
            }
            Problem::Unsupported => match place.kind {
                Kind::MAP_LEVEL | Kind::MAP_GATE => {
                    write!(f, "{place} is part of the level map, which is no circuit to run")
                }
                kind if Kind::ALL.contains(&kind) => write!(
                    f,
                    "{place} has size pins, which cannot be run; use a component of fixed width"
                ),
                Kind(number @ ..=124) => write!(
                    f,
                    "{place} is of kind {number}, which the game no longer has; open the circuit \
                     in the game and save it again"
                ),
                Kind(number) => write!(f, "{place} is of kind {number}, from a newer game"),
            },
            Problem::BadWidth(bits) => write!(f, "{place} is {bits} bits wide; widths are 1 to 64"),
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

/// A component, as a message names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// What it is.
    pub kind: Kind,
    /// Its permanent id.
    pub id: i64,
    /// Its label as saved, up to 256 characters.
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
            label: component.label.chars().take(256).collect(),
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
