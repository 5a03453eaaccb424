//! The netlist as a program of its own, which the engines are measured and checked against.
//!
//! Large ones take minutes to compile, so each is kept under `target`, by a hash of its source.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use crate::cases::Case;
use crate::{to_c, to_verilog};

/// What a run took, and what it left behind.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub time: Duration,
    pub digest: u64,
}

pub struct Peer {
    folder: PathBuf,
    /// The file with the program for its RAM.
    program: String,
}

impl Peer {
    pub fn c(case: &Case) -> Peer {
        let mut compiler = Command::new(env::var_os("SYMPHONY_CC").unwrap_or("cc".into()));
        compiler.args(["-O2", "circuit.c", "-o", "circuit"]);
        let source = to_c::translate(&case.netlist, case.program_ram);
        Peer::new(case, build(&[("circuit.c", source)], compiler, "circuit"))
    }

    pub fn verilator(case: &Case) -> Peer {
        let mut compiler = Command::new("verilator");
        compiler.args("--cc --exe --build -O3 --x-assign fast --x-initial fast".split(' '));
        compiler.args("-Wno-lint -Wno-style circuit.sv main.cpp -o ../circuit".split(' '));
        compiler.args(["-MAKEFLAGS", "OPT_FAST=-O2 VM_GLOBAL_FAST= VM_PARALLEL_BUILDS=1"]);
        compiler.arg(verilator_runtime());
        let source = to_verilog::translate(&case.netlist, case.program_ram);
        let sources = [("circuit.sv", source), ("main.cpp", to_verilog::MAIN.to_owned())];
        Peer::new(case, build(&sources, compiler, "circuit"))
    }

    fn new(case: &Case, folder: PathBuf) -> Peer {
        let program = format!("{}.bin", hash(&case.program));
        fs::write(folder.join(&program), &case.program).expect("writing the program");
        Peer { folder, program }
    }

    pub fn run(&self, ticks: u64) -> Outcome {
        let mut command = Command::new(self.folder.join("circuit"));
        command.arg(ticks.to_string()).arg(&self.program).current_dir(&self.folder);
        let output = command.output().expect("the peer runs");
        assert!(output.status.success(), "{command:?} met a halt");
        let text = String::from_utf8(output.stdout).expect("text");
        let (seconds, digest) = text.trim().split_once(' ').expect("two numbers");
        let time = Duration::from_secs_f64(seconds.parse().expect("seconds"));
        Outcome { time, digest: digest.parse().expect("a digest") }
    }

    /// The digest of a run, which is done only once.
    pub fn digest(&self, ticks: u64) -> u64 {
        let file = self.folder.join(format!("{}.{ticks}", self.program));
        if !file.exists() {
            fs::write(&file, self.run(ticks).digest.to_string()).expect("writing the digest");
        }
        fs::read_to_string(file).expect("reading the digest").parse().expect("a digest")
    }
}

/// What every model links to, which Verilator would compile again for each.
fn verilator_runtime() -> PathBuf {
    let root = Command::new("verilator").args(["--getenv", "VERILATOR_ROOT"]).output();
    let root = String::from_utf8(root.expect("Verilator is installed").stdout).expect("a path");
    let mut compiler = Command::new("c++");
    compiler.args(["-O2", "-c", "runtime.cpp", "-I"]).arg(Path::new(root.trim()).join("include"));
    let source = "#include <verilated.cpp>\n#include <verilated_threads.cpp>\n".to_owned();
    build(&[("runtime.cpp", source)], compiler, "runtime.o").join("runtime.o")
}

/// Gives the folder with the product.
fn build(sources: &[(&str, String)], mut compiler: Command, product: &str) -> PathBuf {
    let name = hash((sources, format!("{compiler:?}")));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers").join(name);
    if !folder.join(product).exists() {
        fs::create_dir_all(&folder).expect("a folder for the peer");
        for (name, text) in sources {
            fs::write(folder.join(name), text).expect("writing a source");
        }
        let status = compiler.current_dir(&folder).stdout(Stdio::null()).status();
        assert!(status.is_ok_and(|status| status.success()), "{compiler:?} failed");
    }
    folder
}

fn hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
