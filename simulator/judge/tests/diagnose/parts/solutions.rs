//! A solution of each part level, from the components that a player has by then.

use std::array::from_fn;

use symphony_circuit::ComponentKind as Kind;
use symphony_circuit::build::Signal;

use super::board::Board;

pub type Wiring = fn(&Board);

pub const SOLUTIONS: &[(&str, Wiring)] = &[
    ("not_gate", |b| gates(b, |[x]| nand(b, x, x))),
    ("and_gate", |b| gates(b, |[x, y]| b.not(nand(b, x, y)))),
    ("nor_gate", |b| gates(b, |[x, y]| b.not(nand(b, b.not(x), b.not(y))))),
    ("or_gate", |b| gates(b, |[x, y]| nand(b, b.not(x), b.not(y)))),
    ("always_on", |b| gates(b, |[x]| nand(b, x, b.not(x)))),
    ("second_tick", |b| gates(b, |[x, y]| and(b, x, b.not(y)))),
    ("xor_gate", |b| gates(b, |[x, y]| and(b, or(b, x, y), nand(b, x, y)))),
    ("or_gate_3", |b| gates(b, |[x, y, z]| or(b, or(b, x, y), z))),
    ("and_gate_3", |b| gates(b, |[x, y, z]| and(b, and(b, x, y), z))),
    ("xnor", |b| gates(b, |[x, y]| b.not(xor(b, x, y)))),
    ("any_doubles", |b| {
        gates(b, |[w, x, y, z]| {
            b.bit(Kind::OR_3, &[and(b, w, x), and(b, y, z), and(b, or(b, w, x), or(b, y, z))])
        });
    }),
    ("odd_number_of_signals", |b| gates(b, |[w, x, y, z]| xor(b, xor(b, w, x), xor(b, y, z)))),
    ("counting_signals", |b| {
        let [w, x, y, z] = b.inputs(&["Input"]);
        let ([one, two], [other, more]) = (half_adder(b, w, x), half_adder(b, y, z));
        let ([ones, carry], [twos, fours]) = (half_adder(b, one, other), half_adder(b, two, more));
        b.output("Output", &[ones, or(b, twos, carry), fours]);
    }),
    ("bit_adder", |b| {
        let [x, y] = b.inputs(&["A", "B"]);
        let [sum, carry] = half_adder(b, x, y);
        b.output("Sum", &[sum]);
        b.output("Carry", &[carry]);
    }),
    ("double_buffer", |b| gates(b, |[x]| b.bit(Kind::BIT_DELAY, &[b.bit(Kind::BIT_DELAY, &[x])]))),
    ("double_number", |b| gates(b, |[x]| b.make(&[&[b.open()], &b.split(x)[..7]].concat()))),
    ("full_adder", |b| {
        let [x, y, z] = b.inputs(&["Input 0", "Input 1", "Input 2"]);
        let [half, first] = half_adder(b, x, y);
        let [sum, second] = half_adder(b, half, z);
        b.output("Sum", &[sum]);
        b.output("Carry", &[or(b, first, second)]);
    }),
    ("odd_ticks", |b| b.output("Output", &[memory(b, Kind::BIT_DELAY, 1, |old| b.not(old))])),
    ("bit_switch", |b| gates(b, |[x, y]| b.bus(1, [(x, b.not(y)), (b.not(x), y)]))),
    ("byte_nand", |b| bytes(b, "Output", |x, y| b.make(&bitwise(b, Kind::NAND, x, y)))),
    ("byte_not", |b| gates(b, |[x]| b.make(&b.split(x).map(|bit| b.not(bit))))),
    ("byte_adder", |b| {
        let [x, y, mut carry] = b.inputs(&["A", "B", "Carry in"]);
        let (x, y) = (b.split(x), b.split(y));
        let sum: [_; 8] = from_fn(|n| {
            let bit;
            [bit, carry] = b.add(Kind::FULL_ADDER, 1, &[x[n], y[n], carry]);
            bit
        });
        b.output("Output", &[b.make(&sum)]);
        b.output("Carry out", &[carry]);
    }),
    ("bit_inverter", |b| gates(b, |[value, invert]| xor(b, value, invert))),
    ("byte_mux", |b| {
        let [select] = b.inputs(&["Select"]);
        bytes(b, "Output", |x, y| b.bus(8, [(b.not(select), x), (select, y)]));
    }),
    ("signed_negator", |b| gates(b, |[x]| increment(b, b.byte(Kind::WORD_NOT, &[x])))),
    ("the_bus", |b| {
        let [from, x, y, to] = b.inputs(&["Input select", "A", "B", "Output select"]);
        let bus = b.bus(8, [(b.not(from), x), (from, y)]);
        b.output("X", &[b.bus(8, [(b.not(to), bus)])]);
        b.output("Y", &[b.bus(8, [(to, bus)])]);
    }),
    ("saving_gracefully", |b| {
        let [save, value] = b.inputs(&["Save", "Value"]);
        let next = |old| or(b, and(b, save, value), and(b, b.not(save), old));
        b.output("Output", &[memory(b, Kind::BIT_DELAY, 1, next)]);
    }),
    ("saving_bytes", |b| {
        let [save] = b.inputs(&["Save"]);
        gates(b, |[x]| b.make(&b.split(x).map(|bit| b.bit(Kind::BIT_REGISTER, &[save, bit]))));
    }),
    ("decoder_1", |b| {
        let [x] = b.inputs(&["Input"]);
        b.output("Output", &[b.not(x), x]);
    }),
    ("decoder_2", |b| b.output("Output", &two_bit_decoder(b, b.inputs(&["Input"])))),
    ("decoder_3", |b| {
        let [x, y, z, disable] = b.inputs(&["Input", "Disable"]);
        let halves = [z, b.not(z)].map(|other| b.bit(Kind::NOR, &[other, disable]));
        let lines = two_bit_decoder(b, [x, y]);
        b.output("Output", &from_fn::<_, 8, _>(|n| and(b, lines[n % 4], halves[n / 4])));
    }),
    ("ram_component", |b| {
        let [load, save, value, low, high] = b.inputs(&["Load", "Save", "Value", "Address"]);
        let lines: [_; 4] = b.add(Kind::DECODER_2, 1, &[b.bit(Kind::BIT_MAKER_2, &[low, high])]);
        let cell =
            |line| (and(b, line, load), b.byte(Kind::REGISTER, &[and(b, line, save), value]));
        b.output("Output", &[b.bus(8, lines.map(cell))]);
    }),
    ("counter", |b| {
        let [set, value] = b.inputs(&["Set", "Value"]);
        let next = |old| b.byte(Kind::MUX, &[set, increment(b, old), value]);
        b.output("Output", &[memory(b, Kind::DELAY, 8, next)]);
    }),
    ("overture_alu_1", |b| {
        let [low, high] = b.add(Kind::BIT_SPLITTER_2, 1, &b.inputs::<1>(&["Opcode"]));
        let unless = |invert, x| b.byte(Kind::MUX, &[invert, x, b.byte(Kind::WORD_NOT, &[x])]);
        let nand = |x, y| b.byte(Kind::WORD_NAND, &[unless(low, x), unless(low, y)]);
        bytes(b, "Result", |x, y| unless(high, nand(x, y)));
    }),
    ("overture_alu_2", |b| {
        let lines: [_; 8] = b.add(Kind::DECODER_3, 1, &b.inputs::<1>(&["Opcode"]));
        bytes(b, "Result", |x, y| b.bus(8, lines.into_iter().zip(six_operations(b, 8, x, y))));
    }),
    ("overture_decoder", |b| {
        let [instruction] = b.inputs(&["Instruction"]);
        let mode = b.bit(Kind::BIT_MAKER_2, &b.split(instruction)[6..]);
        let lines: [_; 4] = b.add(Kind::DECODER_2, 1, &[mode]);
        for (label, line) in ["Immediate", "ALU", "Move", "Condition"].into_iter().zip(lines) {
            b.output(label, &[line]);
        }
    }),
    ("overture_conditions", |b| {
        let [condition, value] = b.inputs(&["Condition", "Input"]);
        let ([invert, if_zero, if_negative, _], bits) =
            (b.add(Kind::BIT_SPLITTER_4, 1, &[condition]), b.split(value));
        let holds = or(b, and(b, if_zero, none(b, bits)), and(b, if_negative, bits[7]));
        b.output("Result", &[xor(b, holds, invert)]);
    }),
    ("byte_constant", |b| {
        let on = b.bit(Kind::ON, &[]);
        let bits = [0, 0, 1, 0, 0, 1, 0, 1].map(|bit| if bit == 1 { on } else { b.open() });
        b.output("Output", &[b.make(&bits)]);
    }),
    ("byte_xor", |b| {
        let halves = |x, y| [Kind::WORD_OR, Kind::WORD_NAND].map(|kind| b.byte(kind, &[x, y]));
        bytes(b, "Result", |x, y| b.byte(Kind::WORD_AND, &halves(x, y)));
    }),
    ("byte_equal", |b| {
        bytes(b, "Result", |x, y| none(b, b.split(b.byte(Kind::WORD_XOR, &[x, y]))))
    }),
    ("byte_less_u", |b| {
        let carry = |x, y| b.add::<2>(Kind::ADD, 8, &[b.byte(Kind::WORD_NOT, &[x]), y])[1];
        bytes(b, "Result", carry);
    }),
    ("byte_less_s", |b| {
        let signs_differ = |x, y| xor(b, b.split(x)[7], b.split(y)[7]);
        bytes(b, "Result", |x, y| xor(b, b.byte(Kind::LESS_UNSIGNED, &[x, y]), signs_differ(x, y)));
    }),
    ("count_leading_zeroes", |b| {
        let [x] = b.inputs(&["Input"]);
        let choose = |lower, (bit, zeros)| b.byte(Kind::MUX, &[bit, lower, b.constant(8, zeros)]);
        let count = b.split(x).into_iter().zip((0..8).rev()).fold(b.constant(8, 8), choose);
        b.output("Result", &[count]);
    }),
    ("byte_lsr", |b| barrel_shifter(b, |_| b.open())),
    ("byte_asr", |b| barrel_shifter(b, |sign| sign)),
    ("one_hot_encoding", |b| {
        let [x] = b.inputs(&["Input"]);
        b.output("Output", &b.split(b.byte(Kind::SHIFT_LEFT, &[b.constant(8, 1), x])));
    }),
    ("symphony_counter_1", |b| {
        let ([overwrite, value], next) = (b.inputs(&["Overwrite", "Value"]), b.open());
        let count = b.word(Kind::REGISTER, 32, &[b.bit(Kind::ON, &[]), next]);
        b.probe("Count");
        let stepped = b.word(Kind::ADD, 32, &[count, b.constant(32, 4)]);
        b.join(next, b.word(Kind::MUX, 32, &[overwrite, stepped, value]));
        b.output("Output", &[count]);
    }),
    ("symphony_decoder", |b| {
        let [instruction] = b.inputs(&["Instruction"]);
        let field = |label, lowest, width| b.output(label, &[b.field(instruction, lowest, width)]);
        field("Mode", 29, 2);
        field("Is Immediate", 28, 1);
        field("Opcode", 24, 4);
        field("Destination", 20, 4);
        field("Argument A", 16, 4);
        field("Argument B", 8, 4);
        field("Immediate Value", 0, 16);
    }),
    ("symphony_cmp", |b| b.output("Result", &[flags(b, b.inputs(&["Argument A", "Argument B"]))])),
    ("symphony_alu", |b| {
        let [opcode, x, y] = b.inputs(&["Opcode", "Argument A", "Argument B"]);
        let (low, high) = (b.field(opcode, 0, 3), b.field(opcode, 3, 1));
        let lines = [high, b.not(high)].map(|off| b.add::<8>(Kind::DECODER_3, 1, &[low, off]));
        let others =
            [Kind::WORD_XOR, Kind::SHIFT_LEFT, Kind::SHIFT_RIGHT, Kind::SHIFT_RIGHT_SIGNED];
        let others = others.map(|kind| b.word(kind, 32, &[x, y]));
        let results = [&six_operations(b, 32, x, y)[..], &others, &[flags(b, [x, y])]].concat();
        b.output("Result", &[b.bus(32, lines.concat().into_iter().zip(results))]);
    }),
    ("multiply", |b| {
        bytes(b, "Result", |x, y| {
            let row = |bit| b.bus(8, [(bit, x)]);
            let add = |sum, row| b.byte(Kind::ADD, &[b.byte(Kind::ADD, &[sum, sum]), row]);
            b.split(y).into_iter().rev().map(row).reduce(add).unwrap()
        });
    }),
    ("byte_divide", |b| {
        // The level wants 0 of a division by 0.
        let is_undefined = |y| b.byte(Kind::EQUAL, &[y, b.open()]);
        let quotient = |x, y| b.make(&long_division(b, x, y).0);
        bytes(b, "Result", |x, y| b.byte(Kind::MUX, &[is_undefined(y), quotient(x, y)]));
    }),
    ("byte_mod", |b| bytes(b, "Result", |x, y| long_division(b, x, y).1)),
    ("symphony_condition_test", |b| {
        let [flags, condition] = b.inputs(&["Flags", "Condition"]);
        let [x, y, z, _] =
            b.add(Kind::BIT_SPLITTER_4, 1, &[b.word(Kind::WORD_AND, 3, &[flags, condition])]);
        b.output("Result", &[xor(b, b.bit(Kind::OR_3, &[x, y, z]), b.field(condition, 3, 1))]);
    }),
    ("score", |b| {
        gates(b, |[x]| {
            let bits = b.split(x);
            let (mut sum, mut carry) = (vec![b.not(bits[0])], bits[0]);
            for &bit in &bits[1..7] {
                let next;
                [next, carry] = half_adder(b, bit, carry);
                sum.push(next);
            }
            b.make(&[sum, vec![xor(b, bits[7], carry)]].concat())
        });
    }),
];

