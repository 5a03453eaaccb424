//! A form's syntax line: literal text, blanks and operands.

use super::Context;
use super::patterns::Use;
use crate::scan::{Comments, Problem, Scanner, is_space, show};
use crate::spec::names::Names;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use symphony_files::diagnostic::closest;

/// How an instruction is written: the first line of its definition.
pub struct Syntax {
    /// The line as written.
    pub text: String,
    /// Where it is in the text that it was read from.
    pub range: Range<usize>,
    /// Its parts, in order.
    pub pieces: Vec<Piece>,
    /// What each [`Piece::Operand`] takes.
    pub operands: Vec<Operand>,
}

/// A part of a [`Syntax`].
pub enum Piece {
    /// Text that stands as it is.
    Literal(Vec<u8>),
    /// Spaces and tabs.
    Blanks {
        /// Whether there must be one.
        required: bool,
    },
    /// An index into [`Syntax::operands`].
    Operand(usize),
}

pub struct Operand {
    pub name: String,
    pub size: Option<Size>,
    pub kind: OperandKind,
}

/// What an operand takes.
pub enum OperandKind {
    /// The first type that reads something is kept.
    Types(Vec<Type>),
    /// Every alternative is tried. `None` matches no text and has no bits.
    Patterns(Vec<Option<Arc<Use>>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Field(usize),
    Immediate(Size),
    Label,
}

/// `U16`, `S8` and so on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub signed: bool,
    pub bits: u32,
}

impl Size {
    /// The numbers that an `immediate` of this size reads.
    pub fn range(self) -> RangeInclusive<i128> {
        match self.bits {
            bits @ 1.. if self.signed => -(1 << (bits - 1))..=(1 << (bits - 1)) - 1,
            bits => 0..=(1 << bits) - 1,
        }
    }

    /// The size check, which allows a signed value one bit more than [`Self::range`] does.
    pub fn admits(self, value: u64) -> bool {
        let bits = if self.signed {
            crate::spec::expression::highest_bit(value)
        } else {
            64 - value.leading_zeros()
        };
        bits <= self.bits
    }
}

impl Operand {
    pub fn types(&self) -> &[Type] {
        match &self.kind {
            OperandKind::Types(types) => types,
            OperandKind::Patterns(_) => &[],
        }
    }

    /// The number of bits after which this operand's letters start again at bit 0.
    pub(in crate::spec) fn width(&self, context: &Context) -> u32 {
        let widths = self.types().iter().map(|kind| match *kind {
            Type::Field(field) => context.fields.types[field].width,
            Type::Immediate(size) if size.bits > 0 => size.bits,
            Type::Immediate(_) | Type::Label => 64,
        });
        widths.max().filter(|&width| width > 0).unwrap_or(64)
    }
}

impl Syntax {
    /// Reads up to the line end.
    pub(in crate::spec) fn read(
        scanner: &mut Scanner,
        names: &mut Names,
        context: &Context,
    ) -> Result<Self, Problem> {
        scanner.take_while(is_space);
        let start = scanner.at;
        let (mut pieces, mut operands) = (Vec::new(), Vec::new());
        while let Some(byte) = scanner.peek().filter(|&byte| byte != b'\n') {
            if byte == 0 {
                return Err(scanner.expected("text"));
            }
            if byte == b'%' && !scanner.eat("%%") {
                pieces.push(Piece::Operand(operands.len()));
                operands.push(operand(scanner, names, context)?);
                continue;
            }
            scanner.at += usize::from(byte != b'%');
            match (byte, pieces.last_mut()) {
                (b'\t' | b'\r', _) => {}
                (b' ', Some(Piece::Blanks { required })) => *required = true,
                (b' ', _) => pieces.push(Piece::Blanks { required: false }),
                (_, Some(Piece::Literal(literal))) => literal.push(byte),
                _ => pieces.push(Piece::Literal(vec![byte])),
            }
        }
        let range = start..start + scanner.text[start..scanner.at].trim_ascii_end().len();
        Ok(Self { text: show(&scanner.text[range.clone()]).into(), range, pieces, operands })
    }

    pub(crate) fn literals(&self) -> impl Iterator<Item = &[u8]> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Literal(literal) => Some(&literal[..]),
            _ => None,
        })
    }

    /// The name that the first literal text starts with.
    pub fn mnemonic(&self) -> Option<&str> {
        let name = Scanner::new(self.literals().next()?, Comments::standard()).name()?;
        str::from_utf8(name).ok()
    }
}

