//! Builds a program for one player's machine.

use std::path::{Path, PathBuf};
use symphony_files::diagnostic::Diagnostics;
use symphony_files::file_types::has_extension;
use symphony_host::BuildArgs;
use symphony_isa::{Isa, assemble};
use symphony_language::Program;

/// Bytes to a line of [`bytes_as_text`].
const BYTES_PER_LINE: usize = 32;

/// A program for the ISA at `isa`, or else for the IO level's, and the files that it is made from.
pub fn build(
    path: &Path,
    options: &BuildArgs,
    isa: Option<&Path>,
) -> Result<(Program, Vec<PathBuf>), Diagnostics> {
    let Some(isa) = isa else {
        let (program, inputs) = options.load(path);
        let program = program?;
        assemble(Isa::io_level(), &program.name, program.text.as_bytes())?;
        return Ok((program, inputs));
    };
    let mut with_isa = options.clone();
    with_isa.isa = Some(isa.into());
    let (own, inputs) = with_isa.load(path);
    let program = match own {
        // Bytes need no ISA. One that can be read only makes their text shorter.
        Err(_) if has_extension(path, &["bin"]) => {
            let mut program = options.load(path).0?;
            program.text = bytes_as_text(&program.bytes);
            program
        }
        own => own?,
    };
    Ok((program, inputs))
}

/// A text that gives these bytes whatever the ISA's byte order and comment markers.
fn bytes_as_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    let lines: Vec<_> = bytes.chunks(BYTES_PER_LINE).collect();
    let is_zero = |line: &[u8]| line.iter().all(|&byte| byte == 0);
    for run in lines.chunk_by(|a, b| is_zero(a) && is_zero(b)) {
        text += &match is_zero(run[0]) {
            true => format!("U{} 0", 8 * run.iter().map(|line| line.len()).sum::<usize>()),
            false => run[0].iter().map(|byte| format!("U8 {byte}")).collect::<Vec<_>>().join(" "),
        };
        text.push('\n');
    }
    text
}
