//! Judges a circuit as a player saved it, with the messages that the command and the page share.

use anyhow::{Context, Result, bail};
use symphony_isa::Isa;
use symphony_session::front::Saved;

use crate::check::Progress;
use crate::steps::diagnose;
use crate::task::Unjudged;
use crate::tell::diagnosis::Diagnosis;

/// Compares a circuit with a right CPU for `isa`.
pub fn diagnose_saved(
    saved: &Saved,
    isa: &Isa,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis> {
    let cannot = || format!("cannot judge `{}`", saved.name);
    let encodings = isa.as_symphony().with_context(cannot)?;
    match diagnose(&saved.circuit, &saved.foundry, encodings, progress) {
        Err(Unjudged::Circuit(error)) => {
            // Its message says what to do about a missing component.
            saved.netlist()?;
            bail!(error)
        }
        Err(Unjudged::Memory(error)) if !error.candidates.is_empty() => bail!(
            "{}: {error}\nLabel the load port that fetches the instructions `Instruction`.",
            cannot()
        ),
        outcome => outcome.with_context(cannot),
    }
}
