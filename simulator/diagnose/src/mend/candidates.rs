//! The repairs that are worth a try, given the components and nets under suspicion.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use symphony_circuit::{Component, Kind, Op, Point, mask};

use super::design::{Design, Spot};
use super::edit::{Change, Edit, distance};
use super::sheet::{Role, Sheet, pins_of};
use super::trace::Focus;
use crate::checks::language::{Form, Language};
use crate::checks::rig::{Cpu, Recording};

const WIDTHS: [u8; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 32, 48, 64];

/// How many cells a component may lie from its wires.
const NUDGE: i16 = 6;
/// With how many of the nearest like pins a pin's wire is exchanged.
const NEIGHBOURS: usize = 10;

/// Repairs of which one that works is enough, the most natural first.
pub type Family = Vec<Candidate>;

pub struct Candidate {
    pub edit: Edit,
    /// Candidates of a family that share this bring the same values to the failing program.
    pub class: Option<u64>,
}

fn family(edits: impl IntoIterator<Item = Edit>) -> Family {
    edits.into_iter().map(|edit| Candidate { edit, class: None }).collect()
}

/// The kinds of repair, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    /// Within one component, or one wire added or removed.
    Local,
    /// One wire moved, or a less common width or kind.
    Moves,
    /// Wires exchanged between components, or a NOT added.
    Rare,
}

/// For each sheet and net, a hash of what its lowest bit and of what all its bits carried.
pub struct Signatures(Vec<Vec<[u64; 2]>>);

impl Signatures {
    pub fn new(design: &Design, cpu: &Cpu, recording: &Recording) -> Signatures {
        let blank =
            |sheet: &Sheet| vec![[FxHasher::default(), FxHasher::default()]; sheet.net_count];
        let mut all: Vec<_> = design.sheets.iter().map(|sheet| blank(sheet)).collect();
        for (instance, sheet) in cpu.netlist.instances().iter().zip(design.instances(&cpu.netlist))
        {
            let mut seen = FxHashSet::default();
            let pins = design.sheets[sheet].pins.iter().zip(&instance.wire_nets);
            for (pin, &net) in pins.filter(|it| seen.insert(it.0.net)) {
                let [bit, word] = &mut all[sheet][pin.net];
                for nets in &recording.nets {
                    (1 + (nets[net].unwrap_or(0) & 1)).hash(bit);
                    (nets[net], cpu.netlist.nets()[net].width).hash(word);
                }
            }
        }
        let finish = |nets: Vec<[FxHasher; 2]>| nets.into_iter().map(|it| it.map(|it| it.finish()));
        Signatures(all.into_iter().map(|nets| finish(nets).collect()).collect())
    }
}

pub struct Candidates<'a> {
    pub design: &'a Design,
    pub focus: &'a Focus,
    pub signatures: Option<&'a Signatures>,
}

