//! Builds what is missing, from the values that a site needs and the nets that there are.
//!
//! A term is fitted to the samples of a few cases, and then tried on all. A case that refutes it adds
//! its samples, and the term is fitted again.

use symphony_circuit::ComponentKind as Kind;

use super::edit::Edit;
use super::patch::{self, Patch};
use super::sources::Sources;
use super::term::Term;
use super::trials::Trials;
use super::{gates, group, words};
use crate::check::{Checker, Evidence};
use crate::locate::design::Design;
use crate::locate::needed::{Cure, Forcer, Forcing, Sample, Traced};
use crate::locate::schematic::Role;
use crate::locate::site::{Flat, Site};
use crate::locate::trace::Slice;
use crate::task::{Case, Subject, Task};

/// The most failing cases that give samples at first, and the most ticks of one.
const FAILING: usize = 16;
const LONG: usize = 12;
/// The passing cases that give samples at first have so many ticks in all.
const PASSING_TICKS: usize = 256;
/// The most slots of a case that give samples: at first, and once the case has refuted a term.
const SLOTS: [usize; 2] = [16, 256];
/// The most terms that are fitted to one bit.
const ROUNDS: usize = 16;
/// The most terms for a word that are tried as they are, and that are given a condition.
const WORD_TERMS: [usize; 2] = [8, 2];
/// Once a patch passes, those that are dearer by up to this are still tried.
const MARGIN: u32 = 1;
/// The most sites that are built on, of those that cure as many witnesses.
const SITES: usize = 48;
/// Fitting a term to a sample takes as long as evaluating so many parts.
const WORK_PER_SAMPLE: u64 = 1500;

/// A patch that may be the repair, or that lacks only a bit.
struct Lead {
    patch: Patch,
    price: u32,
    /// What is known of the bit that it lacked.
    bit: Option<Box<Bit>>,
}

/// The search for one bit: a site's, or the one that is open in a patch.
struct Bit {
    /// With `Term::Open` where the bit goes.
    frame: Patch,
    /// With the frame in place, unless the bit is all there is to it.
    design: Design,
    subject: Subject,
    site: Site,
    samples: Vec<Sample>,
    tried: Vec<Term>,
}

pub struct Missing<'t, 'c, 'a, T: Task> {
    pub trials: &'t mut Trials<'c, 'a, T>,
    pub evidence: &'t Evidence<'a, T>,
    pub flat: &'t Flat<'t>,
}

