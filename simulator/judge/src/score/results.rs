//! The player's best results, from the save's `levels.txt`.

use std::collections::BTreeMap;
use std::path::Path;

use symphony_files::{FileError, Files};

use super::Cost;
use crate::campaign::Progress;

/// The scores with which a player has won each level. The component that a level unlocks costs that.
#[derive(Clone, Debug, Default)]
pub struct LevelResults(BTreeMap<String, Vec<Cost>>);

impl LevelResults {
    /// Those of the save that a circuit's folder lies in; none if there is no such save or file.
    pub fn of_save(files: &dyn Files, folder: Option<&Path>) -> Result<LevelResults, FileError> {
        let schematics = folder.and_then(|it| it.ancestors().find(|it| it.ends_with("schematics")));
        let Some(save) = schematics.and_then(Path::parent) else {
            return Ok(LevelResults::default());
        };
        let result = |text: &str| {
            let mut numbers = text.split('&').map(|it| it.parse::<u32>().ok().map(u64::from));
            Some(Cost { gates: numbers.next()??, delay: numbers.next()?? })
        };
        let won = Progress::of_save(files, save)?.into_iter().filter(|it| it.is_won);
        let results = won.map(|it| (it.level, it.results.split('|').filter_map(result).collect()));
        Ok(LevelResults(results.collect()))
    }

    pub(super) fn of(&self, level: &str) -> &[Cost] {
        self.0.get(level).map_or(&[], Vec::as_slice)
    }
}
