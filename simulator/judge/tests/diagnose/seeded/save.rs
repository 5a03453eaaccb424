//! A CPU with its custom components, open to editing.

use std::path::PathBuf;
use std::{env, fs};

use symphony_circuit::{Circuit, Foundry, example};
use symphony_instructions::{Encoding, Encodings, Field, Mnemonic};
use symphony_judge::level::Stage;
use symphony_judge::{Diagnosis, Unjudged, diagnose};

/// A form of an instruction: its mnemonic, its word with the operands 0, and the operands' bits.
pub type Spelling = (&'static str, u32, u32);

pub const D: u32 = 0xF0_0000;
pub const A: u32 = 0xF_0000;
pub const B: u32 = 0xF00;
pub const IMMEDIATE: u32 = 0xFFFF;

/// The 60 forms of stock Symphony.
pub fn stock_forms() -> Vec<Spelling> {
    let mut forms = Vec::new();
    for (first, names, operands) in [
        (0x0000_0000, "nop", 0),
        (0x0100_0000, "in - keyboard - time_0 time_1 counter", D),
        (0x0200_0000, "out", B),
        (0x0400_0000, "screen", A | B),
        (0x2000_0000, "nand or and nor add sub xor lsl lsr asr", D | A | B),
        (0x2AF0_0000, "cmp", A | B),
        (0x480F_0000, "jmp", B),
        (0x510F_0000, "je jb jbe jl jle - - - jne jae ja jge jg", IMMEDIATE),
        (0x6000_0000, "load_8 load_16 load_32 pload", D | B),
        (0x6400_0000, "store_8 store_16 store_32 pstore", A | B),
    ] {
        for (op, name) in (0..).zip(names.split(' ')).filter(|it| it.1 != "-") {
            forms.push((name, first + (op << 24), operands));
            if operands & IMMEDIATE == B {
                forms.push((name, (first + (op << 24)) | 1 << 28, operands | IMMEDIATE));
            }
        }
    }
    forms
}

pub fn encodings(forms: &[Spelling]) -> Encodings {
    let encoding = |&(name, fixed, operands): &Spelling| {
        let mut forms = Mnemonic::named(name).unwrap().forms();
        let form = forms.find(|it| it.is_immediate() == (operands & IMMEDIATE == IMMEDIATE));
        let fields = [D, A, IMMEDIATE].map(|field| {
            let places = (0..32).filter(|n| (operands & field) >> n & 1 == 1);
            (operands & field != 0).then(|| Field(places.collect()))
        });
        Encoding::new(form.unwrap(), fixed, fields)
    };
    let registers = std::array::from_fn(|n| n as u32);
    Encodings::new(forms.iter().map(encoding).collect(), registers, Vec::new())
}

#[derive(Clone)]
pub struct Save {
    /// The main circuit, which has no name, and then the custom components.
    pub circuits: Vec<(Option<String>, Circuit)>,
    /// The level that it is judged at; with none, it lies in the sandbox.
    pub stage: Option<Stage>,
}

impl Save {
    pub fn new((circuit, foundry): (Circuit, Foundry)) -> Save {
        let customs = foundry.ids().filter_map(|id| foundry.get(id));
        let customs = customs.map(|(name, it)| (Some(name.to_owned()), it.clone()));
        Save { circuits: [(None, circuit)].into_iter().chain(customs).collect(), stage: None }
    }

    pub fn words() -> Save {
        Save::new(example::symphony())
    }

    pub fn gates() -> Save {
        Save::new(example::gate_symphony())
    }

    pub fn players() -> Save {
        Save::shared("circuits/asymphony-stock", "Stock")
    }

    /// A CPU of a save in the folder that `SYMPHONY_SHARED` names.
    pub fn shared(save: &str, cpu: &str) -> Save {
        let shared = PathBuf::from(env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set"));
        let root = shared.join(save).join("schematics");
        let read = |folder: PathBuf| fs::read(folder.join("circuit.data")).unwrap();
        let mut foundry = Foundry::new();
        for entry in fs::read_dir(root.join("foundry")).unwrap().map(Result::unwrap) {
            foundry.add_file(&entry.file_name().to_string_lossy(), read(entry.path()));
        }
        Save::new((
            Circuit::from_bytes(&read(root.join("architecture").join(cpu))).unwrap(),
            foundry,
        ))
    }

    pub fn main(&self) -> &Circuit {
        &self.circuits[0].1
    }

    pub fn foundry(&self) -> Foundry {
        let mut foundry = Foundry::new();
        for (name, circuit) in &self.circuits {
            name.iter().for_each(|name| foundry.insert(name, circuit.clone()));
        }
        foundry
    }

    pub fn diagnose(&self) -> Result<Diagnosis, Unjudged> {
        self.diagnose_with(&stock_forms())
    }

    pub fn diagnose_with(&self, forms: &[Spelling]) -> Result<Diagnosis, Unjudged> {
        diagnose(
            self.main(),
            &self.foundry(),
            &|_, _| None,
            &encodings(forms),
            self.stage,
            &mut |_| {},
        )
    }
}
