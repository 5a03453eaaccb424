//! A command's files, and where its results go when one of those is `-`, which is stdout.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use symphony_files::file_types::has_extension;
use symphony_files::saves::LEVELS_FILE;
use symphony_files::{FileError, printable_path};
use symphony_host::{say, write_atomically, write_stdout};
use symphony_machine::Picture;
use symphony_session::capture::Format;

/// Where a command prints what is not one of its files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Results {
    Stdout,
    /// Since one of its files goes to stdout.
    Stderr,
}

impl Results {
    /// For a command with these `outputs`, of which only one may be `-`.
    pub fn beside(outputs: &[&Option<PathBuf>]) -> Results {
        match outputs.iter().filter(|path| path.as_deref() == Some(Path::new("-"))).count() {
            0 => Results::Stdout,
            1 => Results::Stderr,
            _ => crate::refuse_usage("only one output can be `-`, which is stdout"),
        }
    }

    pub fn write(self, text: &str) -> io::Result<()> {
        match self {
            Results::Stdout => io::stdout().write_all(text.as_bytes()),
            Results::Stderr => io::stderr().write_all(text.as_bytes()),
        }
    }

    /// Like [`write`](Self::write), but a reader that has stopped reading is no error.
    pub fn print(self, text: &str) -> Result<(), FileError> {
        match self {
            Results::Stdout => write_stdout(text.as_bytes()),
            Results::Stderr => {
                say(text.trim_end_matches('\n'));
                Ok(())
            }
        }
    }
}

/// Reads the name of an output that is no text, and so cannot be stdout.
pub fn file(name: &str) -> Result<PathBuf, &'static str> {
    match name {
        "-" | "" => Err("this output cannot go to stdout; give a file's name"),
        _ => Ok(name.into()),
    }
}

/// Keeps a page off the files of any save, also one that the command does not read.
pub fn refuse_file_of_a_save(page: Option<&Path>) -> anyhow::Result<()> {
    let Some(page) = page else { return Ok(()) };
    let is_named = |name: &str| page.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
    if has_extension(page, &["data", "isa", "asm", "bin"])
        || ["settings.txt", LEVELS_FILE].into_iter().any(is_named)
    {
        let name = printable_path(page);
        bail!(
            "the page cannot go to `{name}`, which is a file of a save; name one such as cpu.html"
        );
    }
    Ok(())
}

/// Reads the name of a picture to be saved.
pub fn picture_file(name: &str) -> anyhow::Result<PathBuf> {
    Format::of(name.as_ref())?;
    file(name).map_err(|rule| anyhow!(rule))
}

/// Saves a picture as the kind of file that its name promises.
pub fn save_picture(path: &Path, picture: &Picture) -> anyhow::Result<()> {
    Ok(write_atomically(path, &Format::of(path)?.encode(picture)?)?)
}
