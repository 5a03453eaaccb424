//! Reads the debugger's expressions.

use symphony_language::{Program, Symbol, SymbolKind};
use symphony_machine::Register;

use super::expression::{Context, Expression, Shape};
use super::names::{Names, Scope};
use super::source::hint;
use super::{Debugger, Outcome, refuse};
use crate::Session;
use crate::circuit::Signal;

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

/// Reads `text`. A name with a leading dot is local to `scope`.
pub(super) fn expression(text: &str, debugger: &Debugger, scope: Scope) -> Outcome<Expression> {
    let Debugger { source, signals, .. } = debugger;
    let (program, names, context) = (&source.program, &source.names, debugger.context());
    Parser { rest: text, program, names, signals, context, scope, is_strict: false }.whole()
}

/// Reads `text` for a test, which has no debugger. If it `is_strict`, an index must be within its
/// array, and a last one gives the rest of the array.
pub(super) fn in_session(text: &str, session: &Session, is_strict: bool) -> Outcome<Expression> {
    let (program, context) = (session.program(), Context::of(session));
    let names = &Names::of(program, &context.machine.register_file());
    let scope = Scope { address: context.machine.pc(), level: 0 };
    Parser { rest: text, program, names, signals: &[], context, scope, is_strict }.whole()
}

/// Whether a character can be part of a name or a number.
pub(super) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_.".contains(character)
}

struct Parser<'a> {
    rest: &'a str,
    program: &'a Program,
    names: &'a Names,
    signals: &'a [Signal],
    context: Context<'a>,
    scope: Scope,
    /// Whether an array needs an index, and one that is within it now.
    is_strict: bool,
}

impl<'a> Parser<'a> {
    fn whole(mut self) -> Outcome<Expression> {
        if self.rest.len() > MAX_LENGTH {
            return refuse(format!("an expression is at most {MAX_LENGTH} characters long"));
        }
        self.rest = self.rest.trim();
        let expression = self.binary(0)?;
        match self.rest {
            "" => Ok(expression),
            rest if rest.starts_with('=') => refuse("write `==` to compare"),
            _ => self.expected("an operator"),
        }
    }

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
                let Expression::Memory(address, shape) = expression else {
                    return refuse(
                        "only a variable has elements: for a label write `u8[label + 3]`",
                    );
                };
                let (index, count) = (self.closed_by("]")?, shape.size / shape.element);
                if self.is_strict && !(0..count.into()).contains(&index.value(self.context)) {
                    return refuse(format!("the index must be below {count}"));
                }
                let is_last = self.is_strict && self.rest.is_empty();
                let left = if is_last { count - index.value(self.context) as u32 } else { 1 };
                let size = Expression::Number(shape.element.into());
                let offset = Expression::binary(i64::wrapping_mul, index, size);
                let address = Expression::binary(i64::wrapping_add, *address, offset);
                expression = Expression::memory(address, shape.items(left));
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
        let name = self.full_name(word);
        let file = self.context.machine.register_file();
        if let Some(register) = file.find(word).or_else(|| self.alias(word)) {
            if !self.context.machine.has_registers() {
                return refuse(NO_REGISTERS);
            }
            return Ok(Expression::Register(register));
        } else if let Some(symbol) = self.program.symbol(&name) {
            let value = Expression::Number(symbol.value);
            return Ok(
                match self.names.shape(symbol).filter(|_| symbol.kind != SymbolKind::Constant) {
                    Some(shape) => Expression::memory(value, shape),
                    None => value,
                },
            );
        } else if let Some((record, field)) = word.rsplit_once('.')
            && self.starts_with_variable(word)
        {
            return self.field(self.name(record)?, field);
        }
        match word.to_ascii_lowercase().as_str() {
            "pc" => Ok(Expression::Pc),
            "cycle" => Ok(Expression::Cycle),
            _ => refuse(format!("nothing is called `{name}`{}", self.hint(word))),
        }
    }

    /// The register that a word is another name for, here or, as `draw.left`, in another routine.
    fn alias(&self, word: &str) -> Option<Register> {
        self.names.register(word, self.scope).or_else(|| {
            let (routine, local) = word.split_at(word.rfind('.')?);
            let routine = self.program.symbol(routine).filter(|it| it.kind == SymbolKind::Label)?;
            self.names.register(local, Scope { address: routine.value as u32, level: 0 })
        })
    }

    /// The end of a message about a word that names nothing.
    fn hint(&self, word: &str) -> String {
        let symbols = || self.program.symbols().iter();
        let variables = symbols().filter(|it| it.kind == SymbolKind::Variable).map(|it| &*it.name);
        let aliases = self.names.aliases(self.scope).into_iter().map(|(name, _)| name);
        let hints = [
            hint(word, aliases),
            hint(&self.full_name(word), symbols().map(|it| &*it.name)),
            hint(word.split('.').next().unwrap_or(word), variables),
        ];
        hints.into_iter().find(|hint| !hint.is_empty()).unwrap_or_default()
    }

    /// Whether what comes before one of a word's dots is the name of something in memory.
    fn starts_with_variable(&self, word: &str) -> bool {
        let mut symbols = word.match_indices('.').filter_map(|(dot, _)| self.symbol(&word[..dot]));
        symbols.any(|symbol| symbol.kind != SymbolKind::Constant && symbol.element > 0)
    }

    fn symbol(&self, word: &str) -> Option<&'a Symbol> {
        self.program.symbol(&self.full_name(word))
    }

    fn full_name(&self, word: &str) -> String {
        let routine = self.program.symbol_at(self.scope.address).filter(|_| word.starts_with('.'));
        format!("{}{word}", routine.map_or("", |(symbol, _)| &symbol.name))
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
        let (signals, wanted) = (self.signals, name.to_lowercase());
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
        let Expression::Memory(address, shape @ Shape { record: Some(_), .. }) = record else {
            return refuse(format!("only a record has fields: try `[address + Record.{wanted}]`"));
        };
        if self.is_strict && shape.size != shape.element {
            return refuse(format!("an array needs an index, as in `[0].{wanted}`"));
        }
        let fields = self.names.fields(shape);
        let Some(field) = fields.iter().find(|field| field.name == wanted) else {
            let names = fields.iter().map(|field| &*field.name);
            return refuse(format!("that has no field `{wanted}`{}", hint(wanted, names)));
        };
        let offset = Expression::Number(field.offset.into());
        Ok(Expression::memory(Expression::binary(i64::wrapping_add, *address, offset), field.shape))
    }

    fn closed_by(&mut self, bracket: &str) -> Outcome<Expression> {
        let inner = self.binary(0)?;
        if self.eat(bracket) { Ok(inner) } else { self.expected(&format!("`{bracket}`")) }
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|next| !is_in_word(next));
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
    match symphony_files::number::parse_number(word) {
        Some(number) => Ok(Expression::Number(number as i64)),
        None => refuse(format!("`{word}` is not a number such as 42, 0x2A or 0b101010")),
    }
}
