//! What every ROM promises, for each of the three.

use symphony_isa::{Isa, assemble};
use symphony_tests::{Game, Key, rom};

use crate::board::{ARROWS, Board, assert_near, pixels, step_time};

/// Each game, with its first step time in milliseconds.
const GAMES: [(&str, f64); 3] = [("snekorama", 100.0), ("psnake", 166.7), ("snake2", 656.0)];

/// A game with its snake going right, on a machine that the key file sets up.
fn under_way(name: &str, setup: &str) -> Game {
    let mut game = Game::boot_with(rom(name, None), setup);
    game.run_frames(22);
    if name == "snekorama" {
        game.cells_of("BRICK").into_iter().for_each(|cell| game.put(cell, "EMPTY"));
    }
    game.step_after(&[Key::Right]);
    game
}

#[test]
fn the_text_is_small_ascii_in_the_sixty_forms() {
    for (name, _) in GAMES {
        let program = rom(name, None);
        let text = &program.text;
        assert!(text.is_ascii() && text.len() <= 400_000, "{name}");
        let code = text.lines().map(|line| line.split(';').next().unwrap().trim());
        let instructions =
            code.filter(|line| line.starts_with(char::is_lowercase) && !line.ends_with(':'));
        assert!((300..=7_000).contains(&instructions.count()), "{name}");
        assert_eq!(
            assemble(Isa::io_level(), name, text.as_bytes()).unwrap().bytes,
            program.bytes,
            "{name}"
        );
    }
}

#[test]
fn the_screen_is_black_at_once_instead_of_showing_the_program() {
    for name in ["psnake", "snekorama", "snake2"] {
        let mut game = Game::boot(name, None);
        game.machine_mut().run(16);
        let picture = game.picture();
        let all = pixels(&game, (0, 0), (picture.width, picture.height));
        assert!(all.iter().all(|&pixel| pixel == [0; 3]), "{name}");
    }
}

#[test]
fn the_pace_is_the_same_on_a_fast_cpu() {
    for (name, step_ms) in GAMES {
        for setup in ["hz 1M", "hz 10M"] {
            assert_near(step_time(&mut under_way(name, setup), 3), step_ms, 0.5);
        }
    }
}

#[test]
fn a_slow_cpu_is_only_slower() {
    for (name, step_ms) in GAMES {
        let mut game = under_way(name, "hz 10k");
        let (x, y) = game.head();
        assert!(step_time(&mut game, 2) >= step_ms - 20.0, "{name}");
        game.step_after(&[Key::Down]);
        assert_eq!(game.head(), (x + 3, y + 1), "{name}");
    }
}

#[test]
fn a_leap_of_the_clock_neither_stalls_nor_races() {
    for (name, step_ms) in GAMES {
        for seconds in [3600.0, 1.5, -0.5, -3600.0] {
            let mut game = under_way(name, "");
            let before = game.step();
            game.leap(seconds);
            assert_near(game.step() - before, step_ms, 35.0);
            assert_near(step_time(&mut game, 2), step_ms, 1.0);
        }
    }
}

#[test]
fn arrows_start_and_steer_in_both_keyboard_modes() {
    let wasd = [Key::D, Key::S, Key::A, Key::W];
    for (name, _) in GAMES {
        for (setup, keys) in [("", ARROWS), ("", wasd), ("keyboard positional", ARROWS)] {
            for key in keys {
                let mut game = Game::boot_with(rom(name, None), setup);
                game.skip_waiting(true);
                game.step_after(&[key]);
                assert!(game.get("snake_length") > 0, "{name} {setup} {key}");
            }
            let mut game = under_way(name, setup);
            let (x, y) = game.head();
            game.step_after(&[keys[3]]);
            game.step_after(&[keys[2]]);
            assert_eq!(game.head(), (x - 1, y - 1), "{name} {setup}");
        }
    }
}

#[test]
fn any_keys_at_all_keep_it_smooth_and_within_its_persistent_area() {
    let areas = [0..0, 0x5C60..0x5C70, 0x5D00..0x5D70];
    for ((name, _), area) in GAMES.into_iter().zip(areas) {
        let mut game = Game::boot(name, None);
        game.run_seconds(1.0);
        game.skip_waiting(true);
        let common = [&ARROWS[..], &[Key::Enter, Key::Backspace, Key::Space, Key::Q]].concat();
        let rare: Vec<Key> = Key::ALL.iter().copied().filter(|&key| key != Key::Escape).collect();
        let mut seed = 1_u32;
        for _ in 0..2_000 {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let keys = if seed >> 30 == 0 { &rare } else { &common };
            game.tap(keys[(seed >> 16) as usize % keys.len()]);
            game.run_frames(u64::from(seed >> 8) % 40);
        }
        game.assert_smooth(8_000);
        let stored = game.machine().persistent().to_bytes();
        let written: Vec<usize> =
            (0..stored.len()).filter(|&address| stored[address] != 0).collect();
        assert!(written.iter().all(|address| area.contains(address)), "{name}");
        assert_eq!(written.is_empty(), area.is_empty(), "{name}");
        assert!(game.outputs().iter().all(|value| value >> 16 != 0), "{name} sends only tones");
    }
}
