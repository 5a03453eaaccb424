//! x86-64 code for traces. Any such processor will do; `movbe` is used where there is one.
//!
//! | Host register | Holds |
//! |---|---|
//! | `r15` | the [`Frame`] |
//! | `r14` | main memory's bytes |
//! | `r13` | the budget, less the whole of the current trace |
//! | `rax`, `rcx` | scratch; between traces, `eax` is the program's `pc` |
//! | the other ten | `r1`-`r8`, `sp` and `flags`; the rest stay in the frame |

#![allow(clippy::useless_conversion, reason = "`dynasm!` converts each register number")]

use std::mem::offset_of;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

use super::{Frame, Native, SETTLED, TABLE_SIZE, table_index};
use crate::machine::engine::trace::{Action, Step, Trace, Value};
use crate::memory::PLAIN;
use crate::{AluOp, Condition, ExtraOp, Register, Width};

type Assembler = VecAssembler<X64Relocation>;

macro_rules! x64 {
    ($code:expr; $($line:tt)*) => { dynasm!($code; .arch x64; $($line)*) };
}

macro_rules! field {
    ($name:ident) => {
        offset_of!(Frame, $name) as i32
    };
}

const RAX: u8 = 0;
const RCX: u8 = 1;
/// The host register of `flags`.
const R12: u8 = 12;

/// Traces start at multiples of this.
const ALIGNMENT: usize = 32;
/// The bytes at the start of a trace that check `eax`. A jump that knows its target skips them.
const CHECK_BYTES: usize = 11;

fn host(register: Register) -> Option<u8> {
    match register.index() {
        index @ 1..=8 => Some([2, 3, 5, 6, 7, 8, 9, 10][index - 1]),
        14 => Some(11),
        15 => Some(R12),
        _ => None,
    }
}

fn has_movbe() -> bool {
    std::arch::is_x86_feature_detected!("movbe")
}

fn slot(register: Register) -> i32 {
    field!(registers) + 4 * register.index() as i32
}

/// The offsets of the shared routines. The entry routine is at 0.
#[derive(Clone, Copy)]
pub(super) struct Routines {
    /// Returns to Rust, to go on at `eax`.
    pub leave: usize,
    /// Returns to Rust, for the stepper to execute the instruction at `eax`.
    decline: usize,
    /// Makes `flags` hold its own value.
    settle: usize,
    pub end: usize,
}

pub(super) fn routines() -> (Vec<u8>, Routines) {
    let hosted = || Register::all().filter_map(|register| Some((host(register)?, slot(register))));
    let mut code = Assembler::new(0);
    x64!(code
        ; push rbx; push rbp; push r12; push r13; push r14; push r15
        ; mov r15, rdi
        ; mov r14, rsi
        ; mov rcx, rdx
        ; mov r13, [r15 + field!(budget)]
        ; mov eax, [r15 + field!(pc)]
    );
    for (host, slot) in hosted() {
        x64!(code; mov Rd(host), [r15 + slot]);
    }
    x64!(code; jmp rcx);

    let decline = code.offset().0;
    x64!(code; mov ecx, 1; jmp >save);
    let leave = code.offset().0;
    x64!(code; xor ecx, ecx; save:);
    for (host, slot) in hosted() {
        x64!(code; mov [r15 + slot], Rd(host));
    }
    x64!(code
        ; mov [r15 + field!(pc)], eax
        ; mov [r15 + field!(budget)], r13
        ; mov eax, ecx
        ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
        ; ret
    );

    let settle = code.offset().0;
    x64!(code
        ; cmp QWORD [r15 + field!(compared)], SETTLED as i32
        ; je >done
        ; cmp r12d, [r15 + field!(compared)]
        ;; comparison_to_eax(&mut code)
        ; mov r12d, eax
        ; mov QWORD [r15 + field!(compared)], SETTLED as i32
        ; done:
        ; ret
    );
    let code = finish(code);
    let end = code.len();
    (code, Routines { leave, decline, settle, end })
}

