//! `[constants]` and `[settings]`, and the sources that depend on them.

use super::schema::Table;
use super::{Manifest, Recipe, is_name};
use crate::diagnostic::{Diagnostic, Span, closest};
use std::ops::RangeInclusive;
use toml::Spanned;

/// A constant that is meant to be changed, with `-D`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

    fn refusal(&self, value: i64) -> Option<Diagnostic> {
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

impl Recipe {
    /// What `-D` means by a name. A setting's may be typed in another letter case.
    pub fn meant<'a>(&'a self, name: &'a str) -> &'a str {
        let names = self.declared_settings.iter().map(|setting| &*setting.name);
        match names.filter(|it| it.eq_ignore_ascii_case(name)).collect::<Vec<_>>()[..] {
            [only] if !self.declared.contains_key(name) => only,
            _ => name,
        }
    }

    /// Adds or replaces a constant, as `-D` does.
    pub fn define(&mut self, name: &str, value: i64) -> Result<(), Box<Diagnostic>> {
        if !is_name(name) {
            return Err(Diagnostic::error(format!("`{name}` cannot be a constant's name")).into());
        }
        let name = self.meant(name).to_owned();
        if let Some(refusal) = self.setting(&name).and_then(|it| it.refusal(value)) {
            return Err(refusal.into());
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

impl Manifest {
    /// Lays a table's constants and settings over the recipe's.
    pub(super) fn declare(&self, table: &Table, recipe: &mut Recipe, errors: &mut Vec<Diagnostic>) {
        for name in table.constants.keys().chain(table.settings.keys()) {
            if !is_name(name.get_ref()) {
                let error = self.error("a source could not write this name", name.span());
                errors.push(error.help("use letters, digits and `_`, and start with a letter"));
            }
            recipe.declared.insert(name.get_ref().clone(), Span::new(self.file, name.span()));
        }
        let constants = table.constants.iter();
        recipe.constants.extend(constants.map(|(name, value)| (name.get_ref().clone(), value.0)));

        let mut settings: Vec<_> = table.settings.iter().collect();
        settings.sort_by_key(|(name, _)| name.span().start);
        for (key, written) in settings {
            let (name, old) = (key.get_ref(), recipe.setting(key.get_ref()));
            let mut refuse = |message: &str, help: &str| {
                errors.push(self.error(&format!("`{name}` {message}"), key.span()).help(help));
            };
            if written.default.is_some() && table.constants.contains_key(key) {
                refuse("is both a setting and a constant", "take it out of `constants`");
            }
            let default = written.default.as_ref().map(|it| it.0);
            let Some(default) = default.or(recipe.constants.get(name).copied()) else {
                refuse("has no default", "add `default = 1`, or another value");
                continue;
            };
            let range = written.range.map(|[least, most]| least..=most);
            let Some(range) = range.or(old.map(|it| it.range.clone())).filter(|it| !it.is_empty())
            else {
                refuse("needs a range", "write `range = [LEAST, MOST]`");
                continue;
            };
            let help = written.help.clone().or(old.map(|it| it.help.clone())).unwrap_or_default();
            let setting = Setting { name: name.clone(), default, range, help };
            recipe.constants.insert(name.clone(), default);
            match recipe.declared_settings.iter_mut().find(|it| it.name == *name) {
                Some(old) => *old = setting,
                None => recipe.declared_settings.push(setting),
            }
        }
    }

    /// Once every table is laid: the defaults must be in range, and the conditions must be known.
    pub(super) fn settle(&self, recipe: &mut Recipe, errors: &mut Vec<Diagnostic>) {
        for setting in &mut recipe.declared_settings {
            setting.default = recipe.constants[&setting.name];
            let refusal = setting.refusal(setting.default);
            errors.extend(refusal.map(|it| it.at(recipe.declared[&setting.name])));
        }
        for Condition { name, span, .. } in recipe.conditions() {
            if !recipe.declared.contains_key(name) {
                let error = Diagnostic::error(format!("`{name}` is not a setting or a constant"));
                let inside = Span { start: span.start + 1, end: span.end - 1, ..*span };
                errors.push(match closest(name, recipe.declared.keys().map(String::as_str)) {
                    Some(meant) => error.at(*span).did_you_mean(inside, meant),
                    None => {
                        error.at(*span).help("give one name, from `[settings]` or `[constants]`")
                    }
                });
            }
        }
    }

    pub(super) fn condition(&self, name: &Spanned<String>, wants: bool) -> Condition {
        Condition { name: name.get_ref().clone(), wants, span: Span::new(self.file, name.span()) }
    }
}
