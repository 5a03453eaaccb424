//! Says how a part goes wrong, and what its verdict rests on.

use rustc_hash::FxHashSet;
use symphony_circuit::{ComponentKind, Error, Netlist, Origin, Quoted};
use symphony_files::number::counted;

use super::defects;
use super::diagnosis::{Finding, Suspect};
use super::explain::{Explain, Explanation};
use super::rules;
use super::table::{Row, Table};
use crate::task::part::port::{Edge, Joint, Port, Side};
use crate::task::part::spec::{Script, Spec};
use crate::task::part::{Outputs, Part, Probe, Symptom, Ticks};
use crate::task::{Case, Run};

/// The most rows of a truth table, and the most bits of input among which to look for them.
const ROWS: usize = 32;
const TABLE_BITS: u32 = 8;
/// The most ticks that are shown.
const TICKS: usize = 16;
/// The most components of a loop that are named.
const LOOP_PLACES: usize = 6;

fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    match (items.pop(), items.is_empty()) {
        (None, _) => "none".to_owned(),
        (Some(last), true) => last,
        (Some(last), false) => format!("{} and {last}", items.join(", ")),
    }
}

/// Such as "131,072 ticks".
fn value(value: Option<u64>) -> String {
    match value {
        None => "Z".to_owned(),
        Some(small @ ..=0xFFFF) => small.to_string(),
        Some(large) => format!("{large:#X}"),
    }
}

/// Whether its pins are shown one by one, and not as a number.
fn is_by_pin(port: &Port) -> bool {
    let is_count =
        port.locked.as_ref().is_some_and(|it| it.kind == ComponentKind::LEVEL_COUNT_OUTPUT);
    port.is_split && !is_count
}

/// The name and the value of each input, or of each of its pins.
fn named_inputs(spec: &Spec, inputs: &[u64]) -> Vec<(String, String)> {
    let named = spec.inputs.iter().zip(inputs).flat_map(|(port, &all)| {
        let pins = if is_by_pin(port) { port.width } else { port.width.min(1) };
        (0..pins).map(move |pin| match is_by_pin(port) {
            true => (format!("{} {pin}", port.label), value(Some((all >> pin) & 1))),
            false => (port.label.clone(), value(Some(all))),
        })
    });
    named.collect()
}

fn output_cell(port: &Port, found: Option<u64>) -> String {
    match found.filter(|_| is_by_pin(port)) {
        Some(all) => {
            Vec::from_iter((0..port.width).map(|pin| value(Some((all >> pin) & 1)))).join(" ")
        }
        None => value(found),
    }
}

fn wrong_output(port: &Port, found: Option<u64>, right: Option<u64>) -> String {
    match found.zip(right).filter(|_| is_by_pin(port)) {
        Some((found, right)) => {
            let pin = (found ^ right).trailing_zeros();
            format!(
                "{} {pin} is {}; it should be {}",
                port.label,
                (found >> pin) & 1,
                (right >> pin) & 1
            )
        }
        None => format!("{} is {}; it should be {}", port.label, value(found), value(right)),
    }
}

impl Explain for Part {
    fn explain(&self, Run { subject, case, failure, .. }: &Run<Self>) -> Explanation {
        let (netlist, failure) = (&subject.netlist, failure.as_ref().expect("the run fails"));
        let wrong = match &failure.symptom {
            &Symptom::Output { port, found, right } => {
                wrong_output(&self.spec.outputs[port], found, right)
            }
            Symptom::Short(short) => {
                let drivers = short.drivers.iter().map(|&(driver, driven)| {
                    let place = netlist.place(netlist.parts()[driver.part].origin);
                    format!("{place} drives {}", value(Some(driven)))
                });
                format!("there is a short circuit: {}", Vec::from_iter(drivers).join(", and "))
            }
        };
        let (tick, is_sequence) = (failure.tick, self.has_memory || case.ticks() > 1);
        let inputs = named_inputs(&self.spec, &case.inputs[tick]);
        let given = list(inputs.iter().map(|(name, value)| format!("{name} = {value}")));
        let (symptom, caption) = match (is_sequence, inputs.is_empty()) {
            (true, true) => (format!("In tick {tick}, {wrong}."), format!("tick {tick}")),
            (true, false) => {
                (format!("In tick {tick}, with {given}, {wrong}."), format!("tick {tick}"))
            }
            (false, true) => (format!("In every tick, {wrong}."), "any tick".to_owned()),
            (false, false) => (format!("For {given}, {wrong}."), given),
        };
        let table = match is_sequence {
            true => Some(self.tick_table(netlist, case, tick)),
            false => self.truth_table(netlist),
        };
        let rule = match (&failure.symptom, self.spec.rule) {
            (Symptom::Short(_), _) => rules::SHORT,
            (_, Some(level)) => rules::of_part(level.id),
            (_, None) => rules::LIKE,
        };
        Explanation {
            symptom,
            rule: rule.to_owned(),
            table,
            tick,
            caption,
            ..Explanation::default()
        }
    }
}

