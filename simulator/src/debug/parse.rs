//! Reads the debugger's expressions.

use symphony_assembler::{Program, Symbol, SymbolKind};
use symphony_machine::Register;

use super::expression::{Expression, Shape};
use super::source::hint;
use super::{Debugger, Outcome, refuse};

/// Bounds the nesting too.
const MAX_LENGTH: usize = 500;

pub(super) const NO_REGISTERS: &str = "only a Symphony's RAM labelled \"Register File\" has registers by name; `components` lists what this circuit shows";

/// How it is written, how tightly it binds, and what it does. Longer ones come first.
type Operator = (&'static str, u8, fn(i64, i64) -> i64);

const OPERATORS: [Operator; 18] = [
    ("||", 1, |a, b| (a != 0 || b != 0).into()),
    ("&&", 2, |a, b| (a != 0 && b != 0).into()),
    ("==", 6, |a, b| is_same(a, b).into()),
    ("!=", 6, |a, b| (!is_same(a, b)).into()),
    ("<<", 8, |a, b| a.unbounded_shl(b as u32)),
    (">>", 8, |a, b| a.unbounded_shr(b as u32)),
    ("<=", 7, |a, b| (a <= b).into()),
    (">=", 7, |a, b| (a >= b).into()),
    ("<", 7, |a, b| (a < b).into()),
    (">", 7, |a, b| (a > b).into()),
    ("|", 3, |a, b| a | b),
    ("^", 4, |a, b| a ^ b),
    ("&", 5, |a, b| a & b),
    ("+", 9, i64::wrapping_add),
    ("-", 9, i64::wrapping_sub),
    ("*", 10, i64::wrapping_mul),
    ("/", 10, |a, b| a.checked_div(b).unwrap_or(0)),
    ("%", 10, |a, b| a.checked_rem(b).unwrap_or(a)),
];

/// A register has no sign, so `r1 == -1` holds when it has all 32 bits set.
fn is_same(a: i64, b: i64) -> bool {
    a == b || (a.abs_diff(b) == 1 << 32 && (i32::MIN.into()..0).contains(&a.min(b)))
}

/// Reads `text`. A name with a leading dot is local to the routine at `pc`.
pub(super) fn expression(text: &str, debugger: &Debugger, pc: u32) -> Outcome<Expression> {
    if text.len() > MAX_LENGTH {
        return refuse(format!("an expression is at most {MAX_LENGTH} characters long"));
    }
    let mut parser = Parser { rest: text.trim(), debugger, program: &debugger.source.program, pc };
    let expression = parser.binary(0)?;
    match parser.rest {
        "" => Ok(expression),
        rest if rest.starts_with('=') => refuse("write `==` to compare"),
        _ => parser.expected("an operator"),
    }
}

/// The layout of what a symbol names, if that is known.
pub(super) fn shape(symbol: &Symbol) -> Option<Shape> {
    let (size, element) = (symbol.size as u32, symbol.element as u32);
    (element > 0).then_some(Shape { size, element, signed: symbol.signed })
}

/// The fields of the records that have this size, each with its record's name and its own.
pub(super) fn fields(program: &Program, size: u32) -> impl Iterator<Item = (&str, &str, &Symbol)> {
    program.symbols().iter().filter_map(move |symbol| {
        let (record, name) = symbol.name.rsplit_once('.')?;
        let is_field = symbol.kind == SymbolKind::Constant && symbol.element > 0;
        (is_field && program.value(&format!("{record}.size")) == Some(size.into()))
            .then_some((record, name, symbol))
    })
}

struct Parser<'a> {
    rest: &'a str,
    debugger: &'a Debugger,
    program: &'a Program,
    pc: u32,
}

