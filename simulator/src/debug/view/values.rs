//! Draws the registers and the variables.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line as Row, Span};
use symphony_machine::Register;
use symphony_session::debug::Debugger;

use super::panes::{block, inner_height, pane, wrap};
use super::{Focus, View};

const CHANGED: Style = Style::new().fg(Color::Yellow).bold();
/// Of two registers' names and values.
const REGISTERS_WIDTH: usize = 28;
/// The least width of a column of variables.
const COLUMN_WIDTH: usize = 34;
/// From this width on, a record goes on over several rows.
const WRAPS_FROM: usize = 44;
const RECORD_ROWS: usize = 4;

/// A name and a value, for the variables' pane.
struct Entry {
    name: String,
    value: String,
    style: Style,
}

impl View {
    /// The registers' other names stand beside them, or first among the variables if there is no
    /// room for that.
    pub(super) fn draw_values(&mut self, debugger: &Debugger, frame: &mut Frame, area: Rect) {
        let (session, machine) = (debugger.session(), debugger.session().machine());
        let file = machine.register_file();
        // The last cell has `pc`, which is no register.
        let registers = file.writable().filter(|_| machine.has_registers());
        let cells: Vec<_> = registers.map(|(_, it)| Some(it)).chain([None]).collect();
        let (left_cells, right_cells) = cells.split_at(cells.len().div_ceil(2));
        let [registers, variables] =
            Layout::vertical([Length(left_cells.len() as u16 + 2), Fill(1)]).areas(area);
        let width = usize::from(area.width.saturating_sub(2));

        let mut names = debugger.register_names();
        let names_of = |cell: Option<Register>| {
            let found = names.iter().filter(|(_, it)| Some(*it) == cell);
            found.map(|(name, _)| format!("{name} ")).collect::<String>()
        };
        let [left, right] = [left_cells, right_cells]
            .map(|column| column.iter().map(|&it| names_of(it).chars().count()).max().unwrap_or(0));
        let room = width.saturating_sub(REGISTERS_WIDTH);
        let are_beside = left + right <= room;
        let left = if are_beside { (room / 2).clamp(left, room - right) } else { room / 2 };
        let digits = 2 * file.bytes as usize;
        let cell = |cell: Option<Register>, name_width: usize, width: usize| {
            let (name, value, style) = match cell {
                None => ("pc", machine.pc(), Style::new()),
                Some(it) => (file.name(it), machine.register(it), self.style_of(debugger, it)),
            };
            let others = if are_beside { names_of(cell) } else { String::new() };
            let value = Span::styled(format!("{value:0digits$x} "), style);
            [format!("{name:>name_width$} ").dim(), value, format!("{others:width$}").cyan()]
        };
        let rows = left_cells.iter().enumerate().map(|(row, &first)| {
            let second = right_cells.get(row).into_iter().flat_map(|&it| cell(it, 5, 0));
            Row::from_iter(cell(first, 3, left).into_iter().chain(second))
        });
        let title = format!("Cycle {}, {:.3} s", session.cycles(), session.elapsed().as_secs_f64());
        pane(frame, registers, block(&title, false), rows);

        if are_beside {
            names.clear();
        }
        let named = names.into_iter().map(|(name, register)| Entry {
            name: format!("{name} ({})", file.name(register)),
            value: format!("{0} ({0:#x})", machine.register(register)),
            style: self.style_of(debugger, register),
        });
        let others = debugger.variables().into_iter().map(|(name, value)| {
            let is_new = self.old_variables.iter().any(|old| old.0 == name && old.1 != value);
            Entry { name, value, style: self.style(is_new) }
        });
        let rows = flow(named.chain(others), width.max(1));
        self.variables_scroll =
            self.variables_scroll.min(rows.len().saturating_sub(inner_height(variables)));
        let rows = rows.into_iter().skip(self.variables_scroll);
        pane(frame, variables, block("Variables", self.focus == Focus::Variables), rows);
    }

    fn style_of(&self, debugger: &Debugger, register: Register) -> Style {
        let value = debugger.session().machine().register(register);
        self.style(value != self.old_registers[register.index()])
    }

    fn style(&self, is_new: bool) -> Style {
        if is_new && !self.is_running { CHANGED } else { Style::new() }
    }
}

/// Sets numbers side by side in columns, and gives each array or record its own rows.
fn flow(entries: impl Iterator<Item = Entry>, width: usize) -> Vec<Row<'static>> {
    let columns = (width / COLUMN_WIDTH).max(1);
    let (mut rows, mut free_columns) = (Vec::<Row>::new(), 0);
    for Entry { name, value, style } in entries {
        let indent = name.chars().count() + 1;
        let spare = (width / columns).saturating_sub(indent + value.chars().count());
        let name = format!("{name} ").dim();
        if spare > 0 && !value.starts_with(['[', '{']) {
            if free_columns == 0 {
                rows.push(Row::default());
                free_columns = columns;
            }
            free_columns -= 1;
            let cell = [name, Span::styled(value, style), " ".repeat(spare).into()];
            rows.last_mut().expect("a row is open").extend(cell);
            continue;
        }
        free_columns = 0;
        let most = if width >= WRAPS_FROM && value.contains('{') { RECORD_ROWS } else { 1 };
        let mut lead = name;
        for part in cut(&value, width.saturating_sub(indent).max(2), most) {
            rows.push(Row::from(vec![lead, Span::styled(part, style)]));
            lead = " ".repeat(indent).into();
        }
    }
    rows
}

/// A text in at most so many rows. If there is more of it, the last row says so.
fn cut(text: &str, width: usize, most: usize) -> Vec<String> {
    // A field's name stays with its value.
    let text = text.replace(": ", ":\u{a0}");
    let rows = wrap(&text, width);
    let mut kept: Vec<_> = rows.iter().take(most).map(|row| row.replace('\u{a0}', " ")).collect();
    if rows.len() > most {
        kept[most - 1] = kept[most - 1].chars().take(width - 1).chain(['…']).collect();
    }
    kept
}
