//! The rules of play a second time, written from their description and not from the assembly.
//!
//! It is meant to be plainly right rather than quick: it multiplies where the ROM compares, and
//! works out what the ROM looks up.

mod ghosts;
mod house;
pub mod level;
pub mod maze;
mod pacman;
pub mod space;
pub mod steering;

use std::collections::{BTreeMap, BTreeSet};

use level::{Level, Speeds};
use maze::{Food, Maze, colour};
use space::{Pixel, Tile, Way, centre_of, tile_of};
use steering::Generator;

pub const BLINKY: usize = 0;
pub const PINKY: usize = 1;
pub const INKY: usize = 2;
pub const CLYDE: usize = 3;

pub const DOOR_POINT: Pixel = (111, 116);
pub const FRUIT_POINT: Pixel = (111, 164);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    Arcade,
    SnackMan,
}

/// How a frame of play ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Playing,
    Caught,
    Cleared,
}

/// Something that a set of games should show at least once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Reached(Level),
    /// With its points.
    AteFruit(u32),
    FruitWent,
    /// With its points.
    AteGhost(u32),
    ExtraLife,
    Cornered,
    PacManWrapped,
    GhostWrapped,
    Elroy(usize),
    ModeFlip(usize),
    ReleasedByOwnCounter(usize),
    ReleasedByGlobalCounter(usize),
    ReleasedByIdleTimer(usize),
    GlobalCounterRetired,
    LeftHouseReversed,
    Revived(usize),
    HitFromNextTile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostState {
    Waiting,
    Leaving,
    Roaming,
    /// Its value is showing.
    Eaten,
    Eyes,
    Entering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ghost {
    pub at: Pixel,
    pub way: Way,
    pub planned: Way,
    pub decision: Tile,
    pub state: GhostState,
    pub frightened: bool,
    pub reverse: bool,
}

/// What starts afresh with each life and level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub pacman: Pixel,
    pub facing: Way,
    /// The passes that he still sits out.
    pub rest: u32,
    pub ghosts: [Ghost; 4],
    pub elroy: usize,
    pub mode_frames: u32,
    pub mode_flips: usize,
    pub fright_passes: u32,
    pub eaten_pause: u32,
    pub idle_frames: u32,
    pub generator: Generator,
    /// The seconds that the fruit has left, if it is showing.
    pub fruit_ticks: u32,
}

/// What a player keeps through a death.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub score: u32,
    pub lives: u32,
    pub level: Level,
    /// Pinky's, Inky's and Clyde's.
    pub own_dots: [u32; 3],
    /// The global counter, while it is in charge.
    pub global_dots: Option<u32>,
}

/// The counters of a round that only show through their effects.
#[derive(Clone, Copy, Debug)]
struct Counters {
    pacman_speeds: Speeds,
    ghost_speeds: [Speeds; 4],
    must_plan: [bool; 4],
    /// The passes that each eaten ghost of SnackMan still stays away.
    away: [u32; 4],
    house_frames: u32,
    fright_frames: u32,
    ghost_points: u32,
}

/// One player's game.
#[derive(Clone, Debug)]
pub struct Game {
    pub rules: Rules,
    pub maze: Maze,
    pub food: BTreeMap<Tile, Food>,
    pub progress: Progress,
    pub round: Round,
    /// The last direction pressed.
    pub held: Way,
    /// Whether frightened ghosts are white.
    pub white: bool,
    pub events: BTreeSet<Event>,
    counters: Counters,
    ghost_starts: Vec<Tile>,
    dots: usize,
    fruits_shown: [bool; 2],
    /// Frames of play since the game began.
    pub fruit_clock: u32,
}

impl Game {
    pub fn new(rules: Rules, level: u32) -> Game {
        let maze = Maze::read(match rules {
            Rules::Arcade => "map.ppm",
            Rules::SnackMan => "snackman/map.ppm",
        });
        let (food, level) = (maze.food(), Level(level));
        Game {
            rules,
            progress: Progress { score: 0, lives: 3, level, own_dots: [0; 3], global_dots: None },
            round: Round::new(rules, &maze),
            held: Way::Left,
            white: false,
            events: BTreeSet::new(),
            counters: Counters::new(level.speeds(rules)),
            ghost_starts: maze.painted(colour::GHOST_START),
            dots: food.len(),
            fruits_shown: [false; 2],
            fruit_clock: 0,
            food,
            maze,
        }
    }

    /// Plays a frame. Unless play goes on, call `lose_life` or `next_level`.
    pub fn frame(&mut self) -> Outcome {
        if self.food.is_empty() {
            return Outcome::Cleared;
        }
        for _ in 0..2 {
            if self.pass() == Outcome::Caught {
                return Outcome::Caught;
            }
        }
        self.run_idle_timer();
        self.run_fruit_clock();
        if self.round.eaten_pause == 0 {
            self.move_in_house();
            self.run_mode_timer();
            self.flash();
            self.show_fruit();
        }
        self.plan_turns();
        self.run_eaten_pause();
        Outcome::Playing
    }

    pub fn lose_life(&mut self) {
        self.progress.lives -= 1;
        self.progress.global_dots = Some(0);
        self.start_round();
    }

    pub fn next_level(&mut self) {
        if self.rules == Rules::SnackMan {
            self.score(1000);
        }
        let level = Level(self.progress.level.0 + 1);
        self.progress = Progress { level, own_dots: [0; 3], global_dots: None, ..self.progress };
        self.food = self.maze.food();
        self.fruits_shown = [false; 2];
        self.events.insert(Event::Reached(level));
        self.start_round();
    }

