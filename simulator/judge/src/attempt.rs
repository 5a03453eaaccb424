//! What a player brings to a level.

use std::path::Path;

use anyhow::Result;
use symphony_files::Files;
use symphony_language::Program;
use symphony_machine::Engine;
use symphony_machine::fault::Fault;
use symphony_session::front::{Connected, Saved, WireOptions};
use symphony_session::{Hardware, Hz};

use crate::campaign::Level;

/// Builds the program at a path, with the user's options, for a `spec.isa` or else stock Symphony.
pub type Build<'a> = &'a dyn Fn(&Path, Option<&Path>) -> Result<Program>;

/// What the level leaves to choose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The ticks in a second of the clock, if not [`Hz::DEFAULT`].
    pub hz: Option<Hz>,
    /// What runs the CPU that is being tested.
    pub engine: Engine,
    /// Chooses the random input, which is the game's for 0.
    pub seed: u64,
    /// The ticks after which a programming level's test is given up, if not the usual number.
    pub max_ticks: Option<u64>,
}

/// A circuit, a program or both, at a level.
pub struct Attempt<'a> {
    /// The level.
    pub level: &'static Level,
    /// Where the save, the program and the game's own files are read.
    pub files: &'a dyn Files,
    /// The player's circuit. With none, the ideal CPU runs the program.
    pub saved: Option<Saved>,
    /// A mistake in that ideal CPU.
    pub fault: Option<Fault>,
    /// The program and the ISA, if they are named, and what is said about the circuit's RAMs.
    pub wire: WireOptions<'a>,
    /// How to build a program.
    pub build: Build<'a>,
    /// The game's install folder, if it is known.
    pub game_folder: Option<&'a Path>,
    /// The speed, the engine and the seed.
    pub options: Options,
}

impl Attempt<'_> {
    /// The circuit, or else the ideal Symphony, on the board for `program`.
    pub fn connect(&self, program: &Path) -> Result<Connected> {
        match &self.saved {
            Some(saved) => {
                saved.wire(self.files, WireOptions { program: Some(program), ..self.wire })
            }
            None => Ok(Connected {
                hardware: self.fault.map_or(Hardware::Ideal, Hardware::Miswired),
                program: Some(program.to_owned()),
                isa: self.wire.isa.map(Path::to_owned),
                warnings: Vec::new(),
            }),
        }
    }
}
