//! psnake: its options, its two-button steering and its lines.

use symphony_tests::{Game, Key};

use crate::board::{Board, Cell, assert_near, neighbour, step_time, tour};

fn press(game: &mut Game, keys: &[Key]) {
    for &key in keys {
        game.tap(key);
        game.run_seconds(0.08);
    }
}

/// The settings screen, after changing rows: each by its number, with a key pressed so many times.
fn settings(changes: &[(usize, Key, usize)]) -> Game {
    let mut game = Game::boot("psnake", None);
    game.run_seconds(1.0);
    press(&mut game, &[Key::Space]);
    for &(row, key, times) in changes {
        for key in [vec![Key::Down; row], vec![key; times], vec![Key::Up; row]].concat() {
            game.tap(key);
            game.run_frames(2);
        }
    }
    game
}

/// A game before its first step, with the food out of the way.
fn start(changes: &[(usize, Key, usize)]) -> Game {
    let mut game = settings(changes);
    press(&mut game, &[Key::Enter]);
    move_food(&mut game, (0, 0));
    game
}

fn move_food(game: &mut Game, to: Cell) {
    game.cells_of("FOOD").into_iter().for_each(|cell| game.put(cell, "EMPTY"));
    game.put(to, "FOOD");
}

/// Eats a food in each of these directions.
fn feed(game: &mut Game, arrows: &[Key]) {
    for &arrow in arrows {
        move_food(game, neighbour(game.head(), arrow, game.size()));
        steer(game, arrow);
    }
    move_food(game, (0, 0));
}

/// Steps in a direction, pressing its key only if that is a turn.
fn steer(game: &mut Game, arrow: Key) {
    let is_turn = crate::board::ARROWS[game.get("snake_facing") as usize] != arrow;
    game.step_after(&[arrow][..usize::from(is_turn)]);
}

/// The characters on show in a rectangle, counted from the board's first cell: the frame is at -1.
fn characters(game: &Game, (x, y): (i32, i32), (width, height): (usize, usize)) -> Vec<String> {
    let left = (game.get("frame_left") as i32 + 1 + x) as usize;
    let top = (game.get("frame_top") as i32 + 1 + y) as usize;
    let cut = |line: &str| format!("{line:96}").chars().skip(left).take(width).collect();
    game.text().lines().skip(top).take(height).map(cut).collect()
}

/// The cells on show in a rectangle of the usual board, without their dots and the gaps between.
fn shown(game: &Game, (x, y): (i32, i32), (width, height): (usize, usize)) -> Vec<String> {
    let rows = characters(game, (3 * x, 2 * y), (3 * width, 2 * height));
    let cells = |row: &String| row.replace(['·', '.'], " ").chars().step_by(3).collect();
    rows.iter().step_by(2).map(cells).collect()
}

/// Food that a test has moved away is still on show where it was.
fn without_food(rows: Vec<String>) -> Vec<String> {
    rows.iter().map(|row| row.replace('o', " ")).collect()
}

fn is_over(game: &Game) -> bool {
    game.text().contains("GAME OVER")
}

const WIDTH: usize = 0;
const HEIGHT: usize = 1;
const MAXIMIZE: usize = 2;
const SPEED: usize = 3;
const ASCII: usize = 4;
const QUIET: usize = 5;
const CORRECTION: usize = 6;

#[test]
fn it_starts_three_long_in_the_middle_of_a_framed_28_by_16() {
    let mut game = Game::boot("psnake", None);
    press(&mut game, &[Key::Enter, Key::Tab]);
    assert_eq!((game.size(), game.snake()), ((28, 16), vec![(12, 8), (13, 8), (14, 8)]));
    assert_eq!(characters(&game, (34, 16), (11, 1)), ["  ══════%  "]);
    let board = characters(&game, (-1, -1), (84, 33));
    assert!(board[0] == "█".repeat(84) && board[32] == board[0]);
    assert_eq!(board.concat().matches('·').count(), 28 * 16 - 4);
    assert!(board.iter().all(|row| row.starts_with('█') && row.ends_with('█')));
    assert_eq!(board.concat().matches('o').count(), 1);
    game.step();
    assert_eq!(game.head(), (15, 8));
}

#[test]
fn width_and_height_are_set_within_limits() {
    let cases = [
        ([(WIDTH, Key::Right, 3), (HEIGHT, Key::Left, 5)], (31, 11), (15, 5)),
        ([(WIDTH, Key::Left, 30), (HEIGHT, Key::Left, 30)], (4, 2), (2, 1)),
        ([(WIDTH, Key::Right, 70), (HEIGHT, Key::Right, 30)], (94, 36), (47, 18)),
    ];
    for (changes, size, head) in cases {
        let game = start(&changes);
        assert_eq!((game.size(), game.head()), (size, head));
        game.assert_smooth(8_000);
    }
}

