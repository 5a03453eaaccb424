//! The options that say which CPU runs the program.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use symphony_assembler::Isa;
use symphony_machine::Engine;
use symphony_machine::fault::Fault;
use symphony_simulator::{Hardware, front};

use crate::circuit;
use crate::setup::ProgramArgs;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum EngineName {
    /// Native code on x86-64, and the interpreter elsewhere
    Native,
    /// The portable interpreter
    Interpreter,
    /// For a circuit: component by component, and slow
    Plain,
}

/// The ideal CPU, a miswired one or a circuit, and the engine that runs it.
#[derive(Clone, clap::Args)]
pub struct CpuArgs {
    #[command(flatten)]
    circuit: circuit::CircuitArgs,
    /// Miswire the machine, as in asr-as-lsr; `simulator validate --list` has the names
    #[arg(long, value_name = "NAME", value_parser = crate::validate::fault, conflicts_with = "circuit")]
    fault: Option<Fault>,
    /// What executes the instructions; only the speed differs
    #[arg(long, default_value = "native", ignore_case = true)]
    engine: EngineName,
    /// The CPU, once [`connect`](Self::connect) has been called.
    #[arg(skip)]
    pub hardware: Hardware,
}

impl CpuArgs {
    /// Makes the CPU, and prints what is doubtful about it. A circuit's `spec.isa` becomes the
    /// program's, unless that has been given one.
    pub fn connect(&mut self, program: &mut ProgramArgs) -> Result<()> {
        let is_plain = self.engine == EngineName::Plain;
        let Some(name) = &self.circuit.circuit else {
            if is_plain || self.circuit.places.is_given() {
                crate::refuse_usage("--foundry, --save-folder and --engine plain need --circuit");
            }
            self.hardware = self.fault.map_or(Hardware::Ideal, Hardware::Miswired);
            return Ok(());
        };
        let mut saved = self.circuit.places.open(Some(name))?;
        // Bytes need no ISA, so one that the game would refuse does not stand in their way.
        let is_bytes = program.is_bytes();
        let is_usable = |isa: &PathBuf| !is_bytes || Isa::load(&isa.into()).is_ok();
        program.options.isa = program.options.isa.take().or(saved.isa.clone().filter(is_usable));
        let mut wiring = self.circuit.wire(&mut saved, program.options.isa.as_deref())?;
        wiring.has_isa = program.options.isa.is_some() || !is_bytes || saved.folder.is_none();
        wiring.is_plain = is_plain;
        front::warnings(wiring.doubts()).print();
        self.hardware = Hardware::Circuit(Arc::new(wiring));
        program.other_inputs.extend(saved.files.into_iter().chain(saved.isa));
        Ok(())
    }

    pub fn engine(&self) -> Engine {
        match self.engine {
            EngineName::Native => Engine::Native,
            EngineName::Interpreter | EngineName::Plain => Engine::Interpreter,
        }
    }
}
