//! Chooses the operations for a trace.

use super::handlers::{OpKind, Rare};
use super::op::{NONE, Op, SP, ZR};
use crate::machine::engine::trace::{Action, Step, Trace, Value};
use crate::{AluOp, Condition, ExtraOp, Register, Width};

/// How the machine goes on if the chain of handlers returns at an operation. A `refund` counts
/// the steps of the trace that were paid for but not executed.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Declined {
        pc: u32,
        refund: u8,
    },
    Jump {
        pc: u32,
        refund: u8,
    },
    /// A jump to register `a`, from the address `constant`.
    Computed,
}

#[derive(Clone, Copy)]
pub(super) struct Decoded {
    pub kind: OpKind,
    pub op: Op,
    pub way: Way,
}

pub(super) fn decode(trace: &Trace) -> Vec<Decoded> {
    let mut decoder = Decoder { ops: Vec::new(), last: None, way: Way::Computed };
    let mut steps = &trace.steps[..];
    while let [step, rest @ ..] = steps {
        let left = steps.len() as u8;
        decoder.way = Way::Declined { pc: step.address, refund: left };
        steps = match rest {
            [next, later @ ..] if decoder.fuse(step.action, next.action, left) => later,
            _ => {
                decoder.step(step, left);
                rest
            }
        };
    }
    if let Some(pc) = trace.next {
        decoder.way = Way::Jump { pc, refund: 0 };
        decoder.push(OpKind::Jump, Op::EMPTY);
    }
    decoder.ops
}

struct Decoder {
    ops: Vec<Decoded>,
    /// The register whose value the handlers have at hand, as the last result.
    last: Option<Register>,
    /// The way out of the operation being decoded.
    way: Way,
}

impl Decoder {
    /// Makes one operation of two steps, if there is a kind for them.
    fn fuse(&mut self, first: Action, second: Action, left: u8) -> bool {
        use Action::{Alu, Branch, Load, Store};
        const TOP: Value = Value::Register(SP);
        const FOUR: Value = Value::Constant(4);
        match (first, second) {
            (
                Alu { op: AluOp::Sub, d: SP, a: SP, b: FOUR },
                Store { width: Width::Word, a, b: TOP },
            ) if a != SP => {
                self.last.take_if(|last| *last == SP);
                self.push(OpKind::Push, Op::new(ZR, a, NONE));
            }
            (
                Load { width: Width::Word, d, b: TOP },
                Alu { op: AluOp::Add, d: SP, a: SP, b: FOUR },
            ) if d != SP => self.compute(OpKind::Pop, Op::new(d, ZR, NONE)),
            (Alu { op: AluOp::Cmp, d, a, b }, Branch { condition, a: tested, target })
                if tested == d && d != SP =>
            {
                self.last = Some(d);
                self.branch(OpKind::CmpBranch, Op::new(d, a, b), condition, target, left - 2);
            }
            _ => return false,
        }
        true
    }

    fn step(&mut self, step: &Step, left: u8) {
        match step.action {
            Action::Nothing => {}
            Action::Copy { d, b } => self.compute(OpKind::Copy, Op::new(d, ZR, b)),
            Action::Alu { op, d, a, b } => self.alu(op, d, a, b),
            Action::Load { width, d, b } => {
                let kind = match (width, self.is_last(b)) {
                    (Width::Byte, false) => OpKind::Load8,
                    (Width::Byte, true) => OpKind::Load8AtLast,
                    (Width::Half, _) => OpKind::Load16,
                    (Width::Word, false) => OpKind::Load32,
                    (Width::Word, true) => OpKind::Load32AtLast,
                };
                self.compute(kind, Op::new(d, ZR, b));
            }
            Action::Store { width, a, b } => {
                let kind = match width {
                    Width::Byte => OpKind::Store8,
                    Width::Half => OpKind::Store16,
                    Width::Word => OpKind::Store32,
                };
                self.push(kind, Op::new(ZR, a, b));
            }
            Action::Branch { condition, a, target } => {
                self.branch(OpKind::Branch, Op::new(ZR, a, NONE), condition, target, left - 1);
            }
            Action::JumpTo { b } => {
                if self.last != Some(b) {
                    self.push(OpKind::Copy, Op::new(b, ZR, Value::Register(b)));
                }
                self.way = Way::Computed;
                self.push(OpKind::JumpToLast, Op::new(ZR, b, Value::Constant(step.address)));
            }
            Action::Time0 { d } => {
                self.compute(OpKind::Time0, Op { charge: left.into(), ..Op::new(d, ZR, NONE) });
            }
            Action::Time1 { d } => self.rare(Rare::TIME_1, Op::new(d, ZR, NONE)),
            Action::Keyboard { d } => self.rare(Rare::KEYBOARD, Op::new(d, ZR, NONE)),
        }
    }

