//! The screens around the game, and what the phone remembers.

use symphony_tests::Game;
use symphony_tests::Key::*;

use super::lcd::Lcd;
use super::{crash, feed, is_on, menu, press, settle, start};
use crate::board::{Board, assert_near};

/// How long the present screen stays, in milliseconds.
fn time_to(game: &mut Game, routine: &str) -> f64 {
    let since = game.now_ms();
    game.run_to(routine);
    let time = game.now_ms() - since;
    game.run_frames(1);
    settle(game);
    time
}

fn highlights(game: &Game, words: &str) -> bool {
    Lcd::read(game).highlights(words)
}

/// A game of level 9, paused after a turn and a meal.
fn paused() -> Game {
    let mut game = start(9, 2, true);
    game.step_after(&[Up]);
    feed(&mut game);
    game.step_after(&[Right]);
    press(&mut game, &[Enter]);
    game
}

#[test]
fn the_title_stays_for_2_7_seconds_unless_menu_skips_it() {
    let mut game = Game::boot("snake2", None);
    game.run_to("open_title");
    assert_near(time_to(&mut game, "open_menu"), 2700.0, 2.0);
    assert!(highlights(&game, "New game"));
    assert!(highlights(&menu(), "New game"));
}

#[test]
fn a_list_shows_three_rows_and_wraps_at_both_ends() {
    let mut game = menu();
    let lcd = Lcd::read(&game);
    assert!(lcd.says("Level") && lcd.says("Mazes") && lcd.says("Select") && !lcd.says("Top score"));
    let mut thumbs = Vec::new();
    for item in ["Level", "Mazes", "Top score", "Instructions", "Settings", "New game"] {
        thumbs.push((0..48).find(|&y| Lcd::read(&game).ink(83, y)).unwrap());
        press(&mut game, &[Down]);
        assert!(highlights(&game, item), "{item}");
    }
    assert!(thumbs.is_sorted_by(|a, b| a < b), "the scroll bar follows: {thumbs:?}");
    press(&mut game, &[Up]);
    assert!(highlights(&game, "Settings"));
}

#[test]
fn a_held_key_repeats_after_800_ms_and_then_every_500() {
    let mut game = menu();
    game.press(Down);
    let times = [(); 4].map(|()| {
        game.run_to("scroll_round");
        game.now_ms()
    });
    for (pair, gap) in times.windows(2).zip([800.0, 500.0, 500.0]) {
        assert_near(pair[1] - pair[0], gap, 2.0);
    }
    game.release(Down);
    game.run_seconds(2.0);
    assert!(highlights(&game, "Instructions"));
}

#[test]
fn the_level_stops_at_1_and_9_and_c_cancels() {
    let solid_bars =
        |game: &Game| (0..9).filter(|bar| Lcd::read(game).ink(9 + 8 * bar, 35)).count();
    let mut game = menu();
    press(&mut game, &[Down, Enter, Down]);
    assert_eq!(solid_bars(&game), 1);
    press(&mut game, &[Up; 10]);
    assert_eq!(solid_bars(&game), 9);
    press(&mut game, &[Backspace, Enter]);
    assert_eq!(solid_bars(&game), 1);
    press(&mut game, &[Up, Up, Up, Down, Enter]);
    assert!(highlights(&game, "Level") && game.get("level") == 3);
}

#[test]
fn mazes_open_on_the_present_one_and_a_tick_confirms() {
    let mut game = menu();
    press(&mut game, &[Down, Down, Enter]);
    assert!(highlights(&game, "No maze"));
    press(&mut game, &[Up, Backspace, Enter]);
    assert!(highlights(&game, "No maze"));
    press(&mut game, &[Up, Up]);
    game.tap(Enter);
    game.run_to("accept_maze");
    assert_near(time_to(&mut game, "return_to_menu"), 1500.0, 2.0);
    press(&mut game, &[Enter]);
    assert!(highlights(&game, "Maze 4"));
}

#[test]
fn the_top_score_is_animated_and_goes_after_six_seconds_or_a_key() {
    let mut game = menu();
    game.set("top_score", 471);
    press(&mut game, &[Down, Down, Down]);
    for key in [Enter, Backspace, Up, Down] {
        press(&mut game, &[Enter]);
        let first = Lcd::read(&game);
        game.run_seconds(0.5);
        assert!(first.says("471") && Lcd::read(&game) != first);
        press(&mut game, &[key]);
        assert!(highlights(&game, "Top score"));
    }
    game.tap(Enter);
    game.run_to("open_top_score");
    assert_near(time_to(&mut game, "return_to_menu"), 6000.0, 2.0);
}

#[test]
fn coins_fall_into_the_cup() {
    let mut game = menu();
    press(&mut game, &[Down, Down, Down, Enter]);
    let cup = Lcd::read(&game).area((4, 16), (24, 24));
    let mut tops = Vec::new();
    for _ in 0..9 {
        let lcd = Lcd::read(&game);
        tops.extend((0..16).find(|&y| lcd.area((10, y), (6, 1)).contains(&true)));
        assert!(lcd.area((4, 16), (24, 24)) == cup, "a coin must not show through the cup");
        game.run_seconds(0.15);
        super::settle(&mut game);
    }
    assert_eq!(tops, [0, 2, 4, 6, 8, 10, 12, 14, 0]);
}

