//! x86-64 code for the RAMs. An access that may pass a RAM's end is left to Rust.

#![allow(clippy::useless_conversion, reason = "`dynasm!` converts each register number")]

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::calls::{Call, frame};
use super::emitter::{Emitter, SlowPath, offset, x64};
use super::registers::{Allocation, RAX, RCX, RDX};
use crate::engine::node::{Access, Id};

impl Emitter<'_> {
    /// The highest address at which code can make the access itself, if there is one.
    fn last_start(&self, access: Access) -> Option<i32> {
        let size = i32::try_from(self.netlist.rams[access.ram as usize].size).ok()?;
        Some(size - i32::from(access.bytes))
            .filter(|&last| last >= 0 && access.bytes.is_power_of_two())
    }

    /// Emits `body` with the bytes at `rdx` plus the offset that it is given, or else the call.
    fn access(
        &mut self,
        access: Access,
        (call, values, result): (Call, [Allocation; 2], Option<u8>),
        ones: u64,
        body: impl FnOnce(&mut Self, i32),
    ) {
        let wrap = self.netlist.rams[access.ram as usize].address_mask();
        let base = offset(frame::RAMS + access.ram as usize);
        match (self.last_start(access), values[0]) {
            (Some(last), Allocation::Constant(address)) if address & wrap <= last as u64 => {
                x64!(self.code; mov rdx, [r15 + base]);
                body(self, (address & wrap) as i32);
            }
            (None, _) | (_, Allocation::Constant(_)) => self.call(call, values, result),
            (Some(last), address) => {
                let [start, back] = [(); 2].map(|()| self.code.new_dynamic_label());
                // The mask, and not the simplifier's word, keeps the address inside.
                let wrap = wrap & ones;
                self.copy(RDX, address);
                x64!(self.code; and edx, wrap as i32);
                if wrap > last as u64 {
                    x64!(self.code; cmp edx, last; ja =>start);
                    self.slow_paths.push(SlowPath { start, back, call, values, result });
                }
                x64!(self.code; add rdx, [r15 + base]);
                body(self, 0);
                x64!(self.code; =>back);
            }
        }
    }

    pub fn load(&mut self, id: Id, access: Access, address: Id) {
        let to = self.result(id, address);
        let call = (
            Call::Load(access),
            [self.registers.allocation(address), Allocation::Constant(0)],
            Some(to),
        );
        self.access(access, call, self.block.graph.ones(address), |this, at| {
            match access.bytes {
                1 => x64!(this.code; movzx Rd(to), BYTE [rdx + at]),
                2 => x64!(this.code; movzx Rd(to), WORD [rdx + at]),
                4 => x64!(this.code; mov Rd(to), [rdx + at]),
                _ => x64!(this.code; mov Rq(to), [rdx + at]),
            }
            this.order(to, access);
        });
    }

    pub fn store(&mut self, access: Access, part: u32, address: Id, value: Id) {
        let values = [address, value].map(|id| self.registers.allocation(id));
        let call = (Call::Store { ram: access.ram, part }, values, None);
        self.access(access, call, self.block.graph.ones(address), |this, at| {
            this.copy(RAX, values[1]);
            this.order(RAX, access);
            match access.bytes {
                1 => x64!(this.code; mov [rdx + at], al),
                2 => x64!(this.code; mov [rdx + at], ax),
                4 => x64!(this.code; mov [rdx + at], eax),
                _ => x64!(this.code; mov [rdx + at], rax),
            }
        });
    }

    /// Turns the host's byte order into the RAM's, or back.
    fn order(&mut self, register: u8, access: Access) {
        match access.bytes {
            _ if access.little_endian => {}
            1 => {}
            2 => x64!(self.code; rol Rw(register), 8),
            4 => x64!(self.code; bswap Rd(register)),
            _ => x64!(self.code; bswap Rq(register)),
        }
    }

    /// Jumps to the exit unless the bytes are those of the value, lowest first.
    pub fn expect(&mut self, access: Access, address: u32, mut value: u64, exit: DynamicLabel) {
        let (mut at, end) = (address as usize, address as usize + usize::from(access.bytes));
        assert!(end <= self.netlist.rams[access.ram as usize].size, "a cell is inside its RAM");
        x64!(self.code; mov rdx, [r15 + offset(frame::RAMS + access.ram as usize)]);
        let mut base = 0;
        if i32::try_from(end).is_err() {
            self.copy(RCX, Allocation::Constant(at as u64));
            x64!(self.code; add rdx, rcx);
            base = at;
        }
        while at < end {
            let (bytes, place) = (1 << (end - at).ilog2(), (at - base) as i32);
            match bytes {
                1 => x64!(self.code; cmp BYTE [rdx + place], value as i8),
                2 => x64!(self.code; cmp WORD [rdx + place], value as i16),
                4 => x64!(self.code; cmp DWORD [rdx + place], value as i32),
                _ => x64!(self.code; mov rax, QWORD value as i64; cmp [rdx + place], rax),
            }
            x64!(self.code; jne =>exit);
            (at, value) = (at + bytes, value.unbounded_shr(8 * bytes as u32));
        }
    }
}
