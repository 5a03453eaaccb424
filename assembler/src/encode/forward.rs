//! Which forward references the game cannot follow, and why.

use super::hints;
use super::operand::LabelId;
use super::program::Item;
use super::symbols::{Definition, Label, Labels};
use crate::Isa;
use crate::diagnostic::{Sources, closest};
use crate::scan::{Problem, show};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::ops::Range;

/// A use of a label that has not been placed yet.
pub(super) struct Reference {
    pub label: LabelId,
    pub range: Range<usize>,
}

pub(super) struct Rules<'a, 'i> {
    pub isa: &'a Isa,
    pub items: &'a [Item<'i>],
    pub labels: &'a Labels,
    /// For each name, the items that define it in any file, in order.
    pub definitions: OnceCell<FxHashMap<&'a [u8], Vec<usize>>>,
}

fn defect(reference: &Reference, label: &Label, cause: &str) -> Problem {
    let message = format!("the game cannot find the label `{}` from here", show(&label.name));
    Problem::new(reference.range.clone(), message)
        .label("it calls this an undefined label")
        .note(format!("this is a defect of the game: {cause}"))
}

impl Rules<'_, '_> {
    /// The definition that a reference in the item `current` leads to.
    pub fn follow(
        &self,
        reference: &Reference,
        current: usize,
        sources: &Sources,
    ) -> Result<Definition, Problem> {
        let label = &self.labels[reference.label];
        let Some(definition) = label.definition else {
            return Err(self.undefined(reference, sources));
        };
        let own = definition.label == reference.label;
        if self.items[definition.item].hidden {
            return Err(defect(
                reference,
                label,
                "looking ahead, it skips the rest of a line after `@`",
            )
            .help("put the label on a line of its own"));
        }
        if own && !definition.public && label.name.contains(&b'.') {
            return Err(defect(
                reference,
                label,
                "a name with a dot is found ahead only if it is `pub`",
            )
            .help(format!("define it as `pub {}:`", show(&label.name))));
        }
        if label.named_like_alias {
            return Err(defect(
                reference,
                label,
                "it takes the name for the alias of an earlier include",
            )
            .help("rename the label, or give the include another name with `as`"));
        }
        let has_includes = sources.ids().nth(1).is_some();
        if has_includes && self.has_namesake(label, current..definition.item) {
            let name = show(&label.name);
            let message = format!("the game would take the wrong address for `{name}`");
            return Err(Problem::new(reference.range.clone(), message)
                .label(format!("an included file on the way has its own `{name}`"))
                .note("this is a defect of the game: it silently uses the included file's label")
                .help("rename one of the two labels"));
        }
        Ok(definition)
    }

    fn has_namesake(&self, label: &Label, between: Range<usize>) -> bool {
        let definitions = self.definitions.get_or_init(|| {
            let mut definitions: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for label in self.labels.iter() {
                definitions
                    .entry(&*label.name)
                    .or_default()
                    .extend(label.definition.map(|d| d.item));
            }
            definitions.values_mut().for_each(|items| items.sort_unstable());
            definitions
        });
        let items = &definitions[&*label.name];
        items
            .get(items.partition_point(|&item| item < between.start))
            .is_some_and(|&item| item < between.end)
    }

    /// The error for two references in one instruction that the game's look-ahead mixes up.
    pub fn confused_pair(&self, reference: &Reference) -> Problem {
        let cause = "two forward references in one instruction work only if both labels are new \
                     to its look-ahead and differ, or if neither is new";
        defect(reference, &self.labels[reference.label], cause).help("define one of them earlier")
    }

    /// The error for a reference past an include whose labels the look-ahead has stopped among.
    pub fn past_include(&self, reference: &Reference) -> Problem {
        let cause = "after looking ahead into an included file, it cannot look past that file";
        defect(reference, &self.labels[reference.label], cause)
            .help("move the include above these jumps")
    }

    /// The error for a reference into an included file that the game never corrects.
    pub fn stale_estimate(&self, reference: &Reference) -> Problem {
        let name = show(&self.labels[reference.label].name);
        Problem::new(
            reference.range.clone(),
            format!("the game would take the wrong address for `{name}`"),
        )
        .note("this is a defect of the game: it keeps its first estimate of an included label")
        .help("move the include above this line")
    }

    fn undefined(&self, reference: &Reference, sources: &Sources) -> Problem {
        let label = &self.labels[reference.label];
        let name = show(&label.name);
        if let Some(&span) = self.labels.constants.get(&(label.file, label.name.clone())) {
            let line = sources.line_number(span);
            return Problem::new(
                reference.range.clone(),
                format!("`{name}` is used before it is defined"),
            )
            .help(format!("move the constant on line {line} above this line"));
        }
        let problem = hints::undefined_label(self.isa, &name, reference.range.clone());
        if problem.help.is_some() {
            return problem;
        }
        let defined = || self.labels.iter().filter(|other| other.definition.is_some());
        let last_part = label.name.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
        if defined().any(|other| other.file != label.file && *other.name == *last_part) {
            return problem.help(
                "a file sees only its own labels, and the `pub` ones of what it includes as `ALIAS.name`",
            );
        }
        let labels = defined().map(|other| (other.file, &other.name));
        let constants = self.labels.constants.keys().map(|(file, name)| (*file, name));
        let names = labels.chain(constants).filter(|(file, _)| *file == label.file);
        match closest(&name, names.filter_map(|(_, name)| str::from_utf8(name).ok())) {
            Some(similar) => problem.help(format!("did you mean `{similar}`?")),
            None => problem,
        }
    }
}
