//! The CPU conformance cases, on the stepper and on both engines. Adding a file adds a case.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use symphony_isa::{Isa, assemble};
use symphony_language::BuildOptions;
use symphony_machine::{Config, Engine, Machine, Stop, Undefined};
use symphony_session::{Event, Hardware, Limit, Script, Session};

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/data").join(path)
}

fn numbers(path: &Path) -> Vec<u32> {
    fs::read_to_string(path).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

fn load(case: &Path, engine: Engine) -> Machine {
    let bytes = assemble(Isa::symphony(), "case.asm", &fs::read(case).unwrap()).unwrap().bytes;
    let mut machine = Machine::new(&bytes, Config { engine, ..Config::default() }).unwrap();
    if case.with_extension("in").exists() {
        numbers(&case.with_extension("in")).into_iter().for_each(|value| machine.push_input(value));
    }
    machine
}

fn check(case: &Path, machine: &mut Machine, run: impl Fn(&mut Machine, u64) -> Stop) {
    let (mut outputs, mut has_straddled) = (Vec::new(), false);
    loop {
        match run(machine, 1_000_000_000) {
            Stop::Output(value) => outputs.push(value),
            Stop::Halted => break,
            Stop::Undefined { what: Undefined::Straddle(_), .. } => has_straddled = true,
            stop => panic!("{}: {stop} at {:#x}", case.display(), machine.pc()),
        }
    }
    assert_eq!(has_straddled, case.ends_with("address_straddle.asm"), "{}", case.display());
    assert_eq!(outputs, numbers(&case.with_extension("out")), "{}", case.display());
}

fn check_every_case(engine: Engine, run: impl Fn(&mut Machine, u64) -> Stop) {
    let files = fs::read_dir(data("cpu")).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = files.filter(|path| path.extension().unwrap() == "asm").collect();
    assert!(cases.len() >= 16);
    for case in cases {
        check(&case, &mut load(&case, engine), &run);
    }
}

fn run_translated(machine: &mut Machine, limit: u64) -> Stop {
    machine.translate_eagerly();
    machine.run(limit)
}

#[test]
fn the_stepper_conforms() {
    check_every_case(Engine::Interpreter, |machine, limit| machine.run_observed(limit, &mut ()));
}

#[test]
fn the_interpreter_conforms() {
    check_every_case(Engine::Interpreter, Machine::run);
    check_every_case(Engine::Interpreter, run_translated);
}

#[test]
fn the_native_engine_conforms() {
    check_every_case(Engine::Native, Machine::run);
    check_every_case(Engine::Native, run_translated);
}

#[test]
fn the_benchmarks_give_their_published_checksums_and_cycle_counts() {
    for (name, cycles) in [("alu", 500_000_010), ("memory", 490_557_221), ("calls", 504_575_197)] {
        for engine in [Engine::Interpreter, Engine::Native] {
            let case = data(&format!("bench/{name}.asm"));
            let mut machine = load(&case, engine);
            check(&case, &mut machine, Machine::run);
            assert_eq!(machine.cycles(), cycles, "{name} on {engine:?}");
        }
    }
}

#[test]
fn a_game_of_pacman_is_the_same_on_the_stepper_and_both_engines() {
    let program = Arc::new(symphony_tests::load("pacman", &BuildOptions::default()).unwrap());
    let script = Script::random_keys(1, Duration::from_secs(60));
    let [mut stepped, mut sessions @ ..] =
        [Engine::Interpreter, Engine::Interpreter, Engine::Native].map(|engine| {
            Session::start(Arc::clone(&program), &script, engine, &Hardware::Ideal).unwrap()
        });
    let mut outputs = 0;
    // A prime number of cycles, so that the stops fall all over the frame.
    for cycles in (0..60_000_000).step_by(100_003) {
        let limit = Limit::NONE.or_cycles(cycles);
        loop {
            let event = stepped.run_observed(limit, &mut ());
            for session in &mut sessions {
                assert_eq!((session.run(limit), session.cycles()), (event, stepped.cycles()));
            }
            match event {
                Event::Output(_) => outputs += 1,
                Event::Limit => break,
                _ => panic!("{event:?}"),
            }
        }
        let expected = stepped.machine().snapshot();
        assert!(sessions.iter().all(|it| it.machine().snapshot() == expected), "at cycle {cycles}");
    }
    assert!(outputs > 100, "a game that is played makes sounds");
}
