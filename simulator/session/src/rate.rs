//! The CPU's speed, and the sums between cycles and time.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;
use std::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;
const PREFIXES: [(&str, u64); 3] = [("G", 1_000_000_000), ("M", 1_000_000), ("k", 1_000)];

/// Cycles a second, from 1 to 100 G. Parses from `1M`, `250k`, `2.5 MHz` or `10000`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hz(NonZeroU64);

impl Hz {
    /// 1 MHz, the speed at which a ROM has to be smooth.
    pub const DEFAULT: Hz = Hz::clamped(1_000_000);
    /// The highest speed that can be asked for.
    pub const MAX: Hz = Hz::clamped(u64::MAX);

    /// The speed nearest to `hz` that is in range.
    pub const fn clamped(hz: u64) -> Hz {
        const LIMIT: u64 = 100_000_000_000;
        match NonZeroU64::new(if hz > LIMIT { LIMIT } else { hz }) {
            Some(hz) => Hz(hz),
            None => Hz(NonZeroU64::MIN),
        }
    }

    /// Cycles a second.
    pub const fn get(self) -> u64 {
        self.0.get()
    }

    /// The fewest cycles that last at least `time`.
    pub fn cycles_in(self, time: Duration) -> u64 {
        let cycles = time.as_nanos().saturating_mul(self.get().into()).div_ceil(NANOS_PER_SECOND);
        cycles.try_into().unwrap_or(u64::MAX)
    }

    /// How long `cycles` last, rounded down to a nanosecond.
    pub fn time_of(self, cycles: u64) -> Duration {
        let nanos = u128::from(cycles % self.get()) * NANOS_PER_SECOND / u128::from(self.get());
        Duration::new(cycles / self.get(), nanos as u32)
    }
}

/// A stretch of a run at one speed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub hz: Hz,
    pub from_cycle: u64,
    pub from_time: Duration,
}

impl Pace {
    /// The first stretch.
    pub fn new(hz: Hz) -> Pace {
        Pace { hz, from_cycle: 0, from_time: Duration::ZERO }
    }

    /// The stretch that follows this one at `cycle`.
    pub fn changed(self, cycle: u64, hz: Hz) -> Pace {
        Pace { hz, from_cycle: cycle.max(self.from_cycle), from_time: self.time_at(cycle) }
    }

    pub fn time_at(self, cycle: u64) -> Duration {
        self.from_time.saturating_add(self.hz.time_of(cycle.saturating_sub(self.from_cycle)))
    }

    pub fn cycle_at(self, time: Duration) -> u64 {
        self.from_cycle.saturating_add(self.hz.cycles_in(time.saturating_sub(self.from_time)))
    }
}

/// Three significant digits and a unit: `1 MHz`, `247 kHz`.
impl fmt::Display for Hz {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = 10u64.pow(self.get().ilog10().saturating_sub(2));
        let rounded = (self.get() + step / 2) / step * step;
        let (prefix, unit) =
            PREFIXES.into_iter().find(|&(_, unit)| rounded >= unit).unwrap_or(("", 1));
        write!(f, "{} {prefix}Hz", rounded as f64 / unit as f64)
    }
}

/// The text is not a speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a speed is a number of hertz from 1 to 100G, such as 250k, 1M or 2.5M")]
pub struct ParseHzError;

impl FromStr for Hz {
    type Err = ParseHzError;

    fn from_str(text: &str) -> Result<Hz, ParseHzError> {
        let text = text.trim().to_ascii_lowercase();
        let text = text.strip_suffix("hz").unwrap_or(&text);
        let (number, unit) = PREFIXES
            .into_iter()
            .find_map(|(prefix, unit)| Some((text.strip_suffix(&prefix.to_lowercase())?, unit)))
            .unwrap_or((text, 1));
        let number: f64 = number.trim().replace('_', "").parse().map_err(|_| ParseHzError)?;
        let hz = (number * unit as f64).round();
        if !(1.0..=Hz::MAX.get() as f64).contains(&hz) {
            return Err(ParseHzError);
        }
        Ok(Hz::clamped(hz as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_parse_as_people_type_them() {
        let cases = [
            ("1M", Some(1_000_000)),
            ("2.5 MHz", Some(2_500_000)),
            ("250K", Some(250_000)),
            ("10_000", Some(10_000)),
            ("0", None),
            ("-1M", None),
            ("nan", None),
            ("101G", None),
            ("fast", None),
        ];
        for (text, expected) in cases {
            assert_eq!(text.parse().ok().map(Hz::get), expected, "{text}");
        }
    }

    #[test]
    fn speeds_print_with_three_digits() {
        let cases = [(1, "1 Hz"), (247_400, "247 kHz"), (999_900, "1 MHz"), (2_504_000, "2.5 MHz")];
        for (hz, expected) in cases {
            assert_eq!(Hz::clamped(hz).to_string(), expected);
        }
    }
}
