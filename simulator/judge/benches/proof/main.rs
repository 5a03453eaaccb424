//! The time of proofs, beside Berkeley ABC's, and the lanes' speed beside straight-line C.
//! `docs/diagnose-search.md` has the method.
//! Arguments choose among `adders`, `levels`, `cpus` and `lanes`.

#[path = "../../tests/diagnose/proof/abc.rs"]
mod abc;
#[path = "../../tests/diagnose/proof/adders.rs"]
mod adders;
mod lanes;
#[allow(dead_code, reason = "only its C is needed")]
#[path = "../../../circuit/benches/circuit/script.rs"]
mod script;
#[path = "../../../circuit/benches/circuit/to_c.rs"]
mod to_c;
#[path = "../../../circuit/benches/circuit/writer.rs"]
mod writer;

use std::env;
use std::path::{Path, PathBuf};

use cpu_time::ProcessTime;
use symphony_files::saves::folders_with;
use symphony_host::Disk;
use symphony_isa::Isa;
use symphony_judge::campaign::{Level, LevelKind};
use symphony_judge::{Goal, diagnose_saved};
use symphony_session::front::{Saved, enclosing_foundry};

use self::adders::{PINS, saved};

const ROUNDS: usize = 3;

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let chosen = Vec::from_iter(arguments.iter().filter(|it| !it.starts_with('-')));
    let tables: [(&str, fn()); 4] =
        [("adders", adders), ("levels", levels), ("cpus", cpus), ("lanes", lanes::report)];
    for (name, table) in tables {
        let is_chosen = chosen.is_empty() || chosen.iter().any(|it| *it == name);
        if is_chosen && arguments.iter().any(|it| it == "--bench") {
            table();
        }
    }
}

fn shared(path: &str) -> PathBuf {
    Path::new(&env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set")).join(path)
}

fn read(folder: &Path) -> Saved {
    let (file, foundry) = (folder.join("circuit.data"), enclosing_foundry(folder));
    Saved::read(&Disk, &file, folder, foundry.as_deref()).expect("the circuit can be read")
}

/// The least of several figures.
fn best(mut measure: impl FnMut() -> f64) -> f64 {
    (0..ROUNDS).map(|_| measure()).fold(f64::INFINITY, f64::min)
}

/// The CPU time of a whole diagnosis in milliseconds, or infinity if it ends in no proof.
fn milliseconds(circuit: impl Fn() -> Saved, goal: Goal) -> f64 {
    best(|| {
        let saved = circuit();
        let own = saved.isa.as_ref().filter(|_| goal.reads_isa());
        let own = own.map(|it| Isa::load(&Disk, &it.into()).expect("the ISA can be read"));
        let (isa, start) = (own.as_ref().unwrap_or(Isa::symphony()), ProcessTime::now());
        match diagnose_saved(&Disk, saved, goal, isa, &mut drop) {
            Ok(diagnosis) if diagnosis.is_proved() => start.elapsed().as_secs_f64() * 1e3,
            _ => f64::INFINITY,
        }
    })
}

fn adders() {
    println!("\n| Against the game's Add | Diagnosis, ms | ABC's cec, ms | Ratio |");
    let row = |name: &str, circuit: &dyn Fn() -> Saved, width, pins: [&str; 5]| {
        let add = saved(adders::games(width, pins));
        let netlists = [&circuit(), &add].map(|it| it.netlist().expect("it can run"));
        let start_up = best(|| abc::run("echo", netlists.each_ref(), &pins[3..]).1.as_secs_f64());
        let theirs = best(|| {
            let (is_right, time) = abc::are_equivalent(netlists.each_ref(), &pins[3..]);
            assert!(is_right, "ABC refutes {name}");
            1e3 * (time.as_secs_f64() - start_up)
        });
        let ours = milliseconds(circuit, Goal::Like(&add));
        println!("| {name}, {width} bits | {ours:.0} | {theirs:.0} | {:.1} |", theirs / ours);
    };
    for (name, width, pins) in [
        ("hub-155-add64", 64, ["A", "B", "C", "S", "CF"]),
        ("hub-91", 16, ["A", "B", "C_in", "Sum", "C_out"]),
    ] {
        row(name, &|| read(&shared("circuits/hub").join(name).join("main")), width, pins);
    }
    let (prefix, lookahead) = (adders::prefix(64, None), adders::lookahead(32, None));
    row("Kogge-Stone", &|| saved(prefix.clone()), 64, PINS);
    row("Lookahead", &|| saved(lookahead.clone()), 32, PINS);
}

fn levels() {
    let mut times = Vec::new();
    for (name, folder) in folders_with(&Disk, &shared("circuits"), "circuit.data") {
        if let Some(level) = Level::of_folder(&folder).filter(|it| it.kind == LevelKind::Part) {
            times.push((milliseconds(|| read(&folder), Goal::Level(level)), name));
        }
    }
    times.retain(|(time, _)| time.is_finite());
    let (time, name) = times.iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("a solution");
    println!("\nOf {} solutions that are proved, {name} takes longest: {time:.0} ms", times.len());
}

fn cpus() {
    println!("\n| CPU | Diagnosis, ms |");
    for name in ["example", "example-gates"] {
        let time = milliseconds(|| Saved::built_in(name).expect("it is built in"), Goal::Cpu);
        println!("| {name} | {time:.0} |");
    }
    for (save, name) in [("circuits/asymphony-stock", "Stock"), ("samples/speed/nand-alu", "CPU")] {
        let folder = shared(save).join("schematics/architecture").join(name);
        println!("| {save} | {:.0} |", milliseconds(|| read(&folder), Goal::Cpu));
    }
}
