//! The right circuits in which the mistakes are made.

use std::path::Path;
use std::{fs, iter};

use symphony_circuit::{Circuit, Foundry};
use symphony_judge::campaign::{Level, LevelKind};

use crate::overture::solution::solution;
use crate::parts::board::Board;
use crate::parts::solutions::SOLUTIONS;
use crate::seeded::save::Save;

// The samples have few labels. These name their components in the files' order; `x*3` is three.
const MEMORY: &str = "main store_32 store_16 store_8 load_32 load_16 load_8 fetch";
const FILE: &str = "file write read_b read_a";
const PERSISTENT: &str = "persistent pstore pload on pc";
const FIELDS: &str = "op d a b a_address b_address";
const REGISTERS: &str = "op d a b register*15 a_low a_high a_decoder a_not a_decoder a_switch*15 \
    b_low b_high b_decoder b_not b_decoder b_switch*15";
const UNITS: &str = "immediate is_immediate operand class classes device_op not_device devices \
    memory_op not_memory memories alu time time_high keyboard screen event latch out alu_switch \
    key_switch time_1_switch counter_switch time_0_switch in has_result*9";
const GUARD: &str = "zero is_zr not_zr writes d_address";
const SAVES: &str = "d_low d_high d_decoder d_not d_decoder save*15";
const JUMP: &str = "four step tested bits any*2 invert holds taken next";

pub struct Base {
    pub save: Save,
    /// The level that it solves, unless it is a Symphony in the sandbox.
    pub level: Option<&'static Level>,
    /// Of the main circuit's components, if they do not go by their labels and kinds.
    pub names: Vec<&'static str>,
}

impl Base {
    /// One of five Symphonies, or the solution of the level with this id.
    pub fn named(name: &str) -> Base {
        let level = Level::with_id(name);
        let (save, names): (_, &[&str]) = match (name, level.map(|it| it.kind)) {
            ("words", _) => (Save::words(), &[]),
            ("gates", _) => (Save::gates(), &[]),
            ("two-stages", _) => {
                const STAGE: &str = "instruction old_pc";
                const FLUSH: &str = "nop flush";
                (
                    sample(name),
                    &[MEMORY, FILE, PERSISTENT, STAGE, FIELDS, UNITS, GUARD, JUMP, FLUSH],
                )
            }
            ("two-ticks", _) => {
                const PHASE: &str = "phase not_phase nop instruction gated";
                (sample(name), &[MEMORY, FILE, PERSISTENT, PHASE, FIELDS, UNITS, GUARD, JUMP])
            }
            ("register-components", _) => {
                (sample(name), &[MEMORY, PERSISTENT, REGISTERS, UNITS, SAVES, JUMP])
            }
            (_, Some(LevelKind::OvertureStage(stage))) => {
                (Save::new((solution(stage), Foundry::new())), &[])
            }
            _ => {
                let (_, wiring) = SOLUTIONS.iter().find(|it| it.0 == name).unwrap();
                (Board::solve(level.unwrap(), *wiring), &[])
            }
        };
        let names = names.iter().flat_map(|it| it.split(' ')).flat_map(|word| {
            let (name, count) = word.split_once('*').unwrap_or((word, "1"));
            iter::repeat_n(name, count.parse().unwrap())
        });
        let names: Vec<_> = names.collect();
        assert!(names.is_empty() || names.len() == save.main().components.len());
        Base { save, level, names }
    }
}

fn sample(name: &str) -> Save {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/unusual").join(name);
    let read =
        |folder| fs::read(root.join("schematics").join(folder).join("circuit.data")).unwrap();
    let mut foundry = Foundry::new();
    foundry.add_file("ALU", read("foundry/ALU"));
    Save::new((Circuit::from_bytes(&read("architecture/CPU")).unwrap(), foundry))
}