impl Candidates<'_> {
    pub fn families(&self, tier: Tier) -> impl Iterator<Item = Family> {
        let components = self.design.spots().flat_map(move |spot| match tier {
            Tier::Local | Tier::Moves if self.focus.components.contains(&spot) => {
                self.local(spot, tier)
            }
            Tier::Local => vec![self.nudges(spot)],
            Tier::Rare if self.focus.components.contains(&spot) => self.rare(spot),
            _ => Vec::new(),
        });
        let sheets = (0..self.design.sheets.len()).filter(move |_| tier != Tier::Rare);
        // Wires come first: many a gate can be made to give the 1 that a missing wire would bring.
        sheets.flat_map(move |sheet| self.rewirings(sheet, tier)).chain(components)
    }

    fn local(&self, spot: Spot, tier: Tier) -> Vec<Family> {
        let (sheet, component) = (&self.design.sheets[spot.sheet], self.design.component(spot));
        let changes = [widths(component), settings(component), self.siblings(spot)];
        let edits = |changes: Vec<Change>| {
            let due =
                changes.into_iter().filter(|&it| is_common(component, it) == (tier == Tier::Local));
            due.map(|it| Edit::Component(spot, it)).collect::<Vec<_>>()
        };
        let pins: Vec<usize> = sheet.pins_of(spot.component).collect();
        let pairs = pins.iter().flat_map(|&a| pins.iter().map(move |&b| [a, b]));
        let swaps = pairs.filter(|[a, b]| a < b).filter_map(|pins| self.swap(spot.sheet, pins));
        let changes = changes.into_iter().map(|it| family(edits(it)));
        changes.chain([family(swaps), self.nudges(spot)]).collect()
    }

    fn swap(&self, sheet: usize, pins: [usize; 2]) -> Option<Edit> {
        let [a, b] = pins.map(|pin| &self.design.sheets[sheet].pins[pin]);
        let matters = [a, b].iter().any(|pin| self.focus.nets.contains(&(sheet, pin.net)));
        let is_small = self.design.sheets[sheet].pins_of(a.component).count() <= 4;
        (matters && a.net != b.net && (a.is_output() == b.is_output() || is_small))
            .then_some(Edit::Swap { sheet, pins })
    }

    /// Kinds that have a pin wherever this component has a wire.
    fn siblings(&self, spot: Spot) -> Vec<Change> {
        use Op::*;
        let computes = |kind: Kind| {
            matches!(kind.op(), Some(Constant(_) | Unary(_) | Binary(_) | Add | Switch | Mux))
                || matches!(kind.op(), Some(Decode | Split | Join))
                || kind.op().is_some_and(Op::is_memory)
        };
        let (sheet, component) = (&self.design.sheets[spot.sheet], self.design.component(spot));
        let pins = sheet.pins_of(spot.component).map(|pin| &sheet.pins[pin]);
        let wired: Vec<_> = pins.filter(|pin| sheet.saved.has_wire(pin.point)).collect();
        let fits = |&kind: &Kind| {
            let has = |point, pins: &[symphony_circuit::PinInfo]| {
                pins.iter().any(|it| component.pin_position(it.offset) == point)
            };
            let side = |is_output| if is_output { kind.outputs() } else { kind.inputs() };
            computes(kind) && wired.iter().all(|pin| has(pin.point, side(pin.is_output())))
        };
        let own = component.width.and_then(|it| u8::try_from(it).ok());
        let own = own.filter(|_| component.kind.has_width());
        let kinds = Kind::ALL.iter().copied().filter(|&kind| kind != component.kind).filter(fits);
        let mut kinds: Vec<Kind> = kinds.filter(|_| computes(component.kind)).collect();
        kinds.sort_by_key(|kind| kind.inputs() != component.kind.inputs());
        let widths = |kind: Kind| match own {
            _ if !kind.has_width() => vec![1],
            Some(bits) => vec![bits],
            None if matches!(kind.op(), Some(Split | Join)) => vec![8, 16, 32],
            None => vec![32],
        };
        let sized = |kind| widths(kind).into_iter().map(move |bits| Change::Kind(kind, bits));
        kinds.into_iter().flat_map(sized).collect()
    }

    /// Turns, and moves by a few cells, that bring more of a component's pins onto wires.
    fn nudges(&self, spot: Spot) -> Family {
        let (sheet, component) = (&self.design.sheets[spot.sheet], self.design.component(spot));
        let pins = pins_of(
            0,
            &Component { position: Point::default(), rotation: 0, ..component.clone() },
            &self.design.sheets,
        );
        let wired = |at: Point, rotation: u8| {
            pins.iter()
                .filter(|it| sheet.saved.has_wire(at.plus(it.point.turned(rotation))))
                .count()
        };
        let (at, rotation) = (component.position, component.rotation);
        let steps = (-NUDGE..=NUDGE)
            .flat_map(|x| (-NUDGE..=NUDGE).map(move |y| (at.plus(Point::new(x, y)), rotation)));
        let places = steps.chain((0..4).map(|rotation| (at, rotation)));
        let now = wired(at, rotation);
        let mut better: Vec<_> =
            places.filter(|it| now < pins.len() && wired(it.0, it.1) > now).collect();
        better.sort_by_key(|it| std::cmp::Reverse(wired(it.0, it.1)));
        let better = better.into_iter().take(3);
        family(better.map(|(at, rotation)| Edit::Component(spot, Change::Position(at, rotation))))
    }

    fn rare(&self, spot: Spot) -> Vec<Family> {
        let (index, sheet) = (spot.sheet, &self.design.sheets[spot.sheet]);
        let kind = |pin: usize| sheet.components[sheet.pins[pin].component].kind;
        let mut families = Vec::new();
        for a in sheet.pins_of(spot.component) {
            let pin = &sheet.pins[a];
            let is_alike = |&b: &usize| {
                let other = &sheet.pins[b];
                let is_like = kind(a) == kind(b) || kind(a).is_port() && kind(b).is_port();
                is_like
                    && other.role == pin.role
                    && (other.name == pin.name || kind(a) == Kind::CUSTOM)
                    && other.component != pin.component
            };
            let mut others: Vec<usize> = (0..sheet.pins.len()).filter(is_alike).collect();
            others.sort_by_key(|&b| distance(sheet.pins[b].point, pin.point));
            let near = others.into_iter().take(NEIGHBOURS);
            families.push(family(near.filter_map(|b| self.swap(index, [a.min(b), a.max(b)]))));
            if pin.role == Role::ReadsBit && self.focus.nets.contains(&(index, pin.net)) {
                families.push(family([Edit::Invert { sheet: index, pin: a }]));
            }
        }
        families
    }

    /// Takes whole nets, single pins, and the pins at either end of a wire, to other nets.
    fn rewirings(&self, index: usize, tier: Tier) -> impl Iterator<Item = Family> {
        let sheet = &self.design.sheets[index];
        let nets = sheet.nets();
        let has = move |pins: &[usize], role| pins.iter().any(|&pin| sheet.pins[pin].role == role);
        let drives = move |pins: &[usize]| has(pins, Role::Drives) || has(pins, Role::Switches);
        let in_focus = move |net| self.focus.nets.contains(&(index, net));
        groups(sheet, &nets).into_iter().map(move |pins| {
            let (from, first) = (sheet.pins[pins[0]].net, sheet.pins[pins[0]].point);
            let is_whole = pins.len() == nets[from].len();
            let spot = Spot { sheet: index, component: sheet.pins[pins[0]].component };
            let is_suspect =
                in_focus(from) && (pins.len() > 1 || self.focus.components.contains(&spot));
            let edit = |to| Edit::Rewire { sheet: index, pins: pins.clone(), to };
            if is_whole != (tier == Tier::Local) {
                let is_cut = tier == Tier::Local && is_suspect;
                return family(is_cut.then(|| edit(None)));
            }
            let suits = |&to: &usize| match &nets[to][..] {
                [] => false,
                _ if to == from => false,
                there if !drives(&pins) => is_suspect && drives(there),
                _ if !is_suspect && !in_focus(to) => false,
                // To join a net that nothing drives is that net's repair.
                there if !drives(there) => !is_whole,
                there => !has(&pins, Role::Drives) && !has(there, Role::Drives),
            };
            let mut targets: Vec<usize> = (0..nets.len()).filter(suits).collect();
            targets.sort_by_cached_key(|&to| {
                let there = nets[to].iter().map(|&pin| &sheet.pins[pin]);
                let is_read = there.clone().any(|pin| !pin.is_output());
                (is_read, there.map(|pin| distance(pin.point, first)).min())
            });
            let bits = usize::from(has(&pins, Role::ReadsWord));
            let signatures = self.signatures.filter(|_| !drives(&pins));
            let class = |net: usize| signatures.map(|it| it.0[index][net][bits]);
            let changes = |&to: &usize| class(to).is_none() || class(to) != class(from);
            let candidate = |to| Candidate { edit: edit(Some(to)), class: class(to) };
            targets.into_iter().filter(changes).map(candidate).collect()
        })
    }
}

