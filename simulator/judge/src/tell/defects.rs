//! Says what is amiss before any case has run.

use symphony_circuit::{ComponentPlace, Error, Netlist};
use symphony_machine::Operation;

use super::diagnosis::{Diagnosis, Finding, Remark, Suspect};
use super::{repairs, words::size};
use crate::locate::design::Design;
use crate::repair::edit::Edit;
use crate::task::symphony::inspect::{Defect, Memory};
use crate::task::symphony::{language::Language, program::FULL_MEMORY};

const LOOP: &str = "The circuit has a circular dependency, so the game will not run it.";
/// The most guesses that are named.
const GUESSES: usize = 5;

fn unrepaired(symptom: &str, places: Vec<ComponentPlace>, reason: &str) -> Finding {
    let suspects = places.into_iter().map(|place| Suspect { place, reason: reason.to_owned() });
    Finding { symptom: symptom.to_owned(), suspects: suspects.collect(), ..Finding::default() }
}

pub fn unstacked(ports: Vec<ComponentPlace>) -> Finding {
    let symptom = "No instruction is fetched: the ports above main memory have a gap.";
    unrepaired(symptom, ports, "it is not stacked on a RAM")
}

pub fn unbroken_loop(error: &Error) -> Finding {
    unrepaired(LOOP, error.places.clone(), "it is part of the loop")
}

impl Diagnosis {
    pub(crate) fn add_loop(
        &mut self,
        error: &Error,
        design: &Design,
        edits: &[Edit],
        amendable: &dyn repairs::Amendable,
    ) {
        self.snapshot.propose(design, edits.first());
        self.findings.push(match edits {
            [] => unbroken_loop(error),
            _ => repairs::finding(LOOP.to_owned(), design, edits, amendable),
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
        let symptom = match *defect {
            Defect::NoDevice(form) => {
                let device = match form.operation() {
                    Operation::In => "Switched input",
                    Operation::Out => "Switched output",
                    Operation::Keyboard => "Keyboard",
                    Operation::Screen => "Screen",
                    Operation::Time0 | Operation::Time1 => "Time component",
                    _ => "RAM for persistent memory",
                };
                format!("spec.isa has `{}`, but the circuit has no {device}.", form.mnemonic())
            }
            Defect::TooSmall { memory, .. } => {
                let least = size(memory.least_bytes() as u64);
                format!("{} is too small: programs need at least {least}.", name(memory))
            }
            Defect::UnlinkedScreen { screen, ref link } => {
                let symptom = "The screen does not show main memory, where programs draw.";
                if link.is_none() {
                    let reason = "it is not linked to main memory";
                    return self.findings.push(unrepaired(
                        symptom,
                        vec![netlist.place(screen)],
                        reason,
                    ));
                }
                symptom.to_owned()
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
        self.findings.push(repairs::finding(symptom, design, edits, language));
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
