//! The ghost house, and the counters that open its door and rouse Elroy.

use super::space::{Way, step};
use super::{BLINKY, CLYDE, DOOR_POINT, Event, Game, Ghost, GhostState, INKY, PINKY, Rules};

const CEILING: i32 = 136;
const FLOOR: i32 = 144;
const HOME_X: [i32; 4] = [111, 111, 95, 127];

impl Game {
    pub(super) fn move_in_house(&mut self) {
        self.counters.house_frames += 1;
        if self.counters.house_frames % 2 == 1 {
            return;
        }
        for ghost in &mut self.round.ghosts {
            let (x, y) = ghost.at;
            ghost.way = match ghost.state {
                GhostState::Waiting if y == CEILING => Way::Down,
                GhostState::Waiting if y == FLOOR => Way::Up,
                GhostState::Waiting => ghost.way,
                GhostState::Leaving => sideways(x, DOOR_POINT.0).unwrap_or(Way::Up),
                _ => continue,
            };
            ghost.at = step(ghost.at, ghost.way);
            if ghost.at == DOOR_POINT {
                let Ghost { frightened, reverse, .. } = *ghost;
                *ghost = Ghost { frightened, reverse, ..Ghost::at_door() };
                self.events.extend(reverse.then_some(Event::LeftHouseReversed));
            }
        }
    }

    pub(super) fn enter_house(&mut self, index: usize) {
        let ghost = &mut self.round.ghosts[index];
        let (x, y) = ghost.at;
        ghost.way = sideways(x, HOME_X[index]).filter(|_| y == FLOOR).unwrap_or(Way::Down);
        ghost.at = step(ghost.at, ghost.way);
        if ghost.at == (HOME_X[index], FLOOR) {
            ghost.frightened = false;
            ghost.state = if index == BLINKY { GhostState::Leaving } else { GhostState::Waiting };
            self.events.insert(Event::Revived(index));
        }
    }

    pub(super) fn count_dot(&mut self) {
        self.round.idle_frames = 0;
        if let Some(dots) = &mut self.progress.global_dots {
            *dots += 1;
        } else if self.is_waiting(CLYDE) {
            let ghost = match (self.is_waiting(INKY), self.is_waiting(PINKY)) {
                (false, _) => CLYDE,
                (true, false) => INKY,
                (true, true) => PINKY,
            };
            self.progress.own_dots[ghost - PINKY] += 1;
        }
    }

    pub(super) fn test_dot_counters(&mut self) {
        match self.progress.global_dots {
            None => {
                let limits = self.progress.level.dot_limits();
                for ghost in [PINKY, INKY, CLYDE] {
                    if self.progress.own_dots[ghost - PINKY] >= limits[ghost - PINKY] {
                        self.release(ghost, Event::ReleasedByOwnCounter);
                    }
                }
            }
            Some(7) => self.release(PINKY, Event::ReleasedByGlobalCounter),
            Some(17) => self.release(INKY, Event::ReleasedByGlobalCounter),
            Some(32) if self.is_waiting(CLYDE) => {
                self.progress.global_dots = None;
                self.events.insert(Event::GlobalCounterRetired);
            }
            Some(_) => {}
        }
        if self.rules == Rules::Arcade && !self.is_waiting(CLYDE) {
            let stages = self.progress.level.elroy_dots();
            self.round.elroy = stages.iter().filter(|&&dots| self.food.len() <= dots).count();
            self.events.insert(Event::Elroy(self.round.elroy));
        }
    }

    pub(super) fn run_idle_timer(&mut self) {
        self.round.idle_frames += 1;
        if self.round.idle_frames == self.progress.level.idle_limit() {
            self.round.idle_frames = 0;
            if let Some(ghost) = [PINKY, INKY, CLYDE].into_iter().find(|&g| self.is_waiting(g)) {
                self.release(ghost, Event::ReleasedByIdleTimer);
            }
        }
    }

    fn is_waiting(&self, ghost: usize) -> bool {
        self.round.ghosts[ghost].state == GhostState::Waiting
    }

    fn release(&mut self, ghost: usize, cause: fn(usize) -> Event) {
        if self.is_waiting(ghost) {
            self.round.ghosts[ghost].state = GhostState::Leaving;
            self.events.insert(cause(ghost));
        }
    }
}

/// The way from one x to another, if they differ.
fn sideways(from: i32, to: i32) -> Option<Way> {
    (from != to).then_some(if from < to { Way::Right } else { Way::Left })
}
