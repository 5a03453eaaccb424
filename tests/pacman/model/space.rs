//! Pixels, tiles and directions, in the arcade's screen coordinates.

/// The screen row of a maze's first row.
pub const TOP_ROW: i32 = 3;

/// A column and a row.
pub type Tile = (i32, i32);

/// An actor's middle.
pub type Pixel = (i32, i32);

/// Clockwise, as the frightened choice counts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Right,
    Down,
    Left,
    Up,
}

impl Way {
    pub const ALL: [Way; 4] = [Way::Right, Way::Down, Way::Left, Way::Up];

    pub fn turned(self, quarters: usize) -> Way {
        Way::ALL[(self as usize + quarters) % 4]
    }

    pub fn opposite(self) -> Way {
        self.turned(2)
    }

    pub fn is_sideways(self) -> bool {
        matches!(self, Way::Right | Way::Left)
    }

    /// The tile or pixel that lies `distance` this way from another.
    pub fn from(self, (x, y): (i32, i32), distance: i32) -> (i32, i32) {
        match self {
            Way::Right => (x + distance, y),
            Way::Down => (x, y + distance),
            Way::Left => (x - distance, y),
            Way::Up => (x, y - distance),
        }
    }
}

pub fn tile_of((x, y): Pixel) -> Tile {
    (x >> 3, y >> 3)
}

pub fn centre_of((column, row): Tile) -> Pixel {
    (column * 8 + 3, row * 8 + 4)
}

pub fn squared_distance(a: Tile, b: Tile) -> i32 {
    (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2)
}

/// One pixel on, round through the tunnel if need be.
pub fn step(from: Pixel, way: Way) -> Pixel {
    let (x, y) = way.from(from, 1);
    ((x + 16).rem_euclid(256) - 16, y)
}

/// The next tile, round through the tunnel if need be.
pub fn neighbour(tile: Tile, way: Way) -> Tile {
    let (column, row) = way.from(tile, 1);
    ((column + 2).rem_euclid(32) - 2, row)
}
