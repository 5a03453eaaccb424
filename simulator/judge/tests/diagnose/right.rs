//! A right CPU gets no complaint, and one that cannot be judged no blame.

use symphony_circuit::{Component, ComponentKind, InitialData, Point};
use symphony_judge::Unjudged;

use crate::seeded::save::{Save, stock_forms};

#[track_caller]
fn assert_clean(save: &Save) {
    let diagnosis = save.diagnose().unwrap();
    assert!(diagnosis.is_proved() && diagnosis.remarks.is_empty(), "{diagnosis}");
    assert!(diagnosis.checked.contains("over 60 forms"), "{diagnosis}");
}

#[test]
fn the_bundled_cpus_pass() {
    assert_clean(&Save::words());
    assert_clean(&Save::gates());
}

#[test]
fn spare_parts_do_not_matter() {
    let mut save = Save::words();
    save.add(&[], |b| {
        let nothing = b.signal();
        let narrow = b.gate(ComponentKind::ADD, 8, &[nothing]);
        b.gate(ComponentKind::REGISTER, 8, &[nothing, narrow]);
        for kind in [
            ComponentKind::SCREEN,
            ComponentKind::KEYBOARD,
            ComponentKind::LOAD_PORT,
            ComponentKind::RAM,
            ComponentKind::HALT,
        ] {
            b.add(Component::new(kind, 8), &[]);
        }
    });
    assert_clean(&save);
}

#[test]
fn registers_may_be_components_and_labels_may_be_missing() {
    let mut save = Save::words();
    save.use_register_components();
    assert_clean(&save);
    save.forget_labels();
    assert_clean(&save);
}

#[test]
fn registers_may_lie_in_another_order() {
    let mut save = Save::words();
    for port in ["Read A", "Read B", "Write"] {
        let address = save.pins(port)[1];
        let wires = save.unwire(address);
        save.add(&[wires, address], |b| {
            let (address, flip) = (b.input("Address", 6), b.constant(6, 0b10_1100));
            let other = b.gate(ComponentKind::WORD_XOR, 6, &[address, flip]);
            b.output("Other", 6, other);
        });
    }
    let diagnosis = save.diagnose().unwrap();
    assert!(diagnosis.is_proved() && diagnosis.to_string().contains("would lose"), "{diagnosis}");
}

#[test]
fn what_is_left_open_is_not_checked() {
    // This shifter gives 0 for counts from 32 on, where the game's own wraps.
    let mut save = Save::words();
    save.first("ALU", ComponentKind::SHIFT_LEFT).width = Some(64);
    assert_clean(&save);
}

#[test]
fn instructions_that_the_isa_lacks_are_not_checked() {
    let mut save = Save::words();
    save.first("ALU", ComponentKind::SHIFT_RIGHT_SIGNED).kind = ComponentKind::MULTIPLY;
    save.circuit("").components.retain(|it| !["in", "out"].contains(&it.label.as_str()));
    let mut forms = stock_forms();
    forms.retain(|it| !["asr", "in", "out"].contains(&it.0));
    let diagnosis = save.diagnose_with(&forms).unwrap();
    assert!(diagnosis.is_proved(), "{diagnosis}");
    assert!(diagnosis.checked.contains("over 55 forms"), "{diagnosis}");
}

#[test]
fn less_memory_is_only_a_note() {
    let mut save = Save::words();
    save.labelled("Main Memory").memory_size = 1 << 16;
    save.labelled("PC").width = Some(16);
    let diagnosis = save.diagnose().unwrap();
    assert!(diagnosis.is_proved(), "{diagnosis}");
    assert!(diagnosis.remarks[0].text.contains("holds 64 KiB"), "{diagnosis}");
}

#[test]
fn a_program_counter_needs_just_the_bits_of_an_address() {
    let with_bits = |bits| {
        let mut save = Save::words();
        save.labelled("PC").width = Some(bits);
        save.diagnose().unwrap()
    };
    for diagnosis in [24, 31].map(with_bits) {
        assert!(diagnosis.is_proved(), "{diagnosis}");
        assert!(diagnosis.remarks[0].text.contains("loses some of its top 8 bits"), "{diagnosis}");
    }
    let diagnosis = with_bits(23);
    assert!(!diagnosis.passes() && diagnosis.is_mended, "{diagnosis}");
}

/// The fetch port's output, and the wires that were on it.
fn cut_fetch(save: &mut Save) -> [Point; 2] {
    let fetched = save.pins("Instruction")[2];
    [fetched, save.unwire(fetched)]
}

/// It executes an instruction in the last of each 2^`bits` ticks.
fn slow_cpu(bits: u8) -> Save {
    let mut save = Save::words();
    let ([fetched, decoder], advance) = (cut_fetch(&mut save), save.pins("PC")[0]);
    save.unwire(advance);
    save.add(&[fetched, decoder, advance], |b| {
        let word = b.input("Fetched", 32);
        let phase = b.gate(ComponentKind::COUNTER, bits, &[]);
        let last = b.constant(bits, (1 << bits) - 1);
        let is_last = b.gate(ComponentKind::EQUAL, bits, &[phase, last]);
        let held = b.gate(ComponentKind::DELAY, 32, &[word]);
        let due = b.gate(ComponentKind::SWITCH, 32, &[is_last, held]);
        b.output("Instruction", 32, due);
        b.output("Advance", 1, is_last);
    });
    save
}

#[test]
fn a_cpu_may_take_four_ticks() {
    let diagnosis = slow_cpu(2).diagnose().unwrap();
    assert!(diagnosis.passes() && diagnosis.to_string().contains("would lose"), "{diagnosis}");
}

#[test]
fn one_that_is_slower_than_the_checks_wait_is_not_judged() {
    assert_eq!(slow_cpu(6).diagnose().err(), Some(Unjudged::Timing));
}

#[test]
fn a_cpu_whose_table_is_not_in_the_save_is_not_judged() {
    let mut save = Save::words();
    let ends = cut_fetch(&mut save);
    save.add(&ends, |b| {
        let (word, on) = (b.input("Fetched", 32), b.gate(ComponentKind::ON, 1, &[]));
        let table = Component {
            initial_data: InitialData::HexEditor,
            ..Component::new(ComponentKind::RAM, 8)
        };
        let looked_up =
            b.ram(table, &[(Component::new(ComponentKind::LOAD_PORT, 32), vec![on, word])])[0];
        b.output("Instruction", 32, looked_up);
    });
    assert!(matches!(save.diagnose(), Err(Unjudged::Table(_))));
}

#[test]
fn a_circuit_with_no_memory_is_not_judged() {
    let mut save = Save::words();
    save.circuit("").components.retain(|it| it.kind != ComponentKind::RAM && !it.kind.is_port());
    assert!(matches!(save.diagnose(), Err(Unjudged::Memory(_))));
}
