//! Data, sections, records, enums and variables.

use crate::{assert_lowers, assert_refuses, build};
use symphony_language::{PlaceKind, SymbolKind};

#[test]
fn data_holds_lists_labels_and_signed_values() {
    assert_lowers(&[
        ("t: U16 1, t + 4, end\nend:", "U16 1 U16 4 U16 6"),
        ("S8 -128, 127\nS16 -2\nS32 -1", "U16 0x807f U16 0xfffe U32 0xffffffff"),
        ("U8 \"a;\\\"\", 'b', 0\nu16 5", "\"a;\\\"b\" U8 0 U16 5"),
        ("U64 -1", "U64 0xffffffffffffffff"),
        (".fill 3, 7\n.align 4\n.fill 2\n.fill 8 - $, 1", "U64 0x0707070000000101"),
        ("U8 1\n.fill 100\nU8 2", "U8 1 @101 U8 2"),
        ("const END = 6\n@END + 2", "@8"),
        ("jmp b\n@8 b:", "jmp 8\n@8"),
        (
            ".data\na: U8 1\n.code\nout a\n.data\nb: U8 2\n.code\nout b",
            "out 8\nout 12\nU8 1 @12 U8 2",
        ),
    ]);
    assert_refuses(&[
        ("U8 256", "it holds 0 to 255"),
        ("U16 -1", "write S16"),
        ("S8 128", "it holds -128 to 127"),
        ("U8 far\n@256\nfar:", "256 does not fit in U8"),
        ("U12 1", "12 bits wide"),
        ("U8 1 2", "commas"),
        ("nop\n@2", "only goes forward"),
        (".align 0", "too small"),
        (".fill 1, 256", "does not fit"),
        ("a: .fill b - a + 1\nb:", "never settle"),
    ]);
}

const ACTORS: &str = "
    nop
    U8 1
.ram far
    page: U8[0x20000]
.endram
.ram
    flag: U8
    count: U16
    odd: U8[3]
    ghosts: Actor[GHOSTS]
    ghosts_end:
    .align 16
    speed: S32
.endram
.ram at 0x800000
    fixed: U32
.endram
.record Actor
    name: U8[3]
    x: U32
    .if GHOSTS > 1
        mood: U8
    .endif
.endrecord
.enum 3
    THREE
    GHOSTS
    TEN = 10
    ELEVEN
.endenum
";

#[test]
fn variables_follow_the_program_each_aligned_to_its_element() {
    let program = build(ACTORS);
    let expected = [
        ("Actor.name", 0),
        ("Actor.x", 3),
        ("Actor.mood", 7),
        ("Actor.size", 8),
        ("GHOSTS", 4),
        ("ELEVEN", 11),
        ("flag", 8),
        ("count", 10),
        ("odd", 12),
        ("ghosts", 16),
        ("ghosts_end", 48),
        ("speed", 48),
        ("page", 52),
        ("fixed", 0x800000),
    ];
    for (name, value) in expected {
        assert_eq!(program.value(name), Some(value), "{name}");
    }
    assert_eq!((program.bytes.len(), program.memory_used), (5, 0x800004));
    let ghosts = program.symbol("ghosts").unwrap();
    assert_eq!((ghosts.kind, ghosts.size, ghosts.element), (SymbolKind::Variable, 32, 8));
    assert!(program.symbol("speed").unwrap().signed);
    assert_eq!(program.symbol_at(19), Some((ghosts, 3)));
    assert_eq!(program.symbol_at(0x700000), None);
}

#[test]
fn variables_that_collide_or_do_not_fit_are_refused() {
    assert_refuses(&[
        (".ram at 64\na: U32[2]\n.endram\n.ram at 71\nb: U8\n.endram", "overlap others"),
        ("nop\n.ram at 3\na: U8\n.endram", "overlap the program"),
        (".ram\na: U8[100]\n.endram\n.ram at 99\nb: U8\n.endram", "overlap others"),
        ("nop\n.ram\na: U32[1 << 22]\n.endram", "needs 16777220 bytes"),
        (".ram\na: U8[-1]\n.endram", "cannot be negative"),
        (".ram\na: U8[65536]\nb: U8\n.endram\nload_8 r1, [b]", "out of reach"),
        (".record R\nr: R\n.endrecord\nout R.size", "depends on itself"),
        (".record R\nsize: U8\n.endrecord", "cannot be called `size`"),
        (".record R\n.endrecord\nout R", "write `R.size`"),
        (".ram\nnop\n.endram", "cannot be in this block"),
    ]);
}

#[test]
fn each_address_leads_back_to_its_line_and_macro() {
    let program = build(".macro m\n  push r1\n.endmacro\nmain: nop\n.x: m\nU16 1, 2\n");
    let push = program.place(11).unwrap();
    assert_eq!((push.address, push.size, push.kind), (4, 8, PlaceKind::Instruction));
    assert_eq!(program.line_text(push.line), "  push r1");
    assert_eq!(program.describe(4).unwrap(), "test.asm:2, in `m` called at test.asm:5");
    assert_eq!(program.place(15).unwrap().kind, PlaceKind::Data);
    assert_eq!(program.place(16), None);
    assert_eq!(program.symbol_at(8).map(|(symbol, at)| (&*symbol.name, at)), Some(("main", 8)));
    assert_eq!((program.value("main.x"), program.instruction_count()), (Some(4), 3));
}
