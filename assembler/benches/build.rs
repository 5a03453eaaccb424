//! How the time of a build grows with its source: `cargo bench -p symphony-assembler --bench build`.

use std::time::Instant;
use symphony_assembler::{Options, build_source};

const MACRO: &str = ".macro bump at\n    load_32 r1, [at]\n    add r1, r1, 1\n.endmacro\n";

/// Routines of ten lines, with locals, a constant used before it is defined, a macro and an `li`
/// whose size depends on its address.
fn program(lines: usize) -> String {
    let routine = |n: usize| {
        format!(
            "routine_{n}: ; one of many\n    const .sum = r2\n.loop:\n    add .sum, .sum, STEP_{n} + 1\n    \
             li r3, .loop\n    bump 8\n    cmp r1, .sum\n    jmp r3\nconst STEP_{n} = {}\n    U16 1, 2\n",
            n % 1000
        )
    };
    (0..lines / 10).map(routine).chain([MACRO.into()]).collect()
}

fn main() {
    println!("    lines   seconds   time a line, against the first row");
    let mut first = None;
    for (lines, runs) in [(10_000, 10), (100_000, 5), (1_000_000, 2)] {
        let source = program(lines);
        let time = |_| {
            let start = Instant::now();
            build_source("main.asm", &source, &Options::default()).unwrap();
            start.elapsed().as_secs_f64()
        };
        let seconds = (0..runs).map(time).fold(f64::INFINITY, f64::min);
        let each = seconds / lines as f64;
        println!("{lines:9} {seconds:9.3}   {:.2}", each / *first.get_or_insert(each));
    }
}
