//! What a build costs: `cargo bench -p symphony-assembler --bench build`.
//!
//! `OTHER_ASSEMBLER`, the command of another version, adds a comparison with it. Times are CPU
//! times, each the least of several runs, and the things compared take turns.

use cpu_time::ProcessTime;
use programs::plain;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::{env, fs};
use symphony_files::{Memory, Overlay};
use symphony_host::Disk;
use symphony_language::{BuildOptions, analyze};
use wait4::Wait4;

mod programs;

const OURS: &str = env!("CARGO_BIN_EXE_assembler");

const MACRO: &str = ".macro bump at\n    load_32 r1, [at]\n    add r1, r1, 1\n.endmacro\n";

/// Routines of ten lines, with locals, a constant used before it is defined, a macro and an `li`
/// whose size depends on its address.
fn with_macros(lines: usize) -> String {
    let routine = |n: usize| {
        format!(
            "routine_{n}: ; one of many\n    const .sum = r2\n.loop:\n    add .sum, .sum, STEP_{n} + 1\n    \
             li r3, .loop\n    bump 8\n    cmp r1, .sum\n    jmp r3\nconst STEP_{n} = {}\n    U16 1, 2\n",
            n % 1000
        )
    };
    (0..lines / 10).map(routine).chain([MACRO.into()]).collect()
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

const UNKNOWN: Cost = Cost { seconds: f64::NAN, megabytes: f64::NAN };

impl Cost {
    fn of(command: impl AsRef<OsStr>, arguments: [&str; 2], folder: &Path) -> Self {
        let mut command = Command::new(command);
        command.args(arguments).args(["-o", "out.bin"]).current_dir(folder);
        let end = command.spawn().and_then(|child| child.wait4()).unwrap();
        assert!(end.status.success(), "{command:?} failed");
        let seconds = (end.rusage.utime + end.rusage.stime).as_secs_f64();
        Self { seconds, megabytes: end.rusage.maxrss as f64 / 1e6 }
    }

    fn lower_to(&mut self, other: Self) {
        self.seconds = self.seconds.min(other.seconds);
        self.megabytes = self.megabytes.min(other.megabytes);
    }
}

fn scaling(other: Option<&OsStr>, folder: &Path) {
    println!("source       lines  command   seconds     MB   time against `assemble`");
    for (lines, runs) in [(10_000, 20), (100_000, 7), (1_000_000, 3)] {
        fs::write(folder.join("plain.asm"), plain(lines)).unwrap();
        fs::write(folder.join("macros.asm"), with_macros(lines)).unwrap();
        let mut rows = vec![("plain", "assemble", OURS.as_ref(), "assemble", UNKNOWN)];
        for source in ["plain", "macros"] {
            rows.push((source, "build", OURS.as_ref(), "build", UNKNOWN));
            rows.extend(other.map(|other| (source, "other", other, "build", UNKNOWN)));
        }
        for _ in 0..runs {
            for (source, _, command, verb, cost) in &mut rows {
                cost.lower_to(Cost::of(command, [verb, &format!("{source}.asm")], folder));
            }
        }
        for &(source, name, _, _, Cost { seconds, megabytes }) in &rows {
            let ratio = seconds / rows[0].4.seconds;
            println!("{source:8} {lines:9}  {name:8} {seconds:8.3} {megabytes:6.0}   {ratio:.1}");
        }
    }
}

/// Analyses PacMan as the language server does, with one more line in an unsaved file.
fn keystroke(line: &str, is_sound: bool) -> Cost {
    let game = Path::new(env!("CARGO_MANIFEST_DIR")).join("../asm/pacman");
    let file = game.join("main.asm");
    let unsaved = Memory::from_iter([(&file, fs::read_to_string(&file).unwrap() + line)]);
    let start = ProcessTime::now();
    let analysis =
        analyze(&Overlay { upper: &unsaved, lower: &Disk }, &game, &BuildOptions::default());
    assert_eq!(analysis.program.is_some(), is_sound, "{}", analysis.diagnostics);
    drop(analysis);
    Cost { seconds: start.elapsed().as_secs_f64(), ..UNKNOWN }
}

fn pacman(other: Option<&OsStr>, folder: &Path) {
    let names = ["keystroke", "keystroke, an error", "build", "other build"];
    let mut costs = [UNKNOWN; 4];
    for round in 0..40 {
        costs[0].lower_to(keystroke(&format!("add r1, r1, {round}\n"), true));
        costs[1].lower_to(keystroke(&format!("add r1, r1, x{round}\n"), false));
        costs[2].lower_to(Cost::of(OURS, ["build", "pacman"], folder));
        costs[3].lower_to(other.map_or(UNKNOWN, |it| Cost::of(it, ["build", "pacman"], folder)));
    }
    let rows = &costs[..3 + usize::from(other.is_some())];
    println!("\nPacMan                  seconds   against the last row");
    for (name, cost) in names.iter().zip(rows) {
        let ratio = cost.seconds / rows[rows.len() - 1].seconds;
        println!("{name:22} {:8.4}   {ratio:.2}", cost.seconds);
    }
}

fn main() {
    let (folder, other) = (tempfile::tempdir().unwrap(), env::var_os("OTHER_ASSEMBLER"));
    // Before the analyses: a command's peak memory starts from that of its parent.
    scaling(other.as_deref(), folder.path());
    pacman(other.as_deref(), folder.path());
}
