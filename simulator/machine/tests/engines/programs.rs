//! Random programs that loop, call, and write over themselves rather than die at once.

use proptest::prelude::*;

const IMMEDIATE: u32 = 1 << 28;
const FLAGS: u32 = 15;
/// Jumps and stores aim at this many words from address 0.
const WORDS: u32 = 48;

pub const fn word(class: u32, op: u32, d: u32, a: u32, b: u32) -> u32 {
    class << 29 | op << 24 | d << 20 | a << 16 | b
}

pub const fn immediate(value: u32) -> u32 {
    IMMEDIATE | value
}

pub const fn register(number: u32) -> u32 {
    number << 8
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// Values at which something changes: signs, shift limits, the ends of memories, code addresses.
pub fn value() -> impl Strategy<Value = u32> {
    let edges = [0, 32, 0x100, 0x1000, 0x1_0000, 0x100_0000, 0x8000_0000];
    prop_oneof![
        (prop::sample::select(edges.to_vec()), -4..4)
            .prop_map(|(e, by)| u32::wrapping_add_signed(e, by)),
        (0..WORDS, 0..3u32).prop_map(|(word, alias)| (alias << 24) + word * 4),
        0..32u32,
        any::<u32>(),
    ]
}

/// A few registers get most of the use, so that instructions depend on each other.
fn any_register() -> impl Strategy<Value = u32> {
    prop_oneof![0..16u32, prop::sample::select(vec![0, 1, 2, 9, 14, FLAGS, FLAGS])]
}

fn operand() -> impl Strategy<Value = u32> {
    prop_oneof![any_register().prop_map(register), value().prop_map(|v| immediate(v & 0xFFFF))]
}

fn code_address() -> impl Strategy<Value = u32> {
    prop_oneof![30 => (0..WORDS).prop_map(|word| word * 4), 1 => 0..WORDS * 4]
}

fn one(
    class: u32,
    op: impl Strategy<Value = u32>,
    b: impl Strategy<Value = u32>,
) -> impl Strategy<Value = Vec<u32>> {
    (op, any_register(), any_register(), b, 0..2u32)
        .prop_map(move |(op, d, a, b, ignored)| vec![ignored << 31 | word(class, op, d, a, b)])
}

fn piece() -> impl Strategy<Value = Vec<u32>> {
    let compare_and_jump =
        (any_register(), operand(), 0..16u32, code_address()).prop_map(|(a, b, op, to)| {
            vec![word(1, 10, FLAGS, a, b), word(2, op, 0, FLAGS, immediate(to))]
        });
    // The engines remember what was compared, and must notice when it changes.
    let compare_twice =
        (any_register(), any_register(), 0..7u32, operand()).prop_map(|(a, b, op, by)| {
            let compare = word(1, 10, FLAGS, a, register(b));
            vec![compare, word(1, op, b, b, by), compare, word(1, 4, 3, 3, register(FLAGS))]
        });
    let call = code_address()
        .prop_map(|to| vec![0x07F0_0000, 0x34FF_0014, 0x35EE_0004, 0x660F_0E00, 0x580F_0000 | to]);
    prop_oneof![
        30 => one(1, 0..14u32, operand()),
        6 => one(1, 7..10u32, (0..32u32).prop_map(immediate)),
        10 => compare_and_jump,
        5 => one(2, 0..16u32, code_address().prop_map(immediate)),
        1 => one(2, 0..16u32, operand()),
        14 => one(3, 0..8u32, operand()),
        2 => one(3, 4..7u32, (0..WORDS * 4).prop_map(immediate)),
        8 => one(0, 0..8u32, operand()),
        2 => compare_twice,
        2 => call,
        3 => any_register().prop_map(|a| vec![0x35EE_0004, 0x6600_0E00 | a << 16]), // push
        3 => any_register().prop_map(|d| vec![0x6200_0E00 | d << 20, 0x34EE_0004]), // pop
        2 => Just(vec![0x62F0_0E00, 0x34EE_0004, 0x480F_0F00]), // ret
        1 => any::<u32>().prop_map(|word| vec![word]),
    ]
}

pub fn program() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(piece(), 1..WORDS as usize).prop_map(|pieces| {
        let mut words = pieces.concat();
        words.resize(WORDS as usize, word(2, 8, 0, 0, immediate(0)));
        words.push(word(2, 8, 0, 0, immediate(0)));
        bytes(&words)
    })
}
