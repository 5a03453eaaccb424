//! Any map that builds can be played, and one that cannot be played does not build.

use symphony_machine::Width;
use symphony_tests::pacman::{Bot, tile_at};
use symphony_tests::{Game, Key};

use crate::generate::Map;
use crate::rom::{self, Random, Rom};
use crate::screen::assert_maze_is_shown;

const WALL: u32 = 1;
/// A manifest's budget is for its own map. Actors that stick out of several edges cost more.
const BUDGET: u64 = 8000;

pub fn assert_no_actor_is_in_a_wall(game: &Game) {
    let [width, height, unseen] =
        ["map_width", "map_height", "TUNNEL_TILES"].map(|name| game.value(name) as i32);
    let ghosts = game.ghost_positions().into_iter();
    for (x, y) in ghosts.chain([game.position()]).map(|position| tile_at(game, position)) {
        let is_on_the_grid = |at, size| (-unseen..size + unseen).contains(&at);
        assert!(is_on_the_grid(x, width) && is_on_the_grid(y, height), "({x}, {y})");
        let index = y.clamp(0, height - 1) * width + x.clamp(0, width - 1);
        let tile = game.machine().memory().load(game.address("map") + index as u32, Width::Byte);
        assert_ne!(tile, WALL, "an actor is at ({x}, {y})");
    }
}

/// Makes every ghost that is about edible, since a map need not have an energizer.
fn frighten(game: &mut Game) {
    game.set("fright_passes", 600);
    (0..4).for_each(|ghost| game.set_field("ghosts", ghost, "Ghost.frightened", 1));
}

/// Plays fairly for a while, and then clears the level through the ghosts. Returns how many pairs
/// of eyes got home.
fn play(map: &Map, variant: Option<&str>) -> u32 {
    // Shown if the test fails.
    println!("{variant:?}\n{map}");
    let mut game = rom::boot_with(map.build(variant).unwrap_or_else(|error| panic!("{error}")), "");
    let (lines, bytes) = (game.program().instruction_count(), game.program().text.len());
    assert!(lines <= 8000 && bytes <= 450_000, "{lines} instruction lines, {bytes} bytes");
    let [left, width] = ["MAZE_LEFT", "MAZE_WIDTH"].map(|name| game.value(name));
    assert!((2 * left + width - game.value("SCREEN_WIDTH")).abs() <= 1, "it is not centred");
    game.tap(Key::Enter);
    game.await_phase("PLAY");
    game.run_frames(1);
    assert_eq!(game.get("pacman_caught"), 0, "he started on a ghost");

    let mut bot = Bot::new(&game, 1);
    let (mut eyes_frames, mut homecomings) = ([0; 4], 0);
    // Eyes need no more than 17 frames a tile, nor any tile twice once they have lost patience.
    let patience = 17 * (game.value("GRID_WIDTH") * game.value("GRID_HEIGHT") + 80) / 2;
    for frame in 0..100_000 {
        if game.is_in("PLAY") && game.get("scene_frames") % 16 == 1 {
            assert_no_actor_is_in_a_wall(&game);
        }
        if game.is_in("PLAY") && game.get("scene_frames") % 512 == 1 {
            assert_maze_is_shown(&game);
        }
        for (ghost, frames) in (0..).zip(&mut eyes_frames) {
            let is_eyes = game.is_ghost(ghost, "EYES");
            homecomings += u32::from(*frames > 0 && game.is_ghost(ghost, "ENTERING"));
            *frames = if is_eyes { *frames + 1 } else { 0 };
            assert!(*frames < patience, "eyes {ghost} are lost");
        }
        if game.player("level") > 1 {
            game.await_phase("PLAY");
            assert_maze_is_shown(&game);
            game.assert_smooth(BUDGET);
            return homecomings;
        }
        bot.ignores_ghosts = frame > 600;
        if bot.ignores_ghosts {
            frighten(&mut game);
        }
        game.set_player("lives", 3);
        bot.play(&mut game);
    }
    panic!("{} dots were never eaten", game.player("dots_left"));
}

#[test]
fn maps_in_three_colours() {
    let random = &mut Random(1);
    let maps = [
        Map::tree(15, 11, random),
        Map::tree(28, 31, random).eroded(150, random),
        Map::tree(12, 20, random).eroded(80, random).tunnelled(random).sprinkled("______", random),
        Map::hall(12, 9),
    ];
    for map in maps {
        assert!(play(&map, None) > 0);
    }
}