/// The code for a trace that will be appended to `native`'s buffer.
pub(super) fn trace(trace: &Trace, native: &Native) -> Vec<u8> {
    let mut code = Assembler::new(0);
    let top = code.new_dynamic_label();
    let mut emitter = Emitter {
        code,
        native,
        start: trace.start,
        top,
        flags: Flags::Unknown,
        compared: None,
        exits: Vec::new(),
    };
    emitter.trace(trace);
    finish(emitter.code)
}

fn finish(mut code: Assembler) -> Vec<u8> {
    const INT3: u8 = 0xCC;
    code.align(ALIGNMENT, INT3);
    code.finalize().expect("every label is defined")
}

/// Turns the host's flags into the result of `cmp`.
fn comparison_to_eax(code: &mut Assembler) {
    x64!(code
        ; setl al
        ; sete cl
        ; adc al, al
        ; add al, al
        ; or al, cl
        ; movzx eax, al
    );
}

/// What the host register of `flags` holds at a point in a trace.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flags {
    /// Either of the others: [`Frame::compared`] tells.
    Unknown,
    Settled,
    /// The left operand of a comparison.
    Compared,
    /// The same, and the host's flags still have the outcome.
    JustCompared,
}

/// A way out of a trace. Its code comes after the trace's own.
struct SideExit {
    label: DynamicLabel,
    /// Steps that were paid for but not executed.
    refund: i32,
    pc: u32,
    /// The routine to go to, rather than the trace for `pc`.
    routine: Option<usize>,
}

struct Emitter<'a> {
    code: Assembler,
    native: &'a Native,
    start: u32,
    top: DynamicLabel,
    flags: Flags,
    /// The value that [`Frame::compared`] is known to hold.
    compared: Option<Value>,
    exits: Vec<SideExit>,
}

