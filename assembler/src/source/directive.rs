//! The statements that start with a dot.

use super::grammar::{self, unexpected};
use super::line::{Parser, Tokens, span_of};
use super::*;
use crate::diagnostic::{Diagnostic, Span};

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

impl Parser<'_, '_> {
    /// Reads the rest of the line if it is a directive, and says whether it was.
    pub(super) fn directive(&mut self, tokens: Tokens) -> Result<bool, Diagnostic> {
        let known = if tokens[0].text[0] == b'.' { DIRECTIVES } else { &[] };
        let Some(&word) = known.iter().find(|word| tokens[0].is(word)) else {
            return Ok(false);
        };
        let written = tokens[0].as_str();
        if YIELDING.contains(&word)
            && (self.reader.dialect.isa.has_mnemonic(written)
                || self.reader.dotted_macros.iter().any(|name| **name == *written))
        {
            return Ok(false);
        }
        let span = span_of(tokens);
        match word {
            ".macro" | ".if" | ".repeat" | ".record" | ".enum" | ".ram" => {
                let block = self.block(word, tokens);
                self.blocks.open(block, span)?;
            }
            ".elif" => {
                let condition = self.value(tokens, ".elif CONDITION");
                self.blocks.branch(Some(condition), span)?;
            }
            ".align" => {
                let multiple = self.value(tokens, ".align BYTES");
                self.blocks.push(StatementKind::Align(multiple), span);
            }
            ".fill" => {
                if let Some(values) = self.one_or_two(tokens, ".fill COUNT` or `.fill COUNT, BYTE")
                {
                    self.blocks.push(StatementKind::Fill(values), span);
                }
            }
            ".use" => self.use_files(tokens),
            ".incbin" => self.binary(tokens)?,
            ".refuse" => {
                let sentence = self.value(tokens, ".refuse \"sentence\"");
                self.blocks.push(StatementKind::Refuse(self.message(Some(sentence))?), span);
            }
            ".assert" | ".error" => self.assertion(word, tokens)?,
            _ => {
                match word {
                    ".else" => self.blocks.branch(None, span)?,
                    ".code" => self.blocks.push(StatementKind::Section(Section::Code), span),
                    ".data" => self.blocks.push(StatementKind::Section(Section::Data), span),
                    _ => self.blocks.close(&word[".end".len()..], span, &mut self.reader.problems),
                }
                if let Some(extra) = tokens.get(1) {
                    return Err(unexpected(extra).help(format!("`{word}` stands alone")));
                }
            }
        }
        Ok(true)
    }

    /// The start of a block. It opens even if its line is wrong, so that its end finds it.
    fn block(&mut self, word: &str, tokens: Tokens) -> StatementKind {
        let body = Vec::new();
        match word {
            ".if" => {
                let condition = Some(self.value(tokens, ".if CONDITION"));
                StatementKind::If(vec![Branch { condition, body }])
            }
            ".macro" => {
                let usage = ".macro name parameter, parameter = DEFAULT";
                let name = self.name(tokens, usage);
                self.reader
                    .dotted_macros
                    .extend(name.text.starts_with('.').then(|| name.text.clone()));
                let parameters = (!name.text.is_empty())
                    .then(|| self.after_first(grammar::parameters, &tokens[1..], usage));
                StatementKind::Macro(Macro { name, parameters: parameters.flatten(), body }.into())
            }
            ".repeat" => {
                let usage = ".repeat COUNT` or `.repeat COUNT, index";
                let (count, index) = self
                    .after_first(grammar::repeat, tokens, usage)
                    .unwrap_or_else(|| (Expr::invalid(tokens[0].span), None));
                StatementKind::Repeat(Repeat { count, index, body }.into())
            }
            ".record" => {
                self.reader.problems.extend(tokens.get(2).map(unexpected));
                StatementKind::Record(self.name(tokens, ".record Name").into(), body)
            }
            ".enum" => {
                let start = (tokens.len() > 1).then(|| self.value(tokens, ".enum START").into());
                StatementKind::Enum(start, body)
            }
            _ => StatementKind::Ram(self.placement(tokens).into(), body),
        }
    }

    fn placement(&mut self, tokens: Tokens) -> Placement {
        match &tokens[1..] {
            [] => Placement::Near,
            [far] if far.is("far") => Placement::Far,
            [at, ..] if at.is("at") => Placement::At(self.value(&tokens[1..], ".ram at ADDRESS")),
            [other, ..] => {
                let help = "write `.ram`, `.ram far` or `.ram at ADDRESS`";
                self.reader.problems.push(unexpected(other).help(help));
                Placement::Near
            }
        }
    }

