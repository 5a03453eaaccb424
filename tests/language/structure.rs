//! Locals, macros, conditionals, repeats and assertions.

use crate::{assert_lowers, assert_refuses, build};

#[test]
fn a_local_belongs_to_the_last_plain_label() {
    assert_lowers(&[
        ("a:\n.x: jmp .x\nb: jmp .x\n.x: jmp a.x", "jmp 0\njmp 8\njmp 0"),
        ("a:\nconst .n = r5\nout .n\nb:\nconst .n = 7\nout .n", "out r5\nout 7"),
        (".x: nop\njmp .x", "nop\njmp 0"),
        ("a:\n.data: jmp .if\n.if: jmp .data", "jmp 4\njmp 0"),
        ("nop\njmp $ + 8\nconst HERE = $\nout HERE", "nop\njmp 12\nout 8"),
    ]);
    assert_refuses(&[
        ("a:\n.x: nop\nb: jmp .x", "did you mean `a.x`?"),
        ("a:\n.x: jmp x", "did you mean `.x`?"),
        ("a: nop\na: nop", "`a` is defined twice"),
        ("const r1 = 3", "name of a register"),
    ]);
}

#[test]
fn macros_take_registers_values_strings_and_names() {
    assert_lowers(&[
        ("twice 1 + 2\n.macro twice n\nout n * 2\n.endmacro", "out 6"),
        (
            ".macro m to, by = 4, more = by + 1\nadd to, to, more\n.endmacro\nm r1\nm r2, 9",
            "add r1, r1, 5\nadd r2, r2, 10",
        ),
        (".macro wait\n.x: jmp .x\n.endmacro\na:\nwait\nwait\n.x: jmp .x", "jmp 0\njmp 4\njmp 8"),
        (".macro go to\n.x: jmp to\n.endmacro\na: go .x\n.x:", "jmp 4"),
        (".macro text s\nU8 len(s), s\n.endmacro\ntext \"hi\"", "U8 2 \"hi\""),
        (".macro def name, v\nconst name = v\n.endmacro\ndef K, 3\nout K", "out 3"),
        (
            ".macro at name\nnop\nname:\n.endmacro\na: at .x\nat b\njmp a.x\njmp b",
            "nop\nnop\njmp 4\njmp 8",
        ),
        (
            ".macro down n\n.if n\nout n\ndown n - 1\n.endif\n.endmacro\ndown 3",
            "out 3\nout 2\nout 1",
        ),
        (".macro when jump\njump 8\n.endmacro\nwhen jne", "jne 8"),
        (".macro m out\nout out\n.endmacro\nm r2", "out r2"),
        (
            ".macro say s\nmov r1, .s\n.data\n.s: U8 s\n.endmacro\nsay \"a\"\nnop",
            "mov r1, 8\nnop\n\"a\"",
        ),
    ]);
    assert_refuses(&[
        (".macro m a\n.endmacro\nm", "`a` is missing"),
        (".macro m a\n.endmacro\nm 1, 2", "too many"),
        (".macro m a\n.endmacro\nm [r1]", "cannot be in `[ ]`"),
        (".macro m\nx:\n.endmacro\nm\nm", "start the name with a dot"),
        (".macro m\njmp .x\n.endmacro\na:\n.x: m", "pass it as an argument"),
        (".macro m a\na:\n.endmacro\nm 1", "must be a name"),
        (".macro m a = a\nout a\n.endmacro\nm", "depends on itself"),
        (".macro m\n.endmacro\n.macro m\n.endmacro", "defined twice"),
        (".macro draw\n.endmacro\ndarw", "did you mean `draw`?"),
        ("jmp x\n.macro m\nx: nop", "add `.endmacro`"),
    ]);
}

#[test]
fn conditionals_and_repeats_unfold() {
    assert_lowers(&[
        (".if N == 1\nout 1\n.elif N == 2\nout 2\n.else\nout 3\n.endif\nconst N = 2", "out 2"),
        (".if 0\nnonsense r99\n.else\nnop\n.endif", "nop"),
        (".if !defined(N)\nconst N = 5\n.endif\nout N", "out 5"),
        (".if !defined(N)\nconst N = 5\n.endif\nout N\nconst N = 6", "out 6"),
        (
            ".if defined(later) && sizeof(v) == 8\nnop\n.endif\nlater:\n.ram\nv: U32[2]\n.endram",
            "nop",
        ),
        (".repeat 2, y\n.repeat 2, x\nU8 y * 16 + x\n.endrepeat\n.endrepeat", "U32 0x00011011"),
        ("a:\n.repeat 2\n.x: je .x\njmp .end\n.endrepeat\n.end:", "je 0\njmp 16\nje 8\njmp 16"),
        (".repeat 0\nnop\n.endrepeat", ""),
        (".REPEAT 1\nU8 1\n.EndRepeat", "U8 1"),
    ]);
    assert_refuses(&[
        ("a:\n.if a\nb:\n.endif\njmp b", "depends on an address"),
        (".repeat -1\n.endrepeat", "cannot repeat -1 times"),
        (".endif", "no `.if` to end"),
        (".if 1\n.else\n.else\n.endif", "no branch can follow"),
        (".repeat 1\n.if 1\n.endrepeat", "add `.endif`"),
    ]);
}

#[test]
fn assertions_see_addresses_and_show_values() {
    assert_eq!(build("a: nop\nb:\n.assert b - a == 4, \"never\"").bytes.len(), 4);
    assert_refuses(&[
        ("nop\nend:\n.assert end < 4, \"{end - 1}\\x21 in {r1}\"", "Error: 3! in r1"),
        (".assert 0", "an assertion failed"),
        (".if 1\n.error \"no {1 + 1}\"\n.endif", "Error: no 2"),
        // The missing instruction upsets the address, which is not worth a second error.
        ("nonsense\nend:\n.assert end == 4", "not an instruction"),
    ]);
}

#[test]
fn the_manuals_examples_build() {
    let blocks = include_str!("../../docs/language.md").split("```asm").skip(1);
    let examples: Vec<_> = blocks.map(|block| build(block.split("```").next().unwrap())).collect();
    assert_eq!(examples[0].instruction_count(), 8);
    assert_eq!(examples[1].symbol("ghosts").unwrap().size, 64);
}
