//! Gives each block a column and a row.
//!
//! Signals run from left to right. Between two columns lies a channel for upright wires, and a net
//! that goes further crosses each column on a row of its own. A row of a channel is entered by one
//! net only, so wires may cross but never lie on each other.

use std::collections::{BTreeMap, BTreeSet};

use super::block::Block;
use crate::{Component, ComponentKind, Point};

/// One column of the drawing.
#[derive(Default)]
pub(super) struct Column {
    /// Each block, and the row of its position.
    pub blocks: Vec<(usize, i16)>,
    /// Each net that crosses it, and the row.
    pub crossings: Vec<(usize, i16)>,
}

pub(super) fn place(blocks: &[Block], components: &[Component], nets: usize) -> Vec<Column> {
    let kind = |block: &Block| components[block.components.start].kind;
    let numbers = column_numbers(blocks, kind, nets);
    // The first and last channel of each net. Channel n lies to the left of column n.
    let mut spans = vec![(usize::MAX, 0); nets];
    for (block, &column) in blocks.iter().zip(&numbers) {
        for (pins, channel) in [(&block.inputs, column), (&block.outputs, column + 1)] {
            for &(_, net) in pins {
                spans[net] = (spans[net].0.min(channel), spans[net].1.max(channel));
            }
        }
    }
    let mut columns: Vec<Column> = Vec::new();
    let mut arriving = BTreeMap::new();
    for number in 0..numbers.iter().max().map_or(0, |last| last + 1) {
        let mut rows = Rows::new(arriving);
        let mut column = Column::default();
        let crossing = (0..nets).filter(|&net| (spans[net].0..spans[net].1).contains(&number));
        let (straight, new): (Vec<_>, Vec<_>) =
            crossing.partition(|net| rows.of_nets.contains_key(net));
        column.crossings.extend(straight.into_iter().map(|net| (net, rows.cross(net))));
        for (index, block) in blocks.iter().enumerate().filter(|&(n, _)| numbers[n] == number) {
            let is_pin = matches!(kind(block), ComponentKind::INPUT | ComponentKind::OUTPUT);
            column.blocks.push((index, rows.put(block, is_pin)));
        }
        column.crossings.extend(new.into_iter().map(|net| (net, rows.cross(net))));

        arriving = column.crossings.iter().map(|&(net, row)| (row, net)).collect();
        for &(block, row) in &column.blocks {
            arriving.extend(blocks[block].outputs.iter().map(|&(pin, net)| (row + pin.y, net)));
        }
        columns.push(column);
    }
    columns
}

fn column_numbers(
    blocks: &[Block],
    kind: impl Fn(&Block) -> ComponentKind,
    nets: usize,
) -> Vec<usize> {
    let mut ready = vec![1; nets];
    let mut numbers = Vec::new();
    for block in blocks {
        let earliest = block.inputs.iter().map(|&(_, net)| ready[net]).max();
        let earliest = earliest.unwrap_or(usize::from(kind(block) != ComponentKind::INPUT));
        let number = block.column.unwrap_or(earliest);
        // A constant can be put wherever it is needed.
        let after = if block.inputs.is_empty() { 0 } else { 1 };
        block.outputs.iter().for_each(|&(_, net)| ready[net] = ready[net].max(number + after));
        numbers.push(number);
    }
    let inner =
        blocks.iter().zip(&numbers).filter(|(block, _)| kind(block) != ComponentKind::OUTPUT);
    let last = inner.map(|(_, number)| number + 1).max().unwrap_or(1);
    let mut first_read = vec![usize::MAX; nets];
    for (block, number) in blocks.iter().zip(&mut numbers) {
        if kind(block) == ComponentKind::OUTPUT {
            *number = last;
        }
        block.inputs.iter().for_each(|&(_, net)| first_read[net] = first_read[net].min(*number));
    }
    for (block, number) in blocks.iter().zip(&mut numbers) {
        let needed = block.outputs.iter().map(|&(_, net)| first_read[net]).min();
        if let Some(needed @ 1..usize::MAX) = needed
            && block.inputs.is_empty()
            && block.column.is_none()
            && kind(block) != ComponentKind::INPUT
        {
            *number = needed - 1;
        }
    }
    numbers
}

/// The rows of the column that is being filled.
struct Rows {
    /// The net on each row of the channel to the left.
    channel: BTreeMap<i16, usize>,
    /// One such row for each net.
    of_nets: BTreeMap<usize, i16>,
    taken: BTreeSet<i16>,
    /// The cells of the custom component's outline that have a pin.
    cells: BTreeSet<i16>,
    /// Where a block goes that has nothing to line up with.
    next: i16,
}

impl Rows {
    fn new(channel: BTreeMap<i16, usize>) -> Rows {
        let of_nets = channel.iter().map(|(&row, &net)| (net, row)).collect();
        Rows { channel, of_nets, taken: BTreeSet::new(), cells: BTreeSet::new(), next: 0 }
    }

    fn admits(&self, row: i16, net: usize) -> bool {
        self.channel.get(&row).is_none_or(|&other| other == net)
    }

    fn enter(&mut self, row: i16, net: usize) {
        self.channel.insert(row, net);
        self.of_nets.entry(net).or_insert(row);
    }

    fn cross(&mut self, net: usize) -> i16 {
        let wanted = self.of_nets.get(&net).copied().unwrap_or(0);
        let row = nearest(wanted, |row| !self.taken.contains(&row) && self.admits(row, net));
        self.taken.insert(row);
        self.enter(row, net);
        row
    }

    fn put(&mut self, block: &Block, is_pin: bool) -> i16 {
        let [top, bottom] = block.outline.map(|corner| corner.y);
        let cell = |row| Point::new(0, row).cell().y;
        let fits = |row: i16| {
            self.taken.range(row + top - 1..=row + bottom + 1).next().is_none()
                && block.inputs.iter().all(|&(pin, net)| self.admits(row + pin.y, net))
                && !(is_pin && self.cells.contains(&cell(row)))
        };
        let level =
            block.inputs.iter().filter_map(|(pin, net)| Some(self.of_nets.get(net)? - pin.y));
        let level: Vec<i16> = level.collect();
        let middle =
            level.iter().map(|&row| i32::from(row)).sum::<i32>().checked_div(level.len() as i32);
        let wanted = middle.map_or(self.next, |row| row as i16);
        let straight = level.iter().copied().filter(|&row| fits(row));
        let row = straight
            .min_by_key(|row| row.abs_diff(wanted))
            .unwrap_or_else(|| nearest(wanted, fits));

        self.taken.extend(row + top..=row + bottom);
        self.cells.extend(is_pin.then(|| cell(row)));
        self.next = row + if is_pin { 8 } else { bottom + 3 };
        block.inputs.iter().for_each(|&(pin, net)| self.enter(row + pin.y, net));
        row
    }
}

fn nearest(wanted: i16, fits: impl Fn(i16) -> bool) -> i16 {
    let rows = (0..16_000).flat_map(|distance| [wanted + distance, wanted - distance]);
    rows.take_while(|row| row.abs() < 16_000)
        .find(|&row| fits(row))
        .expect("the circuit fits the grid")
}
