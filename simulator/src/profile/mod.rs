//! `simulator profile`.

mod plot;

use std::fmt::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use inferno::flamegraph;
use symphony_files::printable;
use symphony_host::write_output;
use symphony_judge::{Outcome, Verdict};
use symphony_session::profile::{Profile, Profiler, Tally};
use symphony_session::{Session, check};

use crate::output::Results;
use crate::progress::Progress;
use crate::setup::{LevelArgs, Trial, TrialArgs};

const EXAMPLES: &str = "\
Examples:
  simulator profile my-game --flame flame.svg --plot frames.svg
  simulator profile my-game --keys game.keys --top 0    Every row, for a recorded game
  simulator profile my.asm --level sort                 All the tests of a programming level";
const NO_FRAMES: &str = "the program had no frames after its first second";

/// Count cycles by routine and by line, for the whole run and for the worst frame
///
/// Plays the same keys as `check`, or the tests of --level, and also lists the lines that never ran.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Rows in each table; 0 for all
    #[arg(long, value_name = "N", default_value_t = 15)]
    top: usize,
    /// Print everything as JSON
    #[arg(long)]
    json: bool,
    /// Save a flame graph of the whole run as an SVG; `-` is stdout
    #[arg(long, value_name = "FILE")]
    flame: Option<PathBuf>,
    /// Save a flame graph of the worst frame as an SVG; `-` is stdout
    #[arg(long, value_name = "FILE")]
    flame_worst: Option<PathBuf>,
    /// Save a plot of cycles per frame against the budget as an SVG; `-` is stdout
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    trial: TrialArgs,
}

pub fn run(mut args: Args) -> Result<()> {
    let outputs = [&args.flame, &args.flame_worst, &args.plot];
    let results = Results::beside(&outputs);
    let Trial { mut session, limit, budget, challenge } =
        args.trial.trial(Some(&args.level), &outputs)?;
    let start = challenge.map(|challenge| (challenge, session.clone()));
    let budget = check::budget(session.hz(), budget);
    let mut profiler = Profiler::new(&session);
    let ending = Progress::new(limit).play(&mut session, &mut profiler);
    let profile = profiler.finish(&session);
    // A run that was cut short by a limit has no verdict.
    let verdict = start.filter(|_| ending.is_some()).map(|(level, start)| level.verdict(&start));

    let rows = if args.top == 0 { usize::MAX } else { args.top };
    let text = if args.json {
        json(&profile, &session, verdict.as_ref())?
    } else {
        let verdict = verdict.as_ref().map_or(String::new(), |verdict| format!("\n{verdict}"));
        tables(&profile, &session, rows)? + &verdict
    };
    results.print(&text)?;
    let name = printable(&session.program().name);
    if let Some(path) = &args.flame {
        write_output(Some(path), &flame(&profile.work, format!("{name}, without waiting"))?)?;
    }
    if let Some(path) = &args.flame_worst {
        let (_, tally) = profile.worst_frame.as_ref().context(NO_FRAMES)?;
        write_output(Some(path), &flame(tally, format!("{name}, worst frame"))?)?;
    }
    if let Some(path) = &args.plot {
        anyhow::ensure!(!profile.frames.is_empty(), NO_FRAMES);
        write_output(Some(path), plot::svg(&profile.frames, budget)?.as_bytes())?;
    }
    match (verdict, ending) {
        (Some(Verdict { report: Some(report), .. }), _) => Err(report.into()),
        (Some(Verdict { outcome, .. }), _) if outcome != Outcome::Won => {
            bail!("the level is {outcome}")
        }
        (None, Some(ending)) if ending.is_failure() => Err(ending.report(&session).into()),
        _ => Ok(()),
    }
}

fn json(profile: &Profile, session: &Session, verdict: Option<&Verdict>) -> Result<String> {
    let worst = profile.worst_frame.as_ref();
    let mut value = serde_json::json!({
        "program": session.program().name,
        "seconds": session.elapsed().as_secs_f64(),
        "cycles": session.cycles(),
        "waiting_cycles": profile.waiting_cycles,
        "work": profile.work,
        "worst_frame": worst.map(|(_, tally)| tally),
        "worst_at_seconds": worst.map(|(point, _)| point.time.as_secs_f64()),
        "never_run": profile.never_run,
    });
    if let Some(verdict) = verdict {
        value["verdict"] = verdict.outcome.key().into();
    }
    Ok(serde_json::to_string_pretty(&value)? + "\n")
}

fn tables(profile: &Profile, session: &Session, rows: usize) -> Result<String, fmt::Error> {
    let mut text = String::new();
    writeln!(
        text,
        "Whole run: {} cycles in {:.2} s, {} of work and {} of waiting",
        session.cycles(),
        session.elapsed().as_secs_f64(),
        profile.work.cycles,
        profile.waiting_cycles
    )?;
    write_tally(&mut text, &profile.work, rows)?;
    if let Some((point, tally)) = &profile.worst_frame {
        let seconds = point.time.as_secs_f64();
        writeln!(text, "\nWorst frame: {} cycles, at {seconds:.2} s", point.cycles)?;
        write_tally(&mut text, tally, rows)?;
    }
    if !profile.never_run.is_empty() {
        writeln!(text, "\nNever ran:")?;
        write_rows(&mut text, profile.never_run.iter().map(|lines| format!("  {lines}")), rows)?;
    }
    Ok(text)
}

fn write_tally(text: &mut String, tally: &Tally, rows: usize) -> fmt::Result {
    let share =
        |cycles: u64| format!("{cycles:>12} {:>5.1}%", 100.0 * cycles as f64 / tally.cycles as f64);
    writeln!(text, "\n{:>19} {:>19}  routine", "own cycles", "with callees")?;
    let routines = tally.routines.iter().map(|routine| {
        format!("{} {}  {}", share(routine.own_cycles), share(routine.total_cycles), routine.name)
    });
    write_rows(text, routines, rows)?;
    writeln!(text, "\n{:>19}  line", "cycles")?;
    let width = tally.lines.iter().take(rows).map(|line| line.place.chars().count()).max();
    let lines = tally.lines.iter().map(|line| {
        let words = line.text.split_whitespace().collect::<Vec<_>>().join(" ");
        format!("{}  {:2$}  {words}", share(line.cycles), line.place, width.unwrap_or(0))
    });
    write_rows(text, lines, rows)
}

fn write_rows(
    text: &mut String,
    rows: impl ExactSizeIterator<Item = String>,
    most: usize,
) -> fmt::Result {
    let more = rows.len().saturating_sub(most);
    rows.take(most).try_for_each(|row| writeln!(text, "{}", printable(row.trim_end())))?;
    if more > 0 { writeln!(text, "  and {more} more; --top 0 shows all") } else { Ok(()) }
}

fn flame(tally: &Tally, title: String) -> Result<Vec<u8>> {
    let mut options = flamegraph::Options::default();
    options.title = title;
    options.count_name = "cycles".to_owned();
    options.name_type = "Routine:".to_owned();
    options.deterministic = true;
    let lines: Vec<String> =
        tally.stacks.iter().map(|(stack, cycles)| format!("{stack} {cycles}")).collect();
    let mut svg = Vec::new();
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg)?;
    Ok(svg)
}
