//! The outline of a file, and the search for a name in every program.

use super::client::Kind;
use super::protocol::{Answer, parameter};
use super::view::{Locator, View};
use super::workspace::Workspace;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use symphony_language::index::{Definition, DefinitionId, DefinitionKind, Index};

/// The most names that a search gives.
const MOST_FOUND: usize = 2000;
const OUTLINE_KINDS: &str = "documentSymbol/symbolKind";

/// The protocol's numbers for a sort of definition.
pub struct Kinds {
    pub symbol: Kind,
    pub completion: Kind,
}

pub fn kinds(definition: &Definition) -> Kinds {
    let old = |number| Kind { best: number, plain: number };
    let (symbol, completion) = match definition.kind {
        DefinitionKind::Label => (old(12), old(3)),
        DefinitionKind::Macro => (old(6), old(2)),
        DefinitionKind::Variable | DefinitionKind::Parameter => (old(13), old(6)),
        DefinitionKind::Record => (Kind { best: 23, plain: 5 }, Kind { best: 22, plain: 7 }),
        DefinitionKind::Field => (old(8), old(5)),
        DefinitionKind::Member => (Kind { best: 22, plain: 14 }, Kind { best: 20, plain: 12 }),
        DefinitionKind::Asset => (old(1), old(17)),
        DefinitionKind::Constant => (old(14), Kind { best: 21, plain: 12 }),
    };
    Kinds { symbol, completion }
}

fn in_file<'a>(view: &'a View) -> impl Iterator<Item = (DefinitionId, &'a Definition)> {
    view.index().definitions().filter(|(_, it)| {
        it.kind != DefinitionKind::Parameter && it.span.is_some_and(|it| Some(it.file) == view.file)
    })
}

pub fn tree(view: &View) -> Answer {
    let text = &view.document.text;
    let mut children: FxHashMap<_, Vec<Value>> = FxHashMap::default();
    // A child comes after its parent, so from the end each is whole before it is needed.
    for (id, definition) in in_file(view).collect::<Vec<_>>().into_iter().rev() {
        let Some(name) = definition.span.map(|span| span.range()) else { continue };
        let extent = definition.extent.map_or(name.clone(), |span| span.range());
        let own = children.remove(&Some(id)).unwrap_or_default();
        let is_here = |&it: &DefinitionId| view.index()[it].span.map(|it| it.file) == view.file;
        children.entry(definition.parent.filter(is_here)).or_default().push(json!({
            "name": &*definition.name,
            "detail": super::hover::value(definition).unwrap_or_default(),
            "kind": kinds(definition).symbol.for_client(view.client().get(OUTLINE_KINDS)),
            "range": text.range(extent.start.min(name.start)..extent.end.max(name.end)),
            "selectionRange": text.range(name),
            "children": own.into_iter().rev().collect::<Value>(),
        }));
    }
    Ok(children.remove(&None).into_iter().flatten().rev().collect())
}

/// The outline for an editor that takes no tree.
pub fn list(view: &View) -> Answer {
    let mut locator = Locator::new(view.workspace, view.index().sources());
    let known = view.client().get(OUTLINE_KINDS);
    Ok(in_file(view).filter_map(|(_, it)| symbol(it, view.index(), known, &mut locator)).collect())
}

/// The names that have the query's letters in its order, the likeliest first.
pub fn search(workspace: &Workspace, params: &Value) -> Answer {
    let query = parameter::<&str>(params, "/query")?.to_lowercase();
    let known = &workspace.client.0["workspace"]["symbol"]["symbolKind"];
    let mut found = BTreeMap::new();
    for target in workspace.programs() {
        let built = workspace.built(&target);
        let (index, mut locator) =
            (built.index(), Locator::new(workspace, built.index().sources()));
        for (_, definition) in index.definitions() {
            let name = definition.full_name.to_lowercase();
            let mut letters = name.chars();
            let is_local = definition.kind == DefinitionKind::Parameter || name.starts_with('.');
            if !is_local
                && query.chars().all(|wanted| letters.any(|letter| letter == wanted))
                && let Some(symbol) = symbol(definition, index, known, &mut locator)
            {
                let rank = (!name.contains(&query), definition.is_library, name.len());
                found.insert((rank, name, symbol["location"].to_string()), symbol);
            }
        }
    }
    Ok(found.into_values().take(MOST_FOUND).collect())
}

/// `known` is the editor's capability for kinds.
fn symbol(
    definition: &Definition,
    index: &Index,
    known: &Value,
    locator: &mut Locator,
) -> Option<Value> {
    Some(json!({
        "name": &*definition.full_name,
        "kind": kinds(definition).symbol.for_client(known),
        "location": locator.locate(definition.span?)?,
        "containerName": definition.parent.map_or("", |parent| &index[parent].name),
    }))
}
