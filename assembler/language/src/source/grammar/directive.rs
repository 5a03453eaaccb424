//! The statements that start with a dot. Each takes up the rest of its line.

use super::*;
use crate::source::*;

/// Every directive, for suggesting one.
pub(crate) const DIRECTIVES: &[&str] = &[
    ".macro",
    ".endmacro",
    ".if",
    ".elif",
    ".else",
    ".endif",
    ".repeat",
    ".endrepeat",
    ".record",
    ".endrecord",
    ".enum",
    ".endenum",
    ".ram",
    ".endram",
    ".assert",
    ".error",
    ".data",
    ".code",
    ".fill",
    ".align",
    ".use",
    ".incbin",
    ".refuse",
];

/// These give way to an instruction or an earlier macro of the same name.
const YIELDING: &[&str] = &[".use", ".incbin", ".refuse"];

pub(super) fn directive<'t>(dialect: Dialect<'t>, value: Rule<'t, Expr>) -> Rule<'t, Parsed> {
    let yields = move |token: &Token, state: &State| {
        YIELDING.iter().any(|word| token.is(word))
            && (dialect.isa.has_mnemonic(token.as_str())
                || state.dotted_macros.iter().any(|name| name.as_bytes() == token.text))
    };
    let condition = after(".elif", value.clone(), "write `.elif CONDITION`");
    let directives = choice([
        openings(value.clone()),
        condition.map(|condition| Parsed::Branch(Some(condition))).boxed(),
        alone(),
        layout(value.clone()),
        files(),
        assertions(dialect, value),
    ]);
    before(move |token, state| token.text.starts_with(b".") && !yields(token, state))
        .ignore_then(directives)
        .boxed()
}

/// `word` and one value.
fn after<'t>(word: &'static str, value: Rule<'t, Expr>, help: &'static str) -> Rule<'t, Expr> {
    keyword(word).ignore_then(to_line_end(value, help)).map_with(or_invalid).boxed()
}

/// `word` and one value or two.
fn one_or_two<'t>(
    word: &'static str,
    value: Rule<'t, Expr>,
    help: &'static str,
) -> Rule<'t, Option<Vec<Expr>>> {
    let at_most_two = move |values: Vec<Expr>| match values.get(2) {
        Some(extra) => {
            Err(Diagnostic::error("this is one value too many").at(extra.span).help(help))
        }
        None => Ok(values),
    };
    keyword(word)
        .ignore_then(to_line_end(list(value), help))
        .map_with(move |values, matched| reported(at_most_two(values?), matched))
        .boxed()
}

/// `word` and a name, which is empty if it is missing.
fn named<'t>(word: &'static str, help: &'static str) -> Rule<'t, Name> {
    let nameless = keyword(word).then_ignore(rest_of_line()).map_with(move |word, matched| {
        let error = Diagnostic::error("a name is missing").at(span_of(matched.slice()));
        matched.state().problems.push(error.help(help));
        Name { text: matched.state().words.get(""), span: word.span }
    });
    keyword(word).ignore_then(name()).or(nameless).boxed()
}

/// The start of a block. It opens even if its line is wrong, so that its end finds it.
fn openings<'t>(value: Rule<'t, Expr>) -> Rule<'t, Parsed> {
    let conditional = after(".if", value.clone(), "write `.if CONDITION`")
        .map(|test| StatementKind::If(vec![Branch { condition: Some(test), body: Vec::new() }]));

    let help = "write `.macro name parameter, parameter = DEFAULT`";
    let parameters = to_line_end(setting(value.clone()).separated_by(mark(b',')).collect(), help);
    let definition = named(".macro", help).then(parameters).map(|(name, parameters)| {
        StatementKind::Macro(Macro { name, parameters, body: Vec::new() }.into())
    });

    let help = "write `.repeat COUNT` or `.repeat COUNT, index`";
    let rounds = to_line_end(value.clone().then(mark(b',').ignore_then(name()).or_not()), help);
    let repeat = keyword(".repeat").ignore_then(rounds).map_with(|rounds, matched| {
        let (count, index) = rounds.unzip();
        let (count, index) = (or_invalid(count, matched), index.flatten());
        StatementKind::Repeat(Repeat { count, index, body: Vec::new() }.into())
    });

    let help = "write `.record Name`";
    let record = named(".record", help)
        .then_ignore(nothing_more(help))
        .map(|name| StatementKind::Record(name.into(), Vec::new()));

    let from_zero = keyword(".enum").then(end()).map(|_| None);
    let enumeration = from_zero
        .or(after(".enum", value.clone(), "write `.enum START`").map(|start| Some(start.into())))
        .map(|start| StatementKind::Enum(start, Vec::new()));

    let help = "write `.ram`, `.ram far` or `.ram at ADDRESS`";
    let fixed = after("at", value, "write `.ram at ADDRESS`").map(Placement::At);
    let far = keyword("far").map(|_| Placement::Far);
    let free = far.or(empty().map(|()| Placement::Near)).then_ignore(nothing_more(help));
    let ram = keyword(".ram")
        .ignore_then(fixed.or(free))
        .map(|placement| StatementKind::Ram(placement.into(), Vec::new()));

    choice((conditional, definition, repeat, record, enumeration, ram))
        .map(Parsed::Statement)
        .boxed()
}

fn nothing_more<'t>(help: &'static str) -> Rule<'t, Option<()>> {
    to_line_end(empty(), help)
}

