//! `simulator diagnose`.

use std::fs;
use std::path::PathBuf;

use symphony_circuit::example::Save;
use symphony_circuit::{Circuit, Component, ComponentKind, Point};

use crate::Folder;

const ALU: &str = "schematics/foundry/ALU/circuit.data";

/// A save folder with the bundled CPU under each of these names.
fn save_folder(names: &[&str]) -> Folder {
    let (folder, save) = (Folder::with(&[]), Save::symphony());
    let cpus = names.iter().map(|name| (format!("architecture/{name}"), &save.circuit));
    let customs = save.foundry.iter().map(|(name, bytes)| (format!("foundry/{name}"), bytes));
    for (path, bytes) in cpus.chain(customs) {
        fs::create_dir_all(folder.0.path().join("schematics").join(&path)).unwrap();
        folder.write(&format!("schematics/{path}/circuit.data"), bytes);
    }
    folder
}

/// Gives the adder's id.
fn narrow_the_adder(folder: &Folder) -> i64 {
    let mut alu = Circuit::from_bytes(&folder.read(ALU)).unwrap();
    let adder = alu.components.iter_mut().find(|it| it.kind == ComponentKind::ADD).unwrap();
    adder.width = Some(16);
    let id = adder.id;
    folder.write(ALU, alu.to_bytes());
    id
}

#[test]
fn no_control_character_of_a_save_reaches_the_terminal_the_json_or_the_report() {
    let folder = save_folder(&["Mine"]);
    narrow_the_adder(&folder);
    let (mut alu, text) =
        (Circuit::from_bytes(&folder.read(ALU)).unwrap(), "a\x1b[2J\x07\u{202e}\nb");
    alu.components.iter_mut().for_each(|it| (it.label, it.text) = (text.into(), text.into()));
    alu.wires.iter_mut().for_each(|wire| wire.comment = text.into());
    folder.write(ALU, alu.to_bytes());
    let shown = r"a\u{1b}[2J\u{7}\u{202e} b";
    let said = folder.run("diagnose . -o r.html").failure(&[shown]).stdout;
    for text in [said, String::from_utf8(folder.read("r.html")).unwrap()] {
        assert!(!text.contains(['\x1b', '\x07', '\u{202e}']));
    }
    assert_eq!(folder.run("diagnose . --json").json()["suspects"][0]["label"], shown);
}

#[test]
fn pins_that_touch_with_no_wire_are_judged_as_not_connected() {
    let (folder, file) = (save_folder(&["Mine"]), "schematics/architecture/Mine/circuit.data");
    let mut cpu = Circuit::from_bytes(&folder.read(file)).unwrap();
    let fetch = cpu.components.iter().find(|it| it.label == "Instruction").unwrap();
    let enable = fetch.pin_position(fetch.kind.inputs()[0].offset);
    cpu.wires.retain(|wire| !wire.ends().unwrap().contains(&enable));
    let position = Point::new(enable.x - 1, enable.y);
    cpu.components.push(Component { id: 9999, position, ..Component::new(ComponentKind::ON, 1) });
    folder.write(file, cpu.to_bytes());
    folder.run("diagnose .").failure(&["fails the checks", "enable"]);
}

#[test]
fn a_right_cpu_passes() {
    let folder = save_folder(&["Mine"]);
    let outcome = folder.run("diagnose --save-folder .").success();
    assert!(outcome.stdout.starts_with("Proved right"), "{outcome:?}");
    let json = folder.run("diagnose example --json").success().json();
    assert_eq!((&json["verdict"], &json["suspects"]), (&"pass".into(), &serde_json::json!([])));
}

#[test]
fn the_example_with_a_mistake_has_a_narrow_adder() {
    let outcome = Folder::with(&[]).run("diagnose example-mistake").failure(&["fails the checks"]);
    assert!(!outcome.stderr.contains("Error"), "the command has worked");
    assert!(outcome.stdout.contains("\"ALU\" is 16 bits wide"), "{outcome:?}");
}

#[test]
#[cfg(unix)]
fn links_that_lead_in_a_circle_add_no_circuits() {
    let folder = save_folder(&["Mine"]);
    let architectures = folder.0.path().join("schematics/architecture");
    for name in ["Mine/a", "Mine/b"] {
        std::os::unix::fs::symlink(&architectures, architectures.join(name)).unwrap();
    }
    folder.run("diagnose --save-folder .").success();
}

#[test]
fn several_circuits_are_listed() {
    save_folder(&["Mine", "Older"])
        .run("diagnose --save-folder .")
        .failure(&["\"Mine\"", "\"Older\""]);
}

#[test]
fn a_mistake_is_named_and_drawn_and_the_save_is_left_alone() {
    let folder = save_folder(&["Mine"]);
    let id = narrow_the_adder(&folder);
    let before = folder.read(ALU);
    let phrases = [
        "in your component \"ALU\" is 16 bits wide.",
        "With it set to 32 bits, every check passes.",
    ];
    folder.run("diagnose Mine --save-folder . -o report.html").failure(&phrases);
    let page = String::from_utf8(folder.read("report.html")).unwrap();
    assert!(page.contains("is 16 bits wide") && !page.contains("http"));

    let json = folder.run("diagnose schematics/architecture/Mine --json").failure(&[]).json();
    assert_eq!(json["verdict"], "fail");
    assert_eq!(json["suspects"][0]["id"], id.to_string());
    folder.run(&format!("diagnose Mine --save-folder . -o {ALU}")).failure(&["a file of a save"]);
    assert_eq!(folder.read(ALU), before);
}

#[test]
fn another_instruction_set_is_not_judged() {
    let folder = save_folder(&["Mine"]);
    folder.write("schematics/architecture/Mine/spec.isa", "[instructions]\n\nhalt\n11111111\n");
    let outcome = folder.run("diagnose --save-folder . --json").failure(&["cannot judge `Mine`"]);
    assert_eq!(outcome.stdout, "");
}

#[test]
#[ignore = "needs the players' saves, in the folder that SYMPHONY_SHARED names"]
fn a_players_isa_is_found_to_be_the_culprit() {
    let shared =
        PathBuf::from(std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set"));
    let diagnose = |save: &str| {
        let mut command = Folder::with(&[]).command("diagnose");
        let output = command.current_dir(shared.join("circuits")).arg(save).output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let (code, said) = diagnose("asymphony");
    let cause = "spec.isa gives `cmp` with an immediate op 10, while the circuit compares on op 13";
    assert!(
        code == Some(1) && said.contains(cause) && said.contains("every check passes"),
        "{said}"
    );
    assert_eq!(diagnose("asymphony-stock").0, Some(0));
}
