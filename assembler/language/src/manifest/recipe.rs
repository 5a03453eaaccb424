//! What one build is made of: its files, its constants and settings, and their conditions.

use super::running::Settings;
use crate::assets::Sheet;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use symphony_files::Location;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Span};

/// One variant of a manifest, or what a bare source file amounts to.
#[derive(Default)]
pub(crate) struct Recipe {
    pub name: String,
    pub about: Option<String>,
    /// With those whose conditions do not hold.
    pub sources: Vec<Entry>,
    pub isa: Option<Entry>,
    /// With the settings' values.
    pub constants: BTreeMap<String, i64>,
    /// Where the manifest last names each constant and setting.
    pub declared: BTreeMap<String, Span>,
    pub declared_settings: Vec<Setting>,
    pub map: Option<Entry>,
    pub sprites: Vec<Entry>,
    /// What `--sprites` names.
    pub replacements: Vec<Entry>,
    /// By the picture's label.
    pub sheets: BTreeMap<String, SheetEntry>,
    pub quirks: bool,
    /// Whether the sources are written for any Symphony, and for nothing else.
    pub portable: bool,
    pub maze: bool,
    pub map_limit: Option<[usize; 2]>,
    /// That of every variant that has one.
    pub map_limits: Vec<(Option<String>, [usize; 2])>,
    pub settings: Settings,
}

pub(crate) struct SheetEntry {
    pub shape: Sheet,
    /// Of its name.
    pub span: Span,
    /// False if a variant only inherits it.
    pub is_own: bool,
}

/// A file or a folder that a build needs.
#[derive(Clone)]
pub(crate) struct Entry {
    pub location: Location,
    /// As the manifest writes it.
    pub written: String,
    /// Where it does.
    pub span: Option<Span>,
    pub conditions: Vec<Condition>,
}

/// A constant that is meant to be changed, with `-D`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// As the sources write it.
    pub name: String,
    /// Its value unless it is changed.
    pub default: i64,
    /// The values that it may have.
    pub range: RangeInclusive<i64>,
    /// What it does, in one line. It may be empty.
    pub help: String,
}

impl Setting {
    /// Its range in words: `0 or 1`, `0 to 4`.
    pub fn values(&self) -> String {
        match (*self.range.start(), *self.range.end()) {
            (least, most) if least == most => format!("only {least}"),
            (least, most) if least + 1 == most => format!("{least} or {most}"),
            (least, most) => format!("{least} to {most}"),
        }
    }

    pub(super) fn range_error(&self, value: i64) -> Option<Diagnostic> {
        let message = || format!("`{}` can be {}, not {value}", self.name, self.values());
        (!self.range.contains(&value)).then(|| Diagnostic::error(message()))
    }
}

/// A source's `if` or `unless`.
#[derive(Clone)]
pub(crate) struct Condition {
    pub name: String,
    /// Whether the constant must be other than 0.
    pub wants: bool,
    pub span: Span,
}

impl Entry {
    /// A file named on the command line.
    pub fn of(path: &Path) -> Self {
        let written = path.file_name().unwrap_or_default().to_string_lossy().into();
        Self { location: path.into(), written, span: None, conditions: Vec::new() }
    }
}

impl Recipe {
    /// That of a program with no manifest, before its source is added.
    pub fn named_after(path: &Path) -> Self {
        Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            ..Self::default()
        }
    }

    /// Whether the conditions of one of its sources hold.
    pub fn includes(&self, source: &Entry) -> bool {
        source.conditions.iter().all(|condition| self.holds(condition))
    }

    /// What `-D` means by a name. A setting's may be typed in another letter case.
    pub fn meant<'a>(&'a self, name: &'a str) -> &'a str {
        let names = self.declared_settings.iter().map(|setting| &*setting.name);
        match names.filter(|it| it.eq_ignore_ascii_case(name)).collect::<Vec<_>>()[..] {
            [only] if !self.declared.contains_key(name) => only,
            _ => name,
        }
    }

    /// Adds or replaces a constant, as `-D` does.
    pub fn define(&mut self, name: &str, value: i64) -> Result<(), Diagnostics> {
        if !is_name(name) {
            return Err(Diagnostic::error(format!("`{name}` cannot be a constant's name")).into());
        }
        let name = self.meant(name).to_owned();
        if let Some(error) = self.setting(&name).and_then(|it| it.range_error(value)) {
            return Err(error.into());
        }
        self.constants.insert(name, value);
        Ok(())
    }

    pub fn setting(&self, name: &str) -> Option<&Setting> {
        self.declared_settings.iter().find(|setting| setting.name == name)
    }

    pub fn holds(&self, condition: &Condition) -> bool {
        self.constants.get(&condition.name).is_some_and(|&value| value != 0) == condition.wants
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.sources.iter().flat_map(|entry| &entry.conditions)
    }

    /// A constant and a value for it that make a condition hold.
    pub fn fulfilment(&self, condition: &Condition) -> (String, i64) {
        let range = self.setting(&condition.name).map_or(0..=1, |it| it.range.clone());
        let other = if range.contains(&1) { 1 } else { *range.start() };
        (condition.name.clone(), if condition.wants { other } else { 0 })
    }
}

/// Whether a source could refer to a constant by this name.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
}
