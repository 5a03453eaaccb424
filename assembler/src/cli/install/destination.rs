//! The places in a save folder that take a program.

use anyhow::bail;
use std::path::{Path, PathBuf};
use symphony_assembler::files::{Location, printable};

const ARCHITECTURES: &str = "architecture";
const IO_LEVEL: &str = "symphony_8_io_devices";
/// How deep in the player's own folders an architecture is looked for.
const DEEPEST: usize = 4;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Level {
    /// The sandbox, with one of your architectures
    Sandbox,
    /// The Symphony level "IO Devices"
    Io,
}

impl Level {
    /// What the player's machines are called there, which is also the option that picks one.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Sandbox => "architecture",
            Self::Io => "scheme",
        }
    }
}

/// One of the player's machines.
pub struct Destination {
    pub level: Level,
    /// Safe to print.
    pub name: String,
    /// Where its programs go.
    pub folder: PathBuf,
    /// Its own `spec.isa`, which a scheme of the IO level may lack.
    pub isa: Option<PathBuf>,
}

impl Destination {
    /// Every machine of a level, sorted by name.
    fn all(saves: &Path, level: Level) -> Vec<Self> {
        let root = saves.join("schematics").join(match level {
            Level::Sandbox => ARCHITECTURES,
            Level::Io => IO_LEVEL,
        });
        let mut found = Vec::new();
        Self::search(&root, "", level, DEEPEST, &mut found);
        found
    }

    fn search(parent: &Path, prefix: &str, level: Level, depth: usize, found: &mut Vec<Self>) {
        let entries = Location::from(parent).list().unwrap_or_default();
        for folder in entries.iter().map(Location::path).filter(|path| path.is_dir()) {
            let name = format!(
                "{prefix}{}",
                printable(&folder.file_name().unwrap_or_default().to_string_lossy())
            );
            let isa = Some(folder.join("spec.isa")).filter(|isa| isa.is_file());
            match level {
                Level::Io => found.push(Self { level, name, folder: folder.to_owned(), isa }),
                Level::Sandbox if isa.is_some() => {
                    found.push(Self { level, name, folder: folder.join("sandbox"), isa })
                }
                Level::Sandbox if depth > 1 => {
                    Self::search(folder, &(name + "/"), level, depth - 1, found)
                }
                Level::Sandbox => {}
            }
        }
    }

    /// The machine with the `wanted` name, or else the only one. `remark` describes each in a list.
    pub fn choose(
        saves: &Path,
        level: Level,
        wanted: Option<&str>,
        remark: impl Fn(&Self) -> &'static str,
    ) -> anyhow::Result<Self> {
        let mut all = Self::all(saves, level);
        let noun = level.noun();
        let wanted = wanted.map(|name| printable(name).replace('\\', "/"));
        let chosen = match &wanted {
            None => (all.len() == 1).then_some(0),
            Some(wanted) => all.iter().position(|it| it.name == *wanted).or_else(|| {
                let mut alike = (0..all.len())
                    .filter(|&it| all[it].name.to_lowercase() == wanted.to_lowercase());
                alike.next().filter(|_| alike.next().is_none())
            }),
        };
        if let Some(chosen) = chosen {
            return Ok(all.swap_remove(chosen));
        }
        let list: String =
            all.iter().map(|it| format!("\n  --{noun} \"{}\"{}", it.name, remark(it))).collect();
        match (level, wanted) {
            (Level::Sandbox, _) if all.is_empty() => bail!(
                "these saves have no architecture with a spec.isa.\n\
                 Make one in the sandbox, or install into the level \"IO Devices\" with `--level io`."
            ),
            (Level::Io, _) if all.is_empty() => {
                bail!(
                    "these saves do not have the level \"IO Devices\" yet; enter it once in the game"
                )
            }
            (_, Some(wanted)) => bail!("there is no {noun} `{wanted}`; choose one of:{list}"),
            (_, None) => bail!("you have several {noun}s; choose one:{list}"),
        }
    }
}
