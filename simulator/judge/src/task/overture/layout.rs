//! Finds the components of an Overture that its levels look at.

use symphony_circuit::{CpuParts, Netlist, Op, Origin};
use symphony_machine::overture::REGISTERS;

use super::program::{LAST_STAGE, PROGRAM_STAGE, Spec};
use crate::campaign::{LEVELS, LevelKind};

/// What a circuit lacks, or has more than one of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unmatched {
    Register(u8),
    /// Registers of 8 bits.
    Bytes,
    Count,
    Program,
    Instruction,
}

#[derive(Clone)]
pub struct Layout {
    /// The registers from r0 on, and then the counter if the stage has one.
    pub memories: Vec<Origin>,
    /// The RAM of the program. Without one, the instructions come from a level input.
    pub program: Option<usize>,
}

impl Layout {
    pub fn new(netlist: &Netlist, stage: u8) -> Result<Layout, Unmatched> {
        let level = LEVELS.iter().find(|it| it.kind == LevelKind::OvertureStage(LAST_STAGE));
        let locked = level.expect("it is in the table").locked();
        // By the id of the level's component, by its label, or by a label that means the same.
        let find = |labels: &[&str], fits: &dyn Fn(Op) -> bool| {
            let plain = |label: &str| label.replace([' ', '_'], "").to_lowercase();
            let id = locked.iter().find(|it| it.label == labels[0]).map(|it| it.id);
            let parts = netlist.parts().iter().filter(|part| fits(part.op)).map(|it| it.origin);
            let by_id = only(parts.clone().filter(|&it| Some(netlist.component(it).id) == id));
            by_id.or_else(|| {
                labels.iter().find_map(|&label| {
                    let is_named = |it| plain(&netlist.component(it).label) == plain(label);
                    let is_in_named =
                        |&it: &Origin| is_named(it) || netlist.enclosing(it).any(is_named);
                    only(parts.clone().filter(is_in_named))
                })
            })
        };
        let register = |number| {
            let labels = ["Reg ", "r", "Register "].map(|name| format!("{name}{number}"));
            find(&labels.each_ref().map(String::as_str), &Op::is_memory)
                .ok_or(Unmatched::Register(number))
        };
        let mut memories = (0..REGISTERS).map(register).collect::<Result<Vec<_>, _>>()?;
        let mut registers = netlist.parts().iter().filter(|it| memories.contains(&it.origin));
        if registers.all(|it| it.width > 8) {
            return Err(Unmatched::Bytes);
        }
        if stage < PROGRAM_STAGE {
            only(netlist.level_inputs().iter()).ok_or(Unmatched::Instruction)?;
            return Ok(Layout { memories, program: None });
        }
        let counters = netlist.parts().iter().filter(|it| matches!(it.op, Op::Counter(_)));
        let count = find(&["Count", "Counter", "PC"], &Op::is_memory);
        memories.push(count.or(only(counters.map(|it| it.origin))).ok_or(Unmatched::Count)?);

        let named = find(&["Program"], &|op| op == Op::Inert);
        let mut rams = netlist.rams().iter();
        let program = rams.position(|ram| Some(netlist.parts()[ram.part].origin) == named);
        let program = program.or(only(0..netlist.rams().len()));
        let program = program.or_else(|| Some(CpuParts::find(netlist).ok()?.program));
        Ok(Layout { memories, program: Some(program.ok_or(Unmatched::Program)?) })
    }

    /// Whether a circuit remembers more than an Overture, as one with a pipeline does.
    pub fn has_more_state(&self, netlist: &Netlist, spec: &Spec) -> bool {
        let remembers = |op: Op| op.is_memory() || matches!(op, Op::DelayedLoad { .. });
        let memories = netlist.parts().iter().filter(|it| remembers(it.op)).count();
        memories > self.memories.len() + usize::from(spec.encodings.registers() - REGISTERS)
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
