//! `rom.toml`: what a program is made of, and how it is run.

mod mistakes;
mod schema;
mod settings;

pub(crate) use mistakes::path_advice;
pub use settings::{Attachment, Check, Settings, Test};

use crate::diagnostic::{Diagnostic, Diagnostics, FileId, Sources, Span};
use crate::files::{self, Files, Location};
use crate::isa::ADDRESS_SPACE;
use schema::Table;
use std::collections::BTreeMap;
use std::ops::Range;
use toml::Spanned;

/// What a folder's manifest is called.
pub(crate) const FILE_NAME: &str = "rom.toml";
/// Starts the path of a file in the bundled library.
pub(crate) const LIBRARY_PREFIX: &str = "lib:";
/// Where that library is in the bundle.
pub(crate) const LIBRARY_FOLDER: &str = "asm/lib";
/// The largest manifest, in bytes.
const LARGEST_FILE: u64 = 1 << 20;

/// One variant of a manifest, or what a bare source file amounts to.
#[derive(Default)]
pub(crate) struct Recipe {
    pub name: String,
    pub sources: Vec<Entry>,
    pub isa: Option<Entry>,
    pub constants: BTreeMap<String, i64>,
    pub map: Option<Entry>,
    pub sprites: Vec<Entry>,
    pub quirks: bool,
    /// Whether the sources are written for any Symphony, and for nothing else.
    pub portable: bool,
    pub maze: bool,
    pub map_limit: Option<[usize; 2]>,
    pub settings: Settings,
}

/// A file or a folder that a build needs.
#[derive(Clone)]
pub(crate) struct Entry {
    pub location: Location,
    /// As the manifest writes it.
    pub written: String,
    /// Where it does.
    pub span: Option<Span>,
}

pub(crate) struct Manifest {
    folder: Location,
    /// Holds the manifest's own text.
    pub sources: Sources,
    file: FileId,
    top: Table,
}

impl Manifest {
    pub fn read(files: &dyn Files, location: &Location) -> Result<Self, Diagnostics> {
        let bytes = location.read_from(files, LARGEST_FILE)?;
        let text = files::text(&bytes);
        let mut sources = Sources::default();
        let file = sources.add_at(&location.to_string(), Some(location), text.as_bytes());
        // A name with a character lost would be another file's.
        let top = match text
            .find(char::REPLACEMENT_CHARACTER)
            .filter(|_| str::from_utf8(&bytes).is_err())
        {
            None => toml::from_str(&text).map_err(|error| mistakes::explain(&error, &text, file)),
            Some(at) => Err(Diagnostic::error("this is not UTF-8")
                .at(Span::new(file, at..at + 1))
                .help("save the manifest as UTF-8")),
        };
        match top {
            Ok(top) => Ok(Self { folder: location.parent(), sources, file, top }),
            Err(error) => Err(Diagnostics::new(sources, vec![error])),
        }
    }

    pub fn variants(&self) -> Vec<String> {
        self.top.variants.keys().map(|name| name.get_ref().clone()).collect()
    }

    pub fn recipe(&self, variant: Option<&str>) -> Result<Recipe, Diagnostics> {
        let mut recipe = Recipe { name: "program".into(), ..Recipe::default() };
        let mut errors = Vec::new();
        self.apply(&self.top, &mut recipe, &mut errors);
        match variant.map(|name| (name, self.top.variants.get(name))) {
            Some((_, Some(table))) => {
                self.apply(table, &mut recipe, &mut errors);
                let nested = table.variants.keys().next();
                errors.extend(nested.map(|it| self.error("a variant has no variants", it.span())));
            }
            Some((name, None)) => errors.push(self.no_such_variant(name, &recipe.name)),
            None => {}
        }
        if recipe.sources.is_empty() {
            let error = self.error("the manifest lists no sources", 0..0);
            errors.push(error.help("add `sources = [\"main.asm\"]`, before any `[table]`"));
        }
        if errors.is_empty() {
            Ok(recipe)
        } else {
            Err(Diagnostics::new(self.sources.clone(), errors))
        }
    }

    /// Lays the keys that `table` has over `recipe`.
    fn apply(&self, table: &Table, recipe: &mut Recipe, errors: &mut Vec<Diagnostic>) {
        fn set<T>(old: &mut T, new: Option<T>) {
            if let Some(new) = new {
                *old = new;
            }
        }
        let entry = |path: &Option<Spanned<String>>| path.as_ref().map(|it| Some(self.entry(it)));
        let entries = |paths: &Option<Vec<Spanned<String>>>| {
            paths.as_ref().map(|paths| paths.iter().map(|path| self.entry(path)).collect())
        };
        set(&mut recipe.name, table.name.clone());
        set(&mut recipe.sources, entries(&table.sources));
        set(&mut recipe.isa, entry(&table.isa));
        set(&mut recipe.map, entry(&table.assets.map));
        set(&mut recipe.sprites, entries(&table.assets.sprites));
        set(&mut recipe.quirks, table.quirks);
        set(&mut recipe.portable, table.portable);
        set(&mut recipe.maze, table.assets.maze);
        set(&mut recipe.map_limit, table.assets.map_limit.map(Some));
        for (name, value) in &table.constants {
            if !is_name(name.get_ref()) {
                let error = self.error("a source could not write this name", name.span());
                errors.push(error.help("use letters, digits and `_`, and start with a letter"));
            }
            recipe.constants.insert(name.get_ref().clone(), value.0);
        }
        let settings = &mut recipe.settings;
        set(&mut settings.tones, table.tones);
        if let Some(memory) = &table.memory {
            if !(1..=ADDRESS_SPACE).contains(&u64::from(*memory.get_ref())) {
                errors.push(self.error("memory is from 1 byte to 16 MiB", memory.span()));
            }
            settings.memory = Some(*memory.get_ref());
        }
        settings.check = table.check.over(&settings.check, self);
        let tests = |tests: &Vec<schema::Test>| tests.iter().map(|it| it.read(self)).collect();
        set(&mut settings.tests, table.test.as_ref().map(tests));
    }

    fn entry(&self, path: &Spanned<String>) -> Entry {
        let span = Some(Span::new(self.file, path.span()));
        Entry { location: self.locate(path.get_ref()), written: path.get_ref().clone(), span }
    }

    fn locate(&self, path: &str) -> Location {
        match path.strip_prefix(LIBRARY_PREFIX) {
            Some(rest) => Location::Bundle(LIBRARY_FOLDER.into()).join(rest),
            None => self.folder.join(path),
        }
    }

    fn error(&self, message: &str, range: Range<usize>) -> Diagnostic {
        Diagnostic::error(message).at(Span::new(self.file, range))
    }

    fn no_such_variant(&self, wanted: &str, program: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("`{program}` has no variant `{wanted}`"));
        match self.variants() {
            names if names.is_empty() => error.help("it has none: leave out `--variant`"),
            names => error.help(format!("its variants are {}", names.join(", "))),
        }
    }
}

/// Whether a source could refer to a constant by this name.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
}
