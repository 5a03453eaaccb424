//! The programming levels: `level`, `debug`, `profile` and `diagnose` with `--level`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};
use symphony_circuit::build::Builder;
use symphony_circuit::{ChosenProgram, Circuit, Component, ComponentKind, InitialData, example};
use symphony_judge::campaign::Level;

use crate::{Folder, Outcome, overture};

const SYMPHONY: &str = "symphony";
const OVERTURE: &str = "overture";
/// The first test of `sort`, from a model of the game's random numbers that is not this one.
const UNSORTED: [u32; 16] =
    [209, 66, 151, 119, 84, 21, 226, 74, 204, 206, 126, 199, 45, 74, 49, 201];

/// Our solution of a level.
fn solution(cpu: &str, level: &str) -> String {
    let name = if level.ends_with("_programming") { "add_five" } else { level };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/programs").join(cpu);
    fs::read_to_string(folder.join(name).with_extension("asm")).unwrap()
}

/// That with a mistake: `right`, which occurs in it, is replaced once.
fn mistaken(cpu: &str, level: &str, right: &str, wrong: &str) -> String {
    let source = solution(cpu, level);
    assert!(source.contains(right), "no `{right}` in {cpu}'s {level}");
    source.replacen(right, wrong, 1)
}

fn play(cpu: &str, level: &str, source: &str, options: &str) -> Outcome {
    let folder = Folder::with(&[("a.asm", source), ("spec.isa", &overture::stock())]);
    let isa = if cpu == OVERTURE { "--isa spec.isa" } else { "" };
    folder.run(&format!("level a.asm --level {level} {isa} {options}"))
}

fn debug(source: &str, level: &str, commands: &str) -> String {
    let folder = Folder::with(&[("a.asm", source), ("commands", commands)]);
    folder.run(&format!("debug a.asm --level {level} -x commands")).success().stdout
}

#[track_caller]
fn assert_has(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|it| assert!(text.contains(it), "no `{it}` in:\n{text}"));
}

/// A save whose architecture "Mine" is `circuit`, with these files in its folder.
fn save_folder(circuit: &Circuit, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[]);
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.0.path().join("schematics").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    write("architecture/Mine/circuit.data", &circuit.to_bytes());
    for (name, bytes) in example::Save::symphony().foundry {
        write(&format!("foundry/{name}/circuit.data"), &bytes);
    }
    files
        .iter()
        .for_each(|(name, text)| write(&format!("architecture/Mine/{name}"), text.as_bytes()));
    folder
}

/// The built-in Symphony, with its main memory changed.
fn symphony_with(change: impl Fn(&mut Component)) -> Circuit {
    let mut circuit = example::symphony().0;
    circuit.components.iter_mut().filter(|it| it.label == "Main Memory").for_each(change);
    circuit
}

#[test]
fn a_right_program_wins_every_level_in_the_ticks_that_it_should() {
    // The ticks are those of the slowest test, counted from the source. Where they depend on the
    // random numbers, they come from a model of the level that is not this one.
    for (cpu, level, tests, ticks) in [
        (SYMPHONY, "binary_programming", 251, Some(3)),
        (SYMPHONY, "assembly_programming", 251, Some(3)),
        (SYMPHONY, "circumference", 256, Some(5)),
        (SYMPHONY, "conditional_jumps", 256, Some(255 * 4 + 1)),
        (SYMPHONY, "binary_search", 256, Some(1 + 8 * 8 + 3)),
        (SYMPHONY, "mod_4", 256, Some(3)),
        (SYMPHONY, "maze", 8, None),
        (SYMPHONY, "symphony_10_stack", 1, Some(13_107)),
        (SYMPHONY, "nim", 64, Some(3 * 5 - 1)),
        (SYMPHONY, "rng", 256, Some(1 + 65 * 8 - 1)),
        (SYMPHONY, "capitalize", 3, Some(1 + 102 * 7 + 3)),
        (SYMPHONY, "sort", 64, Some(1740)),
        // Five discs, less the returns that would follow the last output.
        (SYMPHONY, "tower", 64, Some(4 + 5 + (50 * 16 - 41) - (3 + 4 * 7))),
        (OVERTURE, "binary_programming", 251, Some(5)),
        (OVERTURE, "assembly_programming", 251, Some(5)),
        (OVERTURE, "circumference", 256, Some(9)),
        (OVERTURE, "conditional_jumps", 256, Some(255 * 11 + 1)),
        (OVERTURE, "binary_search", 256, None),
        (OVERTURE, "mod_4", 256, Some(5)),
        (OVERTURE, "maze", 8, None),
    ] {
        let report = play(cpu, level, &solution(cpu, level), "--json").success().json();
        assert_eq!(
            (&report["verdict"], &report["tests"]),
            (&json!("pass"), &json!(tests)),
            "{level}"
        );
        assert!(ticks.is_none_or(|ticks| report["ticks"] == ticks), "{cpu}: {report:#}");
        let is_hedged = report["notes"].to_string().contains("likely, not certain");
        assert_eq!(is_hedged, ["maze", "capitalize"].contains(&level), "{level}");
    }
}

