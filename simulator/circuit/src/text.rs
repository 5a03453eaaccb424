//! Text from a save, made safe to show.

use std::fmt;

/// `text` on one line: tabs and line ends become spaces, and whatever else a terminal would act on,
/// or that reorders text, becomes an escape such as `\u{1b}`.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => line.push(' '),
            '\0'..='\x1F'
            | '\x7F'..='\u{9F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2066}'..='\u{2069}'
            | '\u{FEFF}' => line.extend(character.escape_unicode()),
            _ => line.push(character),
        }
    }
    line
}

/// Text from a save, shown in quotes on one short line.
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 200;
        let shown: String = self.0.chars().take(LONGEST).collect();
        let more = if shown.len() < self.0.len() { "..." } else { "" };
        write!(f, "\"{}{more}\"", one_line(&shown).replace('"', "\\\""))
    }
}
