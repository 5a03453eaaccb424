//! What a build does differently from its manifest.

use std::path::PathBuf;

/// What a build does differently from its manifest. A command takes them all with clap's `flatten`.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[non_exhaustive]
pub struct BuildOptions {
    /// One of the manifest's variants
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,

    /// Your CPU's spec.isa [default: the 60 forms of the level "IO Devices"]
    #[arg(long, value_name = "FILE")]
    pub isa: Option<PathBuf>,

    /// A picture to use as the map
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// Pictures to use in place of the program's own of the same names; a folder, or one file
    #[arg(long, value_name = "FOLDER")]
    pub sprites: Vec<PathBuf>,

    /// Change a setting, or add or replace a constant [default value: 1]
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE")]
    #[arg(value_parser = Options::parse_constant)]
    pub constants: Vec<(String, i64)>,

    /// Where the game silently cuts a value or drops a sign, do the same and warn
    #[arg(long)]
    pub quirks: bool,
}

/// The commonest [`BuildOptions`], as a struct that can be written out whole.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// One of the manifest's `[variants]`.
    pub variant: Option<String>,
    /// A `spec.isa` to build for.
    pub isa: Option<PathBuf>,
    /// A picture to use as the map.
    pub map: Option<PathBuf>,
    /// Constants to add to the manifest's, or to replace them.
    pub constants: Vec<(String, i64)>,
    /// Whether cut data, a far `call` and a dropped sign give the game's bytes and a warning.
    pub quirks: bool,
}

impl Options {
    /// Reads one of [`constants`](Self::constants) from `NAME=VALUE`, or from `NAME`, which is 1.
    pub fn parse_constant(text: &str) -> Result<(String, i64), &'static str> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let value = crate::number::parse_number(value).and_then(|value| value.try_into().ok());
        let value = value.ok_or("write a name and a whole number, as in LIVES=5")?;
        Ok((name.trim().into(), value))
    }
}

impl From<Options> for BuildOptions {
    fn from(Options { variant, isa, map, constants, quirks }: Options) -> Self {
        Self { variant, isa, map, constants, quirks, ..Self::default() }
    }
}
