//! Breakout: its rules, its picture, and what every ROM promises.

mod promises;
mod rules;

use symphony_tests::{Game, Key, rom};

const BUDGET: u64 = 4000;
const PIXEL: i32 = 256;

/// A game whose ball lies on the paddle, on a machine that the key file sets up.
fn ready(setup: &str) -> Game {
    let mut game = Game::boot_with(rom("breakout", None), setup);
    game.skip_waiting(true);
    game.tap(Key::Enter);
    game.run_to("serve.hold");
    game
}

/// A field of a variable that is a `Box`.
fn field(game: &Game, variable: &str, name: &str) -> i32 {
    game.get_field(variable, 0, &format!("Box.{name}")).cast_signed()
}

fn set_field(game: &mut Game, variable: &str, name: &str, value: i32) {
    game.set_field(variable, 0, &format!("Box.{name}"), value.cast_unsigned());
}

/// Every frame since power-on, the first second's too, is within the budget and does not flicker.
fn assert_smooth(game: &Game) {
    game.assert_smooth(BUDGET - 1);
    assert!(game.frames().iter().all(|frame| frame.cycles < BUDGET));
}
