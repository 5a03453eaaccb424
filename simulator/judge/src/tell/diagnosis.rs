//! What a diagnosis found, and its text for a player.

use std::fmt;

use symphony_circuit::{ComponentPlace, Quoted};

use super::{
    snapshot::Snapshot,
    table::{ListedLine, Table},
};
use crate::task::Gap;

/// The outcome for a circuit that could be judged. Its `Display` is the text for a player.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// The mistakes. Each was found with the likeliest repair of those before it in place.
    pub findings: Vec<Finding>,
    /// What is worth knowing, but no mistake.
    pub remarks: Vec<Remark>,
    /// Whether every check passed with the likeliest repair of each finding in place.
    pub is_mended: bool,
    /// What was tried, such as "all 256 inputs".
    pub checked: String,
    /// What a finished proof shows, such as "for every input".
    pub(crate) proved: String,
    /// Why there is none, of the circuit or else of it with the likeliest repairs.
    pub(crate) gap: Option<Gap>,
    /// The mnemonics of the instructions that a half-built CPU has no wiring for yet.
    pub not_built: Vec<String>,
    /// Those of the instructions whose meaning is not known, so that nothing checks them.
    pub unchecked: Vec<String>,
    /// Sentences on what a half-built CPU lacks.
    pub(super) lacks: Vec<String>,
    pub(super) snapshot: Snapshot,
}

/// One mistake.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// What goes wrong, in a sentence.
    pub symptom: String,
    /// The rule that this breaks, in plain words that name no component.
    pub rule: String,
    /// A program that shows it, from which no instruction can be left out; empty if none is needed.
    pub program: Vec<Line>,
    /// For a part, its truth table or the ticks that show it.
    pub table: Option<Table>,
    /// The likeliest first. Every check passed with each, or with it and the later findings' repairs.
    pub repairs: Vec<Repair>,
    /// The likeliest first.
    pub suspects: Vec<Suspect>,
}

/// No more of a mistake than a player wants who will find it alone. Its `Display` is the text.
#[derive(Clone, Debug)]
pub struct Hint<'a> {
    /// As in the [`Finding`].
    pub rule: &'a str,
    /// The custom component that holds the likeliest suspect.
    pub component: Option<&'a str>,
    /// A sentence on where to look; empty if nothing is suspected.
    direction: String,
}

impl Finding {
    /// The rule and the custom component.
    pub fn hint(&self) -> Hint<'_> {
        let suspect = self.suspects.first();
        let component = suspect.and_then(|it| it.place.circuit.as_deref());
        let is = if self.repairs.is_empty() { "may be" } else { "is likely to be" };
        let direction = match (suspect, component) {
            (_, Some(name)) => format!("The mistake {is} in your component {}.", Quoted(name)),
            (Some(_), None) => format!("The mistake {is} in the main circuit."),
            (None, None) if self.repairs.is_empty() => String::new(),
            (None, None) => format!("The mistake {is} in spec.isa."),
        };
        Hint { rule: &self.rule, component, direction }
    }
}

impl fmt::Display for Hint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("Rule: {}\n{}", self.rule, self.direction).trim_end())
    }
}

/// An instruction of a failing program.
#[derive(Clone, Debug)]
pub struct Line {
    /// Where it lies in memory.
    pub address: u32,
    /// In assembly.
    pub text: String,
    /// What it does on a right CPU; may be empty.
    pub comment: String,
    /// Whether this is where the circuit goes wrong.
    pub is_wrong: bool,
}

/// A change that was tried in memory.
#[derive(Clone, Debug)]
pub struct Repair {
    /// Such as "the Add at (12, -4) in the main circuit is 16 bits wide".
    pub cause: String,
    /// What follows "With", such as "it set to 32 bits".
    pub remedy: String,
    /// What to do for that, if it is more than one thing.
    pub steps: Vec<String>,
}

pub(super) fn repair(cause: impl Into<String>, remedy: impl Into<String>) -> Repair {
    Repair { cause: cause.into(), remedy: remedy.into(), steps: Vec::new() }
}

/// A component that may be at fault.
#[derive(Clone, Debug)]
pub struct Suspect {
    /// Which.
    pub place: ComponentPlace,
    /// Why.
    pub reason: String,
}

/// Something that a player should know.
#[derive(Clone, Debug)]
pub struct Remark {
    /// One or two sentences.
    pub text: String,
    /// The component that it is about.
    pub place: Option<ComponentPlace>,
}

