//! Proves that bits of a [`Logic`] are equal for every input, or gives inputs for which they differ.
//! It knows nothing of tasks.
//!
//! Two circuits that do the same have many gates that are equal. Those are merged first, from the
//! inputs on (SAT sweeping), which leaves the SAT solver only small questions.

pub mod correspondence;
mod sat;
mod signatures;
#[cfg(test)]
mod tests;
mod window;

use symphony_circuit::bits::{Bit, Gate, Logic, Word, bit};

use self::sat::{Answer, Sat};
use self::signatures::Signatures;

/// The effort that one claim is worth: a second or two. It is counted in the solver's propagations
/// and in steps that take as long, so it is the same on every host.
pub const EFFORT: u64 = 16_000_000;
/// So many parts are evaluated in the time of one unit of effort.
pub const WORK_PER_EFFORT: u64 = 5;
/// One attempt to merge two gates may take this fraction of a claim's effort.
const MERGE_SHARE: u64 = 16;
/// The most gates that one is compared with by the solver.
const CANDIDATES: usize = 8;

/// That pairs of bits are equal whenever `care` holds.
#[derive(Clone)]
pub struct Claim {
    pub care: Bit,
    pub pairs: Vec<Pair>,
    /// More bits of the reference, which gates of the circuit may turn out to be equal to.
    pub hints: Word,
}

/// A bit of the circuit, and the reference's.
#[derive(Clone, Copy)]
pub struct Pair {
    pub found: Bit,
    pub right: Bit,
}

impl Claim {
    pub fn new(care: Bit) -> Claim {
        Claim { care, pairs: Vec::new(), hints: Word::new() }
    }

    pub fn equal(&mut self, found: &[Bit], right: &[Bit]) {
        let pair = |place| Pair { found: bit(found, place), right: bit(right, place) };
        let pairs = (0..found.len().max(right.len())).map(pair);
        self.pairs.extend(pairs.filter(|it| it.found != it.right));
    }

    pub fn never(&mut self, bits: &[Bit]) {
        self.equal(bits, &[]);
    }

    /// Whether it is false.
    pub fn broken(&self, logic: &mut Logic) -> Bit {
        let differences = Vec::from_iter(self.pairs.iter().map(|it| logic.xor(it.found, it.right)));
        let any = logic.any(differences);
        logic.and(self.care, any)
    }
}

pub enum Unproved {
    Refuted(Counterexamples),
    /// The effort is spent.
    Undecided,
}

/// Up to 64 inputs for which a claim is false.
pub struct Counterexamples {
    /// Each gate's value in each of 64 cases.
    values: Vec<[u64; 1]>,
    /// The cases that count.
    cases: u64,
}

impl Counterexamples {
    fn new(logic: &Logic, cases: u64, input: impl Fn(usize) -> u64) -> Counterexamples {
        let mut values: Vec<[u64; 1]> = Vec::with_capacity(logic.gates().len());
        for (number, &gate) in logic.gates().iter().enumerate() {
            let is_input = gate == Gate::Input;
            values.push(if is_input { [input(number)] } else { gate.apply(|it| &values[it]) });
        }
        Counterexamples { values, cases }
    }

    /// The cases in which a bit is 1.
    fn ones(&self, bit: Bit) -> u64 {
        bit.given(self.values[bit.gate()][0]) & self.cases
    }

    /// A number's value in the first of them.
    pub fn value(&self, word: &[Bit]) -> u64 {
        let first = self.cases.trailing_zeros();
        word.iter().rev().fold(0, |high, &bit| high << 1 | self.ones(bit) >> first & 1)
    }
}

/// Proves claims about one logic, and keeps what it learns for the next.
pub struct Prover {
    pub logic: Logic,
    /// For each gate that has been visited, the bit that stands for it and all that are equal.
    representatives: Vec<Option<Bit>>,
    signatures: Signatures,
    sat: Sat,
}

/// How hard to look for an earlier gate that is equal to a new one.
#[derive(Clone, Copy)]
struct Merging {
    /// The effort of one attempt.
    each: u64,
    /// The effort spent at which the solver is asked no more.
    until: u64,
}

impl Prover {
    /// Another seed finds other counterexamples.
    pub fn new(seed: u64) -> Prover {
        Prover {
            logic: Logic::with_seed(seed),
            representatives: vec![Some(Bit::FALSE)],
            signatures: Signatures::new(),
            sat: Sat::default(),
        }
    }

    /// The effort so far.
    pub fn spent(&self) -> u64 {
        self.sat.spent + self.signatures.spent + self.logic.gates().len() as u64
    }

