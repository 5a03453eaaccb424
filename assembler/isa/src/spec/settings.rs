//! The `[settings]` section.

use crate::scan::{Comments, Problem, Scanner, show};
use symphony_files::diagnostic::closest;

const KEYS: [&str; 5] = ["name", "variant", "endianness", "line_comments", "block_comments"];

pub(crate) struct Settings {
    pub name: String,
    pub big_endian: bool,
    /// The markers in programs. Those in the ISA itself are always the standard ones.
    pub comments: Comments,
}

impl Default for Settings {
    fn default() -> Self {
        Self { name: String::new(), big_endian: true, comments: Comments::standard().clone() }
    }
}

impl Settings {
    pub(super) fn read(scanner: &mut Scanner) -> Result<Self, Problem> {
        let mut settings = Self::default();
        let Comments { mut line, mut block, .. } = settings.comments.clone();
        let mut seen = Vec::new();
        scanner.blanks_and_line_ends();
        while !matches!(scanner.peek(), None | Some(b'[')) {
            let key = key(scanner, &seen)?;
            seen.push(key);
            scanner.blanks();
            scanner.expect("=")?;
            scanner.blanks();
            match key {
                "name" => settings.name = show(&scanner.string()?).into(),
                "variant" => _ = scanner.string()?,
                "endianness" => settings.big_endian = is_big(scanner)?,
                "line_comments" => line = list(scanner)?,
                _ => block = table(scanner)?,
            }
            scanner.expect_line_end()?;
            scanner.blanks_and_line_ends();
        }
        Ok(Self { comments: Comments::new(line, block), ..settings })
    }
}

fn key(scanner: &mut Scanner, seen: &[&str]) -> Result<&'static str, Problem> {
    let range = scanner.next_item();
    let name = show(scanner.name().ok_or_else(|| scanner.expected("the name of a setting"))?);
    match KEYS.into_iter().find(|key| *key == name) {
        Some(key) if seen.contains(&key) => {
            Err(Problem::new(range, format!("`{key}` is set twice")))
        }
        Some(key) => Ok(key),
        None => {
            let problem = Problem::new(range, format!("there is no setting `{name}`"));
            Err(match closest(&name, KEYS) {
                Some(key) => problem.did_you_mean(key),
                None => problem.help(format!("the settings are {}", KEYS.join(", "))),
            })
        }
    }
}

fn is_big(scanner: &mut Scanner) -> Result<bool, Problem> {
    let big = scanner.eat_word("big");
    if big || scanner.eat_word("little") {
        Ok(big)
    } else {
        Err(scanner.expected("`big` or `little`, without quotes"))
    }
}

/// Reads an opening bracket and gives the closing one.
fn open(scanner: &mut Scanner) -> Result<&'static str, Problem> {
    let pair = [("[", "]"), ("{", "}"), ("(", ")")].into_iter().find(|pair| scanner.eat(pair.0));
    let (_, close) = pair.ok_or_else(|| scanner.expected("`[`, `{` or `(`"))?;
    scanner.blanks_and_line_ends();
    Ok(close)
}

fn marker(scanner: &mut Scanner) -> Result<String, Problem> {
    let start = scanner.at;
    let marker = String::from_utf8(scanner.string()?).ok().filter(|marker| !marker.is_empty());
    marker.ok_or_else(|| {
        Problem::new(start..scanner.at, "a comment marker needs at least one character, in UTF-8")
    })
}

fn list(scanner: &mut Scanner) -> Result<Vec<String>, Problem> {
    let close = open(scanner)?;
    let mut markers = Vec::new();
    while !scanner.eat(close) {
        markers.push(marker(scanner)?);
        scanner.blanks_and_line_ends();
        scanner.eat(",");
        scanner.blanks_and_line_ends();
    }
    Ok(markers)
}

fn table(scanner: &mut Scanner) -> Result<Vec<(String, String)>, Problem> {
    let close = open(scanner)?;
    let mut pairs = Vec::new();
    while !scanner.eat(close) {
        let opener = marker(scanner)?;
        scanner.blanks();
        scanner.expect(":")?;
        scanner.blanks();
        pairs.push((opener, marker(scanner)?));
        scanner.blanks();
        if !scanner.eat(",") {
            scanner.expect(close).map_err(|problem| {
                problem.note("a table may break lines only after its opening bracket or a comma")
            })?;
            break;
        }
        scanner.blanks_and_line_ends();
    }
    Ok(pairs)
}
