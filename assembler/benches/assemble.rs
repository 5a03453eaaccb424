//! How fast `assembler assemble` is: `cargo bench -p symphony-assembler --bench assemble`.
//!
//! Each of these variables adds a comparison:
//! - `GAME_ASSEMBLER`: the game's assembler, run as `COMMAND spec.isa main.asm` to write `main.bin`;
//! - `CUSTOMASM`: the `customasm` command;
//! - `SYMPHONY_SHARED`: a folder that has `conformance/upstream/x86_64/x86_64.isa`.

use programs::plain;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};
use symphony_host::Disk;
use symphony_isa::{Isa, assemble_file};

mod programs;

const COMPARED_LINES: usize = 10_000;
/// Makes this program assemble the file that it names, and print its peak memory.
const MEASURE_MEMORY: &str = "MEASURE_MEMORY_OF";

/// The forms of Symphony that [`plain`] uses, in customasm's language. With all 70 it would be slower.
const CUSTOMASM_RULES: &str = "
#subruledef reg {
    r1 => 0x1
    r2 => 0x2
    r3 => 0x3
    r4 => 0x4
    r5 => 0x5
    r6 => 0x6
    r7 => 0x7
}
#ruledef {
    add {d: reg}, {a: reg}, {b: reg} => 0x24 @ d @ a @ 0x0 @ b @ 0x00
    lsl {d: reg}, {a: reg}, {i: u16} => 0x37 @ d @ a @ i
    mov {d: reg}, {i: u16} => 0x31 @ d @ 0x0 @ i
    cmp {a: reg}, {i: u16} => 0x3AF @ a @ i
    jne {i: u16} => 0x590F @ i
    jmp {i: u16} => 0x580F @ i
    load_32 {d: reg}, [{b: reg}] => 0x62 @ d @ 0x00 @ b @ 0x00
    store_8 [{b: reg}], {a: reg} => 0x640 @ a @ 0x0 @ b @ 0x00
}
";

/// The least of several wall times, in seconds, since other work can only add to one.
fn best_of(runs: usize, mut job: impl FnMut()) -> f64 {
    let times = (0..runs).map(|_| {
        let start = Instant::now();
        job();
        start.elapsed().as_secs_f64()
    });
    times.fold(f64::INFINITY, f64::min)
}

fn time_command(runs: usize, folder: &Path, program: impl AsRef<OsStr>, args: &[&str]) -> f64 {
    let mut command = Command::new(program);
    command.args(args).current_dir(folder).stdout(Stdio::null());
    best_of(runs, || assert!(command.status().unwrap().success(), "{command:?} failed"))
}

fn time_ours(runs: usize, folder: &Path, isa: &str, source: &str) -> f64 {
    let args = ["assemble", source, "--isa", isa, "-o", "ours.bin"];
    time_command(runs, folder, env!("CARGO_BIN_EXE_assembler"), &args)
}

/// Only Linux tells, without unsafe code.
fn peak_kibibytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}

fn scaling(folder: &Path) {
    println!("    lines   seconds   ns a line   peak memory");
    for lines in [10_000, 100_000, 1_000_000] {
        fs::write(folder.join("main.asm"), plain(lines)).unwrap();
        let seconds = time_ours(10, folder, "spec.isa", "main.asm");
        let mut child = Command::new(env::current_exe().unwrap());
        let memory = child.env(MEASURE_MEMORY, folder.join("main.asm")).output().unwrap().stdout;
        let (each, memory) = (seconds * 1e9 / lines as f64, String::from_utf8_lossy(&memory));
        println!("{lines:9} {seconds:9.4} {each:11.0}   {}", memory.trim());
    }
}

fn peers(folder: &Path) {
    let text = plain(COMPARED_LINES);
    fs::write(folder.join("main.asm"), &text).unwrap();
    fs::write(folder.join("custom.asm"), CUSTOMASM_RULES.to_owned() + &text).unwrap();
    let peers = [
        ("GAME_ASSEMBLER", &["spec.isa", "main.asm"][..], "main.bin"),
        ("CUSTOMASM", &["custom.asm", "-q", "-f", "binary", "-o", "custom.bin"], "custom.bin"),
    ];
    for (variable, args, output) in peers {
        let Some(command) = env::var_os(variable) else {
            println!("{variable} is not set");
            continue;
        };
        let ours = time_ours(20, folder, "spec.isa", "main.asm");
        let theirs = time_command(3, folder, command, args);
        let [our_bytes, their_bytes] =
            ["ours.bin", output].map(|it| fs::read(folder.join(it)).unwrap());
        assert!(our_bytes == their_bytes, "{variable} gives other bytes");
        let ratio = theirs / ours;
        println!(
            "{variable}: {theirs:.3} s against {ours:.4} s for the same bytes: {ratio:.0} times as long"
        );
    }
}

fn large_isa() {
    let Some(shared) = env::var_os("SYMPHONY_SHARED") else {
        return println!("SYMPHONY_SHARED is not set");
    };
    let path = Path::new(&shared).join("conformance/upstream/x86_64/x86_64.isa");
    let seconds = best_of(10, || drop(Isa::load(&Disk, &(&path).into()).unwrap()));
    println!("The x86-64 ISA loads in {seconds:.3} s");
}

fn main() {
    if let Some(path) = env::var_os(MEASURE_MEMORY) {
        assemble_file(&Disk, Isa::symphony(), &(&path).into()).unwrap();
        return println!(
            "{}",
            peak_kibibytes().map_or("unknown".into(), |size| format!("{} MiB", size >> 10))
        );
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("spec.isa"), symphony_bundle::SYMPHONY_ISA).unwrap();
    scaling(folder.path());
    peers(folder.path());
    large_isa();
}
