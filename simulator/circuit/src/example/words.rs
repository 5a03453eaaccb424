//! A Symphony of word components, in which whatever has the result switches it onto a bus.

use super::board;
use super::customs::{Customs, pins};
use crate::build::{Builder, Signal};
use crate::{Circuit, Component, ComponentKind};

pub fn cpu(shop: &mut Customs) -> Circuit {
    let select = select(shop);
    let (decoder, alu) = (decoder(shop), alu(shop, &select));
    let (next_address, write_enable, readout) =
        (next_address(shop), write_enable(shop), readout(shop));

    let mut b = Builder::new();
    let [next, op, is_memory, a, operand, result, writes] = [(); 7].map(|()| b.signal());
    b.column(Some(0));
    let on = b.gate(ComponentKind::ON, 1, &[]);
    b.column(Some(1));
    let pc = b.add(Component::new(ComponentKind::REGISTER, 32).labelled("PC"), &[on, next])[0];
    let memory_ops = pins(b.instance(&select, &[op, is_memory]));
    b.column(Some(2));
    let [instruction, loads @ ..] = board::memories(&mut b, on, pc, memory_ops, operand, a);
    loads.into_iter().for_each(|load| b.join(result, load));

    b.column(Some(3));
    let [
        is_device,
        is_alu,
        is_jump,
        memory,
        op_field,
        d,
        a_address,
        b_address,
        is_immediate,
        immediate,
    ] = pins(b.instance(&decoder, &[instruction]));
    b.join(op, op_field);
    b.join(is_memory, memory);
    b.column(Some(4));
    let enable = b.instance(&write_enable, &[is_device, is_alu, is_memory, op, d])[0];
    b.join(writes, enable);
    let on = b.gate(ComponentKind::ON, 1, &[]);
    b.column(Some(5));
    let [register_a, register_b] =
        board::register_file(&mut b, on, [a_address, b_address], [writes, d, result]);
    b.join(a, register_a);
    b.column(Some(6));
    let chosen = b.gate(ComponentKind::MUX, 32, &[is_immediate, register_b, immediate]);
    b.last().label = "Operand B".to_owned();
    b.join(operand, chosen);
    let device_ops: [Signal; 8] = pins(b.instance(&select, &[op, is_device]));

    b.column(Some(7));
    let computed = b.instance(&alu, &[is_alu, op, a, operand])[0];
    let address = b.instance(&next_address, &[is_jump, op, a, operand, pc])[0];
    b.join(next, address);
    let [input, key, down, time] = board::devices(&mut b, device_ops, a, operand);
    b.column(Some(8));
    let [_, _, _, keyboard, _, time_0, time_1, counter] = device_ops;
    let read = b.instance(&readout, &[keyboard, key, down, time_0, time_1, time, counter, pc])[0];
    [computed, input, read].into_iter().for_each(|value| b.join(result, value));

    for (signal, colour) in
        [(pc, 1), (next, 1), (instruction, 2), (a, 3), (operand, 4), (result, 5)]
    {
        b.colour(signal, colour);
    }
    b.finish()
}

/// One line for each of the ops 0 to 7, all 0 unless enabled.
fn select(shop: &mut Customs) -> Circuit {
    shop.custom("Select op", |b| {
        let (op, enable) = (b.input("Op", 3), b.input("Enable", 1));
        let disable = b.gate(ComponentKind::NOT, 1, &[enable]);
        let lines = b.add(Component::new(ComponentKind::DECODER_3, 1), &[op, disable]);
        lines.into_iter().enumerate().for_each(|(n, line)| b.output(&format!("Op {n}"), 1, line));
    })
}

fn decoder(shop: &mut Customs) -> Circuit {
    let address = shop.custom("Register address", |b| {
        let (number, zeros) = (b.input("Number", 4), b.constant(2, 0));
        let address = b.gate(ComponentKind::CONCATENATOR_2, 6, &[zeros, number]);
        b.output("Address", 6, address);
    });
    shop.custom("Decoder", |b| {
        let word = b.input("Instruction", 32);
        let class = b.field(word, 29, 2);
        let classes = b.add(Component::new(ComponentKind::DECODER_2, 1), &[class]);
        for (label, class) in ["Device", "ALU", "Jump", "Memory"].into_iter().zip(classes) {
            b.output(label, 1, class);
        }
        let op = b.field(word, 24, 4);
        b.output("Op", 4, op);
        for (label, lowest) in [("D", 20), ("A", 16), ("B", 8)] {
            let number = b.field(word, lowest, 4);
            let address = b.instance(&address, &[number])[0];
            b.output(label, 6, address);
        }
        for (label, lowest, width) in [("Is immediate", 28, 1), ("Immediate", 0, 16)] {
            let field = b.field(word, lowest, width);
            b.output(label, width, field);
        }
    })
}

/// Switches each value onto one bus, which is the output "Result".
fn bus(b: &mut Builder, sources: &[(Signal, Signal)]) {
    let bus = b.signal();
    for &(enable, value) in sources {
        let switched = b.gate(ComponentKind::SWITCH, 32, &[enable, value]);
        b.join(bus, switched);
    }
    b.output("Result", 32, bus);
}

