//! Tries edits on one design, and keeps those that mend all or some of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::component::Change;
use super::edit::{Candidate, Edit, Family};
use super::idle;
use super::term::Term;
use crate::check::{Checker, Evidence};
use crate::locate::design::Design;
use crate::task::{Subject, Task};

/// The parts that may be evaluated in all: some 20 s.
const WORK_LIMIT: u64 = 1_400_000_000;
/// Of which one way of searching may take so many, and leave the rest to the others.
const STAGE_LIMIT: u64 = 250_000_000;
/// Making a netlist takes as long as so many of its ticks.
const TICKS_PER_BUILD: u64 = 40;
/// The most repairs that are found for one mistake.
const REPAIRS: usize = 3;

pub fn is_spent(checker: &Checker<impl Task>) -> bool {
    checker.work > WORK_LIMIT
}

/// An edit that makes so many failing cases pass, and so many passing ones fail.
pub struct Partial {
    pub edit: Edit,
    pub fixed: usize,
    pub broken: usize,
}

/// A case that fails with an edit.
pub struct Refutation<Case> {
    pub subject: Subject,
    pub case: Case,
}

pub struct Trials<'c, 'a, T: Task> {
    pub checker: &'c mut Checker<'a, T>,
    design: &'c Design,
    /// `None` if the design has a loop, and so cannot run.
    evidence: Option<&'c Evidence<'a, T>>,
    dead_components: usize,
    stage_end: u64,
    tried: FxHashSet<Edit>,
    /// Every check passes with each of these.
    complete: Vec<Edit>,
    /// Whether one of those leaves no more logic dead than there was, and so ends the search.
    has_tidy: bool,
    /// How many of those are tidy and no patch. What a patch does, a plainer edit may do too.
    plain: usize,
    /// Whether the checks take so long that one repair must do.
    is_slow: bool,
    /// The first witness passes with each of these.
    pub partial: Vec<Partial>,
}

impl<'c, 'a, T: Task> Trials<'c, 'a, T> {
    pub fn new(
        checker: &'c mut Checker<'a, T>,
        design: &'c Design,
        evidence: Option<&'c Evidence<'a, T>>,
    ) -> Self {
        Trials {
            stage_end: checker.work + STAGE_LIMIT,
            checker,
            design,
            evidence,
            dead_components: design.dead_components(),
            tried: FxHashSet::default(),
            complete: Vec::new(),
            has_tidy: false,
            plain: 0,
            is_slow: false,
            partial: Vec::new(),
        }
    }

    /// Searches in one more way, with a share of the work, unless a tidy repair is known.
    pub fn stage(&mut self, search: impl FnOnce(&mut Self)) {
        self.stage_end = self.checker.work + STAGE_LIMIT;
        if !self.has_tidy && !self.is_spent() {
            search(self);
        }
    }

    /// Whether this stage has had its share of the work.
    pub fn is_spent(&self) -> bool {
        self.checker.work > self.stage_end || is_spent(self.checker)
    }

    pub fn has_repair(&self) -> bool {
        !self.complete.is_empty()
    }

    pub fn has_tidy(&self) -> bool {
        self.has_tidy
    }

    pub fn has_enough(&self) -> bool {
        self.has_tidy && (self.plain >= REPAIRS || self.is_slow)
    }

    pub fn is_partial(&self, edit: &Edit) -> bool {
        self.partial.last().is_some_and(|it| it.edit == *edit)
    }

    /// The likeliest first.
    pub fn repairs(&self) -> Vec<Edit> {
        let mut repairs = self.complete.clone();
        repairs.sort_by_cached_key(|edit| edit.cost(self.design));
        let has_tidy = repairs.iter().any(|it| self.is_tidy(it));
        repairs.retain(|it| !has_tidy || self.is_tidy(it));
        // Two ways to build the same thing are one repair.
        let mut fed = FxHashSet::default();
        repairs.retain(|it| !matches!(it, Edit::Patches(it) if !fed.insert((it[0].schematic, it[0].inputs[0]))));
        repairs.truncate(REPAIRS);
        repairs
    }

