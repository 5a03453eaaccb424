//! Finds a CPU's memories and its program counter, by the level's labels or else by their shape.

use crate::{InitialData, Netlist, Op, Pin};

/// A component that the game's levels hand out.
#[derive(Clone, Copy)]
pub(crate) struct LevelComponent {
    pub label: &'static str,
    pub id: i64,
}

pub(crate) const MAIN_MEMORY: LevelComponent =
    LevelComponent { label: "Main Memory", id: 8272137354285170169 };
pub(crate) const INSTRUCTION: LevelComponent =
    LevelComponent { label: "Instruction", id: 6951584130599049155 };
pub(crate) const REGISTER_FILE: LevelComponent =
    LevelComponent { label: "Register File", id: 2711086732312417723 };
pub(crate) const PERSISTENT: LevelComponent =
    LevelComponent { label: "Persistent Memory", id: 5281115256352676631 };

/// Where a CPU keeps its program and its registers. RAMs go by their index in the netlist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuParts {
    /// The RAM that holds the program: a Symphony's main memory.
    pub program: usize,
    /// The part that fetches instructions from it, if one port stands out.
    pub fetch: Option<usize>,
    /// The RAM that holds the registers, if there is one. The level's has register n at address 4n,
    /// but one that is found by its shape need not.
    pub registers: Option<usize>,
    /// The RAM that keeps its contents between runs: the level's, or the one in persistent mode.
    pub persistent: Option<usize>,
}

/// No one RAM stands out as the one that holds the program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct UnclearProgram {
    /// The RAMs that might hold it; none if nothing is loaded from any.
    pub candidates: Vec<usize>,
    message: String,
}

impl CpuParts {
    /// Finds the parts. Each criterion in turn narrows the RAMs down, unless no RAM has it.
    pub fn find(netlist: &Netlist) -> Result<CpuParts, UnclearProgram> {
        let fan_in = FanIn::new(netlist);
        let rams = netlist.rams();
        let loaded = (0..rams.len()).filter(|&ram| fan_in.loads(ram).next().is_some());
        let candidates = narrow(
            loaded,
            &[
                &|ram| fan_in.loads(ram).any(|port| fan_in.is(port, INSTRUCTION)),
                &|ram| rams[ram].initial_data == InitialData::Assembler,
                &|ram| fan_in.loads(ram).any(|port| fan_in.follows_state(port)),
                &|ram| fan_in.is(rams[ram].part, MAIN_MEMORY),
                &|ram| {
                    !matches!(rams[ram].initial_data, InitialData::Zeros | InitialData::Persistent)
                },
            ],
        );
        if let [program] = candidates[..] {
            return Ok(fan_in.cpu_parts(program));
        }
        let place =
            |&ram: &usize| netlist.place(netlist.parts()[rams[ram].part].origin).to_string();
        let places: Vec<String> = candidates.iter().map(place).collect();
        let message = match places.is_empty() {
            true => "no RAM can hold a program: none has a load port that is wired".to_owned(),
            false => {
                format!("it is unclear which RAM holds the program:\n  {}", places.join("\n  "))
            }
        };
        Err(UnclearProgram { candidates, message })
    }

    /// Finds the other parts, given the RAM that holds the program.
    pub fn with_program(netlist: &Netlist, program: usize) -> CpuParts {
        FanIn::new(netlist).cpu_parts(program)
    }

    /// The fetch port's address pin.
    pub fn program_counter(&self, netlist: &Netlist) -> Option<Pin> {
        Some(netlist.parts()[self.fetch?].inputs[1])
    }
}

type Criterion<'a> = &'a dyn Fn(usize) -> bool;

fn narrow(candidates: impl Iterator<Item = usize>, criteria: &[Criterion]) -> Vec<usize> {
    let mut candidates: Vec<usize> = candidates.collect();
    for criterion in criteria {
        if candidates.iter().any(|&candidate| criterion(candidate)) {
            candidates.retain(|&candidate| criterion(candidate));
        }
    }
    candidates
}

fn only(candidates: Vec<usize>) -> Option<usize> {
    candidates.first().copied().filter(|_| candidates.len() == 1)
}

