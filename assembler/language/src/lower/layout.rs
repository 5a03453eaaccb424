//! Gives every item and variable an address. Sizes may depend on addresses (`li`, `.align`, a
//! player's short jumps), so the items are walked until nothing moves.

use super::encoder::Encoder;
use super::input::Input;
use super::item::{Item, ItemKind, RamBlock, RamEntry, Unit};
use super::names::Names;
use super::report::Reporter;
use super::scopes::Context;
use super::symbols::{Definition, Symbols};
use super::symphony::{self, LONGEST_LI, WORD};
use super::value::{Evaluated, Failure, Value};
use crate::source::{Expr, ExprKind, Placement};
use std::ops::Range;
use symphony_files::diagnostic::{Diagnostic, Span};
use symphony_isa::ADDRESS_SPACE;

/// After this many walks an instruction may only grow, so that two cannot take turns for ever.
const FREE_WALKS: usize = 6;
/// After this many, an `li` of an address takes its longest form.
const GROWING_WALKS: usize = 12;
const MOST_WALKS: usize = 32;
/// A load or a store can name the addresses below this.
const REACH: u64 = 1 << 16;

pub(super) struct Layout<'a> {
    /// The items, as they come in the output.
    pub order: Vec<usize>,
    pub sizes: Vec<u64>,
    /// For each item, whether its size can no longer change.
    fixed: Vec<bool>,
    /// The end of the output.
    pub end: u64,
    /// The addresses of each `.ram` block.
    pub blocks: Vec<Range<u64>>,
    /// Where the plain `.ram` blocks start, once they have had to move before the assets.
    room: Option<u64>,
    pub names: Names,
    pub encoder: Encoder<'a>,
    memory: u64,
}

impl<'a> Layout<'a> {
    pub fn new(input: &Input<'a>, unit: &mut Unit<'a>) -> Self {
        let count = unit.items.len();
        let mut order = Vec::from_iter(0..count);
        order.sort_by_key(|&index| (unit.items[index].section, unit.items[index].part));
        unit.symbols.addresses = vec![0; count];
        Self {
            order,
            sizes: vec![0; count],
            fixed: vec![false; count],
            end: 0,
            blocks: vec![0..0; unit.ram.len()],
            room: None,
            names: Names::new(&unit.symbols, input.dialect),
            encoder: Encoder::new(input),
            memory: input.memory(),
        }
    }

    /// The addresses of an item's bytes.
    pub fn addresses(&self, item: usize, symbols: &Symbols) -> Range<u32> {
        let start = symbols.addresses[item] as u32;
        start..start + self.sizes[item] as u32
    }

    /// Holds an item to a size, and says whether it had another.
    pub fn pin(&mut self, index: usize, size: u64) -> bool {
        self.fixed[index] = true;
        std::mem::replace(&mut self.sizes[index], size) != size
    }

    /// The end of the last variable, or of the output.
    pub fn memory_used(&self) -> u64 {
        self.blocks.iter().filter(|it| !it.is_empty()).map(|it| it.end).fold(self.end, u64::max)
    }

    pub fn settle(&mut self, unit: &mut Unit<'a>, reporter: &mut Reporter) {
        let mut failures = Vec::new();
        let mut moved = None;
        for walk in 0..MOST_WALKS {
            unit.symbols.generation += 1;
            failures.clear();
            moved = self.place_items(unit, walk, &mut failures);
            moved = moved.or(self.place_variables(unit, &mut failures));
            if moved.is_none() {
                break;
            }
        }
        if let Some(span) = moved {
            let error = Diagnostic::error("the addresses never settle")
                .note("a size depends on an address that depends on that size");
            reporter.add(
                span.into_iter().fold(error, |it, span| it.label(span, "this keeps changing")),
            );
        }
        failures.into_iter().for_each(|failure| reporter.fail(failure, &unit.symbols));
        if !reporter.has_errors() {
            self.check_room(unit, reporter);
        }
    }

    /// If anything moved, gives the place of the first cause.
    fn place_items(
        &mut self,
        unit: &mut Unit<'a>,
        walk: usize,
        failures: &mut Vec<Failure>,
    ) -> Option<Option<Span>> {
        let (mut address, mut moved, mut resized) = (0, false, None);
        for position in 0..self.order.len() {
            let index = self.order[position];
            let item = &unit.items[index];
            moved |= std::mem::replace(&mut unit.symbols.addresses[index], address) != address;
            if !self.fixed[index] {
                let old = self.sizes[index];
                let measured = match item.kind {
                    ItemKind::Room => Ok(self.make_room(address, &unit.ram)),
                    _ => self.measure(item, old, walk, &mut unit.symbols),
                };
                match measured {
                    Ok(size) => (self.sizes[index], self.fixed[index]) = (size.value, !size.placed),
                    Err(failure) => failures.push(failure),
                }
                resized = resized.or(item.span.filter(|_| self.sizes[index] != old));
            }
            address = address.saturating_add(self.sizes[index]).min(u32::MAX.into());
        }
        self.end = address;
        moved.then_some(resized)
    }

