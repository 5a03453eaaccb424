//! A CPU for a Symphony's arithmetic, jumps, bytes and words, with nothing wider than a bit but its
//! RAM. One adder adds and subtracts.

use symphony_circuit::build::Builder;
use symphony_circuit::{Circuit, Component, ComponentKind, InitialData};

use crate::kit::{Bits, Kit, Make};

pub fn cpu(make: Make, width: usize, looks_ahead: bool) -> Circuit {
    let mut builder = Builder::new();
    let [address, operand_word, a_word, load_8, load_32, store_8, store_32] =
        [(); 7].map(|()| builder.signal());
    let on = builder.gate(ComponentKind::ON, 1, &[]);
    let port = |kind, width, inputs: &[_]| (Component::new(kind, width), inputs.to_vec());
    let mut ram = Component::new(ComponentKind::RAM, 8);
    (ram.memory_size, ram.initial_data) = (1 << 16, InitialData::Assembler);
    let ports = [
        port(ComponentKind::LOAD_PORT, 32, &[on, address]),
        port(ComponentKind::LOAD_PORT, 8, &[load_8, operand_word]),
        port(ComponentKind::LOAD_PORT, 32, &[load_32, operand_word]),
        port(ComponentKind::STORE_PORT, 8, &[store_8, operand_word, a_word]),
        port(ComponentKind::STORE_PORT, 32, &[store_32, operand_word, a_word]),
    ];
    let loads = builder.ram(ram, &ports);
    builder.join(loads[1], loads[2]);

    let kit = &mut Kit { builder: &mut builder, make, mistakes: None };
    let (instruction, loaded) = (kit.split(loads[0], 0, 32), kit.split(loads[1], 0, width));
    let (op, zeros) = (&instruction[24..28], kit.constant(0, width));
    let is = |kit: &mut Kit, bits: &[_], number| {
        let number = kit.constant(number, bits.len());
        kit.equal(bits, &number)
    };
    let [is_alu, is_jump, is_memory] = [1, 2, 3].map(|class| is(kit, &instruction[29..31], class));
    for (enable, number) in [(load_8, 0), (load_32, 2), (store_8, 4), (store_32, 6)] {
        let is_op = is(kit, op, number);
        let line = kit.and(is_memory, is_op);
        kit.builder.join(enable, line);
    }

    let (result, writes) = (kit.unwired(width), kit.reduce(Kit::or, &[is_alu, load_8, load_32]));
    let mut registers = vec![zeros.clone()];
    for number in 1..16 {
        let is_target = is(kit, &instruction[20..24], number);
        let saves = kit.and(writes, is_target);
        registers.push(kit.register(saves, &result));
    }
    let [a, b] = [16, 8].map(|lowest| kit.pick(&instruction[lowest..][..4], registers.clone()));
    let b = kit.choose(instruction[28], &[&instruction[..16], &zeros].concat(), &b);

    let [or, and, xor] = [Kit::or, Kit::and, Kit::xor].map(|gate| kit.each(gate, &a, &b));
    let addend = kit.each(Kit::xor, &b, &vec![op[0]; width]);
    let (sum, _) = if looks_ahead { Kit::add_ahead } else { Kit::add }(kit, &a, &addend, op[0]);
    let count = &b[..width.ilog2() as usize];
    let [left, right, signed] =
        [None, Some(zeros[0]), Some(a[width - 1])].map(|fill| kit.shift(&a, count, fill));
    let flags = [kit.equal(&a, &b), kit.less(&a, &b, false), kit.less(&a, &b, true)];
    let flags: Bits = [&flags, &zeros[3..]].concat();
    let (nand, nor) = (kit.invert(&and), kit.invert(&or));
    let values = vec![nand, or, and, nor, sum.clone(), sum, xor, left, right, signed, flags];
    let computed = kit.pick(op, values);
    let chosen = kit.choose(is_memory, &loaded, &computed);
    kit.wire(&result, &chosen);

    let next = kit.unwired(16);
    let pc = kit.delay(&next);
    let tested = kit.each(Kit::and, &op[..3], &a);
    let any = kit.reduce(Kit::or, &tested);
    let holds = kit.xor(any, op[3]);
    let taken = kit.and(is_jump, holds);
    let following = [&pc[..2], &kit.count(&pc[2..], on)].concat();
    let target = kit.choose(taken, &b, &following);
    kit.wire(&next, &target);
    for (word, bits) in [(address, pc), (operand_word, b), (a_word, a)] {
        let joined = kit.join(&bits);
        kit.builder.join(word, joined);
    }
    builder.finish()
}
