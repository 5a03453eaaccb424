//! The high score, in persistent memory.

use symphony_machine::Persistent;
use symphony_tests::pacman::Bot;
use symphony_tests::{Game, Key, Script};

use crate::generate::Map;
use crate::rom::{self, Random, Rom, from_bcd};
use crate::screen::shows;

/// The documented area.
const AREA: std::ops::Range<usize> = 0x5C00..0x5C50;
const SAVING: [Option<&str>; 4] = [None, Some("res-2"), Some("mini"), Some("level")];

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
    for (variant, points) in SAVING.into_iter().zip([7000, 5000, 3000, 2000]) {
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
fn a_record_of_the_first_release_opens() {
    let mut bytes = vec![0; AREA.start];
    // What that release stored for 30 points.
    bytes.extend(*b"PAC\x01\0\0\0\x30\xF7\xD7\x9F\xA5");
    assert_eq!(high_score(&boot(None, &Persistent::from_bytes(&bytes))), 30);
}

#[test]
fn other_settings_are_another_contest() {
    let (best, mut memory) = play(Some("mini"), &junk(5), 1000);
    let boot_set = |defines, memory: &Persistent| {
        let mut script = Script::default();
        script.persistent = memory.clone();
        rom::settle(Game::power_on(rom::build(Some("mini"), defines).unwrap(), &script))
    };
    assert_eq!(high_score(&boot_set("SELFTEST=0", &memory)), best);
    for defines in ["GHOSTS=3", "LIVES=4", "SPEED=99", "FIRST_LEVEL=2"] {
        let mut game = boot_set(defines, &memory);
        assert_eq!(high_score(&game), 0, "{defines}");
        game.start_on_level(1);
        game.set_player("score", 0x9000);
        game.run_frames_until(600, |game| game.score() > 9000);
        game.tap(Key::Escape);
        game.await_phase("TITLE");
        memory = game.machine().persistent().clone();
        assert_eq!(high_score(&boot_set(defines, &memory)), game.score(), "{defines}");
        assert_eq!(high_score(&boot(Some("mini"), &memory)), best, "{defines}");
    }
    assert!(memory.to_bytes()[AREA.end..] == junk(5).to_bytes()[AREA.end..]);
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
fn on_any_map_a_score_is_shown_and_saved_within_a_quarter_of_a_second() {
    let random = &mut Random(4);
    let energizers = "o".repeat(60);
    let maps = [
        (Map::tree(27, 29, random).eroded(80, random).sprinkled(&energizers, random), None),
        (Map::hall(15, 11).sprinkled(&energizers, random), Some("res-2")),
        (Map::hall(16, 11).sprinkled(&energizers, random), Some("mini")),
        // Here every actor wraps round an edge all the time.
        (Map::hall(24, 2), None),
    ];
    let programs = maps.map(|(map, variant)| map.build(variant).unwrap());
    // On its own map, the dearest frames are those with a fruit.
    for (index, program) in programs.into_iter().chain([rom::program(None)]).enumerate() {
        let mut game = rom::boot_with(program, "");
        game.tap(Key::Enter);
        game.await_phase("PLAY");
        let (mut bot, mut scores) = (Bot::new(&game, 1), vec![0; 15]);
        while scores.len() < 1500 && game.is_in("PLAY") {
            bot.play(&mut game);
            let shown =
                ["score_counter", "high_counter"].map(|it| game.get_field(it, 0, "Counter.value"));
            let saved = game.machine().persistent().load(game.address("HIGH_SCORE_ADDRESS") + 4);
            let due = scores[scores.len() - 15];
            assert!(from_bcd(shown[0].min(shown[1]).min(saved)) >= due, "{due} on map {index}");
            scores.push(game.score());
        }
        assert!(game.score() >= 50, "map {index}");
        game.assert_smooth(8000);
    }
}

#[test]
fn a_pause_does_not_hold_it_back() {
    let mut game = rom::playing(None);
    game.set_player("score", 0x98_7650);
    game.set("high_score", 0x98_7650);
    game.run_frames(1);
    game.tap(Key::P);
    game.run_frames(14);
    assert!(game.is_in("PAUSED") && shows(&game, &game.score().to_string()));
    assert_eq!(high_score(&boot(None, game.machine().persistent())), game.score());
}

#[test]
fn snackman_saves_none() {
    let (_, memory) = play(Some("snackman"), &junk(3), 1000);
    assert!(memory.to_bytes() == junk(3).to_bytes());
}
