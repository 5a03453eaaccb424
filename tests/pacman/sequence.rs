//! A game from its first key to its last life.

use symphony_tests::pacman::Bot;
use symphony_tests::{Game, Key};

use crate::rom::{self, Rom, VARIANTS};
use crate::screen::{Bitmap, assert_maze_is_shown, shows};

const RED: u8 = 0xE0;
const WHITE: u8 = 0xFF;

/// How long each spell of the present phase lasts in which `look` gives the same.
fn spells<T: PartialEq>(game: &mut Game, look: impl Fn(&Game) -> T) -> Vec<(T, u32)> {
    let (phase, mut spells) = (game.get("phase"), Vec::<(T, u32)>::new());
    while game.get("phase") == phase {
        let seen = look(game);
        match spells.last_mut() {
            Some((last, frames)) if *last == seen => *frames += 1,
            _ => spells.push((seen, 1)),
        }
        game.run_frames(1);
    }
    spells
}

#[test]
fn a_game_that_nobody_plays_takes_three_lives() {
    for variant in VARIANTS {
        let mut game = rom::boot(variant);
        game.tap(Key::Enter);
        assert_eq!(game.await_phase("NEW_GAME"), 1);
        game.run_frames(137);
        assert!(shows(&game, "PLAYER ONE") && shows(&game, "READY!"), "{variant:?}");
        assert_eq!(game.await_phase("READY"), 1, "{variant:?}");
        for lives in [3, 2, 1] {
            assert!(game.is_in("READY"));
            assert_eq!(game.player("lives"), lives);
            game.run_frames(60);
            assert!(shows(&game, "READY!"));
            assert_eq!(60 + game.await_phase("PLAY"), 120, "{variant:?}");
            assert_maze_is_shown(&game);
            game.run_frames_until(30_000, |game| game.is_in("DEATH"));
            assert_eq!(game.finish_phase(), 220, "{variant:?}");
        }
        assert!(game.is_in("GAME_OVER"));
        game.run_frames(10);
        assert!(shows(&game, "GAME OVER"));
        assert_eq!(10 + game.await_phase("TITLE"), 120, "{variant:?}");
        game.assert_within_budget();
    }
}

#[test]
fn he_eats_the_dots_that_the_keys_lead_him_to() {
    let mut game = rom::playing(None);
    // Left from the start are three dots, and a wall. Down from there are three more.
    game.run_frames(60);
    assert_eq!((game.score(), game.player("dots_left")), (30, 241));
    game.tap(Key::Down);
    game.run_frames(60);
    assert_eq!((game.score(), game.player("dots_left")), (60, 238));
    assert!(shows(&game, "60"));
}

#[test]
fn a_death_freezes_then_folds_him_up() {
    let mut game = rom::playing(None);
    game.await_phase("DEATH");
    let poses: Vec<Bitmap> = (0..11).map(|pose| Bitmap::sprite(&game, "death", pose, 11)).collect();
    let yellow = 0xF8;
    // Only he is yellow, but for the two spare lives.
    let spare = 2 * Bitmap::sprite(&game, "pacman", 8, 12).count(yellow);
    let seen = spells(&mut game, |game| {
        let screen = Bitmap::screen(game);
        let is_pose =
            |pose: &Bitmap| screen.count(yellow) == spare + pose.count(yellow) && screen.has(pose);
        // The cherries below the maze have less red than Blinky.
        (screen.count(RED) > 100, poses.iter().rposition(is_pose))
    });
    let mut expected = vec![((true, None), 60), ((false, Some(0)), 30)];
    expected.extend((1..10).map(|pose| ((false, Some(pose)), 7 + pose as u32 % 2)));
    expected.extend([((false, Some(10)), 15), ((false, None), 47)]);
    assert_eq!(seen, expected);
}

