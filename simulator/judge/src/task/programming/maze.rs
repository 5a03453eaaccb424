//! "The Maze". Ours are like the game's: as large, with one way between any two places.

use crate::campaign::Random;

pub const WIDTH: usize = 25;
pub const HEIGHT: usize = 9;

/// A tile's column and row, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub x: usize,
    pub y: usize,
}

/// The robot wins when it stands here and faces north.
pub const GOAL: Tile = Tile { x: 1, y: 1 };
const START: Tile = Tile { x: WIDTH - 2, y: HEIGHT - 2 };
const NORTH: usize = 0;
const WEST: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Wall,
    Floor,
    /// Floor on which the robot has stood.
    Visited,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    pub rows: [[Ground; WIDTH]; HEIGHT],
    pub robot: Tile,
    /// Quarter turns clockwise from north.
    pub facing: usize,
}

impl Maze {
    /// Makes one by Kruskal's algorithm. The tiles whose column and row are both odd are rooms.
    pub fn new(mut random: Random) -> Maze {
        let mut rows = [[Ground::Wall; WIDTH]; HEIGHT];
        let inner = (1..HEIGHT - 1).flat_map(|y| (1..WIDTH - 1).map(move |x| Tile { x, y }));
        let mut doors: Vec<_> = inner.filter(|tile| (tile.x + tile.y) % 2 == 1).collect();
        // Rooms that are joined have the same number.
        let mut regions: [usize; WIDTH * HEIGHT] = std::array::from_fn(|index| index);
        while !doors.is_empty() {
            let Tile { x, y } = doors.swap_remove(random.below(doors.len() as u64) as usize);
            let (across, down) = (1 - x % 2, 1 - y % 2);
            let rooms = [(x - across, y - down), (x + across, y + down)];
            let [kept, joined] = rooms.map(|(x, y)| regions[y * WIDTH + x]);
            if kept != joined {
                regions = regions.map(|region| if region == joined { kept } else { region });
                rooms.into_iter().chain([(x, y)]).for_each(|(x, y)| rows[y][x] = Ground::Floor);
            }
        }
        rows[START.y][START.x] = Ground::Visited;
        Maze { rows, robot: START, facing: WEST }
    }

    fn ahead(&self) -> Tile {
        let Tile { x, y } = self.robot;
        let (x, y) = [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)][self.facing];
        Tile { x, y }
    }

    pub fn is_wall_ahead(&self) -> bool {
        let Tile { x, y } = self.ahead();
        self.rows[y][x] == Ground::Wall
    }

    /// Whether the robot is at the exit after this command.
    pub(super) fn steer(&mut self, command: u32) -> bool {
        match command {
            0 => self.facing = (self.facing + 3) % 4,
            1 if !self.is_wall_ahead() => {
                self.robot = self.ahead();
                self.rows[self.robot.y][self.robot.x] = Ground::Visited;
            }
            2 => self.facing = (self.facing + 1) % 4,
            _ => {}
        }
        self.robot == GOAL && self.facing == NORTH
    }
}
