//! Writes a netlist as straight-line C: a statement for each output, in a loop over the ticks.
//!
//! Nets and registers are local variables, and the devices are inlined. It does not look for short
//! circuits, nor for the end of a run, both of which the engines do.

use std::fmt::Write;

use symphony_circuit::{Netlist, Pin, State, mask};

use crate::script::Script;
use crate::writer::{self, Writer};

const PRELUDE: &str = "#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
typedef uint64_t u64;
typedef uint32_t u32;
#define INLINE static inline __attribute__((always_inline))
/* Each RAM is followed by zeros, up to 8 bytes past the next power of two. */
INLINE u64 load(const uint8_t *at, int bytes, int little) {
    if (bytes == 4) { u32 v; memcpy(&v, at, 4); return little ? v : __builtin_bswap32(v); }
    u64 v = 0;
    memcpy(&v, at, bytes);
    return little ? v : __builtin_bswap64(v) >> (64 - 8 * bytes);
}
INLINE void store(uint8_t *ram, u64 size, u64 at, int bytes, int little, u64 v) {
    if (!little) v = bytes == 4 ? __builtin_bswap32(v) : __builtin_bswap64(v << (64 - 8 * bytes));
    memcpy(ram + at, &v, bytes);
    if (__builtin_expect(at + bytes > size, 0)) memset(ram + (at > size ? at : size), 0, 8);
}
";

/// The program takes the number of ticks and a file to read into the RAM, and prints the CPU time
/// of the ticks and the digest.
pub fn translate(netlist: &Netlist, program_ram: Option<usize>) -> String {
    let mut c = Source { netlist, text: format!("{PRELUDE}{}", Script::in_c()) };
    for (index, ram) in netlist.rams().iter().enumerate() {
        c.line(format!("static uint8_t ram{index}[{}];", ram.address_mask() + 9));
    }
    c.line("int main(int count, char **arguments) {".into());
    if let Some(ram) = program_ram {
        let size = netlist.rams()[ram].size;
        c.line(format!("if (!fread(ram{ram}, 1, {size}, fopen(arguments[2], \"rb\"))) return 1;"));
    }
    let words = 0..State::new(netlist).words.len();
    words.clone().for_each(|word| c.line(format!("u64 w{word} = 0;")));
    c.line("u64 ticks = strtoull(arguments[1], 0, 10); clock_t start = clock();".into());
    c.line("for (u64 tick = 0; tick < ticks; tick++) { int takes_key = 0;".into());
    for (index, net) in netlist.nets().iter().enumerate() {
        c.line(format!("{} n{index} = 0;", if net.width > 32 { "u64" } else { "u32" }));
    }
    writer::tick(&mut c, netlist.parts());
    c.line("keys += takes_key; }".into());
    c.line("double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;".into());
    words.for_each(|word| c.line(format!("mix(w{word});")));
    for (index, ram) in netlist.rams().iter().enumerate() {
        let (size, byte) = (ram.size, format!("ram{index}[at]"));
        c.line(format!("for (u64 at = 0; at < {size}; at++) if ({byte}) mix(at << 8 | {byte});"));
    }
    c.line("printf(\"%f %llu\", seconds, (unsigned long long)digest); }".into());
    c.text
}

struct Source<'a> {
    netlist: &'a Netlist,
    text: String,
}

impl Source<'_> {
    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").expect("a string takes anything");
    }

    /// The wrapped address, the number of bytes and their order.
    fn port(&self, ram: usize, width: u8, address: &str) -> String {
        let ram = &self.netlist.rams()[ram];
        let (wrap, little) = (ram.address_mask(), u8::from(ram.little_endian));
        format!("({address} & {wrap}), {}, {little}", width.div_ceil(8))
    }
}

impl Writer for Source<'_> {
    const BECOMES: &'static str = "=";
    const HALT: &'static str = "return 1";
    const SIGNED_SHIFT: &'static str = ">>";
    const LEADING_ZEROS: &'static str = "__builtin_clzll";
    const TRAILING_ZEROS: &'static str = "__builtin_ctzll";

    fn pin(pin: Pin) -> String {
        format!("(n{} & {}ull)", pin.net, mask(pin.width))
    }

    fn number(value: u64) -> String {
        format!("{value}ull")
    }

    fn signed(value: &str, width: u8) -> String {
        format!("((int64_t)({value} << {0}) >> {0})", 64 - width)
    }

    fn widened(value: &str, width: u8) -> String {
        if width == 64 { format!("(unsigned __int128){value}") } else { value.to_owned() }
    }

    fn effect(&mut self, statement: String) {
        self.line(statement);
    }

    fn drive(&mut self, Pin { net, width }: Pin, value: String) {
        self.line(format!("n{net} |= ({value}) & {}ull;", mask(width)));
    }

    fn load(&mut self, ram: usize, width: u8, address: &str) -> String {
        format!("load(ram{ram} + {})", self.port(ram, width, address))
    }

    fn store(&mut self, ram: usize, width: u8, [enable, address, value]: [String; 3]) {
        let (size, port) = (self.netlist.rams()[ram].size, self.port(ram, width, &address));
        self.line(format!("if ({enable}) store(ram{ram}, {size}, {port}, {value});"));
    }
}
