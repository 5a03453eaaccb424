//! The keys, in both keyboard modes.

use symphony_tests::pacman::ARROWS;
use symphony_tests::{Game, Key};

use crate::rom::{self, Rom, VARIANTS};
use crate::screen::{assert_maze_is_shown, shows};

const MODES: [&str; 2] = ["localized", "positional"];

fn boot(variant: Option<&str>, mode: &str) -> Game {
    rom::boot_with(rom::program(variant), &format!("keyboard {mode}"))
}

#[test]
fn any_arrow_or_enter_starts_a_game() {
    for (variant, mode) in
        VARIANTS.into_iter().flat_map(|variant| MODES.map(|mode| (variant, mode)))
    {
        for key in ARROWS.into_iter().chain([Key::Enter, Key::Space, Key::Digit1, Key::Digit2]) {
            let mut game = boot(variant, mode);
            game.tap(key);
            game.run_frames(1);
            assert!(game.is_in("NEW_GAME") && game.get("attracting") == 0, "{key:?}, {mode}");
            game.tap(Key::Left);
            game.run_frames(2);
            assert_eq!(game.get("two_players") != 0, key == Key::Digit2);
        }
    }
}

#[test]
fn a_first_key_that_could_be_s_or_2_starts_the_game_that_was_meant() {
    // The mode, the first key, any that follows, and whose turn it is after the first life.
    let cases = [
        ("positional", Key::S, None, 0),
        ("positional", Key::S, Some(Key::W), 0),
        ("positional", Key::W, None, 0),
        ("positional", Key::Digit2, None, 1),
        ("localized", Key::Digit2, Some(Key::Up), 1),
        ("localized", Key::Digit2, Some(Key::W), 1),
    ];
    for case @ (mode, first, next, player) in cases {
        let mut game = boot(Some("mini"), mode);
        game.tap(first);
        game.await_phase("PLAY");
        assert_eq!(game.get("attracting"), 0, "{case:?}");
        assert!(player == 1 || game.get("two_players") == 0, "{case:?}");
        next.into_iter().for_each(|key| game.tap(key));
        game.await_phase("DEATH");
        game.await_phase("PLAY");
        assert_eq!([game.player("number"), game.get("two_players")], [player; 2], "{case:?}");
        assert_maze_is_shown(&game);
    }
}

#[test]
fn arrows_steer_and_so_do_wasd() {
    for mode in MODES {
        let mut game = boot(None, mode);
        game.tap(Key::Enter);
        game.await_phase("PLAY");
        for keys in [ARROWS, [Key::D, Key::S, Key::A, Key::W]] {
            for (way, key) in (0..).zip(keys) {
                game.tap(key);
                game.run_frames(1);
                assert_eq!(game.get("steering"), way, "{key:?}, {mode}");
            }
        }
    }
}

#[test]
fn other_keys_do_nothing_in_play() {
    let used = [Key::W, Key::A, Key::S, Key::D, Key::P, Key::Space, Key::Escape];
    for mode in MODES {
        let mut game = boot(None, mode);
        game.tap(Key::Enter);
        game.await_phase("PLAY");
        for &key in Key::ALL.iter().filter(|key| !used.contains(key) && !ARROWS.contains(key)) {
            game.tap(key);
            game.run_frames(2);
            assert!(game.is_in("PLAY") && game.get("steering") == 2, "{key:?}, {mode}");
        }
    }
}

#[test]
fn a_pause_changes_nothing_but_the_time() {
    let state = |game: &Game| ["pacman", "ghosts", "player"].map(|name| game.bytes(name));
    let keys =
        [(Key::P, Key::P), (Key::Space, Key::Enter), (Key::P, Key::Left), (Key::P, Key::Space)];
    for (variant, (pause, resume)) in VARIANTS.into_iter().zip(keys.into_iter().cycle()) {
        for mode in MODES {
            let mut game = boot(variant, mode);
            game.tap(Key::Enter);
            game.await_phase("PLAY");
            game.run_frames(20);
            let before = state(&game);
            game.tap(pause);
            game.run_frames(200);
            assert!(game.is_in("PAUSED") && shows(&game, "PAUSED"), "{variant:?}, {mode}");
            game.take_tones();
            game.run_frames(200);
            assert_eq!((state(&game), game.take_tones()), (before, vec![]));
            game.tap(resume);
            game.await_phase("PLAY");
            game.run_frames(30);
            assert_maze_is_shown(&game);
            game.assert_within_budget();

            let mut unpaused = rom::playing(variant);
            unpaused.run_frames(20 + 1 + 30);
            assert_eq!(state(&game), state(&unpaused));
        }
    }
}

#[test]
fn t_opens_the_device_page_and_leaves_no_trace_on_the_game() {
    let with_self_test = VARIANTS.into_iter().filter(|&variant| variant != Some("level"));
    for (variant, mode) in with_self_test.zip(MODES.into_iter().cycle()) {
        let mut game = boot(variant, mode);
        game.run_frames(100);
        let title_width = game.picture().width;
        game.tap(Key::L);
        game.tap(Key::T);
        game.run_to("selftest_device_page");
        game.run_frames(60);
        assert_ne!(game.picture().width, title_width, "{variant:?}");
        game.tap(Key::Space);
        game.run_to("attract");
        game.run_frames(1);
        assert_eq!(game.picture().width, title_width, "{variant:?}");
        game.tap(Key::Enter);
        game.await_phase("PLAY");
        assert_maze_is_shown(&game);
    }
}