fn alu(shop: &mut Customs, select: &Circuit) -> Circuit {
    let subtract = shop.custom("Subtract", |b| {
        let (x, y) = (b.input("A", 32), b.input("B", 32));
        let negated = b.gate(ComponentKind::NEGATE, 32, &[y]);
        let difference = b.gate(ComponentKind::ADD, 32, &[x, negated]);
        b.output("Difference", 32, difference);
    });
    let compare = shop.custom("Compare", |b| {
        let operands = [b.input("A", 32), b.input("B", 32)];
        let tests =
            [ComponentKind::EQUAL, ComponentKind::LESS_UNSIGNED, ComponentKind::LESS_SIGNED];
        let flags = tests.map(|kind| b.gate(kind, 32, &operands));
        let flags = b.gate(ComponentKind::BIT_MAKER_4, 4, &flags);
        b.output("Flags", 4, flags);
    });
    shop.custom("ALU", |b| {
        let (enable, op) = (b.input("Enable", 1), b.input("Op", 4));
        let operands = [b.input("A", 32), b.input("B", 32)];
        let is_high = b.field(op, 3, 1);
        let is_low = b.gate(ComponentKind::NOT, 1, &[is_high]);
        b.column(Some(3));
        let halves = [is_low, is_high].map(|half| b.gate(ComponentKind::AND, 1, &[enable, half]));
        b.column(Some(4));
        let lines = halves.map(|half| b.instance(select, &[op, half])).concat();
        b.column(Some(5));
        let mut values = Vec::new();
        for kind in [
            ComponentKind::WORD_NAND,
            ComponentKind::WORD_OR,
            ComponentKind::WORD_AND,
            ComponentKind::WORD_NOR,
            ComponentKind::ADD,
        ] {
            values.push(b.gate(kind, 32, &operands));
        }
        values.extend(b.instance(&subtract, &operands));
        for kind in [
            ComponentKind::WORD_XOR,
            ComponentKind::SHIFT_LEFT,
            ComponentKind::SHIFT_RIGHT,
            ComponentKind::SHIFT_RIGHT_SIGNED,
        ] {
            values.push(b.gate(kind, 32, &operands));
        }
        values.extend(b.instance(&compare, &operands));
        b.column(Some(6));
        bus(b, &lines.into_iter().zip(values).collect::<Vec<_>>());
    })
}

fn next_address(shop: &mut Customs) -> Circuit {
    let condition = shop.custom("Condition", |b| {
        let (op, flags) = (b.input("Op", 4), b.input("Flags", 3));
        let tested = b.gate(ComponentKind::WORD_AND, 3, &[op, flags]);
        let bits = b.add(Component::new(ComponentKind::BIT_SPLITTER_4, 4), &[tested]);
        let any = b.gate(ComponentKind::OR_3, 1, &bits[..3]);
        let inverted = b.field(op, 3, 1);
        let holds = b.gate(ComponentKind::XOR, 1, &[any, inverted]);
        b.output("Holds", 1, holds);
    });
    shop.custom("Next address", |b| {
        let (is_jump, op, flags) = (b.input("Jump", 1), b.input("Op", 4), b.input("Flags", 3));
        let (target, pc) = (b.input("Target", 32), b.input("PC", 32));
        let holds = b.instance(&condition, &[op, flags])[0];
        let taken = b.gate(ComponentKind::AND, 1, &[is_jump, holds]);
        let four = b.constant(32, 4);
        let following = b.gate(ComponentKind::ADD, 32, &[pc, four]);
        let next = b.gate(ComponentKind::MUX, 32, &[taken, following, target]);
        b.output("Next", 32, next);
    })
}

/// Whether the instruction has a result, and for a register other than `zr`.
fn write_enable(shop: &mut Customs) -> Circuit {
    shop.custom("Write enable", |b| {
        let [is_device, is_alu, is_memory] =
            ["Device", "ALU", "Memory"].map(|label| b.input(label, 1));
        let (op, d) = (b.input("Op", 4), b.input("D", 6));
        let [odd, two, four, _] =
            pins(b.add(Component::new(ComponentKind::BIT_SPLITTER_4, 4), &[op]));
        // Of the devices' ops, 1, 3, 5, 6 and 7 have a result; of memory's, those below 4.
        let from_six = b.gate(ComponentKind::AND, 1, &[two, four]);
        let reads = b.gate(ComponentKind::OR, 1, &[odd, from_six]);
        let reads_device = b.gate(ComponentKind::AND, 1, &[is_device, reads]);
        let below_four = b.gate(ComponentKind::NOT, 1, &[four]);
        let loads = b.gate(ComponentKind::AND, 1, &[is_memory, below_four]);
        let has_result = b.gate(ComponentKind::OR_3, 1, &[reads_device, is_alu, loads]);
        let zero = b.constant(6, 0);
        let is_writable = b.gate(ComponentKind::LESS_UNSIGNED, 6, &[zero, d]);
        let writes = b.gate(ComponentKind::AND, 1, &[has_result, is_writable]);
        b.output("Write", 1, writes);
    })
}

/// The results of `keyboard`, `time_0`, `time_1` and `counter`.
fn readout(shop: &mut Customs) -> Circuit {
    shop.custom("Device results", |b| {
        let (keyboard, key, down) = (b.input("keyboard", 1), b.input("Key", 8), b.input("Down", 1));
        let (time_0, time_1, time) =
            (b.input("time_0", 1), b.input("time_1", 1), b.input("Time", 64));
        let (counter, pc) = (b.input("counter", 1), b.input("PC", 32));
        let event = b.gate(ComponentKind::CONCATENATOR_2, 9, &[key, down]);
        let [low, high] = pins(b.add(Component::new(ComponentKind::SPLITTER_2, 32), &[time]));
        let latch = Component::new(ComponentKind::REGISTER, 32).labelled("Time latch");
        let latched = b.add(latch, &[time_0, high])[0];
        b.column(Some(3));
        bus(b, &[(keyboard, event), (time_0, low), (time_1, latched), (counter, pc)]);
    })
}
