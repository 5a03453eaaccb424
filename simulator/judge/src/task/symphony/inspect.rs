//! Finds a CPU's memories and devices, and what is amiss with them, without a run.

use std::cmp::Reverse;

use symphony_circuit::{
    ComponentKind, ComponentPlace, CpuParts, InitialData, Link, Netlist, Op, Origin,
};
use symphony_machine::{Encodings, Operation};

use super::compare::{Layout, RegisterFile};
use super::language::Language;
use super::program::{AddressSpace, FULL_MEMORY, Spec, Timing};
use super::stage::{Scope, Stage};
use crate::task::Unjudged;
use symphony_instructions::Form;

/// What is taken for granted of a persistent memory that cannot be told from other RAMs.
const SMALLEST_RAM: usize = 256;

/// Something amiss that needs no run. The last two are no mistakes.
pub enum Defect {
    /// This form and its like cannot work, and are left out of the checks.
    NoDevice(Form),
    /// There is no persistent memory, and one of these ports of main memory seems meant for it.
    SharedMemory(Vec<Origin>),
    /// A memory has fewer than `least_bytes`.
    TooSmall { memory: Memory, ram: Origin },
    /// `link` is what it should have, if one can reach main memory.
    UnlinkedScreen { screen: Origin, link: Option<Link> },
    /// A memory has enough for the level, but not for every program.
    SmallerThanCampaign { memory: Memory, ram: Origin, bytes: usize },
    /// No program can tell.
    LittleEndianRegisters(Origin),
}

#[derive(Clone, Copy)]
pub enum Memory {
    Main,
    Persistent,
}

impl Memory {
    /// What an immediate can reach of the one, and what the level's check uses of the other.
    pub fn least_bytes(self) -> usize {
        if matches!(self, Memory::Main) { 1 << 16 } else { 1000 }
    }
}

pub struct Inspection<'a> {
    netlist: &'a Netlist,
    pub layout: Layout,
    pub spec: Spec,
    pub defects: Vec<Defect>,
}

impl<'a> Inspection<'a> {
    pub fn new(
        netlist: &'a Netlist,
        encodings: &Encodings,
        scope: &Scope,
    ) -> Result<Self, Unjudged> {
        let cpu_parts = CpuParts::find(netlist).map_err(Unjudged::Memory)?;
        let CpuParts { program: main, registers, persistent, .. } = cpu_parts;
        let fetch = netlist.parts()[cpu_parts.fetch.ok_or(Unjudged::Fetch)?].origin;
        let layout =
            Layout { fetch, main, registers, persistent, screens: Vec::new(), register_file: None };
        let spec = Spec {
            language: Language::new(encodings, scope),
            main: AddressSpace::new(FULL_MEMORY as usize),
            persistent: AddressSpace::part_of_unknown(SMALLEST_RAM),
            timing: Timing::InStep,
            has_whole_counter: false,
        };
        let mut it = Inspection { netlist, layout, spec, defects: Vec::new() };
        it.devices();
        let language = &it.spec.language;
        let shows_results = language.has(Form::OUT) || language.has(Form::STORE_32.immediate());
        if scope.is_in_step() || !shows_results {
            it.layout.register_file = register_file(netlist, encodings);
        }
        if language.forms.is_empty() || !shows_results && it.layout.register_file.is_none() {
            return Err(Unjudged::NoOutput);
        }
        if let Some(ram) = persistent.filter(|_| language.has(Form::PSTORE)) {
            it.spec.persistent = it.memory(Memory::Persistent, ram);
        }
        it.spec.main = it.memory(Memory::Main, main);
        // That level's check never looks at the screen.
        if scope.stage != Some(Stage::BUDGET) {
            it.screens();
        }
        if let Some(ram) = registers.filter(|&ram| netlist.rams()[ram].little_endian) {
            it.defects.push(Defect::LittleEndianRegisters(ram_origin(netlist, ram)));
        }
        Ok(it)
    }

    fn devices(&mut self) {
        use Operation::*;
        let has = |kind| self.netlist.parts().iter().any(|part| part.kind == kind);
        let known_rams = 1 + usize::from(self.layout.registers.is_some());
        for (is_there, operations) in [
            (has(ComponentKind::SWITCHED_INPUT), &[In][..]),
            (has(ComponentKind::SWITCHED_OUTPUT), &[Out]),
            (has(ComponentKind::KEYBOARD), &[Keyboard]),
            (has(ComponentKind::SCREEN), &[Screen]),
            (has(ComponentKind::TIME), &[Time0, Time1]),
            (self.netlist.rams().len() > known_rams, &[PersistentLoad, PersistentStore]),
        ] {
            let forms = &mut self.spec.language.forms;
            let needs = |form: &Form| !is_there && operations.contains(&form.operation());
            let defect = |form: Form| match twin_stores(self.netlist, self.layout.main) {
                ports if operations[0] == PersistentLoad && !ports.is_empty() => {
                    Defect::SharedMemory(ports)
                }
                _ => Defect::NoDevice(form),
            };
            self.defects.extend(forms.iter().copied().find(needs).map(defect));
            forms.retain(|form| !needs(form));
        }
    }

