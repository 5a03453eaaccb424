//! Names for the addresses that a source works out. The game has no expressions, and takes no label
//! in `[ ]`, so the text defines a constant for each: `player_level`, `seats_8`, `at_table`.

use crate::lower::members::Path;
use crate::lower::names::Names;
use crate::lower::scopes::Context;
use crate::lower::symbols::{Definition, SymbolId, SymbolKind, Symbols};
use crate::source::{Binary, Expr, ExprKind, Unary};
use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

/// How many sums, arguments and local constants are looked through for the name behind a value.
const DEEPEST: usize = 16;

/// The names made so far, with their values.
#[derive(Default)]
pub(super) struct Addresses(FxHashMap<CompactString, i64>);

impl Addresses {
    /// A name for `value`, which is `number`. Only `in_brackets` can a constant be an address.
    pub fn name(
        &mut self,
        value: &Expr,
        number: i64,
        in_brackets: bool,
        context: Context,
        symbols: &mut Symbols,
        names: &Names,
    ) -> Option<CompactString> {
        let Path { root: symbol, fields } = base(value, context, symbols, DEEPEST)?;
        let kind = symbols.all[symbol].kind;
        if !in_brackets && (kind == SymbolKind::Constant || !is_near(symbol, number, symbols)) {
            return None;
        }
        let mut stem = CompactString::from(if kind == SymbolKind::Label { "at_" } else { "" });
        stem += names.of(symbol)?;
        let mut rest = number.checked_sub(symbols.number_of(symbol)?)?;
        for field in fields {
            rest = rest.checked_sub(symbols.number_of(field)?)?;
            stem.extend(["_", &symbols.declaration(field)?.name.text.replace('.', "_")]);
        }
        match rest {
            0 if names.of(symbol) == Some(&*stem) => stem += "_0",
            0 => {}
            1.. => stem += &format_compact!("_{rest}"),
            _ => stem += &format!("_less_{}", rest.unsigned_abs()),
        }
        while names.is_taken(&stem, symbols) || self.0.get(&stem).is_some_and(|&it| it != number) {
            stem.push('_');
        }
        self.0.insert(stem.clone(), number);
        Some(stem)
    }

    /// By address.
    pub fn into_sorted(self) -> Vec<(CompactString, i64)> {
        let mut all = Vec::from_iter(self.0);
        all.sort_unstable_by(|(a, first), (b, second)| (first, a).cmp(&(second, b)));
        all
    }
}

/// Whether a number could be an address in or just after what a symbol names. The distance between
/// two labels is not.
fn is_near(symbol: SymbolId, number: i64, symbols: &mut Symbols) -> bool {
    let size = symbols.shape(symbol).and_then(|shape| symbols.number_of(shape.size));
    symbols.number_of(symbol).is_some_and(|start| {
        number >= start && size.is_none_or(|size| number <= start.saturating_add(size))
    })
}

/// What a value is counted from, and the fields added to that or passed through to it.
fn base(value: &Expr, context: Context, symbols: &Symbols, depth: usize) -> Option<Path> {
    let depth = depth.checked_sub(1)?;
    let (value, context) = symbols.origin(value, context);
    match &value.kind {
        ExprKind::Name(name) => {
            let path = symbols.resolve(name, context)?;
            let found = &symbols.all[path.root];
            match found.definition {
                Definition::Expression(value) if found.local => {
                    base(value, found.context, symbols, depth)
                }
                _ => (found.kind != SymbolKind::Argument).then_some(path),
            }
        }
        ExprKind::Unary(Unary::Plus, inner) => base(inner, context, symbols, depth),
        ExprKind::Binary(Binary::Subtract, sides) => base(&sides[0], context, symbols, depth),
        ExprKind::Binary(Binary::Add, sides) => {
            let mut base = base(&sides[0], context, symbols, depth)?;
            let added = crate::lower::operand::symbol(&sides[1], context, symbols);
            base.fields.extend(added.filter(|&id| symbols.is_field(id)));
            Some(base)
        }
        _ => None,
    }
}
