//! The column in which each line starts.
//!
//! Where the bundled sources have two ways, the author's choice is kept: whether a check or a
//! comment belongs to the code above it, and whether an `.if` around whole routines indents them.

use super::lines::{Line, Role};
use super::{Obstacle, STEP};

/// How deep blocks may nest, as in a build.
const DEEPEST: usize = 64;

/// Where the lines of a block start.
#[derive(Clone, Copy)]
struct Columns {
    /// Of the lines that open and end it.
    frame: usize,
    /// Of labels that are not local.
    margin: usize,
    code: usize,
    /// Whether its lines stand between routines, as those of a file do.
    is_outer: bool,
    has_fields: bool,
}

impl Columns {
    const FILE: Self = Self::outer(0, 0);

    const fn outer(frame: usize, margin: usize) -> Self {
        Self { frame, margin, code: margin + STEP, is_outer: true, has_fields: false }
    }

    fn declaration(self) -> usize {
        if self.is_outer { self.margin } else { self.code }
    }

    /// Whether a line that may be part of a routine or not is.
    fn takes_as_code(self, line: &Line) -> bool {
        !self.is_outer || (self.margin == 0 && line.indent > 0)
    }

    /// Those of the `.if` or `.repeat` on `line`. `next` is its first statement, and `content` the
    /// role of the first that is not another such block.
    fn of_choice(self, line: &Line, next: Option<&Line>, content: Role) -> Self {
        let is_code = match content {
            Role::Code | Role::LocalLabel => true,
            Role::Label | Role::Declaration | Role::Definition(_) => !self.is_outer,
            _ => self.takes_as_code(line),
        };
        if is_code {
            return Self { frame: self.code, code: self.code + STEP, is_outer: false, ..self };
        }
        let indents = next.is_some_and(|next| {
            next.indent > line.indent && !matches!(next.role, Role::Branch | Role::End(_))
        });
        Self::outer(self.margin, self.margin + if indents { STEP } else { 0 })
    }

    fn of_definition(self, word: &str) -> Self {
        let frame = self.declaration();
        let has_fields = word == "record" || word == "ram";
        Self { is_outer: false, has_fields, ..Self::outer(frame, frame) }
    }
}

pub(super) fn indents(lines: &[Line]) -> Result<Vec<usize>, Obstacle> {
    let statements = next_where(lines, |role| role != Role::Comment);
    let contents = next_where(lines, |role| !matches!(role, Role::Comment | Role::Choice(_)));
    let obstacle = |line: &Line, why: String| Obstacle::new(line.tokens[line.labels].range(), why);
    let mut open: Vec<(&Line, &str, Columns)> = Vec::new();
    let mut placed = Vec::with_capacity(lines.len());
    for (index, line) in lines.iter().enumerate() {
        let around = open.last().map_or(Columns::FILE, |block| block.2);
        let column = match line.role {
            Role::Label if !around.has_fields => around.margin,
            Role::LocalLabel if !around.has_fields => around.code - STEP,
            Role::Declaration => around.declaration(),
            Role::Either if !around.takes_as_code(line) => around.margin,
            Role::Choice(_) | Role::Definition(_) if open.len() == DEEPEST => {
                return Err(obstacle(line, format!("blocks are nested more than {DEEPEST} deep")));
            }
            Role::Choice(word) => {
                let content = contents[index].map_or(Role::Either, |at| lines[at].role);
                let inside =
                    around.of_choice(line, statements[index].map(|at| &lines[at]), content);
                open.push((line, word, inside));
                inside.frame
            }
            Role::Definition(word) => {
                open.push((line, word, around.of_definition(word)));
                around.declaration()
            }
            Role::Branch if open.last().is_some_and(|block| block.1 == "if") => around.frame,
            Role::Branch => return Err(obstacle(line, "there is no `.if` for this branch".into())),
            Role::End(word) => match open.pop() {
                Some(block) if block.1 == word => around.frame,
                Some(block) if open.iter().any(|outer| outer.1 == word) => {
                    return Err(obstacle(block.0, format!("this `.{}` is never ended", block.1)));
                }
                _ => return Err(obstacle(line, format!("there is no `.{word}` to end"))),
            },
            _ => around.code,
        };
        placed.push((column, around));
    }
    if let Some((line, word, _)) = open.pop() {
        return Err(obstacle(line, format!("this `.{word}` is never ended")));
    }
    Ok(with_comments(lines, &placed, &statements))
}

/// The columns of `placed`, with each comment's worked out from the statement below it.
fn with_comments(
    lines: &[Line],
    placed: &[(usize, Columns)],
    statements: &[Option<usize>],
) -> Vec<usize> {
    let first_statement = lines.iter().position(|line| line.role != Role::Comment);
    let mut columns: Vec<_> = placed.iter().map(|it| it.0).collect();
    let mut before_gap = false;
    for (index, line) in lines.iter().enumerate().rev() {
        if line.role != Role::Comment {
            before_gap = line.after_gap;
            continue;
        }
        let around = placed[index].1;
        let (was, is) = statements[index].map_or((0, 0), |at| (lines[at].indent, columns[at]));
        let is_heading = before_gap || Some(index) < first_statement;
        columns[index] = match line.indent {
            indent if indent > was => around.code,
            indent if indent < was || (is_heading && indent == 0) => around.margin.min(is),
            _ => is,
        };
        before_gap |= line.after_gap;
    }
    columns
}

/// For each line, the index of the next that has a wanted role.
fn next_where(lines: &[Line], is_wanted: impl Fn(Role) -> bool) -> Vec<Option<usize>> {
    let mut next = vec![None; lines.len()];
    for index in (1..lines.len()).rev() {
        next[index - 1] = if is_wanted(lines[index].role) { Some(index) } else { next[index] };
    }
    next
}