/// The sets of pins that one wire, or the lack of one, sets apart.
fn groups(sheet: &Sheet, nets: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut pins_at: FxHashMap<Point, Vec<usize>> = FxHashMap::default();
    for (index, pin) in sheet.pins.iter().enumerate() {
        if sheet.saved.nets.get(&pin.point) == Some(&pin.net) {
            pins_at.entry(pin.point).or_default().push(index);
        }
    }
    let wires = sheet.saved.circuit.wires.iter().enumerate();
    let ends = wires.filter_map(|(wire, it)| Some(it.ends()?.map(|end| (wire, end)))).flatten();
    let sides = ends.map(|(wire, end)| {
        let points = sheet.saved.reach(end, Some(wire));
        points.iter().filter_map(|point| pins_at.get(point)).flatten().copied().collect()
    });
    let singles = (0..sheet.pins.len()).map(|pin| vec![pin]);
    let mut seen = FxHashSet::default();
    let is_new = |pins: &Vec<usize>| {
        let mut sorted = pins.clone();
        sorted.sort_unstable();
        !pins.is_empty() && seen.insert(sorted)
    };
    singles.chain(nets.iter().cloned()).chain(sides).filter(is_new).collect()
}

/// Whether a change undoes one of the slips that players make most.
fn is_common(component: &Component, change: Change) -> bool {
    let (kind, is_field) = (component.kind, component.kind == Kind::INDEXER);
    match change {
        Change::Width(bits) => {
            is_field || bits.is_power_of_two() && component.width < Some(bits.into())
        }
        Change::Kind(other, _) => {
            (kind.inputs(), kind.outputs()) == (other.inputs(), other.outputs())
        }
        _ => true,
    }
}

