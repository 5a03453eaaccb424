//! How `level` and `diagnose` find a level and its solutions, and `simulator level --all`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;
use symphony_circuit::build::Builder;
use symphony_circuit::{Circuit, Component, ComponentKind, Point, Wire};
use symphony_judge::campaign::Level;

use crate::Folder;

const AND: ComponentKind = ComponentKind::AND;
const OR: ComponentKind = ComponentKind::OR;

/// One gate between the pins of the level "AND Gate", which are left out as in a converted save.
fn bare(kind: ComponentKind) -> Circuit {
    let wires = [[(-13, -1), (-1, -1)], [(-13, 1), (-1, 1)], [(2, 0), (12, 0)]];
    let wire = |ends: [(i16, i16); 2]| Wire {
        points: ends.map(|(x, y)| Point::new(x, y))[..].into(),
        ..Wire::default()
    };
    let components = vec![Component { id: 7, ..Component::new(kind, 1) }];
    Circuit { components, wires: wires.map(wire).into(), ..Circuit::default() }
}

/// The same with those pins.
fn gate(kind: ComponentKind) -> Vec<u8> {
    let mut circuit = bare(kind);
    circuit.components.extend(Level::find("and_gate").unwrap().locked());
    circuit.to_bytes()
}

fn inverter(id: i64) -> Vec<u8> {
    let mut builder = Builder::custom(id);
    let input = builder.input("Input", 1);
    let inverted = builder.gate(ComponentKind::NOT, 1, &[input]);
    builder.output("Output", 1, inverted);
    builder.finish().to_bytes()
}

fn save_folder(circuits: &[(&str, Vec<u8>)]) -> Folder {
    let folder = Folder::with(&[]);
    for (path, bytes) in circuits {
        fs::create_dir_all(folder.0.path().join("schematics").join(path)).unwrap();
        folder.write(&format!("schematics/{path}/circuit.data"), bytes);
    }
    folder
}

/// The verdict of each solution that `--all --json` has listed.
fn verdicts(report: &Value) -> BTreeMap<&str, &str> {
    let rows = report["solutions"].as_array().unwrap().iter();
    rows.map(|it| (it["solution"].as_str().unwrap(), it["verdict"].as_str().unwrap())).collect()
}

#[test]
fn a_level_goes_by_its_id_or_its_title_in_any_case() {
    let folder = save_folder(&[("and_gate/Default", gate(AND))]);
    for (name, id) in [
        ("AND_GATE", "and_gate"),
        ("adding bytes", "byte_adder"),
        ("Io", "symphony_8_io_devices"),
        ("IO Devices", "symphony_8_io_devices"),
    ] {
        let mut command = folder.command("level --circuit schematics/and_gate/Default --json");
        let output = command.args(["--level", name]).output().unwrap();
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["level"], id, "{name}");
    }
    let output = folder.command("level --level").arg("Instruction Decoder").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("`overture_decoder` or `symphony_decoder`"), "{said}");
}

#[test]
fn what_cannot_be_judged_is_said_and_is_not_lost() {
    let folder = save_folder(&[("later_level/Default", gate(AND)), ("foundry/Not", inverter(1))]);
    for command in ["level", "diagnose example"] {
        folder.run(&format!("{command} --level byte_addr")).failure(&["unknown", "`byte_adder`"]);
        folder.run(&format!("{command} --level hex_racer")).failure(&["nothing to simulate"]);
    }
    assert_eq!(folder.run("level --level hex_racer --json").json()["verdict"], "not_judged");
    for command in ["level --circuit", "diagnose"] {
        let run = |name| folder.run(&format!("{command} {name} --save-folder ."));
        run("later_level").failure(&["`later_level` is unknown"]);
        let outcome = run("Not").failure(&["--level LEVEL"]);
        assert!(!format!("{outcome:?}").contains("lost"), "{outcome:?}");
    }
}

#[test]
fn a_circuit_is_judged_at_the_level_in_whose_folder_it_lies() {
    let folder = save_folder(&[("and_gate/Right", gate(AND)), ("and_gate/Wrong", gate(OR))]);
    for command in ["level --circuit", "diagnose"] {
        folder.run(&format!("{command} schematics/and_gate/Right")).success();
        folder.run(&format!("{command} AND_GATE/right --save-folder .")).success();
        let wrong = format!("{command} and_gate/Wrong --save-folder . --json");
        assert_eq!(folder.run(&wrong).failure(&[]).json()["verdict"], "fail");
        folder.run(&format!("{wrong} --level or_gate")).success();
    }
}

