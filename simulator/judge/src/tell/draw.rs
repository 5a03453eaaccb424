//! Instances of schematics as SVG, in the grid's own coordinates.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter, Write};

use html_escape::encode_text;
use symphony_circuit::{Origin, Point, Wire};
use symphony_instructions::number;

use super::shape::{Area, body, caption};
use super::snapshot::{Instance, Signal, Snapshot};
use super::words::pin_name;
use crate::locate::design::ComponentId;
use crate::locate::schematic::{Pin, Schematic, schematic_of};

/// How many colours of wire the style sheet has.
const COLOURS: u8 = 8;
/// How far a close-up reaches from its component, in cells.
const CLOSE: (f32, f32) = (36.0, 12.0);
/// The width of a letter, as a share of the font's size.
const LETTER: f32 = 0.6;
/// Further instances of a schematic are drawn while there are fewer components and wires than this.
const ROOM: usize = 6000;

/// The drawings of one page.
pub struct Drawings<'a> {
    pub snapshot: &'a Snapshot,
    /// The components to mark, the likeliest first.
    pub suspects: Vec<ComponentId>,
    /// An instance of each schematic, on the wrong value's path if it can be, and others that fit.
    pub drawn: Vec<usize>,
}

impl<'a> Drawings<'a> {
    pub fn new(snapshot: &'a Snapshot, suspects: Vec<ComponentId>) -> Self {
        let Snapshot { instances, design, .. } = snapshot;
        let mut drawn: Vec<usize> = (0..instances.len()).collect();
        drawn.sort_by_key(|&it| (it != 0, !instances[it].is_on_path()));
        let (mut seen, mut size) = (vec![false; design.schematics.len()], 0);
        drawn.retain(|&index| {
            let schematic = snapshot.schematic(index);
            size += schematic.components.len() + schematic.saved.circuit.wires.len();
            !std::mem::replace(&mut seen[instances[index].schematic], true) || size < ROOM
        });
        Drawings { snapshot, suspects, drawn }
    }

    pub fn first_of(&self, schematic: usize) -> Option<usize> {
        self.drawn.iter().copied().find(|&it| self.snapshot.instances[it].schematic == schematic)
    }

    /// The drawing that a custom component leads to.
    fn inside(&self, origin: Origin) -> Option<usize> {
        let Snapshot { instances, design, .. } = self.snapshot;
        let component = &self.snapshot.schematic(origin.instance).components[origin.component];
        let schematic = schematic_of(component, &design.schematics)?;
        let own = self.drawn.iter().copied().find(|&it| instances[it].parent == Some(origin));
        own.or_else(|| self.first_of(schematic))
    }
}

/// That of one instance.
pub struct Drawing<'a> {
    pub all: &'a Drawings<'a>,
    pub index: usize,
}

