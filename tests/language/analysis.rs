//! Analysing through `Files`, as an editor and a page do.

use crate::project;
use std::path::{Path, PathBuf};
use symphony_files::{FileKind, Files, Location, Memory, Overlay};
use symphony_host::Disk;
use symphony_isa::{Isa, assemble};
use symphony_language::{Analysis, BuildOptions, analyze};
use symphony_tests::load;

const ISA: &str = "[settings]\nname = \"tiny\"\n[fields]\nreg\nra 0\nrb 1\n\n\
                   [instructions]\ninc %a(reg)\n0000000a\n";
const GAME: [(&str, &str); 6] = [
    ("g/rom.toml", "sources = [\"code\"]\nisa = \"../spec.isa\"\n[assets]\nsprites = [\"art\"]\n"),
    ("spec.isa", ISA),
    ("g/code/a.asm", "start: inc ra\ninclude ../more\n"),
    ("g/code/b.asm", "U8 abs(start)\n"),
    ("g/more.asm", "inc rb\n"),
    ("g/art/dot.ppm", "P3 1 1 255 255 255 255"),
];

fn analysis(files: &dyn Files, program: impl AsRef<Path>) -> Analysis {
    analyze(files, program.as_ref(), &BuildOptions::default())
}

#[test]
fn a_project_in_memory_builds_as_it_does_on_disk() {
    let in_memory = analysis(&Memory::from_iter(GAME), "g");
    assert_eq!(in_memory.isa.as_ref().unwrap().name(), "tiny");
    for input in ["g/rom.toml", "g/../spec.isa", "g/code", "g/more.asm", "g/art/dot.ppm"] {
        assert!(in_memory.inputs.contains(&PathBuf::from(input)), "{:?}", in_memory.inputs);
    }
    let program = in_memory.into_program().unwrap();
    assert_eq!(program.bytes[..5], [0, 1, 0, 0, 0xFF]);
    let folder = project(&GAME.map(|(name, text)| (name, text.as_bytes())));
    assert_eq!(load(folder.path().join("g"), &BuildOptions::default()).unwrap().text, program.text);
}

#[test]
fn unsaved_texts_lie_over_the_disk() {
    let folder = project(&GAME.map(|(name, text)| (name, text.as_bytes())));
    let game = folder.path().join("g");
    let unsaved = [(game.join("code/a.asm"), "start: inc rb"), (game.join("code/ab.asm"), "U8 7")];
    let unsaved = Memory::from_iter(unsaved);
    let program =
        analysis(&Overlay { upper: &unsaved, lower: &Disk }, &game).into_program().unwrap();
    assert_eq!(program.bytes[..3], [1, 7, 0]);
}

#[test]
fn memory_has_folders_where_it_has_files() {
    let files = Memory::from_iter([("a/b/c", ""), ("a/b/d", ""), ("a.b", ""), ("./a/e", "")]);
    assert_eq!(files.list("".as_ref()).unwrap(), ["a", "a.b"]);
    assert_eq!(files.list("a/b/..".as_ref()).unwrap(), ["b", "e"]);
    let kinds = ["a/b/", "a/e", "a/x", "a/e/f"].map(|path| files.kind(path.as_ref()));
    assert_eq!(kinds, [Some(FileKind::Folder), Some(FileKind::File), None, None]);
    let files = Memory::from_iter([("big", "four")]);
    let error = Location::from("big").read(&files, 3).unwrap_err();
    assert!(error.to_string().contains("limit of 3 bytes"), "{error}");
}

#[test]
fn a_map_may_be_a_file_in_memory() {
    let files = Memory::from_iter([
        ("a.asm", "U8 map_width U8 pixel(map, 1, 0)"),
        ("m.ppm", "P3 2 1 255 0 0 0 255 255 0"),
    ]);
    let options = BuildOptions { map: Some("m.ppm".into()), ..BuildOptions::default() };
    let program = analyze(&files, "a.asm".as_ref(), &options).into_program().unwrap();
    assert_eq!(program.bytes[..2], [2, 2]);
}

#[test]
fn each_text_says_where_it_is_from() {
    let files = Memory::from_iter([
        ("rom.toml", "sources = ['./a.asm', 'lib:macros.asm']"),
        ("a.asm", "x"),
    ]);
    let found = analysis(&files, "").diagnostics;
    let sources = found.sources();
    let locations: Vec<_> = sources.ids().map(|file| sources.location(file).unwrap()).collect();
    let library = Location::Bundle("asm/lib/macros.asm".into());
    assert_eq!(locations[..3], [&"rom.toml".into(), &"a.asm".into(), &library]);
}

#[test]
fn each_suggestion_mends_its_slip() {
    let slips = [
        ("g/rom.toml", "sources", "sorces"),
        ("g/rom.toml", "\"code\"", "\"cod\""),
        ("g/rom.toml", "spec.isa", "spek.isa"),
        ("g/rom.toml", "\"art\"", "\"arts\""),
        ("spec.isa", "name", "nane"),
        ("spec.isa", "[fields]", "[Fields]"),
        ("spec.isa", "(reg)", "(rog)"),
        ("g/code/a.asm", "inc", "inx"),
        ("g/code/b.asm", "start", "strat"),
        ("g/code/b.asm", "abs", "abz"),
        ("g/more.asm", "inc", "imc"),
    ];
    for (file, right, wrong) in slips {
        let mut files = Memory::from_iter(GAME);
        let good = String::from_utf8(files.remove(file).unwrap()).unwrap();
        let mut text = good.replacen(right, wrong, 1);
        files.insert(file, text.clone());
        let found = analysis(&files, "g").diagnostics;
        let error = found.errors().next().unwrap();
        let fix = error.suggestion.as_ref().unwrap_or_else(|| panic!("{wrong}: {found}"));
        for span in [error.span.unwrap(), fix.span] {
            assert_eq!(found.sources().location(span.file), Some(&file.into()), "{wrong}");
        }
        text.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(text, good);
    }
}

#[test]
fn the_games_language_has_suggestions_too() {
    for (text, range, meant) in [("jmp mian\nmain:", 4..8, "main"), ("ADD r1, r1, 1", 0..3, "add")]
    {
        let errors = assemble(Isa::symphony(), "a.asm", text.as_bytes()).unwrap_err();
        let fix = errors.items()[0].suggestion.as_ref().unwrap();
        assert_eq!((fix.span.range(), &*fix.replacement), (range, meant));
    }
}

#[test]
fn an_analysis_has_the_problems_that_only_encoding_finds() {
    let lacking = symphony_bundle::IO_LEVEL_ISA.replace("\nout ", "\nput ");
    let cases = [("top: out 1\njmp top", None), ("U128 1", None), ("out 1", Some(&lacking))];
    for (text, isa) in cases {
        let (mut files, mut options) =
            (Memory::from_iter([("a.asm", text)]), BuildOptions::default());
        isa.into_iter().for_each(|isa| files.insert("spec.isa", isa.clone()));
        options.isa = isa.map(|_| "spec.isa".into());
        let found = analyze(&files, "a.asm".as_ref(), &options).diagnostics;
        assert_eq!(found.is_empty(), text.starts_with("top"), "{text}");
    }
}

#[test]
fn a_loaded_program_has_its_index_though_its_files_have_gone() {
    let folder = project(&GAME.map(|(name, text)| (name, text.as_bytes())));
    let program = load(folder.path().join("g"), &BuildOptions::default()).unwrap();
    drop(folder);
    let index = program.index();
    assert_eq!(index.uses(index.find("start").unwrap()).count(), 1);
    assert!(index.find("sprite_dot").is_some());
}
