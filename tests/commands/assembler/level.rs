//! `assembler install --level io`, on made-up install folders of the game.

use crate::folder::{Folder, HOME};
use std::fs;
use symphony_bundle::IO_LEVEL_ISA;

const LEVEL: &str = "game/campaign/symphony_8_io_devices";
const PROGRAM: &str = "game/campaign/symphony_8_io_devices/new_program.asm";
const ORIGINAL: &str = "; the game's own\r\nkeyboard r1\r\nout r1\r\n";
const UPDATED: &str = "; the game's own, mended\r\nkeyboard r2\r\nout r2\r\n";

fn game() -> Folder {
    Folder::with(&[(PROGRAM, ORIGINAL), ("a.asm", "out 1\nout 2\nout 3"), ("b.asm", "out 4")])
}

#[track_caller]
fn install(folder: &Folder, arguments: &str) -> String {
    let command = format!("install --level io --game-folder game {arguments}");
    String::from_utf8(folder.output(command.trim_end())).unwrap()
}

/// What the game would make of the level's program.
fn loaded(folder: &Folder) -> Vec<u8> {
    folder.write("io.isa", IO_LEVEL_ISA);
    folder.output(&format!("assemble {PROGRAM} --isa io.isa -o -"))
}

/// The contents of the files in the level's folder.
fn texts(folder: &Folder) -> Vec<String> {
    let files = fs::read_dir(folder.path(LEVEL)).unwrap();
    files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect()
}

#[test]
fn the_games_own_program_survives_any_number_of_installs() {
    let folder = game();
    let said = install(&folder, "a.asm");
    for phrase in ["new_program.asm.original", "not been tried", "Steam may undo", "--restore"] {
        assert!(said.contains(phrase), "{said}");
    }
    for program in ["b.asm", "b.asm", "a.asm --format packed", "b.asm"] {
        install(&folder, program);
    }
    assert_eq!(loaded(&folder), [0x12, 0, 0, 4]);
    for _ in 0..2 {
        install(&folder, "--restore");
        assert_eq!(texts(&folder), [ORIGINAL]);
    }
}

#[test]
fn an_edit_of_the_installed_file_is_kept_and_not_taken_for_the_games() {
    let edits: [fn(&str) -> String; 3] = [
        |text| format!("{text}out 99\n"),
        |text| format!("; mine\n{text}").replace('\n', "\r\n"),
        |text| text.lines().filter(|it| !it.starts_with(';')).map(|it| format!("{it}\n")).collect(),
    ];
    for edit in edits {
        for next in ["b.asm", "--restore"] {
            let folder = game();
            install(&folder, "a.asm");
            let edited = edit(&folder.read(PROGRAM));
            folder.write(PROGRAM, &edited);
            install(&folder, next);
            install(&folder, "--restore");
            assert_eq!(folder.read(PROGRAM), ORIGINAL, "{edited}");
            assert_eq!(folder.read(&format!("{PROGRAM}.1.bak")), edited);
        }
    }
}

#[test]
fn an_update_of_the_game_becomes_the_kept_file() {
    let folder = game();
    // A program made from the game's is much like the update.
    folder.write("like.asm", &format!("{ORIGINAL}out 5\n"));
    install(&folder, "like.asm");
    folder.write(PROGRAM, UPDATED);
    assert!(install(&folder, "--restore").contains("update of the game"));
    assert_eq!(folder.read(PROGRAM), UPDATED);
    install(&folder, "a.asm");
    install(&folder, "b.asm");
    install(&folder, "--restore");
    assert_eq!(folder.read(PROGRAM), UPDATED);
    assert_eq!(folder.read(&format!("{PROGRAM}.original.1.bak")), ORIGINAL);
}

#[test]
fn a_build_that_was_pasted_there_is_not_taken_for_the_games() {
    let folder = game();
    folder.write(PROGRAM, &String::from_utf8(folder.output("build a.asm")).unwrap());
    assert!(install(&folder, "b.asm").contains("not there to keep"));
    folder.refuses("install --game-folder game --restore", 1, "Verify integrity");
}

#[test]
fn pacman_is_its_variant_for_the_level() {
    let folder = game();
    install(&folder, "");
    assert!(loaded(&folder) == folder.output("build --variant level --format bin"));
    let other = folder.run("install --game-folder game --variant mini".split(' ')).success();
    assert!(String::from_utf8_lossy(&other.get_output().stderr).contains("`--variant level`"));
}

#[test]
fn a_dry_run_or_a_refusal_changes_nothing() {
    let folder = game();
    folder.write("mul.asm", "mul r1, r2, r3");
    folder.write("stock.isa", &format!("{IO_LEVEL_ISA}\nhalt\n#xFFFFFFFF\n"));
    folder.write("halt.asm", "halt");
    folder.write("rom.toml", "isa = \"stock.isa\"\nsources = [\"halt.asm\"]");
    assert!(install(&folder, "a.asm --dry-run").starts_with("Would write"));
    folder.refuses("install mul.asm --game-folder game", 1, "nothing was installed");
    folder.refuses("install rom.toml --game-folder game", 1, "no instruction `halt`");
    folder.refuses(&format!("install {PROGRAM} --game-folder game"), 1, "install a copy");
    folder.refuses("install a.asm --game-folder .", 1, "no `campaign`");
    folder.refuses("install a.asm --game-folder game --name x", 2, "only for the sandbox");
    folder.refuses("install --game-folder game --level sandbox", 2, "only for `--level io`");
    assert_eq!(texts(&folder), [ORIGINAL]);

    install(&folder, "a.asm");
    let before = texts(&folder);
    assert!(install(&folder, "--restore --dry-run").starts_with("Would write"));
    assert_eq!(texts(&folder), before);
}

#[test]
fn a_scheme_gives_its_own_isa() {
    let folder = game();
    let scheme = format!("{HOME}/AppData/Roaming/Turing Complete/schematics/symphony_8_io_devices");
    folder.write(&format!("{scheme}/默认/spec.isa"), "[instructions]\n");
    folder.refuses("install a.asm --game-folder game --scheme 默认", 1, "nothing was installed");
    folder.refuses("install a.asm --game-folder game --scheme other", 1, "--scheme \"默认\"");
    install(&folder, "b.asm");
    assert_eq!(loaded(&folder), [0x12, 0, 0, 4]);
}

/// On Windows, Steam is found through the registry, which would lead to the real game.
#[test]
#[cfg(target_os = "linux")]
fn steam_says_where_the_game_is() {
    let folder = Folder::with(&[("b.asm", "out 4")]);
    folder.refuses("install b.asm --level io", 1, "give it with `--game-folder`");
    let program = "Игры D/steamapps/common/TC/campaign/symphony_8_io_devices/new_program.asm";
    folder.write(program, ORIGINAL);
    folder.write(
        "Игры D/steamapps/appmanifest_1444480.acf",
        "\"AppState\"\n{\n\t\"appid\"\t\t\"1444480\"\n\t\"installdir\"\t\t\"TC\"\n}\n",
    );
    folder.add_steam_library("Игры D");
    folder.output("install b.asm --level io");
    assert!(folder.read(program).contains("out 4"));
    folder.output("install --restore");
    assert_eq!(folder.read(program), ORIGINAL);
}