impl Part {
    /// Every input that the part may be given, if they are few.
    fn few_inputs(&self) -> Option<Vec<Vec<u64>>> {
        let is_few = !self.has_memory && self.spec.input_bits() <= TABLE_BITS;
        let mut all = is_few.then(|| self.spec.first(Script::Every, u64::MAX))?;
        let mut seen = FxHashSet::default();
        all.retain(|inputs| seen.insert(inputs.clone()));
        (2..=ROWS).contains(&all.len()).then_some(all)
    }

    pub(crate) fn truth_table(&self, netlist: &Netlist) -> Option<Table> {
        Some(self.table("Your truth table", netlist, &self.case(self.few_inputs()?), 0))
    }

    fn tick_table(&self, netlist: &Netlist, case: &Ticks, last: usize) -> Table {
        let (case, first) =
            (self.case(case.inputs[..=last].to_vec()), (last + 1).saturating_sub(TICKS));
        let title = if first == 0 { "Tick by tick, from a reset" } else { "The last ticks" };
        let mut table = self.table(title, netlist, &case, first);
        table.headings.insert(0, "Tick".to_owned());
        (first..)
            .zip(&mut table.rows)
            .for_each(|(tick, row)| row.cells.insert(0, tick.to_string()));
        table
    }

    fn table(&self, title: &str, netlist: &Netlist, case: &Ticks, first: usize) -> Table {
        let ports = || self.judged_ports().map(|index| (index, &self.spec.outputs[index]));
        let heading = |(_, port): (usize, &Port)| match is_by_pin(port) {
            true => format!("{} 0-{}", port.label, port.width - 1),
            false => port.label.clone(),
        };
        let inputs = named_inputs(&self.spec, &case.inputs[0]).into_iter().map(|(name, _)| name);
        let row = |(tick, found): (usize, Outputs)| {
            let inputs =
                named_inputs(&self.spec, &case.inputs[tick]).into_iter().map(|(_, value)| value);
            let cell = |(index, port)| {
                found.as_ref().map_or("-".to_owned(), |it| output_cell(port, it[index]))
            };
            let correction = match (&found, &case.right[tick]) {
                (_, None) => String::new(),
                (None, _) => "short circuit".to_owned(),
                (Some(found), Some(right)) => {
                    let wrong =
                        ports().filter(|&(index, port)| !port.accepts(found[index], right[index]));
                    let should = |(index, port): (usize, &Port)| {
                        format!("{} should be {}", port.label, output_cell(port, right[index]))
                    };
                    Vec::from_iter(wrong.map(should)).join(", ")
                }
            };
            Row { cells: inputs.chain(ports().map(cell)).collect(), correction }
        };
        let rows = self.results(netlist, &case.inputs).into_iter().enumerate().skip(first).map(row);
        Table {
            title: title.to_owned(),
            headings: inputs.chain(ports().map(heading)).collect(),
            rows: rows.collect(),
        }
    }

    /// What a script tries, such as "the game's 256 ticks".
    pub(crate) fn tried(&self, script: Script) -> String {
        let ticks = self.spec.ticks(script);
        match (script, self.spec.rule) {
            (Script::Game, _) => format!("the game's {}", counted(ticks, "tick")),
            (Script::Every, Some(_)) => "every input that the level allows".to_owned(),
            (Script::Every, None) => format!("every input, {} in all", counted(ticks, "case")),
            (Script::Random, _) => {
                format!("{} of corner cases and random inputs", counted(ticks, "tick"))
            }
        }
    }

    /// What loses the level, whatever the outputs are.
    pub(crate) fn broken_rule(&self, netlist: &Netlist) -> Option<Finding> {
        if let Probe::Unlinked(component) = self.probe {
            let place = netlist.place(Origin { instance: 0, component });
            let symptom = format!(
                "The level reads {place}, which is linked to no memory. Link it to the register that holds the count."
            );
            let suspects = vec![Suspect { place, reason: "it is linked to no memory".to_owned() }];
            let rule = "The level's probe must be linked to what holds the count.".to_owned();
            return Some(Finding { symptom, rule, suspects, ..Finding::default() });
        }
        let (used, most) = (self.components, self.most_components()?);
        let symptom =
            format!("The circuit has {used} components; the level allows at most {most}.");
        let rule = format!("The level allows at most {most} components.");
        (used > most).then(|| Finding { symptom, rule, ..Finding::default() })
    }

