//! The screen shows what the rules have in memory.

use symphony_machine::Width;
use symphony_tests::pacman::Bot;
use symphony_tests::{Game, Key};

use crate::generate::Map;
use crate::rom::{self, Rom, VARIANTS};
use crate::screen::{Bitmap, assert_maze_is_shown, screen_point, shows};

/// Whether one of these frames of a sheet is centred on a position. An even size has no middle
/// pixel, so either of the two may be taken for it.
fn is_drawn(
    game: &Game,
    position: u32,
    sheet: &str,
    frames: std::ops::Range<u32>,
    of: u32,
) -> bool {
    let (screen, (x, y)) = (Bitmap::screen(game), screen_point(game, position));
    let size = game.value("sprite_pacman_width") as i32;
    let halves = [(size - 1) / 2, size / 2];
    frames.map(|index| Bitmap::sprite(game, sheet, index, of)).any(|sprite| {
        halves.iter().any(|dx| halves.iter().any(|dy| screen.has_at(&sprite, (x - dx, y - dy))))
    })
}

fn is_clear_of_the_edges(game: &Game, position: u32) -> bool {
    let from_middle = screen_point(game, position).0 - game.value("SCREEN_WIDTH") as i32 / 2;
    i64::from(from_middle.abs()) < game.value("MAZE_WIDTH") / 2 - game.value("TILE")
}

/// Blinky is drawn last, so nothing covers him. Returns the sheet that he is from.
fn assert_blinky_is_shown(game: &Game) -> Option<&'static str> {
    let field = |name| game.get_field("ghosts", 0, name);
    let (position, way) = (field("Ghost.position"), field("Ghost.way"));
    let white = 2 * game.get("fright_white");
    let (sheet, frames, of) = match field("Ghost.frightened") {
        _ if game.is_ghost(0, "EYES") => ("eyes", way..way + 1, 4),
        _ if !game.is_ghost(0, "ROAMING") => return None,
        0 => ("blinky", 2 * way..2 * way + 2, 8),
        _ => ("frightened", white..white + 2, 4),
    };
    is_clear_of_the_edges(game, position).then(|| {
        assert!(is_drawn(game, position, sheet, frames, of), "{sheet}");
        sheet
    })
}

#[test]
fn the_maze_and_the_actors_are_where_memory_has_them() {
    for variant in VARIANTS {
        let mut game = rom::playing(variant);
        let mut sheets = std::collections::BTreeSet::new();
        game.play_until(&mut Bot::new(&game, 7), |game| {
            if game.is_in("PLAY") && game.get("scene_frames").is_multiple_of(23) {
                assert_maze_is_shown(game);
                sheets.extend(assert_blinky_is_shown(game));
            }
            game.player("level") == 3
        });
        assert!(sheets.contains("blinky") && sheets.contains("frightened"), "{variant:?}");
        game.assert_within_budget();
    }
}

#[test]
fn erasing_only_a_ghost_s_trail_gives_the_same_pictures_as_erasing_all_of_it() {
    for (variant, level) in [(None, 5), (Some("res-2"), 1), (Some("snackman"), 2)] {
        let mut games = [(); 2].map(|()| rom::boot(variant));
        // With this added, no change of position passes for a trail.
        let [trails, size] = ["trails", "Trail.size"].map(|name| games[1].address(name));
        for way in 0..4 {
            games[1].machine_mut().memory_mut().store(trails + way * size, Width::Word, 0x8000);
        }
        games.iter_mut().for_each(|game| game.start_on_level(level));
        // SnackMan seeds its ghosts from the clock.
        games.iter_mut().for_each(|game| game.set("random_state", 1));
        let mut bots = games.each_ref().map(|game| Bot::new(game, 1));
        let mut cycles = [0; 2];
        for frame in 0..1500 {
            for ((game, bot), cycles) in games.iter_mut().zip(&mut bots).zip(&mut cycles) {
                bot.play(game);
                *cycles += game.frames().last().unwrap().cycles;
            }
            if games[0].is_in("DEATH") {
                break;
            }
            assert!(Bitmap::screen(&games[0]) == Bitmap::screen(&games[1]), "{variant:?} {frame}");
        }
        assert!(cycles[1] - cycles[0] > 100_000, "{variant:?}: {cycles:?}");
    }
}

