//! Runs the tests that a manifest declares.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use image::{ImageReader, Limits};
use symphony_assembler::diagnostic::{Diagnostic, Diagnostics, closest};
use symphony_assembler::{Attachment, Program, SymbolKind, Test};
use symphony_machine::{Engine, Machine, Picture};

use crate::check::Check;
use crate::notice::last_instruction;
use crate::{Ending, Event, Limit, Script, Session, locate};

/// How long a test runs if it does not say, and the program does not end first.
const DEFAULT_LENGTH: Duration = Duration::from_secs(10);
/// How long a frame that is under way at the end has to finish.
const LAST_FRAME: Duration = Duration::from_millis(17);
const SHOWN_VALUES: usize = 16;

/// How a test went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Each way in which the run differed from what was expected, the screenshot apart.
    pub failures: Vec<String>,
    /// How the picture differs from the test's screenshot, if it does.
    pub screenshot_failure: Option<String>,
    /// The screen at the end.
    pub picture: Picture,
}

/// Runs one of the program's tests at 1 MHz, unless its keys say otherwise.
pub fn run(program: &Arc<Program>, test: &Test) -> Result<Outcome, Diagnostics> {
    let mut script = match &test.keys {
        Some(keys) => Script::parse(&keys.name(), &keys.read()?)?,
        None => Script::default(),
    };
    script.input.extend(&test.input);
    let unsaid = if script.has_end() { Duration::MAX } else { DEFAULT_LENGTH };
    let length = test.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let limit = Limit::NONE.or_time(length.unwrap_or(unsaid));
    let mut session = Session::new(Arc::clone(program), &script, Engine::default())
        .map_err(|error| Diagnostic::error(error.to_string()))?;

    let mut check = test.budget.map(|budget| Check::new(&session, Some(budget)));
    let (mut failures, mut outputs, mut is_finishing) = (Vec::new(), Vec::new(), false);
    let kept = test.out.as_ref().map_or(0, |expected| expected.len() + SHOWN_VALUES);
    loop {
        let event = match &mut check {
            _ if is_finishing => {
                session.finish_frame(Limit::NONE.or_time(limit.time.saturating_add(LAST_FRAME)))
            }
            Some(check) => check.run(&mut session, limit),
            None => session.run(limit),
        };
        match event {
            Event::Output(value) if outputs.len() < kept => outputs.push(value),
            // With a budget, the check reports these.
            Event::Warning(warning) if check.is_none() => failures.push(warning.describe(program)),
            Event::Ended(ending) if ending.is_failure() && check.is_none() => {
                failures.push(ending.describe(program));
                if let Ending::EmptyMemory { .. } = ending
                    && let Some(last) = last_instruction(&session)
                {
                    failures.push(format!("its last instruction was at {}", locate(program, last)));
                }
                break;
            }
            Event::Limit if !is_finishing => {
                failures.extend(check.take().into_iter().flat_map(|c| c.report(&session).problems));
                is_finishing = true;
            }
            Event::Limit | Event::Interrupted | Event::Ended(_) => break,
            Event::Output(_) | Event::Warning(_) | Event::Reset => {}
        }
    }
    failures.extend(check.into_iter().flat_map(|check| check.report(&session).problems));
    failures.extend(test.out.as_ref().and_then(|expected| differences("out", expected, &outputs)));
    for (name, expected) in &test.variables {
        failures.extend(variable(program, session.machine(), name, expected).err());
    }
    let picture = session.machine().picture();
    let screenshot_failure =
        test.screenshot.as_ref().and_then(|file| screenshot(file, &picture).err());
    Ok(Outcome { failures, screenshot_failure, picture })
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

fn variable(
    program: &Program,
    machine: &Machine,
    name: &str,
    expected: &[i64],
) -> Result<(), String> {
    let variables =
        || program.symbols().iter().filter(|symbol| symbol.kind == SymbolKind::Variable);
    let Some(symbol) = variables().find(|symbol| symbol.name == name) else {
        let near = closest(name, variables().map(|symbol| symbol.name.as_str()));
        let hint = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
        return Err(format!("no .ram block has a variable `{name}`{hint}"));
    };
    // A record has no one width, so it is compared byte by byte.
    let width = if [2, 4, 8].contains(&symbol.element) { symbol.element as usize } else { 1 };
    if (expected.len() * width) as u64 > symbol.size {
        let count = symbol.size / width as u64;
        return Err(format!("`{name}` has {count} values, fewer than the test gives"));
    }
    let bytes = machine.memory().read(symbol.value as u32, expected.len() * width);
    let got = bytes.chunks(width).zip(expected).map(|(bytes, &expected)| {
        let is_negative = bytes[0] >= 0x80 && (symbol.signed || expected < 0);
        bytes.iter().fold(-i64::from(is_negative), |value, &byte| value << 8 | i64::from(byte))
    });
    differences(name, expected, &got.collect::<Vec<_>>()).map_or(Ok(()), Err)
}

fn screenshot(file: &Attachment, picture: &Picture) -> Result<(), String> {
    const LARGEST_SIDE: u32 = 1024;
    let name = file.name();
    let bytes = file.read().map_err(|_| format!("cannot read `{name}`; --update makes it"))?;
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
