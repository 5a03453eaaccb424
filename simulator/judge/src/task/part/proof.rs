//! Proves a part right for every input, and one with memory for every series of inputs.

use symphony_circuit::bits::{Bit, Word};

use super::miter::Miter;
use crate::prove::correspondence::Correspondence;
use crate::prove::{Claim, Counterexamples, EFFORT, Prover, Unproved};
use crate::task::Gap;

/// The most ticks that a proof by induction looks back.
const LOOKS_BACK: usize = 4;
/// The most ticks from a reset that are proved one by one, and the most gates that they take.
const TICKS: usize = 64;
const GATES: usize = 1 << 18;

/// How a proof ends that does not find the circuit right.
pub enum Ending {
    /// It fails in the last of these ticks, whose inputs are not confined yet.
    Wrong(Vec<Vec<u64>>),
    Unfinished(Gap),
}

impl<T: Into<Gap>> From<T> for Ending {
    fn from(gap: T) -> Ending {
        Ending::Unfinished(gap.into())
    }
}

fn wrong(ticks: &[Vec<Word>], counterexamples: &Counterexamples) -> Ending {
    let values = |inputs: &Vec<Word>| inputs.iter().map(|it| counterexamples.value(it)).collect();
    Ending::Wrong(ticks.iter().map(values).collect())
}

/// For a part without memory.
pub fn one_tick(miter: &Miter, prover: &mut Prover, effort: u64) -> Result<(), Ending> {
    let step = miter.step(&mut prover.logic, &miter.reset())?;
    prover.prove(&step.claim, effort).map_err(|unproved| match unproved {
        Unproved::Refuted(counterexamples) => wrong(&[step.inputs], &counterexamples),
        Unproved::Undecided => Gap::Effort.into(),
    })
}

/// It is right for ever if it is right in the first few ticks, and in any tick that follows so many
/// right ones from matching states. Failing that, it goes on from the reset as far as it can.
pub fn every_tick(miter: &Miter, prover: &mut Prover, spent: &mut u64) -> Result<(), Ending> {
    let any = prover.logic.inputs(miter.reset().len());
    let mut later = correspondence(miter, spent)?.map_or(any.clone(), |it| it.matching(&any));
    let (mut early, mut inputs, mut were_right) = (miter.reset(), Vec::new(), Bit::TRUE);
    while inputs.len() < TICKS && prover.logic.gates().len() < GATES {
        if inputs.len() <= LOOKS_BACK {
            let step = miter.step(&mut prover.logic, &later)?;
            let is_wrong = step.claim.broken(&mut prover.logic);
            let care = prover.logic.and(step.claim.care, were_right);
            let effort = if inputs.is_empty() { EFFORT } else { EFFORT / 16 };
            if prover.prove(&Claim { care, ..step.claim }, effort).is_ok() {
                return Ok(());
            }
            (later, were_right) = (step.next, prover.logic.and(were_right, !is_wrong));
        }
        let step = miter.step(&mut prover.logic, &early)?;
        inputs.push(step.inputs);
        match prover.prove(&step.claim, (3 * EFFORT / 2).saturating_sub(prover.spent())) {
            Ok(()) => early = step.next,
            Err(Unproved::Refuted(counterexamples)) => {
                return Err(wrong(&inputs, &counterexamples));
            }
            Err(Unproved::Undecided) => return Err(Gap::Ticks(inputs.len() - 1).into()),
        }
    }
    Err(Gap::Ticks(inputs.len()).into())
}

/// `None` if it takes too much effort.
fn correspondence(miter: &Miter, spent: &mut u64) -> Result<Option<Correspondence>, Gap> {
    let mut correspondence = Correspondence::new(miter.reset().len());
    while *spent < EFFORT {
        let mut prover = Prover::new(*spent);
        let any = prover.logic.inputs(correspondence.bits());
        let next = miter.step(&mut prover.logic, &correspondence.matching(&any))?.next;
        let outcome = prover.prove(&correspondence.claim(Bit::TRUE, &next), EFFORT - *spent);
        *spent += prover.spent();
        match outcome {
            Ok(()) => return Ok(Some(correspondence)),
            Err(Unproved::Refuted(counterexamples)) => {
                correspondence.split(&next, &counterexamples)
            }
            Err(Unproved::Undecided) => break,
        }
    }
    Ok(None)
}
