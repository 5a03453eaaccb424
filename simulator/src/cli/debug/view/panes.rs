//! Draws the debugger's panes.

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

use super::{Focus, View};
use crate::terminal::ScreenView;

const STOPPED_KEYS: &str = "F1 help  F2 screen  F5 run  F6 frame  F7 step  F8 next  F9 break  Shift: back  F3 finish  Tab: pane";
const RUNNING_KEYS: &str = "Running.  Esc pauses  F2 screen";
const SIDE_WIDTH: u16 = 34;
const MEMORY_ROW: usize = 8;
/// From this width on, the screen, the calls and memory have panes too.
const WIDE: u16 = 120;
const CHANGED: Style = Style::new().fg(Color::Yellow).bold();

impl View {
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
        let register_rows = if debugger.session().machine().has_registers() { 8 } else { 1 };
        let [registers, variables] =
            Layout::vertical([Length(register_rows + 2), Fill(1)]).areas(side);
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
        let name = debugger.file_name(cursor.file);
        let title = if name.len() + 4 > area.width.into() { short(name) } else { name };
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
        let rows = (1..=8).map(|number| match machine.has_registers() {
            true => Row::from([cell(number), cell(number + 8)].concat()),
            false => Row::from(cell(16).to_vec()),
        });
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
        if std::mem::take(&mut self.shows_from_start) {
            let fresh = self.log.iter().rev().take(self.fresh_lines);
            self.log_scroll =
                fresh.map(|line| wrap(line, width).len()).sum::<usize>().saturating_sub(height);
        }
        let wrapped = self.log.iter().rev().flat_map(|line| {
            let style = match line.split([' ', ':']).next() {
                Some(">") => Style::new().dim(),
                Some("Error" | "Trap") => Style::new().light_red(),
                Some("Warning" | "Stopped" | "Breakpoint" | "Watchpoint") => Style::new().yellow(),
                _ => Style::new(),
            };
            wrap(line, width).into_iter().rev().map(move |part| Row::styled(part, style))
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
    if machine.screens_in_use()[0].is_used() {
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

/// Breaks a line into rows, at spaces where it can.
fn wrap(mut line: &str, width: usize) -> Vec<&str> {
    let mut rows = Vec::new();
    while let Some((limit, _)) = line.char_indices().nth(width) {
        let (row, rest) = line.split_at(line[..limit].rfind(' ').map_or(limit, |space| space + 1));
        rows.push(row);
        line = rest;
    }
    rows.push(line);
    rows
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
