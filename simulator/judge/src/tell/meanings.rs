//! Says what a net of a Symphony stands for, by the values that it carries.

use std::collections::{BTreeMap, BTreeSet};

use symphony_machine::Operation;

use super::words::listed;
use crate::check::Checker;
use crate::locate::{design::Design, site::Flat};
use crate::task::symphony::{Symphony, program::Tick};
use crate::task::{Case, Run, Task};

/// The ticks that make a program too long to be run for this.
const LONG: usize = 8;
/// A word must have had so many values, and a bit be 1 for at most so many instructions.
const VALUES: usize = 4;
const INSTRUCTIONS: usize = 3;

/// What a right CPU has in a tick.
type Of<T> = fn(&Tick) -> T;

const WORDS: [(&str, Of<Option<u32>>); 5] = [
    ("the destination register", |it| it.result.map(|_| it.step.instruction.d().index() as u32)),
    ("operand A", |it| it.form().operation().reads_a().then_some(it.a)),
    ("operand B", |it| it.form().operation().reads_b().then_some(it.b)),
    ("the immediate", |it| it.form().is_immediate().then_some(it.b)),
    ("the program counter", |it| Some(it.address)),
];

const CLASSES: [(&str, Of<bool>); 3] = [
    ("jumps", |it| matches!(it.form().operation(), Operation::Jump(_))),
    ("the ALU's instructions", |it| matches!(it.form().operation(), Operation::Alu(_))),
    ("an immediate", |it| it.form().is_immediate()),
];

pub fn of_net(task: &Symphony, design: &Design, schematic: usize, net: usize) -> Option<String> {
    let subject = design.subject(task).filter(|_| task.is_in_step())?;
    let flat = Flat::new(design, &subject);
    let [instance] = flat.instances[schematic][..] else { return None };
    let (net, mut seen) = (flat.nets[instance][net], Vec::new());
    let programs = Vec::from_iter(task.sample().iter().filter(|it| it.ticks() < LONG));
    let values = Checker::new(task, &mut drop).each(&programs, |checker, program| {
        let Run { nets, failure, .. } = checker.record(&subject, program);
        Vec::from_iter(nets.iter().filter(|_| failure.is_none()).map(|it| it[net].unwrap_or(0)))
    });
    programs
        .iter()
        .zip(values)
        .for_each(|(program, values)| seen.extend(program.ticks.iter().zip(values)));
    if subject.netlist.nets()[net].width == 1 { of_bit(&seen) } else { of_word(&seen) }
}

fn of_word(seen: &[(&Tick, u64)]) -> Option<String> {
    let is_it = |value: Of<Option<u32>>| {
        let pairs = BTreeSet::from_iter(
            seen.iter().filter_map(|&(tick, found)| Some((u64::from(value(tick)?), found))),
        );
        // A register's address is four times its number.
        pairs.len() >= VALUES
            && [1, 4].iter().any(|times| pairs.iter().all(|&(right, found)| found == times * right))
    };
    WORDS.into_iter().find(|&(_, value)| is_it(value)).map(|(name, _)| name.to_owned())
}

fn of_bit(seen: &[(&Tick, u64)]) -> Option<String> {
    let is_it = |has: Of<bool>| seen.iter().all(|&(tick, value)| has(tick) == (value == 1));
    if let Some((name, _)) = CLASSES.into_iter().find(|&(_, has)| is_it(has)) {
        return Some(format!("on for {name}"));
    }
    let mut by_mnemonic = BTreeMap::new();
    for &(tick, value) in seen {
        if *by_mnemonic.entry(tick.form().mnemonic()).or_insert(value) != value {
            return None;
        }
    }
    let on = Vec::from_iter(
        by_mnemonic.iter().filter(|it| *it.1 == 1).map(|(name, _)| format!("`{name}`")),
    );
    (1..=INSTRUCTIONS).contains(&on.len()).then(|| format!("on for {}", listed(on)))
}
