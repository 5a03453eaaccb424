//! Turns counts by address into costs by routine, by line and by chain of calls.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::Serialize;
use symphony_language::Program;

use super::Counts;
use super::chains::{Chains, Context};
use crate::Session;

/// The cycles of a run or a frame, divided up in three ways. Each way sums to `cycles`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// All of them.
    pub cycles: u64,
    /// Costliest first, by their own cycles.
    pub routines: Vec<RoutineCost>,
    /// Costliest first.
    pub lines: Vec<LineCost>,
    /// By chain of routines, outermost first and joined by `;`, as flame graphs take them.
    pub stacks: BTreeMap<String, u64>,
}

/// The code from a label that is not local up to the next, or a variable that is run as code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct RoutineCost {
    /// The label or the variable, or else an address.
    pub name: String,
    /// The cycles of its own instructions.
    pub own_cycles: u64,
    /// With those of what it calls and, if it was called, jumps on to.
    pub total_cycles: u64,
}

/// A source line, or an instruction of a `.bin`. A macro's instructions count for the line that
/// uses it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LineCost {
    /// `file:line`, an address in a `.bin`, or else the routine's name.
    pub place: String,
    /// The line as written, or the instruction.
    pub text: String,
    /// Its cycles.
    pub cycles: u64,
}

impl Tally {
    pub(super) fn new(session: &Session, calls: &Chains, counts: &Counts) -> Tally {
        let program = session.program();
        let mut by_address: FxHashMap<(Context, u32), u64> = FxHashMap::default();
        for (stretch, count) in counts {
            for address in stretch.addresses() {
                let address = representative(program, address);
                *by_address.entry((stretch.context, address)).or_default() += count;
            }
        }
        let mut chains = FxHashMap::default();
        let mut stacks: BTreeMap<String, u64> = BTreeMap::new();
        let mut lines: BTreeMap<(String, String), u64> = BTreeMap::new();
        for (&(context, address), cycles) in &by_address {
            let chain = chains.entry(context).or_insert_with(|| chain(program, calls, context));
            let mut names: Vec<&str> = chain.iter().map(String::as_str).collect();
            names.extend(routine(program, address));
            names.dedup();
            if names.is_empty() {
                names.push("0x0");
            }
            *stacks.entry(names.join(";")).or_default() += cycles;
            let sourceless = || (names[names.len() - 1].to_owned(), String::new());
            *lines.entry(line(session, address).unwrap_or_else(sourceless)).or_default() += cycles;
        }
        let cost = |((place, text), cycles)| LineCost { place, text, cycles };
        let mut lines: Vec<LineCost> = lines.into_iter().map(cost).collect();
        lines.sort_by_key(|line| Reverse(line.cycles));
        Tally { cycles: stacks.values().sum(), routines: routines(&stacks), lines, stacks }
    }
}

/// One address for all that no table tells apart: past the program there are only variables. A
/// program that has run away would otherwise need an entry for each word of memory.
fn representative(program: &Program, address: u32) -> u32 {
    if (address as usize) < program.bytes.len() {
        return address;
    }
    program.symbol_at(address).map_or(u32::MAX, |(_, offset)| address - offset)
}

fn routine(program: &Program, address: u32) -> Option<&str> {
    program.symbol_at(address).map(|(symbol, _)| symbol.name.as_str())
}

/// The place and the text of a [`LineCost`].
fn line(session: &Session, address: u32) -> Option<(String, String)> {
    let program = session.program();
    if program.places().is_empty() && (address as usize) < program.bytes.len() {
        return Some((format!("{address:#06x}"), session.disassemble(address)));
    }
    let place = program.place(address)?;
    let line = place.calls.last().map_or(place.line, |call| call.line);
    let name = format!("{}:{}", program.files()[line.file].name, line.number);
    Some((name, program.line_text(line).trim().to_owned()))
}

/// For each call, the routine that made it, which a tail jump may have led to, and its target.
fn chain(program: &Program, calls: &Chains, context: Context) -> Vec<String> {
    let mut names = Vec::new();
    for (_, call) in calls.chain(context) {
        let target = routine(program, call.target);
        names.push(target.map_or_else(|| format!("{:#x}", call.target), str::to_owned));
        names.extend(routine(program, call.site).map(str::to_owned));
    }
    names.reverse();
    names
}

fn routines(stacks: &BTreeMap<String, u64>) -> Vec<RoutineCost> {
    let mut costs: BTreeMap<&str, RoutineCost> = BTreeMap::new();
    for (stack, cycles) in stacks {
        let innermost = stack.rsplit(';').next();
        for name in stack.split(';').collect::<BTreeSet<_>>() {
            let cost = costs.entry(name).or_default();
            cost.total_cycles += cycles;
            cost.own_cycles += if innermost == Some(name) { *cycles } else { 0 };
        }
    }
    let named = |(name, cost): (&str, _)| RoutineCost { name: name.to_owned(), ..cost };
    let mut costs: Vec<RoutineCost> = costs.into_iter().map(named).collect();
    costs.sort_by_key(|cost| Reverse(cost.own_cycles));
    costs
}
