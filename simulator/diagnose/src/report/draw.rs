//! One use of a sheet as SVG, in the grid's own coordinates.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter, Write};

use html_escape::encode_text;
use symphony_circuit::{Origin, Point, Wire};

use super::Page;
use super::scene::{Signal, Use};
use super::shape::{Area, body, caption};
use crate::checks::language::number;
use crate::mend::design::Spot;
use crate::mend::sheet::{Pin, Sheet, sheet_of};
use crate::mend::wording::pin_name;

/// How many colours of wire the style sheet has.
const COLOURS: u8 = 8;
/// How far a close-up reaches from its component, in cells.
const CLOSE: (f32, f32) = (36.0, 12.0);
/// The width of a letter, as a share of the font's size.
const LETTER: f32 = 0.6;

pub(super) struct Drawing<'a> {
    pub page: &'a Page<'a>,
    pub index: usize,
}

fn value(signal: &Signal) -> String {
    let now = signal.value.map_or("Z, which reads as 0".to_owned(), number);
    signal.mended.map_or(now.clone(), |it| format!("{now}; with the repair, {}", number(it)))
}

fn extent(wire: &Wire) -> Option<Area> {
    wire.points.iter().copied().map(Area::at).reduce(Area::and)
}

fn rectangle(f: &mut Formatter<'_>, class: &str, area: Area) -> fmt::Result {
    let (Area { left, top, .. }, (width, height)) = (area, area.size());
    write!(
        f,
        r#"<rect class="{class}" x="{left:.2}" y="{top:.2}" width="{width:.2}" height="{height:.2}" rx=".3"/>"#
    )
}

