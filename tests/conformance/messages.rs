//! Errors name the cause, the place and a fix; warnings come with the game's bytes.

use crate::{assert_says, isa};
use symphony_isa::{Isa, assemble};

#[test]
fn common_mistakes_are_named() {
    let cases: &[(&[u8], &[&str])] = &[
        (b"add r1, r1, -1", &[":1:13", "0 to 65535", "`sub r1, r1, 1`"]),
        (b"mov r1, 65536", &[":1:9", "out of range", "`li`"]),
        (b"mov r1, +1", &["cannot have a sign"]),
        (b"nop\nMOV r1, r2", &[":2:1", "upper case", "`mov`"]),
        (b"mov R1, r2", &[":1:5", "upper case", "`r1`"]),
        (b"mov r1, R2", &[":1:9", "upper case", "`r2`"]),
        (b"out 0XFF", &["upper case", "`0xFF`"]),
        (b"u8 1", &["lower case", "`U8`"]),
        (b"\xEF\xBB\xBFnop", &[":1:1", "BOM"]),
        (b"\xFF\xFEn\0o\0p\0", &[":1:1", "UTF-16", "PowerShell"]),
        (b"n\0o\0p\0", &["UTF-16"]),
        (b"nop\n\0", &[":2:1", "NUL", "hangs"]),
        (b"mov\xC2\xA0r1, r2", &[":1:4", "no-break space"]),
        ("mov r1， r2".as_bytes(), &[":1:7", "U+FF0C"]),
        (b"nop\rnop", &["carriage return"]),
        (b"mul r1, r2, r3", &["`mul`", "--isa"]),
        (b"jump x", &["did you mean `jmp`"]),
        (b"jmp mian\nmain:", &[":1:5", "did you mean `main`"]),
        (b"mov r14, 1", &["`r14`", "reads `r1`"]),
        (b"mov r1 ,r2", &[":1:7", "no blank"]),
        (b"mov r1 r2", &["comma"]),
        (b"mov r1, 1+2", &["no expressions"]),
        (b"x: load_8 r1, [x]", &["a label cannot go here"]),
        (b"call 8", &["only a label"]),
        (b"out k\nconst k = 1", &[":1:5", "constant defined above"]),
        (b"jmp k\nconst k = 1", &["before it is defined", "line 2"]),
        (b"nop # why", &["a comment starts with `;`"]),
        (b".loop:", &["no local labels"]),
        (b"a:\na:", &[":2:1", "twice", "line 1"]),
        (b"U8 -1", &["`U8 0xFF`"]),
        (b"U8 1, 2", &["`U8 1 U8 2`"]),
        (b"nop\n@2", &[":2:1", "already at 4"]),
        (b"jmp far\n@0x10000\nfar:", &[":1:5", "65536", "0 to 65535"]),
    ];
    for (text, fragments) in cases {
        assert_says(&assemble(Isa::symphony(), "main.asm", text).unwrap_err(), fragments);
    }
}

#[test]
fn the_nearest_forms_each_say_why_they_failed() {
    let errors = assemble(Isa::symphony(), "main.asm", b"store_8 [r1], 5").unwrap_err();
    assert_eq!(
        errors.items()[0].notes,
        [
            "`store_8 [%adr(register)], %value(register)`: wants a name from `register`, not `5`",
            "`store_8 [%adr:U16(immediate)], %value(register)`: wants a number from 0 to 65535, not `r1`",
        ]
    );
}

#[test]
fn failed_checks_quote_the_isa() {
    let isa = isa("[patterns]\npattern p()\n%x(nope)\n1\n[instructions]\n\
                   even %v:U8(immediate)\nassert(%v % 2 == 0, \"it must be even\")\nvvvvvvvv\n\n\
                   odd %v:U8(immediate)\nassert(%v & 1)\nvvvvvvvv\n\n\
                   bad %p[p()]\n0000000 %p\n");
    for (text, fragment) in
        [("even 1", "it must be even"), ("odd 2", "`%v & 1`"), ("bad 1", "no type `nope`")]
    {
        assert_says(&assemble(&isa, "main.asm", text.as_bytes()).unwrap_err(), &[fragment]);
    }
}

#[test]
fn one_run_reports_every_independent_error() {
    let errors =
        assemble(Isa::symphony(), "main.asm", b"jmp a\nnop\nout -1\nU8 x\njmp b\nb:").unwrap_err();
    let lines = errors.errors().map(|error| errors.sources().line_number(error.span.unwrap()));
    assert_eq!(lines.collect::<Vec<_>>(), [1, 3, 4]);
}

