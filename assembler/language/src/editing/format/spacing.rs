//! The blanks between the tokens of a line.
//!
//! The game matches an instruction character by character, so whether two tokens touch may decide
//! its form. How many blanks part them never does.

use super::column_after;
use super::lines::{Blanks, Line, Role};
use crate::editing::{Token, TokenKind};
use symphony_isa::{Comments, Isa, OperandKind, Piece, Syntax};

const OPERATORS: [&str; 21] = [
    "*", "/", "%", "+", "-", "<<", ">>", "<", "<=", ">", ">=", "==", "!=", "&", "^", "|", "&&",
    "||", "?", ":", "=",
];

pub(super) struct Spacing<'a> {
    pub isa: &'a Isa,
    pub blanks: Blanks,
}

impl<'a> Spacing<'a> {
    pub fn new(isas: &'a [Isa]) -> Self {
        let is_free = |isa: &Isa| {
            isa.comments() == Comments::standard()
                && isa.definitions().all(|(syntax, _)| is_plain(syntax))
                && isa.field_entries().all(|entry| is_word(entry.as_bytes()))
                && crate::lower::is_symphony(isa)
        };
        let minds_tails = isas.iter().any(minds_tails);
        let is_free = !minds_tails && !isas.is_empty() && isas.iter().all(is_free);
        Self {
            isa: isas.first().unwrap_or(Isa::symphony()),
            blanks: Blanks { is_free, minds_tails },
        }
    }

    /// Whether it is data, a constant, a field or a macro call, which may be set in columns.
    pub fn may_be_row(&self, line: &Line) -> bool {
        let is_instruction = |head: &Token| {
            let word = head.as_str().to_ascii_lowercase();
            self.isa.has_mnemonic(head.as_str())
                || (self.blanks.is_free && crate::lower::MNEMONICS.iter().any(|it| it.name == word))
        };
        matches!(line.role, Role::Code | Role::Declaration | Role::Label | Role::LocalLabel)
            && line.head().is_some_and(|head| !is_instruction(head))
    }

    /// Appends `code`, which is `line` up to its comment. A table keeps the width of its blanks.
    pub fn write(&self, text: &[u8], line: &Line, code: &[Token], table: bool, out: &mut Vec<u8>) {
        let head = line.labels;
        let is_free = self.blanks.is_free && is_one_statement(code, head);
        let mut column = line.indent;
        for (index, token) in code.iter().enumerate() {
            if index > 0 {
                let start = column_after(column, &text[code[index - 1].end()..token.start]);
                let had = if table { start - column } else { usize::from(start > column) };
                let width = match is_free.then(|| wants_blank(code, head, index)).flatten() {
                    Some(true) => had.max(1),
                    Some(false) => 0,
                    None => had,
                };
                out.resize(out.len() + width, b' ');
                column = start;
            }
            out.extend(token.text);
            column = column_after(column, token.text);
        }
    }
}

/// Whether a blank belongs before the token at `index`, or `None` to leave it as it is.
fn wants_blank(code: &[Token], head: usize, index: usize) -> Option<bool> {
    let (before, token) = (&code[index - 1], &code[index]);
    let is_operator = |at: usize| {
        at > head + 1 && ends_value(&code[at - 1]) && OPERATORS.iter().any(|it| code[at].is(it))
    };
    match () {
        () if index <= head => Some(!token.is(":")),
        () if [",", "]", ")"].iter().any(|it| token.is(it)) => Some(false),
        () if before.is("[") || before.is("(") => Some(false),
        () if before.is(",") || is_operator(index) || is_operator(index - 1) => Some(true),
        () => None,
    }
}

/// False also for a line with a comment inside it, and for one whose signs are part of a path.
fn is_one_statement(code: &[Token], head: usize) -> bool {
    let Some(first) = code.get(head) else { return true };
    // The word after these is a name or a keyword, and a value may follow it.
    let skipped = if first.is(".macro") || first.is(".ram") { 2 } else { 1 };
    let operands = code.get(head + skipped..).unwrap_or_default();
    let starts_another = |token: &Token| token.kind != TokenKind::Sign || token.is("@");
    first.kind == TokenKind::Name
        && !first.is("include")
        && code.iter().all(|token| token.kind != TokenKind::Comment)
        && !operands.windows(2).any(|pair| ends_value(&pair[0]) && starts_another(&pair[1]))
}

fn ends_value(token: &Token) -> bool {
    token.kind != TokenKind::Sign || token.is(")") || token.is("$")
}

fn is_word(text: &[u8]) -> bool {
    text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn minds_tails(isa: &Isa) -> bool {
    let has_empty_entry = isa.field_entries().any(str::is_empty);
    let may_end_in_a_blank = |syntax: &Syntax| {
        let verdict = syntax.pieces.iter().rev().find_map(|piece| match piece {
            Piece::Literal(_) => Some(false),
            Piece::Blanks { required } => required.then_some(true),
            Piece::Operand(index) => match syntax.operands[*index].kind {
                OperandKind::Patterns(_) => Some(true),
                OperandKind::Types(_) => (!has_empty_entry).then_some(false),
            },
        });
        verdict == Some(true)
    };
    isa.definitions().any(|(syntax, _)| may_end_in_a_blank(syntax))
}

/// Whether a form is a word and operands with `, ` between them, each perhaps in `[ ]`.
fn is_plain(syntax: &Syntax) -> bool {
    let shape = syntax.pieces.iter().map(|piece| match piece {
        Piece::Literal(text) => String::from_utf8_lossy(text),
        Piece::Blanks { .. } => " ".into(),
        Piece::Operand(_) => "\0".into(),
    });
    let shape: String = shape.collect();
    let (mnemonic, operands) = shape.trim_end().split_once(' ').unwrap_or((shape.trim_end(), "\0"));
    is_word(mnemonic.as_bytes())
        && operands.split(", ").all(|operand| operand == "\0" || operand == "[\0]")
        && syntax.operands.iter().all(|operand| matches!(operand.kind, OperandKind::Types(_)))
}