#[test]
fn the_largest_maps() {
    let random = &mut Random(2);
    play(&Map::tree(48, 31, random).eroded(200, random).tunnelled(random), None);
    play(&Map::hall(15, 11), Some("res-2"));
    play(&Map::hall(16, 11), Some("mini"));
}

#[test]
fn the_smallest_maps() {
    for rows in ["..", ". .", "#### #..# ####", ".. ..", "##### #_._# #####", "................"] {
        play(&Map::drawn(rows), None);
    }
}

/// A map with some of everything.
fn mixed(seed: u64) -> (Map, Option<&'static str>) {
    let random = &mut Random(seed);
    let variant = rom::VARIANTS[seed as usize % 4];
    let (width, height) = match variant {
        None | Some("snackman") => (9 + random.below(24), 7 + random.below(14)),
        _ => (9 + random.below(7), 7 + random.below(5)),
    };
    let mut map = Map::tree(width, height, random);
    map = map.eroded(random.below(width * height / 2), random);
    if random.below(2) == 0 {
        map = map.tunnelled(random);
    }
    if random.below(2) == 0 {
        map = map.housed(random);
    }
    let marks = ["oo", "PF", "GG", "GGGGPoooo", "sssNNnnno"][random.below(5)];
    (map.sprinkled(marks, random), variant)
}

#[test]
fn maps_with_some_of_everything() {
    let homecomings: u32 = (0..8).map(mixed).map(|(map, variant)| play(&map, variant)).sum();
    assert!(homecomings > 8);
}

#[test]
#[ignore = "takes a minute"]
fn many_maps() {
    for (map, variant) in (8..72).map(mixed) {
        play(&map, variant);
    }
}

#[test]
fn eyes_get_home_where_greedy_steering_would_circle() {
    // The house is right above the ring at the bottom, but the way there leads far round.
    let map = Map::drawn(
        "############################
         #..........................#
         #.##########.##-##.#######.#
         #.##########.#HHH#.#######.#
         #.##########.#####.#######.#
         #.##########.......#######.#
         #.##########################
         #.##########.......#########
         #.##########.#####.#########
         #.##########.......#########
         #.#############.############
         #.#############.############
         #..............P############
         ############################",
    );
    let mut game = rom::boot_with(map.build(None).unwrap(), "");
    game.start_on_level(1);
    // Blinky is put on Pac-Man, on the way to that ring, and eaten there.
    frighten(&mut game);
    let cell = game.get_field("pacman", 0, "Actor.cell");
    for (field, value) in [
        ("Ghost.position", game.get("start_point")),
        ("Ghost.cell", cell),
        ("Ghost.travel", 0),
        ("Ghost.planned", game.address("UP")),
    ] {
        game.set_field("ghosts", 0, field, value);
    }
    game.run_frames_until(200, |game| game.is_ghost(0, "EYES"));
    game.set("pacman_rest", 1 << 20);
    let frames = game.run_frames_until(1000, |game| game.is_ghost(0, "ENTERING"));
    // The shortest way is 39 tiles, at 4 frames each.
    assert!(frames > 2 * 39 * 4, "they never circled");
}

#[test]
fn unplayable_maps_are_refused_with_a_tile() {
    for (map, variant, expected) in [
        (Map::hall(49, 5), None, "(48, 0)"),
        (Map::hall(5, 32), None, "(0, 31)"),
        (Map::hall(16, 11), Some("res-2"), "(15, 0)"),
        (Map::hall(15, 12), Some("mini"), "(0, 11)"),
        (Map::drawn("#### #__# ####"), None, "no coins"),
        (Map::drawn("####### #...#.# #######"), None, "(5, 1)"),
        (Map::drawn("####### #P_#..# #######"), Some("snackman"), "(4, 1)"),
        (Map::drawn("### #.# ###"), None, "(1, 1)"),
        (Map::drawn("##### #...# ##### #HHH# #####"), None, "(1, 3)"),
    ] {
        let Err(error) = map.build(variant) else { panic!("this was built:\n{map}") };
        assert!(error.to_string().contains(expected), "{map}{error}");
    }
}
