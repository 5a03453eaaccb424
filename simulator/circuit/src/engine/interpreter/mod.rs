//! The portable back end: blocks as lists of simple instructions on numbered registers.

mod instruction;

use rustc_hash::FxHashMap;

use self::instruction::{Instruction, Register, translate};
use super::block::{BETWEEN_BLOCKS, Block, TABLE_BITS, table_index};
use super::context::Context;
use super::node::{Access, Cell, Id, Node, Operator};
use crate::Netlist;

/// Where a block starts, and its ticks.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    start: u32,
    ticks: u32,
}

#[derive(Default)]
pub(super) struct Interpreter {
    instructions: Vec<Instruction>,
    /// Constants, and the temporaries that all blocks share.
    registers: Vec<u64>,
    constants: FxHashMap<u64, Register>,
    temporaries: Vec<Register>,
    /// Empty until a block is linked. An entry with no ticks is not linked.
    table: Vec<Entry>,
}

impl Interpreter {
    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    fn new_register(&mut self, value: u64) -> Register {
        self.registers.push(value);
        self.registers.len() as Register - 1
    }

    fn constant(&mut self, value: u64) -> Register {
        let next = self.registers.len() as Register;
        let register = *self.constants.entry(value).or_insert(next);
        if register == next { self.new_register(value) } else { register }
    }

    pub fn add(&mut self, netlist: &Netlist, block: &Block) -> Entry {
        let entry = Entry { start: self.instructions.len() as u32, ticks: block.ticks.into() };
        let mut allocations: Vec<Register> = vec![0; block.graph.nodes().len()];
        let (mut free, mut taken) = (Vec::new(), 0);
        for &id in &block.order {
            let node = block.graph.node(id);
            let operands = node.operands().map(|operand| match block.graph.as_constant(operand) {
                Some(value) => self.constant(value),
                None => allocations[operand.index()],
            });
            free.extend(block.ending_at(id).map(|ended| allocations[ended.index()]));
            if !node.is_effect() {
                allocations[id.index()] = free.pop().unwrap_or_else(|| {
                    if taken == self.temporaries.len() {
                        let register = self.new_register(0);
                        self.temporaries.push(register);
                    }
                    taken += 1;
                    self.temporaries[taken - 1]
                });
            }
            if let Node::Store { enable, .. }
            | Node::DeviceWrite { enable, .. }
            | Node::Chain { enable, .. } = node
                && enable != Id::ONE
            {
                self.instructions.push(Instruction::SkipUnless(operands[0]));
            }
            self.instructions.push(translate(
                netlist,
                block,
                node,
                allocations[id.index()],
                operands,
            ));
        }
        entry
    }

    pub fn link(&mut self, hash: u64, entry: Entry) {
        self.table.resize(1 << TABLE_BITS, Entry::default());
        self.table[table_index(hash)] = entry;
    }

