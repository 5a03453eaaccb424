//! The mistakes that measure the diagnosis. Whoever tunes it should not read this folder.

mod levels;
mod symphonies;

use super::Mistake;

pub const ALL: [&[Mistake]; 2] = [symphonies::MISTAKES, levels::MISTAKES];
