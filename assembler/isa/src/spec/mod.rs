//! Instruction sets, read from the game's `spec.isa` files.

pub(crate) mod expression;
pub(crate) mod fields;
pub(crate) mod form;
mod index;
mod names;
mod old_syntax;
mod prefix_tree;
mod read;
mod settings;
pub(crate) mod template;

pub use read::upgrade_isa;

use crate::scan::Comments;
use fields::Fields;
use form::Form;
use form::patterns::Patterns;
use form::syntax::Syntax;
use index::Index;
use settings::Settings;
use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};
use symphony_files::diagnostic::{Diagnostics, Sources, Span};
use symphony_files::{Files, Location};
use symphony_instructions::Encodings;
use template::Template;

/// The bytes that Symphony's addresses reach.
pub const ADDRESS_SPACE: u64 = 1 << 24;
/// The largest `spec.isa` that is read. All of x86-64 takes 1.3 MB.
pub const MAX_ISA_BYTES: u64 = 16 << 20;

/// An instruction set. Clones share it.
#[derive(Clone)]
pub struct Isa(Arc<Spec>);

/// What a `spec.isa` says.
pub(crate) struct Spec {
    /// For messages.
    pub file_name: String,
    pub location: Option<Location>,
    pub text: Box<[u8]>,
    pub settings: Settings,
    pub fields: Fields,
    pub patterns: Patterns,
    /// In file order, which is the order in which they are tried.
    pub forms: Vec<Form>,
    pub index: Index,
    templates: OnceLock<Vec<Template>>,
    pub symphony: OnceLock<Result<Encodings, NotASymphony>>,
}

/// Why an ISA is no Symphony. `Display` gives one sentence, without a full stop.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this instruction set is no Symphony: {reason}")]
pub struct NotASymphony {
    /// What it lacks, or has otherwise.
    pub reason: String,
}

impl Isa {
    /// Reads the text of a `spec.isa`. `name` is for messages.
    pub fn parse(name: &str, text: &[u8]) -> Result<Self, Diagnostics> {
        Self::parse_at(name, None, text)
    }

    fn parse_at(name: &str, location: Option<&Location>, text: &[u8]) -> Result<Self, Diagnostics> {
        let isa = |spec| Self(Arc::new(Spec { location: location.cloned(), ..spec }));
        read::spec(name, text).map(isa).map_err(|problems| {
            let mut sources = Sources::default();
            let file = sources.add_at(name, location, text);
            let errors = problems.into_iter().map(|problem| {
                let span = Span::new(file, problem.range.clone());
                problem.into_diagnostic(span)
            });
            Diagnostics::new(sources, errors.collect())
        })
    }

    /// Reads a `spec.isa` file.
    pub fn load(files: &dyn Files, path: &Location) -> Result<Self, Diagnostics> {
        Self::parse_at(&path.to_string(), Some(path), &path.read(files, MAX_ISA_BYTES)?)
    }

    /// Stock Symphony: 70 forms.
    pub fn symphony() -> &'static Self {
        static ISA: LazyLock<Isa> = LazyLock::new(|| Isa::bundled(symphony_bundle::SYMPHONY_ISA));
        &ISA
    }

    /// The 60 forms of Symphony that a player has at the level "IO Devices".
    pub fn io_level() -> &'static Self {
        static ISA: LazyLock<Isa> = LazyLock::new(|| Isa::bundled(symphony_bundle::IO_LEVEL_ISA));
        &ISA
    }

    fn bundled(text: &str) -> Self {
        Self::parse("spec.isa", text.as_bytes()).expect("the bundled instruction sets are valid")
    }

    /// The `name` setting, which may be empty.
    pub fn name(&self) -> &str {
        &self.0.settings.name
    }

    /// The byte order of instructions and sized data.
    pub fn is_big_endian(&self) -> bool {
        self.0.settings.big_endian
    }

    pub(crate) fn spec(&self) -> &Spec {
        &self.0
    }

    pub(crate) fn templates(&self) -> &[Template] {
        self.0.templates.get_or_init(|| Template::all(&self.0.forms))
    }

    /// Its comment markers.
    pub fn comments(&self) -> &Comments {
        &self.0.settings.comments
    }

    /// Each form's syntax and description, in file order.
    pub fn definitions(&self) -> impl Iterator<Item = (&Syntax, &str)> {
        self.0.forms.iter().map(|form| (&form.syntax, &*form.description))
    }

    /// Each field type's name, and its entries with their values.
    pub fn field_types(&self) -> impl Iterator<Item = (&str, &[(String, u64)])> {
        self.0.fields.types.iter().map(|field| (&*field.name, &*field.entries))
    }

    /// The first word of each form, each once, in file order.
    pub fn mnemonics(&self) -> impl Iterator<Item = &str> {
        self.0.index.mnemonics()
    }

    /// Whether some form starts with this word.
    pub fn has_mnemonic(&self, word: &str) -> bool {
        !self.0.index.with_mnemonic(word).is_empty()
    }

    /// The entries of every field type, such as `r1`. They may repeat.
    pub fn field_entries(&self) -> impl Iterator<Item = &str> {
        let entries = self.0.fields.types.iter().flat_map(|field| &field.entries);
        entries.map(|(name, _)| name.as_str())
    }

    /// Whether some field type has an entry of this name.
    pub fn is_field_entry(&self, name: &str) -> bool {
        self.0.fields.entry(name.as_bytes()).is_some()
    }

    /// The syntax lines of a mnemonic's forms, as the ISA writes them.
    pub fn syntaxes(&self, mnemonic: &str) -> impl Iterator<Item = &str> {
        let forms = self.0.index.with_mnemonic(mnemonic).iter();
        forms.map(|&form| self.0.forms[form].syntax.text.as_str())
    }
}

impl fmt::Debug for Isa {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Isa({:?}, {} forms)", self.name(), self.0.forms.len())
    }
}
