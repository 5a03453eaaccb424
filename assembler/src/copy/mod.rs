//! A built-in game as the files of a project of its own.

mod manifest;

use anyhow::bail;
use std::path::{Path, PathBuf};
use symphony_files::diagnostic::closest;
use symphony_files::{Location, MAX_TEXT_BYTES, Memory, printable, text};
use symphony_host::Disk;
use symphony_language::{assets, bundled_games, outline};

const MAP: &str = "map.png";
const SPRITES: &str = "sprites";

/// Each file's path in the project, and its contents.
pub type Project = Vec<(PathBuf, Vec<u8>)>;

/// One variant of a game, to be called `name`. Its pictures become PNG files, which any paint
/// program opens.
pub fn project(game: &str, variant: Option<&str>, name: &str) -> anyhow::Result<Project> {
    let games = bundled_games();
    let Some(game) = games.iter().find(|it| it.eq_ignore_ascii_case(game)) else {
        let advice = match closest(game, games.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the games are {}", games.join(", ")),
        };
        bail!("there is no built-in game `{}`; {advice}", printable(game));
    };
    let outline = outline(&Memory::default(), game.as_ref())?;
    let chosen = outline.variant(variant)?;
    let manifest = outline.manifest.as_ref().expect("a built-in game has a manifest");
    let home = manifest.parent();

    let mut project = Project::new();
    for file in files_below(&home)?.into_iter().filter(|file| file != manifest) {
        project.push((
            file.path().strip_prefix(home.path())?.into(),
            file.read(&Disk, MAX_TEXT_BYTES)?,
        ));
    }
    for sprite in &chosen.sprites {
        let name = Path::new(sprite.path().file_name().unwrap_or_default()).with_extension("png");
        project.push((Path::new(SPRITES).join(name), assets::to_png(&Memory::default(), sprite)?));
    }
    if let Some(map) = &chosen.map {
        project.push((MAP.into(), assets::to_png(&Memory::default(), map)?));
    }
    let own =
        manifest::of_variant(&text(&manifest.read(&Disk, MAX_TEXT_BYTES)?), &home, chosen, name)?;
    project.push((manifest.path().strip_prefix(home.path())?.into(), own.into()));
    Ok(project)
}

fn files_below(place: &Location) -> anyhow::Result<Vec<Location>> {
    if place.is_file(&Disk) {
        return Ok(vec![place.clone()]);
    }
    Ok(place.list(&Disk)?.iter().map(files_below).collect::<anyhow::Result<Vec<_>>>()?.concat())
}
