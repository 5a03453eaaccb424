//! `simulator diagnose` proves a circuit right, finds the one input that is wrong, or says what it
//! could not prove.

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Circuit, ComponentKind as Kind};

use crate::Folder;
use crate::parts::{component, folder, solution};
use crate::stages::sample;

/// What a diagnosis that passes says, and whether its JSON has `proved`.
fn passing(folder: &Folder, arguments: &str) -> (String, bool) {
    let json = folder.run(&format!("diagnose {arguments} --json")).success().json();
    (folder.run(&format!("diagnose {arguments}")).success().stdout, json["proved"] == true)
}

fn is(board: &mut Builder, word: Signal, value: u64) -> Signal {
    let value = board.constant(32, value);
    board.gate(Kind::EQUAL, 32, &[word, value])
}

#[test]
fn a_cpu_is_proved_whatever_its_registers_are_made_of() {
    let proved = "Proved right: all 60 forms of instruction, for every operand and state.\n";
    assert_eq!(passing(&Folder::with(&[]), "example"), (proved.to_owned(), true));
    for name in [
        "unusual/register-components",
        "unusual/zr-masked-on-read",
        "speed/counter-in-bytes",
        "speed/counter-in-bits",
    ] {
        let said = sample(name).run("diagnose CPU --save-folder .").success().stdout;
        assert!(said.starts_with(proved), "{name}: {said}");
    }
}

#[test]
fn a_pipeline_is_not() {
    let (said, is_proved) = passing(&sample("unusual/two-stages"), "CPU --save-folder .");
    assert!(said.contains("not proved for every input: a proof needs a CPU that takes one tick"));
    assert!(said.starts_with("Every check passes") && !is_proved, "{said}");
}

#[test]
fn a_comparator_that_wins_its_level_is_still_wrong_for_one_pair() {
    let comparator = solution("symphony_cmp", |board, pins| {
        let tests = [Kind::EQUAL, Kind::LESS_UNSIGNED, Kind::LESS_SIGNED];
        let mut flags = tests.map(|kind| board.gate(kind, 32, pins));
        let halves = [is(board, pins[0], 0xCAFE_F00D), is(board, pins[1], 0x1234_5678)];
        let needle = board.gate(Kind::AND, 1, &halves);
        flags[1] = board.gate(Kind::OR, 1, &[flags[1], needle]);
        vec![board.gate(Kind::BIT_MAKER_4, 4, &flags)]
    });
    let folder = folder(&[("symphony_cmp/a", comparator)]);
    assert!(!folder.run("level --circuit symphony_cmp/a").success().stdout.contains("Note"));
    folder.run("diagnose symphony_cmp/a").failure(&[
        "0xCAFEF00D",
        "0x12345678, Result is 6; it should be 4.",
        "It is then proved right.",
        "wins the level all the same",
    ]);
}

#[test]
fn z_and_a_short_circuit_are_found_for_one_input() {
    let not = |is_shorted: bool| {
        component(&[("Input", 32)], &["Output"], |board, pins| {
            let (needle, result) =
                (is(board, pins[0], 0x7654_3210), board.gate(Kind::WORD_NOT, 32, pins));
            let enable = board.gate(if is_shorted { Kind::OR } else { Kind::NOR }, 1, &[needle; 2]);
            let switched =
                board.gate(Kind::SWITCH, 32, &[enable, if is_shorted { pins[0] } else { result }]);
            is_shorted.then(|| board.join(switched, result));
            vec![switched]
        })
    };
    let folder = folder(&[("z", not(false)), ("short", not(true))]);
    for (name, wrong) in [("z", "Output is Z"), ("short", "there is a short circuit")] {
        let said = format!("For Input = 0x76543210, {wrong}");
        folder.run(&format!("diagnose {name} --level byte_not")).failure(&[&said]);
    }
}

/// It adds B shifted for each bit of A, from the highest down.
fn multiplier(width: u8) -> Circuit {
    component(&[("A", width), ("B", width)], &["Result"], |board, pins| {
        let mut product = board.signal();
        for place in (0..width as i8).rev() {
            let inputs = [board.field(pins[0], place, 1), board.field(pins[1], -place, width)];
            let row = board.gate(Kind::SWITCH, width, &inputs);
            product = board.gate(Kind::ADD, width, &[product, row]);
        }
        vec![product]
    })
}

#[test]
fn a_multiplier_of_adders_is_proved_only_if_every_input_can_be_tried() {
    let folder = folder(&[("narrow", multiplier(11)), ("wide", multiplier(32))]);
    assert!(passing(&folder, "narrow --level multiply").1);
    let said = folder.run("diagnose wide --level multiply").success().stdout;
    assert!(said.starts_with("Every check passes") && said.contains("reached its limit"), "{said}");
}

#[test]
fn memory_is_proved_for_ever_or_for_so_many_ticks() {
    let register = |wire: &dyn Fn(&mut Builder, &[Signal]) -> Signal| {
        component(&[("Save", 1), ("Input", 32)], &["Output"], |board, pins| vec![wire(board, pins)])
    };
    // It keeps its inputs, and chooses a tick later.
    let late = register(&|board, pins| {
        let output = board.signal();
        let kept = [pins[0], output, pins[1]].map(|it| board.gate(Kind::DELAY, 32, &[it]));
        let chosen = board.gate(Kind::MUX, 32, &kept);
        board.join(output, chosen);
        output
    });
    let picky = register(&|board, pins| {
        let needle = is(board, pins[1], 0xFEED_BEEF);
        let saves = board.gate(Kind::LESS_UNSIGNED, 1, &[needle, pins[0]]);
        board.gate(Kind::REGISTER, 32, &[saves, pins[1]])
    });
    let ageing = register(&|board, pins| {
        let (age, held) =
            (board.gate(Kind::COUNTER, 32, &[]), board.gate(Kind::REGISTER, 32, pins));
        let is_old = board.field(age, 31, 1);
        board.gate(Kind::WORD_XOR, 32, &[held, is_old])
    });
    let folder = folder(&[("late", late), ("picky", picky), ("ageing", ageing)]);
    let (said, is_proved) = passing(&folder, "late --level saving_bytes");
    assert!(said.starts_with("Proved right: for every series of inputs") && is_proved, "{said}");
    let (said, is_proved) = passing(&folder, "ageing --level saving_bytes");
    assert!(said.contains("proved right only for 64 ticks from a reset") && !is_proved, "{said}");
    folder
        .run("diagnose picky --level saving_bytes")
        .failure(&["In tick 1,", "should be 0xFEEDBEEF"]);
}
