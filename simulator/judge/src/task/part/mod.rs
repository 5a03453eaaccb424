//! The task of being a part: to give, tick by tick, the outputs that a right circuit gives.

mod bench;
mod lanes;
pub mod levels;
pub mod matching;
mod miter;
pub mod port;
mod proof;
mod sketch;
pub mod spec;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use symphony_circuit::bits::Lanes;
use symphony_circuit::{Component, ComponentKind, Netlist, Op, ShortCircuit, Terminal};

pub use self::bench::{Outputs, has_memory};
use self::bench::{Wiring, probed};
use self::matching::{Matching, matchings};
use self::miter::Miter;
use self::port::{Edge, Joint, Joints, Side, is_edge};
use self::proof::Ending;
use self::spec::{Script, Spec};
use super::{
    Case, FailingTick, Failure, Gap, Mismatch, Observation, Observed, Proof, Run, Subject, Task,
};
use crate::prove::{EFFORT, Prover, WORK_PER_EFFORT};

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
/// The most bits of input for which every input may be tried.
const FEW_BITS: u32 = 24;
/// Those inputs times the gates: so many are tried at once, and so many if the solver gives up.
const QUICK_TRIALS: u64 = 1 << 27;
const MOST_TRIALS: u64 = 1 << 39;
/// So many gates are tried in lanes in the time that one part is evaluated.
const TRIALS_PER_WORK: u64 = 1 << 12;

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
        let found = Wiring::new(netlist, joints, self.spec.outputs.len()).results(&trial.inputs);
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
        Ticks { right: self.spec.wiring().results(&inputs), inputs, feeds: self.feeds.clone() }
    }

    fn wiring<'a>(&self, netlist: &'a Netlist) -> Wiring<'a> {
        Wiring::new(netlist, &self.joints, self.spec.outputs.len())
    }

    /// What a circuit gives in these ticks.
    pub fn results(&self, netlist: &Netlist, inputs: &[Vec<u64>]) -> Vec<Outputs> {
        self.wiring(netlist).results(inputs)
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

    /// Whether every input that the circuit has is given all of its values, and no probe is left out.
    fn is_fully_judged(&self) -> bool {
        self.matched[0].spare.is_empty()
            && self.probe == Probe::Fine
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
        if let Some(mut lanes) = self.lanes(netlist) {
            let failures = lanes::failures(&mut lanes, &self.spec, script, most).into_iter();
            return failures
                .map(|(tick, inputs)| (tick, self.confined_case(vec![inputs])))
                .collect();
        }
        let (mut right, mut found) = (self.spec.wiring().run(), self.wiring(netlist).run());
        let ports = Vec::from_iter(self.judged_ports());
        let is_wrong = |(_, inputs): &(u64, Vec<u64>)| match (found(inputs), right(inputs)) {
            (Some(found), Some(right)) => {
                ports.iter().any(|&it| !self.spec.outputs[it].accepts(found[it], right[it]))
            }
            (_, right) => right.is_some(),
        };
        let failing = (0..).zip(self.spec.play(script)).filter(is_wrong);
        if self.is_sequence(netlist) {
            let whole = |(tick, _)| (tick, self.case(self.spec.first(script, tick + 1)));
            return failing.take(1).map(whole).collect();
        }
        failing.take(most).map(|(tick, inputs)| (tick, self.case(vec![inputs]))).collect()
    }

    fn confined_case(&self, mut inputs: Vec<Vec<u64>>) -> Ticks {
        inputs.iter_mut().map(Vec::as_mut_slice).for_each(self.spec.confine());
        self.case(inputs)
    }

    /// Whether a tick depends on those before it. A repair may have brought in memory.
    fn is_sequence(&self, netlist: &Netlist) -> bool {
        self.has_memory || has_memory(netlist)
    }

    fn lanes(&self, netlist: &Netlist) -> Option<Lanes> {
        let miter =
            (!self.is_sequence(netlist)).then(|| Miter::new(&self.spec, self.wiring(netlist)));
        lanes::of(&miter?.ok()?)
    }

    /// Tries every input if they are few. Else it asks the solver, and if that gives up, it still
    /// tries every input unless they are too many.
    fn decide(&self, netlist: &Netlist, work: &mut u64) -> Result<(), Ending> {
        let miter = Miter::new(&self.spec, self.wiring(netlist))?;
        let (mut prover, mut spent, bits) = (Prover::new(0), 0, self.spec.input_bits());
        let trials = |lanes: &Lanes| (lanes.gates() as u64 + 1000) << bits;
        let is_few = bits <= FEW_BITS && !self.is_sequence(netlist);
        let lanes =
            is_few.then(|| lanes::of(&miter)).flatten().filter(|it| trials(it) <= MOST_TRIALS);
        let outcome = match lanes.as_ref().map(trials) {
            None if self.is_sequence(netlist) => proof::every_tick(&miter, &mut prover, &mut spent),
            None => proof::one_tick(&miter, &mut prover, EFFORT),
            Some(..=QUICK_TRIALS) => Err(Gap::Effort.into()),
            Some(trials) => {
                proof::one_tick(&miter, &mut prover, trials / TRIALS_PER_WORK / WORK_PER_EFFORT)
            }
        };
        *work += WORK_PER_EFFORT * (spent + prover.spent());
        let (Err(Ending::Unfinished(_)), Some(mut lanes)) = (&outcome, lanes) else {
            return outcome;
        };
        *work += trials(&lanes) / TRIALS_PER_WORK;
        let failure = lanes::failures(&mut lanes, &self.spec, Script::Every, 1).pop();
        failure.map_or(Ok(()), |(_, inputs)| Err(Ending::Wrong(vec![inputs])))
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

    /// Short of a proof, the scripts are run too, as they give more failures and go on for longer.
    fn prove(&self, subject: &Subject, work: &mut u64) -> Proof<Ticks> {
        let netlist = &subject.netlist;
        let (gap, found) = match self.decide(netlist, work) {
            Ok(()) if self.is_fully_judged() => return Proof { gap: None, suspects: Vec::new() },
            Ok(()) => return Proof::unfinished(Gap::Pins),
            Err(Ending::Wrong(inputs)) => (Gap::State, Some(self.confined_case(inputs))),
            Err(Ending::Unfinished(gap)) => (gap, None),
        };
        // A lane takes about a hundredth of the time of a tick.
        let share = if self.is_sequence(netlist) { 1 } else { 100 };
        let mut all = self.scripts().map(|script| {
            let failures = self.failures(netlist, script, FURTHER);
            let ticks = failures.last().map_or(self.spec.ticks(script), |(tick, _)| *tick);
            *work += ticks * netlist.parts().len() as u64 / share;
            failures.into_iter().map(|(_, case)| case).collect::<Vec<_>>()
        });
        let suspects = all.find(|it| !it.is_empty()).unwrap_or(Vec::from_iter(found));
        Proof { gap: Some(gap), suspects }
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
                        self.spec.confine()(&mut plainer[tick]);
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
