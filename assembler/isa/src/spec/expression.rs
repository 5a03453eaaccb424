//! The expressions of virtual operands, asserts and conditions. Values are 64 bits and wrap.

use super::names::Names;
use crate::scan::{Problem, Scanner, show};
use symphony_files::diagnostic::closest;

/// The most brackets, and the most operators, in one expression. They bound the recursion.
const DEEPEST: usize = 100;
const MOST_OPERATORS: usize = 1000;

pub(crate) enum Expression {
    Number(u64),
    Operand(usize),
    Start,
    End,
    /// `$output`, which is the first operand when assembling.
    Output,
    Unary(fn(u64) -> u64, Box<Expression>),
    /// One operator, applied from left to right.
    Chain(&'static Operator, Vec<Expression>),
    /// `a ? b : c`
    Choice(Box<[Expression; 3]>),
    /// `a[b:c]`
    Slice(Box<[Expression; 3]>),
}

/// What an expression can see.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub values: &'a [u64],
    pub start: u64,
    pub end: u64,
}

pub(crate) struct Operator {
    text: &'static str,
    /// The lower, the tighter.
    level: u8,
    apply: fn(u64, u64) -> u64,
}

const fn operator(text: &'static str, level: u8, apply: fn(u64, u64) -> u64) -> Operator {
    Operator { text, level, apply }
}

const LOOSEST: u8 = 7;
const LOWEST: u64 = i64::MIN as u64;

/// Each comes before any that its text starts with. The levels are not C's.
static OPERATORS: [Operator; 24] = [
    operator("||", 7, |a, b| (a != 0 || b != 0).into()),
    operator("&&", 6, |a, b| (a != 0 && b != 0).into()),
    operator("<<", 3, |a, b| a.wrapping_shl(b as u32)),
    operator(">>", 3, |a, b| a.wrapping_shr(b as u32)),
    operator("==", 5, |a, b| (a == b).into()),
    operator("!=", 5, |a, b| (a != b).into()),
    operator("<=u", 5, |a, b| (a <= b).into()),
    operator(">=u", 5, |a, b| (a >= b).into()),
    operator("<u", 5, |a, b| (a < b).into()),
    operator(">u", 5, |a, b| (a > b).into()),
    operator("<=", 5, |a, b| (a as i64 <= b as i64).into()),
    operator(">=", 5, |a, b| (a as i64 >= b as i64).into()),
    operator("<", 5, |a, b| ((a as i64) < b as i64).into()),
    operator(">", 5, |a, b| (a as i64 > b as i64).into()),
    operator("+", 4, u64::wrapping_add),
    operator("-", 4, u64::wrapping_sub),
    operator("&", 4, |a, b| a & b),
    operator("|", 4, |a, b| a | b),
    operator("^", 4, |a, b| a ^ b),
    operator("*", 3, u64::wrapping_mul),
    operator("/u", 3, |a, b| a.checked_div(b).unwrap_or(0)),
    operator("%u", 3, |a, b| a.checked_rem(b).unwrap_or(0)),
    operator("/", 3, |a, b| if b == 0 { 0 } else { (a as i64).wrapping_div(b as i64) as u64 }),
    operator("%", 3, |a, b| (a as i64).checked_rem(b as i64).unwrap_or(0) as u64),
];

static ASR: Operator = operator("asr", 0, |a, b| (a as i64).wrapping_shr(b as u32) as u64);
static BIT: Operator = operator("[]", 0, |value, bit| value.wrapping_shr(bit as u32) & 1);

