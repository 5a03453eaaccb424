//! Reads everything that a recipe names, and hands it to the lowering.

use super::analysis::Analysis;
use super::gather::{Gatherer, with_similar_file};
use super::library;
use super::options::BuildOptions;
use super::unused::unused_options;
use crate::lower::{self, Input};
use crate::manifest::{Entry, Recipe};
use crate::program::Program;
use crate::source::{Dialect, Reader};
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Sources};
use symphony_files::{Files, LIBRARY_PREFIX, Location, printable};
use symphony_isa::{ADDRESS_SPACE, Isa, NotASymphony};

pub(super) struct Job<'a> {
    pub files: &'a dyn Files,
    pub options: &'a BuildOptions,
    pub analysis: &'a mut Analysis,
}

impl Job<'_> {
    /// The program that a `.bin` is.
    pub fn adopt_bytes(mut self, name: String, file: &Location) -> Result<Program, Diagnostics> {
        let options = self.options;
        if options.map.is_some() || !options.constants.is_empty() || !options.sprites.is_empty() {
            let message = "a .bin is built already: it takes no map, sprites or constants";
            return Err(Diagnostic::error(message).into());
        }
        let isa = self.isa(options.isa.as_deref().map(Location::from).as_ref())?;
        let bytes = file.read(self.files, ADDRESS_SPACE)?;
        let mut program = Program { name, ..Program::new(&isa, String::new(), bytes, Vec::new()) };
        program.text = program.packed();
        program.warn_of(&isa);
        Ok(program)
    }

    /// `sources` holds the manifest. `text` is a source that is not in a file, after its name.
    pub fn build(
        mut self,
        mut recipe: Recipe,
        sources: Sources,
        text: Option<(&str, &[u8])>,
    ) -> Result<Program, Diagnostics> {
        let options = self.options;
        apply(options, &mut recipe)?;
        let title = printable(&match &options.variant {
            Some(variant) => format!("{} ({variant})", recipe.name),
            None => recipe.name.clone(),
        });
        let isa = self.isa(recipe.isa.as_ref().map(|entry| &entry.location)).map_err(|errors| {
            let (Some(entry), [unread @ Diagnostic { span: None, .. }]) =
                (&recipe.isa, errors.items())
            else {
                return errors;
            };
            let error = with_similar_file(self.files, unread.clone(), entry);
            Diagnostics::new(sources.clone(), vec![Diagnostic { span: entry.span, ..error }])
        })?;
        let mut included = recipe.sources.iter().filter(|it| recipe.includes(it));
        let uses_library = included.any(|it| it.written.starts_with(LIBRARY_PREFIX));
        // A program may use a part of the library with less than a Symphony, if it builds.
        let no_symphony = match isa.as_symphony().map_err(|it| needs_symphony(&title, &recipe, &it))
        {
            Err(error) if recipe.portable || (uses_library && !isa.is_big_endian()) => {
                return Err(error.into());
            }
            other => other.err().filter(|_| uses_library),
        };
        let built = self.lower(&recipe, &isa, &title, sources, text);
        let mut program = built.map_err(|errors| match no_symphony {
            Some(cause) => Diagnostics::new(errors.sources().clone(), vec![cause]),
            None => errors,
        })?;
        program.warn_of(&isa);
        program.warnings.extend(unused_options(&self.analysis.index, &recipe, options));
        let Recipe { name, settings, .. } = recipe;
        Ok(Program { name, settings, variant: options.variant.clone(), ..program })
    }

    /// The one in a file, or else the IO level's.
    fn isa(&mut self, file: Option<&Location>) -> Result<Isa, Diagnostics> {
        let isa = match file {
            Some(file) => {
                self.analysis.depend_on(file);
                Isa::load(self.files, file)?
            }
            None => Isa::io_level().clone(),
        };
        Ok(self.analysis.isa.insert(isa).clone())
    }

    fn lower(
        &mut self,
        recipe: &Recipe,
        isa: &Isa,
        title: &str,
        sources: Sources,
        text: Option<(&str, &[u8])>,
    ) -> Result<Program, Diagnostics> {
        let files = self.files;
        let mut gatherer =
            Gatherer { files, recipe, analysis: self.analysis, problems: Vec::new() };
        let mut reader =
            Reader::new(files, Dialect { isa, symphony: lower::is_symphony(isa) }, sources);
        let (mut modules, mut listed) = (Vec::new(), Vec::new());
        if let Some((name, text)) = text {
            modules.push(reader.parse(name, text.into()));
            reader.titles.insert(modules[0].file, name.into());
        }
        for entry in gatherer.source_files() {
            let is_library = entry.written.starts_with(LIBRARY_PREFIX);
            let name = if is_library { entry.written.clone() } else { entry.location.to_string() };
            match reader.read(&entry.location, &name) {
                Ok(module) => {
                    listed.extend(is_library.then_some(module.file));
                    reader.titles.insert(module.file, entry.written);
                    modules.push(module);
                }
                Err(error) => {
                    gatherer.report(with_similar_file(files, error.into(), &entry), &entry)
                }
            }
        }
        // Without one of its sources, a program would be full of errors that are not its own.
        let has_sources = gatherer.problems.is_empty();
        let used = reader.read_library(&modules);
        let (assets, has_assets) = gatherer.assets();
        let mut problems = gatherer.problems;
        problems.append(&mut reader.problems);
        reader.wanted.iter().for_each(|file| self.analysis.depend_on(file));
        let mut input = Input {
            title,
            advice: library::advice,
            is_whole: has_sources && has_assets && !reader.is_garbled,
            assets: &assets,
            ..Input::for_index(&reader, &modules, &used, recipe)
        };
        input.library.extend(listed);
        let (program, index) = lower::lower(&input, problems);
        self.analysis.index = index;
        program
    }
}

/// Lays the command line over the manifest.
fn apply(options: &BuildOptions, recipe: &mut Recipe) -> Result<(), Diagnostics> {
    recipe.isa = options.isa.as_deref().map(Entry::of).or(recipe.isa.take());
    recipe.map = options.map.as_deref().map(Entry::of).or(recipe.map.take());
    recipe.replacements.extend(options.sprites.iter().map(|path| Entry::of(path)));
    recipe.quirks |= options.quirks;
    options.constants.iter().try_for_each(|(name, value)| recipe.define(name, *value))
}

fn needs_symphony(title: &str, recipe: &Recipe, cause: &NotASymphony) -> Diagnostic {
    let file = recipe.isa.as_ref().map(|entry| entry.location.to_string()).unwrap_or_default();
    let file = printable(&file);
    Diagnostic::error(format!("{title} needs a Symphony, and `{file}` is not one: {}", cause.reason))
        .note(
            "a Symphony has the 16 registers and the instructions of the level \"IO Devices\", \
             each as one 32-bit word in any encoding; only `in`, `out`, `pload` and `pstore` may be missing",
        )
}
