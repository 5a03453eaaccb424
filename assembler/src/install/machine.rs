//! The player's machines in a save folder.

use anyhow::bail;
use std::path::{Path, PathBuf};
use symphony_files::saves::{self, ARCHITECTURES, IO_LEVEL};
use symphony_files::{Location, printable};
use symphony_host::Disk;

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
pub struct Machine {
    pub level: Level,
    /// Safe to print.
    pub name: String,
    /// Where it is saved.
    pub folder: PathBuf,
    /// Its own `spec.isa`, which a scheme of the IO level may lack.
    pub isa: Option<PathBuf>,
}

impl Machine {
    /// Every machine of a level, sorted by name.
    fn all(saves: &Path, level: Level) -> Vec<Self> {
        let schematics = saves.join("schematics");
        let own_isa = |folder: &Path| Some(folder.join("spec.isa")).filter(|isa| isa.is_file());
        match level {
            Level::Sandbox => {
                (saves::folders_with(&Disk, &schematics.join(ARCHITECTURES), "spec.isa"))
                    .into_iter()
                    .map(|(name, at)| Self { level, name, isa: own_isa(&at), folder: at })
                    .collect()
            }
            Level::Io => {
                (Location::Disk(schematics.join(IO_LEVEL)).list(&Disk).unwrap_or_default())
                    .iter()
                    .map(Location::path)
                    .filter(|folder| folder.is_dir())
                    .map(|at| {
                        let name = printable(&at.file_name().unwrap_or_default().to_string_lossy());
                        Self { level, name, folder: at.to_owned(), isa: own_isa(at) }
                    })
                    .collect()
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
        let names: Vec<&str> = all.iter().map(|it| it.name.as_str()).collect();
        let chosen = match wanted {
            None => (all.len() == 1).then_some(0),
            Some(wanted) => saves::pick(&names, wanted),
        };
        if let Some(chosen) = chosen {
            return Ok(all.swap_remove(chosen));
        }
        let list: String =
            all.iter().map(|it| format!("\n  --{noun} \"{}\"{}", it.name, remark(it))).collect();
        match (level, wanted.map(printable)) {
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
