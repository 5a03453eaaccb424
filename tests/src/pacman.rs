//! A player of PacMan, for any variant and map. It reads the ROM's memory and presses the arrows.

use std::collections::VecDeque;

use symphony_machine::Width;

use crate::{Game, Key};

/// The arrows, in the order of the ROM's ways.
pub const ARROWS: [Key; 4] = [Key::Right, Key::Down, Key::Left, Key::Up];

const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const UNREACHED: u32 = u32::MAX;
/// The most frames between two looks at the maze.
const REACTION_FRAMES: u32 = 5;
const PATIENCE_FRAMES: u32 = 300;
const SPELL_FRAMES: u32 = 45;
/// A frightened ghost counts as dangerous once fewer passes than this remain.
const SAFE_FRIGHT_PASSES: u32 = 50;

/// Heads for the best thing to eat that it can reach before a ghost does.
#[derive(Debug)]
pub struct Bot {
    /// Makes it play as if there were no ghosts.
    pub ignores_ghosts: bool,
    /// The address of each tile's cell, in reading order, which is also the order of addresses.
    cells: Vec<u32>,
    neighbours: Vec<[Option<usize>; 4]>,
    random: u64,
    last_cell: u32,
    frames_unseen: u32,
    dots_left: u32,
    /// Frames since `dots_left` changed.
    hunger: u32,
    is_reckless: bool,
}

impl Bot {
    /// A player for a game that has built its maze. The seed decides between equal choices.
    pub fn new(game: &Game, seed: u64) -> Bot {
        let [width, height] = ["map_width", "map_height"].map(|name| game.value(name) as i32);
        let tiles = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let cells: Vec<u32> = tiles().map(|tile| cell_address(game, tile)).collect();
        let offset = game.address("Cell.exits");
        let neighbours = tiles().zip(&cells).map(|((x, y), cell)| {
            let exits = game.machine().memory().load(cell + offset, Width::Byte);
            std::array::from_fn(|way| {
                let (dx, dy) = STEPS[way];
                let tile = (y + dy).rem_euclid(height) * width + (x + dx).rem_euclid(width);
                (exits >> way & 1 == 1).then_some(tile as usize)
            })
        });
        Bot {
            ignores_ghosts: false,
            neighbours: neighbours.collect(),
            cells,
            random: seed,
            last_cell: 0,
            frames_unseen: 0,
            dots_left: 0,
            hunger: 0,
            is_reckless: false,
        }
    }

    /// Plays a frame.
    pub fn play(&mut self, game: &mut Game) {
        if let Some(way) = self.choose(game) {
            game.tap(ARROWS[way]);
        }
        game.run_frames(1);
    }

    /// The index in [`ARROWS`] of a key to press now, if any.
    pub fn choose(&mut self, game: &Game) -> Option<usize> {
        let cell = game.get_field("pacman", 0, "Actor.cell");
        self.frames_unseen += 1;
        self.feel_hunger(game);
        if cell == self.last_cell && self.frames_unseen < REACTION_FRAMES {
            return None;
        }
        (self.last_cell, self.frames_unseen) = (cell, 0);
        if i64::from(game.get("phase")) != game.value("PHASE_PLAY") {
            return None;
        }
        let way = self.best_way(game, self.cells.binary_search(&cell).ok()?)?;
        (way as u32 != game.get("steering")).then_some(way)
    }

    /// The last dots may never be safe to go for, so a hungry bot has spells of taking its chance.
    fn feel_hunger(&mut self, game: &Game) {
        let dots_left = game.get_field("player", 0, "Player.dots_left");
        if dots_left != self.dots_left {
            (self.dots_left, self.hunger, self.is_reckless) = (dots_left, 0, false);
        }
        self.hunger += 1;
        if self.hunger > PATIENCE_FRAMES && self.hunger.is_multiple_of(SPELL_FRAMES) {
            self.is_reckless = self.draw_way() < 2;
        }
    }

