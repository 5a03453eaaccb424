//! A correct CPU always passes, and is left as it was found.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use symphony_judge::validate::{Verdict, run_to_verdict};
use symphony_machine::{Config, Engine, Instruction, Key, Machine, Observer, Operation, Stop};
use symphony_session::{Hardware, Hz, Script, Session};
use symphony_tests::Game;

use crate::{CYCLES, failure, healthy, rom, rom_with, run, stored_verdict, value};

const HALT: &str = "main:\n jmp main";

fn passes(session: &mut Session) -> bool {
    run_to_verdict(session, CYCLES) == Some(Verdict::Passed)
        && stored_verdict(session.machine()) == Some(Verdict::Passed)
}

fn passes_with_clock(hz: u64, start_time: u64, engine: Engine) -> bool {
    let mut script = Script::default();
    (script.hz, script.clock) = (Some(Hz::clamped(hz)), Some(start_time));
    passes(&mut Session::start(rom(), &script, engine, &Hardware::Ideal).unwrap())
}

#[test]
fn it_passes_at_any_speed_and_date_on_both_engines() {
    let today = Config::default().start_time;
    let wrap = today | 0xFFFF_FFFF;
    for hz in [1, 10_000, 1_000_000, 11_000_000, 1_000_000_000] {
        for start_time in [today, wrap, wrap + 1, wrap - 50_000_000, u64::MAX / 2] {
            for engine in [Engine::Native, Engine::Interpreter] {
                assert!(passes_with_clock(hz, start_time, engine), "{hz} {start_time} {engine:?}");
            }
        }
    }
}

#[test]
fn it_passes_on_an_emulator_whose_clock_starts_at_0() {
    for hz in [10_000, 1_000_000, 100_000_000] {
        assert!(passes_with_clock(hz, 0, Engine::Native), "{hz}");
    }
}

#[test]
fn it_passes_on_a_clock_that_ticks_coarsely_or_leaps() {
    let today = Config::default().start_time;
    type Clock = fn(u64) -> i64;
    let clocks: [(&str, Clock); 3] = [
        ("64 Hz at 11 MHz", |cycles| cycles as i64 / 171_875 * 15_625_000),
        ("leaps forwards", |cycles| cycles as i64 * 1000 + cycles as i64 / 97 * 5_000_000_000),
        ("leaps back", |cycles| cycles as i64 * 1000 - cycles as i64 / 97 * 5_000_000_000),
    ];
    for (name, clock) in clocks {
        let mut session = healthy(&rom(), "hz 100G");
        let verdict = (1..CYCLES).find_map(|cycle| {
            session.machine_mut().set_time(today.wrapping_add_signed(clock(cycle)));
            run_to_verdict(&mut session, cycle)
        });
        assert_eq!(verdict, Some(Verdict::Passed), "{name}");
    }
}

#[test]
fn it_passes_whatever_persistent_memory_holds_and_leaves_it_so() {
    let program = rom_with(HALT, 1 << 24);
    let fillings: [fn(u32) -> u8; 4] =
        [|_| 0, |_| 0xFF, |_| 0x5A, |at| (at.wrapping_mul(2_654_435_761) >> 24) as u8];
    for filling in fillings {
        let mut session = healthy(&program, "");
        let contents: Vec<u8> = (0..0x2_0000).map(filling).collect();
        session.machine_mut().persistent_mut().write(0, &contents);
        let before = session.machine().persistent().clone();
        assert!(passes(&mut session));
        run(session.machine_mut(), 10_000);
        assert!(*session.machine().persistent() == before);
    }
}

/// Notes each form that runs, and each address that `pstore` is given.
#[derive(Default)]
struct Usage {
    forms: BTreeSet<u8>,
    persistent_writes: BTreeSet<u32>,
}

