//! The options that name a program and say how to build it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use symphony_files::diagnostic::Diagnostics;
use symphony_host::{BuildArgs, Disk, Guard};
use symphony_language::{Program, Test};
use symphony_session::front;

const ISA_HELP: &str =
    "Your CPU's spec.isa; the program is built for it, and the machine decodes by it";
const QUIRKS_HELP: &str =
    "Cut values and drop signs as the game does, and warn [default: if the game accepts the file]";

/// Which program to build, and how.
#[derive(Clone, Default, clap::Args)]
#[command(mut_arg("isa", |it| it.help(ISA_HELP)), mut_arg("quirks", |it| it.help(QUIRKS_HELP)))]
pub struct ProgramArgs {
    /// A manifest or its folder, a .asm, a .bin, or the name of a bundled game [default: pacman]
    pub program: Option<PathBuf>,
    /// Whether a circuit runs by itself, with no program.
    #[arg(skip)]
    pub is_absent: bool,
    #[command(flatten)]
    pub options: BuildArgs,
    /// The files and folders that the command reads besides the program's own.
    #[arg(skip)]
    pub other_inputs: Vec<PathBuf>,
}

impl ProgramArgs {
    /// Builds the program and prints its warnings.
    pub fn load(&self) -> Result<Arc<Program>> {
        let program = self.build().0?;
        symphony_host::report(&program.warnings);
        Ok(Arc::new(program))
    }

    /// The `program` that these options have built, or another build if a test has settings.
    pub fn for_test(
        &self,
        program: &Arc<Program>,
        test: &Test,
    ) -> Result<Arc<Program>, Diagnostics> {
        if test.settings.is_empty() {
            return Ok(Arc::clone(program));
        }
        let mut args = self.clone();
        args.options.constants.extend(test.settings.iter().cloned());
        args.build().0.map(Arc::new)
    }

    /// The program, or the default one.
    pub fn path(&self) -> &Path {
        self.program.as_deref().unwrap_or(symphony_language::DEFAULT_PROGRAM.as_ref())
    }

    /// The program, if it is named or if an option is meant for the default one.
    pub fn chosen(&self) -> Option<&Path> {
        let BuildArgs { variant, map, sprites, constants, .. } = &self.options;
        let is_adjusted =
            variant.is_some() || map.is_some() || !sprites.is_empty() || !constants.is_empty();
        (self.program.is_some() || is_adjusted).then(|| self.path())
    }

    /// Builds the program, and says which files that depends on.
    pub fn build(&self) -> (Result<Program, Diagnostics>, Vec<PathBuf>) {
        if self.is_absent {
            return (Ok(front::no_program()), Vec::new());
        }
        let mut options = self.options.clone();
        options.quirks = options.quirks
            || front::is_accepted_by_game(&Disk, self.path(), options.isa.as_deref());
        options.load(self.path())
    }

    /// A guard of every file that the command reads.
    pub fn guard(&self) -> Guard {
        let (program, mut inputs) = self.build();
        inputs.extend_from_slice(&self.other_inputs);
        program.map_or_else(|_| Guard::new(&inputs), |program| Guard::of(&program, &inputs))
    }

    /// Fails unless each of `outputs` is a place of its own for a file, and none is an input.
    pub fn check_outputs(&self, outputs: &[&Option<PathBuf>]) -> Result<()> {
        let mut outputs = outputs.iter().copied().flatten().peekable();
        if outputs.peek().is_some() {
            self.guard().permit(outputs)?;
        }
        Ok(())
    }
}
