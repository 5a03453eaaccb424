//! Gives a name another spelling, in every build that has it. Each is then made again from the
//! edited texts, and nothing is changed unless all mean and make what they did.

use super::built::{Built, Target};
use super::navigate::namesakes;
use super::protocol::{Answer, FileRange, RequestError, edit, parameter};
use super::view::{Locator, View};
use super::watch::Buffers;
use super::workspace::distinct;
use crate::home;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use symphony_files::diagnostic::{Sources, Span};
use symphony_files::{BOM, Files, Location, MAX_TEXT_BYTES, printable, printable_path};
use symphony_language::MANIFEST_FILE;
use symphony_language::Test;
use symphony_language::editing::{TokenKind, WordKind, path_key, tokens};
use symphony_language::index::{Definition, DefinitionId, DefinitionKind, Reference};

/// The places that spell the name, each by its file's [`path_key`] and its offset.
type Sites = BTreeMap<(PathBuf, u32), FileRange>;

pub fn prepare(view: &View) -> Answer {
    Ok(json!(view.document.text.range(subject(view)?.span.range())))
}

pub fn rename(view: &View) -> Answer {
    let Reference { span, definition: id } = subject(view)?;
    let old = &view.index()[id].name;
    let new = new_name(view, old, parameter(view.params, "/newName")?)?;
    let builds = builds(view, id);
    let sites = sites(view, span, &builds)?;
    let mut edited = view.workspace.buffers.clone();
    let paths: BTreeSet<_> = sites.keys().map(|(path, _)| path).collect();
    for path in &paths {
        let offsets = sites.keys().filter(|(it, _)| it == *path).map(|&(_, start)| start as usize);
        respell(&mut edited, path, offsets, old, &new)?;
    }
    for before in builds.iter().filter(|built| paths.iter().any(|it| built.file(it).is_some())) {
        check_reach(before, &view.index()[id])?;
        compare(before, &Built::new(&edited, &before.target), &new)?;
    }
    let mut changes: BTreeMap<_, Vec<Value>> = BTreeMap::new();
    for place in sites.values() {
        changes.entry(&place.uri).or_default().push(edit(place.range, &new));
    }
    Ok(json!({ "changes": changes }))
}

/// The name at the cursor, if it is the user's to change.
fn subject(view: &View) -> Result<Reference, RequestError> {
    let name = view.name()?.ok_or("There is no name of the program's here.")?;
    let (definition, sources) = (&view.index()[name.definition], view.index().sources());
    let why = match definition.span {
        _ if definition.is_library => "belongs to the built-in library",
        Some(it) if own_path(sources, it).is_none() => "belongs to the built-in library",
        Some(_) => return Ok(name),
        None => "is not defined by a source: it comes from a picture, a record or a macro",
    };
    Err(format!("`{}` {why}.", definition.name).into())
}

fn own_path(sources: &Sources, span: Span) -> Option<&Path> {
    match sources.location(span.file)? {
        Location::Disk(path) if super::library::original(path).is_none() => Some(path),
        _ => None,
    }
}

fn new_name(view: &View, old: &str, typed: &str) -> Result<String, RequestError> {
    let (typed, is_local) = (typed.trim(), old.starts_with('.'));
    let new = if is_local && !typed.starts_with('.') { format!(".{typed}") } else { typed.into() };
    let vocabulary = view.built.vocabulary();
    let why = match &tokens(new.as_bytes(), view.built.isa())[..] {
        [only] if only.kind != TokenKind::Name || only.text.len() < new.len() => "is not a name",
        [_] if new.starts_with('.') && !is_local => "would be local, and the name is not",
        [_] if vocabulary.find(WordKind::Register, &new).is_some() => "is a register",
        [_] => return Ok(new),
        _ => "is not a name",
    };
    Err(format!("`{}` {why}.", printable(&new)).into())
}

