//! The steps in which the campaign builds a Symphony.

use symphony_instructions::Form;
use symphony_machine::{AluOp, Encodings, Operation};

/// A level on the way to a whole Symphony, by the number in its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage(pub u8);

impl Stage {
    /// "Wire Spaghetti", which has only `nand` of registers.
    pub const NAND: Stage = Stage(1);
    /// "IO": `nop`, `in` and `out`.
    pub const IO: Stage = Stage(2);
    /// "Integrating ALU".
    pub const ALU: Stage = Stage(3);
    /// "Immediates".
    pub const IMMEDIATES: Stage = Stage(4);
    /// "Jumps".
    pub const JUMPS: Stage = Stage(5);
    /// "RAM".
    pub const RAM: Stage = Stage(6);
    /// "Persistent Memory".
    pub const PERSISTENT: Stage = Stage(7);
    /// "IO Devices", at which the circuit is complete.
    pub const DEVICES: Stage = Stage(8);
    /// "Instruction Aliases".
    pub const ALIASES: Stage = Stage(9);
    /// "Functions".
    pub const FUNCTIONS: Stage = Stage(11);
    /// "Fast Symphony".
    pub const BUDGET: Stage = Stage(12);

    /// Whether a CPU has a form by now. What players add comes after all the rest.
    pub fn has(self, form: Form) -> bool {
        let mut needs = Feature::ALL.into_iter().filter(|it| it.is_needed_by(form));
        needs.all(|it| it.stage() <= self)
            && (form != Form::NOP || self >= Stage::IO)
            && (!form.is_extra() || self >= Stage::DEVICES)
    }

    /// The stock forms that it has.
    pub fn forms(self) -> impl Iterator<Item = Form> {
        Form::stock().filter(move |&form| self.has(form))
    }

    /// Whether those of its forms that an ISA has are encoded as the level's check expects.
    pub fn is_stock_in(self, encodings: &Encodings) -> bool {
        let own = encodings.forms().iter().filter(|it| self.has(it.form)).cloned().collect();
        Encodings::new(own, encodings.registers(), Vec::new()).is_stock_layout()
    }

    /// Those to judge a circuit by. The level's program has stock words whatever `spec.isa` lacks, but
    /// one that differs from stock, or that is complete, says what its circuit was built for.
    pub fn encodings(self, own: Option<Encodings>) -> Encodings {
        let is_complete = |it: &Encodings| {
            self >= Stage::DEVICES && self.forms().all(|form| it.of(form).is_some())
        };
        let has_any = |it: &Encodings| self.forms().any(|form| it.of(form).is_some());
        own.filter(|it| is_complete(it) || has_any(it) && !self.is_stock_in(it))
            .unwrap_or_else(|| Encodings::stock().clone())
    }

    /// Whether its check runs an ideal CPU beside the player's. The others are about `spec.isa`.
    pub fn is_in_step(self) -> bool {
        !matches!(self, Stage::ALIASES | Stage::FUNCTIONS)
    }

    /// The level is won after so many ticks.
    pub const fn ticks(self) -> u64 {
        match self {
            Stage::NAND => 1002,
            Stage::DEVICES => 45_002,
            Stage::ALIASES => 3,
            Stage::FUNCTIONS => 137,
            _ => 4097,
        }
    }
}

/// Something that is added to the CPU of the first stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Input,
    Output,
    /// Every op but `nand`.
    Alu,
    Immediates,
    Jumps,
    Loads,
    Stores,
    Persistent,
    Keyboard,
    Screen,
    Time,
    Counter,
}

impl Feature {
    /// In the campaign's order.
    pub const ALL: [Feature; 12] = {
        use Feature::*;
        [
            Input, Output, Alu, Immediates, Jumps, Loads, Stores, Persistent, Keyboard, Screen,
            Time, Counter,
        ]
    };

    /// The one that adds it.
    pub fn stage(self) -> Stage {
        use Feature::*;
        match self {
            Input | Output => Stage::IO,
            Alu => Stage::ALU,
            Immediates => Stage::IMMEDIATES,
            Jumps => Stage::JUMPS,
            Loads | Stores => Stage::RAM,
            Persistent => Stage::PERSISTENT,
            Keyboard | Screen | Time | Counter => Stage::DEVICES,
        }
    }

    pub fn is_needed_by(self, form: Form) -> bool {
        let own = match form.operation() {
            Operation::Nop | Operation::Unknown | Operation::Alu(AluOp::Nand) => None,
            Operation::In => Some(Feature::Input),
            Operation::Out => Some(Feature::Output),
            Operation::Alu(_) => Some(Feature::Alu),
            Operation::Jump(_) => Some(Feature::Jumps),
            Operation::Load(_) => Some(Feature::Loads),
            Operation::Store(_) => Some(Feature::Stores),
            Operation::PersistentLoad | Operation::PersistentStore => Some(Feature::Persistent),
            Operation::Keyboard => Some(Feature::Keyboard),
            Operation::Screen => Some(Feature::Screen),
            Operation::Time0 | Operation::Time1 => Some(Feature::Time),
            Operation::Counter => Some(Feature::Counter),
        };
        own == Some(self) || self == Feature::Immediates && form.is_immediate()
    }
}

/// How much of a Symphony is judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// The level, which has only its own instructions and its own way of looking at the CPU.
    pub stage: Option<Stage>,
    /// What is left out because it is not built yet.
    pub missing: Vec<Feature>,
}

impl Scope {
    pub fn is_in_step(&self) -> bool {
        self.stage.is_some_and(Stage::is_in_step)
    }

    pub fn has(&self, form: Form) -> bool {
        self.is_due(form) && !self.missing.iter().any(|it| it.is_needed_by(form))
    }

    /// Whether the level has a form, built or not.
    pub fn is_due(&self, form: Form) -> bool {
        self.stage.is_none_or(|stage| stage.has(form))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stage_adds_its_own_forms() {
        let counts: Vec<_> = (1..=9).map(|number| Stage(number).forms().count()).collect();
        // `nop`, `in` and `out`; ten ALU ops; those eleven and `out` again; twelve jumps; and so on.
        assert_eq!(counts, [1, 4, 14, 26, 38, 50, 54, 60, 60]);
    }
}
