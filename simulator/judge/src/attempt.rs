//! What a player brings to a level.

use std::path::Path;

use anyhow::Result;
use symphony_files::Files;
use symphony_language::Program;
use symphony_machine::fault::Fault;
use symphony_session::Hardware;
use symphony_session::front::{Connected, Saved, WireOptions};

use crate::campaign::Level;
use crate::level::Options;

/// Builds the program at a path, with the user's options, for a `spec.isa` or else stock Symphony.
pub type Build<'a> = &'a dyn Fn(&Path, Option<&Path>) -> Result<Program>;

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
