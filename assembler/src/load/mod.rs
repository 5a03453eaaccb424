//! From what a command line calls a program to its [`Analysis`], through [`Files`] alone.

mod gather;
mod identify;
mod idle;
mod library;
mod options;
mod outline;
mod pictures;

pub use identify::bundled_games;
pub(crate) use identify::variants_in;
pub use library::library_reference;
pub use options::{BuildOptions, Options};
pub use outline::{ListedSource, Outline, Variant, outline};

use crate::diagnostic::{Diagnostic, Diagnostics, Sources};
use crate::files::{Files, Location, Recorder, printable, printable_path};
use crate::index::Index;
use crate::isa::{ADDRESS_SPACE, Isa};
use crate::manifest::{Entry, Manifest, Recipe};
use crate::program::{Program, Tables, lazy_index};
use gather::Gatherer;
use identify::{Kind, blame_missing_parts, identify};
use idle::idle_options;
use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// All that could be learnt of a program, whether or not it builds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Analysis {
    /// The errors and warnings. Their [`Sources`] say where each file is.
    pub diagnostics: Diagnostics,
    /// The instruction set, unless it or the manifest could not be read.
    pub isa: Option<Isa>,
    /// The files and folders that the result depends on, found or not, sorted. None is built in.
    pub inputs: Vec<PathBuf>,
    /// The names. It is empty only if the manifest or the ISA could not be read.
    pub index: Arc<Index>,
    /// The program, if there is no error.
    pub program: Option<Program>,
}

impl Analysis {
    /// The program, or else why there is none.
    pub fn into_program(self) -> Result<Program, Diagnostics> {
        self.program.ok_or(self.diagnostics)
    }

    fn of(build: impl FnOnce(&mut Self) -> Result<Program, Diagnostics>) -> Self {
        let mut analysis = Self::default();
        (analysis.diagnostics, analysis.program) = match build(&mut analysis) {
            Ok(program) => (program.warnings.clone(), Some(program)),
            Err(errors) => (errors, None),
        };
        analysis.inputs.sort();
        analysis.inputs.dedup();
        analysis
    }

    fn depend_on(&mut self, location: &Location) {
        if let Location::Disk(path) = location {
            self.inputs.push(path.clone());
        }
    }
}

/// Reads and builds a manifest, its folder, a source file, a `.bin`, or a bundled game by its name.
///
/// It touches nothing but `files`, and starts no thread.
///
/// ```
/// use symphony_assembler::files::Memory;
/// use symphony_assembler::{BuildOptions, analyze};
///
/// let files = Memory::from_iter([("main.asm", "loop: jmp lop")]);
/// let analysis = analyze(&files, "main.asm".as_ref(), &BuildOptions::default());
/// let suggestion = analysis.diagnostics.items()[0].suggestion.as_ref().unwrap();
/// assert_eq!((suggestion.span.range(), &*suggestion.replacement), (10..13, "loop"));
/// ```
pub fn analyze(files: &dyn Files, program: &Path, options: &BuildOptions) -> Analysis {
    Subject::Named(program.into()).analyze(files, options, Later::Nothing)
}

/// As [`analyze`], for an editor after each keystroke: the last step, from the text to its bytes,
/// waits until the program is asked for. The analysis itself has no program.
pub fn analyze_lazily(
    files: &dyn Files,
    program: &Path,
    options: &BuildOptions,
) -> (Analysis, Option<LazyProgram>) {
    let mut analysis = Subject::Named(program.into()).analyze(files, options, Later::Bytes);
    let lazy = |program| LazyProgram(LazyCell::new(Box::new(|| crate::lower::complete(program))));
    let program = analysis.program.take().map(lazy);
    (analysis, program)
}

/// A program that has no errors.
pub struct LazyProgram(LazyCell<Option<Program>, Box<dyn FnOnce() -> Option<Program>>>);

impl LazyProgram {
    /// The program, with its bytes.
    pub fn get(&self) -> Option<&Program> {
        self.0.as_ref()
    }
}

/// The part of an analysis that is left until it is asked for.
#[derive(Clone, Copy)]
enum Later {
    Nothing,
    Index,
    Bytes,
}

/// What to build.
pub(crate) enum Subject {
    Named(PathBuf),
    /// A source that is in no file. Its name is for messages.
    Text {
        name: String,
        text: Arc<[u8]>,
    },
}

