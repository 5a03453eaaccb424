//! What the debugger's terminal remembers: the log, the prompt, and where each pane is scrolled to.

mod panes;
#[cfg(test)]
mod tests;
mod values;

use std::collections::VecDeque;

use symphony_files::printable;
use symphony_language::Line;
use symphony_session::debug::Debugger;

use super::KEPT_LINES;
use super::prompt::Prompt;

/// A pane that can be scrolled or enlarged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Log,
    Source,
    Variables,
    Memory,
    Screen,
}

pub struct View {
    pub prompt: Prompt,
    pub focus: Focus,
    /// The pane that has the whole terminal, if one has.
    pub enlarged: Option<Focus>,
    /// The chosen line of the source, or `None` where there is no source.
    pub cursor: Option<Line>,
    pub is_running: bool,
    /// The words between which Tab could not choose.
    pub offered: Vec<String>,
    log: VecDeque<String>,
    /// How many lines the last command has logged, and how many the pane has room for.
    fresh_lines: usize,
    log_height: usize,
    log_scroll: usize,
    /// Whether the log is yet to be scrolled to the start of the last answer.
    shows_from_start: bool,
    variables_scroll: usize,
    memory_scroll: isize,
    has_memory_pane: bool,
    /// From before the last command, to show what it changed.
    old_registers: [u32; 16],
    old_variables: Vec<(String, String)>,
}

impl View {
    pub fn new(log: VecDeque<String>) -> View {
        View {
            prompt: Prompt::default(),
            focus: Focus::Log,
            enlarged: None,
            cursor: None,
            is_running: false,
            offered: Vec::new(),
            log,
            fresh_lines: 0,
            log_height: 0,
            log_scroll: 0,
            shows_from_start: false,
            variables_scroll: 0,
            memory_scroll: 0,
            has_memory_pane: false,
            old_registers: [0; 16],
            old_variables: Vec::new(),
        }
    }

    pub fn log(&mut self, line: &str) {
        if self.log.len() == KEPT_LINES {
            self.log.pop_front();
        }
        self.log.push_back(line.to_owned());
        self.fresh_lines += 1;
    }

    pub fn begin_command(&mut self, debugger: &Debugger, line: &str) {
        (self.fresh_lines, self.log_scroll) = (0, 0);
        self.log(&format!("> {}", printable(line)));
        self.enlarged.take_if(|pane| *pane == Focus::Log);
        self.old_registers = *debugger.session().machine().registers();
        self.old_variables = debugger.variables();
    }

    /// An answer that is too long for the log gets the whole terminal.
    pub fn end_command(&mut self, was_move: bool, memory_moved: bool) {
        self.is_running = false;
        if !was_move && self.fresh_lines > self.log_height + 1 {
            (self.enlarged, self.focus) = (Some(Focus::Log), Focus::Log);
            self.shows_from_start = true;
        }
        if memory_moved {
            self.memory_scroll = 0;
        }
    }

    /// Shows the line that is about to run.
    pub fn follow(&mut self, debugger: &Debugger) {
        self.cursor = debugger.line();
    }

    /// The chosen line, as a command names it.
    pub fn cursor_place(&self, debugger: &Debugger) -> String {
        match self.cursor {
            Some(line) => format!("{}:{}", debugger.file_name(line.file), line.number),
            None => format!("*{:#x}", debugger.session().machine().pc()),
        }
    }

    /// Completes the word before the cursor or, if nothing is typed, chooses the next pane.
    pub fn tab(&mut self, debugger: &Debugger) {
        if self.prompt.text().is_empty() {
            return self.move_focus(1);
        }
        let completion = debugger.complete(&self.prompt.typed());
        self.prompt.complete(&completion);
        if completion.words.len() > 1 {
            self.offered = completion.words;
        }
    }

    pub fn move_focus(&mut self, by: isize) {
        const ORDER: [Focus; 4] = [Focus::Log, Focus::Source, Focus::Variables, Focus::Memory];
        let index = ORDER.iter().position(|&pane| pane == self.focus).unwrap_or(0);
        let count = if self.has_memory_pane { 4 } else { 3 };
        self.focus = ORDER[(index as isize + by).rem_euclid(count) as usize];
        self.enlarged = None;
    }

    pub fn scroll(&mut self, debugger: &Debugger, by: isize) {
        match (self.focus, &mut self.cursor) {
            (Focus::Source, Some(Line { file, number })) => {
                let lines = debugger.session().program().files()[*file].text.lines().count();
                *number = number.saturating_add_signed(by as i32).min(lines as u32).max(1);
            }
            (Focus::Log, _) => self.log_scroll = self.log_scroll.saturating_add_signed(-by),
            (Focus::Variables, _) => {
                self.variables_scroll = self.variables_scroll.saturating_add_signed(by)
            }
            (Focus::Memory, _) => self.memory_scroll += by,
            (Focus::Source | Focus::Screen, _) => {}
        }
    }
}
