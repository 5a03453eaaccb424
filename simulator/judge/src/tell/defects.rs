//! Says what is amiss before any case has run.

use symphony_circuit::{ComponentPlace, Error, Netlist};
use symphony_files::printable;
use symphony_instructions::{Form, MNEMONICS};
use symphony_isa::{OPTIONAL, list};
use symphony_machine::{Encodings, Operation};

use super::diagnosis::{Diagnosis, Finding, Remark, Suspect};
use super::{repairs, words::size};
use crate::locate::design::Design;
use crate::repair::edit::Edit;
use crate::task::symphony::inspect::{Defect, Memory};
use crate::task::symphony::stage::{Feature, Scope, Stage};
use crate::task::symphony::{language::Language, program::FULL_MEMORY};

const LOOP: &str = "The circuit has a circular dependency, so the game will not run it.";
const NO_LOOPS: &str = "No value may depend on itself within one tick.";
/// The most guesses that are named.
const GUESSES: usize = 5;

fn unrepaired(symptom: &str, rule: &str, places: Vec<ComponentPlace>, reason: &str) -> Finding {
    let suspects = places.into_iter().map(|place| Suspect { place, reason: reason.to_owned() });
    let (symptom, rule) = (symptom.to_owned(), rule.to_owned());
    Finding { symptom, rule, suspects: suspects.collect(), ..Finding::default() }
}

pub fn unstacked(ports: Vec<ComponentPlace>) -> Finding {
    let symptom = "No instruction is fetched: the ports above main memory have a gap.";
    let rule = "A RAM's ports must be stacked on it with no gap.";
    unrepaired(symptom, rule, ports, "it is not stacked on a RAM")
}

pub fn unbroken_loop(error: &Error) -> Finding {
    unrepaired(LOOP, NO_LOOPS, error.places.clone(), "it is part of the loop")
}

/// As in "jumps, loads and stores, devices".
fn features(missing: &[Feature]) -> String {
    use Feature::*;
    let names: [(&[Feature], &str); 16] = [
        (&[Input, Output], "input and output"),
        (&[Input], "input"),
        (&[Output], "output"),
        (&[Alu], "the ALU"),
        (&[Immediates], "immediates"),
        (&[Jumps], "jumps"),
        (&[Loads, Stores, Persistent], "loads and stores"),
        (&[Loads, Stores], "loads and stores of main memory"),
        (&[Loads], "loads"),
        (&[Stores], "stores"),
        (&[Persistent], "persistent memory"),
        (&[Keyboard, Screen, Time, Counter], "devices"),
        (&[Keyboard], "the keyboard"),
        (&[Screen], "the screen"),
        (&[Time], "the time"),
        (&[Counter], "`counter`"),
    ];
    let (mut left, mut said) = (missing.to_vec(), Vec::new());
    for (group, name) in names {
        if group.iter().all(|it| left.contains(it)) {
            left.retain(|it| !group.contains(it));
            said.push(name);
        }
    }
    said.join(", ")
}

impl Diagnosis {
    /// What a CPU lacks, in its circuit or else in its `spec.isa`. Only at a level is that a failure.
    pub(crate) fn add_not_built(&mut self, mut scope: Scope, encodings: &Encodings) {
        let is_spelt = |form| encodings.of(form).is_some();
        // A Symphony is whole without these, unless its ISA has them.
        let is_optional = |form: Form| form.is_extra() || OPTIONAL.contains(&form.mnemonic());
        let is_wanted = |form| is_spelt(form) || !is_optional(form);
        let stage = scope.stage;
        scope.missing.retain(|&it| {
            Form::stock().any(|form| it.is_needed_by(form) && is_wanted(form))
                && (it, stage) != (Feature::Screen, Some(Stage::BUDGET))
        });
        let mut unspelt = Vec::new();
        for row in MNEMONICS {
            let due = || row.forms().filter(|&form| scope.is_due(form) && is_wanted(form));
            if due().any(|form| scope.has(form) && !is_spelt(form)) {
                unspelt.push(row.name);
            } else if due().next().is_some() && !due().any(|form| scope.has(form)) {
                self.not_built.push(row.name.to_owned());
            }
        }
        let mut lacks = Vec::new();
        if !scope.missing.is_empty() {
            lacks.push(format!("Not built yet: {}.", features(&scope.missing)));
        }
        if !unspelt.is_empty() {
            lacks.push(format!("Not yet in spec.isa, in one form or both: {}.", list(&unspelt)));
        }
        if !self.passes() {
            self.remarks.extend(lacks.into_iter().map(|text| Remark { text, place: None }));
        } else if stage.is_some() && !scope.missing.is_empty() {
            let symptom = format!("Right so far, but the level needs more. {}", lacks.join(" "));
            let rule = format!("The level also needs {}.", features(&scope.missing));
            self.add_unsuspected(&symptom, &rule);
        } else {
            self.lacks = lacks;
        }
    }

