//! The machine's screen in a terminal.

mod shrink;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::widgets::Widget;
use symphony_machine::{Machine, Rgb};

use shrink::{Cell, Drawing, distance};

/// The screen, fitted into a number of cells: a picture is shrunk, and text is shown as text.
pub struct ScreenView {
    drawing: Drawing,
    /// The columns and rows that it would take to show all the text, if some is cut off.
    pub needs: Option<(usize, usize)>,
}

impl ScreenView {
    pub fn new(machine: &Machine, area: Rect) -> ScreenView {
        let (columns, rows) = (usize::from(area.width).max(1), usize::from(area.height).max(1));
        let screens = machine.screens_in_use();
        match screens[0].cells(machine.memory_shown(screens[0])).filter(|_| screens.len() == 1) {
            Some(cells) => text(&cells, screens[0].size().0 as usize, (columns, rows)),
            None => {
                ScreenView { drawing: shrink::draw(&machine.picture(), columns, rows), needs: None }
            }
        }
    }
}

/// Where the terminal is too small, blank margins go first.
fn text(cells: &[symphony_machine::Cell], width: usize, room: (usize, usize)) -> ScreenView {
    let is_used = |cell: &symphony_machine::Cell| {
        !cell.character().is_whitespace() || cell.background != cells[0].background
    };
    let used =
        || cells.iter().enumerate().filter(|(_, cell)| is_used(cell)).map(|(index, _)| index);
    let axis = |position: fn(usize, usize) -> usize, size: usize, room: usize| {
        let positions = || used().map(|index| position(index, width));
        let (first, end) = (positions().min().unwrap_or(0), positions().max().map_or(0, |p| p + 1));
        let (shown, needed) = (size.min(room), end - first);
        let start = first.saturating_sub(shown.saturating_sub(needed) / 2).min(size - shown);
        (start..start + shown, needed)
    };
    let (across, columns) = axis(|index, width| index % width, width, room.0);
    let (down, rows) = axis(|index, width| index / width, cells.len() / width, room.1);
    let shown = down.flat_map(|y| &cells[y * width..][across.clone()]).map(|cell| Cell {
        symbol: cell.character(),
        ink: cell.foreground,
        ground: cell.background,
    });
    ScreenView {
        drawing: Drawing { columns: across.len(), cells: shown.collect() },
        needs: (columns > room.0 || rows > room.1).then_some((columns, rows)),
    }
}

impl Widget for &ScreenView {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Drawing { columns, cells } = &self.drawing;
        let margin = |room: u16, size: usize| room.saturating_sub(size as u16) / 2;
        let left = area.x + margin(area.width, *columns);
        let top = area.y + margin(area.height, cells.len() / columns);
        let colour = if has_true_colour() { exact } else { nearest_of_256 };
        buffer.set_style(area, Style::new().bg(colour([0; 3])));
        for (index, cell) in cells.iter().enumerate() {
            let position = (left + (index % columns) as u16, top + (index / columns) as u16);
            if let Some(target) =
                buffer.cell_mut(position).filter(|_| area.contains(position.into()))
            {
                target.set_char(cell.symbol).set_fg(colour(cell.ink)).set_bg(colour(cell.ground));
            }
        }
    }
}

fn has_true_colour() -> bool {
    crossterm::style::available_color_count() > 256
}

fn exact([red, green, blue]: Rgb) -> Color {
    Color::Rgb(red, green, blue)
}

/// From the 6x6x6 cube or the ramp of 24 greys.
fn nearest_of_256(colour: Rgb) -> Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let level = |value: u8| (0..6).min_by_key(|&i| LEVELS[usize::from(i)].abs_diff(value));
    let [red, green, blue]: [u8; 3] = colour.map(|value| level(value).unwrap_or(0));
    let in_cube = [red, green, blue].map(|level| LEVELS[usize::from(level)]);
    let mean = colour.iter().map(|&value| u16::from(value)).sum::<u16>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    match distance(colour, [8 + 10 * grey; 3]) < distance(colour, in_cube) {
        true => Color::Indexed(232 + grey),
        false => Color::Indexed(16 + 36 * red + 6 * green + blue),
    }
}
