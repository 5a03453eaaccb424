//! The syntax tree of a source file. A source may have millions of statements and values, so what
//! is large and rare in them is boxed.

use super::Word;
use std::rc::Rc;
use symphony_files::diagnostic::{Diagnostic, FileId, Span};

/// One parsed file.
pub(crate) struct Module {
    pub file: FileId,
    pub body: Vec<Statement>,
    /// Names that may be missed only because the end of a block had to be guessed.
    pub doubtful: Vec<Word>,
}

/// A name as written. One with a leading dot is local.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: Word,
    pub span: Span,
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    /// For a block, its opening line.
    pub span: Span,
    /// The offset just past it, and for a block past its last line.
    pub end: u32,
}

pub(crate) enum StatementKind {
    /// An empty line.
    Blank,
    /// The span is the text between the markers.
    Comment {
        after_code: bool,
    },
    Label {
        name: Name,
        public: bool,
    },
    Constant {
        name: Name,
        value: Box<Expr>,
        public: bool,
    },
    /// An instruction or a macro call: which, is known only once the macros are.
    Operation(Operation),
    Data(Data),
    String(Box<[u8]>),
    /// `@ADDRESS`
    Pad(Expr),
    Align(Expr),
    /// The count, and perhaps the byte.
    Fill(Vec<Expr>),
    Section(Section),
    Include(Box<Include>),
    /// Files of the library.
    Use(Vec<Name>),
    /// `.incbin`. An error counts only if the line is reached.
    Binary(Result<Rc<[u8]>, Box<Diagnostic>>),
    /// The parts of its sentence.
    Refuse(Vec<Expr>),
    Assert(Box<Assertion>),
    Macro(Box<Macro>),
    If(Vec<Branch>),
    Repeat(Box<Repeat>),
    Record(Box<Name>, Vec<Statement>),
    Enum(Option<Box<Expr>>, Vec<Statement>),
    Ram(Box<Placement>, Vec<Statement>),
    /// A line of a `.record` or a `.ram`.
    Field(Box<Field>),
    /// A line of an `.enum`.
    Member(Name, Option<Box<Expr>>),
}

/// The parts of the output, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Section {
    Code,
    Data,
    Assets,
}

pub(crate) struct Operation {
    /// The first word, if it starts with one.
    pub head: Option<Word>,
    /// An error here matters only to Symphony and to macros: other ISAs have their own syntax.
    pub operands: Result<Box<[Operand]>, Box<Diagnostic>>,
}

impl Operation {
    /// Where the first word is in `statement`.
    pub fn head_span(&self, statement: Span) -> Span {
        let end = self.head.as_ref().map(|head| statement.start + head.len() as u32);
        Span { end: end.unwrap_or(statement.end), ..statement }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Operand {
    pub value: Expr,
    /// Whether it is in `[ ]`.
    pub indirect: bool,
}

/// The `U16` of `U16 1, 2`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Width {
    pub signed: bool,
    pub bits: u64,
}

pub(crate) struct Data {
    pub width: Width,
    pub values: Box<[Expr]>,
}

pub(crate) struct Include {
    pub alias: Box<str>,
    /// An index into `Reader::included`. An error counts only if the line is reached.
    pub module: Result<usize, Box<Diagnostic>>,
}

/// `.assert`, or `.error` if it has no condition.
pub(crate) struct Assertion {
    pub condition: Option<Expr>,
    /// Strings and the values between them.
    pub message: Vec<Expr>,
}

pub(crate) struct Macro {
    pub name: Name,
    /// With their defaults. `None` if the line could not be read.
    pub parameters: Option<Vec<(Name, Option<Expr>)>>,
    pub body: Vec<Statement>,
}

pub(crate) struct Branch {
    /// `None` for `.else`.
    pub condition: Option<Expr>,
    pub body: Vec<Statement>,
}

pub(crate) struct Repeat {
    pub count: Expr,
    pub index: Option<Name>,
    pub body: Vec<Statement>,
}

pub(crate) enum Placement {
    Near,
    Far,
    At(Expr),
}

pub(crate) struct Field {
    pub name: Name,
    /// `None` for a bare `name:`, which takes no room.
    pub element: Option<Element>,
    pub count: Option<Expr>,
}

pub(crate) enum Element {
    Number(Width),
    Record(Name),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// Could not be read, and has been reported.
    Invalid,
    Number(i64),
    Character(u8),
    String(Box<Rc<[u8]>>),
    Name(Word),
    /// `$` or `.N`: this statement's address plus some bytes.
    Here(i64),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    Choice(Box<[Expr; 3]>),
    Call(Box<(Name, Vec<Expr>)>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unary {
    Plus,
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

impl Expr {
    pub fn invalid(span: Span) -> Self {
        Self { kind: ExprKind::Invalid, span }
    }

    /// The name, if that is all there is.
    #[inline]
    pub fn name(&self) -> Option<&Word> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Shows `each` this expression and every part of it, each before its own parts, from left to right.
    pub fn each_part<'e>(&'e self, mut each: impl FnMut(&'e Self)) {
        let (mut next, mut pending) = (Some(self), Vec::new());
        while let Some(value) = next {
            each(value);
            let parts = match &value.kind {
                ExprKind::Unary(_, inner) => std::slice::from_ref(&**inner),
                ExprKind::Binary(_, sides) => &sides[..],
                ExprKind::Choice(parts) => &parts[..],
                ExprKind::Call(call) => &call.1,
                _ => &[],
            };
            pending.extend(parts.iter().skip(1).rev());
            next = parts.first().or_else(|| pending.pop());
        }
    }

    /// Shows `each` every name in it but those of functions, from left to right.
    pub fn each_name<'e>(&'e self, mut each: impl FnMut(&'e Word, Span)) {
        self.each_part(|part| part.name().into_iter().for_each(|name| each(name, part.span)));
    }
}

impl StatementKind {
    /// The blocks directly inside this statement.
    pub fn bodies(&self) -> impl Iterator<Item = &[Statement]> {
        let (branches, body): (&[Branch], _) = match self {
            Self::If(branches) => (branches, None),
            Self::Macro(definition) => (&[], Some(&definition.body)),
            Self::Repeat(repeat) => (&[], Some(&repeat.body)),
            Self::Record(_, body) | Self::Enum(_, body) | Self::Ram(_, body) => (&[], Some(body)),
            _ => (&[], None),
        };
        branches.iter().map(|branch| &branch.body).chain(body).map(Vec::as_slice)
    }

    /// The name that this statement defines.
    pub fn defines(&self) -> Option<&Name> {
        match self {
            Self::Label { name, .. } | Self::Constant { name, .. } | Self::Member(name, _) => {
                Some(name)
            }
            Self::Record(name, _) => Some(name),
            Self::Macro(definition) => Some(&definition.name),
            Self::Field(field) => Some(&field.name),
            _ => None,
        }
    }
}
