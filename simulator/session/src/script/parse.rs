//! Reads key files and input files.

use std::ops::Range;
use std::time::Duration;

use symphony_files::diagnostic::{Diagnostic, Diagnostics, Sources, Span, closest};
use symphony_files::number::parse_number;
use symphony_files::printable;
use symphony_machine::{Key, KeyEvent, KeyboardMode, MemorySize, Persistent, Resolutions};

use super::write::{keyboard_name, resolutions_name};
use super::{Action, FORMAT, Script, TAP, VERSION, When};

const SETTINGS: [&str; 9] =
    [FORMAT, "program", "keyboard", "hz", "clock", "memory", "resolutions", "persistent", "input"];
const ACTIONS: [&str; 9] =
    ["tap", "press", "release", "hold", "type", "leap", "hz", "reset", "end"];
/// How long after `type` has released a key it presses the next.
const TYPING_GAP: Duration = Duration::from_millis(50);
const MAX_ERRORS: usize = 20;

impl Script {
    /// Reads a key file. `name` is for messages.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Script, Diagnostics> {
        let mut script = Script::default();
        for_each_line(name, bytes, |line| {
            if line.rest().starts_with(char::is_alphabetic) {
                script.read_setting(line)
            } else {
                script.read_step(line)
            }
        })?;
        Ok(script)
    }

    fn read_step(&mut self, line: &mut Line) -> Result<(), Fault> {
        let mut when = line.take("a time", when)?;
        let name = line.take("an action", |word| one_of(word, &ACTIONS))?;
        if name != "type" {
            self.steps.push((when, action(name, line)?));
            return Ok(());
        }
        let key = |key, pressed| Action::Key(KeyEvent { key, pressed });
        for (typed, is_shifted) in line.take_text(None, "text in quotes", keystrokes)? {
            let shift = |pressed| is_shifted.then(|| key(Key::LeftShift, pressed));
            for action in shift(true).into_iter().chain([key(typed, true)]) {
                self.steps
                    .push((std::mem::replace(&mut when, When::After(Duration::ZERO)), action));
            }
            self.steps.push((When::After(TAP), key(typed, false)));
            self.steps.extend(shift(false).map(|action| (when, action)));
            when = When::After(TYPING_GAP);
        }
        Ok(())
    }

    fn read_setting(&mut self, line: &mut Line) -> Result<(), Fault> {
        let setting = line.take("a setting", |word| match one_of(word, &ACTIONS) {
            Ok(action) if action != "hz" => {
                Err(format!("a step starts with its time in seconds, as in `1.5 {action} ...`"))
            }
            _ => one_of(word, &SETTINGS),
        })?;
        match setting {
            "program" => self.program = Some(line.take("a fingerprint", number)?),
            "keyboard" => {
                let modes = [KeyboardMode::Localized, KeyboardMode::Positional];
                self.keyboard = Some(line.take_named("a keyboard mode", modes, keyboard_name)?);
            }
            "hz" => self.hz = Some(line.take_with_unit("a speed", parsed)?),
            "clock" => self.clock = Some(line.take("nanoseconds of Unix time", number)?),
            "memory" => self.memory = Some(line.take_with_unit("a size", parse_memory_size)?),
            "resolutions" => {
                let kinds = [Resolutions::Current, Resolutions::Older];
                self.resolutions = Some(line.take_named("a numbering", kinds, resolutions_name)?);
            }
            "persistent" => {
                let mut address = line.take("an address", |word| match number(word)? {
                    address if address < Persistent::SIZE.into() => Ok(address as u32),
                    _ => Err("persistent memory ends at 0xFFFFFF".to_owned()),
                })?;
                while !line.rest().is_empty() {
                    let bytes = line.take("bytes", hex_bytes)?;
                    self.persistent.write(address, &bytes);
                    address = address.wrapping_add(bytes.len() as u32);
                }
            }
            "input" => line.take_values(&mut self.input)?,
            _ => line.take("a version", |word| match number(word)? {
                VERSION => Ok(()),
                _ => Err(format!("this simulator reads version {VERSION}; a newer one may help")),
            })?,
        }
        Ok(())
    }
}

/// Reads a file of values for `in`. `name` is for messages.
pub fn parse_input(name: &str, bytes: &[u8]) -> Result<Vec<u32>, Diagnostics> {
    let mut values = Vec::new();
    for_each_line(name, bytes, |line| line.take_values(&mut values))?;
    Ok(values)
}

