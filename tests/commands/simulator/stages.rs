//! `level` and `diagnose` at Symphony's stages, and on a Symphony that is half built.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::json;
use symphony_circuit::Circuit;

use crate::Folder;

const CPU: &str = "schematics/architecture/CPU";
const ISA: &str = "schematics/architecture/CPU/spec.isa";
const ALIASES: &str = "
mov %a(register), %b:U16(immediate)
00110001 aaaa0000 bbbbbbbb bbbbbbbb

neg %a(register), %b(register)
00100101 aaaa0000 0000bbbb 00000000

not %a(register), %b(register)
00100011 aaaa0000 0000bbbb 00000000
";
const FUNCTIONS: &str = "
call %a(label)
00000111 11110000 00000000 00000000 00110100 11111111 00000000 00010100 00110101 11101110 \
00000000 00000100 01100110 00001111 00001110 00000000 01011000 00001111 aaaaaaaa aaaaaaaa

ret
01100010 11110000 00001110 00000000 00110100 11101110 00000000 00000100 01001000 00001111 \
00001111 00000000
";

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else {
            fs::write(to, fs::read(from).unwrap()).unwrap();
        }
    }
}

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples")
}

/// A copy of a sample's save folder.
pub fn sample(name: &str) -> Folder {
    let folder = Folder::with(&[]);
    copy(&samples().join(name), folder.0.path());
    folder
}

/// The sample's `spec.isa` with no instructions but these, and then `more`.
fn keep(folder: &Folder, is_kept: impl Fn(&str) -> bool, more: &str) {
    let text = String::from_utf8(folder.read(ISA)).unwrap();
    let (head, forms) = text.split_once("[instructions]").unwrap();
    let forms = forms.split("\n\n").filter(|it| it.split_whitespace().next().is_some_and(&is_kept));
    let forms = forms.collect::<Vec<_>>().join("\n\n");
    folder.write(ISA, format!("{head}[instructions]\n\n{forms}\n{more}"));
}

/// A right CPU whose ISA has these in place of the stock aliases.
fn with_aliases(aliases: &str) -> Folder {
    let folder = sample("unusual/wrong-rol");
    let stock = ["mov", "neg", "not", "push", "pop", "call", "ret", "rol", "ror"];
    keep(&folder, |name| !stock.contains(&name), aliases);
    folder
}

/// Makes `game` an install folder in which a level has this program, and the CPU's ISA.
fn install(folder: &Folder, level: &str, program: &str) {
    fs::create_dir_all(folder.0.path().join("game/campaign").join(level)).unwrap();
    folder.write(&format!("game/campaign/{level}/new_program.asm"), program);
    folder.write(&format!("game/campaign/{level}/default.isa"), folder.read(ISA));
}

fn level(folder: &Folder, level: &str, more: &str) -> crate::Outcome {
    folder.run(&format!("level --circuit {CPU} --level {level} {more}"))
}

#[test]
fn a_half_built_cpu_wins_the_stages_that_it_has_reached() {
    let folder = sample("unusual/half-built");
    for (stage, ticks) in [("symphony_1_nand", 1002), ("symphony_4_immediates", 4097)] {
        let json = level(&folder, stage, "--json").success().json();
        assert_eq!((&json["ticks"], &json["program"]), (&json!(ticks), &json!("ours")));
        folder.run(&format!("diagnose {CPU} --level {stage}")).success();
    }
    level(&folder, "symphony_5_jumps", "").failure(&["the program counter is", "one of ours"]);
    let outcome = folder.run(&format!("diagnose {CPU} --level symphony_5_jumps --json"));
    let json = outcome.failure(&["the level needs more. Not built yet: jumps."]).json();
    assert_eq!((&json["suspects"], &json["not_built"][0]), (&json!([]), &json!("jmp")));
}

