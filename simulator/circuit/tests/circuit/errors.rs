//! Circuits that cannot be run.

use symphony_circuit::build::Builder;
use symphony_circuit::{Circuit, Component, Error, Foundry, Kind, Netlist, Point, Problem, limits};

use crate::foundry;

fn circuit(id: i64, components: impl IntoIterator<Item = Component>) -> Circuit {
    let mut circuit =
        Circuit { components: components.into_iter().collect(), ..Circuit::default() };
    circuit.header.id = id;
    circuit
}

fn uses(custom_id: i64) -> Component {
    Component { custom_id, ..Component::new(Kind::CUSTOM, 1) }
}

fn error(foundry: &Foundry) -> Error {
    Netlist::new(&circuit(0, [uses(1)]), foundry).unwrap_err()
}

#[test]
fn a_message_names_the_component_its_circuit_and_its_position() {
    let ram = |memory_size| Component { memory_size, ..Component::new(Kind::RAM, 8) };
    let cases = [
        (uses(5), "Custom component", "is missing: no circuit in the foundry has its id, 5"),
        (Component::new(Kind::STATIC_VALUE, 8), "Static value", "has size pins"),
        (Component::new(Kind(66), 8), "unknown component", "is of kind 66, which the game no"),
        (Component::new(Kind(200), 8), "unknown component", "is of kind 200, from a newer game"),
        (Component::new(Kind::ADD, 65), "Add", "is 65 bits wide"),
        (Component { kind: Kind::COUNTER, ..Component::default() }, "Counter", "has an automatic"),
        (ram(-1), "RAM", "takes the circuit past the limit of 1073741824 bytes"),
    ];
    for (component, kind, problem) in cases {
        let component =
            Component { position: Point::new(12, -4), ..component.labelled("a\x1b[2J\n") };
        let message = error(&foundry(&[&circuit(1, [component])])).to_string();
        let place =
            format!(r#"the {kind} "a\u{{1b}}[2J\n" at (12, -4) in your component "part 1""#);
        assert!(message.starts_with(&format!("{place} {problem}")), "{message}");
    }
}

#[test]
fn a_loop_is_given_whole_in_the_signals_order() {
    let mut b = Builder::new();
    let (back, off) = (b.signal(), b.gate(Kind::OFF, 1, &[]));
    let first = b.gate(Kind::BIT_SWITCH, 1, &[off, back]);
    b.gate(Kind::XOR, 1, &[first]);
    let second = b.gate(Kind::NOT, 1, &[first]);
    let third = b.gate(Kind::OR, 1, &[off, second]);
    b.join(back, third);
    let error = Netlist::new(&b.finish(), &Foundry::new()).unwrap_err();
    let kinds: Vec<Kind> = error.places.iter().map(|place| place.kind).collect();
    assert_eq!(
        (error.problem, kinds),
        (Problem::Loop, vec![Kind::NOT, Kind::OR, Kind::BIT_SWITCH])
    );
}

#[test]
fn a_port_may_feed_a_load_above_it_but_not_a_store() {
    for (above, is_loop) in [(Kind::LOAD_PORT, false), (Kind::STORE_PORT, true)] {
        let mut b = Builder::new();
        let back = b.signal();
        let ports =
            [(Component::new(above, 8), vec![back]), (Component::new(Kind::LOAD_PORT, 8), vec![])];
        let loaded = b.ram(Component::new(Kind::RAM, 8), &ports).pop().unwrap();
        b.join(back, loaded);
        assert_eq!(Netlist::new(&b.finish(), &Foundry::new()).is_err(), is_loop);
    }
}

#[test]
fn a_custom_component_that_cannot_be_used_is_named() {
    let each_other = foundry(&[&circuit(1, [uses(2)]), &circuit(2, [uses(1)])]);
    assert_eq!(error(&each_other).problem, Problem::ContainsItself("part 1".to_owned()));
    let itself = foundry(&[&circuit(1, [uses(1)])]);
    assert!(Netlist::new(&circuit(0, [uses(1)]), &itself).is_ok(), "the game drops it");
    let pins = [Kind::INPUT, Kind::OUTPUT].map(|kind| Component::new(kind, 1));
    assert_eq!(error(&foundry(&[&circuit(1, pins)])).problem, Problem::PinsCollide);

    let mut damaged = Foundry::new();
    damaged.add_file("Torn", vec![16, 9]);
    assert!(error(&damaged).to_string().ends_with("it may be \"Torn\", which cannot be read"));
    damaged.add_file("Short", vec![16, 8, 7 << 2, 1, 0, 0, 0, 0, 0, 0, 0]);
    let message = error(&damaged).to_string();
    assert!(message.ends_with("\"Short\", which cannot be read: it is damaged: it ends too soon"));
}

#[test]
fn nesting_is_refused_past_its_limits() {
    let nest = |depth: usize, copies: usize| {
        let level =
            |id: i64| circuit(id, vec![uses(id + 1); if id < depth as i64 { copies } else { 0 }]);
        let levels: Vec<Circuit> = (1..=depth as i64).map(level).collect();
        let netlist =
            Netlist::new(&circuit(0, [uses(1)]), &foundry(&levels.iter().collect::<Vec<_>>()));
        netlist.err().map(|error| match error.problem {
            Problem::TooLarge { limit, .. } => limit as usize,
            problem => panic!("{problem:?}"),
        })
    };
    assert_eq!(nest(limits::DEPTH, 1), None);
    assert_eq!(nest(limits::DEPTH + 1, 1), Some(limits::DEPTH));
    assert_eq!(nest(limits::DEPTH, 10), Some(limits::COMPONENTS));
}
