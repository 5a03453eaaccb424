//! Nests statements into the blocks that `.if`, `.macro` and the like open and close. The open ones
//! are kept on a stack, so they cost no call stack.

use super::grammar::Content;
use super::unended::{Line, Unended};
use super::{Branch, Expr, Module, Statement, StatementKind, Word};
use symphony_files::diagnostic::{Diagnostic, FileId, Span};

/// How deep blocks may nest in one file.
const DEEPEST: usize = 64;

struct Open {
    statement: Statement,
    keyword: &'static str,
    content: Content,
    /// What came before it in the enclosing block.
    siblings: Vec<Statement>,
    layout: Unended,
    /// Whether an earlier pass found that it never ends.
    is_unended: bool,
    /// A block inside it whose end, by its indentation, was meant for this one.
    suspect: Option<Unended>,
}

#[derive(Default)]
pub(super) struct Blocks {
    open: Vec<Open>,
    current: Vec<Statement>,
    /// Blocks past the limit, which are only counted.
    too_deep: usize,
    /// Of the line being read.
    indent: u32,
    /// The blocks that an earlier pass found never to end, by their openings.
    expected: Vec<Unended>,
    /// Those that this pass has.
    pub unended: Vec<Unended>,
    /// The names that they define.
    doubtful: Vec<Word>,
}

impl Blocks {
    pub fn new(mut expected: Vec<Unended>) -> Self {
        expected.sort_by_key(|it| it.opening);
        Self { expected, ..Self::default() }
    }

    pub fn into_module(self, file: FileId) -> Module {
        Module { file, body: self.current, doubtful: self.doubtful }
    }

    pub fn content(&self) -> Content {
        self.open.last().map_or(Content::Code, |open| open.content)
    }

    /// Whether statements are being left out.
    pub fn is_too_deep(&self) -> bool {
        self.too_deep > 0
    }

    /// Ends the blocks that lack their ends and were meant to end before `line`.
    pub fn start_line(&mut self, line: &Line, errors: &mut Vec<Diagnostic>) {
        self.indent = line.indent;
        while let Some(open) = self.open.last_mut()
            && open.is_unended
            && self.too_deep == 0
            && open.layout.ends_before(line, open.content)
        {
            // The comments just before this line are its header.
            let is_header =
                |it: &Statement| matches!(it.kind, StatementKind::Comment { after_code: false });
            let start = self.current.iter().rposition(|it| !is_header(it)).map_or(0, |at| at + 1);
            let header = self.current.split_off(start);
            self.abandon(self.open.len() - 1, errors);
            self.current.extend(header);
        }
    }

    pub fn push(&mut self, kind: StatementKind, span: Span) {
        if self.too_deep == 0 {
            self.current.push(Statement { kind, span, end: span.end });
        }
    }

    /// Adds a statement, or opens the block that it starts.
    pub fn add(&mut self, kind: StatementKind, span: Span) -> Result<(), Box<Diagnostic>> {
        let (keyword, content) = match kind {
            StatementKind::If(_) => ("if", self.content()),
            StatementKind::Macro(_) => ("macro", Content::Code),
            StatementKind::Repeat(_) => ("repeat", Content::Code),
            StatementKind::Record(..) => ("record", Content::Fields),
            StatementKind::Ram(..) => ("ram", Content::Fields),
            StatementKind::Enum(..) => ("enum", Content::Members),
            _ => {
                self.push(kind, span);
                return Ok(());
            }
        };
        if self.open.len() == DEEPEST {
            self.too_deep += 1;
            let error = Diagnostic::error("blocks are nested too deeply")
                .label(span, format!("the limit is {DEEPEST}"));
            return if self.too_deep == 1 { Err(error.into()) } else { Ok(()) };
        }
        let expected = self.expected.binary_search_by_key(&span, |it| it.opening).ok();
        self.open.push(Open {
            statement: Statement { kind, span, end: span.end },
            keyword,
            content,
            siblings: std::mem::take(&mut self.current),
            layout: expected.map_or(Unended::new(span, self.indent), |at| self.expected[at]),
            is_unended: expected.is_some(),
            suspect: None,
        });
        Ok(())
    }

    /// `.elif` or `.else`.
    pub fn branch(&mut self, condition: Option<Expr>, span: Span) -> Result<(), Box<Diagnostic>> {
        if self.too_deep > 0 {
            return Ok(());
        }
        let Some(Open {
            statement: Statement { kind: StatementKind::If(branches), .. },
            layout,
            ..
        }) = self.open.last_mut()
        else {
            return Err(Diagnostic::error("there is no `.if` for this branch").at(span).into());
        };
        if let Some(last) = branches.last_mut() {
            if last.condition.is_none() {
                return Err(Diagnostic::error("no branch can follow `.else`").at(span).into());
            }
            last.body = std::mem::take(&mut self.current);
        }
        if self.indent >= layout.indent {
            layout.last_branch = layout.last_branch.max(span.start);
        }
        branches.push(Branch { condition, body: Vec::new() });
        Ok(())
    }

    /// `.end` followed by `word`.
    pub fn close(
        &mut self,
        word: &str,
        span: Span,
        errors: &mut Vec<Diagnostic>,
    ) -> Result<(), Box<Diagnostic>> {
        if self.too_deep > 0 {
            self.too_deep -= 1;
            return Ok(());
        }
        let Some(depth) = self.open.iter().rposition(|open| open.keyword == word) else {
            return Err(Diagnostic::error(format!("there is no `.{word}` to end")).at(span).into());
        };
        self.abandon(depth + 1, errors);
        if let [.., outer, inner] = &mut self.open[..]
            && outer.keyword == word
            && self.indent < inner.layout.indent
        {
            outer.suspect = outer.suspect.or(inner.suspect).or(Some(inner.layout));
        }
        self.open[depth].statement.end = span.end;
        self.pop();
        Ok(())
    }

    /// Reports and ends the blocks deeper than `depth`.
    pub fn abandon(&mut self, depth: usize, errors: &mut Vec<Diagnostic>) {
        while let Some(&Open { keyword, layout, suspect, .. }) = self.open[depth..].last() {
            errors.push(
                Diagnostic::error(format!("this `.{keyword}` is never ended"))
                    .label(layout.opening, "it starts here")
                    .help(format!("add `.end{keyword}`")),
            );
            self.unended.push(suspect.unwrap_or(layout));
            self.pop();
            self.current.last().into_iter().for_each(|it| add_names(it, &mut self.doubtful));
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

/// The names that a statement and those inside it define, with parameters and indices.
fn add_names(statement: &Statement, names: &mut Vec<Word>) {
    names.extend(statement.kind.defines().map(|name| name.text.clone()));
    match &statement.kind {
        StatementKind::Macro(it) => {
            names.extend(it.parameters.iter().flatten().map(|(name, _)| name.text.clone()));
        }
        StatementKind::Repeat(it) => names.extend(it.index.iter().map(|name| name.text.clone())),
        _ => {}
    }
    statement.kind.bodies().flatten().for_each(|inner| add_names(inner, names));
}
