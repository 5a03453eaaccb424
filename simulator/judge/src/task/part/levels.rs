//! What each part level asks for, and the inputs that the game gives it.

use symphony_circuit::ComponentKind as Kind;

use super::sketch::{Function, INPUTS, Word};
use crate::campaign::Random;

/// A level's check.
#[derive(Clone, Copy)]
pub struct Rule {
    pub id: &'static str,
    /// The labels of its inputs and of its outputs.
    pub pins: &'static str,
    pub function: Function,
    pub given: Given,
    /// With `None`, the ticks count through every input once.
    pub ticks: Option<u64>,
    /// Turns any inputs into some that the level could give, unless it could give any.
    pub confine: Option<Function>,
    /// The output for which Z will do in place of 0.
    pub z_as_zero: Option<&'static str>,
    /// Besides the level's own.
    pub most_components: Option<usize>,
    /// Whether the function makes sense for words of any width.
    pub is_scalable: bool,
}

/// The inputs of a tick. Each is cut to its pin.
#[derive(Clone, Copy)]
pub enum Given {
    /// From the tick's number, all in one number with the first lowest.
    Packed(fn(u64) -> u64),
    /// From the tick's number and the game's random numbers.
    Drawn(fn(u64, &mut Random) -> [u64; INPUTS]),
}

const fn rule(id: &'static str, pins: &'static str, function: Function) -> Rule {
    Rule {
        id,
        pins,
        function,
        given: Given::Packed(|tick| tick),
        ticks: None,
        confine: None,
        z_as_zero: None,
        most_components: None,
        is_scalable: false,
    }
}

impl Rule {
    const fn packed(self, ticks: u64, given: fn(u64) -> u64) -> Rule {
        Rule { ticks: Some(ticks), given: Given::Packed(given), ..self }
    }

    const fn drawn(self, ticks: u64, given: fn(u64, &mut Random) -> [u64; INPUTS]) -> Rule {
        Rule { ticks: Some(ticks), given: Given::Drawn(given), ..self }
    }

    const fn confined(self, confine: Function) -> Rule {
        Rule { confine: Some(confine), ..self }
    }

    const fn z_as_zero(self, output: &'static str) -> Rule {
        Rule { z_as_zero: Some(output), ..self }
    }

    const fn at_most(self, components: usize) -> Rule {
        Rule { most_components: Some(components), ..self }
    }

    const fn scalable(self) -> Rule {
        Rule { is_scalable: true, ..self }
    }

    const fn on_two_bytes(self) -> Rule {
        self.packed(1 << 16, |tick| mix(tick, [7, 9, 8])).scalable()
    }

    const fn on_divisions(self) -> Rule {
        self.packed(1 << 16, |tick| (mix(tick + 0xFFB0, [7, 9, 8]) as u16).swap_bytes().into())
            .scalable()
    }

    const fn on_shifts(self) -> Rule {
        self.packed(2049, |tick| mix(tick, [6, 5, 7]))
            .confined(|[x, by, ..]| vec![x, by.below_width()])
            .scalable()
    }
}

