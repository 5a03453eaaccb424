//! Says what a patch finds missing or in the way, and how to build it.

use symphony_circuit::{ComponentKind as Kind, Op, Quoted};
use symphony_instructions::number;

use super::diagnosis::{Repair, repair};
use super::names::Names;
use super::words::{listed, one_of};
use crate::repair::patch::{self, Patch};
use crate::repair::term::{Added, Term};

/// Says what a net stands for, if that can be told.
type Meaning<'a> = &'a dyn Fn(usize) -> Option<String>;

pub fn describe(patches: &[Patch], names: Names, meaning: Meaning) -> Repair {
    let (Patch { inputs, term, joins, .. }, short) = (&patches[0], names.short());
    let (words, removed) = (Words::new(&patches[0], short), patch::removed(patches, names.design));
    let mut built = Vec::new();
    let source = words.add_steps(term, &mut built);
    let (count, mut steps) = (built.len(), Vec::from_iter(built.into_iter().map(|(_, text)| text)));
    let is_bare = names.schematic().pins_on(words.present, true).is_empty();
    steps.push(match joins {
        true => format!("Join {source} to the wire on {}", short.pin(inputs[0])),
        false if is_bare => format!("Wire {} to {source}", short.each(inputs)),
        false => format!("Wire {} to {source}, in place of the old wire", short.each(inputs)),
    });
    for other in &patches[1..] {
        let need = Words::new(other, short).need(&other.term);
        steps.push(format!("Do likewise for {}, which {need}", short.each(&other.inputs)));
    }
    if !removed.is_empty() {
        steps.push(format!("Take out {}", listed(removed.iter().map(|&it| short.component(it)))));
    }

    let words = Words { meaning, ..words };
    let (subject, need) = (names.pins(inputs), words.need(term));
    let Term::Added(last) = term else {
        let cause = removed.first().map(|&it| format!("{} does not belong", names.component(it)));
        let remedy = if cause.is_some() { "it taken out" } else { "it wired to that" };
        return Repair { steps, ..repair(cause.unwrap_or(format!("{subject} {need}")), remedy) };
    };
    let cause = match (&last.inputs[..], removed.first()) {
        ([when, Term::Alone(pin)], _) if last.kind.op() == Some(Op::Switch) => {
            format!("{} may drive its bus only when {}", names.pin(*pin), words.when(when, true))
        }
        (_, Some(&first)) => {
            format!("{} cannot do the job: {} {need}", names.component(first), short.pins(inputs))
        }
        ([Term::Present], _) if last.kind == Kind::NOT && patches.len() == 1 => {
            return repair(
                format!("{subject} gets the opposite of what it needs"),
                "a NOT before it",
            );
        }
        ([], _) if last.kind == Kind::ON => {
            return repair(format!("{subject} {need}"), "an On wired to it");
        }
        _ => format!("{subject} {need}"),
    };
    let added =
        if count == 1 { one_of(last.kind, last.bits) } else { format!("{count} components") };
    let places = if patches.len() > 1 {
        format!(" in each of {} places", patches.len())
    } else {
        String::new()
    };
    Repair { steps, ..repair(cause, format!("{added} added{places}")) }
}

struct Words<'a> {
    names: Names<'a>,
    present: usize,
    meaning: Meaning<'a>,
}

impl<'a> Words<'a> {
    fn new(patch: &Patch, names: Names<'a>) -> Self {
        Words { names, present: names.schematic().pins[patch.inputs[0]].net, meaning: &|_| None }
    }

    /// What an input must be, if it is to get this.
    fn need(&self, term: &Term) -> String {
        let Term::Added(added) = term else { return format!("must be {}", self.value(term)) };
        let other = match &added.inputs[..] {
            [Term::Present, other] | [other, Term::Present] => Some(other),
            _ => None,
        };
        match (added.kind, other, &added.inputs[..]) {
            (Kind::SWITCH, Some(other), _) => {
                format!("must be switched off when {}", self.when(other, false))
            }
            (Kind::ON, ..) => "must be 1".to_owned(),
            (Kind::NOT, _, [Term::Present]) => "must be inverted".to_owned(),
            (Kind::NOR, _, [a, b]) if [a, b].contains(&&Term::Present.opposite()) => format!(
                "must be 0 when {}",
                self.when(if a.contains(&Term::Present) { b } else { a }, true)
            ),
            (Kind::AND, Some(other), _) => {
                format!("must be 0 when {}", self.when(other, false))
            }
            (Kind::OR, Some(other), _) => format!("must be 1 when {}", self.when(other, true)),
            (Kind::XOR, Some(other), _) => {
                format!("must be inverted when {}", self.when(other, true))
            }
            (Kind::SWITCH, _, [when, value]) | (Kind::MUX, _, [when, Term::Present, value]) => {
                format!("must be {} when {}", self.value(value), self.when(when, true))
            }
            _ if is_bit(added) => format!("must be 1 just when {}", self.when(term, true)),
            _ => format!("must be {}", self.value(term)),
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
            Term::Net(net) => {
                let meaning = (self.meaning)(net).map(|it| format!(" ({it})"));
                return self.names.net(net) + &meaning.unwrap_or_default();
            }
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
        let step = 1 + steps.iter().position(|(known, _)| *known == term).unwrap_or(0);
        format!("the {} of step {step}", added.kind)
    }
}

fn is_bit(added: &Added) -> bool {
    added.kind.outputs()[0].width == symphony_circuit::PinWidth::Bits(1)
}
