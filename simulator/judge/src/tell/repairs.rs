//! Says what an edit finds wrong and what it changes, and why a component is suspected.

use symphony_circuit::{Component, ComponentKind};
use symphony_instructions::number;

use super::diagnosis::{Finding, Repair, Suspect};
use super::words::{pin_name, size};
use crate::locate::design::{ComponentId, Design};
use crate::locate::rank::{Clue, Reason};
use crate::repair::{component::Change, edit::Edit};
use crate::task::Amendment;

/// What a task's amendments change, and which can thus put them in words.
pub trait Amendable {
    fn describe(&self, amendment: &Amendment) -> Repair;
}

/// For a task that has no amendments.
impl Amendable for () {
    fn describe(&self, _: &Amendment) -> Repair {
        unreachable!("only a task's own amendments are tried")
    }
}

fn bits(count: impl Into<i64>) -> String {
    match count.into() {
        1 => "1 bit".to_owned(),
        count => format!("{count} bits"),
    }
}

/// A finding whose suspects are those that its repairs blame.
pub fn finding(
    symptom: String,
    rule: String,
    design: &Design,
    edits: &[Edit],
    amendable: &dyn Amendable,
) -> Finding {
    let repairs: Vec<Repair> = edits.iter().map(|edit| describe(edit, design, amendable)).collect();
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
        Reason::Changed => "it helps to decide the wrong value".to_owned(),
    };
    Suspect { place: design.place(clue.id), reason }
}

pub fn repair(cause: impl Into<String>, remedy: impl Into<String>) -> Repair {
    Repair { cause: cause.into(), remedy: remedy.into() }
}

fn describe(edit: &Edit, design: &Design, amendable: &dyn Amendable) -> Repair {
    let name = |schematic: usize, pin: usize| {
        let it = &design.schematics[schematic];
        let place = design.place(ComponentId { schematic, component: it.pins[pin].component });
        format!("the {} of {place}", pin_name(it, &it.pins[pin]))
    };
    match *edit {
        Edit::Component(id, change) => {
            let Repair { cause, remedy } = component(design.component(id), change);
            repair(format!("{} {cause}", design.place(id)), remedy)
        }
        Edit::Swap { schematic, pins: [a, b] } => {
            let (it, second) = (&design.schematics[schematic], name(schematic, b));
            let first = match it.pins[a].component == it.pins[b].component {
                true => format!("the {}", pin_name(it, &it.pins[a])),
                false => name(schematic, a),
            };
            repair(format!("{first} and {second} have each other's wires"), "them exchanged")
        }
        Edit::Invert { schematic, pin } => {
            let input = name(schematic, pin);
            repair(format!("{input} gets the opposite of what it needs"), "a NOT before it")
        }
        Edit::Rewire { schematic, ref pins, to } => {
            let (it, first) = (&design.schematics[schematic], name(schematic, pins[0]));
            let end = |net| it.peer(net, pins).map(|end| name(schematic, end));
            let subject = match pins.len() - 1 {
                0 => first,
                1 => format!("{first}, with one more pin on its wire,"),
                more => format!("{first}, with {more} more pins on its wire,"),
            };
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
            repair(format!("{subject} {cause}"), remedy)
        }
        Edit::Amend(ref amendment) => amendable.describe(amendment),
    }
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
        Change::Replace { kind, bits: width } => {
            let of = if kind.has_width() { format!(" of {}", bits(width)) } else { String::new() };
            let a = if kind.name().starts_with(['A', 'E', 'I', 'O', 'X']) { "an" } else { "a" };
            repair("is the wrong kind of component", format!("{a} {kind}{of} in its place"))
        }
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
