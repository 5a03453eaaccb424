//! The words and names that can stand at the cursor.

use super::client::Kind;
use super::protocol::{Answer, Range, edit};
use super::view::View;
use super::{hover, symbols};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};
use symphony_language::editing::{Token, TokenKind, Word, WordKind};
use symphony_language::index::{Definition, DefinitionId, DefinitionKind};

const KINDS: &str = "completion/completionItemKind";
const FORMATS: &str = "completion/completionItem/documentationFormat";

/// What can stand at the cursor.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    /// The first word of a statement. After a label, it may be a variable's type.
    Head {
        after_label: bool,
    },
    Operand,
    LibraryFile,
}

pub fn items(view: &View) -> Answer {
    let (cursor, text) = (view.cursor()?, &view.document.text);
    let (before, after) = view.tokens.split_at(view.tokens.partition_point(|it| it.start < cursor));
    let (last, ends_line) =
        (before.last(), after.first().is_none_or(|it| it.kind == TokenKind::LineEnd));
    let is_prose = |it: &Token| match it.kind {
        TokenKind::Comment => cursor < it.end() || (ends_line && !it.text.ends_with(b"*/")),
        TokenKind::String => cursor < it.end(),
        TokenKind::Number => cursor <= it.end(),
        _ => false,
    };
    if view.document.language() != super::workspace::Language::Source || last.is_some_and(is_prose)
    {
        return Ok(json!([]));
    }
    let is_typed = |it: &&Token| cursor <= it.end() && (it.kind == TokenKind::Name || it.is("."));
    let start = last.filter(is_typed).map_or(cursor, |it| it.start);
    let typed = String::from_utf8_lossy(&text.bytes[start..cursor]);
    if let Some(dot) = typed.rfind('.').filter(|&dot| dot > 0) {
        return Ok(members(view, &typed[..dot], text.range(start + dot + 1..cursor)));
    }
    let expected = match view.statement_before(start) {
        [] => Expected::Head { after_label: text.bytes[..start].trim_ascii_end().ends_with(b":") },
        [first, ..] if first.is(".use") => Expected::LibraryFile,
        _ => Expected::Operand,
    };
    let range = text.range(start..cursor);
    let words = view.built.vocabulary().words().iter().filter(|word| match word.kind {
        WordKind::Library => expected == Expected::LibraryFile,
        WordKind::Register | WordKind::Function => expected == Expected::Operand,
        _ => matches!(expected, Expected::Head { .. }),
    });
    let names = in_sight(view, cursor).filter(|(_, it, _)| match expected {
        Expected::Head { after_label } => {
            it.kind == DefinitionKind::Macro || (after_label && it.kind == DefinitionKind::Record)
        }
        Expected::Operand => it.kind != DefinitionKind::Macro,
        Expected::LibraryFile => false,
    });
    let names = names.map(|(id, _, label)| name_item(view, id, label, range));
    let mut seen = FxHashSet::default();
    let all = names.chain(words.map(|word| word_item(view, word, range))).filter(|item| {
        let label = item["label"].as_str().unwrap_or_default();
        (label.starts_with('.') || !typed.starts_with('.')) && seen.insert(label.to_owned())
    });
    Ok(all.collect())
}

/// The names that can be written at an offset, and how. The program's come before the library's.
fn in_sight<'a>(
    view: &'a View,
    offset: usize,
) -> impl Iterator<Item = (DefinitionId, &'a Definition, &'a str)> {
    let index = view.index();
    // A routine ends with its last statement, and a new line is typed below that.
    let around = view.file.and_then(|file| {
        let labels = index
            .definitions()
            .filter(|(_, it)| it.kind == DefinitionKind::Label && it.parent.is_none());
        let starts =
            labels.filter_map(|(id, it)| Some((it.span.filter(|it| it.file == file)?.start, id)));
        let above =
            || starts.filter(|&(start, _)| start as usize <= offset).max().map(|(_, id)| id);
        index.enclosing(file, offset as u32).or_else(above)
    });
    let seen =
        index.definitions().filter(move |(_, it)| it.parent.is_none() || it.parent == around);
    seen.map(|(id, it)| {
        let is_near = it.parent.is_some() || it.span.map(|span| span.file) == view.file;
        (id, it, if is_near { &*it.name } else { &*it.full_name })
    })
}

/// What can follow `owner.`: a record's or a variable's fields, a routine's locals, a file's names.
fn members(view: &View, owner: &str, range: Range) -> Value {
    let index = view.index();
    let record = || {
        let mut parts = owner.split('.');
        let variable = index.find(parts.next()?)?;
        parts.try_fold(index[variable].record?, |record, part| {
            index.children(record).map(|(_, it)| it).find(|it| *it.name == *part)?.record
        })
    };
    let record = record();
    let prefix = format!("{}.", record.map_or(owner, |record| &index[record].full_name));
    let members = index.definitions().filter(|&(id, it)| {
        it.first == id && (record.is_none() || it.kind == DefinitionKind::Field)
    });
    let named = members.filter_map(|(id, it)| Some((id, it.full_name.strip_prefix(&prefix)?)));
    named.map(|(id, label)| name_item(view, id, label, range)).collect()
}

fn name_item(view: &View, id: DefinitionId, label: &str, range: Range) -> Value {
    let (index, definition) = (view.index(), &view.index()[id]);
    let rank = if definition.parent.is_some() { 0 } else { 2 + u8::from(definition.is_library) };
    let mut item = json!({
        "label": label,
        "kind": symbols::kinds(definition).completion.for_client(view.client().get(KINDS)),
        "detail": hover::value(definition).unwrap_or_else(|| hover::declaration(index, definition)),
        "sortText": format!("{rank}{label}"),
        "textEdit": edit(range, label),
    });
    if !index.header(id).is_empty() {
        let markup = view.client().markup(FORMATS);
        item["documentation"] = markup.documentation(&hover::describe(&view.built, id, markup));
    }
    item
}

fn word_item(view: &View, word: &Word, range: Range) -> Value {
    const KEYWORD: u8 = 14;
    let markup = view.client().markup(FORMATS);
    let (best, rank) = match word.kind {
        WordKind::Instruction => (KEYWORD, 1),
        WordKind::Register => (6, 1),
        WordKind::Directive => (KEYWORD, 4),
        WordKind::Width => (25, 4),
        WordKind::Function => (3, 4),
        WordKind::Library => (9, 4),
    };
    json!({
        "label": word.name,
        "kind": Kind { best, plain: KEYWORD }.for_client(view.client().get(KINDS)),
        "detail": word.usages.first().map_or("", |usage| &usage.text),
        "documentation": markup.documentation(&hover::explain(word, markup)),
        "sortText": format!("{rank}{}", word.name),
        "textEdit": edit(range, &word.name),
    })
}
