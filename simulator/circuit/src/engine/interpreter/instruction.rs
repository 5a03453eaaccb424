//! The interpreter's instructions, one for each node.

use crate::Netlist;
use crate::engine::block::Block;
use crate::engine::node::{Access, Act, Cell, Node, Operator, Sense};

/// An index into the interpreter's registers.
pub(super) type Register = u32;

/// A result and two operands.
#[derive(Clone, Copy)]
pub(super) struct Three(pub Register, pub Register, pub Register);

/// The register that holds an address, its RAM, and the bits of it that matter.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub address: Register,
    pub ram: u32,
    pub wrap: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Field {
        to: Register,
        of: Register,
        rotation: u8,
        mask: u64,
    },
    And(Three),
    Or(Three),
    Xor(Three),
    Add(Three, u8),
    Subtract(Three, u8),
    ShiftLeft(Three, u8),
    ShiftRight(Three),
    Equal(Three),
    Less(Three),
    LessSigned(Three, u8),
    Other(Three, u8, Operator),
    Select {
        to: Register,
        condition: Register,
        yes: Register,
        no: Register,
    },
    Word {
        to: Register,
        word: u32,
    },
    SetWord {
        word: u32,
        value: Register,
    },
    Load8 {
        to: Register,
        place: Place,
    },
    Load16 {
        to: Register,
        place: Place,
        little_endian: bool,
    },
    Load32 {
        to: Register,
        place: Place,
        little_endian: bool,
    },
    Load {
        to: Register,
        address: Register,
        access: Access,
    },
    Store8 {
        value: Register,
        place: Place,
        part: u32,
    },
    Store16 {
        value: Register,
        place: Place,
        part: u32,
        little_endian: bool,
    },
    Store32 {
        value: Register,
        place: Place,
        part: u32,
        little_endian: bool,
    },
    Store {
        value: Register,
        place: Place,
        part: u32,
    },
    /// `left` is the ticks from this one's start to the block's end.
    Sense {
        to: Register,
        enable: Register,
        sense: Sense,
        left: u8,
    },
    Act {
        act: Act,
        a: Register,
        b: Register,
        left: u8,
    },
    SkipUnless(Register),
    Leave {
        condition: Register,
        exit: u32,
    },
    ExpectWord {
        word: u32,
        value: u64,
        exit: u32,
    },
    Expect32 {
        ram: u32,
        address: u32,
        value: u32,
        exit: u32,
    },
    Expect64 {
        ram: u32,
        address: u32,
        value: u64,
        exit: u32,
    },
    Expect {
        ram: u32,
        address: u32,
        bytes: u8,
        value: u64,
        exit: u32,
    },
    Chain(Register),
}

/// `to` is the register for its result, and the others hold its operands.
pub(super) fn translate(
    netlist: &Netlist,
    block: &Block,
    node: Node,
    to: Register,
    [first, second, third]: [Register; 3],
) -> Instruction {
    use Instruction::*;
    let place = |Access { ram, .. }, address| Place {
        address,
        ram,
        wrap: netlist.rams[ram as usize].address_mask() as u32,
    };
    let three = Three(to, first, second);
    match node {
        Node::Field { rotation, mask, .. } => Field { to, of: first, rotation, mask },
        Node::Binary { operator, width, .. } => match operator {
            Operator::And => And(three),
            Operator::Or => Or(three),
            Operator::Xor => Xor(three),
            Operator::Add => Add(three, width),
            Operator::Subtract => Subtract(three, width),
            Operator::ShiftLeft => ShiftLeft(three, width),
            Operator::ShiftRight => ShiftRight(three),
            Operator::Equal => Equal(three),
            Operator::Less => Less(three),
            Operator::LessSigned => LessSigned(three, width),
            _ => Other(three, width, operator),
        },
        Node::Select { .. } => Select { to, condition: first, yes: second, no: third },
        Node::Word(word) => Word { to, word },
        Node::SetWord { word, .. } => SetWord { word, value: first },
        Node::Load { access: access @ Access { little_endian, .. }, .. } => {
            let place = place(access, first);
            match access.bytes {
                1 => Load8 { to, place },
                2 => Load16 { to, place, little_endian },
                4 => Load32 { to, place, little_endian },
                _ => Load { to, address: first, access },
            }
        }
        Node::Store { access: access @ Access { little_endian, .. }, part, .. } => {
            let (place, value) = (place(access, second), third);
            match access.bytes {
                1 => Store8 { value, place, part },
                2 => Store16 { value, place, part, little_endian },
                4 => Store32 { value, place, part, little_endian },
                _ => Store { value, place, part },
            }
        }
        Node::Sense { sense, tick, .. } => {
            Sense { to, enable: first, sense, left: block.ticks - tick }
        }
        Node::Act { act, tick, .. } => Act { act, a: second, b: third, left: block.ticks - tick },
        Node::Leave { exit, .. } => Leave { condition: first, exit },
        Node::Expect { cell: Cell::Word(word), value, exit } => ExpectWord { word, value, exit },
        Node::Expect { cell: Cell::Bytes(Access { ram, bytes, .. }, address), value, exit } => {
            match bytes {
                4 => Expect32 { ram, address, value: value as u32, exit },
                8 => Expect64 { ram, address, value, exit },
                _ => Expect { ram, address, bytes, value, exit },
            }
        }
        Node::Chain { .. } => Chain(first),
        Node::Constant(_) | Node::Opaque(_) => unreachable!("{node:?} is not in a block's order"),
    }
}
