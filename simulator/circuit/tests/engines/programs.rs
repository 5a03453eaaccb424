//! Symphony instructions, encoded by their fields.

pub const AND: u32 = 0x22;
pub const OR: u32 = 0x21;
pub const ADD: u32 = 0x24;
pub const SUB: u32 = 0x25;
pub const XOR: u32 = 0x26;
pub const LSL: u32 = 0x27;
pub const LSR: u32 = 0x28;
pub const CMP: u32 = 0x2A;
pub const JUMP_IF_EQUAL: u32 = 0x41;
pub const JUMP_IF_BELOW: u32 = 0x42;
pub const JUMP: u32 = 0x48;
pub const LOAD_8: u32 = 0x60;
pub const LOAD_32: u32 = 0x62;
pub const STORE_8: u32 = 0x64;
pub const STORE_32: u32 = 0x66;
pub const FLAGS: u32 = 15;

pub fn with_register(opcode: u32, d: u32, a: u32, b: u32) -> u32 {
    opcode << 24 | d << 20 | a << 16 | b << 8
}

pub fn with_immediate(opcode: u32, d: u32, a: u32, immediate: u32) -> u32 {
    (opcode | 0x10) << 24 | d << 20 | a << 16 | immediate
}

pub fn bytes(program: &[u32]) -> Vec<u8> {
    program.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// Sieves the primes below 2048 over and over, in the bytes from 2048 on. It calls a routine that
/// stirs each prime into the word at 1024, and leaves their number in `r7`.
pub fn sieve() -> Vec<u8> {
    let (r, i) = (with_register, with_immediate);
    let [clear, candidate, strike, struck, next, stir] =
        [1, 7, 13, 19, 22, 27].map(|line| 4 * line);
    bytes(&[
        i(OR, 1, 0, 2048),
        // clear
        r(STORE_32, 0, 0, 1),
        i(ADD, 1, 1, 4),
        i(CMP, FLAGS, 1, 4096),
        i(JUMP_IF_BELOW, 0, FLAGS, clear),
        i(OR, 1, 0, 2),
        r(XOR, 6, 6, 6),
        // candidate
        i(ADD, 2, 1, 2048),
        r(LOAD_8, 3, 0, 2),
        i(CMP, FLAGS, 3, 1),
        i(JUMP_IF_EQUAL, 0, FLAGS, next),
        i(OR, 3, 0, 1),
        i(ADD, 6, 6, 1),
        // strike
        r(STORE_8, 0, 3, 2),
        r(ADD, 2, 2, 1),
        i(CMP, FLAGS, 2, 4096),
        i(JUMP_IF_BELOW, 0, FLAGS, strike),
        i(OR, 13, 0, struck),
        i(JUMP, 0, 0, stir),
        // struck
        i(STORE_32, 0, 4, 1024),
        i(AND, 4, 4, 0xFF),
        r(SUB, 8, 8, 4),
        // next
        i(ADD, 1, 1, 1),
        i(CMP, FLAGS, 1, 2048),
        i(JUMP_IF_BELOW, 0, FLAGS, candidate),
        r(OR, 7, 0, 6),
        i(JUMP, 0, 0, 0),
        // stir
        i(LOAD_32, 4, 0, 1024),
        r(ADD, 4, 4, 1),
        i(LSL, 5, 4, 13),
        r(XOR, 4, 4, 5),
        i(LSR, 5, 4, 17),
        r(XOR, 4, 4, 5),
        r(JUMP, 0, 0, 13),
    ])
}
