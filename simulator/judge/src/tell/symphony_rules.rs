//! Says which of Symphony's rules a run breaks. Where the self-test states it, the words are its own.

use symphony_instructions::Form;
use symphony_machine::{AluOp, Operation, Register};

use super::rules::{SHORT, of_self_test};
use crate::check::Checker;
use crate::task::Run;
use crate::task::symphony::Symphony;
use crate::task::symphony::compare::{Symptom, WrongWrite};
use crate::task::symphony::program::{Program, Step, Tick};

/// Clear of a short program, and low enough for an immediate whose top bits are wrong.
const SPARE_ADDRESS: u32 = 0x400;

/// `wrong` is the tick that is to blame.
pub fn broken(task: &Symphony, run: &Run<Symphony>, wrong: usize) -> String {
    let is_stock = task.spec.language.encodings.is_stock_layout();
    let hint = |check| of_self_test(check, is_stock).to_owned();
    // That hint lists parts to look at, and ends with the rule.
    let zr = || hint("REGISTERS_ALL").rsplit("; ").take(1).collect();
    let tick = &run.case.ticks[wrong];
    let (operation, d) = (tick.form().operation(), tick.step.instruction.d());
    let symptom = &run.failure.as_ref().expect("the run fails").symptom;
    match (task.layout.wrong_write(run), symptom) {
        (Some((_, WrongWrite::Stray { .. })), _) if tick.result.is_some() => zr(),
        (Some((_, WrongWrite::Stray { .. })), _) => hint("REGISTERS_EFFECTS"),
        (Some((_, WrongWrite::Missing { .. })), _) => {
            "An instruction with a result must write it to register D.".to_owned()
        }
        (None, Symptom::Short(_)) => SHORT.to_owned(),
        (None, &Symptom::Fetch(found)) => of_fetch(tick, found, is_stock).to_owned(),
        (None, &Symptom::Register { register, .. }) if register == Register::ZR => zr(),
        (None, &Symptom::Register { register, .. }) if tick.result.is_none() || register != d => {
            hint("REGISTERS_EFFECTS")
        }
        (None, Symptom::PersistentStore) => hint("PERSISTENT_APART"),
        (None, Symptom::Store(_)) if !matches!(operation, Operation::Store(_)) => {
            hint("MEMORY_EFFECTS")
        }
        (None, Symptom::Output(_)) if operation != Operation::Out => {
            "Only out may enable the output.".to_owned()
        }
        (None, Symptom::Setting(_)) if operation != Operation::Screen => {
            "Only screen may change a setting of the screen.".to_owned()
        }
        _ if works_with_a_register(task, run, wrong) => hint("IMMEDIATE_BITS"),
        _ => of_form(tick.form(), is_stock),
    }
}

/// For a tick after which the wrong address is fetched.
fn of_fetch(tick: &Tick, found: u64, is_stock: bool) -> &'static str {
    let onward = tick.address.wrapping_add(4);
    match tick.form().operation() {
        Operation::Jump(_) if tick.next != onward && found != u64::from(onward) => {
            "A jump that is taken must go on at B, with all of its bits."
        }
        Operation::Jump(_) if is_stock => of_self_test("JUMP_CONDITIONS", is_stock),
        Operation::Jump(_) => "A jump must be taken exactly when its condition holds for flags.",
        _ => "The program counter starts at 0 and goes up by 4; only a jump may do otherwise.",
    }
}

fn of_form(form: Form, is_stock: bool) -> String {
    let (name, hint) = (form.mnemonic(), |check| of_self_test(check, is_stock).to_owned());
    match form.operation() {
        Operation::Alu(AluOp::Add) => "add must give A + B, in all 32 bits.".to_owned(),
        Operation::Alu(AluOp::Sub) => "sub must give A - B, in all 32 bits.".to_owned(),
        Operation::Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr) => hint("ALU_SHIFT"),
        Operation::Alu(AluOp::Cmp) => format!("cmp sets flags. {}", hint("COMPARE_ALL")),
        Operation::Alu(_) => {
            format!("{name} must give A {} B, in all 32 bits.", name.to_uppercase())
        }
        Operation::Load(width) => {
            format!("{name} must give the {} bits at address B, big-endian.", 8 * width.bytes())
        }
        Operation::Store(width) => {
            format!("{name} must put {} bits of A at address B, big-endian.", 8 * width.bytes())
        }
        Operation::PersistentLoad | Operation::PersistentStore => {
            format!("pload must give what pstore put in that memory. {}", hint("PERSISTENT_DATA"))
        }
        Operation::Keyboard => hint("KEYBOARD"),
        Operation::Time0 | Operation::Time1 => hint("CLOCK"),
        Operation::Counter => hint("JUMP_COUNTER"),
        Operation::In => "in must give the next input, and nothing else may take one.".to_owned(),
        Operation::Out => "out must send B, with all 32 bits.".to_owned(),
        Operation::Screen => "screen must set the setting whose number is A to B.".to_owned(),
        _ => hint("REGISTERS_EFFECTS"),
    }
}

/// Whether the wrong tick has an immediate, and goes right with the same number in a register.
fn works_with_a_register(task: &Symphony, run: &Run<Symphony>, wrong: usize) -> bool {
    let (tick, mut steps) = (&run.case.ticks[wrong], run.case.steps());
    let (d, a) = (tick.step.instruction.d().index(), tick.step.instruction.a().index());
    let is_free = |&it: &usize| it != a && it != d && tick.registers[it] == 0;
    let Some(spare) = (1..15).find(is_free).filter(|_| tick.form().is_immediate()) else {
        return false;
    };
    let [d, a, spare] = [d, a, spare].map(|it| it as u32);
    let load = Form::LOAD_32.immediate();
    let source = if task.spec.language.has(load) { load } else { Form::IN };
    let set = Step { instruction: source.with(spare, 0, SPARE_ADDRESS), given: tick.b.into() };
    let twin = Step { instruction: tick.form().twin().with(d, a, spare), ..tick.step };
    steps.splice(wrong..=wrong, [set, twin]);
    let count = steps.len();
    let program = Program::new(steps, &task.spec);
    let again = Checker::new(task, &mut drop).record(&run.subject, &program);
    let wrong_write = task.layout.wrong_write(&again).map(|(tick, _)| tick);
    let blamed = wrong_write.or(again.failure.map(|it| it.tick));
    // A later failure says nothing of this tick only if the registers were seen to be right in it.
    let is_seen = task.layout.wrong_write(run).is_some() || tick.effect.is_some();
    program.ticks.len() == count && blamed.is_none_or(|it| is_seen && it > wrong + 1)
}
