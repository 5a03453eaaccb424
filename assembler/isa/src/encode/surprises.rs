//! Warnings: text that the game accepts, but does not read as people mean it.

use super::emit::Emitter;
use super::matched::{Match, Value};
use crate::scan::{Comments, Problem, Scanner, hidden_line, show};
use crate::spec::expression::low_bits;
use crate::spec::form::syntax::{Size, Type};
use std::ops::Range;

/// For the instruction that `emitter` has just encoded.
pub(super) fn in_instruction(
    line: Scanner,
    found: &Match,
    branch: usize,
    emitter: &Emitter,
) -> Vec<Problem> {
    let mut surprises = Vec::new();
    found.for_each_argument(&mut |argument| {
        let range = argument.range();
        surprises.extend(match argument.value {
            Value::Label(_) => run_together(line, range),
            _ => dropped_sign(line.text, range),
        });
    });
    for &(operand, bits) in &found.form.branches[branch].bits.letter_counts {
        let (argument, value) = (&found.arguments[operand], emitter.values()[operand]);
        let types = found.form.syntax.operands[operand].types();
        let is_entry = types.iter().any(|kind| matches!(kind, Type::Field(_)));
        let fits = [false, true].iter().any(|&signed| {
            Size { signed, bits: bits.min(64) }.range().contains(&i128::from(value as i64))
        });
        if !fits && !is_entry && !types.is_empty() {
            let (name, kept) = (show(&line.text[argument.range()]), low_bits(value, bits));
            surprises.push(
                Problem::new(argument.range(), format!("`{name}` is cut to {bits} bits"))
                    .label(format!("it is {value:#X}, but the game keeps {kept:#X}")),
            );
        }
    }
    surprises
}

/// `jeq`, read as `je q`.
fn run_together(line: Scanner, label: Range<usize>) -> Option<Problem> {
    let word = line.next_item();
    (word.start < label.start && label.start < word.end).then(|| {
        let (first, second) = (show(&line.text[word.start..label.start]), show(&line.text[label]));
        Problem::new(word, format!("the game reads this word as `{first} {second}`"))
            .label("it does not split the line into words")
            .help("if that is what you mean, put a space in it")
    })
}

/// `-NAME`, where `NAME` is a constant.
pub(super) fn dropped_sign(text: &[u8], range: Range<usize>) -> Option<Problem> {
    let mut scanner = Scanner::new(&text[range.clone()], Comments::standard());
    let signs = scanner.take_while(|byte| matches!(byte, b'+' | b'-'));
    let negated = signs.iter().filter(|&&sign| sign == b'-').count() % 2 == 1;
    let name = show(negated.then(|| scanner.name())??);
    Some(
        Problem::new(range, format!("the game drops the sign before the constant `{name}`"))
            .label(format!("this is just `{name}`"))
            .help("write the number itself"),
    )
}

pub(super) fn hidden_label(name: &[u8], range: Range<usize>) -> Problem {
    Problem::new(range, format!("`{}` is both a label and a constant", show(name)))
        .label("from here on, operands see only the constant")
}

pub(super) fn in_comment(comment: &[u8], at: usize, comments: &Comments) -> Option<Problem> {
    if let Some((open, close)) = comments.block_at(comment) {
        return (!comment[open.len()..].ends_with(close.as_bytes())).then(|| {
            Problem::new(at..at + open.len(), "this comment runs to the end of the file")
                .label(format!("no `{close}` follows"))
        });
    }
    hidden_line(comment, at)
}

/// An 8 or a 9 in an octal escape.
pub(super) fn in_string(text: &[u8], string: Range<usize>) -> Option<Problem> {
    let mut at = string.start;
    while let Some(offset) = memchr::memchr(b'\\', text.get(at..string.end)?) {
        at += offset;
        let digits = text[at + 1..].iter().take(3).take_while(|byte| byte.is_ascii_digit());
        if digits.clone().any(|&digit| digit > b'7') {
            return Some(
                Problem::new(at..at + 1 + digits.count(), "the game reads this escape in base 8")
                    .label("though it has an 8 or a 9")
                    .help("write the byte as `\\xHH`"),
            );
        }
        at += 2;
    }
    None
}
