//! The places where a circuit keeps values, for a CPU whose registers are not known by name.

use symphony_circuit::{Netlist, Op, Origin, Part};
use symphony_files::printable;
use symphony_machine::Machine;

use super::{Slot, Wiring};

/// A RAM of more bytes is no register file.
const LARGEST_RAM: usize = 1024;
/// A Delay Line of fewer bits is no register.
const NARROWEST_DELAY: u8 = 8;

/// A component that remembers a number, or one word of a small RAM.
#[derive(Clone, Debug)]
pub struct Storage {
    /// Safe to print.
    pub name: String,
    home: Home,
}

#[derive(Clone, Copy, Debug)]
enum Home {
    /// One of the core's words.
    Word(usize),
    /// `memory` counts as the core does.
    Ram { memory: usize, address: u32, bytes: usize, is_little_endian: bool },
}

impl Storage {
    /// All that a circuit has, but for its program counter. A machine that is no circuit has none.
    pub fn all(machine: &Machine) -> Vec<Storage> {
        let Some(wiring) = super::wiring(machine) else { return Vec::new() };
        components(wiring).chain(ram_words(wiring)).collect()
    }

    /// What it holds now.
    pub fn value(&self, machine: &Machine) -> u64 {
        match self.home {
            Home::Word(word) => machine.core().words[word],
            Home::Ram { memory, address, bytes, is_little_endian } => {
                let memory = machine.core().memory_numbered(memory).expect("it has a slot");
                let mut bytes = memory.read(address, bytes);
                if is_little_endian {
                    bytes.reverse();
                }
                bytes.into_iter().fold(0, |value, byte| value << 8 | u64::from(byte))
            }
        }
    }
}

fn components(wiring: &Wiring) -> impl Iterator<Item = Storage> {
    let netlist = &wiring.netlist;
    let fetch_inputs = wiring.fetch_port().map_or(&[][..], |port| &netlist.parts()[port].inputs);
    let is_program_counter = move |part: &Part| {
        part.outputs.iter().any(|output| fetch_inputs.iter().any(|input| input.net == output.net))
    };
    netlist.parts().iter().filter(move |part| !is_program_counter(part)).filter_map(|part| {
        let word = match part.op {
            Op::Register(word) | Op::Counter(word) => word,
            Op::Delay(word) if part.width >= NARROWEST_DELAY => word,
            _ => return None,
        };
        Some(Storage { name: name(netlist, part.origin), home: Home::Word(word as usize) })
    })
}

/// A word is as wide as the RAM's widest port.
fn ram_words(wiring: &Wiring) -> Vec<Storage> {
    let (netlist, mut words) = (&wiring.netlist, Vec::new());
    for (ram, slot) in netlist.rams().iter().zip(wiring.slots()) {
        let (Slot::Memory(memory @ 1..), ..=LARGEST_RAM) = (slot, ram.size) else { continue };
        let widths = ram.ports.iter().map(|&port| usize::from(netlist.parts()[port].width));
        let bytes = widths.max().unwrap_or(1).div_ceil(8);
        let (name, is_little_endian) =
            (name(netlist, netlist.parts()[ram.part].origin), ram.little_endian);
        words.extend((0..ram.size as u32).step_by(bytes).map(|address| Storage {
            name: format!("{name}[{address}]"),
            home: Home::Ram { memory, address, bytes, is_little_endian },
        }));
    }
    words
}

/// The custom components that it lies in and then itself, each by its label or else by its place.
fn name(netlist: &Netlist, origin: Origin) -> String {
    let name = |origin| {
        let component = netlist.place(origin);
        match component.label.trim() {
            "" => format!("{} at {}", component.kind, component.position),
            label => printable(label),
        }
    };
    let mut path: Vec<_> =
        [origin].into_iter().chain(netlist.enclosing(origin)).map(name).collect();
    path.reverse();
    path.join("/")
}
