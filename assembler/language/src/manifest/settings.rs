//! `[constants]` and `[settings]`, and the sources that depend on them.

use super::recipe::{Recipe, Setting, is_name};
use super::schema::{Constant, Table};
use symphony_files::diagnostic::{Diagnostic, FileId, Span, closest};

/// Lays a table's constants and settings over the recipe's.
pub(super) fn declare(
    table: &Table,
    file: FileId,
    recipe: &mut Recipe,
    errors: &mut Vec<Diagnostic>,
) {
    let at = |range| Span::new(file, range);
    for name in table.constants.keys().chain(table.settings.keys()) {
        if !is_name(name.get_ref()) {
            let error = Diagnostic::error("a source could not write this name").at(at(name.span()));
            errors.push(error.help("use letters, digits and `_`, and start with a letter"));
        }
        recipe.declared.insert(name.get_ref().clone(), at(name.span()));
    }
    let constants = table.constants.iter();
    recipe.constants.extend(constants.map(|(name, &Constant(it))| (name.get_ref().clone(), it)));

    let mut settings: Vec<_> = table.settings.iter().collect();
    settings.sort_by_key(|(name, _)| name.span().start);
    for (key, written) in settings {
        let (name, old) = (key.get_ref(), recipe.setting(key.get_ref()));
        let mut refuse = |message: &str, help: &str| {
            let error = Diagnostic::error(format!("`{name}` {message}")).at(at(key.span()));
            errors.push(error.help(help));
        };
        if written.default.is_some() && table.constants.contains_key(key) {
            refuse("is both a setting and a constant", "take it out of `constants`");
        }
        let default = written.default.as_ref().map(|&Constant(value)| value);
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
pub(super) fn check(recipe: &mut Recipe, errors: &mut Vec<Diagnostic>) {
    for setting in &mut recipe.declared_settings {
        setting.default = recipe.constants[&setting.name];
        let error = setting.range_error(setting.default);
        errors.extend(error.map(|it| it.at(recipe.declared[&setting.name])));
    }
    let conditions = recipe.conditions();
    errors.extend(conditions.filter_map(|it| undeclared(&it.name, it.span, recipe)));
}

/// The error for a name at `span` that the manifest has no setting or constant for.
pub(super) fn undeclared(name: &str, span: Span, recipe: &Recipe) -> Option<Diagnostic> {
    if recipe.declared.contains_key(name) {
        return None;
    }
    let error = Diagnostic::error(format!("`{name}` is not a setting or a constant")).at(span);
    let quote = u32::from(span.range().len() > name.len());
    let inside = Span { start: span.start + quote, end: span.end - quote, ..span };
    Some(match closest(name, recipe.declared.keys().map(String::as_str)) {
        Some(meant) => error.did_you_mean(inside, meant),
        None => error.help("give one name, from `[settings]` or `[constants]`"),
    })
}
