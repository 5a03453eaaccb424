//! The programming levels, which talk to a program through the input and the output alone.

pub mod games;
mod levels;
pub mod maze;
pub mod quiz;
pub mod stack;

use std::collections::VecDeque;

use symphony_machine::Standing;

use self::games::{CodeBreaker, Nim, Tower};
pub use self::levels::{Rules, Tests};
use self::maze::Maze;
use self::quiz::Quiz;
use self::stack::Stack;

/// How many of the latest values that were read, and of those that were sent, are kept.
const KEPT_VALUES: usize = 256;

/// What one test knows.
#[derive(Clone, Debug, PartialEq)]
pub enum Game {
    Quiz(Quiz),
    CodeBreaker(CodeBreaker),
    Maze(Maze),
    Stack(Stack),
    Nim(Nim),
    Tower(Tower),
}

/// Whether a test is passed, after an output that was no mistake.
type Judged = Result<bool, Mistake>;

/// Why a test fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// Another value was due.
    Wrong { expected: u32 },
    /// The output came before this many inputs had been read.
    Unread { needed: usize },
    /// The right output came after the last tick for it.
    Late { last_tick: u64 },
    /// The stack's output came with no pop before it.
    Unasked,
    /// A second pop was read before the value of the first had been sent.
    Unanswered,
    /// The number of cards is not 1, 2 or 3.
    NoMove,
    /// The last card was taken, or is all that the opponent has left.
    LastCard { is_taken: bool },
    /// A disc was dropped on a smaller one. Both go by their size, from 0.
    Misplaced { disc: usize, onto: usize },
}

/// The latest values that went one way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    pub latest: VecDeque<u32>,
    pub count: usize,
}

impl Log {
    fn push(&mut self, value: u32) {
        if self.latest.len() == KEPT_VALUES {
            self.latest.pop_front();
        }
        self.latest.push_back(value);
        self.count += 1;
    }
}

/// How a test has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Passed,
    Failed { tick: u64, mistake: Mistake },
}

/// A level, in one of its tests.
#[derive(Clone, Debug, PartialEq)]
pub struct Exam {
    pub rules: &'static Rules,
    /// Other seeds than 0 choose the tests that would follow the game's.
    seed: u64,
    /// The ticks after which a test is given up.
    pub max_ticks: u64,
    /// Counted from 0.
    pub test: u64,
    pub game: Game,
    pub read: Log,
    pub sent: Log,
    pub end: Option<End>,
}

impl Exam {
    /// At the start of a test.
    pub fn new(rules: &'static Rules, seed: u64, max_ticks: u64, test: u64) -> Exam {
        let game = rules.game(seed.wrapping_mul(rules.tests.count()).wrapping_add(test));
        let (read, sent) = Default::default();
        Exam { rules, seed, max_ticks, test, game, read, sent, end: None }
    }

    /// Starts the test again, or the next one if it has been passed.
    pub fn start_over(&mut self) {
        let test = self.test + u64::from(self.standing_after(0) == Standing::Passed);
        *self = Exam::new(self.rules, self.seed, self.max_ticks, test);
    }

    pub fn standing_after(&self, ticks: u64) -> Standing {
        match self.end {
            Some(End::Passed) if self.test + 1 < self.rules.tests.count() => Standing::Passed,
            Some(End::Passed) => Standing::Won,
            Some(End::Failed { tick, .. }) => Standing::Lost { cycle: tick },
            None if ticks >= self.max_ticks => Standing::Lost { cycle: self.max_ticks },
            None => Standing::Open { deadline: self.max_ticks },
        }
    }

    /// What the input has in a tick, while the test lasts.
    pub fn input(&self, tick: u64) -> Option<u32> {
        self.end.is_none().then(|| match &self.game {
            Game::Quiz(quiz) => quiz.input(self.read.count),
            Game::CodeBreaker(game) => game.is_too_high.into(),
            Game::Maze(maze) => maze.is_wall_ahead().into(),
            Game::Stack(stack) => stack.input(tick),
            Game::Nim(nim) => nim.cards,
            Game::Tower(tower) => tower.input(self.read.count),
        })
    }

    /// The program reads the input.
    pub fn read_input(&mut self, tick: u64) -> Option<u32> {
        let value = self.input(tick)?;
        self.read.push(value);
        if let Game::Stack(stack) = &mut self.game
            && let Err(mistake) = stack.read(tick)
        {
            self.end = Some(End::Failed { tick, mistake });
        }
        Some(value)
    }

    /// The program sends a value.
    pub fn judge_output(&mut self, tick: u64, value: u32) {
        if self.end.is_some() {
            return;
        }
        let judged = match &mut self.game {
            Game::Quiz(quiz) => quiz.answer(self.sent.count, value, self.read.count, tick),
            Game::CodeBreaker(game) => Ok(game.guess(value)),
            Game::Maze(maze) => Ok(maze.steer(value)),
            Game::Stack(stack) => stack.answer(value),
            Game::Nim(nim) => nim.take(value),
            Game::Tower(tower) => tower.operate(value),
        };
        self.sent.push(value);
        self.end = match judged {
            Ok(is_passed) => is_passed.then_some(End::Passed),
            Err(mistake) => Some(End::Failed { tick, mistake }),
        };
    }

    /// Why the test has failed, unless that was for lack of time.
    pub fn mistake(&self) -> Option<Mistake> {
        match self.end? {
            End::Failed { mistake, .. } => Some(mistake),
            End::Passed => None,
        }
    }
}
