//! What is known of the registers and the stack at one place in a routine, over all paths to it.

use super::value::{Origins, Value};
use symphony_instructions::{AluOp, Register, Width};

const WORD: i32 = 4;

#[derive(Clone, PartialEq)]
pub(super) struct State {
    registers: [Content; 16],
    /// The words that have been stored, by their distance from where `sp` began.
    stack: Vec<(i32, Value)>,
    /// All that has been stored elsewhere.
    stored: Origins,
}

#[derive(Clone, Copy, PartialEq)]
struct Content {
    value: Value,
    /// The first instruction after which, on some path, it is not what it began as.
    changed_at: Option<u32>,
    /// All such instructions, as a set of [`site`]s.
    changes: u64,
    /// Those that a later write, on some path, may have undone.
    undone: u64,
}

impl Content {
    /// A change that one path may undo does not count, as no run may ever take the others.
    fn is_clobbered(&self) -> bool {
        self.changes & !self.undone != 0
    }

    /// Notes a write that may have put back what the register began with.
    fn restore(&mut self) {
        self.undone |= std::mem::take(&mut self.changes);
        self.changed_at = None;
    }
}

/// An instruction's bit in a set. Two that share one can only hide a change.
fn site(address: u32) -> u64 {
    1 << (address % 61)
}

impl State {
    pub fn at_entry() -> Self {
        let content = |number| Content {
            value: Value::Sum(Register::new(number as u32), 0),
            changed_at: None,
            changes: 0,
            undone: 0,
        };
        Self { registers: std::array::from_fn(content), stack: Vec::new(), stored: Origins::NONE }
    }

    pub fn get(&self, register: Register) -> Value {
        self.registers[register.index()].value
    }

    /// Where a register gets a new value for good.
    pub fn clobbered_at(&self, register: Register) -> Option<u32> {
        let content = self.registers[register.index()];
        content.changed_at.filter(|_| content.is_clobbered())
    }

    pub fn words_on_stack(&self) -> usize {
        self.stack.len()
    }

    /// Whether a register or the top of the stack has this address.
    pub fn has_link(&self, address: u32) -> bool {
        let link = Value::constant(address);
        self.top() == link || self.registers.iter().any(|it| it.value == link)
    }

    /// Whether `sp` is still in the stack that the routine was given.
    pub fn has_stack(&self) -> bool {
        self.may_hold(self.get(Register::SP).origins(), Register::SP)
    }

    /// Takes in another path, and says whether that has changed anything.
    pub fn join(&mut self, other: &Self) -> bool {
        let old = self.clone();
        for (register, own) in Register::all().zip(&mut self.registers) {
            let theirs = other.registers[register.index()];
            if *own == theirs {
                continue;
            }
            own.value = own.value.join(theirs.value);
            own.changed_at = own.changed_at.or(theirs.changed_at);
            own.changes |= theirs.changes;
            own.undone |= theirs.undone;
            // One path that has lost it is enough, and no later copy of it helps on that path.
            if own.is_clobbered() && (old.has_lost(register) || other.has_lost(register)) {
                own.value = own.value.without(register);
            }
        }
        for &(offset, _) in old.stack.iter().chain(&other.stack) {
            self.set_word(offset, old.word(offset).join(other.word(offset)));
        }
        self.stored |= other.stored;
        *self != old
    }

    pub fn compute(&mut self, op: AluOp, to: Register, operands: [Value; 2], address: u32) {
        let [a, b] = operands;
        let alters =
            |own, other: Value| own == Value::Sum(to, 0) && !self.may_hold(other.origins(), to);
        let is_first_step = self.is_intact(to) && (alters(a, b) || alters(b, a));
        self.write(to, Value::apply(op, a, b), is_first_step, address);
    }

    /// `is_altered` says that a value which depends on the register's own differs from it.
    pub fn write(&mut self, to: Register, value: Value, is_altered: bool, address: u32) {
        let is_changed = match value {
            Value::Other(origins) => is_altered || !self.may_hold(origins, to),
            _ => value != Value::Sum(to, 0),
        };
        if to == Register::ZR || (self.is_intact(to) && value == self.get(to)) {
            return;
        }
        let content = &mut self.registers[to.index()];
        content.value = value;
        // Even if it is none now, it may have seemed one before all paths to here were known.
        content.changes |= site(address);
        if is_changed {
            (content.changed_at, content.undone) = (content.changed_at.or(Some(address)), 0);
        } else {
            content.restore();
        }
    }

    pub fn load(&self, address: Value, width: Width) -> Value {
        match address {
            Value::Sum(Register::SP, offset) if is_word(offset, width) => self.word(offset),
            _ if self.may_hold(address.origins(), Register::SP) => {
                Value::Other(self.on_stack() | Origins::MEMORY)
            }
            _ => Value::Other(Origins::MEMORY),
        }
    }

