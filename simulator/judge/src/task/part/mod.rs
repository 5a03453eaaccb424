//! The task of being a part: to give, tick by tick, the outputs that a right circuit gives.

mod bench;
mod lanes;
pub mod levels;
pub mod matching;
pub mod port;
mod sketch;
pub mod spec;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use symphony_circuit::{Component, ComponentKind, Netlist, Op, ShortCircuit, Terminal};

pub use self::bench::has_memory;
use self::bench::{Bench, probed};
use self::lanes::LANES;
use self::matching::{Matching, matchings};
use self::port::{Edge, Joint, Joints, Side, is_edge};
use self::spec::{Script, Spec};
use super::{Case, FailingTick, Failure, Mismatch, Observation, Observed, Run, Subject, Task};

/// The inputs that each script adds to the cases.
const SAMPLE: u64 = 256;
/// With memory, the ticks of a case.
const SEQUENCE: usize = 16;
/// The ticks by which ways of matching the pins are compared, and the most ways.
const TRIAL: u64 = 128;
const WAYS: usize = 1000;
/// The most failures that are gathered beyond the cases.
const FURTHER: usize = 24;
/// The most runs that go into shortening a case.
const SHORTENINGS: usize = 200;

/// What the outputs are in a tick, with `None` for Z; `None` for a short circuit.
pub type Outputs = Option<Vec<Option<u64>>>;

pub struct Part {
    pub spec: Spec,
    /// The circuit's own inputs and outputs.
    pub edges: [Vec<Edge>; 2],
    pub matched: [Matching; 2],
    /// Whether there was more than one way to match them.
    pub was_ambiguous: bool,
    pub probe: Probe,
    /// Whether the circuit or the reference has any.
    pub has_memory: bool,
    /// How many components the player has placed.
    pub components: usize,
    joints: Joints,
    feeds: Arc<[Option<Joint>]>,
    cases: Vec<Ticks>,
}

/// The state of a level's memory probe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Probe {
    /// There is none, or it is judged as an output is.
    Fine,
    /// This component is linked to no memory.
    Unlinked(usize),
    /// It is linked to a RAM, and is left out.
    OnRam,
}

/// A case: the value of each input in each tick, and the right outputs.
#[derive(Clone)]
pub struct Ticks {
    pub inputs: Vec<Vec<u64>>,
    /// Where the reference has a short circuit, anything will do.
    pub right: Vec<Outputs>,
    feeds: Arc<[Option<Joint>]>,
}

pub enum Symptom {
    Short(ShortCircuit),
    Output { port: usize, found: Option<u64>, right: Option<u64> },
}

impl Case for Ticks {
    fn ticks(&self) -> usize {
        self.inputs.len()
    }

    fn level_input(&self, tick: usize, index: usize) -> u64 {
        let feed = self.feeds.get(index).copied().flatten();
        feed.map_or(0, |joint| joint.of(self.inputs[tick][joint.port]))
    }
}

fn placed_components(netlist: &Netlist) -> usize {
    let components = netlist.instances()[0].circuit.components.iter();
    components.filter(|it| !is_edge(it.kind) && it.kind.op().is_some()).count()
}

impl Part {
    /// With the matching of the pins under which the most outputs are right. The spec comes back if
    /// there is none.
    pub fn new(mut spec: Spec, netlist: &Netlist) -> Result<Part, Box<Spec>> {
        let edges = [Side::Inputs, Side::Outputs].map(|side| Edge::all(netlist, side));
        let inputs = matchings(&spec.inputs, &edges[0], Side::Inputs);
        let outputs = matchings(&spec.outputs, &edges[1], Side::Outputs);
        let (Some(first_inputs), Some(first_outputs)) = (inputs.first(), outputs.first()) else {
            return Err(spec.into());
        };
        first_inputs.missing.iter().for_each(|&port| spec.inputs[port].width = 0);
        let ways = inputs.len() * outputs.len();
        let mut part = Part {
            matched: [first_inputs.clone(), first_outputs.clone()],
            was_ambiguous: ways > 1,
            probe: Probe::Fine,
            has_memory: has_memory(netlist) || has_memory(&spec.reference),
            components: placed_components(netlist),
            joints: Joints::default(),
            feeds: Arc::default(),
            cases: Vec::new(),
            spec,
            edges,
        };
        let joints = |[inputs, outputs]: [&Matching; 2]| Joints {
            inputs: inputs.joints.clone(),
            outputs: outputs.joints.clone(),
        };
        if part.was_ambiguous {
            let pairs = inputs.iter().flat_map(|it| outputs.iter().map(move |other| [it, other]));
            let trial = part.case(part.spec.first(Script::Random, TRIAL));
            let best = pairs
                .take(WAYS)
                .min_by_key(|&pair| part.wrong_bits(netlist, &joints(pair), &trial));
            part.matched = best.expect("there is a way").map(Matching::clone);
            part.matched[0].is_one_of_many |= ways > WAYS;
        }
        part.joints = joints(part.matched.each_ref());
        part.probe = part.link_probe(netlist);
        part.feeds = bench::feeds(netlist, &part.joints).into();
        part.cases = part.sample_cases();
        Ok(part)
    }

