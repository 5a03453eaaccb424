//! x86-64 code for blocks. Only baseline instructions are used, so any such processor will do.
//!
//! | Host register | Holds |
//! |---|---|
//! | `r15` | the frame |
//! | `r14` | the state's words |
//! | `r13` | the budget, less the whole of the current block |
//! | `rax`, `rcx`, `rdx` | scratch |
//! | the other nine | values |

#![allow(clippy::useless_conversion, reason = "`dynasm!` converts each register number")]

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::calls::{Call, call_back, frame};
use super::emitter::{Assembler, Emitter, Routines, SlowPath, offset, x64};
use super::registers::{Allocation, RAX, Registers};
use crate::Netlist;
use crate::engine::block::{BETWEEN_BLOCKS, Block, TABLE_BITS, table_index};
use crate::engine::node::{Cell, Id, Node};

/// Blocks start at multiples of this.
const ALIGNMENT: usize = 32;

pub(super) fn routines() -> (Vec<u8>, Routines) {
    let mut code = Assembler::new(0);
    x64!(code; mov eax, BETWEEN_BLOCKS as i32);
    let leave = code.offset().0;
    x64!(code
        ; ->leave:
        ; mov [r15 + offset(frame::BUDGET)], r13
        ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
        ; ret
    );
    let enter = code.offset().0;
    x64!(code
        ; push rbx; push rbp; push r12; push r13; push r14; push r15
        ; mov r15, rdi
        ; mov r14, rsi
        ; mov r13, [r15 + offset(frame::BUDGET)]
        ; jmp rdx
    );
    let [call, read_clock] = [call_back::<false> as *const (), call_back::<true> as *const ()]
        .map(|function| call_routine(&mut code, function));
    (finish(code), Routines { enter, leave, call, read_clock })
}

fn call_routine(code: &mut Assembler, function: *const ()) -> usize {
    let start = code.offset().0;
    // With two return addresses and twelve registers on it, the stack is aligned to 16 bytes.
    x64!(code
        ; push rsi; push rdi; push r8; push r9; push r10; push r11
        ; mov rdi, [r15 + offset(frame::CALLER)]
        ; mov rsi, rax
        ; mov r8, r13
        ; mov rax, QWORD function as i64
        ; call rax
        ; pop r11; pop r10; pop r9; pop r8; pop rdi; pop rsi
        ; test edx, edx
        ; jnz >give_up
        ; ret
        ; give_up:
        ; pop rax
        ; jmp ->leave
    );
    start
}

/// The code for a block that will lie at `origin`, and the length that it needs of the frame.
pub(super) fn block(
    netlist: &Netlist,
    block: &Block,
    origin: usize,
    routines: Routines,
    calls: &mut Vec<Call>,
) -> (Vec<u8>, usize) {
    let mut emitter = Emitter {
        code: Assembler::new(0),
        netlist,
        block,
        registers: Registers::new(&block.graph, frame::RAMS + netlist.rams.len()),
        origin,
        routines,
        calls,
        exits: Vec::new(),
        slow_paths: Vec::new(),
    };
    emitter.block();
    (finish(emitter.code), emitter.registers.frame_words)
}

fn finish(mut code: Assembler) -> Vec<u8> {
    const INT3: u8 = 0xCC;
    code.align(ALIGNMENT, INT3);
    code.finalize().expect("every label is defined")
}

impl Emitter<'_> {
    fn block(&mut self) {
        let (ticks, unaffordable) = (i32::from(self.block.ticks), self.code.new_dynamic_label());
        x64!(self.code; ->top:; sub r13, ticks; jb =>unaffordable);
        while let Some(id) = self.registers.current() {
            self.node(id);
            self.registers.finish();
        }
        for SlowPath { start, back, call, values, result } in std::mem::take(&mut self.slow_paths) {
            x64!(self.code; =>start);
            self.call(call, values, result);
            x64!(self.code; jmp =>back);
        }
        x64!(self.code; =>unaffordable; add r13, ticks);
        self.leave(BETWEEN_BLOCKS);
        for (label, exit) in std::mem::take(&mut self.exits) {
            x64!(self.code; =>label);
            self.leave(exit);
        }
    }

    fn chain(&mut self, hash: Id, left: u8, is_own: bool) {
        if left > 0 {
            x64!(self.code; add r13, left.into());
        }
        if is_own {
            return x64!(self.code; jmp ->top);
        }
        if let Allocation::Constant(hash) = self.registers.allocation(hash) {
            self.copy(RAX, Allocation::Constant(table_index(hash) as u64));
        } else {
            self.copy(RAX, self.registers.allocation(hash));
            x64!(self.code; shr rax, 64 - TABLE_BITS as i8);
        }
        x64!(self.code
            ; mov rdx, [r15 + offset(frame::TABLE)]
            ; mov rax, [rdx + 8 * rax]
            ; add rax, [r15 + offset(frame::CODE)]
            ; jmp rax
        );
    }

    fn node(&mut self, id: Id) {
        let left = |tick: u8| self.block.ticks - tick;
        match self.block.graph.node(id) {
            Node::Field { of, rotation, mask } => self.field(id, of, rotation, mask),
            Node::Binary { operator, width, a, b } => self.binary(id, operator, width, a, b),
            Node::Select { condition, yes, no } => self.select(id, condition, yes, no),
            Node::Word(word) => {
                let to = self.result(id, Id::ZERO);
                x64!(self.code; mov Rq(to), [r14 + offset(word as usize)]);
            }
            Node::SetWord { word, value } => {
                let value = self.in_register(value, RAX);
                x64!(self.code; mov [r14 + offset(word as usize)], Rq(value));
            }
            Node::Load { access, address } => self.load(id, access, address),
            Node::Store { access, part, enable, address, value } => {
                self.if_enabled(enable, |this| this.store(access, part, address, value));
            }
            Node::DeviceRead { device_read, tick, enable } => {
                let call = Call::DeviceRead { device_read, left: left(tick) };
                let to = self.result(id, Id::ZERO);
                self.copy(to, Allocation::Constant(0));
                self.call_if(enable, call, [Id::ZERO; 2], Some(to));
            }
            Node::DeviceWrite { device_write, tick, enable, a, b } => {
                self.call_if(
                    enable,
                    Call::DeviceWrite { device_write, left: left(tick) },
                    [a, b],
                    None,
                );
            }
            Node::Leave { condition: Id::ONE, exit } => self.leave(exit),
            Node::Leave { condition, exit } => {
                let exit = self.exit(exit);
                self.jump_if(condition, true, exit);
            }
            Node::Expect { cell: Cell::Word(word), value, exit } => {
                let exit = self.exit(exit);
                self.copy(RAX, Allocation::Constant(value));
                x64!(self.code; cmp [r14 + offset(word as usize)], rax; jne =>exit);
            }
            Node::Expect { cell: Cell::Bytes(access, address), value, exit } => {
                let exit = self.exit(exit);
                self.expect(access, address, value, exit);
            }
            Node::Chain { enable, hash, tick, is_own } => {
                let left = left(tick);
                self.if_enabled(enable, |this| this.chain(hash, left, is_own));
            }
            node @ (Node::Constant(_) | Node::Opaque(_)) => {
                unreachable!("{node:?} takes no code")
            }
        }
    }
}
