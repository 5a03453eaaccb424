//! The power-on self-test: on healthy machines, on faulty ones, and as a player sees it.

mod device_page;
mod failure_screen;
mod healthy;
mod targets;

use std::sync::Arc;

use symphony_judge::validate::Verdict;
use symphony_machine::{Engine, Machine, Stop, Width};
use symphony_session::{Hardware, Script, Session};
use symphony_tests::{BuildOptions, Program};

/// A correct CPU passes within this many cycles.
const CYCLES: u64 = 200_000;

/// The self-test's own ROM, for 16 MiB.
fn rom() -> Arc<Program> {
    symphony_tests::rom("selftest", None)
}

/// A ROM of the self-test, the library's keys and `source`, which needs `memory` bytes.
fn rom_with(source: &str, memory: u32) -> Arc<Program> {
    let folder = tempfile::tempdir().unwrap();
    let manifest = format!(
        "name = 'test'\nsources = ['lib:selftest', 'lib:macros.asm', 'lib:keys.asm', 'main.asm']\n\
         [constants]\nSELFTEST_MEMORY = {memory}"
    );
    let source = format!(".ram\nselftest_scratch: U8[9600]\n.endram\n{source}");
    std::fs::write(folder.path().join("rom.toml"), manifest).unwrap();
    std::fs::write(folder.path().join("main.asm"), source).unwrap();
    symphony_tests::build(folder.path(), &BuildOptions::default())
}

/// A right CPU at power-on, set up by the lines of a key file.
fn healthy(program: &Arc<Program>, setup: &str) -> Session {
    let script = Script::parse("keys", setup.as_bytes()).unwrap();
    Session::start(program.clone(), &script, Engine::Native, &Hardware::Ideal).unwrap()
}

fn faulty(program: &Arc<Program>, fault: &str) -> Session {
    let mut session = healthy(program, "");
    session.machine_mut().set_fault(fault.parse().unwrap());
    session
}

/// Runs for some more cycles, or to a jump to itself, and returns the `out` values.
fn run(machine: &mut Machine, cycles: u64) -> Vec<u32> {
    let (limit, mut outputs) = (machine.cycles() + cycles, Vec::new());
    loop {
        match machine.run(limit) {
            Stop::Output(value) => outputs.push(value),
            Stop::Limit | Stop::Halted => return outputs,
            stop => panic!("{stop}"),
        }
    }
}

/// The verdict in memory, where a level's own test would read it.
fn stored_verdict(machine: &Machine) -> Option<Verdict> {
    Verdict::from_output(machine.memory().load(0, Width::Word))
}

fn value(program: &Program, name: &str) -> u32 {
    program.value(name).unwrap_or_else(|| panic!("no `{name}`")) as u32
}

/// The failure of the check `SELFTEST_CHECK_{name}`.
fn failure(program: &Program, name: &str) -> Verdict {
    Verdict::Failed(value(program, &format!("SELFTEST_CHECK_{name}")) as u16)
}
