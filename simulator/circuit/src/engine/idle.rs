//! Tells from a tick that the plain evaluator has done whether anything can still change.

use rustc_hash::FxHashMap;

use crate::{Binary, Evaluator, Netlist, Op, Part, Store, Unary, mask};

/// Whether the stores, taken together, have left the RAMs as they were.
pub(super) fn rams_rest(stores: &[Store]) -> bool {
    let mut bytes = FxHashMap::default();
    for store in stores.iter().filter(|store| store.old_bytes() != store.new_bytes()) {
        let pairs = store.old_bytes().iter().zip(store.new_bytes());
        for (address, (&old, &new)) in (store.address..).zip(pairs) {
            bytes.entry((store.ram, address)).or_insert((old, new)).1 = new;
        }
    }
    bytes.values().all(|(first, last)| first == last)
}

/// Whether the tick could have had other effects with another time, key or input.
///
/// It follows the bits that the devices can influence. The others are the same whatever the
/// devices give, so the answer is too.
pub(super) fn depends_on_devices(netlist: &Netlist, evaluator: &Evaluator) -> bool {
    let mut taint = Taint { evaluator, bits: vec![0; netlist.nets.len()] };
    // For each net, how many of its drivers may drive.
    let mut drivers = vec![0; netlist.nets.len()];
    for part in &netlist.parts {
        let is_enabled = || taint.value(part, 0) == 1 || taint.input(part, 0) != 0;
        match part.op {
            Op::Input | Op::Keyboard(_) if is_enabled() => return true,
            Op::Switch | Op::Load(_) | Op::Input if !is_enabled() => continue,
            Op::Inert => continue,
            _ => {}
        }
        let mut place = 0;
        for (number, pin) in part.outputs.iter().enumerate() {
            taint.bits[pin.net] |= taint.output(part, number, place) & mask(pin.width);
            place += u32::from(pin.width);
            drivers[pin.net] += 1;
            if drivers[pin.net] > 1 && taint.bits[pin.net] != 0 {
                return true;
            }
        }
    }
    netlist.parts.iter().any(|part| match part.op {
        Op::Delay(_) | Op::Halt => taint.input(part, 0) != 0,
        Op::Register(_) | Op::Counter(_) | Op::DelayedLoad { .. } => taint.if_enabled(part),
        Op::Store(_) | Op::Output | Op::Screen(_) => taint.if_enabled(part),
        _ => false,
    })
}

struct Taint<'a> {
    evaluator: &'a Evaluator,
    /// For each net, the bits that the devices can influence.
    bits: Vec<u64>,
}

impl Taint<'_> {
    fn value(&self, part: &Part, input: usize) -> u64 {
        self.evaluator.pin(part.inputs[input])
    }

    fn input(&self, part: &Part, input: usize) -> u64 {
        part.inputs.get(input).map_or(0, |pin| self.bits[pin.net] & mask(pin.width))
    }

    fn any_input(&self, part: &Part) -> bool {
        (0..part.inputs.len()).any(|input| self.input(part, input) != 0)
    }

    fn if_enabled(&self, part: &Part) -> bool {
        self.input(part, 0) != 0 || self.value(part, 0) == 1 && self.any_input(part)
    }

    /// `place` is the width of the outputs before this one.
    fn output(&self, part: &Part, number: usize, place: u32) -> u64 {
        let inputs = 0..part.inputs.len();
        let (first, all) = (self.input(part, 0), u64::MAX);
        let either = inputs.clone().fold(0, |bits, input| bits | self.input(part, input));
        let unless_settled_by = |settling: u64| {
            let open = |input| self.input(part, input) | self.value(part, input) ^ settling;
            inputs.clone().map(open).fold(either, |bits, open| bits & open)
        };
        match part.op {
            Op::Time | Op::LevelInput(_) => all,
            Op::Keyboard(_) => u64::from(number == 0),
            Op::Delay(_) | Op::Register(_) | Op::Counter(_) | Op::DelayedLoad { .. } => 0,
            Op::Buffer | Op::Unary(Unary::Not) | Op::Binary(Binary::Xor | Binary::Xnor) => either,
            Op::Binary(Binary::And | Binary::Nand) => unless_settled_by(0),
            Op::Binary(Binary::Or | Binary::Nor) => unless_settled_by(all),
            Op::Switch if first == 0 => self.input(part, 1),
            Op::Mux if first == 0 => self.input(part, 1 + self.value(part, 0) as usize),
            Op::Split => first.unbounded_shr(place),
            Op::Index(shift) if shift < 0 => first << -shift,
            Op::Index(shift) => first >> shift,
            Op::Join => inputs.rev().fold(0, |high: u64, input| {
                high.unbounded_shl(part.inputs[input].width.into()) | self.input(part, input)
            }),
            _ if either == 0 => 0,
            _ => all,
        }
    }
}
