//! `assembler lsp`, through its stdin and stdout. `.ci/editors` tries it with a real editor.

mod capabilities;
mod client;
mod names;
mod problems;
mod protocol;
mod rename;
mod typing;
// So that Windows's paths are tried on every system.
#[expect(dead_code)]
#[path = "../../assembler/src/lsp/uri.rs"]
mod uri;

/// A project with a variant, a conditional source, a picture and a file of the library.
const GAME: &[(&str, &str)] = &[
    (
        "rom.toml",
        "sources = ['main.asm', 'ball.asm', { path = 'log.asm', if = 'LOG' }]\n\
         [constants]\nLOG = 0\nSPEED = 2\n\
         [assets]\nsprites = ['dot.ppm']\n\
         [variants.fast]\nsources = ['main.asm', 'ball.asm', 'fast.asm']\nconstants = { SPEED = 9 }\n",
    ),
    (
        "main.asm",
        ".use keys\n\
         main:\n    mov r1, SPEED\n.loop:\n    call move\n    call key_press\n    bump r2, 3\n\
         \x20   load_32 r3, [ball.y]\n    mov r4, sprite_dot\n    jmp .loop\n\
         .if SPEED > 100\n    call move\n.endif\n",
    ),
    (
        "ball.asm",
        "const TOP = 0x20 ; the first row\n\
         .record Ball\n    x: U32\n    y: U32\n.endrecord\n\
         .ram at 0x4000\n    ball: Ball\n.endram\n\n\
         ; Adds twice.\n.macro bump total, amount = 1\n    add total, total, amount\n\
         \x20   add total, total, amount\n.endmacro\n\n\
         ; Moves the ball.\n; clobbers: r1\nmove:\n    const .row = r1\n    mov .row, TOP\n\
         .loop:\n    store_32 [ball + Ball.y], .row\n    ret\n",
    ),
    ("log.asm", "log:\n    jmp move\n"),
    ("fast.asm", "hurry:\n    jmp move\n"),
    ("dot.ppm", "P3 1 1 255 0 0 0\n"),
];

/// An ISA that is no Symphony.
const TINY: &str = "[settings]\nline_comments = [\"#\"]\n\n[fields]\n\nreg\nacc 0\nidx 1\n\n\
                    [instructions]\n\nput %to(reg) %value:U7(immediate | label)\ntvvvvvvv\n# Loads a value\n\n\
                    halt\n11111111\n";
