//! The report: one page of HTML, CSS and SVG, with no script.

mod draw;
mod scene;
mod shape;

use std::fmt::{self, Write};

use html_escape::encode_text;
use symphony_circuit::Origin;

use self::draw::Drawing;
pub use self::scene::Scene;
use crate::Diagnosis;
use crate::diagnosis::Passage;
use crate::mend::design::Spot;
use crate::mend::sheet::sheet_of;

/// Further uses of a sheet are drawn while the page has fewer components and wires than this.
const ROOM: usize = 6000;
/// The suspects that are marked.
const MARKED: usize = 5;

pub fn page(diagnosis: &Diagnosis, name: &str) -> String {
    let scene = &diagnosis.scene;
    let suspects = diagnosis.suspects().into_iter().take(MARKED);
    let suspects = suspects.filter_map(|it| scene.design.find(&it.place)).collect();
    Page { diagnosis, scene, name, suspects, drawn: drawn(scene) }.to_string()
}

/// The uses to draw: one of each sheet, on the wrong value's path if it can be, and others that fit.
fn drawn(scene: &Scene) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scene.uses.len()).collect();
    order.sort_by_key(|&it| (it != 0, !scene.uses[it].is_on_path()));
    let (mut seen, mut size) = (vec![false; scene.design.sheets.len()], 0);
    order.retain(|&index| {
        let (used, sheet) = (&scene.uses[index], scene.sheet(&scene.uses[index]));
        let is_first = !std::mem::replace(&mut seen[used.sheet], true);
        size += sheet.components.len() + sheet.saved.circuit.wires.len();
        is_first || size < ROOM
    });
    order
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
    scene: &'a Scene,
    name: &'a str,
    suspects: Vec<Spot>,
    drawn: Vec<usize>,
}

impl Page<'_> {
    fn first_use(&self, sheet: usize) -> Option<usize> {
        self.drawn.iter().copied().find(|&it| self.scene.uses[it].sheet == sheet)
    }

    /// The drawing that a custom component leads to.
    fn inside(&self, origin: Origin) -> Option<usize> {
        let uses = &self.scene.uses;
        let component = &self.scene.sheet(&uses[origin.instance]).components[origin.component];
        let sheet = sheet_of(component, &self.scene.design.sheets)?;
        let own = self.drawn.iter().copied().find(|&it| uses[it].parent == Some(origin));
        own.or_else(|| self.first_use(sheet))
    }

    fn title(&self, index: usize) -> String {
        let name = self.scene.sheet(&self.scene.uses[index]).name.as_deref();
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
        if !self.suspects.is_empty() {
            f.write_str(
                "<b class=key-suspect>suspect</b> <b class=key-holder>holds a suspect</b> ",
            )?;
        }
        if !self.scene.proposals.is_empty() {
            f.write_str("<b class=key-proposal>the repair's wire</b> ")?;
        }
        if let Some(instruction) = &self.scene.instruction {
            let path =
                if self.scene.has_repair { "wrong value" } else { "leads to the wrong value" };
            write!(f, "<b class=key-path>{path}</b> ")?;
            write!(f, "Point at a wire for its value during <code>{instruction}</code>. ")?;
        }
        f.write_str("Click a blue custom component to go into it.</p>")
    }

    fn close_up(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(spot) = self.suspects.first() else { return Ok(()) };
        let Some(index) = self.first_use(spot.sheet) else { return Ok(()) };
        let title = self.title(index);
        write!(
            f,
            "<section class=close><h3>The first suspect, in <a href=#use{index}>{title}</a></h3>"
        )?;
        Drawing { page: self, index }.close_up(f, spot.component)?;
        f.write_str("</section>")
    }

    fn section(&self, f: &mut fmt::Formatter<'_>, index: usize) -> fmt::Result {
        write!(f, "<section id=use{index}><h3>{}", self.title(index))?;
        if let Some(Origin { instance, component }) = self.scene.uses[index].parent {
            let at = self.scene.sheet(&self.scene.uses[instance]).components[component].position;
            let own = Some(instance).filter(|it| self.drawn.contains(it));
            let outer = own.or(self.first_use(self.scene.uses[instance].sheet)).unwrap_or(0);
            write!(f, " <small>at {at} in <a href=#use{outer}>{}</a></small>", self.title(outer))?;
        }
        f.write_str(" <small><a href=#top>top</a></small></h3><div class=zoom>")?;
        for (class, label, checked) in
            [("fit", "Fit", " checked"), ("near", "Near", ""), ("nearer", "Nearer", "")]
        {
            write!(
                f,
                "<label><input type=radio name=zoom{index} class={class}{checked}>{label}</label>"
            )?;
        }
        f.write_str("</div><div class=board>")?;
        Drawing { page: self, index }.whole(f)?;
        f.write_str("</div></section>\n")
    }
}

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = encode_text(self.name);
        writeln!(f, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>")?;
        writeln!(f, "<meta name=viewport content=\"width=device-width, initial-scale=1\">")?;
        writeln!(
            f,
            "<title>Diagnosis of {name}</title>\n<style>\n{}</style>",
            include_str!("style.css")
        )?;
        writeln!(f, "<h1 id=top>Diagnosis of {name}</h1>")?;
        self.account(f)?;
        self.legend(f)?;
        self.close_up(f)?;
        self.drawn.iter().try_for_each(|&index| self.section(f, index))?;
        f.write_str("</html>\n")
    }
}
