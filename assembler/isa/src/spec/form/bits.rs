//! Bit patterns: how a form's values become its bits.

use super::syntax::OperandKind;
use super::{Context, Form};
use crate::scan::{Problem, Scanner};
use crate::spec::names::Names;

/// The most bits in one instruction or pattern.
pub(crate) const MOST_BITS: u32 = 1 << 16;

/// Runs of bits, most significant first.
pub(crate) struct BitPattern {
    pub runs: Vec<Run>,
    /// The operands that appear only as letters, with how many: any higher bits are lost.
    pub letter_counts: Vec<(usize, u32)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Run {
    /// At most 64 fixed bits.
    Fixed { bits: u64, length: u32 },
    /// Bits of an operand's value, from bit `low` up. Only a slice can ask for more than it has.
    Value { operand: usize, low: u32, length: u32 },
    /// Bits of a pattern operand's bit string, from bit `low` up: `length` of them, or all.
    Pattern { operand: usize, low: u32, length: Option<u32> },
}

/// A run, or a letter whose bit is not known until the line has been read.
enum Item {
    Run(Run),
    Letter(usize),
}

impl BitPattern {
    /// The number of bits, unless that depends on a pattern operand.
    pub fn fixed_length(&self) -> Option<u64> {
        let lengths = self.runs.iter().map(|run| match *run {
            Run::Fixed { length, .. } | Run::Value { length, .. } => Some(u64::from(length)),
            Run::Pattern { length, .. } => length.map(u64::from),
        });
        lengths.sum()
    }

    /// Whether it has a slice above bit 63, for which the game emits junk.
    pub fn overruns_a_value(&self) -> bool {
        self.runs
            .iter()
            .any(|run| matches!(run, Run::Value { low, length, .. } if low + length > 64))
    }

    /// Reads up to the first character that cannot be part of a bit pattern.
    pub(in crate::spec) fn read(
        scanner: &mut Scanner,
        names: &Names,
        form: &Form,
        context: &Context,
    ) -> Result<Self, Problem> {
        let start = *scanner;
        let mut items = Vec::new();
        while let Some(byte) = scanner.peek() {
            match byte {
                b'%' => items.push(Item::Run(slice(scanner, names, form)?)),
                b'#' if scanner.eat("#x") => items.extend(hex(scanner)?.map(fixed_bit)),
                b' ' => scanner.at += 1,
                b'0' | b'1' | b'?' => {
                    items.push(fixed_bit(byte == b'1'));
                    scanner.at += 1;
                }
                _ if byte.is_ascii_alphanumeric() || byte == b'_' => {
                    let operand = names.0.iter().rposition(|name| name.as_bytes()[0] == byte);
                    items.push(Item::Letter(operand.ok_or_else(|| stray_letter(start, *scanner))?));
                    scanner.at += 1;
                }
                _ => break,
            }
            if items.len() > MOST_BITS as usize {
                return Err(too_long(start.at..scanner.at));
            }
        }
        let width =
            |operand: usize| form.syntax.operands.get(operand).map_or(64, |o| o.width(context));
        let mut pattern = Self::from_items(&items, names.0.len(), width);
        pattern.letter_counts.retain(|&(operand, _)| {
            operand < form.syntax.operands.len()
                && !form.expressions().any(|expression| expression.uses_operand(operand))
        });
        Ok(pattern)
    }

