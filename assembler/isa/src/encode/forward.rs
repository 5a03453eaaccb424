//! Which forward references the game cannot follow, and why.

use super::hints;
use super::look_ahead::LookAhead;
use super::names::LabelId;
use super::program::Item;
use super::symbols::{Definition, Labels};
use crate::Isa;
use crate::scan::{Problem, show};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::ops::Range;
use symphony_files::diagnostic::{FileId, Sources, closest};

/// How many names a misspelt label is compared with.
const MOST_COMPARED: usize = 20_000;

/// A use of a label that has not been placed yet.
pub(super) struct Reference {
    pub label: LabelId,
    pub range: Range<usize>,
}

/// A fault in the game's handling of a forward reference.
#[derive(Clone, Copy)]
pub(super) enum Defect {
    AfterPadding,
    Dotted,
    Pair,
    LikeAlias,
    PastInclude,
    SecondCopy,
    Namesake,
    OtherCopy,
    Unsettled,
}

impl Defect {
    fn gives_wrong_address(self) -> bool {
        matches!(self, Self::Namesake | Self::OtherCopy | Self::Unsettled)
    }

    fn cause_and_fix(self) -> (&'static str, &'static str) {
        const OWN_ALIAS: &str = "give each include its own name with `as`";
        const MOVE_INCLUDE: &str = "move the include above the uses of its labels";
        match self {
            Self::AfterPadding => (
                "looking ahead, it skips the rest of a line after `@`",
                "put the `@` on a line of its own",
            ),
            Self::Dotted => (
                "it finds a later name with a dot only if that is `pub`",
                "write `pub` before the label's definition",
            ),
            Self::Pair => (
                "it mixes up two forward references in one instruction",
                "define one of the labels earlier",
            ),
            Self::LikeAlias => {
                ("it takes the name for the alias of an earlier include", "rename the label")
            }
            Self::PastInclude => {
                ("after looking ahead into an include, it cannot look past it", MOVE_INCLUDE)
            }
            Self::SecondCopy => {
                ("looking past two includes with one alias loses their labels", OWN_ALIAS)
            }
            Self::Namesake => (
                "it uses a label of that name in an include on the way",
                "rename one of the two labels",
            ),
            Self::OtherCopy => ("it uses the label of another include with this alias", OWN_ALIAS),
            Self::Unsettled => {
                ("it does not correct its estimate of an included label", MOVE_INCLUDE)
            }
        }
    }
}

/// The item that defines a name, and the file that then sees it.
type Namesake = (usize, FileId);

pub(super) struct Rules<'a, 'i> {
    pub isa: &'a Isa,
    pub items: &'a [Item<'i>],
    pub labels: &'a Labels,
    /// For each name, its definitions in order.
    definitions: OnceCell<FxHashMap<&'a [u8], Vec<Namesake>>>,
}

impl<'a, 'i> Rules<'a, 'i> {
    pub fn new(isa: &'a Isa, items: &'a [Item<'i>], labels: &'a Labels) -> Self {
        Self { isa, items, labels, definitions: OnceCell::new() }
    }

    /// Of the references in the item `current`, the one that leads furthest, and where to.
    /// There is at least one.
    pub fn follow(
        &self,
        references: &[Reference],
        current: usize,
        look_ahead: &LookAhead,
        sources: &Sources,
    ) -> Result<(usize, Definition), Problem> {
        let definition = |reference: &Reference| {
            self.labels[reference.label]
                .definition
                .ok_or_else(|| self.undefined(reference, sources))
        };
        let mut furthest = (0, definition(&references[0])?);
        let all_guessed = look_ahead.has_guessed(furthest.1.label);
        for (index, reference) in references.iter().enumerate() {
            let definition = definition(reference)?;
            let repeated =
                || references[..index].iter().any(|other| other.label == reference.label);
            let confused = look_ahead.has_guessed(definition.label) != all_guessed
                || !all_guessed && repeated();
            let defect = self.find_defect(reference, definition, current, look_ahead);
            if let Some(defect) = defect.or(confused.then_some(Defect::Pair)) {
                return Err(self.defect(defect, reference));
            }
            if definition.item > furthest.1.item {
                furthest = (index, definition);
            }
        }
        Ok(furthest)
    }

    fn find_defect(
        &self,
        reference: &Reference,
        definition: Definition,
        current: usize,
        look_ahead: &LookAhead,
    ) -> Option<Defect> {
        let label = &self.labels[reference.label];
        let is_new = !look_ahead.has_guessed(definition.label);
        let stopped_file = look_ahead.stop_after(current).map(|stop| self.items[stop].span.file);
        let reach = stopped_file.and_then(|file| self.labels.file_ends.get(&file));
        Some(if self.items[definition.item].hidden {
            Defect::AfterPadding
        } else if !definition.public && label.name.contains(&b'.') {
            Defect::Dotted
        } else if is_new && label.named_like_alias {
            Defect::LikeAlias
        } else if is_new && reach.is_some_and(|&end| definition.item >= end) {
            Defect::PastInclude
        } else if definition
            .twin
            .is_some_and(|twin| look_ahead.guessed_before(definition.label, twin))
        {
            Defect::SecondCopy
        } else if self
            .namesakes(reference, current)
            .first()
            .is_some_and(|other| other.0 < definition.item)
        {
            Defect::Namesake
        } else {
            return None;
        })
    }

    /// Whether the game settles a reference at a point where its name means another label.
    pub fn is_captured(
        &self,
        reference: &Reference,
        last_settled: impl Fn(FileId) -> Option<usize>,
    ) -> bool {
        let own = self.labels[reference.label].definition.map_or(0, |definition| definition.item);
        let mut namesakes = self.namesakes(reference, 0).iter();
        namesakes.any(|&(item, file)| item != own && last_settled(file) >= Some(item.max(own)))
    }

    /// The definitions of a name from the item `first` on. None matter without includes.
    fn namesakes(&self, reference: &Reference, first: usize) -> &[Namesake] {
        if self.labels.file_ends.is_empty() {
            return &[];
        }
        let definitions = self.definitions.get_or_init(|| {
            let mut definitions: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for label in self.labels.iter() {
                let place = label.definition.map(|definition| (definition.item, label.file));
                definitions.entry(&*label.name).or_default().extend(place);
            }
            definitions.values_mut().for_each(|places| places.sort_unstable());
            definitions
        });
        let places = &definitions[&*self.labels[reference.label].name];
        &places[places.partition_point(|&(item, _)| item < first)..]
    }

    pub fn defect(&self, defect: Defect, reference: &Reference) -> Problem {
        let name = show(&self.labels[reference.label].name);
        let (message, label) = if defect.gives_wrong_address() {
            (format!("the game would take the wrong address for `{name}`"), "it shows no error")
        } else {
            (
                format!("the game cannot find the label `{name}` from here"),
                "it calls this undefined",
            )
        };
        let (cause, fix) = defect.cause_and_fix();
        Problem::new(reference.range.clone(), message)
            .label(label)
            .note(format!("this is a defect of the game: {cause}"))
            .help(fix)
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
        let names =
            labels.chain(constants).filter(|(file, _)| *file == label.file).take(MOST_COMPARED);
        match closest(&name, names.filter_map(|(_, name)| str::from_utf8(name).ok())) {
            Some(similar) => problem.did_you_mean(similar),
            None => problem,
        }
    }
}
