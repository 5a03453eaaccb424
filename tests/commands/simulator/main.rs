//! The `simulator` command, run as a user runs it.

mod advice;
mod campaign;
mod check;
mod circuit;
mod conformance;
mod debug;
mod diagnose;
mod draw;
mod headless;
mod host;
mod keys;
mod level;
mod nothing_lost;
mod overture;
mod overture_stages;
mod own_isa;
mod parts;
mod profile;
mod programming;
mod proof;
mod right_cpus;
mod sound;
mod stages;
#[cfg(unix)]
mod terminal;
mod test;
mod unusual;
mod usage;
mod validate;

use std::process::{Command, Stdio};

/// Waits a 60th of a second. It has 3 instructions before its first clock read, and ends with one.
const WAIT: &str = "
.macro wait
    li r12, 16666667
.poll:
    time_0 r11
    sub r11, r11, r13
    cmp r11, r12
    jb .poll
    time_0 r13
.endmacro
";

/// A folder to run the command in.
struct Folder(tempfile::TempDir);

/// What a command did.
#[derive(Debug)]
struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// A folder whose `a.asm` has `source`, followed by the macro `wait`.
    fn with_program(source: &str) -> Folder {
        Folder::with(&[("a.asm", &format!("{source}\n{WAIT}"))])
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_simulator"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    #[track_caller]
    fn success(self) -> Outcome {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// Asserts exit code 1, and that the command said each of `phrases`.
    #[track_caller]
    fn failure(self, phrases: &[&str]) -> Outcome {
        assert_eq!(self.code, Some(1), "{self:#?}");
        let said = format!("{}{}", self.stdout, self.stderr);
        phrases
            .iter()
            .for_each(|phrase| assert!(said.contains(phrase), "no `{phrase}` in:\n{said}"));
        self
    }

    fn values(&self) -> Vec<u32> {
        self.stdout.lines().map(|line| line.parse().unwrap()).collect()
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
