//! Writes what a command has made, under a name that fits it and without replacing somebody's work.

use crate::Replacement;
use std::fs;
use std::path::Path;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_files::file_types::{FileType, RAW_BYTES, has_extension};
use symphony_files::{FileError, MAX_TEXT_BYTES, printable_path};
use symphony_language::checksum::{self, Origin};

const ASSEMBLY: [&str; 3] = ["asm", "s", "inc"];
/// The other files of a project or a save that are made by hand.
const HAND_MADE: [&str; 7] = ["isa", "toml", "png", "ppm", "bmp", "gif", "data"];

/// What a program or a picture is written as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Assembly text.
    Text,
    /// Raw bytes.
    Bytes,
}

impl Content {
    /// What an output's name asks for, of a command that writes either.
    pub fn implied_by(output: Option<&Path>) -> Result<Self, Diagnostics> {
        let is_bin = output.is_some_and(|path| has_extension(path, &["bin"]));
        let content = if is_bin { Self::Bytes } else { Self::Text };
        let advice = "name it .asm for text or .bin for raw bytes, or keep the name and choose with \
                      `--format`";
        content.check(output, advice).map(|()| content)
    }

    /// Refuses an output whose name promises something else, of a command that writes only this.
    pub fn check_name(self, output: Option<&Path>) -> Result<(), Diagnostics> {
        self.check(output, if self == Self::Text { "name it .asm" } else { "name it .bin" })
    }

    fn name(self) -> &'static str {
        if self == Self::Text { "assembly text" } else { RAW_BYTES.name }
    }

    fn check(self, output: Option<&Path>, advice: &str) -> Result<(), Diagnostics> {
        let Some(path) = output else { return Ok(()) };
        let assembly = has_extension(path, &ASSEMBLY).then_some(Self::Text.name());
        match FileType::by_name(path).map(|it| it.name).or(assembly) {
            Some(promised) if promised != self.name() => {
                let (name, content) = (printable_path(path), self.name());
                let message =
                    format!("the name `{name}` promises {promised}, but it would hold {content}");
                Err(Diagnostic::error(message).help(advice).into())
            }
            _ => Ok(()),
        }
    }
}

/// Writes a result to its file, or to stdout if there is none or it is `-`. A file that may be
/// somebody's work is copied first, and stderr is told.
pub fn write(output: Option<&Path>, contents: &[u8]) -> Result<(), FileError> {
    let Some(path) = output.filter(|path| may_hold_work(path, contents)) else {
        return crate::write_output(output, contents);
    };
    let replacement = Replacement::plan(path, contents)?;
    replacement.apply()?;
    if let Some(copy) = replacement.copy() {
        crate::say(format_args!("Kept the old file as {}", printable_path(copy)));
    }
    Ok(())
}

fn may_hold_work(path: &Path, new: &[u8]) -> bool {
    let is_source = |path: &Path| has_extension(path, &ASSEMBLY) || has_extension(path, &HAND_MADE);
    let is_built = |text: &[u8]| checksum::origin(text) == Origin::Built;
    path != Path::new("-")
        && fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0)
        // Where a built text goes, an earlier one can be told from all else, whatever the name.
        && (is_source(path) || fs::canonicalize(path).is_ok_and(|it| is_source(&it)) || is_built(new))
        && !crate::read(path, MAX_TEXT_BYTES).is_ok_and(|old| is_built(&old))
}
