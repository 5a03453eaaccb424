//! What the debugger shows in a terminal.

use std::collections::VecDeque;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line as Row, Span};
use ratatui::widgets::{Block, Paragraph};
use symphony_assembler::Line;
use symphony_assembler::files::printable;
use symphony_machine::Register;
use symphony_simulator::debug::Debugger;

use super::console::KEPT_LINES;
use super::prompt::Prompt;
use crate::terminal::ScreenView;

const STOPPED_KEYS: &str = "F1 help  F2 screen  F3 finish  F5 run  F6 frame  F7 step  F8 next  F9 break  Shift: back  Tab: pane";
const RUNNING_KEYS: &str = "Running.  Esc pauses  F2 screen";
const SIDE_WIDTH: u16 = 34;
const MEMORY_ROW: usize = 8;
/// From this width on, the screen, the calls and memory have panes too.
const WIDE: u16 = 120;
const CHANGED: Style = Style::new().fg(Color::Yellow).bold();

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
    log: VecDeque<String>,
    /// How many lines the last command has logged, and how many the pane has room for.
    fresh_lines: usize,
    log_height: usize,
    log_scroll: usize,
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
            log,
            fresh_lines: 0,
            log_height: 0,
            log_scroll: 0,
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
        let session = debugger.session();
        match self.cursor {
            Some(line) => format!("{}:{}", session.program().files()[line.file].name, line.number),
            None => format!("*{:#x}", session.machine().pc()),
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

    pub fn draw(&mut self, debugger: &Debugger, frame: &mut Frame) {
        let [body, prompt, keys] =
            Layout::vertical([Fill(1), Length(1), Length(1)]).areas(frame.area());
        match self.enlarged {
            Some(Focus::Screen) => screen(debugger, frame, body),
            Some(_) => self.draw_log(frame, body),
            None => self.draw_panes(debugger, frame, body),
        }
        let hints = if self.is_running { RUNNING_KEYS } else { STOPPED_KEYS };
        frame.render_widget(Paragraph::new(hints).reversed(), keys);
        if !self.is_running {
            let column = 2 + self.prompt.cursor() as u16;
            let hidden = (column + 1).saturating_sub(prompt.width);
            frame.render_widget(
                Paragraph::new(format!("> {}", self.prompt.text())).scroll((0, hidden)),
                prompt,
            );
            frame.set_cursor_position((prompt.x + column - hidden, prompt.y));
        }
    }

    fn draw_panes(&mut self, debugger: &Debugger, frame: &mut Frame, area: Rect) {
        self.has_memory_pane = area.width >= WIDE;
        let wide = |size: u16| Length(if self.has_memory_pane { size } else { 0 });
        let [upper, lower] =
            Layout::vertical([Fill(1), Length((area.height / 4).clamp(7, 12))]).areas(area);
        let [source, side, right] =
            Layout::horizontal([Fill(1), Length(SIDE_WIDTH), wide(area.width / 3)]).areas(upper);
        let [registers, variables] = Layout::vertical([Length(10), Fill(1)]).areas(side);
        let [picture, calls] = Layout::vertical([Fill(3), Fill(1)]).areas(right);
        let [log, outputs, memory] =
            Layout::horizontal([Fill(1), Length(12), wide(37)]).areas(lower);

        self.draw_source(debugger, frame, source);
        self.draw_registers(debugger, frame, registers);
        self.draw_variables(debugger, frame, variables);
        self.log_height = inner_height(log);
        self.draw_log(frame, log);
        let latest: Vec<_> = debugger.outputs().rev().take(inner_height(outputs)).collect();
        let rows = latest.iter().rev().map(|value| Row::from(value.to_string()).right_aligned());
        pane(frame, outputs, block("Out", false), rows);
        if self.has_memory_pane {
            screen(debugger, frame, picture);
            let rows = (debugger.backtrace().into_iter()).map(|(name, place)| {
                Row::from(vec![name.into(), " ".into(), short(&place).to_owned().dim()])
            });
            pane(frame, calls, block("Calls", false), rows);
            let rows = (0..inner_height(memory) as isize).map(|row| {
                let offset = (self.memory_scroll + row) * MEMORY_ROW as isize;
                debugger
                    .memory_row(debugger.memory_address().wrapping_add(offset as u32), MEMORY_ROW)
                    .into()
            });
            pane(frame, memory, block("Memory", self.focus == Focus::Memory), rows);
        }
    }

    fn draw_source(&self, debugger: &Debugger, frame: &mut Frame, area: Rect) {
        let (session, height) = (debugger.session(), inner_height(area));
        let is_focused = self.focus == Focus::Source;
        let Some(cursor) = self.cursor else {
            let pc = session.machine().memory().wrap(session.machine().pc());
            let first = pc - 4 * (pc / 4).min(height as u32 / 2);
            let rows = (0..height as u32).map(|row| first + 4 * row).map(|address| {
                let row = format!(" {address:06x}  {}", debugger.instruction_at(address));
                if address == pc && !self.is_running {
                    current(Row::from(row), area)
                } else {
                    row.into()
                }
            });
            return pane(frame, area, block("Code with no source", is_focused), rows);
        };
        let file = &session.program().files()[cursor.file];
        let lowest = file.text.lines().count().saturating_sub(height);
        let first = (cursor.number as usize).saturating_sub(height / 2 + 1).min(lowest);
        let rows = (1..).zip(file.text.lines()).skip(first).take(height).map(|(number, text)| {
            let line = Line { number, ..cursor };
            let is_current = debugger.line() == Some(line) && !self.is_running;
            let stops = debugger.breakpoints().any(|(_, at)| at == line);
            let number = Span::from(format!("{number:>4}"));
            let mut spans = vec![
                if stops { "●".red() } else { " ".into() },
                if line == cursor && is_focused { number.reversed() } else { number.dim() },
                if is_current { "▶".into() } else { " ".into() },
            ];
            spans.extend(highlighted(text));
            if is_current { current(Row::from(spans), area) } else { Row::from(spans) }
        });
        let room = usize::from(area.width).saturating_sub(4);
        let title = if file.name.len() > room { short(&file.name) } else { &file.name };
        pane(frame, area, block(title, is_focused), rows);
    }

    fn draw_registers(&self, debugger: &Debugger, frame: &mut Frame, area: Rect) {
        let (session, machine) = (debugger.session(), debugger.session().machine());
        let cell = |number: u32| {
            let register = Register::new(number);
            let (name, value) = match number {
                16 => ("pc", machine.pc()),
                _ => (register.name(), machine.register(register)),
            };
            let is_new = number < 16 && value != self.old_registers[register.index()];
            let style = if is_new && !self.is_running { CHANGED } else { Style::new() };
            [format!("{name:>5} ").dim(), Span::styled(format!("{value:08x} "), style)]
        };
        let rows = (1..=8).map(|number| Row::from([cell(number), cell(number + 8)].concat()));
        let title = format!("Cycle {}, {:.3} s", session.cycles(), session.elapsed().as_secs_f64());
        pane(frame, area, block(&title, false), rows);
    }

    fn draw_variables(&mut self, debugger: &Debugger, frame: &mut Frame, area: Rect) {
        let variables = debugger.variables();
        self.variables_scroll =
            self.variables_scroll.min(variables.len().saturating_sub(inner_height(area)));
        let rows = variables.into_iter().skip(self.variables_scroll).map(|variable| {
            let is_new =
                self.old_variables.iter().any(|old| old.0 == variable.0 && old.1 != variable.1);
            let style = if is_new && !self.is_running { CHANGED } else { Style::new() };
            Row::from(vec![variable.0.dim(), " ".into(), Span::styled(variable.1, style)])
        });
        pane(frame, area, block("Variables", self.focus == Focus::Variables), rows);
    }

    fn draw_log(&mut self, frame: &mut Frame, area: Rect) {
        let (width, height) =
            (usize::from(area.width).saturating_sub(2).max(1), inner_height(area));
        let wrapped = self.log.iter().rev().flat_map(|line| {
            let style = match line.split([' ', ':']).next() {
                Some(">") => Style::new().dim(),
                Some("Error" | "Trap") => Style::new().light_red(),
                Some("Warning" | "Stopped" | "Breakpoint" | "Watchpoint") => Style::new().yellow(),
                _ => Style::new(),
            };
            let characters: Vec<char> = line.chars().collect();
            let part = |part: &[char]| Row::styled(part.iter().collect::<String>(), style);
            characters.chunks(width).map(part).rev().collect::<Vec<_>>()
        });
        let rows: Vec<_> = wrapped.take(self.log_scroll + height).collect();
        self.log_scroll = rows.len().saturating_sub(height);
        let title =
            if self.enlarged.is_some() { "Log: PgUp and PgDn scroll, Esc closes" } else { "Log" };
        let shown = rows.into_iter().skip(self.log_scroll).rev();
        pane(frame, area, block(title, self.focus == Focus::Log), shown);
    }
}

