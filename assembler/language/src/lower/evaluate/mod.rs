//! The values of expressions and symbols. A symbol is worked out when it is first needed, with a
//! list of pending symbols in place of recursion, so that a long chain of constants is no danger.

mod encodings;
mod functions;

use super::scopes::Context;
use super::symbols::{Definition, SymbolId, SymbolKind, Symbols};
use super::value::{Evaluated, Failure, Memo, Value};
use crate::source::{Binary, Element, Expr, ExprKind, Field, Unary, Word};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use symphony_files::diagnostic::{Diagnostic, Span};

/// An expression is worked out by recursion down to this depth, and below it from its leaves up.
const DEEPEST_RECURSION: usize = 32;

#[derive(Clone)]
enum Stop {
    Needs(SymbolId),
    Failed(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl<'a> Symbols<'a> {
    pub fn evaluate(
        &mut self,
        value: &Expr,
        context: Context,
    ) -> Result<Evaluated<Value<'a>>, Failure> {
        self.retry(context, |attempt| attempt.value(value))
    }

    pub fn number(&mut self, value: &Expr, context: Context) -> Result<Evaluated<i64>, Failure> {
        self.retry(context, |attempt| attempt.number(value))
    }

    pub fn value_of(&mut self, id: SymbolId) -> Result<Evaluated<Value<'a>>, Failure> {
        self.retry(Context::default(), |attempt| attempt.symbol(id))
    }

    /// The value of a symbol, if it is a number.
    pub fn number_of(&mut self, id: SymbolId) -> Option<i64> {
        match self.value_of(id).ok()?.value {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    /// A message, from its strings and the values between them.
    pub fn sentence(&mut self, parts: &[Expr], context: Context) -> Result<String, Failure> {
        parts.iter().map(|part| Ok(self.evaluate(part, context)?.value.to_string())).collect()
    }

    /// An error about a value, placed at what the user wrote for it in the macro call, if any.
    pub fn blame(&self, value: &Expr, context: Context, message: &str, rule: &str) -> Diagnostic {
        let (origin, _) = self.origin(value, context);
        let error = Diagnostic::error(message).label(origin.span, rule);
        if origin.span == value.span { error } else { error.label(value.span, "used here") }
    }

    /// Does `work` again after working out each symbol that it stops at.
    fn retry<T>(
        &mut self,
        context: Context,
        work: impl Fn(&mut Attempt<'_, 'a>) -> Result<T, Stop>,
    ) -> Result<Evaluated<T>, Failure> {
        loop {
            let mut attempt = Attempt::new(self, context);
            match work(&mut attempt) {
                Ok(value) => return Ok(Evaluated { value, placed: attempt.placed }),
                Err(Stop::Failed(failure)) => return Err(failure),
                Err(Stop::Needs(id)) => self.work_out(id),
            }
        }
    }

    fn work_out(&mut self, wanted: SymbolId) {
        let mut pending = vec![wanted];
        while let Some(&id) = pending.last() {
            self.all[id].memo = Memo::Pending;
            let mut attempt = Attempt::new(self, self.all[id].context);
            self.all[id].memo = match attempt.definition(id) {
                Ok(value) if !attempt.placed => Memo::Constant(value),
                Ok(value) => Memo::Passing(self.generation, Ok(value)),
                Err(Stop::Failed(failure)) => Memo::Passing(self.generation, Err(failure)),
                Err(Stop::Needs(next)) if matches!(self.all[next].memo, Memo::Pending) => {
                    let start = pending.iter().rposition(|&other| other == next).unwrap_or(0);
                    Memo::Passing(self.generation, Err(self.cycle(&pending[start..])))
                }
                Err(Stop::Needs(next)) => {
                    pending.push(next);
                    continue;
                }
            };
            pending.pop();
        }
    }

    fn cycle(&self, members: &[SymbolId]) -> Failure {
        const MOST_SHOWN: usize = 4;
        let mut named: Vec<_> = (members.iter().map(|&id| &self.all[id]))
            .filter_map(|symbol| Some((symbol.span?, symbol)))
            .collect();
        named.sort_by_key(|&(span, _)| span);
        let name = named.first().map_or("a size", |(_, symbol)| &*symbol.name);
        let mut error = Diagnostic::error(format!("`{name}` depends on itself"));
        for &(span, _) in named.iter().take(MOST_SHOWN) {
            error = error.label(span, "part of the circle");
        }
        Failure::new(error, self.all[members[0]].context)
    }
}

/// One try at a value, which stops at the first symbol that is not worked out yet.
struct Attempt<'s, 'a> {
    symbols: &'s Symbols<'a>,
    context: Context,
    placed: bool,
    depth: usize,
    /// What each part of a deep expression comes to, and whether it depends on an address.
    deep_parts: Option<Box<Parts<'a>>>,
}

type Parts<'a> = FxHashMap<*const Expr, (Result<Value<'a>, Stop>, bool)>;

impl<'s, 'a> Attempt<'s, 'a> {
    fn new(symbols: &'s Symbols<'a>, context: Context) -> Self {
        Self { symbols, context, placed: false, depth: 0, deep_parts: None }
    }