    /// The size of the room for variables at `address`. There is none until the last walk put
    /// variables out of reach that would be within it here.
    fn make_room(&mut self, address: u64, ram: &[RamBlock]) -> Evaluated<u64> {
        let mut near = self.blocks.iter().zip(ram).filter(|(_, block)| is_near(block));
        let first = near.next().map_or(0..0, |(range, _)| range.clone());
        let end = near.next_back().map_or(first.end, |(range, _)| range.end);
        let start = address.next_multiple_of(WORD);
        let room_end = start + (end - first.start);
        if self.room.is_some() || (end > REACH && room_end <= REACH) {
            self.room = Some(start);
        }
        Evaluated { value: self.room.map_or(0, |_| room_end - address), placed: true }
    }

    /// An item's size. An error in an operand or a value is left for `emit` to find.
    fn measure(
        &mut self,
        item: &Item,
        old: u64,
        walk: usize,
        symbols: &mut Symbols,
    ) -> Result<Evaluated<u64>, Failure> {
        let context = item.context;
        let address = symbols.addresses[context.order as usize];
        let mut placed = true;
        let value = match &item.kind {
            ItemKind::Stock(stock) if stock.mnemonic().name == "li" => {
                let value = symbols.number(&stock.operands()[1].value, context).ok();
                placed = value.is_none_or(|value| value.placed);
                let steps = value.map_or(1, |it| symphony::load_steps(it.value as u32).count());
                match walk {
                    ..FREE_WALKS => steps as u64 * WORD,
                    FREE_WALKS..GROWING_WALKS => old.max(steps as u64 * WORD),
                    _ => LONGEST_LI,
                }
            }
            ItemKind::Custom(custom) => {
                let encoded = self.encoder.encode(custom, context, symbols, &self.names);
                let size = encoded.map_or(old, |encoded| encoded.size);
                if walk < FREE_WALKS { size } else { old.max(size) }
            }
            ItemKind::Data(data) => {
                placed = false;
                let mut count = 0u64;
                for value in &data.values {
                    if matches!(
                        value.kind,
                        ExprKind::Number(_) | ExprKind::Binary(..) | ExprKind::Call(_)
                    ) {
                        count += 1;
                        continue;
                    }
                    count += match symbols.evaluate(value, context) {
                        Ok(Evaluated { value: Value::String(bytes), placed: varies }) => {
                            placed |= varies;
                            bytes.len() as u64
                        }
                        _ => 1,
                    };
                }
                count.saturating_mul(data.width.bits / 8)
            }
            ItemKind::Pad(target) => {
                let rule = format!("padding only goes forward, and this is at {address}");
                quantity(target, address, &rule, context, symbols)? - address
            }
            ItemKind::Align(None) => address.next_multiple_of(WORD) - address,
            ItemKind::Align(Some(multiple)) => {
                aligned(address, multiple, context, symbols)? - address
            }
            ItemKind::Fill(values) => {
                quantity(&values[0], 0, "a count is 0 or more", context, symbols)?
            }
            fixed => {
                placed = false;
                match fixed {
                    ItemKind::Stock(stock) => stock.mnemonic().size(),
                    ItemKind::String(bytes) | ItemKind::Binary(bytes) => bytes.len() as u64,
                    ItemKind::Asset(picture) => picture.values.len() as u64,
                    _ => 0,
                }
            }
        };
        Ok(Evaluated { value, placed })
    }

    fn place_variables(
        &mut self,
        unit: &mut Unit<'a>,
        failures: &mut Vec<Failure>,
    ) -> Option<Option<Span>> {
        let mut indices: Vec<_> = (0..unit.ram.len()).collect();
        indices.sort_by_key(|&index| !is_near(&unit.ram[index]));
        let after_output = self.end.next_multiple_of(WORD);
        let mut next = self.room.unwrap_or(after_output);
        let mut moved = None;
        for index in indices {
            let (block, symbols) = (&unit.ram[index], &mut unit.symbols);
            let start = match block.placement {
                Placement::At(address) => {
                    quantity(address, 0, "an address is 0 or more", block.context, symbols)
                        .map_err(|failure| failures.push(failure))
                        .unwrap_or(0)
                }
                Placement::Near => next,
                _ => next.max(after_output),
            };
            let (end, changed) = place_block(block, start, symbols, failures);
            moved = moved.or(changed.then_some(Some(block.span)));
            self.blocks[index] = start..end;
            if !matches!(block.placement, Placement::At(_)) {
                next = end;
            }
        }
        moved
    }

