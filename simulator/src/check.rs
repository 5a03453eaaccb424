//! `simulator check`.

use anyhow::{Result, ensure};
use symphony_host::write_stdout;
use symphony_session::check::Check;

use crate::progress::Progress;
use crate::setup::{Trial, TrialArgs};

const EXAMPLES: &str = "\
Examples:
  simulator check                             PacMan at 1 MHz
  simulator check my-game --hz 250k --json
  simulator check my-game --keys game.keys    A recorded game";

/// Check that a program is smooth: cycles a frame, flicker and undefined behaviour
///
/// Plays what the manifest's [check] says, or a minute of random arrows and Enter, and then the
/// manifest's tests, unless --keys or --seed is given. Exits with 1 if the program is not smooth.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    trial: TrialArgs,
}

pub fn run(mut args: Args) -> Result<()> {
    let Trial { mut session, limit, budget, .. } = args.trial.trial(None, &[])?;
    ensure!(
        session.machine().knows_instructions(),
        "frames are measured between `time_0` instructions, which only a Symphony's spec.isa shows"
    );
    let mut check = Check::new(&session, budget);
    Progress::new(limit).play(&mut session, &mut check);
    let (program, tester) = (session.program(), args.trial.machine.cpu.tester());
    for test in program.settings.tests.iter().filter(|_| !args.trial.has_own_keys()) {
        let built = args.trial.program.for_test(program, test);
        if let Err(errors) = built.and_then(|built| tester.add_to(&mut check, &built, test)) {
            symphony_host::report(&errors);
            check.add_failure(&test.name, "it could not be run");
        }
    }
    let report = check.report(&session);
    let text = match args.json {
        true => serde_json::to_string_pretty(&report)? + "\n",
        false => report.to_string(),
    };
    write_stdout(text.as_bytes())?;
    ensure!(report.smooth, "the check failed");
    Ok(())
}