const ONE: &str = "Input -> Output";
const TWO: &str = "A, B -> Result";
const SHIFT: &str = "Input, Shift -> Result";
const OVERTURE_ALU: &str = "Opcode, A, B -> Result";

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule("not_gate", ONE, |[x, ..]| vec![!x]),
    rule("and_gate", ONE, |[x, ..]| vec![x.equals(3)]),
    rule("nor_gate", ONE, |[x, ..]| vec![x.equals(0)]),
    rule("or_gate", ONE, |[x, ..]| vec![!x.equals(0)]),
    rule("always_on", ONE, |[x, ..]| vec![x | 1]),
    rule("second_tick", ONE, |[x, ..]| vec![x.equals(1)]),
    rule("xor_gate", ONE, |[x, ..]| vec![ones(x)]),
    rule("or_gate_3", ONE, |[x, ..]| vec![!x.equals(0)]),
    rule("and_gate_3", ONE, |[x, ..]| vec![x.equals(7)]),
    rule("xnor", ONE, |[x, ..]| vec![!ones(x)]),
    rule("any_doubles", ONE, |[x, ..]| vec![!ones(x).binary(Kind::LESS_UNSIGNED, 2)]),
    rule("odd_number_of_signals", ONE, |[x, ..]| vec![ones(x)]).at_most(3),
    rule("counting_signals", ONE, |[x, ..]| vec![ones(x)]),
    rule("bit_adder", "A, B -> Sum, Carry", |[a, b, ..]| vec![a ^ b, a & b]),
    rule("double_buffer", ONE, |[x, ..]| vec![x.memory(|_| x.memory(|_| x))])
        .packed(14, |tick| 0b1_1110_0011_0010 >> tick),
    rule("double_number", ONE, |[x, ..]| vec![x + x])
        .drawn(16, |_, random| [random.below(128), 0, 0, 0])
        .confined(|[x, ..]| vec![(x << 1) >> 1]).scalable(),
    rule("full_adder", "Input 0, Input 1, Input 2 -> Sum, Carry",
        |[a, b, c, _]| vec![a ^ b ^ c, (a + b + c) >> 1]),
    rule("odd_ticks", ONE, |[x, ..]| vec![x.memory(|old| !old)])
        .packed(8, |_| 0).confined(|[x, ..]| vec![x >> 1]),
    rule("bit_switch", ONE, |[x, ..]| vec![ones(x)]),
    rule("byte_nand", "A, B -> Output", |[a, b, ..]| vec![!(a & b)]).on_two_bytes(),
    rule("byte_not", ONE, |[x, ..]| vec![!x]).packed(256, |tick| mix(tick, [6, 5, 7])).scalable(),
    rule("byte_adder", "A, B, Carry in -> Output, Carry out", |[a, b, c, _]| a.add_with_carry(b, c))
        .packed(1 << 17, |tick| mix(tick, [6, 11, 9])).z_as_zero("Carry out").scalable(),
    rule("bit_inverter", ONE, |[x, ..]| vec![ones(x)]),
    rule("byte_mux", "A, B, Select -> Output", |[a, b, select, _]| vec![select.picks(&[a, b])])
        .on_two_bytes(),
    rule("signed_negator", ONE, |[x, ..]| vec![!x + 1])
        .packed(256, |tick| mix(tick, [1, 1, 2])).scalable(),
    rule("the_bus", "Input select, Output select, A, B -> X, Y",
        |[from, to, a, b]| [!to, to].map(|enable| from.picks(&[a, b]).when(enable)).into())
        .drawn(33, bus_inputs)
        .confined(|[from, to, a, b]| vec![from, to, a.when(!from), b.when(from)]).scalable(),
    rule("saving_gracefully", "Save, Value -> Output", |[save, x, ..]| vec![register(save, x)])
        .packed(13, |tick| [3, 3, 1, 1, 0, 2, 1, 3, 3, 2, 0, 1, 1][tick as usize]),
    rule("saving_bytes", "Save, Input -> Output", |[save, x, ..]| vec![register(save, x)])
        .drawn(1 << 16, |tick, it| [it.below(4) | u64::from(tick == 0), it.below(256), 0, 0])
        .scalable(),
    rule("decoder_1", ONE, |[x, ..]| vec![x.one_hot()]),
    rule("decoder_2", ONE, |[x, ..]| vec![x.one_hot()]),
    rule("decoder_3", "Input, Disable -> Output", |[x, disable, ..]| vec![(disable ^ 1) << x]),
    rule("ram_component", "Load, Save, Address, Value -> Output", |[load, save, address, x]| {
        let cells = [0, 1, 2, 3].map(|cell: u64| register(save & address.equals(cell), x));
        vec![address.picks(&cells).when(load)]
    }).drawn(4096, little_box_inputs).z_as_zero("Output").scalable(),
    rule("counter", "Set, Value -> Output", |[set, x, ..]| vec![counter(set, x, 1)])
        .drawn(1 << 18, counter_inputs).scalable(),
    rule("overture_alu_1", OVERTURE_ALU, |[op, a, b, _]| vec![op.picks(&alu(a, b))])
        .drawn(1 << 16, |_, it| [it.below(4), it.below(255), it.below(255), 0])
        .z_as_zero("Result").scalable(),
    rule("overture_alu_2", OVERTURE_ALU, |[op, a, b, _]| vec![op.picks(&alu(a, b))])
        .drawn(1 << 16, |_, it| [it.below(6), it.below(255), it.below(255), 0])
        .confined(|[op, a, b, _]| vec![op.binary(Kind::MODULO, 6), a, b])
        .z_as_zero("Result").scalable(),
    rule("overture_decoder", "Instruction -> Immediate, ALU, Move, Condition",
        |[x, ..]| (0..4).map(|mode: u64| (x >> 6).equals(mode)).collect())
        .packed(4, |tick| tick << 6).confined(|[x, ..]| vec![x & 0xC0]),
    rule("overture_conditions", "Condition, Input -> Result", |[condition, x, ..]| {
        let (is_zero, is_negative) = (x.equals(0), x.binary(Kind::LESS_SIGNED, 0));
        vec![condition ^ ((condition >> 1) & is_zero | (condition >> 2) & is_negative)]
    }).packed(2048, |tick| mix(tick, [1, 5, 8])).scalable(),
    rule("byte_constant", " -> Output", |[zero, ..]| vec![zero | 164]),
    rule("byte_xor", TWO, |[a, b, ..]| vec![a ^ b]).on_two_bytes(),
    rule("byte_equal", TWO, |[a, b, ..]| vec![a.equals(b)]).on_two_bytes(),
    rule("byte_less_u", TWO, |[a, b, ..]| vec![a.binary(Kind::LESS_UNSIGNED, b)]).on_two_bytes(),
    rule("byte_less_s", TWO, |[a, b, ..]| vec![a.binary(Kind::LESS_SIGNED, b)]).on_two_bytes(),
    rule("count_leading_zeroes", "Input -> Result", |[x, ..]| vec![x.unary(Kind::LEADING_ZEROS)])
        .packed(257, |tick| tick).z_as_zero("Result").scalable(),
    rule("byte_lsr", SHIFT, |[x, by, ..]| vec![x >> by]).on_shifts(),
    rule("byte_asr", SHIFT, |[x, by, ..]| vec![x.binary(Kind::SHIFT_RIGHT_SIGNED, by)]).on_shifts(),
    rule("one_hot_encoding", ONE, |[x, ..]| vec![x.one_hot()]).at_most(3),
    rule("symphony_counter_1", "Overwrite, Value -> Output, Count",
        |[set, x, ..]| vec![counter(set, x, 4); 2])
        .drawn(1 << 16, |_, it| [it.below(2), it.below(1 << 32), 0, 0]).scalable(),
    rule("symphony_decoder", "Instruction -> Mode, Opcode, Destination, Argument A, Argument B, \
                              Is Immediate, Immediate Value", |[x, ..]| {
        let fields = [(29, 3), (24, 15), (20, 15), (16, 15), (8, 15), (28, 1), (0, 0xFFFF)];
        fields.map(|(lowest, mask): (u64, u64)| (x >> lowest) & mask).into()
    }).drawn(1 << 16, |_, random| [random.below(0xFFFF_FFFF), 0, 0, 0]),
    rule("symphony_cmp", "Argument A, Argument B -> Result", |[a, b, ..]| vec![flags(a, b)])
        .drawn(1_000_001, comparison_inputs).scalable(),
    rule("symphony_alu", "Opcode, Argument A, Argument B -> Result", |[op, a, b, _]| {
        let more = [a ^ b, a << b, a >> b, a.binary(Kind::SHIFT_RIGHT_SIGNED, b), flags(a, b)];
        vec![op.picks(&[&alu(a, b)[..], &more].concat())]
    }).drawn(1_000_001, alu_inputs).confined(confine_alu).scalable(),
    rule("multiply", TWO, |[a, b, ..]| vec![a.binary(Kind::MULTIPLY, b)])
        .drawn(1 << 16, |_, it| [it.below(256), it.below(256), 0, 0]).scalable(),
    rule("byte_divide", TWO, |[a, b, ..]| vec![a.binary(Kind::DIVIDE, b)]).on_divisions(),
    rule("byte_mod", TWO, |[a, b, ..]| vec![a.binary(Kind::MODULO, b)]).on_divisions(),
    rule("symphony_condition_test", "Flags, Condition -> Result",
        |[flags, condition, ..]| vec![(flags & condition).equals(0).equals(condition >> 3)])
        .packed(256, |tick| mix(tick, [6, 5, 7])),
    rule("score", ONE, |[x, ..]| vec![x + 1]).scalable(),
];

