//! What a command line means by a program's name, and what it may have meant instead.

use super::{bundled_games, variants};
use crate::diagnostic::{Diagnostic, Diagnostics, closest};
use crate::files::{Location, printable_path, same_file};
use crate::manifest::{FILE_NAME, Manifest};
use std::path::Path;

/// The program of a command that names none.
pub const DEFAULT_PROGRAM: &str = "pacman";
/// One part of a project fails wherever it uses another, and the first few errors say enough.
const ERRORS_OF_A_PART: usize = 3;

pub(super) enum Kind {
    Manifest,
    Source,
    Bytes,
}

/// A warning if `program` is the default although the current folder has a project, which is
/// more likely what was meant.
pub(super) fn overlooked_project(program: &Path) -> Option<Diagnostic> {
    (program == Path::new(DEFAULT_PROGRAM) && Path::new(FILE_NAME).is_file()).then(|| {
        Diagnostic::warning(format!("the program is `{DEFAULT_PROGRAM}`, not this folder's"))
            .help(format!("to use this folder's {FILE_NAME}, give `.` as the program"))
    })
}

pub(super) fn bundled_manifest(game: &str) -> Location {
    Location::Bundle(Path::new("asm").join(game).join(FILE_NAME))
}

/// What is on disk comes before a bundled game of the same name.
pub(super) fn identify(path: &Path) -> Result<(Kind, Location), Diagnostics> {
    let inside = path.join(FILE_NAME);
    let game = bundled_games().into_iter().find(|game| path.as_os_str().eq_ignore_ascii_case(game));
    let extension = path.extension().map(|it| it.to_string_lossy().to_ascii_lowercase());
    let kind = match extension.as_deref() {
        _ if inside.is_file() => return Ok((Kind::Manifest, Location::Disk(inside))),
        _ if let Some(game) = game.filter(|_| !path.is_file()) => {
            return Ok((Kind::Manifest, bundled_manifest(game)));
        }
        _ if path.is_dir() => return Err(no_manifest(path).into()),
        None if !path.exists() => return Err(no_such_program(&printable_path(path)).into()),
        Some("png" | "ppm") => {
            let name = printable_path(path);
            let error = Diagnostic::error(format!("`{name}` is a picture, not a program"));
            return Err(error.help("to use it as PacMan's maze, put `--map` before it").into());
        }
        Some("toml") => Kind::Manifest,
        Some("bin") => Kind::Bytes,
        _ => Kind::Source,
    };
    Ok((kind, path.into()))
}

fn no_manifest(folder: &Path) -> Diagnostic {
    let name = printable_path(folder);
    let error = Diagnostic::error(format!("the folder `{name}` has no {FILE_NAME}"));
    // Notepad adds `.txt`, and Windows hides it.
    let is_misnamed = |file: &Location| {
        let name = file.path().file_name().unwrap_or_default().to_string_lossy();
        name.strip_suffix(".txt").unwrap_or(&name).eq_ignore_ascii_case(FILE_NAME)
    };
    match Location::from(folder).list().into_iter().flatten().find(is_misnamed) {
        Some(file) => error.help(format!("rename `{file}` to `{FILE_NAME}`")),
        None => error.help("name a source file, or start with `assembler new`"),
    }
}

fn no_such_program(name: &str) -> Diagnostic {
    let games = bundled_games();
    let has_variant =
        |game: &&&str| variants(game).is_ok_and(|all| all.iter().any(|it| it == name));
    let help = match (games.iter().find(has_variant), closest(name, games.iter().copied())) {
        (Some(game), _) => format!("did you mean `{game} --variant {name}`?"),
        (None, Some(meant)) => format!("did you mean `{meant}`?"),
        (None, None) => format!("the games are {}", games.join(", ")),
    };
    Diagnostic::error(format!("there is no file or built-in game `{name}`")).help(help)
}

/// The errors of a source that was built alone, with their cause if a manifest beside it lists it.
pub(super) fn blame_missing_parts(errors: Diagnostics, source: &Path) -> Diagnostics {
    let manifest = Location::from(source).parent().join(FILE_NAME);
    let recipe = Manifest::read(&manifest).and_then(|manifest| manifest.recipe(None));
    let is_listed = |recipe: crate::manifest::Recipe| {
        recipe.sources.iter().any(|entry| same_file(entry.location.path(), source))
    };
    if !recipe.is_ok_and(is_listed) {
        return errors;
    }
    let name = printable_path(source);
    let cause = Diagnostic::error(format!("`{name}` was built without the rest of its project"))
        .help(format!("name `{manifest}` instead"));
    let items = errors.errors().take(ERRORS_OF_A_PART).cloned().chain([cause]).collect();
    Diagnostics::new(errors.sources().clone(), items)
}
