//! Seeded property tests. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn them into a fuzzer.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;
use symphony_isa::{Isa, assemble, disassemble, disassemble_word};

/// ISAs, each with a program that uses much of it.
const SAMPLES: [(&[u8], &[u8]); 6] = [
    (
        include_bytes!("data/isa/symphony.isa"),
        include_bytes!("data/cases/forms-label-operands.asm"),
    ),
    (
        include_bytes!("data/isa/symphony-io-level.isa"),
        include_bytes!("data/cases/string-escapes.asm"),
    ),
    (include_bytes!("data/cases/isa/symphony-muldiv.isa"), include_bytes!("data/cases/muldiv.asm")),
    (include_bytes!("data/cases/isa/leg.isa"), include_bytes!("data/cases/leg.asm")),
    (include_bytes!("data/cases/isa/overture.isa"), include_bytes!("data/cases/overture.asm")),
    (
        include_bytes!("data/cases/isa/little-crlf.isa"),
        include_bytes!("data/cases/little-expressions.asm"),
    ),
];

static ISAS: LazyLock<[Isa; 6]> =
    LazyLock::new(|| SAMPLES.map(|(isa, _)| Isa::parse("", isa).unwrap()));

const REGISTERS: [&str; 16] = [
    "zr", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "sp",
    "flags",
];
const ALU: [&str; 10] = ["nand", "or", "and", "nor", "add", "sub", "xor", "lsl", "lsr", "asr"];

fn config() -> ProptestConfig {
    let config = ProptestConfig::default();
    let rng_seed =
        if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { config.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..config }
}

/// At a place, some bytes to take out and some to put in.
type Edit = (Index, usize, Vec<u8>);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let marks = "\n \r \t % %% [ ] ( ) | : , . - \" \\ \\x /* ; @ # #x 0x U8 U64 S0 99999999999999999999 0 64 \
                 pub const when pattern $end $output [63:0] [:9] é \u{2028} \0";
    let insert = prop_oneof![
        4 => select(marks.split(' ').chain([" ", ""]).collect::<Vec<_>>()).prop_map(Vec::from),
        1 => prop::collection::vec(any::<u8>(), 0..3),
    ];
    prop::collection::vec((any::<Index>(), 0..4usize, insert), 1..5)
}

fn edited(text: &[u8], edits: Vec<Edit>) -> Vec<u8> {
    let mut text = text.to_vec();
    for (place, removed, inserted) in edits {
        let start = place.index(text.len() + 1);
        text.splice(start..text.len().min(start + removed), inserted);
    }
    text
}

/// Either the statements cover the output exactly, or there is an error that has a place.
fn check_outcome(isa: &Isa, text: &[u8]) -> Result<(), TestCaseError> {
    match assemble(isa, "main.asm", text) {
        Ok(assembly) => {
            let end = assembly.statements.iter().try_fold(0, |end, statement| {
                (statement.addresses.start == end).then_some(statement.addresses.end)
            });
            prop_assert_eq!(end, Some(assembly.bytes.len() as u32));
            prop_assert_eq!(assembly.warnings.to_string().is_empty(), assembly.warnings.is_empty());
        }
        Err(errors) => prop_assert!(errors.to_string().contains("main.asm:")),
    }
    Ok(())
}

