//! The words that the ROMs execute, those that they write themselves included.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use symphony_judge::level::KEYS;
use symphony_language::Program;
use symphony_machine::{Engine, Instruction, Machine, Observer, Store, Width};
use symphony_session::{Event, Hardware, Hz, Limit, Script, Session};

use crate::generate::Design;
use crate::{build, games};

/// Runs a ROM on a CPU so slow that it seldom waits, with random keys. The variant `level` finds
/// the level's keys first.
fn play(program: Arc<Program>, hardware: &Hardware, observer: &mut impl Observer) {
    let length = Duration::from_secs(10);
    let mut script = Script::random_keys(1, length);
    script.hz = Some("250k".parse::<Hz>().unwrap());
    script.input = (0..5000u32).map(|index| index.wrapping_mul(0x9E37_79B9)).collect();
    let is_for_the_level = program.value("level_start").is_some();
    let mut session = Session::start(program, &script, Engine::Interpreter, hardware).unwrap();
    for key in KEYS.into_iter().filter(|_| is_for_the_level) {
        session.machine_mut().press(key);
        session.machine_mut().release(key);
    }
    while let Event::Output(_) = session.run_observed(Limit::NONE.or_time(length), observer) {}
    assert_eq!(session.elapsed(), length);
}

/// Each ROM on a right CPU, and then a failure screen whose writer rewrites itself.
fn play_every_rom<T: Observer>(observer: impl Fn(String) -> T) {
    for (game, variant) in games() {
        let program = symphony_tests::rom(game, variant.as_deref());
        play(program, &Hardware::Ideal, &mut observer(format!("{game} {variant:?}")));
    }
    let faulty = Hardware::Miswired("register-stuck:r8:1:high".parse().unwrap());
    play(symphony_tests::rom("selftest", None), &faulty, &mut observer("the report".into()));
}

/// Panics at a word that no bit pattern of the level's `spec.isa` gives.
struct Spelling {
    rom: String,
    patterns: Vec<String>,
    /// The word that was last found to be right, by the low bits of its address.
    checked: Vec<Option<u32>>,
}

impl Spelling {
    fn new(rom: String) -> Spelling {
        let lines = include_str!("../../asm/isa/symphony-io-level.isa").lines();
        let patterns: Vec<_> =
            lines.filter(|line| line.starts_with('0')).map(|line| line.replace(' ', "")).collect();
        assert_eq!(patterns.len(), 60);
        Spelling { rom, patterns, checked: vec![None; 1 << 16] }
    }
}

impl Observer for Spelling {
    fn instruction(&mut self, machine: &Machine, _: Instruction) -> ControlFlow<()> {
        let (pc, word) = (machine.pc(), machine.memory().load(machine.pc(), Width::Word));
        if self.checked[pc as usize & 0xFFFF].replace(word) != Some(word) {
            let bits = format!("{word:032b}");
            let gives = |pattern: &String| {
                bits.chars().zip(pattern.chars()).all(|(bit, it)| it == bit || it.is_alphabetic())
            };
            assert!(self.patterns.iter().any(gives), "{}: {word:#010x} at {pc:#x}", self.rom);
        }
        ControlFlow::Continue(())
    }
}

#[test]
fn the_isa_can_spell_every_word_that_a_rom_runs() {
    play_every_rom(Spelling::new);
}

/// Panics at an instruction that a pipelined CPU could have fetched before it was stored. It is
/// safe after two more instructions and then a jump.
#[derive(Default)]
struct Prefetch {
    rom: String,
    next_address: u32,
    /// The stores that are not safe to run yet, each with its cycle.
    recent: Vec<(u64, Store)>,
}

impl Observer for Prefetch {
    fn instruction(&mut self, machine: &Machine, _: Instruction) -> ControlFlow<()> {
        let pc = machine.pc();
        if std::mem::replace(&mut self.next_address, pc + 4) != pc {
            self.recent.retain(|(cycle, _)| machine.cycles() < cycle + 4);
        }
        for (_, store) in &self.recent {
            let is_apart = pc + 4 <= store.address || store.address + store.width.bytes() <= pc;
            assert!(is_apart, "{}: {pc:#x} runs just after {store:?}", self.rom);
        }
        ControlFlow::Continue(())
    }

    fn store(&mut self, machine: &Machine, store: Store) {
        self.recent.push((machine.cycles(), store));
    }
}

#[test]
fn no_rom_runs_an_instruction_that_it_has_only_just_stored() {
    let prefetch = |rom| Prefetch { rom, ..Prefetch::default() };
    play_every_rom(prefetch);
    for seed in 0..4 {
        let program = build(&Design::new(seed).text(), "selftest", None);
        play(program, &Hardware::Ideal, &mut prefetch(format!("seed {seed}")));
    }
}
