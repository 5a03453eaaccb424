//! Evaluates the text of a static evaluator, which is an expression as in `spec.isa`.

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 5] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<=u", ">=u", "<=", ">=", "<u", ">u", "<", ">"],
    &["+", "-", "&", "|", "^"],
    &["*", "/u", "/", "%u", "%", "<<", ">>"],
];
/// Brackets, prefixes and conditions inside each other.
const DEEPEST: usize = 40;

/// What a text comes to.
pub(super) struct Evaluated {
    pub value: i64,
    /// Whether it names an input, for which the game's own spelling is not known.
    pub has_placeholder: bool,
}

/// `None` if the text cannot be read. `a` and `b` stand for the inputs, in either case, and perhaps
/// after `%` or `$`. An empty text is an error in the game, and so gives 0.
pub(super) fn evaluate(text: &str, inputs: [i64; 2]) -> Option<Evaluated> {
    let mut parser = Parser { rest: text.trim(), inputs, depth: 0, has_placeholder: false };
    let value = if parser.rest.is_empty() { 0 } else { parser.condition()?.value() };
    parser.rest.is_empty().then_some(Evaluated { value, has_placeholder: parser.has_placeholder })
}

/// A value, and the operands that one operator is still to apply to it in turn. They are kept apart
/// because the game reads `100/(10/2)` as `100/10/2`.
struct Chain {
    first: i64,
    operator: &'static str,
    rest: Vec<i64>,
}

impl Chain {
    fn of(first: i64) -> Chain {
        Chain { first, operator: "", rest: Vec::new() }
    }

    fn value(&self) -> i64 {
        self.rest.iter().fold(self.first, |a, &b| apply(self.operator, a, b))
    }

    fn then(mut self, operator: &'static str, right: Chain) -> Chain {
        if self.operator != operator {
            self = Chain { operator, ..Chain::of(self.value()) };
        }
        if right.operator == operator && operator.starts_with(['/', '%']) {
            self.rest.extend([right.first].into_iter().chain(right.rest));
        } else {
            self.rest.push(right.value());
        }
        self
    }
}

struct Parser<'a> {
    rest: &'a str,
    inputs: [i64; 2],
    depth: usize,
    has_placeholder: bool,
}

