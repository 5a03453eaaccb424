//! Whole CPUs, running programs.

use symphony_circuit::engine::End;
use symphony_circuit::{Circuit, ComponentKind, CpuParts, Foundry, Netlist, Stop, example};

use crate::lockstep::Lockstep;
use crate::programs::{
    self, ADD, CMP, FLAGS, JUMP, JUMP_IF_BELOW, LOAD_32, STORE_8, STORE_32, SUB, XOR,
    with_immediate, with_register,
};
use crate::random::Random;
use crate::{counters, pipeline};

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

    /// With counters in bytes, in bits and in pieces of any widths.
    fn split() -> [Cpu; 4] {
        let pipeline = (pipeline::cpu(None), Foundry::new());
        [
            Cpu::new("bytes", counters::split(example::symphony(), &[8; 4], true)),
            Cpu::new("bits", counters::split(example::symphony(), &[1; 32], false)),
            Cpu::new("uneven", counters::split(example::symphony(), &[3, 1, 2, 1, 1, 7, 9], true)),
            Cpu::new("uneven pipeline", counters::split(pipeline, &[3, 1, 2, 11, 5, 7], false)),
        ]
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
    let cpus = Cpu::all().into_iter().chain([wired]).chain(Cpu::split());
    for (cpu, knows_fetch) in cpus.zip([false, true, true, false, false, true, true, true]) {
        let mut lockstep = cpu.with_program("sieve", &programs::sieve(), knows_fetch);
        let ticks = if cpu.name.ends_with("pipeline") { 60_000 } else { 42_000 };
        assert_eq!(lockstep.run(ticks, false), End::Stop(Stop::Limit));
        let registers = &lockstep.machine.rams[cpu.cpu_parts.registers.unwrap()];
        assert_eq!(registers[4 * 7..][..4], 309u32.to_be_bytes(), "{}", cpu.name);
        for work in lockstep.work() {
            assert!(
                work.folded > ticks * 9 / 10 && (5..40).contains(&work.blocks),
                "{}: {work:?}",
                cpu.name
            );
        }
    }
}

/// Arithmetic with a branch now and then, in a loop that fills most of the memory.
fn long_loop(random: &mut Random, branches: bool) -> Vec<u32> {
    let mut instruction = |line: u32| match line % 16 {
        7 if branches => with_immediate(JUMP_IF_BELOW, 0, 1, 4 * (line + 3)),
        _ => {
            let [d, a, immediate] = [9, 9, 1 << 16].map(|bound| 1 + random.below(bound - 1) as u32);
            with_immediate(random.pick(&[ADD, SUB, XOR]), d, a, immediate)
        }
    };
    (0..700).map(&mut instruction).chain([with_immediate(JUMP, 0, 0, 0)]).collect()
}

#[test]
fn a_long_loop_is_folded_once_whatever_the_counter_is_made_of() {
    let [bytes, bits, uneven, pipeline] = Cpu::split();
    let words = Cpu::new("words", example::symphony());
    for (seed, cpu) in (0..).zip([words, bytes, bits, uneven, pipeline]) {
        let branches = seed % 2 == 1;
        let program = programs::bytes(&long_loop(&mut Random(seed), branches));
        let mut lockstep = cpu.with_program("long loop", &program, true);
        assert_eq!(lockstep.run(60_000, false), End::Stop(Stop::Limit));
        for work in lockstep.work() {
            let most = if branches { 150 } else { 25 };
            assert!(work.folded > 20_000 && work.blocks < most, "{}: {work:?}", cpu.name);
        }
    }
}

#[test]
fn a_loop_that_polls_the_clock_sees_each_ticks_time_at_any_pace() {
    const TIME_0: u32 = 0x05;
    let program = programs::bytes(&[
        with_register(TIME_0, 1, 0, 0),
        with_register(ADD, 2, 2, 1),
        with_immediate(CMP, FLAGS, 2, 1),
        with_immediate(JUMP_IF_BELOW | 8, 0, FLAGS, 0),
        with_immediate(JUMP, 0, 0, 0),
    ]);
    let mut lockstep = Cpu::new("words", example::symphony()).with_program("poll", &program, true);
    for tick_length in [Some(1000), Some(1000), Some(7), None] {
        lockstep.machine.devices.tick_length = tick_length;
        assert_eq!(lockstep.run(2000, false), End::Stop(Stop::Limit));
    }
    assert!(lockstep.work().iter().all(|work| work.folded > 6000), "{:?}", lockstep.work());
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
    for cpu in Cpu::all().into_iter().chain(Cpu::split()) {
        let mut folded = 0;
        for seed in 0..8 {
            let random = &mut Random(seed);
            let program = random_program(random);
            let mut lockstep =
                cpu.with_program(&format!("program {seed}"), &program, seed % 4 != 3);
            lockstep.end_at_self_jumps(seed % 6 == 1);
            lockstep.machine.devices.tick_length = (seed % 2 == 0).then_some(1000);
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
