//! `assembler fmt`

use crate::{home, tell};
use anyhow::{Context, bail, ensure};
use std::path::{self, Path, PathBuf};
use symphony_assembler::diagnostic::Diagnostics;
use symphony_assembler::files::{self, Disk, printable_path};
use symphony_assembler::{Isa, editing};

const EXAMPLES: &str = "\
Examples:
  assembler fmt my-game                    Every .asm in that folder and below it
  assembler fmt --check .                  Change nothing; fail if anything would change
  assembler fmt hello.asm --isa spec.isa

Only blanks and empty lines change, so the bytes that are built stay the same.";

/// Lay sources out as the built-in games are
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Source files or folders, or `-` to go from stdin to stdout
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Write nothing, list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,

    /// The instruction set [default: that of the file's project, or a spec.isa near it]
    #[arg(long, value_name = "FILE")]
    isa: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let isa = args.isa.as_deref().map(|path| Isa::load(&path.into())).transpose()?;
    let sources = args.paths.iter().map(|path| sources(path));
    let sources = sources.collect::<anyhow::Result<Vec<_>>>()?.concat();
    let (mut changed, mut failed) = (0, 0);
    for path in &sources {
        match lay_out(path, isa.as_ref(), args.check) {
            Ok(is_changed) => changed += usize::from(is_changed),
            Err(errors) => {
                errors.print();
                failed += 1;
            }
        }
    }
    let of_all = |count: usize| match sources.len() {
        1 => "1 file".into(),
        all => format!("{count} of {all} files"),
    };
    if !args.check && changed > 0 {
        tell(&format!("Changed {}.", of_all(changed)));
    }
    ensure!(failed == 0, "{} could not be laid out", of_all(failed));
    ensure!(!args.check || changed == 0, "`assembler fmt` would change {}", of_all(changed));
    Ok(())
}

/// Says whether the file has changed, or would.
fn lay_out(path: &Path, isa: Option<&Isa>, check: bool) -> Result<bool, Diagnostics> {
    let is_piped = path == Path::new("-");
    let unreadable = |cause| files::FileError::new("read", path, cause);
    let limit = files::MAX_TEXT_BYTES;
    let old = if is_piped { files::read_stdin(limit)? } else { files::read(path, limit)? };
    let isas = match isa {
        Some(isa) => vec![isa.clone()],
        None if is_piped => Vec::new(),
        None => home::isas(&Disk, &editing::path_key(&path::absolute(path).map_err(unreadable)?))?,
    };
    let name = printable_path(path);
    let new = editing::format(&name, &old, &isas)?;
    if check && new != old {
        let same = old.iter().zip(&new).take_while(|(old, new)| old == new);
        let line = same.filter(|&(&byte, _)| byte == b'\n').count() + 1;
        files::write_stdout(format!("{name}:{line}\n").as_bytes())?;
    } else if !check && (is_piped || new != old) {
        files::write_output(Some(path), &new)?;
    }
    Ok(new != old && (check || !is_piped))
}

/// The file itself, or the sources in and below a folder, without what is hidden.
fn sources(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let has =
        |path: &Path, wanted| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
    let name = printable_path(path);
    if !path.is_dir() {
        if ["toml", "isa", "bin", "png", "ppm", "data"].iter().any(|other| has(path, other)) {
            bail!("`{name}` is not a source; name a .asm file, or a folder");
        }
        return Ok(vec![path.into()]);
    }
    let walk = walkdir::WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry.with_context(|| format!("cannot list `{name}`"))?;
        if entry.file_type().is_file() && has(entry.path(), &"asm") {
            found.push(entry.into_path());
        }
    }
    ensure!(!found.is_empty(), "the folder `{name}` has no .asm files");
    Ok(found)
}
