//! The interpreter's instructions, and how a block's nodes become them.

use rustc_hash::FxHashSet;

use crate::Netlist;
use crate::engine::block::Block;
use crate::engine::node::{Access, Cell, Id, Node, Operator};

/// An index into the interpreter's registers.
pub(super) type Register = u32;

/// The register that holds nothing but ones, from which a mask makes any constant.
pub(super) const ONES: Register = 0;

/// This many values with no effect between them are sorted, if their runs then average this length.
const LONG_STRETCH: usize = 100;
const SHORTEST_RUN: usize = 4;

/// In the order in which [`super::execute`] tells them apart. A comment says what [`Instruction::c`]
/// is, there and for the like ones below it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Opcode {
    And,
    Or,
    Xor,
    Add,
    /// Of the first operand.
    Field,
    /// The first operand if the second is not 0, or else that register.
    Select,
    /// The other way round.
    SelectUnless,
    ShiftRight,
    /// The word of the state.
    Word,
    SetWord,
    Equal,
    Less,
    Subtract,
    Multiply,
    ShiftLeft,
    LessSigned,
    /// The RAM. The second operand is the address, and the first a store's value.
    Load32,
    Store32,
    /// The RAM. The address is in [`Instruction::b`], and the value in the mask.
    Expect64,
    Expect32,
    /// Skips an instruction unless the second operand is 1.
    SkipUnless,
    Leave,
    Chain,
    /// The word of the state.
    ExpectWord,
    Load8,
    Store8,
    Load16,
    Store16,
    Expect,
    /// How many instructions follow that are all `And`, all `Or` or all `Xor`, and all read `a`.
    Run,
    /// The node's place in the list of those that have no opcode of their own.
    Other,
}

/// Its first operand is the last result, or register `a`. Its second is a [`Node::Field`] of
/// register `b`, which saves most of those an instruction.
#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub opcode: Opcode,
    pub reads_a: bool,
    pub rotation: u8,
    /// An operator's width, a check's bytes, or the ticks from this one's start to the block's end.
    pub size: u8,
    pub little_endian: bool,
    /// The result's register, a store's part, or an exit.
    pub to: u32,
    pub a: Register,
    pub b: Register,
    pub c: u32,
    pub mask: u64,
}

/// Appends the instructions, with an [`Opcode::Run`] before each stretch that is worth one.
pub(super) fn append_with_runs(code: &mut Vec<Instruction>, instructions: &[Instruction]) {
    for run in instructions.chunk_by(|a, b| a.opcode == b.opcode && a.reads_a && b.reads_a) {
        if run.len() >= SHORTEST_RUN && run[0].opcode <= Opcode::Xor {
            let c = run.len() as u32;
            code.push(Instruction { opcode: Opcode::Run, reads_a: false, c, ..run[0] });
        }
        code.extend(run);
    }
}

/// An instruction whose values have no registers yet.
pub(super) struct Draft {
    pub instruction: Instruction,
    pub result: Option<Id>,
    /// The values for `a`, `b` and `c`.
    pub operands: [Option<Id>; 3],
}

/// The drafts for a block. `others` takes the nodes for [`Opcode::Other`].
pub(super) fn drafts(netlist: &Netlist, block: &Block, others: &mut Vec<Node>) -> Vec<Draft> {
    let mut drafter = Drafter { netlist, block, others };
    let (mut drafts, mut is_needed) = (Vec::new(), vec![false; block.graph.nodes().len()]);
    for id in block.graph.ids().rev() {
        let node = block.graph.node(id);
        if !node.is_effect() && !is_needed[id.index()] || matches!(node, Node::Constant(_)) {
            continue;
        }
        let start = drafts.len();
        drafts.push(Draft { result: (!node.is_effect()).then_some(id), ..drafter.node(node) });
        if let Node::Store { enable, .. }
        | Node::DeviceWrite { enable, .. }
        | Node::Chain { enable, .. } = node
            && enable != Id::ONE
        {
            drafts.push(drafter.draft(Opcode::SkipUnless, None, enable));
        }
        for operand in drafts[start..].iter().flat_map(|draft| draft.operands).flatten() {
            is_needed[operand.index()] = true;
        }
    }
    drafts.reverse();
    let mut turns = vec![0; is_needed.len()];
    for values in drafts.split_mut(|draft| draft.result.is_none()) {
        sort_into_runs(values, &mut turns);
    }
    drafts
}

/// Puts instructions with one opcode together, if that gives long runs, since a processor cannot
/// learn a long and irregular order. The opcodes take turns, and `turns` has each value's.
fn sort_into_runs(drafts: &mut [Draft], turns: &mut [u32]) {
    const OPCODES: u32 = Opcode::Other as u32 + 1;
    if drafts.len() < LONG_STRETCH {
        return;
    }
    let result = |draft: &Draft| draft.result.expect("it is no effect").index();
    let mut taken = FxHashSet::default();
    for draft in &*drafts {
        let ready = draft.operands.iter().flatten().map(|operand| turns[operand.index()]).max();
        let (ready, opcode) = (ready.unwrap_or(0), draft.instruction.opcode as u32);
        turns[result(draft)] = ready + (opcode + OPCODES - ready % OPCODES) % OPCODES;
        taken.insert(turns[result(draft)]);
    }
    if drafts.len() >= SHORTEST_RUN * taken.len() {
        drafts.sort_by_key(|draft| turns[result(draft)]);
    }
    drafts.iter().for_each(|draft| turns[result(draft)] = 0);
}

struct Drafter<'a> {
    netlist: &'a Netlist,
    block: &'a Block,
    others: &'a mut Vec<Node>,
}

