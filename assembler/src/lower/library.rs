//! Finds the file of the bundled library that a program has left out.

use crate::files::{Location, Memory};
use crate::manifest::{FILE_NAME, LIBRARY_FOLDER, LIBRARY_PREFIX};

/// How to get a name that the library defines.
pub(super) fn advice(name: &str) -> Option<String> {
    let files = Location::Bundle(LIBRARY_FOLDER.into()).list_in(&Memory::default()).ok()?;
    let file = files.iter().find(|file| {
        let bytes = symphony_bundle::file(file.path()).unwrap_or_default();
        String::from_utf8_lossy(bytes).lines().any(|line| defines(line, name))
    })?;
    let file = file.path().file_name()?.display();
    Some(format!("the library has it: add \"{LIBRARY_PREFIX}{file}\" to `sources` in {FILE_NAME}"))
}

/// The library starts its routines, macros and constants at the margin, and writes the members of
/// an `.enum` in capitals.
fn defines(line: &str, name: &str) -> bool {
    let is_indented = line.starts_with(' ');
    let mut words = line.split_whitespace();
    match words.next() {
        Some(first) if is_indented => first == name && !name.contains(char::is_lowercase),
        Some("const" | ".macro") => words.next() == Some(name),
        Some(first) => !name.starts_with('.') && first.strip_suffix(':') == Some(name),
        None => false,
    }
}
