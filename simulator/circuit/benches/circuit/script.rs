//! The devices of every run: a clock at 1 MHz, arrow keys at fixed ticks, and inputs of 0.

use symphony_circuit::{Devices, KeyboardMode, State};

const TICK_NANOSECONDS: u64 = 1000;
const TICKS_BETWEEN_KEYS: u64 = 400_000;
const MIXER: u64 = 0x0100_0000_01B3;

#[derive(Default)]
pub struct Script {
    keys: u64,
    digest: u64,
}

impl Script {
    fn mix(&mut self, value: u64) {
        self.digest = (self.digest.rotate_left(5) ^ value).wrapping_mul(MIXER);
    }

    /// Of all that was sent, and then of the state and the RAMs' bytes that are not 0.
    pub fn digest(mut self, state: &State, rams: &[Vec<u8>]) -> u64 {
        state.words.iter().for_each(|&word| self.mix(word));
        for (address, &byte) in rams.iter().flat_map(|ram| (0..).zip(ram)) {
            if byte != 0 {
                self.mix(address << 8 | u64::from(byte));
            }
        }
        self.digest
    }

    /// The same in C.
    pub fn in_c() -> String {
        format!(
            "static u64 keys, digest;
static void mix(u64 value) {{ digest = ((digest << 5 | digest >> 59) ^ value) * {MIXER}ull; }}
#define TIME (tick * {TICK_NANOSECONDS})
#define KEY_WAITS (tick >= (keys + 1) * {TICKS_BETWEEN_KEYS})
#define KEY ((~keys & 1) << 8 | (1 + keys / 2 % 4))
"
        )
    }

    /// And in Verilog.
    pub fn in_verilog() -> String {
        format!(
            "reg [63:0] keys = 0, digest = 0;
task mix(input [63:0] value); digest = ({{digest[58:0], digest[63:59]}} ^ value) * 64'd{MIXER}; endtask
wire [63:0] TIME = tick * {TICK_NANOSECONDS};
wire KEY_WAITS = tick >= (keys + 1) * {TICKS_BETWEEN_KEYS};
wire [8:0] KEY = {{~keys[0], 8'd1 + keys[2:1]}};
"
        )
    }
}

impl Devices for Script {
    fn time(&self, tick: u64) -> u64 {
        tick * TICK_NANOSECONDS
    }

    fn tick_length(&self) -> Option<u64> {
        Some(TICK_NANOSECONDS)
    }

    fn key(&self, tick: u64, _: KeyboardMode) -> Option<u16> {
        let waits = tick >= (self.keys + 1) * TICKS_BETWEEN_KEYS;
        waits.then_some(((!self.keys & 1) << 8 | (1 + self.keys / 2 % 4)) as u16)
    }

    fn take_key(&mut self, _: u64) {
        self.keys += 1;
    }

    fn input(&self, _: u64) -> Option<u64> {
        Some(0)
    }

    fn output(&mut self, tick: u64, value: u64) {
        self.mix(tick ^ value);
    }

    fn screen(&mut self, tick: u64, screen: usize, number: u8, value: u64) {
        self.mix(tick ^ value ^ (8 * screen as u64 + u64::from(number)) << 48);
    }
}
