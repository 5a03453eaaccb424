//! Pictures to raw values: a byte a pixel, row by row.

mod decode;
mod map;
mod maze;
mod pixels;
mod ppm;
mod sheet;
mod sprite;

pub use decode::{PICTURE_EXTENSIONS, to_png};
pub use map::TILES;
pub use maze::{MazeFault, SINGLE_TILES, maze_faults};
pub(crate) use maze::{check_limit, check_playable};
pub(crate) use sheet::Sheet;

use symphony_files::diagnostic::{Diagnostic, Diagnostics, Sources};
use symphony_files::{Files, Location};

/// Starts the label of every picture but the map.
pub(crate) const SPRITE_PREFIX: &str = "sprite_";

/// A converted picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// One for each pixel, row by row from the top left.
    pub values: Vec<u8>,
}

impl Picture {
    /// Reads a picture file as RRRGGGBB colours.
    pub fn sprite(files: &dyn Files, file: &Location) -> Result<Self, Diagnostics> {
        let image = decode::read(files, file)?;
        Ok(Self::like(&image, image.pixels.iter().copied().map(sprite::colour).collect()))
    }

    /// Reads a picture file as a map's tiles.
    pub fn map(files: &dyn Files, file: &Location) -> Result<Self, Diagnostics> {
        let image = decode::read(files, file)?;
        let tiles = map::tiles(&image, file);
        Ok(Self::like(
            &image,
            tiles.map_err(|errors| Diagnostics::new(Sources::default(), errors))?,
        ))
    }

    fn like(image: &pixels::Image, values: Vec<u8>) -> Self {
        Self { width: image.width as usize, height: image.height as usize, values }
    }

    /// The values in the game's language, a row on each line, between `name:` and `name_end:`.
    /// They are `U8` items, which mean the same in every ISA.
    pub fn text(&self, name: &str) -> String {
        let mut text = format!("; {} x {}, a byte a pixel\n{name}:\n", self.width, self.height);
        for row in self.values.chunks(self.width) {
            let items: Vec<_> = row.iter().map(|value| format!("U8 {value}")).collect();
            text.extend(["    ", &items.join(" "), "\n"]);
        }
        text + name + "_end:\n"
    }
}

/// The label of a sprite: `sprite_` and the file's stem, with `_` for what a name cannot hold.
pub fn sprite_label(file: &Location) -> String {
    label_of(&file.path().file_stem().unwrap_or_default().to_string_lossy())
}

pub(crate) fn label_of(stem: &str) -> String {
    format!("{SPRITE_PREFIX}{}", stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"))
}

/// A picture as a program's sources see it.
pub(crate) struct Asset {
    /// Its label.
    pub name: String,
    pub picture: Picture,
    /// How many pixels have each value.
    pub counts: [u32; 256],
}

impl Asset {
    pub fn new(name: String, picture: Picture) -> Self {
        let mut counts = [0; 256];
        picture.values.iter().for_each(|&value| counts[usize::from(value)] += 1);
        Self { name, picture, counts }
    }
}

/// An error about a picture as a whole.
fn refusal(file: &Location, reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot use `{file}`: {reason}"))
}
