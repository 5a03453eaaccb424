//! Why the level was failed, in words and as JSON.

use std::fmt;

use serde_json::json;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_isa::disassemble_word;
use symphony_language::Program;
use symphony_machine::Register;

use super::{Hazard, Stage};
use symphony_session::report_at;

/// The end of a check that was not passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The level.
    pub stage: Stage,
    /// From 0.
    pub tick: u64,
    /// Where the instruction is. For a wrong or far program counter, it is that of the tick before.
    pub address: u32,
    /// The instruction.
    pub word: u32,
    /// What went wrong.
    pub cause: Cause,
}

/// Whose fault a [`Failure`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The CPU did not do what the ideal one did.
    Cpu(Difference),
    /// The program did something that the ideal CPU cannot follow.
    Program(Hazard),
}

/// What differed, in the order in which the check compares.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(
    missing_docs,
    reason = "`expected` is always the ideal CPU's, and `found` the tested one's"
)]
pub enum Difference {
    /// The screen is not linked to main memory.
    ScreenLink,
    /// The address of the instruction.
    ProgramCounter { expected: u32, found: u32 },
    /// A halt component or a short circuit has ended the run. This says which.
    Stopped(String),
    /// The instruction has been overwritten, with one that the ideal CPU cannot follow.
    Code { expected: u32, found: u32 },
    /// What `out` sent, if anything.
    Output { expected: u32, found: Option<u32> },
    /// A register.
    Register { register: Register, expected: u32, found: u32 },
    /// A byte of main memory.
    Memory { address: u32, expected: u8, found: u8 },
    /// A byte of persistent memory.
    Persistent { address: u32, expected: u8, found: u8 },
    /// One of the screen's settings.
    ScreenSetting { number: u32, expected: u32, found: u32 },
}

impl From<Difference> for Cause {
    fn from(difference: Difference) -> Cause {
        Cause::Cpu(difference)
    }
}

impl Difference {
    /// Its name in JSON, the number of the register, byte or setting, and the two values.
    fn parts(&self) -> (&'static str, Option<u32>, [Option<u32>; 2]) {
        use Difference::*;
        match *self {
            ScreenLink => ("screen_link", None, [None; 2]),
            Stopped(_) => ("stopped", None, [None; 2]),
            ProgramCounter { expected, found } => {
                ("program_counter", None, [expected, found].map(Some))
            }
            Code { expected, found } => ("code", None, [expected, found].map(Some)),
            Output { expected, found } => ("output", None, [Some(expected), found]),
            Register { register, expected, found } => {
                ("register", Some(register.index() as u32), [expected, found].map(Some))
            }
            Memory { address, expected, found } => {
                ("memory", Some(address), [expected, found].map(|it| Some(it.into())))
            }
            Persistent { address, expected, found } => {
                ("persistent", Some(address), [expected, found].map(|it| Some(it.into())))
            }
            ScreenSetting { number, expected, found } => {
                ("screen_setting", Some(number), [expected, found].map(Some))
            }
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Difference::*;
        let (what, width) = match self {
            ScreenLink => return write!(f, "the screen is not linked to main memory"),
            Stopped(why) => return f.write_str(why),
            ProgramCounter { .. } => ("the program counter".to_owned(), 10),
            Code { .. } => ("the instruction in memory".to_owned(), 10),
            Output { .. } => ("the output".to_owned(), 10),
            Register { register, .. } => (format!("register {register}"), 10),
            Memory { address, .. } => (format!("byte {address} of main memory"), 4),
            Persistent { address, .. } => (format!("byte {address} of persistent memory"), 4),
            ScreenSetting { number, .. } => (format!("screen setting {number}"), 10),
        };
        let text =
            |value: Option<u32>| value.map_or("disabled".into(), |it| format!("{it:#0width$x}"));
        let [expected, found] = self.parts().2.map(text);
        write!(f, "{what} is {found}, but should be {expected}")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tick = self.tick;
        match &self.cause {
            Cause::Cpu(difference) => write!(f, "the level fails at tick {tick}: {difference}"),
            Cause::Program(hazard) => {
                write!(f, "the level's check cannot follow the program at tick {tick}: {hazard}")
            }
        }
    }
}

impl Failure {
    /// The message, on the instruction's source line.
    pub fn report(&self, program: &Program) -> Diagnostics {
        let error = Diagnostic::error(self.to_string());
        let instruction = disassemble_word(program.isa(), self.word);
        let (error, when) = match &self.cause {
            Cause::Cpu(Difference::ScreenLink) => {
                return error.help("the small red button in the screen's corner links it").into();
            }
            Cause::Cpu(Difference::ProgramCounter { .. }) if self.tick == 0 => return error.into(),
            Cause::Cpu(Difference::ProgramCounter { .. }) => (error, "the tick before"),
            Cause::Cpu(_) => (error, "that tick"),
            Cause::Program(hazard) => {
                let is_late = matches!(hazard, Hazard::FarFetch(_));
                let help = format!(
                    "in the game this can fail a right CPU; leave it until {} ticks have passed",
                    self.stage.ticks()
                );
                (error.help(help), if is_late { "the tick before" } else { "that tick" })
            }
        };
        let remark = format!("{when} ran `{instruction}`, at {:#x}", self.address);
        report_at(program, self.address, error, &remark)
    }

    /// Everything, as a JSON object.
    pub fn to_json(&self, program: &Program) -> serde_json::Value {
        let (blame, (what, which, [expected, found])) = match &self.cause {
            Cause::Cpu(difference) => ("cpu", difference.parts()),
            Cause::Program(hazard) => ("program", (hazard.parts().0, hazard.parts().1, [None; 2])),
        };
        let line = program.place(self.address).map(|place| program.line_text(place.line).trim());
        json!({
            "tick": self.tick,
            "address": self.address,
            "instruction": disassemble_word(program.isa(), self.word),
            "source": program.describe(self.address),
            "line": line,
            "blame": blame,
            "what": what,
            "which": which,
            "expected": expected,
            "found": found,
            "message": self.to_string(),
        })
    }
}
