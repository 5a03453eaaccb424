//! What each kind of component computes.

use symphony_circuit::{Choice, Component, ComponentKind, Stop};

use crate::{Computer, bench, choices};

const MAX: u64 = u64::MAX;

fn alone(kind: ComponentKind, width: u8) -> Computer {
    bench::<8>(&[], |b, pins| b.add(Component::new(kind, width), &pins[..kind.inputs().len()]))
}

#[test]
fn each_kind_computes_its_function() {
    #[rustfmt::skip]
    let cases: &[(ComponentKind, u8, &[u64], &[u64])] = &[
        (ComponentKind::OFF, 8, &[], &[0]),
        (ComponentKind::ON, 8, &[], &[1]),
        (ComponentKind::NOT, 8, &[2], &[1]), // a stale width, and only bit 0
        (ComponentKind::AND_3, 1, &[1, 1, 0], &[0]),
        (ComponentKind::AND_3, 1, &[1, 1, 1], &[1]),
        (ComponentKind::OR_3, 1, &[0, 0, 1], &[1]),
        (ComponentKind::XNOR, 1, &[1, 1], &[1]),
        (ComponentKind::WORD_NOT, 64, &[0], &[MAX]),
        (ComponentKind::WORD_AND, 4, &[12, 10], &[8]),
        (ComponentKind::WORD_OR, 4, &[12, 10], &[14]),
        (ComponentKind::WORD_XOR, 4, &[12, 10], &[6]),
        (ComponentKind::WORD_NAND, 4, &[12, 10], &[7]),
        (ComponentKind::WORD_NOR, 4, &[12, 10], &[1]),
        (ComponentKind::WORD_XNOR, 4, &[12, 10], &[9]),
        (ComponentKind::MUX, 8, &[2, 0x105, 6], &[5]),
        (ComponentKind::MUX, 8, &[1, 5, 6], &[6]),
        (ComponentKind::EQUAL, 8, &[0x101, 1], &[1]),
        (ComponentKind::LESS_UNSIGNED, 8, &[0x80, 1], &[0]),
        (ComponentKind::LESS_SIGNED, 8, &[0x80, 1], &[1]),
        (ComponentKind::LESS_SIGNED, 9, &[0x80, 1], &[0]),
        (ComponentKind::LESS_SIGNED, 64, &[MAX, 0], &[1]),
        (ComponentKind::FULL_ADDER, 8, &[1, 0, 1], &[0, 1]),
        (ComponentKind::ADD, 8, &[200, 100, 1], &[45, 1]),
        (ComponentKind::ADD, 64, &[MAX, MAX, 1], &[MAX, 1]),
        (ComponentKind::NEGATE, 8, &[1], &[255]),
        (ComponentKind::INCREMENT, 8, &[255], &[0]),
        (ComponentKind::MULTIPLY, 8, &[20, 20], &[144]),
        (ComponentKind::DIVIDE, 8, &[200, 7], &[28]),
        (ComponentKind::DIVIDE, 8, &[200, 0], &[0]),
        (ComponentKind::MODULO, 8, &[200, 7], &[4]),
        (ComponentKind::MODULO, 8, &[200, 0], &[200]),
        (ComponentKind::SHIFT_LEFT, 32, &[1, 33], &[2]),
        (ComponentKind::SHIFT_LEFT, 12, &[1, 13], &[0]),
        (ComponentKind::SHIFT_LEFT, 12, &[1, 17], &[2]),
        (ComponentKind::SHIFT_RIGHT, 64, &[MAX, 127], &[1]),
        (ComponentKind::SHIFT_RIGHT_SIGNED, 8, &[0x90, 3], &[0xF2]),
        (ComponentKind::SHIFT_RIGHT_SIGNED, 32, &[1 << 31, 36], &[0xF800_0000]),
        (ComponentKind::ROTATE_LEFT, 12, &[0xABC, 4], &[0xBCA]),
        (ComponentKind::ROTATE_RIGHT, 12, &[0xABC, 4], &[0xCAB]),
        (ComponentKind::ROTATE_RIGHT, 64, &[5, 0], &[5]),
        (ComponentKind::LEADING_ZEROS, 12, &[0x010], &[7]),
        (ComponentKind::LEADING_ZEROS, 12, &[0], &[12]),
        (ComponentKind::TRAILING_ZEROS, 12, &[0x010], &[4]),
        (ComponentKind::TRAILING_ZEROS, 12, &[0], &[12]),
        (ComponentKind::DECODER_1, 1, &[1], &[0, 1]),
        (ComponentKind::DECODER_2, 1, &[6], &[0, 0, 1, 0]),
        (ComponentKind::DECODER_3, 1, &[6, 0], &[0, 0, 0, 0, 0, 0, 1, 0]),
        (ComponentKind::DECODER_3, 1, &[6, 1], &[0; 8]),
        (ComponentKind::BIT_SPLITTER_4, 1, &[0b1011], &[1, 1, 0, 1]),
        (ComponentKind::BIT_MAKER_4, 1, &[1, 3, 2, 1], &[0b1011]),
        (ComponentKind::SPLITTER_2, 4, &[0xABC], &[0xC, 0xB]),
        (ComponentKind::SPLITTER_4, 32, &[MAX - 1], &[0xFFFF_FFFE, 0xFFFF_FFFF, 0, 0]),
        (ComponentKind::MAKER_2, 8, &[0x1C, 0xB], &[0xBC]),
    ];
    for &(kind, width, inputs, outputs) in cases {
        assert_eq!(
            alone(kind, width).tick(inputs),
            outputs,
            "{kind} of {width} bits on {inputs:?}"
        );
    }
}