    fn memory(&mut self, memory: Memory, ram: usize) -> AddressSpace {
        let (bytes, ram) = (self.netlist.rams()[ram].size, ram_origin(self.netlist, ram));
        if bytes < memory.least_bytes() {
            self.defects.push(Defect::TooSmall { memory, ram });
            return AddressSpace::new(FULL_MEMORY as usize);
        }
        if bytes < FULL_MEMORY as usize {
            self.defects.push(Defect::SmallerThanCampaign { memory, ram, bytes });
        }
        AddressSpace::new(bytes)
    }

    /// Those that show main memory are judged. If none does, the first that is wired should.
    fn screens(&mut self) {
        let (netlist, screens, main) = (self.netlist, self.netlist.screens(), self.layout.main);
        if !self.spec.language.forms.iter().any(|form| form.operation() == Operation::Screen) {
            return;
        }
        let part = |screen: usize| &netlist.parts()[screens[screen].part];
        let is_wired =
            |&screen: &usize| !netlist.nets()[part(screen).inputs[0].net].drivers.is_empty();
        let mut judged: Vec<usize> = (0..screens.len()).filter(is_wired).collect();
        if judged.is_empty() {
            judged.extend(0..screens.len());
        }
        if judged.iter().any(|&screen| screens[screen].ram == Some(main)) {
            judged.retain(|&screen| screens[screen].ram == Some(main));
        } else if let Some(&screen) = judged.first() {
            let (screen, ram) = (part(screen).origin, ram_origin(netlist, main));
            let id = |origin: Origin| netlist.component(origin).id;
            let mut holders = [ram].into_iter().chain(netlist.enclosing(ram));
            let beside = holders.find(|it| it.instance == screen.instance);
            let inner = |holder| if holder == ram { 0 } else { id(ram) };
            let link =
                beside.map(|it| Link { target: id(it), inner: inner(it), ..Link::default() });
            self.defects.push(Defect::UnlinkedScreen { screen, link });
        }
        self.layout.screens = judged;
    }
}

pub fn ram_origin(netlist: &Netlist, ram: usize) -> Origin {
    netlist.parts()[netlist.rams()[ram].part].origin
}

/// The RAM that the levels look into, if the circuit has it.
pub fn register_file(netlist: &Netlist, encodings: &Encodings) -> Option<RegisterFile> {
    let ram = CpuParts::find(netlist).ok()?.registers?;
    let label = netlist.component(ram_origin(netlist, ram)).label.trim();
    let file = RegisterFile { ram, codes: encodings.registers() };
    label.eq_ignore_ascii_case("Register File").then_some(file)
}

pub fn is_level_fetch(netlist: &Netlist, port: Origin) -> bool {
    netlist.component(port).label.trim().eq_ignore_ascii_case("Instruction")
}

/// If the fetch port belongs to no RAM, nothing can be checked. Gives it and the loose ports beside it.
pub fn unstacked_ports(netlist: &Netlist) -> Option<Vec<ComponentPlace>> {
    let loose = netlist.parts().iter().filter(|part| part.kind.is_port() && part.op == Op::Inert);
    let is_read = |net: usize| !netlist.readers(net).is_empty();
    let fetch = loose.clone().find(|part| {
        is_level_fetch(netlist, part.origin) && part.outputs.iter().any(|it| is_read(it.net))
    })?;
    let beside = loose.filter(|part| part.origin.instance == fetch.origin.instance);
    let mut places: Vec<_> = beside.map(|part| netlist.place(part.origin)).collect();
    // A stack is built from below, so its lowest loose port is where it breaks.
    places.sort_by_key(|place| Reverse(place.position.y));
    Some(places)
}

/// The RAMs that start with data of the player's own, and that matter: microcode, perhaps.
pub fn tables(netlist: &Netlist, layout: &Layout) -> impl Iterator<Item = usize> {
    other_rams(netlist, layout).filter(|&ram| {
        !matches!(netlist.rams()[ram].initial_data, InitialData::Zeros | InitialData::Persistent)
    })
}

/// Whether it writes to a RAM of unknown purpose, which may hold stores back from main memory.
pub fn may_have_cache(netlist: &Netlist, layout: &Layout) -> bool {
    let mut ports = other_rams(netlist, layout).flat_map(|ram| &netlist.rams()[ram].ports);
    ports.any(|&port| matches!(netlist.parts()[port].op, Op::Store(_)))
}

/// The RAMs that a Symphony does not need, but whose loads matter.
fn other_rams(netlist: &Netlist, layout: &Layout) -> impl Iterator<Item = usize> {
    let matters = netlist.parts_that_matter();
    let known = [Some(layout.main), layout.registers, layout.persistent];
    (0..netlist.rams().len()).filter(move |&ram| {
        let is_read = |&port: &usize| matters[port] && netlist.parts()[port].op.is_load();
        !known.contains(&Some(ram)) && netlist.rams()[ram].ports.iter().any(is_read)
    })
}

/// A RAM's wired store ports for words, if it has more of those than of any narrower kind.
pub fn twin_stores(netlist: &Netlist, ram: usize) -> Vec<Origin> {
    let of_width = |width: u8| {
        let ports = netlist.rams()[ram].ports.iter().map(|&port| &netlist.parts()[port]);
        let wired = ports
            .filter(|it| it.inputs.iter().all(|pin| !netlist.nets()[pin.net].drivers.is_empty()));
        Vec::from_iter(wired.filter(|it| !it.op.is_load() && it.width == width).map(|it| it.origin))
    };
    let (words, others) = (of_width(32), of_width(8).len().max(of_width(16).len()));
    if others > 0 && words.len() > others { words } else { Vec::new() }
}
