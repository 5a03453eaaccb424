//! Says what an edit finds wrong and what it changes, and why a component is suspected.

use symphony_circuit::{Component, ComponentKind};
use symphony_instructions::number;

use super::diagnosis::{Finding, Repair, Suspect, repair};
use super::names::Names;
use super::patches;
use super::words::{bits, one_of, pin_name, size};
use crate::locate::design::Design;
use crate::locate::rank::{Clue, Reason};
use crate::repair::component::Change;
use crate::repair::edit::{Edit, Pattern};
use crate::task::Amendment;

/// The words that only a task knows.
pub trait Glossary {
    fn describe(&self, amendment: &Amendment) -> Repair;

    /// What a net of a schematic stands for, if that can be told.
    fn meaning(&self, _: &Design, _schematic: usize, _net: usize) -> Option<String> {
        None
    }
}

/// For a task that has no amendments.
impl Glossary for () {
    fn describe(&self, _: &Amendment) -> Repair {
        unreachable!("only a task's own amendments are tried")
    }
}

/// A finding whose suspects are those that its repairs blame.
pub fn finding(
    symptom: String,
    rule: String,
    design: &Design,
    edits: &[Edit],
    glossary: &dyn Glossary,
) -> Finding {
    let repairs: Vec<Repair> = edits.iter().map(|edit| describe(edit, design, glossary)).collect();
    let mut blamed = Vec::new();
    for (rank, edit) in edits.iter().enumerate() {
        blamed.extend(edit.blames(design).into_iter().enumerate().map(|(end, id)| (rank, end, id)));
    }
    blamed.sort_by_key(|&(rank, end, _)| 2 * rank + 3 * end);
    let mut suspects: Vec<Suspect> = Vec::new();
    for (rank, _, id) in blamed {
        let place = design.place(id);
        if suspects.iter().all(|known| known.place != place) {
            suspects.push(Suspect { place, reason: repairs[rank].cause.clone() });
        }
    }
    Finding { symptom, rule, repairs, suspects, ..Finding::default() }
}

pub fn suspect(clue: &Clue, design: &Design) -> Suspect {
    let it = &design.schematics[clue.id.schematic];
    let reason = match clue.reason {
        Reason::Traced => "a wrong value depends on it".to_owned(),
        Reason::OnlyInFailures => "things go wrong when it is used".to_owned(),
        Reason::Undriven { pin } => format!("nothing drives its {}", pin_name(it, &it.pins[pin])),
        Reason::Needs { pin, found, needed } => {
            let [found, needed] = [found, needed].map(|it| it.map_or("Z".to_owned(), number));
            format!(
                "its {} is {found}, where {needed} would put that right",
                pin_name(it, &it.pins[pin])
            )
        }
        Reason::Changed => "it helps to decide the wrong value".to_owned(),
    };
    Suspect { place: design.place(clue.id), reason }
}

fn describe(edit: &Edit, design: &Design, glossary: &dyn Glossary) -> Repair {
    let names = Names { design, schematic: edit.schematic().unwrap_or(0), is_short: false };
    let it = &design.schematics[names.schematic];
    match *edit {
        Edit::Component(id, change) => {
            let Repair { cause, remedy, .. } = component(design.component(id), change);
            repair(format!("{} {cause}", names.component(id.component)), remedy)
        }
        Edit::Swap { pins: [a, b], .. } => {
            let first = match it.pins[a].component == it.pins[b].component {
                true => format!("the {}", pin_name(it, &it.pins[a])),
                false => names.pin(a),
            };
            repair(
                format!("{first} and {} have each other's wires", names.pin(b)),
                "them exchanged",
            )
        }
        Edit::Rewire { ref pins, to, .. } => {
            let end = |net| it.peer(net, pins).map(|end| names.pin(end));
            let (cause, remedy) = match (end(it.pins[pins[0]].net), to.and_then(end)) {
                (Some(old), Some(new)) => {
                    (format!("is wired to {old}"), format!("it wired to {new} instead"))
                }
                (None, Some(new)) if it.has_output(pins) => {
                    (format!("does not reach {new}"), "a wire between them".into())
                }
                (None, Some(new)) => {
                    ("is not wired to any output".into(), format!("a wire from {new}"))
                }
                (old, None) => {
                    (format!("is wired to {}", old.unwrap_or_default()), "that wire removed".into())
                }
            };
            // One wire may not be all that has to be moved.
            let is_some = pins.len() > 1 && it.peer(it.pins[pins[0]].net, pins).is_some();
            let steps = Vec::from_iter(
                is_some.then(|| format!("The pins are {}", names.short().each(pins))),
            );
            Repair { steps, ..repair(format!("{} {cause}", names.pins(pins)), remedy) }
        }
        Edit::Patches(ref patches) => patches::describe(patches, names, &|net| {
            glossary.meaning(&edit.apply(design), names.schematic, net)
        }),
        Edit::Restack { ram, loads_above } => {
            let (now, then) = if loads_above { ("above", "below") } else { ("below", "above") };
            let stores = edit.blames(design)[0].component;
            let cause = format!(
                "{} lies {now} a load port of {}, whose ports act from top to bottom",
                names.component(stores),
                names.short().component(ram.component)
            );
            repair(cause, format!("the store ports {then} the load ports"))
        }
        Edit::Group { pattern, ref edits } => group(pattern, edits, names),
        Edit::Amend(ref amendment) => glossary.describe(amendment),
    }
}

