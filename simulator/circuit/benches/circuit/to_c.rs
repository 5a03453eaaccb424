//! Writes a netlist as straight-line C: a statement for each output, in a loop over the ticks.
//!
//! Nets and registers are local variables, and the devices are inlined. It does not look for short
//! circuits, nor for the end of a run, both of which the engines do.

use std::fmt::Write;

use symphony_circuit::{Binary, Netlist, Op, Part, Pin, State, Unary, mask};

use crate::script::Script;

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
    netlist.parts().iter().for_each(|part| c.part(part));
    netlist.parts().iter().for_each(|part| c.remember(part));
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

fn pin(pin: Pin) -> String {
    format!("(n{} & {}ull)", pin.net, mask(pin.width))
}

fn inputs(part: &Part) -> [String; 3] {
    [0, 1, 2].map(|n| part.inputs.get(n).map_or("0".into(), |&input| pin(input)))
}

impl Source<'_> {
    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").expect("a string takes anything");
    }

    fn drive(&mut self, part: &Part, output: usize, value: String) {
        let Pin { net, width } = part.outputs[output];
        self.line(format!("n{net} |= ({value}) & {}ull;", mask(width)));
    }

    fn part(&mut self, part: &Part) {
        let ([a, b, c], width) = (inputs(part), part.width);
        let rams = self.netlist.rams();
        let port = |ram: u32| {
            let info = &rams[ram as usize];
            format!(
                "({b} & {}), {}, {}",
                info.address_mask(),
                width.div_ceil(8),
                u8::from(info.little_endian)
            )
        };
        let value = match part.op {
            Op::Constant(value) => format!("{value}ull"),
            Op::Buffer => a,
            Op::Unary(op) => unary(op, width, &a),
            Op::Binary(op) if part.inputs.len() == 3 => {
                binary(op, width, &format!("({})", binary(op, width, &a, &b)), &c)
            }
            Op::Binary(op) => binary(op, width, &a, &b),
            Op::Add => {
                let wide = if width == 64 { "(unsigned __int128)" } else { "" };
                self.drive(part, 1, format!("({wide}{a} + {b} + {c}) >> {width}"));
                format!("{a} + {b} + {c}")
            }
            Op::Switch => format!("{a} ? {b} : 0"),
            Op::Mux => format!("{a} ? {c} : {b}"),
            Op::Decode => {
                let outputs = 0..part.outputs.len();
                return outputs.for_each(|n| self.drive(part, n, format!("!{b} & ({a} == {n})")));
            }
            Op::Split => {
                let places = (0..64).step_by(part.outputs[0].width.max(1).into());
                let fields = places.take(part.outputs.len()).enumerate();
                return fields
                    .for_each(|(n, place)| self.drive(part, n, format!("{a} >> {place}")));
            }
            Op::Join => {
                let (mut whole, mut place) = ("0".to_owned(), 0);
                for &input in &part.inputs {
                    if place < 64 {
                        whole += &format!(" | {} << {place}", pin(input));
                    }
                    place += u32::from(input.width);
                }
                whole
            }
            Op::Index(shift) if shift < 0 => format!("{a} << {}", -shift),
            Op::Index(shift) => format!("{a} >> {shift}"),
            Op::Delay(word) | Op::Register(word) | Op::Counter(word) => format!("w{word}"),
            Op::Load(ram) => format!("{a} ? load(ram{ram} + {}) : 0", port(ram)),
            Op::DelayedLoad { .. } => panic!("no circuit that is measured has a DRAM"),
            Op::Store(ram) => {
                let (size, port) = (rams[ram as usize].size, port(ram));
                return self.line(format!("if ({a}) store(ram{ram}, {size}, {port}, {c});"));
            }
            Op::Output => return self.line(format!("if ({a}) mix(tick ^ {b});")),
            Op::Screen(screen) => {
                let setting = format!("(8 * {screen} + ({b} < 7 ? {b} : 7))");
                return self.line(format!("if ({a}) mix(tick ^ {c} ^ {setting} << 48);"));
            }
            Op::Time => "TIME".into(),
            Op::Keyboard(_) => {
                self.line(format!("takes_key |= {a} && KEY_WAITS;"));
                self.drive(part, 1, format!("{a} && KEY_WAITS ? KEY >> 8 : 0"));
                self.drive(part, 2, format!("{a} && KEY_WAITS ? KEY : 0"));
                "KEY_WAITS".into()
            }
            Op::Halt => return self.line(format!("if ({a}) return 1;")),
            Op::Inert | Op::Input | Op::LevelInput(_) => return,
        };
        self.drive(part, 0, value);
    }

    fn remember(&mut self, part: &Part) {
        let ([a, b, _], all) = (inputs(part), mask(part.width));
        match part.op {
            Op::Delay(word) => self.line(format!("w{word} = {a};")),
            Op::Register(word) => self.line(format!("if ({a}) w{word} = {b};")),
            Op::Counter(word) => {
                self.line(format!("w{word} = {a} ? {b} : (w{word} + 1) & {all}ull;"))
            }
            _ => {}
        }
    }
}

fn unary(op: Unary, width: u8, a: &str) -> String {
    match op {
        Unary::Not => format!("~{a}"),
        Unary::Negate => format!("-{a}"),
        Unary::Increment => format!("{a} + 1"),
        Unary::LeadingZeros => format!("{a} ? __builtin_clzll({a}) - {} : {width}", 64 - width),
        Unary::TrailingZeros => format!("{a} ? __builtin_ctzll({a}) : {width}"),
    }
}

fn binary(op: Binary, width: u8, a: &str, b: &str) -> String {
    let signed = |value: &str| format!("((int64_t)({value} << {0}) >> {0})", 64 - width);
    let count = format!("({b} & {})", Binary::count_mask(width));
    let (turn, rest) =
        (format!("({b} % {width})"), format!("(({width} - {b} % {width}) % {width})"));
    match op {
        Binary::And => format!("{a} & {b}"),
        Binary::Or => format!("{a} | {b}"),
        Binary::Xor => format!("{a} ^ {b}"),
        Binary::Nand => format!("~({a} & {b})"),
        Binary::Nor => format!("~({a} | {b})"),
        Binary::Xnor => format!("~({a} ^ {b})"),
        Binary::Equal => format!("{a} == {b}"),
        Binary::LessUnsigned => format!("{a} < {b}"),
        Binary::LessSigned => format!("{} < {}", signed(a), signed(b)),
        Binary::Multiply => format!("{a} * {b}"),
        Binary::Divide => format!("{b} ? {a} / {b} : 0"),
        Binary::Modulo => format!("{b} ? {a} % {b} : {a}"),
        Binary::ShiftLeft => format!("{a} << {count}"),
        Binary::ShiftRight => format!("{a} >> {count}"),
        Binary::ShiftRightSigned => format!("{} >> {count}", signed(a)),
        Binary::RotateLeft => format!("{a} << {turn} | {a} >> {rest}"),
        Binary::RotateRight => format!("{a} >> {turn} | {a} << {rest}"),
    }
}
