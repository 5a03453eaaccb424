//! Runs the tests that a manifest declares.

use std::io::Cursor;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use image::{ImageReader, Limits};
use symphony_files::Files;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_language::{Attachment, Program, Test};
use symphony_machine::{Engine, Picture};

use crate::check::Check;
use crate::debug::{self, Shape};
use crate::notice::last_instruction;
use crate::{Ending, Event, Hardware, Limit, Monitor, Script, Session, Stopped, Warning, locate};

/// How long a test runs if it does not say, and the program does not end first.
const DEFAULT_LENGTH: Duration = Duration::from_secs(10);
/// How long a frame that is under way at the end has to finish.
const LAST_FRAME: Duration = Duration::from_millis(17);
const SHOWN_VALUES: usize = 16;

/// How a test went.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Each way in which the run differed from what was expected, the screenshot apart.
    pub failures: Vec<String>,
    /// How the picture differs from the test's screenshot, if it does.
    pub screenshot_failure: Option<String>,
    /// The screen at the end.
    pub picture: Picture,
}

/// Runs one of the program's tests at 1 MHz, unless its keys say otherwise.
pub fn run(
    files: &dyn Files,
    program: &Arc<Program>,
    test: &Test,
    engine: Engine,
    hardware: &Hardware,
) -> Result<Outcome, Diagnostics> {
    let mut script = match &test.keys {
        Some(keys) => Script::parse(&keys.name(), &keys.read(files)?)?,
        None => Script::default(),
    };
    script.input.extend(&test.input);
    let unsaid = if script.has_end() { Duration::MAX } else { DEFAULT_LENGTH };
    let length = test.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let limit = Limit::NONE.or_time(length.unwrap_or(unsaid));
    let mut session = Session::start(Arc::clone(program), &script, engine, hardware)
        .map_err(|error| Diagnostic::error(error.to_string()))?;

    let mut run = Run {
        check: test.budget.map(|budget| Check::new(&session, Some(budget))),
        kept: test.out.as_ref().map_or(0, |expected| expected.len() + SHOWN_VALUES),
        outputs: Vec::new(),
        failures: Vec::new(),
    };
    let stopped = session.run_with(limit, &mut run);
    // With a budget, the check reports the warnings and the ending.
    match run.check.take() {
        Some(check) => run.failures = check.report(&session).problems,
        None => run.note_ending(&session, stopped),
    }
    if stopped == Stopped::AtLimit {
        let latest = Limit::NONE.or_time(limit.time.saturating_add(LAST_FRAME));
        let stopped = session.run_to_frame_end(latest, &mut run);
        run.note_ending(&session, stopped);
    }
    let Run { outputs, mut failures, .. } = run;
    failures.extend(test.out.as_ref().and_then(|expected| differences("out", expected, &outputs)));
    for (name, expected) in &test.variables {
        failures.extend(variable(&session, name, expected).err());
    }
    let picture = session.machine().picture();
    let screenshot_failure =
        test.screenshot.as_ref().and_then(|file| screenshot(files, file, &picture).err());
    Ok(Outcome { failures, screenshot_failure, picture })
}

/// What a test's run has given so far.
struct Run {
    check: Option<Check>,
    /// How many outputs are worth keeping.
    kept: usize,
    outputs: Vec<u32>,
    failures: Vec<String>,
}

impl Run {
    fn note_ending(&mut self, session: &Session, stopped: Stopped) {
        let Some(ending) = stopped.ending().filter(|ending| ending.is_failure()) else { return };
        self.failures.push(ending.describe(session));
        if let Ending::EmptyMemory { .. } = ending
            && let Some(last) = last_instruction(session)
        {
            let place = locate(session.program(), last);
            self.failures.push(format!("its last instruction was at {place}"));
        }
    }
}

impl Monitor for Run {
    fn advance(&mut self, session: &mut Session, limit: Limit) -> Event {
        match &mut self.check {
            Some(check) => check.advance(session, limit),
            None => session.run(limit),
        }
    }

    fn output(&mut self, _: &Session, value: u32) -> ControlFlow<()> {
        if self.outputs.len() < self.kept {
            self.outputs.push(value);
        }
        ControlFlow::Continue(())
    }

    fn warning(&mut self, session: &Session, warning: Warning) {
        self.failures.push(warning.describe(session));
    }
}

fn differences<T: PartialEq + std::fmt::Debug>(
    name: &str,
    expected: &[T],
    got: &[T],
) -> Option<String> {
    if let ([expected], [got]) = (expected, got) {
        return (expected != got).then(|| format!("`{name}` is {got:?}, not {expected:?}"));
    }
    let first = (0..expected.len().max(got.len())).find(|&i| expected.get(i) != got.get(i))?;
    let from = first / SHOWN_VALUES * SHOWN_VALUES;
    let [got, expected] = [got, expected].map(|all| &all[from..all.len().min(from + SHOWN_VALUES)]);
    let place = if from == 0 { String::new() } else { format!(" from index {from}") };
    Some(format!("`{name}`{place} is {got:?}, not {expected:?}"))
}

fn variable(session: &Session, name: &str, expected: &[i64]) -> Result<(), String> {
    let (address, Shape { size, element, signed, .. }) = debug::variable(name, session)?;
    // A record has no one width, so it is compared byte by byte.
    let width = if [2, 4, 8].contains(&element) { element as usize } else { 1 };
    let count = size as usize / width;
    if expected.len() > count {
        return Err(format!("`{name}` has {count} values, fewer than the test gives"));
    }
    let bytes = session.machine().memory().read(address, expected.len() * width);
    let got = bytes.chunks(width).zip(expected).map(|(bytes, &expected)| {
        let is_negative = bytes[0] >= 0x80 && (signed || expected < 0);
        bytes.iter().fold(-i64::from(is_negative), |value, &byte| value << 8 | i64::from(byte))
    });
    differences(name, expected, &got.collect::<Vec<_>>()).map_or(Ok(()), Err)
}

fn screenshot(files: &dyn Files, file: &Attachment, picture: &Picture) -> Result<(), String> {
    const LARGEST_SIDE: u32 = 1024;
    let name = file.name();
    let bytes = file.read(files).map_err(|_| format!("cannot read `{name}`; --update makes it"))?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), image::ImageFormat::Png);
    reader.limits(limits);
    let expected =
        reader.decode().map_err(|error| format!("`{name}` is not a PNG of a screen: {error}"))?;
    let (width, height) = (expected.width(), expected.height());
    if (width, height) != (picture.width, picture.height) {
        let Picture { width: columns, height: rows, .. } = picture;
        return Err(format!("the screen is {columns}x{rows}, but `{name}` is {width}x{height}"));
    }
    let expected = expected.into_rgb8();
    let mut wrong = expected.enumerate_pixels().filter(|&(x, y, rgb)| picture.pixel(x, y) != rgb.0);
    let Some((x, y, _)) = wrong.next() else { return Ok(()) };
    Err(format!("{} pixels differ from `{name}`, the first at ({x}, {y})", 1 + wrong.count()))
}
