//! Logic of single bits takes few operations, whatever it is made of, and gives the same results.

use std::sync::Arc;

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::engine::{End, Engine, Runner};
use symphony_circuit::{Circuit, ComponentKind, CpuParts, Foundry, Netlist, Stop};

use crate::kit::{Bits, Kit, MAKES, Make};
use crate::lockstep::Lockstep;
use crate::{bit_cpu, programs};

fn lockstep(name: String, circuit: &Circuit, most_operations: usize) -> Lockstep {
    let netlist = Netlist::new(circuit, &Foundry::new()).unwrap();
    let operations = Runner::new(Arc::new(netlist.clone()), Engine::Interpreter, None).operations();
    assert!(operations <= most_operations, "{name}: {operations} operations");
    let fetch = CpuParts::find(&netlist).ok().and_then(|cpu_parts| cpu_parts.fetch);
    Lockstep::new(name, netlist, fetch)
}

#[test]
fn a_cpu_of_single_bits_costs_about_as_much_as_one_of_words() {
    for make in [Make::Nor, Make::Switches] {
        let mut lockstep = lockstep(format!("{make:?}"), &bit_cpu::cpu(make, 16, false), 300);
        // It skips most of the clearing, to get to the arithmetic soon.
        let mut sieve = programs::sieve();
        sieve[2..4].copy_from_slice(&4080u16.to_be_bytes());
        sieve[62..64].copy_from_slice(&2060u16.to_be_bytes());
        lockstep.machine.rams[0][..sieve.len()].copy_from_slice(&sieve);
        assert_eq!(lockstep.run(400, false), End::Stop(Stop::Limit));
        assert_ne!(lockstep.machine.rams[0][1024..1028], [0; 4], "{make:?} has stirred a prime in");
    }
}

/// Takes two words of 32 bits.
type Shape = fn(&mut Kit, &[Signal], &[Signal]) -> Bits;

#[test]
fn bits_side_by_side_are_words() {
    // The limits leave room for the few operations that make the words and store the result.
    let shapes: [(&str, Shape, usize); 11] = [
        ("gates", |kit, a, b| kit.each(Kit::xor, a, b), 12),
        ("mux", |kit, a, b| kit.choose(b[31], &a[..31], b), 15),
        ("adder", |kit, a, b| kit.add(&a[1..], b, a[0]).0, 18),
        ("counter", |kit, a, b| kit.count(a, b[0]), 15),
        ("comparators", |kit, a, b| vec![kit.equal(a, b), kit.less(a, b, true)], 16),
        ("shifter", |kit, a, b| kit.shift(a, &b[..5], Some(a[31])), 13),
        ("multiplier", |kit, a, b| kit.multiply(&a[..12], &b[..12]), 150),
        ("register", |kit, a, b| kit.register(b[0], a), 15),
        ("shift register", |kit, a, _| kit.shift_register(200, &[70, 199], a[0])[168..].into(), 45),
        ("automaton", |kit, a, _| kit.automaton(128, 110, a[0])[..32].into(), 70),
        ("life", |kit, a, _| kit.life(6, &a[..8])[..32].into(), 400),
    ];
    for (name, shape, most_operations) in shapes {
        for make in MAKES {
            let name = format!("{name} of {make:?}");
            let mut lockstep = lockstep(name, &circuit(shape, make), most_operations);
            assert_eq!(lockstep.run(80, false), End::Stop(Stop::Limit));
        }
    }
}

/// The shape with the two halves of the time, which is noise, and with its result stored.
fn circuit(shape: Shape, make: Make) -> Circuit {
    let mut builder = Builder::new();
    let time = builder.gate(ComponentKind::TIME, 64, &[]);
    let kit = &mut Kit { builder: &mut builder, make, mistakes: None };
    let [a, b] = [0, 32].map(|lowest| kit.split(time, lowest, 32));
    let result = shape(kit, &a, &b);
    let result = kit.join(&result);
    builder.gate(ComponentKind::DELAY, 64, &[result]);
    builder.finish()
}