    pub fn store(&mut self, address: Value, width: Width, value: Value) {
        match address {
            Value::Sum(Register::SP, offset) if is_word(offset, width) => {
                self.set_word(offset, value)
            }
            _ => self.store_elsewhere(value),
        }
    }

    pub fn store_elsewhere(&mut self, value: Value) {
        self.stored |= value.origins();
    }

    /// After a call of unknown code, which is taken to return to `link`. It may keep any register,
    /// or pass on any copy of one, but it makes no copy for the caller to restore one from.
    pub fn after_unknown_call(&self, link: u32) -> Self {
        let mut after = self.clone();
        let copy = |it: Register| self.get(it).origins().without(Origins::of(it));
        let copies = Register::all().map(copy).collect::<Origins>() | self.on_stack();
        after.stored |= copies;
        for register in Register::all().filter(|it| ![Register::ZR, Register::SP].contains(it)) {
            let origins = self.get(register).origins() | copies | Origins::MEMORY;
            let may_restore = after.may_hold(origins, register);
            let content = &mut after.registers[register.index()];
            content.value = Value::Other(origins);
            if may_restore {
                content.restore();
            }
        }
        if self.top() == Value::constant(link) {
            after.registers[Register::SP.index()].value = self.get(Register::SP).plus(WORD);
        }
        after
    }

    /// After the call at `address` of a routine that leaves in the state `exit`.
    pub fn after_call(&self, exit: &Self, address: u32) -> Self {
        let mut after = self.clone();
        after.stored |= self.origins_in_caller(exit.stored);
        let is_pointer = |it: Register| self.get(it).origins().has(Origins::of(Register::SP));
        if Register::all().any(|it| it != Register::SP && is_pointer(it)) {
            after.stored |= self.on_stack();
        }
        for &(offset, value) in exit.stack.iter().filter(|&&(offset, _)| offset >= 0) {
            after.store(self.get(Register::SP).plus(offset), Width::Word, self.in_caller(value));
        }
        for register in Register::all().filter(|&it| !exit.is_intact(it)) {
            let is_clobbered = exit.clobbered_at(register).is_some();
            let value = match exit.get(register) {
                value @ Value::Counted(..) if !is_clobbered => Value::Other(value.origins()),
                value => value,
            };
            let others = self.origins_in_caller(value.origins().without(Origins::of(register)));
            let is_altered =
                is_clobbered && self.is_intact(register) && !after.may_hold(others, register);
            after.write(register, self.in_caller(value), is_altered, address);
        }
        after
    }

    /// A value of a routine that is called in this state.
    pub fn in_caller(&self, value: Value) -> Value {
        match value {
            Value::Sum(register, offset) => self.get(register).plus(offset),
            Value::ReturnAddress(offset) => self.top().plus(offset),
            Value::Counted(register, sign) => self.get(register).counted(sign),
            Value::Other(origins) => Value::Other(self.origins_in_caller(origins)),
        }
    }

    fn origins_in_caller(&self, origins: Origins) -> Origins {
        let stack = origins.has(Origins::STACK).then(|| self.on_stack());
        let memory = origins.has(Origins::MEMORY).then_some(Origins::MEMORY);
        origins.registers().map(|it| self.get(it).origins()).chain(stack).chain(memory).collect()
    }

    /// Whether a register's value has nothing left of what it began as. `sp` is always followed.
    fn has_lost(&self, register: Register) -> bool {
        register != Register::SP && !self.may_hold(self.get(register).origins(), register)
    }

    fn is_intact(&self, register: Register) -> bool {
        self.get(register) == Value::Sum(register, 0)
    }

    /// Whether what a register began with could be recovered from a value with these origins.
    fn may_hold(&self, origins: Origins, register: Register) -> bool {
        let loaded = if origins.has(Origins::MEMORY) { self.stored } else { Origins::NONE };
        (origins | loaded).has(Origins::of(register))
    }

    fn on_stack(&self) -> Origins {
        self.stack.iter().map(|(_, value)| value.origins()).chain([Origins::STACK]).collect()
    }

    fn top(&self) -> Value {
        self.load(self.get(Register::SP), Width::Word)
    }

    fn word(&self, offset: i32) -> Value {
        match self.stack.binary_search_by_key(&offset, |&(offset, _)| offset) {
            Ok(index) => self.stack[index].1,
            Err(_) if offset == 0 => Value::ReturnAddress(0),
            Err(_) => Value::Other(Origins::STACK | Origins::MEMORY),
        }
    }

    /// So that a state stays small, words far from where `sp` began count as any other memory.
    fn set_word(&mut self, offset: i32, value: Value) {
        const REACH: u32 = 256;
        match self.stack.binary_search_by_key(&offset, |&(offset, _)| offset) {
            Ok(index) => self.stack[index].1 = value,
            Err(index) if offset.unsigned_abs() <= REACH => {
                self.stack.insert(index, (offset, value))
            }
            Err(_) => self.store_elsewhere(value),
        }
    }
}

fn is_word(offset: i32, width: Width) -> bool {
    width == Width::Word && offset % WORD == 0
}
