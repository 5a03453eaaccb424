//! What the game would say of a solution, at any level.

use std::fmt;

use serde_json::{Map, Value, json};
use symphony_files::diagnostic::Diagnostics;
use symphony_machine::Picture;

/// How a level's check ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The game would accept the solution.
    Won,
    /// It would not.
    Lost,
    /// We cannot tell, which says nothing against the solution.
    NotJudged,
}

impl Outcome {
    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Outcome::Won => "pass",
            Outcome::Lost => "fail",
            Outcome::NotJudged => "not_judged",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::Won => "won",
            Outcome::Lost => "lost",
            Outcome::NotJudged => "not judged",
        })
    }
}

/// The result of a level's check. Its `Display` is the text for a player, without the diagnostics.
#[derive(Debug)]
pub struct Verdict {
    /// Won, lost or not judged.
    pub outcome: Outcome,
    /// The gist, as whole sentences on one line.
    pub summary: String,
    /// Lines that follow it, such as a truth table; may be empty.
    pub details: String,
    /// Sentences on what the verdict rests on, such as whose program ran.
    pub notes: Vec<String>,
    /// A loss on its source line, which is shown in place of the summary.
    pub report: Option<Diagnostics>,
    /// What is doubtful about the circuit, the program or the run.
    pub warnings: Vec<Diagnostics>,
    /// The keys that this kind of level adds to the JSON, such as `ticks` and `failure`.
    pub facts: Map<String, Value>,
    /// The screen at the end, if the level has one.
    pub picture: Option<Picture>,
}

impl Verdict {
    /// One with no more than a summary.
    pub fn new(outcome: Outcome, summary: impl Into<String>) -> Verdict {
        Verdict {
            outcome,
            summary: summary.into(),
            details: String::new(),
            notes: Vec::new(),
            report: None,
            warnings: Vec::new(),
            facts: Map::new(),
            picture: None,
        }
    }

    /// For a list, in which an error is no reason to stop. It has no excerpts of a source.
    pub fn of_error(error: &anyhow::Error) -> Verdict {
        let first = error.downcast_ref::<Diagnostics>().and_then(|it| it.errors().next());
        let gist = first.map_or_else(|| format!("{error:#}"), |it| it.message.clone());
        Verdict::new(Outcome::NotJudged, sentence(gist))
    }

    /// The summary's first sentence, cut to fit a line of a list.
    pub fn headline(&self) -> String {
        const LONGEST: usize = 160;
        let first = self.summary.split_inclusive(". ").next().unwrap_or_default().trim_end();
        let cut = first.char_indices().nth(LONGEST).map(|(end, _)| &first[..end]);
        cut.map_or(first.to_owned(), |start| format!("{start}..."))
    }

    /// This verdict with one more key in its JSON.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Verdict {
        self.facts.insert(key.to_owned(), value.into());
        self
    }

    /// Everything but the warnings and the picture, as a JSON object.
    pub fn to_json(&self, level_id: &str) -> Value {
        let mut object = json!({
            "verdict": self.outcome.key(),
            "level": level_id,
            "summary": self.summary,
            "notes": self.notes,
        });
        self.facts.iter().for_each(|(key, value)| object[key] = value.clone());
        object
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.report.is_none() {
            writeln!(f, "{}", self.summary)?;
        }
        if !self.details.is_empty() {
            let gap = if self.report.is_none() { "\n" } else { "" };
            writeln!(f, "{gap}{}", self.details.trim_end())?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "Note: {note}"))
    }
}

/// A message, such as an error's, as a sentence on one line.
pub fn sentence(message: impl fmt::Display) -> String {
    let mut text = message.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if text.ends_with(['.', '?']) { text } else { text + "." }
}