/// How many of the lowest four bits are set.
fn ones(x: Word) -> Word {
    (1..4).fold(x & 1, |sum, bit: u64| sum + ((x >> bit) & 1))
}

fn register<'a>(save: Word<'a>, value: Word<'a>) -> Word<'a> {
    value.memory(|old| save.picks(&[old, value]))
}

fn counter<'a>(set: Word<'a>, value: Word<'a>, step: u64) -> Word<'a> {
    value.memory(|old| set.picks(&[old + step, value]))
}

/// The results that Overture and Symphony share, by their opcodes.
fn alu<'a>(a: Word<'a>, b: Word<'a>) -> [Word<'a>; 6] {
    [!(a & b), a | b, a & b, !(a | b), a + b, a + !b + 1]
}

fn flags<'a>(a: Word<'a>, b: Word<'a>) -> Word<'a> {
    a.equals(b) | (a.binary(Kind::LESS_UNSIGNED, b) << 1) | (a.binary(Kind::LESS_SIGNED, b) << 2)
}

/// The xorshift by which the game shuffles a level's inputs.
fn mix(tick: u64, [left, right, left_again]: [u8; 3]) -> u64 {
    let once = tick ^ (tick << left);
    let twice = once ^ (once >> right);
    twice ^ (twice << left_again)
}

