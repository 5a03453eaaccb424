//! Bytes as text, and users' text made safe to print.

use std::borrow::Cow;
use std::path::Path;

/// The largest text file that is read, in bytes.
pub const MAX_TEXT_BYTES: u64 = 128 << 20;

/// The byte order mark, with which some editors start a file in UTF-8.
pub const BOM: &str = "\u{FEFF}";

/// A text file's contents: UTF-8, or what its byte order mark says. PowerShell's `>` writes UTF-16.
/// Whatever cannot be decoded becomes U+FFFD.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The text on one line, with escapes for whatever a terminal would obey or hide.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_printable(character) {
            safe.push(character);
        } else {
            safe.extend(character.escape_default());
        }
    }
    safe
}

/// [`printable`] for a path.
pub fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// False for controls, line separators, marks that reorder text, and the byte order mark.
pub fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_on_one_line() {
        assert_eq!(printable("é\n\x1b[0m"), "é\\n\\u{1b}[0m");
    }
}