#[test]
fn a_level_stands_for_the_scheme_that_is_chosen_in_the_game() {
    let folder = save_folder(&[("and_gate/a,b", gate(AND)), ("and_gate/Default", gate(OR))]);
    for command in [
        "diagnose and_gate",
        "diagnose --level and_gate",
        "level and_gate",
        "level --level and_gate",
    ] {
        let run = |levels: &str| {
            folder.write("levels.txt", levels);
            folder.run(&format!("{command} --save-folder ."))
        };
        run("").failure(&["\"and_gate/a,b\"", "\"and_gate/Default\""]);
        run("\"and_gate_3\",true,\"Default\",\r\n\"and_gate\",true,\"a,b\",2&2&1|\r\n").success();
        run("\"and_gate\",false,\"Default\",\n").failure(&["Output"]);
    }
    folder
        .run("diagnose or_gate --save-folder .")
        .failure(&["no solution of the level \"OR Gate\""]);
}

#[test]
fn a_custom_component_goes_by_its_name() {
    let names = ["foundry/gates/Not", "foundry/a/Twin", "foundry/b/Twin", "foundry/Counter"];
    let folder = save_folder(&Vec::from_iter((1..).zip(names).map(|(id, it)| (it, inverter(id)))));
    let run = |name| folder.run(&format!("diagnose {name} --level not_gate --save-folder ."));
    for name in ["not", "gates/Not", "foundry/gates/Not", "a/Twin", "Counter"] {
        run(name).success();
    }
    run("Twin").failure(&["\"a/Twin\"", "\"b/Twin\""]);
    run("counter").failure(&["no solution of the level \"Counter\""]);
}

#[test]
fn locked_components_are_put_into_a_save_that_has_none() {
    let circuits = [("and_gate/Right", bare(AND)), ("and_gate/Wrong", bare(OR))];
    let folder = save_folder(&circuits.map(|(path, circuit)| (path, circuit.to_bytes())));
    folder.run("level --circuit schematics/and_gate/Right").success();
    folder.run("diagnose schematics/and_gate/Wrong").failure(&["the OR at (0, 0)"]);
}

#[test]
fn all_solutions_are_listed_and_a_broken_file_stops_nothing() {
    let folder = save_folder(&[
        ("and_gate/Broken", gate(AND)[..9].to_vec()),
        ("and_gate/Default", gate(AND)),
        ("or_gate/Default", gate(AND)),
        ("later_level/Default", gate(AND)),
        ("foundry/Not", inverter(1)),
    ]);
    let report = folder.run("level --all --json --save-folder .").failure(&[]).json();
    let expected = [
        ("and_gate/Broken", "not_judged"),
        ("and_gate/Default", "pass"),
        ("or_gate/Default", "fail"),
        ("later_level/Default", "not_judged"),
    ];
    assert_eq!(verdicts(&report), expected.into());
    let text = folder.run("level --all --save-folder .").failure(&["1 won, 1 lost, 2 not"]).stdout;
    let names = text.lines().map_while(|line| line.split_whitespace().next());
    assert!(names.eq(expected.map(|(name, _)| name)), "{text}");

    fs::remove_dir_all(folder.0.path().join("schematics/or_gate")).unwrap();
    folder.run("level --all --save-folder .").success();
}

#[test]
#[ignore = "needs the players' saves, in the folder that SYMPHONY_SHARED names"]
fn the_players_solutions_that_are_known_to_be_right_win() {
    let root = PathBuf::from(env::var_os("SYMPHONY_SHARED").unwrap()).join("circuits");
    let (index, folder) = (fs::read_to_string(root.join("index.tsv")).unwrap(), Folder::with(&[]));
    let right = index.lines().filter_map(|row| row.strip_suffix("\ttruth table ok"));
    let right: Vec<_> = right.filter_map(|row| row.split_once("/circuit.data")).collect();
    let mut checked = 0;
    for save in ["mizuchikun", "converted"] {
        let mut command = folder.command("level --all --json --save-folder");
        let output = command.arg(root.join(save)).output().unwrap();
        let report = serde_json::from_slice(&output.stdout).unwrap();
        let (verdicts, prefix) = (verdicts(&report), format!("{save}/schematics/"));
        for name in right.iter().filter_map(|(path, _)| path.strip_prefix(&prefix)) {
            // That level is a quiz on a gate that it hands out.
            let expected = if name.starts_with("nand_gate/") { "not_judged" } else { "pass" };
            assert_eq!(verdicts[name], expected, "{save}: {name}");
            checked += 1;
        }
    }
    assert_eq!((checked, right.len()), (68, 68));
}
