//! The grades, as a table and as JSON.

use std::fmt::{self, Write};

use serde_json::json;
use symphony_machine::fault::{Fault, FaultKind, Unit};

use super::{Outcome, Trial, Units, Verdict};

/// The table lists no more missed faults than this by name.
const MISSES_LISTED: usize = 10;

/// How a self-test did on every faulty machine. `Display` gives a table by unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The cycles in which a healthy machine passes.
    pub healthy_cycles: u64,
    /// The cycles after which a faulty machine counted as hung.
    pub patience: u64,
    /// The bytes of memory that the program needs.
    pub memory_needed: u64,
    /// The runs, in the order of their faults.
    pub trials: Vec<Trial>,
    /// The faults that were not tried, as they are in address lines that the program never uses.
    pub unused: Vec<Fault>,
    /// Those that were not tried, as it takes a comparison with a right CPU to see them.
    pub unjudged: Vec<Fault>,
    /// Those that were not tried, as no program for its instruction set could show them.
    pub impossible: Vec<Fault>,
    pub(super) units: Units,
}

/// How many machines had each [`Outcome`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[allow(missing_docs, reason = "the fields are the outcomes")]
#[non_exhaustive]
pub struct Tally {
    pub machines: usize,
    pub named: usize,
    pub misnamed: usize,
    pub hung: usize,
    pub missed: usize,
    pub needs_a_person: usize,
}

impl Tally {
    fn of<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> Tally {
        let mut tally = Tally::default();
        for trial in trials {
            tally.machines += 1;
            *match trial.outcome {
                Outcome::Named => &mut tally.named,
                Outcome::Misnamed => &mut tally.misnamed,
                Outcome::Hung => &mut tally.hung,
                Outcome::Missed => &mut tally.missed,
                Outcome::NeedsAPerson => &mut tally.needs_a_person,
            } += 1;
        }
        tally
    }

    /// The share of the machines that got the right unit named, from 0 to 1. Those that need a
    /// person do not count, and with no others there is no share.
    pub fn share_named(self) -> Option<f64> {
        let judged = self.machines - self.needs_a_person;
        (judged > 0).then(|| self.named as f64 / judged as f64)
    }

    fn write_row(self, out: &mut impl Write, name: &str, width: usize) -> fmt::Result {
        let Tally { machines, named, misnamed, hung, missed, needs_a_person } = self;
        write!(out, "{name:width$} {machines:8} {named:6} {misnamed:9} {hung:5} {missed:7}")?;
        writeln!(out, " {needs_a_person:7}")
    }
}

impl Report {
    /// All the machines together.
    pub fn total(&self) -> Tally {
        Tally::of(&self.trials)
    }

    /// Each kind of fault that was tried.
    pub fn kinds(&self) -> impl Iterator<Item = (&'static FaultKind, Tally)> {
        let runs = self.trials.chunk_by(|a, b| std::ptr::eq(a.fault.kind, b.fault.kind));
        runs.map(|trials| (trials[0].fault.kind, Tally::of(trials)))
    }

