//! A plain CPU that decodes by a design's own table. It shares nothing with the simulator, and
//! panics at any word that the design cannot spell.

use std::collections::{HashMap, VecDeque};

use crate::generate::{Design, scatter};

const MEMORY: usize = 1 << 24;
const FLAGS: usize = 15;
/// A date in 2025, in nanoseconds.
pub const START: u64 = 1_750_000_000_000_000_000;
/// The clock moves only when it is read, so that a run does not depend on its cycles.
const TICK: u64 = 4_000_000;

#[derive(Clone, Copy)]
struct Decoded {
    word: u32,
    mnemonic: &'static str,
    registers: [usize; 3],
    immediate: Option<u32>,
}

pub struct Cpu<'a> {
    design: &'a Design,
    /// What was last run at each of the low addresses.
    decoded: Vec<Option<Decoded>>,
    memory: Vec<u8>,
    persistent: HashMap<u32, u8>,
    registers: [u32; 16],
    screen: [u32; 8],
    latch: u32,
    pub pc: u32,
    pub cycles: u64,
    pub clock: u64,
    pub keys: VecDeque<u32>,
    pub outputs: Vec<u32>,
}

impl<'a> Cpu<'a> {
    pub fn new(design: &'a Design, program: &[u8]) -> Self {
        let mut memory = vec![0; MEMORY];
        memory[..program.len()].copy_from_slice(program);
        Self {
            design,
            decoded: vec![None; 1 << 16],
            memory,
            persistent: HashMap::new(),
            registers: [0; 16],
            screen: [0; 8],
            latch: 0,
            pc: 0,
            cycles: 0,
            clock: START,
            keys: VecDeque::new(),
            outputs: Vec::new(),
        }
    }

    pub fn load(&self, address: u32, bytes: u32) -> u32 {
        let byte = |offset| self.memory[address.wrapping_add(offset) as usize % MEMORY];
        (0..bytes).fold(0, |value, offset| value << 8 | u32::from(byte(offset)))
    }

    fn store(&mut self, address: u32, bytes: usize, value: u32) {
        for (offset, &byte) in value.to_be_bytes()[4 - bytes..].iter().enumerate() {
            self.memory[(address as usize + offset) % MEMORY] = byte;
        }
    }

    /// The bytes that the screen shows.
    pub fn picture(&self) -> &[u8] {
        let [mode, start, size, ..] = self.screen.map(|setting| setting as usize);
        let cells = if mode < 2 { 96 * 40 } else { 12 * (size + 1) * (size + 1) };
        &self.memory[start..start + cells * [1, 4][mode % 2]]
    }

    fn decode(&self, word: u32) -> Decoded {
        let gather = |places: &[u8]| places.iter().rev().fold(0, |it, at| it << 1 | word >> at & 1);
        let form = self.design.forms.iter().find(|form| {
            word & !form.operands.iter().map(|it| scatter(u32::MAX, it)).sum::<u32>() == form.fixed
        });
        let form = form.unwrap_or_else(|| panic!("no form gives {word:#010x}, at {:#x}", self.pc));
        let [d, a, b, immediate] = &form.operands;
        let register = |places: &Vec<u8>| match places.is_empty() {
            true => 0,
            false => self.design.codes.iter().position(|&code| code == gather(places)).unwrap(),
        };
        let immediate = (!immediate.is_empty()).then(|| gather(immediate));
        Decoded { word, mnemonic: form.mnemonic, registers: [d, a, b].map(register), immediate }
    }

    /// Runs one instruction, and says whether it read the clock.
    pub fn step(&mut self) -> bool {
        let (here, word) = (self.pc, self.load(self.pc, 4));
        let slot = here as usize / 4 % self.decoded.len();
        let known = self.decoded[slot].filter(|it| it.word == word);
        let instruction = known.unwrap_or_else(|| self.decode(word));
        self.decoded[slot] = Some(instruction);
        let [d, a, b] = instruction.registers;
        let (a, b) = (self.registers[a], instruction.immediate.unwrap_or(self.registers[b]));
        (self.pc, self.cycles) = (here + 4, self.cycles + 1);
        // An instruction without a result has `zr` for D.
        self.registers[d] = match instruction.mnemonic {
            "add" => a.wrapping_add(b),
            "sub" => a.wrapping_sub(b),
            "or" => a | b,
            "and" => a & b,
            "xor" => a ^ b,
            "nor" => !(a | b),
            "nand" => !(a & b),
            "lsl" => a << b,
            "lsr" => a >> b,
            "asr" => (a.cast_signed() >> b).cast_unsigned(),
            "load_8" => self.load(b, 1),
            "load_16" => self.load(b, 2),
            "load_32" => self.load(b, 4),
            "pload" => u32::from_be_bytes(
                [0, 1, 2, 3].map(|offset| self.persistent.get(&(b + offset)).copied().unwrap_or(0)),
            ),
            "in" => 0,
            "keyboard" => self.keys.pop_front().unwrap_or(0),
            "counter" => here,
            "time_1" => self.latch,
            "time_0" => {
                self.clock += TICK;
                self.latch = (self.clock >> 32) as u32;
                self.clock as u32
            }
            other => {
                self.act(other, a, b);
                0
            }
        };
        self.registers[0] = 0;
        instruction.mnemonic == "time_0"
    }

    fn act(&mut self, mnemonic: &str, a: u32, b: u32) {
        let [equal, below, less] = [1, 2, 4].map(|bit| self.registers[FLAGS] & bit != 0);
        let mut jump_if = |is_taken: bool| self.pc = if is_taken { b } else { self.pc };
        match mnemonic {
            "jmp" => jump_if(true),
            "je" | "jne" => jump_if(equal == (mnemonic == "je")),
            "jb" | "jae" => jump_if(below == (mnemonic == "jb")),
            "jbe" | "ja" => jump_if((below || equal) == (mnemonic == "jbe")),
            "jl" | "jge" => jump_if(less == (mnemonic == "jl")),
            "jle" | "jg" => jump_if((less || equal) == (mnemonic == "jle")),
            "cmp" => {
                let less = a.cast_signed() < b.cast_signed();
                self.registers[FLAGS] =
                    u32::from(a == b) | u32::from(a < b) << 1 | u32::from(less) << 2;
            }
            "store_8" => self.store(b, 1, a),
            "store_16" => self.store(b, 2, a),
            "store_32" => self.store(b, 4, a),
            "pstore" => self.persistent.extend((b..).zip(a.to_be_bytes())),
            "screen" => self.screen[a as usize] = b,
            "out" => self.outputs.push(b),
            "nop" => {}
            other => panic!("no ROM may use `{other}`"),
        }
    }
}