    fn from_items(items: &[Item], operands: usize, width: impl Fn(usize) -> u32) -> Self {
        let mut letters = vec![0; operands];
        let mut sliced = vec![false; operands];
        let mut runs: Vec<Run> = Vec::new();
        // From the right, where each operand's bit 0 is.
        for item in items.iter().rev() {
            let run = match *item {
                Item::Letter(operand) => {
                    letters[operand] += 1;
                    Run::Value { operand, low: (letters[operand] - 1) % width(operand), length: 1 }
                }
                Item::Run(run) => {
                    if let Run::Value { operand, .. } | Run::Pattern { operand, .. } = run {
                        sliced[operand] = true;
                    }
                    run
                }
            };
            if !runs.last_mut().is_some_and(|right| right.extend_left(run)) {
                runs.push(run);
            }
        }
        runs.reverse();
        let counts = letters.into_iter().enumerate();
        let letter_counts =
            counts.filter(|&(operand, count)| count > 0 && !sliced[operand]).collect();
        Self { runs, letter_counts }
    }
}

impl Run {
    /// Takes in the one-bit run to its left, if the two make one run.
    fn extend_left(&mut self, left: Run) -> bool {
        match (self, left) {
            (Run::Fixed { bits, length: length @ ..64 }, Run::Fixed { bits: bit, length: 1 }) => {
                *bits |= bit << *length;
                *length += 1;
                true
            }
            (
                Run::Value { operand, low, length },
                Run::Value { operand: same, low: bit, length: 1 },
            ) if *operand == same && *low + *length == bit => {
                *length += 1;
                true
            }
            _ => false,
        }
    }
}

fn fixed_bit(bit: bool) -> Item {
    Item::Run(Run::Fixed { bits: bit.into(), length: 1 })
}

fn too_long(range: std::ops::Range<usize>) -> Problem {
    Problem::new(range, format!("a bit pattern may have at most {MOST_BITS} bits"))
}

fn stray_letter(line: Scanner, scanner: Scanner) -> Problem {
    let letter = char::from(scanner.text[scanner.at]);
    let help = match letter {
        _ if line.rest().starts_with(b"assert") => "write `assert(`, with no blank",
        'x' => "hex digits start with `#x` here",
        '_' => "separate groups of bits with spaces",
        _ => "a letter stands for one bit of the operand whose name starts with it",
    };
    let message = format!("no operand of this form starts with `{letter}`");
    Problem::new(scanner.at..scanner.at + 1, message).label("in this bit pattern").help(help)
}

/// Reads `[high:low]`, if it is next. Either bound may be missing.
fn bounds(scanner: &mut Scanner) -> Result<(Option<u32>, u32), Problem> {
    let start = scanner.at;
    if !scanner.eat("[") {
        return Ok((None, 0));
    }
    let mut bound = |close| {
        scanner.blanks();
        let bound = scanner.unsigned().ok();
        scanner.blanks();
        scanner.expect(close).map_err(|problem| {
            problem.help("a slice has two plain numbers, as in `[7:0]`; one bit is `[3:3]`")
        })?;
        Ok(bound)
    };
    let (high, low) = (bound(":")?, bound("]")?.unwrap_or(0));
    match high {
        _ if high.unwrap_or(0).max(low) >= MOST_BITS.into() => Err(too_long(start..scanner.at)),
        Some(high) if high < low => {
            Err(Problem::new(start..scanner.at, "this slice is the wrong way round")
                .help(format!("the higher bit comes first: `[{low}:{high}]`")))
        }
        _ => Ok((high.map(|high| high as u32), low as u32)),
    }
}

/// Reads the digits after `#x` and their slice, and gives the bits.
fn hex<'a>(scanner: &mut Scanner<'a>) -> Result<impl Iterator<Item = bool> + use<'a>, Problem> {
    let digits = scanner.take_while(|byte| byte.is_ascii_hexdigit() || byte == b'_');
    let digits: Vec<_> = digits.iter().rev().filter_map(|&b| char::from(b).to_digit(16)).collect();
    let (high, low) = bounds(scanner)?;
    let end = high.map_or(digits.len() * 4, |high| high as usize + 1);
    let bit =
        move |bit: usize| digits.get(bit / 4).is_some_and(|digit| digit >> (bit % 4) & 1 == 1);
    Ok((low as usize..end).rev().map(bit))
}

fn slice(scanner: &mut Scanner, names: &Names, form: &Form) -> Result<Run, Problem> {
    let start = scanner.at;
    let operand = names.refer(scanner)?;
    let (high, low) = bounds(scanner)?;
    let length = high.map(|high| high - low + 1);
    let kind = form.syntax.operands.get(operand).map(|operand| &operand.kind);
    match (kind, length) {
        (Some(OperandKind::Patterns(_)), _) => Ok(Run::Pattern { operand, low, length }),
        (_, Some(length)) => Ok(Run::Value { operand, low, length }),
        (_, None) => Err(Problem::new(start..scanner.at, "this needs to say which bits it means")
            .help(format!("write a slice, such as `%{}[7:0]`", names.0[operand]))),
    }
}
