//! Seeded Symphonies: the stock instructions, with ops, registers and fields shuffled.
//!
//! Nothing here uses the assembler. A [`Design`] is a table, from which come both the text of a
//! `spec.isa` and the decoder of the model CPU.

use std::fmt::Write;

pub const REGISTERS: [&str; 16] = [
    "zr", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "sp",
    "flags",
];

/// The operands D, A, B and the immediate, as they are written in [`syntaxes`].
const OPERANDS: [&str; 4] = ["%d", "%a", "%b", "%i"];
const IMMEDIATE: usize = 3;

/// How far a design departs from stock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Not at all.
    Stock,
    /// Only the first byte differs.
    Renumbered,
    /// Whole fields have changed places, and the registers their numbers.
    Moved,
    /// Every bit has a place of its own.
    Scattered,
    /// Each form is scattered in its own way, with five bits to a register.
    Wild,
}

/// One form. Each operand has the places of its bits, lowest first, or none.
pub struct Form {
    pub mnemonic: &'static str,
    syntax: String,
    pub fixed: u32,
    pub operands: [Vec<u8>; 4],
}

pub struct Design {
    pub style: Style,
    pub forms: Vec<Form>,
    pub codes: Vec<u32>,
    /// Whether the file has `mov` for registers, `push` and `pop`.
    shorthands: bool,
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ mixed >> 31) % limit
    }

    fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        for index in 1..items.len() {
            items.swap(index, self.below(index as u64 + 1) as usize);
        }
        items
    }
}

/// The 60 forms of the IO level, and two additions.
fn syntaxes() -> Vec<(&'static str, String)> {
    let groups = [
        ("nop", ""),
        ("in keyboard time_0 time_1 counter", "%d"),
        ("out jmp", "%b|%i"),
        ("screen cmp", "%a, %b|%a, %i"),
        ("nand or and nor add sub xor lsl lsr asr mul", "%d, %a, %b|%d, %a, %i"),
        ("je jne jb jae jbe ja jl jge jle jg", "%i"),
        ("load_8 load_16 load_32 pload", "%d, [%b]|%d, [%i]"),
        ("store_8 store_16 store_32 pstore", "[%b], %a|[%i], %a"),
        ("clear", "%d"),
    ];
    let forms = groups.into_iter().flat_map(|(mnemonics, shapes)| {
        mnemonics.split(' ').flat_map(move |mnemonic| {
            shapes.split('|').map(move |shape| (mnemonic, format!("{mnemonic} {shape}")))
        })
    });
    forms.collect()
}

pub fn scatter(value: u32, places: &[u8]) -> u32 {
    places.iter().enumerate().map(|(bit, place)| (value >> bit & 1) << place).sum()
}

impl Design {
    /// Four seeds in a row give each style. Seeds 4 to 7 lack `in`, `out` and persistent memory,
    /// and later ones lack any of them by chance.
    pub fn new(seed: u64) -> Self {
        let random = &mut Random(seed);
        let style =
            [Style::Renumbered, Style::Moved, Style::Scattered, Style::Wild][seed as usize % 4];
        let mut dropped = vec![&["in"][..], &["out"], &["pload", "pstore"]];
        dropped.retain(|_| if seed < 8 { seed >= 4 } else { random.below(3) == 0 });
        let dropped = dropped.concat();

        let (width, opcode_bits) = if style == Style::Wild { (5, 6) } else { (4, 8) };
        // From the lowest: the immediate, which B shares, then A, D and the opcode.
        let mut places: Vec<u8> = match style {
            Style::Stock | Style::Renumbered => (0..32).collect(),
            Style::Moved => {
                let mut fields = [0..16, 0..4, 0..4, 0..8];
                let mut next = 0;
                for field in random.shuffled(0..4) {
                    fields[field] = next..next + fields[field].end;
                    next = fields[field].end;
                }
                fields.into_iter().flatten().collect()
            }
            Style::Scattered | Style::Wild => random.shuffled(0..32),
        };
        let codes = match style {
            Style::Renumbered => (0..16).collect(),
            _ => random.shuffled(0..1 << width)[..16].to_vec(),
        };
        let opcodes = random.shuffled(0..1 << opcode_bits);
        let mut forms = Vec::new();
        for ((mnemonic, syntax), opcode) in syntaxes().into_iter().zip(opcodes) {
            let opcode_start = 32 - opcode_bits;
            if style == Style::Wild {
                let operand_places = random.shuffled(places[..opcode_start].to_vec());
                places[..opcode_start].copy_from_slice(&operand_places);
            }
            let ranges = [16 + width..opcode_start, 16..16 + width, 8..8 + width, 0..16];
            let operands = std::array::from_fn(|index| match syntax.contains(OPERANDS[index]) {
                true => places[ranges[index].clone()].to_vec(),
                false => Vec::new(),
            });
            let mut form = Form {
                mnemonic,
                syntax,
                fixed: scatter(opcode, &places[opcode_start..]),
                operands,
            };
            // The register that `cmp` and the jumps imply has its field, as in stock Symphony.
            form.fixed |= match mnemonic {
                "cmp" => scatter(codes[15], &places[ranges[0].clone()]),
                _ if mnemonic.starts_with('j') => scatter(codes[15], &places[ranges[1].clone()]),
                _ => 0,
            };
            forms.extend((!dropped.contains(&mnemonic)).then_some(form));
        }
        Self { style, forms: random.shuffled(forms), codes, shorthands: random.below(2) == 0 }
    }

