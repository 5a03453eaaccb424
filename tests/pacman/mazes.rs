//! The bundled 28x31 mazes have what the rules need of them.

use std::collections::BTreeSet;

use crate::model::maze::{COLUMNS, Maze, colour, is_in_tunnel};
use crate::model::space::{Tile, Way, neighbour, tile_of};
use crate::model::steering::{EYES_TARGET, nearest_exit};

fn corridors(maze: &Maze) -> impl Iterator<Item = Tile> {
    Maze::tiles().filter(|&tile| maze.is_open(tile))
}

fn exits(maze: &Maze, tile: Tile) -> impl Iterator<Item = Way> {
    Way::ALL.into_iter().filter(move |&way| maze.has_exit(tile, way))
}

#[test]
fn corridors_are_joined_narrow_and_symmetric_with_no_dead_end() {
    for maze in ["map.ppm", "snackman/map.ppm"].map(Maze::read) {
        let mut reached = BTreeSet::new();
        let mut open = vec![tile_of(maze.start())];
        while let Some(tile) = open.pop() {
            if reached.insert(tile) {
                open.extend(exits(&maze, tile).map(|way| neighbour(tile, way)));
            }
        }
        for tile @ (x, y) in corridors(&maze) {
            assert!(reached.contains(&tile), "{tile:?} is out of reach");
            assert!(exits(&maze, tile).count() >= 2, "{tile:?} is a dead end");
            let block = [(x + 1, y), (x, y + 1), (x + 1, y + 1)];
            assert!(!block.iter().all(|&other| maze.is_open(other)), "{tile:?} is in a hall");
            assert_eq!(maze.colour(tile), maze.colour((COLUMNS - 1 - x, y)), "{tile:?}");
        }
    }
}

#[test]
fn junctions_are_three_tiles_apart() {
    let maze = Maze::read("map.ppm");
    let junctions: Vec<Tile> = corridors(&maze).filter(|&t| exits(&maze, t).count() > 2).collect();
    for (index, a) in junctions.iter().enumerate() {
        for b in &junctions[..index] {
            assert!((a.0 - b.0).abs() + (a.1 - b.1).abs() >= 3, "{a:?} and {b:?}");
        }
    }
}

#[test]
fn eyes_get_home_by_greedy_steering() {
    let maze = Maze::read("map.ppm");
    for start in corridors(&maze) {
        for from in exits(&maze, start) {
            let route =
                std::iter::successors(Some((start, from.opposite())), |&(tile, heading)| {
                    let way = match is_in_tunnel(tile) {
                        true => heading,
                        false => nearest_exit(&maze, tile, heading, EYES_TARGET, true),
                    };
                    Some((neighbour(tile, way), way))
                });
            let is_home = route.take(60).any(|(tile, _)| tile == EYES_TARGET);
            assert!(is_home, "from {start:?}, coming from {from:?}");
        }
    }
}

#[test]
fn landmarks_are_where_the_rules_have_them() {
    let maze = Maze::read("map.ppm");
    assert_eq!(maze.food().len(), 244);
    assert_eq!(maze.painted(colour::ENERGIZER), [(1, 6), (26, 6), (1, 26), (26, 26)]);
    assert_eq!(maze.painted(colour::DOOR), [(13, 15), (14, 15)]);
    let house: Vec<Tile> = (16..=18).flat_map(|y| (11..=16).map(move |x| (x, y))).collect();
    assert_eq!(maze.painted(colour::HOUSE), house);
    assert_eq!(maze.start(), (111, 212));
    assert_eq!(maze.painted(colour::FRUIT), [(13, 20), (14, 20)]);
    let slow: Vec<Tile> = (0..=4).chain(23..=27).map(|x| (x, 17)).collect();
    assert_eq!(maze.painted(colour::SLOW), slow);
    let no_up: Vec<Tile> = Maze::tiles().filter(|&tile| maze.is_no_up(tile)).collect();
    assert_eq!(no_up, [(12, 14), (15, 14), (12, 26), (15, 26)]);
    for tile in no_up {
        assert!(exits(&maze, tile).eq([Way::Right, Way::Left, Way::Up]), "{tile:?}");
    }
}

#[test]
fn snackman_has_four_ghost_starts_and_no_house() {
    let maze = Maze::read("snackman/map.ppm");
    assert_eq!(maze.painted(colour::GHOST_START).len(), 4);
    for absent in [colour::HOUSE, colour::DOOR, colour::FRUIT] {
        assert_eq!(maze.painted(absent), []);
    }
}
