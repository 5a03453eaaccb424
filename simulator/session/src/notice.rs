//! What a run has to tell its user, with the source line where there is one.

use std::ops::ControlFlow;
use std::sync::Arc;

use symphony_files::diagnostic::{Diagnostic, Diagnostics, Sources, Span};
use symphony_files::printable;
use symphony_isa::{Isa, disassemble_first};
use symphony_language::{Line, PlaceKind, Program};
use symphony_machine::{Instruction, Machine, Observer, Resolutions, Stop, Undefined};

use crate::circuit::{self, Trouble, Wired};
use crate::{Ending, Event, Hardware, Limit, Monitor, Session, Warning};

impl Warning {
    /// What happened and where, in one line.
    pub fn describe(&self, session: &Session) -> String {
        let place = locate(session.program(), self.address);
        match self.guess(session) {
            Some(guess) => format!("{guess}; the game may differ"),
            None => format!("undefined behaviour at {place}: {}", self.what),
        }
    }

    /// The message, on its source line.
    pub fn report(&self, session: &Session) -> Diagnostics {
        let message = self.guess(session);
        let message = message.unwrap_or_else(|| format!("undefined behaviour: {}", self.what));
        let remark = "this may work differently in the game";
        report_at(session.program(), self.address, Diagnostic::warning(message), remark)
    }

    fn guess(&self, session: &Session) -> Option<String> {
        let Undefined::Circuit(part) = self.what else { return None };
        session.machine().cpu::<Wired>()?.guess(part)
    }
}

impl Ending {
    /// Whether something went wrong.
    pub fn is_failure(self) -> bool {
        use Ending::*;
        !matches!(
            self,
            Script
                | LevelWon
                | Halted { .. }
                | InputUsedUp { .. }
                | Idle { .. }
                | HaltComponent { .. }
        )
    }

    /// What happened and where, in one line. `session` has just ended so.
    pub fn describe(self, session: &Session) -> String {
        let program = session.program();
        self.own_message(session).unwrap_or_else(|| match self.address() {
            Some(address) => format!("{} at {}", self.summary(program), locate(program, address)),
            None => self.summary(program),
        })
    }

    /// What the level or the circuit says, if it has ended the run.
    fn own_message(self, session: &Session) -> Option<String> {
        if let Ending::LevelWon | Ending::LevelLost { .. } = self {
            return session.describe_level().into_iter().next();
        }
        match (self, circuit::trouble(session.machine())?) {
            (Ending::HaltComponent { .. }, Trouble::Halt(message))
            | (Ending::ShortCircuit { .. }, Trouble::ShortCircuit(message)) => {
                Some(message.clone())
            }
            _ => None,
        }
    }

    /// What happened as an error on its source line, with advice. `session` has just ended so.
    pub fn report(self, session: &Session) -> Diagnostics {
        let program = session.program();
        let summary = self.own_message(session).unwrap_or_else(|| self.summary(program));
        let error = Diagnostic::error(summary);
        let (error, address, remark) = match self {
            Ending::Script | Ending::LevelWon | Ending::LevelLost { .. } => return error.into(),
            Ending::Halted { address }
            | Ending::Idle { address }
            | Ending::HaltComponent { address } => (error, address, "here"),
            Ending::ShortCircuit { address } => (error, address, "the CPU was fetching this"),
            Ending::InputUsedUp { address } | Ending::NoInput { address } => {
                let help = "`--input FILE` gives the values, one a line, and `--input -` takes \
                            them from stdin; key presses are read with `keyboard`";
                (error.help(help), address, "this has no value to read")
            }
            Ending::UnknownOp { address, .. } if program.isa().as_overture().is_ok() => {
                let help = "`--circuit NAME` runs the CPU that you built, whatever it has";
                (error.help(help), address, "the run stopped here")
            }
            Ending::UnknownOp { address, .. } if is_code(program, address) => {
                let help = "besides Symphony's own instructions the simulator knows mul, div and \
                            mod; `--circuit NAME` runs the CPU that you built, whatever it has";
                (error.help(help), address, "the run stopped here")
            }
            Ending::UnknownOp { address, .. } => {
                let help = "if these bytes are data, jump round them; if they are an instruction \
                            of your own CPU, give its spec.isa with `--isa FILE`, or run the CPU \
                            itself with `--circuit NAME`";
                (error.help(help), address, "this was run as an instruction")
            }
            Ending::EmptyMemory { address } => {
                let error = Diagnostic::error(format!("{} at {address:#x}", self.summary(program)))
                    .help(
                        "end a program with a jump to itself, as in `done: jmp done`, and pop all \
                     that was pushed before a `ret`",
                    );
                let Some(last) = last_instruction(session) else { return error.into() };
                (error, last, "this was the last of the program's instructions to run")
            }
        };
        report_at(program, address, error, remark)
    }