type Unary = (&'static str, fn(u64) -> u64);

const PREFIXES: [Unary; 4] =
    [("-", u64::wrapping_neg), ("+", |v| v), ("~", |v| !v), ("!", |v| (v == 0).into())];

const FUNCTIONS: [Unary; 6] = [
    ("log2_u", |v| v.checked_ilog2().unwrap_or(0).into()),
    ("log2", |v| (v as i64).checked_ilog2().unwrap_or(0).into()),
    ("highest_bit_u", |v| (64 - v.leading_zeros()).into()),
    ("highest_bit", |v| highest_bit(v).into()),
    ("popcount", |v| v.count_ones().into()),
    ("trailing_zeros", |v| v.trailing_zeros().into()),
];

/// The bits that a signed value needs, not counting its sign.
pub(crate) fn highest_bit(value: u64) -> u32 {
    if (value as i64) < 0 {
        (!value).checked_ilog2().unwrap_or(0) + 1
    } else {
        64 - value.leading_zeros()
    }
}

/// The low `length` bits of a value.
pub(crate) fn low_bits(value: u64, length: u32) -> u64 {
    value & !u64::MAX.unbounded_shl(length)
}

impl Expression {
    /// Reads an expression and the blanks around it.
    pub(super) fn read(scanner: &mut Scanner, names: &Names) -> Result<Self, Problem> {
        Reader { scanner, names, depth: 0, operators: 0 }.conditional()
    }

    /// `None` if it divides -2^63 by -1, which crashes the game.
    pub fn evaluate(&self, scope: Scope) -> Option<u64> {
        Some(match self {
            Self::Number(value) => *value,
            Self::Operand(operand) => scope.values[*operand],
            Self::Start => scope.start,
            Self::End => scope.end,
            Self::Output => scope.values.first().copied().unwrap_or(0),
            Self::Unary(apply, inner) => apply(inner.evaluate(scope)?),
            Self::Chain(operator, terms) => {
                let mut value = terms[0].evaluate(scope)?;
                for term in &terms[1..] {
                    value = match (operator.text, value) {
                        ("&&", 0) => 0,
                        ("||", 1..) => 1,
                        ("/" | "%", LOWEST) => (operator.apply)(
                            value,
                            term.evaluate(scope).filter(|&by| by as i64 != -1)?,
                        ),
                        _ => (operator.apply)(value, term.evaluate(scope)?),
                    };
                }
                value
            }
            Self::Choice(terms) => {
                terms[if terms[0].evaluate(scope)? != 0 { 1 } else { 2 }].evaluate(scope)?
            }
            Self::Slice(terms) => {
                let [value, high, low] = terms.each_ref().map(|term| term.evaluate(scope));
                low_bits(value?, high?.min(63) as u32 + 1).wrapping_shr(low? as u32)
            }
        })
    }

    pub fn uses_address(&self) -> bool {
        self.has(&|atom| matches!(atom, Self::Start | Self::End))
    }

    pub fn uses_operand(&self, operand: usize) -> bool {
        self.has(&|atom| matches!(*atom, Self::Operand(used) if used == operand))
    }

    fn has(&self, wanted: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::Unary(_, inner) => inner.has(wanted),
            Self::Chain(_, terms) => terms.iter().any(|term| term.has(wanted)),
            Self::Choice(terms) | Self::Slice(terms) => terms.iter().any(|term| term.has(wanted)),
            atom => wanted(atom),
        }
    }

    fn join(self, operator: &'static Operator, right: Self) -> Self {
        let mut terms = self.into_terms(operator);
        // The game loses the brackets in `a / (b / c)`, and likewise for the remainder.
        if operator.text.starts_with(['/', '%']) {
            terms.extend(right.into_terms(operator));
        } else {
            terms.push(right);
        }
        Self::Chain(operator, terms)
    }

    fn into_terms(self, of: &Operator) -> Vec<Self> {
        match self {
            Self::Chain(operator, terms) if operator.text == of.text => terms,
            other => vec![other],
        }
    }
}

struct Reader<'a, 't> {
    scanner: &'a mut Scanner<'t>,
    names: &'a Names,
    depth: usize,
    operators: usize,
}

type Read = Result<Expression, Problem>;

impl Reader<'_, '_> {
    fn nested(&mut self, read: fn(&mut Self) -> Read) -> Read {
        self.depth += 1;
        self.count_operator()?;
        let expression = read(self);
        self.depth -= 1;
        expression
    }