    fn alu(&mut self, alu: AluOp, d: Register, a: Register, b: Value) {
        let (alu, a, b) = match (alu, b) {
            (AluOp::Sub, Value::Constant(b)) => (AluOp::Add, a, Value::Constant(b.wrapping_neg())),
            (AluOp::Or | AluOp::And | AluOp::Add | AluOp::Xor, Value::Register(b))
                if self.last == Some(b) =>
            {
                (alu, b, Value::Register(a))
            }
            _ => (alu, a, b),
        };
        let op = Op::new(d, a, b);
        let is_constant = matches!(b, Value::Constant(_));
        let kind = match (alu, self.last == Some(a)) {
            (AluOp::Or, true) => OpKind::LastOr,
            (AluOp::Or, false) => OpKind::Or,
            (AluOp::And, true) => OpKind::LastAnd,
            (AluOp::And, false) => OpKind::And,
            (AluOp::Add, true) => OpKind::LastAdd,
            (AluOp::Add, false) if is_constant => OpKind::AddConstant,
            (AluOp::Add, false) => OpKind::Add,
            (AluOp::Xor, true) => OpKind::LastXor,
            (AluOp::Xor, false) => OpKind::Xor,
            (AluOp::Sub, _) => OpKind::Sub,
            (AluOp::Lsl, _) if is_constant => OpKind::LslConstant,
            (AluOp::Lsr, _) if is_constant => OpKind::LsrConstant,
            (AluOp::Lsl, _) => return self.rare(Rare::LSL, op),
            (AluOp::Lsr, _) => return self.rare(Rare::LSR, op),
            (AluOp::Asr, _) => OpKind::Asr,
            (AluOp::Nand, _) => OpKind::Nand,
            (AluOp::Nor, _) => OpKind::Nor,
            (AluOp::Cmp, _) => return self.rare(Rare::CMP, op),
            (AluOp::Extra(ExtraOp::Mul), _) => return self.rare(Rare::MUL, op),
            (AluOp::Extra(ExtraOp::Div), _) => return self.rare(Rare::DIV, op),
            (AluOp::Extra(ExtraOp::Mod), _) => return self.rare(Rare::MOD, op),
        };
        self.compute(kind, op);
    }

    fn branch(&mut self, kind: OpKind, op: Op, condition: Condition, pc: u32, refund: u8) {
        let detail = (0..8).map(|value| u8::from(condition.holds(value)) << value).sum();
        self.way = Way::Jump { pc, refund };
        self.push(kind, Op { detail, ..op });
    }

    fn rare(&mut self, detail: u8, op: Op) {
        self.compute(OpKind::Rare, Op { detail, ..op });
    }

    /// Adds an operation that has a result.
    fn compute(&mut self, kind: OpKind, op: Op) {
        self.push(kind, op);
        self.last = Some(op.d).filter(|&d| d != ZR);
        // Every rare operation renews the handlers' copy of `sp`.
        if op.d == SP && kind != OpKind::Rare {
            self.rare(Rare::KEEP, Op::new(SP, SP, NONE));
        }
    }

    fn push(&mut self, kind: OpKind, op: Op) {
        self.ops.push(Decoded { kind, op, way: self.way });
    }

    fn is_last(&self, value: Value) -> bool {
        self.last.map(Value::Register) == Some(value)
    }
}
