//! The names that symbols have in the text: their own where the game can read them, and else
//! something close.

use super::symbols::{Definition, Kind, SymbolId, Symbols};
use crate::source::Dialect;
use rustc_hash::FxHashMap;

/// A longer name is made up afresh, so that it cannot swell the text.
const LONGEST_KEPT: usize = 255;
/// A name that has to be made up keeps this many characters of the original.
const LONGEST_MADE_UP: usize = 100;

pub(super) struct Names {
    by_symbol: FxHashMap<SymbolId, Box<str>>,
    /// Each name in use, with its symbol if that is a label.
    taken: FxHashMap<Box<str>, Option<SymbolId>>,
}

impl Names {
    pub fn new(symbols: &Symbols, dialect: Dialect) -> Self {
        let is_safe = |name: &str| is_safe(name, symbols, dialect);
        let named = |kinds: &'static [Kind]| {
            (0..symbols.all.len()).filter(move |&id| {
                let symbol = &symbols.all[id];
                kinds.contains(&symbol.kind)
                    && (symbol.kind == Kind::Label || !symbol.local)
                    && !matches!(symbol.definition, Definition::LeftOut)
            })
        };
        let mut names = Self { by_symbol: FxHashMap::default(), taken: FxHashMap::default() };
        let mut unnamed = Vec::new();
        for id in named(&[Kind::Label]).chain(named(&[Kind::Variable, Kind::Constant])) {
            match symbols.full_name(id) {
                Some(name) if is_safe(&name) && !names.taken.contains_key(&*name) => {
                    names.give(id, name, symbols);
                }
                _ => unnamed.push(id),
            }
        }
        let mut uses = FxHashMap::<String, u32>::default();
        for id in unnamed {
            let symbol = &symbols.all[id];
            let full = symbols.full_name(id).unwrap_or_else(|| {
                format!("{}{}", symbols.routines[symbol.context.routine as usize], symbol.name)
            });
            let stem: String =
                full.replace(['.', '#'], "_").chars().take(LONGEST_MADE_UP).collect();
            let mut prefixed = ["", "l_", "n_", "_"].iter().map(|prefix| format!("{prefix}{stem}"));
            let stem = prefixed.find(|name| is_safe(name)).unwrap_or(stem);
            let count = uses.entry(stem.clone()).or_default();
            let name = loop {
                *count += 1;
                let name = if *count == 1 { stem.clone() } else { format!("{stem}_{count}") };
                if !names.taken.contains_key(&*name) && !symbols.entries.contains(&*name) {
                    break name;
                }
            };
            names.give(id, name, symbols);
        }
        names
    }

    fn give(&mut self, id: SymbolId, name: String, symbols: &Symbols) {
        let label = (symbols.all[id].kind == Kind::Label).then_some(id);
        self.taken.insert(name.as_str().into(), label);
        self.by_symbol.insert(id, name.into());
    }

    /// Every label has one, as has every constant and variable that is not local.
    pub fn of(&self, id: SymbolId) -> Option<&str> {
        self.by_symbol.get(&id).map(|name| &**name)
    }

    /// Whether a name means something in the text already.
    pub fn is_taken(&self, name: &str, symbols: &Symbols) -> bool {
        self.taken.contains_key(name) || symbols.entries.contains(name)
    }

    /// The label that has this name in the text.
    pub fn label(&self, name: &str) -> Option<SymbolId> {
        *self.taken.get(name)?
    }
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
        || name.contains(['.', '#'])
        || matches!(name, "pub" | "const" | "include"))
}
