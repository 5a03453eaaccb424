//! The program once it is expanded: a flat list of what to write, and the variables to place.

use super::custom::Custom;
use super::scopes::Context;
use super::symbols::{SymbolId, Symbols};
use super::symphony::Stock;
use crate::assets::Picture;
use crate::source::{Assertion, Data, Expr, Name, Operation, Placement, Section, Word};
use symphony_files::diagnostic::{FileId, Span};

pub(super) struct Unit<'a> {
    pub symbols: Symbols<'a>,
    /// In source order. `Context::order` is an index into it.
    pub items: Vec<Item<'a>>,
    pub ram: Vec<RamBlock<'a>>,
    /// The files that came by `.use`, in the order of their parts.
    pub used: Vec<FileId>,
    pub macros: Vec<&'a Name>,
    /// Whether a limit cut the expansion short, so that further errors would be noise.
    pub abandoned: bool,
}

impl Unit<'_> {
    /// Whether any instruction is for the ISA to judge, so that its size is not certain.
    pub fn has_custom(&self) -> bool {
        self.items.iter().any(|item| matches!(item.kind, ItemKind::Custom(_)))
    }
}

pub(super) struct Item<'a> {
    pub kind: ItemKind<'a>,
    /// `None` for an asset.
    pub span: Option<Span>,
    pub context: Context,
    pub section: Section,
    /// 0 for the program's own, or else the place of its file in `Unit::used`, from 1.
    pub part: u16,
    /// The comment that ends its line.
    pub remark: Option<Span>,
}

impl Item<'_> {
    /// Whether it is one, once `select` has decided.
    pub fn is_instruction(&self) -> bool {
        matches!(self.kind, ItemKind::Stock(_) | ItemKind::Custom(_))
    }
}

pub(super) enum ItemKind<'a> {
    /// Writes nothing. It gives `$` an address at the end of a section.
    Mark,
    Banner(FileId),
    Blank,
    Comment,
    /// The start of a macro's expansion, and whether the text should say so.
    Call {
        noted: bool,
    },
    Label(SymbolId),
    /// A constant or a variable, where it was written.
    Definition(SymbolId),
    /// An instruction and its first word, until `select` makes it `Stock` or `Custom`.
    Operation(&'a Operation, Option<&'a Word>),
    Stock(Stock<'a>),
    Custom(Box<Custom>),
    Data(&'a Data),
    String(&'a [u8]),
    /// The bytes of an `.incbin`.
    Binary(&'a [u8]),
    Pad(&'a Expr),
    /// To a multiple of the value, or else of a word.
    Align(Option<&'a Expr>),
    Fill(&'a [Expr]),
    Assert(&'a Assertion),
    Asset(&'a Picture),
    /// Before the assets: zeros for the variables, if after the assets they would be out of reach.
    Room,
}

pub(super) struct RamBlock<'a> {
    pub placement: &'a Placement,
    pub span: Span,
    pub context: Context,
    pub part: u16,
    pub entries: Vec<RamEntry<'a>>,
}

pub(super) enum RamEntry<'a> {
    Variable(SymbolId),
    Align(&'a Expr),
}
