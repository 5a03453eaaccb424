//! Reads everything that a recipe names, and hands it to the lowering.

use super::{Analysis, Later, library};
use crate::diagnostic::{Diagnostic, Diagnostics, Sources, closest, did_you_mean};
use crate::files::{Files, Location};
use crate::isa::{ADDRESS_SPACE, Isa, NotASymphony};
use crate::lower::{self, Wanted};
use crate::manifest::{Entry, LIBRARY_PREFIX, Recipe, path_advice};
use crate::program::Program;
use crate::source::{Dialect, Reader};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub(super) struct Gatherer<'a> {
    pub recipe: &'a Recipe,
    pub files: &'a dyn Files,
    /// Takes what is learnt on the way, which an error does not undo.
    pub analysis: &'a mut Analysis,
    pub problems: Vec<Diagnostic>,
}

impl Gatherer<'_> {
    /// `sources` holds the manifest. `text` is a source that is not in a file, with its name.
    pub fn build(
        mut self,
        later: Later,
        title: &str,
        sources: Sources,
        text: Option<(&str, &Arc<[u8]>)>,
    ) -> Result<Program, Diagnostics> {
        let recipe = self.recipe;
        let isa = match &recipe.isa {
            Some(entry) => {
                self.analysis.depend_on(&entry.location);
                Isa::load_from(self.files, &entry.location).map_err(|errors| {
                    match errors.items() {
                        [unread] if unread.span.is_none() => {
                            let error = with_similar_file(self.files, unread.clone(), entry);
                            Diagnostics::new(
                                sources.clone(),
                                vec![Diagnostic { span: entry.span, ..error }],
                            )
                        }
                        _ => errors,
                    }
                })?
            }
            None => Isa::io_level().clone(),
        };
        self.analysis.isa = Some(isa.clone());
        let mut included = recipe.sources.iter().filter(|it| recipe.includes(it));
        let uses_library = included.any(|it| it.written.starts_with(LIBRARY_PREFIX));
        let refusal = isa.as_symphony().err().map(|cause| needs_symphony(title, recipe, &cause));
        // A program may use a part of the library with less than a Symphony, if it builds.
        let refusal = match refusal {
            Some(error) if recipe.portable || (uses_library && !isa.is_big_endian()) => {
                return Err(error.into());
            }
            other => other.filter(|_| uses_library),
        };
        let mut build = |index, bytes| {
            self.build_for(Wanted { index, bytes }, &isa, title, sources.clone(), text)
        };
        let built = match later {
            Later::Nothing => build(true, true),
            // A player's own ISA may yet refuse a line.
            Later::Bytes => build(true, recipe.isa.is_some()),
            // The text is assembled once the trees are gone, which saves a third of the memory.
            Later::Index => build(false, false).and_then(|program| {
                lower::complete(program).map_or_else(|| build(false, true), Ok)
            }),
        };
        let mut program = built.map_err(|errors| match refusal {
            Some(refusal) => Diagnostics::new(errors.sources().clone(), vec![refusal]),
            None => errors,
        })?;
        program.warn_of(&isa);
        Ok(program)
    }

    fn build_for(
        &mut self,
        wanted: Wanted,
        isa: &Isa,
        title: &str,
        sources: Sources,
        text: Option<(&str, &Arc<[u8]>)>,
    ) -> Result<Program, Diagnostics> {
        let recipe = self.recipe;
        let dialect = Dialect { isa, symphony: lower::is_symphony(isa) };
        let mut reader = Reader::new(self.files, dialect, sources);
        let (mut modules, mut listed) = (Vec::new(), Vec::new());
        if let Some((name, text)) = text {
            modules.push(reader.parse(name, text.clone()));
            reader.titles.insert(modules[0].file, name.into());
        }
        for entry in self.source_files() {
            let is_library = entry.written.starts_with(LIBRARY_PREFIX);
            let name = if is_library { entry.written.clone() } else { entry.location.to_string() };
            match reader.read(&entry.location, &name) {
                Ok(module) => {
                    listed.extend(is_library.then_some(module.file));
                    reader.titles.insert(module.file, entry.written);
                    modules.push(module);
                }
                Err(error) => {
                    self.report(with_similar_file(self.files, error.into(), &entry), &entry)
                }
            }
        }
        // Without one of its sources, a program would be full of errors that are not its own.
        let is_whole = self.problems.is_empty();
        let used = reader.read_library(&modules);
        let (assets, has_assets) = self.assets();
        reader.wanted.iter().for_each(|file| self.analysis.depend_on(file));
        self.problems.append(&mut reader.problems);
        let bare = lower::Input::for_index(&reader, &modules, &used);
        let input = lower::Input {
            title,
            advice: &library::advice,
            is_whole: is_whole && has_assets && !reader.is_garbled,
            library: [listed, bare.library.clone()].concat(),
            constant_places: &recipe.declared,
            portable: recipe.portable,
            constants: &recipe.constants.clone().into_iter().collect::<Vec<_>>(),
            assets: &assets,
            quirks: recipe.quirks,
            memory: recipe.settings.memory.map_or(ADDRESS_SPACE, u64::from),
            ..bare
        };
        let (program, index) = lower::lower(&input, std::mem::take(&mut self.problems), wanted);
        self.analysis.index = index.into();
        program
    }

    pub fn report(&mut self, mut problem: Diagnostic, entry: &Entry) {
        problem.span = entry.span;
        self.problems.push(problem);
    }

    /// The entry itself or, for a folder, those of its files that have one of the extensions.
    pub fn files(&mut self, entry: &Entry, extensions: &[&str]) -> Vec<Entry> {
        let files = self.files;
        if !entry.location.is_folder_in(files) {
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
            (is_wanted && !location.is_folder_in(files)).then_some(Entry {
                location,
                written,
                ..entry.clone()
            })
        };
        let listed =
            entry.location.list_in(files).map_err(|error| self.report(error.into(), entry));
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
            let from_folder = entry.location.is_folder_in(self.files);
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

fn needs_symphony(title: &str, recipe: &Recipe, cause: &NotASymphony) -> Diagnostic {
    let file = recipe.isa.as_ref().map(|entry| entry.location.to_string()).unwrap_or_default();
    let file = crate::files::printable(&file);
    Diagnostic::error(format!("{title} needs a Symphony, and `{file}` is not one: {}", cause.reason))
        .note(
            "a Symphony has the 16 registers and the instructions of the level \"IO Devices\", \
             each as one 32-bit word in any encoding; only `in`, `out`, `pload` and `pstore` may be missing",
        )
}

/// Adds a guess at the file that was meant, if the one named is missing.
pub(super) fn with_similar_file(files: &dyn Files, error: Diagnostic, entry: &Entry) -> Diagnostic {
    if let Some(advice) = path_advice(&entry.written) {
        return error.help(advice);
    }
    let name = |file: &Location| Some(file.path().file_name()?.to_str()?.to_owned());
    let siblings = entry.location.parent().list_in(files).unwrap_or_default();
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
