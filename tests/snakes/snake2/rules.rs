//! A game in play: the screen, the levels, the mazes, the keys and the step.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use symphony_tests::Key::{self, *};

use super::lcd::Lcd;
use super::{crash, feed, is_on, menu, press, settle, start};
use crate::board::{Board, Cell, assert_near, step_time};

type Walls = &'static [(RangeInclusive<u32>, RangeInclusive<u32>)];

/// Each maze's walls, their count, and the cell of the snake's tail.
#[rustfmt::skip]
const MAZES: [(Walls, usize, Cell); 6] = [
    (&[], 0, (5, 4)),
    (&[(0..=19, 0..=0), (0..=19, 8..=8), (0..=0, 1..=7), (19..=19, 1..=7)], 54, (5, 4)),
    (&[(0..=1, 0..=0), (18..=19, 0..=0), (0..=0, 1..=1), (19..=19, 1..=1), (8..=12, 3..=3),
       (8..=12, 5..=5), (0..=0, 7..=7), (19..=19, 7..=7), (0..=1, 8..=8), (18..=19, 8..=8)], 22, (1, 4)),
    (&[(8..=8, 0..=4), (11..=19, 2..=2), (12..=12, 4..=8), (0..=9, 6..=6)], 29, (1, 5)),
    (&[(0..=19, 0..=0), (0..=19, 8..=8), (0..=0, 1..=3), (0..=0, 5..=7), (19..=19, 1..=3),
       (19..=19, 5..=7), (7..=7, 2..=6), (13..=13, 2..=6)], 62, (5, 7)),
    (&[(0..=2, 0..=0), (5..=16, 0..=0), (0..=0, 1..=1), (8..=8, 1..=2), (0..=8, 3..=3),
       (11..=19, 3..=3), (0..=19, 6..=6), (11..=11, 7..=8)], 58, (5, 4)),
];

#[test]
fn each_maze_has_its_walls_its_start_and_its_first_food() {
    for (maze, (spans, count, (x, y))) in (0..).zip(MAZES) {
        let game = start(1, maze, true);
        let is_wall = |x, y| spans.iter().any(|(xs, ys)| xs.contains(&x) && ys.contains(&y));
        let walls: Vec<Cell> =
            (0..180).map(|n| (n % 20, n / 20)).filter(|&(x, y)| is_wall(x, y)).collect();
        assert_eq!((game.cells_of("WALL"), count), (walls.clone(), walls.len()), "maze {maze}");
        assert_eq!(game.snake(), Vec::from_iter((x..x + 7).map(|x| (x, y))));
        assert_eq!(game.cell("food"), Some(if maze == 3 { (0, 2) } else { (2, 5) }));

        let lcd = Lcd::read(&game);
        for (x, y) in walls {
            let line = |n: u32| match (n % 4, n / 4) {
                (1 | 2, 1 | 2) => true,
                (0, 1 | 2) => x > 0 && is_wall(x - 1, y),
                (3, 1 | 2) => is_wall(x + 1, y),
                (1 | 2, 0) => y > 0 && is_wall(x, y - 1),
                (1 | 2, 3) => is_wall(x, y + 1),
                _ => false,
            };
            assert_eq!(
                lcd.tile((x, y)),
                Vec::from_iter((0..16).map(line)),
                "maze {maze} ({x}, {y})"
            );
        }
    }
}

#[test]
fn the_screen_has_its_score_rule_and_frame() {
    let mut game = start(1, 0, true);
    let lcd = Lcd::read(&game);
    for (x, y) in (0..84).flat_map(|x| (5..48).map(move |y| (x, y))) {
        if !((2..82).contains(&x) && (10..46).contains(&y)) {
            let is_line = matches!(y, 6 | 8 | 47) || (y > 8 && matches!(x, 0 | 83));
            assert_eq!(lcd.ink(x, y), is_line, "({x}, {y})");
        }
    }
    assert_eq!(lcd.occupied(), BTreeSet::from_iter((5..12).map(|x| (x, 4)).chain([(2, 5)])));
    for (score, shown) in [(0, 0), (1234, 1234), (5678, 5678), (10_001, 9999)] {
        game.set("score", score);
        game.step();
        settle(&mut game);
        assert_eq!(Lcd::read(&game).score(), Some(shown));
    }
}