#[test]
fn cells_are_as_far_apart_as_the_screen_allows() {
    // A board, and the columns and rows that its frame takes.
    let cases = [
        ((4, 2), (24, 7)),
        ((14, 9), (94, 35)),
        ((32, 18), (96, 37)),
        ((33, 18), (67, 37)),
        ((47, 18), (95, 37)),
        ((47, 19), (95, 21)),
        ((48, 5), (50, 7)),
    ];
    for ((width, height), frame) in cases {
        let change = |row, from: usize, to: usize| {
            (row, if to < from { Key::Left } else { Key::Right }, from.abs_diff(to))
        };
        let game = start(&[change(WIDTH, 28, width), change(HEIGHT, 16, height)]);
        let blocks: Vec<_> = game.text().lines().map(|row| row.matches('█').count()).collect();
        let rows = blocks.iter().filter(|&&count| count > 0).count();
        assert_eq!((*blocks.iter().max().unwrap(), rows), frame, "{width} x {height}");
        game.assert_smooth(8_000);
    }
}

#[test]
fn the_line_runs_through_the_gaps_and_leaves_nothing_behind() {
    use Key::{Down, Left, Right, Up};
    let mut game = start(&[]);
    feed(&mut game, &[Right, Right]);
    [Up, Left, Left, Down].into_iter().for_each(|arrow| steer(&mut game, arrow));
    let picture = ["·  ·  ╔═════╗", "      ║     ║", "·  ·  %  ·  ╝"];
    assert_eq!(characters(&game, (36, 14), (13, 3)), picture);
    assert_eq!(game.text().matches(['═', '║']).count(), 7);
}

#[test]
fn maximize_fills_the_display() {
    let game = start(&[(MAXIMIZE, Key::Space, 1)]);
    let text = game.text();
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[1] == "█".repeat(96) && lines[38] == lines[1]);
    assert!(lines[0].contains("Score 0") && lines[39].contains("Q: quit"));
}

#[test]
fn speed_is_steps_a_second_and_stays_fixed() {
    for (key, times, step_ms) in
        [(Key::Right, 0, 166.7), (Key::Left, 9, 1000.0), (Key::Right, 4, 100.0)]
    {
        let mut game = start(&[(SPEED, key, times)]);
        feed(&mut game, &[Key::Right; 3]);
        assert_near(step_time(&mut game, 4), step_ms, 0.3);
    }
}

#[test]
fn vertical_steps_take_a_quarter_longer_unless_correction_is_off() {
    for (flips, step_ms) in [(0, 208.3), (1, 166.7)] {
        let mut game = start(&[(CORRECTION, Key::Right, flips)]);
        game.step_after(&[Key::Up]);
        assert_near(step_time(&mut game, 4), step_ms, 0.3);
    }
}

#[test]
fn four_keys_are_two_signals_read_against_the_heading() {
    use Key::{A, D, Down, Left, Right, S, Up, W};
    // The turns that give a heading, then where the two signals lead.
    let cases: &[(&[Key], Key, Key)] =
        &[(&[], Up, Down), (&[Up], Left, Right), (&[Down], Left, Right), (&[Up, Left], Up, Down)];
    for &(turns, first, second) in cases {
        for (keys, expected) in [([Up, Left, W, A], first), ([Down, Right, S, D], second)] {
            for key in keys {
                let mut game = Game::boot("psnake", None);
                game.skip_waiting(true);
                game.step_after(&[Key::Enter]);
                turns.iter().for_each(|&turn| game.step_after(&[turn]));
                let ahead = neighbour(game.head(), expected, game.size());
                game.step_after(&[key]);
                assert_eq!(game.head(), ahead, "{key} after {turns:?}");
            }
        }
    }
}

#[test]
fn the_last_signal_makes_the_one_turn_of_a_step() {
    let mut game = start(&[]);
    game.step_after(&[Key::Up, Key::Left, Key::Down]);
    game.step();
    assert_eq!(game.head(), (14, 10));
}

#[test]
fn a_held_key_turns_once() {
    let mut game = start(&[]);
    for _ in 0..4 {
        game.press(Key::Up);
        game.step();
    }
    assert_eq!(game.head(), (14, 4));
}

#[test]
fn every_turn_is_drawn() {
    use Key::{Down, Left, Right, Up};
    let mut game = start(&[]);
    feed(&mut game, &[Up, Up, Right, Right, Down, Down, Down, Left, Left, Left, Down, Right]);
    feed(&mut game, &[Right, Right, Right, Up, Up, Up, Up, Up, Left]);
    let picture = ["    %╗", "  ╔═╗║", "  ║ ║║", "══╝ ║║", " ╔══╝║", " ╚═══╝"];
    assert_eq!(without_food(shown(&game, (12, 5), (6, 6))), picture);

    let mut game = start(&[]);
    feed(&mut game, &[Down, Left, Left, Left, Up, Up]);
    assert_eq!(without_food(shown(&game, (11, 7), (4, 3))), ["%   ", "║══╗", "╚══╝"]);
}

#[test]
fn the_ascii_style_has_no_lines() {
    let mut game = start(&[(ASCII, Key::Right, 1)]);
    feed(&mut game, &[Key::Up]);
    assert_eq!(without_food(shown(&game, (12, 7), (3, 2))), ["  %", "***"]);
    assert!(game.text().is_ascii());
}

