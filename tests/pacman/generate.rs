//! Maps made up from a seed, and written as the pictures that a player would paint.

use std::sync::Arc;

use symphony_files::diagnostic::Diagnostics;
use symphony_tests::{BuildOptions, Program};

use crate::model::maze::colour;
use crate::rom::Random;

/// Rows of the characters in [`Map::colour`].
#[derive(Clone, Debug)]
pub struct Map(Vec<Vec<u8>>);

impl Map {
    /// Reads rows with spaces between them.
    pub fn drawn(rows: &str) -> Map {
        Map(rows.split_whitespace().map(Vec::from).collect())
    }

    /// One open space with no wall round it, so that it wraps everywhere.
    pub fn hall(width: usize, height: usize) -> Map {
        Map(vec![vec![b'.'; width]; height])
    }

    /// Narrow corridors with no loop, so with many dead ends.
    pub fn tree(width: usize, height: usize, random: &mut Random) -> Map {
        let mut rows = vec![vec![b'#'; width]; height];
        rows[1][1] = b'.';
        let mut path = vec![(1usize, 1usize)];
        while let Some(&(x, y)) = path.last() {
            let around = [(x + 2, y), (x, y + 2), (x.wrapping_sub(2), y), (x, y.wrapping_sub(2))];
            let is_new =
                |&(x, y): &(usize, usize)| x < width - 1 && y < height - 1 && rows[y][x] == b'#';
            let new: Vec<_> = around.into_iter().filter(is_new).collect();
            if new.is_empty() {
                path.pop();
                continue;
            }
            let next = new[random.below(new.len())];
            rows[next.1][next.0] = b'.';
            rows[(y + next.1) / 2][(x + next.0) / 2] = b'.';
            path.push(next);
        }
        Map(rows)
    }

    /// Opens walls that are next to a corridor, which makes loops, halls and bays in the border.
    pub fn eroded(mut self, tries: usize, random: &mut Random) -> Map {
        for _ in 0..tries {
            let (x, y) = (random.below(self.0[0].len()), random.below(self.0.len()));
            let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
            if around.iter().any(|&(x, y)| self.0.get(y).and_then(|row| row.get(x)) == Some(&b'.'))
            {
                self.0[y][x] = b'.';
            }
        }
        self
    }

    /// Opens a whole row and a whole column, so that both wrap.
    pub fn tunnelled(mut self, random: &mut Random) -> Map {
        let (x, y) = (random.below(self.0[0].len()), random.below(self.0.len()));
        self.0[y].fill(b'.');
        self.0.iter_mut().for_each(|row| row[x] = b'.');
        self
    }

    /// Puts each of these tiles in place of some coin.
    pub fn sprinkled(mut self, tiles: &str, random: &mut Random) -> Map {
        for tile in tiles.bytes() {
            let mut coins: Vec<_> =
                self.0.iter_mut().flatten().filter(|tile| **tile == b'.').collect();
            let index = random.below(coins.len());
            *coins[index] = tile;
        }
        self
    }

    /// Builds a house somewhere, with a corridor all round it.
    pub fn housed(mut self, random: &mut Random) -> Map {
        let Map(house) = Map::drawn("....... .##-##. .#HHH#. .#####. .......");
        let left = random.below(self.0[0].len() - house[0].len());
        let top = random.below(self.0.len() - house.len());
        for (row, part) in self.0[top..].iter_mut().zip(house) {
            row[left..left + part.len()].copy_from_slice(&part);
        }
        self
    }

    /// Builds a variant of PacMan with this map.
    pub fn build(&self, variant: Option<&str>) -> Result<Arc<Program>, Diagnostics> {
        self.build_with(variant, "")
    }

    /// The same with other settings.
    pub fn build_with(
        &self,
        variant: Option<&str>,
        defines: &str,
    ) -> Result<Arc<Program>, Diagnostics> {
        let mut picture = format!("P6 {} {} 255\n", self.0[0].len(), self.0.len()).into_bytes();
        for &tile in self.0.iter().flatten() {
            picture.extend(&Map::colour(tile).to_be_bytes()[1..]);
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.ppm");
        std::fs::write(&path, picture).unwrap();
        let options = BuildOptions { map: Some(path), ..crate::rom::options(variant, defines) };
        symphony_tests::load(crate::rom::FOLDER, &options).map(Arc::new)
    }

    fn colour(tile: u8) -> u32 {
        match tile {
            b'_' => colour::EMPTY,
            b'#' => colour::WALL,
            b'.' => colour::DOT,
            b'o' => colour::ENERGIZER,
            b'H' => colour::HOUSE,
            b'-' => colour::DOOR,
            b'P' => colour::START,
            b'G' => colour::GHOST_START,
            b's' => colour::SLOW,
            b'N' => colour::NO_UP,
            b'n' => colour::NO_UP_DOT,
            b'F' => colour::FRUIT,
            _ => panic!("no tile is written {}", tile as char),
        }
    }
}

impl std::fmt::Display for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row)))
    }
}