    fn wrong_bits(&self, netlist: &Netlist, joints: &Joints, trial: &Ticks) -> u32 {
        let found = Bench::new(netlist, joints, self.spec.outputs.len()).results(&trial.inputs);
        let ticks = found.iter().zip(&trial.right).map(|tick| match tick {
            (Some(found), Some(right)) => {
                let differences =
                    found.iter().zip(right).map(|(a, b)| a.unwrap_or(0) ^ b.unwrap_or(0));
                differences.map(u64::count_ones).sum()
            }
            (found, _) => u32::from(found.is_none()),
        });
        ticks.sum()
    }

    /// Joins the level's probe, if the circuit has it.
    fn link_probe(&mut self, netlist: &Netlist) -> Probe {
        let Some(port) = self.spec.outputs.iter().position(|port| port.is_probe()) else {
            return Probe::Fine;
        };
        let (components, wanted) =
            (&netlist.instances()[0].circuit.components, &self.spec.outputs[port]);
        let is_it =
            |it: &Component| it.kind == ComponentKind::MEMORY_PROBE && it.label == wanted.label;
        let Some(component) = components.iter().position(is_it) else { return Probe::Fine };
        self.joints.outputs.push(Joint { component, pin: 0, port, lowest: 0, width: wanted.width });
        if bench::probes(netlist, &self.joints).is_some() {
            return Probe::Fine;
        }
        self.joints.outputs.pop();
        let links = components[component].links.iter().flat_map(|it| [it.target, it.inner]);
        let mut rams =
            netlist.rams().iter().map(|ram| netlist.component(netlist.parts()[ram.part].origin));
        match rams.any(|ram| links.clone().any(|id| id == ram.id)) {
            true => Probe::OnRam,
            false => Probe::Unlinked(component),
        }
    }

    fn sample_cases(&self) -> Vec<Ticks> {
        let is_small =
            self.own_script() == Script::Every && self.spec.ticks(Script::Every) <= SAMPLE;
        let scripts = self.spec.game_script().into_iter();
        let scripts = scripts.chain([if is_small { Script::Every } else { Script::Random }]);
        let series: Vec<_> = scripts.map(|script| self.spec.first(script, SAMPLE)).collect();
        if self.has_memory {
            let sequences =
                series.iter().flat_map(|it| it.chunks(SEQUENCE).chain(it.chunks(4).take(16)));
            return sequences.map(|ticks| self.case(ticks.to_vec())).collect();
        }
        let mut seen = FxHashSet::default();
        let all =
            self.case(series.concat().into_iter().filter(|it| seen.insert(it.clone())).collect());
        let single = |(inputs, right)| Ticks {
            inputs: vec![inputs],
            right: vec![right],
            feeds: self.feeds.clone(),
        };
        all.inputs.into_iter().zip(all.right).map(single).collect()
    }

    pub fn case(&self, inputs: Vec<Vec<u64>>) -> Ticks {
        Ticks { right: self.reference().results(&inputs), inputs, feeds: self.feeds.clone() }
    }

