//! The library's reference, from the headers in its files.

use super::library::{INDEX, files, find_offered, offered};
use crate::index::{Definition, DefinitionId, DefinitionKind, Value};
use crate::source::library_names;
use std::fmt::Write;
use symphony_files::diagnostic::{Diagnostic, FileId, Span, closest, did_you_mean};
use symphony_files::{LIBRARY_PREFIX, printable};

const INTRODUCTION: &str = "\
# The library's reference

`assembler library` prints this page from the headers in `asm/lib`, and `assembler library NAME` one
file or name of it. `name:` is a routine or a table, and `name: U32` a variable.
[The library](library.md) has the conventions.
";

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
