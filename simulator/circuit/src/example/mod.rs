//! Two Symphonies of our own, as the game would save them.
//!
//! Both have the level's memories with their labels and ids, and every device. They differ from
//! the ideal CPU only as the game's components do: a shift takes its count modulo 32, an access
//! past the top of memory does not wrap, and `in zr` waits for an input.

mod adders;
mod board;
mod customs;
mod gates;
mod words;

use self::customs::Customs;
use crate::{Circuit, ComponentKind, Foundry};

/// The files of a CPU, as in a save folder.
#[derive(Clone, Debug)]
pub struct Save {
    /// The CPU's `circuit.data`.
    pub circuit: Vec<u8>,
    /// Each custom component's name and `circuit.data`.
    pub foundry: Vec<(&'static str, Vec<u8>)>,
}

impl Save {
    /// A Symphony of word components, with switches onto a result bus.
    pub fn symphony() -> Save {
        Save::build(0x5359_4D00, words::cpu)
    }

    /// A Symphony that adds, subtracts and compares with NAND gates, and chooses with muxes.
    pub fn gate_symphony() -> Save {
        Save::build(0x4E41_4E00, gates::cpu)
    }

    fn build(first_id: i64, cpu: fn(&mut Customs) -> Circuit) -> Save {
        let mut customs = Customs { first_id, files: Vec::new() };
        Save { circuit: cpu(&mut customs).to_bytes(), foundry: customs.files }
    }

    fn read(self) -> (Circuit, Foundry) {
        let mut foundry = Foundry::new();
        self.foundry.into_iter().for_each(|(name, bytes)| foundry.add_file(name, bytes));
        (Circuit::from_bytes(&self.circuit).expect("what was written can be read"), foundry)
    }
}

/// [`Save::symphony`], read from its files.
pub fn symphony() -> (Circuit, Foundry) {
    Save::symphony().read()
}

/// [`Save::gate_symphony`], read from its files.
pub fn gate_symphony() -> (Circuit, Foundry) {
    Save::gate_symphony().read()
}

/// [`symphony`] with a mistake that players make: the Add in its ALU is only 16 bits wide.
pub fn mistaken_symphony() -> (Circuit, Foundry) {
    let (circuit, mut foundry) = symphony();
    let mut customs = foundry.ids().filter_map(|id| foundry.get(id));
    let mut alu = customs.find(|(name, _)| *name == "ALU").expect("it has an ALU").1.clone();
    drop(customs);
    let adder =
        alu.components.iter_mut().find(|it| it.kind == ComponentKind::ADD).expect("the ALU adds");
    adder.width = Some(16);
    foundry.insert("ALU", alu);
    (circuit, foundry)
}
