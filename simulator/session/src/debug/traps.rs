//! The usual accidents, caught just before they happen.

use symphony_language::{Symbol, SymbolKind};
use symphony_machine::{Instruction, Machine, Operation, Register, Width};

use super::source::Source;
use super::tracker::{Tracker, accessed, uses_stack};

/// Which traps are set.
#[derive(Clone, Copy, Default)]
pub(super) struct Traps {
    pub data: bool,
    pub stack: bool,
    pub flags: bool,
    pub code: bool,
}

/// What a trap has caught.
#[derive(Clone, Copy)]
pub(super) enum Accident {
    RunningData { from: Option<u32> },
    StackOverflow { address: u32 },
    LostFlags { at: u32 },
    StoreIntoCode { address: u32 },
}

impl Traps {
    #[inline(always)]
    pub fn check(
        self,
        source: &Source,
        tracker: &Tracker,
        machine: &Machine,
        instruction: Instruction,
        operation: Operation,
    ) -> Option<Accident> {
        let (memory, from) = (machine.memory(), tracker.previous);
        let is_data = |address| !source.is_code(address) && is_data(source, machine, address);
        if self.data && is_data(memory.wrap(machine.pc())) && !from.is_some_and(is_data) {
            return Some(Accident::RunningData { from });
        }
        let accident = match operation {
            Operation::Store(_) if self.stack && uses_stack(instruction) => {
                let address = memory.wrap(machine.register(Register::SP));
                let top = memory.wrap(tracker.stack_base.wrapping_sub(1));
                is_not_stack(source, address, top).then_some(Accident::StackOverflow { address })
            }
            Operation::Jump(condition)
                if self.flags && condition.mask != 0 && instruction.a() == Register::FLAGS =>
            {
                tracker.flags_lost_at.map(|at| Accident::LostFlags { at })
            }
            _ => None,
        };
        accident.or_else(|| self.check_code(source, machine, instruction, operation))
    }

    #[inline(always)]
    pub fn check_code(
        self,
        source: &Source,
        machine: &Machine,
        instruction: Instruction,
        operation: Operation,
    ) -> Option<Accident> {
        let (true, Operation::Store(width)) = (self.code, operation) else { return None };
        let address = accessed(machine, instruction, width).find(|&at| source.is_code(at))?;
        Some(Accident::StoreIntoCode { address })
    }
}

/// Whether a word outside the source's instructions is data. Code that the program has written
/// itself is not; a number in a variable of its own is.
fn is_data(source: &Source, machine: &Machine, address: u32) -> bool {
    let program = &source.program;
    let word = machine.memory().load(address, Width::Word);
    let built =
        [0, 1, 2, 3].map(|at| program.bytes.get(address as usize + at).copied().unwrap_or(0));
    let is_number =
        |(symbol, _): (&Symbol, u32)| symbol.kind == SymbolKind::Variable && symbol.size <= 4;
    if word != u32::from_be_bytes(built) {
        program.symbol_at(address).is_some_and(is_number)
    } else if (address as usize) < program.bytes.len() {
        source.has_code
    } else {
        // One zero word may be a `nop` in written code.
        machine.memory().load(address + 4, Width::Word) == 0
    }
}

/// Whether `address` belongs to the program or a variable, other than the one that the stack
/// was put in, whose last byte is `top`.
fn is_not_stack(source: &Source, address: u32, top: u32) -> bool {
    let program = &source.program;
    let owner = |address: u32| match program.symbol_at(address) {
        Some((symbol, _)) => Some(symbol.value),
        None => ((address as usize) < program.bytes.len()).then_some(-1),
    };
    source.is_code(address) || owner(address).is_some_and(|found| owner(top) != Some(found))
}

impl Accident {
    pub fn describe(self, source: &Source) -> String {
        let place = |address| crate::locate(&source.program, address);
        match self {
            Accident::RunningData { from: None } => "the program starts with data".to_owned(),
            Accident::RunningData { from: Some(from) } => {
                format!("the program is about to run data, after {}", place(from))
            }
            Accident::StackOverflow { address } => {
                let what = if source.is_code(address) { "the code at " } else { "" };
                format!("the stack is about to grow into {what}{}", source.label(address))
            }
            Accident::StoreIntoCode { address } => format!(
                "this store is about to write into the code at {} ({})",
                source.label(address),
                place(address)
            ),
            Accident::LostFlags { at } => format!(
                "this jump tests `flags`, which the call or return at {} has overwritten",
                place(at)
            ),
        }
    }
}