impl<'a> Parser<'a> {
    fn take(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.trim_start().strip_prefix(token)?;
        Some(())
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|it| !belongs(it)).unwrap_or(self.rest.len()));
        taken
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<Chain>) -> Option<Chain> {
        self.depth += 1;
        let chain = if self.depth > DEEPEST { None } else { parse(self) };
        self.depth -= 1;
        chain
    }

    fn inner_value(&mut self) -> Option<i64> {
        Some(self.nested(Self::condition)?.value())
    }

    fn condition(&mut self) -> Option<Chain> {
        let first = self.binary(0)?;
        if self.take("?").is_none() {
            return Some(first);
        }
        let (yes, (), no) = (self.inner_value()?, self.take(":")?, self.inner_value()?);
        Some(Chain::of(if first.value() != 0 { yes } else { no }))
    }

    fn binary(&mut self, level: usize) -> Option<Chain> {
        let Some(operators) = LEVELS.get(level) else { return self.prefixed() };
        let mut chain = self.binary(level + 1)?;
        while let Some(operator) = self.next_operator().filter(|it| operators.contains(it)) {
            self.take(operator)?;
            chain = chain.then(operator, self.binary(level + 1)?);
        }
        Some(chain)
    }

    fn next_operator(&self) -> Option<&'static str> {
        let operators = LEVELS.into_iter().flatten().copied();
        operators.filter(|it| self.rest.trim_start().starts_with(it)).max_by_key(|it| it.len())
    }

    fn prefixed(&mut self) -> Option<Chain> {
        let Some(prefix) = ["-", "+", "~", "!"].into_iter().find(|it| self.take(it).is_some())
        else {
            return self.sliced();
        };
        let value = self.nested(Self::prefixed)?.value();
        Some(Chain::of(match prefix {
            "-" => value.wrapping_neg(),
            "~" => !value,
            "!" => (value == 0).into(),
            _ => value,
        }))
    }

    fn sliced(&mut self) -> Option<Chain> {
        let mut chain = self.atom()?;
        while let Some(rest) = self.rest.strip_prefix('[') {
            self.rest = rest;
            let high = self.inner_value()?;
            let low = if self.take(":").is_some() { self.inner_value()? } else { high };
            self.take("]").filter(|()| 0 <= low && low <= high && high < 64)?;
            let bits = chain.value().cast_unsigned() << (63 - high) >> (63 - high + low);
            chain = Chain::of(bits.cast_signed());
        }
        Some(chain)
    }

    fn atom(&mut self) -> Option<Chain> {
        if self.take("(").is_some() {
            let chain = self.nested(Self::condition)?;
            return self.take(")").map(|()| chain);
        }
        self.rest = self.rest.trim_start();
        let sigil = self.take_while(|it| "%$#".contains(it));
        let word = self.take_while(|it| it.is_ascii_alphanumeric() || it == '_');
        let input = ["a", "b"].into_iter().position(|name| word.eq_ignore_ascii_case(name));
        Some(Chain::of(match (sigil, input) {
            ("" | "%" | "$", Some(input)) => {
                self.has_placeholder = true;
                self.inputs[input]
            }
            ("#", None) if word.starts_with(['x', 'o', 'b']) => number(&format!("0{word}"))?,
            ("", None) if word.starts_with(|it: char| it.is_ascii_digit()) => number(word)?,
            ("", None) => self.call(word)?,
            _ => return None,
        }))
    }

    fn call(&mut self, function: &str) -> Option<i64> {
        self.rest = self.rest.strip_prefix('(')?;
        let value = self.inner_value()?;
        let length = |value: i64| i64::from(64 - value.leading_zeros());
        let result = match function {
            "asr" => value >> (self.take(",").and_then(|()| self.inner_value())? & 63),
            "log2_u" => (length(value) - 1).max(0),
            "log2" => (length(value.max(0)) - 1).max(0),
            "highest_bit_u" => length(value),
            "highest_bit" if value < 0 => length(!value).max(1),
            "highest_bit" => length(value),
            "popcount" => value.count_ones().into(),
            "trailing_zeros" => value.trailing_zeros().into(),
            _ => return None,
        };
        self.take(")").map(|()| result)
    }
}

fn number(word: &str) -> Option<i64> {
    let (radix, digits) = match word.split_at_checked(2) {
        Some((_, "")) | None => (10, word),
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        Some(_) => (10, word),
    };
    u64::from_str_radix(&format!("0{}", digits.replace('_', "")), radix).ok().map(u64::cast_signed)
}

fn apply(operator: &str, a: i64, b: i64) -> i64 {
    let (unsigned_a, unsigned_b) = (a.cast_unsigned(), b.cast_unsigned());
    match operator {
        "/" | "/u" | "%" | "%u" if b == 0 => 0,
        "/" => a.wrapping_div(b),
        "%" => a.wrapping_rem(b),
        "/u" => (unsigned_a / unsigned_b).cast_signed(),
        "%u" => (unsigned_a % unsigned_b).cast_signed(),
        "*" => a.wrapping_mul(b),
        "<<" => a << (b & 63),
        ">>" => (unsigned_a >> (b & 63)).cast_signed(),
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "&&" => (a != 0 && b != 0).into(),
        "||" => (a != 0 || b != 0).into(),
        "!=" => (a != b).into(),
        comparison => {
            let is_unsigned = comparison.ends_with('u');
            let order = if is_unsigned { unsigned_a.cmp(&unsigned_b) } else { a.cmp(&b) };
            let sign = match order {
                std::cmp::Ordering::Less => '<',
                std::cmp::Ordering::Equal => '=',
                std::cmp::Ordering::Greater => '>',
            };
            comparison.contains(sign).into()
        }
    }
}
