//! Finds every way in which a line fits a form's syntax.

use super::matched::{Argument, Match, Value};
use super::names::Names;
use super::operand;
use crate::scan::{Problem, Scanner};
use crate::spec::Spec;
use crate::spec::form::Form;
use crate::spec::form::patterns::{Unusable, Use};
use crate::spec::form::syntax::{Operand, OperandKind, Piece};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

/// The most work spent on the patterns of one line.
const MOST_STEPS: usize = 2_000_000;
/// The most pattern operands being matched at once.
const DEEPEST: usize = 300;

type Matches<'i> = Rc<[Rc<Match<'i>>]>;

/// The furthest place at which a form failed, and what it wanted there.
#[derive(Clone, Copy)]
pub(super) struct Miss<'i> {
    pub at: usize,
    pub wanted: Wanted<'i>,
}

#[derive(Clone, Copy)]
pub(super) enum Wanted<'i> {
    Literal(&'i [u8]),
    Blank,
    Operand(&'i Operand),
    LineEnd,
    /// A pattern without this mistake.
    SoundPattern(&'i str),
}

/// The ISA's patterns give a line more ways to match than we will look at.
pub(super) struct TooComplex;

impl TooComplex {
    pub fn problem(&self, range: Range<usize>) -> Problem {
        Problem::new(range, "the ISA's patterns explode on this instruction").note(format!(
            "the limits are {MOST_STEPS} steps and {DEEPEST} levels for a line, \
             and 16 MiB of filled-in patterns"
        ))
    }
}

/// Scratch space for matching, kept from line to line.
pub(super) struct Matcher<'i> {
    pub spec: &'i Spec,
    /// The arguments read so far, of every form being matched.
    stack: Vec<Argument<'i>>,
    /// How each use of a pattern matches at each place in this line, and how it fails.
    known: FxHashMap<(usize, usize), (Matches<'i>, Option<Miss<'i>>)>,
    miss: Option<Miss<'i>>,
    steps: usize,
    depth: usize,
}

/// One form being matched.
struct Attempt<'a, 'i> {
    form: &'i Form,
    names: &'a mut dyn Names,
    /// Where its arguments start on the stack.
    base: usize,
    whole_line: bool,
    found: &'a mut Vec<Match<'i>>,
    /// It has reached a faulty pattern, which fails it even if other alternatives match.
    fault: Option<Miss<'i>>,
}

impl<'i> Matcher<'i> {
    pub fn new(spec: &'i Spec) -> Self {
        Self {
            spec,
            stack: Vec::new(),
            known: FxHashMap::default(),
            miss: None,
            steps: 0,
            depth: 0,
        }
    }

    pub fn start_line(&mut self) {
        self.known.clear();
        (self.steps, self.depth) = (0, 0);
    }

    /// Appends each way that `form` matches the rest of the line, in the order the game tries them.
    /// If there is none, it tells why.
    pub fn form(
        &mut self,
        form: &'i Form,
        line: Scanner,
        names: &mut dyn Names,
        found: &mut Vec<Match<'i>>,
    ) -> Result<Option<Miss<'i>>, TooComplex> {
        let before = found.len();
        self.stack.clear();
        self.miss = None;
        self.attempt(Attempt { form, names, base: 0, whole_line: true, found, fault: None }, line)?;

        Ok(self.miss.filter(|_| found.len() == before))
    }

    fn attempt(
        &mut self,
        mut attempt: Attempt<'_, 'i>,
        scanner: Scanner,
    ) -> Result<(), TooComplex> {
        let before = attempt.found.len();
        self.pieces(&mut attempt, 0, scanner)?;
        self.stack.truncate(attempt.base);
        if attempt.fault.is_some() {
            attempt.found.truncate(before);
            self.miss = attempt.fault;
        }
        Ok(())
    }

    /// Matches from the form's piece `first` on.
    fn pieces(
        &mut self,
        attempt: &mut Attempt<'_, 'i>,
        first: usize,
        mut scanner: Scanner,
    ) -> Result<(), TooComplex> {
        let syntax = &attempt.form.syntax;
        for (index, piece) in syntax.pieces.iter().enumerate().skip(first) {
            let start = scanner.at;
            let wanted = match piece {
                Piece::Literal(literal) => {
                    (!scanner.eat(literal)).then_some(Wanted::Literal(literal))
                }
                Piece::Blanks { required } => {
                    (!scanner.blanks() && *required).then_some(Wanted::Blank)
                }
                Piece::Operand(operand) => {
                    let operand = &syntax.operands[*operand];
                    if let OperandKind::Patterns(alternatives) = &operand.kind {
                        let alternatives = alternatives.iter().map(Option::as_deref);
                        return self.alternatives(attempt, alternatives, index + 1, scanner);
                    }
                    let fields = &self.spec.fields;
                    match operand::read(&mut scanner, operand.types(), fields, attempt.names) {
                        Some(value) => self.push(value, start..scanner.at),
                        None => {
                            return self
                                .missed(Miss { at: start, wanted: Wanted::Operand(operand) });
                        }
                    }
                    None
                }
            };
            if let Some(wanted) = wanted {
                return self.missed(Miss { at: start, wanted });
            }
        }
        let end = scanner.at;
        scanner.blanks();
        if attempt.whole_line && !scanner.at_line_end() {
            return self.missed(Miss { at: scanner.at, wanted: Wanted::LineEnd });
        }
        let found = Match::new(attempt.form, &self.stack[attempt.base..], end);
        self.spend(found.arguments.len() + found.parts as usize)?;
        attempt.found.push(found);
        Ok(())
    }

    /// Goes on from piece `next` after each match of each alternative.
    fn alternatives(
        &mut self,
        attempt: &mut Attempt<'_, 'i>,
        alternatives: impl Iterator<Item = Option<&'i Use>>,
        next: usize,
        scanner: Scanner,
    ) -> Result<(), TooComplex> {
        self.depth += 1;
        let height = self.stack.len();
        for alternative in alternatives {
            let matches = alternative.map(|used| self.pattern(used, scanner, attempt));
            let matches = matches.transpose()?;
            let empty = alternative.is_none().then_some(None);
            for inner in matches.iter().flat_map(|all| all.iter().cloned().map(Some)).chain(empty) {
                let end = inner.as_ref().map_or(scanner.at, |inner| inner.end as usize);
                self.spend(1)?;
                self.push(Value::Pattern(inner), scanner.at..end);
                self.pieces(attempt, next, scanner.moved_to(end))?;
                self.stack.truncate(height);
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn pattern(
        &mut self,
        used: &'i Use,
        scanner: Scanner,
        user: &mut Attempt<'_, 'i>,
    ) -> Result<Matches<'i>, TooComplex> {
        self.spend(1)?;
        let form = match self.spec.patterns.form(used, &self.spec.fields) {
            Ok(form) => form,
            Err(Unusable::Faulty(why)) => {
                user.fault = Some(Miss { at: scanner.at, wanted: Wanted::SoundPattern(why) });
                return Ok(Matches::default());
            }
            Err(Unusable::TooLarge) => return Err(TooComplex),
        };
        let key = (used.id, scanner.at);
        if !self.known.contains_key(&key) {
            let (outer_miss, base) = (self.miss.take(), self.stack.len());
            let mut found = Vec::new();
            let names = &mut *user.names;
            self.attempt(
                Attempt { form, names, base, whole_line: false, found: &mut found, fault: None },
                scanner,
            )?;
            let miss = std::mem::replace(&mut self.miss, outer_miss);
            self.known.insert(key, (found.into_iter().map(Rc::new).collect(), miss));
        }
        let (matches, miss) = self.known[&key].clone();
        miss.map_or(Ok(()), |miss| self.missed(miss))?;
        Ok(matches)
    }

    fn push(&mut self, value: Value<'i>, range: Range<usize>) {
        self.stack.push(Argument { value, text: range.start as u32..range.end as u32 });
    }

    fn missed(&mut self, miss: Miss<'i>) -> Result<(), TooComplex> {
        if self.miss.is_none_or(|furthest| miss.at > furthest.at) {
            self.miss = Some(miss);
        }
        self.spend(1)
    }

    fn spend(&mut self, steps: usize) -> Result<(), TooComplex> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MOST_STEPS || self.depth > DEEPEST { Err(TooComplex) } else { Ok(()) }
    }
}
