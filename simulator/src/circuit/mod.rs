//! `--circuit`: finds a player's circuit, and puts it on the board. No file is written.

mod find;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use symphony_files::printable_path;
use symphony_host::{Disk, game};
use symphony_judge::campaign::{Level, SaveFolder, read_circuit};
use symphony_session::front::{Advice, ISA_FILE, Saved, Tracked, WireOptions, enclosing_foundry};

const ADVICE: Advice = Advice {
    foundry: "\n`--foundry FOLDER` says where your custom components are",
    program_ram: "\nChoose one with `--program-ram LABEL` or `--program-ram X,Y`.",
    ram_data: "; `--ram LABEL=FILE` or `--ram X,Y=FILE` gives it a file",
};

/// Where circuits and their custom components are looked for.
#[derive(Clone, clap::Args)]
pub struct Places {
    /// The folder of the circuit's custom components [default: `foundry` in its `schematics`]
    #[arg(long, value_name = "FOLDER")]
    foundry: Option<PathBuf>,
    /// The game's save folder, in which a circuit's name is looked up [default: found by itself]
    #[arg(long, value_name = "FOLDER")]
    save_folder: Option<PathBuf>,
}

impl Places {
    /// Whether any was given.
    pub fn is_given(&self) -> bool {
        self.foundry.is_some() || self.save_folder.is_some()
    }

    /// The save folder that was given, or else the user's.
    pub fn save_folder(&self) -> Result<PathBuf> {
        game::save_folder(self.save_folder.as_deref())
    }

    /// The folder of the save's solution of a level.
    pub fn solution(&self, level: &Level) -> Result<PathBuf> {
        SaveFolder { files: &Disk, path: &self.save_folder()? }.solution(level)
    }

    /// Reads a `circuit.data`, its folder, a built-in circuit or one of the save folder's by its
    /// name; with `None`, the save folder's only one. `disk` learns what it depends on, even if it
    /// cannot be read.
    pub fn open(&self, disk: &Tracked, wanted: Option<&Path>) -> Result<Saved> {
        let name = wanted.filter(|path| !path.exists()).and_then(Path::to_str);
        if let Some(saved) = name.and_then(Saved::built_in) {
            return Ok(saved);
        }
        let file = find::file(wanted, self.save_folder.as_deref())?;
        let folder = std::path::absolute(&file)?.parent().map(Path::to_owned).unwrap_or_default();
        disk.note(&file.with_file_name(ISA_FILE));
        let foundry = self.foundry(&folder)?;
        let saved = read_circuit(disk, &file, &folder, foundry.as_deref())?;
        Ok(Saved { advice: ADVICE, ..saved })
    }

    fn foundry(&self, circuit_folder: &Path) -> Result<Option<PathBuf>> {
        let real = circuit_folder.canonicalize().unwrap_or_else(|_| circuit_folder.to_owned());
        Ok(match (&self.foundry, enclosing_foundry(&real), &self.save_folder) {
            (Some(given), ..) => {
                ensure!(given.is_dir(), "the foundry `{}` is not a folder", printable_path(given));
                Some(given.clone())
            }
            (None, None, Some(_)) => Some(self.save_folder()?.join("schematics").join("foundry")),
            (None, enclosing, _) => enclosing,
        })
    }
}

/// The options that run a program on a circuit.
#[derive(Clone, clap::Args)]
pub struct CircuitArgs {
    /// Your own circuit: its name in the game, LEVEL/SCHEME, its circuit.data or its folder, or `example`
    #[arg(long, value_name = "CIRCUIT")]
    pub circuit: Option<PathBuf>,
    #[command(flatten)]
    pub places: Places,
    /// The RAM that takes the program, by its label or its position X,Y [default: found by itself]
    #[arg(long, value_name = "RAM", requires = "circuit", allow_hyphen_values = true)]
    program_ram: Option<String>,
    /// Start another RAM with a file's bytes, or with a .asm assembled [default: its data in the save]
    #[arg(long, value_name = "RAM=FILE", requires = "circuit", allow_hyphen_values = true)]
    #[arg(value_parser = ram_file)]
    ram: Vec<(String, PathBuf)>,
    /// Show only this one of the circuit's screens, counted from 1 [default: all, side by side]
    #[arg(long, value_name = "N", requires = "circuit")]
    screen: Option<usize>,
}

impl CircuitArgs {
    /// What these options say about the RAMs and the screens.
    pub fn options(&self) -> WireOptions<'_> {
        let (program_ram, screen) = (self.program_ram.as_deref(), self.screen);
        WireOptions { program_ram, ram_files: &self.ram, screen, ..WireOptions::default() }
    }
}

fn ram_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let both = text.split_once('=').filter(|(ram, file)| !ram.is_empty() && !file.is_empty());
    let (ram, file) =
        both.ok_or("write the RAM's label or X,Y, and a file, as in Table=table.bin")?;
    Ok((ram.to_owned(), file.into()))
}
