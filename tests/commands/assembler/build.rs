use crate::folder::Folder;

const SOURCE: &str = "main: li r1, N\ncall main\n.fill 200\nU8 7\n.ram\nv: U32\n.endram";

#[test]
fn every_format_is_the_same_bytes() {
    let folder = Folder::with(&[("a.asm", SOURCE)]);
    let bytes = folder.output("build a.asm -D N=0x1_02 --format bin");
    assert_eq!((&bytes[..4], bytes.len()), (&[0x31, 0x10, 1, 2][..], 225));
    for format in ["asm", "packed"] {
        assert!(
            folder.output(&format!("build a.asm -D N=258 --format {format} -o b.asm")).is_empty()
        );
        folder.output("assemble b.asm -o b.bin");
        assert_eq!(folder.output("build b.bin --format bin"), bytes, "{format}");
    }
}

#[test]
fn reports_are_written_beside_the_output() {
    let folder = Folder::with(&[("a.asm", SOURCE)]);
    folder.output("build a.asm -D N --listing l.txt --symbols s.txt --memory-map m.txt");
    assert!(folder.read("l.txt").contains("31 10 00 01"));
    assert!(folder.read("s.txt").contains("v\tvariable\t0xE4\t4\n"));
    assert!(folder.read("m.txt").contains("225 bytes of output, 232 of memory"));
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let folder = Folder::with(&[("a.asm", SOURCE), ("out.asm", "old")]);
    folder.refuses("build a.asm -o out.asm", 1, "a.asm:1:14");
    folder.refuses("build a.asm -D N -o out.asm --listing no/such/folder", 1, "cannot write");
    folder.refuses("build a.asm -D N -o out.asm --listing out.asm", 1, "two outputs");
    folder.refuses("build a.asm -D N -o out.asm --listing ./out.asm", 1, "two outputs");
    folder.refuses("build a.asm -D N -o ./a.asm", 1, "is an input");
    folder.refuses("build a.asm -D N=x -o out.asm", 2, "invalid value");
    assert_eq!([folder.read("out.asm"), folder.read("a.asm")], ["old", SOURCE]);
}

#[test]
fn quirks_turn_an_error_into_the_games_bytes() {
    let folder = Folder::with(&[("a.asm", "U8 257")]);
    folder.refuses("build a.asm", 1, "--quirks");
    assert_eq!(folder.output("build a.asm --quirks --format bin"), [1]);
}

#[test]
fn a_bundled_game_builds_anywhere_and_as_from_its_files() {
    let folder = Folder::with(&[]);
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/../asm/snekorama");
    folder.run(["build", on_disk]).success().stdout(folder.output("build snekorama"));
    folder.refuses("build snekorma", 1, "did you mean `snekorama`?");
    folder.refuses("build .", 1, "has no rom.toml");
}

#[test]
fn the_default_program_replaces_no_file_of_the_folders_project() {
    let folder = Folder::with(&[("rom.toml", "sources = ['main.asm']"), ("main.asm", "U8 7")]);
    assert_eq!(folder.output("build . --format bin"), [7]);
    folder.refuses("build -o main.asm", 1, "give `.` as the program");
    folder.refuses("build -o main.asm", 1, "is an input");
    assert_eq!(folder.read("main.asm"), "U8 7");
}

#[test]
fn an_output_named_bin_gets_bytes_unless_a_format_is_given() {
    let folder = Folder::with(&[("a.asm", "U8 'x'")]);
    folder.output("build a.asm -o a.BIN");
    folder.output("build a.asm -o text.bin --format asm");
    assert_eq!(folder.read("a.BIN"), "x");
    assert!(folder.read("text.bin").contains("U8"));
}

#[test]
fn naming_the_wrong_thing_is_explained() {
    let folder = Folder::with(&[
        ("game/rom.toml", "sources = ['main.asm', 'lib:macros.asm']"),
        ("game/main.asm", "count_down r1, 0"),
        ("notepad/rom.toml.txt", ""),
        ("maze.PPM", "P3 1 1 255 0 0 0"),
    ]);
    folder.refuses("build game/main.asm", 1, "without the rest of its project");
    folder.refuses("build notepad", 1, "rom.toml.txt` to `rom.toml`");
    folder.refuses("build maze.PPM", 1, "put `--map` before it");
    folder.refuses("build mini", 1, "`pacman --variant mini`");
}

#[test]
fn an_option_that_no_source_uses_gets_a_warning() {
    let folder = Folder::with(&[("a.asm", "U8 LIVES"), ("m.ppm", "P3 1 1 255 0 0 0")]);
    folder.run("build a.asm -D LIVES".split(' ')).success().stderr("");
    let outcome = folder.run("build a.asm -D LIVES -D lives --map m.ppm".split(' ')).success();
    let said = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert!(said.contains("did you mean `LIVES`?") && said.contains("uses no map"), "{said}");
}

#[test]
fn json_has_each_problem_with_its_place_and_its_fix() {
    let folder = Folder::with(&[("bad.asm", "top:\n/* é */ jmp tpo"), ("good.asm", "U8 7")]);
    let report = |arguments: &str, code| -> serde_json::Value {
        let outcome = folder.run(arguments.split(' ')).code(code).stderr("");
        serde_json::from_slice(&outcome.get_output().stdout).unwrap()
    };
    let bad = report("build bad.asm --json", 1);
    let error = &bad["diagnostics"][0];
    assert_eq!((&bad["ok"], &error["severity"]), (&false.into(), &"error".into()));
    assert_eq!(error["message"], "`tpo` is not defined");
    assert_eq!(error["suggestion"]["replacement"], "top");
    for place in [error, &error["suggestion"]] {
        assert_eq!(place["file"], "bad.asm");
        assert_eq!(
            ["line", "column", "end_line", "end_column"].map(|key| place[key].clone()),
            [2, 13, 2, 16]
        );
    }
    let good = report("build good.asm --json -D IDLE -o good.bin", 0);
    assert_eq!(
        (&good["ok"], &good["diagnostics"][0]["severity"]),
        (&true.into(), &"warning".into())
    );
    assert!(good["diagnostics"][0]["line"].is_null());
    assert_eq!(folder.read("good.bin"), "\x07");
    assert_eq!(report("build good.asm --json", 0)["diagnostics"], serde_json::json!([]));
    for arguments in ["good.asm -o good.asm", "good.asm -o -", "none.asm"] {
        assert_eq!(report(&format!("build --json {arguments}"), 1)["ok"], false, "{arguments}");
    }
}
