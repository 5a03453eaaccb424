//! A player's circuit, with all that belongs to it.
//!
//! Only files named `circuit.data`, `spec.isa`, `*.bin` and `*.asm` are opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use symphony_circuit::{Circuit, Foundry, Netlist, Problem, ReadError, example, limits};
use symphony_files::saves::{self, ARCHITECTURES, IO_LEVEL};
use symphony_files::{FileError, Files, Location, printable, printable_path};

use super::files::is_file;

/// What the game calls every circuit's file.
pub const CIRCUIT_FILE: &str = "circuit.data";
/// What it calls the file beside that, which describes the instructions.
pub const ISA_FILE: &str = "spec.isa";
/// The folder in which a download from the game's hub has its custom components.
pub const DEPENDENCIES: &str = "dependencies";
/// What game 0.x has in place of `foundry`.
const OLD_FOUNDRY: &str = "component_factory";

/// What ends a message, to say how the user can go on. It differs between the command and the page.
#[derive(Clone, Copy, Default)]
pub struct Advice {
    /// If a custom component is missing.
    pub foundry: &'static str,
    /// If it is unclear which RAM holds the program.
    pub program_ram: &'static str,
    /// If a RAM's data is missing.
    pub ram_data: &'static str,
}

/// A circuit as it was saved.
pub struct Saved {
    /// Safe to print.
    pub name: String,
    /// The main circuit.
    pub circuit: Circuit,
    /// The version of its file's format; `None` for one that is built in.
    pub format: Option<u8>,
    /// Its custom components.
    pub foundry: Foundry,
    /// The folder of each of them, by its name in the foundry.
    pub custom_folders: BTreeMap<String, PathBuf>,
    /// What to tell a player if it cannot be run as it is.
    pub advice: Advice,
    /// Where it was read from; `None` for one that is built in.
    pub file: Option<PathBuf>,
    /// The folder of that.
    pub folder: Option<PathBuf>,
    /// The `spec.isa` beside it, if there is one.
    pub isa: Option<PathBuf>,
}

impl Saved {
    /// What to tell a player whose circuit has no `spec.isa`.
    pub const TAKEN_FOR_STOCK: &str =
        "There is no spec.isa beside the circuit, so it is taken for a stock Symphony.";

    fn new(name: &str, (circuit, foundry): (Circuit, Foundry)) -> Saved {
        let (name, custom_folders, advice) = (printable(name), BTreeMap::new(), Advice::default());
        Saved {
            name,
            circuit,
            format: None,
            foundry,
            custom_folders,
            advice,
            file: None,
            folder: None,
            isa: None,
        }
    }

    /// The circuit that is built in under this name, if one is.
    pub fn built_in(name: &str) -> Option<Saved> {
        let example = match &*name.to_ascii_lowercase() {
            "example" => example::symphony(),
            "example-gates" => example::gate_symphony(),
            "example-mistake" => example::mistaken_symphony(),
            _ => return None,
        };
        Some(Saved::new(name, example))
    }

    /// Reads a circuit's `file`, which lies in `folder`, and the custom components in `foundry` and, for
    /// a download from the hub, in [`DEPENDENCIES`].
    pub fn read(
        files: &dyn Files,
        file: &Path,
        folder: &Path,
        foundry: Option<&Path>,
    ) -> Result<Saved> {
        let bytes = read(files, file)?;
        let circuit = Circuit::from_bytes(&bytes)
            .with_context(|| format!("cannot read `{}`", printable_path(file)))?;
        let name = folder.file_name().or(file.file_name()).unwrap_or_default().to_string_lossy();
        let mut saved = Saved {
            format: bytes.first().copied(),
            file: Some(file.to_owned()),
            folder: Some(folder.to_owned()),
            isa: Some(file.with_file_name(ISA_FILE)).filter(|isa| is_file(files, isa)),
            ..Saved::new(&name, (circuit, Foundry::new()))
        };
        // One that cannot be read matters only if it is used, and is named then.
        let customs = |root: PathBuf| {
            saves::folders_with(files, &root, CIRCUIT_FILE).into_iter().map(|(name, folder)| {
                (name, read(files, &folder.join(CIRCUIT_FILE)).unwrap_or_default(), folder)
            })
        };
        // A download has its circuit at the top, or in `main`.
        let downloads = folder.ancestors().take(2).flat_map(|up| customs(up.join(DEPENDENCIES)));
        let downloads =
            downloads.map(|(name, bytes, at)| (format!("{DEPENDENCIES}/{name}"), bytes, at));
        let old = foundry.into_iter().flat_map(|root| customs(root.with_file_name(OLD_FOUNDRY)));
        let old = old.filter(|(_, bytes, _)| {
            matches!(Circuit::from_bytes(bytes), Err(ReadError::OldGame(_)))
        });
        let own = foundry.into_iter().flat_map(|root| customs(root.to_owned()));
        for (name, bytes, folder) in own.chain(downloads).chain(old) {
            saved.foundry.add_file(&name, bytes);
            saved.custom_folders.entry(name).or_insert(folder);
        }
        Ok(saved)
    }

    /// The flat circuit, or the one message that says why there is none.
    pub fn netlist(&self) -> Result<Netlist> {
        Netlist::new(&self.circuit, &self.foundry).map_err(|error| {
            let advice = match &error.problem {
                Problem::MissingCustoms { customs, .. }
                    if customs.iter().any(|it| it.file.is_none()) =>
                {
                    self.advice.foundry
                }
                _ => "",
            };
            anyhow!("cannot run `{}`: {error}{advice}", self.name)
        })
    }
}

/// A save folder's architectures by their names, and its schemes of the IO level as `io/NAME`.
pub fn circuits(files: &dyn Files, save: &Path) -> Vec<(String, PathBuf)> {
    let below = |it| saves::folders_with(files, &save.join("schematics").join(it), CIRCUIT_FILE);
    let schemes = below(IO_LEVEL).into_iter().map(|(name, folder)| (format!("io/{name}"), folder));
    below(ARCHITECTURES).into_iter().chain(schemes).collect()
}

/// The `foundry` of the `schematics` that a folder is in.
pub fn enclosing_foundry(folder: &Path) -> Option<PathBuf> {
    Some(folder.ancestors().find(|it| it.ends_with("schematics"))?.join("foundry"))
}

fn read(files: &dyn Files, file: &Path) -> Result<Vec<u8>, FileError> {
    Location::from(file).read(files, limits::FILE_BYTES as u64)
}
