//! A circuit's scores beside those that the game recorded, in words and drawn.

use std::fmt::{self, Display, Formatter};

use html_escape::encode_text;
use rustc_hash::{FxHashMap, FxHashSet};
use symphony_circuit::{ComponentPlace, Netlist, Origin, Quoted};
use symphony_session::front::Saved;

use super::draw::{Drawings, Marks};
use super::shape::short_name;
use super::snapshot::{Instance, Signal, Snapshot};
use super::viewer::{Viewer, link, list_suspects};
use crate::locate::design::Design;
use crate::score::{Cost, LevelResults, Scores};

/// What can be said of any circuit without running it. Its `Display` is the text for a player.
pub struct Scorecard<'a> {
    saved: &'a Saved,
    scored: Result<Scored, Refusal>,
}

struct Scored {
    netlist: Netlist,
    scores: Scores,
}

/// Why a circuit cannot be run.
struct Refusal {
    message: String,
    places: Vec<ComponentPlace>,
}

impl<'a> Scorecard<'a> {
    /// Scores a circuit, or finds why it cannot be scored.
    pub fn new(saved: &'a Saved, results: &LevelResults) -> Self {
        let scored = Netlist::for_scores(&saved.circuit, &saved.foundry).map_err(|error| {
            // This message has the advice on a missing component.
            let message =
                saved.netlist().err().map_or_else(|| error.to_string(), |it| it.to_string());
            Refusal { message, places: error.places }
        });
        let scored =
            scored.map(|netlist| Scored { scores: Scores::new(&netlist, results), netlist });
        Scorecard { saved, scored }
    }

    /// A self-contained page that draws the circuit.
    pub fn html(&self) -> String {
        let mut snapshot = Snapshot::new(&Design::new(&self.saved.circuit, &self.saved.foundry));
        let marks = match &self.scored {
            Ok(scored) => scored.mark_path(&mut snapshot),
            Err(refusal) => Marks::suspects(&snapshot.design, &refusal.places),
        };
        let all = &Drawings::new(&snapshot, marks);
        let text = &fmt::from_fn(|f| self.text(f, all));
        Viewer { title: &self.saved.name, text, all }.to_string()
    }

    /// The scores in the save's header, which has none until the game has worked them out.
    fn recorded(&self) -> Option<Cost> {
        let header = &self.saved.circuit.header;
        let (gates, delay) =
            (header.gate_score.try_into().ok()?, header.delay_score.try_into().ok()?);
        Some(Cost { gates, delay }).filter(|&it| it != Cost::default())
    }

    /// A headline, and what explains it.
    fn sentences(&self) -> Vec<String> {
        let recorded = match self.recorded() {
            Some(recorded) => format!("The game recorded {recorded}."),
            None => "The game has recorded no scores.".to_owned(),
        };
        let Scores { total, ram_gates, uses_results, .. } = match &self.scored {
            Ok(scored) => &scored.scores,
            Err(Refusal { message, .. }) => {
                let none = "There is no estimate and no slowest path, as we";
                return vec![recorded, format!("{none} {message}")];
            }
        };
        let others = total.gates - ram_gates;
        let rams = match ram_gates {
            0 => String::new(),
            _ => format!(" Without the RAMs and their ports, the gate score is {others}."),
        };
        if self.recorded() == Some(*total) {
            return vec![recorded, format!("Our own count is the same.{rams}")];
        }
        let basis = match uses_results {
            true => "It uses your results in levels.txt as they are now.",
            false => {
                "It uses each component's base cost; in the game, most cost what you scored in \
                 the level that unlocked them."
            }
        };
        vec![recorded, format!("Our estimate is {total}.{rams}"), basis.to_owned()]
    }