fn bus_inputs(_: u64, random: &mut Random) -> [u64; INPUTS] {
    let [from, to, value] = [2, 2, 256].map(|limit| random.below(limit));
    [from, to, value * (1 - from), value * from]
}

/// The first ticks save to each cell and load it back.
fn little_box_inputs(tick: u64, random: &mut Random) -> [u64; INPUTS] {
    let [high, low, actions, value] = [2, 2, 4, 255].map(|limit| random.below(limit));
    match tick {
        ..8 => [tick, !tick, (tick & 2) | (tick >> 2), value + 1],
        _ => [actions, actions >> 1, 2 * high + low, value + 1],
    }
}

/// The first ticks count all the way round.
fn counter_inputs(tick: u64, random: &mut Random) -> [u64; INPUTS] {
    let (is_set, value) = (random.below(4) == 3, random.below(255));
    match tick {
        0 => [0; INPUTS],
        127 => [1, 3, 0, 0],
        _ => [u64::from(is_set && tick >= 384), value, 0, 0],
    }
}

fn comparison_inputs(_: u64, random: &mut Random) -> [u64; INPUTS] {
    let (pattern, x) = (random.below(5), random.below(1 << 32));
    match pattern {
        0 => [x, x, 0, 0],
        1 => [x, x + 1, 0, 0],
        2 => [x + 1, x, 0, 0],
        3 => [x, random.below(1 << 32), 0, 0],
        _ => [x, x ^ (1 << random.below(32)), 0, 0],
    }
}

/// The opcodes of Symphony's shifts.
const SHIFTS: [u64; 3] = [7, 8, 9];

fn alu_inputs(tick: u64, random: &mut Random) -> [u64; INPUTS] {
    let opcode = random.below(11);
    let (a, b) = if tick < 4095 {
        (random.below(256), random.below(256))
    } else {
        let (pattern, a) = (random.below(5), random.below(1 << 32));
        match pattern {
            0 => (a, random.below(1 << 32)),
            1 => (a, a),
            2 => (a, a + 1),
            3 => (a, a.wrapping_sub(1)),
            _ => (a, a ^ (1 << random.below(32))),
        }
    };
    [opcode, a, if SHIFTS.contains(&opcode) { random.below(32) } else { b }, 0]
}

fn confine_alu([opcode, a, b, _]: [Word; INPUTS]) -> Vec<Word> {
    let opcode = opcode.binary(Kind::MODULO, 11);
    let shifts = SHIFTS.map(|it| opcode.equals(it));
    vec![opcode, a, (shifts[0] | shifts[1] | shifts[2]).picks(&[b, b.below_width()])]
}
