//! What the `simulator` command and the page share, so that both give a player the same answer.
//! Files are read through [`Files`] alone.

mod contents;
mod files;
mod saved;
mod wire;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use symphony_files::Files;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_isa::{Isa, assemble_file};
use symphony_language::Program;
use symphony_machine::Engine;

pub use self::files::Tracked;
use self::files::is_file;
pub use self::saved::{
    Advice, CIRCUIT_FILE, DEPENDENCIES, ISA_FILE, Saved, circuits, enclosing_foundry,
};
pub use self::wire::{Connected, WireOptions, no_program};
use crate::{Hardware, Script, Session, script};

/// Whether a program is a text that can be pasted into the game as it is. Such a text must run as
/// it does there, silent mistakes included.
pub fn is_accepted_by_game(files: &dyn Files, program: &Path, isa: Option<&Path>) -> bool {
    let accepts = |isa: &Isa| assemble_file(files, isa, &program.into()).is_ok();
    // A pipe cannot be read twice.
    isa.into_iter().chain([program]).all(|path| is_file(files, path))
        && match isa {
            Some(path) => Isa::load(files, &path.into()).is_ok_and(|isa| accepts(&isa)),
            None => accepts(Isa::symphony()),
        }
}

/// Powers a machine on. The warnings say what is doubtful about it.
pub fn power_on(
    program: Arc<Program>,
    script: &Script,
    engine: Engine,
    hardware: &Hardware,
) -> Result<(Session, Diagnostics)> {
    let needs_none = matches!(hardware, Hardware::Circuit(wiring) if wiring.cpu_parts.is_none());
    ensure!(
        needs_none || !program.bytes.is_empty(),
        "there is nothing to run: the program is empty"
    );
    let session = Session::start(program, script, engine, hardware)?;
    let (program, size) = (session.program(), session.machine().memory().size());
    let mut doubts = Vec::new();
    if script.program.is_some_and(|hash| hash != script::fingerprint(&program.bytes)) {
        doubts.push(
            "the keys were recorded with another build of the program, so the replay may differ"
                .to_owned(),
        );
    }
    if program.memory_used > size.into() {
        doubts.push(format!(
            "the program's variables end at {}, so they wrap round in {size} bytes of memory",
            program.memory_used
        ));
    }
    Ok((session, warnings(doubts)))
}

/// Warnings that have no place in a text.
pub fn warnings(messages: Vec<String>) -> Diagnostics {
    Diagnostics::new(Default::default(), messages.into_iter().map(Diagnostic::warning).collect())
}
