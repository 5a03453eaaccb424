//! The screen: eight settings that say how to show a stretch of memory.

mod font;

use crate::{Memory, Resolutions, Undefined};

const MODE: usize = 0;
const START: usize = 1;
/// One setting is the text colour in ASCII 8 and the resolution in the pixel modes.
const TEXT_COLOUR: usize = 2;
const RESOLUTION: usize = 2;
const BACKGROUND: usize = 3;

/// What the settings hold at power-on.
const FIRST_VALUES: [u32; 8] = [0, 0, 0xFF_FFF0, 0, 0, 0, 0, 0];

const TEXT_SIZE: (u32, u32) = (96, 40);
const OLDER_RESOLUTIONS: [(u32, u32); 8] =
    [(80, 60), (160, 120), (256, 192), (320, 240), (640, 480), (800, 600), (920, 720), (1024, 768)];

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Widens RRRGGGBB by scaling each channel to 0-255.
pub const fn rgb_from_332(colour: u8) -> Rgb {
    const fn scale(level: u8, top: u16) -> u8 {
        ((level as u16 * 255 + top / 2) / top) as u8
    }
    [scale(colour >> 5, 7), scale(colour >> 2 & 7, 7), scale(colour & 3, 3)]
}

/// What a cell of the screen is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenMode {
    /// A character.
    Ascii8,
    /// A character, its colour and its background (both RRRGGGBB), and an unused byte.
    Ascii32,
    /// An RRRGGGBB pixel.
    Pixel8,
    /// Red, green, blue and an unused byte.
    Pixel32,
}

impl ScreenMode {
    /// Whether its cells are characters.
    pub fn is_text(self) -> bool {
        matches!(self, ScreenMode::Ascii8 | ScreenMode::Ascii32)
    }

    /// The bytes in one cell.
    pub fn cell_bytes(self) -> u32 {
        match self {
            ScreenMode::Ascii8 | ScreenMode::Pixel8 => 1,
            ScreenMode::Ascii32 | ScreenMode::Pixel32 => 4,
        }
    }
}

/// One character of a text screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Its number in code page 437.
    pub code: u8,
    /// The text colour.
    pub foreground: Rgb,
    /// The colour behind it.
    pub background: Rgb,
}

impl Cell {
    /// The same character in Unicode. It is never a control character.
    pub fn character(self) -> char {
        font::character(self.code)
    }
}

/// What the screen shows. In the text modes a character is 8 by 16 pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// The pixels, row by row. `pixels.as_flattened()` gives them as bytes.
    pub pixels: Vec<Rgb>,
}

impl Picture {
    /// The colour at a place, counted from the top left. Panics outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Rgb {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside the picture");
        self.pixels[(y * self.width + x) as usize]
    }

    /// One picture of them all, in rows of up to four. Each is enlarged by a whole factor towards
    /// the tallest.
    pub(crate) fn side_by_side(mut pictures: Vec<Picture>) -> Picture {
        const GAP: u32 = 8;
        const FRAME: Rgb = [48; 3];
        if pictures.len() == 1 {
            return pictures.remove(0);
        }
        let tallest = pictures.iter().map(|picture| picture.height).max().unwrap_or(0);
        let (mut places, mut width, mut height) = (Vec::new(), 0, 0);
        for (row, top) in pictures.chunks(4).zip((0..).step_by((tallest + GAP) as usize)) {
            let mut left = 0;
            for picture in row {
                let scale = tallest / picture.height;
                places.push((picture, scale, left, top + (tallest - picture.height * scale) / 2));
                left += picture.width * scale + GAP;
            }
            (width, height) = (width.max(left - GAP), top + tallest);
        }
        let mut pixels = vec![FRAME; (width * height) as usize];
        for (picture, scale, left, top) in places {
            for y in 0..picture.height * scale {
                let row = &mut pixels[((top + y) * width + left) as usize..];
                let row = (0..picture.width * scale).zip(row);
                row.for_each(|(x, pixel)| *pixel = picture.pixel(x / scale, y / scale));
            }
        }
        Picture { width, height, pixels }
    }
}

/// The screen's settings. At power-on it shows address 0 as almost white text on black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screen {
    settings: [Option<u32>; 8],
    resolutions: Resolutions,
    link: Option<usize>,
}

impl Screen {
    pub(crate) fn new(resolutions: Resolutions, link: Option<usize>) -> Self {
        Screen { settings: [None; 8], resolutions, link }
    }

    pub(crate) fn resolutions(&self) -> Resolutions {
        self.resolutions
    }

