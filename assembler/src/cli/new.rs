//! `assembler new`

use anyhow::{Context, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use symphony_assembler::files::{self, printable_path};

const EXAMPLES: &str = "\
Examples:
  assembler new my-game
  simulator run my-game --watch";

const MANIFEST: &str = include_str!("template/rom.toml");
const OTHER_FILES: [(&str, &str); 3] = [
    ("main.asm", include_str!("template/main.asm")),
    ("screen.asm", include_str!("template/screen.asm")),
    ("sprites/player.ppm", include_str!("template/sprites/player.ppm")),
];

/// Start a game of your own: a manifest, a sprite that the arrows move, and tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to make. It may exist, if it is empty
    name: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (folder, shown) = (&args.name, printable_path(&args.name));
    // What version control or a file manager keeps there does not count.
    let is_hidden = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_empty = fs::read_dir(folder).is_ok_and(|mut all| all.all(|it| it.is_ok_and(is_hidden)));
    ensure!(is_empty || !folder.exists(), "`{shown}` exists already; choose another name");
    fs::create_dir_all(folder.join("sprites")).with_context(|| format!("cannot make `{shown}`"))?;

    let full_path = fs::canonicalize(folder)?;
    let name = full_path.file_name().unwrap_or_default().to_string_lossy();
    let manifest = MANIFEST.replacen("\"NAME\"", &toml::Value::from(&*name).to_string(), 1);
    for (path, text) in OTHER_FILES.into_iter().chain([("rom.toml", &*manifest)]) {
        files::write_atomically(&folder.join(path), text.as_bytes())?;
    }
    let program = as_argument(folder);
    crate::tell(&format!(
        "Made `{shown}`. The game is in main.asm. Next:
  simulator run {program} --watch    plays it, and again whenever you save
  simulator test {program}           runs the tests in rom.toml
  assembler install {program}        puts it into Turing Complete"
    ));
    Ok(())
}

/// A path as it would be typed in a shell.
fn as_argument(path: &Path) -> String {
    let text = printable_path(path);
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || "-_./\\:".contains(it));
    if is_plain { text } else { format!("\"{text}\"") }
}
