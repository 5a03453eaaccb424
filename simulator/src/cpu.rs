//! The options that say which CPU runs the program.

use std::path::PathBuf;

use anyhow::Result;
use symphony_files::diagnostic::Diagnostics;
use symphony_host::Disk;
use symphony_judge::campaign::Level;
use symphony_machine::Engine;
use symphony_machine::fault::{Fault, FaultKind, UnknownFault};
use symphony_session::Hardware;
use symphony_session::front::{self, Saved, Tracked, WireOptions};
use symphony_session::testing::Tester;

use crate::circuit;
use crate::program::ProgramArgs;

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
    pub circuit: circuit::CircuitArgs,
    /// Miswire the machine, as in asr-as-lsr; `simulator validate --list` has the names
    #[arg(long, value_name = "NAME", value_parser = fault, conflicts_with = "circuit")]
    pub fault: Option<Fault>,
    /// What executes the instructions; only the speed differs
    #[arg(long, default_value = "native", ignore_case = true)]
    engine: EngineName,
    /// The CPU, once [`connect`](Self::connect) has been called.
    #[arg(skip)]
    pub hardware: Hardware,
    /// The programming level that is played on it, if one is.
    #[arg(skip)]
    pub level: Option<&'static Level>,
    /// What tells that circuit from all others: its file's real path, or its name if it is built in.
    #[arg(skip)]
    pub circuit_identity: Option<PathBuf>,
}

impl CpuArgs {
    /// Does [`wire`](Self::wire), and prints its warnings.
    pub fn connect(&mut self, program: &mut ProgramArgs) -> Result<()> {
        self.wire(program).map(|warnings| symphony_host::report(&warnings))
    }

    /// Makes the CPU. The warnings say what is doubtful about it. A circuit's `spec.isa` becomes the
    /// program's, unless that has been given one, and a circuit may choose the program if none is
    /// named. Every file and folder that it depends on joins the program's other inputs, even if
    /// this fails.
    pub fn wire(&mut self, program: &mut ProgramArgs) -> Result<Diagnostics> {
        let disk = Tracked::new(&Disk);
        let Some(saved) = self.open(&disk).transpose() else {
            self.hardware = self.fault.map_or(Hardware::Ideal, Hardware::Miswired);
            return Ok(Diagnostics::default());
        };
        let connected = saved.and_then(|mut saved| {
            self.circuit_identity = Some(match &saved.file {
                Some(file) => file.canonicalize()?,
                None => saved.name.to_lowercase().into(),
            });
            self.level.inspect(|level| level.add_locked(&mut saved.circuit));
            let level = self.level.map(|level| level.id);
            saved.wire(&disk, WireOptions { level, ..self.wire_options(program) })
        });
        program.other_inputs.extend(disk.into_paths());
        let connected = connected?;
        self.hardware = connected.hardware;
        program.is_absent = connected.program.is_none();
        (program.program, program.options.isa) = (connected.program, connected.isa);
        Ok(front::warnings(connected.warnings))
    }

    /// Reads the circuit, if one is named.
    pub fn open(&self, disk: &Tracked) -> Result<Option<Saved>> {
        let circuit::CircuitArgs { circuit, places, .. } = &self.circuit;
        if circuit.is_none() && (self.engine == EngineName::Plain || places.is_given()) {
            crate::refuse_usage("--foundry, --save-folder and --engine plain need --circuit");
        }
        circuit.as_deref().map(|name| places.open(disk, Some(name))).transpose()
    }

    /// How a circuit is to be put on the board for `program`.
    pub fn wire_options<'a>(&'a self, program: &'a ProgramArgs) -> WireOptions<'a> {
        let (isa, is_plain) = (program.options.isa.as_deref(), self.engine == EngineName::Plain);
        WireOptions { program: program.chosen(), isa, is_plain, ..self.circuit.options() }
    }

    /// What runs the manifest's tests on this CPU.
    pub fn tester(&self) -> Tester<'_> {
        Tester { files: &Disk, engine: self.engine(), hardware: &self.hardware }
    }

    pub fn engine(&self) -> Engine {
        match self.engine {
            EngineName::Native => Engine::Native,
            EngineName::Interpreter | EngineName::Plain => Engine::Interpreter,
        }
    }
}

/// Reads a fault's name, for `--fault`.
pub fn fault(name: &str) -> Result<Fault, String> {
    name.parse().map_err(|error| match error {
        UnknownFault::NoSuchKind => {
            let typed = name.split(':').next().unwrap_or(name).to_ascii_lowercase();
            let likeness = |kind: &&FaultKind| strsim::jaro(&typed, &kind.name);
            let nearest =
                FaultKind::all().iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let example =
                nearest.filter(|kind| likeness(kind) > 0.7).and_then(|it| it.faults().next());
            let hint = example.map_or(String::new(), |fault| format!(" Did you mean `{fault}`?"));
            format!("{error}; `simulator validate --list` prints them.{hint}")
        }
        error => error.to_string(),
    })
}