impl Drafter<'_> {
    fn draft(&self, opcode: Opcode, first: Option<Id>, second: Id) -> Draft {
        let (b, rotation, mask) = match self.block.graph.node(second) {
            Node::Constant(value) => (None, 0, value),
            Node::Field { of, rotation, mask } => (Some(of), rotation, mask),
            _ => (Some(second), 0, u64::MAX),
        };
        let instruction = Instruction {
            opcode,
            reads_a: false,
            rotation,
            size: 0,
            little_endian: false,
            to: 0,
            a: ONES,
            b: ONES,
            c: 0,
            mask,
        };
        Draft { instruction, result: None, operands: [first, b, None] }
    }

    fn node(&mut self, node: Node) -> Draft {
        let left = |tick: u8| self.block.ticks - tick;
        let mut draft = match node {
            Node::Field { of, .. } => self.draft(Opcode::Field, Some(of), Id::ZERO),
            Node::Binary { operator, a, b, .. } => self.binary(operator, a, b),
            Node::Select { condition, yes, no } => {
                let opcode = if yes > no { Opcode::Select } else { Opcode::SelectUnless };
                let mut draft = self.draft(opcode, Some(yes.max(no)), condition);
                draft.operands[2] = Some(yes.min(no));
                draft
            }
            Node::Word(_) => self.draft(Opcode::Word, None, Id::ZERO),
            Node::SetWord { value, .. } => self.draft(Opcode::SetWord, Some(value), Id::ZERO),
            Node::Load { access, address } => {
                self.access([Opcode::Load8, Opcode::Load16, Opcode::Load32], access, None, address)
            }
            Node::Store { access, address, value, .. } => {
                let opcodes = [Opcode::Store8, Opcode::Store16, Opcode::Store32];
                self.access(opcodes, access, Some(value), address)
            }
            Node::DeviceRead { enable, .. } => self.draft(Opcode::Other, None, enable),
            Node::DeviceWrite { a, b, .. } => self.draft(Opcode::Other, Some(a), b),
            Node::Leave { condition, .. } => self.draft(Opcode::Leave, None, condition),
            Node::Expect { cell, value, .. } => self.expect(cell, value),
            Node::Chain { hash, .. } => self.draft(Opcode::Chain, Some(hash), Id::ZERO),
            Node::Constant(_) | Node::Opaque(_) => unreachable!("{node:?} takes no instruction"),
        };
        let instruction = &mut draft.instruction;
        match node {
            Node::Field { rotation, mask, .. } => {
                (instruction.rotation, instruction.mask) = (rotation, mask);
            }
            Node::Binary { width, .. } => instruction.size = width,
            Node::Word(word) | Node::SetWord { word, .. } => instruction.c = word,
            Node::Store { part: to, .. }
            | Node::Leave { exit: to, .. }
            | Node::Expect { exit: to, .. } => {
                instruction.to = to;
            }
            Node::DeviceRead { tick, .. }
            | Node::DeviceWrite { tick, .. }
            | Node::Chain { tick, .. } => {
                instruction.size = left(tick);
            }
            _ => {}
        }
        if instruction.opcode == Opcode::Other {
            instruction.c = self.others.len() as u32;
            self.others.push(node);
        }
        draft
    }

    fn binary(&self, operator: Operator, a: Id, b: Id) -> Draft {
        let opcode = match operator {
            Operator::And => Opcode::And,
            Operator::Or => Opcode::Or,
            Operator::Xor => Opcode::Xor,
            Operator::Add => Opcode::Add,
            Operator::Subtract => Opcode::Subtract,
            Operator::Multiply => Opcode::Multiply,
            Operator::ShiftLeft => Opcode::ShiftLeft,
            Operator::ShiftRight => Opcode::ShiftRight,
            Operator::Equal => Opcode::Equal,
            Operator::Less => Opcode::Less,
            Operator::LessSigned => Opcode::LessSigned,
            _ => Opcode::Other,
        };
        // The later value is likelier to be the last result.
        let suits_first = |id: Id| {
            (!matches!(self.block.graph.node(id), Node::Constant(_) | Node::Field { .. }), id)
        };
        let swaps = operator.commutes() && suits_first(b) > suits_first(a);
        let (a, b) = if swaps { (b, a) } else { (a, b) };
        self.draft(opcode, Some(a), b)
    }

    /// The opcodes are for 1, 2 and 4 bytes.
    fn access(
        &self,
        opcodes: [Opcode; 3],
        access: Access,
        value: Option<Id>,
        address: Id,
    ) -> Draft {
        let size = [1, 2, 4].iter().position(|&bytes| bytes == access.bytes);
        let mut draft = self.draft(size.map_or(Opcode::Other, |n| opcodes[n]), value, address);
        draft.instruction.mask &= self.netlist.rams[access.ram as usize].address_mask();
        (draft.instruction.c, draft.instruction.little_endian) = (access.ram, access.little_endian);
        draft
    }

    fn expect(&self, cell: Cell, value: u64) -> Draft {
        let draft = self.draft(Opcode::ExpectWord, None, Id::ZERO);
        let instruction = Instruction { mask: value, ..draft.instruction };
        let instruction = match cell {
            Cell::Word(word) => Instruction { c: word, ..instruction },
            Cell::Bytes(Access { ram, bytes, .. }, address) => {
                let opcode = match bytes {
                    4 => Opcode::Expect32,
                    8 => Opcode::Expect64,
                    _ => Opcode::Expect,
                };
                Instruction { opcode, size: bytes, b: address, c: ram, ..instruction }
            }
        };
        Draft { instruction, ..draft }
    }
}
