//! What a right circuit does: the cases that it may be given, and a judgement of what was seen.

pub mod overture;
pub mod part;
pub mod programming;
pub mod symphony;

use std::sync::Arc;

use symphony_circuit::engine::TooLarge;
use symphony_circuit::{
    Component, ComponentKind, ComponentPlace, Error, Evaluator, Force, Netlist, Pin, ShortCircuit,
    Store, Terminal, UnclearProgram, mask,
};

/// `check`, `locate` and `repair` know no more of a task than this.
pub trait Task: Sized + Sync {
    type Case: Case;
    /// What a circuit did wrong in a tick.
    type Symptom: Send + Sync;

    fn cases(&self) -> &[Self::Case];
    /// The first of the cases, which between them try everything once.
    fn sample(&self) -> &[Self::Case];
    /// Looks beyond `cases`, at a circuit that passes them. It adds its time to `work`, in parts
    /// evaluated.
    fn prove(&self, _: &Subject, _work: &mut u64) -> Proof<Self::Case> {
        Proof::unfinished(Gap::Kind)
    }
    /// The inputs of parts that are judged in every tick. `None` if the netlist lacks one, or
    /// breaks a limit.
    fn probes(&self, netlist: &Netlist) -> Option<Vec<Terminal>>;
    /// Calls `write` with the RAM, address and value of each byte that a case starts with.
    fn load(&self, subject: &Subject, case: &Self::Case, write: impl FnMut(usize, usize, u8));
    /// The bytes that a RAM has in every case, before those of `load`. The rest are zeros.
    fn contents(&self, _ram: usize) -> &[u8] {
        &[]
    }
    /// Compares a tick of the circuit with the same tick of the case.
    fn judge(&self, case: &Self::Case, seen: &Observation) -> Option<Self::Symptom>;
    /// The most ticks that a circuit is given for a case.
    fn tick_limit(&self, case: &Self::Case) -> usize {
        case.ticks()
    }
    /// Judges the ticks of one run in turn. It may end the run before its limit.
    fn follow(&self, case: &Self::Case) -> impl FnMut(&Observation) -> Option<End<Self::Symptom>> {
        move |seen| Some(Err(Failure::in_step(seen, self.judge(case, seen)?)))
    }
    /// Where a run's symptom showed, or if it has none, where its last tick was judged.
    fn observed(&self, run: &Run<Self>) -> Observed;
    /// The number that was wrong in a failure, if it was about one.
    fn mismatch(&self, case: &Self::Case, failure: &Failure<Self::Symptom>) -> Option<Mismatch>;
    /// Values that a right circuit is likely to have on some wire in a case.
    fn values(&self, _: &Self::Case) -> Vec<u64> {
        Vec::new()
    }
    /// A failing case with nothing left to take out.
    fn shorten(&self, case: &Self::Case, fails: FailingTick<Self::Case>) -> Self::Case;
    /// The same, with values as plain as will do. This takes many more runs.
    fn simplify(&self, case: &Self::Case, fails: FailingTick<Self::Case>) -> Self::Case;
    /// Whether the player has changed the task, so that a mistake is as likely to lie there.
    fn is_custom(&self) -> bool {
        false
    }
    /// Sets of alternative amendments that bear on a case.
    fn amendments(&self, _: &Self::Case) -> impl Iterator<Item = Vec<Amendment>> {
        std::iter::empty()
    }
    /// Whether this kind of component does the whole task, so that to add one would be no repair.
    fn is_answer(&self, _: ComponentKind) -> bool {
        false
    }
    /// Whether a repair must leave this component of the main circuit as it is, but for its wires.
    fn is_locked(&self, _: &Component) -> bool {
        false
    }
}

/// What came of an attempt to prove a circuit right.
pub struct Proof<Case> {
    /// `None` if it is right for every input.
    pub gap: Option<Gap>,
    /// Cases that may fail. Only a run can tell.
    pub suspects: Vec<Case>,
}

impl<Case> Proof<Case> {
    pub fn unfinished(gap: Gap) -> Self {
        Proof { gap: Some(gap), suspects: Vec::new() }
    }
}

/// Why a circuit is not proved right, though no case is known to fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// Its task has no proof.
    Kind,
    /// It is a CPU that does not do an instruction in each tick.
    Late,
    Effort,
    /// The effort was spent on these; the others are proved.
    Forms(Vec<symphony_instructions::Form>),
    /// It is right for so many ticks from a reset.
    Ticks(usize),
    /// It takes too many gates.
    Size,
    /// A RAM of no known purpose is too large to be taken bit by bit.
    Ram,
    /// No one RAM stands out as persistent memory.
    Persistent,
    /// It goes wrong from a state that it may never reach.
    State,
    /// Some of its pins are not given every value, or not judged.
    Pins,
}