fn group(pattern: Pattern, edits: &[Edit], names: Names) -> Repair {
    let (design, it) = (names.design, &names.design.schematics[names.schematic]);
    let (mut components, mut steps) = (Vec::new(), Vec::new());
    for edit in edits {
        let (component, step) = match *edit {
            Edit::Component(id, change) => {
                let Repair { cause, remedy, .. } = component(design.component(id), change);
                (
                    id.component,
                    format!("{} {cause}; with {remedy}", names.short().component(id.component)),
                )
            }
            Edit::Rewire { ref pins, to, .. } => {
                let ends =
                    to.map_or(Vec::new(), |net| it.pins_on(net, !it.pins[pins[0]].is_output()));
                let (short, pin) = (names.short(), pins[0]);
                let step = match ends.len() {
                    0 => format!("Leave {} with no wire", short.pin(pin)),
                    _ if it.pins[pin].is_output() => {
                        format!("Wire {} to {}", short.pin(pin), short.each(&ends))
                    }
                    _ => format!("Wire {} to {}", short.pin(pin), short.pin(ends[0])),
                };
                (it.pins[pins[0]].component, step)
            }
            _ => unreachable!("a group changes components or wires"),
        };
        components.extend((!components.contains(&component)).then_some(component));
        steps.push(step);
    }
    let (first, others) = (names.component(components[0]), components.len() - 1);
    let (subject, has) = if others == 0 {
        (first, "has")
    } else {
        (format!("{first} and {others} more like it"), "have")
    };
    let (fault, remedy) = match pattern {
        Pattern::Alike => {
            let Edit::Component(id, change) = edits[0] else {
                unreachable!("only changes are alike")
            };
            let Repair { cause, remedy, .. } = component(design.component(id), change);
            let first = names.component(id.component);
            let cause = format!(
                "{first} {cause}, and {others} more like it {} wrong too",
                if others == 1 { "is" } else { "are" }
            );
            return Repair { steps, ..repair(cause, format!("{remedy} and the rest likewise")) };
        }
        Pattern::Exchanged => ("two wires exchanged", "them changed back"),
        Pattern::Reversed => ("wires in reverse order", "them the other way round"),
        Pattern::Shifted => ("wires that each lie beside their pin", "them moved along"),
        Pattern::Miswired => ("wires missing or on the wrong pins", "them put right"),
    };
    Repair { steps, ..repair(format!("{subject} {has} {fault}"), remedy) }
}

fn component(old: &Component, change: Change) -> Repair {
    let set = |cause: String, new: String| repair(cause, format!("it set to {new}"));
    match change {
        Change::Width(new) => match old.width {
            Some(old) => set(format!("is {} wide", bits(old)), bits(new)),
            None => set("has an automatic width".into(), bits(new)),
        },
        Change::Value(new) if old.kind == ComponentKind::INDEXER => {
            let [old, new] = [old.setting(0), new].map(u64::cast_signed);
            set(format!("shifts by {old}"), new.to_string())
        }
        Change::Value(new) => set(format!("is {}", number(old.setting(0))), number(new)),
        Change::Replace { kind, bits: width } => repair(
            "is the wrong kind of component",
            format!("{} in its place", one_of(kind, width)),
        ),
        Change::Move { to, .. } if to != old.position => {
            repair("lies beside its wires", format!("it moved to {to}"))
        }
        Change::Move { rotation, .. } => {
            let turn =
                ["", "a quarter turn clockwise", "half a turn", "a quarter turn anticlockwise"];
            let turn = turn[usize::from(rotation.wrapping_sub(old.rotation) % 4)];
            repair("is turned away from its wires", format!("it given {turn}"))
        }
        Change::ByteOrder => {
            let order = |is_little| if is_little { "little-endian" } else { "big-endian" };
            let (old, new) = (order(old.little_endian), order(!old.little_endian));
            set(format!("has the wrong byte order: it is {old}"), new.into())
        }
        Change::Size(new) => {
            let old = if old.memory_size == 0 { 256 } else { old.memory_size.cast_unsigned() };
            set(format!("holds only {}", size(old)), size(new.into()))
        }
        Change::NoPipeline => {
            repair("is a DRAM with a pipeline, so its loads come late", "it made a fast RAM")
        }
        Change::Link { .. } => {
            repair("is not linked to main memory", "it linked to the RAM that holds the program")
        }
    }
}