    /// Runs from a block that fits in the limit, and gives the exit. The state's tick then counts
    /// all of the last block.
    pub fn run(&mut self, entry: Entry, context: &mut Context, limit: u64) -> u32 {
        use Instruction::*;
        let (all, registers) = (&self.instructions[..], &mut self.registers[..]);
        let mut code = all[entry.start as usize..].iter();
        context.state.tick += u64::from(entry.ticks);

        macro_rules! r {
            ($register:expr) => {
                registers[$register as usize]
            };
        }
        macro_rules! apply {
            ($operator:expr, $three:expr, $width:expr) => {
                r!($three.0) = $operator.apply($width, r!($three.1), r!($three.2))
            };
        }
        macro_rules! bytes {
            ($at:expr, $count:expr) => {{
                let start = (r!($at.address) as u32 & $at.wrap) as usize;
                let rest = context.rams[$at.ram as usize].get_mut(start..);
                rest.and_then(|rest| rest.first_chunk_mut::<$count>())
            }};
        }
        macro_rules! load {
            ($to:expr, $at:expr, $little_endian:expr, $number:ty) => {
                r!($to) = match bytes!($at, { size_of::<$number>() }) {
                    Some(bytes) if $little_endian => <$number>::from_le_bytes(*bytes).into(),
                    Some(bytes) => <$number>::from_be_bytes(*bytes).into(),
                    None => {
                        let bytes = size_of::<$number>() as u8;
                        let access = Access { ram: $at.ram, bytes, little_endian: $little_endian };
                        context.load(access, r!($at.address))
                    }
                }
            };
        }
        macro_rules! store {
            ($value:expr, $at:expr, $part:expr, $little_endian:expr, $number:ty) => {
                match bytes!($at, { size_of::<$number>() }) {
                    Some(bytes) if context.log.is_none() => {
                        let value = r!($value) as $number;
                        *bytes =
                            if $little_endian { value.to_le_bytes() } else { value.to_be_bytes() };
                    }
                    _ => context.store($at.ram, $part, r!($at.address), r!($value)),
                }
            };
        }
        macro_rules! expect {
            ($ram:expr, $address:expr, $bytes:expr, $exit:expr) => {
                if !context.rams[$ram as usize][$address as usize..].starts_with(&$bytes) {
                    return $exit;
                }
            };
        }

        loop {
            match *code.next().expect("a block ends in a jump") {
                Field { to, of, rotation, mask } => {
                    r!(to) = r!(of).rotate_left(rotation.into()) & mask;
                }
                And(three) => apply!(Operator::And, three, 64),
                Or(three) => apply!(Operator::Or, three, 64),
                Xor(three) => apply!(Operator::Xor, three, 64),
                Add(three, width) => apply!(Operator::Add, three, width),
                Subtract(three, width) => apply!(Operator::Subtract, three, width),
                ShiftLeft(three, width) => apply!(Operator::ShiftLeft, three, width),
                ShiftRight(three) => apply!(Operator::ShiftRight, three, 64),
                Equal(three) => apply!(Operator::Equal, three, 64),
                Less(three) => apply!(Operator::Less, three, 64),
                LessSigned(three, width) => apply!(Operator::LessSigned, three, width),
                Other(three, width, operator) => apply!(operator, three, width),
                Select { to, condition, yes, no } => {
                    r!(to) = std::hint::select_unpredictable(r!(condition) != 0, r!(yes), r!(no));
                }
                Word { to, word } => r!(to) = context.state.words[word as usize],
                SetWord { word, value } => context.state.words[word as usize] = r!(value),
                Load8 { to, at } => load!(to, at, true, u8),
                Load16 { to, at, little_endian } => load!(to, at, little_endian, u16),
                Load32 { to, at, little_endian } => load!(to, at, little_endian, u32),
                Load { to, address, access } => r!(to) = context.load(access, r!(address)),
                Store8 { value, at, part } => store!(value, at, part, true, u8),
                Store16 { value, at, part, little_endian } => {
                    store!(value, at, part, little_endian, u16);
                }
                Store32 { value, at, part, little_endian } => {
                    store!(value, at, part, little_endian, u32);
                }
                Store { value, at, part } => {
                    context.store(at.ram, part, r!(at.address), r!(value));
                }
                DeviceRead { to, enable, device_read, left } => {
                    let tick = context.state.tick - u64::from(left);
                    r!(to) =
                        if r!(enable) == 0 { 0 } else { context.device_read(device_read, tick) };
                }
                DeviceWrite { device_write, a, b, left } => {
                    context.device_write(
                        device_write,
                        context.state.tick - u64::from(left),
                        r!(a),
                        r!(b),
                    );
                }
                SkipUnless(enable) => {
                    if r!(enable) == 0 {
                        code.next();
                    }
                }
                Leave { condition, exit } => {
                    if r!(condition) != 0 {
                        return exit;
                    }
                }
                ExpectWord { word, value, exit } => {
                    if context.state.words[word as usize] != value {
                        return exit;
                    }
                }
                Expect32 { ram, address, value, exit } => {
                    expect!(ram, address, value.to_le_bytes(), exit);
                }
                Expect64 { ram, address, value, exit } => {
                    expect!(ram, address, value.to_le_bytes(), exit);
                }
                Expect { ram, address, bytes, value, exit } => {
                    let access = Access { ram, bytes, little_endian: true };
                    if context.read(Cell::Bytes(access, address)) != value {
                        return exit;
                    }
                }
                Chain { hash, left } => {
                    context.state.tick -= u64::from(left);
                    let next = self.table[table_index(r!(hash))];
                    if next.ticks == 0 || u64::from(next.ticks) > limit - context.state.tick {
                        return BETWEEN_BLOCKS;
                    }
                    context.state.tick += u64::from(next.ticks);
                    code = all[next.start as usize..].iter();
                }
            }
        }
    }
}
