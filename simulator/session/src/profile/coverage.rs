//! Finds the source lines that never ran.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use symphony_language::{PlaceKind, Program};

/// Lines of one routine with no executed instruction on or between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NeverRun {
    /// The file's name.
    pub file: String,
    /// The first line, from 1.
    pub first_line: u32,
    /// The last line.
    pub last_line: u32,
    /// The routine that has their instructions.
    pub routine: String,
}

impl fmt::Display for NeverRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.first_line)?;
        if self.last_line != self.first_line {
            write!(f, "-{}", self.last_line)?;
        }
        if self.routine.is_empty() { Ok(()) } else { write!(f, " in {}", self.routine) }
    }
}

/// The lines that have instructions, none of them at the addresses that `ran`. A line of a macro
/// has run if it has in any use of the macro.
pub fn never_run(program: &Program, ran: impl IntoIterator<Item = u32>) -> Vec<NeverRun> {
    let is_in_program = |&address: &u32| (address as usize) < program.bytes.len();
    let mut addresses = BTreeSet::new();
    addresses.extend(ran.into_iter().filter(is_in_program));
    // For each line: whether it ran, and an address of its code.
    let mut lines: BTreeMap<(usize, u32), (bool, u32)> = BTreeMap::new();
    for place in program.places().iter().filter(|place| place.kind == PlaceKind::Instruction) {
        let has_run = addresses.range(place.address..place.address + place.size).next().is_some();
        for line in place.calls.iter().map(|call| call.line).chain([place.line]) {
            lines.entry((line.file, line.number)).or_insert((false, place.address)).0 |= has_run;
        }
    }
    let name = |address| program.symbol_at(address).map_or("", |(symbol, _)| &symbol.name);
    let lines: Vec<_> = (lines.into_iter())
        .map(|((file, number), (has_run, address))| ((file, has_run, name(address)), number))
        .collect();
    let groups = lines.chunk_by(|a, b| a.0 == b.0).filter_map(|group| {
        let ((file, has_run, routine), first_line) = group[0];
        (!has_run).then(|| NeverRun {
            file: program.files()[file].name.clone(),
            first_line,
            last_line: group[group.len() - 1].1,
            routine: routine.to_owned(),
        })
    });
    groups.collect()
}
