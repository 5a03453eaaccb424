//! The formatter: what it makes of a source, and that the source builds as it did.

use crate::{conformance_data, seeded};
use proptest::prelude::*;
use proptest::sample::select;
use std::path::Path;
use std::{fs, slice};
use symphony_isa::{Isa, assemble};
use symphony_language::BuildOptions;
use symphony_language::editing::format;
use symphony_tests::load_text;

fn laid_out(source: impl AsRef<[u8]>, isa: &Isa) -> Option<Vec<u8>> {
    let format = |source: &[u8]| format("test.asm", source, slice::from_ref(isa));
    let once = format(source.as_ref()).ok()?;
    let show = String::from_utf8_lossy;
    assert_eq!(show(&format(&once).unwrap()), show(&once), "twice: {:?}", show(source.as_ref()));
    Some(once)
}

fn isa(text: &str) -> Isa {
    Isa::parse("spec.isa", text.as_bytes()).unwrap()
}

const MODEL: &str = "\
; A heading.

.use keys, text
const WIDTH = (80 + -2) * 3         ; why
                                    ; and why else
.ram
    score: U32[WIDTH / 2]
    .if WIDTH > 1
        end:
    .endif
.endram

.macro twice a, b = -1
    .repeat 2, i
    .again:
        add a, a, b ? i : min(1, 2)
    .endrepeat
.done:
.endmacro

; A header.
main:
    const .left = r1
    ; About the next line.
    load_32 .left, [score + 4]
    .if WIDTH
        jmp .-4
    .else
        store_32 [score + 4 * WIDTH], r2    ; a long line
    .endif
.if WIDTH
other: ret
.endif
.data
@0x100
    U8 \"a  ;b\", 1
";

#[test]
fn a_source_gets_the_layout_of_the_bundled_ones() {
    let mut squeezed: String = MODEL.lines().map(|line| format!("{}  \n", line.trim())).collect();
    let slips = [
        (", ", " ,"),
        (" + ", "+"),
        (" = ", "="),
        ("[", "[ "),
        ("add ", "add\t\t"),
        ("\n  \n", "\n\n\n"),
        ("other: ", "other :"),
        ("         ; why  \n", ";~why\n                       "),
    ];
    for (right, wrong) in slips {
        squeezed = squeezed.replace(right, wrong);
    }
    let squeezed = format!("\n\n{}", squeezed.trim_end().replace('~', " "));
    for source in [MODEL, &squeezed] {
        assert_eq!(String::from_utf8(laid_out(source, Isa::io_level()).unwrap()).unwrap(), MODEL);
    }
}

#[test]
fn what_an_author_may_choose_is_kept() {
    let kept: [&[u8]; 8] = [
        b"a:  U8 1,   2\nbc: U8 300, 4\n",
        b"const A  = 1\nconst BC = 2\n",
        b"a:\n    nop\n    ; falls through\n\nb:\n    .assert 1\n.assert 1\n",
        b".if 1\n    a:\n        nop\n.endif\n",
        b"  /* one\n     two */\n    mov r1/**/,r2\n",
        b"include ../a/b\n    U8 1 jmp.-4\n",
        b"\xEF\xBB\xBF; caf\xE9 \xD6\xD0\r\n\r\n    nop\r\n    \"a \r\n\r\n\r\n b\"\n",
        b"",
    ];
    for source in kept {
        let result = laid_out(source, Isa::io_level()).unwrap();
        assert_eq!(result.escape_ascii().to_string(), source.escape_ascii().to_string());
    }
    assert_eq!(laid_out("a:\r\nnop", Isa::io_level()).unwrap(), b"a:\r\n    nop\r\n");
}

#[test]
fn what_cannot_be_laid_out_is_refused_with_its_cause() {
    let deep = ".if 1\n".repeat(65);
    let cases: [(&[u8], &str); 7] = [
        (b"\xFF\xFEn\0", "UTF-16"),
        (b"nop\rnop\r", "CR alone"),
        (b"U8 \"a\\\"", "never closed"),
        (b".macro a\n.if 1\n.endmacro", "`.if` is never ended"),
        (b".endram", "no `.ram` to end"),
        (b".else", "no `.if`"),
        (deep.as_bytes(), "more than 64 deep"),
    ];
    for (source, cause) in cases {
        let errors = format("test.asm", source, &[]).unwrap_err().to_string();
        assert!(errors.contains(cause), "no `{cause}` in {errors}");
    }
}

#[test]
fn the_conformance_programs_keep_their_recorded_bytes() {
    let (data, mut count) = (conformance_data(), 0);
    let mut check = |isa: &Isa, source: &[u8]| {
        let Ok(before) = assemble(isa, "test.asm", source) else { return };
        let Some(result) = laid_out(source, isa) else { return };
        let after = assemble(isa, "test.asm", &result).map(|it| it.bytes).ok();
        assert_eq!(after, Some(before.bytes), "{}", source.escape_ascii());
        count += usize::from(result != source);
    };
    let read = |name: &str| fs::read(data.join(name)).unwrap();
    for row in String::from_utf8(read("cases.tsv")).unwrap().lines().skip(1) {
        let row: Vec<_> = row.split('\t').collect();
        if row[2].ends_with(".bin") {
            check(&Isa::parse("spec.isa", &read(row[0])).unwrap(), &read(row[1]));
        }
    }
    let files = fs::read_dir(&data).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "toml")) {
        let recording: toml::Table = toml::from_slice(&fs::read(file).unwrap()).unwrap();
        let text = |table: &toml::Value| table["text"].as_str().unwrap().as_bytes().to_vec();
        for recorded in recording["isa"].as_array().unwrap() {
            let Ok(isa) = Isa::parse("spec.isa", &text(recorded)) else { continue };
            recorded["programs"].as_array().unwrap().iter().for_each(|it| check(&isa, &text(it)));
        }
    }
    assert!(count > 100, "only {count} programs changed");
}

