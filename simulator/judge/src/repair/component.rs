//! Changes to one component: its width, its settings, its kind.

use symphony_circuit::{Component, ComponentKind, Link, Op, PinInfo, PinWidth, Point, mask};

use crate::locate::schematic::{Role, Schematic};

const WIDTHS: [u8; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 32, 48, 64];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// In bits.
    Width(u8),
    /// A constant's value, or an indexer's shift.
    Value(u64),
    /// Puts another kind in its place.
    Replace { kind: ComponentKind, bits: u8 },
    /// Leaves its wires where they are.
    Move { to: Point, rotation: u8 },
    /// Gives a RAM the other one.
    ByteOrder,
    /// A RAM's, in bytes.
    Size(u32),
    /// Makes a DRAM a fast RAM.
    NoPipeline,
    /// Makes this a screen's only link.
    Link { target: i64, inner: i64 },
}

impl Change {
    pub fn apply(self, it: &mut Component) {
        match self {
            Change::Width(bits) => it.width = Some(bits.into()),
            Change::Value(value) => it.settings = vec![value],
            Change::Replace { kind, bits } => (it.kind, it.width) = (kind, Some(bits.into())),
            Change::Move { to, rotation } => (it.position, it.rotation) = (to, rotation),
            Change::ByteOrder => it.little_endian ^= true,
            Change::Size(bytes) => it.memory_size = bytes.into(),
            Change::NoPipeline => it.settings.clear(),
            Change::Link { target, inner } => {
                it.links = vec![Link { target, inner, ..Link::default() }]
            }
        }
    }

    /// Whether it undoes one of the mistakes that players make most.
    pub fn is_common(self, old: &Component) -> bool {
        match self {
            Change::Width(_) if old.kind == ComponentKind::INDEXER => true,
            Change::Width(bits) => bits.is_power_of_two() && old.width < Some(bits.into()),
            Change::Replace { kind, .. } => has_same_pins(old.kind, kind),
            _ => true,
        }
    }
}

pub fn has_same_pins(a: ComponentKind, b: ComponentKind) -> bool {
    (a.inputs(), a.outputs()) == (b.inputs(), b.outputs())
}

/// Whether more pins would lie on wires if the component were of this kind.
pub fn meets_more_wires(schematic: &Schematic, old: &Component, kind: ComponentKind) -> bool {
    let wired = |kind: ComponentKind| {
        kind.pins().filter(|it| schematic.saved.has_wire(old.pin_position(it.offset))).count()
    };
    wired(kind) > wired(old.kind)
}

/// Whether a component gives a word of which nothing reads more than one bit.
pub fn is_word_among_bits(schematic: &Schematic, index: usize) -> bool {
    let Component { kind, width, .. } = schematic.components[index];
    let gives_word = width > Some(1) && kind.outputs().iter().any(|it| it.width == PinWidth::Own);
    let own = schematic.pins_of(index).map(|pin| &schematic.pins[pin]);
    let is_read_as_word =
        |net| schematic.pins.iter().any(|it| it.net == net && it.role == Role::WordInput);
    gives_word && !own.filter(|it| it.is_output()).any(|it| is_read_as_word(it.net))
}

pub fn widths(component: &Component) -> Vec<Change> {
    let others = WIDTHS.into_iter().filter(|&bits| component.width != Some(bits.into()));
    let whole_bytes = |bits: &u8| !component.kind.is_port() || bits.is_multiple_of(8);
    others.filter(|_| component.kind.has_width()).filter(whole_bytes).map(Change::Width).collect()
}

pub fn settings(component: &Component) -> Vec<Change> {
    let old = component.setting(0);
    let values: Vec<u64> = match component.kind {
        ComponentKind::RAM => {
            let is_larger = |&bytes: &u32| (1..bytes.into()).contains(&component.memory_size);
            let sizes = [64, 256].into_iter().filter(is_larger).map(Change::Size);
            return [Change::ByteOrder, Change::NoPipeline].into_iter().chain(sizes).collect();
        }
        ComponentKind::INDEXER => {
            (0..=32).chain(-32..0).chain([40, 48, 56, 63]).map(i64::cast_unsigned).collect()
        }
        ComponentKind::CONSTANT => {
            let bits = component.width.map_or(64, |bits| bits.clamp(1, 64) as u8);
            let near = (0..bits).flat_map(|n| [old ^ 1 << n, 1 << n, mask(n + 1), !mask(n)]);
            let all = (0..=32).chain([old.wrapping_add(1), old.wrapping_sub(1)]).chain(near);
            all.map(|value| value & mask(bits)).collect()
        }
        _ => Vec::new(),
    };
    values.into_iter().filter(|&value| value != old).map(Change::Value).collect()
}

/// Kinds that have a pin wherever this component has a wire.
pub fn replacements(schematic: &Schematic, index: usize) -> Vec<Change> {
    use Op::*;
    let computes = |kind: ComponentKind| {
        if kind.has_size_pins() {
            return false;
        }
        matches!(kind.op(), Some(Constant(_) | Unary(_) | Binary(_) | Add | Switch | Mux))
            || matches!(kind.op(), Some(Decode | Split | Join))
            || kind.op().is_some_and(Op::is_memory)
    };
    let component = &schematic.components[index];
    let pins = schematic.pins_of(index).map(|pin| &schematic.pins[pin]);
    let wired: Vec<_> = pins.filter(|pin| schematic.saved.has_wire(pin.point)).collect();
    let fits = |&kind: &ComponentKind| {
        let has = |point, pins: &[PinInfo]| {
            pins.iter().any(|it| component.pin_position(it.offset) == point)
        };
        let side = |is_output| if is_output { kind.outputs() } else { kind.inputs() };
        computes(kind) && wired.iter().all(|pin| has(pin.point, side(pin.is_output())))
    };
    let own = component.width.and_then(|it| u8::try_from(it).ok());
    let own = own.filter(|_| component.kind.has_width());
    let kinds =
        ComponentKind::ALL.iter().copied().filter(|&kind| kind != component.kind).filter(fits);
    let mut kinds: Vec<ComponentKind> = kinds.filter(|_| computes(component.kind)).collect();
    kinds.sort_by_key(|kind| kind.inputs() != component.kind.inputs());
    let widths = |kind: ComponentKind| match own {
        _ if !kind.has_width() => vec![1],
        Some(bits) => vec![bits],
        None if matches!(kind.op(), Some(Split | Join)) => vec![8, 16, 32],
        None => vec![8, 32],
    };
    let sized = |kind| widths(kind).into_iter().map(move |bits| Change::Replace { kind, bits });
    kinds.into_iter().flat_map(sized).collect()
}
