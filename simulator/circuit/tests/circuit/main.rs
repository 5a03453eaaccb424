//! The reader, the netlist, the plain evaluator and the builder.

mod bits;
#[path = "../common/mod.rs"]
mod common;
mod cpu_parts;
mod devices;
mod errors;
mod examples;
mod kinds;
mod nets;
mod rams;
mod reader;
mod saves;
mod sizes;

use common::Computer;
use proptest::test_runner::{Config, RngSeed};
use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Choice, Circuit, Foundry, Netlist};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer or another run.
fn seeded(cases: u32) -> Config {
    proptest::test_runner::contextualize_config(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

/// Each custom component is named `part ID`.
fn foundry(customs: &[&Circuit]) -> Foundry {
    let mut foundry = Foundry::new();
    customs
        .iter()
        .for_each(|it| foundry.add_file(&format!("part {}", it.header.id), it.to_bytes()));
    foundry
}

/// A circuit with `N` level inputs of 64 bits, and an output for each signal that `build` gives.
fn bench<const N: usize>(
    customs: &[&Circuit],
    build: impl FnOnce(&mut Builder, [Signal; N]) -> Vec<Signal>,
) -> Computer {
    let mut builder = Builder::new();
    let inputs = [(); N].map(|()| builder.input("", 64));
    build(&mut builder, inputs).into_iter().for_each(|signal| builder.output("", 64, signal));
    Computer::new(&(Circuit::from_bytes(&builder.finish().to_bytes()).unwrap(), foundry(customs)))
}

impl Computer {
    /// Does a tick with these level inputs, and gives the level outputs.
    fn tick(&mut self, pins: &[u64]) -> Vec<u64> {
        self.desk.pins = pins.to_vec();
        assert_eq!(self.step(), None);
        self.netlist.level_outputs().into_iter().map(|pin| self.evaluator.pin(pin)).collect()
    }

    fn is_z(&self, output: usize) -> bool {
        self.evaluator.net(self.netlist.level_outputs()[output].net).is_none()
    }
}

fn choices(netlist: &Netlist) -> Vec<Choice> {
    netlist.guesses().iter().map(|guess| guess.choice).collect()
}