impl From<TooLarge> for Gap {
    fn from(too_large: TooLarge) -> Gap {
        match too_large {
            TooLarge::Logic => Gap::Size,
            TooLarge::Ram => Gap::Ram,
        }
    }
}

/// Runs a case, and gives the tick in which it fails.
pub type FailingTick<'a, Case> = &'a mut dyn FnMut(&Case) -> Option<usize>;

/// What a circuit is given in one run from a reset.
pub trait Case: Clone + Send + Sync {
    fn ticks(&self) -> usize;
    /// What the level's switched input gives in a tick, after so many reads.
    fn input(&self, _tick: usize, _taken: usize) -> u64 {
        0
    }
    /// What the keyboard gives, one value for each read.
    fn keys(&self) -> &[u16] {
        &[]
    }
    fn time(&self, _tick: usize) -> u64 {
        0
    }
    /// The value of one of [`Netlist::level_inputs`].
    fn level_input(&self, _tick: usize, _index: usize) -> u64 {
        0
    }
}

/// A change to the task, not the circuit: bits to flip in the words that an ISA gives some forms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Amendment {
    pub forms: Vec<symphony_instructions::Form>,
    pub flipped: u32,
}

/// The circuit under test.
#[derive(Clone)]
pub struct Subject {
    pub netlist: Arc<Netlist>,
    pub probes: Vec<Terminal>,
    pub amendments: Vec<Amendment>,
    /// Each with its tick, in the order of the parts.
    pub forces: Vec<(usize, Force)>,
}

impl Subject {
    pub fn new(netlist: Arc<Netlist>, probes: Vec<Terminal>) -> Subject {
        Subject { netlist, probes, amendments: Vec::new(), forces: Vec::new() }
    }

    pub fn input(&self, input: Terminal) -> Pin {
        self.netlist.parts()[input.part].inputs[input.pin]
    }
}

/// What was seen of a tick that has just been done.
pub struct Observation<'a> {
    pub subject: &'a Subject,
    pub tick: usize,
    pub evaluator: &'a Evaluator,
    pub rams: &'a [Vec<u8>],
    pub outputs: &'a [u64],
    /// Each with its screen.
    pub settings: &'a [(usize, Setting)],
    pub short: Option<ShortCircuit>,
}

/// What a screen is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    pub number: u8,
    pub value: u64,
}

/// The first thing that a circuit did wrong.
pub struct Failure<Symptom> {
    pub tick: usize,
    /// The case's tick that the circuit had got to: an earlier one, if the circuit may be late.
    pub step: usize,
    pub symptom: Symptom,
}

impl<Symptom> Failure<Symptom> {
    fn in_step(seen: &Observation, symptom: Symptom) -> Self {
        Failure { tick: seen.tick, step: seen.tick, symptom }
    }
}

/// A wrong number.
#[derive(Clone, Copy)]
pub struct Mismatch {
    /// How many others were judged before it in its tick.
    pub after: usize,
    pub found: u64,
    pub right: u64,
}

/// How a run ends.
pub type End<Symptom> = Result<(), Failure<Symptom>>;

/// A case as it ran, with the nets and the stores of each tick up to its failure.
pub struct Run<T: Task> {
    pub subject: Subject,
    pub case: T::Case,
    pub nets: Vec<Vec<Option<u64>>>,
    pub stores: Vec<Vec<Store>>,
    pub failure: Option<Failure<T::Symptom>>,
}

impl<T: Task> Run<T> {
    pub fn pin(&self, tick: usize, pin: Pin) -> u64 {
        self.nets[tick][pin.net].unwrap_or(0) & mask(pin.width)
    }
}

/// What a judgement rested on, which is where a trace starts.
pub struct Observed {
    pub parts: Vec<usize>,
    /// Whether the subject's probes count too.
    pub has_probes: bool,
    pub nets: Vec<usize>,
    /// A RAM whose every store is judged, so that it cannot hide an earlier fault.
    pub judged_ram: Option<usize>,
}

/// Why a circuit can be neither passed nor blamed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unjudged {
    /// It cannot be run, for another reason than a circular dependency.
    Circuit(Error),
    /// It has no clear main memory.
    Memory(UnclearProgram),
    /// It has no clear program counter.
    Fetch,
    /// No program could show a result.
    NoOutput,
    /// It does not do an instruction in each tick, and the order of its effects settles nothing.
    Timing,
    /// It fails, but perhaps only for want of this RAM's data, which the save lacks.
    Table(Box<ComponentPlace>),
    /// It has nothing in common with a Symphony.
    NotSymphony,
}

/// The addresses whose bytes a store changes.
pub fn changes(store: &Store) -> impl Iterator<Item = usize> {
    let bytes = (store.address..).zip(store.old_bytes().iter().zip(store.new_bytes()));
    bytes.filter(|(_, (old, new))| old != new).map(|(address, _)| address)
}
