//! The project's `asm/` and `assets/` folders, built into the commands so that
//! they work with no checkout at hand.

use include_dir::{Dir, include_dir};
use std::path::Path;

static ASM: Dir = include_dir!("$CARGO_MANIFEST_DIR/asm");
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// Stock Symphony's `spec.isa`: 70 forms.
pub const SYMPHONY_ISA: &str = include_str!("../asm/isa/symphony.isa");

/// The 60 forms that a player has at the level "IO Devices".
pub const IO_LEVEL_ISA: &str = include_str!("../asm/isa/symphony-io-level.isa");

/// The contents of a file such as `asm/lib/keys.asm`. The path has no `.` or `..`.
pub fn file(path: &Path) -> Option<&'static [u8]> {
    let (root, rest) = split(path)?;
    Some(root.get_file(rest)?.contents())
}

/// The names of the files and folders directly in a folder such as `assets/sprites`.
pub fn list(path: &Path) -> Option<Vec<&'static str>> {
    let (root, rest) = split(path)?;
    let folder = if rest.as_os_str().is_empty() { root } else { root.get_dir(rest)? };
    let names = folder.entries().iter();
    Some(names.filter_map(|entry| entry.path().file_name()?.to_str()).collect())
}

fn split(path: &Path) -> Option<(&'static Dir<'static>, &Path)> {
    [("asm", &ASM), ("assets", &ASSETS)]
        .into_iter()
        .find_map(|(name, root)| Some((root, path.strip_prefix(name).ok()?)))
}
