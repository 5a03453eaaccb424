//! Reading the screen: finding words and sprites on it, and painting what it should show.

use std::collections::BTreeSet;

use symphony_machine::Width;
use symphony_tests::Game;
use symphony_tests::pacman::{cell_address, pixel, tile_at};

use crate::rom::Rom;

type Point = (i32, i32);

const WALL: u8 = 1;
const HOUSE: u8 = 4;
const DOOR: u8 = 5;

/// Pixels as RRRGGGBB.
#[derive(Clone, PartialEq, Eq)]
pub struct Bitmap {
    width: i32,
    pixels: Vec<u8>,
}

impl Bitmap {
    pub fn screen(game: &Game) -> Bitmap {
        Bitmap::page(game, game.machine().screen().start())
    }

    /// A screenful of memory.
    pub fn page(game: &Game, start: u32) -> Bitmap {
        let (screen, memory) = (game.machine().screen(), game.machine().memory());
        let pixels = memory.read(start, screen.byte_count() as usize);
        Bitmap { width: screen.size().0 as i32, pixels }
    }

    /// One of the `count` frames of a sheet.
    pub fn sprite(game: &Game, sheet: &str, index: u32, count: u32) -> Bitmap {
        let [start, end, width] =
            ["", "_end", "_width"].map(|suffix| game.address(&format!("sprite_{sheet}{suffix}")));
        let size = (end - start) / count;
        let pixels = game.machine().memory().read(start + index * size, size as usize);
        Bitmap { width: width as i32, pixels }
    }

    pub fn part(&self, (left, top): Point, width: i32, height: i32) -> Bitmap {
        let points = (0..height).flat_map(|y| (0..width).map(move |x| (left + x, top + y)));
        Bitmap { width, pixels: points.map(|point| self.get(point)).collect() }
    }

    pub fn tinted(mut self, tint: u8) -> Bitmap {
        self.pixels.iter_mut().for_each(|pixel| *pixel &= tint);
        self
    }

    pub fn get(&self, (x, y): Point) -> u8 {
        let is_inside = (0..self.width).contains(&x) && (0..self.height()).contains(&y);
        if is_inside { self.pixels[(y * self.width + x) as usize] } else { 0 }
    }

    pub fn count(&self, colour: u8) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == colour).count()
    }

    /// Whether all of a sprite but its black is here, with its top left corner at a point.
    pub fn has_at(&self, sprite: &Bitmap, (left, top): Point) -> bool {
        sprite.lit().all(|((x, y), colour)| self.get((left + x, top + y)) == colour)
    }

    pub fn has(&self, sprite: &Bitmap) -> bool {
        let ((x, y), colour) = sprite.lit().next().unwrap();
        self.lit().any(|(at, found)| found == colour && self.has_at(sprite, (at.0 - x, at.1 - y)))
    }

    fn height(&self) -> i32 {
        self.pixels.len() as i32 / self.width
    }

    fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.height()).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    fn lit(&self) -> impl Iterator<Item = (Point, u8)> {
        self.points().zip(self.pixels.iter().copied()).filter(|&(_, colour)| colour != 0)
    }

    fn paint(&mut self, sprite: &Bitmap, (left, top): Point, tint: u8) {
        for ((x, y), colour) in sprite.lit() {
            self.pixels[((top + y) * self.width + left + x) as usize] = colour & tint;
        }
    }
}

/// Whether these words are anywhere on the screen, in any colour, on black.
pub fn shows(game: &Game, words: &str) -> bool {
    find(game, words).is_some()
}

/// Their top left corner, if so.
pub fn find(game: &Game, words: &str) -> Option<Point> {
    let glyph = |letter| Bitmap::sprite(game, "font", u32::from(letter - b' '), 64);
    let glyphs: Vec<Bitmap> = words.bytes().map(glyph).collect();
    let screen = Bitmap::screen(game);
    let ((first_x, first_y), _) = glyphs[0].lit().next().unwrap();
    screen.lit().map(|((x, y), _)| (x - first_x, y - first_y)).find(|&(start, top)| {
        (0..).zip(&glyphs).all(|(index, glyph)| {
            let left = start + index * glyph.width;
            // A glyph's last row and column are only spacing.
            let mut inked =
                glyph.points().filter(|p| p.0 < glyph.width - 1 && p.1 < glyph.height() - 1);
            inked.all(|(x, y)| (screen.get((left + x, top + y)) != 0) == (glyph.get((x, y)) != 0))
        })
    })
}

/// Where a position is on the screen.
pub fn screen_point(game: &Game, position: u32) -> Point {
    let (x, y) = pixel(position);
    let margin = game.value("MARGIN") * game.value("TILE");
    (x + (game.value("MAZE_LEFT") - margin) as i32, y + (game.value("MAZE_TOP") - margin) as i32)
}

