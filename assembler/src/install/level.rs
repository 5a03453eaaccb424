//! The program of the level "IO Devices", which lies among the game's own files.

use anyhow::{bail, ensure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};
use symphony_files::saves::{CAMPAIGN, IO_LEVEL, NEW_PROGRAM};
use symphony_files::{FileError, MAX_TEXT_BYTES, printable_path};
use symphony_host::game;
use symphony_host::{Draft, Replacement, write_atomically};
use symphony_language::checksum::{self, Origin};

const FROM_STEAM: &str =
    "Steam brings it back: Properties, Installed Files, Verify integrity of game files.";

/// The level's program, and the two files that an install leaves beside it.
pub struct LevelProgram {
    pub path: PathBuf,
    /// The game's own file.
    original: PathBuf,
    /// What was installed last, by which an edit is told from an update of the game.
    pub installed: PathBuf,
}

/// What the level's program is now.
enum Current {
    Missing,
    /// What was installed last.
    Installed,
    /// That with changes, or a build that was put there by hand.
    Edited,
    /// The game's own, with these contents.
    Original(Vec<u8>),
}

impl LevelProgram {
    pub fn find(game_folder: Option<&Path>) -> anyhow::Result<Self> {
        let level = game::game_folder(game_folder)?.join(CAMPAIGN).join(IO_LEVEL);
        ensure!(
            level.is_dir(),
            "this version of the game does not have the level \"IO Devices\": there is no `{}`",
            printable_path(&level)
        );
        let path = level.join(NEW_PROGRAM);
        let [original, installed] =
            ["original", "installed"].map(|it| path.with_added_extension(it));
        Ok(Self { path, original, installed })
    }

    /// Makes `text` the level's program, and says what that took.
    pub fn install(&self, text: &[u8], dry_run: bool) -> anyhow::Result<String> {
        let current = self.current()?;
        let mut program = Replacement::plan(&self.path, text)?;
        if !matches!(current, Current::Edited) {
            program.forgo_copy();
        }
        let original = match &current {
            Current::Original(text) => Some(Replacement::plan(&self.original, text)?),
            _ => None,
        };
        if !dry_run {
            // So that nothing is left beside a file that cannot be replaced.
            drop(Draft::new(&self.path)?);
            original.iter().try_for_each(Replacement::apply)?;
            program.apply()?;
            write_atomically(&self.installed, text)?;
        }
        let keep = if dry_run { "Would keep" } else { "Kept" };
        let mut report = program.report(dry_run);
        let name = printable_path(&self.original);
        report += &match (&original, self.original.exists()) {
            (Some(_), _) => format!("{keep} the game's own file as {name}\n"),
            (None, true) => format!("The game's own file is still kept as {name}\n"),
            (None, false) => format!("The game's own file was not there to keep. {FROM_STEAM}\n"),
        };
        if let Some(copy) = original.as_ref().and_then(Replacement::copy) {
            report += &format!(
                "It has changed since the last install, as it does when the game is updated.\n\
                 {keep} the earlier one as {}\n",
                printable_path(copy)
            );
        }
        Ok(report)
    }

    /// Puts the game's own program back, and says what that took.
    pub fn restore(&self, dry_run: bool) -> anyhow::Result<String> {
        let (current, kept) = (self.current()?, contents(&self.original)?);
        let (name, kept_name) = (printable_path(&self.path), printable_path(&self.original));
        let report = match (&current, &kept) {
            (Current::Original(now), Some(kept)) if now != kept => {
                return Ok(format!(
                    "{name} is not what was installed, so it is taken for an update of the game, \
                     and stays.\nThe game's earlier file is {kept_name}\n"
                ));
            }
            (Current::Original(_), _) => format!("{name} is the game's own already.\n"),
            (_, None) => bail!("there is no copy of the game's own `{name}`.\n{FROM_STEAM}"),
            (_, Some(kept)) => {
                let mut program = Replacement::plan(&self.path, kept)?;
                if let Current::Installed = current {
                    program.forgo_copy();
                }
                if dry_run {
                    return Ok(program.report(dry_run));
                }
                program.apply()?;
                program.report(dry_run) + "The level has the game's own program again.\n"
            }
        };
        for file in [&self.installed, &self.original].into_iter().filter(|it| it.exists()) {
            if !dry_run {
                fs::remove_file(file).map_err(|cause| FileError::new("remove", file, cause))?;
            }
        }
        Ok(report)
    }

    fn current(&self) -> Result<Current, FileError> {
        let Some(now) = contents(&self.path)? else { return Ok(Current::Missing) };
        let (original, installed) = (contents(&self.original)?, contents(&self.installed)?);
        if installed.as_ref() == Some(&now) {
            return Ok(Current::Installed);
        }
        // An editor may have saved it in another encoding.
        let text = symphony_files::text(&now);
        let is_ours = checksum::origin(text.as_bytes()) != Origin::Unknown
            || stems_from(&text, &installed.unwrap_or_default(), &original.unwrap_or_default());
        Ok(if is_ours { Current::Edited } else { Current::Original(now) })
    }
}

/// Whether most of a text's lines are the installed file's and not the game's.
fn stems_from(text: &str, installed: &[u8], original: &[u8]) -> bool {
    fn lines(text: &str) -> HashSet<&str> {
        text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
    }
    let (installed, original) = (symphony_files::text(installed), symphony_files::text(original));
    let (all, only_ours) = (lines(text), &lines(&installed) - &lines(&original));
    2 * all.intersection(&only_ours).count() > all.len()
}

fn contents(path: &Path) -> Result<Option<Vec<u8>>, FileError> {
    match symphony_host::read(path, MAX_TEXT_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
