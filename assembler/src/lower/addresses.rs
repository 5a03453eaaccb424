//! Names for the addresses that a source works out. The game has no expressions, and takes no label
//! in `[ ]`, so the text defines a constant for each: `player_level`, `seats_8`, `at_table`.

use super::names::Names;
use super::symbols::{Context, Definition, Kind, SymbolId, Symbols};
use crate::source::{Binary, Expr, ExprKind, Unary};
use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

/// How many sums, arguments and local constants are looked through for the name behind a value.
const DEEPEST: usize = 16;

/// The names made so far, with their values.
#[derive(Default)]
pub(super) struct Addresses(FxHashMap<CompactString, i64>);

/// What a value is counted from.
struct Base {
    symbol: SymbolId,
    /// The fields added to it, or passed through to it.
    fields: Vec<SymbolId>,
}

impl Addresses {
    /// A name for `value`, which is `number`. Only `in_brackets` can a constant be an address.
    pub fn name(
        &mut self,
        (value, number): (&Expr, i64),
        in_brackets: bool,
        context: Context,
        symbols: &mut Symbols,
        names: &Names,
    ) -> Option<CompactString> {
        let Base { symbol, fields } = base(value, context, symbols, DEEPEST)?;
        let kind = symbols.all[symbol].kind;
        if !in_brackets && (kind == Kind::Constant || !is_near(symbol, number, symbols)) {
            return None;
        }
        let mut stem = CompactString::from(if kind == Kind::Label { "at_" } else { "" });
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
        all.sort_unstable_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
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

fn base(value: &Expr, context: Context, symbols: &Symbols, depth: usize) -> Option<Base> {
    let depth = depth.checked_sub(1)?;
    let (value, context) = symbols.origin(value, context);
    match &value.kind {
        ExprKind::Name(name) => {
            let Some(symbol) = symbols.lookup(name, context) else {
                let member = symbols.member(name, context)?;
                return Some(Base { symbol: member.variable, fields: member.fields });
            };
            let found = &symbols.all[symbol];
            match found.definition {
                Definition::Expression(value) if found.local => {
                    base(value, found.context, symbols, depth)
                }
                _ => (found.kind != Kind::Argument).then(|| Base { symbol, fields: Vec::new() }),
            }
        }
        ExprKind::Unary(Unary::Plus, inner) => base(inner, context, symbols, depth),
        ExprKind::Binary(Binary::Subtract, sides) => base(&sides[0], context, symbols, depth),
        ExprKind::Binary(Binary::Add, sides) => {
            let mut base = base(&sides[0], context, symbols, depth)?;
            let added = super::operand::symbol(&sides[1], context, symbols);
            base.fields.extend(added.filter(|&id| symbols.is_field(id)));
            Some(base)
        }
        _ => None,
    }
}
