//! `assembler assemble`

use std::path::PathBuf;
use symphony_files::file_types::blame_file_type;
use symphony_files::printable_path;
use symphony_host::output::{self, Content};
use symphony_host::{Disk, Guard, say};
use symphony_isa::assemble_file;

const EXAMPLES: &str = "\
Examples:
  assembler assemble main.asm -o main.bin
  assembler assemble main.asm --isa spec.isa -o main.bin
  assembler assemble main.asm              Only check that the game accepts it";

/// Turn the game's own language into bytes, exactly as the game does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A program in the game's language
    #[arg(value_name = "FILE.asm")]
    file: PathBuf,

    /// The instruction set [default: stock Symphony]
    #[arg(long, value_name = "FILE")]
    isa: Option<PathBuf>,

    /// Where to write the bytes, or `-` for stdout [default: only check the program]
    #[arg(short, long, value_name = "FILE.bin")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let isa = crate::isa_or_symphony(args.isa.as_deref())?;
    symphony_host::report(&isa.warnings(Default::default()));
    let assembly = assemble_file(&Disk, &isa, &(&args.file).into());
    let assembly = assembly.map_err(|errors| blame_file_type(errors, &args.file))?;
    symphony_host::report(&assembly.warnings);
    let Some(output) = args.output else {
        let (name, size) = (printable_path(&args.file), assembly.bytes.len());
        say(format!("{name} assembles to {size} bytes; `-o FILE` writes them."));
        return Ok(());
    };
    let includes = assembly.includes.iter().map(|file| file.path().to_owned());
    Guard::new(includes.chain(args.isa).chain([args.file])).permit([&output])?;
    Content::Bytes.check_name(Some(&output))?;
    Ok(output::write(Some(&output), &assembly.bytes)?)
}
