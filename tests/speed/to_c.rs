//! Translates a benchmark to C ahead of time, as a ceiling for the native engine. The result
//! counts no cycles and allows no self-modifying code, which the engines must.

use symphony_machine::{AluOp, ExtraOps, Instruction, Operand, Operation};

const PRELUDE: &str = r#"
#include <stdint.h>
#include <stdio.h>
#include <string.h>
static uint8_t m[(1 << 24) + 4];
static inline uint32_t load1(uint32_t a) { return m[a & 0xffffff]; }
static inline uint32_t load2(uint32_t a) { uint16_t v; memcpy(&v, m + (a & 0xffffff), 2); return __builtin_bswap16(v); }
static inline uint32_t load4(uint32_t a) { uint32_t v; memcpy(&v, m + (a & 0xffffff), 4); return __builtin_bswap32(v); }
static inline void store1(uint32_t a, uint8_t v) { m[a & 0xffffff] = v; }
static inline void store2(uint32_t a, uint16_t v) { v = __builtin_bswap16(v); memcpy(m + (a & 0xffffff), &v, 2); }
static inline void store4(uint32_t a, uint32_t v) { v = __builtin_bswap32(v); memcpy(m + (a & 0xffffff), &v, 4); }
static inline uint32_t cmp(uint32_t a, uint32_t b) { return (a == b) | (a < b) << 1 | ((int32_t)a < (int32_t)b) << 2; }
int main(void) {
uint32_t r[16] = {0}, target = 0;
"#;

/// The length of `call`, whose first instruction is `counter`.
const CALL_BYTES: u32 = 20;

pub fn translate(program: &[u8]) -> String {
    let mut text = PRELUDE.to_owned();
    let mut returns = String::new();
    for (address, &word) in (0..).step_by(4).zip(program.as_chunks().0) {
        let instruction = Instruction(u32::from_be_bytes(word));
        text += &format!("at{address}: {};\n", statement(address, instruction));
        if instruction.operation(&ExtraOps::default()) == Operation::Counter {
            returns += &format!("case {0}: goto at{0};\n", address + CALL_BYTES);
        }
    }
    text + &format!("computed: switch (target) {{\n{returns}}}\nreturn 1;\n}}\n")
}

fn statement(address: u32, instruction: Instruction) -> String {
    let [d, a] = [instruction.d(), instruction.a()].map(|r| format!("r[{}]", r.index()));
    let (b, jump) = match instruction.b() {
        Operand::Immediate(b) if u32::from(b) == address => (format!("{b}u"), "return 0".into()),
        Operand::Immediate(b) => (format!("{b}u"), format!("goto at{b}")),
        Operand::Register(b) => (
            format!("r[{}]", b.index()),
            format!("{{ target = r[{}]; goto computed; }}", b.index()),
        ),
    };
    match instruction.operation(&ExtraOps::default()) {
        Operation::Out => format!("printf(\"%u\\n\", {b})"),
        Operation::Counter => format!("{d} = {address}"),
        Operation::Load(width) => format!("{d} = load{}({b})", width.bytes()),
        Operation::Store(width) => format!("store{}({b}, {a})", width.bytes()),
        Operation::Jump(when) => {
            format!("if ({}({a} & {})) {jump}", if when.inverted { "!" } else { "" }, when.mask)
        }
        Operation::Alu(AluOp::Nand) => format!("{d} = ~({a} & {b})"),
        Operation::Alu(AluOp::Or) => format!("{d} = {a} | {b}"),
        Operation::Alu(AluOp::And) => format!("{d} = {a} & {b}"),
        Operation::Alu(AluOp::Nor) => format!("{d} = ~({a} | {b})"),
        Operation::Alu(AluOp::Add) => format!("{d} = {a} + {b}"),
        Operation::Alu(AluOp::Sub) => format!("{d} = {a} - {b}"),
        Operation::Alu(AluOp::Xor) => format!("{d} = {a} ^ {b}"),
        Operation::Alu(AluOp::Lsl) => format!("{d} = {a} << {b}"),
        Operation::Alu(AluOp::Lsr) => format!("{d} = {a} >> {b}"),
        Operation::Alu(AluOp::Asr) => format!("{d} = (int32_t){a} >> {b}"),
        Operation::Alu(AluOp::Cmp) => format!("{d} = cmp({a}, {b})"),
        other => panic!("no benchmark uses {other:?}"),
    }
}
