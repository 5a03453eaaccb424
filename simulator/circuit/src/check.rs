//! Lists the choices that a netlist rests on, leaving out those of spare parts.

use rustc_hash::FxHashSet;

use crate::{Choice, ComponentKind, Guess, Netlist, Op, Part};

pub(crate) fn list_guesses(netlist: &mut Netlist) {
    let mut guesses = std::mem::take(&mut netlist.guesses);
    let count = |kind| {
        netlist.parts.iter().filter(|part| part.kind == kind && can_act(netlist, part)).count()
    };
    let shared = [ComponentKind::KEYBOARD, ComponentKind::SWITCHED_INPUT]
        .map(|kind| (count(kind) > 1).then_some(kind));
    for part in &netlist.parts {
        let is_maker = matches!(part.op, Op::Join) && part.kind.has_width();
        let mut guess = |choice| guesses.push(Guess { choice, origin: part.origin });
        if is_maker && !part.width.is_multiple_of(part.inputs.len() as u8) {
            guess(Choice::UnevenMaker);
        } else if part.kind == ComponentKind::PIPELINED_LOAD_PORT {
            guess(Choice::PipelinedPort);
        } else if shared.contains(&Some(part.kind)) {
            guess(Choice::SharedDevice);
        }
    }
    for ram in netlist
        .rams
        .iter()
        .filter(|ram| ram.ports.iter().any(|&port| can_act(netlist, &netlist.parts[port])))
    {
        let origin = netlist.parts[ram.part].origin;
        if !ram.size.is_power_of_two() {
            guesses.push(Guess { choice: Choice::OddRamSize, origin });
        }
    }
    if !guesses.is_empty() {
        let parts = netlist.parts.iter().zip(netlist.parts_that_matter());
        let spare = parts.filter(|&(part, matters)| !matters && part.kind != ComponentKind::RAM);
        let spare: FxHashSet<_> = spare.map(|(part, _)| part.origin).collect();
        // An evaluator also matters through its size, which no net carries.
        guesses.retain(|it| it.choice == Choice::Placeholder || !spare.contains(&it.origin));
    }
    guesses.sort_by_key(|guess| (guess.choice, guess.origin));
    netlist.guesses = guesses;
}

/// Whether something drives its first input, which for a port or a device is the enable.
fn can_act(netlist: &Netlist, part: &Part) -> bool {
    part.inputs.first().is_some_and(|enable| !netlist.nets[enable.net].drivers.is_empty())
}

impl Netlist {
    /// For each part, whether it can affect a RAM, a device or a level's outputs, in any tick.
    /// The others are spare: at most they can cause a short circuit.
    pub fn parts_that_matter(&self) -> Vec<bool> {
        let has_effect = |part: &Part| match part.op {
            Op::Input | Op::Output | Op::Screen(_) | Op::Keyboard(_) | Op::Halt => {
                can_act(self, part)
            }
            _ if part.kind == ComponentKind::STORE_PORT => can_act(self, part),
            _ => part.kind.is_level_output() && part.origin.instance == 0,
        };
        let (mut found, mut seen) = (vec![false; self.parts.len()], vec![false; self.nets.len()]);
        let mut waiting: Vec<usize> =
            (0..self.parts.len()).filter(|&part| has_effect(&self.parts[part])).collect();
        waiting.iter().for_each(|&part| found[part] = true);
        while let Some(part) = waiting.pop() {
            for input in &self.parts[part].inputs {
                if std::mem::replace(&mut seen[input.net], true) {
                    continue;
                }
                for driver in &self.nets[input.net].drivers {
                    if !std::mem::replace(&mut found[driver.part], true) {
                        waiting.push(driver.part);
                    }
                }
            }
        }
        found
    }
}
