//! Errors and warnings, as data that the page lays out.

use serde::Serialize;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Severity, Sources, Span};
use symphony_files::{BOM, printable};
use symphony_isa::upgrade_isa;
use tsify::{Ts, Tsify};
use wasm_bindgen::JsValue;

use crate::wording::{UPGRADE, for_page};

/// More problems than this are only counted.
const MOST_SHOWN: usize = 50;
/// A longer text is cut to this many characters.
const LONGEST_TEXT: usize = 2000;
/// How many bytes are quoted of the guilty text, and on each side of it.
const LONGEST_QUOTE: usize = 200;

/// An error or a warning.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    is_error: bool,
    message: String,
    quotes: Vec<Quote>,
    /// The background, and then the fix.
    notes: Vec<String>,
    /// For a `spec.isa` in an older game's syntax, its bytes in today's.
    #[tsify(optional)]
    upgraded: Option<Vec<u8>>,
}

/// A source line, cut into three.
#[derive(Serialize, Tsify)]
pub struct Quote {
    /// As in `main.asm:12:5`.
    place: String,
    line: u32,
    before: String,
    guilty: String,
    after: String,
    remark: String,
}

/// The errors first.
pub fn problems(diagnostics: &Diagnostics) -> Vec<Problem> {
    let mut items: Vec<_> = diagnostics.items().iter().collect();
    items.sort_by_key(|item| item.severity != Severity::Error);
    let more = items.len().checked_sub(MOST_SHOWN).filter(|&count| count > 0);
    let more = more.map(|count| Diagnostic::warning(format!("and {count} more")));
    let shown = items.into_iter().take(MOST_SHOWN).chain(&more);
    shown.map(|item| problem(item, diagnostics.sources())).collect()
}

fn problem(item: &Diagnostic, sources: &Sources) -> Problem {
    let unlabelled = item.span.filter(|&span| item.labels.iter().all(|label| label.span != span));
    let labels = item.labels.iter().map(|label| (label.span, &*label.message));
    let labels = unlabelled.map(|span| (span, "")).into_iter().chain(labels);
    let notes = || item.notes.iter().chain(&item.help);
    let old_isa = item.span.filter(|_| notes().any(|note| note.contains(UPGRADE)));
    Problem {
        is_error: item.severity == Severity::Error,
        message: tidy(&item.message),
        quotes: labels.filter_map(|(span, remark)| quote(sources, span, remark)).collect(),
        notes: notes().map(|note| tidy(note)).filter(|note| !note.is_empty()).collect(),
        upgraded: old_isa.map(|span| upgrade_isa(sources.bytes(span.file))),
    }
}

fn quote(sources: &Sources, span: Span, remark: &str) -> Option<Quote> {
    let place = sources.place(span);
    let line = sources.line(span.file, place.line)?.range();
    let start = span.range().start.clamp(line.start, line.end);
    let end = span.range().end.clamp(start, line.end.min(start + LONGEST_QUOTE));
    let text = |from, to| {
        let text = String::from_utf8_lossy(&sources.bytes(span.file)[from..to]);
        printable(&text.trim_start_matches(BOM).replace('\t', "    "))
    };
    Some(Quote {
        place: place.to_string(),
        line: place.line,
        before: text(line.start.max(start.saturating_sub(LONGEST_QUOTE)), start),
        guilty: text(start, end),
        after: text(end, line.end.min(end + LONGEST_QUOTE)),
        remark: tidy(remark),
    })
}

fn tidy(text: &str) -> String {
    printable(&for_page(text).chars().take(LONGEST_TEXT).collect::<String>())
}

/// What a call throws if it cannot be done.
#[derive(Serialize, Tsify)]
pub struct Refusal {
    pub problems: Vec<Problem>,
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        let diagnostics = error.into().downcast::<Diagnostics>().unwrap_or_else(|error| {
            let text = format!("{error:#}");
            let mut lines = text.lines().map(str::trim);
            let error = Diagnostic::error(lines.next().unwrap_or_default());
            lines.fold(error, Diagnostic::note).into()
        });
        Refusal { problems: problems(&diagnostics) }
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> JsValue {
        send(&refusal).into()
    }
}

/// What a call gives the page.
pub type Answer<T> = Result<Ts<T>, Refusal>;

/// A value, for the page.
pub fn send<T: Tsify + Serialize>(value: &T) -> Ts<T> {
    Ts::from_rust(value).expect("it is plain data")
}

/// A value from the page.
pub fn receive<T>(value: &Ts<T>) -> anyhow::Result<T>
where
    T: Tsify<JsType: Clone> + serde::de::DeserializeOwned,
{
    value.to_rust().map_err(|error| anyhow::anyhow!("{error}"))
}
