//! Calls one routine at a time, and holds it to the registers that its header names.

use std::collections::BTreeMap;
use std::sync::Arc;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use symphony_files::diagnostic::Diagnostics;
use symphony_language::{BuildOptions, Program};
use symphony_machine::Register;
use symphony_tests::{Game, load};

pub const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../asm/lib");

/// Builds a project from its `main.asm` and other files, such as `spec.isa` or `sprites/a.ppm`.
pub fn build(main: &str, files: &[(&str, &[u8])]) -> Result<Program, Diagnostics> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("sprites")).unwrap();
    let has = |start| files.iter().any(|(name, _)| name.starts_with(start));
    let isa = if has("spec.isa") { "isa = 'spec.isa'" } else { "" };
    let assets = if has("sprites") { "[assets]\nsprites = ['sprites']" } else { "" };
    let manifest = format!("sources = ['main.asm']\n{isa}\n{assets}");
    let texts = [("main.asm", main.as_bytes()), ("rom.toml", manifest.as_bytes())];
    for (name, bytes) in texts.iter().chain(files) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    load(folder.path(), &BuildOptions::default())
}

/// The first error's message, for a source that must not build.
pub fn refusal(main: &str, files: &[(&str, &[u8])]) -> String {
    build(&format!("{main}\njmp $"), files).expect_err(main).items()[0].message.clone()
}

/// A machine with a program that calls routines on demand.
pub struct Bench {
    pub game: Game,
    /// For each routine, the numbers of the registers that it must keep.
    kept: BTreeMap<String, Vec<u32>>,
    /// What the last call took, with its `ret` but without its `call`.
    pub cycles: u64,
}

impl Bench {
    /// `routines` are the library's, or those of `source`, which may clobber r1 to r9.
    pub fn new(source: &str, routines: &[&str], files: &[(&str, &[u8])]) -> Bench {
        Bench::on_machine("", source, routines, files)
    }

    /// The same, with the settings of a key file.
    pub fn on_machine(
        settings: &str,
        source: &str,
        routines: &[&str],
        files: &[(&str, &[u8])],
    ) -> Bench {
        let stub = |name| format!("try_{name}: call {name}\ntried_{name}: jmp main\n");
        let stubs: String = routines.iter().map(stub).collect();
        let program = build(&format!("main: nop\n{stubs}{source}"), files);
        let program = program.unwrap_or_else(|errors| panic!("{errors}"));
        assert!(program.warnings.is_empty(), "{}", program.warnings);
        let kept = routines.iter().map(|&name| (name.into(), kept_by(name))).collect();
        Bench { game: Game::boot_with(Arc::new(program), settings), kept, cycles: 0 }
    }

    /// Calls a routine with arguments from r1 on and junk in the other registers. Gives all sixteen.
    #[track_caller]
    pub fn call(&mut self, routine: &str, arguments: &[i32]) -> [i32; 16] {
        let start = self.game.address(&format!("try_{routine}"));
        let machine = self.game.machine_mut();
        for number in 1..=13 {
            let given = arguments.get(number as usize - 1).map(|it| it.cast_unsigned());
            machine.set_register(Register::new(number), given.unwrap_or(0x9E37_79B1_u32 ^ number));
        }
        machine.set_pc(start);
        let (before, began) = (*machine.registers(), machine.cycles());
        self.game.run_to(&format!("tried_{routine}"));
        let after = *self.game.machine().registers();
        self.cycles = self.game.machine().cycles() - began - 5;
        for &number in &self.kept[routine] {
            let (before, after) = (before[number as usize], after[number as usize]);
            assert_eq!(before, after, "{routine} changes r{number}, given {arguments:?}");
        }
        after.map(u32::cast_signed)
    }

    pub fn write(&mut self, label: &str, bytes: &[u8]) -> i32 {
        let address = self.game.address(label);
        self.game.machine_mut().memory_mut().write(address, bytes);
        address.cast_signed()
    }

    #[track_caller]
    pub fn assert_took_at_most(&self, cycles: usize, case: impl std::fmt::Debug) {
        assert!(self.cycles <= cycles as u64, "{case:?}: {} cycles, over {cycles}", self.cycles);
    }
}

/// The text of each file of the library, by its name.
pub fn library_files() -> BTreeMap<String, String> {
    let paths = std::fs::read_dir(LIBRARY).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| {
        Some((path.file_stem()?.to_str()?.into(), std::fs::read_to_string(&path).ok()?))
    };
    paths.filter_map(read).collect()
}

/// The stack pointer, and the registers that are neither a result nor clobbered.
fn kept_by(routine: &str) -> Vec<u32> {
    let header = library_files().into_values().find_map(|text| {
        let (above, _) = text.split_once(&format!("\n{routine}:\n"))?;
        Some(above.rsplit("\n\n").next()?.to_owned())
    });
    let header = header.unwrap_or("; clobbers: r1-r9".into());
    let start = header.find("; out:").or(header.find("; clobbers:")).expect(routine);
    let named = header[start..].split("; cycles:").next().unwrap().replace(" to r", "-r");
    let clauses = named.split(';').filter(|clause| !clause.contains(" kept"));
    let words = clauses.flat_map(|clause| clause.split([' ', ',', '\n']));
    let range = |word: &str| {
        let (first, last) = word.split_once('-').unwrap_or((word, word));
        Some(first.strip_prefix('r')?.parse::<u32>().ok()?..=last.strip_prefix('r')?.parse().ok()?)
    };
    let changed: Vec<u32> = words.filter_map(range).flatten().collect();
    (1..=14).filter(|number| !changed.contains(number)).collect()
}

/// Draws values, the same in every run.
pub struct Dice(TestRunner);

impl Dice {
    pub fn new() -> Dice {
        Dice(TestRunner::deterministic())
    }

    pub fn roll<S: Strategy>(&mut self, strategy: S) -> S::Value {
        strategy.new_tree(&mut self.0).unwrap().current()
    }
}
