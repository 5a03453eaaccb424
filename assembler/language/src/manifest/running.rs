//! What a manifest says about running its program.

use serde::Deserialize;
use std::path::Path;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_files::{Files, Location, MAX_TEXT_BYTES};

/// How a program is run. The default is that of a program with no manifest.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Whether `out` is heard.
    pub tones: bool,
    /// The bytes of memory that it runs in, if not all 16 MiB.
    pub memory: Option<u32>,
    /// What `simulator check` plays.
    pub check: Check,
    /// What `simulator test` runs.
    pub tests: Vec<Test>,
}

impl Settings {
    /// The files on disk that its check and its tests read: keys and expected screenshots.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let of_tests = self.tests.iter().flat_map(|test| [&test.keys, &test.screenshot]);
        of_tests.chain([&self.check.keys]).flatten().filter_map(Attachment::path)
    }
}

/// The `[check]` table.
#[derive(Clone, Debug, Default)]
pub struct Check {
    /// Emulated seconds to play: above 0, and at most a day.
    pub seconds: Option<f64>,
    /// The keys to press.
    pub keys: Option<Attachment>,
    /// The most cycles in a frame.
    pub budget: Option<u64>,
}

/// A `[[test]]` table.
#[derive(Clone, Debug, Default)]
pub struct Test {
    /// For the report.
    pub name: String,
    /// The keys to press.
    pub keys: Option<Attachment>,
    /// What each `in` reads.
    pub input: Vec<u32>,
    /// Emulated seconds to run: above 0, and at most a day.
    pub seconds: Option<f64>,
    /// Settings and constants, as `-D` would give them. The program is built anew for these.
    pub settings: Vec<(String, i64)>,
    /// When `set` and `call` take effect, if not at power-on.
    pub at: Option<Moment>,
    /// Variables and registers by name, with the values that their elements are given.
    pub set: Vec<(String, Vec<TestValue>)>,
    /// The routine to call. The test ends when it returns.
    pub call: Option<String>,
    /// Everything that `out` must send.
    pub out: Option<Vec<u32>>,
    /// Variables and registers by name, with the values that their elements must end with.
    pub variables: Vec<(String, Vec<TestValue>)>,
    /// What the screen must end as.
    pub screenshot: Option<Attachment>,
    /// The most cycles in a frame, or in the call.
    pub budget: Option<u64>,
}

impl Test {
    /// All its texts that have names of the program's in them.
    pub fn expressions(&self) -> impl Iterator<Item = &str> {
        let entries = self.set.iter().chain(&self.variables).flat_map(|(name, values)| {
            let expressions = values.iter().filter_map(|value| match value {
                TestValue::Expression(text) => Some(text),
                TestValue::Number(_) => None,
            });
            expressions.chain([name])
        });
        let label = self.at.iter().filter_map(|at| match at {
            Moment::Label(name) => Some(name),
            Moment::Seconds(_) => None,
        });
        let settings = self.settings.iter().map(|(name, _)| name);
        entries.chain(label).chain(&self.call).chain(settings).map(String::as_str)
    }
}

/// A moment in a test's run.
#[derive(Clone, Debug, PartialEq)]
pub enum Moment {
    /// The first clock read from this emulated time on, which is between two frames.
    Seconds(f64),
    /// The first time that the program gets to a label.
    Label(String),
}

/// A value that a test gives or expects.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum TestValue {
    /// As it is.
    Number(i64),
    /// As the debugger reads it, such as the name of a constant.
    Expression(String),
}

/// A file that a manifest names, or text that it holds in place of one. It is read when asked for.
#[derive(Clone, Debug)]
pub enum Attachment {
    /// A file.
    File(Location),
    /// The lines of a key file.
    Inline {
        /// The manifest's name.
        manifest: String,
        /// Joined by line ends.
        text: String,
    },
}

impl Attachment {
    /// For messages.
    pub fn name(&self) -> String {
        match self {
            Self::File(location) => location.to_string(),
            Self::Inline { manifest, .. } => format!("the keys in {manifest}"),
        }
    }

    /// Its contents.
    pub fn read(&self, files: &dyn Files) -> Result<Vec<u8>, Diagnostics> {
        match self {
            Self::File(location) => location.read(files, MAX_TEXT_BYTES).map_err(|error| {
                let name = location.path().file_name().unwrap_or_default().to_string_lossy();
                let is_step =
                    name.starts_with(|it: char| it.is_ascii_digit()) && name.contains(' ');
                let error = Diagnostic::from(error);
                let help = "lines of keys go in a list: `keys = [\"...\"]`";
                Diagnostics::from(if is_step { error.help(help) } else { error })
            }),
            Self::Inline { text, .. } => Ok(text.clone().into()),
        }
    }

    /// Its path, if it is a file on disk.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(Location::Disk(path)) => Some(path),
            _ => None,
        }
    }
}