#[test]
fn memories_give_what_earlier_ticks_stored() {
    let ticks = [[0, 9], [1, 14], [0, 5], [0, 6], [0, 7]];
    for (kind, expected) in
        [(ComponentKind::REGISTER, [0, 0, 14, 14, 14]), (ComponentKind::COUNTER, [0, 1, 14, 15, 0])]
    {
        let mut computer = alone(kind, 4);
        assert_eq!(ticks.map(|pins| computer.tick(&pins)[0]), expected, "{kind}");
    }
    let mut line = bench(&[], |b, [value]| {
        let first = b.gate(ComponentKind::DELAY, 4, &[value]);
        vec![b.gate(ComponentKind::DELAY, 4, &[first])]
    });
    assert_eq!([0x11, 2, 3, 4].map(|value| line.tick(&[value])[0]), [0, 0, 1, 2]);
}

#[test]
fn a_concatenator_and_an_indexer_follow_their_nets() {
    let mut computer = bench(&[], |b, [value]| {
        let (three_bits, unwired, byte) = (b.constant(3, 0xD), b.signal(), b.field(value, 4, 8));
        let joined = b.gate(ComponentKind::CONCATENATOR_4, 1, &[three_bits, unwired, byte]);
        vec![joined, b.field(value, -4, 12), b.field(value, 64, 8)]
    });
    assert_eq!(computer.tick(&[0xFABC]), [0xAB << 3 | 5, 0xBC0, 0]);
    assert_eq!(computer.netlist.level_outputs()[0].width, 11);
}

#[test]
fn automatic_widths_follow_the_data() {
    let guessed = &[Choice::AutomaticWidth][..];
    let cases: &[(ComponentKind, &[u8], u8, &[Choice])] = &[
        (ComponentKind::ADD, &[5, 9, 32], 9, &[]),
        (ComponentKind::SWITCH, &[32, 5], 5, &[]),
        (ComponentKind::MUX, &[32, 5, 5], 5, &[]),
        (ComponentKind::MUX, &[1, 5, 6], 6, &[]),
        (ComponentKind::SPLITTER_4, &[32], 8, &[]),
        (ComponentKind::SPLITTER_4, &[9], 3, &[]),
        (ComponentKind::MAKER_2, &[5, 5], 10, &[]),
        (ComponentKind::WORD_AND, &[5, 7], 7, &[]),
        (ComponentKind::SHIFT_LEFT, &[8, 32], 32, &[]),
        (ComponentKind::ROTATE_RIGHT, &[8, 32], 32, &[]),
        (ComponentKind::MAKER_4, &[3, 5], 20, &[]),
        (ComponentKind::MAKER_8, &[], 8, &[]),
        (ComponentKind::INPUT, &[], 8, &[]),
        (ComponentKind::INDEXER, &[5], 5, guessed),
        (ComponentKind::NEGATE, &[], 2, &[]),
    ];
    for &(kind, inputs, width, expected) in cases {
        let computer = bench(&[], |b, []| {
            let inputs: Vec<_> = inputs.iter().map(|&width| b.constant(width, 0)).collect();
            b.add(Component { kind, ..Component::default() }, &inputs)
        });
        let part = computer.netlist.parts().iter().find(|part| part.kind == kind).unwrap();
        assert_eq!((part.width, &choices(&computer.netlist)[..]), (width, expected), "{kind}");
    }
}

#[test]
fn a_saved_width_is_clamped_as_its_kind_says() {
    let cases = [
        (ComponentKind::WORD_NOT, 0, 1),
        (ComponentKind::SHIFT_LEFT, 1, 1),
        (ComponentKind::SHIFT_RIGHT_SIGNED, 1, 2),
        (ComponentKind::CONSTANT, 1, 2),
        (ComponentKind::SWITCH, 1, 2),
        (ComponentKind::REGISTER, 0, 2),
        (ComponentKind::ADD, 65, 64),
        (ComponentKind::INDEXER, 1, 1),
        (ComponentKind::INDEXER, 200, 64),
        (ComponentKind::SPLITTER_2, 0, 1),
        (ComponentKind::MAKER_4, 1, 4),
        (ComponentKind::LOAD_PORT, 9, 16),
    ];
    for (kind, saved, width) in cases {
        assert_eq!(alone(kind, saved).netlist.level_outputs()[0].width, width, "{kind} of {saved}");
    }
}

#[test]
fn a_run_stops_once_for_an_open_choice_and_only_if_it_matters() {
    let cases = [
        (ComponentKind::ROTATE_LEFT, [0x81, 9], 0x03, Choice::LongRotation),
        (ComponentKind::SHIFT_RIGHT_SIGNED, [0x80, 9], 0xC0, Choice::LongSignedShift),
    ];
    for (kind, [a, b], result, choice) in cases {
        let mut computer = bench::<3>(&[], |b, pins| {
            let result = b.gate(kind, 8, &pins[1..][..kind.inputs().len()]);
            vec![b.gate(ComponentKind::REGISTER, 8, &[pins[0], result])]
        });
        computer.tick(&[0, a, b]);
        computer.desk.pins[0] = 1;
        let part = computer.netlist.parts().iter().position(|part| part.kind == kind).unwrap();
        assert_eq!(
            (computer.step(), computer.state.tick),
            (Some(Stop::Choice { choice, part }), 1)
        );
        assert_eq!([(); 2].map(|()| computer.tick(&[1, a, b])[0]), [0, result]);
    }
}
