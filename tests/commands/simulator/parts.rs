//! `simulator level` and `simulator diagnose` on parts, custom components and with `--like`.

use std::fs;

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Circuit, Component, ComponentKind as Kind, Link};
use symphony_judge::campaign::{Level, Random};

use crate::Folder;

/// A level's board. `wire` takes the pins of its inputs and gives those of its outputs, both in the
/// order of the locked components.
pub fn solution(level: &str, wire: impl FnOnce(&mut Builder, &[Signal]) -> Vec<Signal>) -> Circuit {
    let (mut builder, locked) = (Builder::new(), Level::find(level).unwrap().locked());
    let (inputs, others): (Vec<_>, Vec<_>) =
        locked.into_iter().partition(|it| !it.kind.outputs().is_empty());
    let pins: Vec<Signal> = inputs.into_iter().flat_map(|it| builder.add(it, &[])).collect();
    let mut results = wire(&mut builder, &pins).into_iter();
    for output in others {
        let pins: Vec<Signal> = results.by_ref().take(output.kind.inputs().len()).collect();
        builder.add(output, &pins);
    }
    let mut circuit = builder.finish();
    circuit.components.iter_mut().filter(|it| !it.locked).for_each(|it| it.id += 100);
    circuit
}

/// A custom component with inputs and outputs of these labels.
pub fn component(
    inputs: &[(&str, u8)],
    outputs: &[&str],
    wire: impl FnOnce(&mut Builder, &[Signal]) -> Vec<Signal>,
) -> Circuit {
    let mut builder = Builder::custom(77);
    let pins: Vec<Signal> =
        inputs.iter().map(|&(label, width)| builder.input(label, width)).collect();
    for (label, signal) in outputs.iter().zip(wire(&mut builder, &pins)) {
        builder.output(label, 8, signal);
    }
    builder.finish()
}

/// A folder with a subfolder of each name.
pub fn folder(circuits: &[(&str, Circuit)]) -> Folder {
    let folder = Folder::with(&[]);
    for (name, circuit) in circuits {
        fs::create_dir_all(folder.0.path().join(name)).unwrap();
        folder.write(&format!("{name}/circuit.data"), circuit.to_bytes());
    }
    folder
}

pub fn gate(level: &str, kind: Kind, width: u8) -> Circuit {
    solution(level, |board, pins| vec![board.gate(kind, width, pins)])
}

fn adder(labels: [&str; 3], width: u8, adder_width: u8) -> Circuit {
    let [a, b, carry] = labels;
    component(&[(a, width), (b, width), (carry, 1)], &["Output", "Carry out"], |board, pins| {
        board.add(Component::new(Kind::ADD, adder_width), pins)
    })
}

#[test]
fn a_small_level_shows_its_truth_table_with_the_wrong_rows_marked() {
    let folder = folder(&[("xor_gate/a", gate("xor_gate", Kind::OR, 1))]);
    let table = "  Input 0  Input 1  Output
        0        0       0
        1        0       1
        0        1       1
>       1        1       1  Output should be 0
";
    let symptom = "For Input 0 = 1 and Input 1 = 1, Output is 1; it should be 0.";
    folder.run("level --circuit xor_gate/a").failure(&[symptom, table]);
    let repair = "With an XOR in its place, every check passes. It is then proved right.";
    folder.run("diagnose xor_gate/a -o r.html").failure(&[symptom, table, repair]);
    let page = String::from_utf8(folder.read("r.html")).unwrap();
    assert!(page.contains(symptom) && page.contains("Output should be 0</mark>"));
    let json = folder.run("diagnose xor_gate/a --json").json();
    assert_eq!(json["findings"][0]["table"]["rows"][3]["wrong"], true);
    assert_eq!((&json["suspects"][0]["kind"], &json["proved"]), (&"OR".into(), &false.into()));
    let right = folder.run("diagnose xor_gate/a --level or_gate --json").success().json();
    assert_eq!(right["proved"], true);
}

