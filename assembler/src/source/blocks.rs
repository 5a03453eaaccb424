//! Nests statements into the blocks that `.if`, `.macro` and the like open and close.

use super::{Branch, Expr, Statement, StatementKind};
use crate::diagnostic::{Diagnostic, Span};

/// How deep blocks may nest in one file.
const DEEPEST: usize = 64;

/// What the lines of a block are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Code,
    Fields,
    Members,
}

struct Open {
    statement: Statement,
    content: Content,
    /// What came before it in the enclosing block.
    siblings: Vec<Statement>,
}

#[derive(Default)]
pub(super) struct Blocks {
    open: Vec<Open>,
    current: Vec<Statement>,
    /// Blocks past the limit, which are only counted.
    too_deep: usize,
    /// The openings of the blocks that were never ended.
    pub unended: Vec<Span>,
}

impl Blocks {
    pub fn content(&self) -> Content {
        self.open.last().map_or(Content::Code, |open| open.content)
    }

    pub fn push(&mut self, kind: StatementKind, span: Span) {
        if self.too_deep == 0 {
            self.current.push(Statement { kind, span, end: span.end });
        }
    }

    /// Starts a block whose body is still empty.
    pub fn open(&mut self, kind: StatementKind, span: Span) -> Result<(), Diagnostic> {
        if self.open.len() == DEEPEST {
            self.too_deep += 1;
            let error = Diagnostic::error("blocks are nested too deeply")
                .label(span, format!("the limit is {DEEPEST}"));
            return if self.too_deep == 1 { Err(error) } else { Ok(()) };
        }
        let content = match kind {
            StatementKind::Record(..) | StatementKind::Ram(..) => Content::Fields,
            StatementKind::Enum(..) => Content::Members,
            StatementKind::If(_) => self.content(),
            _ => Content::Code,
        };
        let siblings = std::mem::take(&mut self.current);
        self.open.push(Open {
            statement: Statement { kind, span, end: span.end },
            content,
            siblings,
        });
        Ok(())
    }

    /// `.elif` or `.else`.
    pub fn branch(&mut self, condition: Option<Expr>, span: Span) -> Result<(), Diagnostic> {
        if self.too_deep > 0 {
            return Ok(());
        }
        let Some(StatementKind::If(branches)) =
            self.open.last_mut().map(|open| &mut open.statement.kind)
        else {
            return Err(Diagnostic::error("there is no `.if` for this branch").at(span));
        };
        if let Some(last) = branches.last_mut() {
            if last.condition.is_none() {
                return Err(Diagnostic::error("no branch can follow `.else`").at(span));
            }
            last.body = std::mem::take(&mut self.current);
        }
        branches.push(Branch { condition, body: Vec::new() });
        Ok(())
    }

    /// `.end` followed by `word`.
    pub fn close(&mut self, word: &str, span: Span, errors: &mut Vec<Diagnostic>) {
        if self.too_deep > 0 {
            self.too_deep -= 1;
            return;
        }
        let Some(depth) = self.open.iter().rposition(|open| keyword(&open.statement) == word)
        else {
            return errors
                .push(Diagnostic::error(format!("there is no `.{word}` to end")).at(span));
        };
        self.abandon(depth + 1, errors);
        self.open[depth].statement.end = span.end;
        self.pop();
    }

    pub fn finish(&mut self, errors: &mut Vec<Diagnostic>) -> Vec<Statement> {
        self.abandon(0, errors);
        std::mem::take(&mut self.current)
    }

    /// Ends the innermost block, as one that lacks its end, if `is_over` holds of its opening.
    pub fn abandon_if(&mut self, is_over: impl Fn(Span) -> bool, errors: &mut Vec<Diagnostic>) {
        while self.too_deep == 0 && self.open.last().is_some_and(|it| is_over(it.statement.span)) {
            // The comments just before this line are its header.
            let is_header =
                |it: &Statement| matches!(it.kind, StatementKind::Comment { after_code: false });
            let start = self.current.iter().rposition(|it| !is_header(it)).map_or(0, |at| at + 1);
            let header = self.current.split_off(start);
            self.abandon(self.open.len() - 1, errors);
            self.current.extend(header);
        }
    }

    /// Reports and ends the blocks deeper than `depth`.
    fn abandon(&mut self, depth: usize, errors: &mut Vec<Diagnostic>) {
        for Open { statement, .. } in &self.open[depth..] {
            let word = keyword(statement);
            self.unended.push(statement.span);
            errors.push(
                Diagnostic::error(format!("this `.{word}` is never ended"))
                    .label(statement.span, "it starts here")
                    .help(format!("add `.end{word}`")),
            );
        }
        while self.open.len() > depth {
            self.pop();
        }
    }

    fn pop(&mut self) {
        let Some(Open { mut statement, siblings, .. }) = self.open.pop() else { return };
        let lines = std::mem::replace(&mut self.current, siblings);
        statement.end = lines.iter().map(|line| line.end).fold(statement.end, u32::max);
        match &mut statement.kind {
            StatementKind::If(branches) => {
                if let Some(last) = branches.last_mut() {
                    last.body = lines;
                }
            }
            StatementKind::Macro(definition) => definition.body = lines,
            StatementKind::Repeat(repeat) => repeat.body = lines,
            StatementKind::Record(_, body)
            | StatementKind::Enum(_, body)
            | StatementKind::Ram(_, body) => *body = lines,
            _ => {}
        }
        self.current.push(statement);
    }
}

fn keyword(statement: &Statement) -> &'static str {
    match statement.kind {
        StatementKind::If(_) => "if",
        StatementKind::Macro(_) => "macro",
        StatementKind::Repeat(_) => "repeat",
        StatementKind::Record(..) => "record",
        StatementKind::Enum(..) => "enum",
        _ => "ram",
    }
}
