//! Runs a task's cases on a circuit.

use std::borrow::Borrow;
use std::sync::Mutex;

use rayon::prelude::*;
use symphony_circuit::{Choice, Devices, Evaluator, KeyboardMode, State, Stop};

use crate::task::{Case, Failure, Gap, Observation, Run, Setting, Subject, Task, changes};

/// The most failing cases that are shortened.
const WITNESSES: usize = 6;
/// The cases that are shared out among the cores at a time.
const BATCH: usize = 128;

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

pub struct Checker<'a, T: Task> {
    pub task: &'a T,
    pub progress: &'a mut dyn FnMut(Progress),
    /// How many parts have been evaluated: a measure of time that is the same on every host.
    pub work: u64,
    /// What the last proof left open.
    pub gap: Option<Gap>,
    /// How many repairs have been tried.
    repairs: usize,
    scratch: Scratch,
    /// For the other cores.
    spare: Mutex<Vec<Scratch>>,
    /// The cases at which `first_failure` has stopped, the latest first.
    counterexamples: Vec<T::Case>,
}

/// What a run works in. It is kept, since making it would take longer than the run.
#[derive(Default)]
struct Scratch {
    /// Just the task's `contents` between runs.
    rams: Vec<Vec<u8>>,
    evaluator: Evaluator,
}

impl<'a, T: Task> Checker<'a, T> {
    pub fn new(task: &'a T, progress: &'a mut dyn FnMut(Progress)) -> Self {
        let (scratch, spare, counterexamples) = Default::default();
        Checker {
            task,
            progress,
            work: 0,
            gap: Some(Gap::Kind),
            repairs: 0,
            scratch,
            spare,
            counterexamples,
        }
    }

    pub fn count_repair(&mut self) {
        self.repairs += 1;
        (self.progress)(Progress::Repairing { tried: self.repairs });
    }

    /// Does a job for each item, on all cores. Neither the results nor the work depend on how many.
    pub fn each<I: Sync, R: Send>(
        &mut self,
        items: &[I],
        job: impl Fn(&mut Checker<T>, &I) -> R + Sync,
    ) -> Vec<R> {
        let (task, spare) = (self.task, &self.spare);
        let spare = || spare.lock().expect("no job has panicked");
        let do_job = |item| {
            let (scratch, progress) = (spare().pop().unwrap_or_default(), &mut drop);
            let mut checker = Checker { scratch, ..Checker::new(task, progress) };
            let result = job(&mut checker, item);
            spare().push(checker.scratch);
            (result, checker.work)
        };
        let (results, work): (Vec<R>, Vec<u64>) = items.par_iter().map(do_job).unzip();
        self.work += work.iter().sum::<u64>();
        results
    }

    /// Runs the sample, and then on until there are failures enough. `None` if there are none.
    pub fn examine(&mut self, subject: Subject) -> Option<Evidence<'a, T>> {
        let (task, mut failing, mut passing) = (self.task, Vec::new(), Vec::new());
        let (sample, of) = (task.sample().len(), task.cases().len());
        for (first, cases) in (0..).step_by(BATCH).zip(task.cases().chunks(BATCH)) {
            if first >= sample && failing.len() >= WITNESSES {
                break;
            }
            (self.progress)(Progress::Checking { done: first, of });
            let passes = self.each(cases, |checker, case| checker.passes(&subject, case));
            for (index, (case, passes)) in (first..).zip(cases.iter().zip(passes)) {
                if passes {
                    passing.extend((index < sample).then_some(case));
                } else if index < sample || failing.len() < WITNESSES {
                    failing.push(case.clone());
                }
            }
        }
        if failing.is_empty() {
            failing = self.further_failures(&subject);
        }
        let spread = failing.iter().step_by(failing.len().div_ceil(WITNESSES).max(1));
        let shorten = |checker: &mut Checker<T>, case: &&_| checker.shorten(&subject, case);
        let mut witnesses = self.each(&Vec::from_iter(spread), shorten);
        witnesses.sort_by_key(Case::ticks);
        (!failing.is_empty()).then_some(Evidence { subject, failing, passing, witnesses })
    }

    pub fn shorten(&mut self, subject: &Subject, case: &T::Case) -> T::Case {
        self.task.shorten(case, &mut |it| self.failing_tick(subject, it))
    }

    /// Runs every check, beginning with the cases that other circuits have failed.
    pub fn first_failure(&mut self, subject: &Subject) -> Option<T::Case> {
        let mut known = std::mem::take(&mut self.counterexamples);
        let failed = match known.iter().position(|it| !self.passes(subject, it)) {
            Some(index) => Some(known.remove(index)),
            None => (self.first_failing(subject, self.task.cases()).cloned())
                .or_else(|| self.further_failures(subject).into_iter().next()),
        };
        self.counterexamples = failed.iter().cloned().chain(known).collect();
        failed
    }

    pub fn first_failing<'c, C: Borrow<T::Case> + Sync>(
        &mut self,
        subject: &Subject,
        cases: &'c [C],
    ) -> Option<&'c C> {
        // Most circuits that fail do so early.
        let (first, rest) = cases.split_at(cases.len().min(BATCH / 2));
        first.iter().find(|&it| !self.passes(subject, it.borrow())).or_else(|| {
            rest.chunks(BATCH).find_map(|cases| {
                let passes = self.each(cases, |checker, it| checker.passes(subject, it.borrow()));
                Some(&cases[passes.iter().position(|passes| !passes)?])
            })
        })
    }

    /// The failing cases that an attempt at a proof finds.
    fn further_failures(&mut self, subject: &Subject) -> Vec<T::Case> {
        let proof = self.task.prove(subject, &mut self.work);
        self.gap = proof.gap;
        proof.suspects.into_iter().filter(|it| !self.passes(subject, it)).collect()
    }

    pub fn passes(&mut self, subject: &Subject, case: &T::Case) -> bool {
        self.failure(subject, case).is_none()
    }

    pub fn failing_tick(&mut self, subject: &Subject, case: &T::Case) -> Option<usize> {
        Some(self.failure(subject, case)?.tick)
    }

    pub fn failure(&mut self, subject: &Subject, case: &T::Case) -> Option<Failure<T::Symptom>> {
        let task = self.task;
        self.run(subject, case, task.tick_limit(case), task.follow(case))?.err()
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
        let Checker { task, scratch: Scratch { rams, evaluator }, work, .. } = self;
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
            evaluator.forces.clear();
            let forces = subject.forces.iter().filter(|(at, _)| *at == tick);
            evaluator.forces.extend(forces.map(|&(_, force)| force));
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
