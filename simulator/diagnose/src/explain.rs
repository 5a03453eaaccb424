//! Puts a failure into words.

use rustc_hash::FxHashMap;
use symphony_circuit::{Error, Netlist, Op, Part};
use symphony_machine::{AluOp, ExtraOp, Operation};

use crate::checks::language::{Language, number, text};
use crate::checks::program::{Effect, Program, Tick};
use crate::checks::reduce::Reducer;
use crate::checks::rig::{Cpu, Failure, Layout, Recording, Symptom, changes};
use crate::checks::timing;
use crate::mend::design::{Design, Spot};
use crate::mend::edit::Edit;
use crate::mend::search::{Lead, Search};
use crate::mend::wording;
use crate::{Finding, Line, Remark, Repair, Suspect};

/// So many Register components with one source are taken for the CPU's registers.
const BANK: usize = 15;

/// A lead's failure at its plainest.
pub struct Case {
    pub cpu: Cpu,
    pub program: Program,
    pub recording: Recording,
    /// The tick in which it goes wrong, which may be before that shows.
    pub tick: usize,
    symptom: String,
}

impl Case {
    pub fn new(search: &mut Search, lead: &Lead) -> Case {
        let (rig, target) = (&mut search.rig, search.target);
        let cpu = lead.design.cpu(&rig.layout).expect("a lead's design has been run");
        let mut program = Reducer { rig, cpu: &cpu, target }.simplify(&lead.witness);
        // Made plain, it may have come to show another mistake.
        let mended = lead.repairs.first().and_then(|it| it.apply(&lead.design).cpu(&rig.layout));
        if mended.is_some_and(|mended| !rig.passes(&mended, &program)) {
            program = lead.witness.clone();
        }
        let recording = rig.record(&cpu, &program);
        let failure = recording.failure.as_ref().expect("a witness fails");
        let (tick, symptom) = wrong_write(&cpu.netlist, &rig.layout, &program, &recording, failure)
            .unwrap_or_else(|| wrong_effect(&cpu.netlist, &program, failure));
        Case { cpu, program, recording, tick, symptom }
    }

    pub fn finding(&self, lead: &Lead, language: &Language) -> Finding {
        let line = |(index, tick): (usize, &Tick)| Line {
            address: tick.address,
            text: text(tick.step.instruction),
            comment: comment(tick, index == self.tick),
            is_wrong: index == self.tick,
        };
        let mut finding = finding(self.symptom.clone(), &lead.design, &lead.repairs, language);
        finding.program = self.program.ticks.iter().enumerate().map(line).collect();
        if !lead.suspects.is_empty() {
            let suspect = |(spot, reason): &(Spot, String)| Suspect {
                place: lead.design.place(*spot),
                reason: reason.clone(),
            };
            finding.suspects = lead.suspects.iter().map(suspect).collect();
        }
        finding
    }
}

/// A finding whose suspects are those that its repairs blame.
pub fn finding(symptom: String, design: &Design, edits: &[Edit], language: &Language) -> Finding {
    let mut finding = Finding { symptom, ..Finding::default() };
    let mut blamed = Vec::new();
    for (rank, edit) in edits.iter().enumerate() {
        let (cause, remedy) = wording::describe(edit, design, language);
        for (end, spot) in edit.blames(design).into_iter().enumerate() {
            blamed.push((
                2 * rank + 3 * end,
                Suspect { place: design.place(spot), reason: cause.clone() },
            ));
        }
        finding.repairs.push(Repair { cause, remedy });
    }
    blamed.sort_by_key(|it| it.0);
    for (_, suspect) in blamed {
        if finding.suspects.iter().all(|known| known.place != suspect.place) {
            finding.suspects.push(suspect);
        }
    }
    finding
}

pub const CIRCLE: &str = "The circuit has a circular dependency, so the game will not run it.";

/// The finding for a circular dependency that no repair removes.
pub fn circle(circle: &Error) -> Finding {
    let suspect = |place| Suspect { place, reason: "it is part of the loop".to_owned() };
    let suspects = circle.places.iter().cloned().map(suspect).collect();
    Finding { symptom: CIRCLE.to_owned(), suspects, ..Finding::default() }
}

/// What else may explain a failure that no repair mends.
pub fn caveats(search: &Search, cpu: &Cpu) -> impl Iterator<Item = Remark> + use<> {
    let caveats = [
        (search.is_spent(), "The search reached its limit before it had tried every repair."),
        (
            timing::has_more_state(&cpu.netlist, search.target),
            "If your CPU is pipelined, or takes several ticks for an instruction, this is no guide: \
             it is compared with one that does an instruction in each tick.",
        ),
        (
            !search.target.language.is_stock(),
            "Your spec.isa has encodings of its own, so the mistake may lie there too.",
        ),
    ];
    caveats.into_iter().filter(|it| it.0).map(|it| Remark { text: it.1.to_owned(), place: None })
}

fn comment(tick: &Tick, is_wrong: bool) -> String {
    let (d, is) = (tick.step.instruction.d(), if is_wrong { "should be" } else { "is" });
    match (tick.result, tick.form().operation()) {
        (Some(value), _) if d.index() != 0 => format!("{d} {is} {}", number(value)),
        (_, Operation::Jump(condition)) if condition.holds(tick.a) => format!("{is} taken"),
        (_, Operation::Jump(_)) => format!("{is} passed over"),
        _ => String::new(),
    }
}

