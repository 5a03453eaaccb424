//! `--circuit`: finds a player's circuit, and reads it with all that belongs to it.
//!
//! Only files named `circuit.data`, `spec.isa`, `*.bin` and `*.asm` are opened, and none is written.

mod contents;
mod find;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use symphony_assembler::files::{self, printable, printable_path};
use symphony_assembler::saves;
use symphony_circuit::{Anatomy, Circuit, Foundry, Netlist, example, limits};
use symphony_simulator::circuit::Wiring;

const CIRCUIT_FILE: &str = "circuit.data";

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

/// A circuit as it was saved.
pub struct Saved {
    /// Safe to print.
    pub name: String,
    pub circuit: Circuit,
    pub foundry: Foundry,
    /// `None` for one that is built in.
    pub folder: Option<PathBuf>,
    /// The `spec.isa` beside it, if there is one.
    pub isa: Option<PathBuf>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

impl Places {
    /// Whether any was given.
    pub fn is_given(&self) -> bool {
        self.foundry.is_some() || self.save_folder.is_some()
    }

    /// Reads a `circuit.data`, its folder, a built-in circuit or one of the save folder's by its
    /// name; with `None`, the save folder's only one.
    pub fn open(&self, wanted: Option<&Path>) -> Result<Saved> {
        let built_in = match wanted.filter(|path| !path.exists()).and_then(Path::to_str) {
            Some(name) if name.eq_ignore_ascii_case("example") => Some(example::symphony()),
            Some(name) if name.eq_ignore_ascii_case("example-gates") => {
                Some(example::gate_symphony())
            }
            _ => None,
        };
        if let (Some((circuit, foundry)), Some(name)) = (built_in, wanted) {
            let name = printable_path(name);
            return Ok(Saved {
                name,
                circuit,
                foundry,
                folder: None,
                isa: None,
                files: Vec::new(),
            });
        }
        let file = find::file(wanted, self.save_folder.as_deref())?;
        let circuit = Circuit::from_bytes(&read(&file)?)
            .with_context(|| format!("cannot read `{}`", printable_path(&file)))?;
        let folder = std::path::absolute(&file)?.parent().map(Path::to_owned).unwrap_or_default();
        let name = printable(&folder.file_name().unwrap_or_default().to_string_lossy());
        let isa = Some(file.with_file_name("spec.isa")).filter(|isa| isa.is_file());
        let (mut foundry, mut files) = (Foundry::new(), vec![file]);
        for (name, folder) in self.custom_components(&folder)? {
            let file = folder.join(CIRCUIT_FILE);
            // One that cannot be read matters only if it is used, and is named then.
            foundry.add_file(&name, read(&file).unwrap_or_default());
            files.push(file);
        }
        Ok(Saved { name, circuit, foundry, folder: Some(folder), isa, files })
    }

    fn custom_components(&self, circuit_folder: &Path) -> Result<Vec<(String, PathBuf)>> {
        let real = circuit_folder.canonicalize().unwrap_or_else(|_| circuit_folder.to_owned());
        let mut enclosing = real.ancestors().filter(|folder| folder.ends_with("schematics"));
        let root = match (&self.foundry, enclosing.next(), &self.save_folder) {
            (Some(given), ..) => {
                ensure!(given.is_dir(), "the foundry `{}` is not a folder", printable_path(given));
                given.clone()
            }
            (_, Some(schematics), _) => schematics.join("foundry"),
            (.., Some(save)) => saves::given(save)?.join("schematics").join("foundry"),
            _ => return Ok(Vec::new()),
        };
        Ok(saves::folders_with(&root, CIRCUIT_FILE))
    }
}

fn read(file: &Path) -> Result<Vec<u8>> {
    Ok(files::read(file, limits::FILE_BYTES as u64)?)
}

impl Saved {
    /// The flat circuit, or the one message that says why there is none.
    pub fn netlist(&self) -> Result<Netlist> {
        Netlist::new(&self.circuit, &self.foundry).map_err(|error| {
            let is_missing =
                matches!(error.problem, symphony_circuit::Problem::MissingCustom { .. });
            let advice = "\n`--foundry FOLDER` says where your custom components are";
            anyhow!("cannot run `{}`: {error}{}", self.name, if is_missing { advice } else { "" })
        })
    }
}

/// The options that run a program on a circuit.
#[derive(Clone, clap::Args)]
pub struct CircuitArgs {
    /// Run on your own CPU: its name in the game, its circuit.data or its folder, or `example`
    #[arg(long, value_name = "CIRCUIT")]
    pub circuit: Option<PathBuf>,
    #[command(flatten)]
    pub places: Places,
    /// The RAM that takes the program, by its label or its position X,Y [default: found by itself]
    #[arg(long, value_name = "RAM", requires = "circuit", allow_hyphen_values = true)]
    program_ram: Option<String>,
    /// Show only this one of the circuit's screens, counted from 1 [default: all, side by side]
    #[arg(long, value_name = "N", requires = "circuit")]
    screen: Option<usize>,
}

impl CircuitArgs {
    /// Puts `saved` on the board. Other RAMs' programs are assembled with `isa`, and the files of
    /// their contents are added to those of `saved`.
    pub fn wire(&self, saved: &mut Saved, isa: Option<&Path>) -> Result<Wiring> {
        let netlist = Arc::new(saved.netlist()?);
        let anatomy = match &self.program_ram {
            Some(ram) => Anatomy::with_program(&netlist, named_ram(&netlist, ram)?),
            None => Anatomy::find(&netlist).map_err(|error| match error.candidates.is_empty() {
                true => anyhow!("cannot run `{}`: {error}", saved.name),
                false => anyhow!(
                    "{error}\nChoose one with `--program-ram LABEL` or `--program-ram X,Y`."
                ),
            })?,
        };
        let mut wiring = Wiring::new(netlist, anatomy);
        if let Some(number) = self.screen {
            let count = wiring.netlist.screens().len();
            ensure!(
                (1..=count).contains(&number),
                "there is no screen {number}: the circuit has {count}"
            );
            wiring.screen = Some(number - 1);
        }
        contents::fill(&mut wiring, saved, isa)?;
        Ok(wiring)
    }
}

/// The RAM with this label, or at this position.
fn named_ram(netlist: &Netlist, name: &str) -> Result<usize> {
    let places: Vec<_> =
        netlist.rams().iter().map(|ram| netlist.place(netlist.parts()[ram.part].origin)).collect();
    let position = name.replace(['(', ')', ' '], "");
    let mut found = (0..places.len()).filter(|&ram| {
        let place = &places[ram];
        place.label.trim().to_lowercase() == name.trim().to_lowercase()
            || position == format!("{},{}", place.position.x, place.position.y)
    });
    let list: String = places.iter().map(|place| format!("\n  {place}")).collect();
    match (found.next(), found.next()) {
        (Some(ram), None) => Ok(ram),
        (None, _) => bail!("no RAM is `{}`; the circuit has:{list}", printable(name)),
        _ => bail!("several RAMs are `{}`; the circuit has:{list}", printable(name)),
    }
}
