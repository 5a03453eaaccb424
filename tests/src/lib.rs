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
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use symphony_files::diagnostic::Diagnostics;
use symphony_host::Disk;
use symphony_language::{analyze, analyze_text};

pub use game::Game;
pub use symphony_language::{BuildOptions, Program};
pub use symphony_machine::{Key, KeyboardMode, Picture};
pub use symphony_session::{Frame, Hz, Script};

/// A bundled game, built once however many tests ask for it.
pub fn rom(name: &str, variant: Option<&str>) -> Arc<Program> {
    type Slot = Arc<OnceLock<Arc<Program>>>;
    static BUILT: Mutex<BTreeMap<String, Slot>> = Mutex::new(BTreeMap::new());

    let slot = BUILT.lock().unwrap().entry(format!("{name} {variant:?}")).or_default().clone();
    let options = BuildOptions { variant: variant.map(str::to_owned), ..BuildOptions::default() };
    slot.get_or_init(|| build(name, &options)).clone()
}

/// A bundled game or a path on the disk, or why it does not build.
pub fn load(program: impl AsRef<Path>, options: &BuildOptions) -> Result<Program, Diagnostics> {
    analyze(&Disk, program.as_ref(), options).into_program()
}

/// The same for one source text. `name` is for messages.
pub fn load_text(
    name: &str,
    text: impl AsRef<[u8]>,
    options: &BuildOptions,
) -> Result<Program, Diagnostics> {
    analyze_text(&Disk, name, text.as_ref(), options).into_program()
}

/// A bundled game or a path, built afresh, as with another map or other constants.
pub fn build(program: impl AsRef<Path>, options: &BuildOptions) -> Arc<Program> {
    Arc::new(load(program, options).unwrap())
}

/// A program of one source text.
pub fn build_source(text: &str) -> Arc<Program> {
    Arc::new(load_text("test.asm", text, &BuildOptions::default()).unwrap())
}
