//! The circuits that are measured, and their programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use symphony_circuit::{Circuit, CpuParts, Foundry, Netlist, example};

use crate::{growth, pipeline, programs};

const TICKS: u64 = 50_000_000;
pub const MIPS: (&str, &str) = ("tcmips", "TCMIPS");

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub netlist: Arc<Netlist>,
    pub fetch_port: Option<usize>,
    pub program_ram: Option<usize>,
    pub program: Vec<u8>,
    pub ticks: u64,
}

impl Case {
    fn new(name: &str, (circuit, foundry): &(Circuit, Foundry), program: &[u8]) -> Case {
        let netlist = Netlist::new(circuit, foundry).expect("the circuit can run");
        let cpu_parts = CpuParts::find(&netlist).ok();
        Case {
            name: name.to_owned(),
            fetch_port: cpu_parts.and_then(|cpu_parts| cpu_parts.fetch),
            program_ram: cpu_parts.map(|cpu_parts| cpu_parts.program),
            netlist: Arc::new(netlist),
            program: program.to_vec(),
            ticks: TICKS,
        }
    }

    pub fn rams(&self) -> Vec<Vec<u8>> {
        let mut rams = self.netlist.empty_rams();
        if let Some(ram) = self.program_ram {
            rams[ram][..self.program.len()].copy_from_slice(&self.program);
        }
        rams
    }
}

pub fn all() -> Vec<Case> {
    let (sieve, pacman) = (programs::sieve(), program("SYMPHONY_PACMAN"));
    let mut symphonies = vec![("words", example::symphony()), ("NAND", example::gate_symphony())];
    symphonies.extend(save(("asymphony-stock", "Stock")).map(|save| ("asymphony-stock", save)));
    let mut cases = Vec::new();
    for (name, save) in &symphonies {
        cases.push(Case::new(&format!("{name}, sieve"), save, &sieve));
        cases.extend(pacman.iter().map(|bytes| Case::new(&format!("{name}, PacMan"), save, bytes)));
    }
    let last = cases.last().expect("a Symphony").clone();
    cases.push(Case {
        name: format!("{}, fetch port unknown", last.name),
        fetch_port: None,
        ..last
    });
    if let Some((save, program)) = save(MIPS).zip(program("SYMPHONY_MIPS")) {
        cases.push(Case::new("tcmips, demonstration", &save, &program));
    }
    cases.push(Case::new("pipeline, sieve", &(pipeline::cpu(None), Foundry::new()), &sieve));
    let wired = (pipeline::cpu(Some(&sieve)), Foundry::new());
    cases.push(Case {
        fetch_port: None,
        ..Case::new("pipeline, sieve in constants", &wired, &sieve)
    });
    cases.push(Case { ticks: TICKS / 50, ..Case::new("no CPU", &growth::tangle(1000), &[]) });
    cases
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).or_else(|| {
        println!("Without {name}, some rows are left out.");
        None
    })
}

fn program(name: &str) -> Option<Vec<u8>> {
    variable(name).map(|path| fs::read(path).expect("the program can be read"))
}

/// A player's CPU, by the folder of their save and its name there.
pub fn save((folder, name): (&str, &str)) -> Option<(Circuit, Foundry)> {
    let schematics = variable("SYMPHONY_SHARED")?.join("circuits").join(folder).join("schematics");
    let file = fs::read(schematics.join("architecture").join(name).join("circuit.data"));
    let mut foundry = Foundry::new();
    add_customs(&mut foundry, &schematics.join("foundry"));
    Some((Circuit::from_bytes(&file.expect("the save is there")).expect("it can be read"), foundry))
}

fn add_customs(foundry: &mut Foundry, folder: &Path) {
    for entry in fs::read_dir(folder).expect("a folder") {
        let path = entry.expect("an entry").path();
        if path.is_dir() {
            add_customs(foundry, &path);
        } else if path.ends_with("circuit.data") {
            foundry.add_file(&folder.to_string_lossy(), fs::read(path).expect("a file"));
        }
    }
}
