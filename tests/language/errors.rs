use crate::{assert_refuses, build, project, seeded, try_build};
use proptest::prelude::*;
use symphony_files::diagnostic::Diagnostics;
use symphony_language::BuildOptions;
use symphony_tests::{load, load_text};

fn places(errors: &Diagnostics) -> Vec<String> {
    let place = |span| errors.sources().place(span);
    let places = errors.errors().map(|error| place(error.span.unwrap()));
    places.map(|place| format!("{}:{}", place.line, place.column)).collect()
}

#[test]
fn one_run_reports_every_independent_error_and_no_others() {
    let source = "const A = (\nout A\njmp nowhere\nmul r1, r2, r3\n/* é */ out -1\nU8 300, 1, 400\n\
        .repeat 50\nbogus\n.endrepeat\n.ram\nv: U33\n.endram\nout v";
    let errors = try_build(source).unwrap_err();
    assert_eq!(places(&errors), ["1:11", "3:5", "4:1", "5:13", "6:4", "6:12", "8:1", "11:4"]);
}

#[test]
fn an_error_through_macros_starts_from_what_the_user_wrote() {
    let source = ".macro inner by\n    add r1, r1, by\n.endmacro\n\
        .macro outer step\n    inner step\n.endmacro\n    outer -1\n";
    insta::assert_snapshot!(try_build(source).unwrap_err());
}

#[test]
fn an_error_inside_the_library_starts_from_the_users_call() {
    let folder = project(&[
        ("rom.toml", b"sources = ['main.asm', 'lib:devices.asm']"),
        ("main.asm", b"nop\n  screen_pixel_8 0"),
    ]);
    let errors = load(folder.path(), &BuildOptions::default()).unwrap_err();
    assert_eq!(places(&errors), ["2:3"]);
    assert!(errors.to_string().contains("lib:devices.asm"), "{errors}");
}

#[test]
fn a_name_from_the_library_says_which_file_to_use() {
    assert_refuses(&[
        ("tone 440, 100", "`.use sound`"),
        ("call random_below", "`.use random`"),
        ("out YELLOW", "`.use devices`"),
        ("out LEFT", "`.use directions`"),
        ("include \"lib:random.asm\"", "`.use NAME`"),
    ]);
}

#[test]
fn habits_from_other_assemblers_get_our_spelling() {
    assert_refuses(&[
        ("X = 5", "`const X = VALUE`"),
        ("X EQU 5", "`const X = VALUE`"),
        ("inc r1", "add REGISTER, REGISTER, 1"),
        ("mov r1, #5", "`0xFF`"),
        ("mov r1, $FF", "`0xFF`"),
        ("mov r1, 0FFh", "`0xFF`"),
        ("mov r1, [8]", "load_32 REGISTER, [ADDRESS]"),
        ("mov [8], r1", "store_32 [ADDRESS], REGISTER"),
        ("cmp lives, 3\n.ram\nlives: U32\n.endram", "load the variable into a register"),
    ]);
}

#[test]
fn reaching_a_variable_in_another_width_is_a_warning() {
    let warnings = |code: &str| {
        let variables = ".ram\nbyte: U8\nword: S32\nrow: U8[4]\nlong: U64\n.endram";
        let set = ".macro set variable\nstore_32 [variable], zr\n.endmacro";
        build(&format!("{code}\n{variables}\n{set}")).warnings.to_string()
    };
    assert!(warnings("set byte").contains("moves 32 bits, but `byte` has 8"));
    assert!(warnings("load_8 r1, [word]").contains("use `load_32`"));
    let meant = "set word\nset row\nset long\nload_8 r1, [word + 0]\nload_8 r1, [byte]";
    assert_eq!(warnings(meant), "");
}

#[test]
fn a_wrong_encoding_is_named() {
    let cases: &[(&[u8], &str)] = &[
        (b"\xFF\xFEn\0o\0p\0", "UTF-16"),
        ("out \u{2018}a\u{2019}".as_bytes(), "curly quotes"),
        (b"nop\rnop\r", "CR alone"),
        (b"jmp x\n\"open\nx:", "never closed"),
    ];
    for (source, expected) in cases {
        let errors = load_text("a.asm", source, &BuildOptions::default()).unwrap_err();
        assert!(errors.to_string().contains(expected) && errors.errors().count() == 1, "{errors}");
    }
}

const WORDS: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\n",
    " ",
    ",",
    ":",
    "=",
    "(",
    ")",
    "[",
    "]",
    "-",
    "+",
    "*",
    "/",
    "<<",
    "?",
    "$",
    "@",
    "\"",
    "'",
    "{",
    "}",
    ";",
    "/*",
    "é",
    "\\",
    "0",
    "1",
    "70000",
    "-9223372036854775808",
    "0xFFFFFFFFFFFFFFFF",
    "a",
    "b",
    ".x",
    "a.x",
    "R",
    "R.size",
    "r1",
    "a:",
    ".x:",
    "const a =",
    "\nconst .x =",
    "pub",
    "include",
    "U8",
    "U72",
    "S64",
    "U0",
    "\nli r1,",
    "\ncall",
    "\njmp",
    "\nm",
    "\n.macro m a\n",
    "\n.endmacro\n",
    "\n.if",
    "\n.else\n",
    "\n.endif\n",
    "\n.repeat",
    "\n.endrepeat\n",
    "\n.record R\n",
    "\n.endrecord\n",
    "\n.ram",
    "at",
    "\n.endram\n",
    "\n.enum",
    "\n.endenum\n",
    "\nv: U8[",
    "\nw: R",
    "\n.fill",
    "\n.align",
    "\n.data\n",
    "\n.assert",
    "\n.error \"{",
    "sizeof(",
    "defined(",
    "char(",
];

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_jumble_is_built_or_refused(
        words in proptest::collection::vec(proptest::sample::select(WORDS), 1..14),
        is_symphony: bool,
    ) {
        let isa = (!is_symphony).then(|| crate::conformance_data().join("cases/isa/leg.isa"));
        match load_text("a.asm", words.join(" "), &BuildOptions { isa, ..BuildOptions::default() }) {
            Ok(program) => prop_assert!(program.text.is_ascii()),
            Err(errors) => prop_assert!(errors.to_string().contains("Error: ")),
        }
    }
}
