//! Devices, and how a run stops.

use symphony_circuit::build::Builder;
use symphony_circuit::{Component, ComponentKind, Link, Stop};

use crate::{Computer, bench};

/// With pin 0 on, it reads a key and an input, and sends, shows and stores the input.
fn echo() -> Computer {
    bench(&[], |b, [on, halt]| {
        let count = b.gate(ComponentKind::COUNTER, 8, &[]);
        let keyboard = b.add(Component::new(ComponentKind::KEYBOARD, 1), &[on]);
        b.add(Component::new(ComponentKind::SCREEN, 1), &[on, count, count]);
        b.ram(
            Component::new(ComponentKind::RAM, 8),
            &[(Component::new(ComponentKind::STORE_PORT, 8), vec![on, count, on])],
        );
        let input = b.gate(ComponentKind::SWITCHED_INPUT, 8, &[on]);
        b.add(Component::new(ComponentKind::SWITCHED_OUTPUT, 8), &[on, input]);
        b.add(
            Component { text: "done".to_owned(), ..Component::new(ComponentKind::HALT, 1) },
            &[halt],
        );
        keyboard
    })
}

fn run(computer: &mut Computer, limit: u64) -> Stop {
    let Computer { netlist, state, rams, desk, evaluator } = computer;
    evaluator.run(netlist, state, rams, desk, limit)
}

#[test]
fn a_tick_that_lacks_input_changes_nothing() {
    let mut computer = echo();
    computer.desk.keys.push_back(0x141);
    assert_eq!((run(&mut computer, 9), computer.state.tick), (Stop::Limit, 9));
    computer.desk.pins = vec![1];
    let before = (computer.state.clone(), computer.rams.clone(), computer.desk.clone());
    assert_eq!(run(&mut computer, 99), Stop::NeedsInput);
    assert_eq!((computer.state.clone(), computer.rams.clone(), computer.desk.clone()), before);

    computer.desk.inputs.push_back(0x1FF);
    assert_eq!((run(&mut computer, 99), computer.state.tick), (Stop::Output, 10));
    let desk = &computer.desk;
    assert_eq!((&desk.outputs[..], &desk.settings[..]), (&[0xFF][..], &[(0, 7, 9)][..]));
    assert!(desk.keys.is_empty() && desk.inputs.is_empty() && computer.rams[0][9] == 1);
}

#[test]
fn a_halt_finishes_its_tick() {
    let mut computer = echo();
    (computer.desk.pins, computer.desk.inputs) = (vec![1, 1], [5].into());
    assert!(matches!(run(&mut computer, 9), Stop::Halt { text, .. } if text == "done"));
    assert_eq!((computer.state.tick, computer.desk.outputs), (1, vec![5]));
}

#[test]
fn a_keyboard_shows_an_event_only_as_it_is_read() {
    let mut computer =
        bench(&[], |b, [read]| b.add(Component::new(ComponentKind::KEYBOARD, 1), &[read]));
    computer.desk.keys = [0x141, 0x41].into();
    let seen = [0, 1, 1, 1].map(|read| computer.tick(&[read]));
    assert_eq!(seen, [[1, 0, 0], [1, 1, 0x41], [1, 0, 0x41], [0, 0, 0]]);
}

#[test]
fn a_screen_shows_the_ram_that_its_link_names() {
    let mut b = Builder::custom(1);
    b.add(Component { id: 50, ..Component::new(ComponentKind::RAM, 8) }, &[]);
    let custom = b.finish();
    let computer = bench(&[&custom], |b, []| {
        for id in [60, 61] {
            b.instance(&custom, &[]);
            b.last().id = id;
        }
        b.add(Component { id: 50, ..Component::new(ComponentKind::RAM, 8) }, &[]);
        for (target, inner) in [(50, 0), (61, 50), (0, 0), (99, 0)] {
            let links = vec![Link { target, inner, ..Link::default() }];
            b.add(Component { links, ..Component::new(ComponentKind::SCREEN, 1) }, &[]);
        }
        vec![]
    });
    let rams: Vec<_> = computer.netlist.screens().iter().map(|screen| screen.ram).collect();
    assert_eq!(rams, [Some(2), Some(1), None, None]);
}
