//! Points on the grid.

use std::fmt;

/// A place on the grid; y grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the fields are the coordinates")]
pub struct Point {
    pub x: i16,
    pub y: i16,
}

impl Point {
    /// The steps that a wire can take, by the number that the game saves.
    pub(crate) const DIRECTIONS: [(i16, i16); 8] =
        [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

    /// The point (x, y).
    pub const fn new(x: i16, y: i16) -> Point {
        Point { x, y }
    }

    /// This offset after so many quarter turns clockwise.
    pub fn turned(self, rotation: u8) -> Point {
        (0..rotation % 4).fold(self, |point, _| Point::new(point.y.wrapping_neg(), point.x))
    }

    /// The cell that a point inside a custom component falls in, as an offset from an instance.
    pub fn cell(self) -> Point {
        let cell = |inner: i16| ((i32::from(inner) + 7) >> 3) as i16;
        Point::new(cell(self.x), cell(self.y))
    }

    /// This point moved by `offset`. The grid wraps at its edges.
    pub fn plus(self, offset: Point) -> Point {
        Point::new(self.x.wrapping_add(offset.x), self.y.wrapping_add(offset.y))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}