    /// Carries out a `screen` instruction, and says what the game leaves open about it.
    pub(crate) fn set(&mut self, number: u32, value: u32) -> Option<Undefined> {
        self.settings[number.min(7) as usize] = Some(value);
        match number as usize {
            8.. => Some(Undefined::ScreenSetting(number)),
            MODE if value > 3 => Some(Undefined::ScreenMode(value)),
            RESOLUTION if !self.mode().is_text() && value >= self.resolution_count() => {
                Some(Undefined::Resolution(value))
            }
            _ => None,
        }
    }

    /// Whether the program has set anything at all.
    pub fn is_used(&self) -> bool {
        self.settings.iter().any(Option::is_some)
    }

    /// What the program last gave the setting with this number.
    pub fn setting(&self, number: usize) -> Option<u32> {
        *self.settings.get(number)?
    }

    /// What its eight settings hold.
    pub fn settings(&self) -> [u32; 8] {
        std::array::from_fn(|number| self.value(number))
    }

    /// The number of the memory that it shows, 0 for main memory, or `None` if it is not linked.
    pub fn link(&self) -> Option<usize> {
        self.link
    }

    fn value(&self, number: usize) -> u32 {
        self.settings[number].unwrap_or(FIRST_VALUES[number])
    }

    /// The mode.
    pub fn mode(&self) -> ScreenMode {
        use ScreenMode::*;
        [Ascii8, Ascii32, Pixel8, Pixel32][self.value(MODE) as usize % 4]
    }

    /// The address of the top left cell, not yet wrapped to the size of memory.
    pub fn start(&self) -> u32 {
        self.value(START)
    }

    /// The columns and rows of cells.
    pub fn size(&self) -> (u32, u32) {
        let number = self.value(RESOLUTION) % self.resolution_count();
        match self.resolutions {
            _ if self.mode().is_text() => TEXT_SIZE,
            Resolutions::Current => (4 * (number + 1), 3 * (number + 1)),
            Resolutions::Older => OLDER_RESOLUTIONS[number as usize],
        }
    }

    /// How many bytes of memory it shows, from [`start`](Self::start) on.
    pub fn byte_count(&self) -> u32 {
        let (columns, rows) = self.size();
        columns * rows * self.mode().cell_bytes()
    }

    /// The characters row by row, or `None` in a pixel mode.
    pub fn cells(&self, memory: &Memory) -> Option<Vec<Cell>> {
        let colour = |setting: usize| {
            let [_, rgb @ ..] = self.value(setting).to_be_bytes();
            rgb
        };
        match self.mode() {
            ScreenMode::Ascii8 => {
                let (foreground, background) = (colour(TEXT_COLOUR), colour(BACKGROUND));
                Some(self.map_cells(memory, |[code]| Cell { code, foreground, background }))
            }
            ScreenMode::Ascii32 => Some(self.map_cells(memory, |[code, text, back, _]| Cell {
                code,
                foreground: rgb_from_332(text),
                background: rgb_from_332(back),
            })),
            ScreenMode::Pixel8 | ScreenMode::Pixel32 => None,
        }
    }

    /// The characters as lines without trailing spaces, or `None` in a pixel mode.
    pub fn text(&self, memory: &Memory) -> Option<String> {
        let mut text = String::new();
        for row in self.cells(memory)?.chunks(TEXT_SIZE.0 as usize) {
            text.push_str(row.iter().map(|cell| cell.character()).collect::<String>().trim_end());
            text.push('\n');
        }
        Some(text)
    }

    /// What it shows of `memory`.
    pub fn picture(&self, memory: &Memory) -> Picture {
        let (width, height) = self.size();
        if let Some(cells) = self.cells(memory) {
            return font::draw(&cells, width, height);
        }
        let pixels = if self.mode() == ScreenMode::Pixel8 {
            let palette: [Rgb; 256] = std::array::from_fn(|colour| rgb_from_332(colour as u8));
            self.map_cells(memory, |[colour]| palette[usize::from(colour)])
        } else {
            self.map_cells(memory, |[red, green, blue, _]| [red, green, blue])
        };
        Picture { width, height, pixels }
    }

    fn map_cells<const N: usize, T>(&self, memory: &Memory, map: impl Fn([u8; N]) -> T) -> Vec<T> {
        let bytes = memory.read(self.start(), self.byte_count() as usize);
        bytes.as_chunks().0.iter().copied().map(map).collect()
    }

    fn resolution_count(&self) -> u32 {
        match self.resolutions {
            Resolutions::Current => 256,
            Resolutions::Older => OLDER_RESOLUTIONS.len() as u32,
        }
    }
}
