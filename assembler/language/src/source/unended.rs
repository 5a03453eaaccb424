//! Guesses from a file's layout where a block that lacks its end was meant to end.

use super::grammar::Content;
use super::{DIRECTIVES, Token, TokenKind};
use symphony_files::diagnostic::Span;

/// A line that has code.
pub(super) struct Line<'t> {
    pub tokens: &'t [Token<'t>],
    /// In bytes.
    pub indent: u32,
    pub after_blank: bool,
}

/// Where a block is, as far as that is known without its end.
#[derive(Clone, Copy)]
pub(super) struct Unended {
    pub opening: Span,
    pub indent: u32,
    /// The offset of its last `.elif` or `.else`, or else of its opening.
    pub last_branch: u32,
    /// Whether its first line is indented further than its opening, once that line has been seen.
    pub is_indented: Option<bool>,
}

impl Unended {
    pub fn new(opening: Span, indent: u32) -> Self {
        Self { opening, indent, last_branch: opening.start, is_indented: None }
    }

    /// Whether `line` is the first after the block, whose lines are `content`.
    pub fn ends_before(&mut self, line: &Line, content: Content) -> bool {
        let (first, rest) = (&line.tokens[0], &line.tokens[1..]);
        let is_indented = *self.is_indented.get_or_insert(line.indent > self.indent);
        if first.span.start <= self.last_branch {
            return false;
        }
        let is_dotted = first.text.starts_with(b".");
        let is_label = first.kind == TokenKind::Name && rest.first().is_some_and(|it| it.is(":"));
        let is_in_any_block = (is_dotted && !is_label) || first.is("const");
        let fits = match content {
            // A local label stands at the margin, however deep it is.
            Content::Code if is_dotted && !DIRECTIVES.iter().any(|it| first.is(it)) => {
                return false;
            }
            // The branches of an `.if` tend to define the same labels, so there it runs on.
            Content::Code if is_indented || self.last_branch != self.opening.start => true,
            Content::Code => !line.after_blank && !is_label,
            Content::Fields => {
                is_in_any_block
                    || (is_label && (rest.len() > 1 || !line.after_blank || is_indented))
            }
            Content::Members => is_in_any_block || rest.first().is_none_or(|it| it.is("=")),
        };
        !fits || line.indent < self.indent + u32::from(is_indented)
    }
}
