//! Everything that a build is made from.

use crate::assets::Asset;
use crate::manifest::Recipe;
use crate::source::{Dialect, Library, Module, Name, Reader, TokenKind, Words, tokens};
use rustc_hash::FxHashMap;
use symphony_files::diagnostic::{FileId, Sources, Span};
use symphony_isa::ADDRESS_SPACE;

pub(crate) struct Input<'a> {
    /// For the top of the text.
    pub title: &'a str,
    pub dialect: Dialect<'a>,
    pub sources: &'a Sources,
    pub words: &'a Words,
    pub modules: &'a [Module],
    /// The files that `include` lines name.
    pub included: &'a [Module],
    /// The files that `.use` lines name.
    pub used: &'a Library,
    /// The file of the library that has a name which the program lacks.
    pub advice: fn(&str) -> Option<&'static str>,
    /// Whether all could be read. If not, errors would be noise, and only the index is wanted.
    pub is_whole: bool,
    /// How many tokens the sources have.
    pub tokens: usize,
    /// For each file's banner.
    pub titles: &'a FxHashMap<FileId, String>,
    /// The files that are ours rather than the user's.
    pub library: Vec<FileId>,
    pub recipe: &'a Recipe,
    pub assets: &'a [Asset],
}

impl<'a> Input<'a> {
    /// Sources with no pictures, of which only the index is wanted.
    pub fn for_index(
        reader: &'a Reader,
        modules: &'a [Module],
        used: &'a Library,
        recipe: &'a Recipe,
    ) -> Self {
        Self {
            title: "",
            dialect: reader.dialect,
            sources: &reader.sources,
            words: &reader.words,
            modules,
            included: &reader.included,
            used,
            advice: |_| None,
            is_whole: false,
            tokens: reader.tokens,
            titles: &reader.titles,
            library: used.usable.values().map(|module| module.file).collect(),
            recipe,
            assets: &[],
        }
    }

    /// The names on a line in a syntax of the ISA's own.
    pub fn names_in(&self, line: Span) -> impl Iterator<Item = Name> + use<'a> {
        let (tokens, words) = (tokens(self.sources, line, self.dialect.isa), self.words);
        let names = tokens.into_iter().filter(|token| token.kind == TokenKind::Name);
        names.map(|token| Name { text: words.get(token.as_str()), span: token.span })
    }

    /// The bytes of memory that the program must fit in.
    pub fn memory(&self) -> u64 {
        self.recipe.settings.memory.map_or(ADDRESS_SPACE, u64::from)
    }
}
