//! "Code Breaker", "Nim" and "Tower of Hanoi".

use super::{Judged, Mistake};
use crate::campaign::Random;

/// The code is not fixed at the start. Each guess rules out itself and one side of it, chosen at
/// random, until one value is left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeBreaker {
    random: Random,
    pub lowest: u32,
    pub highest: u32,
    /// Of the last guess.
    pub is_too_high: bool,
}

impl CodeBreaker {
    pub fn new(random: Random) -> CodeBreaker {
        CodeBreaker { random, lowest: 0, highest: 255, is_too_high: false }
    }

    /// Whether the guess is right.
    pub(super) fn guess(&mut self, guess: u32) -> bool {
        if !(self.lowest..=self.highest).contains(&guess) {
            self.is_too_high = guess > self.highest;
        } else if self.lowest == self.highest {
            return true;
        } else {
            let gap = self.random.below((self.highest - self.lowest).into()) as u32;
            self.is_too_high = guess > self.lowest + gap;
            match self.is_too_high {
                true => self.highest = guess - 1,
                false => self.lowest = guess + 1,
            }
        }
        false
    }
}

/// Whoever must take the last card loses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nim {
    random: Random,
    pub cards: u32,
    pub rounds: Vec<Round>,
}

/// A move of the program's, and the opponent's reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub cards: u32,
    pub taken: u32,
    pub reply: u32,
}

impl Nim {
    pub fn new(random: Random) -> Nim {
        Nim { random, cards: 12, rounds: Vec::new() }
    }

    /// The move that leaves one more than a multiple of four, from which the other side cannot win.
    pub fn winning_move(cards: u32) -> Option<u32> {
        Some((cards - 1) % 4).filter(|&count| count > 0)
    }

    pub(super) fn take(&mut self, taken: u32) -> Judged {
        if !(1..=3).contains(&taken) {
            return Err(Mistake::NoMove);
        } else if taken >= self.cards {
            return Err(Mistake::LastCard { is_taken: true });
        }
        let left = self.cards - taken;
        if left == 1 {
            return Ok(true);
        }
        let reply = Nim::winning_move(left).unwrap_or_else(|| 1 + self.random.below(3) as u32);
        self.rounds.push(Round { cards: self.cards, taken, reply });
        self.cards = left - reply;
        if self.cards == 1 { Err(Mistake::LastCard { is_taken: false }) } else { Ok(false) }
    }
}

/// Three pegs, and a crane with a magnet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tower {
    pub source: u32,
    pub destination: u32,
    /// The peg that each disc was last put on, the smallest first.
    pub pegs: Vec<u32>,
    pub crane: u32,
    /// The disc on the magnet.
    pub lifted: Option<usize>,
}

impl Tower {
    /// The output that turns the magnet on or off.
    pub const MAGNET: u32 = 5;

    pub fn new(mut random: Random) -> Tower {
        let (source, height) = (random.below(3) as u32, 3 + random.below(3) as usize);
        let mut destination = source;
        while destination == source {
            destination = random.below(3) as u32;
        }
        Tower { source, destination, pegs: vec![source; height], crane: 0, lifted: None }
    }

    pub(super) fn input(&self, index: usize) -> u32 {
        let spare = 3 - self.source - self.destination;
        let inputs = [self.pegs.len() as u32 - 1, self.source, self.destination, spare];
        inputs.get(index).copied().unwrap_or(0)
    }

    pub(super) fn operate(&mut self, command: u32) -> Judged {
        let top = self.pegs.iter().position(|&peg| peg == self.crane);
        match (command, self.lifted) {
            (0..=2, _) => self.crane = command,
            (Tower::MAGNET, None) => self.lifted = top,
            (Tower::MAGNET, Some(disc)) => match top.filter(|&top| top < disc) {
                Some(onto) => return Err(Mistake::Misplaced { disc, onto }),
                None => (self.pegs[disc], self.lifted) = (self.crane, None),
            },
            _ => {}
        }
        Ok(self.pegs.iter().all(|&peg| peg == self.destination))
    }
}