#[test]
fn an_error_in_an_included_file_shows_both_places() {
    let errors = crate::assemble_with(Isa::symphony(), "nop\ninclude lib", [("lib", "\n\noops")]);
    assert_says(&errors.unwrap_err(), &["main.asm:2:9", "lib.asm:3:1", "`oops`"]);
}

#[test]
fn mistakes_in_an_isa_are_named() {
    let cases: &[(&str, &[&str])] = &[
        ("", &["no `[instructions]`"]),
        ("\u{FEFF}[instructions]\n", &["BOM"]),
        ("[Instructions]\n", &[":1:1", "`[instructions]`", "lower case"]),
        ("[fields]\n\n[settings]\n", &[":3:1", "in that order"]),
        ("[settings]\nendianess = big\n", &[":2:1", "`endianness`"]),
        ("[settings]\nendianness = \"big\"\n", &["without quotes"]),
        ("[fields]\nr\na 0\nb 10\n", &[":4:3", "1 bits", "has 2"]),
        ("[fields]\nr\na 0\n[instructions]\n", &["empty line"]),
        ("[fields]\nreg\n\n[instructions]\nx %a(rge)\n00000000", &[":5:6", "`reg`"]),
        ("[instructions]\nx %a(immediate)\naaaaaaaa", &[":2:3", "needs a size"]),
        ("[instructions]\nx\n0000000", &[":3:1", "7 bits"]),
        ("[instructions]\nx\n0x12", &[":3:2", "`#x`"]),
        ("[instructions]\nx %a(label)\n%a[3] 0000000", &["`[3:3]`"]),
        ("[instructions]\nx %a(label)\n%b = popcont(%a)\nbbbbbbbb", &["`popcount`"]),
        ("[instructions]\nx\n00000000\ny\n00000000", &[":4:1", "empty line"]),
        ("[instructions]\nx\n0\n\ny\n00000000\n\nz\n00\n", &[":3:1", ":9:1"]),
    ];
    for (text, fragments) in cases {
        assert_says(&Isa::parse("spec.isa", text.as_bytes()).unwrap_err(), fragments);
    }
}

#[test]
fn surprises_give_the_games_bytes_and_a_warning() {
    let cases: &[(&str, &[u8], &str)] = &[
        ("const a = 3\nout -a", &[0x12, 0, 0, 3], "drops the sign"),
        ("const a = 3\nconst b = -a\nout b", &[0x12, 0, 0, 3], "drops the sign"),
        ("U8 257", &[1], "cut to fit `U8`"),
        ("U72 8", &[8, 0, 0, 0, 0, 0, 0, 0, 8], "repeats"),
        ("jeq\nq:", &[0x51, 0x0F, 0, 4], "`je q`"),
        ("a: const a = 8 jmp a", &[0x58, 0x0F, 0, 8], "both a label and a constant"),
        ("'\\18'", &[16], "base 8"),
        ("U8 1 /* U8 2", &[1], "end of the file"),
        ("; a\rU8 1\r", &[], "carriage return"),
        ("const = 5", &[], "no name"),
    ];
    for (text, bytes, fragment) in cases {
        let assembly = assemble(Isa::symphony(), "main.asm", text.as_bytes()).unwrap();
        assert_eq!((&assembly.bytes[..], assembly.warnings.items().len()), (*bytes, 1), "{text}");
        assert_says(&assembly.warnings, &[fragment]);
    }
}

#[test]
fn a_far_call_is_cut_with_a_warning() {
    for text in ["call far\n@0x10008\nfar:", "@0x10008\nfar: call far"] {
        let assembly = assemble(Isa::symphony(), "main.asm", text.as_bytes()).unwrap();
        assert!(assembly.bytes.chunks(4).any(|word| word == [0x58, 0x0F, 0, 8]));
        assert_says(&assembly.warnings, &["cut to 16 bits", "0x10008"]);
    }
}

#[test]
fn ordinary_programs_have_no_warning() {
    let text =
        b"; a\r\nconst k = 3\nf: call f\nout +k\nU8000 0 U64 0xFFFFFFFFFFFFFFFF \"\\\\8\" /* b */";
    assert!(assemble(Isa::symphony(), "main.asm", text).unwrap().warnings.is_empty());
}