#[test]
fn a_solution_is_judged_at_the_stage_of_its_folder() {
    let folder = sample("unusual/zr-masked-on-read");
    copy(&folder.0.path().join(CPU), &folder.0.path().join("schematics/symphony_1_nand/Mine"));
    let scheme = "schematics/symphony_1_nand/Mine";
    folder.run(&format!("level --circuit {scheme}")).failure(&["register zr is 0xffffffff"]);
    let outcome = folder.run(&format!("diagnose {scheme} --json")).failure(&["should always be 0"]);
    let json = outcome.json();
    let program = json["findings"][0]["program"].as_array().unwrap();
    assert!(program.iter().all(|it| it["text"].as_str().unwrap().starts_with("nand")), "{json}");
}

#[test]
fn the_games_own_program_runs_if_it_is_installed() {
    let folder = sample("unusual/half-built");
    let run = || level(&folder, "symphony_5_jumps", "--game-folder game --json");
    keep(&folder, |name| ["nand", "jmp"].contains(&name), "");
    install(&folder, "symphony_5_jumps", "nand r1, r2, r3\n");
    assert_eq!(run().success().json()["program"], "game");
    install(&folder, "symphony_5_jumps", "nand r1, r2, r3\njmp 0\n");
    assert_eq!(run().failure(&["new_program.asm"]).json()["failure"]["instruction"], "jmp 0");
    install(&folder, "symphony_5_jumps", "no such line\n");
    assert_eq!(run().failure(&["could not be used"]).json()["program"], "ours");
}

#[test]
fn a_replaced_program_is_named_as_such() {
    let (folder, io) = (sample("unusual/wrong-rol"), "symphony_8_io_devices");
    install(&folder, io, "in r1\njmp 0\n");
    assert_eq!(level(&folder, io, "--game-folder game --json").success().json()["program"], "game");
    folder.write(&format!("game/campaign/{io}/new_program.asm.installed"), "in r1\njmp 0\n");
    let outcome = level(&folder, io, "--game-folder game").success();
    assert!(outcome.stdout.contains("`assembler install` has replaced"), "{outcome:?}");
}

#[test]
fn an_older_games_isa_matters_only_where_its_opcodes_differ() {
    let folder = sample("unusual/half-built");
    let isa = String::from_utf8(folder.read(ISA)).unwrap().replace(":U16(", "(");
    folder.write(ISA, isa.replace("00101010 1111", "00101011 1111"));
    level(&folder, "symphony_2_io", "").success();
    folder.run(&format!("diagnose {CPU} --level symphony_2_io")).success();
    let outcome = level(&folder, "symphony_3_alu", "--json").failure(&["from an older game"]);
    assert_eq!(outcome.json()["verdict"], "not_judged");
}

#[test]
fn aliases_are_the_players_own() {
    let stage = "symphony_9_aliases";
    let diagnose = |folder: &Folder| folder.run(&format!("diagnose {CPU} --level {stage}"));
    let right = with_aliases(ALIASES);
    level(&right, stage, "").success();
    diagnose(&right).success();

    let none = with_aliases("");
    level(&none, stage, "").failure(&["cannot assemble `mov r1, 0x1234`"]);
    diagnose(&none).failure(&["cannot assemble `neg r1, r2`"]);

    let adds = with_aliases(&ALIASES.replace("00100101", "00100100"));
    level(&adds, stage, "")
        .failure(&["tick 1: register r2 is 0x00001235, but should be 0xffffedcb"]);
    diagnose(&adds).failure(&["`neg r1, r2` takes r1 from 0x7 to 0x1235"]);
}

#[test]
fn functions_need_only_assemble_but_a_wrong_one_is_named() {
    let stage = "symphony_11_functions";
    let diagnose = |folder: &Folder| folder.run(&format!("diagnose {CPU} --level {stage}"));
    let right = with_aliases(FUNCTIONS);
    assert!(!level(&right, stage, "").success().stdout.contains("your spec.isa"));
    diagnose(&right).success();
    level(&with_aliases(ALIASES), stage, "").failure(&["cannot assemble a `call`"]);

    let returns_to_jump = with_aliases(&FUNCTIONS.replace("00010100", "00010000"));
    assert!(level(&returns_to_jump, stage, "").success().stdout.contains("never comes to its end"));
    diagnose(&returns_to_jump).failure(&["never comes to its end"]);
}

