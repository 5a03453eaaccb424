//! The catalogue of faults, and what they do.

use std::collections::BTreeSet;

use symphony_machine::fault::{Fault, Kind, Unit};
use symphony_machine::{Config, Machine, Register, Stop};

/// r3 after one instruction that has r1 and r2 as operands, and the word 0x8192A3B4 at address 4.
fn result(fault: Option<&str>, word: u32, a: u32, b: u32) -> u32 {
    let program = [word, 0x8192_A3B4].map(u32::to_be_bytes);
    let mut machine = Machine::new(program.as_flattened(), Config::default()).unwrap();
    if let Some(name) = fault {
        machine.set_fault(name.parse().unwrap());
    }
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
        ("pload-from-main", 0x6330_0200, 0, 4, 0, 0x8192_A3B4),
        ("writes-without-result:nop", 0x0030_0200, 0, 9, 0, 9),
    ];
    for (fault, word, a, b, healthy, faulty) in cases {
        assert_eq!(result(None, word, a, b), healthy, "{fault}");
        assert_eq!(result(Some(fault), word, a, b), faulty, "{fault}");
    }
}

#[test]
fn every_fault_has_a_name_of_its_own_that_reads_back() {
    let names: BTreeSet<_> = Fault::all().map(|fault| fault.to_string()).collect();
    assert_eq!(names.len(), Fault::all().count());
    for fault in Fault::all() {
        assert_eq!(fault.to_string().to_uppercase().parse(), Ok(fault));
    }
    assert!(Kind::all().iter().all(|kind| kind.faults().len() > 0));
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
