//! Follows docs/tutorial.md as a reader would: runs its commands, and makes its files and edits.

use crate::folder::Folder;
use std::path::PathBuf;
use std::process::Command;

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");
const ARCHITECTURE: &str = "home/Turing Complete/schematics/architecture/Symphony";

/// The other command is in the same folder, if the whole workspace is being tested.
fn executable(name: &str) -> PathBuf {
    let assembler = PathBuf::from(env!("CARGO_BIN_EXE_assembler"));
    let path = assembler.with_file_name(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "`{name}` is not built: test with --workspace");
    path
}

/// Runs one command of a `console` block. The lines after it must be in what it prints.
fn run(folder: &Folder, entry: &str) {
    let mut lines = entry.lines();
    // There is nobody to close a window.
    let typed = lines.next().unwrap().replace("--watch", "--headless --seconds 1");
    let mut words = typed.split(' ');
    let mut command = Command::new(executable(words.next().unwrap()));
    let home =
        ["HOME", "USERPROFILE", "APPDATA", "XDG_DATA_HOME"].map(|it| (it, folder.path("home")));
    let output = command.args(words).current_dir(folder.path("")).envs(home).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let said = said.replace(std::path::MAIN_SEPARATOR, "/");
    assert_eq!(output.status.success(), !entry.contains("\nError:"), "`{typed}` said:\n{said}");
    lines.for_each(|line| assert!(said.contains(line), "`{typed}` did not say `{line}`:\n{said}"));
}

/// Makes the edit of a `diff` block, whose place must be beyond doubt.
fn edit(folder: &Folder, file: &str, diff: &str) {
    let without = |mark: char| -> String {
        let kept = diff.lines().filter(|line| !line.starts_with(mark));
        kept.map(|line| format!("\n{}", &line[1..])).chain(["\n".into()]).collect()
    };
    let (text, old, new) = (folder.read(file), without('+'), without('-'));
    assert_eq!(text.matches(&old).count(), 1, "looking in {file} for:{old}");
    folder.write(file, &text.replace(&old, &new));
}

#[test]
fn the_tutorial_ends_with_a_tested_game_in_the_save_folder() {
    let folder =
        Folder::with(&[(&format!("{ARCHITECTURE}/spec.isa"), symphony_bundle::SYMPHONY_ISA)]);
    for block in TUTORIAL.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        match heading.split(' ').collect::<Vec<_>>()[..] {
            ["console"] => body.split("$ ").skip(1).for_each(|entry| run(&folder, entry)),
            ["text", file] => folder.write(file, body),
            ["diff", file] => edit(&folder, file, body),
            _ => panic!("what is a reader to do with `{heading}`?"),
        }
    }
    for text in ["coins.asm", &format!("{ARCHITECTURE}/sandbox/coins.asm")] {
        assert!(folder.read(text).contains("\ncollect:\n"), "{text}");
    }
}
