//! `--trace`: a line for each instruction executed.

use std::fmt::Write;

use symphony_files::printable;
use symphony_language::Program;
use symphony_machine::overture::{self, Place};
use symphony_machine::{Machine, Register};
use symphony_session::circuit::{self, Storage};
use symphony_session::{Event, Limit, Session};

/// Traces a session, and knows how to tell what its CPU's instructions write.
pub enum Tracer {
    /// A Symphony whose registers are known by name.
    Symphony,
    /// The ideal Overture.
    Overture(Box<overture::Encodings>),
    /// Any other circuit, of which it shows all that changes.
    Circuit(Vec<Storage>),
}

impl Tracer {
    pub fn new(session: &Session) -> Tracer {
        let machine = session.machine();
        if machine.knows_instructions() && machine.has_registers() {
            return Tracer::Symphony;
        }
        match (circuit::wiring(machine), session.program().isa().as_overture()) {
            (None, Ok(encodings)) => Tracer::Overture(encodings.into()),
            _ => Tracer::Circuit(Storage::all(machine)),
        }
    }

    /// Runs at most one instruction, and adds its line to `text`: the cycle, the address, the
    /// instruction, what it wrote and its source line.
    pub fn step(&self, session: &mut Session, limit: Limit, text: &mut String) -> Event {
        // The steps of the script that are due come first, since one may be a reset.
        let cycle = session.cycles();
        match session.run(limit.or_cycles(cycle)) {
            Event::Limit => {}
            event => return event,
        }
        let before = session.machine();
        let (address, target) = (before.memory().wrap(before.pc()), self.target(before));
        let old: Vec<_> = self.storage().iter().map(|it| it.value(before)).collect();
        let assembly = session.disassemble(address);
        let event = session.run(limit.or_cycles(cycle + 1));
        if session.cycles() == cycle {
            return event;
        }
        let after = session.machine();
        let written = target.map(|it| (after.register_file().name(it), after.register(it).into()));
        let changed = self.storage().iter().zip(old).filter(|(it, old)| it.value(after) != *old);
        let results =
            written.into_iter().chain(changed.map(|(it, _)| (&*it.name, it.value(after))));
        let results = results.filter(|_| event != Event::Reset);
        let results: Vec<_> = results.map(|(name, value)| format!("{name} = {value:#x}")).collect();
        let (result, source) = (results.join(", "), source(session.program(), address));
        let line = format!("{cycle:>8}  {address:06x}  {assembly:<26} {result:<18} {source}");
        let _ = writeln!(text, "{}", line.trim_end());
        event
    }

    /// The register that the next instruction writes.
    fn target(&self, machine: &Machine) -> Option<Register> {
        match self {
            Tracer::Symphony => {
                let instruction = machine.next_instruction();
                let has_result = instruction.operation(&machine.config().extra_ops).has_result();
                Some(instruction.d()).filter(|&it| has_result && it != Register::ZR)
            }
            Tracer::Overture(encodings) => {
                let number = match encodings.decode(machine.memory().read(machine.pc(), 1)[0])? {
                    overture::Instruction::Immediate(_) => 0,
                    overture::Instruction::Calculate(_) => 3,
                    overture::Instruction::Move { to: Place::Register(number), .. } => number,
                    _ => return None,
                };
                machine.register_file().find(&format!("r{number}"))
            }
            Tracer::Circuit(_) => None,
        }
    }

    fn storage(&self) -> &[Storage] {
        match self {
            Tracer::Circuit(storage) => storage,
            Tracer::Symphony | Tracer::Overture(_) => &[],
        }
    }
}

fn source(program: &Program, address: u32) -> String {
    let (Some(place), Some(name)) = (program.place(address), program.describe(address)) else {
        return String::new();
    };
    printable(&format!("{name}: {}", program.line_text(place.line).trim().replace('\t', " ")))
}
