//! `simulator test`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use symphony_files::{printable, printable_path};
use symphony_host::{Guard, OutputError, write_atomically, write_stdout};
use symphony_language::Test;
use symphony_session::capture;
use symphony_session::testing::Outcome;

use crate::cpu::CpuArgs;
use crate::program::ProgramArgs;

const EXAMPLES: &str = "\
A test in rom.toml:
  [[test]]
  name = \"right moves the player\"
  keys = [\"0.5 hold right 1\"]
  seconds = 2
  variables = { player_x = 60 }

  [[test]]
  name = \"a full row scores\"
  settings = { LEVEL = 5 }
  set = { \"board[190]\" = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1] }
  call = \"clear_rows\"
  variables = { r1 = 1, score = 200 }

Examples:
  simulator test my-game
  simulator test my-game --only right --update";

/// Run the tests that a manifest declares
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Run only the tests whose names contain this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Make the expected screenshots show what the screen does
    #[arg(long)]
    update: bool,
    #[command(flatten, next_help_heading = "Machine")]
    cpu: CpuArgs,
}

pub fn run(mut args: Args) -> Result<()> {
    args.cpu.connect(&mut args.program)?;
    let program = args.program.load()?;
    let (name, all) = (printable(&program.name), &program.settings.tests);
    ensure!(
        !all.is_empty(),
        "`{name}` has no tests: add a [[test]] to its manifest, as --help shows"
    );
    let only = args.only.clone().unwrap_or_default();
    let tests: Vec<&Test> = all.iter().filter(|test| test.name.contains(&only)).collect();
    ensure!(!tests.is_empty(), "no test's name contains `{}`", printable(&only));

    guard_pictures(&args, &tests)?;

    // Each picture is saved or dropped as its test ends.
    let verdict = |test: &&Test| {
        let outcome = args.cpu.tester().run(&args.program.for_test(&program, test)?, test);
        outcome.map(|outcome| judge(test, outcome, args.update))
    };
    let verdicts: Vec<_> = tests.par_iter().map(verdict).collect();
    let mut failed = 0;
    for (test, verdict) in tests.iter().zip(verdicts) {
        let (passed, remarks) = verdict.unwrap_or_else(|errors| {
            symphony_host::report(&errors);
            Ok((false, vec!["it could not be run".to_owned()]))
        })?;
        failed += usize::from(!passed);
        let mut text =
            format!("{} {}\n", if passed { "ok    " } else { "FAILED" }, printable(&test.name));
        remarks.iter().try_for_each(|remark| writeln!(text, "       {}", printable(remark)))?;
        write_stdout(text.as_bytes())?;
    }
    write_stdout(format!("{} passed, {failed} failed\n", tests.len() - failed).as_bytes())?;
    ensure!(failed == 0, "the tests failed");
    Ok(())
}

/// Fails if a picture that a test may save would replace an input. With `--update` the expected
/// screenshots are the outputs; tests may share one otherwise.
fn guard_pictures(args: &Args, tests: &[&Test]) -> Result<()> {
    let expected = tests.iter().filter_map(|test| test.screenshot.as_ref()?.path());
    if args.update {
        let keys = tests.iter().filter_map(|test| Some(test.keys.as_ref()?.path()?.to_owned()));
        let inputs = args.program.build().1.into_iter().chain(args.program.other_inputs.clone());
        let mut guard = Guard::new(inputs.chain(keys));
        return Ok(expected.into_iter().try_for_each(|path| guard.permit_new(path))?);
    }
    let guard = std::cell::LazyCell::new(|| args.program.guard());
    expected.into_iter().try_for_each(|path| match Guard::clone(&guard).permit_new(&actual(path)) {
        // Tests may run where nothing can be written. One that fails there says so.
        Err(OutputError::Unwritable(_)) => Ok(()),
        permission => Ok(permission?),
    })
}

/// Where a picture goes that differs from the one at `expected`.
fn actual(expected: &Path) -> PathBuf {
    expected.with_extension("actual.png")
}

/// Whether the test passed, and what to say. A picture that differs is saved, to be looked at.
fn judge(test: &Test, outcome: Outcome, update: bool) -> Result<(bool, Vec<String>)> {
    let Outcome { failures: mut remarks, screenshot_failure, picture, .. } = outcome;
    let passed = remarks.is_empty();
    let Some(failure) = screenshot_failure else { return Ok((passed, remarks)) };
    let save = |path: PathBuf| -> Result<String> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        write_atomically(&path, &capture::png(&picture)?)?;
        Ok(format!("saved the screen as `{}`", printable_path(&path)))
    };
    let expected = test.screenshot.as_ref().and_then(|file| file.path());
    if let Some(path) = expected.filter(|_| update) {
        remarks.push(save(path.to_owned())?);
        return Ok((passed, remarks));
    }
    remarks.push(failure);
    if let Some(path) = expected.filter(|path| path.exists()) {
        remarks.push(save(actual(path)).unwrap_or_else(|error| error.to_string()));
    }
    Ok((false, remarks))
}
