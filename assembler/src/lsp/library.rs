//! Copies of the built-in files on disk, since only a real file opens in every editor.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};
use symphony_files::Location;
use symphony_host::write_atomically;
use symphony_language::editing::path_key;

static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    Some(
        dirs::cache_dir()?.join("symphony").join(format!("built-in-{}", env!("CARGO_PKG_VERSION"))),
    )
});

/// The read-only copy of the built-in file at `path`, which holds `bytes`.
pub fn copy(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let copy = FOLDER.as_ref().ok_or(io::ErrorKind::NotFound)?.join(path);
    if fs::read(&copy).ok().as_deref() != Some(bytes) {
        fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
        // There may be one from another build of this version.
        let _ = fs::remove_file(&copy);
        write_atomically(&copy, bytes).map_err(io::Error::other)?;
        let mut permissions = fs::metadata(&copy)?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&copy, permissions)?;
    }
    Ok(copy)
}

/// The built-in file of which `path` is the copy, if it is one.
pub fn original(path: &Path) -> Option<Location> {
    let path = path_key(path);
    Some(Location::Bundle(path.strip_prefix(path_key(FOLDER.as_ref()?)).ok()?.into()))
}
