//! The three snake games, played headlessly.

mod board;
mod promises;
mod psnake;
mod snake2;
mod snekorama;
