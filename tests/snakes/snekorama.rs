//! Snekorama: a test for each of its thirteen rules, and for their details.

use std::collections::BTreeSet;

use symphony_machine::{Rgb, Stop};
use symphony_tests::{Game, Key, rom};

use crate::board::{ARROWS, Board, Cell, assert_near, neighbour, pixels, step_time, tour};

const SIZE: Cell = (16, 16);

fn start_with(setup: &str) -> Game {
    let mut game = Game::boot_with(rom("snekorama", None), setup);
    game.run_frames(22);
    game
}

fn remove(game: &mut Game, thing: &str) {
    game.cells_of(thing).into_iter().for_each(|cell| game.put(cell, "EMPTY"));
}

/// A game with nothing on the board but the head.
fn bare() -> Game {
    let mut game = start_with("");
    remove(&mut game, "BRICK");
    remove(&mut game, "APPLE");
    game
}

/// A bare game whose snake has grown to a length, going right.
fn grown(length: u32) -> Game {
    let mut game = bare();
    for _ in 1..length {
        game.put(neighbour(game.head(), Key::Right, SIZE), "APPLE");
        game.step_after(&[Key::Right]);
        remove(&mut game, "APPLE");
    }
    game
}

fn crashed() -> Game {
    let mut game = grown(2);
    game.put((10, 8), "BRICK");
    game.step();
    game
}

fn tile(game: &Game, (x, y): Cell) -> Vec<Rgb> {
    pixels(game, (12 * x, 12 * y), (12, 12))
}

#[test]
fn rule_1_it_opens_on_the_game() {
    let game = start_with("");
    let things = [
        game.head(),
        game.cells_of("APPLE")[0],
        game.cells_of("BRICK")[0],
        game.cells_of("EMPTY")[0],
    ];
    let pictures: BTreeSet<_> = things.iter().map(|&cell| tile(&game, cell)).collect();
    assert_eq!(pictures.len(), 4, "the head, the apple, a brick and the ground are on show");
    assert_eq!(game.get("score"), 0);
}

#[test]
fn rule_2_there_is_no_winning_even_on_a_full_board() {
    let mut game = start_with("");
    remove(&mut game, "BRICK");
    game.skip_waiting(true);
    while !game.cells_of("APPLE").is_empty() {
        game.set("frames_to_step", 1);
        game.step_after(&[tour(game.head(), SIZE)]);
        assert_eq!(game.get("dead"), 0);
    }
    assert_eq!((game.get("snake_length"), game.get("score")), (256, 255 * 117));
    game.step_after(&[tour(game.head(), SIZE)]);
    assert_eq!(game.get("dead"), 1);
    game.assert_smooth(8_000);
}

#[test]
fn rules_3_and_5_the_keyboard_moves_it_a_cell_at_a_time() {
    for (key, cell) in ARROWS.into_iter().zip([(9, 8), (8, 9), (7, 8), (8, 7)]) {
        let mut game = bare();
        game.step_after(&[key]);
        assert_eq!(game.snake(), [cell]);
    }
}

#[test]
fn rule_4_a_lone_head_waits_at_the_centre_of_16_by_16() {
    let mut game = start_with("");
    game.run_seconds(2.0);
    assert_eq!((game.size(), game.snake()), (SIZE, vec![(8, 8)]));
    assert_eq!(game.sounds(), []);
}

#[test]
fn rule_6_every_edge_wraps() {
    for (key, steps, cell) in [
        (Key::Right, 8, (0, 8)),
        (Key::Down, 8, (8, 0)),
        (Key::Left, 9, (15, 8)),
        (Key::Up, 9, (8, 15)),
    ] {
        let mut game = bare();
        (0..steps).for_each(|_| game.step_after(&[key]));
        assert_eq!((game.head(), game.get("dead")), (cell, 0));
    }
}

#[test]
fn rule_7_four_random_bricks_are_fatal() {
    let mut game = crashed();
    assert_eq!((game.get("dead"), game.snake()), (1, vec![(8, 8), (9, 8)]));
    game.skip_waiting(true);
    let mut seen = BTreeSet::new();
    for _ in 0..50 {
        game.set("dead", 1);
        game.tap(Key::Enter);
        game.run_frames(22);
        assert_eq!((game.cells_of("BRICK").len(), game.cells_of("APPLE").len()), (4, 1));
        seen.extend(game.cells_of("BRICK"));
    }
    assert!(seen.len() > 120, "200 bricks fell on only {} cells", seen.len());
}

