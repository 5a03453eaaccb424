//! `assembler disassemble`

use std::path::PathBuf;
use symphony_host::Guard;
use symphony_host::output::{self, Content};
use symphony_isa::disassemble;

/// All of Symphony's memory.
const MAX_INPUT_BYTES: u64 = 16 << 20;

const EXAMPLES: &str = "\
Examples:
  assembler disassemble main.bin
  assembler disassemble main.bin --isa spec.isa -o main.asm";

/// Turn bytes into a text that assembles back to the same bytes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The bytes of a program, from address 0
    #[arg(value_name = "FILE.bin")]
    file: PathBuf,

    /// The instruction set [default: stock Symphony]
    #[arg(long, value_name = "FILE")]
    isa: Option<PathBuf>,

    /// Where to write the text [default: stdout]
    #[arg(short, long, value_name = "FILE.asm")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let isa = crate::isa_or_symphony(args.isa.as_deref())?;
    let bytes = symphony_host::read(&args.file, MAX_INPUT_BYTES)?;
    Guard::new(args.isa.into_iter().chain([args.file])).permit(&args.output)?;
    Content::Text.check_name(args.output.as_deref())?;
    Ok(output::write(args.output.as_deref(), disassemble(&isa, &bytes).as_bytes())?)
}
