//! What the page's TypeScript calls. Every rule is the libraries'; this only turns their values
//! into the page's, and gives them the dropped files and the browser's clock.

#![cfg(target_family = "wasm")]

mod archive;
mod catalogue;
mod circuit;
mod game;
mod host;
mod judge;
mod maze;
mod order;
mod packing;
mod problem;
mod saves;
mod wording;

use wasm_bindgen::prelude::*;

/// Makes a panic an exception with its message, which the page can show.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
