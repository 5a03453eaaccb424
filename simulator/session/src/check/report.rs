//! What a check has found, as a table and as JSON.

use std::fmt;

use serde::Serialize;
use symphony_files::printable;

use crate::Hz;

/// The most routines that the table names, and about the most characters of them in a row.
const MOST_NAMED: usize = 30;
const ROW: usize = 72;

/// The check's findings. `Display` gives them as a table, and `Serialize` as the command's JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The program's name.
    pub program: String,
    /// Its variant.
    pub variant: Option<String>,
    /// Whether there are no `problems`.
    pub smooth: bool,
    /// The speed at power-on.
    pub hz: u64,
    /// How long was played, without the tests.
    pub seconds: f64,
    /// How many of the manifest's tests were played too. The figures below take them in.
    pub tests: u64,
    /// The cycles that a frame may take.
    pub budget: u64,
    /// The frames after the first second.
    pub frames: u64,
    /// Those that took more than the budget.
    pub frames_over_budget: u64,
    /// Their mean cost in cycles.
    pub mean_cycles: u64,
    /// The highest cost.
    pub worst_cycles: u64,
    /// When the worst frame ended, in seconds from the start.
    pub worst_at_seconds: f64,
    /// The test that it was in, if any.
    pub worst_test: Option<String>,
    /// The labels under which it spent most, by sampling.
    pub worst_in: Vec<String>,
    /// The lowest speed at which the worst frame fits a 60th of a second.
    pub slowest_smooth_hz: u64,
    /// The frames that flickered, in the first second too.
    pub flickering_frames: u64,
    /// Each case of undefined behaviour, with its place.
    pub undefined: Vec<String>,
    /// Why the program is not smooth.
    pub problems: Vec<String>,
    /// The frames that took more than a 60th of a second, whatever the budget.
    pub frames_too_slow: u64,
    /// The share of the source's instructions that ran, from 0 to 1. `None` without a source.
    pub code_run: Option<f64>,
    /// The program's own routines of which nothing ran, in the order of their addresses.
    pub never_ran: Vec<String>,
    /// The costliest of the tests' calls.
    pub worst_call: Option<Call>,
    /// Why the verdict may not mean much.
    pub warnings: Vec<String>,
}

/// A test's call of one routine.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Call {
    /// The test's name.
    pub test: String,
    /// The routine's.
    pub routine: String,
    /// The most cycles that it went without reading the clock, with its `ret`.
    pub cycles: u64,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = self.variant.as_ref().map_or(String::new(), |name| format!(" ({name})"));
        let name = printable(&format!("{}{variant}", self.program));
        let is_only_over_budget =
            self.problems.len() == 1 && self.frames_over_budget > 0 && self.frames_too_slow == 0;
        let verdict = match (self.smooth, is_only_over_budget) {
            (true, _) => "smooth",
            (_, true) => "OVER ITS BUDGET, though smooth",
            _ => "NOT smooth",
        };
        let hz = Hz::clamped(self.hz);
        let tests = match self.tests {
            0 => String::new(),
            1 => " and 1 test".to_owned(),
            count => format!(" and {count} tests"),
        };
        writeln!(f, "{name} is {verdict} at {hz}, over {:.1} s{tests}", self.seconds)?;
        writeln!(f, "  budget                {} cycles a frame", self.budget)?;
        writeln!(f, "  frames                {}", self.frames)?;
        if self.frames > 0 {
            writeln!(f, "  mean                  {} cycles", self.mean_cycles)?;
            let (cycles, at) = (self.worst_cycles, self.worst_at_seconds);
            write!(f, "  worst                 {cycles} cycles, at {at:.2} s")?;
            if let Some(test) = &self.worst_test {
                write!(f, " of the test `{}`", printable(test))?;
            }
            if !self.worst_in.is_empty() {
                write!(f, ", most of all in {}", self.worst_in.join(", "))?;
            }
            writeln!(f, "\n  slowest smooth clock  {}", Hz::clamped(self.slowest_smooth_hz))?;
        }
        if let Some(Call { routine, cycles, .. }) = &self.worst_call {
            writeln!(f, "  worst call by a test  {cycles} cycles, of {}", printable(routine))?;
        }
        writeln!(f, "  flickering frames     {}", self.flickering_frames)?;
        writeln!(f, "  undefined behaviour   {}", self.undefined.len())?;
        if let Some(share) = self.code_run {
            writeln!(f, "  code that ran         {:.0}%", 100.0 * share)?;
        }
        write_names(f, &self.never_ran)?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))?;
        self.problems.iter().try_for_each(|problem| writeln!(f, "problem: {problem}"))
    }
}

/// The row of the routines that never ran.
fn write_names(f: &mut fmt::Formatter<'_>, names: &[String]) -> fmt::Result {
    let more = (names.len() > MOST_NAMED)
        .then(|| format!("and {} more, which --json lists", names.len() - MOST_NAMED));
    let (mut lead, mut width) = ("  never ran             ", 0);
    for name in names.iter().take(MOST_NAMED).chain(&more) {
        if width > 0 && width + name.len() > ROW {
            (lead, width) = (",\n                        ", 0);
        }
        write!(f, "{lead}{}", printable(name))?;
        (lead, width) = (", ", width + name.len() + 2);
    }
    if names.is_empty() { Ok(()) } else { writeln!(f) }
}
