//! Warnings for a map or a constant that was asked for, and that no source so much as mentions.

use super::options::BuildOptions;
use crate::index::{DefinitionKind, Index};
use crate::manifest::Recipe;
use symphony_files::diagnostic::{Diagnostic, closest, did_you_mean};

pub(super) fn unused_options(
    index: &Index,
    recipe: &Recipe,
    options: &BuildOptions,
) -> Vec<Diagnostic> {
    let conditions = || recipe.conditions().map(|it| &*it.name);
    let is_used = |name: &str| {
        conditions().any(|it| it == name)
            || index.find(name).is_some_and(|id| index.uses(id).next().is_some())
    };
    let mut warnings = Vec::new();
    if options.map.is_some()
        && !["map", "map_end", "map_width", "map_height"].into_iter().any(is_used)
    {
        warnings.push(Diagnostic::warning("`--map` has no effect: this program uses no map"));
    }
    let names = options.constants.iter().map(|(name, _)| recipe.meant(name));
    for name in names.filter(|name| !is_used(name)) {
        let used = index.references().iter().map(|it| &index[it.definition]);
        let constants = used.filter(|it| it.kind == DefinitionKind::Constant).map(|it| &*it.name);
        let unknown = index.unknown.iter().map(|&span| index.sources().slice(span));
        let meant = closest(
            name,
            constants.chain(conditions()).chain(unknown.filter_map(|it| str::from_utf8(it).ok())),
        );
        let warning = Diagnostic::warning(format!("`-D {name}` has no effect: no source uses it"));
        warnings.push(meant.map(did_you_mean).into_iter().fold(warning, Diagnostic::help));
    }
    warnings
}
