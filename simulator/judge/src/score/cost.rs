//! The one table of what components cost.

use rustc_hash::FxHashMap;
use symphony_circuit::{Component, ComponentKind, Netlist, Op, Origin, Part};

use super::{Cost, LevelResults};

/// How a cost follows from the width, and from the base, which is the cost at 8 bits.
#[derive(Clone, Copy)]
enum Rule {
    Flat,
    /// So much for each bit, and a little more or less for all of them.
    PerBit,
    /// A little more than in proportion, above 8 bits.
    Steep,
    Linear,
    Square,
    LinearLog,
    /// The delay of a carry that passes every bit.
    Ripple,
    /// The delay of a shifter's layers.
    Layers,
    /// One more for each doubling of the width.
    Tree,
}

impl Rule {
    fn apply(self, base: u64, width: u64) -> u64 {
        let log = (width as f64).log2();
        let linear = (base * width).div_ceil(8);
        match self {
            Rule::Flat => base,
            Rule::PerBit if base % 8 <= 3 => base / 8 * width + base % 8,
            Rule::PerBit => ((base / 8 + 1) * width + base % 8).saturating_sub(8),
            Rule::Steep if width > 8 => base + ((width - 8) * base).div_ceil(7),
            Rule::Square if width > 8 => (width * width * base).div_ceil(64),
            Rule::LinearLog if width > 8 => ((base * width) as f64 * log / 24.0).ceil() as u64,
            Rule::Linear | Rule::Steep | Rule::Square | Rule::LinearLog => linear,
            Rule::Ripple => linear.max(base.min(4)),
            Rule::Layers => ((base as f64 * log / 3.0).ceil() as u64).max(base.min(4)),
            Rule::Tree => base + (log - 3.0).ceil().max(0.0) as u64,
        }
    }
}

struct Row {
    base: Cost,
    gates: Rule,
    delay: Rule,
    /// The level whose results replace the base; may be empty.
    level: &'static str,
    /// The level of the one-bit gate, eight of which do so too; may be empty.
    bit_level: &'static str,
}

/// `None` for what is free, and for a RAM and its ports.
fn row(kind: ComponentKind) -> Option<Row> {
    use {ComponentKind as K, Rule::*};
    let (base_gates, base_delay, gates, delay, level) = match kind {
        K::AND | K::NAND | K::OR | K::NOR => (1, 1, Flat, Flat, ""),
        K::NOT => (1, 1, Flat, Flat, "not_gate"),
        K::AND_3 => (2, 2, Flat, Flat, "and_gate_3"),
        K::OR_3 => (2, 2, Flat, Flat, "or_gate_3"),
        K::XOR => (4, 3, Flat, Flat, "xor_gate"),
        K::XNOR => (4, 3, Flat, Flat, "xnor"),
        K::BIT_SWITCH => (2, 1, Flat, Flat, ""),
        K::BIT_DELAY => (5, 4, Flat, Flat, ""),
        K::BIT_REGISTER => (10, 6, Flat, Flat, "saving_gracefully"),
        K::FULL_ADDER => (8, 4, Flat, Flat, "full_adder"),
        K::DECODER_1 => (1, 1, Flat, Flat, "decoder_1"),
        K::DECODER_2 => (4, 2, Flat, Flat, "decoder_2"),
        K::DECODER_3 => (20, 3, Flat, Flat, "decoder_3"),
        K::TIME => (95, 14, Flat, Flat, ""),
        K::WORD_OR | K::WORD_AND | K::WORD_NOR => (8, 1, PerBit, Flat, ""),
        K::WORD_NOT => (8, 1, PerBit, Flat, "byte_not"),
        K::WORD_NAND => (8, 1, PerBit, Flat, "byte_nand"),
        K::WORD_XOR => (32, 3, PerBit, Flat, "byte_xor"),
        K::WORD_XNOR => (32, 3, PerBit, Flat, ""),
        K::SWITCH => (16, 1, PerBit, Flat, ""),
        K::EQUAL => (50, 10, PerBit, Tree, "byte_equal"),
        K::REGISTER | K::AUTOMATIC_REGISTER => (120, 6, PerBit, Flat, "saving_bytes"),
        K::MUX => (50, 4, PerBit, Flat, "byte_mux"),
        K::DELAY | K::AUTOMATIC_DELAY => (40, 4, PerBit, Flat, ""),
        K::LESS_UNSIGNED => (100, 18, Steep, Ripple, "byte_less_u"),
        K::LESS_SIGNED => (100, 18, Steep, Ripple, "byte_less_s"),
        K::NEGATE => (100, 25, Steep, Ripple, "signed_negator"),
        K::COUNTER => (170, 20, Steep, Ripple, "counter"),
        K::INCREMENT => (40, 10, Steep, Ripple, ""),
        K::ADD => (100, 50, Linear, Ripple, "byte_adder"),
        K::LEADING_ZEROS | K::TRAILING_ZEROS => (35, 16, Linear, Ripple, "count_leading_zeroes"),
        K::MULTIPLY => (400, 200, Square, Ripple, "multiply"),
        K::DIVIDE => (656, 273, Square, Ripple, "byte_divide"),
        K::MODULO => (656, 273, Square, Ripple, "byte_mod"),
        K::SHIFT_LEFT | K::SHIFT_RIGHT | K::ROTATE_LEFT | K::ROTATE_RIGHT => {
            (150, 13, LinearLog, Layers, "byte_lsr")
        }
        K::SHIFT_RIGHT_SIGNED => (150, 13, LinearLog, Layers, "byte_asr"),
        _ => return None,
    };
    let bit_level = match kind {
        K::WORD_NOT => "not_gate",
        K::WORD_XOR => "xor_gate",
        K::WORD_XNOR => "xnor",
        _ => "",
    };
    Some(Row {
        base: Cost { gates: base_gates, delay: base_delay },
        gates,
        delay,
        level,
        bit_level,
    })
}

