//! Draws the debugger's panes.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line as Row, Span};
use ratatui::widgets::{Block, Paragraph};
use symphony_files::printable;
use symphony_language::Line;
use symphony_session::debug::{Debugger, Expanded};

use super::{Focus, View};
use crate::terminal::ScreenView;

const STOPPED_KEYS: &str = "F1 help  F2 screen  F5 run  F6 frame  F7 step  F8 next  F9 break  Shift: back  F3 finish  Tab: pane";
const TYPING_KEYS: &str = "Tab completes  Enter does it  Esc clears";
const RUNNING_KEYS: &str = "Running.  Esc pauses  F2 screen";
/// The least width of the registers and the variables.
const SIDE_WIDTH: u16 = 34;
/// Room beyond these widths goes to the variables.
const WIDEST_SOURCE: u16 = 88;
const WIDEST_SCREEN: u16 = 66;
/// From this height on, the source shares its room with what its chosen line became.
const TALL: u16 = 22;
const EXPANSION_HEIGHT: u16 = 7;
const MOST_EXPANDED: usize = 1000;
const MEMORY_ROW: usize = 8;
/// From this width on, the screen, the calls and memory have panes too.
const WIDE: u16 = 120;

impl View {
    pub fn draw(&mut self, debugger: &Debugger, frame: &mut Frame) {
        let [body, prompt, keys] =
            Layout::vertical([Fill(1), Length(1), Length(1)]).areas(frame.area());
        match self.enlarged {
            Some(Focus::Screen) => screen(debugger, frame, body),
            Some(_) => self.draw_log(frame, body),
            None => self.draw_panes(debugger, frame, body),
        }
        let hints = match self.offered[..] {
            _ if self.is_running => RUNNING_KEYS,
            [] if self.prompt.text().is_empty() => STOPPED_KEYS,
            [] => TYPING_KEYS,
            _ => &listed(&self.offered, keys.width.into()),
        };
        frame.render_widget(Paragraph::new(hints).reversed(), keys);
        if !self.is_running {
            let column = 2 + self.prompt.cursor() as u16;
            let hidden = (column + 1).saturating_sub(prompt.width);
            frame.render_widget(
                Paragraph::new(format!("> {}", self.prompt.text())).scroll((0, hidden)),
                prompt,
            );
            frame.set_cursor_position((prompt.x + column.saturating_sub(hidden), prompt.y));
        }
    }

    fn draw_panes(&mut self, debugger: &Debugger, frame: &mut Frame, area: Rect) {
        self.has_memory_pane = area.width >= WIDE;
        let wide = |size: u16| Length(if self.has_memory_pane { size } else { 0 });
        let [upper, lower] =
            Layout::vertical([Fill(1), Length((area.height / 4).clamp(7, 12))]).areas(area);
        let [left, right] =
            Layout::horizontal([Fill(1), wide((area.width / 10 * 3).min(WIDEST_SCREEN))])
                .areas(upper);
        let side_width = (left.width - (left.width / 5 * 3).min(WIDEST_SOURCE)).max(SIDE_WIDTH);
        let [code, side] = Layout::horizontal([Fill(1), Length(side_width)]).areas(left);
        let has_expansion = upper.height >= TALL && self.cursor.is_some();
        let expansion_height = if has_expansion { EXPANSION_HEIGHT } else { 0 };
        let [source, expansion] = Layout::vertical([Fill(1), Length(expansion_height)]).areas(code);
        let [picture, calls] = Layout::vertical([Fill(3), Fill(1)]).areas(right);
        let outputs_width = if debugger.session().program().settings.tones { 18 } else { 12 };
        let [log, outputs, memory] =
            Layout::horizontal([Fill(1), Length(outputs_width), wide(37)]).areas(lower);

        self.draw_source(debugger, frame, source);
        self.draw_expansion(debugger, frame, expansion);
        self.draw_values(debugger, frame, side);
        self.log_height = inner_height(log);
        self.draw_log(frame, log);
        let latest: Vec<_> = debugger.outputs().rev().take(inner_height(outputs)).collect();
        let rows = latest.into_iter().rev().map(|value| Row::from(value).right_aligned());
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

    /// What the chosen line became, round the instruction that is about to run.
    fn draw_expansion(&self, debugger: &Debugger, frame: &mut Frame, area: Rect) {
        let Some(line) = self.cursor.filter(|_| !area.is_empty()) else { return };
        let (machine, height) = (debugger.session().machine(), inner_height(area));
        let is_next = |row: &Expanded| row.address == machine.memory().wrap(machine.pc());
        let all: Vec<_> = debugger.expansion(line).take(MOST_EXPANDED).collect();
        let first = all.iter().position(is_next).unwrap_or(0).saturating_sub(height / 2);
        let shown = &all[first.min(all.len().saturating_sub(height))..];
        let width = shown.iter().take(height).map(|row| row.instruction.len()).max().unwrap_or(0);
        let rows = shown.iter().map(|row| {
            Row::from(vec![
                format!(" {:06x}", row.address).dim(),
                if is_next(row) && !self.is_running { "▶ " } else { "  " }.into(),
                format!("{:width$}  ", row.instruction).into(),
                row.origin.clone().dim(),
            ])
        });
        let more = if all.len() > height { " (`expand` shows more)" } else { "" };
        pane(frame, area, block(&format!("Line {} became{more}", line.number), false), rows);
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

pub(super) fn block(title: &str, is_focused: bool) -> Block<'static> {
    let style = if is_focused { Style::new().cyan() } else { Style::new().dark_gray() };
    Block::bordered().border_style(style).title(format!(" {title} ").fg(Color::Reset).bold())
}

pub(super) fn pane<'a>(
    frame: &mut Frame,
    area: Rect,
    block: Block,
    rows: impl Iterator<Item = Row<'a>>,
) {
    let rows: Vec<_> = rows.take(inner_height(area)).collect();
    frame.render_widget(Paragraph::new(rows).block(block), area);
}

pub(super) fn inner_height(area: Rect) -> usize {
    area.height.saturating_sub(2).into()
}

/// Breaks a line into rows, at spaces where it can.
pub(super) fn wrap(mut line: &str, width: usize) -> Vec<&str> {
    let mut rows = Vec::new();
    while let Some((limit, _)) = line.char_indices().nth(width) {
        let (row, rest) = line.split_at(line[..limit].rfind(' ').map_or(limit, |space| space + 1));
        rows.push(row);
        line = rest;
    }
    rows.push(line);
    rows
}

/// As many words as fit in a row, and the number of the others.
fn listed(words: &[String], width: usize) -> String {
    let row = |count: usize| match words.len() - count {
        0 => words.join("  "),
        more => format!("{}  and {more} more", words[..count].join("  ")),
    };
    let mut rows = (1..=words.len().min(width)).rev().map(row);
    rows.find(|row| row.chars().count() <= width).unwrap_or_else(|| row(1))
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
