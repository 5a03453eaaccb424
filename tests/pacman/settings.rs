//! What `-D` can change: every combination plays, or is refused in one sentence.

use symphony_host::Disk;
use symphony_tests::pacman::{Bot, pixel};
use symphony_tests::{Game, Key};

use crate::any_map::assert_no_actor_is_in_a_wall;
use crate::generate::Map;
use crate::rom::{self, Random, Rom, VARIANTS};
use crate::screen::{assert_maze_is_shown, shows};

/// What a 1 MHz CPU has for a frame.
const SMOOTH: u64 = 16_667;

/// Watches attract mode, and then has the bot clear a level.
fn play(mut game: Game, budget: u64) {
    let program = game.program();
    assert!(program.text.is_ascii() && program.text.len() <= 450_000);
    assert!(program.instruction_count() <= 8000);
    let verdicts = game.outputs().into_iter().filter(|value| value >> 16 == 0);
    assert!(verdicts.eq(vec![0xC0DE; game.address("SELFTEST") as usize]));
    game.await_phase("PLAY");
    game.run_frames(200);
    game.tap(Key::Enter);
    game.await_phase("NEW_GAME");
    game.await_ready();
    let first = game.address("FIRST_LEVEL");
    assert_eq!([game.player("lives"), game.player("level")], [game.address("LIVES"), first]);
    let mut has_roamed = vec![false; game.address("GHOSTS") as usize];
    game.play_until(&mut Bot::new(&game, 1), |game| {
        let frame = game.get("scene_frames");
        if game.is_in("PLAY") && frame % 8 == 1 {
            assert_no_actor_is_in_a_wall(game);
            (0..)
                .zip(&mut has_roamed)
                .for_each(|(ghost, has)| *has |= game.is_ghost(ghost, "ROAMING"));
        }
        if game.is_in("PLAY") && frame % 512 == 1 {
            assert_maze_is_shown(game);
        }
        game.is_in("PLAY") && game.player("level") > first
    });
    assert!(has_roamed.iter().all(|&has| has), "{has_roamed:?}");
    game.assert_smooth(budget);
}

/// Each setting anywhere in its declared range, and often at an end of it.
fn play_seeded(seed: u64) {
    let random = &mut Random(seed);
    let variant = VARIANTS[seed as usize % VARIANTS.len()];
    let outline = symphony_language::outline(&Disk, rom::FOLDER.as_ref()).unwrap();
    let mut defines = format!("SNACKMAN={}", u8::from(random.below(4) == 0));
    for setting in &outline.variant(variant).unwrap().settings {
        let (low, high) = (*setting.range.start(), *setting.range.end());
        let any = low + random.below((high - low + 1) as usize) as i64;
        defines += &format!(" {}={}", setting.name, [low, high, any, any][random.below(4)]);
    }
    // Shown if the test fails.
    println!("{variant:?} {defines}");
    let game = rom::boot_set(variant, &defines);
    let budget = game.program().settings.check.budget.unwrap();
    let is_fast = game.value("SPEED") > 100;
    play(game, if is_fast { budget * 3 / 2 } else { budget });
}

#[test]
fn seeded_combinations_play() {
    (0..10).for_each(play_seeded);
}

#[test]
#[ignore = "takes a minute"]
fn many_combinations() {
    (10..90).for_each(play_seeded);
}

#[test]
fn any_number_of_ghosts_plays_in_a_maze_with_no_house() {
    let random = &mut Random(1);
    for (ghosts, marks) in [(0, "oo"), (1, "GGGGo"), (2, "Po"), (3, "Go")] {
        let map = Map::tree(15, 11, random).eroded(60, random).sprinkled(marks, random);
        let program = map.build_with(Some("mini"), &format!("GHOSTS={ghosts}")).unwrap();
        play(rom::boot_with(program, ""), SMOOTH);
    }
}

#[test]
fn the_constants_that_make_a_variant_play_too() {
    for (variant, defines) in [
        (None, "SNACKMAN=1 TUNNEL_TILES=0 FRAME_BUDGET=12000 HIGH_SCORE_SLOT=7"),
        (None, "SPEED_SCALE=400 TUNNEL_TILES=32"),
        (None, "PASSES=20 SPEED_SCALE=25"),
        (None, "SCREEN_WIDTH=516 SELFTEST_MEMORY=0x200000"),
        (Some("snackman"), "SNACKMAN=0 PASSES=3"),
        (Some("res-2"), "SCREEN_WIDTH=320 SELFTEST=0 SPEED_SCALE=157"),
        (Some("mini"), "PASSES=4 FRAME_BUDGET=1000 TUNNEL_TILES=3"),
    ] {
        println!("{variant:?} {defines}");
        play(rom::boot_set(variant, defines), SMOOTH);
    }
}