#[test]
fn every_engine_and_a_circuit_take_the_same_ticks() {
    for (level, ticks) in [("symphony_10_stack", 13_107), ("nim", 14)] {
        for options in
            ["--engine interpreter", "--circuit example", "--circuit example --engine interpreter"]
        {
            let outcome =
                play(SYMPHONY, level, &solution(SYMPHONY, level), &format!("{options} --json"));
            assert_eq!(outcome.success().json()["ticks"], ticks, "{level} with {options}");
        }
    }
}

#[test]
fn a_wrong_output_loses_and_its_line_is_named() {
    #[rustfmt::skip]
    let mistakes = [
        (SYMPHONY, "binary_programming", "r1, 5", "r1, 4", "out r1", "sent 172, but the level expects 173"),
        (SYMPHONY, "assembly_programming", "add r1", "or r1", "out r1", "test 2 of 251 fails in tick 2"),
        (SYMPHONY, "circumference", "r1, 2", "r1, 1", "out r1", "sent 32, but the level expects 48"),
        (SYMPHONY, "conditional_jumps", "jne next", "ja next", "out r2", "but it must read 57 first"),
        (SYMPHONY, "conditional_jumps", "r2, 1", "r2, 2", "out r2", "sent 114, but the level expects 57"),
        (SYMPHONY, "mod_4", "r1, 3", "r1, 1", "out r1", "sent 0, but the level expects 2"),
        (SYMPHONY, "mod_4", "in r1", "mov r1, 1", "out r1", "after reading 0 inputs"),
        (SYMPHONY, "symphony_10_stack", "pop r2", "load_32 r2, [sp]", "out r2", "but the level expects"),
        (SYMPHONY, "symphony_10_stack", "push r1", "out r1", "out r1", "no pop has asked"),
        (SYMPHONY, "symphony_10_stack", "out r2", "nop", "in r1", "read a second pop"),
        (SYMPHONY, "nim", "r1, 1", "r1, 0", "out r1", "sent 0, but it must take 1, 2 or 3"),
        (SYMPHONY, "nim", "out r1", "out 1", "out 1", "the opponent left it the last card"),
        (SYMPHONY, "rng", "lsr r2, r1, 13", "asr r2, r1, 13", "out r1", "but the level expects"),
        (SYMPHONY, "rng", "jmp next", "jmp 0", "out r1", "fails in tick 16"),
        (SYMPHONY, "capitalize", "mov r3, 32", "nop", "out r2", "sent 97 ('a'), but the level expects 65 ('A')"),
        (SYMPHONY, "capitalize", "r3, r3, 32", "r3, r3, 0", "out r2", "expects 87 ('W')"),
        (SYMPHONY, "sort", "add r2, r2, 1", "mov r2, 1", "out r3", "sent 84, but the level expects 74"),
        (SYMPHONY, "sort", "mov r4, 16", "mov r4, 15", "out r3", "sent 204, but the level expects 201"),
        (SYMPHONY, "tower", "mov r3, r4", "nop", "out MAGNET                  ; drop", "disc 2 on the smaller disc 1"),
        (OVERTURE, "binary_programming", "add", "sub", "mov out, r3", "sent 163, but the level expects 173"),
        (OVERTURE, "assembly_programming", "imm 5", "imm 6", "mov out, r3", "sent 174"),
        (OVERTURE, "circumference", "mov r1, r3", "nop", "mov out, r3", "sent 32, but the level expects 48"),
        (OVERTURE, "conditional_jumps", "jnz", "jz", "mov out, r4", "after reading 1 input,"),
        (OVERTURE, "mod_4", "    and", "    or", "mov out, r3", "sent 211, but the level expects 1"),
    ];
    for (cpu, level, right, wrong, line, message) in mistakes {
        let source = mistaken(cpu, level, right, wrong);
        let report = play(cpu, level, &source, "--json").failure(&[message]).json();
        let number = 1 + source.lines().position(|it| it.trim() == line).unwrap();
        assert_eq!(report["verdict"], "fail", "{level} with `{wrong}`");
        assert_eq!(report["failure"]["source"], format!("a.asm:{number}"), "{report:#}");
    }
}

