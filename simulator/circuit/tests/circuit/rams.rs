//! RAMs and their ports.

use symphony_circuit::{Choice, Component, ComponentKind};

use crate::{Computer, bench, choices};

/// A load above a store above a load. The pins are load, store, address and value.
fn stack(width: u8, ram: Component) -> Computer {
    bench(&[], |b, [load, store, address, value]| {
        let load = (Component::new(ComponentKind::LOAD_PORT, width), vec![load, address]);
        let store = (Component::new(ComponentKind::STORE_PORT, width), vec![store, address, value]);
        b.ram(Component { kind: ComponentKind::RAM, ..ram }, &[load.clone(), store, load])
    })
}

#[test]
fn ports_act_from_top_to_bottom_in_the_rams_byte_order() {
    for (little_endian, bytes) in [(false, [1, 2, 3, 4]), (true, [4, 3, 2, 1])] {
        let mut ram = stack(32, Component { little_endian, ..Component::default() });
        assert_eq!(ram.tick(&[1, 1, 0x105, 0x0102_0304]), [0, 0x0102_0304]);
        assert_eq!(ram.rams[0][5..9], bytes);
        ram.tick(&[0, 1, 5, 0]);
        let [store] = ram.evaluator.stores() else { panic!("one store") };
        assert_eq!(
            (store.address, store.old_bytes(), store.new_bytes()),
            (5, &bytes[..], &[0; 4][..])
        );
        assert!(ram.is_z(0) && ram.netlist.guesses().is_empty());
    }
}

#[test]
fn bytes_past_the_end_are_lost() {
    let mut ram = stack(32, Component { memory_size: 8, ..Component::default() });
    assert_eq!(ram.tick(&[1, 1, 14, 0x0102_0304]), [0, 0x0102_0000]);
    assert_eq!(ram.rams[0], [0, 0, 0, 0, 0, 0, 1, 2]);
}

#[test]
fn a_port_is_whole_bytes_wide_and_an_odd_size_is_listed_as_a_choice() {
    let mut ram = stack(12, Component { memory_size: 9, ..Component::default() });
    assert_eq!(ram.tick(&[1, 1, 16 + 2, 0x1_ABCD]), [0, 0xABCD]);
    assert_eq!(ram.tick(&[1, 1, 10, 0xABCD]), [0, 0]);
    assert_eq!(ram.rams[0], [0, 0, 0xAB, 0xCD, 0, 0, 0, 0, 0]);
    assert_eq!(choices(&ram.netlist), [Choice::OddRamSize]);
}

#[test]
fn a_size_of_7_or_less_means_256() {
    for (memory_size, size) in [(-1, 256), (0, 256), (4, 256), (7, 256), (8, 8)] {
        assert_eq!(stack(8, Component { memory_size, ..Component::default() }).rams[0].len(), size);
    }
}

#[test]
fn a_dram_answers_after_its_pipeline() {
    let mut ram = stack(8, Component { settings: vec![1, 2], ..Component::default() });
    ram.rams[0][..3].copy_from_slice(&[10, 11, 12]);
    let seen = [[1, 0, 1], [0, 0, 0], [1, 0, 2], [0; 3], [0; 3]]
        .map(|pins| (ram.tick(&pins)[0], ram.is_z(0)));
    assert_eq!(seen, [(0, true), (0, true), (11, false), (0, true), (12, false)]);
    let mut fast = stack(8, Component { settings: vec![256, 2], ..Component::default() });
    assert_eq!(fast.tick(&[1, 1, 0, 9]), [0, 9]);
}

#[test]
fn a_port_with_no_ram_does_nothing() {
    let mut computer = bench(&[], |b, [enable]| {
        b.add(Component::new(ComponentKind::STORE_PORT, 8), &[]);
        b.add(Component::new(ComponentKind::LOAD_PORT, 8), &[enable]);
        b.add(Component::new(ComponentKind::LOAD_PORT, 8), &[enable])
    });
    computer.tick(&[1]);
    assert!(computer.is_z(0));
    assert_eq!(choices(&computer.netlist), []);
}