impl Emitter<'_> {
    fn trace(&mut self, trace: &Trace) {
        let length = trace.steps.len() as i32;
        let leave = self.native.routines.leave;
        x64!(self.code; .u8 0x3D; .u32 trace.start; .u8 0x0F, 0x85); // cmp eax, start; jne
        self.displacement(leave);
        assert_eq!(self.code.offset().0, CHECK_BYTES);

        let unaffordable = self.side_exit(length, trace.start, Some(leave));
        x64!(self.code; =>self.top; sub r13, length; jb =>unaffordable);
        for (done, &step) in (0..).zip(&trace.steps) {
            self.step(step, length - done);
        }
        if let Some(next) = trace.next {
            self.go_to(next);
        }
        for SideExit { label, refund, pc, routine } in std::mem::take(&mut self.exits) {
            x64!(self.code; =>label);
            if refund != 0 {
                x64!(self.code; add r13, refund);
            }
            match routine {
                Some(routine) => {
                    x64!(self.code; mov eax, pc as i32);
                    self.jump_in_buffer(routine);
                }
                None => self.go_to(pc),
            }
        }
    }

    /// `left` counts the trace's steps from this one on.
    fn step(&mut self, Step { address, action }: Step, left: i32) {
        if let Action::Branch { condition, a, target } = action {
            return self.branch(condition, a, target, left - 1);
        }
        if self.flags == Flags::JustCompared {
            self.flags = Flags::Compared;
        }
        if action.reads(Register::FLAGS) {
            self.settle_flags();
        }
        match action {
            Action::Nothing | Action::Branch { .. } => {}
            Action::Copy { d, b } => {
                let source = self.value(b, host(d).unwrap_or(RAX));
                self.write(d, source);
            }
            Action::Alu { op: AluOp::Cmp, d, a, b } => self.compare(d, a, b),
            Action::Alu { op: AluOp::Extra(op @ (ExtraOp::Div | ExtraOp::Mod)), d, a, b } => {
                self.divide(op, d, a, b);
            }
            Action::Alu { op, d, a, b: Value::Register(b) } if op.is_shift() => {
                let declined = self.decline(address, left);
                self.copy(RCX, Value::Register(b));
                x64!(self.code; cmp ecx, 32; jae =>declined);
                let result = host(d).unwrap_or(RAX);
                self.copy(result, Value::Register(a));
                match op {
                    AluOp::Lsl => x64!(self.code; shl Rd(result), cl),
                    AluOp::Lsr => x64!(self.code; shr Rd(result), cl),
                    _ => x64!(self.code; sar Rd(result), cl),
                }
                self.write(d, result);
            }
            Action::Alu { op, d, a, b } => self.alu(op, d, a, b),
            Action::Load { width, d, b } => {
                let declined = self.decline(address, left);
                self.load(width, d, b, declined);
            }
            Action::Store { width, a, b } => {
                let declined = self.decline(address, left);
                self.store(width, a, b, declined);
            }
            Action::JumpTo { b } => {
                let declined = self.decline(address, left);
                self.copy(RAX, Value::Register(b));
                x64!(self.code
                    ; cmp eax, address as i32
                    ; je =>declined
                    ; mov ecx, eax
                    ; and ecx, (TABLE_SIZE as i32 - 1) << 2
                    ; jmp QWORD [r15 + rcx * 2 + field!(table)]
                );
            }
            Action::Time0 { d } => {
                let declined = self.decline(address, left);
                x64!(self.code; cmp DWORD [r15 + field!(stop_at_clock_reads)], 0; jne =>declined);
                self.read_clock(d, left);
            }
            Action::Time1 { d } => {
                x64!(self.code; mov eax, [r15 + field!(latch)]);
                self.write(d, RAX);
            }
            Action::Keyboard { d } => {
                let declined = self.decline(address, left);
                x64!(self.code; mov eax, [r15 + field!(keys_waiting)]; test eax, eax; jnz =>declined);
                self.write(d, RAX);
            }
        }
    }

    fn alu(&mut self, op: AluOp, d: Register, a: Register, b: Value) {
        let result = host(d).filter(|_| b != Value::Register(d)).unwrap_or(RAX);
        self.copy(result, Value::Register(a));
        macro_rules! with_b {
            ($mnemonic:ident) => {
                match b {
                    Value::Constant(b) => x64!(self.code; $mnemonic Rd(result), b as i32),
                    Value::Register(_) => {
                        let b = self.value(b, RCX);
                        x64!(self.code; $mnemonic Rd(result), Rd(b));
                    }
                }
            };
        }
        match (op, b) {
            (AluOp::And | AluOp::Nand, _) => with_b!(and),
            (AluOp::Or | AluOp::Nor, _) => with_b!(or),
            (AluOp::Add, _) => with_b!(add),
            (AluOp::Sub, _) => with_b!(sub),
            (AluOp::Xor, _) => with_b!(xor),
            (AluOp::Lsl, Value::Constant(b)) => x64!(self.code; shl Rd(result), b as i8),
            (AluOp::Lsr, Value::Constant(b)) => x64!(self.code; shr Rd(result), b as i8),
            (AluOp::Asr, Value::Constant(b)) => x64!(self.code; sar Rd(result), b as i8),
            (AluOp::Extra(ExtraOp::Mul), _) => {
                let b = self.value(b, RCX);
                x64!(self.code; imul Rd(result), Rd(b));
            }
            _ => unreachable!("`step` has taken the other ops"),
        }
        if matches!(op, AluOp::Nand | AluOp::Nor) {
            x64!(self.code; not Rd(result));
        }
        self.write(d, result);
    }

    fn divide(&mut self, op: ExtraOp, d: Register, a: Register, b: Value) {
        self.copy(RAX, Value::Register(a));
        self.copy(RCX, b);
        if op == ExtraOp::Div {
            x64!(self.code; test ecx, ecx; cmovz eax, ecx; jz >done);
            x64!(self.code; push rdx; xor edx, edx; div ecx; pop rdx; done:);
        } else {
            x64!(self.code; test ecx, ecx; jz >done);
            x64!(self.code; push rdx; xor edx, edx; div ecx; mov eax, edx; pop rdx; done:);
        }
        self.write(d, RAX);
    }

    fn compare(&mut self, d: Register, a: Register, b: Value) {
        let a = self.value(Value::Register(a), RAX);
        if d != Register::FLAGS {
            let b = self.value(b, RCX);
            x64!(self.code; cmp Rd(a), Rd(b));
            comparison_to_eax(&mut self.code);
            return self.write(d, RAX);
        }
        // A loop compares with the same bound in each round.
        if self.compared != Some(b) {
            if let Value::Constant(b @ ..0x8000_0000) = b {
                x64!(self.code; mov QWORD [r15 + field!(compared)], b as i32);
            } else {
                let b = self.value(b, RCX);
                x64!(self.code; mov [r15 + field!(compared)], Rq(b));
            }
        }
        match b {
            Value::Constant(b) => x64!(self.code; cmp Rd(a), b as i32),
            Value::Register(b) => match host(b) {
                Some(b) => x64!(self.code; cmp Rd(a), Rd(b)),
                None => x64!(self.code; cmp Rd(a), [r15 + slot(b)]),
            },
        }
        x64!(self.code; mov r12d, Rd(a));
        self.flags = Flags::JustCompared;
        self.compared = Some(b).filter(|&b| b != Value::Register(Register::FLAGS));
    }

    fn branch(&mut self, condition: Condition, a: Register, target: u32, refund: i32) {
        let taken = if target == self.start && refund == 0 {
            self.top
        } else {
            self.side_exit(refund, target, None)
        };
        let is_compared = matches!(self.flags, Flags::Compared | Flags::JustCompared);
        if a == Register::FLAGS && is_compared && condition.mask <= 5 {
            if self.flags == Flags::Compared {
                x64!(self.code; cmp r12d, [r15 + field!(compared)]);
                self.flags = Flags::JustCompared;
            }
            match (condition.mask, condition.inverted) {
                (1, false) => x64!(self.code; je =>taken),
                (1, true) => x64!(self.code; jne =>taken),
                (2, false) => x64!(self.code; jb =>taken),
                (2, true) => x64!(self.code; jae =>taken),
                (3, false) => x64!(self.code; jbe =>taken),
                (3, true) => x64!(self.code; ja =>taken),
                (4, false) => x64!(self.code; jl =>taken),
                (4, true) => x64!(self.code; jge =>taken),
                (_, false) => x64!(self.code; jle =>taken),
                (_, true) => x64!(self.code; jg =>taken),
            }
            return;
        }
        if a == Register::FLAGS {
            self.settle_flags();
        } else if is_compared {
            self.flags = Flags::Compared;
        }
        let a = self.value(Value::Register(a), RAX);
        x64!(self.code; test Rd(a), i32::from(condition.mask));
        if condition.inverted {
            x64!(self.code; jz =>taken);
        } else {
            x64!(self.code; jnz =>taken);
        }
    }

    fn load(&mut self, width: Width, d: Register, b: Value, declined: DynamicLabel) {
        let result = host(d).unwrap_or(RAX);
        self.address_to_eax(b, width, declined);
        match width {
            Width::Byte => x64!(self.code; movzx Rd(result), BYTE [r14 + rax]),
            Width::Half => x64!(self.code; movzx Rd(result), WORD [r14 + rax]; rol Rw(result), 8),
            Width::Word if has_movbe() => x64!(self.code; movbe Rd(result), [r14 + rax]),
            Width::Word => x64!(self.code; mov Rd(result), [r14 + rax]; bswap Rd(result)),
        }
        self.write(d, result);
    }

    fn store(&mut self, width: Width, a: Register, b: Value, declined: DynamicLabel) {
        let plain = i32::from_ne_bytes([PLAIN; 4]);
        self.address_to_eax(b, width, declined);
        x64!(self.code; mov rcx, [r15 + field!(marks)]);
        match width {
            Width::Byte => x64!(self.code; cmp BYTE [rcx + rax], plain as i8),
            Width::Half => x64!(self.code; cmp WORD [rcx + rax], plain as i16),
            Width::Word => x64!(self.code; cmp DWORD [rcx + rax], plain),
        }
        x64!(self.code; jne =>declined);
        let value = self.value(Value::Register(a), RCX);
        match width {
            Width::Byte => x64!(self.code; mov [r14 + rax], Rb(value)),
            Width::Half => x64!(self.code; mov ecx, Rd(value); rol cx, 8; mov [r14 + rax], cx),
            Width::Word if has_movbe() => x64!(self.code; movbe [r14 + rax], Rd(value)),
            Width::Word => x64!(self.code; mov ecx, Rd(value); bswap ecx; mov [r14 + rax], ecx),
        }
    }

    /// The same sum as `Clock::time_at`.
    fn read_clock(&mut self, d: Register, left: i32) {
        x64!(self.code
            ; mov rax, [r15 + field!(elapsed_at_limit)]
            ; sub rax, r13
            ; sub rax, left
            ; mov rcx, rax
            ; imul rcx, [r15 + field!(whole)]
            ; push rdx
            ; mul QWORD [r15 + field!(fraction)]
            ; add rcx, rdx
            ; pop rdx
            ; add rcx, [r15 + field!(base_time)]
            ; mov eax, ecx
            ; shr rcx, 32
            ; mov [r15 + field!(latch)], ecx
        );
        self.write(d, RAX);
    }

    /// The mask and the comparison are what keeps every access inside the machine's memory.
    fn address_to_eax(&mut self, address: Value, width: Width, declined: DynamicLabel) {
        let size = self.native.memory.bytes();
        let (mask, last) = (size - 1, size - width.bytes());
        if let Value::Constant(address) = address {
            self.copy(RAX, Value::Constant(address & mask));
            if address & mask > last {
                x64!(self.code; jmp =>declined);
            }
        } else {
            self.copy(RAX, address);
            x64!(self.code; and eax, mask as i32);
            if last < mask {
                x64!(self.code; cmp eax, last as i32; ja =>declined);
            }
        }
    }

    /// The host register that has `value`, which is `scratch` if it had to be fetched.
    fn value(&mut self, value: Value, scratch: u8) -> u8 {
        match value {
            Value::Constant(value) => x64!(self.code; mov Rd(scratch), value as i32),
            Value::Register(Register::ZR) => x64!(self.code; mov Rd(scratch), 0),
            Value::Register(register) => match host(register) {
                Some(host) => return host,
                None => x64!(self.code; mov Rd(scratch), [r15 + slot(register)]),
            },
        }
        scratch
    }

    fn copy(&mut self, to: u8, value: Value) {
        let from = self.value(value, to);
        if from != to {
            x64!(self.code; mov Rd(to), Rd(from));
        }
    }

    fn write(&mut self, d: Register, from: u8) {
        match host(d) {
            Some(to) if to != from => x64!(self.code; mov Rd(to), Rd(from)),
            None if d != Register::ZR => x64!(self.code; mov [r15 + slot(d)], Rd(from)),
            _ => {}
        }
        self.compared.take_if(|b| *b == Value::Register(d) || d == Register::FLAGS);
        if d == Register::FLAGS && self.flags != Flags::Settled {
            x64!(self.code; mov QWORD [r15 + field!(compared)], SETTLED as i32);
            self.flags = Flags::Settled;
        }
    }

    fn settle_flags(&mut self) {
        if self.flags != Flags::Settled {
            x64!(self.code; .u8 0xE8); // call
            self.displacement(self.native.routines.settle);
            (self.flags, self.compared) = (Flags::Settled, None);
        }
    }

    fn decline(&mut self, address: u32, left: i32) -> DynamicLabel {
        self.side_exit(left, address, Some(self.native.routines.decline))
    }

    fn side_exit(&mut self, refund: i32, pc: u32, routine: Option<usize>) -> DynamicLabel {
        let label = self.code.new_dynamic_label();
        self.exits.push(SideExit { label, refund, pc, routine });
        label
    }

    /// Traces are only ever dropped all at once, so a jump to an existing one can be direct.
    fn go_to(&mut self, pc: u32) {
        if pc == self.start {
            x64!(self.code; jmp =>self.top);
        } else if let Some(&entry) = self.native.traces.get(&pc) {
            self.jump_in_buffer(entry as usize + CHECK_BYTES);
        } else {
            let entry = field!(table) + 8 * table_index(pc) as i32;
            x64!(self.code; mov eax, pc as i32; jmp QWORD [r15 + entry]);
        }
    }

    fn jump_in_buffer(&mut self, offset: usize) {
        x64!(self.code; .u8 0xE9); // jmp
        self.displacement(offset);
    }

    /// Ends a jump or call to code that is already in the buffer, where labels cannot reach.
    fn displacement(&mut self, offset: usize) {
        let end = self.native.buffer.used() + self.code.offset().0 + 4;
        self.code.push_i32(offset as i32 - end as i32);
    }
}
