//! The commands: their names, and reading their arguments.

mod completion;
mod looking;
mod moving;
mod setting;

use std::ops::ControlFlow;

use symphony_language::Line;

pub use self::completion::Completion;
use super::expression::{Expression, Shape};
use super::hunt::Watched;
use super::source::{Spot, hint};
use super::{CommandError, Debugger, Host, Outcome, parse, refuse};

struct Command {
    /// The first is the one in `help`.
    names: &'static [&'static str],
    /// In brackets if they may be left out.
    arguments: &'static str,
    summary: &'static str,
    run: fn(&mut Debugger, &str, &mut dyn Host) -> Outcome,
}

macro_rules! commands {
    ($([$($name:literal),+] $arguments:literal $run:path: $summary:literal;)*) => {
        &[$(Command { names: &[$($name),+], arguments: $arguments, summary: $summary, run: $run },)*]
    };
}

/// After each of these, the new position is shown.
const MOVES: &[Command] = commands! {
    ["step", "s"] "[N]" moving::step: "one statement, into calls and macros";
    ["next", "n"] "[N]" moving::next: "one line, over calls and macros";
    ["finish", "out"] "" moving::finish: "out of this macro or routine";
    ["stepi", "si"] "[N]" moving::step_instruction: "one cycle";
    ["run", "r", "continue", "c"] "[TIME]" moving::run: "until something stops it, or for 2s or 50ms";
    ["until", "u"] "PLACE" moving::until: "to a label, FILE:LINE, LINE or *ADDRESS";
    ["frame", "f"] "[N]" moving::frame: "to the end of a frame's work";
    ["back", "bs"] "[N]" moving::back: "back one statement";
    ["back-next", "bn"] "[N]" moving::back_next: "back one line, over calls and macros";
    ["backi", "bi"] "[N]" moving::back_instruction: "back one cycle";
    ["back-frame", "bf"] "[N]" moving::back_frame: "back to the end of the last frame";
    ["back-run", "br"] "" moving::back_run: "back to a breakpoint, watchpoint or trap";
    ["last-write", "lw"] "MEMORY|REGISTER" moving::last_write: "back to the last write to it";
    ["goto"] "CYCLE" moving::go_to: "to a cycle, in the past or the future";
    ["restart"] "" moving::restart: "from power-on, keeping the breakpoints";
};

const OTHERS: &[Command] = commands! {
    ["break", "b"] "PLACE [if CONDITION]" setting::breakpoint: "stop there";
    ["watch", "w"] "WHAT [if CONDITION]" setting::watchpoint: "stop when memory, a register or @LABEL changes";
    ["watch-read", "wr"] "MEMORY [if CONDITION]" setting::read_watchpoint: "stop when it is loaded";
    ["delete", "d"] "N|all" setting::delete: "remove breakpoints and watchpoints";
    ["breakpoints"] "" looking::points: "list them";
    ["trap"] "[data|stack|flags|code|all [off]]" setting::trap: "stop before accidents; `all` leaves out code";
    ["print", "p"] "EXPRESSION [, COUNT]" looking::print: "such as r1, board, ghosts[2].x or u8[r3 + 1]";
    ["show"] "EXPRESSION" setting::show: "put it first among the variables";
    ["hide"] "EXPRESSION|all" setting::hide: "undo `show`";
    ["memory", "x"] "ADDRESS [, BYTES]" looking::memory: "show memory";
    ["registers"] "" looking::registers: "show the registers";
    ["variables"] "[TEXT]" looking::variables: "show the variables whose names have TEXT";
    ["components"] "[TEXT]" looking::components: "show a circuit's labelled components; @LABEL is one's value";
    ["where", "bt"] "" looking::backtrace: "show the calls and macros that led here";
    ["list", "l"] "[PLACE]" looking::list: "show the source";
    ["expand", "e"] "[PLACE]" looking::expand: "show the instructions that a line or a macro became";
    ["outputs"] "" looking::outputs: "show the latest `out` values";
    ["level"] "" looking::level: "show how the test of `--level` stands";
    ["screen"] "[FILE.png]" looking::screen: "show a text screen, or save a picture";
    ["assert"] "CONDITION" looking::assert: "fail unless it holds";
    ["set"] "TARGET = EXPRESSION" setting::set: "change a register, pc or memory";
    ["key", "k"] "KEY [TIME]" setting::tap: "press a key, and release it after 100ms";
    ["press"] "KEY" setting::press: "press a key and keep it down";
    ["release"] "KEY" setting::release: "release a key";
    ["input"] "EXPRESSION" setting::input: "give the next `in` this value";
    ["help", "h", "?"] "[COMMAND]" help: "show the commands, or one";
    ["quit", "q", "exit"] "" nothing: "leave";
};

impl Command {
    fn usage(&self) -> String {
        format!("{} {}", self.names[0], self.arguments).trim_end().to_owned()
    }
}

fn all() -> impl Iterator<Item = &'static Command> {
    MOVES.iter().chain(OTHERS)
}