impl Row {
    /// The player's result that a component's cost field picks: the least delay, one by its two
    /// figures, or else the fewest gates.
    fn result(&self, results: &LevelResults, choice: [i64; 2]) -> Option<Cost> {
        let eight = results.of(self.bit_level).iter().map(|it| Cost { gates: 8 * it.gates, ..*it });
        let all = results.of(self.level).iter().copied().chain(eight);
        let is_chosen = |it: &Cost| [it.gates, it.delay].map(u64::cast_signed) == choice;
        match choice {
            [0, -1] => all.min_by_key(|it| (it.delay, it.gates)),
            _ => all.min_by_key(|it| (!is_chosen(it), it.gates, it.delay)),
        }
    }
}

/// The costs of one netlist's parts.
pub struct Costs<'a> {
    netlist: &'a Netlist,
    results: &'a LevelResults,
    /// The size of each RAM, by the component that it is.
    ram_bytes: FxHashMap<Origin, u64>,
    pub has_used_results: bool,
}

impl<'a> Costs<'a> {
    pub fn new(netlist: &'a Netlist, results: &'a LevelResults) -> Self {
        let rams = netlist.rams().iter();
        let ram_bytes = rams.map(|it| (netlist.parts()[it.part].origin, it.size as u64)).collect();
        Costs { netlist, results, ram_bytes, has_used_results: false }
    }

    pub fn is_of_a_ram(&self, part: &Part) -> bool {
        part.op.is_load()
            || matches!(part.op, Op::Store(_))
            || self.ram_bytes.contains_key(&part.origin)
    }

    pub fn of(&mut self, part: &Part) -> Cost {
        let component = self.netlist.component(part.origin);
        if let Op::Load(ram) | Op::DelayedLoad { ram, .. } | Op::Store(ram) = part.op {
            let ram = self.netlist.parts()[self.netlist.rams()[ram as usize].part].origin;
            let bytes = self.ram_bytes[&ram];
            let delay = ram_cost(self.netlist.component(ram), bytes).delay;
            return Cost { gates: bytes, delay: if part.op.is_load() { delay } else { 0 } };
        }
        if let Some(&bytes) = self.ram_bytes.get(&part.origin) {
            return Cost { delay: 0, ..ram_cost(component, bytes) };
        }
        let Some(row) = row(part.kind) else { return Cost::default() };
        let result = row.result(self.results, component.cost);
        self.has_used_results |= result.is_some();
        let (base, width) = (result.unwrap_or(row.base), part.width.into());
        Cost {
            gates: row.gates.apply(base.gates, width),
            delay: row.delay.apply(base.delay, width),
        }
    }
}

/// The delay is that of each of its load ports.
fn ram_cost(ram: &Component, bytes: u64) -> Cost {
    const DRAM: u64 = 1;
    match ram.setting(0) {
        DRAM => Cost { gates: bytes, delay: 512 / ram.setting(1).saturating_add(1) },
        _ => Cost { gates: 50 * bytes, delay: 6 + (bytes as f64).log2().log2().ceil() as u64 },
    }
}