    fn draw_way(&mut self) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.random >> 62) as usize
    }

    fn best_way(&mut self, game: &Game, here: usize) -> Option<usize> {
        let mut worth = self.food(game);
        let mut hunters = Vec::new();
        let is_fright_safe = game.get("fright_passes") > SAFE_FRIGHT_PASSES;
        let bodies = game.address("GHOST_WAITING")..=game.address("GHOST_ROAMING");
        for ghost in 0..game.address("GHOSTS") {
            let field = |name| game.get_field("ghosts", ghost, name);
            let Some(tile) = self.tile_near(field("Ghost.cell")) else { continue };
            if self.ignores_ghosts || self.is_reckless || !bodies.contains(&field("Ghost.state")) {
                continue;
            }
            if is_fright_safe && field("Ghost.frightened") != 0 {
                worth[tile] = 12;
            } else {
                hunters.push(tile);
            }
        }
        if let Some((tile, way)) = self.fruit(game) {
            if tile == here {
                return Some(way);
            }
            worth[tile] = 20;
        }

        let danger = self.flood(&hunters, 0, |_, _| true);
        let first = self.draw_way();
        let is_safe = |tile: usize, distance: u32| distance + 1 < danger[tile];
        let judge = |way: usize| {
            let next = self.neighbours[here][way]?;
            let reach = self.flood(&[next], 1, |tile, far| tile != here && is_safe(tile, far));
            let reached = || reach.iter().zip(&worth).filter(|&(&far, _)| far != UNREACHED);
            let prize = reached().map(|(far, worth)| 1000 * worth / far).max().unwrap_or(0);
            // A short cut-off stretch is a trap, if a ghost is near enough to close it.
            let room = if danger[here] > 10 { 0 } else { reached().count().min(12) };
            Some(((room, prize, danger[next]), way))
        };
        let judged = (0..4).filter_map(|turn| judge((first + turn) % 4));
        judged.max_by_key(|&(merit, _)| merit).map(|(_, way)| way)
    }

    /// 1 for each tile with food in it.
    fn food(&self, game: &Game) -> Vec<u32> {
        let (memory, offset) = (game.machine().memory(), game.address("Cell.food"));
        self.cells.iter().map(|cell| memory.load(cell + offset, Width::Byte).min(1)).collect()
    }

    /// The tile of a fruit that is showing, and the way to its very pixel from within that tile.
    fn fruit(&self, game: &Game) -> Option<(usize, usize)> {
        game.program().symbol("fruit_ticks").filter(|_| game.get("fruit_ticks") > 0)?;
        let point = game.get("fruit_point");
        let tile = self.cells.binary_search(&cell_address(game, tile_at(game, point))).ok()?;
        let (to, from) = (pixel(point), pixel(game.get_field("pacman", 0, "Actor.position")));
        let is_nearer = |(dx, dy): (i32, i32)| dx * (to.0 - from.0) + dy * (to.1 - from.1) > 0;
        let is_way = |&way: &usize| is_nearer(STEPS[way]) && self.neighbours[tile][way].is_some();
        Some((tile, (0..4).find(is_way).unwrap_or(game.get("steering") as usize)))
    }

    /// A cell's tile. A tunnel's unseen cells count as a tile at the edge, and the house as none.
    fn tile_near(&self, cell: u32) -> Option<usize> {
        let after = self.cells.partition_point(|&other| other < cell);
        let around = after.saturating_sub(1)..self.cells.len().min(after + 1);
        around.min_by_key(|&tile| self.cells[tile].abs_diff(cell)).filter(|_| cell != 0)
    }

    /// The distance to each tile from the nearest of `from`, going only where it `may`.
    fn flood(&self, from: &[usize], start: u32, may: impl Fn(usize, u32) -> bool) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.cells.len()];
        let mut queue: VecDeque<_> = from.iter().map(|&tile| (tile, start)).collect();
        while let Some((tile, distance)) = queue.pop_front() {
            if distances[tile] == UNREACHED && may(tile, distance) {
                distances[tile] = distance;
                queue.extend(self.neighbours[tile].iter().flatten().map(|&to| (to, distance + 1)));
            }
        }
        distances
    }
}

/// The address of the cell of a map's tile.
pub fn cell_address(game: &Game, (column, row): (i32, i32)) -> u32 {
    let [margin, width, size] = ["MARGIN", "GRID_WIDTH", "Cell.size"].map(|name| game.value(name));
    let index = (i64::from(row) + margin) * width + i64::from(column) + margin;
    (game.value("grid") + index * size) as u32
}

/// The map's tile under a position.
pub fn tile_at(game: &Game, position: u32) -> (i32, i32) {
    let (x, y) = pixel(position);
    let [tile, margin] = ["TILE", "MARGIN"].map(|name| game.value(name) as i32);
    (x / tile - margin, y / tile - margin)
}

/// A position's x and y.
pub fn pixel(position: u32) -> (i32, i32) {
    ((position >> 16) as i32, (position & 0xFFFF) as i32)
}
