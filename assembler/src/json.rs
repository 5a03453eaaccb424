//! Errors and warnings as JSON, for other programs to read.

use serde_json::{Value, json};
use symphony_files::Location;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Severity, Sources, Span};

/// One object on one line, with the problems of all the `reports`.
pub fn report(reports: &[Diagnostics]) -> String {
    let ok = reports.iter().all(|report| report.errors().next().is_none());
    let each =
        reports.iter().flat_map(|it| it.items().iter().map(|item| problem(item, it.sources())));
    format!("{}\n", json!({ "ok": ok, "diagnostics": each.collect::<Vec<_>>() }))
}

fn problem(item: &Diagnostic, sources: &Sources) -> Value {
    let at = |span, fields| placed(span, sources, fields);
    let labels = item.labels.iter().map(|it| at(Some(it.span), json!({ "message": it.message })));
    let fix = item.suggestion.as_ref();
    at(
        item.span,
        json!({
            "severity": if item.severity == Severity::Error { "error" } else { "warning" },
            "message": item.message,
            "labels": labels.collect::<Vec<_>>(),
            "notes": item.notes,
            "help": item.help,
            "suggestion": fix.map(|it| at(Some(it.span), json!({ "replacement": it.replacement }))),
        }),
    )
}

/// Adds a span's keys to an object. They are null if there is none.
fn placed(span: Option<Span>, sources: &Sources, mut object: Value) -> Value {
    let file = span.map(|span| match sources.location(span.file) {
        Some(Location::Disk(path)) => path.to_string_lossy(),
        _ => sources.name(span.file).into(),
    });
    let start = span.map(|span| sources.place(span));
    let end = span.map(|span| sources.place(Span { start: span.end, ..span }));
    object["file"] = json!(file);
    object["line"] = json!(start.map(|it| it.line));
    object["column"] = json!(start.map(|it| it.column));
    object["end_line"] = json!(end.map(|it| it.line));
    object["end_column"] = json!(end.map(|it| it.column));
    object
}
