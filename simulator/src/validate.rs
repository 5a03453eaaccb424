//! `simulator validate`.

use std::fmt::Write;

use anyhow::{Result, ensure};
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_host::write_stdout;
use symphony_judge::validate::{
    Outcome, Report, Ungradable, UnitChecks, Validation, grade_by_level,
};
use symphony_machine::fault::{Detection, Fault, FaultKind, Unit};
use symphony_machine::{Config, MemorySize};
use symphony_session::{Script, Session, StartError, script};

use crate::level;
use crate::program::ProgramArgs;

const EXAMPLES: &str = "\
Examples:
  simulator validate                                  PacMan's self-test
  simulator validate --level                          PacMan's variant for the level's check
  simulator validate --list                           The kinds of fault
  simulator validate my-test.asm --only alu --details
  simulator validate my-test.bin --unit alu=1-9 --unit memory=10,12";

/// Grade a self-test on a healthy machine and on thousands of miswired ones
///
/// The program must send 0xC0DE to `out` for a pass, or 0xE000 plus the number of the check that
/// failed. A constant such as `const CHECK_ALU_CARRY = 7` says that check 7 names the ALU. Exits
/// with 1 if the healthy machine does not pass, or a faulty one does that needs no person.
///
/// With --level the game's check of the IO level does the judging, so any program can be graded.
/// It then exits with 1 if a faulty machine wins the level that some program would have caught.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("variant", |it| level::variant_unless_named(it).default_value_if("level", "true", symphony_judge::level::VARIANT)))]
#[command(mut_arg("program", |it| it))]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Grade by the game's check of the IO level [default program: PacMan's variant `level`]
    #[arg(long, conflicts_with_all = ["unit", "memory", "cycles"])]
    level: bool,
    /// Print every machine's result as JSON
    #[arg(long)]
    json: bool,
    /// Also print a table by kind, and each machine that was not named rightly
    #[arg(long, conflicts_with = "json")]
    details: bool,
    /// Print the kinds of fault, or with --only their faults, and run nothing
    #[arg(long, conflicts_with_all = ["json", "details"])]
    list: bool,
    /// Try only this unit, kind or fault; may be repeated
    #[arg(long, value_name = "NAME", value_parser = selection)]
    only: Vec<Selection>,
    /// Say which checks name a unit, as in alu=3,10-19; may be repeated
    #[arg(long, value_name = "UNIT=CHECKS")]
    unit: Vec<UnitChecks>,
    /// The size of main memory, a power of two such as 64K [default: the manifest's, or 16M]
    #[arg(long, value_name = "SIZE", value_parser = script::parse_memory_size)]
    memory: Option<MemorySize>,
    /// Cycles to wait for a verdict [default: five times the healthy machine's, or 500000]
    #[arg(long, value_name = "N")]
    cycles: Option<u64>,
}

#[derive(Clone)]
struct Selection(Vec<Fault>);

pub fn run(args: Args) -> Result<()> {
    let chosen =
        |fault: &Fault| args.only.is_empty() || args.only.iter().any(|it| it.0.contains(fault));
    let faults = Fault::all().filter(chosen);
    if args.list {
        let text = match args.only.is_empty() {
            true => kinds(),
            false => faults.fold(String::new(), |text, fault| text + &format!("{fault}\n")),
        };
        return Ok(write_stdout(text.as_bytes())?);
    }
    let report = if args.level { by_level(&args, faults)? } else { by_self_test(&args, faults)? };
    let text = match (args.json, args.details) {
        (true, _) => format!("{:#}\n", report.to_json()),
        (_, true) => format!("{}\n{report}", report.details()),
        _ => report.to_string(),
    };
    write_stdout(text.as_bytes())?;
    let (missed, machines) = (report.count(Outcome::Missed), report.trials.len());
    let passed = if args.level { "won the level" } else { "passed" };
    ensure!(missed == 0, "{missed} of {machines} faulty machines {passed}");
    Ok(())
}

fn by_level(args: &Args, faults: impl Iterator<Item = Fault>) -> Result<Report> {
    let program = level::load(&args.program)?;
    match grade_by_level(&program, Config::default(), 0, faults) {
        Err(Ungradable::FailsLevel(failure)) => Err(failure.report(&program).into()),
        result => Ok(result?),
    }
}

fn by_self_test(args: &Args, faults: impl Iterator<Item = Fault>) -> Result<Report> {
    let program = args.program.load()?;
    program.isa().as_symphony().map_err(StartError::from)?;
    let script = Script { memory: args.memory, ..Script::default() };
    let mut validation = Validation::new(&program, Session::config(&program, &script));
    validation.timeout = args.cycles;
    args.unit.iter().for_each(|checks| validation.units.insert(checks));
    let report = validation.run(faults)?;
    if validation.units.is_empty() {
        let warning = Diagnostic::warning(
            "no check names a unit, so every catch counts as misnamed: \
             define constants such as `CHECK_ALU = 3`, or pass `--unit alu=3`",
        );
        symphony_host::report(&Diagnostics::new(Default::default(), vec![warning]));
    }
    Ok(report)
}

/// The catalogue, a line for each kind.
fn kinds() -> String {
    let mut text = format!("{:10} {:36} {:>6}  What is wrong\n", "Unit", "First fault", "Faults");
    for kind in FaultKind::all() {
        let (count, about) = (kind.faults().len(), &kind.about);
        let note = match kind.detection {
            Detection::SelfTest => "",
            Detection::Person => " (needs a person)",
            Detection::Comparison => " (needs --level)",
            Detection::Impossible => " (harms no program)",
        };
        if let Some(first) = kind.faults().next() {
            let _ = writeln!(text, "{:10} {first:36} {count:6}  {about}{note}", kind.unit);
        }
    }
    text
}

fn selection(name: &str) -> Result<Selection, String> {
    let unit = Unit::from_name(name);
    let matches =
        |kind: &&FaultKind| unit == Some(kind.unit) || kind.name.eq_ignore_ascii_case(name);
    let faults: Vec<_> =
        FaultKind::all().iter().filter(matches).flat_map(FaultKind::faults).collect();
    Ok(Selection(if faults.is_empty() { vec![crate::cpu::fault(name)?] } else { faults }))
}
