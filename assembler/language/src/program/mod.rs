//! A built program: its text and bytes, and what they came from.

mod reports;

use crate::index::Index;
use crate::manifest::Settings;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use symphony_files::diagnostic::Diagnostics;
use symphony_isa::{Isa, show};

/// What a build makes.
#[derive(Clone)]
pub struct Program {
    /// The manifest's name, or the file's stem.
    pub name: String,
    /// The variant that was built.
    pub variant: Option<String>,
    /// What a player pastes into the game. For a `.bin`, its packed form.
    pub text: String,
    /// What the game's assembler makes of the text.
    pub bytes: Vec<u8>,
    /// What is allowed, but probably not meant.
    pub warnings: Diagnostics,
    /// The end of the last variable, or of the bytes.
    pub memory_used: u64,
    /// How the manifest wants it run.
    pub settings: Settings,
    pub(crate) isa: Isa,
    pub(crate) instruction_count: usize,
    pub(crate) index: Arc<Index>,
    pub(crate) aliases: Vec<Alias>,
    pub(crate) places: Vec<PlacedStatement>,
    pub(crate) regions: Vec<Region>,
    pub(crate) symbols: Vec<Symbol>,
    /// The symbols that name addresses, as indices sorted by address.
    pub(crate) by_address: Vec<usize>,
    pub(crate) files: OnceLock<Vec<SourceFile>>,
}

/// A row of the memory map.
#[derive(Clone)]
pub(crate) struct Region {
    pub kind: &'static str,
    pub name: String,
    pub addresses: Range<u64>,
}

/// A name that has a number for its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// As a source would write it: `score`, `Actor.x`, `routine.local`.
    pub name: String,
    /// An address, unless it is a constant.
    pub value: i64,
    /// What defined it.
    pub kind: SymbolKind,
    /// In bytes. A label reaches to the next that is not local. Of constants, only fields have one.
    pub size: u64,
    /// The bytes of one element of a variable, a field or an asset; otherwise 0.
    pub element: u64,
    /// Whether its elements are `S8`, `S16` and so on.
    pub signed: bool,
    /// Whether it was written with a leading dot.
    pub local: bool,
}

/// What defined a [`Symbol`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// `name:`, or an asset.
    Label,
    /// A line of a `.ram` block.
    Variable,
    /// `const`, an enum, a record or the manifest.
    Constant,
}

/// A constant that names a register, as one expansion of it was built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    /// As it is written in its scope: `.left`, `ACTOR`.
    pub name: String,
    /// As the ISA spells it.
    pub register: String,
    /// The code of its routine, macro call or round of a repeat. All addresses, if it is not local.
    pub addresses: Range<u32>,
    /// The address of what follows its definition.
    pub defined_at: u32,
    /// How many macro calls deep its scope is.
    pub depth: usize,
}

/// The bytes of one source statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedStatement {
    /// Of the first byte.
    pub address: u32,
    /// In bytes: 20 for a `call`.
    pub size: u32,
    /// Whether they are meant to be run.
    pub kind: PlaceKind,
    /// Where the statement is written.
    pub line: Line,
    /// The macro calls that led to it, innermost first. A long chain loses its middle.
    pub calls: Arc<[MacroCall]>,
}

/// What the bytes of a [`PlacedStatement`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceKind {
    /// One instruction of the source, which may be several of the CPU's.
    Instruction,
    /// Data or padding.
    Data,
}

/// A line of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line {
    /// An index into [`Program::files`].
    pub file: usize,
    /// From 1.
    pub number: u32,
}

/// A line that calls a macro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MacroCall {
    /// The macro.
    pub name: String,
    /// The call.
    pub line: Line,
}

/// A file that a program was built from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Safe to print.
    pub name: String,
    /// With anything that is not UTF-8 replaced.
    pub text: String,
    line_starts: Vec<usize>,
}