#[test]
fn the_outer_wall_is_two_thin_lines() {
    let ring =
        Map::drawn("___####### ####.....# #....###.# #.####_#.# #.######.# #........# ##########");
    // A point outside, the way in from there, and what is passed: `#` for a line.
    let cases = [
        (rom::program(None), (0, 2 * 8 + 4), (1, 0), "#...#..."),
        (rom::program(None), (3 * 8 + 4, 0), (0, 1), "#...#..."),
        (rom::program(None), (28 * 8 - 1, 27 * 8), (-1, 0), "#...#..."),
        (rom::program(Some("snackman")), (5 * 8, 31 * 8 - 1), (0, -1), "#...#..."),
        // Where the map has no wall along its edge, and round a hole in it.
        (ring.build(None).unwrap(), (8 + 4, 0), (0, 1), "........#...#..."),
        (ring.build(None).unwrap(), (7 * 8, 3 * 8 + 4), (1, 0), "#...#..."),
    ];
    for (program, (x, y), (dx, dy), expected) in cases {
        let game = rom::boot_with(program, "");
        let walls = Bitmap::page(&game, game.address("walls_page"));
        let [left, top] = ["MAZE_LEFT", "MAZE_TOP"].map(|name| game.value(name) as i32);
        let pixel = |step| walls.get((left + x + step * dx, top + y + step * dy));
        let passed =
            (0..expected.len() as i32).map(|step| if pixel(step) == 0 { '.' } else { '#' });
        assert_eq!(passed.collect::<String>(), expected, "from ({x}, {y})");
    }
}

#[test]
fn pacman_chomps_facing_his_way() {
    for variant in VARIANTS {
        let mut game = rom::playing(variant);
        // In the level's maze he starts at the mouth of a tunnel.
        let turns = match variant {
            Some("level") => [(Key::Up, 3), (Key::Down, 1)],
            _ => [(Key::Left, 2), (Key::Right, 0)],
        };
        for (key, way) in turns {
            game.tap(key);
            game.run_frames(4);
            let mut poses = [false; 3];
            for _ in 0..16 {
                game.run_frames(1);
                // A more open mouth is part of a less open one, so the first match is the pose.
                let is_pose = |&pose: &u32| {
                    is_drawn(
                        &game,
                        game.position(),
                        "pacman",
                        3 * way + pose..3 * way + pose + 1,
                        12,
                    )
                };
                poses[(0..3).find(is_pose).expect("he is not drawn") as usize] = true;
            }
            assert_eq!(poses, [true; 3], "{variant:?}");
        }
    }
}

#[test]
fn the_score_on_the_screen_keeps_up() {
    for variant in VARIANTS {
        let mut game = rom::playing(variant);
        let (mut checks, mut score, mut steady_frames) = (0, 0, 0);
        game.play_until(&mut Bot::new(&game, 1), |game| {
            steady_frames = if game.score() == score { steady_frames + 1 } else { 0 };
            score = game.score();
            if steady_frames == 15 && score > 0 && game.is_in("PLAY") {
                assert!(shows(game, &score.to_string()), "{variant:?} does not show {score}");
                checks += 1;
            }
            checks == 10
        });
    }
}

#[test]
fn energizers_blink_ten_frames_on_and_ten_off() {
    let mut game = rom::playing(None);
    let (x, y) = (game.value("MAZE_LEFT") as i32 + 11, game.value("MAZE_TOP") as i32 + 28);
    let lit = [(); 80].map(|()| {
        game.run_frames(1);
        Bitmap::screen(&game).get((x, y)) != 0
    });
    let spells: Vec<usize> = lit.chunk_by(|a, b| a == b).map(<[bool]>::len).collect();
    let whole = &spells[1..spells.len() - 1];
    // A busy frame may put a blink off to the next one.
    assert!(whole.len() >= 6 && whole.iter().all(|spell| (9..=11).contains(spell)), "{spells:?}");
}

#[test]
fn values_pop_up_where_ghosts_and_fruit_are_eaten() {
    let mut game = rom::playing(None);
    let mut bot = Bot::new(&game, 1);
    let has = |game: &Game, sheet, index, of| {
        Bitmap::screen(game).has(&Bitmap::sprite(game, sheet, index, of))
    };
    game.play_until(&mut bot, |game| game.get("eaten_pause") > 0);
    assert!(has(&game, "points", 0, 12));
    let position = game.position();
    assert_eq!(1 + game.run_frames_until(100, |game| game.get("eaten_pause") == 0), 60);
    assert_eq!(game.position(), position);

    game.play_until(&mut bot, |game| game.get("fruit_value_frames") > 0);
    let value = 4 + game.player("level") - 1;
    let (mut frames, mut seen) = (0, 0);
    game.play_until(&mut bot, |game| {
        frames += 1;
        seen += u32::from(has(game, "points", value, 12));
        game.get("fruit_value_frames") == 0
    });
    assert_eq!(frames, 120);
    assert!(seen > 30, "it was whole for {seen} frames");
}
