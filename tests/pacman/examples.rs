//! The rules' 21 worked examples, by number. Whatever uses `Lockstep` also runs on the ROM.

use crate::lockstep::Lockstep;
use crate::model::level::Speed;
use crate::model::maze::{Food, Maze};
use crate::model::space::Way::{Down, Left, Right, Up};
use crate::model::space::{Tile, Way, centre_of, squared_distance, tile_of};
use crate::model::steering::{Generator, chase_target, frightened_exit, nearest_exit};
use crate::model::{
    BLINKY, CLYDE, Event, FRUIT_POINT, Game, Ghost, GhostState, INKY, Outcome, PINKY,
};
use crate::staging::{HIDEOUT, approaching, feed, flashes, level, pin, safe};

const P: Tile = (10, 20);
const CROSSROADS: Tile = (6, 8);

/// The exit that a ghost plans in chase mode. The others look on from a corner.
fn plan(game: &mut Lockstep, index: usize, ghost: Ghost, blinky: Tile) -> Way {
    game.stage(|round| (round.mode_frames, round.mode_flips) = (500, 1));
    for other in [PINKY, INKY, CLYDE] {
        game.stage_ghost(other, approaching((2, 32), Right));
    }
    game.stage_ghost(BLINKY, approaching(blinky, Down));
    game.stage_ghost(index, ghost);
    game.frames_until(|model| model.round.ghosts[index].at != ghost.at);
    game.model.round.ghosts[index].planned
}

/// Every junction, with each heading that leads into it.
fn approaches(maze: &Maze) -> Vec<(Tile, Way)> {
    let ways_in =
        |tile| Way::ALL.into_iter().filter(move |way| maze.has_exit(tile, way.opposite()));
    let junctions = Maze::tiles().filter(|&tile| maze.is_open(tile) && ways_in(tile).count() > 2);
    junctions.flat_map(|tile| ways_in(tile).map(move |way| (tile, way))).collect()
}

#[test]
fn examples_1_to_4_pinky_and_inky() {
    let blinky = (6, 23);
    let mut game = level(1);
    let maze = game.model.maze.clone();
    for (ghost, facing, target) in [
        (PINKY, Left, (6, 20)),
        (PINKY, Right, (14, 20)),
        (PINKY, Down, (10, 24)),
        (PINKY, Up, (6, 16)),
        (INKY, Right, (18, 17)),
        (INKY, Up, (10, 13)),
    ] {
        assert_eq!(chase_target(ghost, P, facing, [blinky; 4]), target);
        // A target only shows in the turns that it causes, so try it from every junction.
        pin(&mut game, P, facing);
        for (tile, heading) in
            approaches(&maze).into_iter().filter(|&way_in| way_in != ((9, 20), Left))
        {
            let expected = nearest_exit(&maze, tile, heading, target, !maze.is_no_up(tile));
            assert_eq!(plan(&mut game, ghost, approaching(tile, heading), blinky), expected);
        }
    }
}

#[test]
fn examples_5_to_7_clyde() {
    let mut game = level(1);
    let maze = game.model.maze.clone();
    for (clyde, distance, target) in [((18, 20), 64, P), ((17, 23), 58, (0, 34)), ((17, 24), 65, P)]
    {
        assert_eq!(squared_distance(clyde, P), distance);
        assert_eq!(chase_target(CLYDE, P, Left, [clyde; 4]), target);
        // Not all of these tiles are junctions here, so try the same offset from each that is.
        for (tile, heading) in approaches(&maze).into_iter().filter(|(tile, _)| tile.0 > 8) {
            let pacman = (tile.0 + P.0 - clyde.0, tile.1 + P.1 - clyde.1);
            pin(&mut game, pacman, Left);
            let target = if target == P { pacman } else { target };
            let expected = nearest_exit(&maze, tile, heading, target, !maze.is_no_up(tile));
            assert_eq!(plan(&mut game, CLYDE, approaching(tile, heading), (26, 31)), expected);
        }
    }
}

