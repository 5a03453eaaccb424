//! What happens while nobody plays.

use symphony_tests::pacman::tile_at;
use symphony_tests::{Game, Key};

use crate::model::maze::{Maze, is_in_tunnel};
use crate::model::space::{TOP_ROW, Way};
use crate::model::steering::nearest_exit;
use crate::rom::{self, Rom, VARIANTS};
use crate::screen::{Bitmap, shows};

#[test]
fn the_title_and_a_demonstration_take_turns_in_silence() {
    for variant in VARIANTS {
        let mut game = rom::boot(variant);
        // The self-test's beep.
        game.take_tones();
        for _ in 0..2 {
            game.run_frames(90);
            assert!(shows(&game, "PRESS ENTER"), "{variant:?}");
            let picture = Bitmap::screen(&game);
            game.run_frames(90);
            assert!(Bitmap::screen(&game) != picture, "{variant:?} stands still");
            game.await_phase("PLAY");
            assert!(shows(&game, "PRESS ENTER"), "{variant:?}");
            game.finish_phase();
            assert!(game.player("dots_left") + 10 < game.address("DOTS"), "{variant:?}");
            game.await_phase("TITLE");
        }
        assert_eq!((game.score(), game.get("high_score")), (0, 0));
        assert_eq!(game.take_tones(), []);
        game.assert_within_budget();
    }
}

#[test]
fn the_roll_call_names_each_ghost_in_its_time() {
    for variant in [None, Some("res-2")] {
        let mut game = rom::boot(variant);
        let mut wait_for = |words| {
            let tenths = (1..100).find(|_| {
                game.run_frames(10);
                shows(&game, words)
            });
            10 * tenths.unwrap_or_else(|| panic!("{words} never showed"))
        };
        wait_for("BLINKY");
        for name in ["PINKY\"", "\"INKY", "CLYDE"] {
            assert!((110..=130).contains(&wait_for(name)));
        }
        wait_for("10 PTS");
        wait_for("50 PTS");
    }
}

#[test]
fn the_demonstration_steers_by_pinky() {
    let (mut game, maze) = (rom::boot(None), Maze::read("map.ppm"));
    game.await_phase("PLAY");
    assert!(shows(&game, "GAME OVER"));
    let tile = |game: &Game| {
        let (column, row) = tile_at(game, game.position());
        (column, row + TOP_ROW)
    };
    let mut choices = 0;
    while game.is_in("PLAY") {
        let (from, pinky) = (tile(&game), crate::lockstep::read_decision(&game, 1));
        let is_chasing = game.get_field("ghosts", 0, "Ghost.frightened") != 0;
        game.run_frames(1);
        let to = tile(&game);
        let heading = Way::ALL.into_iter().find(|way| way.from(from, 1) == to);
        if let Some(heading) = heading.filter(|_| !is_in_tunnel(to)) {
            let target = if is_chasing { pinky } else { (2 * to.0 - pinky.0, 2 * to.1 - pinky.1) };
            assert_eq!(game.get("steering"), nearest_exit(&maze, to, heading, target, true) as u32);
            choices += 1;
        }
    }
    assert!(choices > 30);
}

#[test]
fn a_key_starts_a_clean_game_at_any_moment() {
    for variant in VARIANTS {
        let mut game = rom::boot(variant);
        for phase in ["TITLE", "NEW_GAME", "READY", "PLAY", "DEATH"] {
            game.await_phase(phase);
            game.run_frames(if phase == "READY" { 0 } else { 5 });
            game.tap(Key::Enter);
            game.run_frames(1);
            assert_eq!(game.await_phase("PLAY"), 138 + 120, "{variant:?} {phase}");
            assert_eq!((game.get("attracting"), game.player("lives")), (0, 3));
            crate::screen::assert_maze_is_shown(&game);
            game.tap(Key::Escape);
            assert_eq!(game.await_phase("TITLE"), 1);
        }
        game.assert_within_budget();
    }
}

#[test]
fn a_demonstration_lasts_a_minute_at_most() {
    let mut game = rom::boot(Some("mini"));
    game.await_phase("PLAY");
    game.set("scene_frames", 60 * 60 - 10);
    assert!((9..=11).contains(&game.await_phase("TITLE")));
}

#[test]
fn snackman_s_ghosts_take_other_paths_in_each_game() {
    let mut game = rom::boot(Some("snackman"));
    let places = [(); 4].map(|()| {
        game.tap(Key::Enter);
        game.run_frames(2);
        game.await_phase("PLAY");
        // They have few choices at first, so two games may well begin alike.
        let places = [(); 3].map(|()| {
            game.run_frames(120);
            [0, 1, 2, 3].map(|ghost| game.get_field("ghosts", ghost, "Ghost.position"))
        });
        game.tap(Key::Escape);
        game.await_phase("TITLE");
        places
    });
    assert_eq!(std::collections::BTreeSet::from(places).len(), 4, "{places:x?}");
}