    /// Stock Symphony, from the table in the manual's page on the machine.
    pub fn stock() -> Self {
        let classes = [
            "nop in out keyboard screen time_0 time_1 counter",
            "nand or and nor add sub xor lsl lsr asr cmp",
            "- je jb jbe jl jle - - jmp jne jae ja jge jg",
            "load_8 load_16 load_32 pload store_8 store_16 store_32 pstore",
        ];
        let form = |(mnemonic, syntax): (&'static str, String)| {
            let (class, op) = (0..).zip(classes).find_map(|(class, ops)| {
                Some((class, ops.split(' ').position(|op| op == mnemonic)? as u32))
            })?;
            let implied =
                if mnemonic == "cmp" { 15 << 20 } else { u32::from(class == 2) * (15 << 16) };
            let fixed = class << 29 | u32::from(syntax.contains("%i")) << 28 | op << 24 | implied;
            let operands = std::array::from_fn(|index| {
                let places = [20..24, 16..20, 8..12, 0..16][index].clone();
                places.filter(|_| syntax.contains(OPERANDS[index])).collect()
            });
            Some(Form { mnemonic, syntax, fixed, operands })
        };
        let forms = syntaxes().into_iter().filter_map(form).collect();
        Self { style: Style::Stock, forms, codes: (0..16).collect(), shorthands: false }
    }

    pub fn has(&self, mnemonic: &str) -> bool {
        self.forms.iter().any(|form| form.mnemonic == mnemonic)
    }

    /// The text of its `spec.isa`.
    pub fn text(&self) -> String {
        let width = if self.style == Style::Wild { 5 } else { 4 };
        let mut text = String::from("[settings]\nname = \"Generated\"\n\n[fields]\n\nregister\n");
        for (name, code) in REGISTERS.iter().zip(&self.codes) {
            writeln!(text, "{name} {code:0width$b}").unwrap();
        }
        text += "\n[instructions]\n";
        let mut add = |syntax: &str, bits: String| {
            let mut syntax = syntax.trim().replace("%i", "%i:U16(immediate | label)");
            for register in &OPERANDS[..IMMEDIATE] {
                syntax = syntax.replace(register, &format!("{register}(register)"));
            }
            writeln!(text, "\n{syntax}\n{bits}").unwrap();
        };
        self.forms.iter().for_each(|form| add(&form.syntax, form.bits([None; 4])));
        if self.shorthands {
            let bits = |syntax: &str, operands| {
                self.forms.iter().find(|form| form.syntax == syntax).unwrap().bits(operands)
            };
            let (zr, sp) = (Some(self.codes[0]), Some(self.codes[14]));
            let step = |op: &str| bits(&format!("{op} %d, %a, %i"), [sp, sp, None, Some(4)]);
            let at_sp = [None, None, sp, None];
            add("mov %d, %b", bits("or %d, %a, %b", [None, zr, None, None]));
            add("push %a", format!("{} {}", step("sub"), bits("store_32 [%b], %a", at_sp)));
            add("pop %d", format!("{} {}", bits("load_32 %d, [%b]", at_sp), step("add")));
        }
        text
    }
}

impl Form {
    /// Its bit pattern, with some operands given.
    fn bits(&self, given: [Option<u32>; 4]) -> String {
        let mut bits: Vec<_> = (0..32).map(|place| (self.fixed >> place & 1).to_string()).collect();
        for ((places, name), given) in self.operands.iter().zip(OPERANDS).zip(given) {
            for (bit, &place) in places.iter().enumerate() {
                bits[usize::from(place)] = match given {
                    Some(value) => (value >> bit & 1).to_string(),
                    None => format!("{name}[{bit}:{bit}]"),
                };
            }
        }
        bits.reverse();
        bits.join(" ")
    }
}
