//! A map's colours to its tiles.

use super::pixels::Image;
use super::{Picture, refusal};
use symphony_files::Location;
use symphony_files::diagnostic::Diagnostic;

pub(super) const WALL: u8 = 1;
pub(super) const COIN: u8 = 2;
pub(super) const ENERGIZER: u8 = 3;
pub(super) const HOUSE: u8 = 4;
pub(super) const DOOR: u8 = 5;
pub(super) const PLAYER: u8 = 6;
pub(super) const GHOST: u8 = 7;
pub(super) const NO_UP_COIN: u8 = 10;
pub(super) const FRUIT: u8 = 11;

/// The colour and the meaning of each tile, by its value.
pub const TILES: [(u32, &str); 12] = [
    (0x000000, "empty"),
    (0xFF0000, "wall"),
    (0xFFFF00, "coin"),
    (0xFFFFFF, "energizer"),
    (0x0000FF, "house"),
    (0xFF00FF, "door"),
    (0x00FF00, "player's start"),
    (0xFF8000, "ghost's start"),
    (0x777777, "slow"),
    (0x00FFFF, "no-up"),
    (0x808000, "no-up coin"),
    (0x800080, "fruit"),
];

/// Of the colours that are not a map's, this many are reported.
const MOST_REPORTED: usize = 5;

impl Picture {
    /// A map of these tiles, if they are all tiles and make whole rows of `width`.
    pub fn of_tiles(width: usize, values: Vec<u8>) -> Option<Self> {
        let height = values.len().checked_div(width).filter(|&height| height > 0)?;
        let is_map = values.len() == width * height
            && values.iter().all(|&tile| usize::from(tile) < TILES.len());
        is_map.then_some(Self { width, height, values })
    }

    /// A map as a text PPM, which [`map`](Self::map) reads back. What is no tile becomes empty.
    pub fn map_as_ppm(&self) -> String {
        let pixel = |&tile: &u8| {
            let [_, red, green, blue] =
                TILES.get(usize::from(tile)).unwrap_or(&TILES[0]).0.to_be_bytes();
            format!("{red:3} {green:3} {blue:3}")
        };
        let row = |tiles: &[u8]| tiles.iter().map(pixel).collect::<Vec<_>>().join("  ") + "\n";
        let rows: String = self.values.chunks(self.width).map(row).collect();
        format!("P3\n{} {}\n255\n{rows}", self.width, self.height)
    }
}

pub(super) fn tiles(image: &Image, file: &Location) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let (mut tiles, mut unknown) = (Vec::new(), Vec::new());
    for (index, pixel) in (0..).zip(&image.pixels) {
        let colour = u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]);
        match TILES.iter().position(|&(known, _)| known == colour) {
            Some(tile) => tiles.push(tile as u8),
            None if unknown.len() == MOST_REPORTED => break,
            None if unknown.iter().any(|&(seen, _, _)| seen == colour) => {}
            None => unknown.push((colour, index % image.width, index / image.width)),
        }
    }
    let report = |(index, &(colour, x, y)): (usize, &(u32, u32, u32))| {
        let allowed = TILES.map(|(colour, meaning)| format!("{colour:06X} {meaning}"));
        let distance = |&(known, _): &(u32, &str)| -> u32 {
            let channels = known.to_be_bytes().into_iter().zip(colour.to_be_bytes());
            channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        let (nearest, meaning) = TILES.into_iter().min_by_key(distance).unwrap_or(TILES[0]);
        let reason = format!("pixel ({x}, {y}) is {colour:06X}, which is not a map's colour");
        let error = refusal(file, reason).help(format!(
            "the nearest is {nearest:06X} ({meaning}); type the colour in, and use a hard pencil"
        ));
        if index == 0 {
            error.note(format!("the colours are {}", allowed.join(", ")))
        } else {
            error
        }
    };
    if unknown.is_empty() {
        Ok(tiles)
    } else {
        Err(unknown.iter().enumerate().map(report).collect())
    }
}
