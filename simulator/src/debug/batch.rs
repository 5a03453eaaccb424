//! Commands from a file or a pipe.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use symphony_files::{FileError, printable_path};
use symphony_host::{Guard, read_stdin, write_stdout};
use symphony_machine::Picture;
use symphony_session::debug::{Activity, Debugger, Host};

use super::KEPT_LINES;

const MAX_FILE_BYTES: u64 = 16 << 20;

pub struct Batch {
    guard: Guard,
    max_cycles: u64,
    /// The cycle at which the current command began.
    start: u64,
    has_overrun: bool,
    is_printing: bool,
    lines: VecDeque<String>,
    failure: Option<FileError>,
}

impl Batch {
    /// Keeps what is said, for the terminal to show.
    pub fn new(guard: Guard, max_cycles: u64) -> Batch {
        Batch {
            guard,
            max_cycles,
            start: 0,
            has_overrun: false,
            is_printing: false,
            lines: VecDeque::new(),
            failure: None,
        }
    }

    pub fn print_as_it_goes(self) -> Batch {
        Batch { is_printing: true, lines: VecDeque::new(), ..self }
    }

    pub fn into_lines(self) -> VecDeque<String> {
        self.lines
    }

    /// Runs the commands of a file, or of standard input, up to the first that fails.
    pub fn run(&mut self, debugger: &mut Debugger, path: Option<&Path>) -> Result<()> {
        let (name, bytes) = match path {
            Some(path) => (printable_path(path), symphony_host::read(path, MAX_FILE_BYTES)?),
            None => ("<stdin>".to_owned(), read_stdin(MAX_FILE_BYTES)?),
        };
        // A carriage return alone ends a line too, as it does in a key file.
        let text = symphony_files::text(&bytes).replace("\r\n", "\n");
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            self.start = debugger.session().cycles();
            let flow = debugger.execute(line, self).with_context(|| format!("{name}:{number}"))?;
            if let Some(failure) = self.failure.take() {
                bail!(failure);
            }
            ensure!(
                !self.has_overrun,
                "{name}:{number}: still running after {} cycles; `--max-cycles N` allows more",
                self.max_cycles
            );
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Host for Batch {
    fn say(&mut self, line: &str) {
        if !self.is_printing {
            if self.lines.len() == KEPT_LINES {
                self.lines.pop_front();
            }
            self.lines.push_back(line.to_owned());
        } else if let Err(error) = write_stdout(format!("{line}\n").as_bytes()) {
            self.failure = Some(error);
        }
    }

    fn output(&mut self, value: &str) {
        self.say(&format!("out: {value}"));
    }

    fn save(&mut self, path: &str, picture: &Picture) -> Result<(), String> {
        super::save_picture(&self.guard, path, picture)
    }

    fn poll(&mut self, debugger: &mut Debugger, _: Activity) -> ControlFlow<()> {
        self.has_overrun = debugger.session().cycles().saturating_sub(self.start) > self.max_cycles;
        if self.has_overrun || self.failure.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