#[test]
fn the_mouth_opens_for_food_and_a_bulge_stays_until_the_tail_comes() {
    let mut game = start(9, 0, true);
    let before = Lcd::read(&game);
    let (head, body, tail) = (before.tile((11, 4)), before.tile((8, 4)), before.tile((5, 4)));
    game.set_cell("food", (13, 4));
    let mut at_13 = Vec::new();
    for step in 1..=9 {
        game.step();
        settle(&mut game);
        let lcd = Lcd::read(&game);
        assert_eq!(lcd.tile(game.head()) != head, step == 1, "step {step}");
        at_13.push(lcd.tile((13, 4)));
    }
    assert!(at_13[2..8].iter().all(|tile| *tile == at_13[2] && *tile != body));
    assert_eq!(at_13[8], tail);
}

#[test]
fn each_level_has_its_step_time_from_when_the_board_appears() {
    for (level, step_ms) in (1..).zip([656, 480, 376, 296, 224, 176, 136, 104, 88]) {
        let mut game = start(level, 0, true);
        let appeared = game.now_ms();
        assert_near(game.step() - appeared, f64::from(step_ms), 5.0);
        assert_near(step_time(&mut game, 4), f64::from(step_ms), 0.3);
    }
}

#[test]
fn the_keypad_steers() {
    // A key, and where it leads a snake that is going right, and one that is going up.
    let cases: &[(&[Key], Key, Key)] = &[
        (&[Digit2], Up, Up),
        (&[Digit4], Right, Left),
        (&[Digit6], Right, Right),
        (&[Digit8], Down, Up),
        (&[Digit1], Up, Left),
        (&[Digit3], Up, Right),
        (&[Digit7], Down, Left),
        (&[Digit9], Down, Right),
        (&[Digit5], Right, Up),
        (&[Digit0], Right, Up),
        (&[LeftShift, Digit8], Up, Left),
        (&[LeftShift, Digit3], Down, Right),
        (&[Q], Up, Left),
        (&[E], Down, Right),
    ];
    for setup in ["", "keyboard positional"] {
        for &(chord, from_right, from_up) in cases {
            for (first, expected) in [(Right, from_right), (Up, from_up)] {
                let mut game =
                    symphony_tests::Game::boot_with(symphony_tests::rom("snake2", None), setup);
                game.skip_waiting(true);
                game.step_after(&[Right, first]);
                let ahead = crate::board::neighbour(game.head(), expected, game.size());
                chord.iter().for_each(|&key| game.press(key));
                game.step();
                assert_eq!(game.head(), ahead, "{chord:?} going {first} {setup}");
            }
        }
    }
}

#[test]
fn keys_within_a_step_make_one_pending_turn_or_two_with_the_queue() {
    // From (11, 4) going right: the head two steps later, without the queue and with it.
    let cases: &[(&[Key], Cell, Cell)] = &[
        (&[Left], (13, 4), (13, 4)),
        (&[Up, Down], (11, 6), (11, 6)),
        (&[Up, Right], (13, 4), (12, 3)),
        (&[Up, Left], (11, 2), (10, 3)),
        (&[Up, Left, Down], (11, 6), (11, 6)),
        (&[Up, Left, Right], (13, 4), (12, 3)),
    ];
    for &(keys, without, with) in cases {
        for (queue, head) in [(false, without), (true, with)] {
            let mut game = start(9, 0, queue);
            game.step_after(keys);
            game.step();
            assert_eq!(game.head(), head, "{keys:?}, queue {queue}");
        }
    }
}

#[test]
fn a_key_in_the_last_18_ms_counts_for_the_step_after() {
    for (early_ms, head) in [(22.0, (12, 2)), (14.0, (13, 3))] {
        let mut game = start(9, 0, true);
        let stepped = game.step();
        game.run_seconds((stepped + 88.0 - early_ms - game.now_ms()) / 1000.0);
        game.step_after(&[Up]);
        game.step();
        assert_eq!(game.head(), head);
    }
}

#[test]
fn open_edges_wrap() {
    let mut game = start(9, 0, true);
    (0..9).for_each(|_| game.step_after(&[]));
    assert_eq!(game.head(), (0, 4));
    (0..5).for_each(|_| game.step_after(&[Up]));
    assert_eq!(game.head(), (0, 8));
    game.step_after(&[Left]);
    game.step_after(&[Down]);
    assert_eq!(game.head(), (19, 0));
}

