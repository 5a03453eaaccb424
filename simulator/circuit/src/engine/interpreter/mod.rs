//! The portable back end: blocks as lists of simple instructions on numbered registers.

mod execute;
mod instruction;

use rustc_hash::FxHashMap;

use self::execute::Execution;
use self::instruction::{Draft, Instruction, ONES, Register, append_with_runs, drafts};
use super::block::{Block, TABLE_BITS, table_index};
use super::context::Context;
use super::node::Node;
use crate::Netlist;

/// Where a block starts, and its ticks.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    start: u32,
    ticks: u32,
}

pub(super) struct Interpreter {
    instructions: Vec<Instruction>,
    /// The nodes that have no opcode of their own.
    others: Vec<Node>,
    /// Constants, and the temporaries that all blocks share.
    registers: Vec<u64>,
    constants: FxHashMap<u64, Register>,
    temporaries: Vec<Register>,
    /// Empty until a block is linked. An entry with no ticks is not linked.
    table: Vec<Entry>,
}

impl Default for Interpreter {
    fn default() -> Interpreter {
        Interpreter {
            instructions: Vec::new(),
            others: Vec::new(),
            registers: vec![u64::MAX],
            constants: [(u64::MAX, ONES)].into_iter().collect(),
            temporaries: Vec::new(),
            table: Vec::new(),
        }
    }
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
        let (graph, drafts) = (&block.graph, drafts(netlist, block, &mut self.others));
        let mut uses_left = vec![0u32; graph.nodes().len()];
        for operand in drafts.iter().flat_map(|draft| draft.operands).flatten() {
            uses_left[operand.index()] += 1;
        }
        let mut allocations = vec![ONES; graph.nodes().len()];
        let (mut free, mut taken, mut last) = (Vec::new(), 0, None);
        let mut instructions = Vec::with_capacity(drafts.len());
        for Draft { mut instruction, result, operands } in drafts {
            let fields = [&mut instruction.a, &mut instruction.b, &mut instruction.c];
            for (field, operand) in fields.into_iter().zip(operands) {
                let Some(operand) = operand else { continue };
                uses_left[operand.index()] -= 1;
                *field = allocations[operand.index()];
                match graph.as_constant(operand) {
                    Some(value) => *field = self.constant(value),
                    None if uses_left[operand.index()] == 0 => free.push(*field),
                    None => {}
                }
            }
            instruction.reads_a = operands[0].is_some() && operands[0] != last;
            if let Some(result) = result {
                instruction.to = free.pop().unwrap_or_else(|| {
                    if taken == self.temporaries.len() {
                        let register = self.new_register(0);
                        self.temporaries.push(register);
                    }
                    taken += 1;
                    self.temporaries[taken - 1]
                });
                allocations[result.index()] = instruction.to;
            }
            // An effect that reads a register may be skipped, so the last result is then unknown.
            last = result.or(last.filter(|_| !instruction.reads_a));
            instructions.push(instruction);
        }
        append_with_runs(&mut self.instructions, &instructions);
        entry
    }

    pub fn link(&mut self, hash: u64, entry: Entry) {
        self.table.resize(1 << TABLE_BITS, Entry::default());
        self.table[table_index(hash)] = entry;
    }

    /// Runs from a block that fits in the limit, and gives the exit. The state's tick then counts
    /// all of the last block.
    pub fn run(&mut self, entry: Entry, context: &mut Context, limit: u64) -> u32 {
        let Interpreter { instructions, others, table, registers, .. } = self;
        Execution { instructions, others, table, registers, context, limit }.run(entry)
    }
}