impl<'a> Parser<'a> {
    fn binary(&mut self, looser: u8) -> Outcome<Expression> {
        let mut left = self.unary()?;
        while let Some(&(text, binding, apply)) =
            OPERATORS.iter().find(|it| self.rest.starts_with(it.0))
            && binding > looser
        {
            self.eat(text);
            left = Expression::binary(apply, left, self.binary(binding)?);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Outcome<Expression> {
        let apply: fn(i64) -> i64 = if self.eat("-") {
            i64::wrapping_neg
        } else if self.eat("!") {
            |value| (value == 0).into()
        } else if self.eat("~") {
            |value| !value
        } else if self.eat("&") {
            return match self.unary()? {
                Expression::Memory(address, _) => Ok(*address),
                label @ Expression::Number(_) => Ok(label),
                _ => refuse("`&` needs something in memory, such as a variable"),
            };
        } else {
            return self.postfix();
        };
        Ok(Expression::Unary(apply, Box::new(self.unary()?)))
    }

    fn postfix(&mut self) -> Outcome<Expression> {
        let mut expression = self.primary()?;
        loop {
            if self.eat("[") {
                let Expression::Memory(address, Shape { element, signed, .. }) = expression else {
                    return refuse(
                        "only a variable has elements: for a label write `u8[label + 3]`",
                    );
                };
                let size = Expression::Number(element.into());
                let offset = Expression::binary(i64::wrapping_mul, self.closed_by("]")?, size);
                let address = Expression::binary(i64::wrapping_add, *address, offset);
                expression = Expression::memory(address, Shape::single(element, signed));
            } else if self.eat(".") {
                for name in self.word().split('.') {
                    expression = self.field(expression, name)?;
                }
            } else {
                return Ok(expression);
            }
        }
    }

    fn primary(&mut self) -> Outcome<Expression> {
        if self.eat("(") {
            return self.closed_by(")");
        } else if self.eat("[") {
            return Ok(Expression::memory(self.closed_by("]")?, Shape::single(4, false)));
        } else if self.eat("@") {
            return self.signal();
        } else if let [b'\'', character, b'\'', ..] = *self.rest.as_bytes() {
            self.rest = self.rest[3..].trim_start();
            return Ok(Expression::Number(character.into()));
        }
        let word = self.word();
        let lower = word.to_ascii_lowercase();
        match lower.as_str() {
            "" => self.expected("a value"),
            "u8" | "u16" | "u32" | "s8" | "s16" | "s32" if self.eat("[") => {
                let bits: u32 = lower[1..].parse().expect("digits follow the letter");
                Ok(Expression::memory(
                    self.closed_by("]")?,
                    Shape::single(bits / 8, lower.starts_with('s')),
                ))
            }
            "signed" if self.eat("(") => {
                Ok(Expression::Unary(|value| (value as i32).into(), Box::new(self.closed_by(")")?)))
            }
            _ if word.starts_with(|first: char| first.is_ascii_digit()) => number(&lower),
            _ => self.name(word),
        }
    }

    fn name(&self, word: &str) -> Outcome<Expression> {
        let routine = self.program.symbol_at(self.pc).filter(|_| word.starts_with('.'));
        let name = format!("{}{word}", routine.map_or("", |(symbol, _)| &symbol.name));
        if let Some(register) = Register::from_name(word) {
            if !self.debugger.session.machine().has_registers() {
                return refuse(NO_REGISTERS);
            }
            return Ok(Expression::Register(register));
        } else if let Some(symbol) = self.program.symbol(&name) {
            let value = Expression::Number(symbol.value);
            return Ok(match shape(symbol).filter(|_| symbol.kind != SymbolKind::Constant) {
                Some(shape) => Expression::memory(value, shape),
                None => value,
            });
        } else if let Some((record, field)) = word.rsplit_once('.')
            && let Ok(record @ Expression::Memory(..)) = self.name(record)
        {
            return self.field(record, field);
        }
        match word.to_ascii_lowercase().as_str() {
            "pc" => Ok(Expression::Pc),
            "cycle" => Ok(Expression::Cycle),
            _ => {
                let names = self.program.symbols().iter().map(|symbol| symbol.name.as_str());
                refuse(format!("nothing is called `{name}`{}", hint(&name, names)))
            }
        }
    }

    /// A component by the end of its path, which is in quotes unless it is a plain word.
    fn signal(&mut self) -> Outcome<Expression> {
        let name = match self.rest.strip_prefix('"').map(|quoted| quoted.split_once('"')) {
            Some(Some((name, rest))) => {
                self.rest = rest.trim_start();
                name
            }
            Some(None) => return refuse("the closing `\"` is missing"),
            None => self.word(),
        };
        let (signals, wanted) = (&self.debugger.signals, name.to_lowercase());
        let named = |is_meant: &dyn Fn(&str) -> bool| -> Vec<_> {
            signals.iter().filter(|signal| is_meant(&signal.name().to_lowercase())).collect()
        };
        let mut found = named(&|path| path == wanted);
        if found.is_empty() {
            found = named(&|path| path.ends_with(&format!("/{wanted}")));
        }
        match found[..] {
            [signal] => Ok(Expression::Signal(signal.clone())),
            [] => refuse(format!("no component is labelled `{name}`; `components` lists them")),
            [first, ..] => refuse(format!(
                "{} components are labelled `{name}`: write one's path, as in @\"{}\"",
                found.len(),
                first.name()
            )),
        }
    }

    fn field(&self, record: Expression, wanted: &str) -> Outcome<Expression> {
        let Expression::Memory(address, Shape { element, .. }) = record else {
            return refuse(format!("only a record has fields: try `[address + Record.{wanted}]`"));
        };
        let found: Vec<_> =
            fields(self.program, element).filter(|field| field.1 == wanted).collect();
        let Some(&(first, _, symbol)) = found.first() else {
            let names = fields(self.program, element).map(|(_, name, _)| name);
            return refuse(format!("that has no field `{wanted}`{}", hint(wanted, names)));
        };
        if let Some((other, ..)) =
            found.iter().find(|it| (it.2.value, it.2.size) != (symbol.value, symbol.size))
        {
            return refuse(format!(
                "both {first} and {other} fit: write `[&variable + {first}.{wanted}]`"
            ));
        }
        let address =
            Expression::binary(i64::wrapping_add, *address, Expression::Number(symbol.value));
        Ok(Expression::memory(address, shape(symbol).expect("a field has an element")))
    }

    fn closed_by(&mut self, bracket: &str) -> Outcome<Expression> {
        let inner = self.binary(0)?;
        if self.eat(bracket) { Ok(inner) } else { self.expected(&format!("`{bracket}`")) }
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|next: char| !next.is_alphanumeric() && !"_.".contains(next));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).inspect(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expected<T>(&self, what: &str) -> Outcome<T> {
        match self.rest {
            "" => refuse(format!("{what} is missing at the end")),
            rest => refuse(format!("expected {what} at `{rest}`")),
        }
    }
}

fn number(word: &str) -> Outcome<Expression> {
    match symphony_assembler::parse_number(word) {
        Some(number) => Ok(Expression::Number(number as i64)),
        None => refuse(format!("`{word}` is not a number such as 42, 0x2A or 0b101010")),
    }
}