fn find(name: &str) -> Outcome<&'static Command> {
    let name = name.to_lowercase();
    all().find(|command| command.names.contains(&name.as_str())).ok_or_else(|| {
        let hint = hint(&name, all().map(|command| command.names[0]));
        let hint = if hint.is_empty() { "; `help` lists them" } else { &hint };
        CommandError(format!("there is no command `{name}`{hint}"))
    })
}

fn help(_: &mut Debugger, name: &str, host: &mut dyn Host) -> Outcome {
    let commands: Vec<_> = if name.is_empty() { all().collect() } else { vec![find(name)?] };
    let width = commands.iter().map(|command| command.usage().len()).max().unwrap_or(0);
    for command in commands {
        let short = command.names.get(1).copied().unwrap_or_default();
        host.say(&format!("{:<width$} {short:<3} {}", command.usage(), command.summary));
    }
    Ok(())
}

fn nothing(_: &mut Debugger, _: &str, _: &mut dyn Host) -> Outcome {
    Ok(())
}

/// Splits off the first word.
fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// A line without its comment, which starts at a `;` or a `#` that is not a character constant.
fn without_comment(line: &str) -> &str {
    let mut starts = line.match_indices([';', '#']).map(|(at, _)| at);
    let start =
        starts.find(|&at| !(line[..at].ends_with('\'') && line[at + 1..].starts_with('\'')));
    line[..start.unwrap_or(line.len())].trim()
}

impl Debugger {
    /// Carries out one line of the command language. `Break` means that it was `quit`.
    pub fn execute(
        &mut self,
        line: &str,
        host: &mut dyn Host,
    ) -> Result<ControlFlow<()>, CommandError> {
        let (name, arguments) = first_word(without_comment(line));
        if name.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        let command = find(name)?;
        let needs_some = command.arguments.starts_with(|first| first != '[');
        if if arguments.is_empty() { needs_some } else { command.arguments.is_empty() } {
            return refuse(format!("write `{}`", command.usage()));
        }
        (command.run)(self, arguments, host)?;
        if Debugger::is_move(line) {
            host.say(&self.position());
        }
        Ok(if command.names[0] == "quit" {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    /// Whether a line is a command that runs the program, forward or back.
    pub fn is_move(line: &str) -> bool {
        let name = first_word(without_comment(line)).0.to_lowercase();
        MOVES.iter().any(|command| command.names.contains(&name.as_str()))
    }

    fn expression(&self, text: &str) -> Outcome<Expression> {
        parse::expression(text, self, self.scope())
    }

    /// Refuses unless it can be told what each instruction reads and writes.
    fn follows_instructions(&self) -> Outcome {
        let machine = self.session.machine();
        if machine.has_registers() && machine.knows_instructions() {
            return Ok(());
        }
        refuse(
            "that needs a Symphony with a RAM labelled \"Register File\"; `watch` works on any CPU",
        )
    }

    fn evaluate(&self, text: &str) -> Outcome<i64> {
        Ok(self.expression(text)?.value(self.context()))
    }

    /// How often to repeat something: once, unless it says.
    fn count(&self, text: &str) -> Outcome<u64> {
        match if text.is_empty() { 1 } else { self.evaluate(text)? } {
            count @ 1.. => Ok(count as u64),
            count => refuse(format!("a count is at least 1, not {count}")),
        }
    }

    /// A line, if `text` is `FILE:LINE` or a line of the current file.
    fn source_line(&self, text: &str) -> Outcome<Option<Line>> {
        let (file, number) = text.rsplit_once(':').unwrap_or(("", text));
        let Ok(number) = number.trim().parse() else { return Ok(None) };
        let file = match (file.trim(), self.line()) {
            ("", Some(current)) => current.file,
            ("", None) => return refuse("there is no current file: write FILE:LINE, or *ADDRESS"),
            (name, _) => self.source.file(name)?,
        };
        Ok(Some(Line { file, number }))
    }

    fn spot(&self, text: &str) -> Outcome<Spot> {
        if let Some(line) = self.source_line(text)? {
            return self.source.spot_on(line);
        }
        let address = self.expression(text.trim_start_matches('*').trim_end_matches(':'))?;
        Ok(self.source.spot_at(address.address(self.context())))
    }

    /// A variable or a part of one, or else the word at an address.
    fn watched(&self, text: &str) -> Outcome<Watched> {
        let expression = self.expression(text)?;
        let shape = match expression {
            Expression::Memory(_, shape) => shape,
            Expression::Register(_)
            | Expression::Pc
            | Expression::Cycle
            | Expression::Signal(_) => {
                return refuse(format!(
                    "`{text}` is not in memory; `[{text}]` is the word it points to"
                ));
            }
            _ => Shape::single(4, false),
        };
        let start = expression.address(self.context());
        Ok(Watched { addresses: start..start.saturating_add(shape.size), signed: shape.signed })
    }
}
