//! What the editor has said that it takes. It is sent nothing else.

use serde_json::{Value, json};

/// Every editor knows the kinds of symbols and of completions up to this one.
const LAST_FIRST_KIND: u8 = 18;

/// The editor's capabilities.
#[derive(Default)]
pub struct Client(pub Value);

impl Client {
    /// A capability by its path below `textDocument`, such as `rename/prepareSupport`.
    pub fn get(&self, path: &str) -> &Value {
        path.split('/').fold(&self.0["textDocument"], |value, key| &value[key])
    }

    pub fn has(&self, path: &str) -> bool {
        !matches!(self.get(path), Value::Null | Value::Bool(false))
    }

    /// Whether a capability is a list with this in it.
    pub fn lists(&self, path: &str, item: &str) -> bool {
        self.get(path).as_array().is_some_and(|list| list.iter().any(|it| it == item))
    }

    /// The first of a list of formats that the server has.
    pub fn markup(&self, path: &str) -> Markup {
        let mut formats = self.get(path).as_array().into_iter().flatten();
        match formats.find(|it| *it == "markdown" || *it == "plaintext") {
            Some(format) if format == "markdown" => Markup::Markdown,
            _ => Markup::Plain,
        }
    }
}

/// One of the protocol's numbers for a sort of name.
#[derive(Clone, Copy)]
pub struct Kind {
    pub best: u8,
    /// The nearest that every editor knows.
    pub plain: u8,
}

impl Kind {
    /// The number for an editor that has this capability for kinds.
    pub fn for_client(self, capability: &Value) -> u8 {
        let is_known = match capability["valueSet"].as_array() {
            Some(known) => known.contains(&self.best.into()),
            None => self.best <= LAST_FIRST_KIND,
        };
        if is_known { self.best } else { self.plain }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Markdown,
    Plain,
}

impl Markup {
    /// Shows `text` as it is, whatever it holds.
    pub fn code_block(self, language: &str, text: &str) -> String {
        if self == Markup::Plain {
            return text.into();
        }
        let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        format!("{fence}{language}\n{text}\n{fence}")
    }

    /// For a hover, where a bare string would be taken for Markdown.
    pub fn content(self, text: &str) -> Value {
        json!({ "kind": if self == Markup::Plain { "plaintext" } else { "markdown" }, "value": text })
    }

    pub fn documentation(self, text: &str) -> Value {
        if self == Markup::Plain { text.into() } else { self.content(text) }
    }
}