fn value(signal: &Signal) -> String {
    let now = signal.value.map_or("Z, which reads as 0".to_owned(), number);
    signal.repaired.map_or(now.clone(), |it| format!("{now}; with the repair, {}", number(it)))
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
    fn instance(&self) -> &Instance {
        &self.all.snapshot.instances[self.index]
    }

    fn schematic(&self) -> &Schematic {
        self.all.snapshot.schematic(self.index)
    }

    /// Each component's pins.
    fn pins(&self) -> Vec<Vec<&Pin>> {
        let mut pins = vec![Vec::new(); self.schematic().components.len()];
        self.schematic().pins.iter().for_each(|pin| pins[pin.component].push(pin));
        pins
    }

    fn bodies(&self) -> Vec<Area> {
        let both = self.schematic().components.iter().zip(self.pins());
        both.map(|(component, pins)| body(component, &pins)).collect()
    }

    pub fn whole(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let wires = self.schematic().saved.circuit.wires.iter().filter_map(extent);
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
            let signal = self.instance().signals.get(&pin.net);
            let value = signal.map_or(String::new(), |it| format!(": {}", value(it)));
            dot(f, pin.point, 0.24, &format!("{}{value}", pin_name(self.schematic(), pin)))?;
        }
        let proposals = self.all.snapshot.proposals.iter();
        for (_, [a, b]) in proposals.filter(|(on, _)| *on == self.instance().schematic) {
            write!(f, r#"<path class="proposal" d="M{} {}L{} {}"/>"#, a.x, a.y, b.x, b.y)?;
        }
        shown().try_for_each(|it| self.mark(f, it, bodies[it]))?;
        f.write_str("</svg>\n")
    }

    fn wires(&self, f: &mut Formatter<'_>, view: Area) -> fmt::Result {
        let saved = &self.schematic().saved;
        // The path comes last, so that it lies on top.
        let mut nets: BTreeMap<(bool, usize), Vec<&Wire>> = BTreeMap::new();
        let is_in_view = |wire: &&Wire| extent(wire).is_some_and(|it| it.meets(view));
        for wire in saved.circuit.wires.iter().filter(is_in_view) {
            let net = saved.nets[&wire.points[0]];
            let is_on_path = self.instance().signals.get(&net).is_some_and(|it| it.is_on_path);
            nets.entry((is_on_path, net)).or_default().push(wire);
        }
        for ((is_on_path, net), wires) in nets {
            write!(f, r#"<g class="net{}">"#, if is_on_path { " path" } else { "" })?;
            if let Some(signal) = self.instance().signals.get(&net) {
                write!(f, "<title>{}</title>", value(signal))?;
            }
            for wire in wires {
                let points = wire.points.iter().map(|it| format!("{} {}", it.x, it.y));
                let (colour, path) = (wire.colour % COLOURS, Vec::from_iter(points).join("L"));
                write!(f, r#"<g class="c{colour}"><path d="M{path}"/>"#)?;
                wire.ends().into_iter().flatten().try_for_each(|end| dot(f, end, 0.2, ""))?;
                if let Some(area) = extent(wire).filter(|_| !wire.comment.is_empty()) {
                    let ((x, y), comment) = (area.middle(), encode_text(&wire.comment));
                    write!(f, r#"<text x="{x}" y="{}">{comment}</text>"#, y - 0.6)?;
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
        let (design, component) = (&self.all.snapshot.design, &self.schematic().components[index]);
        let place =
            design.place(ComponentId { schematic: self.instance().schematic, component: index });
        let mut title = place.to_string();
        if component.kind.has_width() {
            let width = component.width.map(|it| format!(", {it} bits wide"));
            title += width.as_deref().unwrap_or(", of automatic width");
        }
        for pin in pins {
            if let Some(signal) = self.instance().signals.get(&pin.net) {
                write!(title, "\n{}: {}", pin_name(self.schematic(), pin), value(signal))?;
            }
        }
        let inside = self.all.inside(Origin { instance: self.index, component: index });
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
        let (id, ring) =
            (ComponentId { schematic: self.instance().schematic, component }, area.grown(0.7, 0.7));
        if let Some(rank) = self.all.suspects.iter().position(|&it| it == id) {
            rectangle(f, if rank == 0 { "suspect first" } else { "suspect" }, ring)?;
            let (x, y) = (ring.left, ring.top - 0.9);
            write!(f, r#"<text class="rank" x="{x}" y="{y}">{}</text>"#, rank + 1)?;
        } else if self.all.suspects.first().is_some_and(|it| self.holds(id, it.schematic)) {
            rectangle(f, "holder", ring)?;
        }
        Ok(())
    }

    /// Whether a component has a schematic inside it, at any depth.
    fn holds(&self, id: ComponentId, wanted: usize) -> bool {
        let design = &self.all.snapshot.design;
        let Some(inner) = schematic_of(design.component(id), &design.schematics) else {
            return false;
        };
        // A schematic comes after those that it uses.
        let mut holds = vec![false; inner + 1];
        for schematic in wanted..=inner {
            let components = design.schematics[schematic].components.iter();
            let mut used = components.filter_map(|it| schematic_of(it, &design.schematics));
            holds[schematic] = schematic == wanted || used.any(|it| it < schematic && holds[it]);
        }
        holds[inner]
    }
}
