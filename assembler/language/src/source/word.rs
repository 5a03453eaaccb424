//! Names, each spelling kept once and numbered, so that the passes need not hash or copy text.

use compact_str::CompactString;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::BuildHasher;
use std::rc::Rc;

/// A spelling from [`Words`]. Clones share it.
#[derive(Clone)]
pub(crate) struct Word(Rc<Spelling>);

struct Spelling {
    text: CompactString,
    id: WordId,
    /// The word that this one was last put after, and the word that the two made.
    joined: Cell<[WordId; 2]>,
}

/// Counts from 0, so it can index a table.
pub(crate) type WordId = u32;

/// The spellings of one build. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Words(Rc<RefCell<Table>>);

#[derive(Default)]
struct Table {
    /// By number, so that they are freed in the order made, which is several times as fast.
    words: Vec<Word>,
    ids: HashTable<WordId>,
}

#[inline]
fn hash(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}

impl Words {
    pub fn get(&self, text: &str) -> Word {
        let Table { words, ids } = &mut *self.0.borrow_mut();
        let is_it = |&id: &WordId| *words[id as usize] == *text;
        let entry = ids.entry(hash(text), is_it, |&id| hash(&words[id as usize]));
        let id = *entry.or_insert(words.len() as WordId).get();
        if id as usize == words.len() {
            let joined = Cell::new([WordId::MAX; 2]);
            words.push(Word(Rc::new(Spelling { text: text.into(), id, joined })));
        }
        words[id as usize].clone()
    }

    /// The word, if anything has spelt it.
    pub fn find(&self, text: &str) -> Option<WordId> {
        let Table { words, ids } = &*self.0.borrow();
        ids.find(hash(text), |&id| *words[id as usize] == *text).copied()
    }

    /// The two as one word: `routine.local`.
    pub fn join(&self, first: &Word, second: &Word) -> Word {
        let whole = self.get(&(first.0.text.clone() + &**second));
        second.0.joined.set([first.id(), whole.id()]);
        whole
    }

    /// The same, if anything has spelt it. It is quick while `first` stays the same.
    pub fn find_joined(&self, first: &Word, second: &Word) -> Option<WordId> {
        if let [last, whole] = second.0.joined.get()
            && last == first.id()
        {
            return Some(whole);
        }
        let whole = self.find(&(first.0.text.clone() + &**second))?;
        second.0.joined.set([first.id(), whole]);
        Some(whole)
    }

    /// Makes room for so many more, since growing visits every word.
    pub fn reserve(&self, count: usize) {
        let Table { words, ids } = &mut *self.0.borrow_mut();
        ids.reserve(count, |&id| hash(&words[id as usize]));
    }
}

impl Word {
    #[inline]
    pub fn id(&self) -> WordId {
        self.0.id
    }
}

impl std::ops::Deref for Word {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

/// A value for each word, by its number. Most words have one.
pub(crate) struct ByWord<T>(Vec<T>);

impl<T> Default for ByWord<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + Default> ByWord<T> {
    pub fn get(&self, word: WordId) -> T {
        self.0.get(word as usize).copied().unwrap_or_default()
    }

    pub fn entry(&mut self, word: WordId) -> &mut T {
        self.0.resize(self.0.len().max(word as usize + 1), T::default());
        &mut self.0[word as usize]
    }
}
