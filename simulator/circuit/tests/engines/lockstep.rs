//! Runs every engine beside the plain evaluator, and compares all that they do.

use std::sync::Arc;

use symphony_circuit::engine::{End, Engine, Runner, TickCounts};
use symphony_circuit::{Devices, Evaluator, KeyboardMode, Netlist, State, Stop};

use crate::random::Random;

pub const ENGINES: [Engine; 3] = [Engine::Plain, Engine::Interpreter, Engine::Native];

/// Devices that give something else in each tick, and record what is done to them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Noise {
    seed: u64,
    /// With one, the time is steady within a run.
    pub tick_length: Option<u64>,
    record: Vec<(&'static str, [u64; 4])>,
}

impl Noise {
    fn at(&self, tick: u64, channel: u64) -> u64 {
        Random(self.seed ^ tick << 20 ^ (self.record.len() as u64) << 8 ^ channel).word()
    }
}

impl Devices for Noise {
    fn time(&self, tick: u64) -> u64 {
        let steady = |length: u64| Random(self.seed).word().wrapping_add(tick.wrapping_mul(length));
        self.tick_length.map_or(self.at(tick, 0), steady)
    }

    fn tick_length(&self) -> Option<u64> {
        self.tick_length
    }

    fn key(&self, tick: u64, mode: KeyboardMode) -> Option<u16> {
        let value = self.at(tick, 1 + mode as u64);
        (value >> 62 == 0).then_some(value as u16 & 0x1FF)
    }

    fn take_key(&mut self, tick: u64) {
        self.record.push(("key", [tick, 0, 0, 0]));
    }

    fn input(&self, tick: u64) -> Option<u64> {
        (self.at(tick, 3) >> 58 != 0).then(|| self.at(tick, 4))
    }

    fn take_input(&mut self, tick: u64) {
        self.record.push(("input", [tick, 0, 0, 0]));
    }

    fn output(&mut self, tick: u64, value: u64) {
        self.record.push(("output", [tick, value, 0, 0]));
    }

    fn screen(&mut self, tick: u64, screen: usize, number: u8, value: u64) {
        self.record.push(("screen", [tick, screen as u64, number.into(), value]));
    }

    fn level_input(&self, tick: u64, index: usize) -> u64 {
        self.at(tick, 5 + index as u64)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub state: State,
    pub rams: Vec<Vec<u8>>,
    pub devices: Noise,
}

pub struct Lockstep {
    name: String,
    netlist: Arc<Netlist>,
    fetch_port: Option<usize>,
    ends_at_self_jumps: bool,
    runners: [Runner; 3],
    evaluator: Evaluator,
    /// The caller may change it between runs.
    pub machine: Machine,
}

impl Lockstep {
    pub fn new(name: String, netlist: Netlist, fetch_port: Option<usize>) -> Lockstep {
        let (state, rams) = (State::new(&netlist), netlist.empty_rams());
        let netlist = Arc::new(netlist);
        Lockstep {
            name,
            runners: ENGINES.map(|engine| Runner::new(netlist.clone(), engine, fetch_port)),
            netlist,
            fetch_port,
            ends_at_self_jumps: false,
            evaluator: Evaluator::new(),
            machine: Machine { state, rams, devices: Noise::default() },
        }
    }

    pub fn netlist(&self) -> Arc<Netlist> {
        self.netlist.clone()
    }

    /// The work of the two fast engines.
    pub fn work(&self) -> [TickCounts; 2] {
        [self.runners[1].work(), self.runners[2].work()]
    }

    pub fn end_at_self_jumps(&mut self, ends: bool) {
        self.ends_at_self_jumps = ends && self.fetch_port.is_some();
        self.runners.iter_mut().for_each(|runner| runner.end_at_self_jumps(ends));
    }

    /// Runs a slice of any length, from single logged ticks to a few hundred.
    pub fn run_some(&mut self, random: &mut Random) -> End {
        let ticks = random.pick(&[1, 1, 7, 20, 100, 300, 300]);
        self.run(1 + random.below(ticks) as u64, random.one_in(2))
    }