fn operand(
    scanner: &mut Scanner,
    names: &mut Names,
    context: &Context,
) -> Result<Operand, Problem> {
    let name = names.declare(scanner).map_err(|problem| match problem.help {
        None => problem.help("for a literal `%`, write `%%`"),
        Some(_) => problem,
    })?;
    let size = if scanner.eat(":") { Some(size(scanner)?) } else { None };
    let kind = if scanner.eat("(") {
        OperandKind::Types(choices(scanner, ")", |scanner| operand_type(scanner, size, context))?)
    } else if scanner.eat("[") {
        OperandKind::Patterns(choices(scanner, "]", |scanner| alternative(scanner, context))?)
    } else {
        return Err(scanner
            .expected("`(` or `[`")
            .help(format!("give the operand's type, as in `%{name}(register)`")));
    };
    Ok(Operand { name, size, kind })
}

fn size(scanner: &mut Scanner) -> Result<Size, Problem> {
    let expected = *scanner;
    let signed = scanner.eat("S");
    let bits = (signed || scanner.eat("U")).then(|| scanner.unsigned().ok()).flatten();
    match bits {
        Some(bits @ ..=64) => Ok(Size { signed, bits: bits as u32 }),
        _ => Err(expected.expected("a size from U0 to U64 or S0 to S64")),
    }
}

/// Reads `choice | choice` and the closing bracket.
fn choices<T>(
    scanner: &mut Scanner,
    close: &str,
    choice: impl Fn(&mut Scanner) -> Result<T, Problem>,
) -> Result<Vec<T>, Problem> {
    let mut choices = Vec::new();
    loop {
        scanner.blanks();
        choices.push(choice(scanner)?);
        scanner.blanks();
        if scanner.eat(close) {
            return Ok(choices);
        }
        if !scanner.eat("|") {
            return Err(scanner.expected(&format!("`|` or `{close}`")));
        }
    }
}

fn operand_type(
    scanner: &mut Scanner,
    size: Option<Size>,
    context: &Context,
) -> Result<Type, Problem> {
    let range = scanner.next_item();
    match scanner.name().ok_or_else(|| scanner.expected("a type"))? {
        b"label" => Ok(Type::Label),
        b"immediate" => size.map(Type::Immediate).ok_or_else(|| {
            Problem::new(range, "an `immediate` operand needs a size")
                .help("give it after the name, as in `%a:U16(immediate)`")
        }),
        name => context.fields.find_type(name).map(Type::Field).ok_or_else(|| {
            let name = show(name);
            let fields = context.fields.types.iter().map(|field| field.name.as_str());
            let problem = Problem::new(range, format!("there is no type `{name}`"));
            match closest(&name, fields.chain(["immediate", "label"])) {
                Some(similar) => problem.did_you_mean(similar),
                None => problem.help("a type is `immediate`, `label` or a name from [fields]"),
            }
        }),
    }
}

fn alternative(scanner: &mut Scanner, context: &Context) -> Result<Option<Arc<Use>>, Problem> {
    let range = scanner.next_item();
    let Some(name) = scanner.name() else { return Ok(None) };
    scanner.blanks();
    let arguments = arguments(scanner)?;
    let visible =
        || context.patterns.signatures().take(context.inside_pattern.unwrap_or(usize::MAX));
    if let Some(pattern) = visible().position(|signature| signature == (name, arguments.len())) {
        return Ok(Some(context.patterns.intern(pattern, arguments)));
    }
    let names = visible().filter_map(|(name, _)| str::from_utf8(name).ok());
    let (shown, given) = (show(name), arguments.len());
    let message = format!("there is no pattern `{shown}` with {given} argument(s)");
    let problem = Problem::new(range, message);
    Err(match (visible().find(|signature| signature.0 == name), closest(&shown, names)) {
        (Some((_, count)), _) => problem.help(format!("`{shown}` takes {count}")),
        (None, Some(similar)) => problem.did_you_mean(similar),
        (None, None) => problem.help("define it in [patterns], before any pattern that uses it"),
    })
}

/// Reads `("text", "text")`.
fn arguments(scanner: &mut Scanner) -> Result<Vec<Vec<u8>>, Problem> {
    let mut arguments = Vec::new();
    scanner.expect("(")?;
    scanner.blanks();
    while !scanner.eat(")") {
        if !arguments.is_empty() && !scanner.eat(",") {
            return Err(scanner.expected("`,` or `)`"));
        }
        scanner.blanks();
        arguments.push(scanner.string()?);
        scanner.blanks();
    }
    Ok(arguments)
}
