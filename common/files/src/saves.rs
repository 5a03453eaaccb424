//! How the game lays out its saves.
//!
//! Nothing in the toolchain opens `settings.txt`, which holds the player's account token.

use crate::{FileKind, Files, printable};
use std::path::{Path, PathBuf};

/// The folder of the player's own machines, in `schematics`.
pub const ARCHITECTURES: &str = "architecture";
/// The folder of the level "IO Devices".
pub const IO_LEVEL: &str = "symphony_8_io_devices";
/// The folder of the levels, in the game's install folder.
pub const CAMPAIGN: &str = "campaign";
/// What the game calls a level's own program, and the first that a player writes for one.
pub const NEW_PROGRAM: &str = "new_program.asm";
/// The file in the save folder that has each level's chosen scheme and results.
pub const LEVELS_FILE: &str = "levels.txt";
/// How deep in the player's own folders a circuit is looked for.
const DEEPEST: usize = 32;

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
