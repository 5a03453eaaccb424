//! Instances of schematics as SVG, in the grid's own coordinates.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter, Write};

use html_escape::encode_text;
use rustc_hash::{FxHashMap, FxHashSet};
use symphony_circuit::{ComponentKind, ComponentPlace, Origin, Point, Quoted, Wire};
use symphony_instructions::number;

use super::proposal::Proposal;
use super::rewiring::prune;
use super::shape::{Area, body, caption, short_name};
use super::snapshot::{Instance, Signal, Snapshot};
use super::words::bits;
use crate::locate::design::{ComponentId, Design};
use crate::locate::schematic::{Pin, Schematic, schematic_of};

/// How many colours of wire the style sheet has.
const COLOURS: u8 = 8;
/// The width of a letter, as a share of the font's size.
const LETTER: f32 = 0.6;
/// In letters. A component's details have more of its label.
const LONGEST_CAPTION: usize = 40;
/// A caption of this size, in cells, can be read from afar.
const LARGE: f32 = 1.4;
/// How far a board's first view reaches from the middle of its components, in cells.
const REACH: f32 = 200.0;
/// Further instances of a schematic are drawn while there are fewer components and wires than this.
const ROOM: usize = 12_000;

/// What stands out on the drawings.
pub enum Marks {
    /// The likeliest first.
    Suspects(Vec<ComponentId>),
    /// The components that it passes, with the delay after each one that adds to it. The wires then
    /// have no values.
    SlowestPath(FxHashMap<Origin, Option<u64>>),
}

impl Marks {
    /// The components at these places, each once.
    pub fn suspects<'a>(
        design: &Design,
        places: impl IntoIterator<Item = &'a ComponentPlace>,
    ) -> Marks {
        let key = |id: ComponentId| {
            let (circuit, it) =
                (design.schematics[id.schematic].name.as_deref(), design.component(id));
            ((circuit, it.id, it.position), id)
        };
        let mut ids: FxHashMap<_, _> = design.ids().map(key).collect();
        let places = places.into_iter().map(|it| (it.circuit.as_deref(), it.id, it.position));
        Marks::Suspects(places.filter_map(|key| ids.remove(&key)).collect())
    }
}

/// The drawings of one page.
pub struct Drawings<'a> {
    pub snapshot: &'a Snapshot,
    marks: Marks,
    /// For each schematic an instance on the path and one off it, and others that fit.
    pub drawn: Vec<usize>,
    /// For each instance, the one whose drawing shows it: itself, if it is drawn.
    shown_by: Vec<usize>,
    /// An instance of each schematic, on the path if it can be.
    first: Vec<usize>,
    /// The instance that each custom component stands for.
    inner: FxHashMap<Origin, usize>,
    /// The box of each schematic's components.
    bodies: Vec<Vec<Area>>,
    /// Each suspect's place among them.
    ranks: FxHashMap<ComponentId, usize>,
    /// Whether each schematic has the first suspect inside it, at any depth.
    holders: Vec<bool>,
}

impl<'a> Drawings<'a> {
    pub fn new(snapshot: &'a Snapshot, marks: Marks) -> Self {
        let Snapshot { instances, design, .. } = snapshot;
        let mut order: Vec<usize> = (0..instances.len()).collect();
        order.sort_by_cached_key(|&it| (it != 0, !instances[it].is_on_path()));
        let (mut drawn, mut shown_by) = (Vec::new(), vec![0; instances.len()]);
        let (mut alike, mut size) = (FxHashMap::default(), 0);
        for index in order {
            let (instance, schematic) = (&instances[index], snapshot.schematic(index));
            let other = *alike.entry((instance.schematic, instance.is_on_path())).or_insert(index);
            let is_drawn = other == index || size < ROOM && !instance.signals.is_empty();
            shown_by[index] = if is_drawn { index } else { other };
            if is_drawn {
                size += schematic.components.len() + schematic.saved.circuit.wires.len();
                drawn.push(index);
            }
        }
        let mut first = vec![0; design.schematics.len()];
        drawn.iter().rev().for_each(|&index| first[instances[index].schematic] = index);
        let inner =
            instances.iter().enumerate().filter_map(|(index, it)| Some((it.parent?, index)));
        let bodies = design.schematics.iter().map(|schematic| {
            let both = schematic.components.iter().zip(pins_by_component(schematic));
            both.map(|(component, pins)| body(component, &pins)).collect()
        });
        let suspects = if let Marks::Suspects(suspects) = &marks { &suspects[..] } else { &[] };
        Drawings {
            snapshot,
            drawn,
            shown_by,
            first,
            inner: inner.collect(),
            bodies: bodies.collect(),
            ranks: suspects.iter().copied().zip(0..).collect(),
            holders: holders(design, suspects.first()),
            marks,
        }
    }

