//! Generated Symphonies, on a CPU that knows only the generator's tables.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use symphony_instructions::Encoding;
use symphony_isa::{Isa, assemble};
use symphony_language::Program;

use crate::generate::{Design, scatter};
use crate::model::{Cpu, START};
use crate::{SELF_TEST_CYCLES, build, games};

/// About 13 seconds of the model's clock: the title, the opening tune and some play.
const CLOCK_READS: usize = 3200;
const PRESSED: u32 = 0x100;
const ENTER: u32 = 10;

fn value(program: &Program, name: &str) -> u32 {
    program.value(name).unwrap_or_else(|| panic!("no `{name}`")) as u32
}

#[test]
fn the_encodings_that_are_found_are_the_generators() {
    for seed in 0..40 {
        let design = Design::new(seed);
        let isa = Isa::parse("spec.isa", design.text().as_bytes()).unwrap();
        assert!(
            isa.warnings(Default::default()).is_empty(),
            "{seed}: {}",
            isa.warnings(Default::default())
        );
        let symphony = isa.as_symphony().unwrap();
        assert_eq!(symphony.registers()[..], design.codes, "{seed}");
        assert_eq!(symphony.forms().len() + 1, design.forms.len(), "{seed}");
        for form in &design.forms {
            let is_it = |it: &&Encoding| {
                it.form.mnemonic() == form.mnemonic
                    && it.form.is_immediate() != form.operands[3].is_empty()
            };
            let Some(found) = symphony.forms().iter().find(is_it) else {
                let [addition] = symphony.additions() else { panic!("{seed}: {symphony:?}") };
                let mask = !scatter(u32::MAX, &form.operands[0]);
                assert_eq!((&*addition.mnemonic, addition.mask), ("clear", mask), "{seed}");
                assert_eq!(addition.bits, form.fixed, "{seed}");
                continue;
            };
            let [d, a, b] = found.fields().map(|field| field.map_or(Vec::new(), |it| it.0.clone()));
            let fields =
                if found.form.is_immediate() { [d, a, vec![], b] } else { [d, a, b, vec![]] };
            assert_eq!((found.fixed, &fields), (form.fixed, &form.operands), "{seed}");
        }
    }
}

#[test]
fn the_self_test_passes_a_right_cpu() {
    for seed in 0..24 {
        let design = Design::new(seed);
        let program = build(&design.text(), "selftest", None);
        let (mut cpu, main) = (Cpu::new(&design, &program.bytes), value(&program, "main"));
        while cpu.pc != main && cpu.cycles < SELF_TEST_CYCLES {
            cpu.step();
        }
        assert_eq!((cpu.pc, cpu.load(0, 4)), (main, 0xC0DE), "{seed}");
        assert!(cpu.cycles <= value(&program, "ST_CYCLES").into(), "{seed}: {}", cpu.cycles);
        assert_eq!(cpu.outputs.first(), design.has("out").then_some(&0xC0DE), "{seed}");
        let page = String::from_utf8_lossy(cpu.picture());
        let skipped = 3 * usize::from(!design.has("pload"))
            + usize::from(!design.has("in") && !design.has("out"));
        assert_eq!(
            [page.matches("  ok\0").count(), page.matches("  --").count()],
            [28 - skipped, skipped]
        );
        assert!(!page.contains("op 4") && !page.contains("Bit 28"), "{page}");
    }
}

/// The key event at a reading of the clock: Enter, and then an arrow now and then.
fn key(read: usize) -> Option<u32> {
    let code = if read < 100 { ENTER } else { [4, 1, 2, 3, 2, 1][read / 100 % 6] };
    [(50, PRESSED | code), (70, code)].iter().find(|it| it.0 == read % 100).map(|it| it.1)
}

fn hash(picture: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(picture)
}

/// Whether PacMan's title has been moving for a second. A dearer self-test or sprite compiler makes it
/// load for longer, so its pictures are compared from there on.
fn has_loaded(cpu: &Cpu, program: &Program) -> bool {
    let get = |name| cpu.load(value(program, name), 4);
    program.value("cue_next").is_none() || (get("cue_next") != 0 && get("scene_frames") == 60)
}

/// Every eighth picture, and the most cycles between two readings of the clock.
fn play(design: &Design, program: &Program) -> (Vec<u64>, u64) {
    let mut cpu = Cpu::new(design, &program.bytes);
    let frame = |cpu: &mut Cpu| {
        let start = cpu.cycles;
        while !cpu.step() {}
        cpu.cycles - start
    };
    while !has_loaded(&cpu, program) {
        frame(&mut cpu);
    }
    cpu.clock = 2 * START;
    let (mut pictures, mut worst) = (Vec::new(), 0);
    for read in 0..CLOCK_READS {
        cpu.keys.extend(key(read));
        let cycles = frame(&mut cpu);
        worst = worst.max(if read < 250 { 0 } else { cycles });
        pictures.extend((read % 8 == 7).then(|| hash(cpu.picture())));
    }
    (pictures, worst)
}

fn assert_same_pictures(game: &str, variant: Option<&str>, seeds: impl Iterator<Item = u64>) {
    let stock = symphony_tests::rom(game, variant);
    let (expected, _) = play(&Design::stock(), &stock);
    let mut distinct = expected.clone();
    distinct.dedup();
    assert!(distinct.len() > 10, "{game} {variant:?} shows only {} pictures", distinct.len());
    for seed in seeds {
        let design = Design::new(seed);
        let (pictures, worst) = play(&design, &build(&design.text(), game, variant));
        let differs = pictures.iter().zip(&expected).position(|(a, b)| a != b);
        assert_eq!(differs, None, "{game} {variant:?} {seed}");
        assert!(worst <= stock.settings.check.budget.unwrap_or(8000), "{game} {seed}: {worst}");
    }
}

#[test]
fn pacman_shows_the_pictures_that_it_does_on_stock() {
    assert_same_pictures("pacman", None, 0..8);
}

#[test]
fn so_do_its_variants_and_the_snakes() {
    for (seed, (game, variant)) in games().iter().enumerate() {
        if *game != "selftest" && variant.as_deref() != Some("level") {
            assert_same_pictures(game, variant.as_deref(), [seed as u64 % 4 + 4].into_iter());
        }
    }
}

#[test]
fn every_game_builds_to_a_text_that_the_game_loads_and_says_what_it_leaves_out() {
    // The longest tables, with every instruction and with the fewest.
    for design in [Design::new(3), Design::new(7)] {
        let isa = Isa::parse("spec.isa", design.text().as_bytes()).unwrap();
        for (game, variant) in games() {
            let program = build(&design.text(), game, variant.as_deref());
            let case = format!("{game} {variant:?}: {}", program.warnings);
            let (bytes, lines) = (program.text.len(), program.instruction_count());
            assert!(bytes <= 450_000 && lines <= 8000, "{case}{bytes} bytes, {lines} lines");
            let assembly = assemble(&isa, "main.asm", program.text.as_bytes()).unwrap();
            assert!(assembly.bytes == program.bytes && assembly.warnings.is_empty(), "{case}");
            assert_eq!(program.isa().name(), "Generated");
            let stock = symphony_tests::rom(game, variant.as_deref());
            let misses = !design.has("out")
                && ["  out ", "  pload "].iter().any(|it| stock.text.contains(it));
            assert_eq!(program.warnings.items().len(), usize::from(misses), "{case}");
        }
    }
}
