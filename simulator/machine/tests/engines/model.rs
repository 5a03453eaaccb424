//! A Symphony as plain as can be, written from the reference and sharing nothing with the crate.

use std::collections::{HashMap, HashSet, VecDeque};

/// What a cycle did that ends a run.
#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    Limit,
    Output(u32),
    NeedsInput,
    Halted,
    ClockRead,
    EmptyMemory(u32),
    Undefined(u32),
    UnknownOp(u32),
}

/// Has `mul`, `div` and `mod` on ALU ops 11 to 13.
#[derive(Clone, Default)]
pub struct Model {
    pub registers: [u32; 16],
    pub pc: u32,
    pub cycles: u64,
    pub size: u32,
    pub program_length: u32,
    pub memory: HashMap<u32, u8>,
    pub persistent: HashMap<u32, u8>,
    pub screen: [Option<u32>; 8],
    pub keys: VecDeque<u32>,
    pub input: VecDeque<u32>,
    pub hz: u64,
    /// A cycle count, and what the clock read then.
    pub clock: (u64, u64),
    pub latch: u32,
    pub stop_at_clock_reads: bool,
    pub reported: HashSet<u32>,
}

fn read(space: &HashMap<u32, u8>, size: u32, address: u32, bytes: u32) -> u32 {
    (0..bytes).fold(0, |value, offset| {
        let byte = space.get(&(address.wrapping_add(offset) % size)).copied().unwrap_or(0);
        value << 8 | u32::from(byte)
    })
}

pub fn write(space: &mut HashMap<u32, u8>, size: u32, address: u32, bytes: u32, value: u32) {
    for offset in 0..bytes {
        let byte = (value >> (8 * (bytes - 1 - offset))) as u8;
        space.insert(address.wrapping_add(offset) % size, byte);
    }
}

impl Model {
    pub fn run(&mut self, limit: u64) -> Event {
        while self.cycles < limit {
            if let Some(event) = self.cycle() {
                return event;
            }
        }
        Event::Limit
    }

    fn cycle(&mut self) -> Option<Event> {
        let pc = self.pc;
        if pc % self.size + 4 > self.size && self.reported.insert(pc % self.size) {
            return Some(Event::Undefined(pc));
        }
        let word = read(&self.memory, self.size, pc, 4);
        let field = |lowest: u32| (word >> lowest & 15) as usize;
        let (class, op) = (word >> 29 & 3, word >> 24 & 15);
        let a = self.registers[field(16)];
        let b = if word >> 28 & 1 == 1 { word & 0xFFFF } else { self.registers[field(8)] };
        let (mut next, mut event, mut result, mut is_open) =
            (pc.wrapping_add(4), None, None, false);
        match (class, op) {
            (0, 0) => {
                let zero = |offset| read(&self.memory, self.size, pc.wrapping_add(offset), 1) == 0;
                if pc % self.size >= self.program_length && (0..1024).all(zero) {
                    event = Some(Event::EmptyMemory(pc));
                }
            }
            (0, 1) if self.input.is_empty() && field(20) != 0 => return Some(Event::NeedsInput),
            (0, 1) => result = self.input.pop_front(),
            (0, 2) => event = Some(Event::Output(b)),
            (0, 3) => result = Some(self.keys.pop_front().unwrap_or(0)),
            (0, 4) => {
                self.screen[a.min(7) as usize] = Some(b);
                let shows_pixels = self.screen[0].unwrap_or(0) & 2 != 0;
                is_open = a > 7 || (a == 0 && b > 3) || (a == 2 && shows_pixels && b > 255);
            }
            (0, 5) => {
                let elapsed = u128::from(self.cycles - self.clock.0) * 1_000_000_000;
                let time = self.clock.1.wrapping_add((elapsed / u128::from(self.hz)) as u64);
                (result, self.latch) = (Some(time as u32), (time >> 32) as u32);
                event = self.stop_at_clock_reads.then_some(Event::ClockRead);
            }
            (0, 6) => result = Some(self.latch),
            (0, 7) => result = Some(pc),
            (1, 0..=13) => {
                is_open = (7..=9).contains(&op) && b > 31;
                result = Some(alu(op, a, b));
            }
            (2, _) => {
                if (op & 7 & a != 0) != (op & 8 != 0) {
                    next = b;
                    event = (b == pc).then_some(Event::Halted);
                }
            }
            (3, 0..=2) => result = Some(read(&self.memory, self.size, b, 1 << op)),
            (3, 3) => result = Some(read(&self.persistent, 1 << 24, b, 4)),
            (3, 4..=6) => write(&mut self.memory, self.size, b, 1 << (op - 4), a),
            (3, 7) => write(&mut self.persistent, 1 << 24, b, 4, a),
            _ => return Some(Event::UnknownOp(pc)),
        }
        if class == 3 {
            let (size, bytes) = if op % 4 == 3 { (1 << 24, 4) } else { (self.size, 1 << (op % 4)) };
            is_open = b % size + bytes > size;
        }
        if let (Some(value), d @ 1..) = (result, field(20)) {
            self.registers[d] = value;
        }
        if is_open && self.reported.insert(pc % self.size) {
            event = Some(Event::Undefined(pc));
        }
        self.pc = next;
        self.cycles += 1;
        event
    }
}

fn alu(op: u32, a: u32, b: u32) -> u32 {
    let (wide_a, wide_b, distance) = (i64::from(a), i64::from(b), b % 32);
    let wide = match op {
        0 => !(wide_a & wide_b),
        1 => wide_a | wide_b,
        2 => wide_a & wide_b,
        3 => !(wide_a | wide_b),
        4 => wide_a + wide_b,
        5 => wide_a - wide_b,
        6 => wide_a ^ wide_b,
        7 => wide_a << distance,
        8 => wide_a >> distance,
        9 => i64::from(a as i32) >> distance,
        10 => i64::from(a == b) + 2 * i64::from(a < b) + 4 * i64::from((a as i32) < b as i32),
        11 => wide_a.wrapping_mul(wide_b),
        12 if b == 0 => 0,
        12 => wide_a / wide_b,
        _ if b == 0 => wide_a,
        _ => wide_a % wide_b,
    };
    wide as u32
}
