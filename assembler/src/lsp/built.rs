//! One way to build one program, and what came of it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use symphony_files::diagnostic::{Diagnostic, Diagnostics, FileId, Severity};
use symphony_files::{Files, Location};
use symphony_isa::{Isa, assemble_file};
use symphony_language::editing::{Vocabulary, path_key};
use symphony_language::index::Index;
use symphony_language::{Analysis, BuildOptions, Program, analyze};

/// A manifest with its variant and settings, or a lone source with its ISA.
#[derive(Clone, PartialEq)]
pub struct Target {
    pub program: PathBuf,
    pub options: BuildOptions,
    /// Whether it is in a save folder, where the game itself reads it.
    pub is_saved: bool,
}

impl Target {
    /// The options that tell it from the program's usual build, as they are typed.
    pub fn flags(&self) -> String {
        let variant = self.options.variant.iter().map(|name| format!("--variant {name}"));
        let constants = self.options.constants.iter().map(|(name, it)| format!("-D {name}={it}"));
        variant.chain(constants).collect::<Vec<_>>().join(" ")
    }
}

pub struct Built {
    pub target: Target,
    pub analysis: Analysis,
    /// What the game's own assembler makes of a saved program.
    pub in_game: Option<Result<Vec<u8>, ()>>,
    /// The errors and warnings to show.
    pub reports: Vec<Diagnostics>,
    vocabulary: OnceCell<Vocabulary>,
}

impl Built {
    pub fn new(files: &dyn Files, target: &Target) -> Self {
        let analysis = analyze(files, &target.program, &target.options);
        let isa = analysis.isa.as_ref().filter(|_| target.is_saved);
        let game = isa.map(|isa| assemble_file(files, isa, &target.program.as_path().into()));
        let own = analysis.diagnostics.clone();
        let reports = match (&game, &analysis.program) {
            (Some(Ok(assembly)), None) => vec![assembly.warnings.clone()],
            (Some(Err(errors)), Some(_)) => vec![own, needs_building(errors)],
            _ => vec![own],
        };
        let in_game = game.map(|result| result.map(|it| it.bytes).map_err(drop));
        Self { target: target.clone(), analysis, in_game, reports, vocabulary: OnceCell::new() }
    }

    pub fn program(&self) -> Option<&Program> {
        self.analysis.program.as_ref()
    }

    pub fn index(&self) -> &Index {
        &self.analysis.index
    }

    /// Stock Symphony's, while its own cannot be read.
    pub fn isa(&self) -> &Isa {
        self.analysis.isa.as_ref().unwrap_or(Isa::io_level())
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::new(self.isa()))
    }

    /// Which of its files is at `path`, or is the built-in one of which that is the copy.
    pub fn file(&self, path: &Path) -> Option<FileId> {
        let (key, original) = (path_key(path), super::library::original(path));
        let sources = self.index().sources();
        sources.ids().find(|&file| match sources.location(file) {
            Some(Location::Disk(path)) => path_key(path) == key,
            other => other.is_some() && other == original.as_ref(),
        })
    }
}

/// One warning for a source that is right, but not in the game's own language.
fn needs_building(errors: &Diagnostics) -> Diagnostics {
    let warning = errors.errors().next().map(|first| {
        let mut warning: Diagnostic = first.clone();
        warning.severity = Severity::Warning;
        warning.message = format!("the game cannot load this file as it is: {}", first.message);
        warning.note("`assembler build` accepts it, and writes a file that the game loads")
    });
    Diagnostics::new(errors.sources().clone(), warning.into_iter().collect())
}
