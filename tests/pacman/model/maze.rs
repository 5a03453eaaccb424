//! A 28x31 maze, read from its picture.

use std::collections::BTreeMap;
use std::path::Path;

use super::space::{Pixel, TOP_ROW, Tile, Way, centre_of, neighbour};

pub const COLUMNS: i32 = 28;
pub const ROWS: i32 = 31;

/// The colours of a map.
pub mod colour {
    pub const EMPTY: u32 = 0x000000;
    pub const WALL: u32 = 0xFF0000;
    pub const DOT: u32 = 0xFFFF00;
    pub const ENERGIZER: u32 = 0xFFFFFF;
    pub const HOUSE: u32 = 0x0000FF;
    pub const DOOR: u32 = 0xFF00FF;
    pub const START: u32 = 0x00FF00;
    pub const GHOST_START: u32 = 0xFF8000;
    pub const SLOW: u32 = 0x777777;
    pub const NO_UP: u32 = 0x00FFFF;
    pub const NO_UP_DOT: u32 = 0x808000;
    pub const FRUIT: u32 = 0x800080;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Food {
    Dot,
    Energizer,
}

#[derive(Clone, Debug)]
pub struct Maze {
    colours: Vec<u32>,
}

impl Maze {
    /// Reads a picture under `assets/`.
    pub fn read(name: &str) -> Maze {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets").join(name);
        let picture = image::open(path).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (COLUMNS as u32, ROWS as u32));
        let colour = |&image::Rgb([r, g, b]): &image::Rgb<u8>| u32::from_be_bytes([0, r, g, b]);
        Maze { colours: picture.pixels().map(colour).collect() }
    }

    /// Every tile, in reading order.
    pub fn tiles() -> impl Iterator<Item = Tile> {
        (TOP_ROW..TOP_ROW + ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row)))
    }

    /// Off screen, a row goes on as it ended.
    pub fn colour(&self, (column, row): Tile) -> u32 {
        if !(TOP_ROW..TOP_ROW + ROWS).contains(&row) {
            return colour::WALL;
        }
        self.colours[((row - TOP_ROW) * COLUMNS + column.clamp(0, COLUMNS - 1)) as usize]
    }

    pub fn painted(&self, colour: u32) -> Vec<Tile> {
        Maze::tiles().filter(|&tile| self.colour(tile) == colour).collect()
    }

    pub fn is_open(&self, tile: Tile) -> bool {
        !matches!(self.colour(tile), colour::WALL | colour::HOUSE | colour::DOOR)
    }

    pub fn has_exit(&self, tile: Tile, way: Way) -> bool {
        self.is_open(neighbour(tile, way))
    }

    pub fn is_slow(&self, tile: Tile) -> bool {
        self.colour(tile) == colour::SLOW
    }

    pub fn is_no_up(&self, tile: Tile) -> bool {
        matches!(self.colour(tile), colour::NO_UP | colour::NO_UP_DOT)
    }

    /// The pixel between the two tiles of the start.
    pub fn start(&self) -> Pixel {
        Way::Right.from(centre_of(self.painted(colour::START)[0]), 4)
    }

    pub fn food(&self) -> BTreeMap<Tile, Food> {
        let food = |tile| match self.colour(tile) {
            colour::DOT | colour::NO_UP_DOT => Some((tile, Food::Dot)),
            colour::ENERGIZER => Some((tile, Food::Energizer)),
            _ => None,
        };
        Maze::tiles().filter_map(food).collect()
    }
}

/// Whether a tile is at a tunnel's end or off screen, where nobody turns.
pub fn is_in_tunnel((column, _): Tile) -> bool {
    !(1..COLUMNS - 1).contains(&column)
}
