//! Leaves out what the program does not reach of the files that came by `.use`.
//!
//! They are cut into pieces: a routine, from one plain label to the next; a `.data` block; a
//! `.ram` block. A piece is kept whole, so what lies side by side in it stays so.

use super::input::Input;
use super::item::{Item, ItemKind, RamEntry, Unit};
use super::report::Reporter;
use super::scopes::Context;
use super::symbols::{Definition, SymbolId, SymbolKind, Symbols};
use crate::source::{Expr, Placement, Section, Word};
use rustc_hash::FxHashMap;
use symphony_files::diagnostic::Diagnostic;

#[derive(Default)]
struct Piece {
    items: Vec<usize>,
    ram: Option<usize>,
    /// The piece that this one runs on into.
    next: Option<usize>,
    part: u16,
    is_kept: bool,
}

struct Search<'a, 'r> {
    input: &'r Input<'a>,
    unit: &'r Unit<'a>,
    pieces: Vec<Piece>,
    /// The piece of each label and variable of the library.
    piece_of: FxHashMap<SymbolId, usize>,
    reached: Vec<bool>,
    pending: Vec<SymbolId>,
}

pub(super) fn prune<'a>(input: &Input<'a>, unit: &mut Unit<'a>, reporter: &mut Reporter) {
    if unit.used.is_empty() || unit.abandoned {
        return;
    }
    let (pieces, piece_of) = cut(unit);
    let reached = vec![false; unit.symbols.all.len()];
    let mut search = Search { input, unit, pieces, piece_of, reached, pending: Vec::new() };
    search.run();
    let Search { pieces, piece_of, reached, .. } = search;

    for (&id, _) in piece_of.iter().filter(|(_, piece)| !pieces[**piece].is_kept) {
        unit.symbols.all[id].definition = Definition::LeftOut;
    }
    let mut keep: Vec<_> = unit.items.iter().map(|item| item.part == 0).collect();
    for piece in &pieces {
        piece.items.iter().for_each(|&index| keep[index] = piece.is_kept);
        if let Some(block) = piece.ram.filter(|_| !piece.is_kept) {
            unit.ram[block].entries.clear();
        }
    }
    keep_surroundings(unit, &reached, &mut keep);
    for (item, _) in unit.items.iter_mut().zip(keep).filter(|(_, keep)| !keep) {
        (item.kind, item.remark) = (ItemKind::Mark, None);
    }
    warn_of_running_on(unit, reporter);
}

fn cut(unit: &Unit) -> (Vec<Piece>, FxHashMap<SymbolId, usize>) {
    let (mut pieces, mut piece_of) = (Vec::<Piece>::new(), FxHashMap::default());
    // The routine and the `.data` block that each file has got to.
    let mut current = FxHashMap::<(u16, Section), usize>::default();
    for (index, item) in unit.items.iter().enumerate().filter(|(_, item)| item.part > 0) {
        let starts = match item.kind {
            ItemKind::Label(id) => item.section == Section::Code && !unit.symbols.all[id].local,
            ItemKind::Align(None) => true,
            ItemKind::Definition(id) if !unit.symbols.all[id].local => continue,
            ItemKind::Banner(_) | ItemKind::Blank | ItemKind::Comment => continue,
            ItemKind::Assert(_) if unit.symbols.scopes.is_file(item.context.scope) => continue,
            _ => false,
        };
        let key = (item.part, item.section);
        if starts || !current.contains_key(&key) {
            let before = current.insert(key, pieces.len());
            if let Some(before) = before.filter(|_| item.section == Section::Code) {
                let items = pieces[before].items.iter().map(|&index| &unit.items[index]);
                pieces[before].next = runs_on(items).is_some().then_some(pieces.len());
            }
            pieces.push(Piece { part: item.part, ..Piece::default() });
        }
        pieces[current[&key]].items.push(index);
        if let ItemKind::Label(id) = item.kind {
            piece_of.insert(id, current[&key]);
        }
    }
    for (index, block) in unit.ram.iter().enumerate().filter(|(_, block)| block.part > 0) {
        for entry in &block.entries {
            if let RamEntry::Variable(id) = entry {
                piece_of.insert(*id, pieces.len());
            }
        }
        pieces.push(Piece { ram: Some(index), part: block.part, ..Piece::default() });
    }
    (pieces, piece_of)
}

/// The last of some code, if the CPU can go on from it to whatever follows.
fn runs_on<'i, 'a: 'i>(
    code: impl DoubleEndedIterator<Item = &'i Item<'a>>,
) -> Option<&'i Item<'a>> {
    for item in code.rev() {
        match item.kind {
            ItemKind::Operation(_, word) => {
                let leaves = ["jmp", "ret"]
                    .iter()
                    .any(|it| word.is_some_and(|word| word.eq_ignore_ascii_case(it)));
                return (!leaves).then_some(item);
            }
            ItemKind::Label(_) => return Some(item),
            ItemKind::Data(_) | ItemKind::String(_) | ItemKind::Fill(_) => return None,
            _ => {}
        }
    }
    None
}

impl Search<'_, '_> {
    fn run(&mut self) {
        let unit = self.unit;
        unit.items.iter().filter(|item| item.part == 0).for_each(|item| self.item(item));
        (0..unit.ram.len()).filter(|&it| unit.ram[it].part == 0).for_each(|it| self.block(it));
        let mut is_live = vec![false; unit.used.len() + 1];
        while let Some(id) = self.pending.pop() {
            let symbol = &unit.symbols.all[id];
            match symbol.definition {
                Definition::Expression(value) => self.value(value, symbol.context),
                Definition::Sum(a, b) => [a, b].into_iter().for_each(|id| self.reach(id)),
                Definition::FieldSize(field, _) => {
                    field.count.iter().for_each(|count| self.value(count, symbol.context));
                }
                _ => {}
            }
            symbol.shape.iter().for_each(|shape| self.reach(shape.size));
            let mut next = self.piece_of.get(&id).copied();
            while let Some(piece) = next.filter(|&piece| !self.pieces[piece].is_kept) {
                next = self.keep(piece);
                let part = self.pieces[piece].part;
                if !std::mem::replace(&mut is_live[usize::from(part)], true) {
                    let checks =
                        unit.items.iter().filter(|it| it.part == part && is_check(it, unit));
                    checks.for_each(|item| self.item(item));
                }
            }
        }
    }

