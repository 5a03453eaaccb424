//! The table of the programming levels.

use std::iter::successors;

use super::Game;
use super::games::{CodeBreaker, Nim, Tower};
use super::maze::Maze;
use super::quiz::{Quiz, Reading};
use super::stack::Stack;
use crate::campaign::{Level, Random};

/// What a level does.
#[derive(Debug)]
pub struct Rules {
    pub id: &'static str,
    pub tests: Tests,
    /// What the game has of its own and we make up, such as "mazes".
    pub made_up: Option<&'static str>,
    /// Sets up the test with a number, from its random numbers.
    start: fn(u64, Random) -> Game,
}

/// How many tests a level has. The machine is reset between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tests {
    /// As many as in the game.
    Known(u64),
    /// The game's number is in no public source.
    Chosen(u64),
}

impl Tests {
    pub fn count(self) -> u64 {
        let (Tests::Known(count) | Tests::Chosen(count)) = self;
        count
    }
}

impl Rules {
    /// Those of a programming level.
    pub fn of(level: &Level) -> Option<&'static Rules> {
        LEVELS.iter().find(|rules| rules.id == level.id)
    }

    pub(super) fn game(&self, test: u64) -> Game {
        (self.start)(test, Random::new(test))
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        self.id == other.id
    }
}

const fn level(id: &'static str, tests: Tests, start: fn(u64, Random) -> Game) -> Rules {
    Rules { id, tests, made_up: None, start }
}

static LEVELS: [Rules; 13] = [
    // Both have the same script, whose 251 tests give each input once.
    level("binary_programming", Tests::Known(251), add_five),
    level("assembly_programming", Tests::Known(251), add_five),
    level("circumference", Tests::Chosen(256), |_, mut random| {
        let radius = 1 + random.below(41) as u32;
        Game::Quiz(Quiz::of_one(radius, [6 * radius]))
    }),
    level("conditional_jumps", Tests::Chosen(256), |_, mut random| {
        let bytes = (0..254).map(|_| random.below(256) as u32);
        let inputs: Vec<_> = bytes.take_while(|&byte| byte != 37).chain([37]).collect();
        let count = inputs.len() as u32;
        Game::Quiz(Quiz { then: 37, reading: Reading::All, ..Quiz::new(inputs, [count]) })
    }),
    level("binary_search", Tests::Known(256), |_, random| {
        Game::CodeBreaker(CodeBreaker::new(random))
    }),
    level("mod_4", Tests::Chosen(256), |_, mut random| {
        let byte = random.below(256) as u32;
        Game::Quiz(Quiz { reading: Reading::All, last_tick: 8, ..Quiz::of_one(byte, [byte % 4]) })
    }),
    Rules {
        made_up: Some("mazes"),
        ..level("maze", Tests::Known(8), |_, random| Game::Maze(Maze::new(random)))
    },
    level("symphony_10_stack", Tests::Chosen(1), |_, random| Game::Stack(Stack::new(random))),
    level("nim", Tests::Chosen(64), |_, random| Game::Nim(Nim::new(random))),
    level("rng", Tests::Known(256), |_, mut random| {
        let seed = 1 + random.below(0xFFFF_FFFE) as u32;
        let numbers = successors(Some(seed), |&number| Some(xorshift(number)));
        Game::Quiz(Quiz::of_one(seed, numbers.skip(1).take(65)))
    }),
    Rules { made_up: Some("sentences"), ..level("capitalize", Tests::Known(3), capitalize) },
    level("sort", Tests::Chosen(64), |_, mut random| {
        // After each number the game draws which of 49 pictures it gets.
        let mut number = || (random.below(256) as u32, random.below(49)).0;
        let inputs: Vec<_> = (0..16).map(|_| number()).collect();
        let mut sorted = inputs.clone();
        sorted.sort_unstable();
        Game::Quiz(Quiz::new(inputs, sorted))
    }),
    level("tower", Tests::Known(64), |_, random| Game::Tower(Tower::new(random))),
];

fn add_five(test: u64, _: Random) -> Game {
    let input = ((test % 251 * 207 + 168) % 251) as u32;
    Game::Quiz(Quiz::of_one(input, [input + 5]))
}

fn xorshift(number: u32) -> u32 {
    let number = number ^ number >> 13;
    let number = number ^ number << 17;
    number ^ number >> 5
}

fn capitalize(test: u64, _: Random) -> Game {
    // Like the game's: about a hundred small letters and single spaces.
    const SENTENCES: [&str; 3] = [
        "a wire carries one bit from gate to gate and enough of them together will run any program you write",
        "every quick jump of the counter brings a new word from memory which the decoder splits into six fields",
        "zero is the only value that a register holds before its first tick unless you have given it a reset pin",
    ];
    let text = SENTENCES[(test % 3) as usize].as_bytes();
    let outputs = text.iter().enumerate().map(|(index, letter)| {
        let is_first = index == 0 || text[index - 1] == b' ';
        u32::from(if is_first { letter.to_ascii_uppercase() } else { *letter })
    });
    let quiz = Quiz::new(text.iter().map(|&letter| letter.into()), outputs);
    Game::Quiz(Quiz { reading: Reading::InStep, is_text: true, ..quiz })
}
