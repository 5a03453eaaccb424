//! Says how a program goes wrong.

use symphony_circuit::Netlist;
use symphony_instructions::number;
use symphony_machine::{AluOp, ExtraOp, Operation, Register};

use super::diagnosis::Repair;
use super::diagnosis::{Diagnosis, Line};
use super::explain::{Explain, Explanation};
use super::repairs::Glossary;
use crate::locate::design::Design;
use crate::task::Amendment;
use crate::task::symphony::compare::{Symptom, WrongWrite};
use crate::task::symphony::program::{Effect, LONG, Program, Tick, Timing};
use crate::task::symphony::{Symphony, timing};
use crate::task::{Failure, Run, Setting, Task};

impl Glossary for Symphony {
    fn describe(&self, amendment: &Amendment) -> Repair {
        self.spec.language.describe(amendment)
    }

    fn meaning(&self, design: &Design, schematic: usize, net: usize) -> Option<String> {
        super::meanings::of_net(self, design, schematic, net)
    }
}

impl Explain for Symphony {
    fn explain(&self, run: &Run<Symphony>) -> Explanation {
        let (ticks, (wrong, symptom)) = (&run.case.ticks, symptom(self, run));
        let line = |(index, tick): (usize, &Tick)| Line {
            address: tick.address,
            text: tick.step.instruction.to_string(),
            comment: comment(tick, index == wrong),
            is_wrong: index == wrong,
        };
        let skipped = if ticks.len() > LONG { wrong.saturating_sub(2) } else { 0 };
        let program = ticks.iter().enumerate().skip(skipped).map(line).collect();
        let caption = ticks[wrong].step.instruction.to_string();
        let (tick, rule) = match &run.failure {
            Some(failure) if !self.is_in_step() => (failure.tick, super::timing::broken(self, run)),
            _ => (wrong, super::symphony_rules::broken(self, run, wrong)),
        };
        Explanation { symptom, rule, program, table: None, tick, caption }
    }

    fn glossary(&self) -> &dyn Glossary {
        self
    }
}

impl Diagnosis {
    /// A run that no program could tell from a right one, but that fails the levels' check.
    pub(crate) fn add_lost_level(&mut self, task: &Symphony, run: &Run<Symphony>) {
        let text = format!(
            "Programs run right, but this CPU would lose Symphony's levels, which look into \
             \"Register File\" after every tick. {}",
            symptom(task, run).1
        );
        self.add_remark(text);
    }

    /// A run in which `counter` lacks bits that no address has.
    pub(crate) fn add_narrow_counter(&mut self, task: &Symphony, run: &Run<Symphony>) {
        self.add_remark(format!(
            "The program counter, or its way to `counter`, loses some of its top 8 bits. That \
             shows only after a jump above the top of memory, which no level makes. There, {}",
            symptom(task, run).1
        ));
    }

    /// What else may explain a failure that has no repair.
    pub(crate) fn add_caveats(&mut self, task: &Symphony, netlist: &Netlist, is_spent: bool) {
        if is_spent {
            self.add_spent_search();
        }
        let mut add = |text: &str| self.add_remark(text);
        if task.is_in_step() && timing::has_more_state(netlist, &task.spec) {
            add("If your CPU is pipelined, or takes several ticks for an instruction, this is no \
                 guide: it is compared with one that does an instruction in each tick.");
        }
        if !task.tables.is_empty() {
            add("Your CPU reads a table from a RAM, so the mistake may lie in its data too.");
        }
        if task.is_custom() {
            add("Your spec.isa has encodings of its own, so the mistake may lie there too.");
        }
    }
}

/// The tick of a failing run that is to blame, and what it does.
fn symptom(task: &Symphony, run: &Run<Symphony>) -> (usize, String) {
    let failure = run.failure.as_ref().expect("the run fails");
    match task.layout.wrong_write(run) {
        Some((tick, write)) => (tick, wrong_write(&run.case.ticks[tick], write)),
        None => wrong_effect(&run.subject.netlist, &run.case, failure),
    }
}

