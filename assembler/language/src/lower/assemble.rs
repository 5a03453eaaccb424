//! Has the game's assembler make the bytes, and holds the layout to the sizes that it chose.

use super::emit;
use super::input::Input;
use super::item::{ItemKind, Unit};
use super::layout::Layout;
use super::report::Reporter;
use super::writer::Text;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_isa::{Assembly, StatementKind};

/// How often the layout is redone with the sizes that the game's assembler chose.
const MOST_ATTEMPTS: usize = 8;

pub(super) struct Assembled<'a> {
    pub text: String,
    pub assembly: Assembly,
    pub layout: Layout<'a>,
}

/// Lays out, writes and assembles, until the assembler agrees with the layout. Only an ISA whose
/// instructions vary in size needs a second attempt.
pub(super) fn assemble<'a>(
    input: &'a Input<'a>,
    unit: &mut Unit<'a>,
    reporter: &mut Reporter,
) -> Option<Assembled<'a>> {
    if unit.abandoned {
        return None;
    }
    let mut layout = Layout::new(input, unit);
    let mut first_failure = None;
    for _ in 0..MOST_ATTEMPTS {
        layout.settle(unit, reporter);
        if !input.is_whole {
            return None;
        }
        let text = emit::emit(input, unit, &mut layout, reporter);
        if reporter.has_errors() {
            return None;
        }
        match symphony_isa::assemble(input.dialect.isa, input.title, text.string.as_bytes()) {
            Ok(assembly) if adopt_sizes(&assembly, &text, unit, &mut layout) => {}
            Ok(assembly) => {
                forward(&assembly.warnings, &text, unit, reporter);
                return Some(Assembled { text: text.string, assembly, layout });
            }
            // The game commits to the first form for a label that lies ahead, even if it does not
            // fit. Written as a distance, the label is known in time.
            Err(errors) if first_failure.is_none() && unit.has_custom() => {
                layout.encoder.relative = true;
                first_failure = Some((errors, text));
            }
            Err(errors) => {
                let (errors, text) = first_failure.unwrap_or((errors, text));
                forward(&errors, &text, unit, reporter);
                return None;
            }
        }
    }
    reporter.add(Diagnostic::error("the sizes of the instructions never settle"));
    None
}

/// Holds each instruction to the size that it was assembled to, and says whether any changed.
fn adopt_sizes(assembly: &Assembly, text: &Text, unit: &Unit, layout: &mut Layout) -> bool {
    let mut changed = false;
    for statement in assembly.statements.iter().filter(|s| s.kind == StatementKind::Instruction) {
        if let Some(index) = text.item_on(statement.line)
            && matches!(unit.items[index].kind, ItemKind::Custom(_))
        {
            changed |= layout.pin(index, statement.addresses.len() as u64);
        }
    }
    changed
}

/// Moves the game's assembler's reports on the text to the sources.
fn forward(reports: &Diagnostics, text: &Text, unit: &Unit, reporter: &mut Reporter) {
    for report in reports.items() {
        let line = report.span.map(|span| reports.sources().line_number(span));
        let item = line.and_then(|line| text.item_on(line)).map(|index| &unit.items[index]);
        let mut problem = report.clone();
        problem.suggestion = None;
        problem.span = item.and_then(|item| item.span);
        problem.labels.truncate(usize::from(problem.span.is_some()));
        problem.labels.iter_mut().zip(problem.span).for_each(|(it, span)| it.span = span);
        reporter.add_in(problem, item.map_or(0, |item| item.context.scope), &unit.symbols);
    }
}
