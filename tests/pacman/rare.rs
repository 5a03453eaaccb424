//! Rules that seeded games seldom or never reach, staged in lockstep.

use crate::lockstep::Lockstep;
use crate::model::maze::Food;
use crate::model::space::Way::{Left, Up};
use crate::model::{BLINKY, Event, Ghost, GhostState, Outcome, PINKY, Rules};
use crate::rom::{self, Rom};
use crate::staging::{HIDEOUT, approaching, feed, flashes, level, pin, safe};

#[test]
fn every_level_flashes_as_its_table_says() {
    let counts = [5, 5, 5, 5, 5, 5, 5, 5, 3, 5, 5, 3, 3, 5, 3, 3, 0, 3, 0];
    for (number, count) in (1..).zip(counts) {
        assert_eq!(flashes(&mut level(number)).0.len(), count, "level {number}");
    }
}

#[test]
fn scatter_and_chase_follow_their_schedules() {
    for (number, flips) in [
        (1, &[420, 1620, 2040, 3240, 3540, 4740, 5040][..]),
        (2, &[420, 1620, 2040, 3240, 3540, 65534, 65535]),
        (5, &[300, 1500, 1800, 3000, 3300, 65534, 65535]),
    ] {
        let mut game = level(number);
        pin(&mut game, HIDEOUT, Left);
        for (before, &frame) in flips.iter().enumerate() {
            // Leaves out all but the last 100 frames of each wait.
            game.stage(|round| round.mode_frames = round.mode_frames.max(frame - 100));
            game.frames_until(|model| model.round.mode_flips > before);
            assert_eq!(game.model.round.mode_frames, frame);
        }
        assert!((0..100).all(|_| game.frame() == Outcome::Playing && game.model.is_chasing()));
    }
}

#[test]
fn the_extra_life_comes_once_and_snackman_has_none() {
    for (rules, lives) in [(Rules::Arcade, 4), (Rules::SnackMan, 3)] {
        let mut game = Lockstep::new(rules, 1);
        for score in [9_990, 19_990, 99_990, 999_990] {
            game.set_score(score);
            let dot = safe(&game.model, Food::Dot).unwrap();
            feed(&mut game, dot);
            assert_eq!(game.model.progress.lives, lives);
        }
    }
}

#[test]
fn caught_on_the_last_dot_he_loses_a_life_and_then_clears_the_level() {
    let mut game = level(1);
    let last = (1, 32);
    while let Some(&tile) = game.model.food.keys().find(|&&tile| tile != last) {
        for ghost in 0..4 {
            game.stage_ghost(ghost, approaching((13, 14), Left));
        }
        feed(&mut game, tile);
    }
    game.frames_until(|model| model.round.fright_passes == 0);
    // He is a pixel short of the dot's tile, where Blinky is.
    game.stage_ghost(BLINKY, Ghost::roaming(last, Up));
    // His step has to come in a frame's first pass, for the hit to come in its second.
    let is_in_time = |&rest: &u32| {
        let mut model = game.model.clone();
        (model.round.pacman, model.round.rest) = ((16, 260), rest);
        (0..3).map(|_| model.frame()).find(|&end| end != Outcome::Playing) == Some(Outcome::Caught)
    };
    let rest = (0..2).find(is_in_time).unwrap();
    game.stage(|round| (round.pacman, round.rest) = ((16, 260), rest));
    while game.frame() == Outcome::Playing {}
    assert!(game.model.food.is_empty());
    assert_eq!(game.frame(), Outcome::Cleared);
    // The fruit's clock runs on through a game, so it would show a frame too many.
    assert_eq!(game.rom.get("fruit_clock"), game.model.fruit_clock % 60);
}

#[test]
fn a_ghost_eaten_in_the_doorway_goes_straight_back() {
    let mut game = level(1);
    feed(&mut game, (1, 6));
    game.frames_until(|model| model.round.ghosts[PINKY].at.1 == 121);
    pin(&mut game, (13, 14), Left);
    game.frames_until(|model| model.round.ghosts[PINKY].state == GhostState::Entering);
    assert_eq!(game.model.round.ghosts[PINKY].at, (111, 119));
    pin(&mut game, HIDEOUT, Left);
    game.frames_until(|model| model.events.contains(&Event::Revived(PINKY)));
}

#[test]
fn a_dot_counts_for_pinky_while_all_three_wait() {
    let mut game = rom::playing(None);
    game.run_to("house_count_dot");
    let waiting = game.address("GHOST_WAITING");
    (1..4).for_each(|ghost| game.set_field("ghosts", ghost, "Ghost.state", waiting));
    game.run_frames(1);
    let counters = game.address("player") + game.address("Player.house_dots");
    assert_eq!(game.machine().memory().read(counters, 12), [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn the_level_shown_stops_at_99() {
    let mut game = rom::playing(None);
    game.set_player("level", 255);
    game.set_player("dots_left", 0);
    game.await_phase("READY");
    assert_eq!((game.player("level"), game.bytes("level_text")), (256, b"99".to_vec()));
}
