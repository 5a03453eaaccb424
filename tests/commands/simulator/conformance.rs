//! The CPU conformance cases, through the command. Adding a file adds a case.

use std::fs;
use std::path::Path;

use crate::Folder;

/// The cases whose output is not the expected one, with these options.
fn failing(options: &str) -> Vec<String> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance/data/cpu");
    let (folder, mut cases) = (Folder::with(&[]), Vec::new());
    for entry in fs::read_dir(data).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        folder.write(&name, fs::read(entry.path()).unwrap());
        cases.extend(name.strip_suffix(".asm").map(str::to_owned));
    }
    assert!(cases.len() >= 16);
    cases.retain(|case| {
        let has_input = folder.0.path().join(format!("{case}.in")).exists();
        let input = if has_input { format!("--input {case}.in") } else { String::new() };
        let outcome = folder.run(&format!("run {case}.asm --headless {input} {options}"));
        let expected = String::from_utf8(folder.read(&format!("{case}.out"))).unwrap();
        !outcome.success().stdout.lines().eq(expected.lines())
    });
    cases
}

#[test]
fn the_ideal_cpu_passes_every_case_on_each_engine() {
    for engine in ["native", "interpreter"] {
        assert_eq!(failing(&format!("--engine {engine}")), [""; 0], "{engine}");
    }
}

#[test]
fn so_does_a_cpu_whose_fault_no_case_meets() {
    assert_eq!(failing("--fault recording-off"), [""; 0]);
}

#[test]
fn so_does_the_example_circuit_but_where_the_games_ram_does_not_wrap() {
    for engine in ["native", "interpreter", "plain"] {
        let failing = failing(&format!("--circuit example --engine {engine}"));
        assert_eq!(failing, ["address_straddle"], "{engine}");
    }
}

#[test]
fn every_cpu_reads_its_input_alike() {
    let folder = Folder::with(&[
        ("a.asm", "in zr\nin r1\nout r1\nin zr\nout 1\nin r1\nout 2"),
        ("in", "7 8"),
        ("keys", "input 7 8\n@3 reset"),
        ("commands", "step\nstep\nback\nback\nstep\ninput 5\nrun"),
    ]);
    for cpu in ["", "--fault recording-off", "--circuit example"] {
        let run = |options: &str| folder.run(&format!("run a.asm --headless {cpu} {options}"));
        for options in ["--input in", "--input in --vcd a.vcd"] {
            let outcome = run(options).success();
            assert_eq!(outcome.values(), [8, 1], "{cpu} {options}");
            assert!(outcome.stderr.contains("more than its input at a.asm:6"), "{outcome:?}");
        }
        assert_eq!(run("--keys keys").success().values(), [8, 8, 1], "{cpu}");
        run("").failure(&["a.asm:2", "no input"]);
        // The debugger's value goes before the 8, which the second `in zr` then takes.
        let said = folder.run(&format!("debug a.asm --input in -x commands {cpu}")).stdout;
        assert!(said.contains("out: 5") && !said.contains("out: 2"), "{cpu}: {said}");
    }
}
