//! The catalogue of faults, and what they do.

use std::collections::BTreeSet;

use symphony_machine::fault::{Fault, FaultKind, Unit};
use symphony_machine::{Config, Key, Machine, Register, Stop};

/// r3 after one instruction that has r1 and r2 as operands, and the word 0x8192A3B4 at address 4.
/// Persistent memory has 0x01020304 there, the input is 5, and Down has been pressed.
fn result(fault: Option<&str>, word: u32, a: u32, b: u32) -> u32 {
    let program = [word, 0x8192_A3B4].map(u32::to_be_bytes);
    let mut machine = Machine::new(program.as_flattened(), Config::default()).unwrap();
    if let Some(name) = fault {
        machine.set_fault(name.parse().unwrap());
    }
    machine.persistent_mut().store(4, 0x0102_0304);
    machine.push_input(5);
    machine.press(Key::Down);
    machine.set_register(Register::new(1), a);
    machine.set_register(Register::new(2), b);
    assert_eq!(machine.run(1), Stop::Limit);
    machine.register(Register::new(3))
}

#[test]
fn a_fault_does_what_its_name_says() {
    const ADD: u32 = 0x2431_0200;
    const SUB: u32 = 0x2531_0200;
    const CMP: u32 = 0x2A31_0200;
    const LOAD_16: u32 = 0x6130_0200;
    // The fault, the instruction, A, B, the healthy result and the faulty one.
    let cases = [
        ("port-a-stuck:4:high", ADD, 1, 2, 3, 0x13),
        ("port-b-crossed:0", ADD, 0, 1, 1, 2),
        ("alu-output-bridged:2", ADD, 2, 2, 4, 12),
        ("write-bus-narrow:8", ADD, 0xFF, 2, 0x101, 1),
        ("registers-shared:r2:r3", ADD, 1, 2, 3, 0),
        ("carry-stuck:add:8:low", ADD, 0xFF, 1, 0x100, 0),
        ("carry-stuck:sub:0:low", SUB, 5, 2, 3, 2),
        ("ops-swapped:add:sub", SUB, 5, 2, 3, 7),
        ("immediate-sign-extended", 0x3431_8000, 0, 0, 0x8000, 0xFFFF_8000),
        ("immediate-ignored:add", 0x3431_0200, 1, 5, 0x201, 6),
        ("asr-as-lsr", 0x2931_0200, 1 << 31, 31, u32::MAX, 1),
        ("signed-unsigned-swapped", CMP, u32::MAX, 0, 4, 2),
        ("overflow-ignored", CMP, 1 << 31, 1, 4, 0),
        ("counter-reads-next", 0x0730_0000, 0, 0, 0, 4),
        ("load-sign-extends:load_16", LOAD_16, 0, 4, 0x8192, 0xFFFF_8192),
        ("data-little-endian", LOAD_16, 0, 4, 0x8192, 0x9281),
        ("aligned-only:load_16", LOAD_16, 0, 5, 0x92A3, 0x8192),
        ("too-little-memory:64k", LOAD_16, 0, 0x1_0004, 0, 0x8192),
        ("pload-from-main", 0x6330_0200, 0, 4, 0x0102_0304, 0x8192_A3B4),
        ("pload-address-stuck:2:high", 0x6330_0200, 0, 0, 0, 0x0102_0304),
        ("persistent-address-crossed:1", 0x6330_0200, 0, 2, 0x0102, 0x0102_0304),
        ("in-stuck:31:high", 0x0130_0000, 0, 0, 5, 0x8000_0005),
        ("key-code-crossed:1", 0x0330_0000, 0, 0, 0x103, 0x105),
        ("writes-without-result:nop", 0x0030_0200, 0, 9, 0, 9),
    ];
    for (fault, word, a, b, healthy, faulty) in cases {
        assert_eq!(result(None, word, a, b), healthy, "{fault}");
        assert_eq!(result(Some(fault), word, a, b), faulty, "{fault}");
    }
}

/// A machine with a fault, after it has run these words, and how it stopped.
fn after(fault: &str, words: &[u32]) -> (Machine, Stop) {
    let program: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    let config = Config { start_time: 0x1122_3344_5566_7788, ..Config::default() };
    let mut machine = Machine::new(&program, config).unwrap();
    machine.set_fault(fault.parse().unwrap());
    let stop = machine.run(words.len() as u64);
    (machine, stop)
}

#[test]
fn a_fault_that_reaches_no_register_does_what_its_name_says() {
    const JNE_256: u32 = 0x590F_0100;
    assert_eq!(after("condition-target-stuck:jne:4:high", &[JNE_256]).0.pc(), 0x110);
    assert_eq!(after("condition-target-stuck:jae:4:high", &[JNE_256]).0.pc(), 0x100);
    assert_eq!(after("out-stuck:16:high", &[0x1200_0007]).1, Stop::Output(0x1_0007));
    assert_eq!(after("out-ignored", &[0x1200_0007]).1, Stop::Limit);
    assert_eq!(after("screen-number-stuck:2:high", &[0x1400_0003]).0.screen().setting(4), Some(3));
    let (machine, _) = after("pstore-address-stuck:3:high", &[0x3410_0009, 0x7701_0000]);
    assert_eq!(machine.persistent().load(8), 9);
    let (machine, _) = after("clock-latches-from:16", &[0x0500_0000, 0x0610_0000]);
    assert_eq!(machine.register(Register::new(1)), 0x3344_5566);
}

#[test]
fn every_fault_has_a_name_of_its_own_that_reads_back() {
    let names: BTreeSet<_> = Fault::all().map(|fault| fault.to_string()).collect();
    assert_eq!(names.len(), Fault::all().count());
    for fault in Fault::all() {
        assert_eq!(fault.to_string().to_uppercase().parse(), Ok(fault));
    }
    assert!(FaultKind::all().iter().all(|kind| kind.faults().len() > 0));
    assert!(Unit::all().all(|unit| Unit::from_name(unit.name()) == Some(unit)));
}

#[test]
fn an_address_line_matters_only_to_a_program_that_uses_it() {
    let matters = |name: &str, memory| name.parse::<Fault>().unwrap().matters_within(memory);
    assert!(matters("address-line-missing:15", 0x1_0000));
    assert!(!matters("address-line-missing:16", 0x1_0000));
    assert!(matters("address-line-missing:16", 0x1_0001));
    assert!(matters("port-a-stuck:31:low", 0x1_0000));
}

#[test]
fn in_waits_for_a_value_unless_it_goes_to_zr() {
    let run = |word: u32| Machine::new(&word.to_be_bytes(), Config::default()).unwrap().run(1);
    assert_eq!((run(0x0110_0000), run(0x0100_0000)), (Stop::NeedsInput, Stop::Limit));
}
