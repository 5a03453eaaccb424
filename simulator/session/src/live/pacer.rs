//! Keeps emulated time in step with real time.
//!
//! The machine's clock is always emulated, which is what lets a recording repeat exactly. The
//! pacer keeps that clock true by two means, both recorded: it slows the CPU to what the host can
//! manage, and it makes the clock leap over time that was lost.

use std::time::Duration;

use crate::Hz;

/// How often the machine runs and the screen is drawn.
pub const TICK: Duration = Duration::from_nanos(16_666_667);
/// Falling further behind than this is not made up for.
const MAX_LAG: Duration = Duration::from_millis(250);
const MEASURE_EVERY: Duration = Duration::from_millis(500);
/// The share of the host's time that the machine may have. The rest is for drawing.
const HOST_SHARE: f64 = 0.85;

pub struct Pacer {
    wanted: Hz,
    /// When the next tick is due, and how far the session should have got by then.
    due: Duration,
    target: Duration,
    window: Window,
    achieved: Option<Hz>,
}

/// Measurements since `start`.
struct Window {
    start: Duration,
    cycles: u64,
    busy: Duration,
    ticks: u32,
    unfinished_ticks: u32,
}

impl Window {
    fn new(start: Duration) -> Window {
        Window { start, cycles: 0, busy: Duration::ZERO, ticks: 0, unfinished_ticks: 0 }
    }
}

/// What to do in one tick.
#[derive(Debug, PartialEq, Eq)]
pub struct Tick {
    /// The emulated time to run to.
    pub target: Duration,
    /// Real time that has been given up.
    pub lost: Option<Duration>,
}

impl Pacer {
    pub fn new(wanted: Hz, now: Duration) -> Pacer {
        Pacer { wanted, due: now, target: Duration::ZERO, window: Window::new(now), achieved: None }
    }

    /// For a session that has run for `elapsed` already.
    pub fn after(self, elapsed: Duration) -> Pacer {
        Pacer { target: elapsed, ..self }
    }

    /// The speed that the user asked for.
    pub fn wanted(&self) -> Hz {
        self.wanted
    }

    /// Takes a new speed from the user.
    pub fn choose(&mut self, wanted: Hz) {
        (self.wanted, self.achieved) = (wanted, None);
        self.window = Window::new(self.due.saturating_sub(TICK));
    }

    /// When the next tick is due.
    pub fn due(&self) -> Duration {
        self.due
    }

    /// The cycles lately run in a real second.
    pub fn achieved(&self) -> Option<Hz> {
        self.achieved
    }

    /// Begins a tick that is due. Targets are whole ticks apart, however late the host wakes,
    /// so that a game of 60 frames a second shows each frame once.
    pub fn begin(&mut self, now: Duration, elapsed: Duration) -> Tick {
        let missed = (now.saturating_sub(self.due).as_nanos() / TICK.as_nanos()) as u32;
        self.due += TICK * (missed + 1);
        self.target += TICK * (missed + 1);
        let lag = self.target.saturating_sub(elapsed + TICK);
        let lost = (lag > MAX_LAG).then_some(lag);
        self.target -= lost.unwrap_or_default();
        Tick { target: self.target, lost }
    }

    /// Spends a tick in which the machine stands still, and returns the time that it misses.
    pub fn rest(&mut self, now: Duration, elapsed: Duration) -> Duration {
        let tick = self.begin(now, elapsed);
        self.target = elapsed;
        self.window = Window::new(now);
        tick.target.saturating_sub(elapsed) + tick.lost.unwrap_or_default()
    }

    /// Notes a tick's work. Returns a better speed than `hz`, if there is one.
    pub fn end(
        &mut self,
        began: Duration,
        now: Duration,
        cycles: u64,
        finished: bool,
        hz: Hz,
    ) -> Option<Hz> {
        let window = &mut self.window;
        window.cycles += cycles;
        window.busy += now - began;
        window.ticks += 1;
        window.unfinished_ticks += u32::from(!finished);
        if began.saturating_sub(window.start) < MEASURE_EVERY {
            return None;
        }
        let window = std::mem::replace(window, Window::new(began));
        let rate = |time: Duration| window.cycles as f64 / time.as_secs_f64();
        let achieved = rate(began.saturating_sub(window.start));
        // Cycles come in ticks, so a speed that is being held would still seem to wobble.
        let is_held = window.unfinished_ticks == 0 && achieved > 0.9 * hz.get() as f64;
        self.achieved = Some(if is_held { hz } else { Hz::clamped(achieved as u64) });
        let possible = Hz::clamped((HOST_SHARE * rate(window.busy)) as u64).min(self.wanted);
        if 2 * window.unfinished_ticks > window.ticks {
            return Some(Hz::clamped((HOST_SHARE * achieved) as u64)).filter(|&less| less < hz);
        }
        let is_worth_it = possible == self.wanted || possible.get() > hz.get() + hz.get() / 8;
        (possible > hz && is_worth_it).then_some(possible)
    }
}

/// The next speed up or down in the series 1, 2, 5, 10.
pub fn step(from: Hz, faster: bool) -> Hz {
    let series = (0..=11).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let mut series = series.map(Hz::clamped);
    let next = if faster { series.find(|&hz| hz > from) } else { series.rfind(|&hz| hz < from) };
    next.unwrap_or(from)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The speed after five seconds on a host that can run `host` cycles a second.
    fn settled_speed(wanted: Hz, mut hz: Hz, host: Hz) -> u64 {
        let start = Duration::from_secs(7);
        let (mut pacer, mut now, mut elapsed) = (Pacer::new(wanted, start), start, Duration::ZERO);
        while now - start < Duration::from_secs(5) {
            let began = now.max(pacer.due());
            let needed = hz.cycles_in(pacer.begin(began, elapsed).target.saturating_sub(elapsed));
            let cycles = needed.min(host.cycles_in(TICK));
            (now, elapsed) = (began + host.time_of(cycles), elapsed + hz.time_of(cycles));
            hz = pacer.end(began, now, cycles, cycles == needed, hz).unwrap_or(hz);
        }
        hz.get()
    }

    #[test]
    fn the_speed_settles_at_what_is_wanted_or_what_the_host_can_do() {
        let host = Hz::clamped(100_000_000);
        assert_eq!(settled_speed(Hz::DEFAULT, Hz::DEFAULT, host), 1_000_000);
        for first in [Hz::DEFAULT, Hz::MAX] {
            assert!((70_000_000..100_000_000).contains(&settled_speed(Hz::MAX, first, host)));
        }
    }

    #[test]
    fn a_short_delay_is_made_up_and_a_long_one_is_given_up() {
        let start = Duration::from_secs(7);
        let tick = |late| Pacer::new(Hz::DEFAULT, start).begin(start + late, Duration::ZERO);
        assert_eq!(tick(TICK * 3), Tick { target: TICK * 4, lost: None });
        assert_eq!(tick(TICK * 60), Tick { target: TICK, lost: Some(TICK * 60) });
    }

    #[test]
    fn a_session_that_has_run_already_is_not_waited_for() {
        let (start, elapsed) = (Duration::from_secs(7), Duration::from_secs(2));
        let tick = Pacer::new(Hz::DEFAULT, start).after(elapsed).begin(start, elapsed);
        assert_eq!(tick, Tick { target: elapsed + TICK, lost: None });
    }

    #[test]
    fn speeds_step_through_round_numbers() {
        assert_eq!(step(Hz::clamped(250_000), true).get(), 500_000);
        assert_eq!(step(Hz::DEFAULT, false).get(), 500_000);
        assert_eq!(step(Hz::clamped(1), false).get(), 1);
    }
}
