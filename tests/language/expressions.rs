use crate::{assert_refuses, build, seeded, try_build};
use proptest::prelude::*;

#[test]
fn expressions_have_the_values_that_c_gives() {
    let cases: &[(&str, i64)] = &[
        ("1 + 2 * 3", 7),
        ("(1 + 2) * 3", 9),
        ("10 - 3 - 2", 5),
        ("1 + 1 << 2", 8),
        ("1 | 2 ^ 3 & 4", 3),
        ("2 & 2 == 2", 0),
        ("1 < 2 == 1", 1),
        ("-7 / 2", -3),
        ("-7 % 2", -1),
        ("-8 >> 1", -4),
        ("~0 + !5 + !0", 0),
        ("0 && 1 / 0", 0),
        ("7 || 1 / 0", 1),
        ("0 ? 1 : 0 ? 2 : 3", 3),
        ("0 ? 1 : 1 ? 2 : 1 ? 3 : 4", 2),
        ("1 ? 0 ? 1 : 2 : 3", 2),
        ("'a' + '\\n'", 107),
        ("0XfF + #xF + 0o17 + 0b1_1 + 017", 305),
        ("0xFFFFFFFFFFFFFFFF", -1),
        ("min(3, -2, 5) * max(1, 2) * abs(-4)", -16),
        ("len(\"four\") + len('x') + char(\"AB\", 1)", 71),
        ("defined(LATER) * 2 + defined(NEVER)", 2),
        ("LATER * 2", 42),
        ("(r1 == R1) + (r1 != r2) + (\"a\" == \"a\") + (r1 == 1)", 3),
    ];
    for (expression, expected) in cases {
        let program = build(&format!("const X = {expression}\nconst LATER = 21"));
        assert_eq!(program.value("X"), Some(*expected), "{expression}");
    }
}

#[test]
fn a_value_that_cannot_be_had_is_explained() {
    assert_refuses(&[
        ("const X = 1 / (2 - 2)", "division by zero"),
        ("const X = 1 << 64", "a shift is 0 to 63"),
        ("const X = r1 + 1", "this is the register `r1`"),
        ("const X = 18446744073709551616", "too large"),
        ("const A = B\nconst B = C + 1\nconst C = A\nout A", "depends on itself"),
        ("const X = char(\"ab\", 2)", "there are 2, counted from 0"),
        ("const X = mx(1, 2)", "did you mean `max`?"),
        ("const X = abs(1, 2)", "write `abs(VALUE)`"),
        ("a:\nconst X = sizeof(a)", "this has no size"),
        ("const X = (1 +\nout X", "ends too soon"),
        ("U8 \"\\q\"", "not an escape"),
    ]);
}

/// An expression with the fewest brackets, how tightly its top binds, and its value.
type Model = (String, u8, i64);

fn model() -> impl Strategy<Value = Model> {
    type Operator = (&'static str, u8, fn(i64, i64) -> i64);
    const OPERATORS: &[Operator] = &[
        ("*", 10, i64::wrapping_mul),
        ("+", 9, i64::wrapping_add),
        ("-", 9, i64::wrapping_sub),
        ("<", 7, |a, b| (a < b).into()),
        (">=", 7, |a, b| (a >= b).into()),
        ("!=", 6, |a, b| (a != b).into()),
        ("&", 5, |a, b| a & b),
        ("^", 4, |a, b| a ^ b),
        ("|", 3, |a, b| a | b),
        ("&&", 2, |a, b| (a != 0 && b != 0).into()),
        ("||", 1, |a, b| (a != 0 || b != 0).into()),
    ];
    let within = |(text, power, _): &Model, least: u8| {
        if *power < least { format!("({text})") } else { text.clone() }
    };
    let number = prop_oneof![0..4i64, 0..i64::MAX].prop_map(|n| (n.to_string(), 11, n));
    number.prop_recursive(6, 40, 3, move |inner| {
        let operator = proptest::sample::select(OPERATORS);
        prop_oneof![
            4 => (inner.clone(), operator, inner.clone()).prop_map(move |(a, (sign, power, apply), b)| {
                let text = format!("{} {sign} {}", within(&a, power), within(&b, power + 1));
                (text, power, apply(a.2, b.2))
            }),
            1 => inner.clone().prop_map(move |a| (format!("~{}", within(&a, 11)), 11, !a.2)),
            1 => [inner.clone(), inner.clone(), inner].prop_map(move |[test, yes, no]| {
                let text = format!("{} ? {} : {}", within(&test, 1), yes.0, no.0);
                (text, 0, if test.2 != 0 { yes.2 } else { no.2 })
            }),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_expression_agrees_with_a_model((text, _, value) in model()) {
        prop_assert_eq!(try_build(&format!("const X = {text}")).unwrap().value("X"), Some(value));
    }
}
