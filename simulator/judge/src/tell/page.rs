//! The report: one page of HTML, CSS and SVG, with no script.

use std::fmt::{self, Write};

use html_escape::encode_text;
use symphony_circuit::Origin;

use super::diagnosis::{Diagnosis, Passage};
use super::draw::{Drawing, Drawings};

/// The suspects that are marked.
const MARKED: usize = 5;

impl Diagnosis {
    /// A self-contained page that draws the circuit, which is called `name`.
    pub fn html(&self, name: &str) -> String {
        let (snapshot, suspects) = (&self.snapshot, self.suspects().into_iter().take(MARKED));
        let suspects = suspects.filter_map(|it| snapshot.design.find(&it.place)).collect();
        Page { diagnosis: self, name, all: Drawings::new(snapshot, suspects) }.to_string()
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
    name: &'a str,
    all: Drawings<'a>,
}

impl Page<'_> {
    fn title(&self, index: usize) -> String {
        let name = self.all.snapshot.schematic(index).name.as_deref();
        encode_text(name.unwrap_or("Main circuit")).into_owned()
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
                        writeln!(f, "<p class=cause>{}</p>", encode_text(&text))?
                    }
                    Passage::Text(text) => writeln!(f, "<p>{}</p>", encode_text(&text))?,
                    Passage::List(items) => {
                        f.write_str("<ol>")?;
                        items.iter().try_for_each(|it| writeln!(f, "<li>{}", encode_text(it)))?;
                        f.write_str("</ol>")?;
                    }
                    Passage::Program(lines) => {
                        program += "<pre><i>The shortest program found that shows it</i>\n";
                        for line in lines {
                            let tag = if line.is_wrong { "mark" } else { "span" };
                            writeln!(program, "<{tag}>{}</{tag}>", encode_text(&line.to_string()))?;
                        }
                        program += "</pre>";
                    }
                }
            }
            writeln!(f, "</div>{program}</article>")?;
        }
        let mut remarks = diagnosis.remarks.iter();
        remarks.try_for_each(|it| writeln!(f, "<p class=note>Note: {}</p>", encode_text(&it.text)))
    }

    fn legend(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<p class=legend>")?;
        let Drawings { snapshot, suspects, .. } = &self.all;
        if !suspects.is_empty() {
            f.write_str("<b class=key-suspect>suspect</b> ")?;
            f.write_str("<b class=key-holder>holds a suspect</b> ")?;
        }
        if !snapshot.proposals.is_empty() {
            f.write_str("<b class=key-proposal>the repair's wire</b> ")?;
        }
        if let Some(instruction) = &snapshot.instruction {
            let path = if snapshot.has_repair { "wrong value" } else { "leads to the wrong value" };
            write!(f, "<b class=key-path>{path}</b> ")?;
            write!(f, "Point at a wire for its value during <code>{instruction}</code>. ")?;
        }
        f.write_str("Click a blue custom component to go into it.</p>")
    }

    fn close_up(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(id) = self.all.suspects.first() else { return Ok(()) };
        let Some(index) = self.all.first_of(id.schematic) else { return Ok(()) };
        let title = self.title(index);
        f.write_str("<section class=close><h3>The first suspect, in ")?;
        write!(f, "<a href=#use{index}>{title}</a></h3>")?;
        Drawing { all: &self.all, index }.close_up(f, id.component)?;
        f.write_str("</section>")
    }

    fn section(&self, f: &mut fmt::Formatter<'_>, index: usize) -> fmt::Result {
        let Drawings { snapshot, drawn, .. } = &self.all;
        write!(f, "<section id=use{index}><h3>{}", self.title(index))?;
        if let Some(Origin { instance, component }) = snapshot.instances[index].parent {
            let at = snapshot.schematic(instance).components[component].position;
            let own = Some(instance).filter(|it| drawn.contains(it));
            let outer =
                own.or(self.all.first_of(snapshot.instances[instance].schematic)).unwrap_or(0);
            write!(f, " <small>at {at} in <a href=#use{outer}>{}</a></small>", self.title(outer))?;
        }
        f.write_str(" <small><a href=#top>top</a></small></h3><div class=zoom>")?;
        for label in ["Fit", "Near", "Nearer"] {
            let (class, checked) =
                (label.to_lowercase(), if label == "Fit" { " checked" } else { "" });
            write!(f, "<label><input type=radio name=zoom{index} class={class}{checked}>")?;
            write!(f, "{label}</label>")?;
        }
        f.write_str("</div><div class=board>")?;
        Drawing { all: &self.all, index }.whole(f)?;
        f.write_str("</div></section>\n")
    }
}

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = encode_text(self.name);
        writeln!(f, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>")?;
        writeln!(f, "<meta name=viewport content=\"width=device-width, initial-scale=1\">")?;
        writeln!(f, "<title>Diagnosis of {name}</title>")?;
        writeln!(f, "<style>\n{}</style>", include_str!("style.css"))?;
        writeln!(f, "<h1 id=top>Diagnosis of {name}</h1>")?;
        self.account(f)?;
        self.legend(f)?;
        self.close_up(f)?;
        self.all.drawn.iter().try_for_each(|&index| self.section(f, index))?;
        f.write_str("</html>\n")
    }
}
