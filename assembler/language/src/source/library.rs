//! Reads the files of the built-in library that `.use` lines name.

use super::{Module, Name, Reader};
use rustc_hash::FxHashMap;
use std::path::Path;
use symphony_files::diagnostic::{Diagnostic, FileId, closest};
use symphony_files::{LIBRARY_FOLDER, LIBRARY_PREFIX, Location};

/// What the `.use` lines of a program name, reached or not, by lower-case names.
#[derive(Default)]
pub(crate) struct Library {
    /// Those that are not among the program's sources already.
    pub usable: FxHashMap<String, Module>,
    /// All of them.
    pub files: FxHashMap<String, FileId>,
}

/// What a `.use` can name, sorted.
pub(crate) fn library_names() -> Vec<&'static str> {
    let files = symphony_bundle::list(Path::new(LIBRARY_FOLDER)).unwrap_or_default();
    let mut names: Vec<_> = files.into_iter().filter_map(|it| it.strip_suffix(".asm")).collect();
    names.sort_unstable();
    names
}

impl Reader<'_> {
    /// Call it once the program's `sources` are read.
    pub fn read_library(&mut self, sources: &[Module]) -> Library {
        let mut library = Library::default();
        while let Some(asked) = self.asked.pop_front() {
            let name = asked.text.to_ascii_lowercase();
            if library.files.contains_key(&name) {
                continue;
            }
            let location = Location::Bundle(LIBRARY_FOLDER.into()).join(&format!("{name}.asm"));
            let Some(bytes) = symphony_bundle::file(location.path()) else {
                self.problems.push(no_such_file(&asked));
                self.is_garbled = true;
                continue;
            };
            // Listed in the manifest, as `lib:` or as a copy, it is there already.
            if let Some(listed) = sources.iter().find(|it| **self.sources.bytes(it.file) == *bytes)
            {
                library.files.insert(name, listed.file);
                continue;
            }
            let title = format!("{LIBRARY_PREFIX}{name}.asm");
            let module = self.parse_at(&location, &title, bytes.into());
            self.titles.insert(module.file, title);
            library.files.insert(name.clone(), module.file);
            library.usable.insert(name, module);
        }
        library
    }
}

fn no_such_file(asked: &Name) -> Diagnostic {
    let error = Diagnostic::error(format!("the library has no `{}`", asked.text)).at(asked.span);
    let (name, names) = (asked.text.to_ascii_lowercase(), library_names());
    if name == "selftest" {
        let help = format!(
            "it starts at address 0, so list \"{LIBRARY_PREFIX}selftest\" first in `sources`"
        );
        return Diagnostic::error("the self-test cannot come by `.use`").at(asked.span).help(help);
    }
    let stem = name.trim_end_matches(".asm");
    match names.iter().copied().find(|it| *it == stem).or(closest(stem, names.iter().copied())) {
        Some(meant) => error.did_you_mean(asked.span, meant),
        None => error.help(format!("it has {}", names.join(", "))),
    }
}
