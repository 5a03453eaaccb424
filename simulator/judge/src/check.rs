//! Runs a task's cases on a circuit.

use symphony_circuit::{Choice, Devices, Evaluator, KeyboardMode, State, Stop};

use crate::task::{Case, Gap, Observation, Run, Setting, Subject, Task, changes};

/// The most failing cases that are shortened.
const WITNESSES: usize = 6;

/// How far a diagnosis has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It is running the checks.
    Checking {
        /// The cases that have run.
        done: usize,
        /// All of them.
        of: usize,
    },
    /// It is looking for a repair.
    Repairing {
        /// The repairs that it has tried.
        tried: usize,
    },
}

/// What the checks showed of a circuit that fails.
pub struct Evidence<'a, T: Task> {
    pub subject: Subject,
    pub failing: Vec<T::Case>,
    /// Of the sample.
    pub passing: Vec<&'a T::Case>,
    /// Failing cases made short, the shortest first.
    pub witnesses: Vec<T::Case>,
}

pub struct Checker<'a, T> {
    pub task: &'a T,
    pub progress: &'a mut dyn FnMut(Progress),
    /// How many parts have been evaluated: a measure of time that is the same on every host.
    pub work: u64,
    /// What the last proof left open.
    pub gap: Option<Gap>,
    /// Just the task's `contents` between runs, and kept since making them would take longer than a run.
    rams: Vec<Vec<u8>>,
    evaluator: Evaluator,
    /// The cases at which `passes_all` has stopped, the latest first.
    counterexamples: Vec<usize>,
}

impl<'a, T: Task> Checker<'a, T> {
    pub fn new(task: &'a T, progress: &'a mut dyn FnMut(Progress)) -> Self {
        let (rams, counterexamples) = (Vec::new(), Vec::new());
        let gap = Some(Gap::Kind);
        Checker { task, progress, work: 0, gap, rams, evaluator: Evaluator::new(), counterexamples }
    }

