//! The engines' speed against the netlist as straight-line C, and what starting and loading cost.
//! `docs/circuit-engines.md` has the method. Arguments choose rows by a part of their names.

mod cases;
mod growth;
#[path = "../../tests/engines/pipeline.rs"]
mod pipeline;
#[path = "../../tests/engines/programs.rs"]
mod programs;
#[path = "../../tests/engines/random.rs"]
mod random;
mod script;
mod to_c;

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use cpu_time::ProcessTime;
use symphony_circuit::engine::{End, Engine, Runner};
use symphony_circuit::{State, Stop};

use crate::cases::Case;
use crate::script::Script;

const ENGINES: [Engine; 3] = [Engine::Plain, Engine::Interpreter, Engine::Native];
/// The plain evaluator does this fraction of the others' ticks, and single steps this one.
const PLAIN_SHARE: u64 = 500;
const STEP_SHARE: u64 = 10;

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if let [flag, parts] = &arguments[..]
        && flag == growth::CHILD
    {
        return growth::child(parts.parse().expect("a number of parts"));
    } else if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    assert_eq!(Engine::Native.on_this_host(), Engine::Native, "use x86-64 and --features native");
    let filters: Vec<&String> = arguments.iter().filter(|word| !word.starts_with('-')).collect();
    let is_wanted =
        |name: &str| filters.is_empty() || filters.iter().any(|part| name.contains(*part));
    let mut cases = cases::all();

    cases.retain(|case| is_wanted(&case.name));

    println!("\nMillions of ticks in a second of CPU time, best of {} rounds\n", rounds());
    println!("| Circuit | Parts | C | Plain | Interpreter | Native | Logged step |");
    cases.iter().for_each(speed);
    println!("\nMilliseconds from a new runner: plain, interpreter, native\n");
    println!("| Circuit | 300 ticks | 5,000 ticks | 50,000 ticks |");
    cases.iter().for_each(start);
    if is_wanted("growth") {
        growth::report();
    }
}

fn rounds() -> u32 {
    env::var("SYMPHONY_ROUNDS").map_or(3, |text| text.parse().expect("SYMPHONY_ROUNDS is a number"))
}

/// The CPU time of a run, and a digest of all that it left behind.
type Outcome = (Duration, u64);

fn speed(case: &Case) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    compile_c(case, folder.path());
    let ticks = case.ticks;
    let shares = [1, PLAIN_SHARE, 1, 1, STEP_SHARE];
    let [plain_digest, step_digest] =
        [PLAIN_SHARE, STEP_SHARE].map(|share| run_c(folder.path(), ticks / share).1);
    let mut best = [Duration::MAX; 5];
    for _ in 0..rounds() {
        let outcomes = [
            run_c(folder.path(), ticks),
            run(case, Engine::Plain, ticks / PLAIN_SHARE),
            run(case, Engine::Interpreter, ticks),
            run(case, Engine::Native, ticks),
            step(case, ticks / STEP_SHARE),
        ];
        let whole = outcomes[0].1;
        let expected = [whole, plain_digest, whole, whole, step_digest];
        assert_eq!(
            outcomes.map(|(_, digest)| digest),
            expected,
            "{} differs from the C",
            case.name
        );
        best = std::array::from_fn(|n| best[n].min(outcomes[n].0));
    }
    let [c, plain, interpreter, native, step]: [f64; 5] =
        std::array::from_fn(|n| (ticks / shares[n]) as f64 / best[n].as_secs_f64() / 1e6);
    let against_c = |rate: f64| format!("{rate:.1} ({:.2} x C)", rate / c);
    println!(
        "| {} | {} | {c:.1} | {plain:.2} | {} | {} | {:.0} ns |",
        case.name,
        case.netlist.parts().len(),
        against_c(interpreter),
        against_c(native),
        1e3 / step,
    );
}

fn start(case: &Case) {
    let milliseconds = |engine, ticks| {
        let best = (0..rounds()).map(|_| run(case, engine, ticks).0).min();
        format!("{:.2}", best.expect("a round").as_secs_f64() * 1e3)
    };
    let cell = |ticks| ENGINES.map(|engine| milliseconds(engine, ticks)).join(", ");
    println!("| {} | {} |", case.name, [300, 5000, 50_000].map(cell).join(" | "));
}

/// Times a new runner from a reset, with all its compiling.
fn measure(
    case: &Case,
    engine: Engine,
    work: impl FnOnce(&mut Runner, &mut State, &mut [Vec<u8>], &mut Script),
) -> Outcome {
    let (mut state, mut rams, mut script) =
        (State::new(&case.netlist), case.rams(), Script::default());
    let start = ProcessTime::now();
    let mut runner = Runner::new(case.netlist.clone(), engine, case.fetch_port);
    work(&mut runner, &mut state, &mut rams, &mut script);
    assert_eq!(runner.engine(), engine);

    drop(runner);
    (start.elapsed(), script.digest(&state, &rams))
}

fn assert_goes_on(case: &Case, end: End) {
    let goes_on = matches!(end, End::Stop(Stop::Limit | Stop::Output | Stop::Choice { .. }));
    assert!(goes_on, "{} ended: {end:?}", case.name);
}

fn run(case: &Case, engine: Engine, ticks: u64) -> Outcome {
    measure(case, engine, |runner, state, rams, script| {
        while state.tick < ticks {
            assert_goes_on(case, runner.run(state, rams, script, ticks));
        }
    })
}

/// As a debugger does: with the stores and the next fetch address after each tick.
fn step(case: &Case, ticks: u64) -> Outcome {
    measure(case, Engine::Native, |runner, state, rams, script| {
        let mut log = Vec::new();
        while state.tick < ticks {
            assert_goes_on(case, runner.step(state, rams, script, Some(&mut log)));
            black_box((&log, runner.fetch_address(state, rams)));
        }
    })
}

fn compile_c(case: &Case, folder: &Path) {
    let (source, ram) = (folder.join("circuit.c"), case.program_ram);
    fs::write(&source, to_c::translate(&case.netlist, ram)).expect("writing the C");
    fs::write(folder.join("program.bin"), &case.program).expect("writing the program");
    let mut compiler = Command::new(env::var_os("SYMPHONY_CC").unwrap_or("cc".into()));
    let status = compiler.arg("-O2").arg(source).arg("-o").arg(folder.join("circuit")).status();
    assert!(status.expect("a C compiler: `cc`, or SYMPHONY_CC").success());
}

fn run_c(folder: &Path, ticks: u64) -> Outcome {
    let mut command = Command::new(folder.join("circuit"));
    let output = command.arg(ticks.to_string()).current_dir(folder).output().expect("the C runs");
    assert!(output.status.success(), "the C met a short circuit or a halt");
    let text = String::from_utf8(output.stdout).expect("text");
    let (seconds, digest) = text.trim().split_once(' ').expect("two numbers");
    (Duration::from_secs_f64(seconds.parse().expect("seconds")), digest.parse().expect("a digest"))
}
