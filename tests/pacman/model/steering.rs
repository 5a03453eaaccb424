//! Where ghosts want to go, and which exit they take.

use super::maze::Maze;
use super::space::{Tile, Way, squared_distance};
use super::{BLINKY, CLYDE, INKY, PINKY};

pub const SCATTER_TARGETS: [Tile; 4] = [(25, -1), (2, -1), (27, 34), (0, 34)];
pub const EYES_TARGET: Tile = (13, 14);

/// The target of a ghost in chase mode, given all four decision tiles.
pub fn chase_target(ghost: usize, pacman: Tile, facing: Way, decisions: [Tile; 4]) -> Tile {
    let ahead = |tiles| match facing {
        Way::Up => (pacman.0 - tiles, pacman.1 - tiles),
        _ => facing.from(pacman, tiles),
    };
    match ghost {
        PINKY => ahead(4),
        INKY => (2 * ahead(2).0 - decisions[BLINKY].0, 2 * ahead(2).1 - decisions[BLINKY].1),
        CLYDE if squared_distance(decisions[CLYDE], pacman) < 64 => SCATTER_TARGETS[CLYDE],
        _ => pacman,
    }
}

/// The exit of `tile` that leads nearest to `target`, for one who comes in with `heading`.
pub fn nearest_exit(maze: &Maze, tile: Tile, heading: Way, target: Tile, may_go_up: bool) -> Way {
    [Way::Up, Way::Left, Way::Down, Way::Right]
        .into_iter()
        .filter(|&way| maze.has_exit(tile, way) && way != heading.opposite())
        .filter(|&way| may_go_up || way != Way::Up)
        .min_by_key(|way| squared_distance(way.from(tile, 1), target))
        .expect("the maze has no dead end")
}

/// The first exit clockwise from `draw`.
pub fn frightened_exit(maze: &Maze, tile: Tile, heading: Way, draw: Way) -> Way {
    (0..4)
        .map(|quarters| draw.turned(quarters))
        .find(|&way| maze.has_exit(tile, way) && way != heading.opposite())
        .expect("the maze has no dead end")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Generator(pub u32);

impl Generator {
    pub fn draw(&mut self) -> Way {
        self.0 = (5 * self.0 + 1) % 8192;
        Way::ALL[(self.0 >> 8 & 3) as usize]
    }
}