/// Every build that may read the name's files.
fn builds(view: &View, id: DefinitionId) -> Vec<Rc<Built>> {
    let (workspace, sources) = (view.workspace, view.index().sources());
    let home =
        view.index()[id].span.and_then(|it| own_path(sources, it)).unwrap_or(&view.document.path);
    let mut programs = workspace.programs();
    programs.extend(includers(&workspace.buffers, home).map(|it| workspace.alone(&it)));
    let mut targets: Vec<Target> = vec![view.built.target.clone()];
    for program in programs {
        let is_manifest = program.program.ends_with(MANIFEST_FILE);
        let all = if is_manifest { workspace.builds_of(&program.program) } else { vec![program] };
        let is_listed = |it: &Target| {
            let outline = workspace.outline(&it.program);
            (*outline).iter().any(|outline| home::listings(outline, home).next().is_some())
        };
        if is_listed(&all[0])
            || workspace.built(&all[0]).file(home).is_some()
            || all.contains(&targets[0])
        {
            targets.extend(all);
        }
    }
    distinct(targets).iter().map(|target| workspace.built(target)).collect()
}

/// The sources of no project, beside a file or in the folder above, that may include it.
fn includers(files: &Buffers, file: &Path) -> impl Iterator<Item = PathBuf> {
    let is_lone = home::manifests_above(files, file).next().is_none();
    let folders = file.ancestors().skip(1).take(if is_lone { 2 } else { 0 });
    let paths =
        folders.flat_map(|it| files.list(it).into_iter().flatten().map(|name| it.join(name)));
    let includes = |text: Vec<u8>| memchr::memmem::find(&text, b"include").is_some();
    let is_source = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("asm"));
    paths.filter(move |it| is_source(it) && files.read(it, MAX_TEXT_BYTES).is_ok_and(includes))
}

/// Two variants may each define a name for the same use, so the search goes on until it finds no more.
fn sites(view: &View, start: Span, builds: &[Rc<Built>]) -> Result<Sites, RequestError> {
    let mut sites = Sites::new();
    let mut waiting = vec![(view.document.path.clone(), start.start)];
    let mut done = FxHashSet::default();
    while let Some((path, offset)) = waiting.pop() {
        for (number, built) in builds.iter().enumerate() {
            let (index, sources) = (built.index(), built.index().sources());
            let found = built.file(&path).and_then(|file| index.at(file, offset));
            let Some(id) = found.filter(|it| it.span.start == offset).map(|it| it.definition)
            else {
                continue;
            };
            if !done.insert((number, index[id].first)) {
                continue;
            }
            let mut locator = Locator::new(view.workspace, sources);
            for span in namesakes(index, id).chain(index.uses(id)) {
                let Some((path, place)) =
                    own_path(sources, span).and_then(|it| Some((it, locator.locate(span)?)))
                else {
                    let (name, place) = (&index[id].name, sources.place(span));
                    return Err(format!("The built-in library needs `{name}`, at {place}.").into());
                };
                if sites.insert((path_key(path), span.start), place).is_none() {
                    waiting.push((path.into(), span.start));
                }
            }
        }
    }
    Ok(sites)
}

/// Replaces `old` at each of the rising `offsets`, which count from after any byte order mark.
fn respell(
    buffers: &mut Buffers,
    path: &Path,
    offsets: impl Iterator<Item = usize>,
    old: &str,
    new: &str,
) -> Result<(), RequestError> {
    let changed =
        || format!("Cannot rename in `{}`: open it, and try again.", printable_path(path));
    let text = buffers.read(path, MAX_TEXT_BYTES).map_err(|_| changed())?;
    let bom = if text.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 };
    let (mut edited, mut done) = (Vec::new(), 0);
    for start in offsets.map(|offset| bom + offset) {
        text.get(start..)
            .filter(|it| start >= done && it.starts_with(old.as_bytes()))
            .ok_or_else(changed)?;
        edited.extend(text[done..start].iter().chain(new.as_bytes()));
        done = start + old.len();
    }
    edited.extend(&text[done..]);
    buffers.insert(path, edited);
    Ok(())
}

