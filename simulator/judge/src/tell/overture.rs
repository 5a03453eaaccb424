//! Says how an Overture goes wrong.

use std::fmt;

use symphony_circuit::Netlist;
use symphony_machine::overture::{AluOp, Condition, Instruction, Place};

use super::diagnosis::Line;
use super::explain::{Explain, Explanation};
use super::rules::SHORT;
use crate::task::Run;
use crate::task::overture::layout::Unmatched;
use crate::task::overture::program::{PROGRAM_STAGE, Spec, Tick};
use crate::task::overture::{Overture, Symptom};

pub const NO_CIRCUIT: &str = "name the circuit to judge, with `--circuit`";
pub const OWN_PROGRAM: &str = "The level's own program ran, from the game's folder.";
pub const MORE_STATE: &str = "it differs from an Overture that does one instruction in each tick, \
    but it has more memory than one, so it may be pipelined by design";
pub const SOURCE_FIRST: &str = "With this spec.isa, the circuit takes the first operand of `mov` \
    as its source. If you mean it as the destination, as the game does, the two are crossed.";
pub const RIGHT_ONCE: &str = "It is right for the build of the game that it was made in.";
pub const OLDER_COMPONENTS: &str =
    "an older build of the game saved it, whose levels had other components. So ";
pub const MISSED_BY_THE_GAME: &str = "The game's check misses a mistake that later levels may meet. \
                              `simulator diagnose` looks for its cause.";

impl Explain for Overture {
    fn explain(&self, Run { subject, case, failure, .. }: &Run<Self>) -> Explanation {
        let failure = failure.as_ref().expect("the run fails");
        let line = |(index, tick): (usize, &Tick)| Line {
            address: tick.before.count.into(),
            text: tick.step.instruction.to_string(),
            comment: comment(tick, index == failure.tick),
            is_wrong: index == failure.tick,
        };
        let tick = &case.ticks[failure.tick];
        Explanation {
            symptom: symptom(&subject.netlist, tick, &failure.symptom),
            rule: rule(tick.step.instruction, &failure.symptom).to_owned(),
            program: case.ticks[..=failure.tick].iter().enumerate().map(line).collect(),
            table: None,
            tick: failure.tick,
            caption: tick.step.instruction.to_string(),
        }
    }
}

fn rule(instruction: Instruction, symptom: &Symptom) -> &'static str {
    let sends = matches!(instruction, Instruction::Move { to: Place::Device, .. });
    match (symptom, instruction) {
        (Symptom::Short(_), _) => SHORT,
        (Symptom::Input, _) => "Only a move from the input may enable the input.",
        (Symptom::Output(_), _) if !sends => "Only a move to the output may enable the output.",
        (&Symptom::Register { number, .. }, _) if target(instruction) != Some(number) => {
            "An instruction may change only the register that takes its result."
        }
        (_, Instruction::Jump(_)) => {
            "A jump must go to the address in Reg 0 exactly when its condition holds for Reg 3."
        }
        (Symptom::Count(_), _) => "Count must go up by 1 in each tick, unless a jump is taken.",
        (_, Instruction::Immediate(_)) => "An immediate must put its low six bits in Reg 0.",
        (_, Instruction::Calculate(_)) => {
            "An ALU instruction must work on Reg 1 and Reg 2, and put its result in Reg 3."
        }
        (_, Instruction::Move { .. }) => "A move must copy its source to its destination.",
    }
}

/// The register that an instruction writes.
fn target(instruction: Instruction) -> Option<u8> {
    match instruction {
        Instruction::Immediate(_) => Some(0),
        Instruction::Calculate(_) => Some(3),
        Instruction::Move { to: Place::Register(number), .. } => Some(number),
        _ => None,
    }
}

fn comment(tick: &Tick, is_wrong: bool) -> String {
    let (instruction, is) = (tick.step.instruction, if is_wrong { "should be" } else { "is" });
    let effect = match (instruction, target(instruction), tick.output) {
        (_, Some(it), _) => format!("r{it} {is} {}", tick.after.registers[usize::from(it)]),
        (_, _, Some(value)) => format!("the output {is} {value}"),
        (Instruction::Jump(it), ..) if it.holds(tick.before.registers[3]) => format!("{is} taken"),
        _ => format!("{is} passed over"),
    };
    format!("{:08b}: {effect}", tick.byte)
}