    pub fn prove(&mut self, claim: &Claim, effort: u64) -> Result<(), Unproved> {
        let sample = |bit| self.logic.sample(bit);
        let differ =
            claim.pairs.iter().fold(0, |any, it| any | sample(it.found) ^ sample(it.right));
        if let cases @ 1.. = differ & sample(claim.care) {
            let input = |gate| sample(Bit::of_gate(gate));
            return Err(Unproved::Refuted(Counterexamples::new(&self.logic, cases, input)));
        } else if claim.pairs.is_empty() {
            return Ok(());
        }
        self.sat.forget();
        self.signatures.add_inputs(&self.logic);
        let (end, until) = (self.spent() + effort, self.spent() + effort / 2);
        let merging = Some(Merging { each: effort / MERGE_SHARE, until });
        for &bit in claim.pairs.iter().map(|it| &it.right).chain(&claim.hints) {
            self.reduce(bit, None);
        }
        for pair in &claim.pairs {
            let (found, right) = (self.reduce(pair.found, merging), self.reduce(pair.right, None));
            if found == right {
                continue;
            }
            let care = self.reduce(claim.care, None);
            match self.differ(care, [found, right], end.saturating_sub(self.spent())) {
                Answer::No => {}
                Answer::Yes => {
                    let input = |gate| u64::from(self.sat.value(gate) == Some(true));
                    return Err(Unproved::Refuted(Counterexamples::new(&self.logic, 1, input)));
                }
                Answer::Unknown => return Err(Unproved::Undecided),
            }
        }
        Ok(())
    }

    /// Whether two bits can differ while `care` holds.
    fn differ(&mut self, care: Bit, [a, b]: [Bit; 2], effort: u64) -> Answer {
        let until = self.sat.spent + effort;
        match self.sat.can_hold(&self.logic, [care, a, !b], until) {
            Answer::No => self.sat.can_hold(&self.logic, [care, !a, b], until),
            other => other,
        }
    }

    fn known(&self, bit: Bit) -> Option<Bit> {
        match self.logic.gates()[bit.gate()] {
            Gate::Input => Some(bit),
            _ => Some((*self.representatives.get(bit.gate())?)?.inverted_if(bit.is_inverted())),
        }
    }

    fn set_known(&mut self, bit: Bit, representative: Bit) {
        self.representatives.resize(self.logic.gates().len(), None);
        self.representatives[bit.gate()] = Some(representative.inverted_if(bit.is_inverted()));
    }

    /// The representative of a bit. Its gates are made again from their operands' representatives.
    fn reduce(&mut self, root: Bit, merging: Option<Merging>) -> Bit {
        let mut waiting = Vec::new();
        loop {
            let bit = Bit::of_gate(waiting.last().unwrap_or(&root).gate());
            if let Some(known) = self.known(bit) {
                match waiting.pop() {
                    Some(_) => continue,
                    None => return known.inverted_if(root.is_inverted()),
                }
            }
            let gate = self.pruned(self.logic.gates()[bit.gate()]);
            if let Some(&operand) = gate.operands().iter().find(|&&it| self.known(it).is_none()) {
                waiting.push(operand);
                continue;
            }
            let gate = gate.map(|it| self.known(it).expect("its operands have been visited"));
            let rebuilt = self.logic.gate(gate);
            let representative =
                self.known(rebuilt).unwrap_or_else(|| self.merge(rebuilt, merging));
            self.set_known(rebuilt, representative);
            self.set_known(bit, representative);
        }
    }

    /// Without an operand that the first has made pointless.
    fn pruned(&self, gate: Gate) -> Gate {
        match (gate, gate.operands().first().and_then(|&it| self.known(it))) {
            (Gate::And(_), Some(Bit::FALSE)) => Gate::False,
            (Gate::Mux([_, only, _]), Some(Bit::TRUE))
            | (Gate::Mux([_, _, only]), Some(Bit::FALSE)) => Gate::And([only; 2]),
            _ => gate,
        }
    }

    /// An earlier bit that is equal to a new one, or else the new one.
    fn merge(&mut self, new: Bit, merging: Option<Merging>) -> Bit {
        self.signatures.simulate(&self.logic, new.gate());
        for _ in 0..CANDIDATES {
            let Some(Merging { each, until }) = merging else { break };
            let Some(old) = self.signatures.look_alike(new) else { break };
            let answer = match window::are_equal(&self.logic, [new, old]) {
                true => Answer::No,
                false if self.spent() < until => self.differ(Bit::TRUE, [new, old], each),
                false => Answer::Unknown,
            };
            match answer {
                Answer::No => {
                    self.signatures.drop_last();
                    return old;
                }
                Answer::Yes => {
                    self.signatures.add_counterexample(&self.logic, |it| self.sat.value(it))
                }
                Answer::Unknown => break,
            }
        }
        self.signatures.list(new);
        new
    }
}
