//! Finds the files that a recipe names.

use super::analysis::Analysis;
use crate::manifest::{Entry, Recipe, path_advice};
use rustc_hash::FxHashSet;
use symphony_files::diagnostic::{Diagnostic, closest, did_you_mean};
use symphony_files::{Files, Location};

pub(super) struct Gatherer<'a> {
    pub recipe: &'a Recipe,
    pub files: &'a dyn Files,
    /// Takes what is learnt on the way, which an error does not undo.
    pub analysis: &'a mut Analysis,
    pub problems: Vec<Diagnostic>,
}

impl Gatherer<'_> {
    pub fn report(&mut self, mut problem: Diagnostic, entry: &Entry) {
        problem.span = entry.span;
        self.problems.push(problem);
    }

    /// The entry itself or, for a folder, those of its files that have one of the extensions.
    pub fn files(&mut self, entry: &Entry, extensions: &[&str]) -> Vec<Entry> {
        let files = self.files;
        if !entry.location.is_folder(files) {
            return vec![entry.clone()];
        }
        self.analysis.depend_on(&entry.location);
        let inside = |location: Location| {
            let (name, extension) = (location.path().file_name()?, location.path().extension()?);
            let name = name.to_string_lossy();
            // Editors and macOS leave files such as `.#main.asm` and `._main.asm` about.
            let is_wanted = !name.starts_with('.')
                && extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted));
            let written = format!("{}/{name}", entry.written.trim_end_matches(['/', '\\']));
            (is_wanted && !location.is_folder(files)).then_some(Entry {
                location,
                written,
                ..entry.clone()
            })
        };
        let listed = entry.location.list(files).map_err(|error| self.report(error.into(), entry));
        listed.into_iter().flatten().filter_map(inside).collect()
    }

    pub fn source_files(&mut self) -> Vec<Entry> {
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        let (listed, left_out): (Vec<_>, Vec<_>) =
            self.recipe.sources.iter().partition(|entry| self.recipe.includes(entry));
        left_out.iter().for_each(|entry| self.analysis.depend_on(&entry.location));
        // A file's own condition also holds when its folder is listed.
        let left_out: FxHashSet<_> = left_out.iter().map(|it| it.location.to_string()).collect();
        for entry in listed {
            let files = self.files(entry, &["asm"]);
            if files.is_empty() {
                self.report(Diagnostic::error("this folder has no .asm files"), entry);
            }
            // A file may be named ahead of its folder, to put it first.
            let from_folder = entry.location.is_folder(self.files);
            for file in files {
                let name = file.location.to_string();
                if from_folder && left_out.contains(&name) {
                    continue;
                } else if seen.insert(name) {
                    all.push(file);
                } else if !from_folder && entry.conditions.is_empty() {
                    self.report(Diagnostic::error("this source is listed twice"), entry);
                }
            }
        }
        all
    }
}

/// Adds a guess at the file that was meant, if the one named is missing.
pub(super) fn with_similar_file(files: &dyn Files, error: Diagnostic, entry: &Entry) -> Diagnostic {
    if let Some(advice) = path_advice(&entry.written) {
        return error.help(advice);
    }
    let name = |file: &Location| Some(file.path().file_name()?.to_str()?.to_owned());
    let siblings = entry.location.parent().list(files).unwrap_or_default();
    let names: Vec<_> = siblings.iter().filter_map(name).collect();
    let wanted = name(&entry.location).filter(|wanted| !names.contains(wanted));
    let extended = |wanted: &str| names.iter().find(|it| it.strip_suffix(".asm") == Some(wanted));
    let meant = wanted.as_deref().and_then(|wanted| {
        extended(wanted).map(String::as_str).or(closest(wanted, names.iter().map(String::as_str)))
    });
    let Some((meant, wanted)) = meant.zip(wanted.as_deref()) else { return error };
    let error = error.help(did_you_mean(meant));
    match (entry.span, entry.written.trim_end_matches(['/', '\\']).strip_suffix(wanted)) {
        (Some(span), Some(folder)) => {
            error.suggest(span, toml::Value::from(format!("{folder}{meant}")).to_string())
        }
        _ => error,
    }
}
