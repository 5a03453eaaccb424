//! How long a player waits, in cycles, and what a slow CPU changes about that.

use symphony_tests::pacman::Bot;
use symphony_tests::{Game, Key, Script};

use crate::rom::{self, Rom, VARIANTS};
use crate::screen::{assert_maze_is_shown, shows};

/// At 1 MHz, in cycles.
const TITLE_LIMIT: u64 = 700_000;
const READY_LIMIT: u64 = 300_000;

#[derive(Debug, PartialEq)]
struct Waits {
    /// From power-on, until the title shows and until it takes keys.
    title: u64,
    keys: u64,
    /// Until READY shows: from Enter, from the end of a level's flashing, and from an interlude's.
    first_level: u64,
    next_level: u64,
    after_interlude: Option<u64>,
}

/// The cycles until the next page is shown, which must say READY.
fn until_ready(game: &mut Game) -> u64 {
    let start = game.machine().cycles();
    game.run_to("stage_present");
    game.run_to("frame_next");
    assert!(shows(game, "READY!"));
    game.machine().cycles() - start
}

fn measure(variant: Option<&str>) -> Waits {
    let mut game = Game::power_on(rom::program(variant), &Script::default());
    game.run_to("icons_prepare");
    assert!(shows(&game, "PRESS ENTER"));
    let title = game.machine().cycles();
    game.run_to("attract_enter");
    let keys = game.machine().cycles();

    // Just after the keys were read, which is the worst moment.
    game.run_seconds(2.0);
    game.run_frames(1);
    game.tap(Key::Enter);
    let first_level = until_ready(&mut game);

    let clear_level = |game: &mut Game| {
        game.await_phase("PLAY");
        game.set_player("dots_left", 0);
        game.await_phase("LEVEL_CLEAR");
    };
    clear_level(&mut game);
    game.run_to("stage_copy");
    let next_level = until_ready(&mut game);
    let after_interlude = game.program().symbol("interlude").is_some().then(|| {
        clear_level(&mut game);
        game.run_to("pages_prepare");
        until_ready(&mut game)
    });
    game.assert_within_budget();
    Waits { title, keys, first_level, next_level, after_interlude }
}

#[test]
fn the_title_and_each_ready_come_in_time() {
    for variant in VARIANTS {
        let waits = measure(variant);
        let readies = [waits.first_level, waits.next_level, waits.after_interlude.unwrap_or(0)];
        assert!(waits.title < waits.keys && waits.keys <= TITLE_LIMIT, "{variant:?}: {waits:?}");
        assert!(readies.iter().all(|&wait| wait <= READY_LIMIT), "{variant:?}: {waits:?}");
    }
}

#[test]
fn the_waits_are_those_in_the_manual() {
    let manual = Waits {
        title: 194_998,
        keys: 622_003,
        first_level: 236_025,
        next_level: 270_738,
        after_interlude: Some(89_242),
    };
    assert_eq!(measure(None), manual);
}

#[test]
fn a_key_pressed_while_it_loads_starts_a_whole_game_as_soon_as_keys_are_taken() {
    let mut game = Game::power_on(rom::program(None), &Script::default());
    game.run_to("icons_prepare");
    game.tap(Key::Enter);
    game.run_to("attract_enter");
    assert!(until_ready(&mut game) <= READY_LIMIT);
    game.await_phase("PLAY");
    assert_maze_is_shown(&game);
    game.assert_within_budget();
}

#[test]
fn a_frame_of_play_is_all_the_work_between_two_waits() {
    let mut game = rom::playing(None);
    let mut bot = Bot::new(&game, 1);
    game.take_frames();
    (0..300).for_each(|_| bot.play(&mut game));
    assert!(game.is_in("PLAY"));
    assert_eq!(game.frames().len(), 300);
}

#[test]
fn at_250_khz_a_game_keeps_its_pace_and_its_budget() {
    for variant in [None, Some("snackman"), Some("mini")] {
        let mut game = Game::boot_with(rom::program(variant), "hz 250k");
        game.run_to("cartoon_play");
        game.take_frames();
        game.tap(Key::Enter);
        game.await_phase("NEW_GAME");
        let start = game.elapsed();
        assert_eq!(game.await_phase("PLAY"), 138 + 120, "{variant:?}");
        let mut bot = Bot::new(&game, 1);
        (0..342).for_each(|_| bot.play(&mut game));
        let seconds = (game.elapsed() - start).as_secs_f64();
        assert!((9.98..10.02).contains(&seconds), "{variant:?}: 600 frames in {seconds} s");
        game.assert_within_budget();
    }
}
