//! Fits a picture into a terminal's cells.
//!
//! Half blocks give two pixels a cell in exact colours, and serve whenever the picture
//! nearly fits. Shrunk further, thin lines would fade or run together, so figures on a
//! plain ground are drawn in Braille dots instead: eight a cell, in one colour.

use std::ops::Range;

use symphony_machine::{Picture, Rgb};

#[derive(Clone, Copy)]
struct Pixels<'a> {
    width: usize,
    height: usize,
    colours: &'a [Rgb],
}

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

/// How many pixels each way a half block can stand for before thin lines merge.
const HALF_BLOCK_LIMIT: f64 = 2.0;
const BRAILLE_BLANK: u32 = 0x2800;
/// The bit of each dot in a Braille character, by row and column.
const BRAILLE_BITS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// Draws the whole picture, in proportion, in at most `columns` by `rows` cells.
pub fn draw(picture: &Picture, columns: usize, rows: usize) -> Drawing {
    let (width, height) = (picture.width as usize, picture.height as usize);
    let pixels = Pixels { width, height, colours: &picture.pixels };
    let (columns, rows) = (columns.max(1), rows.max(1));
    let shrink =
        (pixels.width as f64 / columns as f64).max(pixels.height as f64 / (2 * rows) as f64);
    // Enlarging is by whole numbers, so that all pixels come out the same size.
    let shrink = if shrink < 1.0 { 1.0 / (1.0 / shrink).floor() } else { shrink };
    let columns = ((pixels.width as f64 / shrink).round() as usize).clamp(1, columns);
    let rows = ((pixels.height as f64 / shrink / 2.0).ceil() as usize).clamp(1, rows);

    let ground = plain_ground(pixels);
    let grain = grain(pixels) as f64;
    let dots = ground.filter(|_| shrink > HALF_BLOCK_LIMIT.max(grain));
    let step = if dots.is_some() { shrink / 2.0 } else { shrink };
    let sampler = Sampler { pixels, ground, step, coarse: grain >= step };
    let cells =
        (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))).map(|(x, y)| match dots {
            Some(ground) => sampler.braille(x, y, ground),
            None => Cell {
                symbol: '▀',
                ink: sampler.colour(x, 2 * y),
                ground: sampler.colour(x, 2 * y + 1),
            },
        });
    Drawing { columns, cells: cells.collect() }
}

/// The colour of more than half the pixels, if there is one.
fn plain_ground(pixels: Pixels) -> Option<Rgb> {
    // Boyer and Moore's majority vote.
    let (mut candidate, mut lead) = ([0; 3], 0usize);
    for &colour in pixels.colours {
        if lead == 0 {
            candidate = colour;
        }
        lead = if colour == candidate { lead + 1 } else { lead - 1 };
    }
    let count = pixels.colours.iter().filter(|&&colour| colour == candidate).count();
    (2 * count > pixels.colours.len()).then_some(candidate)
}

/// The width of the thinnest detail, which is above 1 where a program enlarges its pixels.
fn grain(pixels: Pixels) -> usize {
    let rows: Vec<&[Rgb]> = pixels.colours.chunks(pixels.width).collect();
    let heights = rows.chunk_by(|a, b| a == b).map(<[_]>::len);
    let widths = rows.iter().flat_map(|row| row.chunk_by(|a, b| a == b).map(<[_]>::len));
    heights.chain(widths).min().unwrap_or(1)
}

/// Reads the picture on a grid whose points are `step` pixels apart.
struct Sampler<'a> {
    pixels: Pixels<'a>,
    ground: Option<Rgb>,
    step: f64,
    /// No detail is thin enough to fall between points.
    coarse: bool,
}