    fn reference(&self) -> Bench<'_> {
        Bench::new(&self.spec.reference, &self.spec.joints, self.spec.outputs.len())
    }

    /// What a circuit gives in these ticks.
    pub fn results(&self, netlist: &Netlist, inputs: &[Vec<u64>]) -> Vec<Outputs> {
        Bench::new(netlist, &self.joints, self.spec.outputs.len()).results(inputs)
    }

    pub fn own_script(&self) -> Script {
        self.spec.own_script(self.has_memory)
    }

    /// The game's script, if it fits, and then ours.
    pub fn scripts(&self) -> impl Iterator<Item = Script> {
        self.spec.game_script().into_iter().chain([self.own_script()])
    }

    /// The outputs that the circuit has.
    pub fn judged_ports(&self) -> impl Iterator<Item = usize> {
        let is_joined = |&port: &usize| self.joints.outputs.iter().any(|it| it.port == port);
        (0..self.spec.outputs.len()).filter(is_joined)
    }

    /// Whether its pins are a custom component's.
    pub fn is_component(&self) -> bool {
        self.edges.iter().flatten().all(Edge::is_custom)
    }

    /// The level's limit on components, which does not hold for a custom component.
    pub fn most_components(&self) -> Option<usize> {
        self.spec.rule?.most_components.filter(|_| !self.is_component())
    }

    /// Whether every input that the circuit has is given all of its values.
    pub fn is_fully_fed(&self) -> bool {
        self.matched[0].spare.is_empty()
            && (self.spec.rule.is_some() || self.matched[0].misfits == 0)
    }

    /// Whether a failure may be due to the pins, and not to the circuit.
    pub fn is_doubtful(&self) -> bool {
        let [inputs, outputs] = &self.matched;
        let differs = |it: &Matching| it.misfits + it.missing.len() + it.spare.len() > 0;
        let is_unclear = self.was_ambiguous || self.matched.iter().any(differs);
        let is_older = is_unclear && self.spec.rule.is_some() && !self.is_component();
        is_older || !inputs.spare.is_empty() || inputs.is_one_of_many || outputs.is_one_of_many
    }

    /// The first cases of a script that fail, up to `most`, each after the tick in which it does.
    /// With memory there is only one, which has all the ticks before.
    pub fn failures(&self, netlist: &Netlist, script: Script, most: usize) -> Vec<(u64, Ticks)> {
        let Spec { inputs, outputs, .. } = &self.spec;
        let (mut right, mut found) =
            (self.reference(), Bench::new(netlist, &self.joints, outputs.len()));
        let (mut play, mut batch) = (self.spec.play(script), vec![vec![0; inputs.len()]; LANES]);
        let (ticks, ports) = (self.spec.ticks(script), Vec::from_iter(self.judged_ports()));
        let (is_sequence, mut failures) = (self.has_memory || has_memory(netlist), Vec::new());
        for first in (0..ticks).step_by(LANES) {
            batch.truncate((ticks - first).min(LANES as u64) as usize);
            batch.iter_mut().for_each(|inputs| play(inputs));
            right.run(&batch);
            found.run(&batch);
            for (lane, tick) in (0..batch.len()).zip(first..) {
                let is_right = |&port: &usize| {
                    outputs[port].accepts(found.outputs[port][lane], right.outputs[port][lane])
                };
                if right.is_shorted(lane) || !found.is_shorted(lane) && ports.iter().all(is_right) {
                    continue;
                }
                let inputs = if is_sequence {
                    self.spec.first(script, tick + 1)
                } else {
                    vec![batch[lane].clone()]
                };
                failures.push((tick, self.case(inputs)));
                if is_sequence || failures.len() == most {
                    return failures;
                }
            }
        }
        failures
    }

    /// Whether in some case an output is Z where the reference's is 0, or the other way round.
    pub fn differs_in_z(&self, netlist: &Netlist) -> bool {
        let trial = self.case(self.spec.first(Script::Random, SAMPLE));
        let ticks = self.results(netlist, &trial.inputs).into_iter().zip(trial.right);
        ticks.filter_map(|(found, right)| found.zip(right)).any(|(found, right)| {
            self.judged_ports().any(|port| found[port].is_none() != right[port].is_none())
        })
    }

    /// These ticks up to the one that fails, if one does.
    fn if_failing(&self, mut inputs: Vec<Vec<u64>>, fails: FailingTick<Ticks>) -> Option<Ticks> {
        inputs.truncate(fails(&self.case(inputs.clone()))? + 1);
        Some(self.case(inputs))
    }
}

impl Task for Part {
    type Case = Ticks;
    type Symptom = Symptom;

    fn cases(&self) -> &[Ticks] {
        &self.cases
    }

    fn sample(&self) -> &[Ticks] {
        &self.cases
    }

    fn further_failures(&self, subject: &Subject, work: &mut u64) -> Vec<Ticks> {
        // A lane takes about an eighth of the time of a tick.
        let share = if self.has_memory { 1 } else { 8 };
        let mut all = self.scripts().map(|script| {
            let failures = self.failures(&subject.netlist, script, FURTHER);
            let ticks = failures.last().map_or(self.spec.ticks(script), |(tick, _)| *tick);
            *work += ticks * subject.netlist.parts().len() as u64 / share;
            failures.into_iter().map(|(_, case)| case).collect::<Vec<_>>()
        });
        all.find(|failures| !failures.is_empty()).unwrap_or_default()
    }

    fn probes(&self, netlist: &Netlist) -> Option<Vec<Terminal>> {
        let most = self.most_components().map_or(usize::MAX, |most| most.max(self.components));
        bench::probes(netlist, &self.joints).filter(|_| placed_components(netlist) <= most)
    }

    fn load(&self, _: &Subject, _: &Ticks, _: impl FnMut(usize, usize, u8)) {}

