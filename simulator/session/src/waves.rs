//! Waveforms of a run, as a Value Change Dump for GTKWave or Surfer.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;

use symphony_machine::{Machine, Register};
use vcd::{IdCode, TimescaleUnit, Value, Writer};

use crate::circuit::{self, Signal};

/// The program counter, the registers and a circuit's labelled components, cycle by cycle. The
/// file's unit of time is one cycle.
pub struct Waves {
    file: Writer<Vec<u8>>,
    signals: Vec<Signal>,
    /// For the program counter, each register and each signal.
    traces: Vec<Trace>,
    last_cycle: Option<u64>,
    is_full: bool,
}

struct Trace {
    id: IdCode,
    width: u8,
    /// `None` before the first sample, and `Some(None)` for Z.
    last: Option<Option<u64>>,
}

impl Waves {
    /// Once the file is this large, later cycles are left out.
    pub const MAX_BYTES: usize = 256 << 20;

    /// A file with the names of all that `machine` shows, and no samples yet.
    pub fn new(machine: &Machine) -> Waves {
        let (file, signals) = (Writer::new(Vec::new()), circuit::signals(machine));
        let mut waves =
            Waves { file, signals, traces: Vec::new(), last_cycle: None, is_full: false };
        waves.declare(machine).expect("a vector takes every write");
        waves
    }

    /// Adds what `machine` shows at the start of `cycle`, unless that has been added.
    pub fn sample(&mut self, machine: &Machine, cycle: u64) {
        if self.last_cycle.is_none_or(|last| last < cycle) && !self.is_full {
            self.last_cycle = Some(cycle);
            self.write_changes(machine, cycle).expect("a vector takes every write");
            self.is_full = self.file.writer().len() >= Self::MAX_BYTES;
        }
    }

    /// The last cycle in the file, if it has no room for more.
    pub fn cut_at(&self) -> Option<u64> {
        self.last_cycle.filter(|_| self.is_full)
    }

    /// The file.
    pub fn finish(mut self) -> Vec<u8> {
        let end = self.last_cycle.map_or(0, |last| last + 1);
        self.file.timestamp(end).expect("a vector takes every write");
        std::mem::take(self.file.writer())
    }

    fn declare(&mut self, machine: &Machine) -> io::Result<()> {
        let Waves { file, signals, traces, .. } = self;
        let mut add = |file: &mut Writer<_>, name: &str, width: u8| {
            let id = file.add_wire(width.into(), name)?;
            traces.push(Trace { id, width, last: None });
            io::Result::Ok(())
        };
        file.timescale(1, TimescaleUnit::US)?;
        file.add_module("cpu")?;
        add(file, "pc", 32)?;
        registers(machine).into_iter().try_for_each(|(name, _)| add(file, name, 32))?;
        file.upscope()?;
        let paths = || signals.iter().map(|signal| &signal.path[..]);
        let wires = identifiers(paths());
        let modules = identifiers(paths().flat_map(enclosing));
        let mut open = Vec::new();
        for signal in signals.iter() {
            let inner = enclosing(&signal.path).map(|scope| modules[scope].as_str());
            let scopes: Vec<&str> = ["circuit"].into_iter().chain(inner).collect();
            let shared = open.iter().zip(&scopes).take_while(|(a, b)| a == b).count();
            (shared..open.len()).try_for_each(|_| file.upscope())?;
            scopes[shared..].iter().try_for_each(|name| file.add_module(name))?;
            add(file, &wires[&signal.path[..]], signal.width)?;
            open = scopes;
        }
        open.iter().try_for_each(|_| file.upscope())?;
        file.enddefinitions()
    }

    fn write_changes(&mut self, machine: &Machine, cycle: u64) -> io::Result<()> {
        let own = [machine.pc()]
            .into_iter()
            .chain(registers(machine).into_iter().map(|(_, it)| machine.register(it)));
        let values = own.map(|it| Some(it.into())).chain(circuit::values(machine, &self.signals));
        let mut stamp = Some(cycle);
        for (trace, value) in self.traces.iter_mut().zip(values) {
            if trace.last.replace(value) == Some(value) {
                continue;
            }
            stamp.take().map_or(Ok(()), |cycle| self.file.timestamp(cycle))?;
            let bit = |at| value.map_or(Value::Z, |value| Value::from(value >> at & 1 == 1));
            // A reader fills in the leading bits.
            let length = value.map_or(1, |value| value.checked_ilog2().unwrap_or(0) + 1);
            match trace.width {
                1 => self.file.change_scalar(trace.id, bit(0))?,
                _ => self.file.change_vector(trace.id, (0..length).rev().map(bit))?,
            }
        }
        Ok(())
    }
}

fn registers(machine: &Machine) -> Vec<(&'static str, Register)> {
    machine.register_file().writable().filter(|_| machine.has_registers()).collect()
}

/// The paths of the custom components that a signal lies in, outermost first.
fn enclosing(path: &[String]) -> impl Iterator<Item = &[String]> {
    (1..path.len()).map(|length| &path[..length])
}

/// For each path, an identifier for its last part that nothing beside it has. A name that is an
/// identifier already stays, so beside `a_b`, `a b` becomes `a_b_2`.
fn identifiers<'a>(paths: impl Iterator<Item = &'a [String]>) -> HashMap<&'a [String], String> {
    let mut paths = Vec::from_iter(BTreeSet::from_iter(paths));
    paths.sort_by_cached_key(|path| path.last().is_some_and(|name| identifier(name) != *name));
    let mut taken = HashSet::new();
    let unique = |path: &'a [String]| {
        let (name, scope) = path.split_last()?;
        let plain = identifier(name);
        let mut names = [plain.clone()].into_iter().chain((2u64..).map(|n| format!("{plain}_{n}")));
        Some((path, names.find(|name| taken.insert((scope, name.clone())))?))
    };
    paths.into_iter().filter_map(unique).collect()
}

/// A name as one word that is no keyword of the format and has no range of bits.
fn identifier(name: &str) -> String {
    name.replace(|it: char| it.is_whitespace() || "$[].".contains(it), "_")
}
