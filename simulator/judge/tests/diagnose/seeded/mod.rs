//! Seeds mistakes into right CPUs, and counts how often a diagnosis names them.

pub mod mistakes;
pub mod oracle;
pub mod save;

use std::fmt;

use cpu_time::ThreadTime;
use fastrand::Rng;
use symphony_judge::{Diagnosis, Unjudged};

use self::mistakes::{Mistake, Slip};
use self::oracle::Oracle;
use self::save::Save;

/// The seed of one of a trial's mistakes.
pub fn seed_of(trial: u64, index: u64) -> u64 {
    trial << 8 | index
}

/// A CPU with mistakes that each change its behaviour, and what was made of it.
pub struct Trial {
    pub mistakes: Vec<Mistake>,
    pub outcome: Result<Diagnosis, Unjudged>,
    pub seconds: f64,
}

impl Trial {
    /// `None` if a mistake cannot be made, or changes no behaviour; `harmless` then gets the CPU.
    pub fn new(
        right: &Save,
        oracle: &mut Oracle,
        slips: &[Slip],
        seed: u64,
        mut harmless: impl FnMut(&Save, &Mistake),
    ) -> Option<Trial> {
        let (mut save, mut mistakes) = (right.clone(), Vec::new());
        for (index, slip) in (0..).zip(slips) {
            let (mut alone, seed) = (right.clone(), seed_of(seed, index));
            let mistake = slip.make(&mut alone, &mut Rng::with_seed(seed))?;
            if !oracle.sees_change(&alone) {
                harmless(&alone, &mistake);
                return None;
            }
            // An earlier mistake may have taken away what this one was made on.
            let again = slip.make(&mut save, &mut Rng::with_seed(seed));
            mistakes.push(again.filter(|it| it.about == mistake.about)?);
        }
        if slips.len() > 1 && !oracle.sees_change(&save) {
            return None;
        }
        // On one thread, whose time is then all of it.
        let thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        thread.install(|| {
            let start = ThreadTime::now();
            let outcome = save.diagnose();
            Some(Trial { mistakes, outcome, seconds: start.elapsed().as_secs_f64() })
        })
    }

    /// Where a mistake stands among the suspects, from 0.
    pub fn rank(&self, mistake: &Mistake) -> Option<usize> {
        let suspects = self.outcome.as_ref().ok()?.suspects();
        suspects.iter().position(|it| mistake.is_at(&it.place))
    }
}

/// Counts of trials.
#[derive(Default)]
pub struct Score {
    pub trials: usize,
    /// Those with no finding and no note.
    pub passed: usize,
    /// Those with a note on the component at fault, and no finding.
    pub noted: usize,
    pub unjudged: usize,
    /// Those whose first suspect is at fault.
    pub first: usize,
    /// Those with every mistake among the first three suspects.
    pub three: usize,
    pub mended: usize,
    seconds: Vec<f64>,
}

impl Score {
    pub const HEADING: &str = "Trials | Passed | Only noted | Unjudged | First | In three | Mended | Median s | Longest s";

    pub fn add(&mut self, trial: &Trial) {
        self.trials += 1;
        self.seconds.push(trial.seconds);
        let Ok(diagnosis) = &trial.outcome else { return self.unjudged += 1 };
        if diagnosis.passes() {
            let mut places = diagnosis.remarks.iter().filter_map(|it| it.place.as_ref());
            let is_noted = places.any(|place| trial.mistakes.iter().any(|it| it.is_at(place)));
            return *(if is_noted { &mut self.noted } else { &mut self.passed }) += 1;
        }
        let mut ranks = trial.mistakes.iter().map(|it| trial.rank(it));
        self.first += usize::from(ranks.clone().any(|rank| rank == Some(0)));
        self.three += usize::from(ranks.all(|rank| rank.is_some_and(|it| it < 3)));
        self.mended += usize::from(diagnosis.is_mended);
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Score { trials, passed, noted, unjudged, .. } = *self;
        write!(f, "{trials} | {passed} | {noted} | {unjudged}")?;
        for count in [self.first, self.three, self.mended] {
            write!(f, " | {:.1}%", 100.0 * count as f64 / trials as f64)?;
        }
        let mut seconds = self.seconds.clone();
        seconds.sort_by(f64::total_cmp);
        let at = |index: usize| seconds.get(index).copied().unwrap_or(0.0);
        write!(f, " | {:.2} | {:.1}", at(trials / 2), at(trials.saturating_sub(1)))
    }
}
