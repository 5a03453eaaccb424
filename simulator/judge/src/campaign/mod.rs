//! The game's campaign: its levels, their locked components and their random numbers.

mod levels;
mod locked;
mod progress;
mod random;
mod solutions;

use std::fmt;
use std::path::Path;

use symphony_files::diagnostic::closest;
use symphony_files::printable;
use symphony_files::saves::{ARCHITECTURES, IO_LEVEL};

pub use self::levels::LEVELS;
pub(crate) use self::progress::Progress;
pub use self::random::Random;
pub use self::solutions::{SaveFolder, Solution, read_circuit};

/// The folder of all circuits, in a save folder.
const SCHEMATICS: &str = "schematics";
/// The folder of the custom components in that, which is also a level's id.
const FOUNDRY: &str = "foundry";
/// The folders there that hold no solutions. `main` is the map of the levels.
const NOT_LEVELS: [&str; 4] = [ARCHITECTURES, FOUNDRY, "component_factory", "main"];

/// A level of the campaign. Its `Display` is its title, in quotes.
#[derive(Debug, PartialEq, Eq)]
pub struct Level {
    /// The name of its folder.
    pub id: &'static str,
    /// What the game shows.
    pub title: &'static str,
    /// What its check does.
    pub kind: LevelKind,
}

/// What a level's check does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelKind {
    /// It is played in the game's interface, and has nothing to simulate.
    Nothing,
    /// It compares a circuit's outputs with a function of its inputs, with or without memory.
    Part,
    /// It runs the level's program on a Symphony. The number is the one in the level's id.
    SymphonyStage(u8),
    /// The same for an Overture.
    OvertureStage(u8),
    /// It talks to the player's program through the input and the output.
    Programming,
}

/// Why a name stands for no level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownLevel {
    /// No level has that name.
    #[error("the level `{typed}` is unknown; {}", hint(*.nearest))]
    NoSuchName {
        /// Safe to print.
        typed: String,
        /// The id or title that was probably meant.
        nearest: Option<&'static str>,
    },
    /// A save has a folder of this name, which is safe to print.
    #[error("the level `{0}` is unknown; it may be of another version of the game")]
    Folder(String),
    /// Two have that title.
    #[error("two levels are called {}; write `{}` or `{}`", .0, .0.id, .1.id)]
    Ambiguous(&'static Level, &'static Level),
}

fn hint(nearest: Option<&str>) -> String {
    nearest.map_or("give its title in the game, or the name of its folder".into(), |name| {
        format!("did you mean `{name}`?")
    })
}

impl Level {
    /// "IO Devices", the level at which a Symphony is complete.
    pub fn io() -> &'static Level {
        Level::with_id(IO_LEVEL).expect("it is in the table")
    }

    /// The level whose folder has this name, in any letter case.
    pub fn with_id(id: &str) -> Option<&'static Level> {
        LEVELS.iter().find(|level| level.id.eq_ignore_ascii_case(id))
    }

    /// The level with this id or title, in any letter case. `io` is "IO Devices", so the level
    /// "IO" goes by its id.
    pub fn find(name: &str) -> Result<&'static Level, UnknownLevel> {
        let name = name.trim();
        if name.eq_ignore_ascii_case("io") {
            return Ok(Level::io());
        }
        let mut titled = LEVELS.iter().filter(|level| level.title.eq_ignore_ascii_case(name));
        match (Level::with_id(name), titled.next(), titled.next()) {
            (Some(level), ..) | (None, Some(level), None) => Ok(level),
            (None, Some(first), Some(second)) => Err(UnknownLevel::Ambiguous(first, second)),
            (None, None, _) => {
                let names = LEVELS.iter().flat_map(|level| [level.id, level.title]);
                let nearest = closest(name, names);
                Err(UnknownLevel::NoSuchName { typed: printable(name), nearest })
            }
        }
    }

    /// The level that a circuit's folder is a solution of: `schematics/LEVEL/SCHEME`, or outside a
    /// save just `LEVEL/SCHEME`.
    pub fn of_folder(folder: &Path) -> Option<&'static Level> {
        let own = folder_in_save(folder).or_else(|| folder.parent()?.file_name()?.to_str())?;
        Level::with_id(own).filter(|level| level.id != FOUNDRY)
    }
}

impl UnknownLevel {
    /// The unknown level that a circuit's folder is a solution of.
    pub fn of_folder(folder: &Path) -> Option<UnknownLevel> {
        let is_unknown = |id: &&str| Level::with_id(id).is_none() && !NOT_LEVELS.contains(id);
        folder_in_save(folder).filter(is_unknown).map(|id| UnknownLevel::Folder(printable(id)))
    }
}

/// The name of the folder in `schematics` that a path leads through.
fn folder_in_save(path: &Path) -> Option<&str> {
    let is_in_save = |it: &&Path| it.parent().is_some_and(|up| up.ends_with(SCHEMATICS));
    path.ancestors().find(is_in_save)?.file_name()?.to_str()
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.title)
    }
}