#[test]
fn the_instructions_have_four_pages_that_wrap() {
    let mut game = menu();
    game.run_seconds(1.0);
    press(&mut game, &[Up, Up]);
    let pages = ["Eat to grow.", "* and #, Q and E.", "The sooner, the", "fast, and score"];
    for (key, page) in [(Enter, 0), (Enter, 1), (Down, 2), (Enter, 3), (Down, 0), (Up, 3), (Up, 2)]
    {
        press(&mut game, &[key]);
        assert!(Lcd::read(&game).says(pages[page]), "page {page}");
    }
    press(&mut game, &[Backspace]);
    assert!(highlights(&game, "Instructions"));
    game.assert_smooth(8_000);
}

#[test]
fn continue_shows_the_board_still_until_a_key() {
    for pause in [Enter, Backspace] {
        let mut game = start(9, 0, true);
        let board = Lcd::read(&game);
        press(&mut game, &[pause]);
        assert!(highlights(&game, "Continue"));
        press(&mut game, &[Enter]);
        game.run_seconds(1.0);
        assert!(Lcd::read(&game) == board);
        game.tap(Up);
        let resumed = game.now_ms();
        assert_near(game.step() - resumed, 88.0, 8.0);
        assert_eq!(game.head(), (11, 3));
    }
}

#[test]
fn another_level_or_any_maze_discards_a_paused_game() {
    let cases: &[(&[_], bool)] = &[
        (&[Down, Down, Enter, Enter], true),
        (&[Down, Down, Enter, Down, Backspace], true),
        (&[Down, Down, Enter, Down, Enter], false),
        (&[Down, Down, Down, Enter, Down, Backspace], true),
        (&[Down, Down, Down, Enter, Enter], false),
    ];
    for &(keys, is_kept) in cases {
        let mut game = paused();
        press(&mut game, keys);
        game.run_seconds(1.6);
        press(&mut game, &[Backspace, Enter, Enter]);
        assert!(highlights(&game, if is_kept { "Continue" } else { "New game" }), "{keys:?}");
    }
}

#[test]
fn the_backlight_is_on_in_menus_for_14_seconds_and_off_in_play() {
    let mut game = menu();
    let is_lit = |game: &Game| Lcd::read(game).is_lit();
    game.run_seconds(13.8);
    assert!(is_lit(&game));
    game.run_seconds(0.3);
    assert!(!is_lit(&game));
    press(&mut game, &[Digit5]);
    assert!(is_lit(&game));
    press(&mut game, &[Enter, Up]);
    assert!(is_on(&game, "play_screen") && !is_lit(&game));
}

#[test]
fn the_tones_setting_silences_everything() {
    let mut game = menu();
    game.skip_waiting(true);
    press(&mut game, &[Up, Enter, Enter, Backspace, Down, Enter]);
    feed(&mut game);
    crash(&mut game);
    game.run_to("open_menu");
    assert_eq!((game.get("top_score"), game.outputs()), (1, vec![]));
}

const REMEMBERED: [&str; 5] = ["level", "maze", "tones_on", "turn_queue", "top_score"];

#[test]
fn settings_and_the_top_score_survive_a_restart() {
    let mut game = start(7, 1, false);
    feed(&mut game);
    crash(&mut game);
    settle(&mut game);
    game.reset();
    press(&mut game, &[Enter]);
    assert_eq!(REMEMBERED.map(|name| game.get(name)), [7, 1, 1, 0, 7]);
    assert!(highlights(&game, "New game") && game.get("phone_random") == 1);
}

#[test]
fn a_paused_game_survives_a_restart() {
    let [kept, restarted] = [false, true].map(|restarts| {
        let mut game = start(9, 0, true);
        for key in [Up, Left, Up, Right, Right] {
            game.step_after(&[key]);
            feed(&mut game);
        }
        press(&mut game, &[Enter]);
        if restarts {
            game.reset();
            press(&mut game, &[Enter]);
        }
        press(&mut game, &[Enter]);
        let still = Lcd::read(&game);
        game.step_after(&[Digit5]);
        settle(&mut game);
        assert!(game.cell("bonus").is_some());
        (still, Lcd::read(&game), game.snake(), game.get("foods_counted"))
    });
    assert!(kept == restarted);
}

#[test]
fn a_record_with_any_word_changed_is_no_record() {
    let mut game = paused();
    for address in (0x5D00..0x5D70).step_by(4) {
        let word = game.machine().persistent().load(address);
        game.machine_mut().persistent_mut().store(address, word ^ 0x100);
        game.reset();
        game.run_to("open_title");
        assert_eq!(REMEMBERED.map(|name| game.get(name)), [1, 0, 1, 1, 0]);
        game.machine_mut().persistent_mut().store(address, word);
    }
}
