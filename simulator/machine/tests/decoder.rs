//! Words of other encodings than stock, against a layout that the test spells out itself.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use symphony_instructions::{Encoding, Encodings, Field, Form};
use symphony_machine::{Config, Engine, Instruction, Machine, Operation, Stop};

/// Each mnemonic with its stock opcode and its operands: D, A, and B as a register or an immediate.
const FORMS: [(&str, u32, &str); 9] = [
    ("nop", 0x00, ""),
    ("out", 0x02, "b"),
    ("counter", 0x07, "d"),
    ("add", 0x24, "dab"),
    ("xor", 0x26, "dab"),
    ("cmp", 0x2A, "ab"),
    ("jne", 0x49, "b"),
    ("jmp", 0x48, "b"),
    ("store_32", 0x66, "ab"),
];

/// A shuffle of a word's 32 bits, of the opcodes and of the registers' numbers.
#[derive(Clone, Debug)]
struct Layout {
    bits: Vec<u8>,
    opcodes: Vec<u32>,
    registers: Vec<u32>,
}

fn layout() -> impl Strategy<Value = Layout> {
    let shuffled = |count: u32| Just((0..count).collect::<Vec<_>>()).prop_shuffle();
    (shuffled(32), shuffled(256), shuffled(16)).prop_map(|(bits, opcodes, registers)| Layout {
        bits: bits.into_iter().map(|bit| bit as u8).collect(),
        opcodes,
        registers,
    })
}

fn place(value: u32, bits: &[u8]) -> u32 {
    bits.iter().enumerate().map(|(index, bit)| (value >> index & 1) << bit).sum()
}

impl Layout {
    fn fields(&self, operands: &str, immediate: bool) -> [&[u8]; 4] {
        let has = |letter| operands.contains(letter);
        let field =
            |is_there, from: usize, count| &self.bits[from..from + usize::from(is_there) * count];
        let (b, immediate) = (has('b') && !immediate, has('b') && immediate);
        [field(has('d'), 8, 4), field(has('a'), 12, 4), field(b, 20, 4), field(immediate, 16, 16)]
    }

    fn fixed(&self, form: usize, immediate: bool) -> u32 {
        place(self.opcodes[2 * form + usize::from(immediate)], &self.bits[..8])
    }

    fn encodings(&self) -> Encodings {
        let mut forms = Vec::new();
        for (index, (_, opcode, operands)) in FORMS.into_iter().enumerate() {
            for immediate in [false, true].into_iter().filter(|&it| !it || operands.contains('b')) {
                let form = Form::of(Instruction(opcode << 24 | u32::from(immediate) << 28));
                let field = |bits: &[u8]| (!bits.is_empty()).then(|| Field(bits.to_vec()));
                let [d, a, b, number] = self.fields(operands, immediate).map(field);
                forms.push(Encoding::new(form, self.fixed(index, immediate), [d, a, b.or(number)]));
            }
        }
        Encodings::new(forms, self.registers.clone().try_into().unwrap(), Vec::new())
    }

    /// This layout's word and the stock one. `b` is a register unless `immediate`.
    fn words(&self, mnemonic: &str, [d, a, b]: [u32; 3], immediate: bool) -> (u32, u32) {
        let form = FORMS.iter().position(|it| it.0 == mnemonic).unwrap();
        let (_, opcode, operands) = FORMS[form];
        let immediate = immediate && operands.contains('b');
        let fields = self.fields(operands, immediate);
        let code = |register: u32| self.registers[register as usize % 16];
        let own = [code(d), code(a), code(b), b].into_iter().zip(fields);
        let stock = [d << 20, a << 16, (b % 16) << 8, b | 1 << 28].into_iter().zip(fields);
        let flags = match opcode {
            0x2A => 15 << 20,
            0x40..=0x4F => 15 << 16,
            _ => 0,
        };
        (
            self.fixed(form, immediate) + own.map(|(value, bits)| place(value, bits)).sum::<u32>(),
            stock.filter(|it| !it.1.is_empty()).fold(opcode << 24 | flags, |word, it| word | it.0),
        )
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 64,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_word_decodes_to_the_stock_one_and_back(
        layout in layout(),
        operands in [0..16u32, 0..16, 0..0x1_0000],
        immediate: bool,
    ) {
        let encodings = layout.encodings();
        for (mnemonic, ..) in FORMS {
            let (own, stock) = layout.words(mnemonic, operands, immediate);
            prop_assert_eq!(encodings.decode(own), Instruction(stock), "{}", mnemonic);
            prop_assert_eq!(encodings.encode(Instruction(stock)), Some(own), "{}", mnemonic);
        }
        let unused = place(layout.opcodes[255], &layout.bits[..8]);
        prop_assert_eq!(encodings.decode(unused).operation(&encodings.extra_ops()), Operation::Unknown);
    }

    #[test]
    fn every_engine_and_a_miswired_cpu_run_the_words(layout in layout()) {
        // The sum of 1 to 100; then the run goes on into empty memory.
        let words = [
            layout.words("add", [1, 1, 1], true),
            layout.words("add", [2, 2, 1], false),
            layout.words("cmp", [0, 1, 100], true),
            layout.words("jne", [0, 0, 0], true),
            layout.words("out", [0, 0, 2], false),
        ];
        let program = words.map(|(own, _)| own.to_be_bytes());
        let machine = |engine| {
            let config = Config { engine, ..Config::default() };
            let mut machine = Machine::new(program.as_flattened(), config).unwrap();
            machine.set_encodings(layout.encodings());
            machine.translate_eagerly();
            machine
        };
        for engine in [Engine::Native, Engine::Interpreter] {
            let mut machine = machine(engine);
            prop_assert_eq!(machine.run(1000), Stop::Output(5050));
            prop_assert_eq!(machine.run(1000), Stop::EmptyMemory { address: 20 });
        }
        prop_assert_eq!(machine(Engine::Native).run_observed(1000, &mut ()), Stop::Output(5050));
        let mut miswired = machine(Engine::Native);
        miswired.set_fault("asr-as-lsr".parse().unwrap());
        prop_assert_eq!(miswired.run(1000), Stop::Output(5050));
    }
}
