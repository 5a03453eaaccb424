//! The high score, in persistent memory.

use symphony_machine::Persistent;
use symphony_tests::{Game, Key, Script};

use crate::rom::{self, Random, Rom, from_bcd};
use crate::screen::shows;

/// The documented area.
const AREA: std::ops::Range<usize> = 0x5C00..0x5C40;
const SAVING: [Option<&str>; 3] = [None, Some("res-2"), Some("mini")];

fn boot(variant: Option<&str>, memory: &Persistent) -> Game {
    let mut script = Script::default();
    script.persistent = memory.clone();
    rom::settle(Game::power_on(rom::program(variant), &script))
}

fn high_score(game: &Game) -> u32 {
    from_bcd(game.get("high_score"))
}

/// Plays a life that starts with some points. Returns its score and what is then stored.
fn play(variant: Option<&str>, memory: &Persistent, points: u32) -> (u32, Persistent) {
    let mut game = boot(variant, memory);
    game.start_on_level(1);
    game.set_player("score", rom::to_bcd(points));
    game.run_frames_until(30_000, |game| game.is_in("DEATH"));
    game.finish_phase();
    (game.score(), game.machine().persistent().clone())
}

fn junk(seed: u64) -> Persistent {
    let mut random = Random(seed);
    let bytes: Vec<u8> = (0..0x8000).map(|_| 1 + random.below(255) as u8).collect();
    Persistent::from_bytes(&bytes)
}

#[test]
fn each_variant_keeps_its_own_and_touches_nothing_else() {
    let before = junk(1);
    let mut memory = before.clone();
    let mut scores = Vec::new();
    for (variant, points) in SAVING.into_iter().zip([7000, 5000, 3000]) {
        let (score, after) = play(variant, &memory, points);
        assert!(score > points);
        scores.push(score);
        memory = play(variant, &after, 0).1;
    }
    for (variant, score) in SAVING.into_iter().zip(scores) {
        let mut game = boot(variant, &memory);
        game.run_frames(90);
        assert_eq!(high_score(&game), score);
        assert!(shows(&game, &score.to_string()));
    }
    let outside = |memory: &Persistent| {
        let mut bytes = memory.to_bytes();
        bytes.drain(AREA);
        bytes
    };
    assert!(outside(&memory) == outside(&before));
}

#[test]
fn junk_and_damaged_records_read_as_none() {
    let (_, saved) = play(None, &Persistent::default(), 1000);
    assert_ne!(high_score(&boot(None, &saved)), 0);
    let damaged = (0..12).map(|byte| {
        let mut bytes = saved.read(0, AREA.end);
        bytes[AREA.start + byte] ^= 0x10;
        Persistent::from_bytes(&bytes)
    });
    for memory in damaged.chain([junk(2), Persistent::from_bytes(&[0xFF; AREA.end])]) {
        assert_eq!(high_score(&boot(None, &memory)), 0);
    }
}

#[test]
fn quitting_keeps_it() {
    let mut game = rom::playing(None);
    game.run_frames_until(60, |game| game.score() == 20);
    game.tap(Key::Escape);
    game.await_phase("TITLE");
    assert_eq!(high_score(&boot(None, game.machine().persistent())), 20);
}

#[test]
fn snackman_saves_none() {
    let (_, memory) = play(Some("snackman"), &junk(3), 1000);
    assert!(memory.to_bytes() == junk(3).to_bytes());
}
