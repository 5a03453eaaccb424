//! What each piece of a source is, for the editor to colour. Unlike a grammar, this knows the
//! ISA's words and comment markers, and what each name was defined as.

use super::client::Client;
use super::protocol::{Answer, Position};
use super::text::{Text, units};
use super::view::{View, after_labels};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::ops::Range;
use symphony_language::editing::{Token, TokenKind, WordKind};
use symphony_language::index::{self, Definition, DefinitionKind};

const CLASSES: [&str; 13] = [
    "comment",
    "string",
    "number",
    "keyword",
    "type",
    "function",
    "macro",
    "variable",
    "parameter",
    "struct",
    "property",
    "enumMember",
    "namespace",
];
/// From the lowest bit.
const MODIFIERS: [&str; 3] = ["declaration", "readonly", "defaultLibrary"];

/// In the order of [`CLASSES`].
#[derive(Clone, Copy)]
enum Class {
    Comment,
    String,
    Number,
    Keyword,
    Type,
    Function,
    Macro,
    Variable,
    Parameter,
    Struct,
    Property,
    EnumMember,
    Namespace,
}

const DECLARATION: u32 = 1;
const READ_ONLY: u32 = 2;
const BUILT_IN: u32 = 4;

type Colour = (Class, u32);

/// The names of those classes and modifiers that the editor knows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Legend {
    token_types: Vec<&'static str>,
    token_modifiers: Vec<&'static str>,
}

impl Legend {
    pub fn of(client: &Client) -> Self {
        let known = |all: &[&'static str], list| {
            all.iter().copied().filter(|name| client.lists(list, name)).collect()
        };
        Self {
            token_types: known(&CLASSES, "semanticTokens/tokenTypes"),
            token_modifiers: known(&MODIFIERS, "semanticTokens/tokenModifiers"),
        }
    }

    /// The numbers that stand for a colour, unless the editor lacks its class.
    fn encode(&self, (class, modifiers): Colour) -> Option<(u32, u32)> {
        let class = self.token_types.iter().position(|&it| it == CLASSES[class as usize])?;
        let is_set =
            |name| (0..).zip(MODIFIERS).any(|(bit, it)| it == name && modifiers >> bit & 1 == 1);
        let bits =
            (0..).zip(&self.token_modifiers).map(|(bit, &name)| u32::from(is_set(name)) << bit);
        Some((class as u32, bits.sum()))
    }
}

pub fn tokens(view: &View) -> Answer {
    let index = view.index();
    let used = index.references().iter().map(|it| (it.span, of_name(&index[it.definition])));
    let defined = index.definitions().filter_map(|(_, it)| {
        let (kind, modifiers) = of_name(it);
        Some((it.span?, (kind, modifiers | DECLARATION)))
    });
    let names = used.chain(defined).filter(|(span, _)| Some(span.file) == view.file);
    let names: BTreeMap<_, _> =
        names.map(|(span, it)| (span.start as usize, (span.end as usize, it))).collect();

    let (text, legend) = (&view.document.text, Legend::of(view.client()));
    let mut writer = Writer { text, legend, data: Vec::new(), last: Position::default() };
    for line in view.tokens.split(|it| it.kind == TokenKind::LineEnd) {
        let head = line.len() - after_labels(line).len();
        for (at, token) in line.iter().enumerate() {
            let own = of_token(view, line, head, at);
            // A dotted name has several parts, and a message has names in it.
            let (mut start, rest) = (token.start, own.filter(|_| token.kind == TokenKind::String));
            for (&from, &(to, colour)) in names.range(token.range()) {
                writer.add(start..from, rest);
                writer.add(from.max(start)..to, Some(colour));
                start = to.max(start);
            }
            writer.add(start..token.end(), if start == token.start { own } else { rest });
        }
    }
    Ok(json!({ "data": writer.data }))
}

fn of_name(definition: &Definition) -> Colour {
    match definition.kind {
        _ if matches!(definition.value, Some(index::Value::Register(_))) => (Class::Variable, 0),
        DefinitionKind::Label => (Class::Function, 0),
        DefinitionKind::Macro => (Class::Macro, 0),
        DefinitionKind::Variable => (Class::Variable, 0),
        DefinitionKind::Parameter => (Class::Parameter, 0),
        DefinitionKind::Record => (Class::Struct, 0),
        DefinitionKind::Field => (Class::Property, 0),
        DefinitionKind::Member => (Class::EnumMember, 0),
        _ => (Class::Variable, READ_ONLY),
    }
}

fn of_token(view: &View, line: &[Token], head: usize, at: usize) -> Option<Colour> {
    let token = &line[at];
    match token.kind {
        TokenKind::Comment => return Some((Class::Comment, 0)),
        TokenKind::String => return Some((Class::String, 0)),
        TokenKind::Number => return Some((Class::Number, 0)),
        TokenKind::Name if at > head && (line[head].is(".use") || line[head].is("include")) => {
            return Some((Class::Namespace, 0));
        }
        TokenKind::Name => {}
        _ => return None,
    }
    let is_called = line.get(at + 1).is_some_and(|next| next.is("("));
    Some(match view.word(token.as_str(), at <= head, is_called)?.kind {
        WordKind::Instruction => (Class::Keyword, 0),
        WordKind::Directive => (Class::Keyword, BUILT_IN),
        WordKind::Width => (Class::Type, 0),
        WordKind::Function => (Class::Function, BUILT_IN),
        WordKind::Register | WordKind::Library => (Class::Variable, BUILT_IN),
    })
}

/// Writes each token as its distance from the one before.
struct Writer<'a> {
    text: &'a Text,
    legend: Legend,
    data: Vec<u32>,
    last: Position,
}

impl Writer<'_> {
    /// Not every editor takes a token of several lines.
    fn add(&mut self, range: Range<usize>, colour: Option<Colour>) {
        let colour = colour.and_then(|it| self.legend.encode(it));
        let (Some((kind, modifiers)), Some(bytes)) = (colour, self.text.bytes.get(range.clone()))
        else {
            return;
        };
        let mut start = range.start;
        for piece in bytes.split(|byte| b"\r\n".contains(byte)) {
            if !piece.is_empty() {
                let at = self.text.position(start);
                let from = if at.line == self.last.line { self.last.character } else { 0 };
                self.data.extend([
                    at.line - self.last.line,
                    at.character - from,
                    units(piece),
                    kind,
                    modifiers,
                ]);
                self.last = at;
            }
            start += piece.len() + 1;
        }
    }
}