    fn count_operator(&mut self) -> Result<(), Problem> {
        self.operators += 1;
        if self.depth > DEEPEST || self.operators > MOST_OPERATORS {
            return Err(Problem::new(self.scanner.next_item(), "this expression is too large")
                .help(format!("the limits are {DEEPEST} levels and {MOST_OPERATORS} operators")));
        }
        Ok(())
    }

    /// Reads an inner expression and the mark that ends it.
    fn until(&mut self, close: &str) -> Read {
        let expression = self.nested(Self::conditional)?;
        self.scanner.expect(close)?;
        Ok(expression)
    }

    fn conditional(&mut self) -> Read {
        let condition = self.binary(LOOSEST)?;
        if !self.scanner.eat("?") {
            return Ok(condition);
        }
        let terms = [condition, self.until(":")?, self.nested(Self::conditional)?];
        Ok(Expression::Choice(terms.into()))
    }

    fn binary(&mut self, level: u8) -> Read {
        let mut left = self.unary()?;
        loop {
            self.scanner.blanks();
            let rest = self.scanner.rest();
            let next = OPERATORS.iter().find(|operator| rest.starts_with(operator.text.as_bytes()));
            let Some(operator) = next.filter(|operator| operator.level <= level) else {
                return Ok(left);
            };
            self.count_operator()?;
            self.scanner.at += operator.text.len();
            left = left.join(operator, self.binary(operator.level - 1)?);
        }
    }

    fn unary(&mut self) -> Read {
        self.scanner.blanks();
        if let Some((_, apply)) = PREFIXES.into_iter().find(|(text, _)| self.scanner.eat(text)) {
            return Ok(Expression::Unary(apply, self.nested(Self::unary)?.into()));
        }
        let mut value = self.atom()?;
        while self.scanner.eat("[") {
            let high = self.nested(Self::conditional)?;
            value = if self.scanner.eat(":") {
                Expression::Slice([value, high, self.until("]")?].into())
            } else {
                self.scanner.expect("]")?;
                Expression::Chain(&BIT, vec![value, high])
            };
        }
        Ok(value)
    }

    fn atom(&mut self) -> Read {
        if self.scanner.peek() == Some(b'%') {
            return self.names.refer(self.scanner).map(Expression::Operand);
        }
        if self.scanner.eat("(") {
            return self.until(")");
        }
        if self.scanner.eat("$") {
            let before = *self.scanner;
            return match self.scanner.name() {
                Some(b"start") => Ok(Expression::Start),
                Some(b"end") => Ok(Expression::End),
                Some(b"output") => Ok(Expression::Output),
                _ => Err(before.expected("`start` or `end` after `$`")),
            };
        }
        let range = self.scanner.next_item();
        match self.scanner.name() {
            Some(name) => self.function(&show(name), range),
            None => self.scanner.expect_unsigned("a value").map(Expression::Number),
        }
    }

    fn function(&mut self, name: &str, range: std::ops::Range<usize>) -> Read {
        if name == ASR.text {
            self.scanner.expect("(")?;
            return Ok(Expression::Chain(&ASR, vec![self.until(",")?, self.until(")")?]));
        }
        let Some((_, apply)) = FUNCTIONS.into_iter().find(|function| function.0 == name) else {
            let known = FUNCTIONS.map(|function| function.0);
            let problem = Problem::new(range, format!("there is no function `{name}`"));
            return Err(match closest(name, known) {
                Some(similar) => problem.did_you_mean(similar),
                None if self.names.0.iter().any(|known| known == name) => {
                    problem.help(format!("write `%{name}`")).replace_with(format!("%{name}"))
                }
                None => problem.help(format!("the functions are asr, {}", known.join(", "))),
            });
        };
        self.scanner.expect("(")?;
        Ok(Expression::Unary(apply, self.until(")")?.into()))
    }
}
