//! Tries a script on a circuit without memory, a thousand inputs at a time.

use symphony_circuit::bits::{LANES, Lanes, Logic};

use super::miter::Miter;
use super::spec::{Script, Spec};

/// Gates that give 1 for an input that the circuit gets wrong. `None` if they would be too many.
pub fn of(miter: &Miter) -> Option<Lanes> {
    let mut logic = Logic::with_seed(0);
    let step = miter.step(&mut logic, &miter.reset()).ok()?;
    let is_wrong = step.claim.broken(&mut logic);
    Some(Lanes::new(&logic, &step.inputs, is_wrong))
}

/// The first ticks that fail, up to `most`, each with its inputs, which are not confined yet.
pub fn failures(
    lanes: &mut Lanes,
    spec: &Spec,
    script: Script,
    most: usize,
) -> Vec<(u64, Vec<u64>)> {
    let (mut draw, ticks) = (spec.draw(script), spec.ticks(script));
    let (mut ports, mut inputs) = (vec![[0; LANES]; spec.inputs.len()], vec![0; spec.inputs.len()]);
    let mut failures = Vec::new();
    for first in (0..ticks).step_by(LANES) {
        let count = (ticks - first).min(LANES as u64) as usize;
        for lane in 0..count {
            draw(&mut inputs);
            for (index, port) in ports.iter_mut().enumerate() {
                port[lane] = inputs[index];
            }
        }
        let failing =
            lanes.run(&ports).take_while(|&lane| lane < count).take(most - failures.len());
        failures.extend(
            failing.map(|lane| (first + lane as u64, ports.iter().map(|it| it[lane]).collect())),
        );
        if failures.len() == most {
            break;
        }
    }
    failures
}
