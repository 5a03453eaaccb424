//! Builds a program for one player's machine.

use std::path::Path;
use symphony_assembler::diagnostic::Diagnostics;
use symphony_assembler::{Isa, Options, Program, assemble, build_source, load};

/// A program whose text and packed form both suit the ISA at `isa_path`, or else the IO level's.
/// `as_written` is the result of building it with `options` alone.
pub fn build(
    path: &Path,
    options: &Options,
    as_written: &Result<Program, Diagnostics>,
    isa_path: Option<&Path>,
) -> Result<Program, Diagnostics> {
    let Some(isa_path) = isa_path else {
        let program = as_written.clone()?;
        assemble(Isa::io_level(), &program.name, program.text.as_bytes())?;
        return Ok(program);
    };
    let isa = Isa::load(&isa_path.into())?;
    // The very bytes that the simulator runs are best, whatever else the player has added.
    if let Ok(program) = as_written
        && [&program.text, &program.packed()].iter().all(|text| gives(&isa, text, &program.bytes))
    {
        return Ok(program.clone());
    }
    let own = Options { isa: Some(isa_path.into()), ..Options::default() };
    load(path, &Options { isa: own.isa.clone(), ..options.clone() }).or_else(|errors| {
        as_written.as_ref().ok().and_then(|program| with_other_opcodes(program, &own)).ok_or(errors)
    })
}

fn gives(isa: &Isa, text: &str, bytes: &[u8]) -> bool {
    assemble(isa, "", text.as_bytes()).is_ok_and(|assembly| assembly.bytes == bytes)
}

/// For a machine that has the same instructions in an encoding of its own. The same text does for
/// it, if every statement keeps its address.
fn with_other_opcodes(original: &Program, own: &Options) -> Option<Program> {
    let mut program = build_source(&original.name, &original.text, own).ok()?;
    let [before, after] =
        [original, &program].map(|it| assemble(it.isa(), "", original.text.as_bytes()).ok());
    let (before, after) = (before?, after?);
    program.name.clone_from(&original.name);
    program.variant.clone_from(&original.variant);
    program.text.clone_from(&original.text);
    (before.statements == after.statements && after.bytes == program.bytes).then_some(program)
}
