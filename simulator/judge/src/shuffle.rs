//! A random order that is the same on every host.

use fastrand::Rng;

/// [`Rng::shuffle`] draws a `usize`, and so gives the page another order than the commands.
pub fn shuffle<T>(random: &mut Rng, items: &mut [T]) {
    for last in 1..items.len() {
        items.swap(last, random.u64(..=last as u64) as usize);
    }
}
