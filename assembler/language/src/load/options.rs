//! What a build does differently from its manifest.

use std::path::PathBuf;
use symphony_files::number;

/// What a build does differently from its manifest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    /// One of the manifest's `[variants]`.
    pub variant: Option<String>,
    /// A `spec.isa` to build for.
    pub isa: Option<PathBuf>,
    /// A picture to use as the map.
    pub map: Option<PathBuf>,
    /// Pictures, or folders of them, to use in place of the program's own of the same names.
    pub sprites: Vec<PathBuf>,
    /// Constants to add to the manifest's, or to replace them.
    pub constants: Vec<(String, i64)>,
    /// Whether cut data, a far `call` and a dropped sign give the game's bytes and a warning.
    pub quirks: bool,
}

impl BuildOptions {
    /// Reads one of [`constants`](Self::constants) from `NAME=VALUE`, or from `NAME`, which is 1.
    pub fn parse_constant(text: &str) -> Result<(String, i64), &'static str> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let value = number::parse_number(value).and_then(|value| value.try_into().ok());
        let value = value.ok_or("write a name and a whole number, as in LIVES=5")?;
        Ok((name.trim().into(), value))
    }
}