fn wrong_register(tick: &Tick, register: Register, found: u32) -> String {
    let (instruction, right) = (tick.step.instruction, tick.registers[register.index()]);
    let (does, should) = if register == Register::ZR {
        (format!("puts {found:#010X} in zr"), "always be 0".to_owned())
    } else if tick.result.is_some() && register == instruction.d() {
        (
            format!("leaves {found:#010X} in {register}{}", operands(tick)),
            format!("be {right:#010X}"),
        )
    } else {
        (format!("changes {register} to {found:#010X}"), format!("stay {right:#010X}"))
    };
    format!("`{instruction}` {does}; {register} should {should}.")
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

fn wrong_write(tick: &Tick, write: WrongWrite) -> String {
    let (operands, d) = (operands(tick), tick.step.instruction.d());
    let (does, should) = match write {
        WrongWrite::Value { found, right } => {
            (format!("gives {found:#010X}{operands}"), format!("give {right:#010X}"))
        }
        WrongWrite::Missing { right } => {
            ("writes no register".into(), format!("put {right:#010X} in {d}"))
        }
        WrongWrite::Stray { found } => {
            (format!("writes {found:#010X} to a register"), "change none".into())
        }
    };
    format!("`{}` {does}; it should {should}.", tick.step.instruction)
}

/// The tick that is to blame, and what it does.
fn wrong_effect(
    netlist: &Netlist,
    program: &Program,
    failure: &Failure<Symptom>,
) -> (usize, String) {
    let tick = &program.ticks[failure.step];
    let stores = |bits: u32, value: u64, address: u64| {
        format!("{} in {bits} bits at address {}", number(value), number(address))
    };
    let setting = |it: Setting| format!("screen setting {} to {}", it.number, number(it.value));
    let should = match (tick.effect, &failure.symptom) {
        (Some(Effect::Output(value)), Symptom::Output(_)) => format!("send {value:#010X}"),
        (Some(Effect::Setting(it)), Symptom::Setting(_)) => format!("set {}", setting(it)),
        (Some(Effect::Store { address, width, value }), Symptom::Store(_)) => {
            format!("store {}", stores(8 * width.bytes(), value.into(), address.into()))
        }
        _ => "not".to_owned(),
    };
    // Which instruction a late CPU was doing is known only from an effect that was due.
    let subject = match program.timing {
        Timing::InOrder if should == "not" => {
            format!("On its way to `{}`, the CPU", tick.step.instruction)
        }
        _ => format!("`{}`", tick.step.instruction),
    };
    let does = match &failure.symptom {
        Symptom::Fetch(found) => return wrong_fetch(program, failure.step, *found),
        &Symptom::Register { register, found } => {
            return (failure.step, wrong_register(tick, register, found));
        }
        Symptom::Short(short) => {
            let drivers = short.drivers.iter().map(|&(driver, value)| {
                let place = netlist.place(netlist.parts()[driver.part].origin);
                format!("{place} drives {}", number(value))
            });
            let drivers = drivers.collect::<Vec<_>>();
            let symptom = format!("{subject} makes a short circuit: {}.", drivers.join(", and "));
            return (failure.step, symptom);
        }
        Symptom::Output(Some(value)) => format!("sends {value:#010X} to the output"),
        Symptom::Output(None) => "sends nothing to the output".to_owned(),
        Symptom::Setting(Some(it)) => format!("sets {}", setting(*it)),
        Symptom::Setting(None) => "leaves the screen alone".to_owned(),
        Symptom::Store(Some(it)) => {
            format!("stores {}", stores(it.width.into(), it.value, it.address as u64))
        }
        Symptom::Store(None) => "stores nothing in main memory".to_owned(),
        Symptom::PersistentStore => "writes to persistent memory".to_owned(),
    };
    (failure.step, format!("{subject} {does}; it should {should}."))
}

fn wrong_fetch(program: &Program, tick: usize, found: u64) -> (usize, String) {
    let (found, right) = (number(found), number(program.ticks[tick].address));
    let Some(before) = tick.checked_sub(1) else {
        return (0, format!("The first instruction is fetched from address {found}, not from 0."));
    };
    let it = &program.ticks[before];
    let instruction = format!("`{}` at address {}", it.step.instruction, number(it.address));
    let operands = if it.result.is_none() { operands(it) } else { String::new() };
    (before, format!("{instruction} goes on at {found}{operands}; it should go on at {right}."))
}