    /// The mean of the kinds' [shares](Tally::share_named), in which a kind with a thousand
    /// faults weighs no more than a kind with one.
    pub fn share_named_by_kind(&self) -> Option<f64> {
        let shares: Vec<_> = self.kinds().filter_map(|(_, tally)| tally.share_named()).collect();
        (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
    }

    /// A table by kind of fault, and then a line for each machine that was not named rightly.
    pub fn details(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            write_table(f, "Kind", self.kinds().map(|(kind, tally)| (kind.name.as_str(), tally)))?;
            for trial in self.trials.iter().filter(|trial| trial.outcome != Outcome::Named) {
                write!(f, "{:40} ", trial.fault)?;
                match (trial.outcome, self.blamed(trial)) {
                    (_, (Some(check), Some(unit))) => writeln!(f, "check {check} names {unit}"),
                    (_, (Some(check), None)) => writeln!(f, "check {check} names no unit"),
                    (Outcome::Hung, _) => writeln!(f, "hung"),
                    (Outcome::Missed, _) => writeln!(f, "missed"),
                    _ => writeln!(f, "needs a person"),
                }?;
            }
            Ok(())
        })
    }

    /// Everything, as a JSON object.
    pub fn to_json(&self) -> serde_json::Value {
        let machine = |trial: &Trial| {
            let ((check, named), kind) = (self.blamed(trial), trial.fault.kind);
            json!({
                "fault": trial.fault.to_string(),
                "kind": kind.name.as_str(),
                "unit": kind.unit.name(),
                "outcome": trial.outcome,
                "check": check,
                "unit_named": named.map(Unit::name),
            })
        };
        json!({
            "healthy_cycles": self.healthy_cycles,
            "patience": self.patience,
            "memory_needed": self.memory_needed,
            "kinds": self.kinds().count(),
            "total": self.total(),
            "share_named": self.total().share_named(),
            "share_named_by_kind": self.share_named_by_kind(),
            "machines": self.trials.iter().map(machine).collect::<Vec<_>>(),
            "unused": self.unused.iter().map(Fault::to_string).collect::<Vec<_>>(),
            "impossible": self.impossible.iter().map(Fault::to_string).collect::<Vec<_>>(),
            "unjudged": self.unjudged.iter().map(Fault::to_string).collect::<Vec<_>>(),
        })
    }

    /// The check that failed, and the unit that it names.
    fn blamed(&self, trial: &Trial) -> (Option<u16>, Option<Unit>) {
        match trial.verdict {
            Some(Verdict::Failed(check)) => (Some(check), self.units.get(check)),
            _ => (None, None),
        }
    }

    fn with_outcome(&self, outcome: Outcome) -> impl Iterator<Item = Fault> {
        self.trials.iter().filter(move |trial| trial.outcome == outcome).map(|trial| trial.fault)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_unit = |unit| self.trials.iter().filter(move |it| it.fault.kind.unit == unit);
        let units = Unit::all().map(|unit| (unit.name(), Tally::of(in_unit(unit))));
        let total = self.total();
        write_table(f, "Unit", units.filter(|row| row.1.machines > 0).chain([("all", total)]))?;
        writeln!(f, "A healthy machine passes in {} cycles.", self.healthy_cycles)?;
        if let Some((all, by_kind)) = total.share_named().zip(self.share_named_by_kind()) {
            let (all, by_kind, kinds) = (100.0 * all, 100.0 * by_kind, self.kinds().count());
            writeln!(
                f,
                "Named rightly: {all:.1}% of machines; {by_kind:.1}% as a mean by kind ({kinds} tried)."
            )?;
        }
        if total.hung > 0 {
            writeln!(f, "Hung: no verdict in {} cycles.", self.patience)?;
        }
        if !self.unused.is_empty() {
            let (count, bytes) = (self.unused.len(), self.memory_needed);
            writeln!(f, "Not tried: {count} in address lines beyond the program's {bytes} bytes.")?;
        }
        if !self.impossible.is_empty() {
            let count = self.impossible.len();
            writeln!(f, "Not tried: {count} that no word of this instruction set can show.")?;
        }
        if !self.unjudged.is_empty() {
            let count = self.unjudged.len();
            writeln!(
                f,
                "Not tried: {count} that it takes a second CPU to see; `--level` has one."
            )?;
        }
        let mut kinds: Vec<_> =
            self.with_outcome(Outcome::NeedsAPerson).map(|it| it.kind.name.as_str()).collect();
        kinds.dedup();
        if !kinds.is_empty() {
            writeln!(f, "Only a person can see:\n  {}", kinds.join("\n  "))?;
        }
        write_missed(f, &self.with_outcome(Outcome::Missed).collect::<Vec<_>>())
    }
}

/// Lists the first few of the faults that were missed, if any were.
pub(crate) fn write_missed(out: &mut impl Write, missed: &[Fault]) -> fmt::Result {
    if !missed.is_empty() {
        writeln!(out, "Missed:")?;
    }
    missed.iter().take(MISSES_LISTED).try_for_each(|fault| writeln!(out, "  {fault}"))?;
    match missed.len().saturating_sub(MISSES_LISTED) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more"),
    }
}

fn write_table<'a>(
    out: &mut impl Write,
    heading: &str,
    rows: impl Iterator<Item = (&'a str, Tally)>,
) -> fmt::Result {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|row| row.0.len()).fold(heading.len(), usize::max);
    writeln!(out, "{heading:width$} Machines  Named  Misnamed  Hung  Missed  Person")?;
    rows.iter().try_for_each(|(name, tally)| tally.write_row(out, name, width))?;
    writeln!(out)
}
