//! `assembler fmt`

use crate::home::Projects;
use anyhow::{Context, bail, ensure};
use std::collections::HashSet;
use std::path::{self, Path, PathBuf};
use std::{fs, thread};
use symphony_files::diagnostic::Diagnostics;
use symphony_files::file_types::has_extension;
use symphony_files::{FileError, Location, MAX_TEXT_BYTES, printable_path};
use symphony_host::{Disk, read_stdin, say, write_atomically, write_stdout};
use symphony_isa::Isa;
use symphony_language::assets::PICTURE_EXTENSIONS;
use symphony_language::editing;

/// How many files are written at a time.
const WRITERS: usize = 16;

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

/// A file whose layout is not as it should be.
struct Change<'a> {
    path: &'a Path,
    text: Vec<u8>,
    /// The first that differs, from 1.
    line: usize,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let isa = args.isa.as_deref().map(|path| Isa::load(&Disk, &path.into())).transpose()?;
    let sources = args.paths.iter().map(|path| sources(path));
    let sources = sources.collect::<anyhow::Result<Vec<_>>>()?.concat();
    let on_disk = sources.iter().filter(|path| !is_piped(path));
    let on_disk = on_disk.map(|path| full_path(path)).collect::<Result<Vec<_>, _>>()?;
    let mut projects = Projects::above(&Disk, on_disk.iter().map(PathBuf::as_path));
    let data = data_files(&on_disk, &mut projects, isa.as_ref());

    let (mut changes, mut failed) = (Vec::new(), 0);
    for path in &sources {
        if fs::canonicalize(path).is_ok_and(|it| data.contains(&it)) {
            say(format!("Left {} as it is, since `.incbin` reads it.", printable_path(path)));
            continue;
        }
        match lay_out(path, isa.as_ref(), &mut projects, args.check) {
            Ok(change) => changes.extend(change),
            Err(errors) => {
                symphony_host::report(&errors);
                failed += 1;
            }
        }
    }
    let mut changed = changes.len();
    if args.check {
        let lines = changes.iter().map(|it| format!("{}:{}\n", printable_path(it.path), it.line));
        write_stdout(lines.collect::<String>().as_bytes())?;
    } else {
        for error in write(&changes) {
            symphony_host::report(&Diagnostics::from(error));
            (changed, failed) = (changed - 1, failed + 1);
        }
    }
    let of_all = |count: usize| match sources.len() {
        1 => "1 file".into(),
        all => format!("{count} of {all} files"),
    };
    if !args.check && changed > 0 {
        say(format!("Changed {}.", of_all(changed)));
    }
    ensure!(failed == 0, "{} could not be laid out", of_all(failed));
    ensure!(!args.check || changed == 0, "`assembler fmt` would change {}", of_all(changed));
    Ok(())
}

fn is_piped(path: &Path) -> bool {
    path == Path::new("-")
}

fn full_path(path: &Path) -> Result<PathBuf, FileError> {
    let absolute = path::absolute(path).map_err(|cause| FileError::new("read", path, cause))?;
    Ok(editing::path_key(&absolute))
}

/// What `.incbin` reads, with links followed, in the projects of `sources` and in any source in
/// their folders or one folder up.
fn data_files(sources: &[PathBuf], projects: &mut Projects, isa: Option<&Isa>) -> HashSet<PathBuf> {
    let folders: HashSet<_> =
        sources.iter().flat_map(|it| it.ancestors().skip(1).take(2)).collect();
    let near =
        folders.into_iter().flat_map(|it| Location::from(it).list(&Disk).unwrap_or_default());
    let near = near.filter(|it| has_extension(it.path(), &["asm"]));
    let readers: HashSet<_> = near.chain(sources.iter().map(Location::from)).collect();
    let mut data = projects.data.clone();
    for reader in readers.iter().filter(|it| it.is_file(&Disk)) {
        let text = reader.read(&Disk, MAX_TEXT_BYTES).unwrap_or_default();
        if memchr::memmem::find(&text.to_ascii_lowercase(), b".incbin").is_some() {
            let isa = isa.cloned().or_else(|| projects.isas(reader.path()).ok()?.pop());
            let isa = isa.as_ref().unwrap_or(Isa::symphony());
            data.extend(editing::references(reader, &text, isa).data);
        }
    }
    data.iter().filter_map(|file| fs::canonicalize(file.path()).ok()).collect()
}

/// What is to change in a file. Stdin goes to stdout at once, unless it is only checked.
fn lay_out<'a>(
    path: &'a Path,
    isa: Option<&Isa>,
    projects: &mut Projects,
    check: bool,
) -> Result<Option<Change<'a>>, Diagnostics> {
    let limit = MAX_TEXT_BYTES;
    let old = if is_piped(path) { read_stdin(limit)? } else { symphony_host::read(path, limit)? };
    let isas = match isa {
        Some(isa) => vec![isa.clone()],
        None if is_piped(path) => Vec::new(),
        None => projects.isas(&full_path(path)?)?,
    };
    let text = editing::format(&printable_path(path), &old, &isas)?;
    if is_piped(path) && !check {
        write_stdout(&text)?;
        return Ok(None);
    }
    let same = old.iter().zip(&text).take_while(|(old, new)| old == new);
    let line = same.filter(|&(&byte, _)| byte == b'\n').count() + 1;
    Ok((text != old).then_some(Change { path, text, line }))
}

/// Gives the errors. Each write waits for the disk, so many wait together.
fn write(changes: &[Change]) -> Vec<FileError> {
    let write_each = |share: &[Change]| -> Vec<_> {
        share.iter().filter_map(|it| write_atomically(it.path, &it.text).err()).collect()
    };
    thread::scope(|scope| {
        let shares = changes.chunks(changes.len().div_ceil(WRITERS).max(1));
        let writers: Vec<_> = shares.map(|share| scope.spawn(move || write_each(share))).collect();
        writers.into_iter().flat_map(|it| it.join().expect("a writer does not panic")).collect()
    })
}

/// The file itself, or the sources in and below a folder, without what is hidden.
fn sources(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let name = printable_path(path);
    if !path.is_dir() {
        if has_extension(path, &["toml", "isa", "bin", "data"])
            || has_extension(path, &PICTURE_EXTENSIONS)
        {
            bail!("`{name}` is not a source; name a .asm file, or a folder");
        }
        return Ok(vec![path.into()]);
    }
    let walk = walkdir::WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry.with_context(|| format!("cannot list `{name}`"))?;
        if entry.file_type().is_file() && has_extension(entry.path(), &["asm"]) {
            found.push(entry.into_path());
        }
    }
    ensure!(!found.is_empty(), "the folder `{name}` has no .asm files");
    Ok(found)
}
