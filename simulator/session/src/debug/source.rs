//! Between addresses and the source as it was written, through macros.

use std::sync::Arc;

use symphony_files::diagnostic::closest;
use symphony_files::printable;
use symphony_language::{Line, PlaceKind, PlacedStatement, Program};
use symphony_machine::RegisterFile;

use super::names::{Names, Scope};
use super::{Outcome, refuse};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Byte {
    Data,
    StatementStart,
    WithinStatement,
}

/// A program's source, indexed for the questions that are asked at every instruction.
pub(super) struct Source {
    pub program: Arc<Program>,
    pub names: Names,
    bytes: Vec<Byte>,
    /// The length of the folders that all the files' names begin with.
    folder: usize,
    /// Whether any of it is known to be instructions, which is not so for a `.bin`.
    pub has_code: bool,
}

/// A place to stop at. A line in a macro has an address for each use of the macro.
#[derive(Clone)]
pub(super) struct Spot {
    /// In order.
    pub addresses: Vec<u32>,
    pub line: Option<Line>,
}

/// The lines that lead to a statement: the macro calls, outermost first, and then its own.
/// An index into a path is called a level.
fn path_of(place: &PlacedStatement) -> Vec<Line> {
    place.calls.iter().rev().map(|call| call.line).chain([place.line]).collect()
}

/// How many levels two paths have in common.
pub(super) fn shared_levels(a: &[Line], b: &[Line]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

impl Source {
    pub fn new(program: Arc<Program>, registers: &RegisterFile) -> Source {
        let mut bytes = vec![Byte::Data; program.bytes.len()];
        for place in program.places().iter().filter(|place| place.kind == PlaceKind::Instruction) {
            if let Some([first, rest @ ..]) =
                bytes.get_mut(place.address as usize..(place.address + place.size) as usize)
            {
                *first = Byte::StatementStart;
                rest.fill(Byte::WithinStatement);
            }
        }
        let names = || program.files().iter().map(|file| file.name.as_str());
        let first = names().next().unwrap_or_default();
        let mut ends = first.rmatch_indices(['/', '\\']).map(|(slash, _)| slash + 1);
        let folder =
            ends.find(|&end| names().all(|name| name.starts_with(&first[..end]))).unwrap_or(0);
        let has_code = bytes.contains(&Byte::StatementStart);
        Source { has_code, names: Names::of(&program, registers), program, bytes, folder }
    }

    /// Whether the source has an instruction at this address.
    #[inline]
    pub fn is_code(&self, address: u32) -> bool {
        self.bytes.get(address as usize).is_some_and(|&byte| byte != Byte::Data)
    }

    /// Whether stepping stops here: anywhere but in the middle of a `call`, a `push` and the like.
    #[inline]
    pub fn is_step(&self, address: u32) -> bool {
        self.bytes.get(address as usize) != Some(&Byte::WithinStatement)
    }

    /// Empty if the address has no source.
    pub fn path(&self, address: u32) -> Vec<Line> {
        self.program.place(address).map(path_of).unwrap_or_default()
    }

    /// The outermost level whose line begins at this address.
    pub fn entry_level(&self, address: u32) -> usize {
        let path = self.path(address);
        let before = address.checked_sub(1).map(|before| self.path(before)).unwrap_or_default();
        shared_levels(&path, &before).min(path.len().saturating_sub(1))
    }

    /// As in `main.asm:12`.
    pub fn name(&self, line: Line) -> String {
        format!("{}:{}", self.file_name(line.file), line.number)
    }

    /// Without the folders that all the files share.
    pub fn file_name(&self, file: usize) -> &str {
        &self.program.files()[file].name[self.folder..]
    }

    /// A line's statement and comment, safe to print.
    pub fn text(&self, line: Line) -> String {
        printable(&self.program.line_text(line).split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// As in `draw+8`, or else a number.
    pub fn label(&self, address: u32) -> String {
        match self.program.symbol_at(address) {
            Some((symbol, 0)) => symbol.name.clone(),
            Some((symbol, offset)) => format!("{}+{offset}", symbol.name),
            None => format!("{address:#x}"),
        }
    }

    pub fn spot_at(&self, address: u32) -> Spot {
        let line = self.path(address).get(self.entry_level(address)).copied();
        Spot { addresses: vec![address], line }
    }

    /// Where a spot's first address and its line stand.
    pub fn scope_of(&self, spot: &Spot) -> Scope {
        let address = spot.addresses[0];
        let level = self.path(address).iter().position(|&line| Some(line) == spot.line);
        Scope { address, level: level.unwrap_or(0) }
    }

    /// The first line with instructions from `wanted` on.
    pub fn spot_on(&self, wanted: Line) -> Outcome<Spot> {
        let mut starts = Vec::new();
        for place in self.program.places().iter().filter(|place| self.is_code(place.address)) {
            let lines = path_of(place).into_iter().skip(self.entry_level(place.address));
            let later = lines.filter(|line| line.file == wanted.file && *line >= wanted);
            starts.extend(later.map(|line| (line, place.address)));
        }
        let Some(&(line, _)) = starts.iter().min() else {
            return refuse(format!("there is no instruction from {} on", self.name(wanted)));
        };
        let addresses = starts.iter().filter(|start| start.0 == line).map(|start| start.1);
        Ok(Spot { addresses: addresses.collect(), line: Some(line) })
    }

    /// The file with this name, or whose path ends so. Case and the kind of slash do not matter.
    pub fn file(&self, wanted: &str) -> Outcome<usize> {
        let plain = |name: &str| format!("/{}", name.to_lowercase().replace(['\\', ':'], "/"));
        let names = || self.program.files().iter().map(|file| file.name.as_str());
        if let Some(file) = names().position(|name| plain(&name[self.folder..]) == plain(wanted)) {
            return Ok(file);
        }
        let found: Vec<_> =
            names().enumerate().filter(|(_, name)| plain(name).ends_with(&plain(wanted))).collect();
        match found[..] {
            [(file, _)] => Ok(file),
            [] => {
                let short = names().filter_map(|name| name.rsplit(['/', '\\', ':']).next());
                refuse(format!("no source file is called `{wanted}`{}", hint(wanted, short)))
            }
            [(_, one), (_, another), ..] => {
                refuse(format!("`{wanted}` could be {one} or {another}: give its folder too"))
            }
        }
    }
}

/// The end of a message about a name that is not one of the candidates.
pub(super) fn hint<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest(word, candidates).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
