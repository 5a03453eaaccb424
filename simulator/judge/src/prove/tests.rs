//! The prover agrees with trying every input, on random gates and their mutants.

use fastrand::Rng;
use symphony_circuit::bits::{Bit, Gate, Logic, Word};

use super::{Claim, EFFORT, Prover, Unproved};

const INPUTS: usize = 12;

/// Random gates, mostly ANDs so that many are seldom 1. With `is_rewritten`, the same functions come
/// from other gates. The gate at `mutant` has an operand inverted.
fn circuit(
    logic: &mut Logic,
    inputs: &[Bit],
    seed: u64,
    is_rewritten: bool,
    mutant: usize,
) -> Word {
    let (mut random, mut bits) = (Rng::with_seed(seed), inputs.to_vec());
    for index in 0..80 {
        let [a, b, c] =
            [(); 3].map(|()| bits[random.usize(..bits.len())].inverted_if(random.u8(..4) == 0));
        let a = a.inverted_if(index == mutant);
        let mut either = |first: [Bit; 2], second: [Bit; 2]| {
            let terms = [first, second].map(|[a, b]| logic.and(a, b));
            logic.any(terms)
        };
        bits.push(match (random.u8(..8), is_rewritten) {
            (0, true) => either([a, !b], [!a, b]),
            (1, true) => either([a, b], [!a, c]),
            (2, true) => {
                let differ = either([a, !b], [!a, b]);
                either([a, b], [differ, c])
            }
            (0, false) => logic.xor(a, b),
            (1, false) => logic.mux(a, b, c),
            (2, false) => logic.majority(a, b, c),
            (_, true) => !logic.any([!c, !b, !a]),
            (_, false) => !logic.any([!a, !b, !c]),
        });
    }
    bits.split_off(bits.len() - 4)
}

/// Whether a bit is 1 for any input, worked out from what each kind of gate is said to be.
fn can_be_set(logic: &Logic, root: Bit) -> bool {
    (0..1 << INPUTS).step_by(64).any(|first: u64| {
        let mut values: Vec<u64> = Vec::new();
        for (number, &gate) in logic.gates()[..=root.gate()].iter().enumerate() {
            let of = |bit: Bit| bit.given(values[bit.gate()]);
            values.push(match gate {
                Gate::False => 0,
                Gate::Input => (0..64).map(|it| ((first + it) >> (number - 1) & 1) << it).sum(),
                Gate::And([a, b]) => of(a) & of(b),
                Gate::Xor([a, b]) => of(a) ^ of(b),
                Gate::Mux([a, b, c]) => of(a) & of(b) | !of(a) & of(c),
                Gate::Majority([a, b, c]) => of(a) & of(b) | of(a) & of(c) | of(b) & of(c),
            });
        }
        root.given(values[root.gate()]) != 0
    })
}

#[test]
fn it_agrees_with_trying_every_input() {
    let (mut proved, mut needles) = (0, 0);
    for seed in 0..1500 {
        let mut prover = Prover::new(seed);
        let (logic, mutant) = (&mut prover.logic, seed as usize % 100);
        let inputs = logic.inputs(INPUTS);
        let right = circuit(logic, &inputs, seed, false, usize::MAX);
        let found = circuit(logic, &inputs, seed, true, mutant);
        let mut claim = Claim::new(if seed % 3 == 0 { right[0] } else { Bit::TRUE });
        claim.equal(&found, &right);
        let broken = claim.broken(logic);
        let is_wrong = can_be_set(logic, broken);
        needles += usize::from(is_wrong && logic.sample(broken) == 0);
        match prover.prove(&claim, EFFORT) {
            Ok(()) => {
                assert!(!is_wrong, "seed {seed} was proved");
                proved += 1;
            }
            Err(Unproved::Refuted(it)) => assert_eq!(it.value(&[broken]), 1, "seed {seed}"),
            Err(Unproved::Undecided) => panic!("seed {seed} was not decided"),
        }
    }
    assert!(proved > 300 && needles > 20, "{proved} proved, {needles} needles");
}