/// Wires a level whose "Output" has one pin, from the pins of its "Input".
fn gates<const N: usize>(b: &Board, wire: impl FnOnce([Signal; N]) -> Signal) {
    b.output("Output", &[wire(b.inputs(&["Input"]))]);
}

/// Wires a level's one output from its "A" and "B".
fn bytes(b: &Board, output: &str, wire: impl FnOnce(Signal, Signal) -> Signal) {
    let [x, y] = b.inputs(&["A", "B"]);
    b.output(output, &[wire(x, y)]);
}

fn nand(b: &Board, x: Signal, y: Signal) -> Signal {
    b.bit(Kind::NAND, &[x, y])
}

fn and(b: &Board, x: Signal, y: Signal) -> Signal {
    b.bit(Kind::AND, &[x, y])
}

fn or(b: &Board, x: Signal, y: Signal) -> Signal {
    b.bit(Kind::OR, &[x, y])
}

fn xor(b: &Board, x: Signal, y: Signal) -> Signal {
    b.bit(Kind::XOR, &[x, y])
}

/// The sum and the carry.
fn half_adder(b: &Board, x: Signal, y: Signal) -> [Signal; 2] {
    [xor(b, x, y), and(b, x, y)]
}

fn none(b: &Board, bits: [Signal; 8]) -> Signal {
    let groups =
        [b.bit(Kind::OR_3, &bits[..3]), b.bit(Kind::OR_3, &bits[3..6]), or(b, bits[6], bits[7])];
    b.not(b.bit(Kind::OR_3, &groups))
}

