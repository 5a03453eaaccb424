//! On random circuits and their mutants, the proofs and the lanes agree with the plain evaluator.

use fastrand::Rng;
use rustc_hash::FxHashSet;
use symphony_circuit::bits::{Bit, Logic};
use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::engine::{BitTick, Given};
use symphony_circuit::{Component, ComponentKind as Kind, Foundry, Netlist, Op};

use super::*;

const GATES: usize = 24;

/// Components of every kind and width, wired at random, two of them onto one bus. The one at `mutant`
/// has another first input. With `has_memory` there are a register, a counter and a RAM.
fn circuit(seed: u64, bits: u8, has_memory: bool, mutant: usize) -> Netlist {
    use Op::*;
    let computes = |kind: &Kind| {
        matches!(kind.op(), Some(Unary(_) | Binary(_) | Add | Switch | Mux | Decode | Split | Join))
    };
    let kinds = Vec::from_iter(Kind::ALL.iter().copied().filter(computes));
    let (mut random, mut b) = (Rng::with_seed(seed), Builder::new());
    let mut nets = vec![b.input("A", bits / 2), b.input("B", bits - bits / 2)];
    let pick = |random: &mut Rng, nets: &[Signal]| nets[random.usize(..nets.len())];
    let late = [(); 4].map(|()| b.signal());
    if has_memory {
        nets.push(b.gate(Kind::REGISTER, 2, &late[..2]));
        nets.push(b.gate(Kind::COUNTER, 2, &late[2..]));
        let [enable, address] = [nets[0], nets[2]];
        let ports = [
            (Component::new(Kind::STORE_PORT, 12), vec![enable, address, nets[3]]),
            (Component::new(Kind::LOAD_PORT, 16), vec![nets[1], nets[3]]),
        ];
        let ram = Component { memory_size: 8, ..Component::new(Kind::RAM, 8) };
        let loaded = b.ram(ram, &ports)[0];
        nets.extend([0, 8].map(|lowest| b.field(loaded, lowest, 8)));
    }
    for index in 0..GATES {
        let (kind, mut width) = (kinds[random.usize(..kinds.len())], random.u8(1..=8));
        let mut inputs = Vec::from_iter(kind.inputs().iter().map(|_| pick(&mut random, &nets)));
        if index == mutant {
            inputs[0] = nets[nets.len() - 1];
        }
        if matches!(kind.op(), Some(Unary(_) | Binary(_) | Add)) && random.u8(..4) == 0 {
            width = [13, 32, 33, 64][random.usize(..4)];
            inputs[0] = b.gate(Kind::NEGATE, width, &inputs[..1]);
        }
        let result = pick(&mut random, &b.add(Component::new(kind, width), &inputs));
        let lowest = if random.bool() { 0 } else { random.i8(-2..width as i8) };
        nets.push(b.field(result, lowest, random.u8(1..=8)));
    }
    for signal in late {
        let source = b.field(pick(&mut random, &nets), 0, 2);
        b.join(signal, source);
    }
    let [bus, other] = [(); 2].map(|()| {
        let inputs = [(); 2].map(|()| pick(&mut random, &nets));
        b.gate(Kind::SWITCH, 1, &inputs)
    });
    b.join(bus, other);
    b.output("Bus", 1, bus);
    (1..=8).for_each(|it| b.output(&it.to_string(), 8, nets[nets.len() - it]));
    Netlist::new(b.finish(), &Foundry::new()).unwrap()
}

/// A circuit's mutant, with the task of being like the circuit.
fn mutant(seed: u64, bits: u8, has_memory: bool) -> (Part, Netlist) {
    let spec = Spec::like(circuit(seed, bits, has_memory, GATES));
    let mutant = circuit(seed, bits, has_memory, seed as usize % GATES);
    (Part::new(spec, &mutant).ok().unwrap(), mutant)
}

/// Whether the last of these ticks fails on the plain evaluator.
fn fails(part: &Part, netlist: &Netlist, inputs: &[Vec<u64>]) -> bool {
    let [found, right] =
        [part.wiring(netlist), part.spec.wiring()].map(|it| it.results(inputs).pop());
    differ(&found.unwrap(), &right.unwrap())
}

fn differ(found: &Outputs, right: &Outputs) -> bool {
    let values = |it: &Outputs| Some(Vec::from_iter(it.as_ref()?.iter().map(|it| it.unwrap_or(0))));
    right.is_some() && values(found) != values(right)
}

