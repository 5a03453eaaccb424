//! The game's check of the IO level: the variant that is made for it, and every other ROM under it.

use std::sync::Arc;

use symphony_host::Disk;
use symphony_judge::level::{Check, KEYS, Stage, TICKS};
use symphony_judge::validate::{Outcome, Trial, grade_by_level, why_unseeable};
use symphony_language::{bundled_games, variants};
use symphony_machine::fault::Fault;
use symphony_machine::{Config, Machine, Persistent};
use symphony_tests::{Game, Key, Program, Script};

use crate::generate::Map;
use crate::rom::{self, Random, Rom};

const LEVEL: Option<&str> = Some("level");

fn check(program: &Program, hz: u64) -> Check {
    let machine = Machine::new(&program.bytes, Config { hz, ..Config::default() }).unwrap();
    Check::new(Stage::DEVICES, program, machine, hz).unwrap()
}

/// The variant at power-on, with the level's keys queued and an input.
fn in_the_level(program: Arc<Program>, persistent: &Persistent) -> Game {
    let mut script = Script::default();
    let mut random = Random(1);
    script.input = (0..2000).map(|_| random.below(1 << 31) as u32).collect();
    script.persistent = persistent.clone();
    let mut game = Game::power_on(program, &script);
    KEYS.into_iter().for_each(|key| game.tap(key));
    game
}

#[test]
fn it_is_small() {
    assert!(rom::program(LEVEL).text.len() <= 300_000);
}

#[test]
fn it_catches_every_fault_that_the_check_can_see() {
    let grades = grade_by_level(&rom::program(LEVEL), Config::default(), 0, Fault::all()).unwrap();
    assert_eq!(grades.count(Outcome::Missed), 0, "{grades}");
    // The probes find them all. What only the game finds is luck, which another maze may lack.
    let mut game = in_the_level(rom::program(LEVEL), &Persistent::default());
    game.run_to("level_show");
    assert!(grades.last_catch() < Some(game.machine().cycles()), "{grades}");
    // What is said to be out of the check's sight is so.
    for Trial { fault, outcome, .. } in grades.trials {
        assert_eq!(why_unseeable(fault).is_some(), outcome != Outcome::Caught, "{fault}");
    }
}

#[test]
fn what_it_catches_does_not_hang_on_the_clock_s_speed_or_the_input() {
    let of_devices =
        |fault: &Fault| ["clock", "in-"].iter().any(|it| fault.kind.name.starts_with(it));
    for hz in [10_000, 10_000_000] {
        let config = Config { hz, ..Config::default() };
        let grades =
            grade_by_level(&rom::program(LEVEL), config, hz, Fault::all().filter(of_devices));
        assert_eq!(grades.unwrap().count(Outcome::Missed), 0, "{hz}");
    }
}

#[test]
fn no_rom_fails_a_right_cpu_whatever_the_clock_does() {
    for game in bundled_games() {
        let folder = format!("{}/../{game}", rom::FOLDER);
        for variant in [None]
            .into_iter()
            .chain(variants(&Disk, folder.as_ref()).unwrap().into_iter().map(Some))
        {
            let program = match game {
                "pacman" => rom::program(variant.as_deref()),
                _ => symphony_tests::rom(&folder, variant.as_deref()),
            };
            for (hz, leap) in
                [(1, 0), (10_000, 0), (1_000_000, 0), (10_000_000, 0), (1_000_000, 5_123_456_789)]
            {
                let mut check = check(&program, hz);
                for tick in (0..TICKS + 97).step_by(97) {
                    let failure =
                        check.run_to(tick).err().map(|it| it.report(&program).to_string());
                    assert_eq!(failure, None, "{game} {variant:?} at {hz} Hz");
                    let time = check.machine().time();
                    check.machine_mut().set_time(time + leap);
                }
            }
        }
    }
}

#[test]
fn without_the_self_test_even_the_quickest_start_does_not_fail_a_right_cpu() {
    for variant in [None, Some("mini")] {
        let program = Map::drawn("P.").build_with(variant, "SELFTEST=0 GHOSTS=0").unwrap();
        assert_eq!(check(&program, 1_000_000).run(), Ok(()), "{variant:?}");
    }
}

