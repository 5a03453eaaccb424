//! The harness with which tests play ROMs headlessly.
//!
//! ```no_run
//! use symphony_tests::{Game, Key};
//!
//! let mut game = Game::boot("pacman", Some("mini"));
//! game.tap(Key::Enter);
//! game.run_frames(300);
//! assert_eq!(game.get("lives"), 3);
//! game.assert_smooth(3_000);
//! ```
//!
//! Every method panics, with the place in the ROM, if the program ends, runs away or does
//! anything undefined.
//!
//! If `SYMPHONY_COVERAGE` names a folder, each ROM gets a file there of the lines that no test ran.

mod coverage;
mod game;
pub mod pacman;
mod watcher;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

pub use game::Game;
pub use symphony_assembler::{Options, Program};
pub use symphony_machine::{Key, KeyboardMode, Picture};
pub use symphony_simulator::{Frame, Hz, Script};

/// A bundled game, built once however many tests ask for it.
pub fn rom(name: &str, variant: Option<&str>) -> Arc<Program> {
    type Slot = Arc<OnceLock<Arc<Program>>>;
    static BUILT: Mutex<BTreeMap<String, Slot>> = Mutex::new(BTreeMap::new());

    let slot = BUILT.lock().unwrap().entry(format!("{name} {variant:?}")).or_default().clone();
    let options = Options { variant: variant.map(str::to_owned), ..Options::default() };
    slot.get_or_init(|| build(name, &options)).clone()
}

/// A bundled game or a path, built afresh, as with another map or other constants.
pub fn build(program: impl AsRef<std::path::Path>, options: &Options) -> Arc<Program> {
    Arc::new(symphony_assembler::load(program, options).unwrap_or_else(|error| panic!("{error}")))
}

/// A program of one source text.
pub fn build_source(text: &str) -> Arc<Program> {
    let built = symphony_assembler::build_source("test.asm", text, &Options::default());
    Arc::new(built.unwrap_or_else(|error| panic!("{error}")))
}