impl Program {
    pub(crate) fn new(isa: &Isa, text: String, bytes: Vec<u8>, mut symbols: Vec<Symbol>) -> Self {
        // Of a label and a constant with one name, the constant is found.
        let key = |symbol: &Symbol| symbol.kind != SymbolKind::Constant;
        symbols.sort_by(|a, b| (&a.name, key(a)).cmp(&(&b.name, key(b))));
        let mut by_address: Vec<_> = (0..symbols.len())
            .filter(|&index| symbols[index].kind != SymbolKind::Constant && !symbols[index].local)
            .collect();
        by_address.sort_by_key(|&index| {
            let Symbol { value, size, element, .. } = symbols[index];
            (value, element > 0, size)
        });
        Self {
            name: String::new(),
            variant: None,
            memory_used: bytes.len() as u64,
            text,
            bytes,
            warnings: Diagnostics::default(),
            settings: Settings::default(),
            isa: isa.clone(),
            instruction_count: 0,
            index: Arc::default(),
            aliases: Vec::new(),
            places: Vec::new(),
            regions: Vec::new(),
            symbols,
            by_address,
            files: OnceLock::new(),
        }
    }

    /// The instruction set of the text: the IO level's, unless another was named.
    pub fn isa(&self) -> &Isa {
        &self.isa
    }

    /// Sorted by name. Names that are local to a macro call or a round of a repeat are left out.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// Every name with its definition and uses. A `.bin` has none.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The names that it gives to registers.
    pub fn aliases(&self) -> &[Alias] {
        &self.aliases
    }

    /// The symbol with this name.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        let symbols = self.symbols();
        symbols.get(symbols.partition_point(|it| *it.name < *name)).filter(|it| it.name == name)
    }

    /// The value of the symbol with this name.
    pub fn value(&self, name: &str) -> Option<i64> {
        Some(self.symbol(name)?.value)
    }

    /// The routine, table or variable that holds an address, and the offset into it.
    pub fn symbol_at(&self, address: u32) -> Option<(&Symbol, u32)> {
        let symbols = self.symbols();
        let after = self.by_address.partition_point(|&at| symbols[at].value <= address.into());
        let symbol = &symbols[self.by_address[after.checked_sub(1)?]];
        let offset = address - symbol.value as u32;
        (u64::from(offset) < symbol.size.max(1)).then_some((symbol, offset))
    }

    /// Sorted by address. Assets have none.
    pub fn places(&self) -> &[PlacedStatement] {
        &self.places
    }

    /// The statement whose bytes hold an address.
    pub fn place(&self, address: u32) -> Option<&PlacedStatement> {
        let after = self.places().partition_point(|place| place.address <= address);
        Some(&self.places()[after.checked_sub(1)?]).filter(|it| address - it.address < it.size)
    }

    /// The source files.
    pub fn files(&self) -> &[SourceFile] {
        let sources = self.index.sources();
        let file = |id| {
            let text = show(sources.bytes(id)).into_owned();
            let ends = text.match_indices('\n').map(|(end, _)| end + 1);
            let line_starts = std::iter::once(0).chain(ends).collect();
            SourceFile { name: sources.name(id).into(), text, line_starts }
        };
        self.files.get_or_init(|| sources.ids().map(file).collect())
    }

    /// A source line without its line end, or nothing if there is no such line.
    pub fn line_text(&self, line: Line) -> &str {
        let text = self.files().get(line.file).and_then(|file| {
            let start = file.line_starts.get((line.number as usize).checked_sub(1)?)?;
            file.text[*start..].lines().next()
        });
        text.unwrap_or("")
    }

    /// Where an address came from, as in ``lib.asm:3, in `draw` called at main.asm:12``.
    pub fn describe(&self, address: u32) -> Option<String> {
        let place = self.place(address)?;
        let at = |line: Line| format!("{}:{}", self.files()[line.file].name, line.number);
        let call = |call: &MacroCall| format!(", in `{}` called at {}", call.name, at(call.line));
        Some(at(place.line) + &place.calls.last().map(call).unwrap_or_default())
    }

    /// How many lines of the text are instructions.
    pub fn instruction_count(&self) -> usize {
        self.instruction_count
    }

    /// Puts an ISA's [warnings](Isa::warnings) before the program's own.
    pub fn warn_of(&mut self, isa: &Isa) {
        let mut all = isa.warnings(self.warnings.sources().clone());
        all.extend(self.warnings.items().iter().cloned());
        self.warnings = all;
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = f.debug_struct("Program");
        fields.field("name", &self.name).field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}