#[test]
fn other_settings_win_the_level_too() {
    let program = rom::build(LEVEL, "GHOSTS=1 LIVES=9 SPEED=200 FIRST_LEVEL=21").unwrap();
    assert_eq!(check(&program, 1_000_000).run(), Ok(()));
    let mut game = in_the_level(program, &Persistent::default());
    game.run_to("level_hold");
    assert!(game.machine().cycles() < TICKS);
}

#[test]
fn the_default_pacman_shows_the_new_devices_faults_and_keeps_the_first_key() {
    let faults = [
        "recording-off",
        "press-bit-missing",
        "clock-unwired:time_0",
        "clock-unwired:time_1",
        "clock-unlatched",
        "screen-operands-swapped",
    ];
    let faults = faults.map(|name| name.parse().unwrap());
    let grades = grade_by_level(&rom::program(None), Config::default(), 0, faults).unwrap();
    assert_eq!(grades.count(Outcome::Missed), 0, "{grades}");
    for variant in [None, LEVEL] {
        let mut game = Game::power_on(rom::program(variant), &Script::default());
        game.press(Key::Down);
        game.await_phase("NEW_GAME");
        assert_eq!(game.get("attracting"), 0, "{variant:?}");
    }
}

#[test]
fn pac_man_takes_the_twelve_steps_within_the_window_and_fills_most_of_it() {
    let mut game = in_the_level(rom::program(LEVEL), &Persistent::default());
    game.run_to("show_steps");
    let start = game.get("show_tile");
    game.run_to("level_hold");
    let ticks = game.machine().cycles();
    assert!((TICKS * 9 / 10..TICKS).contains(&ticks), "{ticks}");
    // Seven to the right, and one more down than up; the tile below the house has no coin.
    assert_eq!((game.get("show_tile") - start) / game.address("ShowTile.size"), 7 + 15);
    assert!(game.score() == 110 && crate::screen::shows(&game, "110"));
}

#[test]
fn after_the_window_it_is_the_ordinary_game_and_has_put_everything_back() {
    let before = Persistent::from_bytes(&(0..1200).map(|it| (it * 7) as u8).collect::<Vec<_>>());
    let mut game = in_the_level(rom::program(LEVEL), &before);
    game.run_to("level_hold");
    game.run_frames(1);
    game.take_frames();
    game.take_tones();
    game.run_to("main");
    assert!(*game.machine().persistent() == before && game.outputs().is_empty());
    // Only the scratch bytes and the eaten coins may differ from the program as it was loaded.
    let (program, memory) = (game.program(), game.machine().memory());
    let [low_word, tiles, tiles_end] =
        ["low_word", "show_tiles", "show_tiles_end"].map(|it| game.address(it));
    let scratch = [10_000..11_000, low_word..low_word + 4, tiles..tiles_end];
    let is_scratch = |at| scratch.iter().any(|range| range.contains(&at));
    let mut bytes = (0..).zip(&program.bytes).filter(|&(at, _)| !is_scratch(at));
    assert_eq!(bytes.find(|&(at, &byte)| memory.bytes()[at as usize] != byte), None);
    assert!(memory.bytes()[program.memory_used as usize..].iter().all(|&byte| byte == 0));

    let pictures = [rom::settle(game), rom::boot(LEVEL)].map(|mut game| {
        game.tap(Key::Enter);
        game.await_phase("PLAY");
        game.run_frames(200);
        game.assert_within_budget();
        game.picture()
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn an_author_s_own_map_wins_the_level_too() {
    let random = &mut Random(3);
    let maps =
        [Map::drawn("P."), Map::hall(16, 11), Map::tree(15, 11, random).sprinkled("PGoo", random)];
    for map in maps {
        assert_eq!(check(&map.build(LEVEL).unwrap(), 1_000_000).run(), Ok(()), "{map}");
    }
}