    fn summary(self, program: &Program) -> String {
        match self {
            Ending::Script => "the key file ended the run".to_owned(),
            Ending::LevelWon => "the level is won".to_owned(),
            Ending::LevelLost { .. } => "the level is lost".to_owned(),
            Ending::Halted { .. } => Stop::Halted.to_string(),
            Ending::InputUsedUp { .. } => "the program asked for more than its input".to_owned(),
            Ending::NoInput { .. } => "the program reads `in`, but it has no input".to_owned(),
            Ending::Idle { .. } => "nothing in the circuit can change any more".to_owned(),
            Ending::HaltComponent { .. } => "a halt component stopped the run".to_owned(),
            Ending::ShortCircuit { .. } => "a short circuit stopped the run".to_owned(),
            Ending::EmptyMemory { address } => Stop::EmptyMemory { address }.to_string(),
            Ending::UnknownOp { instruction, .. } => unknown_word(program.isa(), instruction.0),
        }
    }

    /// The address of the instruction in question.
    pub fn address(self) -> Option<u32> {
        match self {
            Ending::Script | Ending::LevelWon | Ending::LevelLost { .. } => None,
            Ending::Halted { address }
            | Ending::InputUsedUp { address }
            | Ending::NoInput { address }
            | Ending::EmptyMemory { address }
            | Ending::Idle { address }
            | Ending::HaltComponent { address }
            | Ending::ShortCircuit { address }
            | Ending::UnknownOp { address, .. } => Some(address),
        }
    }
}

/// Why a word cannot be executed.
fn unknown_word(isa: &Isa, word: u32) -> String {
    let symphony = match isa.as_symphony() {
        Ok(symphony) => symphony,
        Err(_) if isa.as_overture().is_ok() => {
            return match disassemble_first(isa, &[word as u8]) {
                Some(added) => format!(
                    "the simulator cannot know what `{}` does, which this instruction set adds to \
                     Overture",
                    printable(&added)
                ),
                None => format!("the byte {word:08b} is no instruction of this Overture"),
            };
        }
        Err(error) => return error.to_string(),
    };
    let instruction = Instruction(word);
    match symphony.additions().iter().find(|it| word & it.mask == it.bits) {
        Some(added) => format!(
            "the simulator cannot know what `{}` does, which this instruction set adds to Symphony",
            printable(&added.mnemonic)
        ),
        None if isa.encodings().is_stock_layout() => {
            let class = ["device", "ALU", "jump", "memory"][usize::from(instruction.class())];
            let op = instruction.op();
            format!("instruction {word:#010x} uses {class} op {op}, which this CPU lacks")
        }
        None => Stop::UnknownOp { address: 0, instruction }.to_string(),
    }
}

/// A warning if the screen is so small that the program was probably written for a game before
/// 2.1, in which the resolutions were numbered 0 to 7.
pub fn resolution_hint(session: &Session) -> Option<Diagnostics> {
    const OLDER_NUMBERS: u32 = 8;
    let machine = session.machine();
    let (screen, (width, height)) = (machine.screen(), machine.screen().size());
    let number = screen.setting(2).filter(|&it| it < OLDER_NUMBERS && !screen.mode().is_text())?;
    (machine.config().resolutions == Resolutions::Current).then(|| {
        let message = format!("resolution {number} makes the screen only {width}x{height} pixels");
        let help = "if the program was written for the game before 2.1, add `--older-resolutions`";
        Diagnostic::warning(message).help(help).into()
    })
}