#[test]
fn the_tails_cell_is_free_unless_growth_is_owed() {
    for eats in [false, true] {
        let mut game = start(9, 0, true);
        feed(&mut game);
        for key in [Right, Up, Up, Left, Left, Down] {
            game.step_after(&[key]);
        }
        game.set_cell("food", if eats { (12, 3) } else { (0, 0) });
        game.step_after(&[Right]);
        assert_eq!(game.cell("snake_tail"), Some((12, 4)));
        game.step_after(&[Down]);
        assert_eq!(game.head(), if eats { (12, 3) } else { (12, 4) });
    }
}

#[test]
fn a_blocked_step_is_tried_again_98_ms_later_at_every_level() {
    for level in [1, 9] {
        let mut game = start(level, 0, true);
        game.step_after(&[Down]);
        game.step_after(&[Left]);
        game.tap(Up);
        let blocked = game.step();
        assert!(game.head() == (10, 5) && is_on(&game, "play_screen"));
        assert_near(game.step() - blocked, 98.0, 1.0);
        assert!(game.head() == (10, 5) && is_on(&game, "blink_screen"));
    }
}

#[test]
fn keys_in_the_grace_are_judged_against_the_blocked_heading() {
    // Down would be free, but it is opposite to the blocked heading.
    for (key, head) in [(Left, (9, 5)), (Down, (10, 5))] {
        let mut game = start(9, 0, true);
        [Down, Left, Up].iter().for_each(|&key| game.step_after(&[key]));
        game.tap(key);
        let retried = game.step();
        assert_eq!((game.head(), is_on(&game, "play_screen")), (head, key == Left));
        if key == Left {
            assert_near(game.step() - retried, 88.0, 1.0);
        }
    }
}

#[test]
fn a_wall_is_fatal() {
    let mut game = start(9, 1, true);
    (0..9).for_each(|_| game.step_after(&[]));
    assert!(game.head() == (18, 4) && is_on(&game, "blink_screen"));
}

#[test]
fn food_scores_the_level_and_growth_comes_a_step_later() {
    let mut game = start(4, 0, true);
    feed(&mut game);
    assert_eq!((game.get("score"), game.get("snake_length")), (4, 7));
    game.step();
    assert_eq!(game.get("snake_length"), 8);
}

#[test]
fn every_fifth_food_brings_a_bonus_for_twenty_steps() {
    let mut game = start(9, 0, true);
    for _ in 0..5 {
        assert_eq!(game.cell("bonus"), None);
        feed(&mut game);
    }
    game.set_cell("bonus", (3, 0));
    game.set_cell("food", (0, 8));
    for countdown in (1..20).rev() {
        if countdown == 15 {
            feed(&mut game)
        } else {
            game.step_after(&[])
        }
        settle(&mut game);
        let lcd = Lcd::read(&game);
        assert_eq!(lcd.number(&[76, 80]), Some(countdown));
        assert_eq!(lcd.area((66, 1), (8, 4)), lcd.area((14, 10), (8, 4)));
    }
    game.step();
    assert_eq!((game.cell("bonus"), game.get("foods_counted")), (None, 0));
}

#[test]
fn either_cell_of_a_bonus_scores_and_the_snake_does_not_grow() {
    for left in [10, 11] {
        let mut game = start(3, 0, true);
        game.set_cell("bonus", (left, 3));
        game.set("bonus_left", 12);
        game.step_after(&[Up]);
        game.step();
        assert_eq!((game.get("score"), game.get("snake_length")), (5 * 3 + 5 + 2 * 12, 7));
        assert_eq!((game.cell("bonus"), game.sounds()), (None, vec![(2637, 7)]));
    }
}

#[test]
fn the_random_numbers_carry_on_from_game_to_game() {
    let mut game = menu();
    game.skip_waiting(true);
    for (x, y) in [(39042, 419), (16655, 36803), (29263, 29301), (3440, 24617)] {
        press(&mut game, &[Enter]);
        assert_eq!((game.cell("food"), game.get("phone_random")), (Some((x % 20, y % 9)), y));
        crash(&mut game);
        game.run_to("open_menu");
    }
}
