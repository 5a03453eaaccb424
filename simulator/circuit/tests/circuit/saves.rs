//! Players' real saves.

use std::fs;

use proptest::prelude::*;
use symphony_circuit::{Circuit, CpuParts, Netlist, Problem, Stop, mask};

use crate::common::{STOCK, circuit_files, saved, saves};
use crate::{Computer, cpu_parts, reader, seeded};

/// The rows of `index.tsv` that are circuits: file, source, commit, licence, version, components,
/// wires and what a prototype made of it.
fn index() -> Vec<Vec<String>> {
    let text = fs::read_to_string(saves().join("index.tsv")).unwrap();
    let rows = text.lines().map(|line| line.split('\t').map(str::to_owned).collect::<Vec<_>>());
    rows.filter(|row| row[0].ends_with("circuit.data")).collect()
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn every_file_is_read_and_gives_a_netlist_unless_the_index_says_why_not() {
    let (index, files) = (index(), circuit_files(&saves()));
    assert!(files.len() >= 390);
    for file in files {
        let (circuit, foundry) = saved(&file);
        assert_eq!(
            Circuit::from_bytes(&circuit.to_bytes()).unwrap().components,
            circuit.components
        );
        let row = index.iter().find(|row| file.ends_with(&row[0]));
        if let Some(row) = row {
            assert_eq!(
                row[5..7],
                [circuit.components.len(), circuit.wires.len()].map(|n| n.to_string())
            );
        }
        let result = row.map_or("", |row| &row[7]);
        let agrees = match Netlist::new(&circuit, &foundry).map_err(|error| error.problem) {
            Ok(_) => !["missing", "loop", "not run"].iter().any(|why| result.contains(why)),
            Err(Problem::MissingCustoms { .. }) => result == "custom components missing",
            // It joins a bit to a word of 64, which the prototype cut.
            Err(Problem::BadWidth(65)) => file.ends_with("hub-184/main/circuit.data"),
            Err(Problem::Loop) => result.starts_with("has a loop"),
            Err(problem) => problem == Problem::Unsupported && result.starts_with("not run"),
        };
        assert!(agrees, "{}: {result}", file.display());
    }
}

/// What a level asks for, given its inputs and the width of the widest.
fn formula(level: &str, inputs: &[u64], width: u8) -> Vec<u64> {
    let [a, b, c] = [0, 1, 2].map(|n| inputs.get(n).copied().unwrap_or(0));
    let ones = inputs.iter().filter(|&&input| input == 1).count() as u64;
    let lines = |count, chosen| (0..count).map(|line| u64::from(line == chosen)).collect();
    let signed = |value: u64| (value << (64 - width)).cast_signed() >> (64 - width);
    let flags = [a == b, a < b, signed(a) < signed(b)].map(u64::from);
    let one = match level {
        "and_gate" | "and_gate_3" => (ones == inputs.len() as u64).into(),
        "or_gate" | "or_gate_3" => (ones > 0).into(),
        "nand_gate" | "byte_nand" => !(a & b),
        "nor_gate" => !(a | b),
        "not_gate" | "byte_not" => !a,
        "xor_gate" | "bit_inverter" | "bit_switch" | "byte_xor" => a ^ b,
        "xnor" => !(a ^ b),
        "second_tick" => a & !b,
        "any_doubles" => (ones >= 2).into(),
        "odd_number_of_signals" => ones % 2,
        "double_number" => 2 * a,
        "signed_negator" => a.wrapping_neg(),
        "multiply" => a * b,
        "byte_constant" => 164,
        "byte_mux" => [b, c][a as usize % 2],
        "byte_lsr" => a >> (b % 8),
        "byte_asr" => (signed(a) >> (b % 8)).cast_unsigned(),
        "byte_equal" => flags[0],
        "byte_less_u" => flags[1],
        "byte_less_s" => flags[2],
        "symphony_cmp" => flags[0] + 2 * flags[1] + 4 * flags[2],
        "overture_alu_1" | "overture_alu_2" => {
            [!(b & c), b | c, b & c, !(b | c), b + c, b.wrapping_sub(c)][a as usize % 6]
        }
        "counting_signals" => return vec![ones & 1, ones >> 1 & 1, ones >> 2],
        "decoder_1" | "decoder_2" | "decoder_3" => {
            let number = inputs.iter().rev().fold(0, |high, bit| 2 * high + bit);
            return lines(1 << inputs.len().min(3), number);
        }
        "symphony_decoder" => {
            let fields = [(29, 2), (28, 1), (24, 4), (20, 4), (16, 4), (8, 4), (0, 16)];
            return fields.map(|(lowest, bits)| a >> lowest & mask(bits)).into();
        }
        "bit_adder" | "full_adder" | "byte_adder" | "main" => {
            let sum: u128 = inputs.iter().map(|&input| u128::from(input)).sum();
            return vec![sum as u64 & mask(width), (sum >> width) as u64];
        }
        _ => panic!("no formula for {level}"),
    };
    vec![one & mask(width)]
}

fn orders(count: usize) -> Vec<Vec<usize>> {
    let insert = |order: Vec<usize>| {
        (0..count).map(move |at| [&order[..at], &[count - 1], &order[at..]].concat())
    };
    if count == 0 { vec![vec![]] } else { orders(count - 1).into_iter().flat_map(insert).collect() }
}

/// Whether some order of its inputs and of its outputs gives the formula: files do not name them.
fn solves(level: &str, computer: &mut Computer) -> bool {
    let netlist = &computer.netlist;
    let widths =
        netlist.level_inputs().iter().map(|it| netlist.parts()[it.part].outputs[it.pin].width);
    let widths: Vec<u8> = widths.collect();
    let width = widths.iter().copied().max().unwrap_or(8);
    let total: u32 = widths.iter().map(|&width| u32::from(width)).sum();
    // Every row of a table of up to 17 bits, and else a spread of rows.
    let row = |mut number: u64| {
        let input = |&width: &u8| {
            let input = if total <= 17 {
                number
            } else {
                number.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
            };
            number = if total <= 17 { number >> width } else { input };
            match (level, width) {
                ("overture_alu_2", 3) => input % 8 % 6,
                // One solution turns the top bit round to the bottom.
                ("double_number", _) => input % 128,
                _ => input & mask(width),
            }
        };
        widths.iter().map(input).collect::<Vec<u64>>()
    };
    let rows = (0..1 << if total <= 17 { total } else { 12 }).map(row);
    let table: Vec<_> = rows.map(|inputs| (computer.tick(&inputs), inputs)).collect();
    orders(widths.len()).iter().any(|order| {
        let wanted = |inputs: &[u64]| {
            formula(level, &order.iter().map(|&n| inputs[n]).collect::<Vec<_>>(), width)
        };
        let outputs = table[0].0.len();
        let is_given = |n: usize| {
            (0..outputs).any(|pin| table.iter().all(|(got, inputs)| got[pin] == wanted(inputs)[n]))
        };
        (0..wanted(&table[0].1).len()).all(is_given)
    })
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn level_solutions_and_adders_give_their_truth_tables() {
    let mut rows = index();
    rows.retain(|row| row[7].starts_with("truth table ok") || row[7].starts_with("adds correctly"));
    assert_eq!(rows.len(), 72);
    rows.retain(|row| {
        !solves(row[0].split('/').nth(2).unwrap(), &mut Computer::new(&saved(&row[0])))
    });
    assert_eq!(rows.iter().map(|row| &row[0]).collect::<Vec<_>>(), [""; 0]);
    let miswired = saved("converted/schematics/byte_lsr/baseline/circuit.data");
    assert!(!solves("byte_lsr", &mut Computer::new(&miswired)));
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn the_overture_runs_our_programs() {
    const PORT: u8 = 7;
    const ADD: u8 = 0x44;
    const SUB: u8 = 0x45;
    const JUMP: u8 = 0xC1;
    const JUMP_IF_ZERO: u8 = 0xC2;
    let mov = |to: u8, from: u8| 0x80 | from << 3 | to;
    // A byte below 64 goes to r0. The ALU makes r3 from r1 and r2, and a jump goes to r0.
    let subtract = [mov(1, PORT), mov(2, PORT), SUB, mov(PORT, 3)];
    #[rustfmt::skip]
    let multiply = [
        mov(4, PORT), mov(5, PORT),
        mov(3, 5), 17, JUMP_IF_ZERO,
        mov(1, 6), mov(2, 4), ADD, mov(6, 3),
        mov(1, 5), 1, mov(2, 0), SUB, mov(5, 3),
        2, JUMP, 0,
        mov(PORT, 6),
    ];
    let cpu = saved("mizuchikun/schematics/architecture/OVERTURE/circuit.data");
    for (a, b) in [(0u8, 0u8), (7, 9), (200, 3), (13, 255)] {
        for (program, expected) in
            [(&subtract[..], a.wrapping_sub(b)), (&multiply, a.wrapping_mul(b))]
        {
            let mut computer = Computer::new(&cpu);
            assert!(computer.load(program).fetch.is_some());
            computer.desk.inputs = [a.into(), b.into()].into();
            assert_eq!((0..10_000).find_map(|_| computer.step()), Some(Stop::Output));
            assert_eq!(computer.desk.outputs, [u64::from(expected)], "{a} and {b}");
        }
    }
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn the_parts_of_players_cpus_are_found() {
    cpu_parts::found_with_and_without_labels(saved(STOCK));
    for name in ["TCMIPS", "TCMIPS-LITE"] {
        let netlist =
            Computer::new(&saved(format!("tcmips/schematics/architecture/{name}/circuit.data")))
                .netlist;
        let found = CpuParts::find(&netlist).unwrap();
        assert_eq!((found.program, found.registers, found.persistent), (0, Some(1), None));
        assert_eq!(netlist.rams()[0].size, 64 << 20);
        assert_eq!(netlist.parts()[found.fetch.unwrap()].width, 32);
        assert_eq!(netlist.screens().iter().map(|it| it.ram).collect::<Vec<_>>(), [Some(0); 2]);
    }
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn a_damaged_save_is_refused_or_runs() {
    let files = circuit_files(&saves()).into_iter();
    let files: Vec<_> = files.map(|path| (fs::read(&path).unwrap(), saved(path).1)).collect();
    proptest!(seeded(5000), |(which in 0..files.len(), damage in reader::damage())| {
        reader::try_to_run(&reader::damaged(&files[which].0, &damage), &files[which].1);
    });
}
