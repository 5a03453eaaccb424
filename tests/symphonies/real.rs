//! The `spec.isa` files of real players, from the folder that `SYMPHONY_SHARED` names.

use std::path::{Path, PathBuf};

use symphony_machine::Width;
use symphony_tests::{Game, Key};

use crate::{build, build_with};

const ASYMPHONY: &str = "circuits/asymphony/schematics/architecture/ASymphony/spec.isa";

fn shared() -> PathBuf {
    std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED names the shared folder").into()
}

fn isas_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let inside = |path: PathBuf| match path.is_dir() {
        true => isas_in(&path),
        false => Vec::from_iter(path.extension().is_some_and(|it| it == "isa").then_some(path)),
    };
    paths.flat_map(inside).collect()
}

fn assert_plays(game: &mut Game) {
    assert_eq!(game.machine().memory().load(0, Width::Word), 0xC0DE);
    game.run_seconds(3.0);
    game.tap(Key::Enter);
    game.run_seconds(7.0);
    assert_eq!(game.get("phase"), game.address("PHASE_PLAY"));
    game.assert_smooth(4000);
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn each_gets_a_pacman_that_plays_or_one_message() {
    let mut played = 0;
    for isa in
        ["circuits", "inputs", "conformance/isa"].iter().flat_map(|it| isas_in(&shared().join(it)))
    {
        match build_with(&isa, "pacman", None) {
            Ok(_) if isa.ends_with(ASYMPHONY) => {}
            Ok(program) => {
                assert!(program.warnings.is_empty(), "{}", program.warnings);
                assert_plays(&mut Game::boot_with(program.into(), ""));
                played += 1;
            }
            Err(errors) => {
                assert_eq!(errors.items().len(), 1, "{errors}");
                assert!(errors.to_string().contains("2.1.269"), "{errors}");
            }
        }
    }
    assert!(played >= 6, "{played}");
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn a_real_clash_is_shown_and_pacman_plays_once_it_is_mended() {
    let path = shared().join(ASYMPHONY);
    let warnings = build_with(&path, "pacman", None).unwrap().warnings;
    assert_eq!(warnings.items()[0].message, "`mul` and `cmp` can give the same word");
    let lines = warnings.items()[0].labels.iter().map(|it| warnings.sources().place(it.span).line);
    assert_eq!(lines.collect::<Vec<_>>(), [153, 165]);

    let mended = std::fs::read_to_string(path).unwrap().replace("00111010 1111", "00111101 1111");
    let program = build(&mended, "pacman", None);
    let [warning] = program.warnings.items() else { panic!("{}", program.warnings) };
    assert!(warning.message.contains("lacks `in` and `out`"), "{warning:?}");
    assert_plays(&mut Game::boot_with(program, ""));
}
