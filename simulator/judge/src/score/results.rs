//! The player's best results, from the save's `levels.txt`.

use std::collections::BTreeMap;
use std::path::Path;

use symphony_files::saves::LEVELS_FILE;
use symphony_files::{FileError, Files, Location, MAX_TEXT_BYTES, text};

use super::Cost;

/// The scores with which a player has won each level. The component that a level unlocks costs that.
#[derive(Clone, Debug, Default)]
pub struct LevelResults(BTreeMap<String, Vec<Cost>>);

impl LevelResults {
    /// Those of the save that a circuit's folder lies in; none if there is no such save or file.
    pub fn of_save(files: &dyn Files, folder: Option<&Path>) -> Result<LevelResults, FileError> {
        let schematics = folder.and_then(|it| it.ancestors().find(|it| it.ends_with("schematics")));
        let file = schematics.map(|it| it.with_file_name(LEVELS_FILE));
        let Some(file) = file.filter(|it| files.kind(it).is_some()) else {
            return Ok(LevelResults::default());
        };
        Ok(Self::parse(&text(&Location::from(&*file).read(files, MAX_TEXT_BYTES)?)))
    }

    /// A line is CSV: the level, whether it is won, a scheme's name, and `gates&delay&ticks|` for
    /// each result. Only the name can hold a comma. Any other line holds no result.
    fn parse(text: &str) -> LevelResults {
        let result = |text: &str| {
            let mut numbers = text.split('&').map(|it| it.parse::<u32>().ok().map(u64::from));
            Some(Cost { gates: numbers.next()??, delay: numbers.next()?? })
        };
        let level = |line: &str| {
            let fields: Vec<&str> = line.split(',').map(|it| it.trim().trim_matches('"')).collect();
            let [level, "true", _, .., results] = fields[..] else { return None };
            Some((level.to_owned(), results.split('|').filter_map(result).collect()))
        };
        LevelResults(text.lines().filter_map(level).collect())
    }

    pub(super) fn of(&self, level: &str) -> &[Cost] {
        self.0.get(level).map_or(&[], Vec::as_slice)
    }
}
