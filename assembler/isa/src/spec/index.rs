//! Narrows an ISA's forms down to the few that could match a line.

use super::form::Form;
use super::form::syntax::Piece;
use super::prefix_tree::PrefixTree;
use crate::scan::{Comments, Scanner};
use rustc_hash::FxHashMap;

/// Only so much of a literal is a key, which bounds the work at each place in a line.
const LONGEST_KEY: usize = 24;

/// Form numbers, by the first literal text of each form.
#[derive(Default)]
pub(crate) struct Index {
    /// Forms that start with their literal.
    leading: PrefixTree<Vec<usize>>,
    /// Forms with an operand before it, so that it may be anywhere in the line.
    inner: PrefixTree<Vec<usize>>,
    all_inner: Vec<usize>,
    mnemonics: Vec<String>,
    by_mnemonic: FxHashMap<String, Vec<usize>>,
}

impl Index {
    pub fn new(forms: &[Form]) -> Self {
        let mut index = Self::default();
        for (number, form) in forms.iter().enumerate() {
            let literal = form.syntax.literals().next().unwrap_or_default();
            let key = &literal[..literal.len().min(LONGEST_KEY)];
            if key.is_empty() || matches!(form.syntax.pieces[0], Piece::Literal(_)) {
                index.leading.get_or_insert(key, Vec::new()).push(number);
            } else {
                index.inner.get_or_insert(key, Vec::new()).push(number);
                index.all_inner.push(number);
            }
            if let Some(mnemonic) = form.syntax.mnemonic() {
                let forms = index.by_mnemonic.entry(mnemonic.into()).or_default();
                if forms.is_empty() {
                    index.mnemonics.push(mnemonic.into());
                }
                forms.push(number);
            }
        }
        index
    }

    /// Fills `forms`, in file order, with every form that might match at the start of `text`.
    pub fn candidates(&self, text: &[u8], comments: &Comments, forms: &mut Vec<usize>) {
        forms.clear();
        for (_, found) in self.leading.prefixes_of(text) {
            forms.extend(found);
        }
        if !self.inner.is_empty() {
            let line = Scanner::new(text, comments).take_line();
            let tails = (0..line.len()).map(|at| &line[at..]);
            // A block comment can carry the instruction on to a later line.
            let may_go_on = tails.clone().any(|tail| comments.block_at(tail).is_some());
            let keys = tails.flat_map(|tail| self.inner.prefixes_of(tail));
            let mut found = keys.flat_map(|(_, found)| found);
            forms.extend(found.by_ref().take(self.all_inner.len()));
            if may_go_on || found.next().is_some() {
                forms.extend(&self.all_inner);
            }
        }
        forms.sort_unstable();
        forms.dedup();
    }

    pub fn mnemonics(&self) -> impl Iterator<Item = &str> {
        self.mnemonics.iter().map(String::as_str)
    }

    pub fn with_mnemonic(&self, mnemonic: &str) -> &[usize] {
        self.by_mnemonic.get(mnemonic).map_or(&[], Vec::as_slice)
    }
}
