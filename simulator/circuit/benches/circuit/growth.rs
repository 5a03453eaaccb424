//! What loading costs, and how time and memory grow with a circuit.

use std::env;
use std::process::Command;
use std::sync::Arc;

use cpu_time::ProcessTime;
use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::engine::{End, Engine, Runner};
use symphony_circuit::{Circuit, ComponentKind, CpuParts, Foundry, Netlist, State, Stop};
use wait4::Wait4;

use crate::cases;
use crate::random::Random;

/// The argument that makes the benchmark measure one size, in a process of its own.
pub const CHILD: &str = "--size";
const TICKS: u64 = 1000;
/// The parts of one knot, with its pins and itself, and the knots in one rope.
const KNOT_PARTS: usize = 50;
const ROPE_KNOTS: usize = 20;

/// About this many parts with no program to fold for: a long chain of arithmetic and registers of this
/// width, in which everything changes in every tick.
pub fn tangle(parts: usize, width: u8) -> (Circuit, Foundry) {
    let mut random = Random(1);
    let mut b = Builder::custom(1);
    let mut signals = vec![b.input("In", width)];
    let fed_back = [(); 4].map(|()| b.signal());
    signals.extend(fed_back.map(|value| b.gate(ComponentKind::DELAY, width, &[value])));
    let kinds = [
        ComponentKind::ADD,
        ComponentKind::WORD_XOR,
        ComponentKind::WORD_NAND,
        ComponentKind::MUX,
        ComponentKind::SHIFT_RIGHT,
    ];
    let mut sum = signals[0];
    while signals.len() < KNOT_PARTS / 2 + 1 {
        let (kind, last) = (random.pick(&kinds), signals[signals.len() - 1]);
        let inputs = [last, random.pick(&signals), random.pick(&signals)];
        let value = b.gate(kind, width, &inputs[..kind.inputs().len()]);
        sum = b.gate(ComponentKind::ADD, width, &[sum, value]);
        signals.push(if random.one_in(2) { value } else { sum });
    }
    fed_back.into_iter().zip(signals.iter().rev()).for_each(|(net, &value)| b.join(net, value));
    b.output("Out", width, sum);
    let knot = b.finish();

    let chain = |b: &mut Builder, link: &Circuit, count: usize, first: Signal| {
        (0..count).fold(first, |value, _| b.instance(link, &[value])[0])
    };
    let mut b = Builder::custom(2);
    let first = b.input("In", width);
    let last = chain(&mut b, &knot, ROPE_KNOTS, first);
    b.output("Out", width, last);
    let rope = b.finish();

    let mut b = Builder::new();
    let count = b.gate(ComponentKind::COUNTER, 32, &[]);
    let last = chain(&mut b, &rope, parts / (KNOT_PARTS * ROPE_KNOTS), count);
    b.gate(ComponentKind::DELAY, width, &[last]);
    let mut foundry = Foundry::new();
    foundry.insert("Knot", knot);
    foundry.insert("Rope", rope);
    (b.finish(), foundry)
}

pub fn report() {
    let start = ProcessTime::now();
    if let Some((circuit, foundry)) = cases::mips() {
        let netlist = Arc::new(Netlist::new(&circuit, &foundry).expect("the MIPS can run"));
        let fetch_port = CpuParts::find(&netlist).expect("it has a program").fetch;
        run(&netlist, fetch_port);
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        println!("\nFrom the MIPS's files to its tick {TICKS}: {milliseconds:.1} ms");
    }
    println!("\n| Width | Parts | Netlist | First {TICKS} ticks, native | Most memory |");
    let sizes = |width| ["2000", "20000", "200000"].map(|parts| [CHILD, parts, width]);
    for arguments in ["32", "1"].into_iter().flat_map(sizes) {
        let mut command = Command::new(env::current_exe().expect("the benchmark's path"));
        let child = command.args(arguments).spawn();
        let usage = child.and_then(|child| child.wait4()).expect("the benchmark runs");
        assert!(usage.status.success());
        println!(" {} MB |", usage.rusage.maxrss >> 20);
    }
}

pub fn child(parts: usize, width: u8) {
    let (circuit, foundry) = tangle(parts, width);
    let start = ProcessTime::now();
    let netlist = Arc::new(Netlist::new(&circuit, &foundry).expect("the tangle can run"));
    let loading = start.elapsed();
    run(&netlist, None);
    let [loading, running] =
        [loading, start.elapsed() - loading].map(|time| time.as_secs_f64() * 1e3);
    print!("| {width} | {} | {loading:.1} ms | {running:.1} ms |", netlist.parts().len());
}

fn run(netlist: &Arc<Netlist>, fetch_port: Option<usize>) {
    let mut runner = Runner::new(netlist.clone(), Engine::Native, fetch_port);
    let end = runner.run(&mut State::new(netlist), &mut netlist.empty_rams(), &mut (), TICKS);
    assert_eq!(end, End::Stop(Stop::Limit));
}
