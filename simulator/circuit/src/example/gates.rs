//! A Symphony whose adders are NAND gates, and in which muxes choose the result.

use super::adders::{adders, xor};
use super::board;
use super::customs::{Customs, pins};
use crate::build::{Builder, Signal};
use crate::{Circuit, Component, ComponentKind};

pub fn cpu(shop: &mut Customs) -> Circuit {
    let [adder, carrying_adder] = adders(shop);
    let (fields, control, alu) = (fields(shop), control(shop), alu(shop, &adder, &carrying_adder));
    let (sequencer, results) = (sequencer(shop, &adder), results(shop));

    let mut b = Builder::new();
    let [next, a, operand, result] = [(); 4].map(|()| b.signal());
    let memory_ops = [(); 8].map(|()| b.signal());
    b.column(Some(0));
    let on = b.gate(ComponentKind::ON, 1, &[]);
    let pc = b.add(Component::new(ComponentKind::DELAY, 32).labelled("PC"), &[next])[0];
    b.column(Some(1));
    let [instruction, loaded, loads @ ..] = board::memories(&mut b, on, pc, memory_ops, operand, a);
    loads.into_iter().for_each(|load| b.join(loaded, load));

    b.column(Some(2));
    let [opcode, d, a_address, b_address, immediate] = pins(b.instance(&fields, &[instruction]));
    b.column(Some(3));
    let lines = b.instance(&control, &[opcode, d]);
    let [is_immediate, is_jump, writes] = pins(lines[..3].to_vec());
    lines[3..11].iter().zip(memory_ops).for_each(|(&line, op)| b.join(op, line));
    let mut device_ops = [(); 8].map(|()| b.signal());
    device_ops[1..6].copy_from_slice(&lines[11..]);
    let on = b.gate(ComponentKind::ON, 1, &[]);
    b.column(Some(4));
    let [register_a, register_b] =
        board::register_file(&mut b, on, [a_address, b_address], [writes, d, result]);
    b.join(a, register_a);
    b.column(Some(5));
    let chosen = b.gate(ComponentKind::MUX, 32, &[is_immediate, register_b, immediate]);
    b.last().label = "Operand B".to_owned();
    b.join(operand, chosen);

    b.column(Some(6));
    let computed = b.instance(&alu, &[opcode, a, operand])[0];
    let address = b.instance(&sequencer, &[is_jump, opcode, a, operand, pc])[0];
    b.join(next, address);
    let [input, key, down, time] = board::devices(&mut b, device_ops, a, operand);
    b.column(Some(7));
    let sources = [opcode, computed, loaded, input, key, down, time, device_ops[5], pc];
    let value = b.instance(&results, &sources)[0];
    b.join(result, value);
    b.finish()
}

/// The bits of an instruction's first byte: four of the op, immediate, two of the class, one unused.
fn opcode_bits(b: &mut Builder) -> [Signal; 8] {
    let opcode = b.input("Opcode", 8);
    pins(b.add(Component::new(ComponentKind::BIT_SPLITTER_8, 8), &[opcode]))
}

fn mux(b: &mut Builder, select: Signal, first: Signal, second: Signal) -> Signal {
    b.gate(ComponentKind::MUX, 32, &[select, first, second])
}

fn fields(shop: &mut Customs) -> Circuit {
    shop.custom("Fields", |b| {
        let word = b.input("Instruction", 32);
        let [low, high] = pins(b.add(Component::new(ComponentKind::SPLITTER_2, 16), &[word]));
        let [registers, opcode] =
            pins(b.add(Component::new(ComponentKind::SPLITTER_2, 8), &[high]));
        let [a, d] = pins(b.add(Component::new(ComponentKind::SPLITTER_2, 4), &[registers]));
        let second = b.field(low, 8, 4);
        b.output("Opcode", 8, opcode);
        for (label, number) in [("D", d), ("A", a), ("B", second)] {
            let address = b.field(number, -2, 6);
            b.output(label, 6, address);
        }
        b.output("Immediate", 16, low);
    })
}

fn control(shop: &mut Customs) -> Circuit {
    shop.custom("Control", |b| {
        let [op_0, op_1, op_2, _, is_immediate, class_0, class_1, _] = opcode_bits(b);
        let d = b.input("D", 6);
        let op = b.gate(ComponentKind::BIT_MAKER_4, 4, &[op_0, op_1, op_2]);
        let not_device = b.gate(ComponentKind::OR, 1, &[class_0, class_1]);
        let not_memory = b.gate(ComponentKind::NAND, 1, &[class_0, class_1]);
        let is_jump = b.gate(ComponentKind::AND, 1, &[class_1, not_memory]);
        let [memory, device] = [not_memory, not_device]
            .map(|off| b.add(Component::new(ComponentKind::DECODER_3, 1), &[op, off]));

        let stores = b.gate(ComponentKind::AND_3, 1, &[op_2, class_0, class_1]);
        let sends = b.gate(ComponentKind::OR_3, 1, &[device[0], device[2], device[4]]);
        let zero = b.constant(6, 0);
        let is_zr = b.gate(ComponentKind::EQUAL, 6, &[d, zero]);
        let no_result = b.gate(ComponentKind::OR_3, 1, &[is_jump, stores, sends]);
        let writes = b.gate(ComponentKind::NOR, 1, &[no_result, is_zr]);

        let labels = "Immediate Jump Write load_8 load_16 load_32 pload store_8 store_16 store_32 \
                      pstore in out keyboard screen time_0";
        let lines = [&[is_immediate, is_jump, writes], &memory[..], &device[1..6]].concat();
        labels.split(' ').zip(lines).for_each(|(label, line)| b.output(label, 1, line));
    })
}