impl Subject {
    /// An analysis that leaves the index, which few builds are asked for, to
    /// [`Program::index`]. That analyses again, from a copy of what was read.
    pub fn build(self, files: &dyn Files, options: &BuildOptions) -> Analysis {
        // Only the index can tell whether these are of any use.
        if options.map.is_some() || !options.constants.is_empty() {
            return self.analyze(files, options, Later::Nothing);
        }
        let recorder = Recorder::new(files);
        let mut analysis = self.analyze(&recorder, options, Later::Index);
        if let Some(program) = &mut analysis.program {
            let (files, options) = (recorder.finish(), options.clone());
            program.index =
                lazy_index(move || self.analyze(&files, &options, Later::Nothing).index);
        }
        analysis
    }

    fn analyze(&self, files: &dyn Files, options: &BuildOptions, later: Later) -> Analysis {
        Analysis::of(|analysis| {
            let job = Job { files, options, later, analysis };
            match self {
                Self::Named(program) => job.build_named(program),
                Self::Text { name, text } => {
                    job.build(bare(name.as_ref(), options)?, Sources::default(), Some((name, text)))
                }
            }
        })
    }
}

/// A file named on the command line.
fn entry(path: &Path) -> Entry {
    let written = path.file_name().unwrap_or_default().to_string_lossy().into();
    Entry { location: path.into(), written, span: None, conditions: Vec::new() }
}

/// The recipe of a program that has no manifest.
fn bare(path: &Path, options: &BuildOptions) -> Result<Recipe, Diagnostics> {
    if options.variant.is_some() {
        let name = printable_path(path);
        return Err(
            Diagnostic::error(format!("`{name}` has no variants: only a manifest does")).into()
        );
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(Recipe { name, ..Recipe::default() })
}

struct Job<'a> {
    files: &'a dyn Files,
    options: &'a BuildOptions,
    later: Later,
    analysis: &'a mut Analysis,
}

impl Job<'_> {
    fn build_named(self, program: &Path) -> Result<Program, Diagnostics> {
        let Job { files, options, .. } = self;
        let (kind, location) = identify(files, program)?;
        self.analysis.depend_on(&location);
        match kind {
            Kind::Manifest => {
                let manifest = Manifest::read(files, &location)?;
                let recipe = manifest.recipe(options.variant.as_deref())?;
                self.build(recipe, manifest.sources, None)
            }
            Kind::Source => {
                let recipe = Recipe { sources: vec![entry(program)], ..bare(program, options)? };
                self.build(recipe, Sources::default(), None)
                    .map_err(|errors| blame_missing_parts(files, errors, program))
            }
            Kind::Bytes => self.adopt_bytes(&location),
        }
    }

    fn adopt_bytes(self, file: &Location) -> Result<Program, Diagnostics> {
        let Job { files, options, analysis, .. } = self;
        let name = bare(file.path(), options)?.name;
        if options.map.is_some() || !options.constants.is_empty() || !options.sprites.is_empty() {
            let message = "a .bin is built already: it takes no map, sprites or constants";
            return Err(Diagnostic::error(message).into());
        }
        analysis.inputs.extend(options.isa.clone());
        let isa = match &options.isa {
            Some(isa) => Isa::load_from(files, &isa.into())?,
            None => Isa::io_level().clone(),
        };
        analysis.isa = Some(isa.clone());
        let bytes = file.read_from(files, ADDRESS_SPACE)?;
        let mut program =
            Program::new(isa, String::new(), bytes, Diagnostics::default(), Tables::default());
        program.name = name;
        program.text = program.packed();
        program.warn_of(&program.isa().clone());
        Ok(program)
    }

    fn build(
        self,
        mut recipe: Recipe,
        sources: Sources,
        text: Option<(&str, &Arc<[u8]>)>,
    ) -> Result<Program, Diagnostics> {
        let Job { files, options, later, analysis } = self;
        recipe.isa = options.isa.as_deref().map(entry).or(recipe.isa);
        recipe.map = options.map.as_deref().map(entry).or(recipe.map);
        recipe.replacements.extend(options.sprites.iter().map(|path| entry(path)));
        for (name, value) in &options.constants {
            recipe.define(name, *value).map_err(|refusal| *refusal)?;
        }
        recipe.quirks |= options.quirks;
        let title = match &options.variant {
            Some(variant) => format!("{} ({variant})", recipe.name),
            None => recipe.name.clone(),
        };
        let gatherer = Gatherer { files, recipe: &recipe, analysis, problems: Vec::new() };
        let mut program = gatherer.build(later, &printable(&title), sources, text)?;
        let index = analysis.index.clone();
        program.index = lazy_index(|| index);
        program.warnings.extend(idle_options(&analysis.index, &recipe, options));
        program.name = recipe.name;
        program.variant = options.variant.clone();
        program.settings = recipe.settings;
        Ok(program)
    }
}
