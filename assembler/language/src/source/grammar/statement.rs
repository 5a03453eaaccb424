//! The statements of a line, told apart as the game does.

use super::directive::directive;
use super::error::{malformed, unexpected};
use super::expression::is_between_statements;
use super::*;
use crate::source::*;
use symphony_files::LIBRARY_PREFIX;

/// A statement as its own line gives it.
pub(in crate::source) enum Parsed {
    /// Whole, or else a block with its body still empty.
    Statement(StatementKind),
    /// `.elif` or `.else`
    Branch(Option<Expr>),
    /// `.end` and this word.
    End(&'static str),
    Include(Box<IncludeLine>),
    /// `.incbin`, with where its path is.
    Binary(Box<str>, Span),
    /// It has been reported.
    Skipped,
}

pub(in crate::source) struct IncludeLine {
    pub alias: Box<str>,
    pub path: String,
    pub path_span: Span,
}

impl From<Option<StatementKind>> for Parsed {
    fn from(kind: Option<StatementKind>) -> Self {
        kind.map_or(Self::Skipped, Self::Statement)
    }
}

/// Reads any line: each rule that has seen its first words recovers from what is wrong after them.
pub(in crate::source) fn line<'t>(dialect: Dialect<'t>) -> Rule<'t, Vec<(Parsed, Span)>> {
    let value = expression();
    let definition = choice([
        field(dialect, value.clone()),
        label(dialect),
        constant(value.clone()),
        member(value.clone()),
        include(),
    ]);
    let other = choice([
        directive(dialect, value.clone()),
        data(dialect, value.clone()),
        bad_start(dialect),
        operation(),
    ]);
    let misplaced =
        refused(|token| Some(unexpected(token).help("`pub` goes before a label or `const`")));
    let spanned = |rule: Rule<'t, Parsed>| {
        rule.map_with(|parsed, matched| match parsed {
            Parsed::Statement(StatementKind::Label { name: Name { span, .. }, .. }) => {
                (parsed, span)
            }
            _ => (parsed, span_of(matched.slice())),
        })
    };
    let public = keyword("pub")
        .then(kind(TokenKind::Name).rewind())
        .ignore_then(spanned(definition.clone().or(misplaced).map(made_public).boxed()));
    let statement = public.or(spanned(definition.or(other).boxed()));
    // Or else every rule would be tried once more at the end of the line.
    before(|_, _| true).ignore_then(statement).repeated().collect().boxed()
}

fn made_public(mut parsed: Parsed) -> Parsed {
    use StatementKind::{Constant, Label};
    if let Parsed::Statement(Label { public, .. } | Constant { public, .. }) = &mut parsed {
        *public = true;
    }
    parsed
}

/// `name:`
fn name_and_colon<'t>(dialect: Dialect) -> impl Parser<'t, Tokens<'t>, Name, Extra> + use<'t> {
    let forgiven = dialect.symphony;
    (kind(TokenKind::Name).then(mark(b':')))
        .filter(move |(name, colon)| forgiven || name.touches(colon))
        .map_with(|(name, _), matched: &mut Matched| name.name(&matched.state().words))
}

fn label<'t>(dialect: Dialect) -> Rule<'t, Parsed> {
    let label = |name| Parsed::Statement(StatementKind::Label { name, public: false });
    name_and_colon(dialect).map(label).boxed()
}

/// `name:`, `name: U8` or `name: U8[12]`, in a `.record` or a `.ram`
fn field<'t>(dialect: Dialect, value: Rule<'t, Expr>) -> Rule<'t, Parsed> {
    let shape = name().then(value.delimited_by(mark(b'['), mark(b']')).or_not());
    before(|_, state| state.content == Content::Fields)
        .ignore_then(name_and_colon(dialect))
        .then(to_line_end(shape.or_not(), "write `name: U32` or `name: U8[COUNT]`"))
        .map_with(|(name, shape), matched| {
            let (element, count) = shape.flatten().unzip();
            let element = element.and_then(|name: Name| match literal::width(&name.text) {
                Some(width) => {
                    reported(check_width(width, name.span), matched).map(Element::Number)
                }
                None => Some(Element::Record(name)),
            });
            let field = Field { name, element, count: count.flatten() };
            Parsed::Statement(StatementKind::Field(field.into()))
        })
        .boxed()
}

