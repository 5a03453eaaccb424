use std::time::Duration;

use symphony_isa::{Isa, assemble};
use symphony_tests::{Game, Key, Script, rom};

use crate::{PIXEL, assert_smooth, field, ready};

#[test]
fn it_is_short_and_its_text_is_small_ascii_in_the_sixty_forms() {
    assert!(include_str!("../../asm/breakout/main.asm").lines().count() < 300);
    let program = rom("breakout", None);
    assert!(program.text.is_ascii() && program.text.len() <= 450_000);
    assert!(program.instruction_count() <= 8000 && program.warnings.is_empty());
    let assembly = assemble(Isa::io_level(), "breakout", program.text.as_bytes()).unwrap();
    assert_eq!(assembly.bytes, program.bytes);
}

/// The pixels that a gem falls in half a second, which is one a frame.
fn fall(game: &mut Game) -> i32 {
    let before = field(game, "gem", "y");
    game.run_seconds(0.5);
    (field(game, "gem", "y") - before) / PIXEL
}

#[test]
fn the_clock_sets_the_pace_even_if_it_leaps() {
    for (setup, leap) in [("hz 250k", 0.0), ("hz 10M", 0.0), ("", 3600.0), ("", 1.5), ("", -0.5)] {
        let mut game = ready(setup);
        game.leap(leap);
        let frames = fall(&mut game);
        assert!((29..=32).contains(&frames), "{setup} {leap}: {frames}");
    }
}

#[test]
fn arrows_start_and_steer_in_both_keyboard_modes() {
    for setup in ["keyboard localized", "keyboard positional"] {
        for key in [Key::Enter, Key::Left, Key::Right, Key::Up, Key::Down] {
            let mut game = Game::boot_with(rom("breakout", None), setup);
            game.skip_waiting(true);
            game.run_frames(120);
            assert_eq!(game.get("level"), 0);
            game.tap(key);
            game.run_to("serve.hold");
        }
        let mut game = ready(setup);
        for (key, x) in [(Key::Left, 16), (Key::Right, 200), (Key::A, 16), (Key::D, 200)] {
            game.press(key);
            game.run_frames(60);
            game.release(key);
            assert_eq!(field(&game, "paddle", "x"), x * PIXEL, "{setup} {key}");
        }
        game.tap(Key::Up);
        game.run_to("move_ball");
    }
}

#[test]
fn random_keys_keep_it_smooth_and_it_sends_only_tones_and_stores_nothing() {
    let script = Script::random_keys(5, Duration::from_secs(60));
    let mut game = Game::power_on(rom("breakout", None), &script);
    game.run_seconds(60.0);
    assert_smooth(&game);
    assert!(game.outputs().len() > 30 && game.outputs().iter().all(|value| value >> 16 != 0));
    assert!(game.machine().persistent().to_bytes().is_empty());
}
