//! What all the commands share.

use crate::folder::Folder;
use std::process::Command;

const COMMANDS: [&str; 11] = [
    "build",
    "install",
    "assemble",
    "disassemble",
    "upgrade",
    "convert",
    "new",
    "settings",
    "fmt",
    "lsp",
    "completions",
];

fn text(arguments: &str) -> String {
    String::from_utf8(Folder::with(&[]).output(arguments)).unwrap()
}

#[test]
fn it_tells_its_version_and_every_help_has_examples() {
    assert_eq!(text("--version").trim(), format!("assembler {}", env!("CARGO_PKG_VERSION")));
    assert!(text("--help").contains("Examples:"));
    for command in COMMANDS {
        assert!(text(&format!("{command} --help")).contains("Examples:"), "{command}");
    }
}

#[test]
fn completions_know_every_command() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = text(&format!("completions {shell}"));
        assert!(COMMANDS.iter().all(|command| script.contains(command)), "{shell}");
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::with(&[]);
    folder.refuses("asemble", 2, "assemble");
    folder.refuses("assemble", 2, "FILE.asm");
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let folder = Folder::with(&[("good.asm", "U8 256"), ("bad.asm", "oops")]);
    let cases = [
        ("--help", 0),
        ("completions bash", 0),
        ("assemble good.asm -o -", 0),
        ("disassemble good.asm", 0),
        ("assemble bad.asm", 1),
        ("disassemble none.bin", 1),
    ];
    for (arguments, code) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_assembler"));
        command.args(arguments.split(' ')).current_dir(folder.path(""));
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}");
    }
}
