//! What a command line means by a program's name, and what it may have meant instead.

use crate::assets::PICTURE_EXTENSIONS;
use crate::manifest::{FILE_NAME, Manifest};
use std::path::Path;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, closest, did_you_mean};
use symphony_files::file_types::FileType;
use symphony_files::{
    FileKind, Files, Location, MAX_TEXT_BYTES, Memory, comparable, printable_path,
};

/// The program of a command that names none.
pub const DEFAULT_PROGRAM: &str = "pacman";

/// One part of a project fails wherever it uses another, and the first few errors say enough.
const ERRORS_OF_A_PART: usize = 3;

pub(super) enum ProgramKind {
    Manifest,
    Source,
    Bytes,
}

/// The names of the games that are built in.
pub fn bundled_games() -> Vec<&'static str> {
    let mut names = symphony_bundle::list(Path::new("asm")).unwrap_or_default();
    names.retain(|name| symphony_bundle::file(bundled_manifest(name).path()).is_some());
    names.sort_unstable();
    names
}

/// The names of a program's variants. Only a manifest has any.
pub fn variants(files: &dyn Files, program: &Path) -> Result<Vec<String>, Diagnostics> {
    match identify(files, program)? {
        (ProgramKind::Manifest, location) => Ok(Manifest::read(files, &location)?.variants()),
        _ => Ok(Vec::new()),
    }
}

pub(super) fn bundled_manifest(game: &str) -> Location {
    Location::Bundle(Path::new("asm").join(game).join(FILE_NAME))
}

/// What is on disk comes before a bundled game of the same name.
pub(super) fn identify(
    files: &dyn Files,
    path: &Path,
) -> Result<(ProgramKind, Location), Diagnostics> {
    let (inside, found) = (Location::Disk(path.join(FILE_NAME)), files.kind(path));
    let game = bundled_games().into_iter().find(|game| path.as_os_str().eq_ignore_ascii_case(game));
    let extension = path.extension().map(|it| it.to_string_lossy().to_ascii_lowercase());
    let kind = match extension.as_deref() {
        _ if inside.is_file(files) => return Ok((ProgramKind::Manifest, inside)),
        _ if let Some(game) = game.filter(|_| found != Some(FileKind::File)) => {
            return Ok((ProgramKind::Manifest, bundled_manifest(game)));
        }
        _ if found == Some(FileKind::Folder) => return Err(no_manifest(files, path).into()),
        None if found.is_none() => return Err(no_such_program(&printable_path(path)).into()),
        Some(it)
            if PICTURE_EXTENSIONS.contains(&it)
                && let Some(picture) = FileType::by_name(path) =>
        {
            return Err(picture.refusal(path).into());
        }
        Some("toml") => ProgramKind::Manifest,
        Some("bin") => ProgramKind::Bytes,
        // Bytes that start like a comment would build, to nothing. A pipe can be read only once.
        other if other != Some("asm") && found == Some(FileKind::File) => {
            let contents = files.read(path, MAX_TEXT_BYTES).unwrap_or_default();
            match FileType::of_binary(path, &contents) {
                Some(binary) => return Err(binary.refusal(path).into()),
                None => ProgramKind::Source,
            }
        }
        _ => ProgramKind::Source,
    };
    Ok((kind, path.into()))
}

fn no_manifest(files: &dyn Files, folder: &Path) -> Diagnostic {
    let name = printable_path(folder);
    let error = Diagnostic::error(format!("the folder `{name}` has no {FILE_NAME}"));
    // Notepad adds `.txt`, and Windows hides it.
    let is_misnamed = |file: &Location| {
        let name = file.path().file_name().unwrap_or_default().to_string_lossy();
        name.strip_suffix(".txt").unwrap_or(&name).eq_ignore_ascii_case(FILE_NAME)
    };
    match Location::from(folder).list(files).into_iter().flatten().find(is_misnamed) {
        Some(file) => error.help(format!("rename `{file}` to `{FILE_NAME}`")),
        None => error.help("name a source file, or start with `assembler new`"),
    }
}

fn no_such_program(name: &str) -> Diagnostic {
    let games = bundled_games();
    let has_variant = |game: &&&str| {
        let all = variants(&Memory::default(), game.as_ref());
        all.is_ok_and(|all| all.iter().any(|it| it == name))
    };
    let help = match (games.iter().find(has_variant), closest(name, games.iter().copied())) {
        (Some(game), _) => did_you_mean(&format!("{game} --variant {name}")),
        (None, Some(meant)) => did_you_mean(meant),
        (None, None) => format!("the games are {}", games.join(", ")),
    };
    Diagnostic::error(format!("there is no file or built-in game `{name}`")).help(help)
}

/// The errors of a source that was built alone, with their cause if a manifest beside it lists it.
pub(super) fn blame_missing_parts(
    files: &dyn Files,
    errors: Diagnostics,
    source: &Path,
) -> Diagnostics {
    let manifest = Location::from(source).parent().join(FILE_NAME);
    let recipe = Manifest::read(files, &manifest).and_then(|manifest| manifest.recipe(None));
    let is_listed = |recipe: crate::manifest::Recipe| {
        recipe.sources.iter().any(|entry| comparable(entry.location.path()) == comparable(source))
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
