//! The ROMs on players' own instruction sets: generated ones, and real ones.

mod executed;
mod generate;
mod model;
mod on_the_model;
mod on_the_simulator;
mod real;

use std::path::Path;
use std::sync::Arc;

use symphony_files::diagnostic::Diagnostics;
use symphony_host::Disk;
use symphony_language::{BuildOptions, Program};
use symphony_tests::load;

const ASM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../asm");
/// A correct CPU passes the self-test within this many cycles, whatever its encoding.
const SELF_TEST_CYCLES: u64 = 850_000;

fn build_with(isa: &Path, game: &str, variant: Option<&str>) -> Result<Program, Diagnostics> {
    let variant = variant.map(str::to_owned);
    load(
        Path::new(ASM).join(game),
        &BuildOptions { isa: Some(isa.into()), variant, ..BuildOptions::default() },
    )
}

/// A game for the ISA with this text.
fn build(isa: &str, game: &str, variant: Option<&str>) -> Arc<Program> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, isa).unwrap();
    Arc::new(build_with(file.path(), game, variant).unwrap())
}

/// Each bundled game in each of its variants.
fn games() -> Vec<(&'static str, Option<String>)> {
    let variants = |game| {
        let named = symphony_language::variants(&Disk, std::path::Path::new(game))
            .unwrap()
            .into_iter()
            .map(Some);
        std::iter::once(None).chain(named).map(move |variant| (game, variant))
    };
    symphony_language::bundled_games().into_iter().flat_map(variants).collect()
}
