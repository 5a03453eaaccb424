//! The built-in library as an index of its own: for its reference, and for advice on a name that a
//! program lacks.

use crate::index::{Definition, DefinitionId, Index};
use crate::lower;
use crate::manifest::Recipe;
use crate::source::{Dialect, Reader, library_names};
use std::sync::{Arc, LazyLock};
use symphony_files::diagnostic::{FileId, Sources};
use symphony_files::{LIBRARY_PREFIX, Memory};
use symphony_isa::Isa;

/// In a file of the library, what follows this line is no promise to its users.
const INTERNAL: &[u8] = b"\n; Internal.";

pub(super) static INDEX: LazyLock<Arc<Index>> = LazyLock::new(|| {
    let (files, dialect) = (Memory::default(), Dialect { isa: Isa::io_level(), symphony: true });
    let mut reader = Reader::new(&files, dialect, Sources::default());
    let modules =
        [reader.parse("", format!(".use {}", library_names().join(", ")).as_bytes().into())];
    let library = reader.read_library(&modules);
    let recipe = Recipe::default();
    let (_, index) =
        lower::lower(&lower::Input::for_index(&reader, &modules, &library, &recipe), Vec::new());
    index
});

/// Each file by its name.
pub(super) fn files() -> impl Iterator<Item = (&'static str, FileId)> {
    let sources = INDEX.sources();
    library_names().into_iter().filter_map(|name| {
        let title = format!("{LIBRARY_PREFIX}{name}.asm");
        Some((name, sources.ids().find(|&file| sources.name(file) == title)?))
    })
}

/// What a file offers, in its order. Of several in the branches of an `.if`, the first.
pub(super) fn offered(file: FileId) -> impl Iterator<Item = (DefinitionId, &'static Definition)> {
    let text = INDEX.sources().bytes(file);
    let end = memchr::memmem::find(text, INTERNAL).unwrap_or(text.len());
    INDEX.definitions().filter(move |(id, it)| {
        let is_inside = it.span.is_some_and(|it| it.file == file && (it.start as usize) < end);
        is_inside && it.parent.is_none() && it.first == *id && !it.name.starts_with('.')
    })
}

/// The file that offers a name, and its definition there.
pub(super) fn find_offered(name: &str) -> Option<(&'static str, DefinitionId)> {
    let named = |file| offered(file).find(|(_, it)| *it.name == *name).map(|(id, _)| id);
    files().find_map(|(title, file)| Some((title, named(file)?)))
}

/// The file that offers a name, or its first part.
pub(super) fn advice(name: &str) -> Option<&'static str> {
    find_offered(name.split('.').next()?).map(|(file, _)| file)
}
