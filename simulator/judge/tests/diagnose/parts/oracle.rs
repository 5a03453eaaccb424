//! Decides whether a mistake changes a part's behaviour, with nothing of the judge in it: the right
//! circuit and the changed one get the same inputs, of the kinds that the level's script gives.

use std::collections::BTreeMap;

use fastrand::Rng;
use symphony_circuit::{Choice, Devices, Evaluator, Netlist, State, Stop, mask};
use symphony_judge::campaign::Level;

use crate::seeded::save::Save;

const TICKS: usize = 3000;

/// Levels whose scripts are known to tell an output of Z from one of 0.
const MIND_Z: &str = "bit_switch byte_divide byte_mod counter double_buffer odd_ticks \
    one_hot_encoding overture_conditions ram_component saving_bytes score symphony_alu symphony_cmp \
    symphony_condition_test symphony_counter_1 symphony_decoder the_bus";

/// The value of each input, by its label.
type Inputs = BTreeMap<String, u64>;
/// The value of each pin of each output; `None` for Z.
type Outputs = Vec<Option<u64>>;

pub struct Oracle {
    minds_z: bool,
    script: Vec<(Inputs, Outputs)>,
}

impl Oracle {
    pub fn new(level: &Level, right: &Save) -> Oracle {
        let (locked, mut random) = (level.locked(), Rng::with_seed(7));
        let mut run = Run::new(right).unwrap();
        let tick = |_| {
            let theme = random.u64(..);
            let inputs = locked.iter().filter(|it| !it.kind.outputs().is_empty());
            let mut inputs: Inputs =
                inputs.map(|it| (it.label.clone(), value(&mut random, theme))).collect();
            keep_to_the_level(level, &mut inputs);
            let outputs = run.tick(&inputs).unwrap();
            (inputs, outputs)
        };
        let minds_z = MIND_Z.split_whitespace().any(|id| id == level.id);
        Oracle { minds_z, script: (0..TICKS).map(tick).collect() }
    }

    pub fn sees_change(&self, save: &Save) -> bool {
        let Some(mut run) = Run::new(save) else { return true };
        let differ = |(a, b): (&Option<u64>, &Option<u64>)| {
            if self.minds_z { a != b } else { a.unwrap_or(0) != b.unwrap_or(0) }
        };
        self.script.iter().any(|(inputs, right)| {
            run.tick(inputs).is_none_or(|outputs| outputs.iter().zip(right).any(differ))
        })
    }
}

/// Often near the tick's other values, so that comparisons are close.
fn value(random: &mut Rng, theme: u64) -> u64 {
    match random.u8(..6) {
        0 => theme,
        1 => theme ^ 1 << random.u32(..32),
        _ => random.u64(..),
    }
}

fn keep_to_the_level(level: &Level, inputs: &mut Inputs) {
    let mut limit = |label: &str, limit: u64| {
        let value = inputs.get_mut(label).unwrap();
        *value %= limit;
        *value
    };
    match level.id {
        "odd_ticks" => limit("Input", 1),
        "overture_alu_2" => limit("Opcode", 6),
        "symphony_alu" => match limit("Opcode", 11) {
            7..=9 => limit("Argument B", 32),
            _ => 0,
        },
        "the_bus" => match limit("Input select", 2) {
            0 => limit("B", 1),
            _ => limit("A", 1),
        },
        _ => 0,
    };
}

struct Run {
    netlist: Netlist,
    state: State,
    evaluator: Evaluator,
}

struct Pins(Vec<u64>);

impl Devices for Pins {
    fn level_input(&self, _: u64, index: usize) -> u64 {
        self.0[index]
    }
}

impl Run {
    fn new(save: &Save) -> Option<Run> {
        let netlist = Netlist::new(save.main(), &save.foundry()).ok()?;
        let state = State { reported: Choice::AT_RUN_TIME.into(), ..State::new(&netlist) };
        Some(Run { netlist, state, evaluator: Evaluator::new() })
    }

    /// `None` for a short circuit.
    fn tick(&mut self, inputs: &Inputs) -> Option<Outputs> {
        let Run { netlist, state, evaluator } = self;
        let pins = netlist.level_inputs().iter().map(|input| {
            let part = &netlist.parts()[input.part];
            inputs[&netlist.component(part.origin).label] >> input.pin
                & mask(part.outputs[input.pin].width)
        });
        let stop =
            evaluator.step(netlist, state, &mut netlist.empty_rams(), &mut Pins(pins.collect()));
        let outputs = netlist.level_outputs().into_iter();
        let outputs = outputs.map(|pin| evaluator.net(pin.net).map(|_| evaluator.pin(pin)));
        (!matches!(stop, Some(Stop::ShortCircuit(_)))).then(|| outputs.collect())
    }
}