#[test]
fn the_solver_and_the_lanes_agree_with_trying_every_input() {
    let mut verdicts = [0; 2];
    for seed in 0..300 {
        let (part, netlist) =
            mutant(seed, [20, 14].get(seed as usize).copied().unwrap_or(8), false);
        let (mut found, mut right) = (part.wiring(&netlist).run(), part.spec.wiring().run());
        let ticks = (0..).zip(part.spec.play(Script::Every));
        let failing = ticks.filter(|(_, it)| differ(&found(it), &right(it))).map(|it| it.0);
        let failing: Vec<u64> = failing.take(2000).collect();

        let in_lanes = part.failures(&netlist, Script::Every, 2000);
        assert!(in_lanes.iter().map(|it| &it.0).eq(&failing), "seed {seed}");
        let miter = Miter::new(&part.spec, part.wiring(&netlist)).unwrap();
        match proof::one_tick(&miter, &mut Prover::new(seed), EFFORT) {
            Ok(()) => assert!(failing.is_empty(), "seed {seed} was proved"),
            Err(Ending::Wrong(inputs)) => assert!(fails(&part, &netlist, &inputs), "seed {seed}"),
            Err(Ending::Unfinished(gap)) => panic!("seed {seed}: {gap:?}"),
        }
        verdicts[usize::from(failing.is_empty())] += 1;
    }
    assert!(verdicts.iter().all(|&it| it > 50), "{verdicts:?}");
}

/// The gates of both sides of a miter could be wrong in the same way.
#[test]
fn the_gates_give_the_plain_evaluators_outputs() {
    for seed in 0..400 {
        let spec = Spec::like(circuit(seed, 16, seed % 2 == 0, GATES));
        let pins = spec.wiring().reads.into_iter().map(|it| it.1).collect();
        let tick = BitTick::new(&spec.reference, pins, &[], |_| &[]).unwrap();
        let (mut logic, mut state) = (Logic::with_seed(seed), vec![Bit::FALSE; tick.state_bits()]);
        let mut runs = Vec::from_iter((0..16).map(|_| Some(spec.wiring().run())));
        for _ in 0..4 {
            let given =
                Given { level_inputs: vec![logic.inputs(8), logic.inputs(8)], ..Given::default() };
            let outcome = tick.apply(&mut logic, &state, &given, &mut []).unwrap();
            for (case, run) in runs.iter_mut().enumerate() {
                let is_set = |bit: Bit| logic.sample(bit) >> case & 1 == 1;
                let value =
                    |word: &[Bit]| word.iter().rfold(0, |all, &it| 2 * all + u64::from(is_set(it)));
                let inputs = Vec::from_iter(given.level_inputs.iter().map(|it| value(it)));
                let Some(right) = run.as_mut().map(|run| run(&inputs)) else { continue };
                let found = outcome
                    .readings
                    .iter()
                    .map(|it| is_set(it.is_driven).then(|| value(&it.value)));
                let is_shorted = outcome.shorts.iter().any(|&it| is_set(it));
                assert_eq!((!is_shorted).then(|| found.collect()), right, "seed {seed}");
                run.take_if(|_| is_shorted);
            }
            state = outcome.next;
        }
    }
}

#[test]
fn with_memory_a_proof_holds_for_long_runs_and_a_failing_series_fails() {
    let mut verdicts = FxHashSet::default();
    for seed in 0..80 {
        let (part, netlist) = mutant(seed, 2, true);
        let outcome = part.decide(&netlist, &mut 0);
        let (mut found, mut right) = (part.wiring(&netlist).run(), part.spec.wiring().run());
        let mut ticks = part.spec.play(Script::Random).take(2000);
        let first_failure = ticks.position(|it| differ(&found(&it), &right(&it)));
        verdicts.insert(outcome.is_ok());
        match outcome {
            Ok(()) => assert_eq!(first_failure, None, "seed {seed}"),
            Err(Ending::Wrong(inputs)) => assert!(fails(&part, &netlist, &inputs), "seed {seed}"),
            Err(Ending::Unfinished(Gap::Ticks(ticks))) => {
                assert!(first_failure.is_none_or(|it| it >= ticks), "seed {seed}");
            }
            Err(Ending::Unfinished(gap)) => panic!("seed {seed}: {gap:?}"),
        }
    }
    assert_eq!(verdicts.len(), 2);
}
