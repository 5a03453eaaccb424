//! Where the game's folders are on this computer.
//!
//! Every system's places for saves are tried on every system, as those of another do not exist.

use anyhow::{Context, bail, ensure};
use std::env;
use std::path::{Path, PathBuf};
use steamlocate::Library;
use symphony_files::printable_path;
use symphony_files::saves::CAMPAIGN;

const GAME: &str = "Turing Complete";
const STEAM_APP: u32 = 1444480;
/// Where versions before 2.1 kept the saves, in the same places.
const OLD_PARENTS: [&str; 2] = ["Godot/app_userdata", "godot/app_userdata"];
const WHERE_SAVES_ARE: &str = "The game shows its folder under Options, General.";
const WHERE_GAME_IS: &str = "Steam opens it from the game's menu: Manage, Browse local files.";

/// The save folder that `given` is or lies in, or else the one of this user.
pub fn save_folder(given: Option<&Path>) -> anyhow::Result<PathBuf> {
    given.map_or_else(find, enclosing)
}

/// The save folder that `path` is, or that it is a schematic of.
fn enclosing(path: &Path) -> anyhow::Result<PathBuf> {
    let is_inside = |folder: &&Path| *folder == path || path.starts_with(folder.join("schematics"));
    let folder = path.ancestors().filter(is_inside).find(|folder| is_save_folder(folder));
    folder.map(Path::to_owned).with_context(|| {
        let name = printable_path(path);
        format!(
            "`{name}` is not the game's save folder: it has no `schematics`.\n{WHERE_SAVES_ARE}"
        )
    })
}

/// The one save folder of this user.
fn find() -> anyhow::Result<PathBuf> {
    let places = data_folders();
    let saves_in = |parent: &str| {
        let folders = places.iter().map(|place| place.join(Path::new(parent).join(GAME)));
        folders.filter(|folder| is_save_folder(folder)).collect::<Vec<_>>()
    };
    let mut found = saves_in("");
    if found.is_empty() {
        found = OLD_PARENTS.map(saves_in).concat();
        if !found.is_empty() {
            crate::say(format_args!(
                "Warning: there are only saves from before version 2.1, which the game may no \
                 longer use.\n{WHERE_SAVES_ARE}"
            ));
        }
    }
    only(found, "save folder", "--save-folder", WHERE_SAVES_ARE)
}

/// The folder that the game is installed in: `given`, or else the one that Steam knows.
pub fn game_folder(given: Option<&Path>) -> anyhow::Result<PathBuf> {
    let folder = match given {
        Some(path) => path.to_owned(),
        None => {
            let installed = |library: PathBuf| {
                let library = Library::from_dir(&library).ok()?;
                Some(library.resolve_app_dir(&library.app(STEAM_APP)?.ok()?))
            };
            let found = steam_libraries().filter_map(installed).filter(|it| it.is_dir());
            only(found.collect(), "install folder", "--game-folder", WHERE_GAME_IS)?
        }
    };
    ensure!(
        folder.join(CAMPAIGN).is_dir(),
        "`{}` is not the game's install folder: it has no `{CAMPAIGN}`.\n\
         Give the right one with `--game-folder`. {WHERE_GAME_IS}",
        printable_path(&folder)
    );
    Ok(folder)
}

/// The one folder of a kind, though links may lead to it in several ways.
fn only(found: Vec<PathBuf>, kind: &str, option: &str, hint: &str) -> anyhow::Result<PathBuf> {
    let mut distinct: Vec<PathBuf> = Vec::new();
    for folder in found {
        if !distinct.iter().any(|earlier| crate::same_file(earlier, &folder)) {
            distinct.push(folder);
        }
    }
    if distinct.len() > 1 {
        let lines: String =
            distinct.iter().map(|it| format!("\n  {}", printable_path(it))).collect();
        bail!("there are several {kind}s; choose one with `{option}`:{lines}\n{hint}");
    }
    let lack = || format!("cannot find the game's {kind}; give it with `{option}`.\n{hint}");
    distinct.pop().with_context(lack)
}

/// The folders in which programs keep their data.
fn data_folders() -> Vec<PathBuf> {
    let variables = ["APPDATA", "XDG_DATA_HOME"].into_iter().filter_map(env::var_os);
    let mut folders: Vec<_> =
        variables.map(PathBuf::from).filter(|path| path.is_absolute()).collect();
    if let Some(home) = env::home_dir() {
        folders
            .extend([".local/share", "Library/Application Support"].map(|place| home.join(place)));
    }
    // The game's `%APPDATA%` under Proton.
    let proton =
        format!("steamapps/compatdata/{STEAM_APP}/pfx/drive_c/users/steamuser/AppData/Roaming");
    folders.extend(steam_libraries().map(|library| library.join(&proton)));
    folders
}

/// Each Steam's own folder, and the libraries on other drives that it lists.
fn steam_libraries() -> impl Iterator<Item = PathBuf> {
    steamlocate::locate_all().unwrap_or_default().into_iter().flat_map(|steam| {
        std::iter::once(steam.path().to_owned()).chain(steam.library_paths().unwrap_or_default())
    })
}

fn is_save_folder(folder: &Path) -> bool {
    folder.join("schematics").is_dir()
}