/// Bytes that are mostly Symphony: near jumps, calls, runs of zeros, and junk of any length.
fn program_bytes() -> impl Strategy<Value = Vec<u8>> {
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let piece = prop_oneof![
        4 => any::<u32>().prop_map(move |word| words(&[word & 0x7FFF_0F00])),
        3 => (0..16u32, 0..200u32).prop_map(move |(op, to)| words(&[0x500F_0000 | op << 24 | to & !1])),
        1 => (0..200u32).prop_map(move |to| words(&[0x07F0_0000, 0x34FF_0014, 0x35EE_0004, 0x660F_0E00, 0x580F_0000 | to])),
        1 => (0..12usize).prop_map(|count| vec![0; count * 4]),
        1 => any::<u32>().prop_map(move |word| words(&[word])),
    ];
    (prop::collection::vec(piece, 0..40), prop::collection::vec(any::<u8>(), 0..4))
        .prop_map(|(pieces, tail)| [pieces.concat(), tail].concat())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_damaged_program_gives_bytes_or_a_placed_error(sample in 0..SAMPLES.len(), edits in edits()) {
        check_outcome(&ISAS[sample], &edited(SAMPLES[sample].1, edits))?;
    }

    #[test]
    fn a_damaged_isa_is_usable_or_gives_a_placed_error(sample in 2..SAMPLES.len(), edits in edits()) {
        let (isa, program) = SAMPLES[sample];
        match Isa::parse("spec.isa", &edited(isa, edits)) {
            Ok(isa) => check_outcome(&isa, program)?,
            Err(errors) => prop_assert!(errors.to_string().contains("spec.isa:")),
        }
    }

    /// The expected words come from the CPU's field layout, not from the ISA file.
    #[test]
    fn labels_in_either_direction_give_the_cpus_encoding(
        lines in prop::collection::vec((0..10u32, 0..16u32, 0..16u32, any::<Index>()), 1..40),
        line_end in select(&["\n", "\r\n", " ; why\n", "/* why */\n\n"][..]),
    ) {
        let (mut text, mut expected) = (String::new(), Vec::new());
        for (number, (op, d, a, target)) in lines.iter().enumerate() {
            let (mnemonic, target) = (ALU[*op as usize], target.index(lines.len()));
            let [d_name, a_name] = [d, a].map(|&register| REGISTERS[register as usize]);
            text += &format!("l{number}:\t{mnemonic} {d_name}, {a_name}, l{target}{line_end}");
            expected.extend((0x3000_0000 | op << 24 | d << 20 | a << 16 | (4 * target as u32)).to_be_bytes());
        }
        prop_assert_eq!(assemble(Isa::symphony(), "", text.as_bytes()).unwrap().bytes, expected);
    }

    #[test]
    fn a_disassembly_assembles_back(isa in select(&ISAS[..]), bytes in program_bytes()) {
        let text = disassemble(&isa, &bytes);
        prop_assert_eq!(assemble(&isa, "", text.as_bytes()).unwrap().bytes, bytes);
    }

    #[test]
    fn every_aligned_jump_in_symphony_gets_a_label(isa in select(&ISAS[..3]), bytes in program_bytes()) {
        let text = disassemble(&isa, &bytes);
        for (number, word) in bytes.chunks_exact(4).enumerate() {
            let target = usize::from(word[2]) << 8 | usize::from(word[3]);
            if word[..2] == [0x51, 0x0F] && target.is_multiple_of(4) && target <= bytes.len() {
                let (jump, label) = (format!("je l_{target:04x}"), format!("l_{target:04x}:"));
                prop_assert!(text.contains(&jump) && text.contains(&label), "word {}:\n{}", number, text);
            }
        }
    }

    #[test]
    fn one_word_assembles_back(word in any::<u32>(), mask in select(&[!0, 0x7FFF_FFFF, 0x6FFF_0F00][..])) {
        let text = disassemble_word(&ISAS[2], word & mask);
        prop_assert_eq!(assemble(&ISAS[2], "", text.as_bytes()).unwrap().bytes, (word & mask).to_be_bytes());
    }
}

#[test]
fn every_form_of_symphony_disassembles_to_its_own_mnemonic() {
    let mnemonics = |text: &str| -> Vec<String> {
        let statements = text.lines().filter_map(|line| line.split(';').next()?.rsplit(':').next());
        statements
            .filter_map(|statement| statement.split_whitespace().next())
            .map(String::from)
            .collect()
    };
    let text = disassemble(Isa::symphony(), include_bytes!("data/cases/forms-all-70.bin"));
    assert_eq!(mnemonics(&text), mnemonics(include_str!("data/cases/forms-all-70.asm")));
}
