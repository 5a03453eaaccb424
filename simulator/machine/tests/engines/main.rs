//! The stepper and both engines, held to an independent model wherever a run stops.

mod model;
mod programs;

use model::{Event, Model};
use programs::{bytes, immediate, register, word};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use symphony_machine::{
    Config, Engine, ExtraOp, ExtraOps, Key, Machine, MemorySize, Register, Stop, Width,
};

/// What the machine's owner does between runs.
#[derive(Clone, Debug)]
enum Turn {
    Run(u64),
    Press,
    Input(u32),
    Poke(u32, u32),
    Jump(u32),
    Leap(u64),
    StopAtClockReads(bool),
    Save,
    Restore,
}

fn turn() -> impl Strategy<Value = Turn> {
    prop_oneof![
        10 => (0..40u64).prop_map(Turn::Run),
        20 => (0..600u64).prop_map(Turn::Run),
        2 => Just(Turn::Press),
        4 => programs::value().prop_map(Turn::Input),
        1 => (programs::value(), any::<u32>()).prop_map(|(at, value)| Turn::Poke(at, value)),
        6 => (0..48u32, 0..2u32).prop_map(|(word, alias)| Turn::Jump((alias << 24) + word * 4)),
        1 => any::<u64>().prop_map(Turn::Leap),
        1 => prop::bool::weighted(0.2).prop_map(Turn::StopAtClockReads),
        1 => Just(Turn::Save),
        1 => Just(Turn::Restore),
    ]
}

#[derive(Clone, Copy, Debug)]
enum Way {
    Stepper,
    Eager(Engine),
    Lazy(Engine),
}

const EAGER: [Way; 3] = [Way::Stepper, Way::Eager(Engine::Interpreter), Way::Eager(Engine::Native)];
const LAZY: [Way; 2] = [Way::Lazy(Engine::Interpreter), Way::Lazy(Engine::Native)];

/// A model and the machines that must do as it does.
struct Lockstep {
    model: Model,
    machines: Vec<(Way, Machine)>,
}

impl Lockstep {
    fn new(ways: &[Way], program: &[u8], size: u32, hz: u64, registers: [u32; 16]) -> Self {
        let extra_ops = [(11, ExtraOp::Mul), (12, ExtraOp::Div), (13, ExtraOp::Mod)]
            .into_iter()
            .try_fold(ExtraOps::default(), |ops, (number, op)| ops.with(number, op))
            .unwrap();
        let memory = MemorySize::new(size.into()).unwrap();
        let config = Config { memory, extra_ops, hz, ..Config::default() };
        let mut model = Model {
            size,
            hz,
            registers,
            program_length: program.len() as u32,
            memory: (0..).zip(program.iter().copied()).collect(),
            clock: (0, config.start_time),
            ..Model::default()
        };
        model.registers[0] = 0;
        let machine = |&way: &Way| {
            let engine = match way {
                Way::Stepper => Engine::Interpreter,
                Way::Eager(engine) | Way::Lazy(engine) => engine,
            };
            let mut machine = Machine::new(program, Config { engine, ..config }).unwrap();
            if let Way::Eager(_) = way {
                machine.translate_eagerly();
            }
            Register::all().zip(registers).for_each(|(r, value)| machine.set_register(r, value));
            (way, machine)
        };
        Lockstep { model, machines: ways.iter().map(machine).collect() }
    }

    fn each(&mut self, act: impl Fn(&mut Machine)) {
        self.machines.iter_mut().for_each(|(_, machine)| act(machine));
    }

    /// Runs through every stop that lets the program go on.
    fn run(&mut self, cycles: u64) -> Event {
        let limit = self.model.cycles + cycles;
        loop {
            let expected = self.model.run(limit);
            for (way, machine) in &mut self.machines {
                let stop = match way {
                    Way::Stepper => machine.run_observed(limit, &mut ()),
                    _ => machine.run(limit),
                };
                assert_eq!(
                    (&event(stop), machine.pc(), machine.cycles(), machine.registers()),
                    (&expected, self.model.pc, self.model.cycles, &self.model.registers),
                    "{way:?}"
                );
            }
            if !matches!(expected, Event::Output(_) | Event::ClockRead | Event::Undefined(_)) {
                return expected;
            }
        }
    }

    fn check_memories(&self) {
        let first = &self.machines[0].1;
        for (&address, &byte) in &self.model.memory {
            assert_eq!(first.memory().bytes()[address as usize], byte, "memory at {address:#x}");
        }
        for (&address, &byte) in &self.model.persistent {
            assert_eq!(first.persistent().read(address, 1), [byte], "persistent {address:#x}");
        }
        assert_eq!(std::array::from_fn(|number| first.screen().setting(number)), self.model.screen);
        for (way, machine) in &self.machines[1..] {
            assert!(machine.snapshot() == first.snapshot(), "{way:?} has another state");
        }
    }

