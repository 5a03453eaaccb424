//! The grades, as a table and as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use serde_json::{Value, json};
use symphony_machine::fault::{Fault, Unit};

use super::trial::{Evidence, Outcome, Trial};
use crate::level::TICKS;

/// The table lists no more missed faults than this by name.
const MISSES_LISTED: usize = 10;

/// How a program did on every faulty machine. `Display` gives a table by unit.
#[derive(Clone, Debug)]
pub struct Report {
    /// The runs, in the order of their faults.
    pub trials: Vec<Trial>,
    /// What judged them.
    pub judge: Judge,
}

/// What tells a faulty machine from a healthy one.
#[derive(Clone, Debug)]
pub enum Judge {
    /// The program itself.
    SelfTest(SelfTestTerms),
    /// The game's check of the IO level.
    Level,
}

/// What a self-test was held to.
#[derive(Clone, Debug, Default)]
pub struct SelfTestTerms {
    /// The cycles in which a healthy machine passes.
    pub healthy_cycles: u64,
    /// The cycles after which a faulty machine counted as hung.
    pub timeout: u64,
    /// The bytes of memory that the program needs.
    pub memory_needed: u64,
    /// The faults that were not tried, as they are in address lines that the program never uses.
    pub unused: Vec<Fault>,
    /// Those that were not tried, as it takes a comparison with a right CPU to see them.
    pub unjudged: Vec<Fault>,
    /// Those that were not tried, as no program for its instruction set could show them.
    pub impossible: Vec<Fault>,
}

impl Report {
    /// How many machines had an outcome.
    pub fn count(&self, outcome: Outcome) -> usize {
        count(&self.trials, outcome)
    }

    /// The trials of each kind of fault.
    pub fn kinds(&self) -> impl Iterator<Item = &[Trial]> {
        self.trials.chunk_by(|a, b| std::ptr::eq(a.fault.kind, b.fault.kind))
    }

    /// The tick by which the level had caught all that it did.
    pub fn last_catch(&self) -> Option<u64> {
        let tick = |trial: &Trial| match &trial.evidence {
            Evidence::Failure(failure) => Some(failure.tick),
            _ => None,
        };
        self.trials.iter().filter_map(tick).max()
    }

    /// The mean of the kinds' shares, in which a kind with a thousand faults weighs no more than a
    /// kind with one.
    fn share_named_by_kind(&self) -> Option<f64> {
        let shares: Vec<_> = self.kinds().filter_map(share_named).collect();
        (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
    }

    /// The outcomes that its judge can give.
    fn outcomes(&self) -> &'static [Outcome] {
        use Outcome::*;
        match self.judge {
            Judge::SelfTest(_) => &[Named, Misnamed, Hung, Missed, NeedsAPerson],
            Judge::Level => &[Caught, Missed, Unseeable],
        }
    }

    fn faults(&self, outcome: Outcome) -> impl Iterator<Item = Fault> {
        self.trials.iter().filter(move |trial| trial.outcome == outcome).map(|trial| trial.fault)
    }

