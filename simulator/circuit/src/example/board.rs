//! The memories and devices that the game's levels hand out.

use super::customs::pins;
use crate::build::{Builder, Signal};
use crate::cpu_parts::{INSTRUCTION, LevelComponent, MAIN_MEMORY, PERSISTENT, REGISTER_FILE};
use crate::{Component, ComponentKind, InitialData, Link};

const MEMORY_BYTES: i64 = 1 << 24;
/// What the program editor calls the words of the register file.
const REGISTERS: [&str; 16] = [
    "zr", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "sp",
    "flags",
];

fn stock(kind: ComponentKind, width: u8, stock: LevelComponent) -> Component {
    Component { id: stock.id, ..Component::new(kind, width).labelled(stock.label) }
}

fn ram(name: LevelComponent, memory_size: i64, initial_data: InitialData) -> Component {
    Component { memory_size, initial_data, ..stock(ComponentKind::RAM, 8, name) }
}

fn load(label: &str, width: u8, enable: Signal, address: Signal) -> (Component, Vec<Signal>) {
    (Component::new(ComponentKind::LOAD_PORT, width).labelled(label), vec![enable, address])
}

fn store(label: &str, width: u8, inputs: [Signal; 3]) -> (Component, Vec<Signal>) {
    (Component::new(ComponentKind::STORE_PORT, width).labelled(label), inputs.into())
}

/// Both memories, with one enable for each op of the memory class. Gives the instruction, then what
/// each of the four loads reads.
pub fn memories(
    b: &mut Builder,
    on: Signal,
    pc: Signal,
    ops: [Signal; 8],
    address: Signal,
    value: Signal,
) -> [Signal; 5] {
    let link = |(offset, name): (i64, &str)| Link {
        target: REGISTER_FILE.id,
        inner: 0,
        name: name.to_owned(),
        offset,
        width: 32,
    };
    let main = ram(MAIN_MEMORY, MEMORY_BYTES, InitialData::Assembler);
    let mut outputs = b.ram(
        Component { links: (0..).zip(REGISTERS).map(link).collect(), ..main },
        &[
            (stock(ComponentKind::LOAD_PORT, 32, INSTRUCTION), vec![on, pc]),
            load("load_8", 8, ops[0], address),
            load("load_16", 16, ops[1], address),
            load("load_32", 32, ops[2], address),
            store("store_8", 8, [ops[4], address, value]),
            store("store_16", 16, [ops[5], address, value]),
            store("store_32", 32, [ops[6], address, value]),
        ],
    );
    outputs.extend(b.ram(
        ram(PERSISTENT, MEMORY_BYTES, InitialData::Persistent),
        &[load("pload", 32, ops[3], address), store("pstore", 32, [ops[7], address, value])],
    ));
    pins(outputs)
}

/// Gives the registers at the two addresses. `write` is an enable, an address and a value.
pub fn register_file(
    b: &mut Builder,
    on: Signal,
    read: [Signal; 2],
    write: [Signal; 3],
) -> [Signal; 2] {
    let ports = [
        load("Read A", 32, on, read[0]),
        load("Read B", 32, on, read[1]),
        store("Write", 32, write),
    ];
    pins(b.ram(ram(REGISTER_FILE, 64, InitialData::Zeros), &ports))
}

/// The devices, with one enable for each op of their class. Gives the input, the key's code,
/// whether it went down, and the time.
pub fn devices(b: &mut Builder, ops: [Signal; 8], a: Signal, operand: Signal) -> [Signal; 4] {
    let input =
        b.add(Component::new(ComponentKind::SWITCHED_INPUT, 32).labelled("in"), &[ops[1]])[0];
    b.add(Component::new(ComponentKind::SWITCHED_OUTPUT, 32).labelled("out"), &[ops[2], operand]);
    let [_, down, key] = pins(b.add(Component::new(ComponentKind::KEYBOARD, 8), &[ops[3]]));
    let time = b.gate(ComponentKind::TIME, 64, &[]);
    let links = vec![Link { target: MAIN_MEMORY.id, ..Link::default() }];
    b.add(Component { links, ..Component::new(ComponentKind::SCREEN, 8) }, &[ops[4], a, operand]);
    [input, key, down, time]
}
