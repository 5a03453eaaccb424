//! The instructions that a player adds to `spec.isa` once the circuit is complete.

use symphony_isa::{Isa, assemble};
use symphony_machine::{Config, Engine, Machine, Register, Stop};

use super::Stage;

/// The register that "Instruction Aliases" looks at after each of its ticks, and what it must hold.
pub(super) const WANTED: [(u32, u32); 3] = [(1, 0x1235), (2, 0xFFFF_EDCB), (3, 0x1234)];

const ALIASES: &str = "mov r1, 0x1235\nneg r2, r1\nnot r3, r2\n";

/// One call within another. It ends by running on into zeros.
const CALLS: &str = "\
call outer
add r1, r1, 0x100
jmp done
outer:
add r1, r1, 0x10
call inner
add r1, r1, 0x20
ret
inner:
add r1, r1, 0x40
ret
done:
";

const START: [(Register, u32); 3] =
    [(Register::new(1), 7), (Register::new(2), 0x1235), (Register::SP, 0x8000)];

/// A few lines, and what they leave in r1 and r2 from [`START`]. `sp` must end as it began.
struct Probe {
    /// The first that has it.
    stage: Stage,
    /// Whether that stage's program cannot do without it.
    is_needed: bool,
    text: &'static str,
    right: [u32; 2],
}

const fn alias(text: &'static str, is_needed: bool, r1: u32) -> Probe {
    Probe { stage: Stage::ALIASES, is_needed, text, right: [r1, 0x1235] }
}

const PROBES: [Probe; 8] = [
    alias("mov r1, 0x1234", true, 0x1234),
    alias("mov r1, r2", false, 0x1235),
    alias("neg r1, r2", true, 0xFFFF_EDCB),
    alias("neg r1, 0x1234", false, 0xFFFF_EDCC),
    alias("not r1, r2", true, 0xFFFF_EDCA),
    alias("not r1, 0x1234", false, 0xFFFF_EDCB),
    Probe {
        stage: Stage::FUNCTIONS,
        is_needed: false,
        text: "push r1\npush r2\npop r1\npop r2",
        right: [0x1235, 7],
    },
    Probe { stage: Stage::FUNCTIONS, is_needed: true, text: CALLS, right: [0x177, 0x1235] },
];

/// Our program for one of the two stages.
pub(super) fn program(stage: Stage) -> &'static str {
    if stage == Stage::ALIASES { ALIASES } else { CALLS }
}

/// A sentence on each alias that `isa` lacks at this stage, or that goes wrong on a right CPU.
pub fn mistakes(isa: &Isa, stage: Stage) -> Vec<String> {
    let due = PROBES.iter().filter(|it| it.stage <= stage && !stage.is_in_step());
    due.filter_map(|it| it.mistake(isa, stage)).collect()
}

impl Probe {
    fn mistake(&self, isa: &Isa, stage: Stage) -> Option<String> {
        const TICKS: u64 = 500;
        let what = match self.text {
            CALLS => "a `call` within a `call`, each with its `ret`".to_owned(),
            text => format!("`{}`", text.replace('\n', "`, `")),
        };
        let Ok(assembly) = assemble(isa, "", self.text.as_bytes()) else {
            let is_needed = self.is_needed && self.stage == stage;
            return is_needed.then(|| format!("Your spec.isa cannot assemble {what}."));
        };
        let config = Config { engine: Engine::Interpreter, ..Config::default() };
        let mut machine = Machine::new(&assembly.bytes, config).ok()?;
        machine.set_encodings(isa.as_half_built_symphony().ok()?);
        START.into_iter().for_each(|(register, value)| machine.set_register(register, value));
        let end = assembly.bytes.len() as u32;
        let has_ended = (1..=TICKS).any(|tick| {
            let stop = machine.run(tick);
            machine.pc() == end || matches!(stop, Stop::UnknownOp { .. })
        });
        if !has_ended {
            return Some(format!("With your spec.isa, {what} never comes to its end."));
        }
        // What an instruction of the player's own does is not known.
        if machine.pc() != end {
            return None;
        }
        let right = [self.right[0], self.right[1], START[2].1];
        START.into_iter().zip(right).find_map(|((register, start), right)| {
            let found = machine.register(register);
            (found != right).then(|| {
                format!(
                    "With your spec.isa, {what} takes {register} from {start:#X} to {found:#X}; \
                     it should end as {right:#X}."
                )
            })
        })
    }
}
