//! From what a command line calls a circuit to its file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use symphony_files::file_types::has_extension;
use symphony_files::printable_path;
use symphony_host::{Disk, game};
use symphony_judge::campaign::SaveFolder;
use symphony_session::front::CIRCUIT_FILE;

/// What is on disk comes before a name in the save folder.
pub fn file(wanted: Option<&Path>, save_folder: Option<&Path>) -> Result<PathBuf> {
    // A download from the hub has its circuit in `main`.
    let inside = wanted.into_iter().flat_map(|path| [path.to_owned(), path.join("main")]);
    if let Some(file) = inside.map(|folder| folder.join(CIRCUIT_FILE)).find(|file| file.is_file()) {
        return Ok(file);
    }
    let Some(path) = wanted.filter(|path| path.is_file()) else {
        return by_name(wanted, save_folder);
    };
    // This also keeps `settings.txt`, with the player's account token, from being opened.
    ensure!(
        has_extension(path, &["data"]),
        "`{}` is not a circuit: give a {CIRCUIT_FILE} or its folder",
        printable_path(path)
    );
    Ok(path.to_owned())
}

fn by_name(wanted: Option<&Path>, save_folder: Option<&Path>) -> Result<PathBuf> {
    // A whole save folder may stand where a circuit is expected.
    let whole = wanted.filter(|path| path.join("schematics").is_dir());
    let name = wanted.filter(|_| whole.is_none()).map(printable_path);
    let save = game::save_folder(whole.or(save_folder));
    let save = match &name {
        Some(name) => save.with_context(|| {
            format!("there is no {CIRCUIT_FILE} at `{name}`, so it is taken for a name in the game")
        })?,
        None => save?,
    };
    let folder = SaveFolder { files: &Disk, path: &save }.circuit(name.as_deref())?;
    Ok(folder.join(CIRCUIT_FILE))
}
