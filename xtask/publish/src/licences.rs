//! The project's licences, and those of everything that it depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{cargo, list, metadata, output_of, root};

/// The last two ask that the source of their own files can be had, hence the notices' links.
const ACCEPTED: [&str; 9] = [
    "MIT",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "ISC",
    "Zlib",
    "Unicode-3.0",
    "MPL-2.0",
    "CDDL-1.0",
];
/// How the names of a crate's licence files begin.
const FILE_NAMES: [&str; 5] = ["licence", "license", "copying", "copyright", "notice"];

/// Something that is published.
pub struct Product {
    pub packages: &'static [&'static str],
    pub targets: &'static [&'static str],
    /// What follows `LICENSE` and `NOTICE` in their copies' names.
    pub extension: &'static str,
}

pub const COMMANDS: Product = Product {
    packages: &["symphony-assembler", "symphony-simulator"],
    targets: &[
        "aarch64-apple-darwin",
        "x86_64-apple-darwin",
        "x86_64-pc-windows-msvc",
        "x86_64-unknown-linux-gnu",
    ],
    extension: "",
};

/// Puts `LICENSE`, `NOTICE` and `THIRD-PARTY.txt` into each folder.
pub fn write(product: &Product, folders: &[PathBuf]) -> Result<()> {
    let notices = third_party(product)?;
    for folder in folders {
        for name in ["LICENSE", "NOTICE"] {
            // This is no plain copy, since the top folder may be one of `folders`.
            let path = folder.join(name).with_extension(product.extension);
            fs::write(&path, fs::read(root().join(name))?)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        fs::write(folder.join("THIRD-PARTY.txt"), &notices)?;
    }
    Ok(())
}

fn third_party(product: &Product) -> Result<String> {
    let mut tree = cargo();
    tree.args(["tree", "--quiet", "--locked", "--all-features", "--edges=normal", "--prefix=none"]);
    tree.args(product.packages.iter().map(|name| format!("--package={name}")));
    tree.args(product.targets.iter().map(|name| format!("--target={name}")));
    let tree = output_of(&mut tree)?;
    let used = tree.lines().filter_map(|line| line.split_once(" v"));
    let used: BTreeSet<_> =
        used.filter_map(|(name, rest)| Some((name, rest.split(' ').next()?))).collect();

    let mut text = "The crates that this software is made of, with their licences. Each link \
                    leads to the crate's source.\n"
        .to_owned();
    let mut seen = BTreeMap::new();
    let metadata = metadata(&["--all-features"])?;
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let [name, version, licence, manifest] = ["name", "version", "license", "manifest_path"]
            .map(|key| package[key].as_str().unwrap_or_default());
        if package["source"].is_null() || !used.contains(&(name, version)) {
            continue;
        }
        ensure!(is_accepted(licence), "{name}: the licence '{licence}' is not accepted");
        writeln!(text, "\n========\n  {name} {version}  {licence}")?;
        writeln!(text, "  https://crates.io/crates/{name}/{version}")?;
        let mut files = list(&Path::new(manifest).with_file_name(""))?;
        files.retain(|it| {
            FILE_NAMES.iter().any(|start| name_of(it).to_lowercase().starts_with(start))
        });
        if files.is_empty() {
            text += "\nThe crate has no licence file. The standard text is at https://spdx.org/licenses/\n";
        }
        for file in files.into_iter().map(files_at).collect::<Result<Vec<_>>>()?.concat() {
            let (title, words) =
                (name_of(&file), String::from_utf8_lossy(&fs::read(file)?).into_owned());
            let gist: String = words.split_whitespace().collect();
            match seen.get(&gist) {
                Some(first) => writeln!(text, "\n-- {title}: the same text as {first}, above")?,
                None => write!(text, "\n-- {title}\n\n{words}")?,
            }
            seen.entry(gist).or_insert(format!("{title} of {name} {version}"));
        }
    }
    Ok(text)
}

/// Whether each part of a licence offers a choice that is accepted.
fn is_accepted(licence: &str) -> bool {
    let offers = |part: &str| part.split([' ', '(', ')', '/']).any(|it| ACCEPTED.contains(&it));
    licence.split(" AND ").all(offers)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// A file itself, or all that are in a folder.
fn files_at(path: PathBuf) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path]);
    }
    Ok(list(&path)?.into_iter().map(files_at).collect::<Result<Vec<_>>>()?.concat())
}
