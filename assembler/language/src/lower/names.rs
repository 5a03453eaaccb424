//! The names that symbols have in the text: their own where the game can read them, and else
//! something close.

use super::symbols::{Definition, SymbolId, SymbolKind, Symbols};
use crate::source::{ByWord, Dialect, Word};
use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

/// A longer name is made up afresh, so that it cannot swell the text.
const LONGEST_KEPT: usize = 255;
/// A name that has to be made up keeps this many characters of the original.
const LONGEST_MADE_UP: usize = 100;

pub(super) struct Names {
    by_symbol: Vec<Option<Word>>,
    /// The symbol that has each name.
    owners: ByWord<Option<SymbolId>>,
}

impl Names {
    pub fn new(symbols: &Symbols, dialect: Dialect) -> Self {
        let is_safe = |name: &str| is_safe(name, symbols, dialect);
        let named = |kinds: &'static [SymbolKind]| {
            (0..symbols.all.len()).filter(move |&id| {
                let symbol = &symbols.all[id];
                kinds.contains(&symbol.kind)
                    && (symbol.kind == SymbolKind::Label || !symbol.local)
                    && !matches!(symbol.definition, Definition::LeftOut)
            })
        };
        let mut names =
            Self { by_symbol: vec![None; symbols.all.len()], owners: ByWord::default() };
        let mut unnamed = Vec::new();
        for id in
            named(&[SymbolKind::Label]).chain(named(&[SymbolKind::Variable, SymbolKind::Constant]))
        {
            match symbols.full_name(id) {
                Some(name) if is_safe(&name) && names.is_free(&name) => {
                    names.give(id, name);
                }
                _ => unnamed.push(id),
            }
        }
        let mut uses = FxHashMap::default();
        for id in unnamed {
            let stem = stem(id, symbols);
            let prefixed = |prefix: &str| CompactString::new(prefix) + &*stem;
            let safe = ["", "l_", "n_", "_"].into_iter().map(prefixed).find(|name| is_safe(name));
            let stem = symbols.words.get(safe.as_ref().unwrap_or(&stem));
            let mut name = stem.clone();
            while !names.is_free(&name) || symbols.entry(&name).is_some() {
                let count = uses.entry(stem.id()).or_insert(1);
                *count += 1;
                name = symbols.words.get(&format_compact!("{stem}_{count}"));
            }
            names.give(id, name);
        }
        names
    }

    fn is_free(&self, name: &Word) -> bool {
        self.owners.get(name.id()).is_none()
    }

    fn give(&mut self, id: SymbolId, name: Word) {
        *self.owners.entry(name.id()) = Some(id);
        self.by_symbol[id] = Some(name);
    }

    /// Every label has one, as has every constant and variable that is not local.
    pub fn of(&self, id: SymbolId) -> Option<&str> {
        self.by_symbol[id].as_deref()
    }

    fn owner(&self, name: &str, symbols: &Symbols) -> Option<SymbolId> {
        self.owners.get(symbols.words.find(name)?)
    }

    /// Whether a name means something in the text already.
    pub fn is_taken(&self, name: &str, symbols: &Symbols) -> bool {
        self.owner(name, symbols).is_some() || symbols.entries.contains(name)
    }

    /// The label that has this name in the text.
    pub fn label(&self, name: &str, symbols: &Symbols) -> Option<SymbolId> {
        self.owner(name, symbols).filter(|&id| symbols.all[id].kind == SymbolKind::Label)
    }
}

/// What a symbol's made-up name starts with.
fn stem(id: SymbolId, symbols: &Symbols) -> CompactString {
    let (symbol, full) = (&symbols.all[id], symbols.full_name(id));
    let routine = &symbols.scopes.routines[symbol.context.routine as usize];
    let parts = full.as_deref().map_or([&**routine, &symbol.name], |full| ["", full]);
    let letters = parts.into_iter().flat_map(str::chars).take(LONGEST_MADE_UP);
    letters.map(|letter| if matches!(letter, '.' | '#') { '_' } else { letter }).collect()
}

/// Whether the game takes `name` for a name wherever one can stand.
fn is_safe(name: &str, symbols: &Symbols, dialect: Dialect) -> bool {
    if name.len() > LONGEST_KEPT {
        return false;
    }
    let like_data = matches!(name.as_bytes(), [b'U' | b'S', b'0'..=b'9' | b'#', ..]);
    // An operand that is `(register | label)` reads `r1x` as `r1`. Symphony has none such.
    let shortest = if dialect.symphony { name.len() } else { 1 };
    let like_entry = (shortest..=name.len()).any(|end| symbols.entries.contains(&name[..end]));
    !(like_data
        || like_entry
        || name.bytes().any(|byte| matches!(byte, b'.' | b'#'))
        || matches!(name, "pub" | "const" | "include"))
}
