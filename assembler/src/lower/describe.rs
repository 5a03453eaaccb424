//! Records, for debuggers and listings, what each address came from and what each name came to.

use super::Input;
use super::item::{ItemKind, Unit};
use super::layout::Layout;
use super::symbols::{FrameId, Kind};
use crate::diagnostic::{Sources, Span};
use crate::program::*;
use crate::source::Section;
use crate::{Assembly, StatementKind};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A place keeps this many macro calls: the innermost, and the outermost.
const MOST_CALLS: usize = 16;

pub(super) fn describe(
    input: &Input,
    unit: &mut Unit,
    layout: &Layout,
    assembly: &Assembly,
) -> Tables {
    let sources = input.sources;
    let file = |id| SourceFile {
        name: sources.name(id).into(),
        text: String::from_utf8_lossy(sources.bytes(id)).into(),
    };
    let instructions =
        assembly.statements.iter().filter(|it| it.kind == StatementKind::Instruction);
    Tables {
        symbols: symbols(unit, layout),
        aliases: super::aliases::aliases(unit, layout),
        places: places(unit, layout, sources),
        files: sources.ids().map(file).collect(),
        regions: regions(unit, layout, sources),
        instruction_count: instructions.count(),
        memory_used: layout.memory_used(),
    }
}

fn symbols(unit: &mut Unit, layout: &Layout) -> Vec<Symbol> {
    let table = &mut unit.symbols;
    let mut symbols = Vec::new();
    for id in 0..table.all.len() {
        let (local, shape) = (table.all[id].local, table.all[id].shape);
        let kind = match table.all[id].kind {
            Kind::Label => SymbolKind::Label,
            Kind::Variable => SymbolKind::Variable,
            Kind::Constant => SymbolKind::Constant,
            _ => continue,
        };
        let Some(name) = table.full_name(id) else { continue };
        let Some(value) = table.number_of(id) else { continue };
        let mut bytes =
            |part: Option<_>| part.and_then(|id| table.number_of(id)).unwrap_or(0) as u64;
        let (size, element) = (bytes(shape.map(|it| it.size)), bytes(shape.map(|it| it.element)));
        let signed = shape.is_some_and(|shape| shape.signed);
        symbols.push(Symbol { name, value, kind, size, element, signed, local });
    }
    let is_boundary = |symbol: &&Symbol| symbol.kind == SymbolKind::Label && !symbol.local;
    let mut starts: Vec<_> = symbols.iter().filter(is_boundary).map(|it| it.value as u64).collect();
    starts.sort_unstable();
    for label in symbols.iter_mut().filter(|it| it.kind == SymbolKind::Label && it.size == 0) {
        let next = starts.get(starts.partition_point(|&start| start <= label.value as u64));
        label.size = next.unwrap_or(&layout.end) - label.value as u64;
    }
    symbols
}

fn places(unit: &Unit, layout: &Layout, sources: &Sources) -> Vec<Place> {
    let files: FxHashMap<_, _> = sources.ids().zip(0..).collect();
    let line = |span: Span| Line { file: files[&span.file], number: sources.line_number(span) };
    let mut chains = FxHashMap::<FrameId, Arc<[MacroCall]>>::default();
    let place = |&index: &usize| {
        let (item, size) = (&unit.items[index], layout.sizes[index] as u32);
        let span = item.span.filter(|_| size > 0)?;
        let kind = match item.kind {
            ItemKind::Stock(_) | ItemKind::Custom(_) => PlaceKind::Instruction,
            _ => PlaceKind::Data,
        };
        let calls = chains.entry(item.context.frame).or_insert_with(|| {
            let mut calls = unit.symbols.calls(item.context.frame);
            let inner: Vec<_> = calls.by_ref().take(MOST_CALLS - 1).collect();
            let call = |(name, span): (&str, _)| MacroCall { name: name.into(), line: line(span) };
            inner.into_iter().chain(calls.last()).map(call).collect()
        });
        let address = unit.symbols.addresses[index] as u32;
        Some(Place { address, size, kind, line: line(span), calls: calls.clone() })
    };
    layout.order.iter().filter_map(place).collect()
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
    for (block, addresses) in unit.ram.iter().zip(&layout.blocks).filter(|it| !it.1.is_empty()) {
        let name = format!("{}:{}", sources.name(block.span.file), sources.line_number(block.span));
        regions.push(Region { kind: "ram", name, addresses: addresses.clone() });
    }
    regions.sort_by_key(|region| region.addresses.start);
    regions
}
