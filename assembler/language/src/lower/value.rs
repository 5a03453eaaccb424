//! What an expression comes to, or why it comes to nothing.

use super::scopes::{Context, ScopeId};
use std::fmt;
use std::rc::Rc;
use symphony_files::diagnostic::{Diagnostic, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value<'a> {
    Number(i64),
    /// An entry of one of the ISA's fields.
    Register(&'a str),
    String(Rc<[u8]>),
}

/// A value, and whether it depends on an address.
#[derive(Clone, Copy)]
pub(super) struct Evaluated<T> {
    pub value: T,
    pub placed: bool,
}

/// Why there is no value. It is reported only if that is still so in the final layout.
#[derive(Clone)]
pub(super) enum Failure {
    Reported,
    Undefined { name: Rc<str>, span: Span, context: Context },
    Other(Rc<Diagnostic>, ScopeId),
}

impl Failure {
    pub fn new(error: Diagnostic, context: Context) -> Self {
        Self::Other(error.into(), context.scope)
    }
}

pub(super) enum Memo<'a> {
    Unknown,
    Pending,
    Constant(Value<'a>),
    /// Holds for one generation of the layout.
    Passing(u32, Result<Value<'a>, Failure>),
}

impl Value<'_> {
    /// Completes "this is ...".
    pub fn what(&self) -> String {
        match self {
            Self::Number(number) => format!("the number {number}"),
            Self::Register(name) => format!("the register `{name}`"),
            Self::String(_) => "a string".into(),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Register(name) => f.write_str(name),
            Self::String(bytes) => f.write_str(&String::from_utf8_lossy(bytes)),
        }
    }
}
