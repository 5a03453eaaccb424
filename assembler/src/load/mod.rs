//! From what a command line calls a program to a built [`Program`].

mod gather;
mod identify;

pub use identify::DEFAULT_PROGRAM;

use crate::diagnostic::{Diagnostic, Diagnostics, Sources, closest};
use crate::files::{Location, printable_path};
use crate::lower::ADDRESS_SPACE;
use crate::manifest::{self, Entry, Manifest, Recipe};
use crate::program::Tables;
use crate::{Isa, Program};
use gather::Gatherer;
use identify::{Kind, blame_missing_parts, bundled_manifest, identify, overlooked_project};
use std::path::{Path, PathBuf};

/// Room for the deepest expressions and macros that are allowed, whatever the caller's stack.
const STACK_BYTES: usize = 64 << 20;

/// What a build does differently from its manifest.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// One of the manifest's `[variants]`.
    pub variant: Option<String>,
    /// A `spec.isa` to build for.
    pub isa: Option<PathBuf>,
    /// A picture to use as the map.
    pub map: Option<PathBuf>,
    /// Constants to add to the manifest's, or to replace them.
    pub constants: Vec<(String, i64)>,
    /// Whether cut data, a far `call` and a dropped sign give the game's bytes and a warning.
    pub quirks: bool,
}

impl Options {
    /// Reads one of [`constants`](Self::constants) from `NAME=VALUE`, or from `NAME`, which is 1.
    pub fn parse_constant(text: &str) -> Result<(String, i64), &'static str> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let value = crate::parse_number(value).and_then(|value| value.try_into().ok());
        let value = value.ok_or("write a name and a whole number, as in LIVES=5")?;
        Ok((name.trim().into(), value))
    }
}

/// Builds a manifest, its folder, a source file, a `.bin`, or a bundled game by its name.
pub fn load(program: impl AsRef<Path>, options: &Options) -> Result<Program, Diagnostics> {
    load_tracked(program, options).0
}

/// As [`load`], with the files and folders on disk that the result depends on, even if it fails.
pub fn load_tracked(
    program: impl AsRef<Path>,
    options: &Options,
) -> (Result<Program, Diagnostics>, Vec<PathBuf>) {
    let path = program.as_ref();
    let mut wanted = Vec::new();
    let mut result = identify(path).and_then(|(kind, location)| {
        wanted.push(location.clone());
        match kind {
            Kind::Manifest => {
                let manifest = Manifest::read(&location)?;
                let recipe = manifest.recipe(options.variant.as_deref())?;
                build(recipe, manifest.sources, None, options, &mut wanted)
            }
            Kind::Source => {
                let recipe = Recipe { sources: vec![entry(path)], ..bare(path, options)? };
                build(recipe, Sources::default(), None, options, &mut wanted)
                    .map_err(|errors| blame_missing_parts(errors, path))
            }
            Kind::Bytes => from_bytes(path, options, &mut wanted),
        }
    });
    let on_disk = |location| if let Location::Disk(path) = location { Some(path) } else { None };
    let mut paths: Vec<_> = wanted.into_iter().filter_map(on_disk).collect();
    if let (Some(warning), Ok(program)) = (overlooked_project(path), &mut result) {
        let items = program.warnings.items().iter().cloned().chain([warning]).collect();
        program.warnings = Diagnostics::new(program.warnings.sources().clone(), items);
        // So that no output replaces one of the project's files.
        paths.extend(load_tracked(manifest::FILE_NAME, &Options::default()).1);
    }
    paths.sort();
    paths.dedup();
    (result, paths)
}

/// Builds one source text. `name` is for messages.
pub fn build_source(
    name: &str,
    text: impl AsRef<[u8]>,
    options: &Options,
) -> Result<Program, Diagnostics> {
    let recipe = bare(name.as_ref(), options)?;
    build(recipe, Sources::default(), Some((name, text.as_ref())), options, &mut Vec::new())
}

/// The names of the games that are built in.
pub fn bundled_games() -> Vec<&'static str> {
    let mut names = symphony_bundle::list(Path::new("asm")).unwrap_or_default();
    names.retain(|name| bundled_manifest(name).is_file());
    names.sort_unstable();
    names
}

