//! The assembler against results recorded from the game's own, and what it says about bad input.

mod defects;
mod limits;
mod messages;
mod properties;
mod recorded;

use std::fs;
use symphony_files::diagnostic::Diagnostics;
use symphony_host::Disk;
use symphony_isa::{Assembly, Isa, assemble_file};

/// Assembles `main` in a new folder, with other files, named without `.asm`, beside it.
fn assemble_with<N: AsRef<str>, T: AsRef<[u8]>>(
    isa: &Isa,
    main: &str,
    includes: impl IntoIterator<Item = (N, T)>,
) -> Result<Assembly, Diagnostics> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in includes {
        fs::write(folder.path().join(format!("{}.asm", name.as_ref())), text).unwrap();
    }
    let path = folder.path().join("main.asm");
    fs::write(&path, main).unwrap();
    assemble_file(&Disk, isa, &(&path).into())
}

fn isa(text: &str) -> Isa {
    Isa::parse("spec.isa", text.as_bytes()).unwrap()
}

#[track_caller]
fn assert_says(report: &Diagnostics, fragments: &[&str]) {
    let report = report.to_string();
    for fragment in fragments {
        assert!(report.contains(fragment), "`{fragment}` is not in:\n{report}");
    }
}
