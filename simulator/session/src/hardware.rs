//! Builds the machine that runs a program: the CPU that was asked for, with the program's ISA.

use std::sync::Arc;

use symphony_files::printable;
use symphony_isa::{NotASymphony, NotAnOverture, backward_move};
use symphony_language::Program;
use symphony_machine::fault::Fault;
use symphony_machine::overture::Overture;
use symphony_machine::{Config, Machine, ProgramTooLarge, UnknownCode};

use crate::circuit::Wiring;

/// Which CPU is on the board.
#[derive(Clone, Debug, Default)]
pub enum Hardware {
    /// A right Symphony or Overture, as the program's ISA says.
    #[default]
    Ideal,
    /// The same with one fault.
    Miswired(Fault),
    /// A player's own, which says itself what each instruction does.
    Circuit(Arc<Wiring>),
}

/// Why a program cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    /// It does not fit in memory.
    #[error(transparent)]
    TooLarge(#[from] ProgramTooLarge),
    /// Only a circuit can say what its instructions mean.
    #[error("{0}. To run it on the CPU that you built for it, use `--circuit`")]
    NotASymphony(NotASymphony),
    /// The same, for an ISA that is nearer to Overture's.
    #[error("{0}. To run it on the CPU that you built for it, use `--circuit`")]
    NotAnOverture(NotAnOverture),
    /// Its moves name their source first, where the ideal Overture would take the destination.
    #[error(
        "`{0}` has its source first, but Overture's moves have their destination first. To run it \
         on the CPU that you built for it, use `--circuit`"
    )]
    BackwardMove(String),
    /// Its key file has a key that cannot be sent.
    #[error("{0}. Add the line `keyboard positional` to the keys, or write the key's code")]
    Key(UnknownCode),
}

// `#[from]` would make these causes the error's source too, and so print them twice.
impl From<NotASymphony> for StartError {
    fn from(cause: NotASymphony) -> Self {
        Self::NotASymphony(cause)
    }
}

impl From<UnknownCode> for StartError {
    fn from(cause: UnknownCode) -> Self {
        Self::Key(cause)
    }
}

impl Hardware {
    /// The machine at power-on, with `program` in its memory.
    pub fn machine(&self, program: &Program, config: Config) -> Result<Machine, StartError> {
        if let Hardware::Circuit(wiring) = self {
            return Ok(wiring.machine(program, config)?);
        }
        if let (Hardware::Ideal, Err(_)) = (self, program.isa().as_symphony()) {
            match (program.isa().as_overture(), backward_move(program.isa(), &program.text)) {
                (Ok(encodings), None) => {
                    return Ok(Overture::machine(&program.bytes, encodings, config)?);
                }
                (Ok(_), Some(line)) => return Err(StartError::BackwardMove(printable(line))),
                (Err(NotAnOverture::Unlike), _) => {}
                (Err(cause), _) => return Err(StartError::NotAnOverture(cause)),
            }
        }
        program.isa().as_symphony()?;
        let mut machine = ideal_machine(program, config)?;
        if let Hardware::Miswired(fault) = self {
            machine.set_fault(*fault);
        }
        Ok(machine)
    }
}

/// A right CPU. If the program's ISA is no Symphony, it stops at the first instruction.
pub fn ideal_machine(program: &Program, config: Config) -> Result<Machine, ProgramTooLarge> {
    let mut machine = Machine::new(&program.bytes, config)?;
    machine.set_encodings(program.isa().encodings());
    Ok(machine)
}
