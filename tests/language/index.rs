//! The index of names. In a source here, `^` is taken out, and marks the place to ask about.

use super::*;
use proptest::prelude::*;
use std::sync::Arc;
use symphony_files::diagnostic::Span;
use symphony_files::{Memory, Overlay};
use symphony_host::Disk;
use symphony_language::index::{Definition, DefinitionKind as Kind, Index, Value};
use symphony_language::{BuildOptions, analyze};

fn index_of(files: &[(&str, &str)]) -> Arc<Index> {
    let memory = Memory::from_iter(files.iter().copied());
    analyze(&memory, files[0].0.as_ref(), &BuildOptions::default()).index
}

/// What the name at the mark means, its header, and the lines of its definition and its uses.
#[track_caller]
fn ask(marked: &str) -> (Definition, String, Vec<u32>) {
    let index = index_of(&[("main.asm", &marked.replace('^', ""))]);
    let (file, offset) = (index.sources().ids().next().unwrap(), marked.find('^').unwrap());
    let id =
        index.at(file, offset as u32).unwrap_or_else(|| panic!("nothing in {marked}")).definition;
    let lines = index[id].span.into_iter().chain(index.uses(id));
    let lines = lines.map(|span| index.sources().line_number(span)).collect();
    (index[id].clone(), index.header(id), lines)
}

#[test]
fn each_kind_has_its_place_value_and_header() {
    let source =
        "; Not this.\n\n; Counts\n; down.\nconst N = 3 ; or so\nnop\n; Starts.\nmain: out N
        .enum 5\nA\nB ; second\n.endenum\n.record R\na: U8\nb: U16 ; wide\n.endrecord
        .ram at 64\nv: R[2]\n.endram\n; Twice.\n.macro m p\nconst .reg = r2\n.endmacro\nm 1";
    let number = |number| Some(Value::Number(number));
    for (name, kind, value, size, header, line) in [
        ("N =", Kind::Constant, number(3), None, "Counts\ndown.\nor so", 5),
        ("main:", Kind::Label, number(4), None, "Starts.", 8),
        ("B ;", Kind::Member, number(6), None, "second", 11),
        ("R\n", Kind::Record, None, Some(3), "", 13),
        ("b:", Kind::Field, number(1), Some(2), "wide", 15),
        ("v:", Kind::Variable, number(64), Some(6), "", 18),
        ("m p", Kind::Macro, None, None, "Twice.", 21),
        ("p\nconst", Kind::Parameter, None, None, "", 21),
        (".reg", Kind::Constant, Some(Value::Register("r2".into())), None, "", 22),
    ] {
        let (found, comment, lines) = ask(&source.replacen(name, &format!("^{name}"), 1));
        assert_eq!(
            (found.kind, found.value, found.size, &*comment, lines[0]),
            (kind, value, size, header, line),
            "{name}"
        );
    }
}

#[test]
fn uses_follow_the_scopes() {
    for (source, lines) in [
        ("a:\n.x: jmp ^.x\nb:\n.x: jmp .x\njmp a.x", vec![2, 2, 5]),
        ("^a:\n.x: nop\njmp a.x", vec![1, 3]),
        ("const n = 1\n.macro m n\nout ^n\n.endmacro\nm n", vec![2, 3]),
        ("const ^n = 1\n.macro m p\nout p + n\n.endmacro\nm n\nm 2", vec![1, 3, 5]),
        (".macro ^m\nnop\n.endmacro\n.macro each f\nf\n.endmacro\neach m\nm", vec![1, 7, 8]),
        (".macro routine name\nname:\n.endmacro\njmp ^f\nroutine f\n.x: jmp f.x", vec![5, 4, 6]),
        (".repeat 2, ^i\nout i\n.endrepeat\nconst i = 0", vec![1, 2]),
        (".record R\n^y: U32\n.endrecord\n.ram\nv: R\n.endram\nout v.y\nout R.y", vec![2, 7, 8]),
        (".record ^R\ny: U32\n.endrecord\n.ram\nv: R\n.endram\nout v.y\nout R.size", vec![1, 5, 8]),
        ("const ^n = 1\n.assert n, \"it is {n}\"", vec![1, 2, 2]),
        (".if 0\nf: out ^n\n.endif\n.macro never\nout n\n.endmacro\nconst n = 1", vec![7, 2, 5]),
        (".if 0\nconst n = 1\n.else\nconst n = 2\n.endif\nout ^n", vec![4, 6]),
    ] {
        assert_eq!(ask(source).2, lines, "{source}");
    }
}

