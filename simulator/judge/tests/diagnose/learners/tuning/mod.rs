//! The mistakes on which the diagnosis is tuned.

mod levels;
mod symphonies;

use super::Mistake;

pub const ALL: [&[Mistake]; 2] = [symphonies::MISTAKES, levels::MISTAKES];