/// A piece of the account of a finding.
pub(super) enum Passage<'a> {
    Symptom(&'a str),
    Cause(String),
    Text(String),
    List(Vec<String>),
    Listing { title: &'a str, lines: Vec<ListedLine> },
}

impl Diagnosis {
    pub(crate) fn new(snapshot: Snapshot) -> Diagnosis {
        let (findings, remarks) = (Vec::new(), Vec::new());
        let (not_built, unchecked, lacks) = (Vec::new(), Vec::new(), Vec::new());
        let checked = String::new();
        Diagnosis {
            findings,
            remarks,
            is_mended: false,
            checked,
            proved: String::new(),
            gap: Some(Gap::Kind),
            not_built,
            unchecked,
            lacks,
            snapshot,
        }
    }

    /// Those with no repair stay last, since the others' repairs are not enough without them.
    pub(super) fn add(&mut self, finding: Finding) {
        let unrepaired = self.findings.iter().position(|it| it.repairs.is_empty());
        let place = unrepaired.filter(|_| !finding.repairs.is_empty());
        self.findings.insert(place.unwrap_or(self.findings.len()), finding);
    }

    /// For when the checks fail even with the repairs so far, so that nothing vouches for them.
    pub(super) fn withdraw_repairs(&mut self) {
        for finding in &mut self.findings {
            finding.repairs.clear();
            for Suspect { place, reason } in &mut finding.suspects {
                *reason = reason.replacen(&place.to_string(), "it", 1);
            }
        }
    }

    /// Whether the circuit is right as it was saved.
    pub fn passes(&self) -> bool {
        self.findings.is_empty()
    }

    /// Whether it is right for every input, and not only for some that were tried.
    pub fn is_proved(&self) -> bool {
        self.passes() && self.gap.is_none()
    }

    /// The suspects of all findings, the likeliest first.
    pub fn suspects(&self) -> Vec<&Suspect> {
        let most = self.findings.iter().map(|it| it.suspects.len()).max().unwrap_or(0);
        let mut all: Vec<&Suspect> = Vec::new();
        for rank in 0..most {
            for suspect in self.findings.iter().filter_map(|it| it.suspects.get(rank)) {
                if all.iter().all(|known| known.place != suspect.place) {
                    all.push(suspect);
                }
            }
        }
        all
    }

    /// The gist: that all is well, or the first mistake and its likeliest cause.
    pub fn summary(&self) -> String {
        if self.passes() {
            return self.all_clear();
        }
        let gist = self.account(0).into_iter().filter_map(|passage| match passage {
            Passage::Symptom(text) => Some(text.to_owned()),
            Passage::Cause(text) => Some(text),
            _ => None,
        });
        gist.collect::<Vec<_>>().join(" ")
    }

    /// The text with only each finding's [`Hint`]. With no finding, there is nothing to keep back.
    pub fn hints(&self) -> String {
        if self.passes() {
            return self.to_string();
        }
        Vec::from_iter(self.findings.iter().map(|it| format!("{}\n", it.hint()))).join("\n")
    }

    pub(super) fn all_clear(&self) -> String {
        let verdict = match &self.gap {
            None => format!("Proved right: {}.", self.proved),
            Some(gap) => format!("Every check passes: {}. {gap}", self.checked),
        };
        match self.lacks.is_empty() {
            true => verdict,
            false => format!("Right so far. {} {verdict}", self.lacks.join(" ")),
        }
    }

    pub(super) fn account(&self, index: usize) -> Vec<Passage<'_>> {
        let Finding { symptom, rule, program, table, repairs, suspects } = &self.findings[index];
        let is_last = index + 1 == self.findings.len();
        let mut passages = vec![Passage::Symptom(symptom), Passage::Text(format!("Rule: {rule}"))];
        if let Some((Repair { cause, remedy, steps }, others)) = repairs.split_first() {
            let too = if index > 0 { " as well" } else { "" };
            let outcome = match is_last && self.is_mended {
                true if self.gap.is_none() => "every check passes. It is then proved right",
                true => "every check passes",
                false => "that is mended, but there is more",
            };
            passages.push(Passage::Cause(format!("Likely cause: {cause}.")));
            passages.push(Passage::Text(format!("With {remedy}{too}, {outcome}.")));
            match &steps[..] {
                [] => {}
                [step] => passages.push(Passage::Text(format!("{step}."))),
                _ => passages.push(Passage::List(steps.clone())),
            }
            if !others.is_empty() {
                let other = |it: &Repair| format!("{}; with {}", it.cause, it.remedy);
                passages.push(Passage::Text("Other repairs do as well:".to_owned()));
                passages.push(Passage::List(others.iter().map(other).collect()));
            }
        }
        if !suspects.is_empty() && repairs.is_empty() {
            let suspect = |it: &Suspect| format!("{}: {}", it.place, it.reason);
            let text =
                "No repair was found that makes the checks pass. The suspects, likeliest first:";
            passages.push(Passage::Text(text.to_owned()));
            passages.push(Passage::List(suspects.iter().map(suspect).collect()));
        }
        if !program.is_empty() {
            let line = |it: &Line| ListedLine { text: it.to_string(), is_wrong: it.is_wrong };
            let lines = program.iter().map(line).collect();
            passages.push(Passage::Listing {
                title: "The shortest program found that shows it",
                lines,
            });
        }
        passages.extend(
            table.iter().map(|it| Passage::Listing { title: &it.title, lines: it.lines() }),
        );
        passages
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mark, Line { address, text, comment, .. }) =
            (if self.is_wrong { '>' } else { ' ' }, self);
        let comment = if comment.is_empty() { String::new() } else { format!("; {comment}") };
        f.write_str(format!("{mark} {address:8X}  {text:26}{comment}").trim_end())
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.passes() {
            writeln!(f, "{}", self.all_clear())?;
        }
        for index in 0..self.findings.len() {
            f.write_str(if index > 0 { "\n" } else { "" })?;
            for passage in self.account(index) {
                match passage {
                    Passage::Symptom(text) => writeln!(f, "{text}")?,
                    Passage::Cause(text) | Passage::Text(text) => writeln!(f, "{text}")?,
                    Passage::List(items) => {
                        (1..).zip(items).try_for_each(|(n, item)| writeln!(f, "  {n}. {item}"))?;
                    }
                    Passage::Listing { title, lines } => {
                        writeln!(f, "\n{title}:")?;
                        lines.iter().try_for_each(|line| writeln!(f, "{}", line.text))?;
                    }
                }
            }
        }
        self.remarks.iter().try_for_each(|remark| writeln!(f, "\nNote: {}", remark.text))
    }
}
