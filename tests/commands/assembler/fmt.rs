//! `assembler fmt`

use crate::folder::Folder;

const UNTIDY: &str = "main:\nmov r1,1\n";
const TIDY: &str = "main:\n    mov r1, 1\n";
const HASH_ISA: &str = "[settings]\nline_comments = [\"#\"]\n\n[fields]\n\n[instructions]\n\n\
                        put %a:U8(immediate),%b:U8(immediate)\naaaaaaaa bbbbbbbb\n";

#[test]
fn a_folder_is_laid_out_but_for_what_is_hidden_or_no_source() {
    let others = [".git/a.asm", "._b.asm", "notes.txt"];
    let names = ["a.asm", "deep er/B.ASM"].into_iter().chain(others);
    let folder = Folder::with(&names.map(|name| (name, UNTIDY)).collect::<Vec<_>>());
    folder.run(["fmt", "."]).success().stdout("").stderr("Changed 2 of 2 files.\n");
    assert_eq!([folder.read("a.asm"), folder.read("deep er/B.ASM")], [TIDY; 2]);
    assert_eq!(others.map(|name| folder.read(name)), [UNTIDY; 3]);
    folder.run(["fmt", "--check", "."]).success().stdout("").stderr("");
}

#[test]
fn a_check_names_the_first_line_that_differs_and_writes_nothing() {
    let folder = Folder::with(&[("a.asm", UNTIDY), ("b.asm", TIDY)]);
    folder.run(["fmt", "--check", "a.asm", "b.asm"]).code(1).stdout("a.asm:2\n");
    assert_eq!(folder.read("a.asm"), UNTIDY);
}

#[test]
fn stdin_goes_to_stdout() {
    let mut command = Folder::with(&[]).command(["fmt", "-"]);
    let command = command.current_dir(".").write_stdin("a:\nnop");
    command.assert().success().stdout("a:\n    nop\n").stderr("");
}

#[test]
fn a_file_that_cannot_be_laid_out_is_left_and_stops_no_other() {
    let folder = Folder::with(&[("a.asm", "nop\n.if 1\nnop"), ("b.asm", UNTIDY)]);
    folder.refuses("fmt a.asm b.asm", 1, "a.asm:2:1");
    assert_eq!([folder.read("a.asm"), folder.read("b.asm")], ["nop\n.if 1\nnop", TIDY]);
    folder.refuses("fmt none.asm", 1, "cannot read `none.asm`");
    folder.refuses("fmt rom.toml", 1, "not a source");
    folder.refuses("fmt", 2, "PATH");
}

#[test]
fn the_instruction_set_is_found_as_a_build_or_the_game_finds_it() {
    let (untidy, tidy) = ("put 1,2 # it's\n", format!("{:36}# it's\n", "    put 1,2"));
    let manifest = "sources = ['a.asm']\n[variants.own]\nsources = ['own']\nisa = 'hash.isa'";
    let saved = "schematics/architecture/Mine/sandbox/old/a.asm";
    let folder = Folder::with(&[
        ("game/rom.toml", manifest),
        ("game/hash.isa", HASH_ISA),
        ("game/own/a.asm", untidy),
        ("schematics/architecture/Mine/spec.isa", HASH_ISA),
        (saved, untidy),
        ("lone.asm", untidy),
    ]);
    folder.refuses("fmt lone.asm", 1, "this string is never closed");
    folder.output("fmt lone.asm --isa game/hash.isa");
    folder.output("fmt game schematics");
    for name in ["lone.asm", "game/own/a.asm", saved] {
        assert_eq!(folder.read(name), tidy, "{name}");
    }
}

#[test]
fn signs_are_left_alone_where_the_instruction_set_is_unknown() {
    let folder = Folder::with(&[("a.asm", "put  1,2 -3\n")]);
    folder.output("fmt a.asm");
    assert_eq!(folder.read("a.asm"), "    put 1,2 -3\n");
}

#[test]
fn a_file_that_incbin_reads_is_left() {
    let folder = Folder::with(&[
        ("game/rom.toml", "sources = ['src/deep/main.asm']"),
        ("game/src/deep/main.asm", "include part"),
        ("game/src/deep/part.asm", ".if 0\n.INCBIN \"..\\..\\data\\shown.asm\"\n.endif"),
        ("game/data/shown.asm", UNTIDY),
        ("lone/main.asm", "    jmp $\n    .incbin \"shown.asm\"\n; .incbin \"other.asm\"\n"),
        ("lone/shown.asm", UNTIDY),
        ("lone/other.asm", UNTIDY),
    ]);
    for paths in ["game/data/shown.asm", "lone/shown.asm", ".", "--check ."] {
        folder.output(&format!("fmt {paths}"));
        assert_eq!(
            [folder.read("game/data/shown.asm"), folder.read("lone/shown.asm")],
            [UNTIDY; 2]
        );
    }
    assert_eq!(folder.read("lone/other.asm"), TIDY);
}

#[test]
fn an_included_file_has_the_manifests_instruction_set() {
    let folder = Folder::with(&[
        ("game/rom.toml", "isa = 'cpu/hash.isa'\nsources = ['main.asm']"),
        ("game/cpu/hash.isa", HASH_ISA),
        ("game/main.asm", "include parts/a as b # it's\ninclude ../common/c\n"),
        ("game/parts/a.asm", "include inner"),
        ("game/parts/inner.asm", "# don't\nput 1,2\n"),
        ("common/c.asm", "put 3,4\n# won't\n"),
    ]);
    folder.output("fmt game/parts/inner.asm");
    assert!(folder.read("game/parts/inner.asm").ends_with("# don't\n    put 1,2\n"));
    folder.output("fmt .");
    assert!(folder.read("common/c.asm").starts_with("    put 3,4\n"));
}
