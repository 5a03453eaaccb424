//! `simulator diagnose` gives no advice that harms, and states the rule that was broken.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use symphony_circuit::build::Builder;
use symphony_circuit::{Circuit, Component, ComponentKind as Kind};

use crate::Folder;
use crate::parts::{component, folder, gate, solution};
use crate::stages::sample;

const CPU: &str = "schematics/architecture/CPU/circuit.data";
const ALU: &str = "schematics/foundry/ALU/circuit.data";

fn edit(folder: &Folder, file: &str, change: impl FnOnce(&mut Circuit)) {
    let mut circuit = Circuit::from_bytes(&folder.read(file)).unwrap();
    change(&mut circuit);
    folder.write(file, circuit.to_bytes());
}

fn findings(folder: &Folder, arguments: &str) -> Vec<Value> {
    let json = folder.run(&format!("diagnose {arguments} --json")).failure(&[]).json();
    json["findings"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_no_repair(folder: &Folder, circuit: &str) -> Vec<Value> {
    let findings = findings(folder, &format!("{circuit} -o r.html"));
    assert!(findings.iter().all(|it| it["repairs"] == json!([])), "{findings:#?}");
    let page = String::from_utf8(folder.read("r.html")).unwrap();
    assert!(page.contains("No repair was found"));
    for phrase in [" cause:", "the repair's wire", "with the repair", "failing checks"] {
        assert!(!page.contains(phrase), "{phrase}");
    }
    findings
}

/// A sample whose ALU has lost all that compares, which is more than a repair builds.
fn without_comparisons() -> Folder {
    let folder = sample("mistakes/asr-missing");
    let gone = [Kind::EQUAL, Kind::LESS_UNSIGNED, Kind::LESS_SIGNED, Kind::BIT_MAKER_4];
    edit(&folder, ALU, |alu| alu.components.retain(|it| !gone.contains(&it.kind)));
    folder
}

/// Each with the kind of its first suspect, and words of its repair. The mistakes are those that the
/// samples were made with.
#[test]
fn what_is_missing_or_wrong_as_a_group_is_one_finding() {
    for (name, kind, words) in [
        ("zr-unguarded", "Store port", &["must be 0 when", "(the destination register) is 0"][..]),
        (
            "asr-missing",
            "Output",
            &["Add an Arithmetic shift right", "Add a Switch", "(operand A)"],
        ),
        ("switch-missing", "Word XOR", &["may drive its bus only when", "Add a Switch"]),
        ("decoder-shifted", "Decoder 3", &["each lie beside their pin"]),
        ("stores-swapped", "Store port", &["and 3 more like it have two wires exchanged"]),
        ("bytes-reversed", "Word maker 4", &["in reverse order"]),
        ("store-port-on-top", "Store port", &["the store ports below the load ports"]),
        ("immediate-sign-extended", "Arithmetic shift right", &["does not belong"]),
        ("jump-not-gated", "Mux", &["(on for jumps) is 0", "an AND added"]),
        ("time-not-latched", "Switch", &["a Register of 32 bits added", "(on for `time_0`)"]),
        ("carries-missing", "Custom component", &["and 2 more like it have wires missing"]),
        ("condition-by-equal", "Equal", &["Add a Word AND", "Take out the Equal"]),
    ] {
        let json = sample(&format!("mistakes/{name}")).run("diagnose . --json").failure(&[]).json();
        let [finding] = &json["findings"].as_array().unwrap()[..] else { panic!("{json:#}") };
        assert_eq!(
            (&json["mended"], &finding["suspects"][0]["kind"]),
            (&json!(true), &json!(kind)),
            "{name}"
        );
        let repair = finding["repairs"][0].to_string();
        assert!(words.iter().all(|it| repair.contains(it)), "{name}: {repair}");
    }
}

#[test]
fn what_is_to_be_added_or_taken_out_is_drawn() {
    let folder = sample("mistakes/condition-by-equal");
    folder.run("diagnose . -o r.html").failure(&[]);
    let page = String::from_utf8(folder.read("r.html")).unwrap();
    let count = |class: &str| page.matches(&format!("class=\"{class}\"")).count();
    // A constant, an AND and a comparison, with four inputs between them, and the input that they feed.
    assert_eq!([count("added"), count("removed")], [3, 1]);
    assert!(count("proposal") >= 5 && page.contains("to be added"));
    // The wires of the Equal's three pins.
    assert!(count("cut") >= 3 && page.contains("to be taken out"));
}

#[test]
fn one_wrong_gate_is_found_among_thousands() {
    let said = ["the AND at (956, 12) in your component \"ALU\"", "With a NAND in its place"];
    sample("speed/nand-alu-mistake").run("diagnose .").failure(&said);
}

#[test]
fn a_repair_that_mends_only_some_checks_is_not_shown() {
    assert_eq!(assert_no_repair(&without_comparisons(), ".").len(), 1);
}

#[test]
fn a_part_is_not_told_to_use_the_component_that_it_is_to_build() {
    let circuit =
        solution("multiply", |board, pins| vec![board.gate(Kind::CONCATENATOR_2, 8, &[pins[0]])]);
    assert_no_repair(&folder(&[("multiply/a", circuit)]), "multiply/a");
}

#[test]
fn a_settings_repair_is_not_shown_while_the_checks_still_fail() {
    let folder = without_comparisons();
    edit(&folder, CPU, |cpu| cpu.components.iter_mut().for_each(|it| it.links.clear()));
    let findings = assert_no_repair(&folder, ".");
    assert_eq!(findings[0]["suspects"][0]["reason"], "it is not linked to main memory");
}

#[test]
fn a_stock_isa_is_never_blamed() {
    let outcome = sample("mistakes/decoder-shifted").run("diagnose .").failure(&["Decoder 3"]);
    assert!(!outcome.stdout.contains("spec.isa"), "{outcome:?}");
}

#[test]
fn a_wire_is_moved_where_removing_it_would_leave_logic_dead() {
    let circuit = |second: usize| {
        let inputs = [("A", 1), ("B", 1), ("C", 1), ("D", 1)];
        component(&inputs, &["X", "Y"], |board, pins| {
            let both = board.gate(Kind::AND, 1, &pins[..2]);
            let either = board.gate(Kind::OR, 1, &[both, pins[2]]);
            let again = board.gate(Kind::AND, 1, &[pins[0], pins[second]]);
            vec![board.gate(Kind::OR, 1, &[either, again]), pins[3]]
        })
    };
    let findings = findings(&folder(&[("a", circuit(3)), ("b", circuit(1))]), "a --like b");
    let remedy = findings[0]["repairs"][0]["remedy"].as_str().unwrap();
    assert!(findings.len() == 1 && remedy.ends_with("instead"), "{findings:#?}");
}

#[test]
fn a_rule_is_in_the_words_of_the_self_test() {
    let page = include_str!("../../../asm/lib/selftest/20_page.asm");
    for (name, rule) in [
        ("zr-unguarded", "zr stays 0."),
        ("immediate-sign-extended", "Bits 15-0 must reach operand B in order, with zeros above."),
        ("time-not-latched", "time_0 reads the low half, and latches the high for time_1."),
    ] {
        assert!(page.contains(rule), "{rule}");
        let line = format!("\nRule: {rule}\n");
        sample(&format!("mistakes/{name}")).run("diagnose .").failure(&[&line]);
    }
}

#[test]
fn a_hint_is_only_the_rule_and_the_custom_component() {
    let cpu = Folder::with(&[]);
    let rule = "add must give A + B, in all 32 bits.";
    let said = cpu.run("diagnose example-mistake --hint").failure(&[]).stdout;
    let direction = "The mistake is likely to be in your component \"ALU\".";
    assert_eq!(said, format!("Rule: {rule}\n{direction}\n"));
    let json = cpu.run("diagnose example-mistake --hint --json").failure(&[]).json();
    let finding = json!({
        "rule": rule, "component": "ALU",
        "symptom": "", "program": [], "table": null, "repairs": [], "suspects": [],
    });
    assert_eq!((&json["findings"], &json["suspects"]), (&json!([finding]), &json!([])));
    assert_eq!(cpu.run("diagnose example-mistake --hint -o r.html").code, Some(2));

    let part = folder(&[("xor_gate/a", gate("xor_gate", Kind::OR, 1))]);
    assert_eq!(
        part.run("diagnose xor_gate/a --hint").failure(&[]).stdout,
        "Rule: The output must be on only when the two inputs differ.\n\
         The mistake is likely to be in the main circuit.\n"
    );
    let right = part.run("diagnose xor_gate/a --level or_gate --hint").success();
    assert!(right.stdout.starts_with("Proved right"), "{right:?}");
}

#[test]
fn a_cpu_that_is_no_symphony_gets_no_verdict() {
    // It adds each word to an accumulator, and sends that out on a word of all ones.
    let mut board = Builder::new();
    let (on, four) = (board.gate(Kind::ON, 1, &[]), board.constant(32, 4));
    let accumulate = |board: &mut Builder, step| {
        let next = board.signal();
        let total = board.gate(Kind::REGISTER, 32, &[on, next]);
        let no_carry = board.signal();
        let sum = board.gate(Kind::ADD, 32, &[no_carry, total, step]);
        board.join(next, sum);
        total
    };
    let counter = accumulate(&mut board, four);
    let ram = Component { memory_size: 1 << 16, ..Component::new(Kind::RAM, 8) };
    let word = board.ram(ram, &[(Component::new(Kind::LOAD_PORT, 32), vec![on, counter])])[0];
    let (total, ones) = (accumulate(&mut board, word), board.constant(32, 0xFFFF_FFFF));
    let sends = board.gate(Kind::EQUAL, 32, &[word, ones]);
    board.add(Component::new(Kind::SWITCHED_OUTPUT, 32), &[sends, total]);
    let outcome = folder(&[("a", board.finish())]).run("diagnose a --json");
    assert_eq!(outcome.failure(&["cannot judge", "another kind of CPU"]).stdout, "");
}

#[test]
fn a_symphony_with_no_labels_that_runs_no_program_is_still_diagnosed() {
    let folder = sample("mistakes/switch-missing");
    for file in [CPU, ALU] {
        edit(&folder, file, |it| it.components.iter_mut().for_each(|it| it.label.clear()));
    }
    assert_eq!(findings(&folder, ".")[0]["suspects"][0]["kind"], "Word XOR");
}

#[test]
#[ignore = "needs the players' saves, in the folder that SYMPHONY_SHARED names"]
fn a_players_mips_gets_no_verdict_without_its_isa() {
    let shared = std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set");
    let (folder, cpu) = (Folder::with(&[]), "schematics/architecture/TCMIPS-LITE");
    crate::stages::copy(&PathBuf::from(shared).join("circuits/tcmips"), folder.0.path());
    fs::remove_file(folder.0.path().join(cpu).join("spec.isa")).unwrap();
    let outcome = folder.run(&format!("diagnose {cpu}"));
    assert_eq!(outcome.failure(&["cannot judge", "another kind of CPU"]).stdout, "");
}
