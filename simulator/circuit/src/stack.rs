//! Which ports belong to which RAM: those that are stacked on top of it.

use rustc_hash::FxHashMap;

use crate::{Component, ComponentKind, Point};

/// The row above a RAM's position where its stack begins.
const FIRST_ROW: i16 = -9;

/// For a port on top of a stack whose free row is `free`: its own row, and the next free one.
fn rows(is_store: bool, free: i16) -> (i16, i16) {
    if is_store {
        (free.wrapping_sub(1), free.wrapping_sub(3))
    } else {
        (free, free.wrapping_sub(2))
    }
}

/// Where ports of these kinds lie from their RAM, both from top to bottom.
pub fn offsets(ports: &[ComponentKind]) -> Vec<Point> {
    let (mut offsets, mut free) = (vec![Point::default(); ports.len()], FIRST_ROW);
    for (offset, &kind) in offsets.iter_mut().zip(ports).rev() {
        (offset.y, free) = rows(kind == ComponentKind::STORE_PORT, free);
    }
    offsets
}

/// Each RAM among the components, with its ports from top to bottom.
pub fn stacks(components: &[Component]) -> Vec<(usize, Vec<usize>)> {
    let mut ports = FxHashMap::default();
    for (index, port) in components.iter().enumerate() {
        if port.kind.is_port() {
            ports.entry((port.position, port.kind == ComponentKind::STORE_PORT)).or_insert(index);
        }
    }
    let rams = components.iter().enumerate().filter(|(_, ram)| ram.kind == ComponentKind::RAM);
    rams.map(|(index, ram)| {
        let (mut stack, mut free) = (Vec::new(), FIRST_ROW);
        while let Some((port, next)) = [false, true].into_iter().find_map(|is_store| {
            let (row, next) = rows(is_store, free);
            Some((ports.remove(&(ram.pin_position(Point::new(0, row)), is_store))?, next))
        }) {
            stack.push(port);
            free = next;
        }
        stack.reverse();
        (index, stack)
    })
    .collect()
}
