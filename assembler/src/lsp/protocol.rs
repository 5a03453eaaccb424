//! The few of the protocol's structures that are read, or written in several places. The crates
//! that have them all take longer to compile than the rest of the server, and refuse URIs that
//! editors send.

use lsp_server::ErrorCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A line and a UTF-16 unit in it, both from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct FileRange {
    pub uri: String,
    pub range: Range,
}

/// Why a request gets no answer.
pub struct RequestError(pub ErrorCode, pub String);

impl<T: Into<String>> From<T> for RequestError {
    fn from(why: T) -> Self {
        Self(ErrorCode::RequestFailed, why.into())
    }
}

pub type Answer = Result<Value, RequestError>;

/// The parameter at a JSON pointer, such as `/textDocument/uri`.
pub fn parameter<'a, T: Deserialize<'a>>(
    params: &'a Value,
    pointer: &str,
) -> Result<T, RequestError> {
    T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null))
        .map_err(|cause| RequestError(ErrorCode::InvalidParams, format!("{pointer}: {cause}")))
}

pub fn edit(range: Range, text: &str) -> Value {
    json!({ "range": range, "newText": text })
}
