//! Tells a function key that is held from one that is pressed again, where the terminal sends the
//! same for both.

use std::time::{Duration, Instant};

/// A held key starts to repeat within this time.
const FIRST_REPEAT: Duration = Duration::from_millis(1100);
/// From then on its repeats are closer together than this, and a person's presses are not.
const REPEAT: Duration = Duration::from_millis(90);

/// The last function key that came, and when.
#[derive(Default)]
pub struct Repeats {
    last: Option<(u8, Instant)>,
    /// Whether it is either a second press or a first repeat, and what follows will tell.
    is_in_doubt: bool,
}

impl Repeats {
    /// Notes that a key came. Returns whether to act on it now.
    pub fn came(&mut self, number: u8, now: Instant) -> bool {
        let last = self.last.replace((number, now)).filter(|&(last, _)| last == number);
        let gap = last.map_or(Duration::MAX, |(_, then)| now - then);
        self.is_in_doubt = (REPEAT..FIRST_REPEAT).contains(&gap);
        gap >= FIRST_REPEAT
    }

    /// A key that has turned out to be a second press, since no repeat followed it.
    pub fn settled(&mut self, now: Instant) -> Option<u8> {
        let (number, _) =
            self.last.filter(|&(_, then)| self.is_in_doubt && now - then >= REPEAT)?;
        self.is_in_doubt = false;
        Some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often F8 acts if it comes at these milliseconds.
    fn actions(times: impl IntoIterator<Item = u64>) -> usize {
        let (times, start): (Vec<_>, _) = (times.into_iter().collect(), Instant::now());
        let mut repeats = Repeats::default();
        let acts = |&time: &u64| {
            let now = start + Duration::from_millis(time);
            repeats.settled(now).is_some() | (times.contains(&time) && repeats.came(8, now))
        };
        (0..3000).filter(acts).count()
    }

    #[test]
    fn a_held_key_acts_once_and_each_press_acts() {
        assert_eq!(actions([0].into_iter().chain((500..2000).step_by(33))), 1);
        assert_eq!(actions([0, 150, 300, 2000]), 4);
    }
}
