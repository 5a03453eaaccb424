//! Reads which registers a header allows its routine to change.

use std::ops::Range;
use symphony_instructions::Register;

/// Parts of a header that may name a register which is kept.
const KEEPING_KEYS: [&str; 6] = ["in", "input", "inputs", "cycles", "keeps", "preserves"];
const NOTHING: [&str; 3] = ["", "none", "nothing"];

/// What a name in a header is.
pub(super) enum Meaning {
    Register(Register),
    Variable,
    Unknown,
}

/// Where the list is in a line that has `clobbers:`, or a sentence that starts with `Clobbers`.
pub(super) fn find_list(line: &str) -> Option<Range<usize>> {
    let (start, _) = line.match_indices("lobbers").find(|&(at, word)| {
        let (before, after) = (&line[..at], &line[at + word.len()..]);
        let keyed = before.strip_suffix('c').filter(|_| after.starts_with(':'));
        let before = keyed.or(before.strip_suffix('C')).map(str::trim_end);
        before.is_some_and(|it| it.ends_with(['.', ';']) || !it.contains(char::is_alphanumeric))
    })?;
    let rest = line[start + "lobbers".len()..].trim_start_matches(':').trim_start();
    let list = rest.split([';', '(']).next()?.split(". ").next()?.trim_end().trim_end_matches('.');
    let start = line.len() - rest.len();
    Some(start..start + list.len())
}

/// A list with more registers in it. They are in the order of their numbers.
pub(super) fn extended(list: &str, more: &[Register]) -> String {
    let runs = more.chunk_by(|a, b| a.index() + 1 == b.index()).map(|run| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        few => few.iter().map(|it| it.name()).collect::<Vec<_>>().join(", "),
    });
    let more = runs.collect::<Vec<_>>().join(", ");
    match list.strip_suffix("flags") {
        _ if NOTHING.contains(&&*list.to_lowercase()) => more,
        Some(start) if start.is_empty() || start.ends_with(", ") => format!("{start}{more}, flags"),
        _ if list.ends_with(',') => format!("{list} {more},"),
        _ => format!("{list}, {more}"),
    }
}

/// The registers that a header gives as clobbered or as results. `None` if its list has words that
/// may stand for any, as in `all`, or `r1 and what the handler does`.
pub(super) fn allowed(
    header: &str,
    meaning: &mut impl FnMut(&str) -> Meaning,
) -> Option<Vec<Register>> {
    let header = header.replace(",\n", ", ").replace("\n ", " ").replace("\n\t", " ");
    let key = |line: &str| {
        let (key, _) = line.split_once(':')?;
        (!key.trim().contains(' ')).then(|| key.trim().to_lowercase())
    };
    // Without these, it is the description that tells of the result.
    let is_plain = !header.lines().filter_map(key).any(|key| key == "in" || key == "out");
    let (mut allowed, mut part) = (Vec::new(), None);
    for line in header.lines() {
        if let Some(list) = find_list(line) {
            let named = Named::by(&line[list], meaning);
            named.is_only_names.then_some(())?;
            allowed.extend(named.registers);
        }
        part = key(line).or(part);
        if !part.as_deref().map_or(is_plain, |key| !KEEPING_KEYS.contains(&key)) {
            continue;
        }
        // In the description, a word is a name only in backquotes.
        let mut meaning = |word: &str| match part.is_some() || line.contains(&format!("`{word}`")) {
            true => meaning(word),
            false => Meaning::Unknown,
        };
        for clause in line.split(';') {
            let named = Named::by(clause, &mut meaning);
            let is_kept = named.is_only_names && clause.contains("kept");
            allowed.extend(named.registers.into_iter().filter(|_| !is_kept));
        }
    }
    Some(allowed)
}

/// The registers in some text, singly or in ranges such as `r1-r3` and `r1 to r3`.
struct Named {
    registers: Vec<Register>,
    /// Whether it has only names of registers and variables, and words that join them.
    is_only_names: bool,
}

impl Named {
    fn by(text: &str, meaning: &mut impl FnMut(&str) -> Meaning) -> Self {
        const JOINING: [&str; 4] = ["and", "is", "are", "kept"];
        let text = text.replace(['-', '–', '…'], " to ").replace("..", " to ");
        let words = text.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it));
        let mut named = Self { registers: Vec::new(), is_only_names: true };
        let (mut last, mut range_start) = (None::<Register>, None::<Register>);
        for word in words.map(|it| it.trim_end_matches('.')).filter(|it| !it.is_empty()) {
            if word == "to" || word == "through" {
                range_start = last.take();
                continue;
            }
            let from = range_start.take();
            let number = word.parse().ok().filter(|&number| from.is_some() && number < 16);
            let register = Register::from_name(word).or(number.map(Register::new));
            last = None;
            match register.map_or_else(|| meaning(word), Meaning::Register) {
                Meaning::Register(register) => {
                    let first = from.map_or(register.index(), Register::index);
                    let before = Register::all().take(register.index()).skip(first);
                    named.registers.extend(before.chain([register]));
                    last = Some(register);
                }
                Meaning::Variable => {}
                Meaning::Unknown => {
                    let mut known = JOINING.iter().chain(&NOTHING);
                    named.is_only_names &= known.any(|it| it.eq_ignore_ascii_case(word));
                }
            }
        }
        named
    }
}