#[test]
fn a_loss_shows_the_input_what_was_sent_and_what_was_expected() {
    let source = mistaken(SYMPHONY, "sort", "add r2, r2, 1", "mov r2, 1");
    let input = format!("Input:    {}\n", UNSORTED.map(|it| it.to_string()).join(", "));
    let lists = ["Sent:     21, 45, 49, 66, 74, 84\n", "Expected: 21, 45, 49, 66, 74, 74\n"];
    for options in ["", "--circuit example"] {
        let outcome = play(SYMPHONY, "sort", &source, options);
        let outcome = outcome.failure(&[&input, lists[0], lists[1], "a.asm:23", "out r3"]);
        assert_eq!(outcome.stdout.contains("loses on an ideal CPU too"), !options.is_empty());
    }
    let failure = play(SYMPHONY, "sort", &source, "--json").json()["failure"].take();
    let found = ["test", "input", "found", "expected"].map(|key| &failure[key]);
    assert_eq!(json!(found), json!([1, UNSORTED, 84, 74]));
    assert_ne!(
        play(SYMPHONY, "sort", &source, "--json --seed 1").json()["failure"]["input"],
        json!(UNSORTED)
    );
}

#[test]
fn the_tests_have_the_games_inputs_and_miss_none_where_there_are_few() {
    // The first seed, as a player worked it out from the game in Cong0707/turing-complete.
    let report = play(SYMPHONY, "rng", "out 0", "--json").json();
    assert_eq!(report["failure"]["input"], json!([0x1265_BF04]));
    let ends = [("binary_programming", [0, 250]), ("circumference", [1, 41]), ("mod_4", [0, 255])];
    for (level, input) in ends.into_iter().flat_map(|(level, ends)| ends.map(|it| (level, it))) {
        let stop = format!("in r1\ncmp r1, {input}\nstop: je stop");
        let report = play(
            SYMPHONY,
            level,
            &mistaken(SYMPHONY, level, "in r1", &stop),
            "--json --max-ticks 99",
        )
        .json();
        assert_eq!(report["failure"]["input"], json!([input]), "{level}");
    }
}

#[test]
fn nim_and_the_tower_are_drawn() {
    play(SYMPHONY, "nim", "next: out 1\njmp next", "")
        .failure(&["12 cards: the program takes 1, the opponent 2. Taking 3 would win."]);
    // The first test has four discs on peg 1, to go to peg 2.
    let source = "out 1\nout 5\nout 7\nout 0\nout 5\nout 1\nout 5\nout 0\nout 5";
    play(SYMPHONY, "tower", source, "").failure(&[
        "Peg 0:    |1 ---------- spare\nPeg 1:    |4 3 -------- source\nPeg 2:    |------------ destination\n",
        "over peg 0, holding disc 2",
        "Sending 7 does nothing",
        "a.asm:9",
    ]);
}

#[test]
fn mod_4_must_be_answered_by_tick_8() {
    let after = |nops| mistaken(SYMPHONY, "mod_4", "out r1", &("nop\n".repeat(nops) + "out r1"));
    play(SYMPHONY, "mod_4", &after(6), "").success();
    let late = play(SYMPHONY, "mod_4", &after(7), "").failure(&["tick 9", "must do so by tick 8"]);
    assert!(!late.stdout.contains("limit is ours"));
}

#[test]
fn a_program_that_never_finishes_is_told_so() {
    for (cpu, level, right, wrong, state) in [
        (SYMPHONY, "binary_search", "je too_low", "jne too_low", "Code:     from"),
        (SYMPHONY, "maze", "out LEFT", "nop", "#E#######################"),
        (SYMPHONY, "maze", "RIGHT = 2", "RIGHT = 3", "Sending 3 does nothing"),
        (OVERTURE, "binary_search", "imm 1\n", "imm 2\n", "Code:"),
        (OVERTURE, "maze", "    jz", "    jnz", "The arrow is the robot"),
    ] {
        play(cpu, level, &mistaken(cpu, level, right, wrong), "--max-ticks 5000").failure(&[
            "is not finished after 5,000 ticks",
            "That limit is ours",
            state,
        ]);
    }
    play(SYMPHONY, "sort", "spin: add r1, r1, 1\njmp spin", "")
        .failure(&["after 10,000,000 ticks, and the program has sent nothing"]);
    play(SYMPHONY, "sort", "in r1\nend: jmp end", "").failure(&[
        "never finished",
        "jump to itself",
        "a.asm:2",
    ]);
    let source = mistaken(SYMPHONY, "nim", "jmp turn", "");
    play(SYMPHONY, "nim", &source, "").failure(&["never finished", "empty memory", "a.asm:6"]);
    // The limit holds for each test, and its last tick counts.
    play(SYMPHONY, "nim", &solution(SYMPHONY, "nim"), "--max-ticks 14").success();
    play(SYMPHONY, "nim", &solution(SYMPHONY, "nim"), "--max-ticks 13")
        .failure(&["after 13 ticks"]);
}