/// Its forms differ only in their blanks, and one ends in a comment marker.
const FUSSY: &str =
    "[settings]\nline_comments = [\";\", \"# \"]\nblock_comments = {\"(*\": \"*)\"}\n
[fields]\n\nreg\nr1 0001\nr2 0010\n\n[instructions]\n
op %a(reg),%b(reg)\n00000001 aaaabbbb\n
op %a(reg), %b(reg)\n00000010 aaaabbbb\n
op %a(reg) , %b(reg)\n00000011 aaaabbbb\n
op %a:S8(immediate) %b:S8(immediate)\n00000100 aaaaaaaa bbbbbbbb\n
%a(reg) = %b(reg);\n00000101 aaaabbbb\n
%a(reg) = %b(reg)\n00000110 aaaabbbb\n";

/// In a statement, `~` is where blanks may be and a space is where they must.
const ANYWHERE: &[&str] = &[
    "",
    "U8 1~,~K~-~1~,~-~-~2",
    "U8 \"a  ; b\"~,~' '",
    "\"x \n\n\n  y\"",
    "U8 1 U16 2",
    "S8 K~>~1~?~-~1~:~min(~1~,~2~)",
    ".if K\nU8 1\n.else\n\n\nU8 2\n.endif",
    ".repeat 2~,~i\n.l:~U8 i\n.endrepeat",
    ".if K\n.assert K\n.if 1\n.endif\n.endif",
    ".if 0\n; c\nfar:\nconst X~=~1\n.endif",
    ".align 4",
    "m 1~+~2~,~-~1",
    "; c  ",
];
const STOCK: &[&str] = &[
    "mov~r1~,~K~*~2",
    "load_8 r1~,~[~r2~]",
    "store_8~[~start~+~1~]~,~r2",
    "jmp~.-0",
    "U8 1 jmp .+4",
    "ADD r1~,/* x\n */~r2~,~3~// y",
    "/* a\n*/~nop",
];
const OWN: &[&str] =
    &["op r1~,~r2", "op 1 -2", "r1~=~r2~;~x", "op r1,r2 # it's ", "U8 1 # ", "(* \" *)~U8 2"];

fn sources(own: &'static [&'static str]) -> impl Strategy<Value = String> {
    let blanks = select(&["", "", " ", "  ", "\t", "     ", " \r"][..]);
    let statements = prop::collection::vec(select([ANYWHERE, own].concat()), 1..8);
    (statements, prop::collection::vec(blanks, 41), any::<bool>()).prop_map(
        |(lines, blanks, cr)| {
            let start = "const K~=~3\n.macro m a~,~b~=~1\nS8 a~*~b\n.endmacro\nstart:\n";
            let (mut blanks, mut source) = (blanks.iter().cycle(), String::new());
            for character in format!("{start}{}", lines.join("\n")).chars() {
                let mut blank = || *blanks.next().unwrap();
                source += &match character {
                    '~' => blank().into(),
                    ' ' => format!(" {}", blank()),
                    '\n' => format!("{}{}\n{}", blank(), if cr { "\r" } else { "" }, blank()),
                    other => other.into(),
                };
            }
            source
        },
    )
}

fn built(source: &[u8], isa: Option<&Path>) -> Option<Vec<u8>> {
    let options = BuildOptions { isa: isa.map(Path::to_owned), ..BuildOptions::default() };
    load_text("test.asm", source, &options).ok().map(|program| program.bytes)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_symphony_program_builds_the_same(source in sources(STOCK)) {
        let before = built(source.as_bytes(), None);
        prop_assume!(before.is_some());
        prop_assert_eq!(built(&laid_out(&source, Isa::io_level()).unwrap(), None), before);
    }

    #[test]
    fn a_program_whose_isa_minds_blanks_builds_the_same(source in sources(OWN)) {
        let folder = crate::project(&[("spec.isa", FUSSY.as_bytes())]);
        let spec = folder.path().join("spec.isa");
        let before = built(source.as_bytes(), Some(&spec));
        prop_assume!(before.is_some());
        prop_assert_eq!(built(&laid_out(&source, &isa(FUSSY)).unwrap(), Some(&spec)), before);
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_settles_at_once_and_loses_only_blanks(
        pieces in prop::collection::vec(select(&[
            "\n", "\n", "\n", "\n\n", " ", "    ", "\t", "\r\n", "a:", ".b:", "nop", "U8", "1", ",", "-",
            "[", "]", "; c", "\n;c\n", "\n    ;c\n", "/*", "*/", "\"\"", "é", "const ", "@", "pub ",
            "\n.assert 1\n", "\n.data\n", "<", ">", "(", ")",
        ][..]), 0..40),
        blocks in prop::collection::vec((0..40usize, 0..40usize, select(&["if", "macro", "ram"][..])), 0..3),
    ) {
        let mut pieces: Vec<_> = pieces.into_iter().map(String::from).collect();
        for (a, b, word) in blocks {
            pieces.insert(a.max(b).min(pieces.len()), format!("\n.end{word}\n"));
            pieces.insert(a.min(b).min(pieces.len() - 1), format!("\n{}.{word}\n", " ".repeat(a % 2)));
        }
        let source = pieces.concat();
        if let Some(result) = laid_out(&source, Isa::io_level()) {
            let ink = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(ink(str::from_utf8(&result).unwrap()), ink(&source));
        }
    }
}