#[test]
fn food_scores_one_and_adds_a_cell_at_once() {
    let mut game = start(&[]);
    move_food(&mut game, (15, 8));
    game.step();
    assert_eq!(game.snake(), [(12, 8), (13, 8), (14, 8), (15, 8)]);
    assert!(game.text().contains("Score 1"));
    let [(x, y)] = game.cells_of("FOOD")[..] else { panic!("there must be one food") };
    assert_eq!(shown(&game, (x as i32, y as i32), (1, 1)), ["o"]);
}

#[test]
fn the_frame_is_fatal_on_every_side() {
    let cases: &[(&[Key], Cell)] = &[
        (&[], (27, 8)),
        (&[Key::Up], (14, 0)),
        (&[Key::Down], (14, 15)),
        (&[Key::Up, Key::Left], (0, 7)),
    ];
    for &(turns, last) in cases {
        let mut game = start(&[]);
        turns.iter().for_each(|&turn| game.step_after(&[turn]));
        while game.head() != last {
            game.step();
        }
        assert!(!is_over(&game));
        game.step();
        assert!(is_over(&game) && game.head() == last);
    }
}

#[test]
fn the_body_is_fatal_but_not_the_cell_that_the_tail_is_leaving() {
    for (foods, fatal) in [(1, false), (2, true)] {
        let mut game = start(&[]);
        feed(&mut game, &vec![Key::Right; foods]);
        [Key::Down, Key::Left, Key::Up].iter().for_each(|&key| game.step_after(&[key]));
        assert_eq!(is_over(&game), fatal);
        assert!(game.text().contains(&format!("Score {foods}")));
    }
}

#[test]
fn the_bell_rings_on_eating_and_on_death_unless_quiet() {
    for (flips, bells) in [(0, 1), (1, 0)] {
        let mut game = start(&[(QUIET, Key::Left, flips)]);
        game.step();
        assert_eq!(game.sounds(), []);
        feed(&mut game, &[Key::Right]);
        assert_eq!(game.sounds().len(), bells);
        game.run_seconds(3.0);
        assert!(is_over(&game));
        assert_eq!(game.sounds().len(), bells);
    }
}

#[test]
fn a_full_board_wins() {
    let mut game = settings(&[(WIDTH, Key::Left, 22), (HEIGHT, Key::Left, 10)]);
    press(&mut game, &[Key::Enter]);
    game.skip_waiting(true);
    while !game.text().contains("YOU WIN") {
        let way = tour(game.head(), (6, 6));
        steer(&mut game, way);
        assert!(!is_over(&game));
    }
    assert!(game.text().contains("Score 33") && game.get("snake_length") == 36);
    game.assert_smooth(8_000);
}

#[test]
fn quitting_returns_to_the_settings() {
    for keys in [&[Key::Q][..], &[Key::Escape], &[Key::Ctrl, Key::C]] {
        let mut game = start(&[]);
        press(&mut game, keys);
        assert!(game.text().contains("Vertical correction"), "{keys:?}");
    }
}

#[test]
fn a_late_turn_does_not_start_a_new_game() {
    let mut game = start(&[]);
    (0..14).for_each(|_| game.step_after(&[]));
    press(&mut game, &[Key::Up]);
    assert!(is_over(&game));
    game.run_seconds(1.0);
    press(&mut game, &[Key::Up]);
    assert!(!is_over(&game) && game.head() == (14, 8));
}

#[test]
fn help_shows_the_version_and_returns() {
    let mut game = settings(&[]);
    press(&mut game, &[Key::Up, Key::Up, Key::Enter]);
    assert!(game.text().contains("Steer with") && game.text().contains("version 1"));
    press(&mut game, &[Key::Space]);
    assert!(game.text().contains("Maximize"));
    game.assert_smooth(8_000);
}

#[test]
fn the_options_survive_a_restart_and_junk_does_not() {
    let mut game = settings(&[(WIDTH, Key::Right, 2)]);
    game.reset();
    press(&mut game, &[Key::Enter, Key::Tab]);
    assert_eq!(game.size(), (30, 16));
    game.machine_mut().persistent_mut().store(0x5C64, 0xFF10_0006);
    game.reset();
    press(&mut game, &[Key::Enter, Key::Tab]);
    assert_eq!(game.size(), (28, 16));
}

#[test]
fn wasd_play_from_the_title_in_both_modes_and_space_opens_the_settings() {
    for mode in ["localized", "positional"] {
        for key in [Key::W, Key::A, Key::S, Key::D, Key::Space] {
            let mut game =
                Game::boot_with(symphony_tests::rom("psnake", None), &format!("keyboard {mode}"));
            game.run_seconds(0.2);
            game.tap(key);
            game.run_seconds(0.2);
            assert_eq!(
                game.text().contains("Vertical correction"),
                key == Key::Space,
                "{key}, {mode}"
            );
            assert!(!game.text().contains("Arrow or Enter"), "{key}, {mode}");
        }
    }
}
