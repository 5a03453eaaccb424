//! Where runs end, and what else a runner promises.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::engine::{End, Engine, Runner};
use symphony_circuit::{Component, ComponentKind, Devices, Foundry, Netlist, State, Stop};

use crate::cpus::Cpu;
use crate::lockstep::{ENGINES, Lockstep};
use crate::programs::{ADD, CMP, FLAGS, JUMP, JUMP_IF_BELOW, bytes, with_immediate};

const LIMIT: End = End::Stop(Stop::Limit);

#[test]
fn a_jump_to_itself_ends_the_run_after_its_first_tick() {
    let program = bytes(&[
        with_immediate(ADD, 1, 1, 1),
        with_immediate(CMP, FLAGS, 1, 300),
        with_immediate(JUMP_IF_BELOW, 0, FLAGS, 0),
        with_immediate(JUMP, 0, 0, 12),
    ]);
    for cpu in Cpu::symphonies() {
        let mut lockstep = cpu.with_program("count", &program, true);
        assert_eq!((lockstep.run(5000, false), lockstep.machine.state.tick), (End::Idle, 901));
    }
}

/// A circuit with a counter that stands still at 200, and whatever is added, given that it does.
fn after_200_ticks(add: impl FnOnce(&mut Builder, Signal, Signal)) -> Netlist {
    let mut b = Builder::new();
    let (is_done, last) = (b.signal(), b.constant(8, 200));
    let count = b.gate(ComponentKind::COUNTER, 8, &[is_done, last]);
    let reached = b.gate(ComponentKind::EQUAL, 8, &[count, last]);
    b.join(is_done, reached);
    add(&mut b, is_done, count);
    Netlist::new(b.finish(), &Foundry::new()).unwrap()
}

fn store(inputs: [Signal; 3]) -> (Component, Vec<Signal>) {
    (Component::new(ComponentKind::STORE_PORT, 8), inputs.into())
}

#[test]
fn a_run_ends_when_nothing_can_change_and_only_then() {
    type Case = (&'static str, Option<u64>, fn(&mut Builder, Signal, Signal));
    let cases: &[Case] = &[
        ("nothing more", Some(201), |_, _, _| {}),
        ("a store that lands once", Some(202), |b, is_done, count| {
            b.ram(Component::new(ComponentKind::RAM, 8), &[store([is_done, count, count])]);
        }),
        ("stores that undo each other", Some(201), |b, is_done, count| {
            let zero = b.constant(8, 0);
            let ports = [store([is_done, count, count]), store([is_done, count, zero])];
            b.ram(Component::new(ComponentKind::RAM, 8), &ports);
        }),
        ("a clock that is no longer latched", Some(201), |b, is_done, _| {
            let (counts, time) =
                (b.gate(ComponentKind::NOT, 1, &[is_done]), b.gate(ComponentKind::TIME, 64, &[]));
            b.gate(ComponentKind::REGISTER, 64, &[counts, time]);
        }),
        ("a clock that is masked away", Some(201), |b, _, _| {
            let (high, time) = (b.constant(16, 0xFF00), b.gate(ComponentKind::TIME, 64, &[]));
            let masked = b.gate(ComponentKind::WORD_AND, 16, &[high, time]);
            b.gate(ComponentKind::DELAY, 8, &[masked]);
        }),
        ("waiting for a time that does not come", None, |b, _, _| {
            let (never, time) = (b.constant(64, 7), b.gate(ComponentKind::TIME, 64, &[]));
            let has_come = b.gate(ComponentKind::EQUAL, 64, &[never, time]);
            b.gate(ComponentKind::BIT_DELAY, 1, &[has_come]);
        }),
        ("taking keys", None, |b, is_done, _| _ = b.gate(ComponentKind::KEYBOARD, 8, &[is_done])),
        ("counting in a RAM", None, |b, is_done, count| {
            let more = b.signal();
            let load = (Component::new(ComponentKind::LOAD_PORT, 8), vec![is_done, count]);
            let value = b
                .ram(Component::new(ComponentKind::RAM, 8), &[load, store([is_done, count, more])]);
            let sum = b.gate(ComponentKind::INCREMENT, 8, &value);
            b.join(more, sum);
        }),
    ];
    for &(name, tick, add) in cases {
        let mut lockstep = Lockstep::new(name.to_owned(), after_200_ticks(add), None);
        let expected = tick.map_or((LIMIT, 2000), |tick| (End::Idle, tick));
        assert_eq!((lockstep.run(2000, false), lockstep.machine.state.tick), expected, "{name}");
        assert!(lockstep.work().iter().all(|work| work.plain < 40), "{name} is slow");
    }
}

/// Counts its reads, and breaks at the hundredth.
struct Clock(Cell<u32>);

impl Devices for Clock {
    fn time(&self, tick: u64) -> u64 {
        self.0.set(self.0.get() + 1);
        assert!(self.0.get() < 100, "the clock broke");
        tick
    }
}

#[test]
fn the_clock_is_read_only_when_used_and_may_panic() {
    let netlist = Arc::new(after_200_ticks(|b, is_done, _| {
        let time = b.gate(ComponentKind::TIME, 64, &[]);
        b.gate(ComponentKind::REGISTER, 64, &[is_done, time]);
    }));
    for engine in [Engine::Interpreter, Engine::Native] {
        let (mut runner, mut state) =
            (Runner::new(netlist.clone(), engine, None), State::new(&netlist));
        let mut clock = Clock(Cell::new(0));
        let mut run = |clock: &mut Clock, limit| {
            runner.run(&mut state, &mut netlist.empty_rams(), clock, limit)
        };
        run(&mut clock, 50);
        clock.0.set(0);
        assert_eq!((run(&mut clock, 210), clock.0.get()), (LIMIT, 10), "{engine:?}");
        assert!(catch_unwind(AssertUnwindSafe(|| run(&mut clock, 1000))).is_err(), "{engine:?}");
    }
}

#[test]
fn a_runner_says_which_engine_runs_and_can_cross_threads() {
    fn crosses(_: &(impl Send + Sync)) {}
    let has_native = cfg!(all(feature = "native", target_arch = "x86_64"));
    let netlist = Arc::new(after_200_ticks(|_, _, _| {}));
    for engine in ENGINES {
        let mut runner = Runner::new(netlist.clone(), engine, None);
        crosses(&runner);
        runner.run(&mut State::new(&netlist), &mut netlist.empty_rams(), &mut (), 150);
        let falls_back = engine == Engine::Native && !has_native;
        assert_eq!(runner.engine(), if falls_back { Engine::Interpreter } else { engine });
    }
}
