//! Pac-Man's steps, what he eats, and the fright that follows an energizer.

use super::maze::Food;
use super::space::{centre_of, step, tile_of};
use super::{Event, FRUIT_POINT, Game, GhostState, Rules};

impl Game {
    pub(super) fn move_pacman(&mut self) {
        if self.round.rest > 0 {
            self.round.rest -= 1;
            return;
        }
        let speeds = &mut self.counters.pacman_speeds;
        let in_fright = self.round.fright_passes > 0;
        let speed = if in_fright { &mut speeds.pacman_in_fright } else { &mut speeds.pacman };
        if speed.steps() {
            self.step_pacman();
            self.eat();
        }
    }

    fn step_pacman(&mut self) {
        let from = self.round.pacman;
        let (tile, centre) = (tile_of(from), centre_of(tile_of(from)));
        if self.maze.has_exit(tile, self.held) {
            self.round.facing = self.held;
        }
        let facing = self.round.facing;
        let (dx, dy) = (centre.0 - from.0, centre.1 - from.1);
        let (along, across) = if facing.is_sideways() { (dx, dy) } else { (dy, dx) };
        if along == 0 && !self.maze.has_exit(tile, facing) {
            return;
        }
        let (x, y) = step(from, facing);
        self.round.pacman =
            if facing.is_sideways() { (x, y + dy.signum()) } else { (x + dx.signum(), y) };
        self.events.extend((across != 0).then_some(Event::Cornered));
        self.events.extend(((x - from.0).abs() > 1).then_some(Event::PacManWrapped));
    }

    fn eat(&mut self) {
        if self.round.fruit_ticks > 0 && self.round.pacman == FRUIT_POINT {
            let points = self.progress.level.fruit_points();
            self.round.fruit_ticks = 0;
            self.score(points);
            self.events.insert(Event::AteFruit(points));
        }
        let Some(food) = self.food.remove(&tile_of(self.round.pacman)) else { return };
        let (points, rest) = match (food, self.rules) {
            (Food::Dot, _) => (10, 2),
            (Food::Energizer, Rules::Arcade) => (50, 7),
            (Food::Energizer, Rules::SnackMan) => (100, 7),
        };
        self.score(points);
        self.round.rest = rest;
        self.count_dot();
        if food == Food::Energizer {
            self.frighten();
        }
    }

    fn frighten(&mut self) {
        let seconds = self.progress.level.fright_seconds(self.rules);
        for ghost in &mut self.round.ghosts {
            ghost.reverse |= self.rules == Rules::Arcade;
            ghost.frightened |= seconds > 0;
        }
        self.round.fright_passes = 120 * seconds;
        self.counters.ghost_points = 200;
        self.counters.fright_frames = 0;
        self.white = false;
    }

    pub(super) fn run_fright(&mut self) {
        let round = &mut self.round;
        round.fright_passes = round.fright_passes.saturating_sub(1);
        if round.fright_passes == 0 || round.ghosts.iter().all(|ghost| !ghost.frightened) {
            round.fright_passes = 0;
            round.ghosts.iter_mut().for_each(|ghost| ghost.frightened = false);
        }
    }

    pub(super) fn flash(&mut self) {
        if self.round.fright_passes > 0 {
            let is_due = self.counters.fright_frames.is_multiple_of(14);
            self.white ^= is_due && self.round.fright_passes < 256;
            self.counters.fright_frames += 1;
        }
    }

    pub(super) fn eat_ghost(&mut self, ghost: usize) {
        let points = match self.rules {
            Rules::Arcade => self.counters.ghost_points,
            Rules::SnackMan => 500,
        };
        self.score(points);
        self.counters.ghost_points *= 2;
        self.round.ghosts[ghost].state = GhostState::Eaten;
        self.round.eaten_pause = 60;
        self.events.insert(Event::AteGhost(points));
    }
}
