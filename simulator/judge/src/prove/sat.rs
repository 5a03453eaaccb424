//! Asks the SAT solver about gates, giving it each only once a question needs it.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use symphony_circuit::bits::{Bit, Gate, Logic};

/// The conflicts after which the effort is first looked at.
const FIRST_CONFLICTS: u64 = 100;
/// The solver keeps at least so many learnt clauses.
const LEARNT_CLAUSES: i32 = 4000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    Unknown,
}

#[derive(Default)]
pub struct Sat {
    /// The solver's propagations so far.
    pub spent: u64,
    solver: Option<Solver<Limit>>,
    /// For each gate that the solver has.
    literals: Vec<Option<Lit>>,
}

/// Stops the solver after so many more conflicts.
struct Limit(u64);

impl Callbacks for Limit {
    fn on_new_clause(&mut self, _: &[Lit], _: ClauseKind) {
        self.0 = self.0.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

impl Sat {
    /// Drops the gates of earlier questions, which would slow the next ones down.
    pub fn forget(&mut self) {
        self.solver = None;
        self.literals.clear();
    }

    /// Whether some input makes all these bits 1. It gives up once `spent` has reached `until`.
    pub fn can_hold(&mut self, logic: &Logic, bits: [Bit; 3], until: u64) -> Answer {
        if bits.contains(&Bit::FALSE) {
            return Answer::No;
        }
        let options = SolverOpts { min_learnts_lim: LEARNT_CLAUSES, ..SolverOpts::default() };
        let solver = self.solver.get_or_insert_with(|| Solver::new(options, Limit(0)));
        self.literals.resize(logic.gates().len(), None);
        let assumed = bits.map(|bit| load(solver, &mut self.literals, logic, bit));
        let mut conflicts = FIRST_CONFLICTS;
        while self.spent < until {
            solver.cb_mut().0 = conflicts;
            let before = solver.num_propagations();
            let outcome = solver.solve_limited(&assumed);
            self.spent += solver.num_propagations() - before;
            if outcome == lbool::TRUE {
                return Answer::Yes;
            } else if outcome == lbool::FALSE {
                solver.add_clause_reuse(&mut assumed.map(|it| !it).into());
                return Answer::No;
            }
            conflicts += conflicts / 2;
        }
        Answer::Unknown
    }

    /// A gate's value for the input that the last question found, unless it had no say.
    pub fn value(&self, gate: usize) -> Option<bool> {
        Some(self.solver.as_ref()?.value_lit((*self.literals.get(gate)?)?) == lbool::TRUE)
    }
}

/// Gives the solver the clauses of a bit's gates, and gives the bit's literal.
fn load(solver: &mut Solver<Limit>, literals: &mut [Option<Lit>], logic: &Logic, root: Bit) -> Lit {
    let (mut waiting, mut clause) = (Vec::new(), Vec::new());
    let mut literal = |solver: &mut Solver<Limit>, waiting: &mut Vec<_>, bit: Bit| {
        let plain = literals[bit.gate()].get_or_insert_with(|| {
            let new = Lit::new(solver.new_var_default(), true);
            waiting.push((logic.gates()[bit.gate()], new));
            new
        });
        plain.apply_sign(!bit.is_inverted())
    };
    let root = literal(solver, &mut waiting, root);
    while let Some((gate, out)) = waiting.pop() {
        let mut operands = [out; 3];
        for (operand, &bit) in operands.iter_mut().zip(gate.operands()) {
            *operand = literal(solver, &mut waiting, bit);
        }
        let [a, b, c] = operands;
        let clauses: &[&[Lit]] = match gate {
            Gate::Input => &[],
            Gate::False => &[&[!out]],
            Gate::And(_) => &[&[a, !out], &[b, !out], &[!a, !b, out]],
            Gate::Xor(_) => &[&[a, b, !out], &[!a, !b, !out], &[a, !b, out], &[!a, b, out]],
            Gate::Mux(_) => &[
                &[!a, !b, out],
                &[!a, b, !out],
                &[a, !c, out],
                &[a, c, !out],
                &[!b, !c, out],
                &[b, c, !out],
            ],
            Gate::Majority(_) => &[
                &[!a, !b, out],
                &[!a, !c, out],
                &[!b, !c, out],
                &[a, b, !out],
                &[a, c, !out],
                &[b, c, !out],
            ],
        };
        for literals in clauses {
            clause.clear();
            clause.extend_from_slice(literals);
            solver.add_clause_reuse(&mut clause);
        }
    }
    root
}
