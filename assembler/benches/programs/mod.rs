//! The program that both benchmarks time.

use std::fmt::Write;

/// Symphony code with a label every ten lines, and jumps in both directions.
pub fn plain(lines: usize) -> String {
    // A jump reaches only the first 64 KiB, so later blocks aim at those in it.
    let reachable = (lines / 10).min(1_500);
    let mut text = String::new();
    for block in 0..lines / 10 {
        let [a, b, c] = [1, 3, 5].map(|step| 1 + block * step % 7);
        let (here, ahead, value) =
            (block % reachable, (block + 3) % reachable, block * 37 % 65_536);
        let _ = write!(
            text,
            "block_{block}:\n    mov r{a}, {value}\n    load_32 r{b}, [r{a}] ; the next item\n    \
             add r{c}, r{a}, r{b}\n    lsl r{c}, r{c}, 2\n    store_8 [r{c}], r{b}\n    \
             add r{a}, r{b}, r{c}\n    cmp r{a}, {value:#x}\n    jne block_{here}\n    jmp block_{ahead}\n"
        );
    }
    text
}