fn member<'t>(value: Rule<'t, Expr>) -> Rule<'t, Parsed> {
    let help = "a line of an `.enum` is `NAME` or `NAME = VALUE`";
    let member = |(name, value): (_, Option<_>)| StatementKind::Member(name, value.map(Box::new));
    before(|token, state| state.content == Content::Members && !token.text.starts_with(b"."))
        .ignore_then(to_line_end(setting(value).map(member), help))
        .map(Parsed::from)
        .boxed()
}

/// Passes over a list of values, right or wrong, up to the next statement.
fn skip_values<'t>() -> Rule<'t, ()> {
    let last = any_ref().then(any_ref()).filter(|(last, next)| is_between_statements(last, next));
    last.not().then(any_ref()).repeated().then_ignore(any_ref().or_not()).boxed()
}

/// Values that another statement may follow on the line.
fn values<'t, T: 't>(rule: Rule<'t, T>, help: &'static str) -> Rule<'t, Option<T>> {
    let statement_end = end().or(before(|next, _| next.is_value() || next.is("@")));
    recovering(rule.then_ignore(statement_end), help)
}

fn constant<'t>(value: Rule<'t, Expr>) -> Rule<'t, Parsed> {
    const HELP: &str = "write `const NAME = VALUE`";
    let constant =
        |name, value: Expr| StatementKind::Constant { name, value: value.into(), public: false };
    let named = keyword("const")
        .ignore_then(name())
        .then_ignore(mark(b'='))
        .then(values(value, HELP))
        .map_with(move |(name, value), matched| Some(constant(name, or_invalid(value, matched))));
    let nameless = keyword("const")
        .then_ignore(mark(b'=').then(any_ref().rewind()).then(skip_values()))
        .map_with(|word, matched| {
            let warning = Diagnostic::warning("this constant has no name, so it is of no use");
            reported(Err(warning.at(word.span)), matched)
        });
    let malformed = keyword("const")
        .ignore_then(name().or_not())
        .then_ignore(rest_of_line())
        .map_with(move |name, matched| {
            let error = Diagnostic::error("a constant needs a name, `=` and a value");
            let value = reported(Err(error.at(span_of(matched.slice())).help(HELP)), matched);
            Some(constant(name?, or_invalid(value, matched)))
        });
    choice((named, nameless, malformed)).map(Parsed::from).boxed()
}

/// `include folder/file` or `include folder/file as name`
fn include<'t>() -> Rule<'t, Parsed> {
    let alias = keyword("as").ignore_then(any_ref()).then_ignore(end());
    let path = any_ref().then(alias.not().then(any_ref()).repeated()).or_not().to_slice();
    keyword("include")
        .ignore_then(path.then(alias.or_not()))
        .map_with(|(path, alias), matched| {
            let line = include_line(path, alias, span_of(matched.slice()));
            reported(line, matched).map_or(Parsed::Skipped, |line| Parsed::Include(line.into()))
        })
        .boxed()
}

fn include_line(path: Tokens, alias: Option<&Token>, all: Span) -> Result<IncludeLine, Diagnostic> {
    let text: String = path.iter().map(Token::as_str).collect();
    let name = alias.map_or(text.rsplit(['/', '\\']).next().unwrap_or(""), Token::as_str);
    if name.is_empty()
        || (alias.is_none() && name.contains('.'))
        || !path.is_sorted_by(|a, b| a.touches(b))
        || !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_./\\".contains(&byte))
    {
        let help = if text.contains(LIBRARY_PREFIX) {
            "a file of the library comes by `.use NAME`"
        } else {
            "write `include folder/file` or `include folder/file as name`"
        };
        return Err(Diagnostic::error("this is not a path that `include` can read")
            .label(all, "letters, digits and `_ . / \\`, with no quotes or `.asm`")
            .help(help));
    }
    Ok(IncludeLine { alias: name.into(), path: text, path_span: span_of(path) })
}

