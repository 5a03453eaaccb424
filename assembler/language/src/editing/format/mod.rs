//! Lays a source out. Only blanks and empty lines change: `lines` says what each line is, `indent`
//! where it starts, and `spacing` what lies between its tokens.

mod indent;
mod lines;
mod references;
mod spacing;

pub use references::{References, references};

use super::{Token, TokenKind, tokens};
use lines::{Line, Role};
use spacing::Spacing;
use std::ops::Range;
use symphony_files::BOM;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Sources, Span};
use symphony_files::file_types::FileType;
use symphony_isa::Isa;

/// One step of indentation, and the distance between tab stops.
const STEP: usize = 4;
/// Where a comment starts after code that is short enough, unless it is at a later tab stop.
const COMMENT_COLUMN: usize = 36;

/// Why a text cannot be laid out, and where.
struct Obstacle {
    range: Range<usize>,
    why: String,
}

impl Obstacle {
    fn new(range: Range<usize>, why: String) -> Self {
        Self { range, why }
    }
}

/// The source laid out as the bundled ones are. `name` is for messages.
///
/// `isas` are all that it is built for. If none is known, its comments are taken to be Symphony's,
/// and whatever touches stays touching.
pub fn format(name: &str, source: &[u8], isas: &[Isa]) -> Result<Vec<u8>, Diagnostics> {
    if let Some(binary) = FileType::of_binary(name.as_ref(), source) {
        return Err(binary.refusal(name.as_ref()).into());
    }
    let text = source.strip_prefix(BOM.as_bytes()).unwrap_or(source);
    let bom = &source[..source.len() - text.len()];
    lay_out(text, isas).map(|laid_out| [bom, &laid_out].concat()).map_err(
        |Obstacle { range, why }| {
            let mut sources = Sources::default();
            let file = sources.add(name, text);
            let error =
                Diagnostic::error(format!("cannot lay out `{}`: {why}", sources.name(file)));
            let error = if range.is_empty() { error } else { error.at(Span::new(file, range)) };
            Diagnostics::new(sources, vec![error])
        },
    )
}

fn lay_out(text: &[u8], isas: &[Isa]) -> Result<Vec<u8>, Obstacle> {
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return Err(Obstacle::new(0..0, "it is saved as UTF-16; save it as UTF-8".into()));
    } else if text.contains(&b'\r') && !text.contains(&b'\n') {
        return Err(Obstacle::new(
            0..0,
            "its lines end in CR alone; save it with LF or CRLF".into(),
        ));
    }
    let spacing = Spacing::new(isas);
    let tokens = tokens(text, spacing.isa);
    let lines = lines::read(text, &tokens, spacing.blanks)?;
    let laid_out = write(text, &lines, &indent::indents(&lines)?, &spacing);
    let mut all = std::iter::once(spacing.isa).chain(isas.iter().skip(1));
    all.try_for_each(|isa| compare(text, &laid_out, isa))?;
    Ok(laid_out)
}

/// An ISA may have any comment markers, even such as a moved blank makes or breaks.
fn compare(old: &[u8], new: &[u8], isa: &Isa) -> Result<(), Obstacle> {
    let kept = |text| tokens(text, isa).into_iter().filter(|it| it.kind != TokenKind::LineEnd);
    let mut new = kept(new).map(|token| (token.kind, token.text));
    match kept(old).find(|old| new.next() != Some((old.kind, old.text))) {
        Some(old) => Err(Obstacle::new(old.range(), "this would no longer read the same".into())),
        None => Ok(()),
    }
}

fn write(text: &[u8], lines: &[Line], indents: &[usize], spacing: &Spacing) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    // Where the comment after the last line's code was, and where it is now.
    let mut comment_above = None;
    for (index, line) in lines.iter().enumerate() {
        if line.after_gap && index > 0 {
            out.extend(lines[index - 1].ending);
        }
        let start = out.len();
        let goes_on = |old| line.role == Role::Comment && !line.after_gap && line.indent == old;
        comment_above = comment_above.filter(|&(old, _)| goes_on(old));
        let first = &line.tokens[0];
        let indent = match comment_above {
            // Its later lines are part of the comment, and cannot move with it.
            _ if first.kind == TokenKind::Comment && spans_lines(first) => line.indent,
            Some((_, new)) => new,
            None => indents[index],
        };
        out.resize(start + indent, b' ');
        let is_row = |other: &Line| spacing.may_be_row(other);
        let in_table = is_row(line)
            && ((index > 0 && !line.after_gap && is_row(&lines[index - 1]))
                || lines.get(index + 1).is_some_and(|next| !next.after_gap && is_row(next)));
        let (code, comment) = line.code_and_comment();
        spacing.write(text, line, code, in_table, &mut out);
        if let (Some(comment), Some(last)) = (comment, code.last()) {
            // A syntax may end in a sign that also starts comments, as `r0 = 1;` does.
            let stays = last.end() == comment.start && !spacing.blanks.is_free;
            let width = column_after(0, &out[start..]);
            let old = column_after(0, &text[line.start..comment.start]);
            let chosen = if old.is_multiple_of(STEP) { old } else { 0 };
            let column =
                if stays { width } else { next_stop(width).max(COMMENT_COLUMN).max(chosen) };
            out.resize(out.len() + column - width, b' ');
            out.extend(comment.text);
            comment_above = (!stays).then_some((old, column));
        }
        if spacing.blanks.minds_tails && line.head().is_some() {
            out.extend(line.tail);
        }
        out.extend(line.ending);
    }
    out
}

fn spans_lines(token: &Token) -> bool {
    token.text.contains(&b'\n')
}

fn next_stop(column: usize) -> usize {
    (column + 1).next_multiple_of(STEP)
}

/// Where `text` ends, if it starts in `column`.
fn column_after(column: usize, text: &[u8]) -> usize {
    String::from_utf8_lossy(text).chars().fold(column, |column, character| match character {
        '\n' => 0,
        '\t' => next_stop(column),
        _ => column + 1,
    })
}
