//! Records, for debuggers and listings, what each address came from and what each name came to.

use super::aliases::aliases;
use super::assemble::Assembled;
use super::input::Input;
use super::item::{Item, ItemKind, Unit};
use super::layout::Layout;
use super::symbols::{SymbolKind, Symbols};
use crate::program::{self, Line, MacroCall, PlaceKind, PlacedStatement, Program, Region, Symbol};
use crate::source::Section;
use std::sync::Arc;
use symphony_files::diagnostic::{Sources, Span};
use symphony_isa::StatementKind;

/// A place keeps this many macro calls: the innermost, and the outermost.
const MOST_CALLS: usize = 16;

pub(super) fn describe(input: &Input, mut unit: Unit, assembled: Assembled) -> Program {
    let Assembled { text, assembly, layout } = assembled;
    let instructions =
        assembly.statements.iter().filter(|it| it.kind == StatementKind::Instruction);
    Program {
        instruction_count: instructions.count(),
        memory_used: layout.memory_used(),
        regions: regions(&unit, &layout, input.sources),
        aliases: aliases(&mut unit, &layout),
        places: places(unit.items, &unit.symbols, &layout, input.sources),
        ..Program::new(input.dialect.isa, text, assembly.bytes, symbols(unit.symbols, &layout))
    }
}

fn symbols(mut table: Symbols, layout: &Layout) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for id in 0..table.all.len() {
        let (local, shape) = (table.all[id].local, table.shape(id));
        let kind = match table.all[id].kind {
            SymbolKind::Label => program::SymbolKind::Label,
            SymbolKind::Variable => program::SymbolKind::Variable,
            SymbolKind::Constant => program::SymbolKind::Constant,
            _ => continue,
        };
        let Some(name) = table.full_name(id) else { continue };
        let Some(value) = table.number_of(id) else { continue };
        let mut bytes =
            |part: Option<_>| part.and_then(|id| table.number_of(id)).unwrap_or(0) as u64;
        let (size, element) = (bytes(shape.map(|it| it.size)), bytes(shape.map(|it| it.element)));
        let signed = shape.is_some_and(|shape| shape.signed);
        symbols.push(Symbol {
            name: String::from(&*name),
            value,
            kind,
            size,
            element,
            signed,
            local,
        });
    }
    let is_boundary = |symbol: &&Symbol| symbol.kind == program::SymbolKind::Label && !symbol.local;
    let mut starts: Vec<_> = symbols.iter().filter(is_boundary).map(|it| it.value as u64).collect();
    starts.sort_unstable();
    for label in
        symbols.iter_mut().filter(|it| it.kind == program::SymbolKind::Label && it.size == 0)
    {
        let next = starts.get(starts.partition_point(|&start| start <= label.value as u64));
        label.size = next.unwrap_or(&layout.end) - label.value as u64;
    }
    symbols
}

fn places(
    items: Vec<Item>,
    symbols: &Symbols,
    layout: &Layout,
    sources: &Sources,
) -> Vec<PlacedStatement> {
    let mut last = None;
    // Most statements are on the line of the one before, or on the next.
    let mut line = |span: Span| {
        let near = last.filter(|&(file, _)| file == span.file).map(|(_, number)| number);
        let number = sources.line_number_near(span, near.unwrap_or(1));
        last = Some((span.file, number));
        Line { file: span.file.index(), number }
    };
    let mut chains = vec![None::<Arc<[MacroCall]>>; symbols.scopes.count()];
    let place = |item: Item| {
        let (index, scope) = (item.context.order as usize, item.context.scope);
        let (address, size) = (symbols.addresses[index] as u32, layout.sizes[index] as u32);
        let span = item.span.filter(|_| size > 0)?;
        let kind = if item.is_instruction() { PlaceKind::Instruction } else { PlaceKind::Data };
        let calls = chains[scope as usize].get_or_insert_with(|| {
            let mut calls = symbols.scopes.calls(scope);
            let inner: Vec<_> = calls.by_ref().take(MOST_CALLS - 1).collect();
            let call = |(name, span): (&str, _)| MacroCall { name: name.into(), line: line(span) };
            inner.into_iter().chain(calls.last()).map(call).collect()
        });
        Some(PlacedStatement { address, size, kind, calls: calls.clone(), line: line(span) })
    };
    let mut places: Vec<_> = items.into_iter().filter_map(place).collect();
    places.sort_by_key(|place| place.address);
    places
}

/// The code and data of each file, the assets, and each `.ram` block.
fn regions(unit: &Unit, layout: &Layout, sources: &Sources) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    let mut file = "";
    for &index in &layout.order {
        let item = &unit.items[index];
        let (kind, name) = match (&item.kind, item.section) {
            (ItemKind::Banner(id), _) => {
                file = sources.name(*id);
                continue;
            }
            (ItemKind::Room, _) => continue,
            _ if layout.sizes[index] == 0 => continue,
            (_, Section::Code) => ("code", file),
            (_, Section::Data) => ("data", item.span.map_or(file, |span| sources.name(span.file))),
            (_, Section::Assets) => ("assets", ""),
        };
        let start = unit.symbols.addresses[index];
        let end = start + layout.sizes[index];
        match regions.last_mut() {
            Some(last) if last.kind == kind && last.name == name => last.addresses.end = end,
            _ => regions.push(Region { kind, name: name.into(), addresses: start..end }),
        }
    }
    for (block, addresses) in unit.ram.iter().zip(&layout.blocks).filter(|(_, it)| !it.is_empty()) {
        let name = format!("{}:{}", sources.name(block.span.file), sources.line_number(block.span));
        regions.push(Region { kind: "ram", name, addresses: addresses.clone() });
    }
    regions.sort_by_key(|region| region.addresses.start);
    regions
}
