//! The rules in plain Rust, to follow the ROM where no recording goes: up to a full board.

use std::collections::VecDeque;

use symphony_tests::{Game, Key};

use super::{is_on, settle, start};
use crate::board::{Board, Cell, neighbour, tour};

const SIZE: Cell = (20, 9);

#[derive(Debug, PartialEq)]
struct Model {
    snake: VecDeque<Cell>,
    owed: u32,
    food: Option<Cell>,
    counted: u32,
    /// Its left cell, its countdown and its creature.
    bonus: Option<(Cell, u32, u32)>,
    score: u32,
    random: u32,
}

/// How often the 100 tries ran out.
#[derive(Default)]
struct Failures {
    food: u32,
    bonus: u32,
}

impl Model {
    fn of(game: &Game) -> Model {
        Model {
            snake: game.snake().into(),
            owed: game.get("growth_owed"),
            food: game.cell("food"),
            counted: game.get("foods_counted"),
            bonus: game
                .cell("bonus")
                .map(|cell| (cell, game.get("bonus_left"), game.get("bonus_creature"))),
            score: game.get("score"),
            random: game.get("phone_random"),
        }
    }

    fn draw(&mut self, modulus: u32) -> u32 {
        self.random = (self.random * 25183 + 13859) % 65521;
        self.random % modulus
    }

    fn try_cells(&mut self, width: u32, is_fit: impl Fn(&Model, Cell) -> bool) -> Option<Cell> {
        (0..100)
            .find_map(|_| Some((self.draw(width), self.draw(9))).filter(|&cell| is_fit(self, cell)))
    }

    fn is_bonus(&self, cell: Cell) -> bool {
        self.bonus.is_some_and(|((x, y), ..)| cell == (x, y) || cell == (x + 1, y))
    }

    fn place_food(&mut self, failures: &mut Failures) {
        self.food = self.try_cells(20, |model, (x, y)| {
            let in_line =
                |((left, row), ..): (Cell, u32, u32)| y == row || x == left || x == left + 1;
            !model.snake.contains(&(x, y)) && !model.bonus.is_some_and(in_line)
        });
        if self.food.is_none() {
            failures.food += 1;
            let free = (0..180).map(|n| (n % 20, n / 20)).filter(|cell| !self.snake.contains(cell));
            self.food = free.min_by_key(|&cell| self.is_bonus(cell));
        }
    }

    fn place_bonus(&mut self, failures: &mut Failures) {
        self.draw(1);
        let found = self.try_cells(19, |model, (left, y)| {
            let is_fit = |x| {
                !model.snake.contains(&(x, y))
                    && model.food.is_none_or(|food| food.0 != x && food.1 != y)
            };
            is_fit(left) && is_fit(left + 1)
        });
        let creature = self.draw(6);
        failures.bonus += u32::from(found.is_none());
        self.bonus = found.map(|cell| (cell, 20, creature));
    }

    fn step(&mut self, arrow: Key, level: u32, failures: &mut Failures) {
        let head = neighbour(*self.snake.back().unwrap(), arrow, SIZE);
        match self.owed {
            0 => drop(self.snake.pop_front()),
            _ => self.owed -= 1,
        }
        self.snake.push_back(head);
        if let Some((cell, countdown, creature)) = self.bonus {
            let is_eaten = self.is_bonus(head);
            self.score += if is_eaten { 5 * level + 5 + 2 * countdown } else { 0 };
            self.bonus = (!is_eaten && countdown > 1).then_some((cell, countdown - 1, creature));
        }
        if self.food == Some(head) {
            self.score += level;
            self.owed += 1;
            self.place_food(failures);
            if self.bonus.is_none() {
                self.counted = (self.counted + 1) % 5;
                if self.counted == 0 {
                    self.place_bonus(failures);
                }
            }
        }
    }
}

#[test]
fn the_rom_follows_the_rules_until_the_board_is_full() {
    let mut game = start(9, 0, false);
    game.skip_waiting(true);
    let (mut model, mut failures) = (Model::of(&game), Failures::default());
    while model.food.is_some() {
        let arrow = tour(game.head(), SIZE);
        game.tap(arrow);
        game.run_frames(2);
        settle(&mut game);
        game.set("screen_left_ms", 1);
        game.step();
        model.step(arrow, 9, &mut failures);
        assert_eq!(Model::of(&game), model);
    }
    assert_eq!(model.snake.len(), 180);
    assert!(failures.food > 0 && failures.bonus > 0, "both fallbacks must have been tried");
    assert!(is_on(&game, "blink_screen"), "a full board ends the game");
    game.assert_smooth(8_000);
}

#[test]
fn the_costliest_step_fits_a_frame() {
    // The only room left is the very last cell, so all 200 tries fail.
    let mut game = start(9, 0, false);
    game.cells_of("EMPTY").into_iter().for_each(|cell| game.put(cell, "WALL"));
    game.put((12, 4), "EMPTY");
    game.put((19, 8), "EMPTY");
    game.set("growth_owed", 1);
    game.set("foods_counted", 4);
    game.set_cell("food", (12, 4));
    game.run_to("step");
    game.take_frames();
    game.run_frames(1);
    assert_eq!((game.cell("food"), game.cell("bonus")), (Some((19, 8)), None));
    let cycles = game.frames()[0].cycles;
    assert!((8_000..=11_500).contains(&cycles), "{cycles}");
}
