//! The high score, in persistent memory.

use std::sync::Arc;

use symphony_machine::Persistent;
use symphony_tests::pacman::Bot;
use symphony_tests::{Game, Key, Program, Script};

use crate::generate::Map;
use crate::rom::{self, Random, Rom, from_bcd};
use crate::screen::shows;

/// The documented area.
const AREA: std::ops::Range<usize> = 0x4C00..0x5C50;
/// Where the default variant has its record.
const FIRST: usize = 0x5C00;
const SAVING: [Option<&str>; 4] = [None, Some("res-2"), Some("mini"), Some("level")];

fn boot(variant: Option<&str>, memory: &Persistent) -> Game {
    boot_program(&rom::program(variant), memory)
}

fn boot_program(program: &Arc<Program>, memory: &Persistent) -> Game {
    let script = Script { persistent: memory.clone(), ..Script::default() };
    rom::settle(Game::power_on(Arc::clone(program), &script))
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

fn outside(memory: &Persistent) -> Vec<u8> {
    let mut bytes = memory.to_bytes();
    bytes.drain(AREA);
    bytes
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
    for (address, (variant, score)) in (0x5C00..).step_by(16).zip(SAVING.into_iter().zip(scores)) {
        let mut game = boot(variant, &memory);
        let checksum = game.get("maze_checksum");
        let stored = from_bcd(memory.load(address + 4));
        assert_eq!(stored, score, "is STOCK_MAZE {checksum:#X} for {variant:?}?");
        game.run_frames(90);
        assert_eq!(high_score(&game), score);
        assert!(shows(&game, &score.to_string()));
    }
    assert!(outside(&memory) == outside(&before));
}

#[test]
fn junk_and_damaged_records_read_as_none() {
    let (_, saved) = play(None, &Persistent::default(), 1000);
    assert_ne!(high_score(&boot(None, &saved)), 0);
    let damaged = (0..12).map(|byte| {
        let mut bytes = saved.read(0, AREA.end);
        bytes[FIRST + byte] ^= 0x10;
        Persistent::from_bytes(&bytes)
    });
    for memory in damaged.chain([junk(2), Persistent::from_bytes(&[0xFF; AREA.end])]) {
        assert_eq!(high_score(&boot(None, &memory)), 0);
    }
}

#[test]
fn a_record_of_the_first_release_opens() {
    let mut bytes = vec![0; FIRST];
    // What that release stored for 30 points.
    bytes.extend(*b"PAC\x01\0\0\0\x30\xF7\xD7\x9F\xA5");
    assert_eq!(high_score(&boot(None, &Persistent::from_bytes(&bytes))), 30);
}

fn mini(defines: &str) -> Arc<Program> {
    rom::build(Some("mini"), defines).unwrap()
}

/// Finds no high score, makes one of over `points`, and quits. Returns that score.
fn first_game(program: &Arc<Program>, memory: &mut Persistent, points: u32) -> u32 {
    let mut game = boot_program(program, memory);
    assert_eq!(high_score(&game), 0, "before the game of {points}");
    game.start_on_level(1);
    game.set_player("score", rom::to_bcd(points));
    game.run_frames_until(600, |game| game.score() > points);
    game.tap(Key::Escape);
    game.await_phase("TITLE");
    *memory = game.machine().persistent().clone();
    game.score()
}

#[test]
fn each_set_of_settings_and_each_maze_keeps_its_own() {
    let settings = ["", "LIVES=5", "LIVES=4", "GHOSTS=3", "SPEED=99", "FIRST_LEVEL=2"];
    let mut programs = Vec::from(settings.map(mini));
    programs.push(rom::build(Some("res-2"), "LIVES=5").unwrap());
    // The last differs from the first in a single tile.
    let hall = || Map::hall(12, 10);
    let mazes = [hall(), Map::hall(15, 8), hall().sprinkled("o", &mut Random(1))];
    programs.extend(mazes.map(|maze| maze.build(Some("mini")).unwrap()));

    let mut memory = junk(5);
    let games = programs.iter().zip((1..=20).rev());
    let scores: Vec<_> = games.map(|(it, rank)| first_game(it, &mut memory, 400 * rank)).collect();
    let kept: Vec<_> = programs.iter().map(|it| high_score(&boot_program(it, &memory))).collect();
    assert_eq!(kept, scores);
    assert_eq!(high_score(&boot_program(&mini("SELFTEST=0"), &memory)), scores[0]);
    assert!(outside(&memory) == outside(&junk(5)));
}

/// Stores a record as `asm/lib/record.asm` describes it.
fn store_record(memory: &mut Persistent, address: u32, tag: u32, score: u32) {
    let digits = rom::to_bcd(score);
    let words = [tag, digits, !tag.rotate_left(5).wrapping_add(digits)];
    memory.write(address, words.map(u32::to_be_bytes).as_flattened());
}

#[test]
fn records_from_before_the_table_open_and_stay() {
    let mut memory = Persistent::default();
    // `mini` with 5 lives, and `mini` on any maze.
    store_record(&mut memory, 0x5C40, 0x640A_C201, 4320);
    store_record(&mut memory, 0x5C20, u32::from_be_bytes(*b"PAC\x01"), 1230);
    first_game(&mini("LIVES=4"), &mut memory, 9000);
    assert_eq!(high_score(&boot_program(&mini("LIVES=5"), &memory)), 4320);
    let on_own_maze = Map::hall(12, 10).build_with(Some("mini"), "STOCK_MAZE=0").unwrap();
    assert_eq!(high_score(&boot_program(&on_own_maze, &memory)), 1230);
}

#[test]
fn the_last_free_place_is_found_and_then_only_the_lowest_score_gives_way() {
    let (mut memory, place) = (Persistent::default(), |index| 0x4C00 + 16 * index);
    for index in (0..256).filter(|&index| index != 200) {
        store_record(&mut memory, place(index), index, if index == 77 { 10 } else { 20 });
    }
    for (defines, index) in [("LIVES=5", 200), ("LIVES=4", 77)] {
        let mut expected = memory.clone();
        let score = first_game(&mini(defines), &mut memory, 500);
        store_record(&mut expected, place(index), memory.load(place(index)), score);
        assert!(memory == expected, "{defines}");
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
            let saved = game.machine().persistent().load(game.get("high_score_address") + 4);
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
