//! Explains a `spec.isa` from before game 2.1.269, whose immediates have no size.

use crate::scan::{Problem, show};
use std::ops::Range;

pub(super) const NO_SIZE: &str = "an `immediate` operand needs a size";
/// The size to suggest where the bit pattern does not give one.
const USUAL_BITS: usize = 16;

/// One problem in place of all, if any of them is an immediate with no size.
pub(super) fn explain(text: &[u8], problems: &[Problem]) -> Option<Problem> {
    let first = problems.iter().find(|problem| problem.message == NO_SIZE)?;
    let start =
        text[..first.range.start].iter().rposition(|&it| it == b'\n').map_or(0, |at| at + 1);
    let rest = show(&text[start..]);
    let mut lines = rest.lines();
    let line = lines.next()?.trim();
    let is_bits = |line: &&str| !line.contains(['%', '=', '(', '#', ';', '/']);
    let bits = lines.take_while(|line| !line.trim().is_empty()).find(is_bits).unwrap_or_default();
    let problem = Problem::new(
        Range::clone(&first.range),
        "this spec.isa is in the syntax from before Turing Complete 2.1.269",
    );
    Some(
        (problem.label(NO_SIZE))
            .note("today's game refuses it too; each `immediate` in the file needs the same change")
            .help(format!("write `{}`", crate::files::printable(&mended(line, bits)))),
    )
}

/// A syntax line with a size for each immediate: as many bits as its letter has in `bits`.
fn mended(line: &str, bits: &str) -> String {
    let operand = |text: &str| match text.split_once('(') {
        Some((name, rest))
            if !name.contains(':')
                && rest.split(')').next().is_some_and(|it| it.contains("immediate")) =>
        {
            let letters = bits.chars().filter(|&letter| name.starts_with(letter)).count();
            format!("{name}:U{}({rest}", if letters == 0 { USUAL_BITS } else { letters.min(64) })
        }
        _ => text.into(),
    };
    let mut parts = line.split('%');
    let head = parts.next().map(String::from);
    head.into_iter().chain(parts.map(operand)).collect::<Vec<_>>().join("%")
}
