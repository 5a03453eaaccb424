//! Both halves of the mistakes. Whoever tunes the diagnosis should not read this folder.

mod levels;
mod symphonies;

use super::Mistake;
use super::sheet::Sheet;

pub const ALL: [&[Mistake]; 2] = [symphonies::MISTAKES, levels::MISTAKES];

const fn mistake(
    name: &'static str,
    circuit: &'static str,
    places: &'static str,
    sentence: &'static str,
    edit: fn(&mut Sheet),
) -> Mistake {
    Mistake { name, sentence, circuit, places, edit }
}