#[test]
fn a_missing_wire_is_shown_with_the_plainest_input() {
    let circuit =
        solution("byte_adder", |board, pins| board.add(Component::new(Kind::ADD, 8), &pins[1..]));
    folder(&[("byte_adder/a", circuit)]).run("diagnose byte_adder/a").failure(&[
        "For A = 0, B = 0 and Carry in = 1, Output is 0; it should be 1.",
        "Likely cause: the input \"carry in\" of the Add",
        "It is then proved right",
    ]);
}

#[test]
fn z_counts_as_0_only_where_the_level_lets_it() {
    let switched = |port: usize| {
        solution("byte_adder", |board, pins| {
            let mut sum = board.add(Component::new(Kind::ADD, 8), &[pins[1], pins[2], pins[0]]);
            let zero = board.constant(8, 0);
            let is_set = board.gate(Kind::LESS_UNSIGNED, 8, &[zero, sum[port]]);
            sum[port] = board.gate(Kind::SWITCH, 8, &[is_set, sum[port]]);
            sum
        })
    };
    let bus = solution("the_bus", |board, pins| vec![board.gate(Kind::MUX, 8, &pins[..3]); 2]);
    let folder = folder(&[
        ("byte_adder/sum", switched(0)),
        ("byte_adder/carry", switched(1)),
        ("the_bus/a", bus),
    ]);
    folder.run("level --circuit byte_adder/sum").failure(&["Output is Z; it should be 0."]);
    assert_eq!(
        folder.run("level --circuit byte_adder/carry --json").success().json()["ticks"],
        131_072
    );
    folder.run("level --circuit the_bus/a").failure(&["it should be Z."]);
}

#[test]
fn no_input_that_the_level_does_not_give_is_held_against_a_circuit() {
    // A rotation doubles only the numbers below 128.
    let doubler = solution("double_number", |board, pins| {
        let one = board.constant(8, 1);
        vec![board.gate(Kind::ROTATE_LEFT, 8, &[pins[0], one])]
    });
    // The game's 13 ticks never keep a 1 for three ticks.
    let forgetful = solution("saving_gracefully", |board, pins| {
        let mut delayed = |signal| board.gate(Kind::BIT_DELAY, 1, &[signal]);
        let once = delayed(pins[0]);
        let twice = delayed(once);
        let thrice = delayed(twice);
        let is_fresh = board.gate(Kind::OR_3, 1, &[once, twice, thrice]);
        let stored = board.gate(Kind::BIT_REGISTER, 1, pins);
        vec![board.gate(Kind::AND, 1, &[is_fresh, stored])]
    });
    let folder = folder(&[("double_number/a", doubler), ("saving_gracefully/a", forgetful)]);
    for command in ["level --circuit", "diagnose"] {
        assert!(
            !folder.run(&format!("{command} double_number/a")).success().stdout.contains("Note")
        );
    }
    let said = folder.run("level --circuit saving_gracefully/a").success().stdout;
    assert!(said.contains("not always right"), "{said}");
    folder.run("diagnose saving_gracefully/a").failure(&["wins the level all the same"]);
}

#[test]
fn a_limit_on_components_loses_the_level_and_binds_the_repairs() {
    let parity = |last: Kind, has_spare: bool| {
        solution("odd_number_of_signals", |board, pins| {
            let halves = [&pins[..2], &pins[2..]].map(|half| board.gate(Kind::XOR, 1, half));
            has_spare.then(|| board.gate(Kind::ON, 1, &[]));
            vec![board.gate(last, 1, &halves)]
        })
    };
    let folder =
        folder(&[("four", parity(Kind::XOR, true)), ("inverted", parity(Kind::XNOR, false))]);
    for command in ["level --circuit", "diagnose"] {
        let command = format!("{command} four --level odd_number_of_signals");
        folder.run(&command).failure(&["has 4 components; the level allows at most 3"]);
    }
    let said = folder
        .run("diagnose inverted --level odd_number_of_signals")
        .failure(&["an XOR in its place"]);
    assert!(!said.stdout.contains("a NOT before"), "{said:?}");
}

