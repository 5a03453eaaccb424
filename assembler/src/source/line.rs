//! Tells which statements a line holds, as the game does, and hands their parts to the grammar.

use super::blocks::{Blocks, Content};
use super::grammar::{self, Rule, unexpected};
use super::*;
use crate::diagnostic::{Diagnostic, Span};

pub(super) type Tokens<'t> = &'t [Token<'t>];

pub(super) struct Parser<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub blocks: Blocks,
    file: Span,
    /// The blocks that an earlier reading found never to end, by their openings, sorted.
    unended: Vec<Span>,
    /// An `include` that has just been read.
    include: Option<IncludeLine>,
}

struct IncludeLine {
    alias: Box<str>,
    path: String,
    path_span: Span,
    span: Span,
}

impl<'r, 'a> Parser<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>, file: Span, unended: Vec<Span>) -> Self {
        Self { reader, blocks: Blocks::default(), file, unended, include: None }
    }

    /// The statements, and the openings of the blocks that never end.
    pub fn finish(mut self) -> (Vec<Statement>, Vec<Span>) {
        let body = self.blocks.finish(&mut self.reader.problems);
        self.blocks.unended.sort();
        (body, self.blocks.unended)
    }

    /// Ends a block that lacks its end where the layout says that it was meant to: before the first
    /// line that is indented no further than its opening. What follows then means what it should.
    fn end_unended(&mut self, first: &Token) {
        let is_inside = first.is(".elif")
            || first.is(".else")
            || (first.text.starts_with(b".") && !DIRECTIVES.iter().any(|word| first.is(word)));
        let Reader { sources, problems, .. } = self.reader;
        let indent = |span: Span| {
            span.start - sources.line(span.file, sources.line_number(span)).map_or(0, |it| it.start)
        };
        let is_over = |opening: Span| {
            self.unended.binary_search(&opening).is_ok() && indent(first.span) <= indent(opening)
        };
        self.blocks.abandon_if(|opening| !is_inside && is_over(opening), problems);
    }

    pub fn line(&mut self, code: Tokens, comments: &[Span]) {
        if code.is_empty() && comments.is_empty() {
            self.blocks.push(StatementKind::Blank, Span { end: 0, ..self.file });
        }
        let is_unclosed =
            |token: &Token| token.kind == Kind::String && token.span.end == self.file.end;
        self.reader.is_garbled |=
            code.last().is_some_and(|last| is_unclosed(last) && literal::string(last).is_err());
        if let Some(first) = code.first().filter(|_| !self.unended.is_empty()) {
            self.end_unended(first);
        }
        let mut rest = code;
        while !rest.is_empty() {
            match self.statement(rest) {
                Ok(length) => rest = &rest[length..],
                Err(error) => {
                    self.reader.problems.push(error);
                    break;
                }
            }
        }
        // Only now, with few calls under way: the file may include others in turn.
        if let Some(IncludeLine { alias, path, path_span, span }) = self.include.take() {
            let module = self.reader.include(&path, path_span);
            self.blocks.push(StatementKind::Include(Include { alias, module }.into()), span);
        }
        for &comment in comments {
            self.blocks.push(StatementKind::Comment { after_code: !code.is_empty() }, comment);
        }
    }

    /// Reads the first statement of `tokens`, and gives its length.
    fn statement(&mut self, tokens: Tokens) -> Result<usize, Diagnostic> {
        let public = tokens[0].is("pub") && tokens.get(1).is_some_and(|t| t.kind == Kind::Name);
        let skipped = usize::from(public);
        let tokens = &tokens[skipped..];
        let first = &tokens[0];
        let content = self.blocks.content();
        let length = if self.is_label(tokens) {
            if content == Content::Fields {
                self.field(tokens)?
            } else {
                self.blocks.push(
                    StatementKind::Label { name: first.name(&self.reader.words), public },
                    first.span,
                );
                2
            }
        } else if first.is("const") {
            self.constant(tokens, public)?
        } else if content == Content::Members && !first.text.starts_with(b".") {
            let (name, value) =
                grammar::parse(grammar::setting, tokens, first.span, &self.reader.words).map_err(
                    |error| error.help("a line of an `.enum` is `NAME` or `NAME = VALUE`"),
                )?;
            self.blocks.push(StatementKind::Member(name, value.map(Box::new)), span_of(tokens));
            tokens.len()
        } else if first.is("include") {
            self.include(tokens)?
        } else if public {
            return Err(unexpected(first).help("`pub` goes before a label or `const`"));
        } else if self.directive(tokens)? {
            tokens.len()
        } else if first.kind == Kind::String {
            self.blocks.push(StatementKind::String(literal::string(first)?.into()), first.span);
            1
        } else if first.is("@") {
            let tokens = &tokens[..1 + values_length(&tokens[1..])];
            let address = self.value(tokens, "@ADDRESS");
            self.blocks.push(StatementKind::Pad(address), span_of(tokens));
            tokens.len()
        } else if let Some(width) = self.width(first) {
            self.data(width, tokens)?
        } else {
            self.operation(tokens)?
        };
        Ok(skipped + length)
    }

    fn is_label(&self, tokens: Tokens) -> bool {
        matches!(tokens, [name, colon, ..] if name.kind == Kind::Name
            && colon.is(":")
            && (name.touches(colon) || self.reader.dialect.symphony))
    }

    fn width(&self, token: &Token) -> Option<Width> {
        matches!(token.text, [b'U' | b'S' | b'u' | b's', b'0'..=b'9' | b'#', ..]).then_some(())?;
        let width = literal::width(token.as_str())?;
        let forgiven = self.reader.dialect.symphony && matches!(width.bits, 8 | 16 | 32 | 64);
        (token.text[0].is_ascii_uppercase() || forgiven).then_some(width)
    }

    /// Reads what follows the first token by `rule`. An error is reported, with `usage` for help.
    pub fn after_first<T>(
        &mut self,
        rule: Rule<T>,
        tokens: Tokens,
        usage: impl std::fmt::Display,
    ) -> Option<T> {
        match grammar::parse(rule, &tokens[1..], tokens[0].span, &self.reader.words) {
            Ok(parsed) => return Some(parsed),
            Err(error) if error.help.is_some() => self.reader.problems.push(error),
            Err(error) => self.reader.problems.push(error.help(format!("write `{usage}`"))),
        }
        None
    }

    /// The expression after the first token.
    pub fn value(&mut self, tokens: Tokens, usage: &str) -> Expr {
        self.after_first(grammar::expression, tokens, usage)
            .unwrap_or_else(|| Expr::invalid(span_of(tokens)))
    }

    fn constant(&mut self, tokens: Tokens, public: bool) -> Result<usize, Diagnostic> {
        const USAGE: &str = "const NAME = VALUE";
        let (name, value, length) = match tokens {
            [_, name, equals, rest @ ..] if name.kind == Kind::Name && equals.is("=") => {
                let length = 3 + values_length(rest);
                (name.name(&self.reader.words), self.value(&tokens[2..length], USAGE), length)
            }
            [_, equals, rest @ ..] if equals.is("=") && !rest.is_empty() => {
                let warning = Diagnostic::warning("this constant has no name, so it is of no use");
                self.reader.problems.push(warning.at(tokens[0].span));
                return Ok(2 + values_length(rest));
            }
            _ => {
                let error = Diagnostic::error("a constant needs a name, `=` and a value")
                    .at(span_of(tokens))
                    .help(format!("write `{USAGE}`"));
                let Some(name) = tokens.get(1).filter(|name| name.kind == Kind::Name) else {
                    return Err(error);
                };
                self.reader.problems.push(error);
                (name.name(&self.reader.words), Expr::invalid(name.span), tokens.len())
            }
        };
        let span = span_of(&tokens[..length]);
        self.blocks.push(StatementKind::Constant { name, value: value.into(), public }, span);
        Ok(length)
    }

    fn data(&mut self, width: Width, tokens: Tokens) -> Result<usize, Diagnostic> {
        check_width(width, tokens[0].span)?;
        let tokens = &tokens[..1 + values_length(&tokens[1..])];
        let usage = format_args!("{} VALUE, VALUE, ...", tokens[0].as_str());
        if let Some(values) = self.after_first(grammar::list, tokens, usage) {
            self.blocks
                .push(StatementKind::Data(Data { width, values: values.into() }), span_of(tokens));
        }
        Ok(tokens.len())
    }

    fn field(&mut self, tokens: Tokens) -> Result<usize, Diagnostic> {
        let mut field =
            Field { name: tokens[0].name(&self.reader.words), element: None, count: None };
        if tokens.len() > 2 {
            let usage = "name: U32` or `name: U8[COUNT]";
            let parsed = self.after_first(grammar::element, &tokens[1..], usage);
            if let Some((element, count)) = parsed {
                field.count = count;
                field.element = match literal::width(&element.text) {
                    Some(width) => (check_width(width, element.span).map(Element::Number))
                        .map_err(|error| self.reader.problems.push(error))
                        .ok(),
                    None => Some(Element::Record(element)),
                };
            }
        }
        self.blocks.push(StatementKind::Field(field.into()), span_of(tokens));
        Ok(tokens.len())
    }

    fn include(&mut self, tokens: Tokens) -> Result<usize, Diagnostic> {
        let (path, alias) = match &tokens[1..] {
            [path @ .., word, alias] if word.is("as") && !path.is_empty() => (path, Some(alias)),
            path => (path, None),
        };
        let text: String = path.iter().map(Token::as_str).collect();
        let name = alias.map_or(text.rsplit(['/', '\\']).next().unwrap_or(""), Token::as_str);
        if name.is_empty()
            || (alias.is_none() && name.contains('.'))
            || !path.is_sorted_by(|a, b| a.touches(b))
            || !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_./\\".contains(&byte))
        {
            let help = if text.contains(crate::files::LIBRARY_PREFIX) {
                "a file of the library comes by `.use NAME`"
            } else {
                "write `include folder/file` or `include folder/file as name`"
            };
            return Err(Diagnostic::error("this is not a path that `include` can read")
                .label(span_of(tokens), "letters, digits and `_ . / \\`, with no quotes or `.asm`")
                .help(help));
        }
        let (alias, path_span, span) = (name.into(), span_of(path), span_of(tokens));
        self.include = Some(IncludeLine { alias, path: text, path_span, span });
        Ok(tokens.len())
    }

    fn operation(&mut self, tokens: Tokens) -> Result<usize, Diagnostic> {
        let first = &tokens[0];
        if first.kind == Kind::Number {
            return Err(Diagnostic::error("a statement cannot start with a number")
                .at(first.span)
                .help("data has a width and commas, as in `U8 1, 2, 3`"));
        }
        let words = &self.reader.words;
        let head = (first.kind == Kind::Name).then(|| words.get(first.as_str()));
        let operands = match head {
            Some(_) => grammar::parse(grammar::operands, &tokens[1..], first.span, words),
            None if first.is("#") => Err(unexpected(first).help("a comment starts with `;`")),
            None => Err(unexpected(first)),
        };
        // These are wrong in any ISA's syntax.
        if operands.is_err() {
            if let Some(stray) = tokens.iter().find(|token| token.kind == Kind::Stray) {
                return Err(unexpected(stray));
            }
            tokens.iter().filter_map(literal::value).try_for_each(|literal| literal.map(drop))?;
        }
        let operation = Operation { head, operands: operands.map(Into::into).map_err(Box::new) };
        self.blocks.push(StatementKind::Operation(operation), span_of(tokens));
        Ok(tokens.len())
    }
}

fn check_width(width: Width, span: Span) -> Result<Width, Diagnostic> {
    if width.bits == 0 || !width.bits.is_multiple_of(8) || (width.signed && width.bits > 64) {
        return Err(Diagnostic::error(format!("data cannot be {} bits wide", width.bits))
            .label(span, "the widths are U8, U16, U32 and U64, or S8 to S64 for signed values"));
    }
    Ok(width)
}

/// `tokens` must not be empty.
pub(super) fn span_of(tokens: Tokens) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}

/// How many tokens belong to a list of values. As in the game, another statement may follow with
/// no separator: it starts where one value directly follows another.
fn values_length(tokens: Tokens) -> usize {
    let is_value = |token: &Token| !matches!(token.kind, Kind::Punctuation | Kind::Stray);
    let ends = |token: &Token| is_value(token) || token.is(")") || token.is("$");
    let starts = |token: &Token| is_value(token) || token.is("@");
    let gap = tokens.windows(2).position(|pair| ends(&pair[0]) && starts(&pair[1]));
    gap.map_or(tokens.len(), |before| before + 1)
}
