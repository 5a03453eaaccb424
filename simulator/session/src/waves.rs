//! Waveforms of a run, as a Value Change Dump for GTKWave or Surfer.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, Write};

use symphony_machine::{Machine, Register};
use vcd::{TimescaleUnit, Writer};

use crate::circuit::{self, Probe, Signal};

/// The program counter, the registers and a circuit's labelled components, cycle by cycle. The
/// file's unit of time is one cycle.
pub struct Waves {
    file: Vec<u8>,
    registers: Vec<Register>,
    probe: Probe,
    /// For the program counter, each register and each signal.
    traces: Vec<Trace>,
    last_cycle: Option<u64>,
    is_full: bool,
}

struct Trace {
    /// Its code in the file, and the end of the line.
    code: String,
    is_bit: bool,
    /// `None` before the first sample, and `Some(None)` for Z.
    last: Option<Option<u64>>,
}

impl Waves {
    /// Once the file is this large, later cycles are left out.
    pub const MAX_BYTES: usize = 256 << 20;

    /// A file with the names of all that `machine` shows, and no samples yet.
    pub fn new(machine: &Machine) -> Waves {
        let (mut file, signals) = (Vec::new(), circuit::signals(machine));
        let register_file = machine.register_file();
        let registers = register_file.writable().filter(|_| machine.has_registers());
        let (names, registers): (Vec<&str>, _) = registers.unzip();
        let traces = declare(&mut file, &names, &signals).expect("a vector takes every write");
        let probe = Probe::new(machine, &signals);
        Waves { file, registers, probe, traces, last_cycle: None, is_full: false }
    }

    /// Adds what `machine` shows at the start of `cycle`, unless that has been added.
    pub fn sample(&mut self, machine: &Machine, cycle: u64) {
        if self.last_cycle.is_none_or(|last| last < cycle) && !self.is_full {
            self.last_cycle = Some(cycle);
            self.write_changes(machine, cycle);
            self.is_full = self.file.len() >= Self::MAX_BYTES;
        }
    }

    /// The last cycle in the file, if it has no room for more.
    pub fn cut_at(&self) -> Option<u64> {
        self.last_cycle.filter(|_| self.is_full)
    }

    /// The file.
    pub fn finish(mut self) -> Vec<u8> {
        let end = self.last_cycle.map_or(0, |last| last + 1);
        timestamp(&mut self.file, end);
        self.file
    }

    fn write_changes(&mut self, machine: &Machine, cycle: u64) {
        let registers = self.registers.iter().map(|&register| machine.register(register));
        let own = [machine.pc()].into_iter().chain(registers).map(|it| Some(it.into()));
        let mut stamp = Some(cycle);
        for (trace, value) in self.traces.iter_mut().zip(own.chain(self.probe.values(machine))) {
            if trace.last.replace(value) != Some(value) {
                stamp.take().into_iter().for_each(|cycle| timestamp(&mut self.file, cycle));
                trace.write(&mut self.file, value);
            }
        }
    }
}

impl Trace {
    /// The library formats each bit by itself, which takes ten times as long as all else in a cycle.
    fn write(&self, file: &mut Vec<u8>, value: Option<u64>) {
        if !self.is_bit {
            file.push(b'b');
        }
        match value {
            // A reader fills in the leading bits.
            Some(value) => {
                let skipped = value.leading_zeros().min(63) as usize;
                file.extend_from_slice(&value.to_be_bytes().map(digits).as_flattened()[skipped..]);
            }
            None => file.push(b'z'),
        }
        if !self.is_bit {
            file.push(b' ');
        }
        file.extend_from_slice(self.code.as_bytes());
    }
}

/// A byte in binary. The product has a copy of it every 9 bits, and so one of its bits at the top of
/// each byte.
fn digits(byte: u8) -> [u8; 8] {
    let tops = u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7;
    (tops & u64::from_le_bytes([1; 8]) | u64::from_le_bytes([b'0'; 8])).to_le_bytes()
}

fn timestamp(file: &mut Vec<u8>, cycle: u64) {
    writeln!(file, "#{cycle}").expect("a vector takes every write");
}

/// Writes the file's head, and gives the traces in it.
fn declare(file: &mut Vec<u8>, registers: &[&str], signals: &[Signal]) -> io::Result<Vec<Trace>> {
    let (file, mut traces) = (&mut Writer::new(file), Vec::new());
    let mut add = |file: &mut Writer<_>, name: &str, width: u8| {
        let code = format!("{}\n", file.add_wire(width.into(), name)?);
        traces.push(Trace { code, is_bit: width == 1, last: None });
        io::Result::Ok(())
    };
    file.timescale(1, TimescaleUnit::US)?;
    file.add_module("cpu")?;
    add(file, "pc", 32)?;
    registers.iter().try_for_each(|name| add(file, name, 32))?;
    file.upscope()?;
    let paths = || signals.iter().map(|signal| &signal.path[..]);
    let wires = identifiers(paths());
    let modules = identifiers(paths().flat_map(enclosing));
    let mut open = Vec::new();
    for signal in signals {
        let inner = enclosing(&signal.path).map(|scope| modules[scope].as_str());
        let scopes: Vec<&str> = ["circuit"].into_iter().chain(inner).collect();
        let shared = open.iter().zip(&scopes).take_while(|(a, b)| a == b).count();
        (shared..open.len()).try_for_each(|_| file.upscope())?;
        scopes[shared..].iter().try_for_each(|name| file.add_module(name))?;
        add(file, &wires[&signal.path[..]], signal.width)?;
        open = scopes;
    }
    open.iter().try_for_each(|_| file.upscope())?;
    file.enddefinitions()?;
    Ok(traces)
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