#[test]
fn a_part_with_memory_is_shown_tick_by_tick() {
    let narrow = gate("counter", Kind::COUNTER, 4);
    let folder = folder(&[("counter/a", narrow)]);
    folder
        .run("level --circuit counter/a")
        .failure(&["In tick 16,", "Output is 0; it should be 16."]);
    let said =
        ["In tick 1,", "Tick by tick, from a reset", "is 4 bits wide", "With it set to 8 bits"];
    folder.run("diagnose counter/a").failure(&said);
}

#[test]
fn the_probe_of_symphonys_counter_must_show_the_count() {
    let counter = |is_linked: bool| {
        let mut circuit = solution("symphony_counter_1", |board, pins| {
            let (on, four, next) =
                (board.gate(Kind::ON, 1, &[]), board.constant(32, 4), board.signal());
            let count = board.gate(Kind::REGISTER, 32, &[on, next]);
            let stepped = board.gate(Kind::ADD, 32, &[count, four]);
            let chosen = board.gate(Kind::MUX, 32, &[pins[0], stepped, pins[1]]);
            board.join(next, chosen);
            vec![count]
        });
        let target = circuit.components.iter().find(|it| it.kind == Kind::REGISTER).unwrap().id;
        let links = Vec::from_iter(is_linked.then(|| Link { target, ..Link::default() }));
        circuit.components.last_mut().unwrap().links = links;
        circuit
    };
    let folder = folder(&[("linked", counter(true)), ("unlinked", counter(false))]);
    folder.run("level --circuit linked --level symphony_counter_1").success();
    folder
        .run("level --circuit unlinked --level symphony_counter_1")
        .failure(&["linked to no memory"]);
}

#[test]
fn short_circuits_and_loops_lose() {
    let shorted = solution("or_gate", |board, pins| {
        board.join(pins[0], pins[1]);
        vec![pins[0]]
    });
    let looped = solution("or_gate", |board, pins| {
        let back = board.signal();
        let result = board.gate(Kind::OR, 1, &[pins[0], back]);
        board.join(back, result);
        vec![result]
    });
    let folder = folder(&[
        ("or_gate/short", shorted),
        ("or_gate/loop", looped),
        ("or_gate/right", gate("or_gate", Kind::OR, 1)),
    ]);
    for command in ["level --circuit", "diagnose"] {
        folder.run(&format!("{command} or_gate/short")).failure(&["there is a short circuit"]);
        folder.run(&format!("{command} or_gate/loop")).failure(&["circular dependency"]);
    }
    let said = folder.run("diagnose or_gate/right --like or_gate/short").success().stdout;
    assert!(said.contains("The other circuit has a short circuit"), "{said}");
    folder.run("diagnose or_gate/loop").failure(&["Likely cause", "It is then proved right"]);
}

#[test]
fn an_older_save_is_judged_if_its_pins_can_be_matched_and_is_else_not_failed() {
    let old = |inputs: usize, kind: Kind| {
        let mut board = Builder::new();
        let pins: Vec<Signal> =
            (0..inputs).map(|_| board.gate(Kind::LEVEL_INPUT_1, 1, &[])).collect();
        let result = board.gate(kind, 1, &pins);
        board.add(Component::new(Kind::LEVEL_OUTPUT_1, 1), &[result]);
        board.finish()
    };
    let folder =
        folder(&[("and_gate_3/three", old(3, Kind::AND_3)), ("and_gate_3/two", old(2, Kind::AND))]);
    assert!(folder.run("level --circuit and_gate_3/three").success().stdout.contains("older game"));
    assert_eq!(folder.run("level --circuit and_gate_3/two --json").json()["verdict"], "not_judged");
    folder.run("diagnose and_gate_3/two").failure(&["cannot judge", "older game"]);
}