/// Such as " for 255 + 1".
fn operands(tick: &Tick) -> String {
    let registers @ [r0, r1, r2, r3, ..] = tick.before.registers;
    match tick.step.instruction {
        Instruction::Calculate(AluOp::Add) => format!(" for {r1} + {r2}"),
        Instruction::Calculate(AluOp::Sub) => format!(" for {r1} - {r2}"),
        Instruction::Calculate(_) => format!(" for {r1} and {r2}"),
        Instruction::Move { from: Place::Device, .. } => {
            format!(" with {} at the input", tick.step.input)
        }
        Instruction::Move { from: Place::Register(it), .. } => {
            format!(" with {} in Reg {it}", registers[usize::from(it)])
        }
        Instruction::Jump(Condition::Never | Condition::Always) => format!(" with {r0} in Reg 0"),
        Instruction::Jump(_) => format!(" with {r0} in Reg 0 and {} in Reg 3", r3.cast_signed()),
        Instruction::Immediate(_) => String::new(),
    }
}

/// What a tick did wrong, in a sentence.
pub fn symptom(netlist: &Netlist, tick: &Tick, symptom: &Symptom) -> String {
    let (instruction, operands) = (tick.step.instruction, operands(tick));
    let send = tick.output.map_or("leave it disabled".into(), |it| format!("send {it}"));
    let wrong = match *symptom {
        Symptom::Short(ref short) => {
            let drivers = short.drivers.iter().map(|&(driver, value)| {
                format!("{} drives {value}", netlist.place(netlist.parts()[driver.part].origin))
            });
            format!("makes a short circuit: {}", drivers.collect::<Vec<_>>().join(", and "))
        }
        Symptom::Output(Some(it)) => {
            format!("sends {it} to the output{operands}; it should {send}")
        }
        Symptom::Output(None) => format!("does not enable the output; it should {send}"),
        Symptom::Input => "enables the input, which uses a value up; it should not".to_owned(),
        Symptom::Register { number, found } => {
            let right = tick.after.registers[usize::from(number)];
            match target(instruction) == Some(number) {
                true => format!("leaves {found} in Reg {number}{operands}; it should be {right}"),
                false => {
                    format!("changes Reg {number} to {found}{operands}; it should stay {right}")
                }
            }
        }
        Symptom::Count(found) => {
            let (at, right) = (tick.before.count, tick.after.count);
            format!("at address {at} leaves Count at {found}{operands}; it should be {right}")
        }
    };
    format!("`{instruction}` {wrong}.")
}

pub fn victory(ticks: usize) -> String {
    format!("The level is won: all {ticks} ticks are right.")
}

pub fn defeat(tick: usize, symptom: &str) -> String {
    format!("In tick {tick}, {symptom}")
}

pub fn checked(programs: usize, spec: &Spec) -> String {
    let instructions = match spec.stage {
        1 => "moves",
        2 => "moves and ALU instructions",
        3 | PROGRAM_STAGE => "moves, ALU instructions and immediates",
        _ => "moves, ALU instructions, immediates and jumps",
    };
    format!("{programs} programs, over Overture's {instructions}")
}

/// `why` is what kept the level's own from running.
pub fn our_programs(why: &str) -> String {
    format!(
        "Programs of ours ran in place of the level's own, as {why}. The game's verdict is likely to be the same."
    )
}

/// How a stage's codes differ from today's, if they do.
pub fn older_codes(older: &Spec) -> Option<String> {
    let today = Spec::stage(older.stage);
    let (to, from) = (Place::Register(1), Place::Device);
    let examples = [
        Instruction::Move { to, from },
        Instruction::Calculate(AluOp::Nand),
        Instruction::Jump(Condition::Always),
    ];
    let changes = examples.into_iter().filter_map(|it| {
        let (was, is) = (older.byte(it)?, today.byte(it)?);
        (was != is).then(|| format!("`{it}` was {was:08b} and is now {is:08b}"))
    });
    let changes = changes.reduce(|all, next| format!("{all}; {next}"))?;
    Some(format!(
        "It was checked with the codes of an older build of the game: {changes}. Today's game needs \
         the new ones."
    ))
}

impl fmt::Display for Unmatched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unmatched::Register(it) => {
                write!(f, "it is unclear which register is r{it}; label that one `Reg {it}`")
            }
            Unmatched::Bytes => f.write_str("its registers are wider than Overture's 8 bits"),
            Unmatched::Count => {
                f.write_str("it is unclear which counter addresses the program; label it `Count`")
            }
            Unmatched::Program => {
                f.write_str("it is unclear which RAM holds the program; label that one `Program`")
            }
            Unmatched::Instruction => f.write_str(
                "it is unclear which pin gives the instruction: this level has one level input",
            ),
        }
    }
}
