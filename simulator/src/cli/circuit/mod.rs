//! `--circuit`: finds a player's circuit, and puts it on the board. No file is written.

mod find;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use symphony_assembler::files::{Disk, printable, printable_path};
use symphony_assembler::saves;
use symphony_circuit::{Anatomy, Netlist};
use symphony_simulator::circuit::Wiring;
use symphony_simulator::front::{Saved, enclosing_foundry};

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

    /// Reads a `circuit.data`, its folder, a built-in circuit or one of the save folder's by its
    /// name; with `None`, the save folder's only one.
    pub fn open(&self, wanted: Option<&Path>) -> Result<Saved> {
        let name = wanted.filter(|path| !path.exists()).and_then(Path::to_str);
        if let Some(saved) = name.and_then(Saved::built_in) {
            return Ok(saved);
        }
        let file = find::file(wanted, self.save_folder.as_deref())?;
        let folder = std::path::absolute(&file)?.parent().map(Path::to_owned).unwrap_or_default();
        let saved = Saved::read(&Disk, &file, &folder, self.foundry(&folder)?.as_deref())?;
        Ok(Saved {
            foundry_advice: "`--foundry FOLDER` says where your custom components are",
            ..saved
        })
    }

    fn foundry(&self, circuit_folder: &Path) -> Result<Option<PathBuf>> {
        let real = circuit_folder.canonicalize().unwrap_or_else(|_| circuit_folder.to_owned());
        Ok(match (&self.foundry, enclosing_foundry(&real), &self.save_folder) {
            (Some(given), ..) => {
                ensure!(given.is_dir(), "the foundry `{}` is not a folder", printable_path(given));
                Some(given.clone())
            }
            (None, None, Some(save)) => {
                Some(saves::given(save)?.join("schematics").join("foundry"))
            }
            (None, enclosing, _) => enclosing,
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
        saved.fill(&Disk, &mut wiring, isa)?.print();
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