    fn witnesses(&self) -> &'c [T::Case] {
        self.evidence.map_or(&[], |it| &it.witnesses)
    }

    pub fn try_families(&mut self, families: impl IntoIterator<Item = Family>) {
        let witnesses = self.witnesses();
        for family in families {
            // Values may part once a repair has acted, so a class is given a second chance.
            let mut failures: FxHashMap<u64, u8> = FxHashMap::default();
            for Candidate { edit, class } in family {
                if self.is_spent() || self.has_enough() {
                    return;
                }
                let failed = class.map(|it| failures.entry(it).or_default());
                if failed.as_deref() == Some(&2) || !self.tried.insert(edit.clone()) {
                    continue;
                }
                let Some(subject) = self.build(&edit) else { continue };
                if witnesses.first().is_some_and(|first| !self.checker.passes(&subject, first)) {
                    failed.into_iter().for_each(|count| *count += 1);
                    continue;
                }
                if self.complete.len() >= REPAIRS && !self.is_tidy(&edit) {
                    continue;
                }
                let edit = edit.nearest_first(self.design);
                if self.check(edit, &subject).is_none() {
                    break;
                }
            }
        }
    }

    /// Tries one edit. Of the cases that fail with it, one that passed before is given first.
    pub fn refute(&mut self, edit: Edit) -> Option<Refutation<T::Case>> {
        let (evidence, subject) = (self.evidence?, self.build(&edit)?);
        self.tried.insert(edit.clone());
        let first = Some(&evidence.witnesses[0]).filter(|it| !self.checker.passes(&subject, it));
        let early =
            first.or_else(|| self.checker.first_failing(&subject, &evidence.passing).copied());
        let case = early.cloned().or_else(|| self.check(edit, &subject))?;
        Some(Refutation { subject, case })
    }

    /// Keeps an edit with which the first witness passes, and gives a case that fails with it.
    fn check(&mut self, edit: Edit, subject: &Subject) -> Option<T::Case> {
        if let Some(plainer) = idle::wired_up(self.design, &edit)
            && let Some(subject) = self.build(&plainer)
            && self.check(plainer, &subject).is_none()
        {
            return None;
        }
        let witnesses = self.witnesses();
        let failing =
            Vec::from_iter(witnesses.iter().filter(|it| !self.checker.passes(subject, it)));
        let before = self.checker.work;
        let failed =
            failing.first().map(|&it| it.clone()).or_else(|| self.checker.first_failure(subject));
        // To build anew beside logic that is left dead, or switched off for good, is no repair of it.
        if let Edit::Patches(patches) = &edit
            && patches[0].term.price() > 2
            && (patches[0].term.is_stuck() || !self.is_tidy(&edit))
        {
            return failed;
        }
        if failed.is_some() {
            self.partial.push(Partial { edit, fixed: witnesses.len() - failing.len(), broken: 0 });
        } else if !self.complete.contains(&edit) {
            let is_tidy = self.is_tidy(&edit);
            // To confirm an untidy repair must not end the search for a better one.
            self.stage_end += if is_tidy { 0 } else { self.checker.work - before };
            self.is_slow |= self.checker.work - before > STAGE_LIMIT / 3;
            // What is taken out may only be wired wrongly, which a later stage would find.
            let only_removes = matches!(&edit, Edit::Patches(it) if it[0].term.price() == 0);
            self.has_tidy |= is_tidy && !(only_removes && edit.rarity(self.design) > 2);
            self.plain += usize::from(is_tidy && !matches!(edit, Edit::Patches(_)));
            self.complete.push(edit);
        }
        failed
    }

    fn is_tidy(&self, edit: &Edit) -> bool {
        edit.apply(self.design).dead_components() <= self.dead_components
    }

    /// `None` if the edit is not allowed, or leaves a circuit that cannot run.
    pub fn build(&mut self, edit: &Edit) -> Option<Subject> {
        let (design, task) = (self.design, self.checker.task);
        let is_main = |schematic: usize| design.schematics[schematic].name.is_none();
        if edit
            .changed()
            .iter()
            .any(|&id| is_main(id.schematic) && task.is_locked(design.component(id)))
        {
            return None;
        }
        if let Edit::Component(id, change @ Change::Replace { kind, .. }) = *edit
            && task.is_answer(kind)
            && !change.is_common(design.component(id))
            && kind.has_width() == design.component(id).kind.has_width()
        {
            return None;
        }
        if let Edit::Patches(patches) = edit
            && patches
                .iter()
                .flat_map(|it| it.term.parts())
                .filter_map(Term::kind)
                .any(|it| task.is_answer(it))
        {
            return None;
        }
        self.checker.count_repair();
        let (changed, before) = (edit.apply(design), self.evidence.map(|it| &it.subject));
        if let (Edit::Amend(_), Some(before)) = (edit, before) {
            return Some(Subject { amendments: changed.amendments, ..before.clone() });
        }
        let subject = changed.subject(task);
        let parts = subject.as_ref().or(before).map(|it| it.netlist.parts().len());
        self.checker.work += TICKS_PER_BUILD * parts.unwrap_or_else(|| design.ids().count()) as u64;
        subject
    }
}
