//! The board's devices, as a netlist's components reach them.

use std::collections::VecDeque;

use symphony_circuit::{Devices, KeyboardMode};
use symphony_machine::{Board, Stop};

/// The board, for a circuit that only looks at it.
pub struct Looking<'a>(pub &'a Board);

impl Devices for Looking<'_> {
    fn time(&self, tick: u64) -> u64 {
        self.0.time_at(tick)
    }

    fn key(&self, _: u64, _: KeyboardMode) -> Option<u16> {
        self.0.waiting_key()
    }

    fn input(&self, tick: u64) -> Option<u64> {
        self.0.waiting_input(tick).map(u64::from)
    }
}

/// The board, for a circuit that runs.
pub struct Acting<'a> {
    pub board: &'a mut Board,
    /// Where outputs go.
    pub stops: &'a mut VecDeque<Stop>,
    /// What an input gets if none is waiting.
    pub spare_input: Option<u32>,
    /// The circuit's one screen that the board has, if it has not got them all.
    pub screen: Option<usize>,
}

impl Devices for Acting<'_> {
    fn time(&self, tick: u64) -> u64 {
        Looking(self.board).time(tick)
    }

    fn tick_length(&self) -> Option<u64> {
        self.board.cycle_length()
    }

    fn key(&self, tick: u64, mode: KeyboardMode) -> Option<u16> {
        Looking(self.board).key(tick, mode)
    }

    fn take_key(&mut self, _: u64) {
        self.board.take_key();
    }

    fn input(&self, tick: u64) -> Option<u64> {
        Looking(self.board).input(tick).or(self.spare_input.map(u64::from))
    }

    fn take_input(&mut self, tick: u64) {
        self.board.take_input(tick);
    }

    fn output(&mut self, _: u64, value: u64) {
        self.stops.push_back(Stop::Output(value as u32));
    }

    fn screen(&mut self, _: u64, screen: usize, number: u8, value: u64) {
        if let Some(index) = self.screen.map_or(Some(screen), |only| (only == screen).then_some(0))
        {
            self.board.set_screen(index, number.into(), value as u32);
        }
    }
}
