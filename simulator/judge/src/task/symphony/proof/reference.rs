//! What a right CPU does in a tick, as gates. It leaves open what a [`Program`] does.
//!
//! [`Program`]: crate::task::symphony::program::Program

use symphony_circuit::bits::{Bit, Logic, Memory, Word, constant, cut, swap_bytes};
use symphony_circuit::engine::Given;
use symphony_machine::{AluOp, ExtraOp, Operation};

use crate::task::symphony::program::AddressSpace;

/// The bits of a shift's count, and of the number of a screen's setting.
pub const COUNT_BITS: usize = 5;
const SETTING_BITS: usize = 3;

/// All that a right CPU remembers, besides its memories.
#[derive(Clone)]
pub struct State {
    /// The first is `zr`, which has no bits.
    pub registers: [Word; 16],
    pub pc: Word,
    pub latch: Word,
}

impl State {
    pub const BITS: usize = 32 * 17;

    /// From the first of these bits.
    pub fn new(bits: &[Bit]) -> State {
        let word = |index: usize| bits[32 * index..][..32].to_vec();
        let registers = std::array::from_fn(|it| it.checked_sub(1).map_or(Word::new(), word));
        State { registers, pc: word(15), latch: word(16) }
    }

    pub fn bits(&self) -> Word {
        let words = self.registers[1..].iter().chain([&self.pc, &self.latch]);
        words.flat_map(|word| cut(word, 32)).collect()
    }

    pub fn register(&self, logic: &mut Logic, number: &[Bit]) -> Word {
        logic.look_up(number, &|it| self.registers[it].clone())
    }
}

/// A memory, and the addresses at which a right CPU's accesses are known.
pub struct Storage<'a> {
    pub memory: &'a mut Memory,
    pub space: AddressSpace,
}

/// An instruction's meaning, and its operands' values.
pub struct Instruction {
    pub operation: Operation,
    /// The number of the register that takes the result.
    pub d: Word,
    pub a: Word,
    pub b: Word,
}

/// What an instruction does.
pub struct Effects {
    /// Whether that is known at all.
    pub is_known: Bit,
    pub next: State,
    pub result: Word,
    /// What goes to address B of the instruction's memory, the first byte lowest.
    pub stored: Option<Word>,
}

impl AddressSpace {
    /// Whether it has a [`range`](Self::range) for an access.
    fn holds(self, logic: &mut Logic, address: &[Bit], bytes: u32) -> Bit {
        let start = if self.wraps { &cut(address, self.size.ilog2() as usize) } else { address };
        logic.less(start, &constant((self.size + 1 - bytes).into()))
    }
}

fn is_below(logic: &mut Logic, word: &[Bit], bits: usize) -> Bit {
    !logic.any(word.iter().skip(bits).copied())
}

impl Instruction {
    /// `accessed` is the memory that it loads from or stores to, and `code` the one that it lies in.
    pub fn execute(
        &self,
        logic: &mut Logic,
        state: &State,
        given: &Given,
        code: AddressSpace,
        accessed: Storage,
    ) -> Effects {
        let Instruction { operation, d, a, b } = self;
        let mut next =
            State { pc: logic.add(32, &state.pc, &constant(4), Bit::FALSE), ..state.clone() };
        let (mut is_known, mut result, mut stored) = (Bit::TRUE, Word::new(), None);
        let bytes = match operation {
            Operation::Load(width) | Operation::Store(width) => width.bytes(),
            _ => 4,
        };
        match *operation {
            Operation::Nop | Operation::Out => {}
            Operation::In => result.clone_from(&given.input),
            Operation::Keyboard => result = logic.select(given.has_key, &given.key, &[]),
            Operation::Screen => is_known = is_below(logic, a, SETTING_BITS),
            Operation::Time0 => {
                (result, next.latch) = (given.time[..32].to_vec(), given.time[32..].to_vec());
            }
            Operation::Time1 => result.clone_from(&state.latch),
            Operation::Counter => {
                is_known = is_below(logic, &state.pc, code.size.ilog2() as usize);
                result.clone_from(&state.pc);
            }
            Operation::Alu(op) => {
                result = compute(logic, op, a, b);
                if op.is_shift() {
                    is_known = is_below(logic, b, COUNT_BITS);
                } else if matches!(op, AluOp::Extra(ExtraOp::Div | ExtraOp::Mod)) {
                    is_known = !logic.equal(b, &[]);
                }
            }
            Operation::Jump(condition) => {
                let tested = logic.bitwise(a, &constant(condition.mask.into()), Logic::and);
                let is_taken = logic.any(tested).inverted_if(condition.inverted);
                next.pc = logic.select(is_taken, b, &next.pc);
                let can_land = code.holds(logic, b, 4);
                is_known = logic.or(!is_taken, can_land);
            }
            Operation::Load(_) | Operation::PersistentLoad => {
                is_known = accessed.space.holds(logic, b, bytes);
                result =
                    swap_bytes(&accessed.memory.read(logic, b, bytes as usize), bytes as usize);
            }
            Operation::Store(_) | Operation::PersistentStore => {
                is_known = accessed.space.holds(logic, b, bytes);
                stored = Some(swap_bytes(a, bytes as usize));
            }
            Operation::Unknown => unreachable!("a language has only known forms"),
        }
        if operation.has_result() {
            for (number, is_chosen) in logic.decode(d).into_iter().filter(|it| it.0 != 0) {
                next.registers[number] = logic.select(is_chosen, &result, &state.registers[number]);
            }
        }
        let is_fetched = code.holds(logic, &state.pc, 4);
        Effects { is_known: logic.and(is_known, is_fetched), next, result, stored }
    }
}

fn compute(logic: &mut Logic, op: AluOp, a: &[Bit], b: &[Bit]) -> Word {
    let (a, b) = (&cut(a, 32), &cut(b, 32));
    let count = &b[..COUNT_BITS];
    match op {
        AluOp::Nand => logic.bitwise(a, b, |logic, a, b| !logic.and(a, b)),
        AluOp::Or => logic.bitwise(a, b, Logic::or),
        AluOp::And => logic.bitwise(a, b, Logic::and),
        AluOp::Nor => logic.bitwise(a, b, |logic, a, b| !logic.or(a, b)),
        AluOp::Add => logic.add(32, a, b, Bit::FALSE),
        AluOp::Sub => logic.subtract(32, a, b),
        AluOp::Xor => logic.bitwise(a, b, Logic::xor),
        AluOp::Lsl => logic.shift_left(32, a, count),
        AluOp::Lsr => logic.shift_right(a, count, Bit::FALSE),
        AluOp::Asr => logic.shift_right(a, count, a[31]),
        AluOp::Cmp => vec![logic.equal(a, b), logic.less(a, b), logic.less_signed(32, a, b)],
        AluOp::Extra(ExtraOp::Mul) => logic.multiply(32, a, b),
        AluOp::Extra(op) => {
            let [quotient, remainder] = logic.divide(a, b);
            if op == ExtraOp::Div { quotient } else { remainder }
        }
    }
}