    /// Gives the piece that must be kept with it.
    fn keep(&mut self, piece: usize) -> Option<usize> {
        self.pieces[piece].is_kept = true;
        for index in self.pieces[piece].items.clone() {
            self.item(&self.unit.items[index]);
        }
        self.pieces[piece].ram.into_iter().for_each(|block| self.block(block));
        self.pieces[piece].next
    }

    fn reach(&mut self, id: SymbolId) {
        if !std::mem::replace(&mut self.reached[id], true) {
            self.pending.push(id);
        }
    }

    fn name(&mut self, name: &Word, context: Context) {
        let symbols = &self.unit.symbols;
        // A parameter may be named like a register, but nothing else that can be reached.
        if symbols.entry(name).is_some() && symbols.scopes.is_file(context.scope) {
            return;
        }
        symbols.resolve(name, context).into_iter().for_each(|path| self.reach(path.root));
    }

    fn value(&mut self, value: &Expr, context: Context) {
        value.each_name(|name, _| self.name(name, context));
    }

    fn block(&mut self, index: usize) {
        let block = &self.unit.ram[index];
        if let Placement::At(address) = block.placement {
            self.value(address, block.context);
        }
        for entry in &block.entries {
            match entry {
                RamEntry::Variable(id) => self.reach(*id),
                RamEntry::Align(multiple) => self.value(multiple, block.context),
            }
        }
    }

    fn item(&mut self, item: &Item) {
        let mut value = |value: &Expr| self.value(value, item.context);
        match item.kind {
            ItemKind::Definition(id) => self.reach(id),
            ItemKind::Operation(operation, _) => match &operation.operands {
                Ok(operands) => operands.iter().for_each(|operand| value(&operand.value)),
                Err(_) => {
                    let names = item.span.map(|span| self.input.names_in(span));
                    names.into_iter().flatten().for_each(|it| self.name(&it.text, item.context));
                }
            },
            ItemKind::Data(data) => data.values.iter().for_each(value),
            ItemKind::Fill(values) => values.iter().for_each(value),
            ItemKind::Pad(one) | ItemKind::Align(Some(one)) => value(one),
            ItemKind::Assert(check) => check.condition.iter().chain(&check.message).for_each(value),
            _ => {}
        }
    }
}

/// Whether it is an assertion of a file itself, which holds if any of the file's pieces is kept.
fn is_check(item: &Item, unit: &Unit) -> bool {
    matches!(item.kind, ItemKind::Assert(_)) && unit.symbols.scopes.is_file(item.context.scope)
}

/// Decides on what is in no piece: constants, assertions, comments and banners.
fn keep_surroundings(unit: &Unit, reached: &[bool], keep: &mut [bool]) {
    let symbols = &unit.symbols;
    let (mut has_bytes, mut has_text) = (vec![false; unit.used.len() + 1], FxHashMap::default());
    for (index, item) in unit.items.iter().enumerate().filter(|(_, item)| item.part > 0) {
        if let ItemKind::Definition(id) = item.kind
            && !symbols.all[id].local
        {
            keep[index] = reached[id];
        }
        has_bytes[usize::from(item.part)] |= keep[index] && takes_room(item, symbols);
        *has_text.entry(item.part).or_insert(false) |= keep[index];
    }
    // A comment goes with what follows it, and a file's opening comment with the file.
    let mut next = false;
    let mut is_wanted = FxHashMap::default();
    for (index, item) in unit.items.iter().enumerate().rev().filter(|(_, item)| item.part > 0) {
        let section_is_wanted = is_wanted.entry((item.part, item.section)).or_insert(false);
        match item.kind {
            ItemKind::Mark => continue,
            ItemKind::Comment => keep[index] = next,
            ItemKind::Blank => keep[index] = has_text[&item.part] && (next || *section_is_wanted),
            ItemKind::Banner(_) if item.section == Section::Data => keep[index] = next,
            ItemKind::Banner(_) => keep[index] = has_text[&item.part],
            _ if is_check(item, unit) => keep[index] = has_bytes[usize::from(item.part)],
            _ => {}
        }
        next = keep[index];
        *section_is_wanted |= next;
    }
}

fn takes_room(item: &Item, symbols: &Symbols) -> bool {
    match item.kind {
        ItemKind::Definition(id) => symbols.all[id].kind == SymbolKind::Variable,
        ItemKind::Label(_) => true,
        _ => false,
    }
}

/// A program that would have ended after its last instruction now has the library's code there.
fn warn_of_running_on(unit: &Unit, reporter: &mut Reporter) {
    let code = || unit.items.iter().filter(|item| item.section == Section::Code);
    let is_library = |item: &Item| item.part > 0 && matches!(item.kind, ItemKind::Operation(..));
    let own = code().filter(|item| item.part == 0);
    if let Some(last) = runs_on(own).filter(|_| code().any(is_library))
        && let Some(span) = last.span
    {
        let warning = Diagnostic::warning("the program runs on into the library's code")
            .label(span, "the library's routines follow this")
            .help("to stop here, add `jmp $`");
        reporter.add_in(warning, last.context.scope, &unit.symbols);
    }
}
