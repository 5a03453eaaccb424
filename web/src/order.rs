//! What the page asks to have built.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use symphony_files::{Files, Memory, Overlay};
use symphony_language::{BuildOptions, Program, analyze};
use symphony_session::front;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::host::{Dropped, Host};
use crate::maze::Maze;
use crate::problem::{Answer, Problem, problems, receive, send};

/// What a painted maze is called in messages.
const MAZE_FILE: &str = "maze.ppm";

/// A program, and the options of `assembler build`.
#[derive(Clone, Default, Deserialize, Tsify)]
pub struct Order {
    /// A bundled game, or a dropped file.
    pub program: String,
    #[tsify(optional)]
    pub variant: Option<String>,
    #[serde(default)]
    pub settings: Vec<(String, i64)>,
    #[tsify(optional)]
    pub maze: Option<Maze>,
    /// A dropped `spec.isa`.
    #[tsify(optional)]
    pub isa: Option<String>,
}

impl Order {
    /// As a command would. What the game accepts as it is, it builds as the game does.
    pub fn build(&self, host: &Host, files: &dyn Files) -> anyhow::Result<Program> {
        host.progress("Assembling", None);
        let (program, mut painted) = (Path::new(&self.program), Memory::default());
        let mut options = BuildOptions::default();
        options.variant = self.variant.clone();
        options.constants = self.settings.clone();
        options.isa = self.isa.as_ref().map(PathBuf::from);
        options.quirks = front::is_accepted_by_game(files, program, options.isa.as_deref());
        if let Some(maze) = &self.maze {
            painted.insert(MAZE_FILE, maze.picture()?.map_as_ppm());
            options.map = Some(MAZE_FILE.into());
        }
        Ok(analyze(&Overlay { upper: &painted, lower: files }, program, &options).into_program()?)
    }
}

/// What a player pastes into the game.
#[derive(Serialize, Tsify)]
pub struct Text {
    text: String,
    instructions: usize,
    warnings: Vec<Problem>,
}

/// Builds a program's text.
#[wasm_bindgen(js_name = buildText)]
pub fn build_text(host: &Host, order: &Ts<Order>) -> Answer<Text> {
    let program = receive(order)?.build(host, &Dropped::new(host))?;
    let (instructions, warnings) = (program.instruction_count(), problems(&program.warnings));
    Ok(send(&Text { text: program.text, instructions, warnings }))
}