fn dot(f: &mut Formatter<'_>, Point { x, y }: Point, radius: f32, title: &str) -> fmt::Result {
    write!(f, r#"<circle cx="{x}" cy="{y}" r="{radius}">"#)?;
    if !title.is_empty() {
        write!(f, "<title>{}</title>", encode_text(title))?;
    }
    f.write_str("</circle>")
}

impl Drawing<'_> {
    fn used(&self) -> &Use {
        &self.page.scene.uses[self.index]
    }

    fn sheet(&self) -> &Sheet {
        self.page.scene.sheet(self.used())
    }

    /// Each component's pins.
    fn pins(&self) -> Vec<Vec<&Pin>> {
        let mut pins = vec![Vec::new(); self.sheet().components.len()];
        self.sheet().pins.iter().for_each(|pin| pins[pin.component].push(pin));
        pins
    }

    fn bodies(&self) -> Vec<Area> {
        let both = self.sheet().components.iter().zip(self.pins());
        both.map(|(component, pins)| body(component, &pins)).collect()
    }

    pub fn whole(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let wires = self.sheet().saved.circuit.wires.iter().filter_map(extent);
        let all = self.bodies().into_iter().chain(wires).reduce(Area::and);
        self.svg(f, all.unwrap_or(Area::at(Point::default())).grown(3.0, 3.0))
    }

    pub fn close_up(&self, f: &mut Formatter<'_>, component: usize) -> fmt::Result {
        self.svg(f, self.bodies()[component].grown(CLOSE.0, CLOSE.1))
    }

    fn svg(&self, f: &mut Formatter<'_>, view: Area) -> fmt::Result {
        let (Area { left, top, .. }, (width, height)) = (view, view.size());
        write!(f, r#"<svg viewBox="{left} {top} {width} {height}" style="--cells:{width}">"#)?;
        let (bodies, pins) = (self.bodies(), self.pins());
        let shown = || (0..bodies.len()).filter(|&it| bodies[it].meets(view));
        shown().try_for_each(|it| self.component(f, it, bodies[it], &pins[it]))?;
        self.wires(f, view)?;
        for pin in shown().flat_map(|it| &pins[it]) {
            let signal = self.used().signals.get(&pin.net);
            let value = signal.map_or(String::new(), |it| format!(": {}", value(it)));
            dot(f, pin.point, 0.24, &format!("{}{value}", pin_name(self.sheet(), pin)))?;
        }
        for (_, [a, b]) in self.page.scene.proposals.iter().filter(|it| it.0 == self.used().sheet) {
            write!(f, r#"<path class="proposal" d="M{} {}L{} {}"/>"#, a.x, a.y, b.x, b.y)?;
        }
        shown().try_for_each(|it| self.mark(f, it, bodies[it]))?;
        f.write_str("</svg>\n")
    }

    fn wires(&self, f: &mut Formatter<'_>, view: Area) -> fmt::Result {
        let saved = &self.sheet().saved;
        // The path comes last, so that it lies on top.
        let mut nets: BTreeMap<(bool, usize), Vec<&Wire>> = BTreeMap::new();
        for wire in
            saved.circuit.wires.iter().filter(|it| extent(it).is_some_and(|it| it.meets(view)))
        {
            let net = saved.nets[&wire.points[0]];
            let is_on_path = self.used().signals.get(&net).is_some_and(|it| it.is_on_path);
            nets.entry((is_on_path, net)).or_default().push(wire);
        }
        for ((is_on_path, net), wires) in nets {
            write!(f, r#"<g class="net{}">"#, if is_on_path { " path" } else { "" })?;
            if let Some(signal) = self.used().signals.get(&net) {
                write!(f, "<title>{}</title>", value(signal))?;
            }
            for wire in wires {
                let points: Vec<String> =
                    wire.points.iter().map(|it| format!("{} {}", it.x, it.y)).collect();
                write!(
                    f,
                    r#"<g class="c{}"><path d="M{}"/>"#,
                    wire.colour % COLOURS,
                    points.join("L")
                )?;
                wire.ends().into_iter().flatten().try_for_each(|end| dot(f, end, 0.2, ""))?;
                if let Some((x, y)) =
                    extent(wire).filter(|_| !wire.comment.is_empty()).map(Area::middle)
                {
                    write!(
                        f,
                        r#"<text x="{x}" y="{}">{}</text>"#,
                        y - 0.6,
                        encode_text(&wire.comment)
                    )?;
                }
                f.write_str("</g>")?;
            }
            f.write_str("</g>\n")?;
        }
        Ok(())
    }

    fn component(
        &self,
        f: &mut Formatter<'_>,
        index: usize,
        area: Area,
        pins: &[&Pin],
    ) -> fmt::Result {
        let (design, component) = (&self.page.scene.design, &self.sheet().components[index]);
        let place = design.place(Spot { sheet: self.used().sheet, component: index });
        let mut title = place.to_string();
        if component.kind.has_width() {
            title += &component
                .width
                .map_or(", of automatic width".into(), |it| format!(", {it} bits wide"));
        }
        for pin in pins {
            if let Some(signal) = self.used().signals.get(&pin.net) {
                write!(title, "\n{}: {}", pin_name(self.sheet(), pin), value(signal))?;
            }
        }
        let inside = self.page.inside(Origin { instance: self.index, component: index });
        match inside {
            Some(inside) => write!(f, r##"<a href="#use{inside}" class="part">"##)?,
            None => f.write_str(r#"<a class="part">"#)?,
        }
        write!(f, "<title>{}</title>", encode_text(&title))?;
        rectangle(f, if inside.is_some() { "custom" } else { "plain" }, area)?;

        let text = if place.label.is_empty() { caption(component) } else { place.label };
        let ((x, y), (width, height)) = (area.middle(), area.size());
        let (letters, is_upright) = (text.chars().count() as f32, height > 1.5 * width);
        let (along, across) = if is_upright { (height, width) } else { (width, height) };
        let size = ((along - 0.5) / (LETTER * letters))
            .min(across * 0.8)
            .clamp(0.3, (along / 8.0).clamp(0.9, 2.0));
        let turn = if is_upright { -90 } else { 0 };
        write!(
            f,
            r#"<text transform="translate({x:.2} {y:.2}) rotate({turn})" font-size="{size:.2}">"#
        )?;
        writeln!(f, "{}</text></a>", encode_text(&text))
    }

    /// Rings a suspect, or a custom component that holds one.
    fn mark(&self, f: &mut Formatter<'_>, component: usize, area: Area) -> fmt::Result {
        let (spot, ring) = (Spot { sheet: self.used().sheet, component }, area.grown(0.7, 0.7));
        if let Some(rank) = self.page.suspects.iter().position(|&it| it == spot) {
            rectangle(f, if rank == 0 { "suspect first" } else { "suspect" }, ring)?;
            write!(
                f,
                r#"<text class="rank" x="{}" y="{}">{}</text>"#,
                ring.left,
                ring.top - 0.9,
                rank + 1
            )?;
        } else if self.page.suspects.first().is_some_and(|it| self.holds(spot, it.sheet)) {
            rectangle(f, "holder", ring)?;
        }
        Ok(())
    }

    /// Whether a component has a sheet inside it, at any depth.
    fn holds(&self, spot: Spot, wanted: usize) -> bool {
        let design = &self.page.scene.design;
        let Some(inner) = sheet_of(design.component(spot), &design.sheets) else { return false };
        // A sheet comes after those that it uses.
        let mut holds = vec![false; inner + 1];
        for sheet in wanted..=inner {
            let mut used = design.sheets[sheet]
                .components
                .iter()
                .filter_map(|it| sheet_of(it, &design.sheets));
            holds[sheet] = sheet == wanted || used.any(|it| it < sheet && holds[it]);
        }
        holds[inner]
    }
}
