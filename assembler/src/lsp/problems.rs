//! Errors and warnings, and the quick fixes that they suggest.

use super::built::Target;
use super::protocol::{Answer, FileRange, Range, edit, parameter};
use super::view::{Locator, uri_of};
use super::workspace::{Document, Language, Workspace};
use super::{library, uri};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Severity, Span};
use symphony_files::{Location, printable};
use symphony_isa::Isa;

/// Without this capability, an editor takes only commands for code actions.
pub const TAKES_FIXES: &str = "codeAction/codeActionLiteralSupport";

struct Problem {
    place: FileRange,
    /// The first line of what is said.
    message: String,
    /// As the protocol has it.
    diagnostic: Value,
    /// What to put where.
    fix: Option<(FileRange, String)>,
}

#[derive(Default)]
pub struct Problems {
    /// What the editor was last told of each URI.
    published: BTreeMap<String, Published>,
}

#[derive(Default, PartialEq)]
struct Published {
    /// That of the text, if it is open.
    version: Option<i64>,
    diagnostics: Vec<Value>,
}

impl Problems {
    /// What to tell the editor, or `None` if it had more to say before that was known.
    pub fn update(
        &mut self,
        workspace: &Workspace,
        mut is_interrupted: impl FnMut() -> bool,
    ) -> Option<Vec<Value>> {
        let mut found = Found { workspace, problems: Vec::new(), targets: Vec::new() };
        for document in workspace.documents() {
            found.add_document(document, &mut is_interrupted)?;
        }
        let blank = |it: &Document| {
            (it.uri.clone(), Published { version: Some(it.version), diagnostics: Vec::new() })
        };
        let mut now: BTreeMap<_, _> = workspace.documents().map(blank).collect();
        for Problem { place, diagnostic, .. } in found.problems {
            now.entry(place.uri).or_default().diagnostics.push(diagnostic);
        }
        let gone = self.published.keys().filter(|uri| !now.contains_key(*uri));
        let gone = gone.map(|uri| json!({ "uri": uri, "diagnostics": [] }));
        let changed = now.iter().filter(|&(uri, shown)| self.published.get(uri) != Some(shown));
        let takes_versions = workspace.client.has("publishDiagnostics/versionSupport");
        let changed = changed.map(|(uri, shown)| {
            let mut params = json!({ "uri": uri, "diagnostics": shown.diagnostics });
            if let Some(version) = shown.version.filter(|_| takes_versions) {
                params["version"] = version.into();
            }
            params
        });
        let changes = gone.chain(changed).collect();
        self.published = now;
        Some(changes)
    }
}

pub fn fixes(workspace: &Workspace, params: &Value) -> Answer {
    let path = uri::to_path(parameter(params, "/textDocument/uri")?);
    let range: Range = parameter(params, "/range")?;
    let kinds: Option<Vec<&str>> = parameter(params, "/context/only")?;
    let is_wanted = workspace.client.has(TAKES_FIXES)
        && kinds.is_none_or(|kinds| kinds.iter().any(|&it| it == "quickfix" || it.is_empty()));
    let Some(document) = workspace.document(&path).filter(|_| is_wanted) else {
        return Ok(json!([]));
    };
    let mut found = Found { workspace, problems: Vec::new(), targets: Vec::new() };
    found.add_document(document, &mut || false);
    // Some editors ask about the cursor alone, which may be anywhere in the line.
    let is_near = |it: Range| it.start.line <= range.end.line && range.start.line <= it.end.line;
    let near =
        found.problems.iter().filter(|it| it.place.uri == document.uri && is_near(it.place.range));
    let actions = near.filter_map(|problem| {
        let (place, text) = problem.fix.as_ref()?;
        let title = match text.trim() {
            "" => "Remove it".into(),
            text => format!("Write `{}`", printable(text)),
        };
        let mut action = json!({
            "title": title,
            "kind": "quickfix",
            "diagnostics": [problem.diagnostic],
            "edit": { "changes": { &place.uri: [edit(place.range, text)] } },
        });
        if workspace.client.has("codeAction/isPreferredSupport") {
            action["isPreferred"] = true.into();
        }
        Some(action)
    });
    Ok(actions.collect())
}

