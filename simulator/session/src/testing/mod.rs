//! Runs the tests that a manifest declares.

mod run;
mod values;

use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use image::{ImageReader, Limits};
use symphony_files::Files;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_language::{Attachment, Moment, Program, Test};
use symphony_machine::{Engine, Picture};

use self::run::{Run, Timing};
use crate::check::Check;
use crate::{Hardware, Hz, Limit, Script, Session};

/// How long a test runs after its moment if it does not say, and the program does not end first.
const DEFAULT_LENGTH: Duration = Duration::from_secs(10);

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

/// What tests run on. Each is given the program as built with its [`settings`](Test::settings).
#[derive(Clone, Copy)]
pub struct Tester<'a> {
    /// Has the tests' keys and screenshots.
    pub files: &'a dyn Files,
    /// What executes the instructions.
    pub engine: Engine,
    /// The CPU.
    pub hardware: &'a Hardware,
}

impl Tester<'_> {
    /// Runs a test at 1 MHz, unless its keys say otherwise.
    pub fn run(self, program: &Arc<Program>, test: &Test) -> Result<Outcome, Diagnostics> {
        let (mut session, limit) = self.start(program, test, Hz::DEFAULT)?;
        let is_timed = test.budget.is_some() && test.call.is_none();
        let timing = if is_timed { Timing::OwnBudget } else { Timing::Nothing };
        let check = Check::new(&session, test.budget);
        let Run { failures, .. } = Run::play(test, &mut session, limit, check, timing);
        let picture = session.machine().picture();
        let screenshot_failure =
            test.screenshot.as_ref().and_then(|file| screenshot(self.files, file, &picture).err());
        Ok(Outcome { failures, screenshot_failure, picture })
    }

    /// Runs a test at the speed of a check that has been played, and adds it to that.
    pub fn add_to(
        self,
        check: &mut Check,
        program: &Arc<Program>,
        test: &Test,
    ) -> Result<(), Diagnostics> {
        let (mut session, limit) = self.start(program, test, check.hz())?;
        let own = check.for_test(&session);
        let run = Run::play(test, &mut session, limit, own, Timing::Check);
        check.add_test(&test.name, &session, &run.check, run.call);
        run.failures.first().inspect(|failure| check.add_failure(&test.name, failure));
        Ok(())
    }

    fn start(
        self,
        program: &Arc<Program>,
        test: &Test,
        hz: Hz,
    ) -> Result<(Session, Limit), Diagnostics> {
        let mut script = match &test.keys {
            Some(keys) => Script::parse(&keys.name(), &keys.read(self.files)?)?,
            None => Script::default(),
        };
        script.input.extend(&test.input);
        script.hz.get_or_insert(hz);
        let length = match (test.seconds, &test.at) {
            (Some(seconds), _) => Duration::from_secs_f64(seconds),
            _ if script.has_end() => Duration::MAX,
            (_, &Some(Moment::Seconds(start))) => Duration::from_secs_f64(start) + DEFAULT_LENGTH,
            _ => DEFAULT_LENGTH,
        };
        let session = Session::start(Arc::clone(program), &script, self.engine, self.hardware)
            .map_err(|error| Diagnostic::error(error.to_string()))?;
        Ok((session, Limit::NONE.or_time(length)))
    }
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
