//! `assembler new`

use crate::copy::{self, Project};
use anyhow::ensure;
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use symphony_files::{FileError, Files, printable_path};
use symphony_host::{Disk, say, write_atomically};
use symphony_language::MANIFEST_FILE;

const EXAMPLES: &str = "\
Examples:
  assembler new my-game
  assembler new my-pacman --from pacman --variant mini
  simulator run my-game --watch";

const MANIFEST: &str = include_str!("template/rom.toml");
const OTHER_FILES: [(&str, &str); 2] = [
    ("main.asm", include_str!("template/main.asm")),
    ("sprites/player.ppm", include_str!("template/sprites/player.ppm")),
];

/// Start a game of your own: a manifest, a sprite that the arrows move, and tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to make. It may exist, if it is empty
    name: PathBuf,

    /// Start from a built-in game instead: its sources, and its pictures as PNG files
    #[arg(long, value_name = "GAME")]
    from: Option<String>,

    /// Which of that game's variants
    #[arg(long, value_name = "NAME", requires = "from")]
    variant: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (folder, shown) = (&args.name, printable_path(&args.name));
    // `.` has a name only once it is looked up.
    let full_path = fs::canonicalize(folder).unwrap_or_else(|_| folder.clone());
    let name = full_path.file_name().unwrap_or_default().to_string_lossy();
    let project = match &args.from {
        Some(game) => copy::project(game, args.variant.as_deref(), &name)?,
        None => starter(&name),
    };
    let mut made = Vec::new();
    write(folder, &project, &mut made).inspect_err(|_| {
        for path in made.iter().rev() {
            let _ = if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
        }
    })?;
    let program = as_argument(folder);
    let start = match args.from {
        Some(_) => "rom.toml lists its sources, pictures and settings",
        None => "The game is in main.asm",
    };
    let has_tests = |(path, text): &(PathBuf, Vec<u8>)| {
        path == Path::new(MANIFEST_FILE) && symphony_files::text(text).contains("[[test]]")
    };
    let trial = match project.iter().any(has_tests) {
        true => format!("simulator test {program}           runs the tests in rom.toml"),
        false => {
            format!("simulator check {program}          plays it unseen, and measures its frames")
        }
    };
    say(format!(
        "Made `{shown}`. {start}. Next:
  simulator run {program} --watch    plays it, and again whenever you save
  {trial}
  assembler install {program}        puts it into Turing Complete"
    ));
    Ok(())
}

/// Fills a folder that is new or empty. `made` takes each file and folder as it comes to be.
fn write(folder: &Path, project: &Project, made: &mut Vec<PathBuf>) -> anyhow::Result<()> {
    let taken = || format!("`{}` exists already; choose another name", printable_path(folder));
    ensure!(folder.is_dir() || !folder.exists(), taken());
    make_folder(folder, made)?;
    // What version control or a file manager keeps there does not count.
    let is_hidden = |name: &OsString| name.as_encoded_bytes().starts_with(b".");
    let names = Disk.list(folder).map_err(|cause| FileError::new("list", folder, cause))?;
    ensure!(names.iter().all(is_hidden), taken());
    for (path, contents) in project {
        let path = folder.join(path);
        make_folder(path.parent().unwrap_or(folder), made)?;
        write_atomically(&path, contents)?;
        made.push(path);
    }
    Ok(())
}

fn make_folder(folder: &Path, made: &mut Vec<PathBuf>) -> Result<(), FileError> {
    let mut path = PathBuf::new();
    for part in folder.components() {
        path.push(part);
        if matches!(part, Component::Normal(_)) && !path.is_dir() {
            fs::create_dir(&path).map_err(|cause| FileError::new("make", &path, cause))?;
            made.push(path.clone());
        }
    }
    Ok(())
}

fn starter(name: &str) -> Project {
    let manifest = MANIFEST.replacen("\"NAME\"", &toml::Value::from(name).to_string(), 1);
    let files = OTHER_FILES.into_iter().chain([(MANIFEST_FILE, &*manifest)]);
    files.map(|(path, text)| (path.into(), text.into())).collect()
}

/// A path as it would be typed in a shell.
fn as_argument(path: &Path) -> String {
    let text = printable_path(path);
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || "-_./\\:".contains(it));
    if is_plain { text } else { format!("\"{text}\"") }
}
