//! Emulated time: a starting point plus cycles divided by the clock rate.

const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

/// Turns a cycle count into nanoseconds. Programs poll the clock in tight loops, so a cycle's
/// length is kept in 64.64 fixed point and a reading needs no division.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    pub hz: u64,
    pub base_cycle: u64,
    pub base_time: u64,
    pub whole: u64,
    /// Rounded up, which makes readings exact for the first 2^64 / `hz` cycles.
    pub fraction: u64,
}

impl Clock {
    /// A clock that reads `time` at `cycle`.
    pub fn new(hz: u64, cycle: u64, time: u64) -> Self {
        let hz = hz.max(1);
        let remainder = u128::from(NANOSECONDS_PER_SECOND % hz);
        Clock {
            hz,
            base_cycle: cycle,
            base_time: time,
            whole: NANOSECONDS_PER_SECOND / hz,
            fraction: (remainder << 64).div_ceil(u128::from(hz)) as u64,
        }
    }

    #[inline(always)]
    pub fn time_at(&self, cycle: u64) -> u64 {
        let elapsed = cycle.wrapping_sub(self.base_cycle);
        let fractions = ((u128::from(elapsed) * u128::from(self.fraction)) >> 64) as u64;
        self.base_time.wrapping_add(elapsed.wrapping_mul(self.whole)).wrapping_add(fractions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_is_the_exact_quotient() {
        for hz in [1, 7, 10_000, 250_000, 3_000_000, 11_000_000, 999_999_937, 4_000_000_000] {
            for cycles in [0, 1, 2, 3, hz - 1, hz, hz + 1, 3_600_000_000] {
                let expected = u128::from(cycles) * 1_000_000_000 / u128::from(hz);
                let reading = Clock::new(hz, 5, 100).time_at(5 + cycles);
                assert_eq!(u128::from(reading), 100 + expected, "{cycles} cycles at {hz} Hz");
            }
        }
    }
}