/// The names of a program's variants. Only a manifest has any.
pub fn variants(program: impl AsRef<Path>) -> Result<Vec<String>, Diagnostics> {
    match identify(program.as_ref())? {
        (Kind::Manifest, location) => Ok(Manifest::read(&location)?.variants()),
        _ => Ok(Vec::new()),
    }
}

/// A file named on the command line.
fn entry(path: &Path) -> Entry {
    let written = path.file_name().unwrap_or_default().to_string_lossy().into();
    Entry { location: path.into(), written, span: None }
}

/// The recipe of a program that has no manifest.
fn bare(path: &Path, options: &Options) -> Result<Recipe, Diagnostics> {
    if options.variant.is_some() {
        let name = printable_path(path);
        return Err(
            Diagnostic::error(format!("`{name}` has no variants: only a manifest does")).into()
        );
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(Recipe { name, ..Recipe::default() })
}

fn from_bytes(
    path: &Path,
    options: &Options,
    wanted: &mut Vec<Location>,
) -> Result<Program, Diagnostics> {
    let name = bare(path, options)?.name;
    if options.map.is_some() || !options.constants.is_empty() {
        return Err(
            Diagnostic::error("a .bin is built already: it takes no map or constants").into()
        );
    }
    wanted.extend(options.isa.iter().map(Location::from));
    let isa = match &options.isa {
        Some(isa) => Isa::load(&isa.into())?,
        None => Isa::io_level().clone(),
    };
    let bytes = crate::files::read(path, ADDRESS_SPACE)?;
    let mut program =
        Program::new(isa, String::new(), bytes, Diagnostics::default(), Tables::default());
    program.name = name;
    program.text = program.packed();
    program.warn_of(&program.isa().clone());
    Ok(program)
}

fn build(
    mut recipe: Recipe,
    sources: Sources,
    text: Option<(&str, &[u8])>,
    options: &Options,
    wanted: &mut Vec<Location>,
) -> Result<Program, Diagnostics> {
    recipe.isa = options.isa.as_deref().map(entry).or(recipe.isa);
    recipe.map = options.map.as_deref().map(entry).or(recipe.map);
    if let Some((name, _)) = options.constants.iter().find(|(name, _)| !manifest::is_name(name)) {
        return Err(Diagnostic::error(format!("`{name}` cannot be a constant's name")).into());
    }
    recipe.quirks |= options.quirks;
    recipe.constants.extend(options.constants.iter().cloned());
    let title = match &options.variant {
        Some(variant) => format!("{} ({variant})", recipe.name),
        None => recipe.name.clone(),
    };
    let gatherer = Gatherer { recipe: &recipe, wanted, problems: Vec::new() };
    let mut program = std::thread::scope(|scope| {
        let work = || gatherer.build(&crate::files::printable(&title), sources, text);
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|cause| Diagnostic::error(format!("cannot build: {cause}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    let warnings = program.warnings.items().iter().cloned().chain(idle_options(&program, options));
    program.warnings = Diagnostics::new(program.warnings.sources().clone(), warnings.collect());
    program.name = recipe.name;
    program.variant = options.variant.clone();
    program.settings = recipe.settings;
    Ok(program)
}

/// Warnings for a map or a constant that was asked for, and that no source so much as mentions.
fn idle_options(program: &Program, options: &Options) -> Vec<Diagnostic> {
    let is_apart = |it: char| !it.is_ascii_alphanumeric() && !"_.".contains(it);
    let words = || program.files().iter().flat_map(|file| file.text.split(is_apart));
    let mut warnings = Vec::new();
    if options.map.is_some() && !words().any(|word| word == "map" || word.starts_with("map_")) {
        warnings.push(Diagnostic::warning("`--map` has no effect: this program uses no map"));
    }
    for (name, _) in options.constants.iter().filter(|it| !words().any(|word| word == it.0)) {
        let warning = Diagnostic::warning(format!("`-D {name}` has no effect: no source uses it"));
        let help = closest(name, words()).map(|meant| format!("did you mean `{meant}`?"));
        warnings.push(help.into_iter().fold(warning, Diagnostic::help));
    }
    warnings
}
