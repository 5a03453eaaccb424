//! Says what a patch finds missing or in the way, and how to build it.

use symphony_circuit::{ComponentKind as Kind, Op, Quoted};
use symphony_instructions::number;

use super::diagnosis::{Repair, repair};
use super::names::Names;
use super::words::one_of;
use crate::repair::patch::Patch;
use crate::repair::term::{Added, Term};

pub fn describe(patch: &Patch, names: Names) -> Repair {
    let (it, inputs, short) = (names.schematic(), &patch.inputs[0], names.short());
    let (removed, present) = (patch.removed(it, &names.design.schematics), it.pins[inputs[0]].net);
    let words = Words { names: short, present };
    let gone = Vec::from_iter(removed.iter().map(|&it| short.component(it))).join(", and ");
    let mut subject = names.pins(inputs);
    if let more @ 1.. = patch.inputs.len() - 1 {
        subject = format!("{}, like {more} more beside it,", subject.trim_end_matches(','));
    }
    let Term::Added(last) = &patch.term else {
        let (source, target) = (words.value(&patch.term), short.pins(inputs));
        let wired = format!("{} wired to {source}", target);
        return match removed[..] {
            [] => repair(format!("{subject} needs {source}"), "it wired to that"),
            [first] => repair(
                format!("{} does not belong", names.component(first)),
                format!("it taken out, and {wired}"),
            ),
            [first, ..] => Repair {
                steps: vec![format!("Take out {gone}"), format!("Wire {} to {source}", target)],
                ..repair(
                    format!("{} does not belong", names.component(first)),
                    "it and what goes with it taken out",
                )
            },
        };
    };

    let mut steps = Vec::new();
    words.add_steps(&patch.term, &mut steps);
    let mut steps = Vec::from_iter(steps.into_iter().map(|(_, text)| text));
    let (count, target) = (steps.len(), short.pins(inputs).trim_end_matches(',').to_owned());
    steps.push(match patch.joins {
        true => format!("Join the output of step {count} to the wire on {}", short.pin(inputs[0])),
        false => format!("Give the output of step {count} to {target}, in place of its wire"),
    });
    steps.extend((patch.inputs.len() > 1).then(|| {
        let others = Vec::from_iter(patch.inputs[1..].iter().map(|it| short.pin(it[0])));
        format!("Do likewise for {}", others.join(", and "))
    }));
    steps.extend((!removed.is_empty()).then(|| format!("Take out {gone}")));

    let cause = match (&last.inputs[..], removed.first()) {
        ([when, Term::Alone(pin)], _) if matches!(last.kind.op(), Some(Op::Switch)) => {
            format!("{} may drive its bus only when {}", names.pin(*pin), words.when(when, true))
        }
        (_, Some(&first)) => format!(
            "{} is the wrong idea: {} {}",
            names.component(first),
            short.pins(inputs),
            words.need(last)
        ),
        ([Term::Present], _) if last.kind == Kind::NOT && patch.inputs.len() == 1 => {
            return repair(
                format!("{subject} gets the opposite of what it needs"),
                "a NOT before it",
            );
        }
        _ => format!("something is missing, as {subject} {}", words.need(last)),
    };
    let added =
        if count == 1 { one_of(last.kind, last.bits) } else { format!("{count} components") };
    Repair { steps, ..repair(cause, format!("{added} added")) }
}

struct Words<'a> {
    names: Names<'a>,
    present: usize,
}