/// Reads `1.5`, `1.5s` or `250ms`, exactly. The error states the rule.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_ascii_lowercase();
    let (digits, per_second) = match text.strip_suffix("ms") {
        Some(digits) => (digits, 1000),
        None => (text.strip_suffix('s').unwrap_or(&text), 1),
    };
    let (whole, fraction) = digits.trim().split_once('.').unwrap_or((digits.trim(), ""));
    let all = format!("{whole}{fraction}");
    if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("write seconds with a point, as in 1.5, or milliseconds, as in 250ms".into());
    }
    let nanos = format!("{whole}{fraction:0<9.9}").parse::<i64>();
    let nanos = nanos.map_err(|_| "a time is at most 292 years")?;
    Ok(Duration::from_nanos(nanos.unsigned_abs()) / per_second)
}

/// Reads `65536`, `0x10000`, `64K` or `1MiB`. The error states the rule.
pub fn parse_memory_size(text: &str) -> Result<MemorySize, String> {
    let text = text.trim().to_ascii_lowercase();
    let units = [("kib", 10), ("kb", 10), ("k", 10), ("mib", 20), ("mb", 20), ("m", 20)];
    let sized = units.into_iter().find_map(|(unit, shift)| Some((text.strip_suffix(unit)?, shift)));
    let (digits, shift) = sized.unwrap_or((&text, 0));
    let count = number(digits.trim()).map_err(|_| "write a size such as 65536, 64K or 1M")?;
    MemorySize::new(count.saturating_mul(1 << shift)).map_err(|error| error.to_string())
}

fn when(word: &str) -> Result<When, String> {
    if let Some(cycle) = word.strip_prefix('@') {
        number(cycle).map(When::Cycle)
    } else if let Some(delay) = word.strip_prefix('+') {
        parse_duration(delay).map(When::After)
    } else {
        parse_duration(word).map(When::Time)
    }
}

/// A key by its name, or by its code.
enum Named {
    Key(Key),
    Code(u8),
}

fn key(word: &str) -> Result<Named, String> {
    match (word.parse::<Key>(), parse_number(word)) {
        (Ok(key), _) => Ok(Named::Key(key)),
        (_, Some(code)) => {
            code.try_into().map(Named::Code).map_err(|_| "a key's code is 0x00 to 0xFF".to_owned())
        }
        (Err(error), _) => Err(format!("{error}. Or write its code, as in 0x2E")),
    }
}