#[test]
fn examples_8_to_11_exits() {
    let mut game = level(1);
    let maze = game.model.maze.clone();
    assert!(Way::ALL.iter().all(|&way| maze.has_exit(CROSSROADS, way)));
    assert_eq!(nearest_exit(&maze, (12, 14), Left, (12, 5), true), Up);
    for (tile, heading, target, exit) in [
        (CROSSROADS, Right, (25, -1), Right),
        (CROSSROADS, Left, (1, 13), Left),
        (CROSSROADS, Left, (20, 8), Up),
        ((12, 14), Left, (12, 5), Left),
    ] {
        assert_eq!(nearest_exit(&maze, tile, heading, target, !maze.is_no_up(tile)), exit);
        // Pinky's target is four tiles ahead of Pac-Man, so it can be off the screen.
        let (pacman, facing) =
            if target.1 < 0 { ((29, 3), Up) } else { ((target.0 + 4, target.1), Left) };
        assert_eq!(chase_target(PINKY, pacman, facing, [tile; 4]), target);
        pin(&mut game, pacman, facing);
        assert_eq!(plan(&mut game, PINKY, approaching(tile, heading), (26, 31)), exit);
    }
}

#[test]
fn example_12_frightened_choice() {
    let mut game = level(1);
    assert_eq!(frightened_exit(&game.model.maze, (12, 14), Right, Down), Up);
    game.stage(|round| (round.fright_passes, round.generator) = (600, Generator(3147)));
    let ghost = Ghost { frightened: true, ..approaching((12, 14), Right) };
    assert_eq!(plan(&mut game, BLINKY, ghost, (26, 31)), Up);
    assert_eq!(game.model.round.generator, Generator(7544));
}

#[test]
fn example_13_generator() {
    let mut generator = Generator::default();
    let drawn = [(); 8].map(|()| (generator.draw() as u32, generator.0));
    assert_eq!(drawn.map(|(_, state)| state), [1, 6, 31, 156, 781, 3906, 3147, 7544]);
    assert_eq!(drawn.map(|(draw, _)| draw), [0, 0, 0, 0, 3, 3, 0, 1]);

    let mut game = level(1);
    pin(&mut game, HIDEOUT, Left);
    game.stage(|round| round.fright_passes = 600);
    game.stage_ghost(BLINKY, Ghost { frightened: true, ..approaching(CROSSROADS, Right) });
    for (_, state) in drawn {
        let before = game.model.round.generator;
        game.frames_until(|model| model.round.generator != before);
        assert_eq!(game.model.round.generator, Generator(state));
    }
}

#[test]
fn example_14_speeds() {
    let frames = |percent| {
        let mut speed = Speed::percent(percent);
        [(); 60].map(|()| i32::from(speed.steps()) + i32::from(speed.steps()))
    };
    assert_eq!([40, 75, 80, 100, 105].map(|p| frames(p).iter().sum::<i32>()), [30, 56, 60, 75, 79]);
    assert_eq!(frames(100).to_vec(), [1, 1, 2, 1].repeat(15));

    // The tunnel has no dots, and nothing slows him there.
    for (number, percent) in [(1, 80), (5, 100)] {
        let mut game = level(number);
        game.stage(|round| round.pacman = centre_of((9, 17)));
        for pixels in frames(percent) {
            let (x, _) = game.model.round.pacman;
            game.frame();
            assert_eq!(x - game.model.round.pacman.0, pixels);
        }
    }
}

#[test]
fn example_15_a_row_of_dots() {
    let mut game = level(1);
    game.stage(|round| round.pacman = centre_of((12, 32)));
    game.frames_until(|model| model.dots_eaten() == 2);
    for dots in 3..=10 {
        assert_eq!(game.frames_until(|model| model.dots_eaten() == dots), 9);
    }
}

#[test]
fn example_16_cornering() {
    let mut game = level(1);
    game.stage(|round| (round.pacman, round.facing) = ((48, 68), Right));
    game.press(Up);
    for next in [(49, 67), (50, 66), (51, 65), (51, 64)] {
        let before = game.model.round.pacman;
        game.frames_until(|model| model.round.pacman != before);
        assert_eq!(game.model.round.pacman, next);
    }
}