    pub fn is_chasing(&self) -> bool {
        self.round.mode_flips % 2 == 1
    }

    pub fn dots_eaten(&self) -> usize {
        self.dots - self.food.len()
    }

    fn start_round(&mut self) {
        self.round = Round::new(self.rules, &self.maze);
        self.counters = Counters::new(self.progress.level.speeds(self.rules));
        self.held = Way::Left;
    }

    fn pass(&mut self) -> Outcome {
        self.move_eyes();
        if self.round.eaten_pause > 0 {
            return Outcome::Playing;
        }
        match self.hit() {
            Some(ghost) if self.round.ghosts[ghost].frightened => self.eat_ghost(ghost),
            Some(_) => return Outcome::Caught,
            None => {
                self.move_pacman();
                self.move_ghosts();
                self.run_fright();
                self.test_dot_counters();
            }
        }
        Outcome::Playing
    }

    fn hit(&mut self) -> Option<usize> {
        let Round { pacman, ghosts, fright_passes, .. } = self.round;
        let is_body = |&ghost: &usize| {
            !matches!(ghosts[ghost].state, GhostState::Eyes | GhostState::Entering)
        };
        let mut bodies = [CLYDE, INKY, PINKY, BLINKY].into_iter().filter(is_body);
        let in_his_tile = bodies.clone().find(|&g| tile_of(ghosts[g].at) == tile_of(pacman));
        if in_his_tile.is_some() || fright_passes == 0 {
            return in_his_tile;
        }
        let is_near =
            |(x, y): Pixel| [pacman.0 - x, y - pacman.1].iter().all(|d| (0..4).contains(d));
        let near = bodies.find(|&ghost| is_near(ghosts[ghost].at));
        self.events.extend(near.map(|_| Event::HitFromNextTile));
        near
    }

    fn score(&mut self, points: u32) {
        let before = self.progress.score;
        self.progress.score += points;
        if self.rules == Rules::Arcade && before < 10_000 && self.progress.score >= 10_000 {
            self.progress.lives += 1;
            self.events.insert(Event::ExtraLife);
        }
    }

    fn run_mode_timer(&mut self) {
        let round = &mut self.round;
        let Some(&next) = self.progress.level.mode_flips().get(round.mode_flips) else { return };
        if round.fright_passes > 0 || self.rules == Rules::SnackMan {
            return;
        }
        round.mode_frames += 1;
        if round.mode_frames == next {
            round.mode_flips += 1;
            round.ghosts.iter_mut().for_each(|ghost| ghost.reverse = true);
            self.events.insert(Event::ModeFlip(round.mode_flips));
        }
    }

    fn run_fruit_clock(&mut self) {
        self.fruit_clock += 1;
        if self.fruit_clock.is_multiple_of(60) && self.round.fruit_ticks > 0 {
            self.round.fruit_ticks -= 1;
            self.events.extend((self.round.fruit_ticks == 0).then_some(Event::FruitWent));
        }
    }

    fn show_fruit(&mut self) {
        let due = [70, 170].iter().position(|&dots| dots == self.dots_eaten());
        if let Some(fruit) = due
            && self.rules == Rules::Arcade
            && !self.fruits_shown[fruit]
            && self.round.fruit_ticks == 0
        {
            self.fruits_shown[fruit] = true;
            self.round.fruit_ticks = 10;
        }
    }
}

impl Round {
    fn new(rules: Rules, maze: &Maze) -> Round {
        let ghosts = match rules {
            Rules::Arcade => [
                Ghost::at_door(),
                Ghost::waiting((111, 140), Way::Down),
                Ghost::waiting((95, 140), Way::Up),
                Ghost::waiting((127, 140), Way::Up),
            ],
            Rules::SnackMan => {
                let starts = maze.painted(colour::GHOST_START);
                std::array::from_fn(|ghost| Ghost::on_start(maze, starts[ghost]))
            }
        };
        Round {
            pacman: maze.start(),
            facing: Way::Left,
            rest: 0,
            ghosts,
            elroy: 0,
            mode_frames: 0,
            mode_flips: 0,
            fright_passes: 0,
            eaten_pause: 0,
            idle_frames: 0,
            generator: Generator::default(),
            fruit_ticks: 0,
        }
    }
}

impl Ghost {
    /// On the centre of `tile`, and about to go on the same way.
    pub fn roaming(tile: Tile, way: Way) -> Ghost {
        Ghost {
            at: centre_of(tile),
            way,
            planned: way,
            decision: tile,
            state: GhostState::Roaming,
            frightened: false,
            reverse: false,
        }
    }

    fn at_door() -> Ghost {
        Ghost { at: DOOR_POINT, ..Ghost::roaming(tile_of(DOOR_POINT), Way::Left) }
    }

    fn waiting(at: Pixel, way: Way) -> Ghost {
        Ghost { at, way, state: GhostState::Waiting, ..Ghost::at_door() }
    }

    fn on_start(maze: &Maze, start: Tile) -> Ghost {
        let mut ways = (0..4).map(|quarters| Way::Left.turned(quarters));
        let planned = ways.find(|&way| maze.has_exit(start, way)).unwrap();
        Ghost { planned, ..Ghost::roaming(start, Way::Left) }
    }
}

impl Counters {
    fn new(speeds: Speeds) -> Counters {
        Counters {
            pacman_speeds: speeds,
            ghost_speeds: [speeds; 4],
            must_plan: [false; 4],
            away: [0; 4],
            house_frames: 0,
            fright_frames: 0,
            ghost_points: 200,
        }
    }
}