    fn fail<T>(&self, error: Diagnostic) -> Result<T, Stop> {
        Err(Failure::new(error, self.context).into())
    }

    fn reject<T>(&self, value: &Expr, message: &str, rule: &str) -> Result<T, Stop> {
        self.fail(self.symbols.blame(value, self.context, message, rule))
    }

    fn number(&mut self, value: &Expr) -> Result<i64, Stop> {
        match self.value(value)? {
            Value::Number(number) => Ok(number),
            other => {
                self.reject(value, "a number is needed here", &format!("this is {}", other.what()))
            }
        }
    }

    fn value(&mut self, value: &Expr) -> Result<Value<'a>, Stop> {
        match &value.kind {
            ExprKind::Number(number) => return Ok(Value::Number(*number)),
            ExprKind::Name(name) => return self.name(name, value.span),
            _ if self.depth == DEEPEST_RECURSION => return self.deep_value(value),
            _ => {}
        }
        self.depth += 1;
        let result = self.operation(value);
        self.depth -= 1;
        result
    }

    /// Works out every part before what it is a part of. One that fails counts only if it is needed.
    #[cold]
    fn deep_value(&mut self, value: &Expr) -> Result<Value<'a>, Stop> {
        let known =
            |this: &Self| this.deep_parts.as_ref()?.get(&std::ptr::from_ref(value)).cloned();
        if let Some((result, placed)) = known(self) {
            self.placed |= placed;
            return result;
        }
        let (mut parts, was_placed) = (Vec::new(), std::mem::take(&mut self.placed));
        value.each_part(|part| parts.push(part));
        for part in parts.into_iter().rev() {
            let outcome = (self.operation(part), std::mem::take(&mut self.placed));
            self.deep_parts.get_or_insert_default().insert(part, outcome);
        }
        self.placed = was_placed;
        self.deep_value(value)
    }

    fn operation(&mut self, value: &Expr) -> Result<Value<'a>, Stop> {
        Ok(Value::Number(match &value.kind {
            ExprKind::Invalid => return Err(Failure::Reported.into()),
            ExprKind::Number(number) => *number,
            ExprKind::Character(byte) => i64::from(*byte),
            ExprKind::String(bytes) => return Ok(Value::String(Rc::clone(bytes))),
            ExprKind::Name(name) => return self.name(name, value.span),
            ExprKind::Here(offset) => self.address(self.context).wrapping_add(*offset),
            ExprKind::Unary(Unary::Plus, inner) => return self.value(inner),
            ExprKind::Unary(Unary::Negate, inner) => self.number(inner)?.wrapping_neg(),
            ExprKind::Unary(Unary::Complement, inner) => !self.number(inner)?,
            ExprKind::Unary(Unary::Not, inner) => i64::from(self.number(inner)? == 0),
            ExprKind::Binary(operator, sides) => self.binary(*operator, &sides[0], &sides[1])?,
            ExprKind::Choice(parts) => {
                let chosen = if self.number(&parts[0])? != 0 { 1 } else { 2 };
                return self.value(&parts[chosen]);
            }
            ExprKind::Call(call) => {
                let (function, arguments) = &**call;
                self.call(function, arguments)?
            }
        }))
    }

    fn address(&mut self, context: Context) -> i64 {
        self.placed = true;
        self.symbols.addresses.get(context.order as usize).map_or(0, |&address| address as i64)
    }

    fn name(&mut self, name: &Word, span: Span) -> Result<Value<'a>, Stop> {
        let symbols = self.symbols;
        // Only a parameter can hide a register.
        if let Some(entry) =
            symbols.entry(name).filter(|_| symbols.scopes.is_file(self.context.scope))
        {
            return Ok(Value::Register(entry));
        }
        let found = symbols.lookup(name, self.context);
        match (found.map(|id| (id, symbols.all[id].kind)), symbols.entry(name)) {
            (Some((id, SymbolKind::Argument)), _) => self.symbol(id),
            (_, Some(entry)) => Ok(Value::Register(entry)),
            (Some((_, SymbolKind::Record)), _) => self.fail(
                Diagnostic::error(format!("`{name}` is a record, which has no value"))
                    .at(span)
                    .help(format!("write `{name}.size`, or `{name}.` and a field")),
            ),
            (Some((id, _)), _) => self.symbol(id),
            (None, None) => match symbols.entries.get(&*name.to_ascii_lowercase()) {
                Some(entry) => Ok(Value::Register(entry)),
                None => self.member(name, span).map(Value::Number),
            },
        }
    }

    /// The address of a variable's field.
    fn member(&mut self, name: &str, span: Span) -> Result<i64, Stop> {
        let Some(member) = self.symbols.member(name, self.context) else {
            return Err(
                Failure::Undefined { name: name.into(), span, context: self.context }.into()
            );
        };
        let start = self.quantity(member.root)?;
        member.fields.iter().try_fold(start, |sum, &id| Ok(sum.saturating_add(self.quantity(id)?)))
    }

    fn symbol(&mut self, id: SymbolId) -> Result<Value<'a>, Stop> {
        let symbol = &self.symbols.all[id];
        match (&symbol.definition, &symbol.memo) {
            (Definition::Known(_) | Definition::Item | Definition::Ram(_), _) => {
                self.definition(id)
            }
            (_, Memo::Constant(value)) => Ok(value.clone()),
            (_, Memo::Passing(generation, result)) if *generation == self.symbols.generation => {
                self.placed = true;
                Ok(result.clone()?)
            }
            _ => Err(Stop::Needs(id)),
        }
    }

    /// The value of a symbol that can only be a number.
    fn quantity(&mut self, id: SymbolId) -> Result<i64, Stop> {
        match (self.symbol(id)?, &self.symbols.all[id].definition) {
            (Value::Number(number), _) => Ok(number),
            (_, Definition::Expression(value)) => self.number(value),
            _ => Err(Failure::Reported.into()),
        }
    }

    fn definition(&mut self, id: SymbolId) -> Result<Value<'a>, Stop> {
        let symbol = &self.symbols.all[id];
        Ok(Value::Number(match symbol.definition {
            Definition::Known(number) => number,
            Definition::Expression(value) => return self.value(value),
            Definition::Item => self.address(symbol.context),
            Definition::Ram(address) => {
                self.placed = true;
                address as i64
            }
            Definition::LeftOut => {
                let error = Diagnostic::error(format!("`{}` was left out as unused", symbol.name));
                return self.fail(error.help("put a blank before its name where it is used"));
            }
            Definition::Sum(a, b) => self.quantity(a)?.saturating_add(self.quantity(b)?),
            Definition::ElementSize(field) => self.element_size(field)?,
            Definition::FieldSize(Field { count: None, .. }, element) => self.quantity(element)?,
            Definition::FieldSize(Field { count: Some(count), .. }, element) => {
                match self.number(count)? {
                    ..0 => return self.reject(count, "a count cannot be negative", "this one is"),
                    count => self.quantity(element)?.saturating_mul(count),
                }
            }
        }))
    }

    fn element_size(&mut self, field: &Field) -> Result<i64, Stop> {
        let name = match &field.element {
            None => return Ok(0),
            Some(Element::Number(width)) => return Ok((width.bits / 8) as i64),
            Some(Element::Record(name)) => name,
        };
        let written = Expr { kind: ExprKind::Name(name.text.clone()), span: name.span };
        let id = self.named(&written)?;
        match (self.symbols.all[id].kind, self.symbols.shape(id)) {
            (SymbolKind::Record, Some(shape)) => self.quantity(shape.size),
            _ => self.reject(&written, "this is not a type", "expected U8, U16, U32 or a record"),
        }
    }

    /// The symbol that `value` names, through any macro calls. For `ball.y` it is the field.
    fn named(&self, value: &Expr) -> Result<SymbolId, Stop> {
        let (origin, context) = self.symbols.origin(value, self.context);
        let Some(name) = origin.name() else {
            return self.reject(value, "a name is needed here", "this is not a name");
        };
        match self.symbols.resolve(name, context) {
            Some(path) => Ok(path.last()),
            None => {
                Err(Failure::Undefined { name: (**name).into(), span: origin.span, context }.into())
            }
        }
    }

    fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr) -> Result<i64, Stop> {
        if matches!(operator, Binary::Equal | Binary::Unequal) {
            let equal = self.value(left)? == self.value(right)?;
            return Ok(i64::from(equal == (operator == Binary::Equal)));
        }
        let a = self.number(left)?;
        if (operator == Binary::And && a == 0) || (operator == Binary::Or && a != 0) {
            return Ok(i64::from(a != 0));
        }
        let b = self.number(right)?;
        Ok(match operator {
            Binary::Divide | Binary::Remainder if b == 0 => {
                return self.reject(right, "division by zero", "this is 0");
            }
            Binary::ShiftLeft | Binary::ShiftRight if !(0..64).contains(&b) => {
                return self.reject(right, &format!("cannot shift by {b}"), "a shift is 0 to 63");
            }
            Binary::Multiply => a.wrapping_mul(b),
            Binary::Divide => a.wrapping_div(b),
            Binary::Remainder => a.wrapping_rem(b),
            Binary::Add => a.wrapping_add(b),
            Binary::Subtract => a.wrapping_sub(b),
            Binary::ShiftLeft => a << b,
            Binary::ShiftRight => a >> b,
            Binary::Less => i64::from(a < b),
            Binary::AtMost => i64::from(a <= b),
            Binary::Greater => i64::from(a > b),
            Binary::AtLeast => i64::from(a >= b),
            Binary::Equal => i64::from(a == b),
            Binary::Unequal => i64::from(a != b),
            Binary::BitAnd => a & b,
            Binary::BitXor => a ^ b,
            Binary::BitOr => a | b,
            Binary::And | Binary::Or => i64::from(b != 0),
        })
    }
}
