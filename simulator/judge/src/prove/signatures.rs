//! Guesses which gates are equal, from their values for a thousand inputs.

use std::iter::{once, successors};

use fastrand::Rng;
use rustc_hash::FxHashMap;
use symphony_circuit::bits::{Bit, Gate, Logic};

const WORDS: usize = 16;
/// So many words of a signature never change. The others take inputs that the solver has found.
const FIXED: usize = 8;
/// Each of those is tried as it is, and with this many small changes in all.
const VARIATIONS: usize = 16;
/// The most gates of a list that are looked at.
const SEARCHED: usize = 256;

/// A gate's value for each of the inputs.
type Signature = [u64; WORDS];

pub struct Signatures {
    /// The effort so far.
    pub spent: u64,
    /// The gates that have one, each after its operands.
    simulated: Vec<(usize, Signature)>,
    /// Each gate's place among those.
    places: Vec<u32>,
    /// Bits that are 0 for the first input, each with the place of the one before it in its list.
    listed: Vec<(Bit, Option<u32>)>,
    /// The place of each list's last, by a hash of their fixed words.
    lists: FxHashMap<u64, u32>,
    /// The gates that have been searched for inputs, and the last input's signature.
    searched: usize,
    last_input: Signature,
    /// How many inputs the solver has found.
    found: usize,
    random: Rng,
}

impl Signatures {
    pub fn new() -> Signatures {
        let mut random = Rng::with_seed(1);
        Signatures {
            spent: 0,
            simulated: vec![(Bit::FALSE.gate(), [0; WORDS])],
            places: vec![0],
            listed: Vec::new(),
            lists: FxHashMap::default(),
            searched: 0,
            last_input: std::array::from_fn(|_| random.u64(..)),
            found: 0,
            random,
        }
    }

    /// A word in which one bit in 2 to this power is set.
    fn sparse(&mut self, power: usize) -> u64 {
        (0..power).fold(u64::MAX, |bits, _| bits & self.random.u64(..))
    }

    /// Gives signatures to the logic's new inputs. In most cases an input is likely to be as the one
    /// before it, since runs of equal bits make long carries and equal numbers.
    pub fn add_inputs(&mut self, logic: &Logic) {
        for gate in self.searched..logic.gates().len() {
            if logic.gates()[gate] == Gate::Input {
                for word in 0..WORDS {
                    self.last_input[word] ^= self.sparse([1, 1, 1, 2, 3, 4, 5, 6][word % FIXED]);
                }
                self.push(gate, self.last_input);
                self.list(Bit::of_gate(gate));
            }
        }
        self.searched = logic.gates().len();
    }

    fn push(&mut self, gate: usize, signature: Signature) {
        self.places.resize(self.places.len().max(gate + 1), 0);
        self.places[gate] = self.simulated.len() as u32;
        self.simulated.push((gate, signature));
        self.spent += 1;
    }

    fn of(&self, gate: usize) -> &Signature {
        &self.simulated[self.places[gate] as usize].1
    }

    /// Gives a signature to a gate whose operands have theirs.
    pub fn simulate(&mut self, logic: &Logic, gate: usize) {
        self.push(gate, logic.gates()[gate].apply(|it| self.of(it)));
    }

    /// Takes that back.
    pub fn drop_last(&mut self) {
        self.simulated.pop();
    }

    /// The bit or its complement, whichever is 0 for the first input, and the key of its list.
    fn key(&self, bit: Bit) -> (Bit, u64) {
        let signature = self.of(bit.gate());
        let normal = Bit::of_gate(bit.gate()).inverted_if(signature[0] & 1 == 1);
        let mix = |key: u64, &word: &u64| key.rotate_left(7).wrapping_add(normal.given(word));
        (normal, signature[..FIXED].iter().fold(0, mix))
    }

    /// Lets [`Signatures::look_alike`] give this bit.
    pub fn list(&mut self, bit: Bit) {
        let (normal, key) = self.key(bit);
        let earlier = self.lists.insert(key, self.listed.len() as u32);
        self.listed.push((normal, earlier));
    }

    /// A constant or a listed bit that has the same signature.
    pub fn look_alike(&self, bit: Bit) -> Option<Bit> {
        let ((normal, key), own) = (self.key(bit), self.of(bit.gate()));
        let is_alike = |other: &Bit| {
            let mut words = own.iter().zip(self.of(other.gate()));
            words.all(|(&own, &theirs)| normal.given(own) == other.given(theirs))
        };
        let entry = |place: Option<u32>| place.map(|it| self.listed[it as usize]);
        let list = successors(entry(self.lists.get(&key).copied()), |&(_, earlier)| entry(earlier));
        let other =
            once(Bit::FALSE).chain(list.map(|(bit, _)| bit)).take(SEARCHED).find(is_alike)?;
        Some(other.inverted_if(normal != bit))
    }

    /// Puts an input in the place of the oldest that was found. It may leave bits open.
    pub fn add_counterexample(&mut self, logic: &Logic, value: impl Fn(usize) -> Option<bool>) {
        let first = self.found * VARIATIONS % (64 * (WORDS - FIXED));
        let (word, lowest) = (FIXED + first / 64, first % 64);
        let cases = ((1 << VARIATIONS) - 1) << lowest;
        for place in 0..self.simulated.len() {
            let number = self.simulated[place].0;
            let new = match logic.gates()[number] {
                Gate::Input => match value(number) {
                    Some(it) => u64::from(it).wrapping_neg() ^ self.sparse(5) & !(1 << lowest),
                    None => self.sparse(1),
                },
                gate => gate.apply(|it| std::array::from_ref(&self.of(it)[word]))[0],
            };
            let old = &mut self.simulated[place].1[word];
            *old = *old & !cases | new & cases;
        }
        self.found += 1;
        self.spent += self.simulated.len() as u64 / 8;
    }
}
