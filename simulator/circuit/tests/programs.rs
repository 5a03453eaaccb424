//! Assembled programs on whole Symphonies: the CPU conformance cases, and PacMan.

mod common;

use std::fs;
use std::path::Path;

use common::{Computer, STOCK, saved};
use symphony_circuit::{Circuit, Foundry, Stop, example};
use symphony_files::Memory;
use symphony_isa::{Isa, assemble};
use symphony_language::{BuildOptions, analyze};
use symphony_machine::{Key, KeyEvent, KeyboardMode};

fn numbers(path: &Path) -> Vec<u64> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().map(|line| line.parse().unwrap()).collect()
}

/// The names of the cases whose outputs are wrong.
fn failing_cases(cpu: &(Circuit, Foundry)) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance/data/cpu");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut cases: Vec<_> = files.filter(|path| path.extension().unwrap() == "asm").collect();
    assert!(cases.len() >= 16);
    cases.retain(|case| {
        let program = assemble(Isa::symphony(), "case.asm", &fs::read(case).unwrap()).unwrap();
        let mut computer = Computer::new(cpu);
        let pc = computer.load(&program.bytes).program_counter(&computer.netlist).unwrap();
        computer.desk.inputs = numbers(&case.with_extension("in")).into();
        let mut last = None;
        loop {
            assert!(matches!(computer.step(), None | Some(Stop::Output)), "{}", case.display());
            assert!(computer.state.tick < 10_000_000, "{} never ends", case.display());
            let fetched = Some(computer.evaluator.pin(pc));
            if std::mem::replace(&mut last, fetched) == fetched {
                break;
            }
        }
        computer.desk.outputs != numbers(&case.with_extension("out"))
    });
    cases.iter().map(|case| case.file_stem().unwrap().to_string_lossy().into_owned()).collect()
}

/// That case expects each byte's address to wrap, and the game's RAM wraps only the first.
const STRADDLE: [&str; 1] = ["address_straddle"];

#[test]
fn our_symphony_passes_the_cpu_cases() {
    assert_eq!(failing_cases(&example::symphony()), STRADDLE);
}

#[test]
fn our_symphony_of_gates_passes_the_cpu_cases() {
    assert_eq!(failing_cases(&example::gate_symphony()), STRADDLE);
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn a_players_symphony_passes_the_cpu_cases() {
    assert_eq!(failing_cases(&saved(STOCK)), STRADDLE);
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn a_players_symphony_plays_pacman_as_the_ideal_cpu_does() {
    let program = analyze(&Memory::default(), "pacman".as_ref(), &BuildOptions::default())
        .into_program()
        .unwrap();
    let ideal = Computer::new(&saved(STOCK)).follow(&program.bytes, |ideal, computer| {
        // It has an `in zr`, for which a circuit waits.
        computer.desk.inputs.resize(1, 0);
        if ideal.cycles() % 500_000 == 0 {
            for event in [true, false].map(|pressed| KeyEvent { key: Key::Left, pressed }) {
                ideal.send_key(event);
                computer.desk.keys.extend(event.value(KeyboardMode::Localized));
            }
        }
        ideal.cycles() < 3_000_000
    });
    let pixels = ideal.picture().pixels;
    assert!(pixels.iter().filter(|&&pixel| pixel != [0; 3]).count() > 500, "something is drawn");
}
