//! Key files: all that decides a run apart from the program, typed by a person or recorded.

mod parse;
mod write;

use std::time::Duration;

use symphony_machine::{Key, KeyEvent, KeyboardMode, MemorySize, Persistent, Resolutions};

use crate::Hz;
use crate::rate::Pace;

pub use parse::{parse_duration, parse_input, parse_memory_size};

/// The largest key or input file that is read, in bytes.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// How long `tap` holds a key: three frames, so that a program that polls its state sees it.
const TAP: Duration = Duration::from_millis(50);
const FORMAT: &str = "symphony-keys";
const VERSION: u64 = 1;

/// The state at power-on, and what happens to the machine afterwards. `Display` writes the file.
///
/// A setting that is `None` has the manifest's value, or else the machine's default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// The [`fingerprint`] of the program that was recorded.
    pub program: Option<u64>,
    /// The keyboard's mode.
    pub keyboard: Option<KeyboardMode>,
    /// The speed at power-on.
    pub hz: Option<Hz>,
    /// The clock at power-on, in nanoseconds of Unix time.
    pub clock: Option<u64>,
    /// The size of main memory.
    pub memory: Option<MemorySize>,
    /// How the screen's resolutions are numbered.
    pub resolutions: Option<Resolutions>,
    /// Persistent memory at power-on.
    pub persistent: Persistent,
    /// The values for `in`.
    pub input: Vec<u32>,
    /// What happens. Steps at the same moment happen in this order.
    pub steps: Vec<(When, Action)>,
}

/// The moment of a step. Leaps of the clock and resets do not shift it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// This long after the start.
    Time(Duration),
    /// This long after the step before.
    After(Duration),
    /// When this many cycles have run.
    Cycle(u64),
}

/// Something done to a running machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A key goes down or comes up.
    Key(KeyEvent),
    /// A key goes down, and comes up after this long.
    Hold(Key, Duration),
    /// The key with this code, in whatever mode the keyboard is, goes down or comes up.
    Code(u8, bool),
    /// The key with this code goes down, and comes up after this long.
    HoldCode(u8, Duration),
    /// The clock leaps by this many nanoseconds.
    Leap(i64),
    /// The speed changes.
    Hz(Hz),
    /// The program starts again. Persistent memory and the clock carry on.
    Reset,
    /// The run ends.
    End,
}

impl Script {
    /// A player who presses arrows, and now and then Enter, for `length`. A seed always gives the
    /// same keys.
    pub fn random_keys(seed: u64, length: Duration) -> Script {
        let mut state = seed;
        let mut below = |limit: u64| {
            // Knuth's linear congruential generator.
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) % limit
        };
        let mut time = Duration::from_secs(1);
        let mut steps = vec![(When::Time(time), Action::Hold(Key::Enter, TAP))];
        while time < length {
            let gap = Duration::from_micros(60_000 + below(500_000));
            let key = match below(25) {
                0 => Key::Enter,
                number => [Key::Up, Key::Right, Key::Down, Key::Left][number as usize % 4],
            };
            steps.push((When::Time(time + gap / 4), Action::Hold(key, gap * 3 / 4)));
            time += gap;
        }
        Script { steps, ..Script::default() }
    }

    /// Whether a step ends the run.
    pub fn has_end(&self) -> bool {
        self.steps.iter().any(|&(_, action)| action == Action::End)
    }

    /// The steps by cycle.
    pub(crate) fn schedule(&self) -> Vec<(u64, Action)> {
        let mut paces = vec![Pace::new(self.hz.unwrap_or(Hz::DEFAULT))];
        let mut schedule = Vec::with_capacity(self.steps.len());
        let mut previous = Duration::ZERO;
        for &(when, action) in &self.steps {
            let at_time = |time| {
                let pace = paces[paces.partition_point(|pace| pace.from_time <= time) - 1];
                (pace.cycle_at(time), time)
            };
            let (cycle, time) = match when {
                When::Time(time) => at_time(time),
                When::After(delay) => at_time(previous.saturating_add(delay)),
                When::Cycle(cycle) => {
                    let pace = paces[paces.partition_point(|pace| pace.from_cycle <= cycle) - 1];
                    (cycle, pace.time_at(cycle))
                }
            };
            if let Action::Hz(hz) = action {
                paces.push(paces[paces.len() - 1].changed(cycle, hz));
            }
            schedule.push((cycle, action));
            previous = time;
        }
        schedule.sort_by_key(|&(cycle, _)| cycle);
        schedule
    }
}

/// Tells some bytes, such as a program's, from others: their 64-bit FNV-1a hash. Files hold it, so
/// it must never change.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    let mix = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, mix)
}

#[cfg(test)]
mod tests;
