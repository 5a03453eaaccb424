//! A save's `levels.txt`, in which the game keeps a line of CSV for each level.

use std::path::Path;

use symphony_files::saves::LEVELS_FILE;
use symphony_files::{FileError, Files, Location, MAX_TEXT_BYTES, text};

/// How far a player has come in one level.
pub struct Progress {
    /// The level's id.
    pub level: String,
    pub is_won: bool,
    /// The one that is chosen in the game.
    pub scheme: String,
    /// `gates&delay&ticks|` for each win.
    pub results: String,
}

impl Progress {
    /// That of each level; none if the save has no such file.
    pub fn of_save(files: &dyn Files, save: &Path) -> Result<Vec<Progress>, FileError> {
        let file = save.join(LEVELS_FILE);
        if files.kind(&file).is_none() {
            return Ok(Vec::new());
        }
        let bytes = Location::from(&*file).read(files, MAX_TEXT_BYTES)?;
        Ok(text(&bytes).lines().filter_map(Progress::parse).collect())
    }

    fn parse(line: &str) -> Option<Progress> {
        let [level, won, scheme, rest @ ..] = &cells(line)[..] else { return None };
        Some(Progress {
            level: level.trim().to_owned(),
            is_won: won.trim() == "true",
            scheme: scheme.clone(),
            results: rest.join("|").trim().to_owned(),
        })
    }
}

/// The cells of a line of CSV, of which there is at least one.
fn cells(line: &str) -> Vec<String> {
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let (mut is_quoted, mut last) = (false, ',');
    for character in line.chars() {
        match character {
            '"' => {
                cell.extend((!is_quoted && last == '"').then_some('"'));
                is_quoted = !is_quoted;
            }
            ',' if !is_quoted => cells.push(std::mem::take(&mut cell)),
            _ => cell.push(character),
        }
        last = character;
    }
    cells.push(cell);
    cells
}
