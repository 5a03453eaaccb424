//! Proves a CPU that does an instruction in each tick, by induction: from any state that matches a
//! right CPU's, each form has the right effects and leaves a state that matches.
//!
//! Which of the circuit's bits are the registers, the program counter and the clock's latch is found
//! along the way. So it does not matter what they are built from.

mod reference;
mod scenario;
mod step;

use symphony_instructions::Form;

use self::scenario::Scenario;
use self::step::{Cpu, Operands, Step};
use super::compare::Layout;
use super::program::{Program, Spec};
use crate::prove::correspondence::Correspondence;
use crate::prove::{Claim, Counterexamples, EFFORT, Prover, Unproved, WORK_PER_EFFORT};
use crate::task::{Gap, Proof, Subject};

/// The effort for all the forms together.
const TOTAL_EFFORT: u64 = 3 * EFFORT;
/// The most times that the correspondence is split.
const ROUNDS: u64 = 200;
/// These can give the registers, the program counter and the latch any values, so they come first.
const SETTERS: [Form; 4] = [Form::IN, Form::LOAD_32.immediate(), Form::JMP, Form::TIME_0];

/// `contents` gives what a RAM starts with.
pub fn prove<'a>(
    spec: &'a Spec,
    layout: &'a Layout,
    subject: &'a Subject,
    contents: impl Fn(usize) -> &'a [u8],
    work: &mut u64,
) -> Proof<Program> {
    let cpu = match Cpu::new(spec, layout, subject, contents) {
        Ok(cpu) => cpu,
        Err(gap) => return Proof::unfinished(gap),
    };
    let mut forms = spec.language.forms.clone();
    forms.sort_by_key(|form| SETTERS.iter().position(|it| it == form).unwrap_or(SETTERS.len()));
    let correspondence = Correspondence::new(cpu.state_bits());
    let mut induction =
        Induction { cpu, forms, next: 0, correspondence, scenarios: Vec::new(), spent: 0 };
    let gap = induction.run().err();
    *work += WORK_PER_EFFORT * induction.spent;
    // A mistake in a result first shows as a split, which cannot be told from those that are due.
    let scenarios = induction.scenarios.iter().filter(|_| gap.is_some());
    Proof { suspects: scenarios.flat_map(|it| it.programs(spec)).collect(), gap }
}

struct Induction<'a> {
    cpu: Cpu<'a>,
    forms: Vec<Form>,
    /// The place of the form that the next round starts with.
    next: usize,
    correspondence: Correspondence,
    /// Each tick for which a claim was false.
    scenarios: Vec<Scenario>,
    /// The effort of the earlier rounds.
    spent: u64,
}

impl Induction<'_> {
    /// Each split starts a new round, in which every form must be proved again.
    fn run(&mut self) -> Result<(), Gap> {
        for round in 0..ROUNDS {
            let mut prover = Prover::new(round);
            let end = self.try_forms(&mut prover);
            self.spent += prover.spent();
            match end? {
                Some(left) if left.is_empty() => return Ok(()),
                Some(left) => return Err(Gap::Forms(left)),
                None => {}
            }
        }
        Err(Gap::Effort)
    }

    /// Gives the forms that were too hard, or `None` if the correspondence had to be split.
    fn try_forms(&mut self, prover: &mut Prover) -> Result<Option<Vec<Form>>, Gap> {
        let operands = Operands::new(&mut prover.logic, self.correspondence.bits());
        let mut left = Vec::new();
        for place in (self.next..self.forms.len()).chain(0..self.next) {
            let form = self.forms[place];
            let step = self.cpu.step(&mut prover.logic, form, &operands, &self.correspondence)?;
            let effects = self.decide(prover, &step, &step.claim);
            if let Err(Unproved::Refuted(_)) = effects {
                return Err(Gap::State);
            }
            let mut claim = self.correspondence.claim(step.claim.care, &step.next);
            claim.hints.clone_from(&step.claim.hints);
            match effects.and_then(|()| self.decide(prover, &step, &claim)) {
                Ok(()) => {}
                Err(Unproved::Undecided) => left.push(form),
                Err(Unproved::Refuted(counterexamples)) => {
                    self.split(place, &step, &counterexamples);
                    return Ok(None);
                }
            }
        }
        Ok(Some(left))
    }

    /// The setters take turns, since each needs the values that the others make.
    fn split(&mut self, place: usize, step: &Step, counterexamples: &Counterexamples) {
        self.correspondence.split(&step.next, counterexamples);
        let setters = self.forms.iter().filter(|it| SETTERS.contains(it)).count();
        self.next = if place < setters { (place + 1) % setters } else { place };
    }

    /// Proves a claim, or notes ticks for which it is false.
    fn decide(&mut self, prover: &mut Prover, step: &Step, claim: &Claim) -> Result<(), Unproved> {
        // Even after the hard forms, there is enough for the easy ones.
        let effort = TOTAL_EFFORT.saturating_sub(self.spent + prover.spent());
        let effort = effort.clamp(EFFORT / 64, EFFORT);
        let outcome = prover.prove(claim, effort);
        if let Err(Unproved::Refuted(first)) = &outcome {
            self.scenarios.push(step.scenario(first));
            let care = prover.logic.and(claim.care, step.is_reachable);
            if first.value(&[step.is_reachable]) == 0
                && let Err(Unproved::Refuted(second)) =
                    prover.prove(&Claim { care, ..claim.clone() }, effort)
            {
                self.scenarios.push(step.scenario(&second));
            }
        }
        outcome
    }
}
