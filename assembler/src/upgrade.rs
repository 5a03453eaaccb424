//! `assembler upgrade`

use anyhow::anyhow;
use std::path::PathBuf;
use symphony_files::{printable, printable_path};
use symphony_host::{Replacement, write_stdout};
use symphony_isa::{Isa, MAX_ISA_BYTES, upgrade_isa};

const EXAMPLES: &str = "\
Examples:
  assembler upgrade spec.isa

The old file is kept as spec.isa.1.bak. Comments, layout and line ends stay as they are.";

/// Rewrite a spec.isa from before game 2.1.269 in today's syntax
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file to rewrite
    #[arg(value_name = "SPEC.ISA")]
    file: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (old, name) = (symphony_host::read(&args.file, MAX_ISA_BYTES)?, printable_path(&args.file));
    let new = upgrade_isa(&old);
    let replacement = Replacement::plan(&args.file, &new)?;
    if new == old {
        Isa::parse(&name, &old)?;
    }
    replacement.apply()?;
    write_stdout((changed_lines(&old, &new) + &replacement.report(false)).as_bytes())?;
    let isa = Isa::parse(&name, &new).map_err(|errors| {
        symphony_host::report(&errors);
        anyhow!("`{name}` is upgraded, but what is shown above must be mended by hand")
    })?;
    symphony_host::report(&isa.warnings(Default::default()));
    Ok(())
}

/// Each with its number. An upgrade adds no line and takes none away.
fn changed_lines(old: &[u8], new: &[u8]) -> String {
    let [old, new] = [old, new].map(String::from_utf8_lossy);
    let lines = (1..).zip(old.lines().zip(new.lines()));
    let changed = lines.filter(|(_, (old, new))| old != new);
    changed.map(|(number, (_, new))| format!("{number:4}: {}\n", printable(new.trim()))).collect()
}
