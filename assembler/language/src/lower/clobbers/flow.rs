//! Follows a routine's words along every path, and into what it calls, to the places where it leaves.
//!
//! A call is a jump that is made with the next address on the stack or in a register. Each routine
//! that is called is followed once, and its exits stand for it from then on.

use super::state::State;
use super::value::{Origins, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use symphony_instructions::{AluOp, Encodings, Instruction, Operand, Operation, Register};

/// A jump can name the addresses below this. Code above it is not followed.
pub(super) const REACH: u32 = 1 << 16;
const WORD: u32 = 4;
/// Calls that are nested more deeply count as calls of unknown code.
const DEEPEST: usize = 48;
/// All routines together may take this many steps, so that no program makes a build slow.
const MOST_STEPS: usize = 400_000;

pub(super) struct Code {
    /// By address over 4. `None` for data, and for an instruction that the program overwrites.
    words: Vec<Option<(Instruction, Operation)>>,
    /// For each word, whether a jump names it.
    is_target: Vec<bool>,
    /// `None` while the routine is being followed.
    called: FxHashMap<u32, Option<Rc<Exits>>>,
    depth: usize,
    steps_left: usize,
}

/// The ways in which a routine leaves.
#[derive(Default)]
pub(super) struct Exits {
    /// Each with the address that it goes on at.
    known: Vec<(Value, State)>,
    /// Whether some path leads to unknown code.
    has_others: bool,
}

impl Exits {
    /// The registers that are changed on the way to some exit, each with an instruction that does it.
    pub fn clobbered(&self) -> Vec<(Register, u32)> {
        let mut states = self.known.iter().map(|(_, state)| state);
        let Some(mut all) = states.next().cloned() else { return Vec::new() };
        states.for_each(|state| _ = all.join(state));
        Register::all().filter_map(|it| Some((it, all.clobbered_at(it)?))).collect()
    }

    fn add(&mut self, target: Value, state: State) {
        match self.known.iter_mut().find(|(known, _)| *known == target) {
            Some((_, known)) => _ = known.join(&state),
            None => self.known.push((target, state)),
        }
    }
}

/// One routine, while it is being followed.
struct Walk {
    /// A jump to an address outside these is an exit.
    bounds: Range<u32>,
    /// At the places where paths may meet.
    states: FxHashMap<u32, State>,
    /// Those of them that have changed since they were last followed.
    pending: BTreeSet<u32>,
    exits: Exits,
}

impl Walk {
    fn go_to(&mut self, target: Value, state: State) {
        match (target, target.as_constant()) {
            (_, Some(address)) if self.bounds.contains(&address) => {
                let known = self.states.get_mut(&address).map(|known| known.join(&state));
                if known.is_none() {
                    self.states.insert(address, state);
                }
                self.pending.extend((known != Some(false)).then_some(address));
            }
            (Value::Sum(..) | Value::ReturnAddress(_), _) => self.exits.add(target, state),
            _ => self.lose_track(&state),
        }
    }

    /// A path that has given up its stack, as for a new scene, does not come back.
    fn lose_track(&mut self, state: &State) {
        self.exits.has_others |= state.has_stack();
    }
}

impl Code {
    /// `instructions` are the addresses of each, below [`REACH`].
    pub fn new(
        bytes: &[u8],
        instructions: impl Iterator<Item = Range<u32>>,
        encodings: &Encodings,
    ) -> Self {
        let (all, _) = bytes[..bytes.len().min(REACH as usize)].as_chunks();
        let (extra_ops, mut decoded) = (encodings.extra_ops(), FxHashMap::default());
        let mut words = vec![None; all.len()];
        for addresses in instructions.filter(|it| it.start.is_multiple_of(WORD)) {
            for index in (addresses.start / WORD..addresses.end / WORD).map(|it| it as usize) {
                let word = u32::from_be_bytes(all[index]);
                let instruction = *decoded.entry(word).or_insert_with(|| encodings.decode(word));
                words[index] = Some((instruction, instruction.operation(&extra_ops)));
            }
        }
        let (mut is_target, mut overwritten) = (vec![false; words.len()], Vec::new());
        for (instruction, operation) in words.iter().flatten() {
            let Operand::Immediate(address) = instruction.b() else { continue };
            let index = usize::from(address) / WORD as usize;
            match operation {
                Operation::Jump(_) if index < words.len() => is_target[index] = true,
                Operation::Store(_) if index < words.len() => overwritten.push(index),
                _ => {}
            }
        }
        overwritten.into_iter().for_each(|index| words[index] = None);
        Self { words, is_target, called: FxHashMap::default(), depth: 0, steps_left: MOST_STEPS }
    }

    /// The exits of the routine at an address. `None` if it has called itself to get here.
    pub fn routine(&mut self, address: u32) -> Option<Rc<Exits>> {
        if let Some(known) = self.called.get(&address) {
            return known.clone();
        } else if self.depth == DEEPEST {
            return None;
        }
        self.called.insert(address, None);
        self.depth += 1;
        let exits = Rc::new(self.follow(address, 0..u32::MAX));
        self.depth -= 1;
        self.called.insert(address, Some(exits.clone()));
        Some(exits)
    }

    /// The exits of the code at `start`, which also leaves by going outside `bounds`.
    pub fn follow(&mut self, start: u32, bounds: Range<u32>) -> Exits {
        let (states, pending, exits) = Default::default();
        let mut walk = Walk { bounds, states, pending, exits };
        walk.go_to(Value::constant(start), State::at_entry());
        while let Some(address) = walk.pending.pop_first() {
            if self.steps_left == 0 {
                return Exits { known: Vec::new(), has_others: true };
            }
            let state = walk.states[&address].clone();
            self.run(address, state, &mut walk);
        }
        walk.exits
    }

    fn spend(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    fn word(&self, address: u32) -> Option<(Instruction, Operation)> {
        self.words.get((address / WORD) as usize)?.filter(|_| address.is_multiple_of(WORD))
    }

    /// Goes on from an address as far as a jump, or a place that one leads to.
    fn run(&mut self, mut address: u32, mut state: State, walk: &mut Walk) {
        while let Some((instruction, operation)) = self.word(address) {
            self.spend(1);
            let (to, a, next) = (instruction.d(), state.get(instruction.a()), address + WORD);
            let b = match instruction.b() {
                Operand::Register(register) => state.get(register),
                Operand::Immediate(number) => Value::constant(number.into()),
            };
            let mut write = |value| state.write(to, value, false, address);
            match operation {
                Operation::Nop | Operation::Out | Operation::Screen => {}
                Operation::In | Operation::Keyboard | Operation::Time0 | Operation::Time1 => {
                    write(Value::Other(Origins::NONE))
                }
                Operation::Counter => write(Value::constant(address)),
                Operation::PersistentLoad => write(Value::Other(Origins::MEMORY)),
                Operation::Load(width) => state.write(to, state.load(b, width), false, address),
                Operation::Alu(AluOp::Xor | AluOp::Sub)
                    if instruction.b() == Operand::Register(instruction.a()) =>
                {
                    write(Value::constant(0))
                }
                Operation::Alu(op) => state.compute(op, to, [a, b], address),
                Operation::Store(_) if b.as_constant().is_some_and(|it| self.is_code(it)) => break,
                Operation::Store(width) => state.store(b, width, a),
                Operation::PersistentStore => state.store_elsewhere(a),
                Operation::Unknown => break,
                Operation::Jump(condition) => {
                    let tested = a.as_constant().or((condition.mask == 0).then_some(0));
                    match tested.map(|value| condition.holds(value)) {
                        Some(true) => return self.jump(address, b, state, walk),
                        Some(false) => {}
                        None => self.jump(address, b, state.clone(), walk),
                    }
                }
            }
            if self.is_target.get((next / WORD) as usize) == Some(&true)
                || !walk.bounds.contains(&next)
            {
                return walk.go_to(Value::constant(next), state);
            }
            address = next;
        }
        walk.lose_track(&state);
    }

    fn is_code(&self, address: u32) -> bool {
        self.word(address - address % WORD).is_some()
    }

    fn jump(&mut self, address: u32, target: Value, state: State, walk: &mut Walk) {
        self.spend(state.words_on_stack());
        let next = address + WORD;
        let skips_data = target.as_constant().is_some() && !self.is_code(next);
        if skips_data || !state.has_link(next) {
            return walk.go_to(target, state);
        }
        let exits = target.as_constant().and_then(|target| self.routine(target));
        for (target, exit) in exits.iter().flat_map(|exits| &exits.known) {
            self.spend(1);
            walk.go_to(state.in_caller(*target), state.after_call(exit, address));
        }
        if exits.is_none_or(|exits| exits.has_others) {
            walk.go_to(Value::constant(next), state.after_unknown_call(next));
        }
    }
}
