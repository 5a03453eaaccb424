//! Mistakes that show for one value in billions are found, and right circuits are proved.

mod abc;
mod adders;

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Circuit, ComponentKind as Kind, Point};
use symphony_files::Memory;
use symphony_instructions::{Encoding, Encodings, Field};
use symphony_isa::Isa;
use symphony_judge::{Diagnosis, Goal, diagnose, diagnose_saved};

use self::adders::{PINS, saved};
use crate::seeded::save::{A, B, D, Save, encodings, stock_forms};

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
fn a_load_or_a_persistent_access_that_misses_one_address_is_found() {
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

impl Save {
    /// Puts logic between a pin and its wires. It gets that value, and then those of some other pins.
    fn insert(
        &mut self,
        (label, pin): (&str, usize),
        others: &[(&str, usize)],
        change: impl FnOnce(&mut Builder, &[Signal]) -> Signal,
    ) {
        let is_output = pin >= self.labelled(label).kind.inputs().len();
        let pin = self.pins(label)[pin];
        let wires = self.unwire(pin);
        let (from, to) = if is_output { (pin, wires) } else { (wires, pin) };
        let others = Vec::from_iter(others.iter().map(|&(label, pin)| self.pins(label)[pin]));
        self.add(&[&[from], &others[..], &[to]].concat(), |b| {
            let inputs = Vec::from_iter((0..=others.len()).map(|_| b.input("Value", 32)));
            let changed = change(b, &inputs);
            b.output("Changed", 32, changed);
        });
    }
}

#[test]
fn a_cpu_is_proved_with_encodings_of_its_own() {
    const FLIPPED: u32 = 0xA500_0000;
    let mut save = Save::words();
    save.insert(("Instruction", 2), &[], |b, word| {
        let [five, flipped] = [5, FLIPPED.into()].map(|it| b.constant(32, it));
        let turned = b.gate(Kind::ROTATE_RIGHT, 32, &[word[0], five]);
        b.gate(Kind::WORD_XOR, 32, &[turned, flipped])
    });
    let turned = |stock: &Encoding| {
        let field = |it: &Field| Field(it.0.iter().map(|place| (place + 5) % 32).collect());
        let fields = stock.fields().map(|it| it.map(field));
        Encoding::new(stock.form, (stock.fixed ^ FLIPPED).rotate_left(5), fields)
    };
    let forms = encodings(&stock_forms()).forms().iter().map(turned).collect();
    let own =
        Encodings::new(forms, [0, 9, 4, 1, 14, 2, 7, 3, 13, 6, 12, 5, 11, 10, 8, 15], Vec::new());
    let diagnosis =
        diagnose(save.main(), &save.foundry(), &|_, _| None, &own, None, &mut drop).unwrap();
    assert!(diagnosis.is_proved(), "{diagnosis}");
}

#[test]
fn a_cpu_is_proved_with_a_fetch_address_that_is_worked_out() {
    let mut save = Save::words();
    save.insert(("Instruction", 1), &[], |b, address| {
        [12, 0xFFFF_FFF4].into_iter().fold(address[0], |sum, step| {
            let addends = [b.gate(Kind::WORD_NOT, 32, &[sum]), b.constant(32, step)];
            let complement = b.gate(Kind::ADD, 32, &addends);
            b.gate(Kind::WORD_NOT, 32, &[complement])
        })
    });
    let diagnosis = save.diagnose().unwrap();
    assert!(diagnosis.is_proved(), "{diagnosis}");
}

/// What is said of a CPU in which `mul` takes the place of `asr`, and works out B times A like this.
fn with_multiplier(multiply: impl FnOnce(&mut Builder, Signal, Signal) -> Signal) -> String {
    let (mut save, mut forms) = (Save::words(), stock_forms());
    save.insert(("Write", 2), &[("Instruction", 2), ("Read A", 2), ("Operand B", 3)], |b, pins| {
        let opcodes = [b.field(pins[1], 24, 8), b.constant(8, 0x29)];
        let inputs = [b.gate(Kind::EQUAL, 8, &opcodes), pins[0], multiply(b, pins[3], pins[2])];
        b.gate(Kind::MUX, 32, &inputs)
    });
    save.use_register_components();
    forms.retain(|it| it.0 != "asr");
    forms.push(("mul", 0x2900_0000, D | A | B));
    save.diagnose_with(&forms).unwrap().to_string()
}

#[test]
fn the_games_multiplier_is_proved_but_not_one_of_the_players_own() {
    let said = with_multiplier(|b, x, y| b.gate(Kind::MULTIPLY, 32, &[x, y]));
    assert!(said.contains("Proved right: all 59 forms"), "{said}");
    let said = with_multiplier(|b, x, y| {
        let halves = [(0, 0), (16, -16)].map(|(lowest, back)| {
            let half = b.field(x, lowest, 16);
            let product = b.gate(Kind::MULTIPLY, 32, &[half, y]);
            b.field(product, back, 32)
        });
        b.gate(Kind::ADD, 32, &halves)
    });
    assert!(said.contains("Every check passes") && said.contains("all but `mul`"), "{said}");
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