#[test]
fn a_cleared_level_flashes_four_times() {
    for variant in VARIANTS {
        let mut game = rom::playing(variant);
        game.play_until(&mut Bot::new(&game, 1), |game| game.is_in("LEVEL_CLEAR"));
        assert_eq!(game.player("dots_left"), 0);
        let colour = game.value("WALL_COLOUR") as u8;
        let walls = Bitmap::screen(&game).count(colour);
        let seen = spells(&mut game, |game| match Bitmap::screen(game) {
            screen if screen.count(colour) > walls / 2 => "normal",
            screen if screen.count(WHITE) > walls / 2 => "white",
            _ => "blank",
        });
        let mut expected = vec![("normal", 120)];
        expected.extend([("white", 12), ("normal", 12)].repeat(4));
        expected.push(("blank", 16));
        assert_eq!(seen, expected, "{variant:?}");
        game.await_phase("PLAY");
        assert_eq!(game.player("level"), 2);
        assert!(game.player("dots_left") + 1 >= game.address("DOTS"));
        assert_maze_is_shown(&game);
        game.assert_within_budget();
    }
}

#[test]
fn there_are_three_interludes() {
    for variant in [None, Some("res-2")] {
        let cartoons = [2, 5, 9, 13, 17].map(|level| {
            let mut game = rom::boot(variant);
            game.start_on_level(level);
            game.set_player("dots_left", 1);
            game.await_phase("INTERLUDE");
            game.run_frames(240);
            // Half the pixels each way, so the same pictures are twice as large.
            let width = game.address("SCREEN_WIDTH") / 2;
            assert_eq!(game.machine().screen().size(), (width, width * 3 / 4));
            assert!(!["ARROWS", "ESC"].iter().any(|legend| shows(&game, legend)));
            let has = |sheet, of| {
                let screen = Bitmap::screen(&game);
                (0..of).any(|frame| screen.has(&Bitmap::sprite(&game, sheet, frame, of)))
            };
            assert!(has("pacman", 12) || has("clyde", 8), "{variant:?} {level}");
            let picture = Bitmap::screen(&game);
            game.run_frames_until(60, |game| Bitmap::screen(game) != picture);
            assert!(game.await_phase("PLAY") < 15 * 60);
            assert_eq!(game.player("level"), level + 1);
            assert_maze_is_shown(&game);
            assert_eq!(shows(&game, "ARROWS"), variant.is_none());
            game.assert_within_budget();
            picture
        });
        let [first, second, third, rest @ ..] = &cartoons;
        assert!(first != second && second != third && first != third);
        assert!(rest.iter().all(|cartoon| cartoon == third));
    }
}

#[test]
fn escape_leaves_an_interlude_for_a_whole_title() {
    let [left, fresh] = [true, false].map(|has_interlude| {
        let mut game = rom::boot(None);
        game.start_on_level(2);
        if has_interlude {
            game.set_player("dots_left", 0);
            game.await_phase("INTERLUDE");
            game.run_frames(100);
        }
        game.tap(Key::Escape);
        game.run_frames(200);
        game.assert_within_budget();
        Bitmap::screen(&game)
    });
    assert!(left == fresh);
}

#[test]
fn two_players_take_turns_in_their_own_mazes() {
    for variant in VARIANTS {
        let mut game = rom::boot(variant);
        game.tap(Key::Digit2);
        let state = |game: &Game| ["score", "level", "dots_left"].map(|field| game.player(field));
        let mut kept = [[0, 1, game.address("DOTS")]; 2];
        for turn in 0..6 {
            game.await_ready();
            assert_eq!(game.player("number"), turn % 2, "{variant:?}");
            assert_eq!(game.player("lives"), 3 - turn / 2);
            assert_eq!(state(&game), kept[turn as usize % 2]);
            game.await_phase("PLAY");
            assert_maze_is_shown(&game);
            // The players differ: the first goes left, and the second right.
            game.tap([Key::Left, Key::Right][turn as usize % 2]);
            game.run_frames(50);
            game.tap([Key::Down, Key::Up][turn as usize % 2]);
            game.run_frames_until(30_000, |game| game.is_in("DEATH"));
            kept[turn as usize % 2] = state(&game);
        }
        assert_eq!(game.await_phase("TITLE"), 220 + 120);
        game.assert_within_budget();
    }
}

#[test]
fn a_player_who_is_left_alone_plays_on() {
    let mut game = rom::boot(None);
    game.tap(Key::Digit2);
    game.tap(Key::Enter);
    game.await_ready();
    game.set_player("lives", 1);
    game.await_phase("GAME_OVER");
    for lives in [3, 2, 1] {
        game.await_ready();
        assert_eq!((game.player("number"), game.player("lives")), (1, lives));
        game.await_phase("DEATH");
    }
    game.await_phase("TITLE");
}
