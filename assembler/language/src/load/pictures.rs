//! Finds and reads a recipe's map and sprites.

use super::gather::{Gatherer, with_similar_file};
use crate::assets::{self, Asset, PICTURE_EXTENSIONS, Picture, SPRITE_PREFIX};
use crate::manifest::{Entry, Recipe};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use symphony_files::diagnostic::{Diagnostic, closest, did_you_mean};
use symphony_isa::ADDRESS_SPACE;

const MAP: &str = "map";

/// By their labels.
type Sprites = BTreeMap<String, Entry>;

impl Gatherer<'_> {
    /// The map and then the sprites by name, and whether all could be read.
    pub fn assets(&mut self) -> (Vec<Asset>, bool) {
        let recipe = self.recipe;
        let mut sprites = self.sprite_files(&recipe.sprites);
        self.replace(&mut sprites);
        self.warn_of_idle_sheets(&sprites);
        let map = recipe.map.clone().map(|entry| (MAP.to_string(), entry));
        let count = sprites.len() + usize::from(map.is_some());
        let (mut assets, mut bytes) = (Vec::new(), 0);
        for (label, entry) in map.into_iter().chain(sprites) {
            let Some(picture) = self.picture(&label, &entry) else { continue };
            bytes += picture.values.len() as u64;
            if bytes > ADDRESS_SPACE {
                self.report(Diagnostic::error("the pictures need over 16 MiB of memory"), &entry);
                break;
            }
            assets.push(Asset::new(label, picture));
        }
        let is_complete = assets.len() == count;
        (assets, is_complete)
    }

    pub fn sprite_files(&mut self, entries: &[Entry]) -> Sprites {
        let mut sprites = Sprites::new();
        for entry in entries {
            let mut labels = FxHashSet::default();
            for file in self.files(entry, &PICTURE_EXTENSIONS) {
                let label = assets::sprite_label(&file.location);
                if !labels.insert(label.clone()) {
                    let message = format!("two pictures in this folder would both be `{label}`");
                    let help = format!("rename or remove `{}`", file.location);
                    self.report(Diagnostic::error(message).help(help), entry);
                }
                sprites.insert(label, file);
            }
        }
        sprites
    }

    /// Puts the pictures of `--sprites` in place of the program's own. If it has none, they are added.
    fn replace(&mut self, sprites: &mut Sprites) {
        let (recipe, own): (_, Vec<_>) = (self.recipe, sprites.keys().cloned().collect());
        let names = || own.iter().map(|label| &label[SPRITE_PREFIX.len()..]);
        for entry in &recipe.replacements {
            let found = self.sprite_files(std::slice::from_ref(entry));
            if found.is_empty() {
                let message = format!(
                    "the folder `{}` has no .png, .bmp, .gif or .ppm files",
                    entry.location
                );
                self.problems.push(Diagnostic::error(message));
            }
            for (label, file) in found {
                let in_any_case = || own.iter().find(|it| it.eq_ignore_ascii_case(&label));
                if let Some(label) = own.iter().find(|it| **it == label).or_else(in_any_case) {
                    sprites.insert(label.clone(), file);
                } else if own.is_empty() || self.files.kind(file.location.path()).is_none() {
                    sprites.insert(label, file);
                } else {
                    self.analysis.depend_on(&file.location);
                    let name = &label[SPRITE_PREFIX.len()..];
                    self.problems.push(replaces_none(&file, name, &names().collect::<Vec<_>>()));
                }
            }
        }
    }

    /// A variant may lack a picture that the top level describes.
    fn warn_of_idle_sheets(&mut self, sprites: &Sprites) {
        let sheets = self.recipe.sheets.iter();
        for (label, sheet) in
            sheets.filter(|(label, it)| it.is_own && !sprites.contains_key(*label))
        {
            let name = &label[SPRITE_PREFIX.len()..];
            let warning =
                Diagnostic::warning(format!("there is no picture `{name}`")).at(sheet.span);
            let meant = closest(name, sprites.keys().map(|label| &label[SPRITE_PREFIX.len()..]));
            let suggest = |warning: Diagnostic, meant| warning.did_you_mean(sheet.span, meant);
            self.problems.push(meant.into_iter().fold(warning, suggest));
        }
    }

    fn picture(&mut self, label: &str, entry: &Entry) -> Option<Picture> {
        let (recipe, file) = (self.recipe, &entry.location);
        self.analysis.depend_on(file);
        let read = if label == MAP { Picture::map } else { Picture::sprite };
        let faults = match (read(self.files, file), recipe.sheets.get(label)) {
            (Ok(map), _) if label == MAP => return self.check_map(map, entry),
            (Ok(picture), None) => return Some(picture),
            (Ok(picture), Some(sheet)) => match sheet.shape.fill(picture, file) {
                Ok(picture) => return Some(picture),
                Err(fault) => vec![*fault],
            },
            (Err(errors), _) => errors.items().to_vec(),
        };
        for fault in faults {
            if file.is_file(self.files) {
                self.problems.push(fault);
            } else {
                self.report(with_similar_file(self.files, fault, entry), entry);
            }
        }
        None
    }

    fn check_map(&mut self, map: Picture, entry: &Entry) -> Option<Picture> {
        let (recipe, file) = (self.recipe, &entry.location);
        // The manifest's own map was chosen for its variant.
        let suited = suited_variant(recipe, &map).filter(|_| entry.span.is_none());
        let faults = match recipe.map_limit.and_then(|it| assets::check_limit(&map, it, file)) {
            Some(too_large) => {
                vec![suited.iter().fold(too_large, |error, (advice, _)| error.help(advice))]
            }
            None if recipe.maze => assets::check_playable(&map, file),
            None => Vec::new(),
        };
        if !faults.is_empty() {
            self.problems.extend(faults);
            return None;
        }
        if let Some(((advice, better), limit @ [columns, rows])) = suited.zip(recipe.map_limit)
            && area(better) <= area(limit) / 2
        {
            let (width, height) = (map.width, map.height);
            let message = format!(
                "`{file}` will look small: it is {width} x {height} tiles, where {columns} x {rows} fit"
            );
            self.problems.push(Diagnostic::warning(message).help(advice));
        }
        Some(map)
    }
}