fn screen(debugger: &Debugger, frame: &mut Frame, area: Rect) {
    let (machine, block) = (debugger.session().machine(), block("Screen", false));
    if machine.screen().is_used() {
        let inner = block.inner(area);
        frame.render_widget(block, area);
        frame.render_widget(&ScreenView::new(machine, inner), inner);
    } else {
        pane(frame, area, block, [Row::from("Not used yet").dim()].into_iter());
    }
}

fn block(title: &str, is_focused: bool) -> Block<'static> {
    let style = if is_focused { Style::new().cyan() } else { Style::new().dark_gray() };
    Block::bordered().border_style(style).title(format!(" {title} ").fg(Color::Reset).bold())
}

fn pane<'a>(frame: &mut Frame, area: Rect, block: Block, rows: impl Iterator<Item = Row<'a>>) {
    let rows: Vec<_> = rows.take(inner_height(area)).collect();
    frame.render_widget(Paragraph::new(rows).block(block), area);
}

fn inner_height(area: Rect) -> usize {
    area.height.saturating_sub(2).into()
}

/// A path without its folders.
fn short(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The row that is about to run, as a bar across the pane.
fn current(mut row: Row<'_>, area: Rect) -> Row<'_> {
    row.push_span(" ".repeat(area.width.into()));
    row.style(Style::new().white().on_blue())
}

/// A source line with its label and its comment set off.
fn highlighted(text: &str) -> [Span<'static>; 2] {
    let text = printable(&text.trim_start_matches('\u{feff}').replace('\t', "    "));
    let (code, comment) = text.split_at(text.find(';').unwrap_or(text.len()));
    let style = if code.trim_end().ends_with(':') { Style::new().bold() } else { Style::new() };
    [Span::styled(code.to_owned(), style), comment.to_owned().green()]
}
