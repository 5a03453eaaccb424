//! What all the commands have in common.

use std::process::Stdio;

use crate::Folder;

#[test]
fn help_has_examples_and_version_has_a_number() {
    let folder = Folder::with(&[]);
    for command in ["", "run", "check", "test", "profile", "completions"] {
        assert!(
            folder.run(&format!("{command} --help")).success().stdout.contains("Example"),
            "{command}"
        );
    }
    let version = folder.run("--version").success().stdout;
    assert_eq!(version.trim(), concat!("simulator ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Folder::with(&[])
                .run(&format!("completions {shell}"))
                .success()
                .stdout
                .contains("headless")
        );
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::with_program("end: jmp end");
    let cases = [
        "run --hz 0",
        "run --memory 1000",
        "run --seconds 1,5",
        "run --headless --terminal",
        "check --hz max",
    ];
    for arguments in cases {
        assert_eq!(folder.run(&format!("{arguments} a.asm")).code, Some(2), "{arguments}");
    }
}

#[test]
fn bad_input_exits_with_1_and_leaves_files_alone() {
    let folder = Folder::with(&[
        ("a.asm", "end: jmp end"),
        ("k", "1 tap upp"),
        ("s.png", "old"),
        ("e.asm", ""),
    ]);
    folder.run("run a.asm --headless --keys k --screenshot s.png").failure(&["k:1:7"]);
    folder.run("run missing.asm --headless --screenshot s.png").failure(&["missing.asm"]);
    folder.run("run e.asm --headless").failure(&["empty"]);
    folder.run("run a.asm --headless --record no/where").failure(&["existing folder"]);
    folder.run("run a.asm --terminal --no-persistent").failure(&["not a terminal", "--headless"]);
    assert_eq!(folder.read("s.png"), b"old");
}

#[test]
fn a_closed_pipe_ends_an_endless_program_quietly() {
    let folder = Folder::with_program("next:\nout 1\njmp next");
    for options in ["--headless", "--trace"] {
        let mut command = folder.command(&format!("run a.asm {options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}