impl<T: Task> Missing<'_, '_, '_, T> {
    /// The sites that cure the most witnesses come first. The others may still mend one of several
    /// mistakes, or one of some siblings.
    pub fn try_sites(&mut self, cures: &[Cure], slice: &Slice) {
        let most = cures.iter().map(|it| it.cured).max().unwrap_or(0);
        let (best, others): (Vec<_>, Vec<_>) = cures.iter().partition(|it| it.cured == most);
        let shorts = self.shorts(slice);
        for (cures, mut leads) in [(best, shorts), (others, Vec::new())] {
            for cure in cures.into_iter().take(SITES) {
                if !self.trials.is_spent() {
                    leads.extend(self.leads(&cure.site));
                }
            }
            self.follow(leads);
            if self.trials.has_tidy() {
                return;
            }
        }
    }

    /// Tries the cheapest lead, until a repair is found that no other can better.
    fn follow(&mut self, mut leads: Vec<Lead>) {
        let mut limit = u32::MAX;
        while let Some(index) = (0..leads.len()).min_by_key(|&it| leads[it].price) {
            let Lead { patch, price, bit } = leads.remove(index);
            if price > limit || self.trials.is_spent() || self.trials.has_enough() {
                return;
            }
            if patch.term.contains(&Term::Open) {
                leads.extend(self.open(patch).and_then(|bit| self.fit(bit)));
                continue;
            }
            let refutation = self.trials.refute(plainest(&patch, self.flat.design));
            match bit.zip(refutation).and_then(|(bit, it)| self.learn(bit, &it.subject, &it.case)) {
                Some(bit) => leads.extend(self.fit(bit)),
                None if self.trials.is_partial(&Edit::from(patch.clone())) => {
                    self.trials.try_families([group::like_patch(self.flat.design, &patch)]);
                }
                None => {}
            }
            if self.trials.has_tidy() {
                limit = limit.min(price + MARGIN);
            }
        }
    }

    fn lead(&self, patch: Patch, bit: Option<Box<Bit>>) -> Lead {
        let (before, after) = (self.flat.design, Edit::from(patch.clone()).apply(self.flat.design));
        let [before, after] = [before, &after].map(|it| {
            let schematic = &it.schematics[patch.schematic];
            (schematic.dead_components().len() + schematic.removed.len()) as u32
        });
        // Work that is thrown away counts as much as work added, and a spare part is there to be used.
        let wasted = if patch.term.contains(&Term::Open) {
            2
        } else {
            (2 + 2 * after).saturating_sub(2 * before)
        };
        Lead { price: patch.term.price() + wasted, patch, bit }
    }

    /// Outputs that fight over a net may need a gate, a switch or a mux between them.
    fn shorts(&self, slice: &Slice) -> Vec<Lead> {
        let (flat, mut patches) = (self.flat, Vec::new());
        for site in flat.sites(slice).into_iter().filter(|it| it.is_whole) {
            let net = &flat.subject.netlist.nets()[site.uses[0].net];
            let it = &flat.design.schematics[site.schematic];
            let outputs = it.pins_on(site.net, true);
            let always =
                Vec::from_iter(outputs.iter().filter(|&&pin| it.pins[pin].role == Role::Output));
            if net.drivers.len() < 2 || always.is_empty() {
                continue;
            }
            let [or, switch] = if net.width == 1 {
                [Kind::OR, Kind::BIT_SWITCH]
            } else {
                [Kind::WORD_OR, Kind::SWITCH]
            };
            let alone = || outputs.iter().map(|&pin| Term::Alone(pin));
            let mut terms = Vec::from_iter(alone().reduce(|a, b| Term::add(or, net.width, [a, b])));
            terms.extend(
                always
                    .iter()
                    .map(|&&pin| Term::add(switch, net.width, [Term::Open, Term::Alone(pin)])),
            );
            if let [a, b] = outputs[..] {
                let mux = |[a, b]: [usize; 2]| [Term::Open, Term::Alone(a), Term::Alone(b)];
                terms.extend(
                    [[a, b], [b, a]].map(|pins| Term::add(Kind::MUX, net.width.max(2), mux(pins))),
                );
            }
            let patch =
                |term| Patch { joins: true, ..Patch::new(site.schematic, site.pins.clone(), term) };
            patches.extend(terms.into_iter().filter(|it| it.price() > 0).map(patch));
        }
        patches.into_iter().map(|it| self.lead(it, None)).collect()
    }

    fn leads(&mut self, site: &Site) -> Vec<Lead> {
        let (flat, patch) = (self.flat, |term| Patch::new(site.schematic, site.pins.clone(), term));
        let net = &flat.subject.netlist.nets()[site.uses[0].net];
        let forcer = Forcer { flat, site };
        let wrong = if site.width > 1 { self.failing_samples(&forcer, 0) } else { Vec::new() };
        if site.width == 1 || net.width == 1 && wrong.iter().all(|it| it.needed <= Some(1)) {
            let bit = self.bit(
                patch(Term::Open),
                flat.design.clone(),
                flat.subject.clone(),
                Site { width: 1, ..site.clone() },
            );
            return Vec::from_iter(bit.and_then(|bit| self.fit(bit)));
        }
        if wrong.is_empty() {
            return Vec::new();
        }
        let sources = Sources::new(flat, site, usize::MAX);
        let terms = words::terms(&sources, &wrong, site.width);
        self.trials.checker.work += 500 * WORK_PER_SAMPLE;
        let mut patches = Vec::from_iter(terms.iter().take(WORD_TERMS[0]).cloned().map(patch));
        let bits = site.width.min(net.width.max(32)).max(2);
        let switch = |value| Term::add(Kind::SWITCH, bits, [Term::Open, value]);
        if wrong.iter().all(|it| it.needed.unwrap_or(0) & it.care == 0) {
            let zero =
                Term::add(Kind::MUX, bits, [Term::Open, Term::Present, Term::constant(bits, 0)]);
            patches.extend([switch(Term::Present), zero].map(patch));
        } else {
            let is_idle_bus = site.is_whole && wrong.iter().all(|it| it.found.is_none());
            patches.extend(terms.into_iter().take(WORD_TERMS[1]).map(|term| match is_idle_bus {
                true => Patch { joins: true, ..patch(switch(term)) },
                false => patch(Term::add(Kind::MUX, bits, [Term::Open, Term::Present, term])),
            }));
        }
        patches.into_iter().map(|it| self.lead(it, None)).collect()
    }

    /// Starts on the bit that is open in a patch, which is the first input of its last component.
    fn open(&mut self, frame: Patch) -> Option<Box<Bit>> {
        let design = Edit::from(frame.clone()).apply(self.flat.design);
        let (subject, it) =
            (design.subject(self.trials.checker.task)?, &design.schematics[frame.schematic]);
        let pin = it.pins_of(it.components.len() - 1).next()?;
        let site = Flat::new(&design, &subject).site(frame.schematic, vec![pin], true)?;
        self.bit(frame, design, subject, Site { width: 1, ..site })
    }

    fn bit(
        &mut self,
        frame: Patch,
        design: Design,
        subject: Subject,
        site: Site,
    ) -> Option<Box<Bit>> {
        let forcer = Forcer { flat: &Flat::new(&design, &subject), site: &site };
        let mut samples = self.failing_samples(&forcer, SLOTS[0]);
        if samples.is_empty() {
            return None;
        }
        let mut ticks = 0;
        let passing =
            self.evidence.passing.iter().filter(|it| it.ticks() <= LONG).take_while(|it| {
                ticks += it.ticks() * site.uses.len().min(4);
                ticks <= PASSING_TICKS
            });
        let passing = Vec::from_iter(passing.copied());
        let more = self
            .trials
            .checker
            .each(&passing, |checker, case| samples_of(checker, &forcer, case, SLOTS[0], false));
        samples.extend(more.into_iter().flatten().flatten());
        Some(Box::new(Bit { frame, design, subject, site, samples, tried: Vec::new() }))
    }

    /// Those of the first witness come first. There are none if it cannot be made to pass.
    fn failing_samples(&mut self, forcer: &Forcer, slots: usize) -> Vec<Sample> {
        let Evidence { witnesses, failing, .. } = self.evidence;
        let checker = &mut *self.trials.checker;
        let Some(first) = samples_of(checker, forcer, &witnesses[0], slots, true) else {
            return Vec::new();
        };
        let short = Vec::from_iter(failing.iter().filter(|it| it.ticks() <= LONG));
        let spread = short.iter().step_by(short.len().div_ceil(FAILING).max(1)).copied();
        let cases = Vec::from_iter(witnesses[1..].iter().chain(spread));
        let others =
            checker.each(&cases, |checker, case| samples_of(checker, forcer, case, slots, false));
        first.into_iter().chain(others.into_iter().flatten().flatten()).collect()
    }

    /// Adds the samples of a case that fails on a patched circuit.
    fn learn(&mut self, mut bit: Box<Bit>, patched: &Subject, case: &T::Case) -> Option<Box<Bit>> {
        let case = self.trials.checker.shorten(patched, case);
        let forcer = Forcer { flat: &Flat::new(&bit.design, &bit.subject), site: &bit.site };
        let samples = samples_of(self.trials.checker, &forcer, &case, SLOTS[1], true)?;
        bit.samples.extend(samples);
        (bit.tried.len() < ROUNDS).then_some(bit)
    }

    /// The cheapest patch found that agrees with a bit's samples.
    fn fit(&mut self, mut bit: Box<Bit>) -> Option<Lead> {
        let flat = Flat::new(&bit.design, &bit.subject);
        let net_count = self.flat.design.schematics[bit.site.schematic].net_count;
        let terms = gates::terms(&Sources::new(&flat, &bit.site, net_count), &bit.samples);
        self.trials.checker.work += WORK_PER_SAMPLE * bit.samples.len() as u64;
        let lead = |term: Term| {
            let whole = bit.frame.term.replaced(&Term::Open, &term);
            (self.lead(Patch { term: whole, ..bit.frame.clone() }, None), term)
        };
        let fresh = terms.into_iter().filter(|it| !bit.tried.contains(it) && *it != Term::Present);
        let (lead, term) = fresh.map(lead).min_by_key(|(lead, _)| lead.price)?;
        bit.tried.push(term);
        Some(Lead { bit: Some(bit), ..lead })
    }
}

/// A patch that neither adds nor takes out anything only moves a wire.
fn plainest(patch: &Patch, design: &Design) -> Edit {
    match patch.term {
        Term::Net(net) if patch::removed(std::slice::from_ref(patch), design).is_empty() => {
            Edit::Rewire { schematic: patch.schematic, pins: patch.inputs.clone(), to: Some(net) }
        }
        _ => patch.clone().into(),
    }
}

/// `None` if no values on the site make the case pass, or if it is unclear which and `must` is not set.
fn samples_of<T: Task>(
    checker: &mut Checker<T>,
    forcer: &Forcer,
    case: &T::Case,
    slots: usize,
    must: bool,
) -> Option<Vec<Sample>> {
    let mut forcing = Forcing::default();
    if !checker.passes(forcer.flat.subject, case) {
        let traced = Traced::new(checker, forcer.flat.subject, case);
        forcing = forcer.cure(checker, &traced).filter(|it| must || !it.is_ambiguous)?;
    }
    Some(forcer.samples(checker, case, &forcing, slots))
}
