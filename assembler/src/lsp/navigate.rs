//! From a name to its definition, and to its uses.

use super::built::Built;
use super::protocol::{Answer, FileRange, Range};
use super::view::{Locator, View, uri_of};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use symphony_files::diagnostic::Span;
use symphony_language::index::{DefinitionId, DefinitionKind, Index, Reference};

pub fn definition(view: &View) -> Answer {
    let index = view.index();
    let span = match (view.name()?, view.link()?) {
        (Some(Reference { definition: id, .. }), _) => {
            // A record's `size` is spelt nowhere.
            let parent = || index[index[id].parent?].span;
            let Some(span) = index[id].span.or_else(parent) else {
                return Ok(json!(picture(view, id)));
            };
            span
        }
        (_, Some((_, file))) => Span::new(file, 0..0),
        _ => return Ok(Value::Null),
    };
    let place = Locator::new(view.workspace, index.sources()).locate(span);
    Ok(json!(place.ok_or("cannot write a copy of the built-in file in your cache folder")?))
}

/// The file of an asset.
fn picture(view: &View, id: DefinitionId) -> Option<FileRange> {
    let (asset, target) = (&view.index()[id], &view.built.target);
    let outline = view.workspace.outline(&target.program);
    let variant = (*outline).as_ref().ok()?.variant(target.options.variant.as_deref()).ok()?;
    let sprite = variant
        .sprites
        .iter()
        .find(|it| symphony_language::assets::sprite_label(it) == *asset.name);
    let file = sprite.or(variant.map.as_ref()).filter(|_| asset.kind == DefinitionKind::Asset)?;
    Some(FileRange { uri: uri_of(view.workspace, file.path()), range: Range::default() })
}

/// Those in the files that only other variants list are found too.
pub fn references(view: &View) -> Answer {
    let Some(id) = view.name()?.map(|it| it.definition) else { return Ok(Value::Null) };
    let with_definitions = view.params["context"]["includeDeclaration"] == true;
    let mut places = BTreeSet::new();
    let mut add = |built: &Built, id| {
        let (index, mut locator) =
            (built.index(), Locator::new(view.workspace, built.index().sources()));
        let spans = index.uses(id).chain(namesakes(index, id).filter(|_| with_definitions));
        places.extend(spans.filter_map(|span| locator.locate(span)));
    };
    add(&view.built, id);
    let cursor = view.cursor()? as u32;
    for target in view.workspace.builds_of(&view.built.target.program).iter().skip(1) {
        let built = view.workspace.built(target);
        let found = built.file(&view.document.path).and_then(|file| built.index().at(file, cursor));
        found.into_iter().for_each(|it| add(&built, it.definition));
    }
    Ok(json!(places))
}

pub fn highlights(view: &View) -> Answer {
    const READ: u8 = 2;
    const WRITE: u8 = 3;
    let Some(id) = view.name()?.map(|it| it.definition) else { return Ok(Value::Null) };
    let defined = namesakes(view.index(), id).map(|span| (span, WRITE));
    let all = defined.chain(view.index().uses(id).map(|span| (span, READ)));
    let here = all.filter(|(span, _)| Some(span.file) == view.file);
    let range = |span: Span| view.document.text.range(span.range());
    Ok(here.map(|(span, kind)| json!({ "range": range(span), "kind": kind })).collect())
}

/// Where a name is defined. Each branch of an `.if` may define it.
pub fn namesakes(index: &Index, id: DefinitionId) -> impl Iterator<Item = Span> {
    let first = index[id].first;
    index.definitions().filter(move |(_, it)| it.first == first).filter_map(|(_, it)| it.span)
}