#[test]
fn a_circuit_with_no_program_can_win_or_lose() {
    let masking = |mask| {
        let mut b = Builder::new();
        let (on, mask) = (b.gate(ComponentKind::ON, 1, &[]), b.constant(8, mask));
        let input = b.gate(ComponentKind::SWITCHED_INPUT, 8, &[on]);
        let low = b.gate(ComponentKind::WORD_AND, 8, &[input, mask]);
        b.add(Component::new(ComponentKind::SWITCHED_OUTPUT, 8), &[on, low]);
        save_folder(&b.finish(), &[])
            .run("level --circuit Mine --level mod_4 --save-folder . --json")
    };
    assert_eq!(masking(3).success().json()["ticks"], 1);
    let report = masking(1).failure(&["sent 0, but the level expects 2"]).json();
    assert_eq!((&report["verdict"], &report["failure"]["source"]), (&json!("fail"), &Value::Null));
}

#[test]
fn a_circuit_is_blamed_if_its_program_wins_on_an_ideal_cpu() {
    // Its adder has 16 bits, so the first `pop` loses the high bits of `sp`.
    let source = solution(SYMPHONY, "symphony_10_stack");
    play(SYMPHONY, "symphony_10_stack", &source, "--circuit example-mistake")
        .failure(&["On an ideal CPU the same program wins"]);
}

#[test]
fn with_no_program_named_it_is_the_saves_own_for_that_level() {
    let (right, wrong) = (solution(SYMPHONY, "nim"), "out 4");
    let files =
        [("nim/new_program.asm", wrong), ("nim/mine.asm", &right), ("sandbox/a.asm", wrong)];
    let choose = |level: &str, path: &str| ChosenProgram { level: level.into(), path: path.into() };
    let chosen =
        [choose("campaign/sandbox", "sandbox/a.asm"), choose("campaign/nim", "nim\\mine.asm")];
    // An older save does not say that its RAM starts with a program.
    for initial_data in [InitialData::Assembler, InitialData::Zeros] {
        let circuit =
            symphony_with(|ram| (ram.programs, ram.initial_data) = (chosen.to_vec(), initial_data));
        let folder = save_folder(&circuit, &files);
        assert_has(
            &folder.run("level --level nim --save-folder .").success().stdout,
            &["is won", "mine.asm"],
        );
        folder
            .run("level --circuit Mine --level sort --save-folder .")
            .failure(&["no program of `Mine` for the level `sort`"]);
    }

    let folder = save_folder(&symphony_with(|_| ()), &files);
    folder.write("commands", "run");
    folder.run("level --level nim --save-folder .").failure(&["sent 4", "new_program.asm:1"]);
    folder.run("profile --level nim --save-folder .").failure(&["sent 4"]);
    assert_has(
        &folder.run("debug --level nim --save-folder . -x commands").success().stdout,
        &["sent 4"],
    );
    folder.run("diagnose nim --save-folder .").failure(&[
        "sent 4",
        "new_program.asm:1",
        "`simulator diagnose \"Mine\"`",
    ]);

    // If every RAM starts empty, the circuit may need no program.
    let mut circuit = example::symphony().0;
    circuit
        .components
        .iter_mut()
        .for_each(|it| (it.programs, it.initial_data) = Default::default());
    let folder = save_folder(&circuit, &[]);
    let outcome =
        folder.run("level --circuit Mine --level nim --save-folder . --json --max-ticks 99");
    assert_eq!(outcome.failure(&["has no program for this level"]).json()["verdict"], "not_judged");
}

#[test]
fn an_overtures_program_without_its_isa_is_told_what_is_missing() {
    play(SYMPHONY, "maze", &solution(OVERTURE, "maze"), "")
        .failure(&["give its spec.isa with `--isa`"]);
    assert!(!play(SYMPHONY, "sort", "imm 1", "").failure(&["imm"]).stderr.contains("Overture"));
}

