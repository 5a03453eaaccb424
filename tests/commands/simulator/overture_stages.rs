//! `level` and `diagnose` at Overture's stages.

#[path = "../../../simulator/judge/tests/diagnose/overture/solution.rs"]
mod solution;

use std::fs;
use std::path::PathBuf;

use symphony_circuit::{Circuit, ComponentKind};

use self::solution::{level, solution};
use crate::{Folder, overture};

/// A save with one circuit in `schematics/PLACE`.
fn save(place: &str, circuit: &Circuit) -> Folder {
    let folder = Folder::with(&[]);
    fs::create_dir_all(folder.0.path().join("schematics").join(place)).unwrap();
    folder.write(&format!("schematics/{place}/circuit.data"), circuit.to_bytes());
    // A game whose levels have no programs, so that an installed one is never read.
    fs::create_dir_all(folder.0.path().join("game/campaign/overture_5_conditionals")).unwrap();
    folder
}

fn replaced(mut circuit: Circuit, old: ComponentKind, new: ComponentKind) -> Circuit {
    circuit.components.iter_mut().find(|it| it.kind == old).unwrap().kind = new;
    circuit
}

#[test]
fn each_stage_is_won_by_its_solution() {
    for stage in 1..=5 {
        let place = format!("{}/Default", level(stage).id);
        let folder = save(&place, &solution(stage));
        let json = folder
            .run(&format!("level --circuit schematics/{place} --game-folder game --json"))
            .success()
            .json();
        let program = if stage <= 3 { "game" } else { "ours" };
        assert_eq!([&json["verdict"], &json["program"]], ["pass", program]);
        folder.run(&format!("diagnose schematics/{place}")).success();
    }
}

#[test]
fn a_wrong_gate_loses_and_is_named() {
    let circuit = replaced(solution(2), ComponentKind::WORD_NOR, ComponentKind::WORD_XOR);
    let folder = save("overture_2_alu/A", &circuit);
    // The game's first `nor` is its 15th instruction, while all registers but r3 are 0.
    folder
        .run("level --circuit schematics/overture_2_alu/A --game-folder game")
        .failure(&["In tick 14, `nor` leaves 0 in Reg 3 for 0 and 0; it should be 255."]);
    folder.run("diagnose schematics/overture_2_alu/A -o a.html").failure(&[
        "Likely cause: the Word XOR",
        "nor",
        "Rule: An ALU instruction must work on Reg 1",
    ]);
    assert!(String::from_utf8(folder.read("a.html")).unwrap().contains("<code>nor</code>"));
    let json = folder.run("diagnose schematics/overture_2_alu/A --json").json().to_string();
    assert!(json.contains("it should be 255"), "{json}");
}

#[test]
fn the_levels_own_program_decides_if_the_game_is_there() {
    let circuit = replaced(solution(5), ComponentKind::XOR, ComponentKind::OR);
    let folder = save("overture_5_conditionals/A", &circuit);
    let command = "level --circuit schematics/overture_5_conditionals/A --game-folder game";
    folder.run(command).failure(&["leaves Count at", "Programs of ours"]);

    let own = |name| format!("game/campaign/overture_5_conditionals/{name}");
    folder.write(&own("default.isa"), overture::stock());
    folder.write(&own("new_program.asm"), "imm 9\njnz\n");
    folder
        .run(command)
        .failure(&["In tick 1, `jnz` at address 1 leaves Count at 9", "level's own"]);
    folder.write(&own("new_program.asm"), "mov out, in\njmp\n");
    assert!(folder.run(command).success().stdout.contains("misses a mistake"));
}

