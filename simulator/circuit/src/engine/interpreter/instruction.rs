//! The interpreter's instructions, one for each node.

use crate::Netlist;
use crate::engine::block::Block;
use crate::engine::node::{Access, Cell, DeviceRead, DeviceWrite, Node, Operator};

/// An index into the interpreter's registers.
pub(super) type Register = u32;

/// A result and two operands.
#[derive(Clone, Copy)]
pub(super) struct Operands(pub Register, pub Register, pub Register);

/// The register that holds an address, its RAM, and the bits of it that matter.
#[derive(Clone, Copy)]
pub(super) struct RamAddress {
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
    And(Operands),
    Or(Operands),
    Xor(Operands),
    Add(Operands, u8),
    Subtract(Operands, u8),
    ShiftLeft(Operands, u8),
    ShiftRight(Operands),
    Equal(Operands),
    Less(Operands),
    LessSigned(Operands, u8),
    Other(Operands, u8, Operator),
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
        at: RamAddress,
    },
    Load16 {
        to: Register,
        at: RamAddress,
        little_endian: bool,
    },
    Load32 {
        to: Register,
        at: RamAddress,
        little_endian: bool,
    },
    Load {
        to: Register,
        address: Register,
        access: Access,
    },
    Store8 {
        value: Register,
        at: RamAddress,
        part: u32,
    },
    Store16 {
        value: Register,
        at: RamAddress,
        part: u32,
        little_endian: bool,
    },
    Store32 {
        value: Register,
        at: RamAddress,
        part: u32,
        little_endian: bool,
    },
    Store {
        value: Register,
        at: RamAddress,
        part: u32,
    },
    /// `left` is the ticks from this one's start to the block's end.
    DeviceRead {
        to: Register,
        enable: Register,
        device_read: DeviceRead,
        left: u8,
    },
    DeviceWrite {
        device_write: DeviceWrite,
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
    Chain {
        hash: Register,
        left: u8,
    },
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
    let at = |Access { ram, .. }, address| RamAddress {
        address,
        ram,
        wrap: netlist.rams[ram as usize].address_mask() as u32,
    };
    let three = Operands(to, first, second);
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
            let at = at(access, first);
            match access.bytes {
                1 => Load8 { to, at },
                2 => Load16 { to, at, little_endian },
                4 => Load32 { to, at, little_endian },
                _ => Load { to, address: first, access },
            }
        }
        Node::Store { access: access @ Access { little_endian, .. }, part, .. } => {
            let (at, value) = (at(access, second), third);
            match access.bytes {
                1 => Store8 { value, at, part },
                2 => Store16 { value, at, part, little_endian },
                4 => Store32 { value, at, part, little_endian },
                _ => Store { value, at, part },
            }
        }
        Node::DeviceRead { device_read, tick, .. } => {
            DeviceRead { to, enable: first, device_read, left: block.ticks - tick }
        }
        Node::DeviceWrite { device_write, tick, .. } => {
            DeviceWrite { device_write, a: second, b: third, left: block.ticks - tick }
        }
        Node::Leave { exit, .. } => Leave { condition: first, exit },
        Node::Expect { cell: Cell::Word(word), value, exit } => ExpectWord { word, value, exit },
        Node::Expect { cell: Cell::Bytes(Access { ram, bytes, .. }, address), value, exit } => {
            match bytes {
                4 => Expect32 { ram, address, value: value as u32, exit },
                8 => Expect64 { ram, address, value, exit },
                _ => Expect { ram, address, bytes, value, exit },
            }
        }
        Node::Chain { tick, .. } => Chain { hash: second, left: block.ticks - tick },
        Node::Constant(_) | Node::Opaque(_) => unreachable!("{node:?} is not in a block's order"),
    }
}
