//! Nothing that playing compiles is compiled again for the tests.

use std::collections::BTreeSet;
use std::process::Command;

/// Each crate that cargo would build for `target`, with its features.
fn crates(target: &str, selection: &[&str]) -> BTreeSet<String> {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--locked", "--prefix=none", "--format={p} [{f}]", "--target", target])
        .args(selection)
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().map(|line| line.trim_end_matches(" (*)").to_owned()).collect()
}

#[test]
#[ignore = "downloads the other systems' crates"]
fn the_tests_turn_on_no_more_features() {
    for target in ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-unknown-linux-gnu"] {
        let playing = crates(target, &["--edges=no-dev"]);
        let testing = crates(target, &["--workspace"]);
        let twice: Vec<_> = playing.difference(&testing).collect();
        assert!(
            twice.is_empty(),
            "on {target}, add to xtask/features/Cargo.toml what asks for more of {twice:#?}"
        );
    }
}