#[test]
fn example_17_fright_on_level_1() {
    let mut game = level(1);
    game.stage(|round| round.mode_frames = 300);
    assert_eq!(flashes(&mut game), (vec![238, 266, 294, 322, 350], 360));
    // The frame on which fright ended is the first of the 120.
    assert_eq!(1 + game.frames_until(Game::is_chasing), 120);
}

#[test]
fn example_18_fright_on_level_9() {
    assert_eq!(flashes(&mut level(9)), (vec![0, 28, 56], 60));
}

#[test]
fn example_19_dot_counts() {
    let mut game = level(1);
    game.frame();
    assert_eq!(game.model.round.ghosts[PINKY].state, GhostState::Leaving);
    let mut changes = Vec::new();
    while let Some(tile) = safe(&game.model, Food::Dot) {
        let before = (game.model.events.clone(), game.model.round.fruit_ticks);
        feed(&mut game, tile);
        let dots = game.model.dots_eaten();
        let is_counted =
            |event: &&Event| matches!(event, Event::ReleasedByOwnCounter(_) | Event::Elroy(1..));
        let events = game.model.events.difference(&before.0).filter(is_counted);
        changes.extend(events.map(|event| format!("{dots} {event:?}")));
        changes.extend((game.model.round.fruit_ticks > before.1).then(|| format!("{dots} fruit")));
        for _ in 0..8 {
            game.frame();
        }
    }
    let expected = [
        "30 ReleasedByOwnCounter(2)",
        "70 fruit",
        "90 ReleasedByOwnCounter(3)",
        "170 fruit",
        "224 Elroy(1)",
        "234 Elroy(2)",
    ];
    assert_eq!(changes, expected);
}

#[test]
fn example_20_idle_timer() {
    let mut game = level(3);
    game.stage(|round| round.pacman = round.ghosts[BLINKY].at);
    assert_eq!(game.frame(), Outcome::Caught);
    pin(&mut game, HIDEOUT, Left);
    for ghost in [PINKY, INKY, CLYDE] {
        let is_released = |model: &Game| model.round.ghosts[ghost].state != GhostState::Waiting;
        assert_eq!(game.frames_until(is_released), 240);
    }
}

#[test]
fn example_21_a_perfect_level() {
    let mut game = level(1);
    pin(&mut game, HIDEOUT, Left);
    let is_hunting = |ghost: &Ghost| ghost.state == GhostState::Roaming && !ghost.frightened;
    // The house opens for good only once its counters are full, so most dots come first.
    let eat_dots = |game: &mut Lockstep, until| {
        while game.model.dots_eaten() < until {
            let dot = safe(&game.model, Food::Dot).unwrap();
            feed(game, dot);
            if game.model.round.fruit_ticks > 0 {
                game.stage(|round| (round.pacman, round.rest) = (Right.from(FRUIT_POINT, 1), 0));
                game.frames_until(|model| model.round.fruit_ticks == 0);
            }
        }
    };
    eat_dots(&mut game, 200);
    for _ in 0..4 {
        game.frames_until(|model| model.round.ghosts.iter().all(is_hunting));
        let energizer = safe(&game.model, Food::Energizer).unwrap();
        feed(&mut game, energizer);
        for ghost in 0..4 {
            if game.model.round.ghosts[ghost].state == GhostState::Roaming {
                let tile = tile_of(game.model.round.ghosts[ghost].at);
                pin(&mut game, tile, Left);
                game.frames_until(|model| model.round.ghosts[ghost].state == GhostState::Eyes);
            }
        }
        pin(&mut game, HIDEOUT, Left);
    }
    eat_dots(&mut game, 244);
    assert_eq!((game.model.progress.score, game.model.progress.lives), (14_800, 4));
    assert_eq!(game.frame(), Outcome::Cleared);
}
