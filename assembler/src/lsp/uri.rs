//! Between paths and the URIs by which an editor knows its files.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn to_path(uri: &str) -> PathBuf {
    decode(uri, cfg!(windows)).into()
}

pub fn of_path(path: &Path) -> String {
    encode(&path.to_string_lossy(), cfg!(windows))
}

/// A text that is in no file, as VS Code's `untitled:` are, gets a path at which nothing else is.
pub fn decode(uri: &str, on_windows: bool) -> String {
    let Some(rest) = uri.strip_prefix("file:") else {
        return format!("/<unsaved>/{}.asm", utf8_percent_encode(uri, NON_ALPHANUMERIC));
    };
    let decoded = percent_decode_str(rest).decode_utf8_lossy();
    let local = ["//localhost/", "///"].iter().find_map(|start| decoded.strip_prefix(start));
    let path = local.map_or_else(|| decoded.to_string(), |rest| format!("/{rest}"));
    match path.as_bytes() {
        _ if !on_windows => path,
        [b'/', _, b':', ..] => path[1..].replace('/', "\\"),
        _ => path.replace('/', "\\"),
    }
}

pub fn encode(path: &str, on_windows: bool) -> String {
    let path = if on_windows { path.replace('\\', "/") } else { path.into() };
    let escaped = |path| utf8_percent_encode(path, ESCAPED);
    match path.as_bytes() {
        // A folder that another computer shares.
        [b'/', b'/', ..] if on_windows => format!("file:{}", escaped(&path)),
        [_, b':', ..] if on_windows => format!("file:///{}{}", &path[..2], escaped(&path[2..])),
        _ => format!("file://{}", escaped(&path)),
    }
}