fn area([columns, rows]: [usize; 2]) -> usize {
    columns.saturating_mul(rows)
}

/// How to choose the first variant with the least room that holds a map, and that room.
fn suited_variant(recipe: &Recipe, map: &Picture) -> Option<(String, [usize; 2])> {
    let limits = recipe.map_limits.iter();
    let fitting =
        limits.filter(|(_, [columns, rows])| map.width <= *columns && map.height <= *rows);
    let (name, limit @ [columns, rows]) = fitting.min_by_key(|(_, limit)| area(*limit))?;
    let how = name.as_ref().map_or("no `--variant`".into(), |name| format!("`--variant {name}`"));
    Some((format!("build it with {how}, for maps of up to {columns} x {rows}"), *limit))
}

fn replaces_none(file: &Entry, name: &str, own: &[&str]) -> Diagnostic {
    let file = &file.location;
    let warning = Diagnostic::warning(format!("`{file}` is left out: it replaces no picture"))
        .note(format!("the program's pictures are {}", own.join(", ")));
    if name.eq_ignore_ascii_case(MAP) {
        return warning.help("a map is given with `--map`");
    }
    // `blinky_v2` and `my blinky` are far from `blinky` by their letters.
    let lower = name.to_lowercase();
    let within = own.iter().copied().filter(|it| lower.contains(&it.to_lowercase()));
    let nearest = own.iter().copied().min_by_key(|it| strsim::osa_distance(&lower, it));
    match closest(name, own.iter().copied()).or(within.max_by_key(|it| it.len())) {
        Some(meant) => warning.help(did_you_mean(meant)),
        None => warning.help(format!("the nearest name is `{}`", nearest.unwrap_or_default())),
    }
}