    pub fn suspects(&self) -> &[ComponentId] {
        if let Marks::Suspects(suspects) = &self.marks { suspects } else { &[] }
    }

    pub fn first_suspect(&self) -> Option<Origin> {
        self.suspects().first().map(|&id| self.origin_of(id))
    }

    /// The instance whose drawing shows this one.
    pub fn drawing_of(&self, instance: usize) -> usize {
        self.shown_by[instance]
    }

    /// A component in an instance that is drawn, and that is on the path if it can be.
    pub fn origin_of(&self, id: ComponentId) -> Origin {
        Origin { instance: self.first[id.schematic], component: id.component }
    }

    /// What to show of a component: its box, and for the first suspect what the repair adds too.
    pub fn view(&self, origin: Origin) -> Area {
        let added = self.added(origin.instance).filter(|_| self.first_suspect() == Some(origin));
        added.fold(self.body(origin), Area::and)
    }

    /// The boxes of the components that the repair adds to an instance.
    fn added(&self, instance: usize) -> impl Iterator<Item = Area> {
        let Proposal { schematic, added, .. } = &self.snapshot.proposal;
        let is_there = *schematic == self.snapshot.instances[instance].schematic;
        added.iter().filter(move |_| is_there).map(|(it, pins)| body(it, &Vec::from_iter(pins)))
    }

    pub fn body(&self, origin: Origin) -> Area {
        self.bodies[self.snapshot.instances[origin.instance].schematic][origin.component]
    }
}

fn holders(design: &Design, suspect: Option<&ComponentId>) -> Vec<bool> {
    let mut holders = vec![false; design.schematics.len()];
    let Some(suspect) = suspect else { return holders };
    // A schematic comes after those that it uses.
    for schematic in suspect.schematic..holders.len() {
        let components = design.schematics[schematic].components.iter();
        let mut used = components.filter_map(|it| schematic_of(it, &design.schematics));
        holders[schematic] = schematic == suspect.schematic || used.any(|it| holders[it]);
    }
    holders
}