    /// A table by kind of fault, and then a line for each machine that was not named or caught.
    pub fn details(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let kinds = self.kinds().map(|it| (it[0].fault.kind.name.as_str(), Vec::from_iter(it)));
            self.write_table(f, "Kind", kinds.collect())?;
            for Trial { fault, outcome, evidence } in &self.trials {
                let remark = match (outcome, evidence) {
                    (Outcome::Named | Outcome::Caught, _) => continue,
                    (_, Evidence::Check(check, unit)) => {
                        &format!("check {check} names {}", unit.map_or("no unit", Unit::name))
                    }
                    (_, Evidence::Reason(reason)) => *reason,
                    (Outcome::Hung, _) => "hung",
                    (Outcome::NeedsAPerson, _) => "needs a person",
                    _ => "missed",
                };
                writeln!(f, "{fault:40} {remark}")?;
            }
            Ok(())
        })
    }

    /// Everything, as a JSON object.
    pub fn to_json(&self) -> Value {
        let names = |faults: &[Fault]| Vec::from_iter(faults.iter().map(Fault::to_string));
        let mut report = match &self.judge {
            Judge::Level => json!({ "last_catch": self.last_catch() }),
            Judge::SelfTest(terms) => json!({
                "healthy_cycles": terms.healthy_cycles,
                "patience": terms.timeout,
                "memory_needed": terms.memory_needed,
                "kinds": self.kinds().count(),
                "share_named": share_named(&self.trials),
                "share_named_by_kind": self.share_named_by_kind(),
                "unused": names(&terms.unused),
                "impossible": names(&terms.impossible),
                "unjudged": names(&terms.unjudged),
            }),
        };
        let counts = self.outcomes().iter().map(|&outcome| (outcome, self.count(outcome)));
        report["total"] = json!(BTreeMap::from_iter(counts));
        report["total"]["machines"] = json!(self.trials.len());
        report["machines"] = self.trials.iter().map(|trial| self.trial_json(trial)).collect();
        report
    }

    fn trial_json(&self, trial: &Trial) -> Value {
        let mut machine = match (&self.judge, &trial.evidence) {
            (_, Evidence::Check(check, unit)) => {
                json!({ "check": check, "unit_named": unit.map(Unit::name) })
            }
            (_, Evidence::Failure(it)) => json!({ "tick": it.tick, "reason": it.to_string() }),
            (_, Evidence::Reason(reason)) => json!({ "tick": null, "reason": reason }),
            (Judge::Level, Evidence::None) => json!({ "tick": null, "reason": null }),
            (Judge::SelfTest(_), Evidence::None) => json!({ "check": null, "unit_named": null }),
        };
        machine["fault"] = json!(trial.fault.to_string());
        machine["kind"] = json!(trial.fault.kind.name);
        machine["unit"] = json!(trial.fault.kind.unit.name());
        machine["outcome"] = json!(trial.outcome);
        machine
    }

    fn write_table(
        &self,
        f: &mut Formatter,
        heading: &str,
        rows: Vec<(&str, Vec<&Trial>)>,
    ) -> fmt::Result {
        let title = |outcome: &Outcome| match outcome {
            Outcome::NeedsAPerson => "  Person".into(),
            _ => format!("  {outcome:?}"),
        };
        let width = rows.iter().map(|(name, _)| name.len()).fold(heading.len(), usize::max);
        writeln!(
            f,
            "{heading:width$} Machines{}",
            String::from_iter(self.outcomes().iter().map(title))
        )?;
        for (name, trials) in rows {
            write!(f, "{name:width$} {:8}", trials.len())?;
            for outcome in self.outcomes() {
                write!(f, "{:1$}", count(trials.iter().copied(), *outcome), title(outcome).len())?;
            }
            writeln!(f)?;
        }
        writeln!(f)
    }

    fn write_self_test_summary(&self, f: &mut Formatter, terms: &SelfTestTerms) -> fmt::Result {
        writeln!(f, "A healthy machine passes in {} cycles.", terms.healthy_cycles)?;
        if let Some((all, by_kind)) = share_named(&self.trials).zip(self.share_named_by_kind()) {
            let (all, by_kind, kinds) = (100.0 * all, 100.0 * by_kind, self.kinds().count());
            writeln!(
                f,
                "Named rightly: {all:.1}% of machines; {by_kind:.1}% as a mean by kind ({kinds} tried)."
            )?;
        }
        if self.count(Outcome::Hung) > 0 {
            writeln!(f, "Hung: no verdict in {} cycles.", terms.timeout)?;
        }
        let beyond = format!("in address lines beyond the program's {} bytes", terms.memory_needed);
        let untried = [
            (&terms.unused, beyond.as_str()),
            (&terms.impossible, "that no word of this instruction set can show"),
            (&terms.unjudged, "that it takes a second CPU to see; `--level` has one"),
        ];
        for (faults, reason) in untried.iter().filter(|(faults, _)| !faults.is_empty()) {
            writeln!(f, "Not tried: {} {reason}.", faults.len())?;
        }
        let mut kinds = Vec::from_iter(self.faults(Outcome::NeedsAPerson).map(|it| &*it.kind.name));
        kinds.dedup();
        if !kinds.is_empty() {
            writeln!(f, "Only a person can see:\n  {}", kinds.join("\n  "))?;
        }
        Ok(())
    }

    fn write_level_summary(&self, f: &mut Formatter) -> fmt::Result {
        let (caught, missed) = (self.count(Outcome::Caught), self.count(Outcome::Missed));
        let last = self.last_catch().map(|tick| format!(", the last at tick {tick} of {TICKS}"));
        let (seeable, last) = (caught + missed, last.unwrap_or_default());
        writeln!(f, "Caught: {caught} of the {seeable} that the check can see{last}.")?;
        let mut unseeable = BTreeMap::<_, Vec<Fault>>::new();
        for trial in &self.trials {
            if let Evidence::Reason(reason) = trial.evidence {
                unseeable.entry(reason).or_default().push(trial.fault);
            }
        }
        for (reason, faults) in unseeable {
            writeln!(f, "No program can show these, as {reason}:")?;
            for run in faults.chunk_by(|a, b| std::ptr::eq(a.kind, b.kind)) {
                match run {
                    [first, .., last] => writeln!(f, "  {first} to {last} ({})", run.len()),
                    _ => writeln!(f, "  {}", run[0]),
                }?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let in_unit = |unit| self.trials.iter().filter(move |it| it.fault.kind.unit == unit);
        let units = Unit::all().map(|unit| (unit.name(), Vec::from_iter(in_unit(unit))));
        let units = units.filter(|(_, trials)| !trials.is_empty());
        self.write_table(
            f,
            "Unit",
            units.chain([("all", Vec::from_iter(&self.trials))]).collect(),
        )?;
        match &self.judge {
            Judge::SelfTest(terms) => self.write_self_test_summary(f, terms)?,
            Judge::Level => self.write_level_summary(f)?,
        }
        let missed = self.count(Outcome::Missed);
        if missed > 0 {
            writeln!(f, "Missed:")?;
        }
        self.faults(Outcome::Missed)
            .take(MISSES_LISTED)
            .try_for_each(|it| writeln!(f, "  {it}"))?;
        match missed.saturating_sub(MISSES_LISTED) {
            0 => Ok(()),
            more => writeln!(f, "  and {more} more"),
        }
    }
}

fn count<'a>(trials: impl IntoIterator<Item = &'a Trial>, outcome: Outcome) -> usize {
    trials.into_iter().filter(|trial| trial.outcome == outcome).count()
}

/// The share of the machines that got the right unit named, from 0 to 1. Those that need a person
/// do not count, and with no others there is no share.
fn share_named(trials: &[Trial]) -> Option<f64> {
    let judged = trials.len() - count(trials, Outcome::NeedsAPerson);
    (judged > 0).then(|| count(trials, Outcome::Named) as f64 / judged as f64)
}