#[test]
fn rule_8_the_body_is_fatal_to_the_tails_last_cell() {
    for (length, dead) in [(3, 0), (4, 1), (5, 1)] {
        let mut game = grown(length);
        [Key::Down, Key::Left, Key::Up].iter().for_each(|&key| game.step_after(&[key]));
        assert_eq!(game.get("dead"), dead, "length {length}");
    }
}

#[test]
fn rule_9_an_apple_scores_117_adds_a_cell_and_is_replaced() {
    let mut game = bare();
    let score_box = |game: &Game| pixels(game, (204, 78), (40, 12));
    let before = score_box(&game);
    game.put((9, 8), "APPLE");
    game.step_after(&[Key::Right]);
    assert_eq!((game.get("score"), game.snake()), (117, vec![(8, 8), (9, 8)]));
    assert_eq!(game.cells_of("APPLE").len(), 1);
    assert_ne!(score_box(&game), before);
}

#[test]
fn rule_10_only_a_lone_head_can_reverse() {
    let mut game = bare();
    game.step_after(&[Key::Right]);
    game.step_after(&[Key::Left]);
    assert_eq!(game.head(), (8, 8));

    let mut game = grown(2);
    game.step_after(&[Key::Left]);
    assert_eq!((game.head(), game.get("dead")), ((10, 8), 0));
}

#[test]
fn rule_11_enter_or_space_starts_afresh_after_death() {
    for key in [Key::Enter, Key::Space] {
        let mut game = crashed();
        game.tap(Key::Up);
        game.run_frames(30);
        assert_eq!(game.get("dead"), 1);
        game.tap(key);
        game.run_frames(60);
        assert_eq!((game.get("dead"), game.get("score"), game.snake()), (0, 0, vec![(8, 8)]));
        assert_eq!(game.cells_of("BRICK").len(), 4);
    }
}

#[test]
fn rule_12_a_step_an_apple_and_a_death_each_have_a_sound() {
    let sounds_of = |thing: &str| {
        let mut game = bare();
        game.put((9, 8), thing);
        game.step_after(&[Key::Right]);
        game.run_frames(5);
        game.sounds()
    };
    let (step, apple, crash) = (sounds_of("EMPTY"), sounds_of("APPLE"), sounds_of("BRICK"));
    assert_eq!(step.len(), 1);
    assert!(apple.len() > 1 && apple.starts_with(&step), "eating is a step too");
    assert!(!crash.is_empty() && crash.iter().all(|tone| !apple.contains(tone)));
}

#[test]
fn rule_13_it_looks_and_plays_alike_on_every_machine() {
    let play = |setup: &str| {
        let mut game = Game::boot_with(rom("snekorama", None), setup);
        game.set("random_state", 2024);
        game.run_frames(22);
        for key in [Key::Up, Key::Up, Key::Left, Key::Down] {
            game.step_after(&[key]);
        }
        (game.picture(), game.sounds())
    };
    assert!(play("hz 200k") == play("hz 8M\nkeyboard positional"));
}

#[test]
fn it_steps_ten_times_a_second_at_any_length() {
    assert_near(step_time(&mut grown(12), 10), 100.0, 0.1);
}

#[test]
fn the_last_accepted_key_counts_and_none_is_queued() {
    let cases: &[(&[Key], Cell)] = &[
        (&[Key::Up, Key::Down], (9, 10)),
        (&[Key::Up, Key::Left], (9, 6)), // left would reverse the last move made
        (&[Key::Up, Key::Right], (11, 8)),
    ];
    for &(keys, head) in cases {
        let mut game = grown(2);
        game.step_after(keys);
        game.step();
        assert_eq!(game.head(), head, "{keys:?}");
    }
}

#[test]
fn death_changes_only_the_head() {
    let mut game = grown(3);
    game.put((11, 8), "BRICK");
    let cells = || (0..16).flat_map(|y| (0..16).map(move |x| (x, y)));
    let before: Vec<_> = cells().map(|cell| tile(&game, cell)).collect();
    game.step();
    let changed = cells().zip(before).filter(|(cell, old)| tile(&game, *cell) != *old);
    assert_eq!(changed.map(|(cell, _)| cell).collect::<Vec<_>>(), [(10, 8)]);
}

#[test]
fn escape_quits() {
    for setup in ["", "keyboard positional"] {
        let mut game = start_with(setup);
        game.tap(Key::Escape);
        let limit = game.machine().cycles() + 100_000;
        assert!(matches!(game.machine_mut().run(limit), Stop::Halted), "{setup}");
    }
}