/// A - B, and the flags that follow from it.
fn subtractor(shop: &mut Customs, carrying_adder: &Circuit) -> Circuit {
    let flags = shop.custom("Flags", |b| {
        let (difference, carry) = (b.input("Difference", 32), b.input("Carry", 1));
        let signs = [b.input("Sign of A", 1), b.input("Sign of B", 1)];
        let zero = b.constant(32, 0);
        let equal = b.gate(ComponentKind::EQUAL, 32, &[difference, zero]);
        let below = b.gate(ComponentKind::NAND, 1, &[carry, carry]);
        let (signs_differ, _) = xor(b, signs[0], signs[1]);
        let (less, _) = xor(b, below, signs_differ);
        let flags = b.gate(ComponentKind::BIT_MAKER_4, 4, &[equal, below, less]);
        b.output("Flags", 4, flags);
    });
    shop.custom("Subtractor", |b| {
        let (x, y) = (b.input("A", 32), b.input("B", 32));
        let (inverted, one) =
            (b.gate(ComponentKind::WORD_NOT, 32, &[y]), b.gate(ComponentKind::ON, 1, &[]));
        let [difference, carry] = pins(b.instance(carrying_adder, &[x, inverted, one]));
        let [x_sign, y_sign] = [x, y].map(|value| b.field(value, 31, 1));
        let flags = b.instance(&flags, &[difference, carry, x_sign, y_sign])[0];
        b.output("Difference", 32, difference);
        b.output("Flags", 4, flags);
    })
}

fn alu(shop: &mut Customs, adder: &Circuit, carrying_adder: &Circuit) -> Circuit {
    let subtractor = subtractor(shop, carrying_adder);
    shop.custom("ALU", |b| {
        let op = opcode_bits(b);
        let [x, y] = [b.input("A", 32), b.input("B", 32)];
        let [nand, or, and, nor] = [
            ComponentKind::WORD_NAND,
            ComponentKind::WORD_OR,
            ComponentKind::WORD_AND,
            ComponentKind::WORD_NOR,
        ]
        .map(|kind| b.gate(kind, 32, &[x, y]));
        let no_carry = b.gate(ComponentKind::OFF, 1, &[]);
        let sum = b.instance(adder, &[x, y, no_carry])[0];
        let [difference, flags] = pins(b.instance(&subtractor, &[x, y]));
        let [xor, lsl, lsr, asr] = [
            ComponentKind::WORD_XOR,
            ComponentKind::SHIFT_LEFT,
            ComponentKind::SHIFT_RIGHT,
            ComponentKind::SHIFT_RIGHT_SIGNED,
        ]
        .map(|kind| b.gate(kind, 32, &[x, y]));
        // Each bit of the op halves the choice; a value with no partner goes on as it is.
        let mut values = vec![nand, or, and, nor, sum, difference, xor, lsl, lsr, asr, flags];
        for &bit in &op[..4] {
            let choose = |pair: &[Signal]| {
                pair.get(1).map_or(pair[0], |&second| mux(b, bit, pair[0], second))
            };
            values = values.chunks(2).map(choose).collect();
        }
        b.output("Result", 32, values[0]);
    })
}

fn sequencer(shop: &mut Customs, adder: &Circuit) -> Circuit {
    shop.custom("Sequencer", |b| {
        let is_jump = b.input("Jump", 1);
        let op = opcode_bits(b);
        let (flags, target, pc) = (b.input("Flags", 4), b.input("Target", 32), b.input("PC", 32));
        let flags = b.add(Component::new(ComponentKind::BIT_SPLITTER_4, 4), &[flags]);
        let clear = [0, 1, 2].map(|n| b.gate(ComponentKind::NAND, 1, &[op[n], flags[n]]));
        let none = b.gate(ComponentKind::AND_3, 1, &clear);
        let holds = b.gate(ComponentKind::XNOR, 1, &[none, op[3]]);
        let taken = b.gate(ComponentKind::AND, 1, &[is_jump, holds]);
        let (four, no_carry) = (b.constant(32, 4), b.gate(ComponentKind::OFF, 1, &[]));
        let following = b.instance(adder, &[pc, four, no_carry])[0];
        let next = mux(b, taken, following, target);
        b.output("Next", 32, next);
    })
}

/// Chooses what is written to register D.
fn results(shop: &mut Customs) -> Circuit {
    shop.custom("Result", |b| {
        let [op_0, op_1, op_2, _, _, class_0, class_1, _] = opcode_bits(b);
        let [computed, loaded, input] = ["ALU", "Loaded", "Input"].map(|label| b.input(label, 32));
        let (key, down, time) = (b.input("Key", 8), b.input("Down", 1), b.input("Time", 64));
        let (time_0, pc) = (b.input("time_0", 1), b.input("PC", 32));
        let event = b.gate(ComponentKind::MAKER_2, 16, &[key, down]);
        let (low, high) = (b.field(time, 0, 32), b.field(time, 32, 32));
        let latch = Component::new(ComponentKind::REGISTER, 32).labelled("Time latch");
        let latched = b.add(latch, &[time_0, high])[0];

        let op_1_or_3 = mux(b, op_1, input, event);
        let op_6_or_7 = mux(b, op_0, latched, pc);
        let from_op_5 = mux(b, op_1, low, op_6_or_7);
        let device = mux(b, op_2, op_1_or_3, from_op_5);
        let other = mux(b, class_1, computed, loaded);
        let result = mux(b, class_0, device, other);
        b.output("Result", 32, result);
    })
}
