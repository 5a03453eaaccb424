//! `simulator diagnose` on Symphonies that are pipelined, take two ticks or have a control ROM.

use std::fs;

use symphony_circuit::{Circuit, ComponentKind};

use crate::stages::sample;

const ALU: &str = "schematics/foundry/ALU/circuit.data";
const TABLE: &str = "schematics/architecture/CPU/sandbox/777.bin";
const DIAGNOSE: &str = "diagnose CPU --save-folder .";

/// It passes as it is, and a 16-bit adder in it is found.
fn assert_judged(name: &str, is_late: bool) {
    let folder = sample(&format!("unusual/{name}"));
    let said = folder.run(DIAGNOSE).success().stdout;
    let verdict = if is_late { "Every check passes" } else { "Proved right" };
    assert!(said.starts_with(verdict) && said.contains("60 forms"), "{said}");
    assert_eq!(said.contains("levels, which check tick by tick"), is_late, "{said}");

    let mut alu = Circuit::from_bytes(&folder.read(ALU)).unwrap();
    let adder = alu.components.iter_mut().find(|it| it.kind == ComponentKind::ADD).unwrap();
    adder.width = Some(16);
    let cause = format!("Likely cause: the Add at {}", adder.position);
    folder.write(ALU, alu.to_bytes());
    let phrases = [&*cause, "With it set to 32 bits, every check passes."];
    let said = folder.run(&format!("{DIAGNOSE} -o report.html")).failure(&phrases).stdout;
    assert!(!said.contains("flush") && !said.contains("forwarded"), "{said}");
}

#[test]
fn a_pipeline_is_judged() {
    assert_judged("two-stages", true);
}

#[test]
fn a_cpu_of_two_ticks_is_judged() {
    assert_judged("two-ticks", true);
}

#[test]
fn a_cpu_with_a_control_rom_is_judged() {
    assert_judged("control-rom", false);
}

#[test]
fn without_its_table_it_is_not() {
    let folder = sample("unusual/control-rom");
    fs::remove_file(folder.0.path().join(TABLE)).unwrap();
    let outcome = folder.run(DIAGNOSE).failure(&["cannot judge", "not in the save"]);
    assert_eq!(outcome.stdout, "");
}

#[test]
fn a_late_cpu_fails_a_stage_and_no_component_is_blamed() {
    for name in ["unusual/two-stages", "unusual/two-ticks"] {
        let command = format!("{DIAGNOSE} --level Jumps --json");
        let json = sample(name).run(&command).failure(&["checks tick by tick"]).json();
        assert_eq!(json["verdict"], "fail");
        assert_eq!(json["suspects"], serde_json::json!([]));
    }
}
