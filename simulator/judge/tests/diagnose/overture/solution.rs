//! A right Overture for each stage, built as a player would build it.

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Circuit, Component, ComponentKind as Kind};
use symphony_judge::campaign::{LEVELS, Level, LevelKind};

pub fn level(stage: u8) -> &'static Level {
    LEVELS.iter().find(|it| it.kind == LevelKind::OvertureStage(stage)).unwrap()
}

pub fn solution(stage: u8) -> Circuit {
    let (mut builder, locked) = (Builder::new(), level(stage).locked());
    let b = &mut builder;
    let given = |kind, label: &str| {
        locked.iter().find(|it| it.kind == kind && it.label == label).unwrap().clone()
    };
    let (bus, jump) = (b.signal(), b.signal());
    let registers = [(); 6].map(|()| b.signal());
    let instruction = match stage {
        ..=3 => b.add(given(Kind::LEVEL_WORD_INPUT, "Instruction"), &[])[0],
        _ => {
            let inputs = if stage == 5 { &[jump, registers[0]][..] } else { &[] };
            let count = b.add(given(Kind::COUNTER, "Count"), inputs)[0];
            let on = b.gate(Kind::ON, 1, &[]);
            b.ram(given(Kind::RAM, "Program"), &[(given(Kind::LOAD_PORT, ""), vec![on, count])])[0]
        }
    };
    let (low, middle) = (b.field(instruction, 0, 3), b.field(instruction, 3, 3));
    let modes = (stage > 1).then(|| {
        let mode = b.field(instruction, 6, 2);
        b.add(Component::new(Kind::DECODER_2, 1), &[mode])
    });
    let no_move = modes.as_ref().map(|modes| b.gate(Kind::NOT, 1, &[modes[2]]));
    let from = decode(b, low, no_move);
    let mut to = decode(b, middle, no_move);

    let input = b.add(given(Kind::SWITCHED_INPUT, ""), &[from[6]])[0];
    b.join(input, bus);
    b.add(given(Kind::SWITCHED_OUTPUT, ""), &[to[6], bus]);
    if let Some(modes) = modes {
        let result = alu(b, low, [registers[1], registers[2]]);
        drive(b, bus, modes[1], result);
        to[3] = b.gate(Kind::OR, 1, &[to[3], modes[1]]);
        if stage >= 3 {
            drive(b, bus, modes[0], instruction);
            to[0] = b.gate(Kind::OR, 1, &[to[0], modes[0]]);
        }
        if stage == 5 {
            let holds = condition(b, instruction, registers[3]);
            let taken = b.gate(Kind::AND, 1, &[modes[3], holds]);
            b.join(taken, jump);
        }
    }
    for (number, register) in registers.into_iter().enumerate() {
        let value = b.add(given(Kind::REGISTER, &format!("Reg {number}")), &[to[number], bus])[0];
        b.join(value, register);
        drive(b, bus, from[number], register);
    }
    builder.finish()
}

fn decode(b: &mut Builder, code: Signal, disable: Option<Signal>) -> Vec<Signal> {
    let inputs: Vec<_> = [code].into_iter().chain(disable).collect();
    b.add(Component::new(Kind::DECODER_3, 1), &inputs)
}

fn drive(b: &mut Builder, bus: Signal, enable: Signal, value: Signal) {
    let switched = b.gate(Kind::SWITCH, 8, &[enable, value]);
    b.join(switched, bus);
}

fn alu(b: &mut Builder, code: Signal, operands: [Signal; 2]) -> Signal {
    let (ops, result) = (decode(b, code, None), b.signal());
    let kinds = [Kind::WORD_NAND, Kind::WORD_OR, Kind::WORD_AND, Kind::WORD_NOR, Kind::ADD];
    for (kind, &enable) in kinds.into_iter().zip(&ops) {
        let value = b.gate(kind, 8, &operands);
        drive(b, result, enable, value);
    }
    let negated = b.gate(Kind::NEGATE, 8, &operands[1..]);
    let difference = b.gate(Kind::ADD, 8, &[operands[0], negated]);
    drive(b, result, ops[5], difference);
    result
}

/// Bit 1 asks for zero and bit 2 for negative, and bit 0 turns the answer round.
fn condition(b: &mut Builder, instruction: Signal, value: Signal) -> Signal {
    let bits = b.add(Component::new(Kind::BIT_SPLITTER_8, 1), &[instruction]);
    let (zero, is_negative) = (b.constant(8, 0), b.field(value, 7, 1));
    let is_zero = b.gate(Kind::EQUAL, 8, &[value, zero]);
    let tests = [[bits[1], is_zero], [bits[2], is_negative]].map(|it| b.gate(Kind::AND, 1, &it));
    let either = b.gate(Kind::OR, 1, &tests);
    b.gate(Kind::XOR, 1, &[either, bits[0]])
}