/// The keys that type a text in quotes, and for each whether it needs Shift.
fn keystrokes(quoted: &str) -> Result<Vec<(Key, bool)>, String> {
    let text =
        quoted.strip_prefix('"').and_then(|it| it.strip_suffix('"')).filter(|it| !it.is_empty());
    let mut characters = text.ok_or(r#"write it as in type "PRINT 1+1\n""#)?.chars();
    let mut keys = Vec::new();
    while let Some(character) = characters.next() {
        let character = match (character, (character == '\\').then(|| characters.next()).flatten())
        {
            ('\\', Some('n')) => '\n',
            ('\\', Some('t')) => '\t',
            ('\\', Some(escaped @ ('\\' | '"'))) => escaped,
            ('\\' | '"', _) => {
                return Err(r#"the escapes are \n for Enter, \t, \" and \\"#.to_owned());
            }
            _ => character,
        };
        keys.push(Key::typing(character).ok_or_else(|| format!("no key types {character:?}"))?);
    }
    Ok(keys)
}

fn action(name: &str, line: &mut Line) -> Result<Action, Fault> {
    let hold = |key, time| match key {
        Named::Key(key) => Action::Hold(key, time),
        Named::Code(code) => Action::HoldCode(code, time),
    };
    Ok(match name {
        "tap" => hold(line.take("a key", key)?, TAP),
        "hold" => hold(line.take("a key", key)?, line.take_with_unit("a time", parse_duration)?),
        "press" | "release" => match line.take("a key", key)? {
            Named::Key(key) => Action::Key(KeyEvent { key, pressed: name == "press" }),
            Named::Code(code) => Action::Code(code, name == "press"),
        },
        "leap" => Action::Leap(line.take_with_unit("a time", |word| {
            let sign = if word.starts_with('-') { -1 } else { 1 };
            let size = parse_duration(word.strip_prefix(['-', '+']).unwrap_or(word))?;
            Ok(sign * size.as_nanos() as i64)
        })?),
        "hz" => Action::Hz(line.take_with_unit("a speed", parsed)?),
        "reset" => Action::Reset,
        _ => Action::End,
    })
}

fn parsed<T: std::str::FromStr<Err: ToString>>(word: &str) -> Result<T, String> {
    word.parse().map_err(|error: T::Err| error.to_string())
}

fn one_of(word: &str, names: &[&'static str]) -> Result<&'static str, String> {
    let word = word.to_ascii_lowercase();
    names.iter().copied().find(|&name| name == word).ok_or_else(|| {
        match closest(&word, names.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("write one of: {}", names.join(", ")),
        }
    })
}

fn number(word: &str) -> Result<u64, String> {
    whole(word)?.try_into().map_err(|_| "it cannot be negative".to_owned())
}

fn whole(word: &str) -> Result<i128, String> {
    parse_number(word)
        .ok_or_else(|| "write a whole number without commas, such as 1000 or 0x3E8".to_owned())
}

/// A register's worth, unsigned or negative.
fn value(word: &str) -> Result<u32, String> {
    let value = whole(word)?;
    let value = u32::try_from(value).or(i32::try_from(value).map(i32::cast_unsigned));
    value.map_err(|_| "a value has 32 bits: -2147483648 to 4294967295".to_owned())
}

fn hex_bytes(word: &str) -> Result<Vec<u8>, String> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let byte = |pair: &[u8]| Some((digit(pair.first()?)? * 16 + digit(pair.get(1)?)?) as u8);
    let bytes: Option<_> = word.as_bytes().chunks(2).map(byte).collect();
    bytes.ok_or_else(|| "write two hexadecimal digits a byte, as in 00ff".to_owned())
}

/// What is wrong with a line.
struct Fault {
    range: Range<usize>,
    message: String,
    rule: String,
}

/// The words of one line that have not been read yet.
struct Line<'a> {
    text: &'a str,
    unread: Range<usize>,
}

impl Line<'_> {
    fn rest(&self) -> &str {
        self.text[self.unread.clone()].trim_start()
    }

    fn take<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Fault> {
        self.take_text(self.rest().find(char::is_whitespace), what, read)
    }

    /// Takes the rest of the line, since a space may stand before a unit.
    fn take_with_unit<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Fault> {
        self.take_text(None, what, read)
    }

    fn take_named<T: Copy>(
        &mut self,
        what: &str,
        [first, second]: [T; 2],
        name: fn(T) -> &'static str,
    ) -> Result<T, Fault> {
        let found = self.take(what, |word| one_of(word, &[name(first), name(second)]))?;
        Ok(if found == name(first) { first } else { second })
    }

    fn take_values(&mut self, values: &mut Vec<u32>) -> Result<(), Fault> {
        while !self.rest().is_empty() {
            values.push(self.take("a value", value)?);
        }
        Ok(())
    }

    fn take_text<T>(
        &mut self,
        length: Option<usize>,
        what: &str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Fault> {
        let start = self.unread.end - self.rest().len();
        let range = start..length.map_or(self.unread.end, |length| start + length);
        self.unread.start = range.end;
        let word = &self.text[range.clone()];
        read(word).map_err(|rule| {
            let shown: String = word.chars().take(40).collect();
            let found = match word {
                "" => "the end of the line".to_owned(),
                _ => format!("`{}`", printable(&shown)),
            };
            Fault { range, message: format!("expected {what}, found {found}"), rule }
        })
    }
}

/// A line up to its first `#` that is not in quotes.
fn without_comment(line: &str) -> &str {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let starts_comment = |character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = is_quoted && character == '\\' && !is_escaped;
        character == '#' && !is_quoted
    };
    &line[..line.find(starts_comment).unwrap_or(line.len())]
}

/// Gives `read` each line that has more than a comment, and gathers the faults.
fn for_each_line(
    name: &str,
    bytes: &[u8],
    mut read: impl FnMut(&mut Line) -> Result<(), Fault>,
) -> Result<(), Diagnostics> {
    let text = symphony_files::text(bytes);
    let mut faults = Vec::new();
    let mut start = 0;
    for whole in text.split_inclusive(['\n', '\r']) {
        let content = without_comment(whole).trim_end();
        let mut line = Line { text: &text, unread: start..start + content.len() };
        start += whole.len();
        if line.rest().is_empty() {
            continue;
        }
        let result = read(&mut line).and_then(|()| {
            line.take_text(None, "the end of the line", |rest| match rest {
                "" => Ok(()),
                _ => Err("a line has one step or setting, and a comment starts with #".into()),
            })
        });
        faults.extend(result.err());
        if faults.len() == MAX_ERRORS {
            break;
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let mut sources = Sources::default();
    let file = sources.add(name, text.as_bytes());
    let report = |fault: Fault| {
        Diagnostic::error(fault.message).label(Span::new(file, fault.range), fault.rule)
    };
    Err(Diagnostics::new(sources, faults.into_iter().map(report).collect()))
}
