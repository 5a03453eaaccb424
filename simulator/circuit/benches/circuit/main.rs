//! The engines' speed against the netlist as a compiled program, and what starting and loading cost.
//! `docs/engines.md` has the method and the options.

mod cases;
#[path = "../../tests/engines/counters.rs"]
mod counters;
mod growth;
mod options;
mod peer;
#[path = "../../tests/engines/pipeline.rs"]
mod pipeline;
#[path = "../../tests/engines/programs.rs"]
mod programs;
#[path = "../../tests/engines/random.rs"]
mod random;
mod script;
mod to_c;
mod to_verilog;
mod writer;

use std::cell::LazyCell;
use std::env;
use std::hint::black_box;
use std::time::Duration;

use cpu_time::ProcessTime;
use symphony_circuit::engine::{End, Engine, Runner};
use symphony_circuit::{State, Stop};

use crate::cases::Case;
use crate::options::{Contender, Options};
use crate::peer::{Outcome, Peer};
use crate::script::Script;

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if let [flag, parts, width] = &arguments[..]
        && flag == growth::CHILD
    {
        return growth::child(parts.parse().expect("parts"), width.parse().expect("a width"));
    } else if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    assert_eq!(Engine::Native.on_this_host(), Engine::Native, "use x86-64 and --features native");
    let options = Options::new(arguments);
    // First, as a new process counts this one's memory toward its most.
    if options.wants("growth") {
        growth::report();
    }
    let cases = cases::chosen(&options);
    if options.is_start {
        println!("\nMilliseconds from a new runner: plain, interpreter, native\n");
        println!("| Circuit | 300 ticks | 5,000 ticks | 50,000 ticks |");
        cases.iter().for_each(|case| start(case, &options));
    } else if !cases.is_empty() {
        println!("\nMillions of ticks in a second of CPU time, and times the better peer\n");
        let names: Vec<&str> = options.contenders.iter().map(|&(name, _)| name).collect();
        println!("| Circuit | Parts | {} |", names.join(" | "));
        cases.iter().for_each(|case| speed(case, &options));
    }
}

/// A contender that has nothing to compile does this fraction of a row's ticks.
fn share(contender: Contender) -> u64 {
    match contender {
        Contender::C | Contender::Verilator | Contender::Step => 10,
        Contender::Engine(Engine::Plain) => 1000,
        Contender::Engine(_) => 1,
    }
}

fn speed(case: &Case, options: &Options) {
    let (c, verilator) = (Peer::c(case), LazyCell::new(|| Peer::verilator(case)));
    let contenders = || options.contenders.iter().map(|&(_, contender)| contender);
    let mut rates = vec![0f64; options.contenders.len()];
    for _ in 0..options.rounds {
        for (contender, best) in contenders().zip(&mut rates) {
            let ticks = options.ticks.unwrap_or(case.ticks) / share(contender);
            let Outcome { time, digest } = match contender {
                Contender::C => c.run(ticks),
                Contender::Verilator => verilator.run(ticks),
                Contender::Engine(engine) => run(case, options, engine, ticks),
                Contender::Step => step(case, options, ticks),
            };
            assert_eq!(digest, c.digest(ticks), "{}: {contender:?} differs from the C", case.name);
            *best = best.max(ticks as f64 / time.as_secs_f64() / 1e6);
        }
    }
    let rated = || contenders().zip(rates.iter().copied());
    let peers =
        rated().filter(|&(contender, _)| matches!(contender, Contender::C | Contender::Verilator));
    let peer = peers.map(|(_, rate)| rate).reduce(f64::max);
    let cell = |(contender, rate): (Contender, f64)| match (contender, peer) {
        (Contender::Step, _) => format!("{:.0} ns", 1e3 / rate),
        (Contender::Engine(Engine::Interpreter | Engine::Native), Some(peer)) => {
            format!("{} ({} x)", rounded(rate), rounded(rate / peer))
        }
        _ => rounded(rate),
    };
    let cells: Vec<String> = rated().map(cell).collect();
    println!("| {} | {} | {} |", case.name, case.netlist.parts().len(), cells.join(" | "));
}

/// To two digits, or to a whole number.
fn rounded(value: f64) -> String {
    format!("{value:.*}", (1.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}

fn start(case: &Case, options: &Options) {
    let milliseconds = |engine, ticks| {
        let times = (0..options.rounds).map(|_| run(case, options, engine, ticks).time);
        rounded(times.min().unwrap_or(Duration::ZERO).as_secs_f64() * 1e3)
    };
    let engines = [Engine::Plain, Engine::Interpreter, Engine::Native];
    let cell = |ticks| engines.map(|engine| milliseconds(engine, ticks)).join(", ");
    println!("| {} | {} |", case.name, [300, 5000, 50_000].map(cell).join(" | "));
}

/// Times a new runner from a reset, with all its compiling.
fn measure(
    case: &Case,
    options: &Options,
    engine: Engine,
    work: impl FnOnce(&mut Runner, &mut State, &mut [Vec<u8>], &mut Script),
) -> Outcome {
    let (mut state, mut rams, mut script) =
        (State::new(&case.netlist), case.rams(), Script::default());
    let start = ProcessTime::now();
    let mut runner = Runner::new(case.netlist.clone(), engine, case.fetch_port);
    work(&mut runner, &mut state, &mut rams, &mut script);
    assert_eq!(runner.engine(), engine);
    if options.shows_counts {
        println!("{runner:?}");
    }
    drop(runner);
    Outcome { time: start.elapsed(), digest: script.digest(&state, &rams) }
}

fn assert_goes_on(case: &Case, end: End) {
    let goes_on = matches!(end, End::Stop(Stop::Limit | Stop::Output | Stop::Choice { .. }));
    assert!(goes_on, "{} ended: {end:?}", case.name);
}

fn run(case: &Case, options: &Options, engine: Engine, ticks: u64) -> Outcome {
    measure(case, options, engine, |runner, state, rams, script| {
        while state.tick < ticks {
            assert_goes_on(case, runner.run(state, rams, script, ticks));
        }
    })
}

/// As a debugger does: with the stores and the next fetch address after each tick.
fn step(case: &Case, options: &Options, ticks: u64) -> Outcome {
    measure(case, options, Engine::Native, |runner, state, rams, script| {
        let mut log = Vec::new();
        while state.tick < ticks {
            assert_goes_on(case, runner.step(state, rams, script, Some(&mut log)));
            black_box((&log, runner.fetch_address(state, rams)));
        }
    })
}
