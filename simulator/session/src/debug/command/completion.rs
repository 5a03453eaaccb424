//! What could follow a command that is half typed.

use symphony_language::SymbolKind;
use symphony_machine::Key;

use super::{all, find, first_word};
use crate::debug::Debugger;
use crate::debug::expression::Expression;
use crate::debug::parse::is_in_word;

/// The ways to finish the last word of a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completion {
    /// The byte of the line at which that word starts.
    pub start: usize,
    /// What could stand in its place, sorted.
    pub words: Vec<String>,
}

/// The end of `text` whose characters all pass.
fn tail(text: &str, passes: impl FnMut(char) -> bool) -> &str {
    &text[text.trim_end_matches(passes).len()..]
}

/// The operand that `text` ends in, as `ghosts[r1 + 1].home` in `print 2 * ghosts[r1 + 1].home`.
fn last_operand(text: &str) -> &str {
    let mut depth = 0_usize;
    tail(text, |next| {
        match next {
            ']' | ')' => depth += 1,
            '[' | '(' if depth > 0 => depth -= 1,
            _ => return depth > 0 || is_in_word(next),
        }
        true
    })
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

impl Debugger {
    /// Completes a command's name, or a name, a field, a file or a key among its arguments.
    pub fn complete(&self, line: &str) -> Completion {
        let (typed, mut words) = self.candidates(line.trim_start());
        let begins = |word: &String| {
            word.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed))
        };
        words.retain(begins);
        if words.iter().any(|word| word.starts_with(typed)) {
            words.retain(|word| word.starts_with(typed));
        }
        words.sort();
        words.dedup();
        Completion { start: line.len() - typed.len(), words }
    }

    /// The end of the line that is to be completed, and all that may stand there.
    fn candidates<'a>(&self, line: &'a str) -> (&'a str, Vec<String>) {
        let commands = || owned(all().map(|command| command.names[0]));
        let (name, arguments) = first_word(line);
        if name.len() == line.len() {
            return (line, commands());
        }
        let Ok(command) = find(name) else { return ("", Vec::new()) };
        let word = tail(arguments, |next| !next.is_whitespace());
        let is_first = word.len() == arguments.len();
        let words = match command.names[0] {
            "help" => commands(),
            "trap" if is_first => owned(["data", "stack", "flags", "code", "all"]),
            "trap" => owned(["on", "off"]),
            "delete" => owned(["all"]),
            "key" | "press" | "release" if is_first => {
                Key::ALL.iter().map(Key::to_string).collect()
            }
            "hide" => return (arguments, owned(self.shown.iter().map(|it| &*it.0).chain(["all"]))),
            "key" | "press" | "release" | "run" | "screen" | "components" => Vec::new(),
            _ if command.arguments.is_empty() => Vec::new(),
            _ if command.arguments.contains("PLACE") && is_first && !word.starts_with('*') => {
                self.places(word)
            }
            _ => return self.operands(arguments),
        };
        (word, words)
    }

    fn places(&self, typed: &str) -> Vec<String> {
        let files = (0..self.source.program.files().len()).flat_map(|file| {
            let name = self.file_name(file);
            let short = name.rsplit(['/', '\\', ':']).next().unwrap_or(name);
            [name, short].map(|name| format!("{name}:"))
        });
        self.symbols(typed, |kind| kind == SymbolKind::Label).chain(files).collect()
    }

    /// Names with as many dots as have been typed, so that a routine is offered before its locals.
    fn symbols(
        &self,
        typed: &str,
        is_wanted: fn(SymbolKind) -> bool,
    ) -> impl Iterator<Item = String> {
        let program = &self.source.program;
        let routine = program.symbol_at(self.pc()).filter(|_| typed.starts_with('.'));
        let routine = routine.map_or("", |(symbol, _)| &symbol.name);
        let dots = typed.matches('.').count();
        let symbols = program.symbols().iter().filter(move |symbol| is_wanted(symbol.kind));
        let names = symbols.filter_map(move |symbol| symbol.name.strip_prefix(routine));
        names.filter(move |name| name.matches('.').count() == dots).map(str::to_owned)
    }

    fn operands<'a>(&self, text: &'a str) -> (&'a str, Vec<String>) {
        let typed = tail(text, is_in_word);
        if let Some(at) = text.rfind('@')
            && let label = &text[at + 1..]
            && (label == typed || label.strip_prefix('"').is_some_and(|it| !it.contains('"')))
        {
            let names = self.signals.iter().map(|signal| signal.name());
            let quoted = names.map(|name| format!("@\"{name}\""));
            return match label.starts_with('"') {
                true => (&text[at..], quoted.collect()),
                false => (&text[at..], self.components().into_iter().map(|it| it.0).collect()),
            };
        }
        if let Some((record, field)) = last_operand(text).rsplit_once('.')
            && field.chars().all(is_in_word)
            && let Ok(Expression::Memory(_, shape)) = self.expression(record)
            && shape.record.is_some()
        {
            return (field, owned(self.source.names.fields(shape).iter().map(|it| &*it.name)));
        }
        let mut words: Vec<_> = self.symbols(typed, |_| true).collect();
        words.extend(owned(["pc", "cycle"]));
        if self.session.machine().has_registers() {
            words.extend(owned(self.session.machine().register_file().named.iter().map(|it| it.0)));
            words.extend(owned(self.source.names.aliases(self.scope()).iter().map(|it| it.0)));
        }
        (typed, words)
    }
}