#[test]
fn an_architecture_is_diagnosed_by_its_own_isa() {
    let diagnose = |circuit: &Circuit, isa: String| {
        let folder = save("architecture/Mine", circuit);
        folder.write("schematics/architecture/Mine/spec.isa", isa);
        folder.run("diagnose schematics/architecture/Mine")
    };
    assert!(diagnose(&solution(5), overture::stock()).success().stdout.contains("Overture's"));
    let wrong = replaced(solution(5), ComponentKind::WORD_AND, ComponentKind::WORD_OR);
    diagnose(&wrong, overture::stock()).failure(&["`and` leaves", "Word AND"]);
    diagnose(&solution(5), overture::isa("%d(target), %s(source)", "10sssddd")).failure(&["`mov "]);

    let added = diagnose(&solution(5), overture::stock() + "mul\n01000110\n").success();
    assert!(added.stdout.contains("Not checked: `mul`"), "{added:?}");
    // Its author writes the source first, which one field for both operands does not show.
    let source_first = overture::isa("%s(source), %d(source)", "10dddsss");
    diagnose(&solution(5), source_first.replace("in 110", "in 110\nout 110")).success();

    let mut wide = solution(5);
    let registers = wide.components.iter_mut().filter(|it| it.kind == ComponentKind::REGISTER);
    registers.for_each(|it| it.width = Some(16));
    diagnose(&wide, overture::stock()).failure(&["cannot judge", "wider"]);

    let mut unlabelled = solution(5);
    let register = unlabelled.components.iter_mut().find(|it| it.label == "Reg 4").unwrap();
    (register.id, register.label) = (1000, String::new());
    diagnose(&unlabelled, overture::stock()).failure(&["cannot judge", "label that one `Reg 4`"]);
}

#[test]
#[ignore = "needs the players' saves, in the folder that SYMPHONY_SHARED names"]
fn no_players_stage_is_failed_for_its_age() {
    let shared =
        PathBuf::from(std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set"));
    let judge = |owner: &str, place: &str, stage: u8| {
        let mut command = Folder::with(&[]).command("level --json --level");
        command.args([level(stage).id, "--circuit", place]);
        let output = command.current_dir(shared.join("circuits").join(owner).join("schematics"));
        serde_json::from_slice::<serde_json::Value>(&output.output().unwrap().stdout).unwrap()
    };
    for stage in 1..=5 {
        let older = if stage <= 3 { "no longer has" } else { "older build" };
        for (owner, scheme, why) in
            [("converted", "baseline", "missing"), ("mizuchikun", "Default", older)]
        {
            let json = judge(owner, &format!("{}/{scheme}", level(stage).id), stage);
            assert!(json["verdict"] == "not_judged" && json.to_string().contains(why), "{json}");
        }
    }
    let whole = judge("mizuchikun", "architecture/OVERTURE", 5);
    assert!(whole["summary"].as_str().unwrap().starts_with("It is right"), "{whole}");
    // It has no wires.
    assert_eq!(judge("tcmips", "overture_5_conditionals/Default", 5)["verdict"], "fail");
}

#[test]
fn a_trace_on_a_circuit_shows_the_components_that_change() {
    let folder = save("architecture/A", &solution(5));
    folder.write("spec.isa", overture::stock());
    folder.write("a.asm", "imm 5\nmov r1, r0\nmov r2, r0\nadd\n");
    let run = "run a.asm --isa spec.isa --circuit schematics/architecture/A --trace --cycles 4";
    let trace = folder.run(run).success().stdout;
    assert_eq!(
        overture::results(&trace),
        ["Reg 0 = 0x5", "Reg 1 = 0x5", "Reg 2 = 0x5", "Reg 3 = 0xa"]
    );
}

#[test]
fn a_trace_shows_the_words_of_a_register_file_that_no_isa_explains() {
    let folder = crate::stages::sample("unusual/control-rom");
    // `or r2, zr, 0x1234`
    folder.write("a.bin", [0x31, 0x20, 0x12, 0x34]);
    fs::remove_file(folder.0.path().join("schematics/architecture/CPU/spec.isa")).unwrap();
    let trace = folder.run("run a.bin --circuit CPU --save-folder . --trace --cycles 1").success();
    assert!(trace.stdout.contains("Register File[8] = 0x1234"), "{trace:?}");
}