fn pins_by_component(schematic: &Schematic) -> Vec<Vec<&Pin>> {
    let pins = schematic.pins_by_component().into_iter();
    pins.map(|pins| pins.into_iter().map(|pin| &schematic.pins[pin]).collect()).collect()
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

fn cross(f: &mut Formatter<'_>, class: &str, area: Area) -> fmt::Result {
    let Area { left, top, right, bottom } = area;
    write!(f, r#"<path class="{class}" d="M{left} {top}L{right} {bottom}"#)?;
    write!(f, r#"M{left} {bottom}L{right} {top}"/>"#)
}

/// Writes a text in the middle of a box, as large as fits.
fn label(f: &mut Formatter<'_>, area: Area, text: &str) -> fmt::Result {
    let text = match text.char_indices().nth(LONGEST_CAPTION) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    };
    let ((x, y), (width, height)) = (area.middle(), area.size());
    let (letters, is_upright) = (text.chars().count() as f32, height > 1.5 * width);
    let (along, across) = if is_upright { (height, width) } else { (width, height) };
    let size = ((along - 0.5) / (LETTER * letters))
        .min(across * 0.8)
        .clamp(0.3, (along / 8.0).clamp(0.9, 4.0));
    let class = if size < LARGE { "" } else { r#" class="large""# };
    let turn = if is_upright { -90 } else { 0 };
    write!(
        f,
        r#"<text transform="translate({x:.2} {y:.2}) rotate({turn})" font-size="{size:.2}" dy=".35em"{class}>"#
    )?;
    write!(f, "{}</text>", encode_text(&text))
}

impl Drawing<'_> {
    fn instance(&self) -> &Instance {
        &self.all.snapshot.instances[self.index]
    }

    fn schematic(&self) -> &Schematic {
        self.all.snapshot.schematic(self.index)
    }

    /// What a net carries, if that is known.
    fn value(&self, net: usize) -> Option<String> {
        let has_values = matches!(self.all.marks, Marks::Suspects(_));
        self.instance().signals.get(&net).filter(|_| has_values).map(value)
    }

    /// All that is on the board.
    pub fn whole(&self) -> Area {
        let wires = self.schematic().saved.circuit.wires.iter().filter_map(extent);
        let bodies = self.all.bodies[self.instance().schematic].iter().copied();
        let added = self.all.added(self.index);
        bodies
            .chain(wires)
            .chain(added)
            .reduce(Area::and)
            .unwrap_or(Area::at(Point::default()))
            .grown(1.0, 1.0)
    }

    /// The whole board, or if it is vast, the part where most components are.
    pub fn overview(&self) -> Area {
        let (whole, bodies) = (self.whole(), &self.all.bodies[self.instance().schematic]);
        let median = |of: fn(&Area) -> f32| {
            let mut all: Vec<f32> = bodies.iter().map(of).collect();
            all.sort_by(f32::total_cmp);
            all.get(all.len() / 2).copied().unwrap_or_default()
        };
        let ((width, height), x, y) = (whole.size(), median(|it| it.left), median(|it| it.top));
        let near = bodies.iter().filter(|it| (it.left - x).abs().max((it.top - y).abs()) < REACH);
        near.copied().reduce(Area::and).filter(|_| width.max(height) > 2.0 * REACH).unwrap_or(whole)
    }

    pub fn svg(&self, f: &mut Formatter<'_>, view: Area) -> fmt::Result {
        write!(f, r#"<svg viewBox="{view}" data-area="{}">"#, self.whole())?;
        // The components lie on top of the wires, so that a click reaches them.
        self.wires(f)?;
        let pins = pins_by_component(self.schematic());
        let origins =
            || (0..pins.len()).map(|component| Origin { instance: self.index, component });
        origins().try_for_each(|it| self.component(f, it, &pins[it.component]))?;
        if self.all.snapshot.proposal.schematic == self.instance().schematic {
            self.proposal(f)?;
        }
        origins().try_for_each(|it| self.mark(f, it))?;
        f.write_str("</svg>\n")
    }

    fn proposal(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Proposal { wires, added, removed, .. } = &self.all.snapshot.proposal;
        for [a, b] in &wires.drawn {
            write!(f, r#"<path class="proposal" d="M{} {}L{} {}"/>"#, a.x, a.y, b.x, b.y)?;
        }
        for (component, pins) in added {
            let (area, text) = (body(component, &Vec::from_iter(pins)), caption(component));
            f.write_str(r#"<g class="added">"#)?;
            rectangle(f, "plain", area)?;
            label(f, area, &text)?;
            f.write_str("</g>")?;
        }
        for &wire in &wires.cut {
            let legs = self.schematic().saved.circuit.wires[wire].points.windows(2);
            let legs = legs.map(|ends| Area::at(ends[0]).and(Area::at(ends[1])));
            let length = |leg: &Area| (leg.size().0 + leg.size().1) as u32;
            if let Some((x, y)) = legs.max_by_key(length).map(|leg| leg.middle()) {
                cross(f, "cut", Area { left: x, top: y, right: x, bottom: y }.grown(0.4, 0.4))?;
            }
        }
        let body = |&component: &usize| self.all.body(Origin { instance: self.index, component });
        removed.iter().try_for_each(|it| cross(f, "removed", body(it)))
    }

    /// The wires that are coloured as the path.
    fn path(&self) -> FxHashSet<usize> {
        let Schematic { saved, pins, components, .. } = self.schematic();
        let signals = &self.instance().signals;
        let is_on_path = |point| signals.get(&saved.nets[&point]).is_some_and(|it| it.is_on_path);
        let wires = saved.circuit.wires.iter().enumerate();
        let wires = wires.filter_map(|(index, wire)| Some((index, wire.ends()?)));
        let mut wires: FxHashMap<_, _> = wires.filter(|(_, ends)| is_on_path(ends[0])).collect();
        if let Marks::SlowestPath(steps) = &self.all.marks {
            let is_passed = |&&Pin { component, .. }: &&Pin| {
                steps.contains_key(&Origin { instance: self.index, component })
                    || self.index > 0 && components[component].kind == ComponentKind::OUTPUT
            };
            prune(&mut wires, &pins.iter().filter(is_passed).map(|pin| pin.point).collect());
        }
        wires.into_keys().collect()
    }

    fn wires(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let saved = &self.schematic().saved;
        // The path comes last, so that it lies on top.
        let mut nets: BTreeMap<(bool, usize), Vec<&Wire>> = BTreeMap::new();
        let path = self.path();
        for (index, wire) in saved.circuit.wires.iter().enumerate() {
            if let Some(start) = wire.points.first() {
                nets.entry((path.contains(&index), saved.nets[start])).or_default().push(wire);
            }
        }
        for ((is_on_path, net), wires) in nets {
            write!(f, r#"<g class="net{}">"#, if is_on_path { " path" } else { "" })?;
            if let Some(value) = self.value(net) {
                write!(f, "<title>{value}</title>")?;
            }
            for wire in &wires {
                let points = wire.points.iter().map(|it| format!("{} {}", it.x, it.y));
                let (colour, path) = (wire.colour % COLOURS, Vec::from_iter(points).join("L"));
                write!(f, r#"<path class="c{colour}" d="M{path}"/>"#)?;
                if let Some(area) = extent(wire).filter(|_| !wire.comment.is_empty()) {
                    let ((x, y), comment) = (area.middle(), encode_text(&wire.comment));
                    write!(f, r#"<text x="{x}" y="{}">{comment}</text>"#, y - 0.6)?;
                }
            }
            // A line of no length is a dot.
            write!(f, r#"<path class="ends c{}" d=""#, wires[0].colour % COLOURS)?;
            let mut ends = wires.iter().filter_map(|wire| wire.ends()).flatten();
            ends.try_for_each(|Point { x, y }| write!(f, "M{x} {y}h0"))?;
            f.write_str("\"/></g>\n")?;
        }
        Ok(())
    }

    fn component(&self, f: &mut Formatter<'_>, origin: Origin, pins: &[&Pin]) -> fmt::Result {
        let (all, design, area) = (self.all, &self.all.snapshot.design, self.all.body(origin));
        let (component, place) = (design.component(self.id(origin)), design.place(self.id(origin)));
        let mut title = place.to_string();
        if component.kind.has_width() {
            let width = component.width.map(|it| format!(", {} wide", bits(it)));
            title += width.as_deref().unwrap_or(", of automatic width");
        }
        let pin_title = |pin: &Pin| {
            let side = if pin.is_output() { "output" } else { "input" };
            let value = self.value(pin.net).map_or(String::new(), |it| format!(": {it}"));
            format!("{side} {}{value}", Quoted(&pin.name))
        };
        for pin in pins.iter().filter(|pin| self.value(pin.net).is_some()) {
            write!(title, "\n{}", pin_title(pin))?;
        }
        let any_use = schematic_of(component, &design.schematics).map(|it| all.first[it]);
        let inside = all.inner.get(&origin).map(|&it| all.drawing_of(it)).or(any_use);
        write!(f, r#"<a id="part{}-{}" class="part""#, origin.instance, origin.component)?;
        inside.iter().try_for_each(|inside| write!(f, r##" href="#use{inside}""##))?;
        write!(f, "><title>{}</title>", encode_text(&title))?;
        rectangle(f, if inside.is_some() { "custom" } else { "plain" }, area)?;
        for pin in pins {
            let (Point { x, y }, title) = (pin.point, pin_title(pin));
            write!(
                f,
                r#"<circle cx="{x}" cy="{y}" r=".24"><title>{}</title></circle>"#,
                encode_text(&title)
            )?;
        }

        let text = match (place.label.is_empty(), component.label.is_empty()) {
            (true, _) => caption(component),
            (false, true) => short_name(&place.label).to_owned(),
            (false, false) => place.label,
        };
        label(f, area, &text)?;
        writeln!(f, "</a>")
    }

    fn id(&self, origin: Origin) -> ComponentId {
        ComponentId { schematic: self.instance().schematic, component: origin.component }
    }

    /// Rings a suspect, a custom component that holds the first, or a step of the slowest path.
    fn mark(&self, f: &mut Formatter<'_>, origin: Origin) -> fmt::Result {
        let (all, design, id) = (self.all, &self.all.snapshot.design, self.id(origin));
        let inner = || schematic_of(design.component(id), &design.schematics);
        let (class, number) = match (&all.marks, all.ranks.get(&id)) {
            (_, Some(0)) => ("suspect first", Some(1)),
            (_, Some(&rank)) => ("suspect", Some(rank as u64 + 1)),
            (Marks::SlowestPath(steps), _) if steps.contains_key(&origin) => {
                ("step", steps[&origin])
            }
            _ if inner().is_some_and(|it| all.holders[it]) => ("holder", None),
            _ => return Ok(()),
        };
        let gap = if class == "step" { 0.1 } else { 0.7 };
        let ring = all.body(origin).grown(gap, gap);
        write!(f, r#"<g class="{class}">"#)?;
        rectangle(f, "ring", ring)?;
        let (x, y) = ring.middle();
        write!(f, r#"<path class="spot" d="M{x:.2} {y:.2}h0"/>"#)?;
        if let Some(number) = number {
            write!(f, r#"<text x="{x:.2}" y="{:.2}">{number}</text>"#, ring.top - 0.25)?;
        }
        f.write_str("</g>")
    }
}
