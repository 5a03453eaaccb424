//! What the debugger knows of a run besides the machine's state: calls, frames and `flags`.

use symphony_machine::{AluOp, Instruction, Machine, Operand, Operation, Register, Store, Width};

use crate::FrameMeter;
use crate::calls::{CallStack, Transfer};

const KEPT_CALLS: usize = 1024;

/// Follows a run from instruction to instruction. It is saved with each checkpoint.
#[derive(Clone)]
pub(super) struct Tracker {
    pub calls: CallStack<(), KEPT_CALLS>,
    pub meter: FrameMeter,
    /// The address of the last instruction.
    pub previous: Option<u32>,
    /// If `flags` holds a return address: the `call` or `ret` that left it there.
    pub flags_lost_at: Option<u32>,
    /// The value that `sp` was last set to, as opposed to moved to.
    pub stack_base: u32,
    sets_stack: bool,
}

impl Default for Tracker {
    fn default() -> Self {
        Tracker {
            calls: CallStack::default(),
            meter: FrameMeter::blind_to_flicker(),
            previous: None,
            flags_lost_at: None,
            stack_base: 0,
            sets_stack: false,
        }
    }
}

impl Tracker {
    pub fn depth(&self) -> usize {
        self.calls.depth()
    }

    /// The cost of the frame that a clock read now would end, unless the program is only waiting.
    pub fn frame_cycles(&self, machine: &Machine) -> Option<u64> {
        self.meter.ending_frame(machine).map(|frame| frame.cycles)
    }

    /// Notes an instruction that is about to be executed.
    #[inline(always)]
    pub fn follow(&mut self, machine: &Machine, instruction: Instruction, operation: Operation) {
        let pc = machine.memory().wrap(machine.pc());
        self.previous = Some(pc);
        if std::mem::take(&mut self.sets_stack) {
            self.stack_base = machine.register(Register::SP);
        }
        let uses_flags = match self.calls.follow(machine, instruction, |_, _| ()) {
            Some(Transfer::Call) => {
                machine.memory().wrap(machine.register(Register::FLAGS)) == pc + 4
            }
            Some(Transfer::Return) => instruction.b() == Operand::Register(Register::FLAGS),
            None => false,
        };
        if uses_flags {
            self.flags_lost_at = Some(pc);
        } else if instruction.d() == Register::FLAGS && operation.has_result() {
            self.flags_lost_at = None;
        } else if instruction.d() == Register::SP && operation.has_result() {
            let moves = matches!(operation, Operation::Alu(AluOp::Add | AluOp::Sub));
            self.sets_stack = !(moves && instruction.a() == Register::SP);
        }
    }

    /// Notes a store that is about to happen.
    #[inline(always)]
    pub fn store(&mut self, machine: &Machine, store: Store) {
        self.calls.store(machine, store);
        self.meter.store(machine, store);
    }
}

/// The address of each byte that a load or a store is about to touch.
#[inline]
pub(super) fn accessed(
    machine: &Machine,
    instruction: Instruction,
    width: Width,
) -> impl Iterator<Item = u32> {
    let first = match instruction.b() {
        Operand::Register(register) => machine.register(register),
        Operand::Immediate(address) => address.into(),
    };
    (0..width.bytes()).map(move |index| machine.memory().wrap(first.wrapping_add(index)))
}

/// Whether a load or a store goes to the top of the stack.
pub(super) fn uses_stack(instruction: Instruction) -> bool {
    instruction.b() == Operand::Register(Register::SP)
}