/// Refuses if the name may be used where the index does not reach: in a line that cannot be read,
/// or in the manifest's tests.
fn check_reach(built: &Built, renamed: &Definition) -> Result<(), RequestError> {
    let old = &renamed.name;
    let (index, sources) = (built.index(), built.index().sources());
    let has_name =
        |text: &str| format!(".{text}.").contains(&format!(".{}.", old.trim_start_matches('.')));
    if let Some(program) = built.program() {
        let is_meant = |word: &str| match renamed.kind {
            DefinitionKind::Macro | DefinitionKind::Parameter => false,
            DefinitionKind::Variable | DefinitionKind::Field => has_name(word),
            _ => format!("{word}.").starts_with(&format!("{}.", renamed.full_name)),
        };
        let is_gap = |it: char| !it.is_alphanumeric() && !"_.".contains(it);
        let mut tested = program.settings.tests.iter().flat_map(Test::expressions);
        return match tested.find(|text| text.split(is_gap).any(is_meant)) {
            Some(text) => Err(format!("A `[[test]]` in rom.toml names `{text}`.").into()),
            None => Ok(()),
        };
    }
    let spans = index
        .references()
        .iter()
        .map(|it| it.span)
        .chain(index.definitions().filter_map(|(_, it)| it.span));
    let known: BTreeSet<_> =
        spans.chain(index.unknown.iter().copied()).map(|it| (it.file, it.end as usize)).collect();
    for file in sources.ids().filter(|&it| !sources.name(it).ends_with(".toml")) {
        let names = tokens(sources.bytes(file), built.isa()).into_iter();
        let mut names = names.filter(|it| it.kind == TokenKind::Name && has_name(it.as_str()));
        if let Some(lost) = names.find(|it| {
            !known.contains(&(file, it.end()))
                && built.vocabulary().find(WordKind::Instruction, it.as_str()).is_none()
        }) {
            let place = sources.place(Span::new(file, lost.range()));
            return Err(
                format!("Mend the error at {place} first: that line may use `{old}`.").into()
            );
        }
    }
    Ok(())
}

fn compare(before: &Built, after: &Built, new: &str) -> Result<(), RequestError> {
    let errors = |built: &Built| built.analysis.diagnostics.errors().count();
    let bytes =
        |built: &'_ Built| (built.program().map(|it| it.bytes.clone()), built.in_game.clone());
    let is_old =
        |message: &str| before.analysis.diagnostics.errors().any(|it| it.message == message);
    let why = match after.analysis.diagnostics.errors().find(|it| !is_old(&it.message)) {
        Some(error) if errors(after) > errors(before) => {
            format!("would break the program: {}", error.message)
        }
        _ if meanings(before) != meanings(after) => "has a meaning there already".into(),
        _ if before.in_game != after.in_game => "would be misread by the game".into(),
        _ if bytes(before) != bytes(after) => "would change the program's bytes".into(),
        _ => return Ok(()),
    };
    let flags = before.target.flags();
    let build = if flags.is_empty() { flags } else { format!(" (with `{flags}`)") };
    Err(format!("`{new}` {why}{build}.").into())
}

/// What each name in the text means, in its order and in terms that no spelling changes.
fn meanings(built: &Built) -> Vec<Result<usize, &str>> {
    let index = built.index();
    let mut defined: Vec<_> =
        index.definitions().filter_map(|(id, it)| Some((it.span?, id))).collect();
    defined.sort();
    let meaning = |id: DefinitionId| {
        let first = &index[index[id].first];
        first.span.map(|span| defined.partition_point(|&(it, _)| it < span)).ok_or(&*first.name)
    };
    let used = index.references().iter().map(|it| it.definition);
    defined.iter().map(|&(_, id)| id).chain(used).map(meaning).collect()
}
