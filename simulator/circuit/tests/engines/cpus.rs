//! Whole CPUs, running programs.

use symphony_circuit::engine::End;
use symphony_circuit::{Circuit, ComponentKind, CpuParts, Foundry, Netlist, Stop, example};

use crate::lockstep::Lockstep;
use crate::pipeline;
use crate::programs::{self, JUMP, LOAD_32, STORE_8, STORE_32, with_immediate};
use crate::random::Random;

const MEMORY_BYTES: usize = 4096;

pub struct Cpu {
    name: &'static str,
    netlist: Netlist,
    pub cpu_parts: CpuParts,
}

impl Cpu {
    /// Its memories are made small, to be compared quickly.
    fn new(name: &'static str, (mut circuit, foundry): (Circuit, Foundry)) -> Cpu {
        for ram in
            circuit.components.iter_mut().filter(|component| component.kind == ComponentKind::RAM)
        {
            ram.memory_size = ram.memory_size.min(MEMORY_BYTES as i64);
        }
        let netlist = Netlist::new(&circuit, &foundry).unwrap();
        Cpu { name, cpu_parts: CpuParts::find(&netlist).unwrap(), netlist }
    }

    pub fn symphonies() -> [Cpu; 2] {
        [Cpu::new("words", example::symphony()), Cpu::new("gates", example::gate_symphony())]
    }

    fn all() -> [Cpu; 3] {
        let [words, gates] = Cpu::symphonies();
        [words, gates, Cpu::new("pipeline", (pipeline::cpu(None), Foundry::new()))]
    }

    pub fn with_program(&self, name: &str, program: &[u8], knows_fetch: bool) -> Lockstep {
        let (name, fetch) = (format!("{}, {name}", self.name), self.cpu_parts.fetch);
        let mut lockstep = Lockstep::new(name, self.netlist.clone(), fetch.filter(|_| knows_fetch));
        lockstep.machine.rams[self.cpu_parts.program][..program.len()].copy_from_slice(program);
        lockstep
    }
}

#[test]
fn a_sieve_counts_its_primes_in_folded_code() {
    let wired =
        Cpu::new("wired pipeline", (pipeline::cpu(Some(&programs::sieve())), Foundry::new()));
    for (cpu, knows_fetch) in Cpu::all().iter().chain([&wired]).zip([false, true, true, false]) {
        let mut lockstep = cpu.with_program("sieve", &programs::sieve(), knows_fetch);
        let ticks = if cpu.name.ends_with("pipeline") { 60_000 } else { 42_000 };
        assert_eq!(lockstep.run(ticks, false), End::Stop(Stop::Limit));
        let registers = &lockstep.machine.rams[cpu.cpu_parts.registers.unwrap()];
        assert_eq!(registers[4 * 7..][..4], 309u32.to_be_bytes(), "{}", cpu.name);
        for work in lockstep.work() {
            assert!(
                work.folded > ticks * 9 / 10 && (8..40).contains(&work.blocks),
                "{}: {work:?}",
                cpu.name
            );
        }
    }
}

/// Any instructions, with jumps that stay inside, and stores into the code and at the top of memory.
fn random_program(random: &mut Random) -> Vec<u8> {
    let length = 4 + random.below(40) as u32;
    let mut instruction = |_| {
        let (any, inside) = (random.word() as u32, random.word() as u32 % (4 * length));
        let register = any & 15;
        match random.below(24) {
            0 => with_immediate(STORE_8, 0, register, inside | 3),
            1 => with_immediate(random.pick(&[STORE_32, LOAD_32]), register, 1, 0xFFFC | any >> 30),
            2..5 => with_immediate(0x40 | any >> 28, 0, register, inside & !3),
            5 | 6 => any & 0x17FF_FFFF,
            7..10 => any & 0x17FF_FFFF | 0x6000_0000,
            _ => any & 0x10FF_FFFF | (0x20 + random.below(11) as u32) << 24,
        }
    };
    let mut program: Vec<u32> = (0..length).map(&mut instruction).collect();
    program.push(with_immediate(JUMP, 0, 0, 0));
    programs::bytes(&program)
}

#[test]
fn engines_agree_on_programs_that_change_themselves_and_are_changed() {
    for cpu in Cpu::all() {
        let mut folded = 0;
        for seed in 0..8 {
            let random = &mut Random(seed);
            let program = random_program(random);
            let mut lockstep =
                cpu.with_program(&format!("program {seed}"), &program, seed % 4 != 3);
            lockstep.end_at_self_jumps(seed % 6 == 1);
            let start = lockstep.machine.clone();
            for _ in 0..80 {
                let end = lockstep.run_some(random);
                if matches!(end, End::Idle | End::SelfJump) || random.one_in(10) {
                    lockstep.machine = start.clone();
                    let code = &mut lockstep.machine.rams[cpu.cpu_parts.program];
                    code[random.below(program.len())] ^= 1 << random.below(8);
                }
            }
            folded += lockstep.work()[1].folded;
        }
        assert!(folded > 5000, "{}: {folded} folded ticks", cpu.name);
    }
}