    /// Runs the sample, and then on until there are failures enough. `None` if there are none.
    pub fn examine(&mut self, subject: Subject) -> Option<Evidence<'a, T>> {
        let (task, mut failing, mut passing) = (self.task, Vec::new(), Vec::new());
        for (done, case) in task.cases().iter().enumerate() {
            let is_in_sample = done < task.sample().len();
            if !is_in_sample && failing.len() >= WITNESSES {
                break;
            }
            (self.progress)(Progress::Checking { done, of: task.cases().len() });
            match self.passes(&subject, case) {
                true => passing.extend(is_in_sample.then_some(case)),
                false => failing.push(case.clone()),
            }
        }
        if failing.is_empty() {
            failing = self.further_failures(&subject);
        }
        let spread = failing.iter().step_by(failing.len().div_ceil(WITNESSES).max(1));
        let shorten = |case| task.shorten(case, &mut |it| self.failing_tick(&subject, it));
        let mut witnesses: Vec<_> = spread.map(shorten).collect();
        witnesses.sort_by_key(Case::ticks);
        (!failing.is_empty()).then_some(Evidence { subject, failing, passing, witnesses })
    }

    pub fn passes_all(&mut self, subject: &Subject) -> bool {
        let cases = self.task.cases();
        let mut order = self.counterexamples.clone().into_iter().chain(0..cases.len());
        let Some(failed) = order.find(|&it| !self.passes(subject, &cases[it])) else {
            return self.further_failures(subject).is_empty();
        };
        self.counterexamples.retain(|&it| it != failed);
        self.counterexamples.insert(0, failed);
        false
    }

    /// The failing cases that an attempt at a proof finds.
    fn further_failures(&mut self, subject: &Subject) -> Vec<T::Case> {
        let proof = self.task.prove(subject, &mut self.work);
        self.gap = proof.gap;
        proof.suspects.into_iter().filter(|it| !self.passes(subject, it)).collect()
    }

    pub fn passes(&mut self, subject: &Subject, case: &T::Case) -> bool {
        self.failing_tick(subject, case).is_none()
    }

    pub fn failing_tick(&mut self, subject: &Subject, case: &T::Case) -> Option<usize> {
        let task = self.task;
        Some(self.run(subject, case, task.tick_limit(case), task.follow(case))?.err()?.tick)
    }

    pub fn record(&mut self, subject: &Subject, case: &T::Case) -> Run<T> {
        let (task, mut nets, mut stores) = (self.task, Vec::new(), Vec::new());
        let mut judge = task.follow(case);
        let end = self.run(subject, case, task.tick_limit(case), |seen| {
            nets.push((0..subject.netlist.nets().len()).map(|it| seen.evaluator.net(it)).collect());
            stores.push(seen.evaluator.stores().to_vec());
            judge(seen)
        });
        let failure = end.and_then(Result::err);
        Run { subject: subject.clone(), case: case.clone(), nets, stores, failure }
    }

    /// Runs so many ticks from a reset, or until `after_tick` gives something.
    pub fn run<B>(
        &mut self,
        subject: &Subject,
        case: &T::Case,
        ticks: usize,
        mut after_tick: impl FnMut(&Observation) -> Option<B>,
    ) -> Option<B> {
        let Checker { task, rams, evaluator, work, .. } = self;
        let netlist = &*subject.netlist;
        rams.resize(netlist.rams().len(), Vec::new());
        for (index, (bytes, ram)) in rams.iter_mut().zip(netlist.rams()).enumerate() {
            if bytes.len() < ram.size {
                *bytes = vec![0; ram.size];
                bytes.iter_mut().zip(task.contents(index)).for_each(|(byte, &it)| *byte = it);
            }
        }
        let mut written = Vec::with_capacity(8 * case.ticks());
        task.load(subject, case, |ram, address, byte| {
            rams[ram][address] = byte;
            written.push((ram, address));
        });

        // A circuit is judged as the open choices were made.
        let mut state = State { reported: Choice::AT_RUN_TIME.into(), ..State::new(netlist) };
        let (outputs, settings) = (Vec::new(), Vec::new());
        let mut devices = CaseDevices { case, keys_taken: 0, inputs_taken: 0, outputs, settings };
        let end = (0..ticks).find_map(|tick| {
            *work += netlist.parts().len() as u64;
            devices.outputs.clear();
            devices.settings.clear();
            let short = match evaluator.step(netlist, &mut state, rams, &mut devices) {
                Some(Stop::ShortCircuit(short)) => Some(short),
                _ => None,
            };
            for store in evaluator.stores() {
                written.extend(changes(store).map(|address| (store.ram, address)));
            }
            let CaseDevices { outputs, settings, .. } = &devices;
            after_tick(&Observation { subject, tick, evaluator, rams, outputs, settings, short })
        });
        for (ram, address) in written {
            rams[ram][address] = task.contents(ram).get(address).copied().unwrap_or(0);
        }
        end
    }
}

/// They give what a case says, and keep what they were sent in this tick.
struct CaseDevices<'a, C> {
    case: &'a C,
    keys_taken: usize,
    inputs_taken: usize,
    outputs: Vec<u64>,
    settings: Vec<(usize, Setting)>,
}

impl<C: Case> Devices for CaseDevices<'_, C> {
    fn time(&self, tick: u64) -> u64 {
        self.case.time(tick as usize)
    }

    fn key(&self, _: u64, _: KeyboardMode) -> Option<u16> {
        self.case.keys().get(self.keys_taken).copied()
    }

    fn take_key(&mut self, _: u64) {
        self.keys_taken += 1;
    }

    fn input(&self, tick: u64) -> Option<u64> {
        Some(self.case.input(tick as usize, self.inputs_taken))
    }

    fn take_input(&mut self, _: u64) {
        self.inputs_taken += 1;
    }

    fn level_input(&self, tick: u64, index: usize) -> u64 {
        self.case.level_input(tick as usize, index)
    }

    fn output(&mut self, _: u64, value: u64) {
        self.outputs.push(value);
    }

    fn screen(&mut self, _: u64, screen: usize, number: u8, value: u64) {
        self.settings.push((screen, Setting { number, value }));
    }
}