#[test]
fn only_the_games_own_delay_can_lose_fast_symphony() {
    let (folder, file) = (sample("unusual/wrong-rol"), format!("{CPU}/circuit.data"));
    let with_delay = |delay| {
        let mut circuit = Circuit::from_bytes(&folder.read(&file)).unwrap();
        circuit.header.delay_score = delay;
        folder.write(&file, circuit.to_bytes());
        level(&folder, "symphony_12_budget", "")
    };
    assert!(with_delay(0).success().stdout.contains("Our estimate is"));
    with_delay(175).success();
    with_delay(176).failure(&["a delay of 176"]);
}

#[test]
fn a_half_built_cpu_is_right_so_far() {
    let folder = sample("unusual/half-built");
    let said = "Right so far. Not built yet: jumps, loads and stores, devices. \
                Proved right: all 26 forms of instruction, for every operand and state.\n";
    assert_eq!(folder.run("diagnose .").success().stdout, said);
    let json = folder.run("diagnose . --json").success().json();
    let not_built = "keyboard screen time_0 time_1 counter jmp je jne jb jae jbe ja jl jge jle jg \
                     load_8 load_16 load_32 pload store_8 store_16 store_32 pstore";
    assert_eq!(json["not_built"], json!(not_built.split(' ').collect::<Vec<_>>()));
    assert_eq!((&json["suspects"], &json["unchecked"]), (&json!([]), &json!([])));
}

#[test]
fn so_is_one_with_half_an_isa_whose_registers_the_debugger_shows() {
    let folder = sample("unusual/half-built");
    keep(&folder, |name| ["nand", "or", "in", "out"].contains(&name), "");
    let said = folder.run("diagnose .").success().stdout;
    assert!(
        said.starts_with("Right so far. Not built yet: jumps") && said.contains("`add`"),
        "{said}"
    );

    folder.write("a.asm", "or r1, zr, 77\nnand r2, r1, r1\n");
    folder.write("commands", "step\nassert r1 == 77\nregisters\n");
    let outcome = folder.run(&format!("debug a.asm --circuit {CPU} --commands commands")).success();
    assert!(outcome.stdout.contains("r1 0000004d"), "{outcome:?}");

    // With encodings of its own, the circuit is judged by those.
    let isa = String::from_utf8(folder.read(ISA)).unwrap();
    folder.write(ISA, isa.replace("00100001 aaaabbbb", "00100010 aaaabbbb"));
    folder.run("diagnose .").failure(&["spec.isa gives `or`"]);
}

#[test]
fn no_mistake_is_taken_for_something_unbuilt() {
    // Those that leave something with no effect.
    for name in ["asr-missing", "jump-not-gated", "time-not-latched"] {
        let folder = sample(&format!("mistakes/{name}"));
        level(&folder, "symphony_12_budget", "").failure(&["the level fails at tick"]);
        let json = folder.run("diagnose . --json").failure(&[]).json();
        assert_eq!((&json["verdict"], &json["not_built"]), (&json!("fail"), &json!([])), "{name}");
    }
}

#[test]
fn what_is_not_checked_and_what_would_lose_the_level_are_said() {
    let json = sample("unusual/wrong-rol").run("diagnose . --json").success().json();
    assert_eq!(json["unchecked"], json!(["rol", "ror"]));
    assert!(json["notes"][0]["text"].as_str().unwrap().starts_with("Not checked: `rol`, `ror`"));
    let said = sample("unusual/zr-masked-on-read").run("diagnose .").success().stdout;
    assert!(said.contains("would lose") && said.contains("zr should always be 0"), "{said}");
}

#[test]
#[ignore = "needs the players' saves, in the folder that SYMPHONY_SHARED names"]
fn a_players_first_stages_are_judged() {
    let shared = PathBuf::from(env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set"));
    let folder = Folder::with(&[]);
    copy(&shared.join("circuits/mizuchikun"), folder.0.path());
    folder.run("level --circuit schematics/symphony_1_nand/Default").success();
    folder.run("diagnose schematics/symphony_1_nand/Default").success();
    // It is the first stage's solution, with the input and the output not yet wired.
    folder.run("level --circuit schematics/symphony_2_io/Default").failure(&["ran `in "]);
    folder.run("diagnose schematics/symphony_2_io/Default").failure(&["yet: input and output"]);
}
