//! What the debugger knows of a run besides the machine's state: calls, frames and `flags`.

use std::collections::VecDeque;

use symphony_machine::{AluOp, Instruction, Machine, Operand, Operation, Register, Width};

/// The innermost calls are remembered; the others are only counted.
const KEPT_CALLS: usize = 1024;
/// How many calls a return may pass over, as when a routine returns for its caller too.
const RETURN_DEPTH: usize = 8;
/// Clock reads fewer cycles apart than this, with nothing written between, are a waiting loop.
const WAITING_CYCLES: u64 = 100;

/// A call that has not returned.
#[derive(Clone, Copy)]
pub(super) struct Call {
    /// The address of its jump.
    pub site: u32,
    /// Where its return address is.
    sp: u32,
}

/// Follows a run from instruction to instruction. It is saved with each checkpoint.
#[derive(Clone, Default)]
pub(super) struct Tracker {
    pub calls: VecDeque<Call>,
    pub forgotten_calls: usize,
    /// The address of the last instruction.
    pub previous: Option<u32>,
    /// If `flags` holds a return address: the `call` or `ret` that left it there.
    pub flags_lost_at: Option<u32>,
    /// The value that `sp` was last set to, as opposed to moved to.
    pub stack_base: u32,
    last_clock_read: u64,
    has_written: bool,
    sets_stack: bool,
}

impl Tracker {
    pub fn depth(&self) -> usize {
        self.forgotten_calls + self.calls.len()
    }

    /// The cost of the frame that a clock read now would end, unless the program is only waiting.
    pub fn frame_cycles(&self, machine: &Machine) -> Option<u64> {
        let cycles = machine.cycles() - self.last_clock_read;
        (self.has_written || cycles >= WAITING_CYCLES).then_some(cycles)
    }

    /// Notes an instruction that is about to be executed.
    #[inline(always)]
    pub fn follow(&mut self, machine: &Machine, instruction: Instruction, operation: Operation) {
        let pc = machine.memory().wrap(machine.pc());
        self.previous = Some(pc);
        if std::mem::take(&mut self.sets_stack) {
            self.stack_base = machine.register(Register::SP);
        }
        match operation {
            Operation::Jump(condition) if condition.mask == 0 && condition.inverted => {
                self.jump(machine, instruction, pc);
            }
            Operation::Store(_) => self.has_written |= !uses_stack(instruction),
            Operation::Screen => self.has_written = true,
            Operation::Time0 => {
                (self.last_clock_read, self.has_written) = (machine.cycles(), false)
            }
            _ => {}
        }
        if instruction.d() == Register::FLAGS && operation.has_result() {
            self.flags_lost_at = None;
        } else if instruction.d() == Register::SP && operation.has_result() {
            let moves = matches!(operation, Operation::Alu(AluOp::Add | AluOp::Sub));
            self.sets_stack = !(moves && instruction.a() == Register::SP);
        }
    }

    /// Symphony has no call instruction. A call is a jump with the next address just pushed, and a
    /// return is a jump through a register to such an address.
    fn jump(&mut self, machine: &Machine, instruction: Instruction, pc: u32) {
        let (memory, sp) = (machine.memory(), machine.register(Register::SP));
        let before = Instruction(memory.load(pc.wrapping_sub(4), Width::Word));
        let pushes = before.operation(&machine.config().extra_ops) == Operation::Store(Width::Word);
        if pushes && uses_stack(before) && memory.wrap(memory.load(sp, Width::Word)) == pc + 4 {
            // A stack that has been cut back no longer holds the calls below this one.
            let is_stale = |call: &mut Call| call.sp.wrapping_sub(sp).cast_signed() <= 0;
            while self.calls.pop_back_if(is_stale).is_some() {}
            if self.calls.len() == KEPT_CALLS {
                self.calls.pop_front();
                self.forgotten_calls += 1;
            }
            self.calls.push_back(Call { site: pc, sp });
            if before.a() == Register::FLAGS {
                self.flags_lost_at = Some(pc);
            }
        } else if let Operand::Register(through) = instruction.b() {
            let target = memory.wrap(machine.register(through));
            let mut recent = self.calls.iter().rev().take(RETURN_DEPTH);
            match recent.position(|call| call.site + 4 == target) {
                Some(passed) => self.calls.truncate(self.calls.len() - 1 - passed),
                None if self.calls.is_empty() && self.forgotten_calls > 0 => {
                    self.forgotten_calls -= 1
                }
                None => return,
            }
            if through == Register::FLAGS {
                self.flags_lost_at = Some(pc);
            }
        }
    }
}

/// Whether a load or a store goes to the top of the stack.
pub(super) fn uses_stack(instruction: Instruction) -> bool {
    instruction.b() == Operand::Register(Register::SP)
}
