//! Paths as text, without asking the file system.

use std::path::{Component, Path, PathBuf};

/// `.` for the empty path.
pub fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The path with `.` and `name/..` taken out.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => _ = clean.pop(),
            _ => clean.push(component),
        }
    }
    clean
}

/// The same for all spellings of a path, as far as its text can tell.
pub fn comparable(path: &Path) -> PathBuf {
    let path = without_dots(path);
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    if ignores_case { path.to_string_lossy().to_lowercase().into() } else { path }
}