impl Words<'_> {
    /// What an input must be, if it is to get the output of this component.
    fn need(&self, added: &Added) -> String {
        let term = Term::Added(added.clone().into());
        let other = match &added.inputs[..] {
            [Term::Present, other] | [other, Term::Present] => Some(other),
            _ => None,
        };
        match (added.kind, other, &added.inputs[..]) {
            (Kind::AND | Kind::SWITCH, Some(other), _) => {
                format!("must be 0 when {}", self.when(other, false))
            }
            (Kind::OR, Some(other), _) => format!("must be 1 when {}", self.when(other, true)),
            (Kind::XOR, Some(other), _) => {
                format!("must be inverted when {}", self.when(other, true))
            }
            (Kind::SWITCH, _, [when, value]) | (Kind::MUX, _, [when, Term::Present, value]) => {
                format!("must be {} when {}", self.value(value), self.when(when, true))
            }
            _ if is_bit(added) => format!("must be 1 just when {}", self.when(&term, true)),
            _ => format!("must be {}", self.value(&term)),
        }
    }

    /// The clause for a bit being 1, or else 0.
    fn when(&self, term: &Term, is_on: bool) -> String {
        let plain = || format!("{} is {}", self.value(term), u8::from(is_on));
        let Term::Added(added) = term else { return plain() };
        let is = |holds: bool| if holds { "is" } else { "is not" };
        match (added.kind, &added.inputs[..]) {
            (Kind::NOT, [input]) => self.when(input, !is_on),
            (kind @ (Kind::AND | Kind::NAND | Kind::OR | Kind::NOR), inputs) => {
                let are_on = is_on == matches!(kind, Kind::AND | Kind::OR);
                let join =
                    if are_on == matches!(kind, Kind::AND | Kind::NAND) { " and " } else { " or " };
                let clauses = inputs.iter().map(|it| self.when(it, are_on));
                let other = if join == " and " { " or " } else { " and " };
                let is_mixed = |it: &Term, text: &str| it.price() > 0 && text.contains(other);
                let clauses = inputs
                    .iter()
                    .zip(clauses)
                    .map(|(it, text)| if is_mixed(it, &text) { format!("({text})") } else { text });
                Vec::from_iter(clauses).join(join)
            }
            (kind @ (Kind::EQUAL | Kind::XNOR | Kind::XOR), [a, b]) => {
                format!("{} {} {}", self.value(a), is(is_on == (kind != Kind::XOR)), self.value(b))
            }
            (Kind::LESS_UNSIGNED, [zero, word]) if *zero == Term::constant(added.bits, 0) => {
                format!("{} {} 0", self.value(word), is(!is_on))
            }
            (Kind::LESS_UNSIGNED | Kind::LESS_SIGNED, [a, b]) => {
                format!("{} {} less than {}", self.value(a), is(is_on), self.value(b))
            }
            _ => plain(),
        }
    }

    fn value(&self, term: &Term) -> String {
        let added = match *term {
            Term::Present | Term::Open => return self.names.net(self.present),
            Term::Net(net) => return self.names.net(net),
            Term::Alone(pin) => return self.names.pin(pin),
            Term::Added(ref added) => added,
        };
        let inputs = Vec::from_iter(added.inputs.iter().map(|it| self.value(it)));
        let lowest = added.setting.cast_signed();
        match added.kind.op() {
            Some(Op::Constant(own)) => number(own | added.setting),
            Some(Op::Index(_)) if lowest < 0 => {
                format!("{}, shifted left by {}", inputs[0], -lowest)
            }
            Some(Op::Index(_)) if added.bits == 1 => format!("bit {lowest} of {}", inputs[0]),
            Some(Op::Index(_)) => {
                format!("bits {}-{lowest} of {}", lowest + i64::from(added.bits) - 1, inputs[0])
            }
            Some(Op::Delay(_)) => format!("{} of the tick before", inputs[0]),
            Some(Op::Register(_)) => format!(
                "{}, kept from the last tick in which {}",
                inputs[1],
                self.when(&added.inputs[0], true)
            ),
            _ => format!("the {} of {}", added.kind, inputs.join(" and ")),
        }
    }

    /// Adds a step for each component of a term, and says where its value then is.
    fn add_steps<'t>(&self, term: &'t Term, steps: &mut Vec<(&'t Term, String)>) -> String {
        let Term::Added(added) = term else {
            let alone = if matches!(term, Term::Alone(_)) { ", taken off its wire" } else { "" };
            return format!("{}{alone}", self.value(term));
        };
        if !steps.iter().any(|(known, _)| *known == term) {
            let mut text = format!("Add {}", one_of(added.kind, added.bits));
            match added.kind {
                Kind::CONSTANT => text += &format!(", set to {}", number(added.setting)),
                Kind::INDEXER => {
                    text += &format!(" that shifts by {}", added.setting.cast_signed())
                }
                _ => {}
            }
            for (n, (pin, input)) in added.kind.inputs().iter().zip(&added.inputs).enumerate() {
                let source = self.add_steps(input, steps);
                text += &format!(
                    "{} {} from {source}",
                    if n == 0 { ", with" } else { ", and" },
                    Quoted(pin.name)
                );
            }
            steps.push((term, text));
        }
        format!("step {}", 1 + steps.iter().position(|(known, _)| *known == term).unwrap_or(0))
    }
}

fn is_bit(added: &Added) -> bool {
    added.kind.outputs()[0].width == symphony_circuit::PinWidth::Bits(1)
}
