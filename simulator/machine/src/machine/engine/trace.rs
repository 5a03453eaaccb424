//! Traces: the paths through a program that both engines translate.

use crate::{AluOp, Condition, Machine, Operand, Operation, Register, Width};

/// The most instructions in one trace.
const MAX_LENGTH: usize = 128;
/// How many rounds of a short loop make one trace.
const ROUNDS: usize = 4;

/// A path with one way in and any number of ways out. It follows jumps that are always taken or
/// go backward, and passes over the others. Each step is one instruction, and so one cycle.
pub(super) struct Trace {
    pub start: u32,
    pub steps: Vec<Step>,
    /// Where the program goes on after the last step, unless that is a [`Action::JumpTo`].
    pub next: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub address: u32,
    pub action: Action,
}

impl Step {
    /// For a branch that the trace follows: the branch that leaves when it is not taken.
    fn reversed(mut self) -> Step {
        if let Action::Branch { condition, target, .. } = &mut self.action {
            condition.inverted = !condition.inverted;
            *target = self.address.wrapping_add(4);
        }
        self
    }
}

/// An operand, with what is known about it filled in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    Register(Register),
    Constant(u32),
}

/// What translated code does for one instruction. Only the device reads can have `zr` as `d`.
///
/// An engine *declines* a step by leaving the trace just before it, for the stepper to execute.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Nothing,
    Copy {
        d: Register,
        b: Value,
    },
    /// Declined if it is a shift by a register that holds 32 or more.
    Alu {
        op: AluOp,
        d: Register,
        a: Register,
        b: Value,
    },
    /// Declined if it runs past the top of memory.
    Load {
        width: Width,
        d: Register,
        b: Value,
    },
    /// Declined unless every byte is marked as plain.
    Store {
        width: Width,
        a: Register,
        b: Value,
    },
    /// Leaves the trace if the condition holds.
    Branch {
        condition: Condition,
        a: Register,
        target: u32,
    },
    /// Ends the trace. Declined if it is a jump to itself.
    JumpTo {
        b: Register,
    },
    /// Declined if runs stop at clock reads.
    Time0 {
        d: Register,
    },
    Time1 {
        d: Register,
    },
    /// Declined if a key is waiting.
    Keyboard {
        d: Register,
    },
}

impl Action {
    #[cfg(all(feature = "native", target_arch = "x86_64"))]
    pub fn reads(self, register: Register) -> bool {
        use Action::*;
        match self {
            Copy { b, .. } | Load { b, .. } => b == Value::Register(register),
            Alu { a, b, .. } | Store { a, b, .. } => {
                a == register || b == Value::Register(register)
            }
            Branch { a: read, .. } | JumpTo { b: read } => read == register,
            Nothing | Time0 { .. } | Time1 { .. } | Keyboard { .. } => false,
        }
    }
}

impl Trace {
    /// The trace from the machine's `pc`, up to the first word for which `is_volatile` holds. It
    /// is empty if the first instruction needs the stepper.
    pub fn at_pc(machine: &Machine, is_volatile: impl Fn(u32) -> bool) -> Trace {
        let mut trace = Trace { start: machine.pc(), steps: Vec::new(), next: Some(machine.pc()) };
        let mut known = Known([None; 16]);
        while let Some(address) = trace.next
            && trace.steps.len() < MAX_LENGTH
            && !trace.has(address)
            && !is_volatile(address)
            && let Some((action, next)) = known.decode(machine, address)
        {
            known.learn(action);
            trace.next = next;
            match action {
                Action::Branch { target, .. } if trace.has(target) => {
                    trace.push(Step { address, action });
                    break;
                }
                // A backward branch usually closes a loop, so it is the way to follow.
                Action::Branch { target, .. } if target < address => {
                    trace.push(Step { address, action }.reversed());
                    trace.next = Some(target);
                }
                _ => trace.push(Step { address, action }),
            }
        }
        trace.unroll();
        trace
    }

    fn has(&self, address: u32) -> bool {
        self.steps.iter().any(|step| step.address == address)
    }