fn widths(component: &Component) -> Vec<Change> {
    let others = WIDTHS.into_iter().filter(|&bits| component.width != Some(bits.into()));
    let whole_bytes = |bits: &u8| !component.kind.is_port() || bits.is_multiple_of(8);
    others.filter(|_| component.kind.has_width()).filter(whole_bytes).map(Change::Width).collect()
}

fn settings(component: &Component) -> Vec<Change> {
    let old = component.setting(0);
    let values: Vec<u64> = match component.kind {
        Kind::RAM => {
            let sizes =
                [64, 256].into_iter().filter(|&it| (1..it.into()).contains(&component.memory_size));
            return [Change::ByteOrder, Change::NoPipeline]
                .into_iter()
                .chain(sizes.map(Change::Size))
                .collect();
        }
        Kind::INDEXER => {
            (0..=32).chain(-32..0).chain([40, 48, 56, 63]).map(i64::cast_unsigned).collect()
        }
        Kind::CONSTANT => {
            let bits = component.width.map_or(64, |bits| bits.clamp(1, 64) as u8);
            let near = (0..bits).flat_map(|n| [old ^ 1 << n, 1 << n, mask(n + 1), !mask(n)]);
            let all = (0..=32).chain([old.wrapping_add(1), old.wrapping_sub(1)]).chain(near);
            all.map(|value| value & mask(bits)).collect()
        }
        _ => Vec::new(),
    };
    values.into_iter().filter(|&value| value != old).map(Change::Value).collect()
}

/// Other opcodes for a form, and for it and its twin together.
pub fn respellings(language: &Language, form: Form) -> Vec<Family> {
    let opcode = language.opcode_bits();
    if opcode.count_ones() > 8 || form == Form::NOP {
        return Vec::new();
    }
    let next = |&bits: &u32| Some(bits.wrapping_sub(opcode) & opcode).filter(|&it| it != 0);
    let flips = || std::iter::successors(Some(0), next).skip(1);
    let both = vec![form.min(form.twin()), form.max(form.twin())];
    let sets = [vec![form]].into_iter().chain(language.has(form.twin()).then_some(both));
    sets.map(|forms| family(flips().map(|bits| Edit::Respell { forms: forms.clone(), bits })))
        .collect()
}
