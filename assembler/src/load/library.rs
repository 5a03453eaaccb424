//! The built-in library as an index of its own: for its reference, and for advice on a name that a
//! program lacks.

use crate::diagnostic::{Diagnostic, FileId, Sources, Span, closest, did_you_mean};
use crate::files::{LIBRARY_PREFIX, Memory, printable};
use crate::index::{Definition, DefinitionId, DefinitionKind, Index, Value};
use crate::isa::Isa;
use crate::lower;
use crate::manifest::Recipe;
use crate::source::{Dialect, Reader, library_names};
use std::fmt::Write;
use std::sync::{Arc, LazyLock};

/// In a file of the library, what follows this line is no promise to its users.
const INTERNAL: &[u8] = b"\n; Internal.";

const INTRODUCTION: &str = "\
# The library's reference

`assembler library` prints this page from the headers in `asm/lib`, and `assembler library NAME` one
file or name of it. `name:` is a routine or a table, and `name: U32` a variable.
[The library](library.md) has the conventions.
";

static INDEX: LazyLock<Arc<Index>> = LazyLock::new(|| {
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
fn files() -> impl Iterator<Item = (&'static str, FileId)> {
    let sources = INDEX.sources();
    library_names().into_iter().filter_map(|name| {
        let title = format!("{LIBRARY_PREFIX}{name}.asm");
        Some((name, sources.ids().find(|&file| sources.name(file) == title)?))
    })
}

/// What a file offers, in its order. Of several in the branches of an `.if`, the first.
fn offered(file: FileId) -> impl Iterator<Item = (DefinitionId, &'static Definition)> {
    let text = INDEX.sources().bytes(file);
    let end = memchr::memmem::find(text, INTERNAL).unwrap_or(text.len());
    INDEX.definitions().filter(move |(id, it)| {
        let is_inside = it.span.is_some_and(|it| it.file == file && (it.start as usize) < end);
        is_inside && it.parent.is_none() && it.first == *id && !it.name.starts_with('.')
    })
}

/// The file that offers a name, and its definition there.
fn find_offered(name: &str) -> Option<(&'static str, DefinitionId)> {
    files().find_map(|(file, id)| Some((file, offered(id).find(|(_, it)| *it.name == *name)?.0)))
}

/// The file that offers a name, or its first part.
pub(super) fn advice(name: &str) -> Option<&'static str> {
    Some(find_offered(name.split('.').next()?)?.0)
}

/// The library's reference as Markdown: all of it, or the part on one file or name.
pub fn library_reference(wanted: Option<&str>) -> Result<String, Diagnostic> {
    let Some(wanted) = wanted else {
        let sections: String =
            files().map(|(name, file)| format!("\n{}", section(name, file))).collect();
        return Ok(format!("{INTRODUCTION}\n{}{sections}", contents()));
    };
    let plain = wanted.trim_start_matches(LIBRARY_PREFIX).trim_end_matches(".asm");
    if let Some((name, file)) = files().find(|(name, _)| name.eq_ignore_ascii_case(plain)) {
        return Ok(section(name, file));
    }
    if let Some((file, id)) = find_offered(wanted) {
        return Ok(format!(".use {file}\n\n{}", entry(id)));
    }
    let names = files().flat_map(|(_, file)| offered(file)).map(|(_, it)| &*it.name);
    let help = closest(wanted, library_names().into_iter().chain(names))
        .map_or_else(|| format!("its files are {}", library_names().join(", ")), did_you_mean);
    Err(Diagnostic::error(format!("the library has no `{}`", printable(wanted))).help(help))
}

fn contents() -> String {
    let row = |(name, file): (&str, FileId)| {
        let opening = INDEX.opening(file).replace('\n', " ");
        let sentence = opening.split_inclusive(". ").next().unwrap_or_default().trim();
        format!("| [`{name}`](#{name}) | {} |\n", sentence.replace('|', "\\|"))
    };
    format!("| `.use` | Gives |\n|---|---|\n{}", files().map(row).collect::<String>())
}

fn section(name: &str, file: FileId) -> String {
    let mut text = format!("## {name}\n\n```asm\n{}.use {name}\n", commented(&INDEX.opening(file)));
    let mut last = None;
    for (id, definition) in offered(file) {
        let entry = entry(id);
        let is_listed = matches!(
            definition.kind,
            DefinitionKind::Constant | DefinitionKind::Member | DefinitionKind::Variable
        );
        let follows = is_listed && last == Some(definition.kind) && !entry.starts_with(';');
        text.extend([if follows { "" } else { "\n" }, &entry]);
        last = Some(definition.kind);
    }
    text + "```\n"
}

/// A definition as its source declares it, with its header.
fn entry(id: DefinitionId) -> String {
    let (definition, (above, remark)) = (&INDEX[id], INDEX.header_parts(id));
    let line = match (definition.kind, &definition.value) {
        (DefinitionKind::Label, _) => format!("{}:", definition.name),
        (DefinitionKind::Member, Some(Value::Number(number))) => {
            format!("const {} = {number}", definition.name)
        }
        _ => declaration(definition),
    };
    let mut text = commented(&above);
    text +=
        &if remark.is_empty() { format!("{line}\n") } else { format!("{line:<35} ; {remark}\n") };
    for (field, _) in INDEX.children(id).filter(|(_, it)| it.kind == DefinitionKind::Field) {
        entry(field).lines().for_each(|line| _ = writeln!(text, "    {line}"));
    }
    text
}

fn declaration(definition: &Definition) -> String {
    let text = |span: Span| String::from_utf8_lossy(INDEX.sources().slice(span)).into_owned();
    definition.declaration.map(text).unwrap_or_default()
}

fn commented(text: &str) -> String {
    text.lines().map(|line| format!("; {line}").trim_end().to_owned() + "\n").collect()
}
