//! Symphony's instructions and shorthands.

use crate::{assert_lowers, assert_refuses, build, seeded};
use proptest::prelude::*;

#[test]
fn shorthands_have_the_bytes_of_stock_symphony() {
    let stock =
        "a: mov r1, r2\nmov r1, a\nneg r3, 5\nnot r3, r4\npush r5\npop sp\ncall a\ncall .24\nret";
    assert_lowers(&[
        (stock, stock),
        ("call r2", "counter flags\nadd flags, flags, 20\npush flags\njmp r2"),
        ("nop\na: cmp r1, a\nload_8 r1, [a + 1]\nout a", "nop\ncmp r1, 4\nload_8 r1, [5]\nout 4"),
        (
            "\u{FEFF}MOV\u{A0}R1 , SP\r\nStore_8 [ R2 ] ,\tzr\r\nend :",
            "mov r1, sp\nstore_8 [r2], zr",
        ),
        ("e: jge\njle e\nq: jeq", "jg 0\njle 0\nje 8"),
    ]);
}

#[test]
fn what_symphony_cannot_do_is_refused_with_a_way_round() {
    assert_refuses(&[
        ("add r1, r2, -1", "write `sub r1, r2, 1`"),
        ("sub r1, r2, -3", "write `add r1, r2, 3`"),
        ("mov r1, 65536", "write `li r1, 0x10000`"),
        ("cmp r13, -1", "`li r12, -1`, then `cmp r13, r12`"),
        ("li r1, 1 << 32", "does not fit in a register"),
        ("mul r1, r2, r3", "Symphony has no `mul`"),
        ("call far\n@0x10000\nfar:", "the game would cut it"),
        ("call flags", "overwrites `flags`"),
        ("load_32 r1, [r2 + 4]", "cannot add to a register"),
        ("load_32 r1, r2", "needs `[ ]`"),
        ("add r1, 1, r2", "a register is needed"),
        ("a: jne r3, a", "takes 1 operand"),
        ("je r1", "cannot jump to a register"),
        ("a: jnz a", "did you mean `jne`?"),
        ("out r14", "r1 to r13"),
        ("input", "not an instruction"),
    ]);
}

/// The ALU ops that are worth trying on an immediate, by their numbers in the machine's reference.
fn alu(op: u8, a: u32, b: u32) -> u32 {
    match op {
        1 => a | b,
        3 => !(a | b),
        4 => a.wrapping_add(b),
        5 => a.wrapping_sub(b),
        7 => a << b,
        8 => a >> b,
        _ => panic!("op {op}"),
    }
}

/// What the instructions leave in r1, which is all that they may write.
fn run(bytes: &[u8]) -> u32 {
    bytes.chunks(4).fold(0xDEAD_BEEF, |r1, word| {
        assert!(word[0] >> 4 == 3 && [0x10, 0x11].contains(&word[1]), "{word:02x?}");
        let immediate = u16::from_be_bytes([word[2], word[3]]);
        alu(word[0] & 15, if word[1] == 0x11 { r1 } else { 0 }, immediate.into())
    })
}

#[test]
fn li_takes_the_fewest_instructions() {
    let cases: &[(i64, usize)] = &[
        (0, 1),
        (65535, 1),
        (-1, 1),
        (-65536, 1),
        (0xFFFF_FFFF, 1),
        (0x10000, 2),
        (0x1FFFD, 2),
        (-65537, 2),
        (-0x1FFFF, 2),
        (0x00FF_FFFF, 2),
        (-0x8000_0000, 2),
        (0x1234_5678, 3),
    ];
    for &(value, words) in cases {
        let bytes = build(&format!("li r1, {value}")).bytes;
        assert_eq!((run(&bytes), bytes.len() / 4), (value as u32, words), "{value:#x}");
    }
}

#[test]
fn li_of_an_address_that_its_own_size_moves_settles() {
    let program = build("li r1, end\n.fill 0xFFFC\nend:");
    assert_eq!((run(&program.bytes[..8]), program.value("end")), (0x10004, Some(0x10004)));
    // One word makes the value need two, and two make it need one.
    let program = build("li r1, 0x10004 - end\nend:");
    assert_eq!((run(&program.bytes[..4]), &program.bytes[4..]), (0xFFFC, &[0; 4][..]));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn li_loads_any_value(value: u32) {
        prop_assert_eq!(run(&build(&format!("li r1, {value}")).bytes), value);
    }

    #[test]
    fn what_two_instructions_can_load_never_takes_three(
        first in proptest::sample::select(&[1u8, 3, 5][..]),
        second in proptest::sample::select(&[1u8, 3, 4, 5, 7, 8][..]),
        a: u16,
        b: u16,
    ) {
        let b = if second >= 7 { b % 32 } else { b };
        let value = alu(second, alu(first, 0, a.into()), b.into());
        let bytes = build(&format!("li r1, {value}")).bytes;
        prop_assert!(bytes.len() <= 8 && run(&bytes) == value, "{value:#x}");
    }
}