    /// The name after the directive, or else an empty one.
    fn name(&mut self, tokens: Tokens, usage: &str) -> Name {
        match tokens.get(1) {
            Some(name) if name.kind == Kind::Name => name.name(&self.reader.words),
            _ => {
                let error = Diagnostic::error("a name is missing").at(span_of(tokens));
                self.reader.problems.push(error.help(format!("write `{usage}`")));
                Name { text: self.reader.words.get(""), span: tokens[0].span }
            }
        }
    }

    fn one_or_two(&mut self, tokens: Tokens, usage: &str) -> Option<Vec<Expr>> {
        let values = self.after_first(grammar::list, tokens, usage)?;
        let Some(extra) = values.get(2) else { return Some(values) };
        let error = Diagnostic::error("this is one value too many").at(extra.span);
        self.reader.problems.push(error.help(format!("write `{usage}`")));
        None
    }

    fn use_files(&mut self, tokens: Tokens) {
        let names = self.after_first(grammar::names, tokens, ".use NAME, NAME");
        // The names that it was to bring would all be errors.
        self.reader.is_garbled |= names.is_none();
        let names = names.unwrap_or_default();
        self.reader.asked.extend(names.iter().cloned());
        self.blocks.push(StatementKind::Use(names), span_of(tokens));
    }

    fn binary(&mut self, tokens: Tokens) -> Result<(), Diagnostic> {
        let [_, path @ Token { kind: Kind::String, .. }] = tokens else {
            let error = Diagnostic::error("`.incbin` takes a file's name in quotes");
            return Err(error.at(span_of(tokens)).help("write `.incbin \"levels/first.bin\"`"));
        };
        // As written, since a backslash is a Windows path's and no escape.
        let name = path.text[1..].strip_suffix(&path.text[..1]);
        let name = name.ok_or_else(|| Diagnostic::error("this string never ends").at(path.span))?;
        let bytes = self.reader.binary(&String::from_utf8_lossy(name), path.span);
        self.blocks.push(StatementKind::Binary(bytes.map_err(Box::new)), span_of(tokens));
        Ok(())
    }

    fn assertion(&mut self, word: &str, tokens: Tokens) -> Result<(), Diagnostic> {
        let (condition, message) = if word == ".error" {
            (None, Some(self.value(tokens, ".error \"message\"")))
        } else {
            let Some(values) = self.one_or_two(tokens, ".assert CONDITION, \"message\"") else {
                return Ok(());
            };
            let mut values = values.into_iter();
            (values.next(), values.next())
        };
        let assertion = Assertion { condition, message: self.message(message)? };
        self.blocks.push(StatementKind::Assert(assertion.into()), span_of(tokens));
        Ok(())
    }

    /// Splits a string into its text and the `{EXPRESSION}`s in it.
    fn message(&self, message: Option<Expr>) -> Result<Vec<Expr>, Diagnostic> {
        let Some(Expr { kind: ExprKind::String(_), span }) = message else {
            return Ok(message.into_iter().collect());
        };
        let sources = &self.reader.sources;
        let quote = sources.slice(span)[0];
        let text = |span: Span| {
            let quoted = [&[quote], sources.slice(span), &[quote]].concat();
            let bytes = literal::string(&Token { kind: Kind::String, text: &quoted, span });
            Expr { kind: ExprKind::String(Box::new(bytes.unwrap_or_default().into())), span }
        };
        let find = |span: Span, mark: u8| {
            let offset = sources.slice(span).iter().position(|&byte| byte == mark)?;
            Some(span.start + offset as u32)
        };
        let mut rest = Span { start: span.start + 1, end: span.end - 1, ..span };
        let mut parts = Vec::new();
        while let Some(open) = find(rest, b'{')
            && let Some(close) = find(Span { start: open, ..rest }, b'}')
        {
            let inside = Span { start: open + 1, end: close, ..span };
            let tokens = super::tokens(sources, inside, self.reader.dialect.isa);
            let value = grammar::whole(grammar::expression, &tokens, &self.reader.words)
                .ok_or_else(|| {
                    Diagnostic::error("this is not an expression")
                        .label(inside, "a message shows the value of what is in braces")
                        .help("write `\\x7b` for a plain `{`")
                })?;
            parts.extend([text(Span { end: open, ..rest }), value]);
            rest.start = close + 1;
        }
        parts.push(text(rest));
        Ok(parts)
    }
}
