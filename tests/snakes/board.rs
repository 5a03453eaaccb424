//! Reads and arranges the board and the snake that all three games share.

use symphony_machine::{Rgb, Width};
use symphony_tests::{Game, Key};

/// A column and a row.
pub type Cell = (u32, u32);

/// The arrows, in the order in which the ROMs number directions.
pub const ARROWS: [Key; 4] = [Key::Right, Key::Down, Key::Left, Key::Up];

/// The next cell in a direction, wrapping on a board of the given size.
pub fn neighbour((x, y): Cell, arrow: Key, (width, height): Cell) -> Cell {
    match arrow {
        Key::Right => ((x + 1) % width, y),
        Key::Left => ((x + width - 1) % width, y),
        Key::Down => (x, (y + 1) % height),
        _ => (x, (y + height - 1) % height),
    }
}

/// The way on from a cell along a closed path through every cell of a board of even width: down and
/// up the columns, and back along the top row.
pub fn tour((x, y): Cell, (width, height): Cell) -> Key {
    match (x, y) {
        (0, 0) => Key::Down,
        (_, 0) => Key::Left,
        _ if x % 2 == 0 && y < height - 1 => Key::Down,
        _ if x % 2 == 1 && (y > 1 || x == width - 1) => Key::Up,
        _ => Key::Right,
    }
}

pub trait Board {
    /// A variable that holds a cell, unless it holds none.
    fn cell(&self, variable: &str) -> Option<Cell>;
    fn set_cell(&mut self, variable: &str, cell: Cell);
    fn size(&self) -> Cell;
    fn head(&self) -> Cell;
    fn value_at(&self, cell: Cell) -> u32;
    /// The cells that hold a constant's value, in reading order.
    fn cells_of(&self, constant: &str) -> Vec<Cell>;
    /// Writes a constant's value in a cell, and keeps the counts of empty cells.
    fn put(&mut self, cell: Cell, constant: &str);
    /// The snake, from tail to head.
    fn snake(&self) -> Vec<Cell>;
    /// Runs through the next step, and returns when it began, in milliseconds.
    fn step(&mut self) -> f64;
    /// Taps the keys, and steps.
    fn step_after(&mut self, keys: &[Key]);
    /// The tones since the last call, as hertz and milliseconds.
    fn sounds(&mut self) -> Vec<(u16, u16)>;
    fn now_ms(&self) -> f64;
}

impl Board for Game {
    fn cell(&self, variable: &str) -> Option<Cell> {
        let number = self.get(variable);
        (number != 0xFFFF).then_some((number & 0xFF, number >> 8))
    }

    fn set_cell(&mut self, variable: &str, (x, y): Cell) {
        self.set(variable, y << 8 | x);
    }

    fn size(&self) -> Cell {
        (self.get("board_width"), self.get("board_height"))
    }

    fn head(&self) -> Cell {
        self.cell("snake_head").unwrap()
    }

    fn value_at(&self, (x, y): Cell) -> u32 {
        self.machine().memory().load(self.address("board") + (y << 8 | x), Width::Byte)
    }

    fn cells_of(&self, constant: &str) -> Vec<Cell> {
        let ((width, height), value) = (self.size(), self.address(constant));
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        cells.filter(|&cell| self.value_at(cell) == value).collect()
    }

    fn put(&mut self, (x, y): Cell, constant: &str) {
        let (address, value) = (self.address("board") + (y << 8 | x), self.address(constant));
        let (lost, gained) = (u32::from(self.value_at((x, y)) == 0), u32::from(value == 0));
        self.machine_mut().memory_mut().store(address, Width::Byte, value);
        self.set("board_empty_count", self.get("board_empty_count") + gained - lost);
        self.set_at("board_empty_in_row", y, self.get_at("board_empty_in_row", y) + gained - lost);
    }

    fn snake(&self) -> Vec<Cell> {
        let size = self.size();
        let onward =
            |&cell: &Cell| Some(neighbour(cell, ARROWS[self.value_at(cell) as usize % 4], size));
        let cells = std::iter::successors(self.cell("snake_tail"), onward);
        let snake: Vec<Cell> = cells.take(self.get("snake_length") as usize).collect();
        assert_eq!(snake.last(), Some(&self.head()), "the body must lead to the head");
        snake
    }

    fn step(&mut self) -> f64 {
        self.run_to("step");
        let began = self.now_ms();
        self.run_frames(1);
        began
    }

    fn step_after(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.tap(key));
        self.step();
    }

    fn sounds(&mut self) -> Vec<(u16, u16)> {
        self.take_tones().iter().map(|(_, tone)| (tone.hertz, tone.milliseconds)).collect()
    }

    fn now_ms(&self) -> f64 {
        self.elapsed().as_secs_f64() * 1000.0
    }
}

/// The mean time between the next few steps, in milliseconds.
pub fn step_time(game: &mut Game, steps: u32) -> f64 {
    let first = game.step();
    let last = (0..steps).map(|_| game.step()).fold(first, f64::max);
    (last - first) / f64::from(steps)
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

/// A rectangle of the screen, row by row.
pub fn pixels(game: &Game, (left, top): Cell, (width, height): Cell) -> Vec<Rgb> {
    let picture = game.picture();
    let places = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)));
    places.map(|(x, y)| picture.pixel(x, y)).collect()
}
