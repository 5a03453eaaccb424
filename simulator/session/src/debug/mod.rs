//! The debugger, without its terminal: it takes commands as text and reports to a [`Host`].

mod command;
mod expansion;
mod expression;
mod history;
mod hunt;
mod inspect;
mod motion;
mod names;
mod parse;
mod source;
#[cfg(test)]
mod tests;
mod tracker;
mod traps;
mod variable;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use symphony_files::printable;
use symphony_language::Line;
use symphony_machine::Picture;

pub use self::command::Completion;
pub use self::expansion::Expanded;
use self::expression::Expression;
use self::history::History;
use self::hunt::{Point, Trigger};
use self::names::Scope;
use self::source::Source;
use self::tracker::Tracker;
use self::traps::Traps;
pub(crate) use self::variable::{Variable, evaluate, fitted};
use crate::circuit::{self, Signal};
use crate::script::Action;
use crate::sound::Tone;
use crate::{Limit, Session};

/// How many of the latest `out` values are kept.
const KEPT_OUTPUTS: usize = 1000;

/// What a debugger talks to: a terminal, or a file of commands.
pub trait Host {
    /// Shows a line. It is safe to print.
    fn say(&mut self, line: &str);

    /// Learns of a value that the program has sent to `out`, as a number or a tone.
    fn output(&mut self, value: &str);

    /// Shows a line of the source in some better way than by saying it, if it has one.
    fn show_source(&mut self, _line: Line) -> bool {
        false
    }

    /// Saves a picture of the screen, or says why it could not.
    fn save(&mut self, path: &str, picture: &Picture) -> Result<(), String>;

    /// Is called often during a long command, and may interrupt it.
    fn poll(&mut self, debugger: &mut Debugger, activity: Activity) -> ControlFlow<()>;
}

/// What a long command is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Running with no end in view, which a person would watch at the CPU's own speed.
    Playing,
    /// Running to some place or moment.
    Advancing,
    /// Replaying the past. The machine's state is not to be shown or changed.
    Searching,
}

/// Why a command was refused or failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", printable(.0))]
pub struct CommandError(String);

type Outcome<T = ()> = Result<T, CommandError>;

fn refuse<T>(message: impl Into<String>) -> Outcome<T> {
    Err(CommandError(message.into()))
}

/// A session that can be stepped both ways, inspected and changed.
pub struct Debugger {
    session: Session,
    power_on: Session,
    source: Arc<Source>,
    tracker: Tracker,
    history: History,
    /// How many of the macro calls at `pc` the user has stepped into.
    level: usize,
    points: Vec<Point>,
    points_made: u32,
    traps: Traps,
    /// The cycle at which a trap last stopped the run.
    trapped_at: Option<u64>,
    /// A circuit's labelled components.
    signals: Vec<Signal>,
    shown: Vec<(String, Expression)>,
    memory_address: u32,
    /// Each with the cycle count after its `out`.
    outputs: VecDeque<(u64, u32)>,
}

impl Debugger {
    /// Takes over a session at power-on.
    pub fn new(session: Session) -> Debugger {
        let tracker = Tracker::default();
        let variables = inspect::variables(session.program());
        let memory_address = variables.first().map_or(0, |variable| variable.value as u32);
        Debugger {
            power_on: session.clone(),
            source: Arc::new(Source::new(
                Arc::clone(session.program()),
                &session.machine().register_file(),
            )),
            signals: circuit::signals(session.machine()),
            history: History::new(&session, &tracker),
            session,
            tracker,
            level: 0,
            points: Vec::new(),
            points_made: 0,
            traps: Traps::default(),
            trapped_at: None,
            shown: Vec::new(),
            memory_address,
            outputs: VecDeque::new(),
        }
    }

    /// The session, as it is now.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Does something to the machine now. It happens again whenever this moment is replayed.
    pub fn apply(&mut self, action: Action) {
        // The script's steps for this cycle go first, as they will in a replay.
        self.session.run(Limit::NONE.or_cycles(self.session.cycles()));
        self.session.apply(action);
    }

    /// The source line that is about to run, if the code has one.
    pub fn line(&self) -> Option<Line> {
        self.source.path(self.pc()).get(self.level).copied()
    }

    /// The name of one of the program's files, without the folders that they all share.
    pub fn file_name(&self, file: usize) -> &str {
        self.source.file_name(file)
    }

    /// The lines with breakpoints, each with the breakpoint's number.
    pub fn breakpoints(&self) -> impl Iterator<Item = (u32, Line)> {
        self.points.iter().filter_map(|point| match &point.trigger {
            Trigger::Arrival(spot) => Some((point.number, spot.line?)),
            _ => None,
        })
    }

    /// The latest `out` values, oldest first, each as a number or a tone.
    pub fn outputs(&self) -> impl DoubleEndedIterator<Item = String> {
        self.outputs.iter().map(|&(_, value)| self.describe_output(value))
    }

    fn describe_output(&self, value: u32) -> String {
        let tone = Tone::from_out(value).filter(|_| self.session.program().settings.tones);
        tone.map_or_else(|| value.to_string(), |tone| tone.to_string())
    }

    /// The address last given to the `memory` command.
    pub fn memory_address(&self) -> u32 {
        self.memory_address
    }

    fn pc(&self) -> u32 {
        let machine = self.session.machine();
        machine.memory().wrap(machine.pc())
    }

    fn scope(&self) -> Scope {
        Scope { address: self.pc(), level: self.level }
    }

    fn now(&self) -> u64 {
        self.session.cycles()
    }
}
