//! The state of the code generator, and the short sequences that every kind of node uses.

#![allow(clippy::useless_conversion, reason = "`dynasm!` converts each register number")]

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler};

use super::calls::Call;
use super::condition::Flag;
use super::registers::{Allocation, RAX, RCX, Registers};
use crate::Netlist;
use crate::engine::block::Block;
use crate::engine::node::{DeviceRead, Id};

pub(super) type Assembler = VecAssembler<X64Relocation>;

macro_rules! x64 {
    ($code:expr; $($line:tt)*) => { dynasmrt::dynasm!($code; .arch x64; $($line)*) };
}
pub(super) use x64;

/// The offset of a word of the frame or of the state.
pub(super) fn offset(word: usize) -> i32 {
    i32::try_from(8 * word).expect("a netlist is far smaller than this")
}

/// The offsets of the shared routines. The exit between blocks is at 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Routines {
    pub enter: usize,
    /// Returns to Rust with the exit in `eax`.
    pub leave: usize,
    /// Does call `edx` with `rax` and `rcx`, gives its value in `rax`, and keeps the values.
    pub call: usize,
    /// The same for the clock alone, which games poll.
    pub read_clock: usize,
}

/// A call back that is seldom made. Its code comes after the block's own.
pub(super) struct SlowPath {
    pub start: DynamicLabel,
    pub back: DynamicLabel,
    pub call: Call,
    pub values: [Allocation; 2],
    pub result: Option<u8>,
}

pub(super) struct Emitter<'a> {
    pub code: Assembler,
    pub netlist: &'a Netlist,
    pub block: &'a Block,
    pub registers: Registers,
    pub origin: usize,
    pub routines: Routines,
    pub calls: &'a mut Vec<Call>,
    pub exits: Vec<(DynamicLabel, u32)>,
    pub slow_paths: Vec<SlowPath>,
}

impl Emitter<'_> {
    /// The register for a node's result, which may be that of the operand.
    pub fn result(&mut self, id: Id, operand: Id) -> u8 {
        let (register, offset) = self.registers.take(id, operand);
        if let Some(offset) = offset {
            x64!(self.code; mov [r15 + offset], Rq(register));
        }
        register
    }

    /// The register for a node's result, holding the operand to begin with.
    pub fn result_from(&mut self, id: Id, operand: Id) -> u8 {
        let to = self.result(id, operand);
        self.copy(to, self.registers.allocation(operand));
        to
    }

    /// Leaves the host's flags alone.
    pub fn copy(&mut self, to: u8, from: Allocation) {
        match from {
            Allocation::Register(from) if from == to => {}
            Allocation::Register(from) => x64!(self.code; mov Rq(to), Rq(from)),
            Allocation::Frame(offset) => x64!(self.code; mov Rq(to), [r15 + offset]),
            Allocation::Constant(value) if value >> 32 == 0 => {
                x64!(self.code; mov Rd(to), value as i32)
            }
            Allocation::Constant(value) => x64!(self.code; mov Rq(to), QWORD value as i64),
        }
    }

    /// The value's own register, or else the scratch one, filled with it.
    pub fn in_register(&mut self, value: Id, scratch: u8) -> u8 {
        match self.registers.allocation(value) {
            Allocation::Register(register) => register,
            allocation => {
                self.copy(scratch, allocation);
                scratch
            }
        }
    }

    /// Jumps if the bit has this value.
    pub fn jump_if(&mut self, bit: Id, value: bool, label: DynamicLabel) {
        match self.test(bit).inverted_if(!value) {
            Flag::Equal => x64!(self.code; je =>label),
            Flag::NotEqual => x64!(self.code; jne =>label),
            Flag::Below => x64!(self.code; jb =>label),
            Flag::NotBelow => x64!(self.code; jae =>label),
            Flag::Less => x64!(self.code; jl =>label),
            Flag::NotLess => x64!(self.code; jge =>label),
        }
    }

    /// What `body` emits must take no register.
    pub fn if_enabled(&mut self, enable: Id, body: impl FnOnce(&mut Self)) {
        if enable == Id::ONE {
            return body(self);
        }
        let after = self.code.new_dynamic_label();
        self.jump_if(enable, false, after);
        body(self);
        x64!(self.code; =>after);
    }

    pub fn call_if(&mut self, enable: Id, call: Call, values: [Id; 2], result: Option<u8>) {
        let values = values.map(|value| self.registers.allocation(value));
        if enable == Id::ONE {
            return self.call(call, values, result);
        }
        let [start, back] = [(); 2].map(|()| self.code.new_dynamic_label());
        self.jump_if(enable, true, start);
        x64!(self.code; =>back);
        self.slow_paths.push(SlowPath { start, back, call, values, result });
    }

    pub fn call(&mut self, call: Call, [a, b]: [Allocation; 2], result: Option<u8>) {
        const CALL: u8 = 0xE8;
        self.copy(RAX, a);
        self.copy(RCX, b);
        x64!(self.code; mov edx, self.calls.len() as i32);
        self.calls.push(call);
        let reads_clock = matches!(call, Call::DeviceRead { device_read: DeviceRead::Time, .. });
        self.reach(CALL, if reads_clock { self.routines.read_clock } else { self.routines.call });
        if let Some(to) = result {
            self.copy(to, Allocation::Register(RAX));
        }
    }

    pub fn exit(&mut self, exit: u32) -> DynamicLabel {
        let label = self.code.new_dynamic_label();
        self.exits.push((label, exit));
        label
    }

    pub fn leave(&mut self, exit: u32) {
        const JMP: u8 = 0xE9;
        x64!(self.code; mov eax, exit as i32);
        self.reach(JMP, self.routines.leave);
    }

    /// A jump or a call to an offset in the buffer.
    fn reach(&mut self, opcode: u8, target: usize) {
        self.code.push(opcode);
        let after = self.origin + self.code.offset().0 + 4;
        self.code.push_i32(target.wrapping_sub(after) as i32);
    }
}
