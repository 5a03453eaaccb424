//! From what a command line calls a program to a built [`Program`].

mod gather;

use crate::diagnostic::{Diagnostic, Diagnostics, Sources, closest};
use crate::files::{Location, printable_path};
use crate::lower::ADDRESS_SPACE;
use crate::manifest::{self, Entry, Manifest, Recipe};
use crate::program::Tables;
use crate::{Isa, Program};
use gather::Gatherer;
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
    let result = identify(path).and_then(|(kind, location)| {
        wanted.push(location.clone());
        let (recipe, sources) = match kind {
            Kind::Manifest => {
                let manifest = Manifest::read(&location)?;
                (manifest.recipe(options.variant.as_deref())?, manifest.sources)
            }
            Kind::Source => {
                let sources = vec![entry(path)];
                (Recipe { sources, ..bare(path, options)? }, Sources::default())
            }
            Kind::Bytes => return from_bytes(path, options, &mut wanted),
        };
        build(recipe, sources, None, options, &mut wanted)
    });
    let on_disk = |location| if let Location::Disk(path) = location { Some(path) } else { None };
    let mut paths: Vec<_> = wanted.into_iter().filter_map(on_disk).collect();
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

enum Kind {
    Manifest,
    Source,
    Bytes,
}

fn bundled_manifest(game: &str) -> Location {
    Location::Bundle(Path::new("asm").join(game).join(manifest::FILE_NAME))
}

/// What is on disk comes before a bundled game of the same name.
fn identify(path: &Path) -> Result<(Kind, Location), Diagnostics> {
    let inside = path.join(manifest::FILE_NAME);
    let games = bundled_games();
    let game = games.iter().find(|game| path.as_os_str().eq_ignore_ascii_case(game));
    let name = printable_path(path);
    let kind = match path.extension() {
        _ if inside.is_file() => return Ok((Kind::Manifest, Location::Disk(inside))),
        _ if let Some(game) = game.filter(|_| !path.is_file()) => {
            return Ok((Kind::Manifest, bundled_manifest(game)));
        }
        _ if path.is_dir() => {
            let error = Diagnostic::error(format!("the folder `{name}` has no rom.toml"));
            return Err(error.help("name a source file, or start with `assembler new`").into());
        }
        None if !path.exists() => {
            let error = Diagnostic::error(format!("there is no file or built-in game `{name}`"));
            let help = match closest(&name, games.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("the games are {}", games.join(", ")),
            };
            return Err(error.help(help).into());
        }
        Some(extension) if extension.eq_ignore_ascii_case("toml") => Kind::Manifest,
        Some(extension) if extension.eq_ignore_ascii_case("bin") => Kind::Bytes,
        _ => Kind::Source,
    };
    Ok((kind, path.into()))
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
    program.name = recipe.name;
    program.variant = options.variant.clone();
    program.settings = recipe.settings;
    Ok(program)
}
