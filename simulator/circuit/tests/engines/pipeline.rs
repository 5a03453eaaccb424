//! A pipelined CPU for a Symphony's arithmetic, jumps, bytes and words: fetch, read, execute.
//!
//! A jump that is taken turns the two instructions behind it into `nop`s. The register file's store
//! port lies above its loads, which forwards each result to the next instruction.

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Circuit, Component, ComponentKind, InitialData};

/// A program that is given is wired in as constants and muxes, and nothing is fetched from a RAM.
pub fn cpu(wired: Option<&[u8]>) -> Circuit {
    let mut b = Builder::new();
    let [next, fetched, taken, read_a, operand, result] = [(); 6].map(|()| b.signal());
    let (on, nop) = (b.gate(ComponentKind::ON, 1, &[]), b.constant(32, 0));
    let pc = b.add(Component::new(ComponentKind::DELAY, 32).labelled("PC"), &[next])[0];
    let mut stage = |word: Signal| {
        let flushed = b.gate(ComponentKind::MUX, 32, &[taken, word, nop]);
        b.gate(ComponentKind::DELAY, 32, &[flushed])
    };
    let reading = stage(fetched);
    let executing = stage(reading);
    let [x, y] = [read_a, operand].map(|value| b.gate(ComponentKind::DELAY, 32, &[value]));

    let class = b.field(executing, 29, 2);
    let classes = b.add(Component::new(ComponentKind::DECODER_2, 1), &[class]);
    let (low_op, high_op) = (b.field(executing, 24, 3), b.field(executing, 27, 1));
    let mut ops = |class: Signal, half: ComponentKind| {
        let in_half = b.gate(half, 1, &[high_op, high_op]);
        let disable = b.gate(ComponentKind::NAND, 1, &[class, in_half]);
        b.add(Component::new(ComponentKind::DECODER_3, 1), &[low_op, disable])
    };
    let alu_ops =
        [ops(classes[1], ComponentKind::NOR), ops(classes[1], ComponentKind::OR)].concat();
    let memory_ops = ops(classes[3], ComponentKind::NOR);

    let kinds = [
        ComponentKind::WORD_NAND,
        ComponentKind::WORD_OR,
        ComponentKind::WORD_AND,
        ComponentKind::WORD_NOR,
        ComponentKind::ADD,
    ];
    let mut values = kinds.map(|kind| b.gate(kind, 32, &[x, y])).to_vec();
    let negative = b.gate(ComponentKind::NEGATE, 32, &[y]);
    values.push(b.gate(ComponentKind::ADD, 32, &[x, negative]));
    let kinds = [
        ComponentKind::WORD_XOR,
        ComponentKind::SHIFT_LEFT,
        ComponentKind::SHIFT_RIGHT,
        ComponentKind::SHIFT_RIGHT_SIGNED,
    ];
    values.extend(kinds.map(|kind| b.gate(kind, 32, &[x, y])));
    let kinds = [ComponentKind::EQUAL, ComponentKind::LESS_UNSIGNED, ComponentKind::LESS_SIGNED];
    let flags = kinds.map(|kind| b.gate(kind, 32, &[x, y]));
    values.push(b.gate(ComponentKind::BIT_MAKER_4, 4, &flags));
    for (op, value) in alu_ops.into_iter().zip(values) {
        let switched = b.gate(ComponentKind::SWITCH, 32, &[op, value]);
        b.join(result, switched);
    }

    let load = |width, inputs: [Signal; 2]| {
        (Component::new(ComponentKind::LOAD_PORT, width), inputs.into())
    };
    let store = |width, inputs: [Signal; 3]| {
        (Component::new(ComponentKind::STORE_PORT, width), inputs.into())
    };
    let ram = |memory_size, initial_data| Component {
        memory_size,
        initial_data,
        ..Component::new(ComponentKind::RAM, 8)
    };
    let fetches = if wired.is_some() { nop } else { on };
    let mut loaded = b.ram(
        ram(1 << 16, InitialData::Assembler),
        &[
            load(32, [fetches, pc]),
            load(8, [memory_ops[0], y]),
            load(32, [memory_ops[2], y]),
            store(8, [memory_ops[4], y, x]),
            store(32, [memory_ops[6], y, x]),
        ],
    );
    if let Some(program) = wired {
        loaded[0] = rom(&mut b, program, pc);
    }
    [fetched, result, result].into_iter().zip(loaded).for_each(|(net, port)| b.join(net, port));

    let writes = b.gate(ComponentKind::OR_3, 1, &[classes[1], memory_ops[0], memory_ops[2]]);
    let [a_address, b_address, d_address] =
        [(reading, 16), (reading, 8), (executing, 20)].map(|(word, lowest)| {
            let number = b.field(word, lowest, 4);
            b.field(number, -2, 6)
        });
    let read = b.ram(
        ram(64, InitialData::Zeros),
        &[
            store(32, [writes, d_address, result]),
            load(32, [on, a_address]),
            load(32, [on, b_address]),
        ],
    );
    let (is_immediate, immediate) = (b.field(reading, 28, 1), b.field(reading, 0, 16));
    let chosen = b.gate(ComponentKind::MUX, 32, &[is_immediate, read[1], immediate]);
    b.join(read_a, read[0]);
    b.join(operand, chosen);

    let tested = b.gate(ComponentKind::WORD_AND, 3, &[low_op, x]);
    let none = b.gate(ComponentKind::EQUAL, 3, &[tested, nop]);
    let holds = b.gate(ComponentKind::XNOR, 1, &[none, high_op]);
    let jumps = b.gate(ComponentKind::AND, 1, &[classes[2], holds]);
    b.join(taken, jumps);
    let four = b.constant(32, 4);
    let following = b.gate(ComponentKind::ADD, 32, &[pc, four]);
    let target = b.gate(ComponentKind::MUX, 32, &[taken, following, y]);
    b.join(next, target);
    b.finish()
}

fn rom(b: &mut Builder, program: &[u8], address: Signal) -> Signal {
    let words = program.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word));
    let mut values: Vec<Signal> = words.map(|word| b.constant(32, word.into())).collect();
    for place in 2..2 + values.len().next_power_of_two().ilog2() as i8 {
        let bit = b.field(address, place, 1);
        let choose = |pair: &[Signal]| b.gate(ComponentKind::MUX, 32, &[&[bit], pair].concat());
        values = values.chunks(2).map(choose).collect();
    }
    values[0]
}