#[test]
fn a_custom_component_is_judged_as_a_level_at_its_own_width() {
    let folder = folder(&[
        ("right", adder(["x", "y", "c"], 32, 32)),
        ("narrow", adder(["A", "B", "Carry in"], 32, 16)),
    ]);
    let said = folder.run("level --circuit right --level byte_adder").success().stdout;
    assert!(said.contains("own width of 32 bits") && said.contains("\"c\" for Carry in"), "{said}");
    assert_eq!(
        folder.run("diagnose right --level byte_adder --json").success().json()["proved"],
        true
    );
    folder
        .run("diagnose narrow --level byte_adder")
        .failure(&["is 16 bits wide", "set to 32 bits"]);
    folder
        .run("diagnose right --level symphony_decoder")
        .failure(&["cannot judge", "Instruction (32 bits)"]);
}

#[test]
fn one_circuit_is_judged_against_another() {
    let (labels, hostile) = (["A", "B", "C"], ["<b>\x1b[2J", "B", "C"]);
    let folder = folder(&[
        ("slow", adder(labels, 4, 4)),
        ("fast", adder(["b", "a", "in"], 4, 4)),
        ("wide", adder(hostile, 24, 24)),
        ("wrong", adder(hostile, 24, 16)),
    ]);
    let said = folder.run("diagnose fast --like slow").success().stdout;
    assert!(said.contains("Proved right: the same outputs, for every input."), "{said}");
    assert_eq!(folder.run("diagnose fast --like slow --json").json()["proved"], true);
    assert!(folder.run("diagnose wide --like wide").success().stdout.starts_with("Proved right"));
    let said =
        folder.run("diagnose wrong --like wide -o r.html").failure(&["set to 24 bits"]).stdout;
    let page = String::from_utf8(folder.read("r.html")).unwrap();
    assert!(!said.contains('\x1b') && !page.contains('\x1b') && !page.contains("<b>\\u"));
    folder.run("diagnose slow --like example").failure(&["cannot compare"]);
}

/// Components of every kind that has no memory, wired at random, some of them onto one bus.
fn random_circuit(seed: u64, has_memory: bool) -> Circuit {
    use symphony_circuit::Op::*;
    let computes = |kind: &Kind| {
        matches!(kind.op(), Some(Unary(_) | Binary(_) | Add | Switch | Mux | Decode | Split | Join))
    };
    let (kinds, mut random) =
        (Vec::from_iter(Kind::ALL.iter().copied().filter(computes)), Random::new(seed));
    let mut below = |limit: usize| (random.below(u64::MAX) >> 32) as usize % limit;
    let labels = Vec::from_iter((0..31).map(|it| it.to_string()));
    component(
        &[("A", 5), ("B", 3)],
        &Vec::from_iter(labels.iter().map(|it| &**it)),
        |board, pins| {
            let (mut nets, mut results) = (pins.to_vec(), Vec::new());
            for _ in 0..30 {
                let kind = kinds[below(kinds.len())];
                let inputs = Vec::from_iter(kind.inputs().iter().map(|_| nets[below(nets.len())]));
                let outputs = board.add(Component::new(kind, 8), &inputs);
                let result = outputs[below(outputs.len())];
                nets.push(board.field(result, below(5) as i8 - 2, below(8) as u8 + 1));
                results.push(result);
            }
            let mut switch =
                || board.gate(Kind::SWITCH, 2, &[(); 2].map(|()| nets[below(nets.len())]));
            let [bus, other] = [switch(), switch()];
            board.join(bus, other);
            has_memory.then(|| board.gate(Kind::BIT_DELAY, 1, &[]));
            results.into_iter().chain([bus]).collect()
        },
    )
}

/// A circuit with a delay line runs tick by tick, and one without runs many inputs at once.
#[test]
fn an_idle_delay_line_changes_nothing_in_a_random_circuit() {
    for seed in 0..4 {
        let folder =
            folder(&[("a", random_circuit(seed, false)), ("b", random_circuit(seed, true))]);
        let command = if seed % 2 == 0 { "diagnose a --like b" } else { "diagnose b --like a" };
        assert!(!folder.run(command).success().stdout.contains("at Z"), "{seed}");
    }
}
