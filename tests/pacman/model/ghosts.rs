//! Ghosts and eyes in the corridors.

use super::maze::is_in_tunnel;
use super::space::{Tile, Way, centre_of, neighbour, squared_distance, step, tile_of};
use super::steering::{EYES_TARGET, SCATTER_TARGETS, chase_target, frightened_exit, nearest_exit};
use super::{BLINKY, DOOR_POINT, Event, Game, Ghost, GhostState, Rules};

impl Game {
    pub(super) fn move_ghosts(&mut self) {
        for (index, ghost) in self.round.ghosts.into_iter().enumerate() {
            let speeds = &mut self.counters.ghost_speeds[index];
            let speed = if self.maze.is_slow(tile_of(ghost.at)) {
                &mut speeds.slow
            } else if ghost.frightened {
                &mut speeds.frightened
            } else {
                &mut speeds.ghost[if index == BLINKY { self.round.elroy } else { 0 }]
            };
            if ghost.state == GhostState::Roaming && speed.steps() {
                self.step_ghost(index);
            }
        }
    }

    pub(super) fn move_eyes(&mut self) {
        for index in 0..4 {
            let ghost = &mut self.round.ghosts[index];
            if ghost.state == GhostState::Eyes && ghost.at == DOOR_POINT {
                ghost.state = GhostState::Entering;
            }
            match (ghost.state, self.rules) {
                (GhostState::Eyes, _) => self.step_ghost(index),
                (GhostState::Entering, Rules::Arcade) => self.enter_house(index),
                (GhostState::Entering, Rules::SnackMan) => self.return_to_start(index),
                _ => {}
            }
        }
    }

    pub(super) fn plan_turns(&mut self) {
        for index in 0..4 {
            if std::mem::take(&mut self.counters.must_plan[index]) {
                let ghost = &mut self.round.ghosts[index];
                ghost.decision = neighbour(tile_of(ghost.at), ghost.way);
                self.round.ghosts[index].planned = self.choose_exit(index);
            }
        }
    }

    pub(super) fn run_eaten_pause(&mut self) {
        self.round.eaten_pause = self.round.eaten_pause.saturating_sub(1);
        for (index, ghost) in self.round.ghosts.iter_mut().enumerate() {
            if ghost.state != GhostState::Eaten || self.round.eaten_pause > 0 {
                continue;
            }
            let is_in_doorway = (0..4).any(|pixels| ghost.at == Way::Down.from(DOOR_POINT, pixels));
            match self.rules {
                Rules::Arcade if is_in_doorway => ghost.state = GhostState::Entering,
                Rules::Arcade => ghost.state = GhostState::Eyes,
                Rules::SnackMan => {
                    ghost.state = GhostState::Entering;
                    ghost.at = centre_of(self.ghost_starts[index]);
                    self.counters.away[index] = 3 * 120;
                }
            }
        }
    }

    fn step_ghost(&mut self, index: usize) {
        let ghost = &mut self.round.ghosts[index];
        let from = ghost.at;
        if from == centre_of(tile_of(from)) {
            if std::mem::take(&mut ghost.reverse) {
                ghost.planned = ghost.way.opposite();
            }
            ghost.way = ghost.planned;
            self.counters.must_plan[index] = true;
        }
        ghost.at = step(from, ghost.way);
        self.events.extend(((ghost.at.0 - from.0).abs() > 1).then_some(Event::GhostWrapped));
    }

    fn choose_exit(&mut self, index: usize) -> Way {
        let Ghost { decision, way, state, frightened, .. } = self.round.ghosts[index];
        let maze = &self.maze;
        let is_eyes = state != GhostState::Roaming;
        if is_in_tunnel(decision) {
            way
        } else if self.rules == Rules::SnackMan || frightened && !is_eyes {
            frightened_exit(maze, decision, way, self.round.generator.draw())
        } else if is_eyes {
            nearest_exit(maze, decision, way, EYES_TARGET, true)
        } else {
            nearest_exit(maze, decision, way, self.target(index), !maze.is_no_up(decision))
        }
    }

    fn target(&self, index: usize) -> Tile {
        let round = &self.round;
        if self.is_chasing() || index == BLINKY && round.elroy > 0 {
            let decisions = round.ghosts.map(|ghost| ghost.decision);
            chase_target(index, tile_of(round.pacman), round.facing, decisions)
        } else {
            SCATTER_TARGETS[index]
        }
    }

    fn return_to_start(&mut self, index: usize) {
        let start = self.ghost_starts[index];
        if self.counters.away[index] > 0 {
            self.counters.away[index] -= 1;
        } else if squared_distance(start, tile_of(self.round.pacman)) >= 16 {
            self.round.ghosts[index] = Ghost::on_start(&self.maze, start);
            self.events.insert(Event::Revived(index));
        }
    }
}