#[test]
fn a_circuit_with_other_pins_is_not_judged() {
    let circuit =
        Circuit { components: Level::find("byte_not").unwrap().locked(), ..Circuit::default() };
    let outcome =
        save_folder(&circuit, &[]).run("level --circuit Mine --level mod_4 --save-folder . --json");
    assert_eq!(outcome.failure(&["older build"]).json()["verdict"], "not_judged");
}

#[test]
fn diagnose_takes_a_program_too() {
    let folder = Folder::with_program("out 4");
    folder.run("diagnose a.asm --level nim").failure(&["sent 4", "a.asm:1", "simulator debug"]);
}

#[test]
fn the_debugger_stops_before_the_wrong_output_in_the_test_that_fails() {
    // `or` adds 5 to 168, but not to the second test's 124.
    let source = mistaken(SYMPHONY, "binary_programming", "add r1", "or r1");
    let commands =
        "run\nassert r1 == 125\nback\nassert r1 == 124\nrun\nset r1 = 129\nrun\nassert r1 == 37";
    let said = debug(&source, "binary_programming", commands);
    assert_has(
        &said,
        &["Test 2 of 251 fails, so this is its start", "cycle 2, ", "a.asm:4: out r1"],
    );
    assert_eq!(said.matches("test 2 of 251 fails in tick 2: the program sent 125").count(), 2);
    assert_has(&said, &["Reset: test 3 of 251 begins", "test 4 of 251 fails"]);

    let source = mistaken(SYMPHONY, "symphony_10_stack", "out r2", "nop");
    assert_has(
        &debug(&source, "symphony_10_stack", "run"),
        &["read a second pop", "a.asm:4: in r1"],
    );
}

#[test]
fn going_back_takes_the_level_back_too() {
    for level in ["maze", "symphony_10_stack", "nim", "binary_search"] {
        let look = "level\nregisters\n";
        let last_look = |commands: &str| {
            let said =
                debug(&solution(SYMPHONY, level), level, &format!("{commands}\nprint 1\n{look}"));
            said.split_once("1 = 1").unwrap().1.to_owned()
        };
        assert_eq!(last_look("goto 701"), last_look("run\ngoto 600\ngoto 701"), "{level}");
    }
    let said = debug(&solution(SYMPHONY, "nim"), "nim", "run\nbacki 3\nrun");
    assert_eq!(said.matches("Stopped: the level is won").count(), 2);
}

#[test]
fn the_profile_covers_all_the_tests() {
    let folder = Folder::with(&[("a.asm", &solution(SYMPHONY, "nim")), ("b.asm", "out 4")]);
    let report = folder.run("profile a.asm --level nim --json").success().json();
    assert_eq!((&report["cycles"], &report["verdict"]), (&json!(64 * 14), &json!("pass")));
    let lines = report["work"]["lines"].as_array().unwrap().iter();
    let cycles: Vec<_> = lines.map(|line| line["cycles"].as_u64().unwrap() / 64).collect();
    assert_eq!(cycles, [3, 3, 3, 3, 2]);
    folder.run("profile b.asm --level nim").failure(&["Whole run: 1 cycles", "sent 4", "b.asm:1"]);
    folder.run("profile a.asm --level byte_adder").failure(&["no programming level"]);
    assert_eq!(folder.run("debug a.asm --level nim --input a.asm").code, Some(2));
}

#[test]
#[ignore = "needs the players' saves, in the folder that SYMPHONY_SHARED names"]
fn a_players_overture_wins_its_levels() {
    let save = PathBuf::from(env::var_os("SYMPHONY_SHARED").unwrap()).join("circuits/mizuchikun");
    // Its ISA is in the older syntax, with no size for the immediate and bare descriptions.
    let isa = fs::read_to_string(save.join("schematics/architecture/OVERTURE/spec.isa")).unwrap();
    let isa = isa.lines().filter(|line| !line.trim_end().ends_with('.')).collect::<Vec<_>>();
    let isa = isa.join("\n").replace("(immediate", ":U6(immediate");
    for level in ["circumference", "conditional_jumps", "binary_search", "mod_4", "maze"] {
        let source = solution(OVERTURE, level);
        let ideal = play(OVERTURE, level, &source, "--json").success().json();
        let folder = Folder::with(&[("a.asm", &source), ("spec.isa", &isa)]);
        let mut command = folder.command(&format!(
            "level a.asm --level {level} --json --circuit OVERTURE --isa spec.isa"
        ));
        let output = command.arg("--save-folder").arg(&save).output().unwrap();
        let real: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            (&real["verdict"], &real["total_ticks"]),
            (&ideal["verdict"], &ideal["total_ticks"]),
            "{level}"
        );
    }
}