    /// Repeats a short loop, so that most rounds neither jump nor check the budget.
    fn unroll(&mut self) {
        let length = self.steps.len();
        if let Some(&last) = self.steps.last()
            && matches!(last.action, Action::Branch { target, .. } if target == self.start)
            && self.next == Some(last.address.wrapping_add(4))
            && length * ROUNDS <= MAX_LENGTH / 2
        {
            self.steps = self.steps.repeat(ROUNDS);
            for round in 1..ROUNDS {
                self.steps[round * length - 1] = last.reversed();
            }
        }
    }

    fn push(&mut self, step: Step) {
        // `call` and 32-bit constants build a value in several steps; only the last one matters.
        if let Action::Copy { d, b: Value::Constant(_) } = step.action
            && let Some(previous) = self.steps.last_mut()
            && matches!(previous.action, Action::Copy { d: earlier, .. } if earlier == d)
        {
            previous.action = Action::Nothing;
        }
        self.steps.push(step);
    }
}

/// The registers that the trace so far has set to constants.
struct Known([Option<u32>; 16]);

impl Known {
    fn get(&self, register: Register) -> Option<u32> {
        if register == Register::ZR { Some(0) } else { self.0[register.index()] }
    }

    fn learn(&mut self, action: Action) {
        use Action::*;
        match action {
            Copy { d, b: Value::Constant(value) } => self.0[d.index()] = Some(value),
            Copy { d, .. } | Alu { d, .. } | Load { d, .. } => self.0[d.index()] = None,
            Time0 { d } | Time1 { d } | Keyboard { d } => self.0[d.index()] = None,
            Nothing | Store { .. } | Branch { .. } | JumpTo { .. } => {}
        }
    }

    /// The action at `address` and the address after it, or `None` if it needs the stepper.
    fn decode(&self, machine: &Machine, address: u32) -> Option<(Action, Option<u32>)> {
        let memory = &machine.core.memory;
        let is_in_program = (memory.wrap(address) as usize) < machine.program.len();
        // Zeros past the program may be empty memory, or become so.
        memory.load_if_within(address, Width::Word).filter(|&word| word != 0 || is_in_program)?;
        let instruction = machine.instruction_at(address);
        let (d, a) = (instruction.d(), instruction.a());
        let b = match instruction.b() {
            Operand::Immediate(value) => Value::Constant(value.into()),
            Operand::Register(b) => self.get(b).map_or(Value::Register(b), Value::Constant),
        };
        let action = match instruction.operation(&machine.config.extra_ops) {
            Operation::Nop => Action::Nothing,
            Operation::Counter if d == Register::ZR => Action::Nothing,
            // It has no result, but may need a warning.
            Operation::Load(_) if d == Register::ZR => return None,
            Operation::Counter => Action::Copy { d, b: Value::Constant(address) },
            Operation::Load(width) => Action::Load { width, d, b },
            Operation::Store(width) => Action::Store { width, a, b },
            Operation::Alu(op) => self.alu(op, d, a, b)?,
            Operation::Time0 => Action::Time0 { d },
            Operation::Time1 => Action::Time1 { d },
            Operation::Keyboard => Action::Keyboard { d },
            Operation::Jump(condition) => {
                let tested = if condition.mask == 0 { Some(0) } else { self.get(a) };
                match (tested.map(|value| condition.holds(value)), b) {
                    (Some(false), _) => Action::Nothing,
                    (_, Value::Constant(target)) if target == address => return None,
                    (Some(true), Value::Constant(target)) => {
                        return Some((Action::Nothing, Some(target)));
                    }
                    (Some(true), Value::Register(b)) => return Some((Action::JumpTo { b }, None)),
                    (None, Value::Constant(target)) => Action::Branch { condition, a, target },
                    (None, Value::Register(_)) => return None,
                }
            }
            _ => return None,
        };
        Some((action, Some(address.wrapping_add(4))))
    }

    fn alu(&self, op: AluOp, d: Register, a: Register, b: Value) -> Option<Action> {
        Some(match (self.get(a), b) {
            (_, Value::Constant(32..)) if op.is_shift() => return None,
            (_, Value::Register(_)) if op.is_shift() && d == Register::ZR => return None,
            _ if d == Register::ZR => Action::Nothing,
            (Some(a), Value::Constant(b)) => Action::Copy { d, b: Value::Constant(op.apply(a, b)) },
            (Some(0), _) if op == AluOp::Or => Action::Copy { d, b },
            _ => Action::Alu { op, d, a, b },
        })
    }
}