/// Such as " for 0xFFFF + 1".
fn operands(tick: &Tick) -> String {
    let (a, b) = (number(tick.a), number(tick.b));
    match tick.form().operation() {
        Operation::Alu(op) => match op {
            AluOp::Add => format!(" for {a} + {b}"),
            AluOp::Sub => format!(" for {a} - {b}"),
            AluOp::Lsl | AluOp::Lsr | AluOp::Asr => format!(" for {a} shifted by {b}"),
            AluOp::Extra(ExtraOp::Div | ExtraOp::Mod) => format!(" for {a} divided by {b}"),
            _ => format!(" for {a} and {b}"),
        },
        Operation::Load(_) | Operation::PersistentLoad => format!(" from address {b}"),
        Operation::Jump(condition) if condition.mask != 0 => format!(" with {a} in flags"),
        _ => String::new(),
    }
}

/// The Register components that share one source, if there are enough to be the CPU's registers.
fn register_bank(netlist: &Netlist) -> Vec<&Part> {
    let source = |mut net: usize| {
        while let [driver] = netlist.nets()[net].drivers[..]
            && netlist.parts()[driver.part].op == Op::Buffer
        {
            net = netlist.parts()[driver.part].inputs[0].net;
        }
        net
    };
    let mut banks: FxHashMap<usize, Vec<&Part>> = FxHashMap::default();
    for part in netlist.parts().iter().filter(|part| matches!(part.op, Op::Register(_))) {
        banks.entry(source(part.inputs[1].net)).or_default().push(part);
    }
    banks.into_values().find(|bank| bank.len() >= BANK).unwrap_or_default()
}

/// The first tick before the failure in which the registers took a wrong value, if they can be seen.
fn wrong_write(
    netlist: &Netlist,
    layout: &Layout,
    program: &Program,
    recording: &Recording,
    failure: &Failure,
) -> Option<(usize, String)> {
    let bank = register_bank(netlist);
    let is_wide =
        |ram: usize| netlist.rams()[ram].ports.iter().any(|&it| netlist.parts()[it].width >= 32);
    if bank.is_empty() && !layout.registers.is_some_and(is_wide) {
        return None;
    }
    (0..failure.tick).find_map(|index| {
        let tick = &program.ticks[index];
        let stores = recording.stores[index].iter().filter(|it| Some(it.ram) == layout.registers);
        let saves = bank.iter().filter(|part| recording.pin(index, part.inputs[0]) == 1);
        let (found, is_change) = (stores.map(|it| (it.value, changes(it).next().is_some())))
            .chain(saves.map(|it| recording.pin(index, it.inputs[1])).map(|it| (it, it != 0)))
            .next()
            .unzip();
        let (instruction, operands) = (text(tick.step.instruction), operands(tick));
        let d = tick.step.instruction.d();
        let symptom = match (tick.result.filter(|_| d.index() != 0), found) {
            (Some(right), Some(found)) if found != right.into() => {
                format!("gives {found:#010X}{operands}; it should give {right:#010X}")
            }
            (Some(right), None) => {
                format!("writes no register; it should put {right:#010X} in {d}")
            }
            (None, Some(found)) if is_change == Some(true) => {
                format!("writes {found:#010X} to a register; it should change none")
            }
            _ => return None,
        };
        Some((index, format!("`{instruction}` {symptom}.")))
    })
}

fn wrong_effect(netlist: &Netlist, program: &Program, failure: &Failure) -> (usize, String) {
    let tick = &program.ticks[failure.tick];
    let stores = |bits: u32, value: u64, address: u64| {
        format!("{} in {bits} bits at address {}", number(value), number(address))
    };
    let setting = |which: u8, value: u64| format!("screen setting {which} to {}", number(value));
    let should = match (tick.effect, &failure.symptom) {
        (Some(Effect::Output(value)), Symptom::Output(_)) => format!("send {value:#010X}"),
        (Some(Effect::Setting { number, value }), Symptom::Setting(_)) => {
            format!("set {}", setting(number, value))
        }
        (Some(Effect::Store { address, width, value }), Symptom::Store(_)) => {
            format!("store {}", stores(8 * width.bytes(), value.into(), address.into()))
        }
        _ => "not".to_owned(),
    };
    let does = match &failure.symptom {
        Symptom::Fetch(found) => return wrong_fetch(program, failure.tick, *found),
        Symptom::Short(short) => {
            let drivers = short.drivers.iter().map(|&(driver, value)| {
                let place = netlist.place(netlist.parts()[driver.part].origin);
                format!("{place} drives {}", number(value))
            });
            let (drivers, instruction) = (drivers.collect::<Vec<_>>(), text(tick.step.instruction));
            let symptom =
                format!("`{instruction}` makes a short circuit: {}.", drivers.join(", and "));
            return (failure.tick, symptom);
        }
        Symptom::Output(Some(value)) => format!("sends {value:#010X} to the output"),
        Symptom::Output(None) => "sends nothing to the output".to_owned(),
        Symptom::Setting(Some((number, value))) => format!("sets {}", setting(*number, *value)),
        Symptom::Setting(None) => "leaves the screen alone".to_owned(),
        Symptom::Store(Some(it)) => {
            format!("stores {}", stores(it.width.into(), it.value, it.address as u64))
        }
        Symptom::Store(None) => "stores nothing in main memory".to_owned(),
        Symptom::PersistentStore => "writes to persistent memory".to_owned(),
    };
    (failure.tick, format!("`{}` {does}; it should {should}.", text(tick.step.instruction)))
}

fn wrong_fetch(program: &Program, tick: usize, found: u64) -> (usize, String) {
    let (found, right) = (number(found), number(program.ticks[tick].address));
    let Some(before) = tick.checked_sub(1) else {
        return (0, format!("The first instruction is fetched from address {found}, not from 0."));
    };
    let it = &program.ticks[before];
    let instruction = format!("`{}` at address {}", text(it.step.instruction), number(it.address));
    let operands = if it.result.is_none() { operands(it) } else { String::new() };
    (before, format!("{instruction} goes on at {found}{operands}; it should go on at {right}."))
}
