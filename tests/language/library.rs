//! `.use`: what it brings, what it leaves out, and whose names win.

use super::*;
use symphony_files::Memory;
use symphony_language::{BuildOptions, analyze, library_reference};

const WORD: usize = 4;

fn has(program: &Program, name: &str) -> bool {
    program.symbol(name).is_some()
}

fn build_project(sources: &str, main: &str) -> Result<Program, Diagnostics> {
    let manifest = format!("sources = [{sources}]");
    let files = Memory::from_iter([("p/rom.toml", &*manifest), ("p/main.asm", main)]);
    analyze(&files, "p".as_ref(), &BuildOptions::default()).into_program()
}

#[test]
fn what_is_not_reached_takes_no_room() {
    let program = build(".use macros, frame, keys, random\nmov r1, FRAMES_PER_SECOND\njmp $");
    assert_eq!((program.bytes.len(), program.memory_used), (2 * WORD, 2 * WORD as u64));
    assert!(!program.text.contains("key_press"), "{}", program.text);
}

#[test]
fn a_routine_brings_its_variables_and_the_one_that_it_falls_into() {
    let later = build(".use macros, frame\ncall clock_wait\njmp $");
    assert!(has(&later, "clock_beat") && !has(&later, "frame_wait"));
    let earlier = build(".use macros, frame\ncall frame_wait\njmp $");
    assert!(has(&earlier, "clock_wait"));
    // Whole, it is the same as the listed file.
    let sources = r#""main.asm", "lib:macros.asm", "lib:frame.asm""#;
    assert_eq!(earlier.bytes, build_project(sources, "call frame_wait\njmp $").unwrap().bytes);
}

#[test]
fn a_routine_is_reached_through_constants_macros_and_tables() {
    for using in [
        "const WAIT = frame_wait\ncall WAIT",
        ".macro go to\ncall to\n.endmacro\ngo frame_wait",
        "jmp $\n.data\nU32 frame_wait + 0\n.code",
    ] {
        assert!(
            has(&build(&format!(".use macros, frame\n{using}\njmp $")), "frame_wait"),
            "{using}"
        );
    }
}

#[test]
fn the_place_and_the_spelling_of_a_use_do_not_matter() {
    let code = ".repeat FRAMES_PER_SECOND / 30\ncall frame_wait\n.endrepeat\njmp $\n";
    let first = build(&format!(".use macros, frame\n{code}")).bytes;
    for source in [
        format!("{code}.use macros, frame"),
        format!(".USE Macros\n.use FRAME, frame\n{code}.use frame"),
        format!(".if 1\n.use macros, frame\n.endif\n{code}"),
    ] {
        assert_eq!(build(&source).bytes, first, "{source}");
    }
    assert_refuses(&[(".if 0\n.use frame\n.endif\njmp frame_wait", "add the line `.use frame`")]);
}

#[test]
fn the_programs_names_win_for_it_and_the_library_keeps_its_own() {
    let source = ".use macros, frame
        const FRAME_NS = 7
        .macro jump_if_below a
            out a
        .endmacro
        jump_if_below FRAME_NS
        call frame_wait
        clock_wait: jmp clock_wait
        .ram
            clock_beat: U8
        .endram";
    let own = "out 7\ncall frame_wait\nmine: jmp mine\n.ram\nbyte: U8\n.endram";
    let (program, expected) = (build(source), build(&format!(".use macros, frame\n{own}")));
    assert_eq!(program.bytes, expected.bytes);
    assert_eq!(program.value("lib.clock_wait"), expected.value("clock_wait"));
    assert_eq!(program.value("clock_wait"), Some(6 * WORD as i64));
}

#[test]
fn a_listed_file_stays_whole_and_comes_once() {
    let sources = r#""main.asm", "lib:macros.asm", "lib:frame.asm""#;
    let plain = build_project(sources, "jmp $").unwrap();
    assert!(has(&plain, "frame_wait"));
    assert_eq!(build_project(sources, ".use frame\njmp $").unwrap().bytes, plain.bytes);
}

#[test]
fn a_program_that_would_run_on_into_the_library_is_warned() {
    let warnings = |source: &str| build(source).warnings.to_string();
    assert!(warnings(".use macros, frame\ncall frame_wait").contains("runs on into the library"));
    assert_eq!(warnings(".use macros, frame\ncall frame_wait\njmp $"), "");
    assert_eq!(warnings(".use macros, frame\nout FRAMES_PER_SECOND"), "");
}

#[test]
fn a_wrong_use_gets_one_message() {
    assert_refuses(&[
        (".use fram\ncall frame_wait", "did you mean `frame`?"),
        (".use frame.asm\ncall frame_wait", "did you mean `frame`?"),
        (".use \"frame\"\ncall frame_wait", "write `.use NAME, NAME`"),
        (".use selftest", "list \"lib:selftest\" first"),
        ("tone 440, 100", "add the line `.use sound`"),
        ("mov r1, KEY_ESCAPE", "add the line `.use keys`"),
    ]);
}

#[test]
fn a_macro_named_like_a_newer_directive_is_still_a_macro() {
    assert_lowers(&[(".macro .use a\nout a\n.endmacro\n.use 3", "out 3")]);
}

#[test]
fn the_manuals_reference_is_the_generated_one() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/library-reference.md");
    assert!(
        fs::read_to_string(page).unwrap() == library_reference(None).unwrap(),
        "run `cargo run --bin assembler -- library -o docs/library-reference.md`"
    );
}

#[test]
fn the_reference_gives_a_file_or_a_name_with_its_header() {
    let reference = |name| library_reference(Some(name));
    assert!(reference("lib:Frame.asm").unwrap().contains("const FRAMES_PER_SECOND = 60"));
    let routine = reference("frame_wait").unwrap();
    assert!(routine.starts_with(".use frame\n") && routine.contains("; clobbers:"), "{routine}");
    assert!(reference("LEFT").unwrap().contains("const LEFT = 2"));
    assert_eq!(reference("frame_wai").unwrap_err().help.unwrap(), "did you mean `frame_wait`?");
}
