//! `rom.toml`: what a program is made of, and how it is run.

mod mistakes;
mod recipe;
mod running;
mod schema;
mod settings;

pub(crate) use mistakes::path_advice;
pub use recipe::Setting;
pub(crate) use recipe::{Entry, Recipe};
pub use running::{Attachment, Check, Moment, Settings, Test, TestValue};

use crate::assets::{Sheet, label_of};
use recipe::{Condition, SheetEntry};
use schema::{Constant, Contents, Keys, Seconds, Source, Table, Word};
use std::collections::BTreeMap;
use std::ops::Range;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, FileId, Sources, Span};
use symphony_files::{Files, LIBRARY_FOLDER, LIBRARY_PREFIX, Location};
use symphony_isa::ADDRESS_SPACE;
use toml::Spanned;

/// What a folder's manifest is called.
pub const FILE_NAME: &str = "rom.toml";
/// The largest manifest, in bytes.
const LARGEST_FILE: u64 = 1 << 20;

pub(crate) struct Manifest {
    folder: Location,
    /// Holds the manifest's own text.
    pub sources: Sources,
    file: FileId,
    top: Table,
}

impl Manifest {
    pub fn read(files: &dyn Files, location: &Location) -> Result<Self, Diagnostics> {
        let bytes = location.read(files, LARGEST_FILE)?;
        let text = symphony_files::text(&bytes);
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

    /// No name, and then each variant's in the order written.
    pub fn names(&self) -> impl Iterator<Item = Option<&str>> {
        let mut names: Vec<_> = self.top.variants.keys().collect();
        names.sort_by_key(|name| name.span().start);
        [None].into_iter().chain(names.into_iter().map(|name| Some(&**name.get_ref())))
    }

    pub fn recipe(&self, variant: Option<&str>) -> Result<Recipe, Diagnostics> {
        let mut recipe = self.recipe_of_any_size(variant)?;
        if recipe.sources.is_empty() {
            let error = self.error("the manifest lists no sources", 0..0);
            let error = error.help("add `sources = [\"main.asm\"]`, before any `[table]`");
            return Err(Diagnostics::new(self.sources.clone(), vec![error]));
        }
        let limit = |name: Option<&str>| {
            let own = name.and_then(|name| self.top.variants[name].assets.map_limit);
            Some((name.map(String::from), own.or(self.top.assets.map_limit)?))
        };
        recipe.map_limits = self.names().filter_map(limit).collect();
        Ok(recipe)
    }

    /// It may have no sources, as when only the variants list any.
    pub fn recipe_of_any_size(&self, variant: Option<&str>) -> Result<Recipe, Diagnostics> {
        let mut recipe = Recipe { name: "program".into(), ..Recipe::default() };
        let mut errors = Vec::new();
        self.apply(&self.top, &mut recipe, &mut errors);
        match variant.map(|name| (name, self.top.variants.get(name))) {
            Some((_, Some(table))) => {
                self.apply(table, &mut recipe, &mut errors);
                let nested = table.variants.keys().next();
                errors.extend(nested.map(|it| self.error("a variant has no variants", it.span())));
            }
            Some((name, None)) => {
                errors.push(no_such_variant(&recipe.name, name, &self.variants()))
            }
            None => {}
        }
        if errors.is_empty() {
            settings::check(&mut recipe, &mut errors);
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
        set(&mut recipe.name, table.name.clone());
        recipe.about = table.about.clone();
        let sources = table.sources.as_ref();
        set(&mut recipe.sources, sources.map(|all| all.iter().map(|it| self.source(it)).collect()));
        set(&mut recipe.isa, entry(&table.isa));
        set(&mut recipe.map, entry(&table.assets.map));
        let sprites = table.assets.sprites.as_ref();
        set(&mut recipe.sprites, sprites.map(|all| all.iter().map(|it| self.entry(it)).collect()));
        set(&mut recipe.quirks, table.quirks);
        set(&mut recipe.portable, table.portable);
        set(&mut recipe.maze, table.assets.maze);
        set(&mut recipe.map_limit, table.assets.map_limit.map(Some));
        settings::declare(table, self.file, recipe, errors);
        recipe.sheets.values_mut().for_each(|sheet| sheet.is_own = false);
        for (name, sheet) in &table.assets.sheets {
            match Sheet::new(sheet.frame, sheet.frames.unwrap_or(1)) {
                Ok(shape) => {
                    let span = Span::new(self.file, name.span());
                    recipe
                        .sheets
                        .insert(label_of(name.get_ref()), SheetEntry { shape, span, is_own: true });
                }
                Err(rule) => errors.push(self.error(&rule, name.span())),
            }
        }
        let settings = &mut recipe.settings;
        set(&mut settings.tones, table.tones);
        if let Some(memory) = &table.memory {
            if !(1..=ADDRESS_SPACE).contains(&u64::from(*memory.get_ref())) {
                errors.push(self.error("memory is from 1 byte to 16 MiB", memory.span()));
            }
            settings.memory = Some(*memory.get_ref());
        }
        let check = &mut settings.check;
        set(&mut check.seconds, table.check.seconds.as_ref().map(|&Seconds(it)| Some(it)));
        set(&mut check.keys, table.check.keys.as_ref().map(|it| Some(self.keys(it))));
        check.budget = table.check.budget.or(check.budget);
        let tests = table.test.as_ref();
        set(&mut settings.tests, tests.map(|all| all.iter().map(|it| self.test(it)).collect()));
        errors.extend(tests.into_iter().flatten().flat_map(|it| self.mistakes_in(it, recipe)));
    }

    fn mistakes_in(&self, test: &schema::Test, recipe: &Recipe) -> Vec<Diagnostic> {
        let undeclared = |name: &Spanned<String>| {
            settings::undeclared(name.get_ref(), Span::new(self.file, name.span()), recipe)
        };
        let timing = test.at.as_ref().and_then(|at| match (at.get_ref(), &test.seconds) {
            _ if test.set.is_empty() && test.call.is_none() => Some(
                self.error("nothing happens at this moment", at.span())
                    .help("`at` says when `set` and `call` take effect"),
            ),
            (Moment::Seconds(start), Some(Seconds(end))) if start >= end => Some(
                self.error("the test is over by then", at.span())
                    .help("`at` and `seconds` both count from power-on"),
            ),
            _ => None,
        });
        test.settings.keys().filter_map(undeclared).chain(timing).collect()
    }

    fn keys(&self, keys: &Keys) -> Attachment {
        match keys {
            Keys::File(path) => Attachment::File(self.locate(path)),
            Keys::Lines(lines) => Attachment::Inline {
                manifest: self.sources.name(self.file).into(),
                text: lines.join("\n"),
            },
        }
    }

    fn test(&self, test: &schema::Test) -> Test {
        let words = |words: &Vec<Word>| words.iter().map(|&Word(word)| word).collect();
        let listed = |all: &BTreeMap<String, Contents>| {
            all.iter().flat_map(|(name, it)| it.list(name)).collect()
        };
        let setting = |(name, it): (&Spanned<String>, &Constant)| (name.get_ref().clone(), it.0);
        Test {
            name: test.name.clone(),
            keys: test.keys.as_ref().map(|keys| self.keys(keys)),
            input: test.input.as_ref().map(words).unwrap_or_default(),
            seconds: test.seconds.as_ref().map(|&Seconds(it)| it),
            out: test.out.as_ref().map(words),
            settings: test.settings.iter().map(setting).collect(),
            at: test.at.clone().map(Spanned::into_inner),
            set: listed(&test.set),
            call: test.call.clone(),
            variables: listed(&test.variables),
            screenshot: test.screenshot.as_ref().map(|it| Attachment::File(self.locate(it))),
            budget: test.budget,
        }
    }

    fn condition(&self, name: &Spanned<String>, wants: bool) -> Condition {
        Condition { name: name.get_ref().clone(), wants, span: Span::new(self.file, name.span()) }
    }

    fn entry(&self, path: &Spanned<String>) -> Entry {
        let span = Some(Span::new(self.file, path.span()));
        let written = path.get_ref().clone();
        Entry { location: self.locate(&written), written, span, conditions: Vec::new() }
    }

    fn source(&self, source: &Spanned<Source>) -> Entry {
        match source.get_ref() {
            Source::Always(path) => self.entry(&Spanned::new(source.span(), path.clone())),
            Source::Conditional(source) => {
                let when = source.r#if.iter().map(|name| self.condition(name, true));
                let unless = source.unless.iter().map(|name| self.condition(name, false));
                Entry { conditions: when.chain(unless).collect(), ..self.entry(&source.path) }
            }
        }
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
}

pub(crate) fn no_such_variant(program: &str, wanted: &str, names: &[String]) -> Diagnostic {
    let error = Diagnostic::error(format!("`{program}` has no variant `{wanted}`"));
    match names {
        [] => error.help("it has none: leave out `--variant`"),
        _ => error.help(format!("its variants are {}", names.join(", "))),
    }
}
