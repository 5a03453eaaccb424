//! What each line of a source is, as far as its layout goes.

use super::{Obstacle, column_after, spans_lines};
use crate::editing::{Token, TokenKind};

/// The blocks whose lines are code or whatever is around them, and those that define something.
const CHOICES: [&str; 2] = ["if", "repeat"];
const DEFINITIONS: [&str; 4] = ["macro", "record", "enum", "ram"];
const DECLARATIONS: [&str; 5] = ["const", "include", ".use", ".data", ".code"];
const CHECKS: [&str; 4] = [".assert", ".error", ".refuse", ".align"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Comment,
    Code,
    /// It starts with a label or an `@`.
    Label,
    LocalLabel,
    /// A constant that is not local, and the like.
    Declaration,
    /// It may be part of a routine or stand between two, as `.assert` does.
    Either,
    /// `.if` or `.repeat`, by its word.
    Choice(&'static str),
    /// `.macro` and the like, by its word.
    Definition(&'static str),
    /// `.elif` or `.else`.
    Branch,
    /// By the word of the block that it ends.
    End(&'static str),
}

/// What the ISAs make of blanks.
#[derive(Clone, Copy)]
pub(super) struct Blanks {
    /// Whether blanks may come and go around signs, since the ISA is written as Symphony is.
    pub is_free: bool,
    /// Whether it may even ask for a blank at the end of a line.
    pub minds_tails: bool,
}

/// A line that is not empty. A string or a comment in it may go on over further lines.
pub(super) struct Line<'t> {
    pub tokens: &'t [Token<'t>],
    pub role: Role,
    /// How many of the tokens are the labels that it starts with, and any `pub`.
    pub labels: usize,
    /// The offset of its first byte, blank or not.
    pub start: usize,
    /// The column of its first token, as it was.
    pub indent: usize,
    pub after_gap: bool,
    /// The blanks after its last token.
    pub tail: &'t [u8],
    pub ending: &'static [u8],
}

impl<'t> Line<'t> {
    /// The token that says what the statement after the labels is.
    pub fn head(&self) -> Option<&'t Token<'t>> {
        self.tokens.get(self.labels).filter(|token| token.kind != TokenKind::Comment)
    }

    /// Parts the line from a comment that follows something.
    pub fn code_and_comment(&self) -> (&'t [Token<'t>], Option<&'t Token<'t>>) {
        match self.tokens {
            [code @ .., last] if last.kind == TokenKind::Comment && self.role != Role::Comment => {
                (code, Some(last))
            }
            all => (all, None),
        }
    }
}

pub(super) fn read<'t>(
    text: &'t [u8],
    tokens: &'t [Token<'t>],
    blanks: Blanks,
) -> Result<Vec<Line<'t>>, Obstacle> {
    let mut lines = Vec::new();
    let (mut start, mut after_gap, mut ending) = (0, false, b"\n".as_slice());
    for whole in tokens.split_inclusive(|token| token.kind == TokenKind::LineEnd) {
        let (tokens, end) = match whole {
            [tokens @ .., end] if end.kind == TokenKind::LineEnd => (tokens, end.end()),
            tokens => (tokens, text.len()),
        };
        let rest = &text[tokens.last().map_or(start, Token::end)..end];
        if rest.ends_with(b"\r\n") {
            ending = b"\r\n";
        } else if rest.ends_with(b"\n") || blanks.minds_tails {
            // To the game a CR is a blank.
            ending = b"\n";
        }
        let tail = rest.strip_suffix(ending).unwrap_or(rest);
        if let Some(first) = tokens.first() {
            let labels = labels(tokens, blanks.is_free);
            check_strings(&tokens[labels..], blanks.is_free)?;
            let (role, indent) = (role(tokens, labels), column_after(0, &text[start..first.start]));
            lines.push(Line { tokens, role, labels, start, indent, after_gap, tail, ending });
        }
        (start, after_gap) = (end, tokens.is_empty());
    }
    Ok(lines)
}

/// A stray quote turns the strings after it into code, whose blanks would then change.
fn check_strings(statement: &[Token], is_free: bool) -> Result<(), Obstacle> {
    for (index, token) in statement.iter().enumerate().filter(|it| it.1.kind == TokenKind::String) {
        let (quote, rest) = (token.text[0], &token.text[1..]);
        let escapes = rest.iter().rev().skip(1).take_while(|&&byte| byte == b'\\').count();
        let why = if rest.last() != Some(&quote) || escapes % 2 == 1 {
            "this string is never closed"
        } else if index > 0 && !is_free && spans_lines(token) {
            "this string is not closed on its line"
        } else {
            continue;
        };
        return Err(Obstacle::new(token.start..token.start + 1, why.into()));
    }
    Ok(())
}

fn labels(tokens: &[Token], is_free: bool) -> usize {
    let mut rest = tokens;
    loop {
        rest = match rest {
            [first, next, ..] if first.is("pub") && next.kind == TokenKind::Name => &rest[1..],
            [first, ..] if first.kind == TokenKind::Comment => &rest[1..],
            [name, colon, rest @ ..]
                if name.kind == TokenKind::Name
                    && colon.is(":")
                    && (name.end() == colon.start || is_free) =>
            {
                rest
            }
            _ => return tokens.len() - rest.len(),
        };
    }
}

fn role(tokens: &[Token], labels: usize) -> Role {
    let (labels, statement) = tokens.split_at(labels);
    let head = statement.first().map_or("", Token::as_str).to_ascii_lowercase();
    let find = |words: &[&'static str], prefix: &str| {
        words.iter().copied().find(|&word| head.strip_prefix(prefix) == Some(word))
    };
    let is_local = |name: &Token| name.text.starts_with(b".");
    let label = labels.windows(2).find(|pair| pair[1].is(":")).map(|pair| &pair[0]);
    match (label, head.as_str()) {
        _ if let Some(word) = find(&CHOICES, ".") => Role::Choice(word),
        _ if let Some(word) = find(&DEFINITIONS, ".") => Role::Definition(word),
        _ if let Some(word) = find(&CHOICES, ".end").or(find(&DEFINITIONS, ".end")) => {
            Role::End(word)
        }
        (_, ".elif" | ".else") => Role::Branch,
        (Some(name), _) if is_local(name) => Role::LocalLabel,
        (Some(_), _) | (_, "@") => Role::Label,
        _ if statement.is_empty() => Role::Comment,
        (_, "const") if statement.get(1).is_some_and(is_local) => Role::Code,
        _ if find(&DECLARATIONS, "").is_some() => Role::Declaration,
        _ if find(&CHECKS, "").is_some() => Role::Either,
        _ => Role::Code,
    }
}
