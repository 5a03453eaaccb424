//! What a program offers, read from its manifest without building it.

use super::analysis::Analysis;
use super::gather::Gatherer;
use super::identify::{ProgramKind, identify};
use crate::manifest::{Entry, Manifest, Recipe, Setting};
use std::path::Path;
use symphony_files::diagnostic::Diagnostics;
use symphony_files::{Files, Location};

/// A program's variants and settings.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The manifest's name, or the file's stem.
    pub name: String,
    /// Its manifest, if it has one.
    pub manifest: Option<Location>,
    /// The one that is built unless another is named, and then the others in the manifest's order.
    pub variants: Vec<Variant>,
}

/// One way to build a program.
#[derive(Clone, Debug)]
pub struct Variant {
    /// What `--variant` calls it. The first has no name.
    pub name: Option<String>,
    /// What it is, in one line.
    pub about: Option<String>,
    /// In the manifest's order.
    pub settings: Vec<Setting>,
    /// Its `spec.isa`, if it is not for the IO level's.
    pub isa: Option<Location>,
    /// The source files that it lists, folders' too, whether or not their conditions hold.
    pub sources: Vec<ListedSource>,
    /// Its pictures but the map, by name.
    pub sprites: Vec<Location>,
    /// Its own map.
    pub map: Option<Location>,
    /// The most columns and rows in a map.
    pub map_limit: Option<[usize; 2]>,
    /// Whether a map must be a playable maze.
    pub maze: bool,
}

/// A source file of a [`Variant`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedSource {
    /// With `.` and `name/..` taken out.
    pub location: Location,
    /// The [constants](crate::BuildOptions::constants) that bring it in. None, if it is in by default.
    pub needs: Vec<(String, i64)>,
}

impl Outline {
    /// The variant that `--variant NAME` chooses, or that its absence does.
    pub fn variant(&self, name: Option<&str>) -> Result<&Variant, Diagnostics> {
        self.variants.iter().find(|it| it.name.as_deref() == name).ok_or_else(|| {
            let names: Vec<_> = self.variants.iter().filter_map(|it| it.name.clone()).collect();
            crate::manifest::no_such_variant(&self.name, name.unwrap_or_default(), &names).into()
        })
    }
}

/// Reads the manifest of a program, named as for [`analyze`](super::analyze), and lists its folders.
///
/// ```
/// use symphony_files::Memory;
/// use symphony_language::outline;
///
/// let game = outline(&Memory::default(), "pacman".as_ref()).unwrap();
/// assert_eq!(game.variant(Some("mini")).unwrap().map_limit, Some([16, 11]));
/// ```
pub fn outline(files: &dyn Files, program: &Path) -> Result<Outline, Diagnostics> {
    let (kind, location) = identify(files, program)?;
    let ProgramKind::Manifest = kind else {
        let mut recipe = Recipe::named_after(program);
        recipe.sources.extend(matches!(kind, ProgramKind::Source).then(|| Entry::of(program)));
        let variants = vec![variant(files, None, &recipe)];
        return Ok(Outline { name: recipe.name, manifest: None, variants });
    };
    let manifest = Manifest::read(files, &location)?;
    let recipes = manifest.names().map(|name| Ok((name, manifest.recipe_of_any_size(name)?)));
    let recipes: Vec<_> = recipes.collect::<Result<_, Diagnostics>>()?;
    let variants = recipes.iter().map(|(name, recipe)| variant(files, *name, recipe)).collect();
    Ok(Outline { name: recipes[0].1.name.clone(), manifest: Some(location), variants })
}

fn variant(files: &dyn Files, name: Option<&str>, recipe: &Recipe) -> Variant {
    // What is wrong with a file is for a build to say.
    let (analysis, problems) = (&mut Analysis::default(), Vec::new());
    let mut gatherer = Gatherer { files, recipe, analysis, problems };
    let mut listed = gatherer.source_files();
    for entry in recipe.sources.iter().filter(|entry| !recipe.includes(entry)) {
        listed.extend(gatherer.files(entry, &["asm"]));
    }
    let mut sources: Vec<ListedSource> = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for entry in listed {
        let unmet = entry.conditions.iter().filter(|it| !recipe.holds(it));
        let needs = unmet.map(|it| recipe.fulfilment(it)).collect();
        let location = entry.location.without_dots();
        sources.extend(seen.insert(location.clone()).then_some(ListedSource { location, needs }));
    }
    let place = |entry: &Entry| entry.location.clone().without_dots();
    Variant {
        name: name.map(String::from),
        about: recipe.about.clone(),
        settings: recipe.declared_settings.clone(),
        isa: recipe.isa.as_ref().map(place),
        sources,
        sprites: gatherer.sprite_files(&recipe.sprites).values().map(place).collect(),
        map: recipe.map.as_ref().map(place),
        map_limit: recipe.map_limit,
        maze: recipe.maze,
    }
}
