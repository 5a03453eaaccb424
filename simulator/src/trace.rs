//! `--trace`: a line for each instruction executed.

use std::fmt::Write;

use symphony_files::printable;
use symphony_language::Program;
use symphony_machine::Register;
use symphony_session::{Event, Limit, Session};

/// Runs at most one instruction, and adds its line to `text`: the cycle, the address, the
/// instruction, what it wrote and its source line.
pub fn step(session: &mut Session, limit: Limit, text: &mut String) -> Event {
    // The steps of the script that are due come first, since one may be a reset.
    let cycle = session.cycles();
    match session.run(limit.or_cycles(cycle)) {
        Event::Limit => {}
        event => return event,
    }
    let before = session.machine();
    let (address, instruction) = (before.memory().wrap(before.pc()), before.next_instruction());
    let assembly = session.disassemble(address);
    let event = session.run(limit.or_cycles(cycle + 1));
    if session.cycles() == cycle {
        return event;
    }
    let (program, after) = (session.program(), session.machine());
    let operation = instruction.operation(&after.config().extra_ops);
    let target = instruction.d();
    let is_written = operation.has_result() && after.has_registers();
    let result = match is_written && target != Register::ZR && event != Event::Reset {
        true => format!("{} = {:#x}", target.name(), after.register(target)),
        false => String::new(),
    };
    let source = source(program, address);
    let line = format!("{cycle:>8}  {address:06x}  {assembly:<26} {result:<18} {source}");
    let _ = writeln!(text, "{}", line.trim_end());
    event
}

fn source(program: &Program, address: u32) -> String {
    let (Some(place), Some(name)) = (program.place(address), program.describe(address)) else {
        return String::new();
    };
    printable(&format!("{name}: {}", program.line_text(place.line).trim().replace('\t', " ")))
}
