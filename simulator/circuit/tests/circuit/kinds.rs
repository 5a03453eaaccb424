//! What each kind of component computes.

use symphony_circuit::{Choice, Component, Kind, Stop};

use crate::{Computer, bench, choices};

const MAX: u64 = u64::MAX;

fn alone(kind: Kind, width: u8) -> Computer {
    bench::<8>(&[], |b, pins| b.add(Component::new(kind, width), &pins[..kind.inputs().len()]))
}

#[test]
fn each_kind_computes_its_function() {
    #[rustfmt::skip]
    let cases: &[(Kind, u8, &[u64], &[u64])] = &[
        (Kind::OFF, 8, &[], &[0]),
        (Kind::ON, 8, &[], &[1]),
        (Kind::NOT, 8, &[2], &[1]), // a stale width, and only bit 0
        (Kind::AND_3, 1, &[1, 1, 0], &[0]),
        (Kind::AND_3, 1, &[1, 1, 1], &[1]),
        (Kind::OR_3, 1, &[0, 0, 1], &[1]),
        (Kind::XNOR, 1, &[1, 1], &[1]),
        (Kind::WORD_NOT, 64, &[0], &[MAX]),
        (Kind::WORD_AND, 4, &[12, 10], &[8]),
        (Kind::WORD_OR, 4, &[12, 10], &[14]),
        (Kind::WORD_XOR, 4, &[12, 10], &[6]),
        (Kind::WORD_NAND, 4, &[12, 10], &[7]),
        (Kind::WORD_NOR, 4, &[12, 10], &[1]),
        (Kind::WORD_XNOR, 4, &[12, 10], &[9]),
        (Kind::MUX, 8, &[2, 0x105, 6], &[5]),
        (Kind::MUX, 8, &[1, 5, 6], &[6]),
        (Kind::EQUAL, 8, &[0x101, 1], &[1]),
        (Kind::LESS_UNSIGNED, 8, &[0x80, 1], &[0]),
        (Kind::LESS_SIGNED, 8, &[0x80, 1], &[1]),
        (Kind::LESS_SIGNED, 9, &[0x80, 1], &[0]),
        (Kind::LESS_SIGNED, 64, &[MAX, 0], &[1]),
        (Kind::FULL_ADDER, 8, &[1, 0, 1], &[0, 1]),
        (Kind::ADD, 8, &[200, 100, 1], &[45, 1]),
        (Kind::ADD, 64, &[MAX, MAX, 1], &[MAX, 1]),
        (Kind::NEGATE, 8, &[1], &[255]),
        (Kind::INCREMENT, 8, &[255], &[0]),
        (Kind::MULTIPLY, 8, &[20, 20], &[144]),
        (Kind::DIVIDE, 8, &[200, 7], &[28]),
        (Kind::DIVIDE, 8, &[200, 0], &[0]),
        (Kind::MODULO, 8, &[200, 7], &[4]),
        (Kind::MODULO, 8, &[200, 0], &[200]),
        (Kind::SHIFT_LEFT, 32, &[1, 33], &[2]),
        (Kind::SHIFT_LEFT, 12, &[1, 13], &[0]),
        (Kind::SHIFT_LEFT, 12, &[1, 17], &[2]),
        (Kind::SHIFT_RIGHT, 64, &[MAX, 127], &[1]),
        (Kind::SHIFT_RIGHT_SIGNED, 8, &[0x90, 3], &[0xF2]),
        (Kind::SHIFT_RIGHT_SIGNED, 32, &[1 << 31, 36], &[0xF800_0000]),
        (Kind::ROTATE_LEFT, 12, &[0xABC, 4], &[0xBCA]),
        (Kind::ROTATE_RIGHT, 12, &[0xABC, 4], &[0xCAB]),
        (Kind::ROTATE_RIGHT, 64, &[5, 0], &[5]),
        (Kind::LEADING_ZEROS, 12, &[0x010], &[7]),
        (Kind::LEADING_ZEROS, 12, &[0], &[12]),
        (Kind::TRAILING_ZEROS, 12, &[0x010], &[4]),
        (Kind::TRAILING_ZEROS, 12, &[0], &[12]),
        (Kind::DECODER_1, 1, &[1], &[0, 1]),
        (Kind::DECODER_2, 1, &[6], &[0, 0, 1, 0]),
        (Kind::DECODER_3, 1, &[6, 0], &[0, 0, 0, 0, 0, 0, 1, 0]),
        (Kind::DECODER_3, 1, &[6, 1], &[0; 8]),
        (Kind::BIT_SPLITTER_4, 1, &[0b1011], &[1, 1, 0, 1]),
        (Kind::BIT_MAKER_4, 1, &[1, 3, 2, 1], &[0b1011]),
        (Kind::SPLITTER_2, 4, &[0xABC], &[0xC, 0xB]),
        (Kind::SPLITTER_4, 32, &[MAX - 1], &[0xFFFF_FFFE, 0xFFFF_FFFF, 0, 0]),
        (Kind::MAKER_2, 8, &[0x1C, 0xB], &[0xBC]),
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
        [(Kind::REGISTER, [0, 0, 14, 14, 14]), (Kind::COUNTER, [0, 1, 14, 15, 0])]
    {
        let mut computer = alone(kind, 4);
        assert_eq!(ticks.map(|pins| computer.tick(&pins)[0]), expected, "{kind}");
    }
    let mut line = bench(&[], |b, [value]| {
        let first = b.gate(Kind::DELAY, 4, &[value]);
        vec![b.gate(Kind::DELAY, 4, &[first])]
    });
    assert_eq!([0x11, 2, 3, 4].map(|value| line.tick(&[value])[0]), [0, 0, 1, 2]);
}

#[test]
fn a_concatenator_and_an_indexer_follow_their_nets() {
    let mut computer = bench(&[], |b, [value]| {
        let (three_bits, unwired, byte) = (b.constant(3, 0xD), b.signal(), b.field(value, 4, 8));
        let joined = b.gate(Kind::CONCATENATOR_4, 1, &[three_bits, unwired, byte]);
        vec![joined, b.field(value, -4, 12), b.field(value, 64, 8)]
    });
    assert_eq!(computer.tick(&[0xFABC]), [0xAB << 3 | 5, 0xBC0, 0]);
    assert_eq!(computer.netlist.level_outputs()[0].width, 11);
}

#[test]
fn automatic_widths_follow_the_data() {
    let guessed = &[Choice::AutomaticWidth][..];
    let cases: &[(Kind, &[u8], u8, &[Choice])] = &[
        (Kind::ADD, &[5, 9, 32], 9, &[]),
        (Kind::SWITCH, &[32, 5], 5, &[]),
        (Kind::MUX, &[32, 5, 5], 5, &[]),
        (Kind::MUX, &[1, 5, 6], 6, &[]),
        (Kind::SPLITTER_4, &[32], 8, &[]),
        (Kind::SPLITTER_4, &[9], 3, &[]),
        (Kind::MAKER_2, &[5, 5], 10, &[]),
        (Kind::WORD_AND, &[5, 7], 7, &[]),
        (Kind::SHIFT_LEFT, &[8, 32], 32, &[]),
        (Kind::ROTATE_RIGHT, &[8, 32], 32, &[]),
        (Kind::MAKER_4, &[3, 5], 20, &[]),
        (Kind::MAKER_8, &[], 8, &[]),
        (Kind::INPUT, &[], 8, &[]),
        (Kind::INDEXER, &[5], 5, guessed),
        (Kind::NEGATE, &[], 2, &[]),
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
        (Kind::WORD_NOT, 0, 1),
        (Kind::SHIFT_LEFT, 1, 1),
        (Kind::SHIFT_RIGHT_SIGNED, 1, 2),
        (Kind::CONSTANT, 1, 2),
        (Kind::SWITCH, 1, 2),
        (Kind::REGISTER, 0, 2),
        (Kind::ADD, 65, 64),
        (Kind::INDEXER, 1, 1),
        (Kind::INDEXER, 200, 64),
        (Kind::SPLITTER_2, 0, 1),
        (Kind::MAKER_4, 1, 4),
        (Kind::LOAD_PORT, 9, 16),
    ];
    for (kind, saved, width) in cases {
        assert_eq!(alone(kind, saved).netlist.level_outputs()[0].width, width, "{kind} of {saved}");
    }
}

#[test]
fn a_run_stops_once_for_an_open_choice_and_only_if_it_matters() {
    let cases = [
        (Kind::ROTATE_LEFT, [0x81, 9], 0x03, Choice::LongRotation),
        (Kind::SHIFT_RIGHT_SIGNED, [0x80, 9], 0xC0, Choice::LongSignedShift),
    ];
    for (kind, [a, b], result, choice) in cases {
        let mut computer = bench::<3>(&[], |b, pins| {
            let result = b.gate(kind, 8, &pins[1..][..kind.inputs().len()]);
            vec![b.gate(Kind::REGISTER, 8, &[pins[0], result])]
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