fn bitwise(b: &Board, gate: Kind, x: Signal, y: Signal) -> [Signal; 8] {
    let (x, y) = (b.split(x), b.split(y));
    from_fn(|n| b.bit(gate, &[x[n], y[n]]))
}

fn increment(b: &Board, byte: Signal) -> Signal {
    b.byte(Kind::ADD, &[byte, b.open(), b.bit(Kind::ON, &[])])
}

/// A delay line whose next value comes from its present one.
fn memory(b: &Board, line: Kind, width: u8, next: impl FnOnce(Signal) -> Signal) -> Signal {
    let input = b.open();
    let old = b.word(line, width, &[input]);
    b.join(input, next(old));
    old
}

fn two_bit_decoder(b: &Board, bits: [Signal; 2]) -> [Signal; 4] {
    let [low, high] = bits.map(|bit| b.add::<2>(Kind::DECODER_1, 1, &[bit]));
    from_fn(|n| and(b, low[n % 2], high[n / 2]))
}

/// NAND, OR, AND, NOR, the sum and the difference.
fn six_operations(b: &Board, width: u8, x: Signal, y: Signal) -> Vec<Signal> {
    let kinds = [Kind::WORD_NAND, Kind::WORD_OR, Kind::WORD_AND, Kind::WORD_NOR, Kind::ADD];
    let difference = b.word(Kind::ADD, width, &[x, b.word(Kind::NEGATE, width, &[y])]);
    kinds.map(|kind| b.word(kind, width, &[x, y])).into_iter().chain([difference]).collect()
}

