//! Wires, buses and custom components.

use symphony_circuit::build::Builder;
use symphony_circuit::{
    Choice, Circuit, Component, ComponentKind, Foundry, Netlist, Point, Stop, Wire,
};

use crate::{Computer, bench, choices, foundry};

fn at(kind: ComponentKind, x: i16, y: i16, rotation: u8) -> Component {
    Component { position: Point::new(x, y), rotation, ..Component::new(kind, 1) }
}

fn wire(points: &[(i16, i16)]) -> Wire {
    Wire { points: points.iter().map(|&(x, y)| Point::new(x, y)).collect(), ..Wire::default() }
}

/// What a level output with its pin at (9, 0) gets, and the choices made.
fn reaches(source: Component, wires: &[Wire], customs: &[&Circuit]) -> (u64, Vec<Choice>) {
    let components = vec![source, at(ComponentKind::LEVEL_OUTPUT_1, 10, 0, 0)];
    let circuit = Circuit { components, wires: wires.to_vec(), ..Circuit::default() };
    let mut computer = Computer::new(&(circuit, foundry(customs)));
    let mut choices = choices(&computer.netlist);
    choices.dedup();
    (computer.tick(&[])[0], choices)
}

#[test]
fn only_the_ends_of_wires_connect() {
    let on = || at(ComponentKind::ON, 0, 0, 0);
    let chain = [wire(&[(1, 0), (3, 2)]), wire(&[(9, 0), (9, 2), (3, 2)])];
    assert_eq!(reaches(on(), &chain, &[]), (1, vec![]));
    assert_eq!(reaches(on(), &[wire(&[(1, 0), (12, 0)])], &[]), (0, vec![]));
    let tee = [wire(&[(1, 0), (5, 0)]), wire(&[(9, 0), (9, 4), (2, -3)])];
    assert_eq!(reaches(on(), &tee, &[]), (0, vec![]));
    assert_eq!(reaches(at(ComponentKind::ON, 8, 0, 0), &[], &[]), (0, vec![]));
    assert_eq!(
        reaches(at(ComponentKind::ON, 8, 0, 0), &[wire(&[(9, 0), (9, 3)])], &[]),
        (1, vec![])
    );
}

#[test]
fn pins_turn_with_their_component() {
    let mut custom = Circuit::default();
    custom.header.id = 7;
    // The output at (9, -8) gives a pin at (2, -1).
    custom.components = vec![at(ComponentKind::ON, 0, -8, 0), at(ComponentKind::OUTPUT, 9, -8, 0)];
    custom.wires = vec![wire(&[(1, -8), (6, -8)])];
    for (rotation, pin) in (0..).zip([(2, -1), (1, 2), (-2, 1), (-1, -2)]) {
        let instance = Component { custom_id: 7, ..at(ComponentKind::CUSTOM, 0, 0, rotation) };
        assert_eq!(reaches(instance, &[wire(&[pin, (9, 0)])], &[&custom]).0, 1, "{rotation}");
    }
}

fn switch() -> Circuit {
    let mut b = Builder::custom(1);
    let inputs = [b.input("Enable", 1), b.input("Value", 8)];
    let switched = b.gate(ComponentKind::SWITCH, 16, &inputs);
    b.last().label = "gate".to_owned();
    b.output("Result", 1, switched);
    b.finish()
}

fn bus() -> Computer {
    let switch = switch();
    bench::<4>(&[&switch], |b, pins| {
        let [first, second] = [&pins[..2], &pins[2..]].map(|pins| b.instance(&switch, pins)[0]);
        b.join(first, second);
        vec![first]
    })
}

#[test]
fn an_input_cuts_its_value_and_an_output_is_only_a_joint() {
    let mut bus = bus();
    assert_eq!((bus.tick(&[0, 5, 1, 0x1FE]), bus.is_z(0)), (vec![0xFE], false));
    assert_eq!((bus.tick(&[0, 5, 0, 6]), bus.is_z(0)), (vec![0], true));
    assert_eq!(bus.tick(&[1, 5, 1, 5]), [5]);
    let net = bus.netlist.level_outputs()[0].net;
    let mut instances: Vec<_> = bus.netlist.wires(net).map(|(instance, _)| instance).collect();
    instances.dedup();
    assert_eq!(instances, [0, 1, 2]);
}

