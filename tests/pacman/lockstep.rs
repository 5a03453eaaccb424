//! The model and the ROM side by side, compared after every frame.

use symphony_machine::Width;
use symphony_tests::Game;
use symphony_tests::pacman::{ARROWS, cell_address, pixel};

use crate::model::level::Level;
use crate::model::maze::{Food, Maze};
use crate::model::space::{Pixel, TOP_ROW, Tile, Way, centre_of, tile_of};
use crate::model::steering::Generator;
use crate::model::{self, BLINKY, DOOR_POINT, Ghost, GhostState, Outcome, Progress, Round, Rules};
use crate::rom::{self, Rom, from_bcd, to_bcd};

const STATES: [(GhostState, &str); 6] = [
    (GhostState::Waiting, "GHOST_WAITING"),
    (GhostState::Leaving, "GHOST_LEAVING"),
    (GhostState::Roaming, "GHOST_ROAMING"),
    (GhostState::Eaten, "GHOST_EATEN"),
    (GhostState::Eyes, "GHOST_EYES"),
    (GhostState::Entering, "GHOST_ENTERING"),
];

/// The ROM's x of the screen's left edge. Its y is the reference's.
const LEFT_EDGE: i32 = 24;

pub struct Lockstep {
    pub model: model::Game,
    pub rom: Game,
    frames: u64,
}

impl Lockstep {
    /// A new game that is about to play its first frame, on any level.
    pub fn new(rules: Rules, level: u32) -> Lockstep {
        let variant = (rules == Rules::SnackMan).then_some("snackman");
        let mut rom = rom::boot(variant);
        rom.start_on_level(level);
        let mut game = Lockstep { model: model::Game::new(rules, level), rom, frames: 0 };
        game.share_seed();
        game
    }

    /// SnackMan seeds each round from the clock, which the model does not have.
    fn share_seed(&mut self) {
        if self.model.rules == Rules::SnackMan {
            self.model.round.generator = Generator(self.rom.get("random_state"));
        }
    }

    pub fn press(&mut self, way: Way) {
        self.model.held = way;
        self.rom.tap(ARROWS[way as usize]);
    }

    /// Plays a frame on both. After a death or a level's end, both go on to the next round.
    pub fn frame(&mut self) -> Outcome {
        let outcome = self.model.frame();
        self.frames += 1;
        if outcome != Outcome::Cleared {
            self.rom.run_to("play_frame_done");
            self.compare(outcome);
        }
        match outcome {
            Outcome::Playing => return outcome,
            Outcome::Caught => {
                self.compare_food();
                self.model.lose_life();
                self.rom.await_phase("DEATH");
            }
            Outcome::Cleared => {
                self.rom.await_phase("LEVEL_CLEAR");
                self.compare_food();
                let is_due = self.model.progress.level.has_interlude();
                self.rom.finish_phase();
                let expected = is_due && self.model.rules == Rules::Arcade;
                assert_eq!(self.rom.is_in("INTERLUDE"), expected, "{:?}", self.model.progress);
                self.model.next_level();
            }
        }
        self.rom.await_ready();
        self.share_seed();
        outcome
    }

    /// Plays until `done`, with no death on the way, and returns how many frames that took.
    pub fn frames_until(&mut self, done: impl Fn(&model::Game) -> bool) -> u32 {
        let frames = (0..10_000).find(|_| {
            done(&self.model) || {
                assert_eq!(self.frame(), Outcome::Playing);
                false
            }
        });
        frames.expect("it never happened")
    }

    pub fn set_lives(&mut self, lives: u32) {
        self.model.progress.lives = lives;
        self.rom.set_player("lives", lives);
    }

    pub fn set_score(&mut self, score: u32) {
        self.model.progress.score = score;
        self.rom.set_player("score", to_bcd(score));
    }

    /// Changes the actors and timers of the model, and the ROM's to match.
    pub fn stage(&mut self, change: impl FnOnce(&mut Round)) {
        change(&mut self.model.round);
        let (round, rom) = (self.model.round, &mut self.rom);
        let (x, y) = round.pacman;
        rom.set_field("pacman", 0, "Actor.position", position(round.pacman));
        rom.set_field("pacman", 0, "Actor.cell", cell(rom, tile_of(round.pacman)));
        rom.set_field("pacman", 0, "Actor.way", round.facing as u32);
        rom.set_at("pacman_pixel", 0, x as u32 % 8);
        rom.set_at("pacman_pixel", 1, y as u32 % 8);
        rom.set("pacman_rest", round.rest);
        rom.set("fright_passes", round.fright_passes);
        if self.model.rules == Rules::Arcade {
            rom.set("mode_frames", round.mode_frames);
            rom.set("mode_flips", round.mode_flips as u32);
        }
        rom.set("random_state", round.generator.0);
    }

    /// Puts a ghost on the centre of a tile that is not slow, in both.
    pub fn stage_ghost(&mut self, index: usize, ghost: Ghost) {
        assert_eq!(ghost.at, centre_of(tile_of(ghost.at)));
        self.model.round.ghosts[index] = ghost;
        let rom = &mut self.rom;
        let elroy = rom.get_field("ghosts", index as u32, "Ghost.elroy");
        let pattern = match ghost.frightened {
            true => rom.address("GhostSpeeds.frightened"),
            false => rom.address("GhostSpeeds.hunting") + 4 * elroy,
        };
        let record = rom.address("ghosts") + index as u32 * rom.address("Ghost.size");
        for (field, value) in [
            ("Ghost.position", position(ghost.at)),
            ("Ghost.cell", cell(rom, tile_of(ghost.at))),
            ("Ghost.way", ghost.way as u32),
            ("Ghost.travel", 0),
            ("Ghost.decision", cell(rom, ghost.decision)),
            ("Ghost.planned", ghost.planned as u32),
            ("Ghost.reverse", ghost.reverse.into()),
            ("Ghost.state", rom.address("GHOST_ROAMING")),
            ("Ghost.frightened", ghost.frightened.into()),
            ("Ghost.speed", record + rom.address("Ghost.speeds") + pattern),
        ] {
            rom.set_field("ghosts", index as u32, field, value);
        }
    }