    /// Which of the level's pins no wire reaches, if that is so of several, or of the only one.
    pub(crate) fn missed_pins(&self, netlist: &Netlist) -> Option<String> {
        let main = &netlist.instances()[0];
        let ends = Vec::from_iter(main.circuit.wires.iter().filter_map(|it| it.ends()).flatten());
        let is_missed = |edge: &&Edge| {
            let it = &main.circuit.components[edge.component];
            it.kind.pins().all(|pin| !ends.contains(&it.pin_position(pin.offset)))
        };
        let missed = Vec::from_iter(self.edges.iter().flatten().filter(is_missed).map(name));
        (!ends.is_empty()
            && (missed.len() > 1 || missed.len() == self.edges.iter().flatten().count()))
        .then(|| {
            format!(
                "No wire ends at {}. If the circuit comes from an older game, the level's pins may \
                 have moved since.",
                list(missed)
            )
        })
    }

    /// How the circuit was fitted to the check.
    pub(crate) fn notes(&self) -> Vec<String> {
        let (mut notes, mut guesses) = (Vec::new(), Vec::new());
        if self.spec.is_scaled {
            notes.push(format!(
                "It was judged at its own width of {} bits, on inputs of ours.",
                self.spec.width
            ));
        }
        let sides = [(&self.spec.inputs, "was kept at 0"), (&self.spec.outputs, "was not checked")];
        for (((ports, fate), matched), edges) in
            sides.into_iter().zip(&self.matched).zip(&self.edges)
        {
            let edge = |component| {
                edges.iter().find(|it| it.component == component).expect("it was matched")
            };
            let mut guessed: Vec<&Joint> = matched.guessed.iter().collect();
            guessed.dedup_by_key(|it| (it.component, it.port));
            for same in guessed.chunk_by(|a, b| a.component == b.component) {
                let labels = list(same.iter().map(|it| ports[it.port].label.clone()));
                guesses.push(format!("{} for {labels}", name(edge(same[0].component))));
            }
            notes.extend(
                matched
                    .missing
                    .iter()
                    .map(|&it| format!("It has no pin for {}, which {fate}.", ports[it].label)),
            );
            notes.extend(
                matched
                    .spare
                    .iter()
                    .map(|&it| format!("There is no use for {}, which {fate}.", name(edge(it)))),
            );
        }
        if !guesses.is_empty() {
            let why = match self.spec.rule.is_some() && !self.is_component() {
                true => "The save has the pins of an older game",
                false => "Not every label matches",
            };
            let how = if self.was_ambiguous { "fit best" } else { "stand" };
            notes.push(format!("{why}, and these {how}: {}.", guesses.join("; ")));
        }
        if self.probe == Probe::OnRam {
            notes.push("The level's probe is linked to a RAM, and was not checked.".to_owned());
        }
        notes
    }
}

fn name(Edge { place, .. }: &Edge) -> String {
    match &*place.label {
        "" => format!("the {} at {}", place.kind, place.position),
        label => Quoted(label).to_string(),
    }
}

/// Why a circuit is not judged, if its pins cannot be matched.
pub fn other_pins(spec: &Spec, netlist: &Netlist) -> String {
    let edges = [Side::Inputs, Side::Outputs].map(|side| Edge::all(netlist, side));
    let sized = |name: String, bits: u8| format!("{name} ({})", counted(bits.into(), "bit"));
    let has = |edges: &[Edge]| list(edges.iter().map(|it| sized(name(it), it.width())));
    let inputs = spec.inputs.iter().filter(|it| it.width > 0);
    let inputs = list(inputs.map(|it| sized(it.label.clone(), it.width)));
    let outputs = list(spec.outputs.iter().filter(|it| !it.is_probe()).map(|it| it.label.clone()));
    let advice = match edges.iter().flatten().all(Edge::is_custom) || spec.rule.is_none() {
        true => "Give its pins those labels",
        false => "If it was saved by an older game, open it in today's and wire the new pins",
    };
    format!(
        "its pins do not clearly match. Its inputs: {}. Its outputs: {}. The inputs wanted: {inputs}. The outputs wanted: {outputs}. {advice}",
        has(&edges[0]),
        has(&edges[1])
    )
}

pub fn looped(error: &Error) -> String {
    let places = list(error.places.iter().take(LOOP_PLACES).map(ToString::to_string));
    format!("{} The loop runs through {places}.", defects::unbroken_loop(error).symptom)
}

/// For a circuit that passes the game's check, and fails ours with this symptom.
pub fn lucky(symptom: &str) -> String {
    format!("The game's check does not show it, but the circuit is not always right. {symptom}")
}

pub const STILL_WINS: &str =
    "The game's check does not show this, so the circuit wins the level all the same.";

pub const OTHER_SHORTS: &str =
    "The other circuit has a short circuit for some inputs, and there anything will do.";

pub const Z_DIFFERS: &str = "One of the two circuits leaves an output at Z where the other gives 0. \
    A component that reads it cannot tell, but on a shared wire it matters.";
