//! Refuses a map that a maze game could not be played on, naming the tile at fault.

use super::map::*;
use super::{Picture, refusal};
use symphony_files::Location;
use symphony_files::diagnostic::Diagnostic;

/// A maze has at most one of each, of one tile or of two side by side.
pub const SINGLE_TILES: [u8; 3] = [PLAYER, DOOR, FRUIT];
const MOST_GHOSTS: usize = 4;
const COORDINATES: &str = "a tile is given as (column, row), counted from 0 at the top left";

/// Why a maze game could not be played on a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MazeFault {
    /// The tiles to blame, as indices into the map's values. The reason names the first.
    pub tiles: Vec<usize>,
    /// For a player.
    pub reason: String,
}

fn blame(tile: usize, reason: String) -> Option<MazeFault> {
    Some(MazeFault { tiles: vec![tile], reason })
}

/// All that a build would refuse a maze for, if `[columns, rows]` fit.
pub fn maze_faults(map: &Picture, limit: Option<[usize; 2]>) -> Vec<MazeFault> {
    limit.and_then(|limit| oversize(map, limit)).map_or_else(|| flaws(map), |fault| vec![fault])
}

/// Refuses a map of more than `[columns, rows]`.
pub(crate) fn check_limit(map: &Picture, limit: [usize; 2], file: &Location) -> Option<Diagnostic> {
    let error = refusal(file, oversize(map, limit)?.reason);
    Some(error.note(COORDINATES).help("a pixel is a tile: zoom in to paint it"))
}

pub(crate) fn check_playable(map: &Picture, file: &Location) -> Vec<Diagnostic> {
    flaws(map).into_iter().map(|fault| refusal(file, fault.reason).note(COORDINATES)).collect()
}

fn oversize(map: &Picture, limit: [usize; 2]) -> Option<MazeFault> {
    let ([columns, rows], width, height) = (limit, map.width, map.height);
    let (x, y) = if width > columns { (columns, 0) } else { (0, rows) };
    let reason = format!(
        "it is too large, {width} x {height} tiles where {columns} x {rows} fit: \
         the tile at ({x}, {y}) is the first outside"
    );
    blame(y * width + x, reason).filter(|_| width > columns || height > rows)
}

fn flaws(map: &Picture) -> Vec<MazeFault> {
    let maze = Maze(map);
    let faults = SINGLE_TILES.map(|tile| maze.one_or_a_pair(tile));
    faults.into_iter().chain([maze.ghosts(), maze.house(), maze.reach()]).flatten().collect()
}

/// Tiles are named by their index.
struct Maze<'a>(&'a Picture);