#[test]
fn drivers_that_differ_stop_the_run_before_the_tick() {
    let mut bus = bus();
    bus.tick(&[]);
    bus.desk.pins = vec![1, 5, 1, 0];
    let Some(Stop::ShortCircuit(short)) = bus.step() else { panic!("no short circuit") };
    let place = format!(
        "the Switch \"gate\" at {} in your component \"part 1\"",
        switch().components[2].position
    );
    let message = short.describe(&bus.netlist);
    assert!(message.starts_with(&format!("short circuit in tick 1: {place}")), "{message}");
    assert!(message.contains("drives 0x5") && message.contains("drives 0x0"), "{message}");
    assert_eq!(bus.state.tick, 1);
}

#[test]
fn an_instance_has_its_own_state_and_may_feed_itself() {
    let mut b = Builder::custom(1);
    let [save, value, other] = [1, 8, 8].map(|width| b.input("", width));
    let stored = b.gate(ComponentKind::REGISTER, 8, &[save, value]);
    let register = b.last().id;
    let next = b.gate(ComponentKind::INCREMENT, 8, &[other]);
    [stored, next].into_iter().for_each(|signal| b.output("", 8, signal));
    let custom = b.finish();
    let mut computer = bench::<2>(&[&custom], |b, saves| {
        let counters = saves.map(|save| {
            let back = [b.signal(), b.signal()];
            let outputs = b.instance(&custom, &[save, back[1], back[0]]);
            (0..2).for_each(|n| b.join(back[n], outputs[n]));
            outputs[0]
        });
        // Only static values can be set.
        b.last().static_values = vec![(register, 2)];
        counters.into()
    });
    (0..5).for_each(|_| _ = computer.tick(&[1, 1]));
    computer.tick(&[1, 0]);
    assert_eq!(computer.tick(&[]), [6, 5]);
}

#[test]
fn of_files_with_one_id_the_first_by_name_is_used() {
    let custom = |value| {
        let mut b = Builder::custom(1);
        let value = b.constant(8, value);
        b.output("", 8, value);
        b.finish()
    };
    let mut b = Builder::new();
    let value = b.instance(&custom(0), &[])[0];
    b.output("", 8, value);
    let main = b.finish();
    for (copy, expected) in [(1, vec![]), (2, vec![Choice::DuplicateCustom])] {
        let mut foundry = Foundry::new();
        foundry.add_file("b", custom(copy).to_bytes());
        foundry.add_file("a", custom(1).to_bytes());
        foundry.add_file("damaged", vec![16, 200]);
        foundry.add_file("old", vec![6, 0]);
        let mut computer = Computer::of(Netlist::new(&main, &foundry).unwrap());
        assert_eq!((computer.tick(&[]), choices(&computer.netlist)), (vec![1], expected));
    }
}

#[test]
fn a_pin_that_moves_leaves_its_wire_in_a_circuit_that_was_flattened_before() {
    let around = |id, inner: &Circuit| {
        let mut b = Builder::custom(id);
        let value = b.instance(inner, &[])[0];
        b.output("", 8, value);
        b.finish()
    };
    let mut b = Builder::custom(1);
    let value = b.constant(8, 7);
    b.output("", 8, value);
    let mut inner = b.finish();
    let middle = around(2, &inner);
    let (main, mut foundry) = (around(0, &middle), foundry(&[&inner, &middle]));
    let run = |foundry: &Foundry| Computer::of(Netlist::new(&main, foundry).unwrap()).tick(&[]);
    assert_eq!(run(&foundry), [7]);

    let positions = inner.components.iter_mut().map(|it| &mut it.position);
    let points = positions.chain(inner.wires.iter_mut().flat_map(|it| &mut it.points));
    points.for_each(|point| point.y += 800);
    foundry.insert("moved", inner);
    assert_eq!(run(&foundry), [0]);
}

#[test]
fn a_chain_of_200_000_components_is_flattened_and_run() {
    let chain = |id, length, inner: Option<&Circuit>| {
        let mut b = Builder::custom(id);
        let mut value = b.input("", 32);
        b.column(Some(1));
        for _ in 0..length {
            value = match inner {
                Some(inner) => b.instance(inner, &[value])[0],
                None => b.gate(ComponentKind::INCREMENT, 32, &[value]),
            };
        }
        b.output("", 32, value);
        b.finish()
    };
    let small = chain(1, 100, None);
    let large = chain(2, 50, Some(&small));
    let mut computer = Computer::new(&(chain(0, 40, Some(&large)), foundry(&[&small, &large])));
    assert_eq!(computer.tick(&[7]), [200_007]);
}