impl Observer for Usage {
    fn instruction(&mut self, machine: &Machine, instruction: Instruction) -> ControlFlow<()> {
        self.forms.insert((instruction.0 >> 24) as u8);
        if instruction.operation(&Default::default()) == Operation::PersistentStore {
            self.persistent_writes.insert(match instruction.b() {
                symphony_machine::Operand::Register(register) => machine.register(register),
                symphony_machine::Operand::Immediate(address) => address.into(),
            });
        }
        ControlFlow::Continue(())
    }
}

#[test]
fn it_runs_all_sixty_forms_and_writes_only_its_own_persistent_area() {
    let mut machine = Machine::new(&rom_with(HALT, 1 << 24).bytes, Config::default()).unwrap();
    let mut usage = Usage::default();
    while machine.run_observed(CYCLES, &mut usage) != Stop::Halted {
        assert!(machine.cycles() < CYCLES);
    }
    let isa = include_str!("../../asm/isa/symphony-io-level.isa");
    let opcodes = isa.lines().filter_map(|line| u8::from_str_radix(line.get(..8)?, 2).ok());
    assert_eq!(usage.forms, opcodes.collect());
    assert_eq!(usage.forms.len(), 60);
    assert!(usage.persistent_writes.iter().all(|at| (0x5C80..=0x5CFC).contains(at)));
}

#[test]
fn main_starts_with_registers_and_memory_as_at_power_on() {
    let data = ".data\n.repeat 8000, i\nU32 i * 40503\n.endrepeat";
    for memory in [1 << 16, 1 << 24] {
        let program = rom_with(&format!("{HALT}\n{data}"), memory);
        let mut machine = Machine::new(&program.bytes, Config::default()).unwrap();
        let before = machine.memory().bytes().to_vec();
        let outputs = run(&mut machine, CYCLES);
        assert_eq!(outputs[0], 0xC0DE);
        assert!(outputs[1..].iter().all(|tone| tone >> 16 != 0));
        assert_eq!(machine.pc(), value(&program, "main"));
        assert_eq!(machine.registers(), &[0; 16]);
        let spent = value(&program, "selftest_end") as usize;
        assert!(machine.memory().bytes()[spent..] == before[spent..]);
    }
}

#[test]
fn just_enough_memory_passes_and_too_little_is_named() {
    for needed in [0x8000, 0xC000, 0x1_0000, 0x1_0004, 0x5_0000, 0x100_0000] {
        let program = rom_with(HALT, needed);
        let machine = |bytes: u32| healthy(&program, &format!("memory {bytes}"));
        let enough = needed.next_power_of_two();
        assert!(passes(&mut machine(enough)), "{needed}");
        if needed > 0x8000 {
            let verdict = run_to_verdict(&mut machine(enough / 2), CYCLES);
            assert_eq!(verdict, Some(failure(&program, "MEMORY_SIZE")), "{needed}");
        }
    }
}

#[test]
fn keys_pressed_during_the_test_reach_the_program_in_order() {
    let program = rom_with("main:\n.repeat 4\ncall key_event\nout r1\n.endrepeat\njmp $", 1 << 16);
    let mut machine = Machine::new(&program.bytes, Config::default()).unwrap();
    machine.press(Key::Enter);
    machine.release(Key::Enter);
    machine.press(Key::Up);
    assert_eq!(run(&mut machine, CYCLES)[2..], [0x10A, 0x00A, 0x101, 0]);
}

#[test]
fn a_program_that_jumps_to_0_starts_again_without_a_second_test() {
    let source = ".ram\nstarts: U32\n.endram\nmain:\nincrease starts\nout flags\n\
                  jump_if_below flags, 2, 0\njmp $";
    let mut machine = Machine::new(&rom_with(source, 1 << 16).bytes, Config::default()).unwrap();
    assert_eq!(run(&mut machine, CYCLES)[2..], [1, 2]);
}

#[test]
fn it_does_nothing_undefined_and_does_not_flicker() {
    for variant in [None, Some("mini")] {
        let mut game = Game::boot("selftest", variant);
        game.run_seconds(1.2);
        game.assert_smooth(3_000);
    }
}
