//! Snake II.

mod ending;
mod lcd;
mod menus;
mod model;
mod recordings;
mod rules;

use symphony_tests::{Game, Key};

use crate::board::{ARROWS, Board, neighbour};

/// Taps keys one by one, and lets each take effect on the screen.
fn press(game: &mut Game, keys: &[Key]) {
    for &key in keys {
        game.tap(key);
        game.run_frames(3);
        settle(game);
    }
}

/// Runs until the picture is on show and the record is saved.
fn settle(game: &mut Game) {
    let jobs = ["picture_stale", "lcd_busy", "memory_stale"];
    game.run_frames_until(100, |game| jobs.iter().all(|job| game.get(job) == 0));
}

/// The menu of a phone that has just been switched on.
fn menu() -> Game {
    let mut game = Game::boot("snake2", None);
    press(&mut game, &[Key::Enter]);
    game
}

/// The first game after power-on, set up through the menus, before its first step.
fn start(level: u32, maze: u32, turn_queue: bool) -> Game {
    use Key::{Backspace, Down, Enter, Up};
    let mut game = menu();
    game.skip_waiting(true);
    press(&mut game, &[Down, Enter]);
    press(&mut game, &vec![Up; level as usize - 1]);
    press(&mut game, &[Enter, Down, Enter]);
    press(&mut game, &vec![Down; maze as usize]);
    press(&mut game, &[Enter]);
    game.run_to("return_to_menu");
    press(&mut game, &[Down, Down, Down]);
    if !turn_queue {
        press(&mut game, &[Enter, Down, Enter, Backspace]);
    }
    press(&mut game, &[Down, Enter]);
    game.skip_waiting(false);
    game
}

/// Moves the food to just ahead of the snake, and steps onto it.
fn feed(game: &mut Game) {
    let ahead = neighbour(game.head(), ARROWS[game.get("heading") as usize], game.size());
    game.set_cell("food", ahead);
    game.step();
}

/// Turns the snake into its own body, and returns the time of its death in milliseconds.
fn crash(game: &mut Game) -> f64 {
    [Key::Down, Key::Left, Key::Up].iter().for_each(|&key| game.step_after(&[key]));
    game.step()
}

/// Whether the screen is the one of this name in the source.
fn is_on(game: &Game, screen: &str) -> bool {
    game.get("this_screen") == game.address(screen)
}
