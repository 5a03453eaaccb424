//! The back ends to choose from, and the count of what each has done.

use super::native;

/// A way to run a netlist. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// The plain evaluator, part by part.
    Plain,
    /// Folded code in a portable interpreter.
    Interpreter,
    /// Folded code for x86-64, with the feature `native`.
    Native,
}

impl Engine {
    /// The engine that runs when this one is asked for: the interpreter stands in for native code
    /// where the build lacks it or the host forbids it.
    pub fn on_this_host(self) -> Engine {
        if self == Engine::Native && !native::is_allowed() { Engine::Interpreter } else { self }
    }
}

/// How a runner has done its ticks so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TickCounts {
    /// Ticks of the plain evaluator.
    pub plain: u64,
    /// Ticks of code for the whole circuit.
    pub general: u64,
    /// Ticks of code that was folded for one place in the program.
    pub folded: u64,
    /// The pieces of code that were made.
    pub blocks: u64,
}
