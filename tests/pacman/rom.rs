//! What the tests do to a running PacMan.

use std::sync::Arc;

use symphony_files::diagnostic::Diagnostics;
use symphony_tests::pacman::Bot;
use symphony_tests::{BuildOptions, Game, Key, Program};

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../asm/pacman");
pub const VARIANTS: [Option<&str>; 5] =
    [None, Some("res-2"), Some("mini"), Some("snackman"), Some("level")];

/// More than any phase lasts without a key.
const LONGEST_PHASE: u64 = 4000;

pub fn program(variant: Option<&str>) -> Arc<Program> {
    symphony_tests::rom(FOLDER, variant)
}

/// What `--variant` and each `-D` stand for.
pub fn options(variant: Option<&str>, defines: &str) -> BuildOptions {
    let constants = defines.split_whitespace().map(|it| BuildOptions::parse_constant(it).unwrap());
    let variant = variant.map(str::to_owned);
    BuildOptions { variant, constants: constants.collect(), ..BuildOptions::default() }
}

/// A variant with other settings, such as `"GHOSTS=1 LIVES=5"`.
pub fn build(variant: Option<&str>, defines: &str) -> Result<Arc<Program>, Diagnostics> {
    symphony_tests::load(FOLDER, &options(variant, defines)).map(Arc::new)
}

/// The same at its title.
pub fn boot_set(variant: Option<&str>, defines: &str) -> Game {
    boot_with(build(variant, defines).unwrap_or_else(|error| panic!("{error}")), "")
}

/// A variant at its title.
pub fn boot(variant: Option<&str>) -> Game {
    boot_with(program(variant), "")
}

/// Runs through the first second, which has no budget, and to the title.
pub fn boot_with(program: Arc<Program>, setup: &str) -> Game {
    settle(Game::boot_with(program, setup))
}

pub fn settle(mut game: Game) -> Game {
    game.run_seconds((1.0 - game.elapsed().as_secs_f64()).max(0.0));
    game.run_frames(1);
    game.assert_smooth(u64::MAX);
    game.take_frames();
    game.skip_waiting(true);
    game.await_phase("TITLE");
    game
}

/// A variant after the first frame of a game.
pub fn playing(variant: Option<&str>) -> Game {
    let mut game = boot(variant);
    game.tap(Key::Enter);
    game.await_phase("PLAY");
    game
}

pub trait Rom {
    /// Whether the phase is `PHASE_` and this.
    fn is_in(&self, phase: &str) -> bool;
    /// Runs to the end of a phase's first frame, and returns how many frames that took.
    fn await_phase(&mut self, phase: &str) -> u64;
    /// The same for the next phase, whichever that is.
    fn finish_phase(&mut self) -> u64;
    /// Runs until the actors stand at their starts.
    fn await_ready(&mut self);
    fn start_on_level(&mut self, level: u32);
    /// A field of the player whose turn it is.
    fn player(&self, field: &str) -> u32;
    fn set_player(&mut self, field: &str, value: u32);
    fn score(&self) -> u32;
    fn position(&self) -> u32;
    fn ghost_positions(&self) -> Vec<u32>;
    fn is_ghost(&self, ghost: u32, state: &str) -> bool;
    /// Lets the bot play, with as many lives as it takes, until `done`.
    fn play_until(&mut self, bot: &mut Bot, done: impl FnMut(&Game) -> bool);
    /// Asserts that no frame so far flickered or cost more than the manifest allows.
    fn assert_within_budget(&self);
}

impl Rom for Game {
    fn is_in(&self, phase: &str) -> bool {
        self.get("phase") == self.address(&format!("PHASE_{phase}"))
    }

    fn await_phase(&mut self, phase: &str) -> u64 {
        let wanted = self.address(&format!("PHASE_{phase}"));
        self.run_frames_until(LONGEST_PHASE, |game| game.get("phase") == wanted)
    }

    fn finish_phase(&mut self) -> u64 {
        let phase = self.get("phase");
        self.run_frames_until(LONGEST_PHASE, |game| game.get("phase") != phase)
    }

    fn await_ready(&mut self) {
        self.await_phase("READY");
        self.run_frames(10);
    }

    fn start_on_level(&mut self, level: u32) {
        self.tap(Key::Enter);
        self.run_frames(100);
        self.set_player("level", level);
        self.await_ready();
    }

    fn player(&self, field: &str) -> u32 {
        self.get_field("player", 0, &format!("Player.{field}"))
    }

    fn set_player(&mut self, field: &str, value: u32) {
        self.set_field("player", 0, &format!("Player.{field}"), value);
    }

    fn score(&self) -> u32 {
        from_bcd(self.player("score"))
    }

    fn position(&self) -> u32 {
        self.get_field("pacman", 0, "Actor.position")
    }

    fn ghost_positions(&self) -> Vec<u32> {
        let position = |ghost| self.get_field("ghosts", ghost, "Ghost.position");
        (0..self.address("GHOSTS")).map(position).collect()
    }

    fn is_ghost(&self, ghost: u32, state: &str) -> bool {
        self.get_field("ghosts", ghost, "Ghost.state") == self.address(&format!("GHOST_{state}"))
    }

    fn play_until(&mut self, bot: &mut Bot, mut done: impl FnMut(&Game) -> bool) {
        for _ in 0..60_000 {
            if done(self) {
                return;
            }
            if self.player("lives") == 1 {
                self.set_player("lives", 2);
            }
            bot.play(self);
        }
        panic!("the bot got no further than {} dots left", self.player("dots_left"));
    }

    fn assert_within_budget(&self) {
        self.assert_smooth(self.program().settings.check.budget.unwrap());
    }
}

pub fn from_bcd(digits: u32) -> u32 {
    format!("{digits:x}").parse().expect("a score has only decimal digits")
}

pub fn to_bcd(number: u32) -> u32 {
    u32::from_str_radix(&number.to_string(), 16).unwrap()
}

/// Numbers that are the same for a seed on every system.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }
}
