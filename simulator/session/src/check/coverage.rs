//! Which of a program's instructions have run.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use symphony_files::LIBRARY_PREFIX;
use symphony_language::{PlaceKind, PlacedStatement, Program};

#[derive(Debug)]
pub(super) struct Coverage {
    program: Arc<Program>,
    /// For each byte of the program, whether an instruction was fetched from it.
    ran: Vec<bool>,
}

impl Coverage {
    pub fn new(program: &Arc<Program>) -> Coverage {
        Coverage { program: Arc::clone(program), ran: vec![false; program.bytes.len()] }
    }

    #[inline(always)]
    pub fn mark(&mut self, address: u32) {
        if let Some(ran) = self.ran.get_mut(address as usize) {
            *ran = true;
        }
    }

    /// Takes in another run. One of a build with other settings is matched by its source lines.
    pub fn add(&mut self, other: &Coverage) {
        if Arc::ptr_eq(&self.program, &other.program) {
            return self.ran.iter_mut().zip(&other.ran).for_each(|(own, other)| *own |= other);
        }
        let ran = code(&other.program).filter(|place| other.has_run(place));
        let ran: FxHashSet<_> = ran.map(|place| lines(&other.program, place)).collect();
        for place in code(&self.program) {
            self.ran[place.address as usize] |= ran.contains(&lines(&self.program, place));
        }
    }

    /// From 0 to 1. `None` without a source.
    pub fn share(&self) -> Option<f64> {
        let ran = code(&self.program).filter(|place| self.has_run(place)).count();
        Some(ran as f64 / code(&self.program).count() as f64).filter(|share| share.is_finite())
    }

    /// The routines of which nothing has run, but for the library's.
    pub fn never_ran(&self) -> Vec<String> {
        let program = &self.program;
        let routine = |place: &PlacedStatement| program.symbol_at(place.address).map(|(it, _)| it);
        let is_own = |place| {
            lines(program, place).last().is_some_and(|(file, _)| !file.starts_with(LIBRARY_PREFIX))
        };
        let code: Vec<_> = code(program).collect();
        (code.chunk_by(|a, b| routine(a) == routine(b)))
            .filter(|places| is_own(places[0]) && !places.iter().any(|place| self.has_run(place)))
            .filter_map(|places| Some(routine(places[0])?.name.clone()))
            .collect()
    }

    fn has_run(&self, place: &PlacedStatement) -> bool {
        self.ran[place.address as usize]
    }
}

fn code(program: &Program) -> impl Iterator<Item = &PlacedStatement> {
    program.places().iter().filter(|place| place.kind == PlaceKind::Instruction)
}

/// The file and number of a statement's line, and then of each macro call that led to it.
fn lines<'a>(program: &'a Program, place: &PlacedStatement) -> Vec<(&'a str, u32)> {
    let lines = [place.line].into_iter().chain(place.calls.iter().map(|call| call.line));
    lines.map(|line| (&*program.files()[line.file].name, line.number)).collect()
}
