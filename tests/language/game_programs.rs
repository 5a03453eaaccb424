//! What the game accepts, `build` accepts with the same bytes.

use crate::{conformance_data, project, seeded};
use proptest::prelude::*;
use std::fs;
use std::path::Path;
use symphony_host::Disk;
use symphony_isa::{Isa, assemble, assemble_file};
use symphony_language::BuildOptions;
use symphony_tests::{load, load_text};

/// Builds each accepted case of a table, and gives those that need `quirks` for their bytes.
fn quirky_cases(folder: &Path, table: &str, wanted: impl Fn(usize, &str) -> bool) -> Vec<String> {
    let mut quirky = Vec::new();
    for (index, row) in fs::read_to_string(folder.join(table)).unwrap().lines().enumerate() {
        let [isa, asm, bin] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        if !bin.ends_with(".bin") || !wanted(index, isa) {
            continue;
        }
        let is_symphony = isa.starts_with("isa/symphony");
        for isa in [Some(folder.join(isa))].into_iter().chain(is_symphony.then_some(None)) {
            let options = BuildOptions { isa, ..BuildOptions::default() };
            let program = load(folder.join(asm), &options).unwrap_or_else(|_| {
                quirky.push(asm.to_owned());
                let program =
                    load(folder.join(asm), &BuildOptions { quirks: true, ..options }).unwrap();
                assert!(!program.warnings.is_empty(), "{asm}");
                program
            });
            assert_eq!(program.bytes, fs::read(folder.join(bin)).unwrap(), "{asm}");
        }
    }
    quirky.dedup();
    quirky
}

#[test]
fn the_projects_accepted_cases_give_the_games_bytes() {
    let quirky = quirky_cases(&conformance_data(), "cases.tsv", |_, _| true);
    assert_eq!(quirky, ["cases/data-truncated.asm", "cases/const-sign-dropped.asm"]);
}

#[test]
#[ignore = "reads the folder in SYMPHONY_SHARED"]
fn the_public_suite_and_the_cpu_programs_give_the_games_bytes() {
    let shared = std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is not set");
    let (shared, conformance) = (Path::new(&shared), Path::new(&shared).join("conformance"));
    // Each case loads its ISA afresh, and x86-64's is large.
    let wanted = |index: usize, isa: &str| !isa.contains("x86") || index.is_multiple_of(10);
    let quirky = quirky_cases(&conformance, "upstream.tsv", wanted);
    assert_eq!(quirky, ["upstream/literals/test.asm"]);

    let folders = [conformance.join("cpu"), shared.join("bench")];
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut programs: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "asm"));
    assert!(programs.len() > 3);
    for path in programs {
        let expected = assemble_file(&Disk, Isa::symphony(), &(&path).into()).unwrap().bytes;
        assert!(load(&path, &BuildOptions::default()).unwrap().bytes == expected, "{path:?}");
    }
}

#[test]
fn with_quirks_a_far_call_is_cut_as_in_the_game() {
    let source = "call far\n@0x10008\nfar:";
    let program =
        load_text("a.asm", source, &BuildOptions { quirks: true, ..BuildOptions::default() });
    let program = program.unwrap();
    assert_eq!(program.bytes[16..20], [0x58, 0x0F, 0, 8]);
    assert!(program.warnings.to_string().contains("cut to 8"));
}

#[test]
fn with_quirks_a_minus_before_a_register_is_dropped_too() {
    let options = BuildOptions { quirks: true, ..BuildOptions::default() };
    let program = load_text("a.asm", "const x = -r1\nout x", &options).unwrap();
    assert_eq!(program.bytes, [2, 0, 1, 0]);
}

#[test]
fn a_project_of_concatenated_files_builds_from_a_list_of_them() {
    let manifest =
        "sources = ['main.asm', 'draw.asm']\n[assets]\nmap = 'm.ppm'\nsprites = ['pac-man.ppm']";
    let main = "pub const screen.width = 80\nmov r1, map\ncall draw.sprite\njmp .0\n";
    let draw = "pub draw.sprite:\nmov r2, sprite_pac_man\nadd r2, r2, screen.width\nret\n";
    let folder = project(&[
        ("rom.toml", manifest.as_bytes()),
        ("main.asm", main.as_bytes()),
        ("draw.asm", draw.as_bytes()),
        ("m.ppm", b"P3 2 2 255  255 0 0  255 255 0  0 0 0  255 0 0"),
        ("pac-man.ppm", b"P3 1 1 255  255 255 0"),
    ]);
    let whole = format!("{main}{draw}map: U32 0x01020001\nsprite_pac_man: U8 0b11111000");
    let expected = assemble(Isa::symphony(), "whole.asm", whole.as_bytes()).unwrap().bytes;
    assert_eq!(load(folder.path(), &BuildOptions::default()).unwrap().bytes, expected);
}

#[test]
fn an_include_shows_only_its_public_names() {
    let library = "pub const K = 5\nconst COPY = K\nconst HIDDEN = 1\n.macro two\nout 2\n.endmacro";
    let folder = project(&[
        ("good.asm", b"include lib\nout lib.COPY\ntwo"),
        ("bad.asm", b"include lib\nout lib.HIDDEN"),
        ("lib.asm", library.as_bytes()),
    ]);
    let build = |name| load(folder.path().join(name), &BuildOptions::default());
    assert_eq!(build("good.asm").unwrap().bytes, [0x12, 0, 0, 5, 0x12, 0, 0, 2]);
    assert!(build("bad.asm").unwrap_err().to_string().contains("must write `pub`"));
}

/// A line in the game's language, often with odd spacing and odd names, and not always valid.
fn line() -> impl Strategy<Value = String> {
    let name = "(e|q|e5|a\\.b|nop|r1x|r14|spin|min|const|u8|K|acc|_)";
    let register = "(zr|r1|r13|sp|flags|acc)";
    let number = "(0|5|017|1_0_|0xFf|#x10|0b11|0o7|65535)";
    let value = format!("({name}|{number}|{register}|\\.[+]?[48])");
    let gap = "( |  |\t|/\\*c\\*/|)";
    let instruction = format!(
        "(nop|ret|(j(mp|e|ne|b|be|a|ae|l|le|g|ge)|call|out){gap}{value}|(push|in){gap}{register}\
         |(mov|not|cmp){gap}{register},{gap}{value}|(or|nor){gap}{register},{register},{gap}{value}\
         |load_8{gap}{register},{gap}\\[{value}\\])"
    );
    let leading = format!(
        "((pub )?{name}:|U(8|16|24) {number}|\"a;\\\\n\"|'x'|const {name}{gap}={gap}({number}|r3|K) ){gap}"
    );
    proptest::string::string_regex(&format!("({leading}){{0,2}}{instruction}?{gap}(;é|//x)?\r?"))
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn generated_programs_give_the_games_bytes(lines in proptest::collection::vec(line(), 40)) {
        let accepted = |text: &str| assemble(Isa::symphony(), "a.asm", text.as_bytes()).ok();
        let ending = "pub e: e5: q: spin:";
        let mut text = String::new();
        for line in lines {
            if accepted(&format!("{text}{line}\n{ending}")).is_some() {
                text += &(line + "\n");
            }
        }
        text += ending;
        let program = load_text("a.asm", &text, &BuildOptions { quirks: true, ..BuildOptions::default() });
        prop_assert_eq!(program.unwrap().bytes, accepted(&text).unwrap().bytes, "{}", text);
    }
}
