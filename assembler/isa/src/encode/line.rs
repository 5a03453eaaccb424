//! Encodes one instruction at a time, for callers that lay out a program themselves.

use super::emit::{Addresses, Emitter};
use super::matched::Value;
use super::matcher::Matcher;
use super::names::{Constant, LabelId, Names};
use super::{explain, hints};
use crate::Isa;
use crate::scan::{Problem, Scanner, show};

/// Encodes lines of one ISA.
pub struct LineEncoder<'a> {
    isa: &'a Isa,
    matcher: Matcher<'a>,
    emitter: Emitter,
    forms: Vec<usize>,
    last_form: usize,
}

struct Lookup<'a> {
    lookup: &'a dyn Fn(&str) -> Option<u64>,
    addresses: Vec<Option<u64>>,
}

impl Names for Lookup<'_> {
    fn constant(&self, _: &[u8]) -> Option<Constant> {
        None
    }

    fn label(&mut self, name: &[u8]) -> LabelId {
        self.addresses.push((self.lookup)(&show(name)));
        LabelId(self.addresses.len() as u32 - 1)
    }
}

impl<'a> LineEncoder<'a> {
    /// For this ISA.
    pub fn new(isa: &'a Isa) -> Self {
        let (matcher, emitter) = (Matcher::new(isa.spec()), Emitter::new(isa.is_big_endian()));
        Self { isa, matcher, emitter, forms: Vec::new(), last_form: 0 }
    }

    /// The bytes of the instruction `line` at `address`, with every label taken as already placed.
    /// `lookup` gives a label's address.
    pub fn encode(
        &mut self,
        line: &str,
        address: u64,
        lookup: &dyn Fn(&str) -> Option<u64>,
    ) -> Result<&[u8], Problem> {
        self.attempt(line, address, lookup, |explain| explain())
    }

    /// The same, but quick to fail, since it does not work out why.
    pub fn try_encode(
        &mut self,
        line: &str,
        address: u64,
        lookup: &dyn Fn(&str) -> Option<u64>,
    ) -> Option<&[u8]> {
        self.attempt(line, address, lookup, |_| ()).ok()
    }

    /// The number of the form that gave the last bytes.
    pub fn last_form(&self) -> usize {
        self.last_form
    }

    /// The length of those bytes.
    pub fn size(
        &mut self,
        line: &str,
        address: u64,
        lookup: &dyn Fn(&str) -> Option<u64>,
    ) -> Option<usize> {
        self.try_encode(line, address, lookup).map(<[u8]>::len)
    }

    /// `fail` makes the error, and may ask for the explanation.
    fn attempt<E>(
        &mut self,
        line: &str,
        address: u64,
        lookup: &dyn Fn(&str) -> Option<u64>,
        fail: fn(&mut dyn FnMut() -> Problem) -> E,
    ) -> Result<&[u8], E> {
        let spec = self.isa.spec();
        let mut line = Scanner::new(line.as_bytes(), &spec.settings.comments);
        line.blanks();
        spec.index.candidates(line.rest(), &spec.settings.comments, &mut self.forms);
        self.matcher.start_line();
        let mut names = Lookup { lookup, addresses: Vec::new() };
        let (mut matches, mut failures) = (Vec::new(), Vec::new());
        for &form in &self.forms {
            let matched = self.matcher.form(&spec.forms[form], line, &mut names, &mut matches);
            matched.map_err(|limit| fail(&mut || limit.problem(line.next_item())))?;
            for found in matches.drain(..) {
                let address_of = |label: LabelId| names.addresses[label.0 as usize];
                let mut undefined = None;
                found.for_each_argument(&mut |argument| match argument.value {
                    Value::Label(label) if address_of(label).is_none() => {
                        undefined.get_or_insert(argument.range());
                    }
                    _ => {}
                });
                if let Some(range) = undefined {
                    let name = show(&line.text[range.clone()]);
                    return Err(fail(&mut || {
                        hints::undefined_label(self.isa, &name, range.clone())
                    }));
                }
                let label = |label, _| address_of(label).unwrap_or(0);
                match self.emitter.any_branch(&found, Addresses { start: address, label: &label }) {
                    Ok(_) => {
                        self.last_form = form;
                        return Ok(self.emitter.bytes());
                    }
                    Err(failure) => failures.push((found.form, failure)),
                }
            }
        }
        Err(fail(&mut || match failures[..] {
            [] => explain::no_match(self.isa, line, &mut names),
            _ => explain::failed_checks(line.text, line.at..line.text.len(), &failures),
        }))
    }
}
