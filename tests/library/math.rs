use proptest::prelude::any;

use crate::bench::{Bench, Dice};

const IO_LEVEL_ISA: &str = include_str!("../../asm/isa/symphony-io-level.isa");
const ROUTINES: &[&str] = &["math_multiply", "math_divide", "math_divide_signed"];
const EDGES: [i32; 12] = [0, 1, 2, 7, 15, 16, 0xFFFF, i32::MAX, i32::MIN, -0x10000, -7, -1];

/// The stock instructions, and these on the ALU's free ops.
fn isa_with(mnemonics: &[&str]) -> String {
    let form = |(name, op)| {
        let syntax = "%a(register), %b(register), %c(register)";
        format!("\n{name} {syntax}\n0010{op:04b} aaaabbbb 0000cccc 00000000\n")
    };
    IO_LEVEL_ISA.to_owned() + &mnemonics.iter().zip(11..).map(form).collect::<String>()
}

fn bench(isa: &str, source: &str) -> Bench {
    Bench::new(&format!(".use math\n{source}"), ROUTINES, &[("spec.isa", isa.as_bytes())])
}

/// Every pair of edges, and numbers of every length.
fn pairs() -> Vec<(i32, i32)> {
    let mut dice = Dice::new();
    let mut number = || dice.roll(any::<i32>()) >> dice.roll(0..32);
    let edges = EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b)));
    edges.chain((0..1000).map(|_| (number(), number()))).collect()
}

/// Checks all three routines, and gives the most cycles that each took.
fn check(bench: &mut Bench) -> [u64; 3] {
    let mut worst = [0; 3];
    for (a, b) in pairs() {
        let (x, y) = (a.cast_unsigned(), b.cast_unsigned());
        let unsigned = [x.checked_div(y).unwrap_or(0), x.checked_rem(y).unwrap_or(x)];
        let signed = if b == 0 { [0, a] } else { [a.wrapping_div(b), a.wrapping_rem(b)] };
        let expected = [&[a.wrapping_mul(b)][..], &unsigned.map(u32::cast_signed), &signed];
        for ((routine, expected), worst) in ROUTINES.iter().zip(expected).zip(&mut worst) {
            let results = &bench.call(routine, &[a, b])[1..=expected.len()];
            assert_eq!(results, expected, "{routine} {a} {b}");
            *worst = bench.cycles.max(*worst);
        }
    }
    worst
}

#[test]
fn the_results_are_right_on_stock() {
    check(&mut bench(IO_LEVEL_ISA, ""));
}

#[test]
fn the_time_depends_on_the_numbers_as_the_headers_say() {
    let mut bench = bench(IO_LEVEL_ISA, "");
    let groups = |number: u32, bits: u32| (number.max(1).ilog2() / bits + 1) as usize;
    for (a, b) in pairs() {
        let (x, y) = (a.unsigned_abs(), b.unsigned_abs());
        bench.call("math_multiply", &[a, b]);
        bench.assert_took_at_most(19 + 13 * groups(x.min(y), 3), (a, b));
        bench.call("math_divide", &[x.cast_signed(), y.cast_signed()]);
        bench.assert_took_at_most(9 + 35 * groups(x.checked_div(y).unwrap_or(0), 4), (x, y));
        let unsigned = bench.cycles;
        bench.call("math_divide_signed", &[a, b]);
        assert_eq!(bench.cycles, unsigned + 19);
    }
}

#[test]
fn the_cpus_own_instructions_are_used_as_far_as_it_has_them() {
    let [multiply, divide, signed] = check(&mut bench(IO_LEVEL_ISA, ""));
    assert_eq!(check(&mut bench(&isa_with(&["mul", "div", "mod"]), "")), [4, 8, 27]);
    assert_eq!(check(&mut bench(&isa_with(&["mod", "mul"]), "")), [4, divide, signed]);
    assert_eq!(check(&mut bench(&isa_with(&["div", "mul"]), "")), [4, 21, 40]);
    let only_div = check(&mut bench(&isa_with(&["div"]), ""));
    assert!(only_div[0] == multiply && only_div[1] < divide, "{only_div:?}");
}

#[test]
fn they_are_not_used_in_another_form_or_against_the_programs_wish() {
    let stock = check(&mut bench(IO_LEVEL_ISA, ""));
    let in_place = "\nmul %a(register), %b(register)\n00101011 aaaaaaaa 0000bbbb 00000000\n";
    assert_eq!(check(&mut bench(&(IO_LEVEL_ISA.to_owned() + in_place), "")), stock);
    let all = isa_with(&["mul", "div", "mod"]);
    assert_eq!(check(&mut bench(&all, "const MATH_IN_SOFTWARE = 1")), stock);
}

#[test]
fn clamp_is_signed() {
    let mut bench = Bench::new(".use math\nlimit: clamp r1, r2, 100\nret", &["limit"], &[]);
    for value in EDGES.into_iter().chain([-8, 99, 100, 101]) {
        assert_eq!(bench.call("limit", &[value, -7])[1], value.clamp(-7, 100));
    }
}