fn flags(b: &Board, operands: [Signal; 2]) -> Signal {
    let kinds = [Kind::EQUAL, Kind::LESS_UNSIGNED, Kind::LESS_SIGNED];
    b.bit(Kind::BIT_MAKER_4, &kinds.map(|kind| b.word(kind, 32, &operands)))
}

/// Shifts right by 1, 2 and 4. `fill` makes a bit that comes in from the top one.
fn barrel_shifter(b: &Board, fill: impl Fn(Signal) -> Signal) {
    let [value, shift] = b.inputs(&["Input", "Shift"]);
    let stage = |value, (select, distance): (Signal, usize)| {
        let bits = b.split(value);
        let bit = |n: usize| bits.get(n + distance).copied().unwrap_or_else(|| fill(bits[7]));
        b.byte(Kind::MUX, &[select, value, b.make(&from_fn::<_, 8, _>(bit))])
    };
    let selects = b.add::<4>(Kind::BIT_SPLITTER_4, 1, &[shift]);
    b.output("Result", &[selects.into_iter().zip([1, 2, 4]).fold(value, stage)]);
}

/// The quotient's bits and the remainder, with a custom component for each bit.
fn long_division(b: &Board, dividend: Signal, divisor: Signal) -> ([Signal; 8], Signal) {
    let step = b.custom("Step", &[("Rest", 8), ("Bit", 1), ("Divisor", 8)], |b| {
        let [rest, bit, divisor] = b.inputs(&["Rest", "Bit", "Divisor"]);
        let rest = b.byte(Kind::ADD, &[rest, rest, bit]);
        let subtraction = [rest, b.byte(Kind::WORD_NOT, &[divisor]), b.bit(Kind::ON, &[])];
        let [difference, fits] = b.add(Kind::ADD, 8, &subtraction);
        b.custom_output("Fits", 1, fits);
        b.custom_output("Left", 8, b.byte(Kind::MUX, &[fits, rest, difference]));
    });
    let (mut bits, mut rest) = (b.split(dividend), b.constant(8, 0));
    for bit in bits.iter_mut().rev() {
        [*bit, rest] = b.instance(&step, &[rest, *bit, divisor]);
    }
    (bits, rest)
}
