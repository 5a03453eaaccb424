//! Circuits that cannot be run.

use symphony_circuit::build::Builder;
use symphony_circuit::{
    Circuit, Component, ComponentKind, Error, Foundry, Netlist, Point, Problem, limits,
};

use crate::foundry;

fn circuit(id: i64, components: impl IntoIterator<Item = Component>) -> Circuit {
    let mut circuit =
        Circuit { components: components.into_iter().collect(), ..Circuit::default() };
    circuit.header.id = id;
    circuit
}

fn uses(custom_id: i64) -> Component {
    Component { custom_id, ..Component::new(ComponentKind::CUSTOM, 1) }
}

fn error(foundry: &Foundry) -> Error {
    Netlist::new(circuit(0, [uses(1)]), foundry).unwrap_err()
}

#[test]
fn a_message_names_the_component_its_circuit_and_its_position() {
    let ram = |memory_size| Component { memory_size, ..Component::new(ComponentKind::RAM, 8) };
    let evaluator =
        Component { text: "{0} + 1".into(), ..Component::new(ComponentKind::STATIC_EVALUATOR, 8) };
    let cases = [
        (uses(5), "Custom component", "is missing: no circuit in the foundry has its id, 5"),
        (evaluator, "Static evaluator", "has the text \"{0} + 1\", which cannot be read"),
        (
            Component::new(ComponentKind(66), 8),
            "unknown component",
            "is of kind 66, which the game no",
        ),
        (
            Component::new(ComponentKind(200), 8),
            "unknown component",
            "is of kind 200, from a newer game",
        ),
        (Component::new(ComponentKind::WORD_AND, 65), "Word AND", "is 65 bits wide"),
        (Component::new(ComponentKind::MAKER_2, 128), "Word maker 2", "is 128 bits wide"),
        (Component::new(ComponentKind::STORE_PORT, 65), "Store port", "is 72 bits wide"),
        (
            Component { kind: ComponentKind::COUNTER, ..Component::default() },
            "Counter",
            "has an automatic",
        ),
        (ram(i64::MAX), "RAM", "takes the circuit past the limit of 1073741824 bytes"),
    ];
    for (component, kind, problem) in cases {
        let component =
            Component { position: Point::new(12, -4), ..component.labelled("a\x1b[2J\n") };
        let message = error(&foundry(&[&circuit(1, [component])])).to_string();
        let place = format!(r#"the {kind} "a\u{{1b}}[2J " at (12, -4) in your component "part 1""#);
        assert!(message.starts_with(&format!("{place} {problem}")), "{message}");
    }
}

#[test]
fn a_loop_is_given_whole_in_the_signals_order() {
    let mut b = Builder::new();
    let (back, off) = (b.signal(), b.gate(ComponentKind::OFF, 1, &[]));
    let first = b.gate(ComponentKind::BIT_SWITCH, 1, &[off, back]);
    b.gate(ComponentKind::XOR, 1, &[first]);
    let second = b.gate(ComponentKind::NOT, 1, &[first]);
    let third = b.gate(ComponentKind::OR, 1, &[off, second]);
    b.join(back, third);
    let error = Netlist::new(b.finish(), &Foundry::new()).unwrap_err();
    let kinds: Vec<ComponentKind> = error.places.iter().map(|place| place.kind).collect();
    assert_eq!(
        (error.problem, kinds),
        (Problem::Loop, vec![ComponentKind::NOT, ComponentKind::OR, ComponentKind::BIT_SWITCH])
    );
}

#[test]
fn a_port_may_feed_a_load_above_it_but_not_a_store() {
    for (above, is_loop) in [(ComponentKind::LOAD_PORT, false), (ComponentKind::STORE_PORT, true)] {
        let mut b = Builder::new();
        let back = b.signal();
        let ports = [
            (Component::new(above, 8), vec![back]),
            (Component::new(ComponentKind::LOAD_PORT, 8), vec![]),
        ];
        let loaded = b.ram(Component::new(ComponentKind::RAM, 8), &ports).pop().unwrap();
        b.join(back, loaded);
        assert_eq!(Netlist::new(b.finish(), &Foundry::new()).is_err(), is_loop);
    }
}

#[test]
fn a_custom_component_that_cannot_be_used_is_named() {
    let each_other = foundry(&[&circuit(1, [uses(2)]), &circuit(2, [uses(1)])]);
    assert_eq!(error(&each_other).problem, Problem::ContainsItself("part 1".to_owned()));
    let itself = foundry(&[&circuit(1, [uses(1)])]);
    assert!(Netlist::new(circuit(0, [uses(1)]), &itself).is_ok(), "the game drops it");
    let pins = [ComponentKind::INPUT, ComponentKind::OUTPUT].map(|kind| Component::new(kind, 1));
    assert_eq!(error(&foundry(&[&circuit(1, pins)])).problem, Problem::PinsCollide);

    let mut damaged = Foundry::new();
    damaged.add_file("Torn", vec![16, 9]);
    assert!(error(&damaged).to_string().contains("it may be \"Torn\", which cannot be read"));
    damaged.add_file("Short", vec![16, 8, 7 << 2, 1, 0, 0, 0, 0, 0, 0, 0]);
    let message = error(&damaged).to_string();
    assert!(message.ends_with("\"Short\", which cannot be read: it is damaged: it ends too soon"));
}

#[test]
fn every_missing_component_is_named_once_and_one_of_game_0_as_that() {
    let mut foundry =
        foundry(&[&circuit(1, [uses(7), uses(2), uses(7), uses(8)]), &circuit(2, [uses(9)])]);
    let old = |version, id: i64| {
        [vec![version], snap::raw::Encoder::new().compress_vec(&id.to_le_bytes()).unwrap()].concat()
    };
    // The old copy of a component that has been converted does no harm.
    for (name, version, id) in [("a", 6, 2), ("Old", 6, 8), ("Older", 5, 9)] {
        foundry.add_file(name, old(version, id));
    }
    let message = error(&foundry).to_string();
    let lines: Vec<&str> = message.lines().collect();
    let expected = [
        "3 custom components",
        "has its id, 7",
        "\"part 2\" is missing: no circuit in the foundry has its id, 9",
        "is \"Old\", which cannot be read: it was saved by game 0.x (format 6)",
        "it may be \"Older\", which cannot be read: it was saved by game 0.x (format 5)",
    ];
    assert!(
        lines.len() == 5 && lines.iter().zip(expected).all(|(line, part)| line.contains(part)),
        "{message}"
    );
}

#[test]
fn a_concatenation_of_more_than_64_bits_is_refused() {
    let mut b = Builder::new();
    let halves = [b.constant(64, 1), b.constant(8, 1)];
    b.gate(ComponentKind::CONCATENATOR_2, 8, &halves);
    let error = Netlist::new(b.finish(), &Foundry::new()).unwrap_err();
    assert_eq!(
        (error.problem, error.places[0].kind),
        (Problem::BadWidth(72), ComponentKind::CONCATENATOR_2)
    );
}

#[test]
fn nesting_is_refused_past_its_limits() {
    let nest = |depth: usize, copies: usize| {
        let level =
            |id: i64| circuit(id, vec![uses(id + 1); if id < depth as i64 { copies } else { 0 }]);
        let levels: Vec<Circuit> = (1..=depth as i64).map(level).collect();
        let netlist =
            Netlist::new(circuit(0, [uses(1)]), &foundry(&levels.iter().collect::<Vec<_>>()));
        netlist.err().map(|error| match error.problem {
            Problem::TooLarge { limit, .. } => limit as usize,
            problem => panic!("{problem:?}"),
        })
    };
    assert_eq!(nest(limits::DEPTH, 1), None);
    assert_eq!(nest(limits::DEPTH + 1, 1), Some(limits::DEPTH));
    assert_eq!(nest(limits::DEPTH, 10), Some(limits::COMPONENTS));
}
