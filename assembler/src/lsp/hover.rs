//! What a name or an instruction is, and what it came to.

use super::built::Built;
use super::client::Markup;
use super::protocol::Answer;
use super::view::View;
use serde_json::{Value, json};
use std::ops::Range;
use symphony_files::diagnostic;
use symphony_files::number::counted;
use symphony_language::editing::{TokenKind, Word};
use symphony_language::index::{self, Definition, DefinitionId, DefinitionKind, Index, Reference};
use symphony_language::{Line, PlaceKind, PlacedStatement};

/// The most bytes, and the most forms of an instruction, that are shown.
const MOST_BYTES: usize = 32;
const MOST_FORMS: usize = 12;
/// The bytes that a Symphony runs in a cycle.
const WORD: usize = 4;

pub fn hover(view: &View) -> Answer {
    let (cursor, index) = (view.cursor()?, view.index());
    let markup = view.client().markup("hover/contentFormat");
    let is_head = |start: usize| view.statement_before(start).is_empty();
    let (range, parts): (Range<usize>, _) =
        if let Some(Reference { span, definition: id }) = view.name()? {
            let is_call = index[id].kind == DefinitionKind::Macro && is_head(span.start as usize);
            let bytes = is_call.then(|| bytes_of_line(view, cursor, true, markup)).flatten();
            (span.range(), vec![Some(describe(&view.built, id, markup)), bytes])
        } else if let Some((span, file)) = view.link()? {
            (span.range(), vec![comment(&index.opening(file), markup)])
        } else {
            let after = view.tokens.partition_point(|it| it.start <= cursor);
            let mut near = (after.saturating_sub(2)..after).rev();
            let is_word = |kind| matches!(kind, TokenKind::Name | TokenKind::Number);
            let found =
                near.find(|&at| is_word(view.tokens[at].kind) && cursor <= view.tokens[at].end());
            let Some(at) = found else { return Ok(Value::Null) };
            let (token, is_called) =
                (view.tokens[at], view.tokens.get(at + 1).is_some_and(|it| it.is("(")));
            let word = view.word(token.as_str(), is_head(token.start), is_called);
            let bytes =
                is_head(token.start).then(|| bytes_of_line(view, cursor, false, markup)).flatten();
            let cycles = || Some(counted(word?.cycles?, "cycle") + ".");
            (token.range(), vec![word.map(|it| explain(it, markup)), bytes.or_else(cycles)])
        };
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
    let hover =
        json!({ "contents": markup.content(&text), "range": view.document.text.range(range) });
    Ok(if text.is_empty() { Value::Null } else { hover })
}

/// A definition's line, its value and its header.
pub fn describe(built: &Built, id: DefinitionId, markup: Markup) -> String {
    let index = built.index();
    // A line with an error takes no room.
    let is_unsure = built.program().is_none() && is_placed(&index[id]);
    let line = markup.code_block("symphony", &declaration(index, &index[id]));
    let value = value(&index[id]).map(|value| match index[id].value {
        Some(index::Value::String(_)) => markup.code_block("text", &value),
        Some(_) if is_unsure => format!("{value} (it may move once the errors are mended)"),
        _ => value,
    });
    [Some(line), value, comment(&index.header(id), markup)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n\n")
}

pub fn declaration(index: &Index, definition: &Definition) -> String {
    let written =
        definition.declaration.map(|it| String::from_utf8_lossy(index.sources().slice(it)));
    match (definition.kind, written) {
        (DefinitionKind::Label, _) => format!("{}:", definition.full_name),
        (_, Some(line)) => line.into(),
        (_, None) => definition.full_name.to_string(),
    }
}

fn is_placed(definition: &Definition) -> bool {
    matches!(
        definition.kind,
        DefinitionKind::Label | DefinitionKind::Variable | DefinitionKind::Asset
    )
}

/// What a definition came to, in a few words.
pub fn value(definition: &Definition) -> Option<String> {
    let value = definition.value.as_ref().map(|value| match (value, definition.kind) {
        (index::Value::Number(it), _) if is_placed(definition) => {
            format!("address {it:#06X}")
        }
        (index::Value::Number(it), DefinitionKind::Field) => format!("offset {it}"),
        (index::Value::Number(it @ 10..), _) => format!("= {it} ({it:#X})"),
        (index::Value::Number(it), _) => format!("= {it}"),
        (index::Value::Register(name), _) => format!("= {name}"),
        (index::Value::String(text), _) => format!("= {text:?}"),
    });
    let size = definition.size.map(|size| counted(size, "byte"));
    value.into_iter().chain(size).reduce(|value, size| format!("{value}, {size}"))
}

/// A word's forms and what it does.
pub fn explain(word: &Word, markup: Markup) -> String {
    let forms = word.usages.iter().take(MOST_FORMS).map(|usage| match &*usage.about {
        "" => usage.text.clone(),
        about => format!("{}\n    {about}", usage.text),
    });
    let more =
        word.usages.len().checked_sub(MOST_FORMS + 1).map(|more| format!("and {} more", more + 1));
    let forms = forms.chain(more).collect::<Vec<_>>().join("\n");
    let forms = if forms.is_empty() { &word.name } else { &forms };
    format!("{}\n\n{}", markup.code_block("text", forms), word.about).trim_end().into()
}

/// Headers are set in columns, and are users' text.
fn comment(text: &str, markup: Markup) -> Option<String> {
    (!text.trim().is_empty()).then(|| markup.code_block("text", text))
}

/// What the line at an offset has become, the first time that it was expanded.
fn bytes_of_line(view: &View, offset: usize, is_call: bool, markup: Markup) -> Option<String> {
    let (program, sources, file) = (view.built.program()?, view.index().sources(), view.file?);
    let number = sources.line_number(diagnostic::Span::new(file, offset..offset));
    let line = Line { file: sources.ids().position(|it| it == file)?, number };
    let is_its = |place: &&PlacedStatement| match is_call {
        true => place.calls.iter().any(|call| call.line == line),
        false => place.line == line,
    };
    // The calls that led to the line, which tell one expansion from the next.
    let outer = |place: &PlacedStatement| {
        let calls = place.calls.iter().map(|call| call.line);
        calls.skip_while(|&it| is_call && it != line).collect::<Vec<_>>()
    };
    let rest = &program.places()[program.places().iter().position(|it| is_its(&it))?..];
    let run = rest.iter().take_while(|it| is_its(it) && outer(it) == outer(&rest[0]));
    let run: Vec<_> = run.take(if is_call { usize::MAX } else { 1 }).collect();
    let start = run[0].address as usize;
    let size: usize = run.iter().map(|it| it.size as usize).sum();
    let bytes = program.bytes.get(start..start + size)?;

    let mut facts = format!("{} at {start:#06X}", counted(size as u64, "byte"));
    if view.built.vocabulary().is_symphony && run.iter().all(|it| it.kind == PlaceKind::Instruction)
    {
        let condition = if is_call && size > WORD { " if each instruction runs once" } else { "" };
        facts += &format!(", {}{condition}", counted((size / WORD) as u64, "cycle"));
    }
    if rest.iter().filter(is_its).count() > run.len() {
        facts += ", where this line is first expanded";
    }
    let hex =
        |word: &[u8]| word.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ");
    let rows = bytes[..size.min(MOST_BYTES)].chunks(WORD).map(hex);
    let rows: Vec<_> = rows.chain((size > MOST_BYTES).then(|| "...".into())).collect();
    Some(format!("{facts}:\n\n{}", markup.code_block("text", &rows.join("\n"))))
}
