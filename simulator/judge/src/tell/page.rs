//! The report: a diagnosis as HTML, beside the drawing.

use std::fmt::{self, Write};

use html_escape::encode_text;

use super::diagnosis::{Diagnosis, Passage};
use super::draw::{Drawings, Marks};
use super::proposal::Proposal;
use super::viewer::{Viewer, link, list_suspects};

impl Diagnosis {
    /// A self-contained page that draws the circuit, which is called `name`.
    pub fn html(&self, name: &str) -> String {
        let places = self.suspects().into_iter().map(|it| &it.place);
        let all = &Drawings::new(&self.snapshot, Marks::suspects(&self.snapshot.design, places));
        let text = &Page { diagnosis: self, all };
        Viewer { title: &format!("Diagnosis of {name}"), text, all }.to_string()
    }
}

/// A symptom, with the instruction that it may begin with set as code.
fn headline(symptom: &str) -> String {
    match symptom.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
        Some((code, rest)) => format!("<code>{}</code>{}", encode_text(code), encode_text(rest)),
        None => encode_text(symptom).into_owned(),
    }
}

struct Page<'a> {
    diagnosis: &'a Diagnosis,
    all: &'a Drawings<'a>,
}

impl Page<'_> {
    /// A text as HTML, in which each suspect's name is a link to it.
    fn linked(&self, text: &str) -> String {
        let all = self.all;
        all.suspects().iter().fold(encode_text(text).into_owned(), |html, &id| {
            let place = all.snapshot.design.place(id).to_string();
            html.replace(&*encode_text(&place), &link(all, all.origin_of(id), &place))
        })
    }

    fn account(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let diagnosis = self.diagnosis;
        if diagnosis.passes() {
            writeln!(f, "<article class=pass><h2>{}</h2></article>", diagnosis.all_clear())?;
        }
        for index in 0..diagnosis.findings.len() {
            f.write_str("<article><div>")?;
            let mut program = String::new();
            for passage in diagnosis.account(index) {
                match passage {
                    Passage::Symptom(text) => writeln!(f, "<h2>{}</h2>", headline(text))?,
                    Passage::Cause(text) => {
                        writeln!(f, "<p class=cause>{}</p>", self.linked(&text))?
                    }
                    Passage::Text(text) => writeln!(f, "<p>{}</p>", self.linked(&text))?,
                    Passage::List(items) => {
                        f.write_str("<ol>")?;
                        items.iter().try_for_each(|it| writeln!(f, "<li>{}", self.linked(it)))?;
                        f.write_str("</ol>")?;
                    }
                    Passage::Listing { title, lines } => {
                        writeln!(program, "<pre><i>{}</i>", encode_text(title))?;
                        for line in lines {
                            let tag = if line.is_wrong { "mark" } else { "span" };
                            writeln!(program, "<{tag}>{}</{tag}>", encode_text(&line.text))?;
                        }
                        program += "</pre>";
                    }
                }
            }
            writeln!(f, "</div>{program}</article>")?;
        }
        let said = diagnosis.to_string();
        list_suspects(f, self.all, "Suspects", |place| !said.contains(place))?;
        let mut remarks = diagnosis.remarks.iter();
        remarks.try_for_each(|it| writeln!(f, "<p class=note>Note: {}</p>", self.linked(&it.text)))
    }

    fn legend(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<p class=legend>")?;
        let snapshot = self.all.snapshot;
        if !self.all.suspects().is_empty() {
            f.write_str("<b class=key-suspect>suspect</b> ")?;
            f.write_str("<b class=key-holder>holds the first suspect</b> ")?;
        }
        let Proposal { wires, added, removed, .. } = &snapshot.proposal;
        if !wires.drawn.is_empty() {
            let text = if added.is_empty() { "the repair's wire" } else { "to be added" };
            write!(f, "<b class=key-proposal>{text}</b> ")?;
        }
        if !removed.is_empty() || !wires.cut.is_empty() {
            f.write_str("<b class=key-removed>to be taken out</b> ")?;
        }
        if let Some(instruction) = &snapshot.instruction {
            let path = if snapshot.has_repair { "wrong value" } else { "leads to the wrong value" };
            write!(f, "<b class=key-path>{path}</b> ")?;
            write!(
                f,
                "Click a wire for its value during <code>{}</code>.",
                encode_text(instruction)
            )?;
        }
        f.write_str("</p>")
    }
}

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.account(f)?;
        self.legend(f)
    }
}