    pub(crate) fn add_wrong_alias(&mut self, symptom: &str) {
        self.add_unsuspected(
            symptom,
            "spec.isa must have each alias that the level asks for, and it must work.",
        );
    }

    /// A failure for which no component is suspected.
    pub(super) fn add_unsuspected(&mut self, symptom: &str, rule: &str) {
        self.add(unrepaired(symptom, rule, Vec::new(), ""));
        self.is_mended = false;
    }

    /// Names the instructions whose meaning only the player knows.
    pub(crate) fn add_unchecked(&mut self, mnemonics: impl Iterator<Item = impl AsRef<str>>) {
        for name in mnemonics.map(|it| printable(it.as_ref())) {
            if !self.unchecked.contains(&name) {
                self.unchecked.push(name);
            }
        }
        if !self.unchecked.is_empty() {
            let text = format!(
                "Not checked: `{}`. Only you know what the forms that you added should do.",
                self.unchecked.join("`, `")
            );
            self.remarks.push(Remark { text, place: None });
        }
    }

    pub(crate) fn add_loop(
        &mut self,
        error: &Error,
        design: &Design,
        edits: &[Edit],
        glossary: &dyn repairs::Glossary,
    ) {
        self.snapshot.propose(design, edits.first());
        if edits.is_empty() {
            self.withdraw_repairs();
        }
        self.add(match edits {
            [] => unbroken_loop(error),
            _ => repairs::finding(LOOP.to_owned(), NO_LOOPS.to_owned(), design, edits, glossary),
        });
    }

    pub(crate) fn add_defect(
        &mut self,
        defect: &Defect,
        netlist: &Netlist,
        design: &Design,
        edits: &[Edit],
        language: &Language,
    ) {
        let name = |memory| match memory {
            Memory::Main => "Main memory",
            Memory::Persistent => "Persistent memory",
        };
        let (symptom, rule) = match *defect {
            Defect::NoDevice(form) => {
                let device = match form.operation() {
                    Operation::In => "Switched input",
                    Operation::Out => "Switched output",
                    Operation::Keyboard => "Keyboard",
                    Operation::Screen => "Screen",
                    Operation::Time0 | Operation::Time1 => "Time component",
                    _ => "RAM for persistent memory",
                };
                let name = form.mnemonic();
                (
                    format!("spec.isa has `{name}`, but the circuit has no {device}."),
                    format!("A CPU with `{name}` needs a {device}."),
                )
            }
            Defect::SharedMemory(ref ports) => {
                let symptom = "There is no RAM for persistent memory, and main memory has a store port too many.";
                let places = ports.iter().rev().map(|&it| netlist.place(it)).collect();
                let reason = "if it is for `pstore`, it belongs on a RAM of its own, with the port for `pload`";
                return self.add(unrepaired(
                    symptom,
                    "Persistent memory must be a RAM of its own.",
                    places,
                    reason,
                ));
            }
            Defect::TooSmall { memory, .. } => {
                let least = size(memory.least_bytes() as u64);
                let name = name(memory);
                (
                    format!("{name} is too small: programs need at least {least}."),
                    format!("{name} must hold at least {least}."),
                )
            }
            Defect::UnlinkedScreen { screen, ref link } => {
                let symptom = "The screen does not show main memory, where programs draw.";
                let rule = "The screen must show the memory that holds the program.";
                if link.is_none() {
                    let reason = "it is not linked to main memory";
                    return self.add(unrepaired(
                        symptom,
                        rule,
                        vec![netlist.place(screen)],
                        reason,
                    ));
                }
                (symptom.to_owned(), rule.to_owned())
            }
            Defect::SmallerThanCampaign { memory, ram, bytes } => {
                let (name, place) = (name(memory), netlist.place(ram));
                let (has, full) = (size(bytes as u64), size(FULL_MEMORY.into()));
                let text = format!(
                    "{name}, {place}, holds {has}, where the campaign's holds {full}. That is too \
                     little memory for a program that uses more: its addresses wrap round without a \
                     warning."
                );
                return self.remarks.push(Remark { text, place: Some(place) });
            }
            Defect::LittleEndianRegisters(ram) => {
                let place = netlist.place(ram);
                let text = format!(
                    "The register file, {place}, is little-endian. No program can tell, but the \
                     campaign's is big-endian, and its levels look into it."
                );
                return self.remarks.push(Remark { text, place: Some(place) });
            }
        };
        self.add(repairs::finding(symptom, rule, design, edits, language));
    }

    /// What had to be guessed about the game, if there is a failure that may rest on it.
    pub(crate) fn add_guesses(&mut self, netlist: &Netlist) {
        for guess in netlist.guesses().iter().take(if self.passes() { 0 } else { GUESSES }) {
            let (place, choice) = (netlist.place(guess.origin), guess.choice);
            let text = format!("The game may differ from this check where {place} {choice}.");
            self.remarks.push(Remark { text, place: Some(place) });
        }
    }
}
