//! One file's bytes to its tree, a line at a time.

use crate::source::blocks::Blocks;
use crate::source::grammar::{self, Parsed, Rule};
use crate::source::unended::{Line, Unended};
use crate::source::{Include, Module, Reader, StatementKind, Token, TokenKind, lex, literal};
use symphony_files::diagnostic::{Diagnostic, Span};

/// The most names, numbers, signs, comments and line ends in all the sources together.
pub(super) const MOST_TOKENS: usize = 10_000_000;
/// About this many tokens are kept at a time. All of a large file's would double a build's memory.
const BATCH: usize = 4096;

/// With the token that is one too many.
pub(super) struct TooLong(pub Span);

/// `bytes` lie at `whole`.
pub(super) fn parse(reader: &mut Reader, bytes: &[u8], whole: Span) -> Result<Module, TooLong> {
    let mut pass = Pass::over(reader, bytes, whole, Vec::new())?;
    if !pass.blocks.unended.is_empty() {
        // Again, to end them where they were meant to end, so that what follows can be checked.
        let unended = std::mem::take(&mut pass.blocks.unended);
        reader.tokens -= pass.tokens;
        drop(pass);
        pass = Pass::over(reader, bytes, whole, unended)?;
    }
    reader.problems.append(&mut pass.problems);
    reader.is_garbled |= pass.blocks.is_too_deep();
    Ok(pass.blocks.into_module(whole.file))
}

/// One reading of a file.
struct Pass {
    whole: Span,
    blocks: Blocks,
    problems: Vec<Diagnostic>,
    tokens: usize,
    /// The offset of the line being read.
    line_start: u32,
    after_blank: bool,
}

impl Pass {
    /// Boxed, since each level of includes has one on the call stack.
    fn new(whole: Span, unended: Vec<Unended>) -> Box<Self> {
        let (blocks, problems) = (Blocks::new(unended), Vec::new());
        Box::new(Self { whole, blocks, problems, tokens: 0, line_start: 0, after_blank: false })
    }

    /// `unended` are the blocks that an earlier pass found never to end.
    fn over(
        reader: &mut Reader,
        bytes: &[u8],
        whole: Span,
        unended: Vec<Unended>,
    ) -> Result<Box<Self>, TooLong> {
        let mut pass = Self::new(whole, unended);
        let (mut code, mut comments) = (Vec::new(), Vec::new());
        for token in lex(bytes, whole, reader.dialect.isa) {
            (reader.tokens, pass.tokens) = (reader.tokens + 1, pass.tokens + 1);
            match token.kind {
                _ if reader.tokens > MOST_TOKENS => return Err(TooLong(token.span)),
                TokenKind::Comment => comments.push(token.span),
                _ => code.push(token),
            }
            if token.kind == TokenKind::LineEnd && code.len() >= BATCH {
                pass.lines(reader, &code, &comments);
                code.clear();
                comments.clear();
            }
        }
        code.push(Token {
            kind: TokenKind::LineEnd,
            text: b"",
            span: Span { start: whole.end, ..whole },
        });
        pass.lines(reader, &code, &comments);
        pass.blocks.abandon(0, &mut pass.problems);
        Ok(pass)
    }

    /// Each line of `code` has its line end.
    fn lines(&mut self, reader: &mut Reader, code: &[Token], mut comments: &[Span]) {
        let rule = grammar::line(reader.dialect);
        let lines = code.split_inclusive(|token| token.kind == TokenKind::LineEnd);
        for (end, code) in lines.filter_map(<[_]>::split_last) {
            let own;
            let count = comments.iter().take_while(|it| it.start <= end.span.start).count();
            (own, comments) = comments.split_at(count);
            if !code.is_empty() {
                self.statements(reader, &rule, code);
            } else if own.is_empty() {
                self.blocks.push(StatementKind::Blank, Span { end: 0, ..self.whole });
                self.after_blank = true;
            }
            for &comment in own {
                self.blocks.push(StatementKind::Comment { after_code: !code.is_empty() }, comment);
            }
            self.line_start = end.span.end;
        }
    }

    fn statements<'t>(
        &mut self,
        reader: &mut Reader,
        rule: &Rule<'t, Vec<(Parsed, Span)>>,
        tokens: &'t [Token<'t>],
    ) {
        let last = &tokens[tokens.len() - 1];
        reader.is_garbled |= last.kind == TokenKind::String
            && last.span.end == self.whole.end
            && literal::string(last).is_err();
        let indent = tokens[0].span.start - self.line_start;
        let after_blank = std::mem::take(&mut self.after_blank);
        self.blocks.start_line(&Line { tokens, indent, after_blank }, &mut self.problems);
        reader.state.content = self.blocks.content();
        for (parsed, span) in grammar::parse(rule, tokens, &mut reader.state, &mut self.problems) {
            let outcome = self.add(reader, parsed, span);
            self.problems.extend(outcome.err().map(|error| *error));
        }
    }

    fn add(
        &mut self,
        reader: &mut Reader,
        parsed: Parsed,
        span: Span,
    ) -> Result<(), Box<Diagnostic>> {
        let kind = match parsed {
            Parsed::Statement(kind) => kind,
            Parsed::Branch(condition) => return self.blocks.branch(condition, span),
            Parsed::End(word) => return self.blocks.close(word, span, &mut self.problems),
            Parsed::Include(line) => {
                let module = reader.include(&line.path, line.path_span);
                StatementKind::Include(Include { alias: line.alias, module }.into())
            }
            Parsed::Binary(path, at) => {
                StatementKind::Binary(reader.binary(&path, at).map_err(Box::new))
            }
            Parsed::Skipped => return Ok(()),
        };
        match &kind {
            StatementKind::Use(names) => {
                // The names that it was to bring would all be errors.
                reader.is_garbled |= names.is_empty();
                reader.asked.extend(names.iter().cloned());
            }
            StatementKind::Macro(it) if it.name.text.starts_with('.') => {
                reader.state.dotted_macros.push(it.name.text.clone());
            }
            _ => {}
        }
        self.blocks.add(kind, span)
    }
}
