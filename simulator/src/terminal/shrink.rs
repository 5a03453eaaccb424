//! Fits a picture into a terminal's cells, each of which shows four quarters in two colours.

use std::ops::Range;

use symphony_machine::{Picture, Rgb};

/// What one cell of the terminal shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub symbol: char,
    pub ink: Rgb,
    pub ground: Rgb,
}

/// Rows of cells.
pub struct Drawing {
    pub columns: usize,
    pub cells: Vec<Cell>,
}

/// Each way to divide a cell, with its inked quarters: top left, top right, bottom left and
/// bottom right. The first wins a tie, since every font has it. Ink keeps to the bottom where it
/// can, as many fonts leave a gap at the top.
const SHAPES: [(char, [bool; 4]); 7] = [
    ('▄', [false, false, true, true]),
    ('▌', [true, false, true, false]),
    ('▟', [false, true, true, true]),
    ('▙', [true, false, true, true]),
    ('▖', [false, false, true, false]),
    ('▗', [false, false, false, true]),
    ('▚', [true, false, false, true]),
];
/// A picture whose channels average less than this is figures on a dark ground.
const DARK: usize = 64;

/// Draws the whole picture, in proportion, in at most `columns` by `rows` cells.
pub fn draw(picture: &Picture, columns: usize, rows: usize) -> Drawing {
    let (width, height) = (picture.width as usize, picture.height as usize);
    let (columns, rows) = (columns.max(1), rows.max(1));
    // The pixels across a cell, which is twice as high as it is wide.
    let step = (width as f64 / columns as f64).max(height as f64 / (2 * rows) as f64);
    // Enlarging is by whole numbers, so that all pixels come out the same size.
    let step = if step < 1.0 { 1.0 / (1.0 / step).floor() } else { step };
    let columns = ((width as f64 / step).round() as usize).clamp(1, columns);
    let rows = ((height as f64 / step / 2.0).round() as usize).clamp(1, rows);

    let channels = picture.pixels.as_flattened();
    let is_dark = channels.iter().map(|&c| usize::from(c)).sum::<usize>() < DARK * channels.len();
    let cell = |x: usize, y: usize| {
        divide([(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            let across = span(2 * x + right, step / 2.0, width);
            let lines = span(2 * y + down, step, height);
            blend(lines.flat_map(|y| &picture.pixels[y * width..][across.clone()]), is_dark)
        }))
    };
    Drawing {
        columns,
        cells: (0..columns * rows).map(|i| cell(i % columns, i / columns)).collect(),
    }
}

/// The pixels along one axis that a quarter stands for: at least one, unless it is past the edge.
fn span(quarter: usize, step: f64, size: usize) -> Range<usize> {
    let edge = |quarter: usize| (quarter as f64 * step + 1e-6) as usize;
    let start = edge(quarter);
    start.min(size)..edge(quarter + 1).max(start + 1).min(size)
}

/// The mean colour. On a dark ground it is the mean of cubes, so that a thin line stays bright
/// and yet a solid figure is brighter.
fn blend<'a>(colours: impl Iterator<Item = &'a Rgb>, is_dark: bool) -> Rgb {
    let (mut sums, mut count) = ([0u64; 3], 0);
    for colour in colours {
        sums = [0, 1, 2].map(|i| sums[i] + u64::from(colour[i]).pow(if is_dark { 3 } else { 1 }));
        count += 1;
    }
    let mean = |sum: u64| sum as f32 / count.max(1) as f32;
    sums.map(|sum| if is_dark && sum > 0 { mean(sum).cbrt() } else { mean(sum) }.round() as u8)
}

/// The shape and two colours that come nearest to four colours.
fn divide(quarters: [Rgb; 4]) -> Cell {
    if quarters == [quarters[0]; 4] {
        return Cell { symbol: ' ', ink: quarters[0], ground: quarters[0] };
    }
    let attempts = SHAPES.map(|(symbol, inked)| {
        let side = |side| blend((0..4).filter(|&i| inked[i] == side).map(|i| &quarters[i]), false);
        let (ink, ground) = (side(true), side(false));
        let error = (0..4).map(|i| distance(quarters[i], if inked[i] { ink } else { ground }));
        (error.sum::<u32>(), Cell { symbol, ink, ground })
    });
    attempts.into_iter().fold(attempts[0], |best, next| if next.0 < best.0 { next } else { best }).1
}

/// The squared distance between two colours.
pub fn distance(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|i| u32::from(a[i].abs_diff(b[i])).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(size: (u32, u32), cells: (usize, usize), at: impl Fn(u32, u32) -> Rgb) -> Drawing {
        let (width, height) = size;
        let pixels = (0..width * height).map(|i| at(i % width, i / width)).collect();
        draw(&Picture { width, height, pixels }, cells.0, cells.1)
    }

    #[test]
    fn a_picture_that_fits_is_exact() {
        let at = |x: u32, y: u32| [x as u8, y as u8, 0];
        let drawing = drawn((80, 60), (100, 40), at);
        assert_eq!((drawing.columns, drawing.cells.len()), (80, 80 * 30));
        for (index, cell) in (0..).zip(drawing.cells) {
            let (x, y) = (index % 80, index / 80 * 2);
            assert_eq!(cell, Cell { symbol: '▄', ink: at(x, y + 1), ground: at(x, y) });
        }
    }

    #[test]
    fn a_line_one_pixel_wide_stays_bright_wherever_it_lies() {
        for line in 100..110 {
            let drawing =
                drawn((384, 288), (80, 23), |_, y| [0, 0, if y == line { 255 } else { 0 }]);
            let lit = drawing.cells.iter().filter(|cell| cell.ink[2].max(cell.ground[2]) > 127);
            assert_eq!(lit.count(), drawing.columns);
        }
    }

    #[test]
    fn any_picture_fits_any_terminal() {
        for size in [(4, 3), (80, 60), (1024, 768)] {
            for cells in [(0, 0), (1, 1), (3, 200), (200, 3), (80, 23)] {
                let drawing = drawn(size, cells, |x, y| [(x + y) as u8; 3]);
                assert!(drawing.columns <= cells.0.max(1));
                assert!(drawing.cells.len() / drawing.columns <= cells.1.max(1));
            }
        }
    }
}
