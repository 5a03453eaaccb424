//! Trials that the game's check of the IO level judges.

use symphony_language::Program;
use symphony_machine::fault::{Detection, Fault};
use symphony_machine::{Config, Engine, KeyEvent, KeyboardMode};

use super::report::{Judge, Report};
use super::trial::{Evidence, Outcome, Ungradable, run_trials};
use crate::level::{Check, KEYS, PERSISTENT_END, Stage};
use symphony_session::ideal_machine;

/// Why no program could make the check see a fault, if none could.
pub fn why_unseeable(fault: Fault) -> Option<&'static str> {
    let events =
        KEYS.iter().flat_map(|&key| [true, false].map(|pressed| KeyEvent { key, pressed }));
    let mut events = events.filter_map(|event| event.value(KeyboardMode::Localized));
    if fault.kind.detection == Detection::Impossible {
        Some("an instruction with no result has `zr` for its register D")
    } else if events.all(|it| fault.is_dormant_for_key_event(it)) {
        Some("the level's keys have only the codes 1 to 3")
    } else if (0..PERSISTENT_END).all(|it| fault.is_dormant_for_persistent_address(it)) {
        Some("the ideal CPU has only 1,000 bytes of persistent memory")
    } else {
        None
    }
}

/// Runs the check on a right CPU, and then on one for each fault. `config` gives their clock, and
/// `seed` their input.
pub fn grade_by_level(
    program: &Program,
    config: Config,
    seed: u64,
    faults: impl IntoIterator<Item = Fault>,
) -> Result<Report, Ungradable> {
    let healthy = ideal_machine(program, Config { engine: Engine::Interpreter, ..config })?;
    let start = || Check::new(Stage::DEVICES, program, healthy.clone(), seed);
    start()?.run().map_err(Ungradable::FailsLevel)?;
    let start = || start().expect("the same check has started before");
    let trials = run_trials(&Vec::from_iter(faults), start, |check, fault| {
        check.restart();
        check.machine_mut().set_fault(fault);
        match (check.run(), why_unseeable(fault)) {
            (Err(failure), _) => (Outcome::Caught, Evidence::Failure(failure)),
            (Ok(()), Some(reason)) => (Outcome::Unseeable, Evidence::Reason(reason)),
            (Ok(()), None) => (Outcome::Missed, Evidence::None),
        }
    });
    Ok(Report { trials, judge: Judge::Level })
}
