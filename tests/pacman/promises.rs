//! What every ROM promises, for each variant.

use std::time::Duration;

use symphony_host::Disk;
use symphony_isa::{Isa, assemble};
use symphony_machine::Engine;
use symphony_session::check::Check;
use symphony_session::{Event, Hardware, Limit, Session};
use symphony_tests::{Game, Key, Script};

use crate::rom::{self, Rom, VARIANTS};

#[test]
fn the_text_is_one_that_the_game_loads() {
    assert_eq!(
        symphony_language::variants(&Disk, rom::FOLDER.as_ref()).unwrap().len() + 1,
        VARIANTS.len()
    );
    for variant in VARIANTS {
        let program = rom::program(variant);
        assert!(program.text.is_ascii() && program.text.len() <= 450_000, "{variant:?}");
        assert!(program.instruction_count() <= 8000, "{variant:?}");
        let assembly = assemble(Isa::io_level(), "main.asm", program.text.as_bytes()).unwrap();
        assert!(assembly.bytes == program.bytes && assembly.warnings.is_empty(), "{variant:?}");
    }
}

#[test]
fn budgets_screens_and_memory_are_within_the_promised_ones() {
    let promised = [
        (8000, (384, 288)),
        (8000, (256, 192)),
        (3000, (80, 60)),
        (8000, (384, 288)),
        (3000, (80, 60)),
    ];
    for (variant, (budget, size)) in VARIANTS.into_iter().zip(promised) {
        let game = rom::playing(variant);
        assert!(game.program().settings.check.budget.unwrap() <= budget);
        assert_eq!(game.machine().screen().size(), size);
    }
    // So every test of it runs in this much.
    let mini = rom::playing(Some("mini"));
    assert_eq!(mini.machine().memory().size(), 1 << 16);
    assert!(mini.program().memory_used <= 1 << 16);
}

fn random_session(variant: Option<&str>, length: Duration, engine: Engine) -> Session {
    let program = rom::program(variant);
    Session::start(program, &Script::random_keys(3, length), engine, &Hardware::Ideal).unwrap()
}

fn assert_smooth(variant: Option<&str>, minutes: u64) -> u64 {
    let length = Duration::from_secs(60 * minutes);
    let mut session = random_session(variant, length, Engine::Interpreter);
    let check = Check::new(&session, session.program().settings.check.budget);
    let report = check.play(&mut session, Limit::NONE.or_time(length));
    assert!(report.smooth && report.frames > 2000 * minutes, "{report}");
    report.worst_cycles
}

#[test]
fn ten_minutes_of_random_keys_are_smooth() {
    let worst = assert_smooth(None, 10);
    assert!(worst <= 2850, "{worst}");
}

#[test]
fn the_other_variants_are_smooth_too() {
    for &variant in &VARIANTS[1..] {
        assert_smooth(variant, 1);
    }
}

#[test]
fn both_engines_play_the_same_game() {
    let length = Duration::from_secs(90);
    let [native, interpreted] = [Engine::Native, Engine::Interpreter].map(|engine| {
        let mut session = random_session(None, length, engine);
        let mut outputs = Vec::new();
        while let Event::Output(value) = session.run(Limit::NONE.or_time(length)) {
            outputs.push((session.cycles(), value));
        }
        assert_eq!(session.elapsed(), length);
        (outputs, session.machine().snapshot())
    });
    assert!(native.0.len() > 500);
    assert!(native == interpreted);
}

/// A game that has just been started, on a machine set up by a key file's text.
fn started(setup: &str) -> Game {
    let mut game = rom::boot_with(rom::program(None), setup);
    game.tap(Key::Enter);
    game.await_phase("PLAY");
    game.skip_waiting(false);
    game
}

fn frames_in(game: &mut Game, seconds: f64) -> u32 {
    let before = game.get("scene_frames");
    game.run_seconds(seconds);
    game.get("scene_frames") - before
}

#[test]
fn the_pace_is_the_same_at_any_speed() {
    // The clock's low half wraps every 4.29 s, so each of these runs crosses that.
    let ends = ["hz 500k", "hz 1M", "hz 20M"].map(|setup| {
        let mut game = started(setup);
        let frames = frames_in(&mut game, 4.5);
        assert!((269..=271).contains(&frames), "{frames} frames at {setup}");
        game.run_frames_until(5, |game| game.get("scene_frames") == 272);
        game.run_frames(1);
        game.run_frames_until(5, |game| game.get("scene_frames") == 275);
        [game.bytes("pacman"), game.bytes("ghosts")]
    });
    assert!(ends.iter().all(|end| *end == ends[0]));
}

#[test]
fn a_slow_machine_only_plays_more_slowly() {
    let mut game = started("");
    game.machine_mut().set_hz(50_000);
    let before = game.machine().time();
    game.run_frames(100);
    assert!(game.machine().time() - before > 3_000_000_000);
    let mut quick = started("");
    quick.run_frames(100);
    assert_eq!(game.bytes("ghosts"), quick.bytes("ghosts"));
}

#[test]
fn a_leap_of_the_clock_neither_stalls_nor_hurries_it() {
    let mut game = started("");
    for seconds in [0.1, -0.1, 2.15, -2.15, 4.29, -4.29, 3600.0, -86_400.0] {
        game.leap(seconds);
        let frames = frames_in(&mut game, 0.5);
        assert!((29..=32).contains(&frames), "{frames} frames after a leap of {seconds} s");
    }
}
