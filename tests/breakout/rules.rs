use symphony_machine::Width;
use symphony_tests::{Game, Key};

use crate::{PIXEL, assert_smooth, field, ready, set_field};

const CELLS: usize = 16 * 24;
const STEEL: u8 = 0b0100_1110;
const WALLS: u32 = 5;

fn bricks(game: &Game) -> usize {
    game.bytes("cells").iter().filter(|&&cell| cell != 0 && cell != STEEL).count()
}

fn shown(game: &Game, x: usize, y: usize) -> u8 {
    let address = game.machine().screen().start() + (256 * y + x) as u32;
    game.machine().memory().load(address, Width::Byte) as u8
}

/// Keeps a part of the paddle, which changes every few seconds, under the ball.
fn steer(game: &mut Game, frame: i32, held: &mut Option<Key>) {
    let middle = |name| field(game, name, "x") + field(game, name, "width") / 2;
    let aim = (frame / 100 * 7 % 31 - 15) * PIXEL;
    let wanted = match (middle("ball") - middle("paddle") + aim) / (3 * PIXEL) {
        ..0 => Some(Key::Left),
        0 => None,
        1.. => Some(Key::Right),
    };
    if wanted != *held {
        held.iter().for_each(|&key| game.release(key));
        wanted.iter().for_each(|&key| game.press(key));
        *held = wanted;
    }
}

#[test]
fn a_good_player_clears_every_wall_by_the_rules_and_within_the_budget() {
    let mut game = ready("");
    let first_wall = game.bytes("cells");
    // The longest score to draw.
    let (mut score, mut streak, mut held, mut burning) = (89_000, 0, None, 0);
    game.set("score", score);
    game.press(Key::Space);
    let (mut left, mut level) = (bricks(&game), 1);
    for frame in 0..60_000 {
        game.set("lives", 3);
        steer(&mut game, frame, &mut held);
        game.run_to("next_frame");
        if game.get("level") != level {
            assert_eq!((left, game.get("level")), (0, level + 1));
            (left, level) = (bricks(&game), level + 1);
        }
        if level > WALLS {
            break;
        }
        let (x, y) = (field(&game, "ball", "x"), field(&game, "ball", "y"));
        if y > 172 * PIXEL || (y > 168 * PIXEL && field(&game, "step", "y") < 0) {
            streak = 0;
        }
        if bricks(&game) != left {
            (left, streak) = (left - 1, streak + 1);
            score += streak.min(12);
        }
        assert_eq!((bricks(&game), game.get("bricks")), (left, left as u32));
        assert_eq!(game.get("score"), score, "frame {frame}");
        let cells = game.bytes("cells");
        for (dx, dy) in [(0, 0), (5, 0), (0, 5), (5, 5)] {
            let cell = (y / PIXEL + dy) / 8 * 16 + (x / PIXEL + dx) / 16;
            assert_eq!(cells[cell as usize], 0, "the ball is in a brick in frame {frame}");
        }
        burning += i32::from(game.get("fire").cast_signed() > 0);
    }
    assert!(level == WALLS + 1 && burning > 0 && game.bytes("cells") == first_wall, "{level}");
    assert_smooth(&game);
    println!("the worst frame took {} cycles", game.worst_frame());
}

#[test]
fn the_screen_shows_the_bricks_that_are_left() {
    let mut game = ready("");
    game.press(Key::Space);
    let mut held = None;
    for frame in 0..1500 {
        steer(&mut game, frame, &mut held);
        game.run_frames(1);
    }
    game.release(Key::Space);
    held.iter().for_each(|&key| game.release(key));
    game.run_to("serve.hold");
    game.run_frames(2);
    assert!(bricks(&game) < 60);
    let cells = game.bytes("cells");
    for cell in (48..CELLS - 48).filter(|&cell| cells[cell] != STEEL) {
        assert_eq!(shown(&game, cell % 16 * 16 + 8, cell / 16 * 8 + 3), cells[cell], "{cell}");
    }
}

#[test]
fn the_ball_leaves_the_paddle_flatter_the_further_out_it_lands() {
    let mut game = ready("");
    game.tap(Key::Space);
    for offset in -5..40 {
        game.run_to("move_ball");
        set_field(&mut game, "ball", "x", (108 + offset) * PIXEL);
        set_field(&mut game, "ball", "y", 174 * PIXEL);
        set_field(&mut game, "step", "y", PIXEL);
        game.run_to("next_frame");
        let from_middle = f64::from(offset + 3 - 20) + 0.5;
        let (across, up) = (from_middle / 128.0 * std::f64::consts::TAU).sin_cos();
        let expected = [across, -up].map(|it| (it * 256.0).round() as i32);
        assert_eq!(["x", "y"].map(|it| field(&game, "step", it)), expected, "{offset}");
    }
}

#[test]
fn a_ball_that_is_caught_against_the_wall_gets_away() {
    let mut game = ready("");
    game.tap(Key::Space);
    game.run_to("move_ball");
    set_field(&mut game, "paddle", "x", 16 * PIXEL);
    set_field(&mut game, "ball", "x", 16 * PIXEL);
    set_field(&mut game, "ball", "y", 175 * PIXEL);
    game.run_frames_until(20, |game| field(game, "ball", "y") < 165 * PIXEL);
}

#[test]
fn a_caught_gem_burns_straight_through_bricks_but_not_steel() {
    let mut game = ready("");
    set_field(&mut game, "gem", "x", 120 * PIXEL);
    set_field(&mut game, "gem", "y", 160 * PIXEL);
    game.run_frames(15);
    assert_eq!(game.get("fire"), 12);
    game.tap(Key::Space);
    game.run_frames(2);
    game.run_frames_until(200, |game| field(game, "step", "y") > 0);
    assert!(field(&game, "ball", "y") < 25 * PIXEL);
    let burnt = 70 - bricks(&game) as u32;
    assert!(burnt >= 5 && game.get("fire") == 12 - burnt, "{burnt}");
}

#[test]
fn three_lost_balls_end_the_game_and_the_next_starts_afresh() {
    let mut game = ready("");
    let wall = game.bytes("cells");
    game.set("score", 99_000);
    for lives in [3, 2, 1] {
        game.run_to("serve.hold");
        assert_eq!(game.get("lives"), lives);
        game.tap(Key::Space);
        game.press(Key::Left);
        game.run_frames_until(2000, |game| game.get("lives") < lives);
        game.release(Key::Left);
        set_field(&mut game, "gem", "y", 90 * PIXEL);
    }
    let red = |game: &Game| (74..182).filter(|&x| shown(game, x, 128) == 0b1110_0000).count();
    assert_eq!(red(&game), 0);
    game.run_to("game_over.linger");
    game.tap(Key::Left);
    game.run_frames(100);
    // The top rows of G, A, M, E, O, V, E and R, at twice the size.
    assert_eq!(red(&game), 2 * (4 + 3 + 2 + 5 + 3 + 2 + 5 + 4));
    game.run_frames(400);
    assert_eq!(game.get("wall"), game.address("sprite_walls"), "an old key starts no game");
    game.tap(Key::Enter);
    game.run_to("serve.hold");
    assert_eq!(["score", "lives", "level"].map(|it| game.get(it)), [0, 3, 1]);
    assert_eq!(game.bytes("cells"), wall);
    assert_smooth(&game);
}