    /// Reports what overlaps, and what passes the end of memory.
    fn check_room(&self, unit: &Unit, reporter: &mut Reporter) {
        let extent = |range: &Range<u64>| format!("0x{:X} to 0x{:X}", range.start, range.end - 1);
        let mut blocks: Vec<_> = (self.blocks.iter().zip(&unit.ram))
            .filter(|(range, block)| !(range.is_empty() || self.room.is_some() && is_near(block)))
            .map(|(range, block)| (range, block.span))
            .collect();
        blocks.sort_by_key(|(range, _)| range.start);
        // Of what lies before, that which ends last. It has no span if it is the program.
        let (mut taken, mut taker) = (&(0..self.end), None);
        for &(range, span) in &blocks {
            if range.start < taken.end {
                let other = if taker.is_some() { "others" } else { "the program" };
                let error = Diagnostic::error(format!("these variables overlap {other}"))
                    .label(span, format!("they take {}", extent(range)));
                reporter.add(match taker {
                    Some(other) => error.label(other, format!("these take {}", extent(taken))),
                    None => error.note(format!("the program takes {}", extent(taken))),
                });
            }
            if range.end > taken.end {
                (taken, taker) = (range, Some(span));
            }
        }
        let (used, memory) = (self.memory_used(), self.memory);
        if used > memory {
            let end =
                |&index: &usize| unit.symbols.addresses[index].saturating_add(self.sizes[index]);
            let item = self.order.iter().copied().find(|index| end(index) > memory);
            let block = blocks.iter().find(|(range, _)| range.end > memory);
            let span = item.map_or(block.map(|&(_, span)| span), |index| unit.items[index].span);
            let error = Diagnostic::error(format!(
                "the program needs {used} bytes of memory, and there are {memory}"
            ));
            reporter.add(
                span.into_iter().fold(error, |it, span| it.label(span, "this passes the end")),
            );
        }
    }
}

fn is_near(block: &RamBlock) -> bool {
    matches!(block.placement, Placement::Near)
}

/// Places a block's variables. Gives its end, and whether any of them moved.
fn place_block(
    block: &RamBlock,
    start: u64,
    symbols: &mut Symbols,
    failures: &mut Vec<Failure>,
) -> (u64, bool) {
    let (mut address, mut moved) = (start, false);
    for entry in &block.entries {
        let end = match *entry {
            RamEntry::Align(multiple) => aligned(address, multiple, block.context, symbols),
            RamEntry::Variable(id) => {
                let shape = symbols.shape(id);
                let mut bytes = |part| match symbols.value_of(part)?.value {
                    Value::Number(bytes) => Ok(bytes as u64),
                    _ => Ok(0),
                };
                let sizes =
                    shape.map_or(Ok((0, 0)), |it| Ok((bytes(it.element)?, bytes(it.size)?)));
                sizes.map(|(element, size)| {
                    let start = address.next_multiple_of(element.min(WORD).next_power_of_two());
                    let old =
                        std::mem::replace(&mut symbols.all[id].definition, Definition::Ram(start));
                    moved |= !matches!(old, Definition::Ram(old) if old == start);
                    start.saturating_add(size).min(u32::MAX.into())
                })
            }
        };
        address = end.map_err(|failure| failures.push(failure)).unwrap_or(address);
    }
    (address, moved)
}

fn aligned(
    address: u64,
    multiple: &Expr,
    context: Context,
    symbols: &mut Symbols,
) -> Result<u64, Failure> {
    let multiple = quantity(multiple, 1, "align to 1 byte or more", context, symbols)?;
    Ok(address.next_multiple_of(multiple))
}

/// An address or a number of bytes, from `least` up to the size of memory.
fn quantity(
    value: &Expr,
    least: u64,
    rule: &str,
    context: Context,
    symbols: &mut Symbols,
) -> Result<u64, Failure> {
    let number = symbols.number(value, context)?.value;
    let (message, rule) = match u64::try_from(number) {
        Ok(bytes) if (least..=ADDRESS_SPACE).contains(&bytes) => return Ok(bytes),
        Ok(bytes) if bytes > ADDRESS_SPACE => ("too large", "there are 16 MiB of memory"),
        _ => ("too small", rule),
    };
    let error = symbols.blame(value, context, &format!("{number} is {message} here"), rule);
    Err(Failure::new(error, context))
}