    fn judge(&self, case: &Ticks, seen: &Observation) -> Option<Symptom> {
        let rights = case.right[seen.tick].as_ref()?;
        if let Some(short) = &seen.short {
            return Some(Symptom::Short(short.clone()));
        }
        self.judged_ports().find_map(|port| {
            let pins = self.joints.outputs.iter().zip(&seen.subject.probes);
            let found =
                pins.filter(|(joint, _)| joint.port == port).fold(None, |sum, (joint, &probe)| {
                    let pin = probed(&seen.subject.netlist, probe);
                    joint.add(sum, seen.evaluator.seen_by(probe.part, pin))
                });
            let right = rights[port];
            (!self.spec.outputs[port].accepts(found, right)).then_some(Symptom::Output {
                port,
                found,
                right,
            })
        })
    }

    fn observed(&self, Run { subject, failure, .. }: &Run<Self>) -> Observed {
        let nothing =
            Observed { parts: Vec::new(), has_probes: false, nets: Vec::new(), judged_ram: None };
        match failure.as_ref().map(|it| &it.symptom) {
            None => Observed { has_probes: true, ..nothing },
            Some(Symptom::Short(short)) => Observed { nets: vec![short.net], ..nothing },
            Some(&Symptom::Output { port, found, right }) => {
                let wrong = found.unwrap_or(0) ^ right.unwrap_or(0);
                let mut pins = self.joints.outputs.iter().zip(&subject.probes);
                let is_wrong = |it: &Joint| it.port == port && (wrong == 0 || it.of(wrong) != 0);
                let probe = pins.find(|(joint, _)| is_wrong(joint)).map(|(_, &probe)| probe);
                let nets = probe.iter().map(|&it| probed(&subject.netlist, it).net).collect();
                Observed { parts: probe.iter().map(|it| it.part).collect(), nets, ..nothing }
            }
        }
    }

    fn mismatch(&self, _: &Ticks, failure: &Failure<Symptom>) -> Option<Mismatch> {
        let Symptom::Output { port, found, right } = failure.symptom else { return None };
        Some(Mismatch { after: port, found: found.unwrap_or(0), right: right.unwrap_or(0) })
    }

    fn shorten(&self, case: &Ticks, fails: FailingTick<Ticks>) -> Ticks {
        if case.ticks() == 1 {
            return case.clone();
        }
        let whole = self.if_failing(case.inputs.clone(), fails).unwrap_or_else(|| case.clone());
        let lengths = (0..).map(|power| 1 << power).take_while(|&length| length < whole.ticks());
        let mut ends = lengths.map(|length| whole.inputs[whole.ticks() - length..].to_vec());
        let mut best =
            ends.find_map(|end| self.if_failing(end, fails)).unwrap_or_else(|| whole.clone());
        let (mut length, mut start) = (best.ticks() / 2, 0);
        for _ in 0..SHORTENINGS {
            if start + length >= best.ticks() {
                (length, start) = (length.min(best.ticks()) / 2, 0);
            }
            if length == 0 {
                break;
            }
            let rest = [&best.inputs[..start], &best.inputs[start + length..]].concat();
            match self.if_failing(rest, fails) {
                Some(shorter) => best = shorter,
                None => start += length,
            }
        }
        best
    }

    fn simplify(&self, case: &Ticks, fails: FailingTick<Ticks>) -> Ticks {
        let mut best = case.clone();
        for tick in case.ticks().saturating_sub(SEQUENCE)..case.ticks() {
            for (port, info) in self.spec.inputs.iter().enumerate().rev() {
                for cleared in
                    [u64::MAX].into_iter().chain((0..info.width).rev().map(|bit| 1 << bit))
                {
                    if best.inputs.get(tick).is_some_and(|it| it[port] & cleared != 0) {
                        let mut plainer = best.inputs.clone();
                        plainer[tick][port] &= !cleared;
                        self.spec.confine(&mut plainer[tick]);
                        best = self.if_failing(plainer, fails).unwrap_or(best);
                    }
                }
            }
        }
        best
    }

    fn is_answer(&self, kind: ComponentKind) -> bool {
        let ops = self.spec.reference.parts().iter().map(|it| it.op);
        let mut ops =
            ops.filter(|it| matches!(it, Op::Unary(_) | Op::Binary(_) | Op::Add)).peekable();
        self.spec.rule.is_some() && ops.peek().is_some() && ops.all(|it| Some(it) == kind.op())
    }

    fn is_locked(&self, component: &Component) -> bool {
        let is_custom = matches!(component.kind, ComponentKind::INPUT | ComponentKind::OUTPUT);
        !is_custom && (component.locked || is_edge(component.kind))
    }
}
