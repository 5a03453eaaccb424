//! Finds the game's save folder, and the circuits in it, for both commands.
//!
//! Every system's places are tried on every system, as those of another simply do not exist.
//! Nothing here opens `settings.txt`, which holds the player's account token.

use crate::files::{self, FileKind, Files, printable, printable_path};
use anyhow::{Context, bail};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The folder of the player's own machines, in `schematics`.
pub const ARCHITECTURES: &str = "architecture";
/// The folder of the level "IO Devices".
pub const IO_LEVEL: &str = "symphony_8_io_devices";
/// How deep in the player's own folders a circuit is looked for.
const DEEPEST: usize = 32;

const GAME: &str = "Turing Complete";
/// Where versions before 2.1 kept it, in the same places.
const OLD_PARENTS: [&str; 2] = ["Godot/app_userdata", "godot/app_userdata"];
/// Steam's own folder on Linux, in the home folder: plain, Flatpak and Snap.
const STEAM_FOLDERS: [&str; 4] = [
    ".steam/steam",
    ".local/share/Steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
];
/// The game's `%APPDATA%` under Proton, in a Steam library.
const PROTON_DATA: &str =
    "steamapps/compatdata/1444480/pfx/drive_c/users/steamuser/AppData/Roaming";
const WHERE_TO_LOOK: &str = "The game shows its folder under Options, General.";

/// The save folder that `path` is, or that it is a schematic of.
pub fn given(path: &Path) -> anyhow::Result<PathBuf> {
    let is_inside = |folder: &&Path| *folder == path || path.starts_with(folder.join("schematics"));
    let folder = path.ancestors().filter(is_inside).find(|folder| is_save_folder(folder));
    folder.map(Path::to_owned).with_context(|| {
        let name = printable_path(path);
        format!("`{name}` is not the game's save folder: it has no `schematics`.\n{WHERE_TO_LOOK}")
    })
}

/// The one save folder of this user. `warn` is told if it may be out of date.
pub fn find(warn: impl FnOnce(&str)) -> anyhow::Result<PathBuf> {
    let places = data_folders();
    let mut found = existing(places.iter().map(|place| place.join(GAME)));
    if found.is_empty() {
        found = existing(
            places.iter().flat_map(|place| OLD_PARENTS.map(|old| place.join(old).join(GAME))),
        );
        if !found.is_empty() {
            warn(&format!(
                "Warning: there are only saves from before version 2.1, which the game may no \
                 longer use.\n{WHERE_TO_LOOK}"
            ));
        }
    }
    match &found[..] {
        [folder] => Ok(folder.clone()),
        [] => bail!(
            "cannot find the game's save folder; give it with `--save-folder`.\n{WHERE_TO_LOOK}"
        ),
        several => {
            let lines: String =
                several.iter().map(|path| format!("\n  {}", printable_path(path))).collect();
            bail!(
                "there are several save folders; choose one with `--save-folder`:{lines}\n{WHERE_TO_LOOK}"
            )
        }
    }
}

/// The folders below `root` that hold a file of this name, in order, each with a name that is safe
/// to print: its path from `root`, with `/` between the parts.
pub fn folders_with(files: &dyn Files, root: &Path, file: &str) -> Vec<(String, PathBuf)> {
    let (mut found, mut pending) = (Vec::new(), vec![(0, root.to_owned())]);
    while let Some((depth, folder)) = pending.pop() {
        if folder.ancestors().skip(1).take(depth).any(|outer| files.is_same(outer, &folder)) {
            continue;
        }
        if depth > 0 && files.kind(&folder.join(file)) == Some(FileKind::File) {
            let parts = folder.strip_prefix(root).unwrap_or(&folder).iter();
            let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            found.push((printable(&name), folder.clone()));
        }
        let mut names = files.list(&folder).unwrap_or_default();
        names.sort();
        let inside = names.iter().rev().map(|name| folder.join(name));
        let inside =
            inside.filter(|it| depth < DEEPEST && files.kind(it) == Some(FileKind::Folder));
        pending.extend(inside.map(|inner| (depth + 1, inner)));
    }
    found
}

/// Which of `names` a player means: the one that is typed exactly, or else the only one that
/// differs in letter case alone.
pub fn pick(names: &[&str], typed: &str) -> Option<usize> {
    let typed = printable(typed).replace('\\', "/");
    names.iter().position(|&name| name == typed).or_else(|| {
        let typed = typed.to_lowercase();
        let mut alike = (0..names.len()).filter(|&index| names[index].to_lowercase() == typed);
        alike.next().filter(|_| alike.next().is_none())
    })
}

fn is_save_folder(folder: &Path) -> bool {
    folder.join("schematics").is_dir()
}

/// The save folders among `candidates`, each once, though links may lead to it in several ways.
fn existing(candidates: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = Vec::new();
    for folder in candidates.filter(|folder| is_save_folder(folder)) {
        if !found.iter().any(|earlier| files::same_file(earlier, &folder)) {
            found.push(folder);
        }
    }
    found
}

/// The folders in which programs keep their data.
fn data_folders() -> Vec<PathBuf> {
    let variables = ["APPDATA", "XDG_DATA_HOME"].into_iter().filter_map(env::var_os);
    let mut folders: Vec<_> =
        variables.map(PathBuf::from).filter(|path| path.is_absolute()).collect();
    if let Some(home) = env::home_dir() {
        folders
            .extend([".local/share", "Library/Application Support"].map(|place| home.join(place)));
        let libraries = STEAM_FOLDERS.iter().flat_map(|steam| steam_libraries(home.join(steam)));
        folders.extend(libraries.map(|library| library.join(PROTON_DATA)));
    }
    folders
}

/// Steam's own folder, and the libraries on other drives that it lists.
fn steam_libraries(steam: PathBuf) -> Vec<PathBuf> {
    let list = fs::read_to_string(steam.join("steamapps/libraryfolders.vdf")).unwrap_or_default();
    let paths = list.lines().filter_map(|line| line.trim().strip_prefix("\"path\""));
    let paths = paths.map(|path| path.trim().trim_matches('"').replace(r"\\", r"\").into());
    std::iter::once(steam).chain(paths).collect()
}