/// The directives that take nothing.
fn alone<'t>() -> Rule<'t, Parsed> {
    let word = select_ref(|token: &Token, _| match *DIRECTIVES.iter().find(|it| token.is(it))? {
        ".else" => Some(Parsed::Branch(None)),
        ".code" => Some(Parsed::Statement(StatementKind::Section(Section::Code))),
        ".data" => Some(Parsed::Statement(StatementKind::Section(Section::Data))),
        other => other.strip_prefix(".end").map(Parsed::End),
    });
    word.then_ignore(nothing_more("this directive stands alone on its line")).boxed()
}

fn layout<'t>(value: Rule<'t, Expr>) -> Rule<'t, Parsed> {
    let align = after(".align", value.clone(), "write `.align BYTES`").map(StatementKind::Align);
    let fill = one_or_two(".fill", value, "write `.fill COUNT` or `.fill COUNT, BYTE`")
        .map(|values| values.map(StatementKind::Fill));
    align.map(Some).or(fill).map(Parsed::from).boxed()
}

/// `.use`, which has no names only if it could not be read, and `.incbin`.
fn files<'t>() -> Rule<'t, Parsed> {
    let names = name().separated_by(mark(b',')).at_least(1).collect();
    let library = keyword(".use")
        .ignore_then(to_line_end(names, "write `.use NAME, NAME`"))
        .map(|names| Parsed::Statement(StatementKind::Use(names.unwrap_or_default())));

    let path = kind(TokenKind::String).then_ignore(end()).or_not().then_ignore(rest_of_line());
    let binary = keyword(".incbin").ignore_then(path).map_with(|path, matched| {
        reported(binary(path, span_of(matched.slice())), matched).unwrap_or(Parsed::Skipped)
    });
    library.or(binary).boxed()
}

fn binary(path: Option<&Token>, statement: Span) -> Result<Parsed, Diagnostic> {
    let Some(path) = path else {
        let error = Diagnostic::error("`.incbin` takes a file's name in quotes");
        return Err(error.at(statement).help("write `.incbin \"levels/first.bin\"`"));
    };
    // As written, since a backslash is a Windows path's and no escape.
    let name = path.text[1..].strip_suffix(&path.text[..1]);
    let name = name.ok_or_else(|| Diagnostic::error("this string never ends").at(path.span))?;
    Ok(Parsed::Binary(String::from_utf8_lossy(name).into(), path.span))
}

/// `.assert`, `.error` and `.refuse`
fn assertions<'t>(dialect: Dialect<'t>, value: Rule<'t, Expr>) -> Rule<'t, Parsed> {
    let parts = move |text: Option<Expr>, matched: &mut Matched| {
        let Some(text) = text else { return Some(Vec::new()) };
        reported(message(text, matched.slice(), dialect, &matched.state().words), matched)
    };
    let assertion =
        |condition, message| StatementKind::Assert(Assertion { condition, message }.into());
    let assert = one_or_two(".assert", value.clone(), "write `.assert CONDITION, \"message\"`")
        .map_with(move |values, matched| {
            let mut values = values?.into_iter();
            Some(assertion(values.next(), parts(values.next(), matched)?))
        });
    let error = after(".error", value.clone(), "write `.error \"message\"`")
        .map_with(move |text, matched| Some(assertion(None, parts(Some(text), matched)?)));
    let refuse = after(".refuse", value, "write `.refuse \"sentence\"`")
        .map_with(move |text, matched| parts(Some(text), matched).map(StatementKind::Refuse));
    choice((assert, error, refuse)).map(Parsed::from).boxed()
}

/// Splits a string of `statement` into its text and the `{EXPRESSION}`s in it.
fn message(
    message: Expr,
    statement: Tokens,
    dialect: Dialect,
    words: &Words,
) -> Result<Vec<Expr>, Diagnostic> {
    let string = statement.iter().find(|token| token.span == message.span);
    let (ExprKind::String(_), Some(&Token { text, span, .. })) = (&message.kind, string) else {
        return Ok(vec![message]);
    };
    let start = span.start as usize;
    let place = |from, to| Span::new(span.file, start + from..start + to);
    let plain = |from, to| {
        let (quoted, span) = ([&text[..1], &text[from..to], &text[..1]].concat(), place(from, to));
        let bytes = literal::string(&Token { kind: TokenKind::String, text: &quoted, span });
        Expr { kind: ExprKind::String(Box::new(bytes.unwrap_or_default().into())), span }
    };
    let find = |mark, from: usize| Some(from + memchr::memchr(mark, &text[from..])?);
    let (mut parts, mut from) = (Vec::new(), 1);
    while let Some(open) = find(b'{', from)
        && let Some(close) = find(b'}', open)
    {
        let inside = place(open + 1, close);
        let tokens = lex(&text[open + 1..close], inside, dialect.isa);
        let tokens: Vec<_> = tokens.filter(|token| token.kind != TokenKind::Comment).collect();
        let value = whole(expression, &tokens, words).ok_or_else(|| {
            Diagnostic::error("this is not an expression")
                .label(inside, "a message shows the value of what is in braces")
                .help("write `\\x7b` for a plain `{`")
        })?;
        parts.extend([plain(from, open), value]);
        from = close + 1;
    }
    parts.push(plain(from, text.len() - 1));
    Ok(parts)
}