/// The maze's walls, door and small dots, as memory has them.
fn expected_maze(game: &Game) -> Bitmap {
    let [columns, rows, size] = ["map_width", "map_height", "TILE"].map(|n| game.value(n) as i32);
    let tiles = game.machine().memory().read(game.address("map"), (columns * rows) as usize);
    let map = Bitmap { width: columns, pixels: tiles };
    let mut maze =
        Bitmap { width: columns * size, pixels: vec![0; (columns * rows * size * size) as usize] };
    let walls: Vec<Bitmap> =
        (0..20).map(|index| Bitmap::sprite(game, "walls", index, 20)).collect();
    let [dot, door] = [0, 2].map(|index| Bitmap::sprite(game, "dots", index, 3));
    let tint = game.value("WALL_COLOUR") as u8;
    let inside = inside(game, &map);
    let is_outside = |tile: Point| {
        size < game.value("sprite_pacman_width") as i32 - 1
            && !matches!(map.get(tile), WALL | HOUSE | DOOR)
            && !inside.contains(&tile)
    };
    // The outer line: at each point where walls and the outside meet, and nothing else does.
    for (x, y) in (0..=rows).flat_map(|y| (0..=columns).map(move |x| (x, y))) {
        let round = [(x, y), (x - 1, y), (x - 1, y - 1), (x, y - 1)];
        let frames: &[usize] = match round.map(|tile| u8::from(is_outside(tile))) {
            _ if round.iter().any(|tile| inside.contains(tile)) => &[],
            [1, 0, 0, 0] => &[3],
            [0, 1, 0, 0] => &[6],
            [0, 0, 1, 0] => &[12],
            [0, 0, 0, 1] => &[9],
            [1, 1, 0, 0] => &[7],
            [0, 1, 1, 0] => &[14],
            [0, 0, 1, 1] => &[13],
            [1, 0, 0, 1] => &[11],
            [0, 1, 1, 1] => &[16],
            [1, 0, 1, 1] => &[17],
            [1, 1, 0, 1] => &[18],
            [1, 1, 1, 0] => &[19],
            [0, 1, 0, 1] => &[16, 18],
            [1, 0, 1, 0] => &[17, 19],
            _ => &[],
        };
        for &frame in frames {
            maze.paint(&walls[frame], (x * size - size / 2, y * size - size / 2), tint);
        }
    }
    for tile @ (x, y) in map.points() {
        let corner = (x * size, y * size);
        if map.get(tile) == WALL {
            let is_joined = |(dx, dy): Point| {
                let tile = (x + dx, y + dy);
                matches!(map.get(tile), WALL | DOOR) || is_outside(tile)
            };
            let sides = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(is_joined);
            let shape: usize = (0..4).map(|side| usize::from(sides[side]) << side).sum();
            maze.paint(&walls[shape], corner, tint);
            for (side, diagonal) in [(1, 1), (-1, 1), (-1, -1), (1, -1)].into_iter().enumerate() {
                if sides[side] && sides[(side + 1) % 4] && !is_joined(diagonal) {
                    maze.paint(&walls[16 + side], corner, tint);
                }
            }
        } else if map.get(tile) == DOOR {
            maze.paint(&door, corner, 0xFF);
        } else if food(game, tile) == game.address("FOOD_DOT") {
            maze.paint(&dot, corner, 0xFF);
        }
    }
    maze
}

/// The tiles that can be reached from the start, and the first tile of each tunnel.
fn inside(game: &Game, map: &Bitmap) -> BTreeSet<Point> {
    let is_open = |tile| !matches!(map.get(tile), WALL | HOUSE | DOOR);
    let start = game.get("start_point");
    let (mut inside, mut todo) = (BTreeSet::new(), vec![tile_at(game, start)]);
    while let Some((x, y)) = todo.pop() {
        for next in [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)] {
            let wrapped = (next.0.rem_euclid(map.width), next.1.rem_euclid(map.height()));
            if is_open(wrapped) && inside.insert(next) {
                todo.push(wrapped);
            }
        }
    }
    inside
}

fn food(game: &Game, tile: Point) -> u32 {
    game.machine().memory().load(cell_address(game, tile) + game.address("Cell.food"), Width::Byte)
}

/// Asserts that the maze on the screen is the one in memory, wherever no actor, fruit or blinking
/// energizer is.
pub fn assert_maze_is_shown(game: &Game) {
    let (screen, maze) = (Bitmap::screen(game), expected_maze(game));
    let [left, top, size] = ["MAZE_LEFT", "MAZE_TOP", "TILE"].map(|name| game.value(name) as i32);
    let ghosts = game.ghost_positions().into_iter();
    let mut covers: Vec<u32> =
        ghosts.chain([game.get_field("pacman", 0, "Actor.position")]).collect();
    if game.value("SNACKMAN") == 0 && game.get("fruit_ticks") + game.get("fruit_value_frames") > 0 {
        covers.push(game.get("fruit_point"));
    }
    let covers: Vec<Point> = covers.into_iter().map(|at| screen_point(game, at)).collect();
    let reach_y = game.value("sprite_pacman_width") as i32 / 2;
    let reach_x = game.value("sprite_points_width") as i32 / 2;
    // A one-line HUD may reach into the maze's first rows of pixels.
    let hud_rows = game.value("GLYPH_ROWS") as i32;
    for (x, y) in maze.points() {
        let at = (left + x, top + y);
        let is_right = screen.get(at) == maze.get((x, y))
            || at.1 < hud_rows
            || covers
                .iter()
                .any(|c| (c.0 - at.0).abs() <= reach_x && (c.1 - at.1).abs() <= reach_y)
            || food(game, (x / size, y / size)) == game.address("FOOD_ENERGIZER");
        assert!(
            is_right,
            "the pixel {at:?} is {:#04x}, not {:#04x}",
            screen.get(at),
            maze.get((x, y))
        );
    }
}
