//! The board: the devices that every kind of CPU is plugged into.

use std::collections::VecDeque;

use crate::clock::Clock;
use crate::keyboard::QUEUE_LENGTH;
use crate::peer::List;
use crate::{Config, Peer, Screen, Undefined};

/// The cycle count, the clock, the keyboard, the screens and the input, as a [`Cpu`](crate::Cpu)
/// sees them. Output needs no state: it is [`Stop::Output`](crate::Stop::Output).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) cycles: u64,
    pub(crate) clock: Clock,
    pub(crate) keys: VecDeque<u16>,
    pub(crate) input: Input,
    /// Never empty.
    pub(crate) screens: Vec<Screen>,
    /// How many settings the screens have been given.
    pub(crate) screen_writes: u64,
}

/// The values for `in`.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Input {
    /// Those given one by one, which come first.
    pub pushed: VecDeque<u32>,
    pub peer: Box<dyn Peer>,
}

impl Input {
    pub fn new(peer: Box<dyn Peer>) -> Input {
        Input { pushed: VecDeque::new(), peer }
    }

    /// What is left of it after a reset.
    pub fn restarted(&self) -> Input {
        let mut peer = self.peer.clone();
        peer.restart();
        Input::new(peer)
    }
}

// The derived one would try to move out of the box.
impl PartialEq for Input {
    fn eq(&self, other: &Input) -> bool {
        self.pushed == other.pushed && *self.peer == *other.peer
    }
}

impl Board {
    pub(crate) fn new(config: &Config) -> Board {
        Board {
            cycles: 0,
            clock: Clock::new(config.hz, 0, config.start_time),
            keys: VecDeque::new(),
            input: Input::new(Box::new(List::default())),
            screens: vec![Screen::new(config.resolutions, Some(0))],
            screen_writes: 0,
        }
    }

    /// Replaces the screens by one for each of `links`: the number of the memory that it shows
    /// (see [`Core::memory_numbered`](crate::Core::memory_numbered)), if it is linked to one.
    /// With none at all, the board has a screen that shows nothing.
    pub fn fit_screens(&mut self, links: impl IntoIterator<Item = Option<usize>>) {
        let resolutions = self.screens[0].resolutions();
        self.screens = links.into_iter().map(|link| Screen::new(resolutions, link)).collect();
        if self.screens.is_empty() {
            self.screens.push(Screen::new(resolutions, None));
        }
    }

    /// The cycles since power-on.
    #[inline]
    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    /// Counts cycles that the CPU has run.
    #[inline]
    pub fn advance(&mut self, cycles: u64) {
        self.cycles += cycles;
    }

    /// What the clock reads in a cycle, in nanoseconds.
    #[inline(always)]
    pub fn time_at(&self, cycle: u64) -> u64 {
        self.clock.time_at(cycle)
    }

    /// The nanoseconds that a cycle takes, if that is a whole number.
    pub fn cycle_length(&self) -> Option<u64> {
        (self.clock.fraction == 0).then_some(self.clock.whole)
    }

    /// The oldest key event, which stays in the queue.
    #[inline]
    pub fn waiting_key(&self) -> Option<u16> {
        self.keys.front().copied()
    }

    /// Takes the oldest key event off the queue.
    #[inline]
    pub fn take_key(&mut self) -> Option<u16> {
        self.keys.pop_front()
    }

    pub(crate) fn push_key(&mut self, event: u16) {
        if self.keys.len() < QUEUE_LENGTH {
            self.keys.push_back(event);
        }
    }

    /// What an `in` would read in a cycle. The value stays in the queue.
    #[inline]
    pub fn waiting_input(&self, cycle: u64) -> Option<u32> {
        self.input.pushed.front().copied().or_else(|| self.input.peer.waiting(cycle))
    }

    /// Takes the value for an `in` in a cycle.
    #[inline]
    pub fn take_input(&mut self, cycle: u64) -> Option<u32> {
        self.input.pushed.pop_front().or_else(|| self.input.peer.take(cycle))
    }

    /// Gives a value to a setting of one of the screens, and says what is doubtful about that.
    pub fn set_screen(&mut self, screen: usize, number: u32, value: u32) -> Option<Undefined> {
        self.screen_writes += 1;
        self.screens.get_mut(screen)?.set(number, value)
    }
}
