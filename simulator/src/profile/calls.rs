//! Follows calls and returns, which Symphony does not have as instructions.
//!
//! A call is a word stored with the address after a nearby jump, and then that jump. A return is
//! a jump through a register to that address. Every other jump stays in the same call.

use rustc_hash::FxHashMap;
use symphony_machine::{Instruction, Machine, Operand, Store, Width};

/// How far beyond the store its return address may lie, in bytes.
const CALL_REACH: u32 = 16;
/// How many calls a return may pass over, as when a routine returns for its caller too.
const RETURN_DEPTH: usize = 8;
/// Calls in new chains beyond this many are booked to their caller.
const MAX_CONTEXTS: usize = 100_000;
const JUMP_CLASS: u8 = 2;

/// A chain of calls. The default is that of no calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Context(u32);

/// The last call of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub caller: Context,
    /// The address of the jump.
    pub site: u32,
    pub target: u32,
}

/// A return address in memory.
#[derive(Clone, Copy, Debug)]
struct Link {
    slot: u32,
    back: u32,
}

#[derive(Debug, Default)]
pub struct Calls {
    /// Context n is the chain that ends in call n - 1.
    calls: Vec<Call>,
    known: FxHashMap<Call, Context>,
    stack: Vec<(Link, Context)>,
    /// Stored, but not yet followed by its jump.
    link: Option<Link>,
}

impl Calls {
    /// The calls of a chain, innermost first.
    pub fn chain(&self, context: Context) -> impl Iterator<Item = (Context, Call)> {
        let last =
            |context: Context| Some((context, self.calls[context.0.checked_sub(1)? as usize]));
        std::iter::successors(last(context), move |(_, call)| last(call.caller))
    }

    pub fn unwind(&mut self) {
        self.stack.clear();
        self.link = None;
    }

    #[inline(always)]
    pub fn store(&mut self, machine: &Machine, store: Store) {
        let ahead = store.value.wrapping_sub(machine.pc());
        if (8..=CALL_REACH).contains(&ahead) && store.width == Width::Word {
            self.link =
                Some(Link { slot: store.address, back: machine.memory().wrap(store.value) });
        }
    }

    /// Whether the instruction before `next` ends a call, which may go to `next` itself.
    #[inline(always)]
    pub fn is_calling(&self, next: u32) -> bool {
        self.link.is_some_and(|link| link.back == next)
    }

    /// Follows `instruction`, which lies before `next` and has led to `target`.
    #[inline]
    pub fn jump(&mut self, instruction: Instruction, next: u32, target: u32) -> Context {
        let link = self.link.take().filter(|link| link.back == next);
        if let Some(link) = link.filter(|_| instruction.class() == JUMP_CLASS) {
            // A stack that has been cut back no longer holds the calls below this one.
            while self.stack.pop_if(|(old, _)| old.slot <= link.slot).is_some() {}
            let context = self.enter(Call { caller: self.context(), site: next - 4, target });
            self.stack.push((link, context));
        } else if matches!(instruction.b(), Operand::Register(_)) {
            let mut recent = self.stack.iter().rev().take(RETURN_DEPTH);
            if let Some(passed) = recent.position(|(link, _)| link.back == target) {
                self.stack.truncate(self.stack.len() - 1 - passed);
            }
        }
        self.context()
    }

    fn context(&self) -> Context {
        self.stack.last().map_or(Context::default(), |&(_, context)| context)
    }

    fn enter(&mut self, call: Call) -> Context {
        if let Some(&context) = self.known.get(&call) {
            return context;
        }
        if self.known.len() >= MAX_CONTEXTS {
            return call.caller;
        }
        // Recursion folds into the outermost call, or chains would multiply without end.
        let outer = self.chain(call.caller).find(|(_, outer)| outer.target == call.target);
        let context = outer.map(|(context, _)| context).unwrap_or_else(|| {
            self.calls.push(call);
            Context(self.calls.len() as u32)
        });
        self.known.insert(call, context);
        context
    }
}
