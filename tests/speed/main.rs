//! The engines' speed, beside another emulator's in the same run.
//!
//! `cargo bench -p symphony-tests --bench speed` reads these variables, all optional:
//!
//! - `SYMPHONY_PEER`: an emulator that takes a `.bin` file as its argument and prints each `out`;
//! - `SYMPHONY_CC`: a C compiler like GCC, to time the same programs translated to C;
//! - `SYMPHONY_ROUNDS`: how many times each is timed (5). They take turns, and the best counts.

mod game;
mod to_c;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, io};

use cpu_time::ProcessTime;
use symphony_isa::{Isa, assemble};
use symphony_machine::{Config, Encodings, Engine, Machine, Stop};
use wait4::Wait4;

/// How long the programs that never end are run.
const ENDLESS_CYCLES: u64 = 100_000_000;

/// A name, and a way to run one program that returns the CPU time it took. Unlike wall time, that
/// changes little on a busy machine.
type Contender<'a> = (&'static str, Box<dyn Fn() -> Duration + 'a>);

/// The three engines' names for a stock program, and for one in a player's own encoding.
const STOCK: [&str; 3] = ["stepper", "interpreter", "native"];
const OWN: [&str; 3] = ["own stepper", "own interpreter", "own native"];

/// A program's bytes, and what they mean.
struct Code {
    bytes: Vec<u8>,
    encodings: Encodings,
}

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    println!("Millions of instructions in a second of CPU time, best of {} rounds\n", rounds());
    for name in ["alu", "memory", "calls"] {
        against_peers(name, folder.path());
    }
    for name in ["poll", "patch", "churn"] {
        let program = program(Isa::symphony(), &format!("speed/{name}.asm"));
        let check = |_: &[u32], stop| assert_eq!(stop, Stop::Limit);
        report(name, ENDLESS_CYCLES, &ours(&program, STOCK, ENDLESS_CYCLES, &check));
    }
    game::report(rounds());
}

fn rounds() -> u32 {
    env::var("SYMPHONY_ROUNDS").map_or(5, |text| text.parse().expect("SYMPHONY_ROUNDS is a number"))
}

fn file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Stock Symphony with two registers exchanged, so that every word has to be decoded.
fn renumbered() -> Isa {
    let text = fs::read_to_string(file("../asm/isa/symphony.isa")).expect("the stock ISA");
    let text = text.replace("\nr1 0001", "\nr1 0010").replace("\nr2 0010", "\nr2 0001");
    Isa::parse("spec.isa", text.as_bytes()).expect("it is an ISA")
}

fn program(isa: &Isa, path: &str) -> Code {
    let text = fs::read(file(path)).expect("the benchmark's source");
    let bytes = assemble(isa, path, &text).expect("the benchmark assembles").bytes;
    Code { bytes, encodings: isa.encodings() }
}

fn against_peers(name: &str, folder: &Path) {
    let path = format!("conformance/data/bench/{name}.asm");
    let [program, own] = [Isa::symphony(), &renumbered()].map(|isa| program(isa, &path));
    assert_ne!(program.bytes, own.bytes);
    let expected = fs::read_to_string(file(&format!("conformance/data/bench/{name}.out")));
    let checksum: u32 = expected.expect("the checksum").trim().parse().expect("a number");
    let check =
        |outputs: &[u32], stop| assert_eq!((outputs, stop), (&[checksum][..], Stop::Halted));
    let mut contenders = ours(&program, STOCK, u64::MAX, &check);
    contenders.extend(ours(&own, OWN, u64::MAX, &check));

    if let Some(peer) = env::var_os("SYMPHONY_PEER") {
        let binary = folder.join(format!("{name}.bin"));
        fs::write(&binary, &program.bytes).expect("writing the program");
        contenders.push(("peer", external(peer, vec![binary], checksum)));
    }
    if let Some(compiler) = env::var_os("SYMPHONY_CC") {
        let (source, executable) = (folder.join(format!("{name}.c")), folder.join(name));
        fs::write(&source, to_c::translate(&program.bytes)).expect("writing the C");
        let status =
            Command::new(compiler).arg("-O2").arg(source).arg("-o").arg(&executable).status();
        assert!(status.expect("SYMPHONY_CC runs").success());
        contenders.push(("C", external(executable.into(), Vec::new(), checksum)));
    }
    let cycles = run(&program, Engine::Native, u64::MAX, Machine::run, &check);
    report(name, cycles, &contenders);
}

fn ours<'a>(
    program: &'a Code,
    [stepper, interpreter, native]: [&'static str; 3],
    limit: u64,
    check: &'a dyn Fn(&[u32], Stop),
) -> Vec<Contender<'a>> {
    let contender = |name, engine, how: fn(&mut Machine, u64) -> Stop| -> Contender<'a> {
        let timed = move || {
            let start = ProcessTime::now();
            run(program, engine, limit, how, check);
            start.elapsed()
        };
        (name, Box::new(timed))
    };
    let mut contenders = vec![
        contender(stepper, Engine::Interpreter, |machine, limit| {
            machine.run_observed(limit, &mut ())
        }),
        contender(interpreter, Engine::Interpreter, Machine::run),
    ];
    if Machine::new(&[], Config::default()).is_ok_and(|machine| machine.engine() == Engine::Native)
    {
        contenders.push(contender(native, Engine::Native, Machine::run));
    }
    contenders
}

/// Runs a program from power-on, and returns its cycle count.
fn run(
    program: &Code,
    engine: Engine,
    limit: u64,
    how: fn(&mut Machine, u64) -> Stop,
    check: &dyn Fn(&[u32], Stop),
) -> u64 {
    let mut machine =
        Machine::new(&program.bytes, Config { engine, ..Config::default() }).expect("it fits");
    machine.set_encodings(program.encodings.clone());
    let mut outputs = Vec::new();
    loop {
        match how(&mut machine, limit) {
            Stop::Output(value) => outputs.push(value),
            stop => {
                check(&outputs, stop);
                return machine.cycles();
            }
        }
    }
}

fn external(
    command: OsString,
    arguments: Vec<PathBuf>,
    checksum: u32,
) -> Box<dyn Fn() -> Duration> {
    Box::new(move || {
        let child = Command::new(&command).args(&arguments).stdout(Stdio::piped()).spawn();
        let mut child = child.expect("the command runs");
        let text = io::read_to_string(child.stdout.take().expect("a pipe")).expect("its output");
        assert!(text.contains(&checksum.to_string()), "{command:?} printed {text:?}");
        let usage = child.wait4().expect("the command ends").rusage;
        usage.utime + usage.stime
    })
}

fn report(program: &str, cycles: u64, contenders: &[Contender]) {
    let mut speeds: Vec<_> = contenders.iter().map(|(name, _)| (*name, 0.0)).collect();
    for _ in 0..rounds() {
        for ((_, run), (_, best)) in contenders.iter().zip(&mut speeds) {
            *best = f64::max(*best, cycles as f64 / run().as_secs_f64() / 1e6);
        }
    }
    println!("{program}");
    for &(name, speed) in &speeds {
        let ratios: String = (speeds.iter())
            .filter(|(base, _)| ["stepper", "peer", "C"].contains(base))
            .map(|(base, base_speed)| format!("{:9.2} x {base}", speed / base_speed))
            .collect();
        println!("  {name:16}{speed:7.0}{ratios}");
    }
}
