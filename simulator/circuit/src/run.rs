//! What every way of running a netlist shares: the state, the devices and the stops.

use crate::{Choice, KeyboardMode, Netlist, Terminal};

/// All that a circuit remembers, apart from its RAMs' bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// How many ticks are done, which is the number of the next.
    pub tick: u64,
    /// Registers, counters, delay lines and pipelines, where their [`Op`](crate::Op)s say. Each
    /// must fit its part's width.
    pub words: Vec<u64>,
    /// The choices that a run has stopped for, and will not stop for again.
    pub reported: Vec<Choice>,
}

impl State {
    /// The state after a reset.
    pub fn new(netlist: &Netlist) -> State {
        State { tick: 0, words: vec![0; netlist.state_words], reported: Vec::new() }
    }
}

/// The world outside a circuit. By default there is nothing in it.
///
/// The methods that take `&self` only look: an engine may call them any number of times, or not at
/// all. The others are called once for each time that the thing happens, and only for a tick that
/// is completed; outputs and screen settings come in the order of their parts.
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Devices {
    /// The time in nanoseconds.
    fn time(&self, tick: u64) -> u64 {
        0
    }

    /// The nanoseconds from each tick to the next, if they are the same throughout a run.
    fn tick_length(&self) -> Option<u64> {
        None
    }

    /// The oldest key event that is waiting: bit 8 for down, and the code in the low 8 bits.
    fn key(&self, tick: u64, mode: KeyboardMode) -> Option<u16> {
        None
    }

    /// Removes the event that `key` showed.
    fn take_key(&mut self, tick: u64) {}

    /// The next input. With none, a tick that wants one stops with [`Stop::NeedsInput`].
    fn input(&self, tick: u64) -> Option<u64> {
        None
    }

    /// Removes the input that `input` showed.
    fn take_input(&mut self, tick: u64) {}

    /// Takes an output.
    fn output(&mut self, tick: u64, value: u64) {}

    /// Sets setting `number`, 0 to 7, of one of [`Netlist::screens`].
    fn screen(&mut self, tick: u64, screen: usize, number: u8, value: u64) {}

    /// The value of one of [`Netlist::level_inputs`].
    fn level_input(&self, tick: u64, index: usize) -> u64 {
        0
    }
}

impl Devices for () {}

/// Why a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The state's tick has reached the limit.
    Limit,
    /// The last tick sent an output to the devices.
    Output,
    /// The last tick set off a halt. It may have sent an output too.
    Halt {
        /// The first halt that was set off.
        part: usize,
        /// Its message, as saved.
        text: String,
    },
    /// The next tick wants an input, and there is none. Nothing of that tick has happened.
    NeedsInput,
    /// The next tick has a short circuit. Nothing of that tick has happened.
    ShortCircuit(ShortCircuit),
    /// What the next tick stores or sends depends on a part whose operands meet an open choice.
    /// Nothing of that tick has happened, but the choice is now in [`State::reported`].
    ///
    /// An engine can leave any tick in which a part that matters meets an unreported choice
    /// ([`Choice::AT_RUN_TIME`]) to the plain evaluator.
    Choice {
        /// The choice.
        choice: Choice,
        /// The first part that met it.
        part: usize,
    },
}

/// Outputs that drive different values onto one net.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShortCircuit {
    /// The tick's number, from 0.
    pub tick: u64,
    /// The first net to be shorted, in the order of evaluation.
    pub net: usize,
    /// Each of its drivers that is not Z, and its value.
    pub drivers: Vec<(Terminal, u64)>,
}

impl ShortCircuit {
    /// The message for a player.
    pub fn describe(&self, netlist: &Netlist) -> String {
        let driver = |&(terminal, value): &(Terminal, u64)| {
            format!("{} drives {value:#x}", netlist.place(netlist.parts[terminal.part].origin))
        };
        let drivers: Vec<String> = self.drivers.iter().map(driver).collect();
        format!("short circuit in tick {}: {}", self.tick, drivers.join(", and "))
    }
}