/// What a net's value comes from within one tick.
#[derive(Clone, Copy, Default)]
struct Source {
    state: bool,
    load: bool,
    /// The most parts on the way.
    depth: usize,
}

impl Source {
    fn and(self, other: Source) -> Source {
        let depth = self.depth.max(other.depth);
        Source { state: self.state || other.state, load: self.load || other.load, depth }
    }
}

struct FanIn<'a> {
    netlist: &'a Netlist,
    sources: Vec<Source>,
}

impl<'a> FanIn<'a> {
    fn new(netlist: &'a Netlist) -> Self {
        let mut sources = vec![Source::default(); netlist.nets().len()];
        for part in netlist.parts() {
            let mut source = Source::default();
            if part.op.is_memory() {
                source.state = true;
            } else {
                source = part.inputs.iter().fold(source, |all, pin| all.and(sources[pin.net]));
                source.load |= part.op.is_load();
                source.depth += usize::from(part.op != Op::Buffer);
            }
            part.outputs.iter().for_each(|pin| sources[pin.net] = sources[pin.net].and(source));
        }
        FanIn { netlist, sources }
    }

    fn is(&self, part: usize, stock: LevelComponent) -> bool {
        let component = self.netlist.component(self.netlist.parts()[part].origin);
        component.id == stock.id || component.label.trim().eq_ignore_ascii_case(stock.label)
    }

    /// A RAM's load ports that something reads, and the level's own in any case.
    fn loads(&self, ram: usize) -> impl Iterator<Item = usize> {
        self.netlist.rams()[ram].ports.iter().copied().filter(|&port| {
            let part = &self.netlist.parts()[port];
            let is_read = |pin: &Pin| !self.netlist.readers(pin.net).is_empty();
            part.op.is_load() && (part.outputs.iter().any(is_read) || self.is(port, INSTRUCTION))
        })
    }

    fn stores(&self, ram: usize) -> usize {
        let ports = self.netlist.rams()[ram].ports.iter();
        ports.filter(|&&port| !self.netlist.parts()[port].op.is_load()).count()
    }

    fn source(&self, port: usize, input: usize) -> Source {
        self.sources[self.netlist.parts()[port].inputs[input].net]
    }

    /// Whether a port's address comes from registers alone, as a program counter does.
    fn follows_state(&self, port: usize) -> bool {
        self.source(port, 1).state && !self.source(port, 1).load
    }

    fn fetch(&self, program: usize) -> Option<usize> {
        let mut ports = narrow(
            self.loads(program),
            &[&|port| self.is(port, INSTRUCTION), &|port| self.follows_state(port), &|port| {
                !self.source(port, 0).state && !self.source(port, 0).load
            }],
        );
        // Of ports that fetch an instruction's bytes together, the first has no adder before it.
        let least = ports.iter().map(|&port| self.source(port, 1).depth).min();
        ports.retain(|&port| Some(self.source(port, 1).depth) == least);
        only(ports)
    }

    fn cpu_parts(&self, program: usize) -> CpuParts {
        let rams = self.netlist.rams();
        let others = || (0..rams.len()).filter(move |&ram| ram != program);
        let stock = |stock| only(others().filter(|&ram| self.is(rams[ram].part, stock)).collect());
        let persists = |ram: usize| rams[ram].initial_data == InitialData::Persistent;
        let width = |port: usize| self.netlist.parts()[port].width;

        let registers = stock(REGISTER_FILE).or_else(|| {
            let is_even =
                |ports: &[usize]| ports.windows(2).all(|two| width(two[0]) == width(two[1]));
            let shaped = others().filter(|&ram| {
                self.loads(ram).count() >= 2 && self.stores(ram) >= 1 && is_even(&rams[ram].ports)
            });
            only(narrow(shaped, &[&|ram| self.loads(ram).count() == 2]))
        });
        // Its shape says nothing: a table or scratch memory has the same ports.
        let persistent = stock(PERSISTENT).or_else(|| {
            only(others().filter(|&ram| persists(ram) && Some(ram) != registers).collect())
        });
        CpuParts { program, fetch: self.fetch(program), registers, persistent }
    }
}