    fn play(&mut self, turns: &[Turn]) {
        let mut saved = (self.model.clone(), self.machines[0].1.snapshot());
        for turn in turns {
            match *turn {
                Turn::Run(cycles) => {
                    self.run(cycles);
                }
                Turn::Press => {
                    self.model.keys.push_back(0x100 | u32::from(b'k'));
                    self.each(|machine| machine.press(Key::K));
                }
                Turn::Input(value) => {
                    self.model.input.push_back(value);
                    self.each(|machine| machine.push_input(value));
                }
                Turn::Poke(address, value) => {
                    model::write(&mut self.model.memory, self.model.size, address, 4, value);
                    self.each(|machine| machine.memory_mut().store(address, Width::Word, value));
                }
                Turn::Jump(address) => {
                    self.model.pc = address;
                    self.each(|machine| machine.set_pc(address));
                }
                Turn::Leap(time) => {
                    self.model.clock = (self.model.cycles, time);
                    self.each(|machine| machine.set_time(time));
                }
                Turn::StopAtClockReads(stop) => {
                    self.model.stop_at_clock_reads = stop;
                    saved.0.stop_at_clock_reads = stop;
                    self.each(|machine| machine.set_stop_at_clock_reads(stop));
                }
                Turn::Save => {
                    saved = (self.model.clone(), self.machines[0].1.snapshot_sharing(&saved.1));
                }
                Turn::Restore => {
                    self.model = saved.0.clone();
                    self.each(|machine| machine.restore(&saved.1));
                }
            }
        }
        self.check_memories();
    }
}

fn event(stop: Stop) -> Event {
    match stop {
        Stop::Limit => Event::Limit,
        Stop::Output(value) => Event::Output(value),
        Stop::NeedsInput => Event::NeedsInput,
        Stop::Halted => Event::Halted,
        Stop::ClockRead => Event::ClockRead,
        Stop::EmptyMemory { address } => Event::EmptyMemory(address),
        Stop::Undefined { address, .. } => Event::Undefined(address),
        Stop::UnknownOp { address, .. } => Event::UnknownOp(address),
        Stop::Observer => panic!("nothing asked for a stop"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: ProptestConfig::default().cases * 3,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_programs_run_as_on_the_model(
        program in programs::program(),
        size in prop::sample::select(vec![0x100, 0x1_0000, 0x100_0000]),
        hz in prop::sample::select(vec![1_000_000, 3_000_000, 10_007]),
        registers in prop::array::uniform16(programs::value()),
        turns in prop::collection::vec(turn(), 1..50),
    ) {
        Lockstep::new(&EAGER, &program, size, hz, registers).play(&turns);
    }
}

fn jump(to: u32) -> u32 {
    word(2, 8, 0, 0, immediate(to))
}

fn add(d: u32, a: u32, value: u32) -> u32 {
    word(1, 4, d, a, immediate(value))
}

fn run_long(ways: &[Way], words: &[u32], cycles: u64) {
    let mut lockstep = Lockstep::new(ways, &bytes(words), 1 << 24, 3_000_000, [0; 16]);
    for part in [cycles / 2, 1, 7, cycles / 2] {
        assert_eq!(lockstep.run(part), Event::Limit);
    }
    lockstep.check_memories();
}

#[test]
fn a_hot_loop_that_rewrites_itself_runs_as_on_the_model() {
    let store_16 = word(3, 5, 0, 1, immediate(10));
    run_long(&LAZY, &[add(1, 1, 1), store_16, add(2, 2, 0), jump(0)], 150_000);
}

#[test]
fn a_hot_loop_that_polls_the_clock_runs_as_on_the_model() {
    let (time_0, time_1) = (word(0, 5, 1, 0, 0), word(0, 6, 2, 0, 0));
    let sum = |a| word(1, 4, 3, 3, register(a));
    run_long(&LAZY, &[time_0, sum(1), time_1, sum(2), jump(0)], 100_000);
}

#[test]
fn more_code_than_the_cache_holds_runs_as_on_the_model() {
    // Each store brings its own way out, so these fill either engine's cache more than once.
    let store = word(3, 6, 0, 1, register(14));
    let mut words = vec![word(1, 5, 14, 0, immediate(4))];
    words.extend([add(1, 1, 3), store, store, store].repeat(36_000));
    words.push(jump(0));
    run_long(&EAGER[1..], &words, 290_000);
}

#[test]
#[cfg(all(feature = "native", target_arch = "x86_64", target_os = "linux"))]
fn native_code_is_never_writable_while_it_can_run() {
    let mut machine = Machine::new(&bytes(&[add(1, 1, 1), jump(0)]), Config::default()).unwrap();
    assert_eq!(machine.engine(), Engine::Native);
    machine.run(100_000);
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let anonymous = || maps.lines().filter(|line| line.split_whitespace().count() == 5);
    assert!(anonymous().any(|line| line.contains(" r-xp ")), "no generated code in:\n{maps}");
    assert!(!maps.contains(" rwxp "), "{maps}");
}