    fn compare(&self, outcome: Outcome) {
        let (model, rom) = (&self.model, &self.rom);
        let is_white = |white| white && model.round.fright_passes > 0;
        let expected = (
            model.round,
            model.progress,
            model.food.len() as u32,
            is_white(model.white),
            outcome == Outcome::Caught,
        );
        let found = (
            self.read_round(),
            self.read_progress(),
            rom.player("dots_left"),
            is_white(rom.get("fright_white") != 0),
            rom.get("pacman_caught") != 0,
        );
        let frames = self.frames;
        assert!(found == expected, "in frame {frames}\n  ROM {found:?}\nmodel {expected:?}");
    }

    fn compare_food(&self) {
        let rom = &self.rom;
        for tile in Maze::tiles() {
            let address = cell(rom, tile) + rom.address("Cell.food");
            let expected = rom.address(match self.model.food.get(&tile) {
                None => "FOOD_NONE",
                Some(Food::Dot) => "FOOD_DOT",
                Some(Food::Energizer) => "FOOD_ENERGIZER",
            });
            assert_eq!(rom.machine().memory().load(address, Width::Byte), expected, "{tile:?}");
        }
    }

    fn read_round(&self) -> Round {
        let rom = &self.rom;
        let shared = Round {
            pacman: screen_pixel(rom.get_field("pacman", 0, "Actor.position")),
            facing: Way::ALL[rom.get_field("pacman", 0, "Actor.way") as usize],
            rest: rom.get("pacman_rest"),
            ghosts: std::array::from_fn(|index| self.read_ghost(index)),
            elroy: rom.get_field("ghosts", BLINKY as u32, "Ghost.elroy") as usize,
            fright_passes: rom.get("fright_passes"),
            eaten_pause: rom.get("eaten_pause"),
            generator: Generator(rom.get("random_state")),
            ..self.model.round
        };
        match self.model.rules {
            Rules::SnackMan => shared,
            Rules::Arcade => Round {
                mode_frames: rom.get("mode_frames"),
                mode_flips: rom.get("mode_flips") as usize,
                idle_frames: rom.get("idle_frames"),
                fruit_ticks: rom.get("fruit_ticks"),
                ..shared
            },
        }
    }

    fn read_ghost(&self, index: usize) -> Ghost {
        let rom = &self.rom;
        let field = |name| rom.get_field("ghosts", index as u32, name);
        let state = field("Ghost.state");
        let (state, _) = *STATES.iter().find(|(_, name)| rom.address(name) == state).unwrap();
        let at = screen_pixel(field("Ghost.position"));
        let is_at_home = self.model.rules == Rules::Arcade && is_behind_the_door(at);
        Ghost {
            at,
            way: Way::ALL[field("Ghost.way") as usize],
            // A ghost in the house has no plan to compare.
            planned: match is_at_home {
                true => self.model.round.ghosts[index].planned,
                false => Way::ALL[field("Ghost.planned") as usize],
            },
            decision: read_decision(rom, index),
            state,
            frightened: field("Ghost.frightened") != 0,
            reverse: field("Ghost.reverse") != 0,
        }
    }

    fn read_progress(&self) -> Progress {
        let rom = &self.rom;
        let shared = Progress {
            score: from_bcd(rom.player("score")),
            lives: rom.player("lives"),
            level: Level(rom.player("level")),
            ..self.model.progress
        };
        let own_dots = |ghost: u32| {
            let address = rom.address("player") + rom.address("Player.house_dots") + 4 * ghost;
            rom.machine().memory().load(address, Width::Word)
        };
        match self.model.rules {
            Rules::SnackMan => shared,
            Rules::Arcade => Progress {
                own_dots: [0, 1, 2].map(own_dots),
                global_dots: (rom.player("counting_globally") != 0).then(|| rom.get("global_dots")),
                ..shared
            },
        }
    }
}

/// A ghost's decision tile.
pub fn read_decision(rom: &Game, ghost: usize) -> Tile {
    let cell = rom.get_field("ghosts", ghost as u32, "Ghost.decision");
    let field = |name| rom.machine().memory().load(cell + rom.address(name), Width::Byte) as i32;
    (field("Cell.column") - LEFT_EDGE / 8, field("Cell.row"))
}

fn is_behind_the_door((x, y): Pixel) -> bool {
    x == DOOR_POINT.0 && (DOOR_POINT.1 + 1..136).contains(&y)
        || (95..=127).contains(&x) && (136..=144).contains(&y)
}

fn position((x, y): Pixel) -> u32 {
    ((x + LEFT_EDGE) << 16 | y) as u32
}

fn screen_pixel(position: u32) -> Pixel {
    let (x, y) = pixel(position);
    (x - LEFT_EDGE, y)
}

fn cell(rom: &Game, (column, row): Tile) -> u32 {
    cell_address(rom, (column, row - TOP_ROW))
}
