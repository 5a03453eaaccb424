//! Draws the wires between placed blocks, and so finds how far apart the columns lie.

use std::collections::BTreeMap;

use super::block::Block;
use super::place::Column;
use crate::{Point, Wire};

/// A point whose x may not fit the grid until the drawing is centred.
type WidePoint = (i32, i16);

/// One net's straight stretches: for each end, the other ends.
#[derive(Clone, Default)]
struct Segments(BTreeMap<WidePoint, Vec<WidePoint>>);

/// Gives the blocks' positions and the wires, with the drawing's middle near (0, 0).
pub(super) fn route(
    blocks: &[Block],
    columns: &[Column],
    colours: &[u8],
) -> (Vec<Point>, Vec<Wire>) {
    let mut pin_counts = vec![0; colours.len()];
    let pins = blocks.iter().flat_map(|block| block.inputs.iter().chain(&block.outputs));
    pins.for_each(|&(_, net)| pin_counts[net] += 1);
    let mut nets = vec![Segments::default(); colours.len()];
    let mut positions = vec![(0, 0); blocks.len()];
    // Where each net enters the channel that is next.
    let mut entries: BTreeMap<usize, Vec<WidePoint>> = BTreeMap::new();
    let mut x = 0;
    for column in columns.iter().chain([&Column::default()]) {
        let placed = || column.blocks.iter().map(|&(index, row)| (&blocks[index], row));
        let inputs = placed().flat_map(|(block, row)| {
            block.inputs.iter().map(move |&(pin, net)| (net, (i32::from(pin.x), row + pin.y)))
        });
        let crossings = column.crossings.iter().map(|&(net, row)| (net, (0, row)));
        // Their x is from the column's middle, which depends on the channel's width.
        let exits: Vec<_> = inputs.chain(crossings.clone()).collect();

        let mut spans: BTreeMap<usize, (i16, i16)> = BTreeMap::new();
        let entering =
            entries.iter().flat_map(|(&net, spots)| spots.iter().map(move |&s| (net, s)));
        for (net, (_, row)) in entering.chain(exits.iter().copied()) {
            let span = spans.entry(net).or_insert((row, row));
            *span = (span.0.min(row), span.1.max(row));
        }
        let (tracks, width) = tracks(&spans);
        let reach = |side: usize| placed().map(|(block, _)| block.outline[side].x.abs()).max();
        let middle = x + width + 3 + i32::from(reach(0).unwrap_or(0));
        for (net, (offset, row)) in exits {
            entries.entry(net).or_default().push((middle + offset, row));
        }
        for (net, spots) in std::mem::take(&mut entries) {
            if pin_counts[net] > 1 {
                nets[net].comb(x + 2 + tracks[&net], spots);
            }
        }

        let outputs = placed().flat_map(|(block, row)| {
            block.outputs.iter().map(move |&(pin, net)| (net, (i32::from(pin.x), row + pin.y)))
        });
        for (net, (offset, row)) in outputs.chain(crossings) {
            entries.entry(net).or_default().push((middle + offset, row));
        }
        column.blocks.iter().for_each(|&(index, row)| positions[index] = (middle, row));
        x = middle + i32::from(reach(1).unwrap_or(0));
    }

    // By whole cells, so that no two pins of a custom component come to share one.
    let rows = positions.iter().map(|&(_, row)| row);
    let rise = (rows.clone().min().unwrap_or(0) + rows.max().unwrap_or(0)) / 16 * 8;
    let point = |(across, row): WidePoint| {
        Point::new((across - x / 16 * 8).try_into().expect("the circuit fits the grid"), row - rise)
    };
    let wires = nets.iter().zip(colours).flat_map(|(net, &colour)| {
        let points = move |path: Vec<WidePoint>| path.into_iter().map(point).collect();
        net.paths().map(move |path| Wire { colour, comment: String::new(), points: points(path) })
    });
    (positions.into_iter().map(point).collect(), wires.collect())
}

/// An upright track for each net of a channel, shared where they keep apart, and how many there are.
fn tracks(spans: &BTreeMap<usize, (i16, i16)>) -> (BTreeMap<usize, i32>, i32) {
    let mut spans: Vec<_> = spans.iter().map(|(&net, &span)| (span, net)).collect();
    spans.sort_unstable();
    let mut bottoms: Vec<i16> = Vec::new();
    let track = |((top, bottom), net): ((i16, i16), usize)| {
        if top == bottom {
            return (net, 0);
        }
        let track = bottoms.iter().position(|&end| end + 1 < top).unwrap_or(bottoms.len());
        bottoms.resize(bottoms.len().max(track + 1), 0);
        bottoms[track] = bottom;
        (net, track as i32)
    };
    (spans.into_iter().map(track).collect(), bottoms.len() as i32)
}

impl Segments {
    fn add(&mut self, a: WidePoint, b: WidePoint) {
        if a != b {
            self.0.entry(a).or_default().push(b);
            self.0.entry(b).or_default().push(a);
        }
    }

    /// Joins the spots to an upright wire at `x`.
    fn comb(&mut self, x: i32, mut spots: Vec<WidePoint>) {
        spots.sort_by_key(|&(_, row)| row);
        spots.iter().for_each(|&spot| self.add(spot, (x, spot.1)));
        spots.windows(2).for_each(|pair| self.add((x, pair[0].1), (x, pair[1].1)));
    }

    /// The stretches strung together, from each pin or junction to the next.
    fn paths(&self) -> impl Iterator<Item = Vec<WidePoint>> {
        let ends = self.0.iter().filter(|(_, others)| others.len() != 2);
        let paths =
            ends.flat_map(move |(&end, others)| others.iter().map(move |&to| self.follow(end, to)));
        paths.filter(|path| path.first() < path.last())
    }

    fn follow(&self, mut from: WidePoint, mut at: WidePoint) -> Vec<WidePoint> {
        let mut path = vec![from];
        while let [a, b] = self.0[&at][..] {
            let next = if a == from { b } else { a };
            if next.0 != from.0 && next.1 != from.1 {
                path.push(at);
            }
            (from, at) = (at, next);
        }
        path.push(at);
        path
    }
}
