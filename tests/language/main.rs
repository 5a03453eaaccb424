//! The source language, manifests and pictures, through the library. Expected bytes come from the
//! game's own spelling of the same program, from the references, or from a model in the test.

mod analysis;
mod any_isa;
mod as_saved;
mod clobbers;
mod errors;
mod expressions;
mod game_programs;
mod index;
mod layout;
mod library;
mod limits;
mod manifests;
mod mazes;
mod memory;
mod own_symphony;
mod pictures;
mod records;
mod settings;
mod stack;
mod structure;
mod symphony;
mod tables;
mod text;

use proptest::test_runner::{Config, RngSeed};
use std::fs;
use std::path::{Path, PathBuf};
use symphony_files::diagnostic::Diagnostics;
use symphony_isa::{Isa, assemble};
use symphony_language::{BuildOptions, Program};
use symphony_tests::load_text;
use tempfile::TempDir;

fn try_build(source: &str) -> Result<Program, Diagnostics> {
    load_text("test.asm", source, &BuildOptions::default())
}

#[track_caller]
fn build(source: &str) -> Program {
    try_build(source).unwrap()
}

/// Checks that each source gives the bytes that the game gives for the text beside it.
#[track_caller]
fn assert_lowers(cases: &[(&str, &str)]) {
    for (source, plain) in cases {
        let expected = assemble(Isa::symphony(), "plain.asm", plain.as_bytes()).unwrap().bytes;
        let built = try_build(source).unwrap_or_else(|errors| panic!("`{source}`: {errors}"));
        assert_eq!(built.bytes, expected, "building `{source}`");
    }
}

/// Checks that each source has just one error, whose report holds the text beside it.
#[track_caller]
fn assert_refuses(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let Err(errors) = try_build(source) else { panic!("`{source}` was accepted") };
        assert!(errors.to_string().contains(expected), "`{source}`: no `{expected}` in {errors:?}");
        assert_eq!(errors.errors().count(), 1, "`{source}`: {errors:?}");
    }
}

/// A folder with these files in it.
fn project(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

fn conformance_data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance/data")
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
