//! The library's modules import one way, and only its edges touch the system.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may import those before it.
const ORDER: &[&str] = &[
    "number",
    "files",
    "saves",
    "diagnostic",
    "scan",
    "isa",
    "encode",
    "recognise",
    "disassemble",
    "assets",
    "manifest",
    "index",
    "program",
    "source",
    "lower",
    "load",
    "editing",
    "on_disk",
];
/// The modules that may use the file system or start a thread.
const EDGES: [&str; 3] = ["files", "saves", "on_disk"];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Each file of the library: its module, its path, and its code without comments and tests.
fn library() -> Vec<(String, PathBuf, String)> {
    let files = walkdir::WalkDir::new(root()).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        let top = path.strip_prefix(root()).unwrap().iter().next().unwrap().to_str().unwrap();
        let module = top.trim_end_matches(".rs").to_owned();
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]").next().unwrap().lines();
        let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        (module, path, code.join("\n"))
    };
    let sources = files.filter(|path| path.extension().is_some_and(|it| it == "rs"));
    sources.map(read).filter(|(module, ..)| module != "cli" && module != "lib").collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// The module that `crate::NAME` is or comes from.
fn origin<'a>(name: &'a str, lib: &'a str) -> &'a str {
    let mut exports = lib.split("pub use ").skip(1).map(|it| it.split(';').next().unwrap());
    let export = exports.find(|it| !ORDER.contains(&name) && words(it).any(|word| word == name));
    export.and_then(|it| words(it).next()).unwrap_or(name)
}

#[test]
fn modules_import_one_way() {
    let lib = fs::read_to_string(root().join("lib.rs")).unwrap();
    let rank = |module: &str| {
        let rank = ORDER.iter().position(|it| *it == module);
        rank.unwrap_or_else(|| panic!("give `{module}` its place in ORDER"))
    };
    let mut imports = 0;
    for (module, path, code) in library() {
        for after in code.split("crate::").skip(1) {
            let list = after.strip_prefix('{').map(|list| list.split(';').next().unwrap());
            let items = list.map_or(vec![after], |list| list.split(',').collect());
            for name in items.into_iter().filter_map(|item| words(item).next()) {
                let imported = origin(name, &lib);
                assert!(rank(imported) <= rank(&module), "{path:?} imports `{imported}`");
                imports += 1;
            }
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}

#[test]
fn only_the_edges_touch_the_system() {
    let marks = ["std::fs", "std::thread", ".exists()", ".is_dir()", ".is_file()", ".list()"];
    for (_, path, code) in library().iter().filter(|(module, ..)| !EDGES.contains(&&**module)) {
        assert_eq!(marks.iter().find(|mark| code.contains(*mark)), None, "in {path:?}");
    }
}

#[test]
fn only_the_default_program_is_named() {
    for (_, path, code) in library().iter().filter(|(module, ..)| module != "on_disk") {
        let code = code.to_lowercase();
        assert!(!["pacman", "snake"].iter().any(|game| code.contains(game)), "in {path:?}");
    }
}