#[test]
fn what_cannot_work_is_refused_in_one_sentence() {
    for (variant, defines, expected) in [
        (None, "GHOSTS=5", "GHOSTS"),
        (None, "LIVES=0", "LIVES"),
        (None, "SPEED=400", "SPEED"),
        (None, "FIRST_LEVEL=0", "FIRST_LEVEL"),
        (Some("level"), "SELFTEST=1", "SELFTEST"),
        (None, "MINIMAL=1", "--variant mini"),
        (Some("mini"), "MINIMAL=0", "MINIMAL"),
        (None, "SPEED_SCALE=0", "SPEED_SCALE"),
        (None, "SPEED_SCALE=1000 PASSES=8", "too fast"),
        (None, "PASSES=0", "PASSES"),
        (None, "TILE=0", "TILE"),
        (None, "TILE=16", "TILE"),
        (None, "TUNNEL_TILES=-1", "TUNNEL_TILES"),
        (None, "FRAME_BUDGET=0", "FRAME_BUDGET"),
        (None, "HIGH_SCORE_SLOT=9999", "HIGH_SCORE_SLOT"),
        (None, "SCREEN_WIDTH=0", "SCREEN_WIDTH"),
        (None, "SCREEN_WIDTH=320", "does not fit"),
        (None, "SCREEN_WIDTH=386", "multiple"),
        (None, "SCREEN_WIDTH=512", "SELFTEST_MEMORY"),
        (None, "SELFTEST_MEMORY=1", "SELFTEST_MEMORY"),
        (None, "SELFTEST_MEMORY=0x20000", "SELFTEST_MEMORY"),
        (None, "IO_LEVEL=1", "--variant level"),
    ] {
        let Err(error) = rom::build(variant, defines) else { panic!("{defines} was built") };
        let messages: Vec<&str> = error.errors().map(|it| it.message.as_str()).collect();
        assert!(matches!(messages[..], [only] if only.contains(expected)), "{defines}: {error}");
    }
}

#[test]
fn a_game_ends_after_its_lives_and_with_no_ghost_never() {
    for lives in [1, 5] {
        let mut game = rom::boot_set(Some("mini"), &format!("LIVES={lives} GHOSTS=2"));
        game.tap(Key::Enter);
        for _ in 0..lives {
            game.await_phase("READY");
            game.run_frames_until(30_000, |game| game.is_in("DEATH"));
            game.finish_phase();
        }
        assert!(game.is_in("GAME_OVER"));
    }
    let mut game = rom::boot_set(Some("mini"), "GHOSTS=0");
    game.start_on_level(1);
    game.run_frames(4000);
    assert!(game.is_in("PLAY") && game.get("scene_frames") > 3800);
}

#[test]
fn speed_is_a_percentage() {
    // The arcade's Blinky takes 15 steps in 16 frames of level 1.
    for (speed, steps) in [(50, 14..=15), (100, 30..=30), (150, 44..=45), (200, 60..=60)] {
        let mut game = rom::boot_set(None, &format!("SPEED={speed} GHOSTS=1 SELFTEST=0"));
        game.tap(Key::Enter);
        game.await_phase("PLAY");
        let mut distance = 0;
        for _ in 0..32 {
            let from = pixel(game.ghost_positions()[0]);
            game.run_frames(1);
            let to = pixel(game.ghost_positions()[0]);
            distance += (to.0 - from.0).abs() + (to.1 - from.1).abs();
        }
        assert!(steps.contains(&distance), "{distance} pixels at {speed}%");
    }
}

#[test]
fn the_title_offers_only_what_is_there() {
    let mut game = rom::boot_set(None, "GHOSTS=2 SELFTEST=0");
    game.run_frames(600);
    assert!(game.is_in("TITLE") && shows(&game, "PINKY") && shows(&game, "50 PTS"));
    assert!(!shows(&game, "\"INKY") && !shows(&game, "TEST CPU"));
    game.tap(Key::T);
    game.run_frames(10);
    assert!(game.is_in("TITLE") && shows(&game, "PINKY"));
}

#[test]
fn the_smallest_game_is_under_220_kb() {
    let program = rom::build(Some("mini"), "SELFTEST=0 GHOSTS=1").unwrap();
    assert!(program.text.len() < 220_000, "{}", program.text.len());
}