    fn path_title(&self, scores: &Scores) -> &'static str {
        match self.recorded().is_some_and(|it| it.delay == scores.total.delay) {
            true => "The slowest path",
            false => "The slowest path, by our estimate",
        }
    }

    fn text(&self, f: &mut Formatter<'_>, all: &Drawings) -> fmt::Result {
        write!(f, "<article{}>", if self.scored.is_ok() { " class=pass" } else { "" })?;
        for (index, sentence) in self.sentences().iter().enumerate() {
            let tag = if index == 0 { "h2" } else { "p" };
            writeln!(f, "<{tag}>{}</{tag}>", encode_text(sentence).replace('\n', "<br>"))?;
        }
        f.write_str("</article>")?;
        let Ok(scored @ Scored { netlist, scores }) = &self.scored else {
            return list_suspects(f, all, "The components concerned", |_| true);
        };
        if scores.slowest_path.is_empty() {
            return Ok(());
        }
        write!(f, "<h3 class=legend><b class=key-path>{}</b></h3>", self.path_title(scores))?;
        f.write_str("<table><tr><th>Adds<th>Total<th>Component\n")?;
        for row in scored.rows() {
            let link = link(all, row.origin, &step_name(netlist, row.origin));
            writeln!(f, "<tr><td>{}<td>{}<td>{link}", row.delay, row.arrival)?;
        }
        f.write_str("</table>")
    }
}

/// A step of the slowest path that is listed.
struct Row {
    origin: Origin,
    delay: u64,
    arrival: u64,
}

/// Such as `Add at (12, -4), in the "ALU" at (60, 2)`.
fn step_name(netlist: &Netlist, origin: Origin) -> String {
    let ComponentPlace { kind, label, position, circuit, .. } = netlist.place(origin);
    let label = if label.is_empty() { label } else { format!(" {}", Quoted(&label)) };
    let inside = circuit.zip(netlist.enclosing(origin).next()).map(|(name, custom)| {
        format!(", in the {} at {}", Quoted(short_name(&name)), netlist.component(custom).position)
    });
    format!("{kind}{label} at {position}{}", inside.unwrap_or_default())
}

impl Scored {
    /// The slowest path's two ends, and what adds to its delay.
    fn rows(&self) -> impl Iterator<Item = Row> {
        let path = &self.scores.slowest_path;
        let listed = path
            .iter()
            .enumerate()
            .filter(|&(index, step)| step.delay > 0 || index == 0 || index + 1 == path.len());
        listed.map(|(_, step)| Row {
            origin: self.netlist.parts()[step.part].origin,
            delay: step.delay,
            arrival: step.arrival,
        })
    }

    /// Gives a snapshot the netlist's instances, with the slowest path on their wires.
    fn mark_path(&self, snapshot: &mut Snapshot) -> Marks {
        let Scored { netlist, scores } = self;
        let nets: FxHashSet<usize> = scores.slowest_path.iter().filter_map(|it| it.net).collect();
        let mut arrivals = FxHashMap::default();
        for step in &scores.slowest_path {
            let origin = netlist.parts()[step.part].origin;
            arrivals.insert(origin, Some(step.arrival).filter(|_| step.delay > 0));
            arrivals.extend(netlist.enclosing(origin).map(|custom| (custom, None)));
        }
        let passed: FxHashSet<usize> = arrivals.keys().map(|it| it.instance).collect();

        let design = &snapshot.design;
        let instances = netlist.instances().iter().zip(design.instances(netlist)).enumerate();
        let instances = instances.map(|(index, (instance, schematic))| {
            let wires = instance.circuit.wires.iter().zip(&instance.wire_nets);
            let wires = wires.filter(|(_, net)| passed.contains(&index) && nets.contains(net));
            let own = &design.schematics[schematic].saved.nets;
            let on_path = Signal { is_on_path: true, ..Signal::default() };
            let signals = wires.filter_map(|(wire, _)| Some((own[wire.points.first()?], on_path)));
            Instance { schematic, parent: instance.parent, signals: signals.collect() }
        });
        snapshot.instances = instances.collect();
        Marks::SlowestPath(arrivals)
    }
}

impl Display for Cost {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a gate score of {} and a delay score of {}", self.gates, self.delay)
    }
}

impl Display for Scorecard<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.sentences().iter().try_for_each(|sentence| writeln!(f, "{sentence}"))?;
        let Some(scored) = self.scored.as_ref().ok().filter(|it| it.scores.total.delay > 0) else {
            return Ok(());
        };
        writeln!(f, "\n{}:\n  Adds  Total  Component", self.path_title(&scored.scores))?;
        scored.rows().try_for_each(|Row { origin, delay, arrival }| {
            writeln!(f, "{delay:6} {arrival:6}  {}", step_name(&scored.netlist, origin))
        })
    }
}
