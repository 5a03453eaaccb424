//! What changes from level to level.

use super::Rules;

/// A pattern of steps, a bit for each pass.
#[derive(Clone, Copy, Debug)]
pub struct Speed(u32);

impl Speed {
    pub fn percent(percent: u32) -> Speed {
        Speed(match percent {
            40 => 0x22222222,
            45 => 0x24489122,
            50 => 0x24922492,
            55 => 0x24924925,
            60 => 0x25252525,
            75 => 0x2AAA5555,
            80 => 0x55555555,
            85 => 0x6AAAD555,
            90 => 0x6AD56AD5,
            95 => 0x5AD6B5AD,
            100 => 0x6D6D6D6D,
            105 => 0x6DB6DB6D,
            _ => panic!("there is no pattern for {percent}%"),
        })
    }

    /// Moves on by a pass, and says whether that one has a step.
    pub fn steps(&mut self) -> bool {
        self.0 = self.0.rotate_left(1);
        self.0 & 1 == 1
    }
}

/// Every actor has its own copy.
#[derive(Clone, Copy, Debug)]
pub struct Speeds {
    pub pacman: Speed,
    pub pacman_in_fright: Speed,
    /// By Elroy stage, 0 being none.
    pub ghost: [Speed; 3],
    pub frightened: Speed,
    pub slow: Speed,
}

/// A level's number, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub u32);

impl Level {
    pub fn speeds(self, rules: Rules) -> Speeds {
        // The arcade has no fright from level 21 on. SnackMan does, at the speed of level 20.
        let [pacman, in_fright, ghost, frightened, slow, elroy_1, elroy_2] = match self.0 {
            1 => [80, 90, 75, 50, 40, 80, 85],
            2..=4 => [90, 95, 85, 55, 45, 90, 95],
            5..=20 => [100, 100, 95, 60, 50, 100, 105],
            _ => [90, 90, 95, 60, 50, 100, 105],
        };
        Speeds {
            pacman: Speed::percent(pacman),
            pacman_in_fright: Speed::percent(match rules {
                Rules::Arcade => in_fright,
                Rules::SnackMan => (pacman + 10).min(105),
            }),
            ghost: [ghost, elroy_1, elroy_2].map(Speed::percent),
            frightened: Speed::percent(frightened),
            slow: Speed::percent(slow),
        }
    }

    pub fn fruit_points(self) -> u32 {
        match self.0 {
            1 => 100,
            2 => 300,
            3 | 4 => 500,
            5 | 6 => 700,
            7 | 8 => 1000,
            9 | 10 => 2000,
            11 | 12 => 3000,
            _ => 5000,
        }
    }

    pub fn fright_seconds(self, rules: Rules) -> u32 {
        if rules == Rules::SnackMan {
            return 7u32.saturating_sub(self.0).max(2);
        }
        match self.0 {
            1 => 6,
            2 | 6 | 10 => 5,
            3 => 4,
            4 | 14 => 3,
            5 | 7 | 8 | 11 => 2,
            9 | 12 | 13 | 15 | 16 | 18 => 1,
            _ => 0,
        }
    }

    /// The dots left at which each stage begins.
    pub fn elroy_dots(self) -> [usize; 2] {
        match self.0 {
            1 => [20, 10],
            2 => [30, 15],
            3..=5 => [40, 20],
            6..=8 => [50, 25],
            9..=11 => [60, 30],
            12..=14 => [80, 40],
            15..=18 => [100, 50],
            _ => [120, 60],
        }
    }

    /// The frames at which scatter and chase change places.
    pub fn mode_flips(self) -> [u32; 7] {
        match self.0 {
            1 => [420, 1620, 2040, 3240, 3540, 4740, 5040],
            2..=4 => [420, 1620, 2040, 3240, 3540, 65534, 65535],
            _ => [300, 1500, 1800, 3000, 3300, 65534, 65535],
        }
    }

    /// Pinky's, Inky's and Clyde's.
    pub fn dot_limits(self) -> [u32; 3] {
        match self.0 {
            1 => [0, 30, 60],
            2 => [0, 0, 50],
            _ => [0, 0, 0],
        }
    }

    pub fn idle_limit(self) -> u32 {
        if self.0 < 5 { 240 } else { 180 }
    }

    pub fn has_interlude(self) -> bool {
        [2, 5, 9, 13, 17].contains(&self.0)
    }
}
