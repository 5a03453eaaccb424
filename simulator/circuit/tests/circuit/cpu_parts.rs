//! Finding a CPU's parts.

use symphony_circuit::{
    Circuit, Component, ComponentKind, CpuParts, Foundry, InitialData, Netlist, example,
};

use crate::bench;

/// The parts found, by the labels that they have; then again with every clue but the shape gone.
pub fn found_with_and_without_labels((mut circuit, foundry): (Circuit, Foundry)) {
    let netlist = Netlist::new(&circuit, &foundry).unwrap();
    let found = CpuParts::find(&netlist).unwrap();
    let label = |part: usize| netlist.component(netlist.parts()[part].origin).label.as_str();
    let rams = [Some(found.program), found.registers, found.persistent];
    let labels = rams.map(|ram| label(netlist.rams()[ram.unwrap()].part));
    assert_eq!(labels, ["Main Memory", "Register File", "Persistent Memory"]);
    assert_eq!(label(found.fetch.unwrap()), "Instruction");
    for (component, id) in circuit.components.iter_mut().zip(1..) {
        (component.id, component.label, component.initial_data) =
            (id, String::new(), InitialData::Zeros);
    }
    // No shape makes a RAM persistent.
    let by_shape = CpuParts { persistent: None, ..found };
    assert_eq!(CpuParts::find(&Netlist::new(&circuit, &foundry).unwrap()), Ok(by_shape));
}

#[test]
fn a_symphonys_parts_are_found() {
    found_with_and_without_labels(example::symphony());
    found_with_and_without_labels(example::gate_symphony());
}

#[test]
fn rams_that_look_alike_are_listed() {
    let cpu = |second| {
        let computer = bench(&[], |b, [on]| {
            let pc = b.gate(ComponentKind::COUNTER, 8, &[]);
            let rom = |initial_data| {
                let port = (Component::new(ComponentKind::LOAD_PORT, 8), vec![on, pc]);
                b.ram(Component { initial_data, ..Component::new(ComponentKind::RAM, 8) }, &[port])
                    [0]
            };
            [InitialData::File, second].map(rom).into()
        });
        computer.netlist
    };
    assert_eq!(CpuParts::find(&cpu(InitialData::Assembler)).unwrap().program, 1);
    assert_eq!(CpuParts::find(&cpu(InitialData::Zeros)).unwrap().program, 0);
    let netlist = cpu(InitialData::File);
    let unclear = CpuParts::find(&netlist).unwrap_err();
    assert_eq!(
        (unclear.to_string().matches("the RAM at").count(), unclear.candidates),
        (2, vec![0, 1])
    );
    let chosen = CpuParts::with_program(&netlist, 1);
    assert_eq!((chosen.fetch, chosen.registers), (Some(netlist.rams()[1].ports[0]), None));
    assert_eq!(CpuParts::find(&bench(&[], |_, []| vec![]).netlist).unwrap_err().candidates, []);
}
