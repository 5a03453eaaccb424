//! Mistakes that show for one value in billions are found, and right circuits are proved.

mod abc;
mod adders;

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Circuit, ComponentKind as Kind, Point};
use symphony_files::Memory;
use symphony_isa::Isa;
use symphony_judge::{Diagnosis, Goal, diagnose_saved};

use self::adders::{PINS, saved};
use crate::seeded::save::Save;

/// Whether each of these numbers has its value.
fn is_needle(b: &mut Builder, values: &[u64]) -> Signal {
    let on = b.gate(Kind::ON, 1, &[]);
    values.iter().fold(on, |all, &value| {
        let inputs = [b.input("Watched", 32), b.constant(32, value)];
        let is_it = b.gate(Kind::EQUAL, 32, &inputs);
        b.gate(Kind::AND, 1, &[all, is_it])
    })
}

impl Save {
    /// Flips the lowest bit that reaches a pin whenever some pins have certain values.
    fn spoil(&mut self, (label, pin): (&str, usize), watched: &[(&str, usize, u64)]) {
        let pin = self.pins(label)[pin];
        let mut points = Vec::from_iter(watched.iter().map(|it| self.pins(it.0)[it.1]));
        let source = self.unwire(pin);
        points.iter_mut().filter(|it| **it == pin).for_each(|it| *it = source);
        self.add(&[&points[..], &[source, pin]].concat(), |b| {
            let is_needle = is_needle(b, &Vec::from_iter(watched.iter().map(|it| it.2)));
            let right = b.input("Right", 32);
            let spoilt = b.gate(Kind::WORD_XOR, 32, &[right, is_needle]);
            b.output("Spoilt", 32, spoilt);
        });
    }
}

/// The needle is found, shown by a short program, and blamed on the component that was added.
#[track_caller]
fn assert_found(save: &Save, phrases: &[&str]) {
    let diagnosis = save.diagnose().unwrap();
    let said = diagnosis.to_string();
    assert!(!diagnosis.passes() && !diagnosis.is_proved(), "{said}");
    phrases.iter().for_each(|it| assert!(said.contains(it), "no `{it}` in:\n{said}"));
    assert!(diagnosis.findings[0].program.len() <= 6, "{said}");
    assert!(said.contains("Added") && said.contains("It is then proved right"), "{said}");
}

const ADD: u64 = 0x2412_0300;

#[test]
fn a_result_that_is_wrong_for_one_pair_of_operands_is_found() {
    for has_components in [false, true] {
        let mut save = Save::words();
        let operands = [("Read A", 2, 0xDEAD_BEEF), ("Operand B", 3, 0x1234_5678)];
        save.spoil(("Write", 2), &[("Instruction", 2, ADD), operands[0], operands[1]]);
        if has_components {
            save.use_register_components();
        }
        assert_found(&save, &["`add r1, r2, r3` gives 0xF0E21566 for 0xDEADBEEF + 0x12345678"]);
    }
}

#[test]
fn a_store_that_misses_one_address_is_found() {
    // A program must keep clear of the second, and cannot of the third.
    for address in [0x0012_3456, 0x29, 1] {
        let mut save = Save::words();
        save.spoil(("store_16", 1), &[("store_16", 1, address)]);
        assert_found(&save, &["`store_16 "]);
    }
}

#[test]
fn so_are_a_load_and_persistent_memory() {
    for (port, said) in [("load_8", "`load_8 "), ("pload", "`pload "), ("pstore", "pstore [")] {
        let mut save = Save::words();
        save.spoil((port, 1), &[(port, 1, 0x0045_6788)]);
        assert_found(&save, &[said, "0x456788"]);
    }
}

#[test]
fn a_mistake_at_one_address_of_the_program_is_found() {
    let mut save = Save::words();
    save.spoil(("out", 1), &[("PC", 2, 0x0065_4320)]);
    let diagnosis = save.diagnose().unwrap();
    let wrong = diagnosis.findings[0].program.iter().find(|it| it.is_wrong).unwrap();
    assert!(wrong.address == 0x0065_4320 && wrong.text.starts_with("out"), "{diagnosis}");
}

#[test]
fn a_short_circuit_for_one_word_is_found() {
    let mut save = Save::words();
    let points: [Point; 2] = [save.pins("Instruction")[2], save.pins("Write")[2]];
    save.add(&points, |b| {
        let inputs = [is_needle(b, &[0x3659_CAFE]), b.constant(32, 1)];
        let stray = b.gate(Kind::SWITCH, 32, &inputs);
        b.output("Stray", 32, stray);
    });
    assert_found(&save, &["`xor r5, r9, 0xCAFE` makes a short circuit"]);
}

#[test]
fn a_mistake_that_no_program_reaches_is_neither_blamed_nor_proved_away() {
    let mut save = Save::words();
    let pin = save.pins("out")[1];
    let source = save.unwire(pin);
    save.add(&[source, pin], |b| {
        let (right, ticks) = (b.input("Right", 32), b.gate(Kind::COUNTER, 8, &[]));
        let late = b.field(ticks, 7, 1);
        let delayed = b.gate(Kind::BIT_DELAY, 1, &[late]);
        let (low, zero) = (b.field(ticks, 0, 7), b.constant(7, 0));
        // The delayed bit differs from the counter's only just after that has changed.
        let unusual =
            [b.gate(Kind::XOR, 1, &[late, delayed]), b.gate(Kind::LESS_UNSIGNED, 7, &[zero, low])];
        let never = b.gate(Kind::AND, 1, &unusual);
        let value = b.gate(Kind::WORD_XOR, 32, &[right, never]);
        b.output("Value", 32, value);
    });
    let diagnosis = save.diagnose().unwrap();
    assert!(diagnosis.passes() && !diagnosis.is_proved(), "{diagnosis}");
    assert!(diagnosis.to_string().contains("no program was found"), "{diagnosis}");
}

/// The game's Add is the one that is judged, as the search for a repair is quick in so small a circuit.
fn against_the_games_add(circuit: Circuit, width: u8) -> Diagnosis {
    let (files, add) = (Memory::default(), saved(adders::games(width, PINS)));
    diagnose_saved(&files, add, Goal::Like(&saved(circuit)), Isa::symphony(), &mut drop).unwrap()
}

#[test]
fn a_lookahead_adder_is_proved_unless_it_lacks_one_long_term() {
    assert!(against_the_games_add(adders::lookahead(32, None), 32).is_proved());
    let diagnosis = against_the_games_add(adders::lookahead(32, Some([1, 31])), 32);
    assert!(diagnosis.findings[0].symptom.contains("Output is 0x80000000"), "{diagnosis}");
}

#[test]
#[ignore = "needs berkeley-abc"]
fn abc_gives_the_same_verdicts_on_wide_adders() {
    for (circuit, width, is_whole) in [
        (adders::prefix(64, None), 64, true),
        (adders::prefix(64, Some(300)), 64, false),
        (adders::lookahead(32, None), 32, true),
        (adders::lookahead(32, Some([0, 32])), 32, false),
    ] {
        let [ours, games] =
            [circuit.clone(), adders::games(width, PINS)].map(|it| saved(it).netlist().unwrap());
        let (is_right, _) = abc::are_equivalent([&ours, &games], &PINS[3..]);
        let diagnosis = against_the_games_add(circuit, width);
        assert_eq!(
            [is_right, diagnosis.passes(), diagnosis.is_proved()],
            [is_whole; 3],
            "{diagnosis}"
        );
    }
}