    /// `logs` has an effect only on a single tick.
    pub fn run(&mut self, ticks: u64, logs: bool) -> End {
        let (start, logs) = (self.machine.state.tick, logs && ticks == 1);
        self.machine.devices.seed += 1;
        self.machine.devices.record.clear();
        self.assert_sources_suffice();
        let results = self.runners.each_mut().map(|runner| {
            let (mut machine, mut log) = (self.machine.clone(), Vec::new());
            let Machine { state, rams, devices } = &mut machine;
            let end = match logs {
                true => runner.step(state, rams, devices, Some(&mut log)),
                false => runner.run(state, rams, devices, start + ticks),
            };
            (end, runner.fetch_address(state, rams), log, machine)
        });
        let end = self.expected_end(start + ticks, &results[0].0, results[0].3.state.tick);
        let is_logged = logs && self.machine.state.tick > start;
        let log = if is_logged { self.evaluator.stores().to_vec() } else { Vec::new() };
        let expected = (end, self.fetch_address(), log);
        for (engine, (end, address, log, machine)) in ENGINES.iter().zip(results) {
            let place = || format!("{}, {engine:?}, {ticks} ticks from {start}", self.name);
            assert_eq!(machine.state, self.machine.state, "{}: {end:?}", place());
            assert_eq!((end, address, log), expected, "{}", place());
            assert_eq!(machine.devices, self.machine.devices, "{}", place());
            assert!(machine.rams == self.machine.rams, "{}: the RAMs differ", place());
        }
        expected.0
    }

    /// For another net in each run, as waveforms work theirs out.
    fn assert_sources_suffice(&self) {
        let Machine { state, rams, devices } = &self.machine;
        let net = Random(devices.seed).below(self.netlist.nets().len());
        let rams: Vec<&[u8]> = rams.iter().map(Vec::as_slice).collect();
        let (mut whole, mut partial) = (Evaluator::new(), Evaluator::new());
        whole.preview(&self.netlist, state, &rams, devices);
        partial.preview_sources(&self.netlist, &self.netlist.sources([net]), state, &rams, devices);
        assert_eq!(partial.net(net), whole.net(net), "{}, net {net}", self.name);
    }

    fn fetch_address(&self) -> Option<u64> {
        let (pin, mut evaluator) =
            (self.netlist.parts()[self.fetch_port?].inputs[1], Evaluator::new());
        evaluator.preview(&self.netlist, &self.machine.state, &self.machine.rams, &());
        Some(evaluator.pin(pin))
    }

    /// Runs the plain evaluator. Where a runner has claimed that nothing can change any more, it
    /// tries to change something.
    fn expected_end(&mut self, limit: u64, claim: &End, claimed_tick: u64) -> End {
        while self.machine.state.tick < limit {
            let address = self.ends_at_self_jumps.then(|| self.fetch_address());
            let is_claimed = *claim == End::Idle && self.machine.state.tick + 1 == claimed_tick;
            if is_claimed {
                self.assert_idle();
            }
            let Machine { state, rams, devices } = &mut self.machine;
            if let Some(stop) = self.evaluator.step(&self.netlist, state, rams, devices) {
                return End::Stop(stop);
            } else if is_claimed {
                return End::Idle;
            } else if address.is_some_and(|address| address == self.fetch_address()) {
                return End::SelfJump;
            }
        }
        End::Stop(Stop::Limit)
    }

    fn assert_idle(&self) {
        let mut records = Vec::new();
        for seed in 0..8 {
            let Machine { mut state, mut rams, .. } = self.machine.clone();
            let mut devices = Noise { seed: Random(seed).word(), ..Noise::default() };
            let mut evaluator = Evaluator::new();
            let stop = std::iter::repeat_with(|| {
                evaluator.step(&self.netlist, &mut state, &mut rams, &mut devices)
            })
            .find(|stop| !matches!(stop, Some(Stop::Choice { .. })));
            let rests = state.words == self.machine.state.words && rams == self.machine.rams;
            assert!(stop == Some(None) && rests, "{} is not idle at {}", self.name, state.tick);
            records.push(devices.record);
        }
        assert!(records.iter().all(|record| *record == records[0]), "{} heeds devices", self.name);
    }
}
