//! One of a player's circuits: opening it, and putting it on the board.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use symphony_files::Files;
use symphony_files::diagnostic::Diagnostics;
use symphony_judge::Goal;
use symphony_judge::campaign::{Level, LevelKind, read_circuit};
use symphony_language::{DEFAULT_PROGRAM, Program};
use symphony_session::Hardware;
use symphony_session::front::{self, Advice, CIRCUIT_FILE, Saved, WireOptions};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::host::{Dropped, Host, path_text};
use crate::order::Order;
use crate::problem::{Answer, receive, send};

/// A circuit that can be chosen.
#[derive(Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Circuit {
    pub name: String,
    /// The dropped folder that holds it. Without one, `name` is that of a built-in circuit.
    #[tsify(optional)]
    pub folder: Option<String>,
    /// The id of the level that it is to solve. Without one, it is taken for a CPU.
    #[tsify(optional)]
    pub level: Option<String>,
    /// That of the level in whose folder it lies, if we do not know that level.
    #[tsify(optional)]
    pub unknown_level: Option<String>,
    /// An architecture's program for the level.
    #[tsify(optional)]
    pub program: Option<String>,
}

impl Circuit {
    pub fn at(name: String, folder: &Path, level: Option<&Level>) -> Circuit {
        let (folder, level) = (Some(path_text(folder)), level.map(|it| it.id.to_owned()));
        Circuit { name, folder, level, ..Circuit::default() }
    }

    pub fn level(&self) -> Option<&'static Level> {
        self.level.as_deref().and_then(Level::with_id)
    }

    pub fn goal(&self) -> Goal<'static> {
        self.level().map_or(Goal::Cpu, Goal::Level)
    }

    pub fn open(&self, host: &Host, files: &dyn Files) -> Result<Saved> {
        host.progress("Reading the circuit", None);
        let Some(folder) = self.folder.as_deref().map(Path::new) else {
            return Saved::built_in(&self.name).context("no such circuit is built in");
        };
        let foundry = front::enclosing_foundry(folder);
        let saved = read_circuit(files, &folder.join(CIRCUIT_FILE), folder, foundry.as_deref())?;
        let advice = Advice {
            foundry: match foundry {
                Some(_) => "",
                None => {
                    "\nCustom components are in `schematics/foundry`, so give the whole save folder."
                }
            },
            program_ram: "\nLabel the load port that fetches the instructions `Instruction`.",
            ram_data: "",
        };
        Ok(Saved { advice, ..saved })
    }

    /// It on the board, the program that it runs for `order`, and what is doubtful about that.
    pub fn wire(
        &self,
        host: &Host,
        order: Option<Order>,
    ) -> Result<(Hardware, Program, Diagnostics)> {
        let files = Dropped::new(host);
        let program = order.as_ref().map(|it| Path::new(&it.program));
        let options = WireOptions { program, ..WireOptions::default() };
        let connected = self.open(host, &files)?.wire(&files, options)?;
        let isa = connected.isa.as_deref().map(path_text);
        let program = match order {
            Some(order) => Order { isa, ..order }.build(host, &files)?,
            None => front::no_program(),
        };
        Ok((connected.hardware, program, front::warnings(connected.warnings)))
    }
}

/// What a circuit can run.
#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Abilities {
    /// Whether it is taken for a Symphony that has reached the level "IO Devices".
    is_symphony: bool,
    /// The `spec.isa` beside it.
    isa: Option<String>,
    /// The save's program for it, if it cannot run PacMan.
    own_program: Option<String>,
    /// Whether it has no RAM for a program.
    runs_alone: bool,
}

/// Finds out what a circuit can run.
#[wasm_bindgen]
pub fn inspect(host: &Host, circuit: &Ts<Circuit>) -> Answer<Abilities> {
    let (circuit, files) = (receive(circuit)?, Dropped::new(host));
    if !matches!(circuit.level().map(|it| it.kind), None | Some(LevelKind::SymphonyStage(8..))) {
        return Ok(send(&Abilities::default()));
    }
    let saved = circuit.open(host, &files)?;
    let program = saved.wire(&files, WireOptions::default()).map(|it| it.program);
    let runs_alone = matches!(program, Ok(None));
    let own_program = program.ok().flatten().filter(|it| it != Path::new(DEFAULT_PROGRAM));
    let is_symphony = match Goal::Cpu.own_isa(&files, &saved) {
        Ok(Some(isa)) => isa.as_half_built_symphony().is_ok(),
        Ok(None) => own_program.is_none(),
        Err(_) => false,
    };
    Ok(send(&Abilities {
        is_symphony: is_symphony && !runs_alone,
        isa: saved.isa.as_deref().map(path_text),
        own_program: own_program.as_deref().map(path_text),
        runs_alone,
    }))
}