fn is_code(program: &Program, address: u32) -> bool {
    program.place(address).is_some_and(|place| place.kind == PlaceKind::Instruction)
}

/// Finds where a program left its code, by playing the run again if that is quick.
pub(crate) fn last_instruction(session: &Session) -> Option<u32> {
    const LONGEST_REPLAY: u64 = 2_000_000_000;
    const WATCHED_CYCLES: u64 = 1_000_000;

    struct Last<'a>(&'a Program, Option<u32>);
    impl Observer for Last<'_> {
        fn instruction(&mut self, machine: &Machine, _: Instruction) -> ControlFlow<()> {
            let address = machine.memory().wrap(machine.pc());
            let is_bare = self.0.places().is_empty() && (address as usize) < self.0.bytes.len();
            if is_bare || is_code(self.0, address) {
                self.1 = Some(address);
            }
            ControlFlow::Continue(())
        }
    }

    impl Monitor for Last<'_> {
        fn advance(&mut self, session: &mut Session, limit: Limit) -> Event {
            session.run_observed(limit, self)
        }
    }

    let (program, end) = (session.program(), session.cycles());
    if end > LONGEST_REPLAY {
        return None;
    }
    let hardware = match circuit::wiring(session.machine()) {
        Some(wiring) => Hardware::Circuit(Arc::new(wiring.clone())),
        None => Hardware::Ideal,
    };
    let (script, engine) = (session.recording(), session.machine().engine());
    let mut replay = Session::start(Arc::clone(program), &script, engine, &hardware).ok()?;
    let mut peer = session.machine().peer().duplicate();
    peer.restart();
    replay.machine_mut().set_peer(peer);
    replay.run_with(Limit::NONE.or_cycles(end.saturating_sub(WATCHED_CYCLES)), &mut ());
    let mut last = Last(program, None);
    replay.run_with(Limit::NONE.or_cycles(end), &mut last);
    last.1
}

/// An address as its source line, or else as a symbol and offset, or else as a number.
pub fn locate(program: &Program, address: u32) -> String {
    program.describe(address).unwrap_or_else(|| match program.symbol_at(address) {
        Some((symbol, offset)) if u64::from(offset) < symbol.size => {
            format!("{address:#x} ({} + {offset})", symbol.name)
        }
        _ => format!("{address:#x}"),
    })
}

/// The same for the next instruction.
pub(crate) fn whereabouts(session: &Session) -> String {
    let machine = session.machine();
    locate(session.program(), machine.memory().wrap(machine.pc()))
}

/// Puts `diagnostic` on the source line of `address`, with `remark` under it.
pub fn report_at(
    program: &Program,
    address: u32,
    mut diagnostic: Diagnostic,
    remark: &str,
) -> Diagnostics {
    let Some(place) = program.place(address) else {
        return diagnostic.note(format!("at {}: {remark}", locate(program, address))).into();
    };
    let mut sources = Sources::default();
    let ids: Vec<_> = program.files().iter().map(|f| sources.add(&f.name, &f.text)).collect();
    let span_of = |line: Line| {
        let whole = sources.line(ids[line.file], line.number)?;
        let indent = sources.slice(whole).len() - sources.slice(whole).trim_ascii_start().len();
        Some(Span { start: whole.start + indent as u32, ..whole })
    };
    let calls = place.calls.iter().map(|call| (call.line, format!("in this `{}`", call.name)));
    for (line, remark) in [(place.line, remark.to_owned())].into_iter().chain(calls) {
        if let Some(span) = span_of(line) {
            diagnostic = diagnostic.label(span, remark);
        }
    }
    Diagnostics::new(sources, vec![diagnostic])
}