/// `"text"`, `@ADDRESS` or `U8 1, 2`
fn data<'t>(dialect: Dialect<'t>, value: Rule<'t, Expr>) -> Rule<'t, Parsed> {
    let string = select_ref(|token: &Token, _| {
        (token.kind == TokenKind::String).then(|| literal::string(token).ok())?
    })
    .map(|bytes| Some(StatementKind::String(bytes.into())));
    let pad = mark(b'@')
        .ignore_then(values(value.clone(), "write `@ADDRESS`"))
        .map_with(|address, matched| Some(StatementKind::Pad(or_invalid(address, matched))));
    let numbers = select_ref(move |token, _| width(token, dialect)?.ok())
        .then(values(list(value), "after the width, write `VALUE, VALUE, ...`"))
        .map(|(width, values)| Some(StatementKind::Data(Data { width, values: fitted(values?) })));
    choice((string, pad, numbers)).map(Parsed::from).boxed()
}

/// A copy: to shrink each list in place would leave the heap full of small holes.
fn fitted<T>(mut list: Vec<T>) -> Box<[T]> {
    let mut copy = Vec::with_capacity(list.len());
    copy.append(&mut list);
    copy.into()
}

/// The width that `token` is, if it is one.
fn width(token: &Token, dialect: Dialect) -> Option<Result<Width, Diagnostic>> {
    matches!(token.text, [b'U' | b'S' | b'u' | b's', b'0'..=b'9' | b'#', ..]).then_some(())?;
    let width = literal::width(token.as_str())?;
    let forgiven = dialect.symphony && matches!(width.bits, 8 | 16 | 32 | 64);
    (token.text[0].is_ascii_uppercase() || forgiven).then(|| check_width(width, token.span))
}

fn check_width(width: Width, span: Span) -> Result<Width, Diagnostic> {
    if width.bits == 0 || !width.bits.is_multiple_of(8) || (width.signed && width.bits > 64) {
        return Err(Diagnostic::error(format!("data cannot be {} bits wide", width.bits))
            .label(span, "the widths are U8, U16, U32 and U64, or S8 to S64 for signed values"));
    }
    Ok(width)
}

/// A token that `fault` objects to, and the rest of its line.
fn refused<'t>(fault: impl Fn(&Token) -> Option<Diagnostic> + 't) -> Rule<'t, Parsed> {
    select_ref(move |token, _| fault(token))
        .then_ignore(rest_of_line())
        .map_with(|error, matched| reported(Err(error), matched).into())
        .boxed()
}

/// What no statement starts with, in any ISA.
fn bad_start<'t>(dialect: Dialect<'t>) -> Rule<'t, Parsed> {
    refused(move |token| match token.kind {
        TokenKind::String => malformed(token),
        TokenKind::Number if token.text[0] != b'.' => Some(
            Diagnostic::error("a statement cannot start with a number")
                .at(token.span)
                .help("data has a width and commas, as in `U8 1, 2, 3`"),
        ),
        _ => width(token, dialect)?.err(),
    })
}

/// `r1, [r2]`, or nothing
pub(crate) fn operands<'t>() -> Rule<'t, Vec<Operand>> {
    let value = expression();
    let direct = value.clone().map(|value| Operand { value, indirect: false });
    let indirect = value.delimited_by(mark(b'['), mark(b']'));
    let indirect = indirect.map(|value| Operand { value, indirect: true });
    indirect.or(direct).separated_by(mark(b',')).collect().then_ignore(end()).boxed()
}

/// An instruction or a macro call. Operands that cannot be read may be right in the ISA's own
/// syntax, so their error is kept in the tree instead of being reported.
fn operation<'t>() -> Rule<'t, Parsed> {
    let mistake = custom(|input: &mut InputRef<'t, '_, Tokens<'t>, Extra>| {
        let line = input.full_slice();
        Ok(Err(Box::new(input.state().mistake(line))))
    });
    let operands = operands().map(|operands| Ok(fitted(operands)));
    let named =
        name().map(|name| Some(name.text)).then(operands.or(mistake.then_ignore(rest_of_line())));
    let nameless = any_ref().map(|first: &Token| match first.text {
        b"#" => (None, Err(unexpected(first).help("a comment starts with `;`").into())),
        _ => (None, Err(unexpected(first).into())),
    });
    named
        .or(nameless.then_ignore(rest_of_line()))
        .map_with(|(head, operands), matched: &mut Matched| {
            if operands.is_err()
                && let Some(error) = matched.slice().iter().find_map(malformed)
            {
                return reported(Err(error), matched).into();
            }
            Parsed::Statement(StatementKind::Operation(Operation { head, operands }))
        })
        .boxed()
}