#[test]
fn a_name_that_calls_give_several_values_has_none() {
    let source = ".macro m p\nconst ^.a = p\n.endmacro\nm 1\nm ";
    assert_eq!(ask(&format!("{source}1")).0.value, Some(Value::Number(1)));
    assert_eq!(ask(&format!("{source}2")).0.value, None);
}

#[test]
fn errors_and_unclosed_blocks_hide_nothing() {
    let rest = "\n; Goes on.\n^later:\n    jmp later\nconst N = 2\n.ram\n    v: U8\n.endram";
    for start in [
        "bogus r1",
        "jmp nowhere",
        "add r1, (",
        ".macro m\n    nop\n.x:",
        ".ram\n    w: U32",
        ".record R\n    w: U32",
        ".enum\n    A",
        ".if 0\n    nop",
        ".repeat 3\n    nop",
        ".use nothing",
    ] {
        let (found, header, lines) = ask(&format!("{start}{rest}"));
        assert_eq!((found.kind, &*header, lines.len()), (Kind::Label, "Goes on.", 2), "{start}");
        assert!(found.value.is_some(), "{start}");
    }
}

#[test]
fn it_reaches_the_manifest_included_files_and_the_library() {
    let index = index_of(&[
        ("rom.toml", "sources = [\"main.asm\"]\n[constants]\nTILE = 8"),
        ("main.asm", "include part\n.use macros, frame\nout TILE\njmp part.go\njmp frame_wait"),
        ("part.asm", "pub go: nop"),
    ]);
    for (name, file, is_library) in [
        ("TILE", "rom.toml", false),
        ("part.go", "part.asm", false),
        ("frame_wait", "lib:frame.asm", true),
    ] {
        let id = index.find(name).unwrap();
        let place = index.sources().name(index[id].span.unwrap().file);
        assert_eq!((place, index[id].is_library, index.uses(id).count()), (file, is_library, 1));
    }
}

/// Renaming a name at all its places changes no byte, so no use is missed and none is a stranger's.
#[test]
fn renaming_every_name_of_a_game_keeps_its_bytes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join("asm/pacman");
    let before = analyze(&Disk, &folder, &BuildOptions::default());
    let (index, sources) = (&before.index, before.index.sources());
    let is_own =
        |span: Span| sources.location(span.file).is_some_and(|it| it.path().starts_with(&folder));
    let is_source = |span: Span| is_own(span) && !sources.name(span.file).contains("lib/");
    let is_source = |span: Span| is_source(span) && sources.name(span.file).ends_with(".asm");
    let mut places: Vec<_> =
        index.definitions().filter_map(|(_, it)| Some((it.span?, it.first))).collect();
    places.extend(index.references().iter().map(|it| (it.span, index[it.definition].first)));
    // The library and the manifest spell some of the game's names too.
    let shared: Vec<_> = places.iter().filter(|it| !is_source(it.0)).map(|it| it.1).collect();
    places.retain(|(_, id)| index[*id].span.is_some() && !shared.contains(id));
    places.sort();
    places.dedup();
    assert!(places.len() > 3000, "only {}", places.len());
    let mut renamed = Memory::default();
    for in_file in places.chunk_by(|a, b| a.0.file == b.0.file) {
        let file = in_file[0].0.file;
        let mut text = sources.bytes(file).to_vec();
        for (span, id) in in_file.iter().rev() {
            let number: String = format!("{id:?}").matches(char::is_numeric).collect();
            text.splice(span.end as usize..span.end as usize, format!("_{number}").bytes());
        }
        renamed.insert(sources.location(file).unwrap().path(), text);
    }
    let files = Overlay { upper: &renamed, lower: &Disk };
    let after = analyze(&files, &folder, &BuildOptions::default()).into_program().unwrap();
    assert!(after.bytes == before.program.unwrap().bytes);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_lines_give_an_index_whose_references_spell_their_names(
        lines in prop::collection::vec(prop::sample::select(&[
            "a:", ".b:", "a.b:", "const a = b", "const .b = r1", "jmp a.b", "jmp .b", "out v.a.a",
            ".macro m a, b = a", ".macro", ".endmacro", "m a", "m .b, v", "a b", ".if a", ".else",
            ".endif", ".repeat 2, a", ".endrepeat", ".record a", ".record .b", ".endrecord", ".ram",
            ".endram", "v: a", "a: a[a]", ".enum", "  a", ".endenum", ".use frame", "; c", "", "(",
        ][..]), 0..24),
    ) {
        let index = index_of(&[("main.asm", &lines.join("\n"))]);
        for reference in index.references() {
            let name = index[reference.definition].name.as_bytes();
            prop_assert_eq!(index.sources().slice(reference.span), name);
        }
    }
}
