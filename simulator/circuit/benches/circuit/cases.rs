//! The circuits that are measured, and their programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use symphony_circuit::{Circuit, CpuParts, Foundry, Netlist, example};
use symphony_isa::{Isa, assemble};

use crate::options::Options;
use crate::{counters, growth, pipeline, programs};

const MILLION: u64 = 1_000_000;

type Save = (Circuit, Foundry);

pub struct Case {
    pub name: &'static str,
    pub netlist: Arc<Netlist>,
    pub fetch_port: Option<usize>,
    pub program_ram: Option<usize>,
    pub program: Vec<u8>,
    pub ticks: u64,
}

impl Case {
    pub fn rams(&self) -> Vec<Vec<u8>> {
        let mut rams = self.netlist.empty_rams();
        if let Some(ram) = self.program_ram {
            rams[ram][..self.program.len()].copy_from_slice(&self.program);
        }
        rams
    }
}

/// A case that is yet to be loaded. What it needs may not be there.
struct Row {
    name: &'static str,
    save: fn() -> Option<Save>,
    program: fn() -> Option<Vec<u8>>,
    ticks: u64,
    knows_fetch: bool,
}

impl Row {
    fn load(&self) -> Option<Case> {
        let ((circuit, foundry), program) = ((self.save)()?, (self.program)()?);
        let netlist = Netlist::new(&circuit, &foundry).expect("the circuit can run");
        let cpu_parts = CpuParts::find(&netlist).ok();
        Some(Case {
            name: self.name,
            fetch_port: cpu_parts.and_then(|found| found.fetch).filter(|_| self.knows_fetch),
            program_ram: cpu_parts.map(|found| found.program),
            netlist: Arc::new(netlist),
            program,
            ticks: self.ticks,
        })
    }
}

pub fn chosen(options: &Options) -> Vec<Case> {
    let row = |name, save, program, ticks| Row { name, save, program, ticks, knows_fetch: true };
    let unaided = |row: Row| Row { knows_fetch: false, ..row };
    let stock = || player("asymphony-stock", "Stock");
    let example = || Some(example::symphony());
    let pacman = || file("SYMPHONY_PACMAN");
    let sieve = || Some(programs::sieve());
    let one = || Some(vec![0, 0, 0, 1]);
    let wired = || Some((pipeline::cpu(Some(&programs::sieve())), Foundry::new()));
    let uneven = || Some(counters::split(example::symphony(), &[3, 1, 2, 7, 1, 5, 9, 4], true));
    let long = 50 * MILLION;
    let rows = [
        row("asymphony-stock, PacMan", stock, pacman, long),
        unaided(row("asymphony-stock, fetch port unknown", stock, pacman, long)),
        row("asymphony-stock, sieve", stock, sieve, long),
        row("tcmips, demonstration", mips, || file("SYMPHONY_MIPS"), long),
        row("example, PacMan", example, pacman, long),
        row("example, long-loop", example, long_loop, 30 * MILLION),
        row("example, long-loop briefly", example, long_loop, 1_600_000),
        row("NAND adders, PacMan", || Some(example::gate_symphony()), pacman, long),
        row("counter-in-bytes, PacMan", || sample("counter-in-bytes"), pacman, long),
        row("counter-in-bits, PacMan", || sample("counter-in-bits"), pacman, long),
        row("counter in uneven pieces, PacMan", uneven, pacman, long),
        row("nand-alu, PacMan", || sample("nand-alu"), pacman, 20 * MILLION),
        row("all-nand, PacMan", || sample("all-nand"), pacman, 5 * MILLION),
        row("pipeline, sieve", || Some((pipeline::cpu(None), Foundry::new())), sieve, long),
        unaided(row("pipeline, sieve in constants", wired, sieve, long)),
        row("lfsr", || sample("lfsr"), one, MILLION / 2),
        row("multipliers", || sample("multipliers"), one, MILLION / 2),
        row("life", || sample("life"), one, MILLION / 2),
        row("chain of arithmetic", || Some(growth::tangle(1000, 32)), || Some(Vec::new()), MILLION),
    ];
    rows.iter().filter(|row| options.wants(row.name)).filter_map(Row::load).collect()
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).or_else(|| {
        println!("Without {name}, a row is left out.");
        None
    })
}

fn file(name: &str) -> Option<Vec<u8>> {
    variable(name).map(|path| fs::read(path).expect("the program can be read"))
}

fn samples() -> Option<PathBuf> {
    Some(variable("SYMPHONY_SHARED")?.join("samples").join("speed"))
}

fn long_loop() -> Option<Vec<u8>> {
    let source = fs::read(samples()?.join("long-loop.asm")).expect("the loop is there");
    Some(assemble(Isa::symphony(), "long-loop.asm", &source).expect("it assembles").bytes)
}

fn sample(folder: &str) -> Option<Save> {
    Some(read_save(&samples()?.join(folder), "CPU"))
}

fn player(folder: &str, name: &str) -> Option<Save> {
    Some(read_save(&variable("SYMPHONY_SHARED")?.join("circuits").join(folder), name))
}

pub fn mips() -> Option<Save> {
    player("tcmips", "TCMIPS")
}

/// A CPU, by the folder of a save and its name there.
fn read_save(folder: &Path, name: &str) -> Save {
    let schematics = folder.join("schematics");
    let file = fs::read(schematics.join("architecture").join(name).join("circuit.data"));
    let mut foundry = Foundry::new();
    add_customs(&mut foundry, &schematics.join("foundry"));
    (Circuit::from_bytes(&file.expect("the save is there")).expect("it can be read"), foundry)
}

fn add_customs(foundry: &mut Foundry, folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry.expect("an entry").path();
        if path.is_dir() {
            add_customs(foundry, &path);
        } else if path.ends_with("circuit.data") {
            foundry.add_file(&folder.to_string_lossy(), fs::read(path).expect("a file"));
        }
    }
}
