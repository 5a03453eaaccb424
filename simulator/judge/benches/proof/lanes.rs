//! Cases a second on an ALU of NAND gates: as C, in lanes, and in the whole of its level's check.

use std::fs;
use std::hint::black_box;
use std::process::Command;

use cpu_time::ProcessTime;
use symphony_circuit::bits::{LANES, Lanes, Logic};
use symphony_circuit::build::Builder;
use symphony_circuit::engine::{BitTick, Given};
use symphony_circuit::{ComponentKind as Kind, Netlist};
use symphony_host::Disk;
use symphony_judge::campaign::Level;
use symphony_judge::{Attempt, Outcome, verdict};
use symphony_session::front::Saved;

use crate::{best, read, shared, to_c};

/// As many as the level has.
const CASES: usize = 1_000_001;
/// Multiples of these look random.
const SPREADERS: [u64; 3] = [0x9E37_79B9_7F4A_7C15, 0xD1B5_4A32_D192_ED03, 0xA076_1D64_78BD_642F];

fn alu() -> Saved {
    read(&shared("samples/speed/nand-alu/schematics/foundry/ALU"))
}

pub fn report() {
    let c = in_c();
    println!("\n| The ALU of nand-alu | Millions of cases a second | Times the C |");
    for (name, seconds) in [("C", c), ("Lanes", in_lanes()), ("The level's check", in_level())] {
        println!("| {name} | {:.1} | {:.1} |", CASES as f64 / seconds / 1e6, c / seconds);
    }
}

/// A counter makes its inputs, and its results add up in a register.
fn in_c() -> f64 {
    let (Saved { circuit, foundry, .. }, mut b) = (alu(), Builder::new());
    let (tick, total) = (b.gate(Kind::COUNTER, 64, &[]), b.signal());
    let inputs = SPREADERS.map(|spreader| {
        let factors = [tick, b.constant(64, spreader)];
        let product = b.gate(Kind::MULTIPLY, 64, &factors);
        b.field(product, 32, 32)
    });
    let addends = [b.instance(&circuit, &inputs)[0], b.gate(Kind::DELAY, 32, &[total])];
    let sum = b.gate(Kind::ADD, 32, &addends);
    b.join(total, sum);
    let netlist = Netlist::new(b.finish(), &foundry).expect("it can run");
    let folder = tempfile::tempdir().expect("a temporary folder");
    fs::write(folder.path().join("alu.c"), to_c::translate(&netlist, None)).expect("writing the C");
    let status =
        Command::new("cc").args(["-O2", "alu.c", "-o", "alu"]).current_dir(&folder).status();
    assert!(status.expect("a C compiler").success());
    best(|| {
        let output = Command::new(folder.path().join("alu")).arg(CASES.to_string()).output();
        let text = String::from_utf8(output.expect("the C runs").stdout).expect("text");
        text.split(' ').next().and_then(|it| it.parse().ok()).expect("seconds")
    })
}

/// With the same inputs, and the parity of each result.
fn in_lanes() -> f64 {
    let netlist = alu().netlist().expect("it can run");
    best(|| {
        let (start, mut logic) = (ProcessTime::now(), Logic::with_seed(0));
        let level_inputs = Vec::from([4, 32, 32].map(|width| logic.inputs(width)));
        let given = Given { level_inputs, ..Given::default() };
        let tick =
            BitTick::new(&netlist, netlist.level_outputs(), &[], |_| &[]).expect("it is small");
        let result =
            tick.apply(&mut logic, &[], &given, &mut []).expect("it is small").readings.remove(0);
        let parity = result.value.into_iter().reduce(|a, b| logic.xor(a, b)).expect("it has bits");
        let (mut lanes, mut inputs) =
            (Lanes::new(&logic, &given.level_inputs, parity), [[0; LANES]; 3]);
        for first in (0..CASES as u64).step_by(LANES) {
            for (values, spreader) in inputs.iter_mut().zip(SPREADERS) {
                let mut product = first.wrapping_mul(spreader);
                values.fill_with(|| {
                    product = product.wrapping_add(spreader);
                    product >> 32
                });
            }
            black_box(lanes.run(&inputs).next());
        }
        start.elapsed().as_secs_f64()
    })
}

/// With the game's random numbers, the reference and the comparison.
fn in_level() -> f64 {
    best(|| {
        let attempt = Attempt {
            level: Level::with_id("symphony_alu").expect("there is such a level"),
            files: &Disk,
            saved: Some(alu()),
            fault: None,
            wire: Default::default(),
            build: &|_, _| unreachable!("a part has no program"),
            game_folder: None,
            options: Default::default(),
        };
        let start = ProcessTime::now();
        assert_eq!(verdict(attempt, &mut drop).expect("a verdict").outcome, Outcome::Won);
        start.elapsed().as_secs_f64()
    })
}