struct Found<'a> {
    workspace: &'a Workspace,
    problems: Vec<Problem>,
    /// Those whose problems are in the list.
    targets: Vec<Target>,
}

impl Found<'_> {
    fn add_document(
        &mut self,
        document: &Document,
        is_interrupted: &mut dyn FnMut() -> bool,
    ) -> Option<()> {
        let (workspace, path) = (self.workspace, &document.path);
        let targets = match document.language() {
            Language::Source if library::original(path).is_none() => {
                vec![workspace.target(document)]
            }
            Language::Manifest => workspace.builds_of(path),
            Language::Isa => {
                let isa = Isa::load(&workspace.buffers, &path.as_path().into());
                self.add_report(
                    &isa.map_or_else(|errors| errors, |isa| isa.warnings(Default::default())),
                    path,
                    "",
                );
                Vec::new()
            }
            _ => Vec::new(),
        };
        for target in targets {
            if self.targets.contains(&target) {
                continue;
            } else if is_interrupted() {
                return None;
            }
            for report in &workspace.built(&target).reports {
                self.add_report(report, &target.program, &target.flags());
            }
            // A mistake in one variant hides which files the others list.
            if let Err(errors) = &*workspace.outline(&target.program) {
                self.add_report(errors, &target.program, "");
            }
            self.targets.push(target);
        }
        Some(())
    }

    /// What has no place in the user's files is shown at the start of `program`.
    fn add_report(&mut self, report: &Diagnostics, program: &Path, flags: &str) {
        let mut locator = Locator::new(self.workspace, report.sources());
        let is_own =
            |span: &Span| matches!(report.sources().location(span.file), Some(Location::Disk(_)));
        for item in report.items() {
            let span =
                item.span.into_iter().chain(item.labels.iter().map(|it| it.span)).find(is_own);
            let start =
                || FileRange { uri: uri_of(self.workspace, program), range: Range::default() };
            let place = span.and_then(|span| locator.locate(span)).unwrap_or_else(start);
            if self.problems.iter().any(|it| it.place == place && it.message == item.message) {
                continue;
            }
            let elsewhere = item.labels.iter().filter(|label| Some(label.span) != span);
            let mut diagnostic = json!({
                "range": place.range,
                "severity": if item.severity == Severity::Error { 1 } else { 2 },
                "source": "assembler",
            });
            let mut message = words(item, span, flags);
            if self.workspace.client.has("publishDiagnostics/relatedInformation") {
                let related = elsewhere.filter_map(|it| {
                    Some(json!({ "location": locator.locate(it.span)?, "message": it.message }))
                });
                diagnostic["relatedInformation"] = related.collect();
            } else {
                let place = |span| report.sources().place(span);
                message.extend(elsewhere.map(|it| format!("\n{}: {}", place(it.span), it.message)));
            }
            diagnostic["message"] = message.into();
            let fix = item.suggestion.as_ref().filter(|it| is_own(&it.span));
            let fix = fix.and_then(|it| Some((locator.locate(it.span)?, it.replacement.clone())));
            self.problems.push(Problem { place, message: item.message.clone(), diagnostic, fix });
        }
    }
}

/// All that the command line says of a problem at `span`, a line for each part.
fn words(item: &Diagnostic, span: Option<Span>, flags: &str) -> String {
    let labels = item.labels.iter().filter(|label| Some(label.span) == span);
    let lines = [item.message.clone()].into_iter().chain(labels.map(|it| it.message.clone()));
    let lines = lines
        .chain(item.notes.iter().map(|note| format!("Note: {note}")))
        .chain((!flags.is_empty()).then(|| format!("Note: this is with `{flags}`")))
        .chain(item.help.iter().map(|help| format!("Help: {help}")));
    lines.collect::<Vec<_>>().join("\n")
}