impl Maze<'_> {
    fn at(&self, index: usize) -> String {
        format!("({}, {})", index % self.0.width, index / self.0.width)
    }

    fn named(&self, index: usize) -> String {
        format!("the {} at {}", TILES[usize::from(self.0.values[index])].1, self.at(index))
    }

    fn all(&self, tiles: &[u8]) -> Vec<usize> {
        (0..self.0.values.len()).filter(|&index| tiles.contains(&self.0.values[index])).collect()
    }

    fn is_open(&self, index: usize) -> bool {
        ![WALL, HOUSE, DOOR].contains(&self.0.values[index])
    }

    fn one_or_a_pair(&self, tile: u8) -> Option<MazeFault> {
        let found = self.all(&[tile]);
        let paired = matches!(found[..], [a, b, ..] if b == a + 1 && b % self.0.width != 0);
        let extra = *found.get(1 + usize::from(paired))?;
        blame(
            extra,
            format!(
                "{} is one too many, after that at {}: there is one, of one tile or two side by side",
                self.named(extra),
                self.at(found[0])
            ),
        )
    }

    fn ghosts(&self) -> Option<MazeFault> {
        let extra = *self.all(&[GHOST]).get(MOST_GHOSTS)?;
        blame(
            extra,
            format!("{} is one too many: there are {MOST_GHOSTS} ghosts", self.named(extra)),
        )
    }

    fn house(&self) -> Option<MazeFault> {
        let (house, doors, width) = (self.all(&[HOUSE]), self.all(&[DOOR]), self.0.width);
        let (Some(&first), Some(&last)) = (house.first(), house.last()) else {
            let door = *doors.first()?;
            return blame(door, format!("{} has no house below it", self.named(door)));
        };
        if doors.is_empty() {
            return blame(first, format!("{} has no door", self.named(first)));
        }
        let columns = house.iter().map(|index| index % width);
        let (left, right) = (columns.clone().min()?, columns.max()?);
        let mut rectangle =
            (first / width..=last / width).flat_map(|y| (left..=right).map(move |x| y * width + x));
        if let Some(gap) = rectangle.find(|&index| self.0.values[index] != HOUSE) {
            let at = self.at(gap);
            return blame(
                gap,
                format!("the house must be one filled rectangle, but lacks the tile {at}"),
            );
        }
        doors.into_iter().find_map(|door| {
            if self.0.values.get(door + width) != Some(&HOUSE) {
                blame(door, format!("{} must have the house directly below it", self.named(door)))
            } else if door < width || !self.is_open(door - width) {
                blame(
                    door,
                    format!("{} must have an open tile directly above it", self.named(door)),
                )
            } else {
                None
            }
        })
    }

    /// The number of open tiles that can be walked to from `start`. They are marked in `seen`.
    fn area(&self, start: usize, seen: &mut [bool]) -> usize {
        let (width, height) = (self.0.width, self.0.height);
        let (mut frontier, mut size) = (vec![start], 0);
        seen[start] = true;
        while let Some(index) = frontier.pop() {
            let (x, y) = (index % width, index / width);
            for (x, y) in [(x + 1, y), (x + width - 1, y), (x, y + 1), (x, y + height - 1)] {
                let neighbour = y % height * width + x % width;
                if self.is_open(neighbour) && !std::mem::replace(&mut seen[neighbour], true) {
                    frontier.push(neighbour);
                }
            }
            size += 1;
        }
        size
    }

    /// The player's start or, if there is none, a coin in the largest area that has any.
    fn start(&self, coins: &[usize]) -> usize {
        self.all(&[PLAYER]).first().copied().unwrap_or_else(|| {
            let mut seen = vec![false; self.0.values.len()];
            let mut largest = (0, 0);
            for &coin in coins {
                let size = if seen[coin] { 0 } else { self.area(coin, &mut seen) };
                largest = if size > largest.0 { (size, coin) } else { largest };
            }
            largest.1
        })
    }

    fn reach(&self) -> Option<MazeFault> {
        let coins = self.all(&[COIN, NO_UP_COIN]);
        if coins.is_empty() {
            let last = self.at(self.0.values.len() - 1);
            let reason = format!("it has no coins: no tile from (0, 0) to {last} is FFFF00");
            return Some(MazeFault { tiles: Vec::new(), reason });
        }
        let start = self.start(&coins);
        let mut reached = vec![false; self.0.values.len()];
        if self.area(start, &mut reached) == 1 {
            return blame(start, format!("the player would be shut in at {}", self.at(start)));
        }
        let mut lost = self.all(&[COIN, NO_UP_COIN, ENERGIZER, PLAYER, GHOST, FRUIT]);
        lost.retain(|&index| !reached[index]);
        let from = self.named(start);
        if let [first, others @ ..] = &lost[..] {
            let more = match others.len() {
                0 => String::new(),
                count => format!(" ({} tiles in all)", count + 1),
            };
            let reason = format!("{} is out of reach of {from}{more}", self.named(*first));
            return Some(MazeFault { tiles: lost, reason });
        }
        let mut porches =
            self.all(&[DOOR]).into_iter().filter_map(|it| it.checked_sub(self.0.width));
        let porch = porches.find(|&porch| self.is_open(porch) && !reached[porch])?;
        blame(
            porch,
            format!("the tile above the door, {}, is out of reach of {from}", self.at(porch)),
        )
    }
}