impl Sampler<'_> {
    /// The pixels along one axis that a point stands for.
    fn span(&self, point: usize, limit: usize) -> Range<usize> {
        let at = |point: f64| (point * self.step) as usize;
        let point = point as f64;
        let (start, end) = match self.coarse {
            true => (at(point + 0.5), at(point + 0.5) + 1),
            false => (at(point), at(point + 1.0)),
        };
        start.min(limit)..end.min(limit)
    }

    fn under(&self, x: usize, y: usize) -> impl Iterator<Item = Rgb> {
        let Pixels { width, height, colours } = self.pixels;
        let across = self.span(x, width);
        self.span(y, height).flat_map(move |y| &colours[y * width..][across.clone()]).copied()
    }

    fn colour(&self, x: usize, y: usize) -> Rgb {
        match self.ground {
            Some(ground) => boldest(self.under(x, y), ground).unwrap_or(ground),
            None => mean(self.under(x, y)),
        }
    }

    fn braille(&self, x: usize, y: usize, ground: Rgb) -> Cell {
        let dots = || (0..4).flat_map(|row| (0..2).map(move |column| (column, row)));
        let under = |(column, row)| self.under(2 * x + column, 4 * y + row);
        let Some(ink) = boldest(dots().flat_map(under), ground) else {
            return Cell { symbol: ' ', ink: ground, ground };
        };
        let lit = dots().filter(|&dot| under(dot).any(|colour| colour != ground));
        let bits: u32 = lit.map(|(column, row)| BRAILLE_BITS[row][column]).sum();
        Cell { symbol: char::from_u32(BRAILLE_BLANK + bits).unwrap_or(' '), ink, ground }
    }
}

/// The colour that stands out most from the ground, by area and contrast together.
fn boldest(colours: impl Iterator<Item = Rgb>, ground: Rgb) -> Option<Rgb> {
    const MOST_COLOURS: usize = 16;
    let mut weights: Vec<(Rgb, u32)> = Vec::new();
    for colour in colours.filter(|&colour| colour != ground) {
        let contrast = (0..3).map(|i| [3, 4, 1][i] * u32::from(colour[i].abs_diff(ground[i])));
        let contrast: u32 = contrast.sum();
        if let Some((_, weight)) = weights.iter_mut().find(|(known, _)| *known == colour) {
            *weight = weight.saturating_add(contrast);
        } else if weights.len() < MOST_COLOURS {
            weights.push((colour, contrast));
        }
    }
    weights.into_iter().max_by_key(|&(_, weight)| weight).map(|(colour, _)| colour)
}

fn mean(colours: impl Iterator<Item = Rgb>) -> Rgb {
    let (mut sums, mut count) = ([0u32; 3], 0);
    for colour in colours {
        sums = [0, 1, 2].map(|i| sums[i] + u32::from(colour[i]));
        count += 1;
    }
    sums.map(|sum| (sum / count.max(1)) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLACK: Rgb = [0; 3];
    const BLUE: Rgb = [0, 0, 255];

    fn drawn(
        size: (usize, usize),
        cells: (usize, usize),
        at: impl Fn(usize, usize) -> Rgb,
    ) -> Drawing {
        let (width, height) = size;
        let colours: Vec<Rgb> = (0..width * height).map(|i| at(i % width, i / width)).collect();
        draw(
            &Picture { width: width as u32, height: height as u32, pixels: colours },
            cells.0,
            cells.1,
        )
    }

    #[test]
    fn a_picture_that_fits_is_exact() {
        let at = |x: usize, y: usize| [x as u8, y as u8, 0];
        let drawing = drawn((80, 60), (100, 40), at);
        assert_eq!((drawing.columns, drawing.cells.len()), (80, 80 * 30));
        assert_eq!(drawing.cells[81], Cell { symbol: '▀', ink: at(1, 2), ground: at(1, 3) });
    }

    #[test]
    fn a_line_one_pixel_wide_keeps_its_colour_wherever_it_lies() {
        for line in 100..110 {
            let drawing = drawn((384, 288), (80, 23), |x, _| if x == line { BLUE } else { BLACK });
            for row in drawing.cells.chunks(drawing.columns) {
                let lit: Vec<_> = row.iter().filter(|cell| cell.symbol != ' ').collect();
                assert!(matches!(lit[..], [Cell { symbol: '⡇' | '⢸', ink: BLUE, .. }]), "{lit:?}");
            }
        }
    }

    #[test]
    fn any_picture_fits_any_terminal() {
        for size in [(4, 3), (80, 60), (1024, 768)] {
            for cells in [(0, 0), (1, 1), (3, 200), (200, 3), (80, 23)] {
                let drawing =
                    drawn(size, cells, |x, y| if (x + y) % 5 == 0 { BLUE } else { BLACK });
                assert!(drawing.columns <= cells.0.max(1));
                assert!(drawing.cells.len() / drawing.columns <= cells.1.max(1));
            }
        }
    }
}
