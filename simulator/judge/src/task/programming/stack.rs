//! "Stack". Its input changes in every tick, whether or not the program reads it.

use std::sync::Mutex;

use super::{Judged, Mistake};
use crate::campaign::Random;

/// The right pops that win the level.
pub const POPS: u32 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Stack {
    draws: Draws,
    /// A popped value stays where it was, until a push replaces it.
    slots: Vec<u32>,
    depth: usize,
    /// The depth after the pop whose value is due, if one is.
    popped_at: Option<usize>,
    pub pops: u32,
}

/// The random numbers as they are at the start of a tick. Looking at the input moves them on, so
/// that a circuit which looks in every tick does not have the ticks since its last read drawn again.
#[derive(Debug)]
struct Draws(Mutex<(u64, Random)>);

impl Draws {
    fn get(&self) -> (u64, Random) {
        *self.0.lock().expect("no panic holds the lock")
    }

    fn set(&self, tick: u64, random: Random) {
        *self.0.lock().expect("no panic holds the lock") = (tick, random);
    }
}

impl Clone for Draws {
    fn clone(&self) -> Draws {
        Draws(Mutex::new(self.get()))
    }
}

impl PartialEq for Draws {
    fn eq(&self, other: &Draws) -> bool {
        self.get() == other.get()
    }
}

impl Stack {
    pub fn new(random: Random) -> Stack {
        let draws = Draws(Mutex::new((0, random)));
        Stack { draws, slots: Vec::new(), depth: 0, popped_at: None, pops: 0 }
    }

    /// From the bottom to the top.
    pub fn values(&self) -> &[u32] {
        &self.slots[..self.depth]
    }

    /// Whether a push has been read since the pop whose value is due.
    pub fn is_pop_buried(&self) -> bool {
        self.popped_at.is_some_and(|depth| depth != self.depth)
    }

    /// One tick's input: a value to push, or 0 for a pop.
    fn draw(&self, random: &mut Random) -> u32 {
        let value = if random.below(2) == 0 { 1 + random.below(254) } else { 0 };
        (if self.depth == 0 { 1 + random.below(254) } else { value }) as u32
    }

    /// The input in a tick, and the random numbers after it.
    fn draw_until(&self, tick: u64) -> (u32, Random) {
        let (drawn, mut random) = self.draws.get();
        (drawn..tick).for_each(|_| _ = self.draw(&mut random));
        self.draws.set(drawn.max(tick), random);
        (self.draw(&mut random), random)
    }

    pub(super) fn input(&self, tick: u64) -> u32 {
        self.draw_until(tick).0
    }

    pub(super) fn read(&mut self, tick: u64) -> Result<(), Mistake> {
        let (value, random) = self.draw_until(tick);
        self.draws.set(tick + 1, random);
        match (value, self.popped_at) {
            (0, Some(_)) => return Err(Mistake::Unanswered),
            (0, None) => {
                self.depth -= 1;
                self.popped_at = Some(self.depth);
            }
            _ => {
                self.slots.resize(self.slots.len().max(self.depth + 1), 0);
                self.slots[self.depth] = value;
                self.depth += 1;
            }
        }
        Ok(())
    }

    /// The game looks just above the top, even if a push has come since the pop.
    fn due(&self) -> u32 {
        self.slots.get(self.depth).copied().unwrap_or(0)
    }

    pub(super) fn answer(&mut self, value: u32) -> Judged {
        if self.popped_at.is_none() {
            return Err(Mistake::Unasked);
        } else if value != self.due() {
            return Err(Mistake::Wrong { expected: self.due() });
        }
        (self.popped_at, self.pops) = (None, self.pops + 1);
        Ok(self.pops == POPS)
    }
}
