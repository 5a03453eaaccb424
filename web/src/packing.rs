//! Bytes as a short text that is safe in a link: deflated, and then in Base64 for URLs.
//!
//! Shared mazes and stored records are in this form, so it must stay readable.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::{deflate, inflate};

const EFFORT: u8 = 6;

pub fn pack(bytes: &[u8]) -> String {
    URL_SAFE_NO_PAD.encode(deflate::compress_to_vec_zlib(bytes, EFFORT))
}

/// `None` if the text is damaged, or stands for more than `limit` bytes.
pub fn unpack(text: &str, limit: usize) -> Option<Vec<u8>> {
    inflate::decompress_to_vec_zlib_with_limit(&URL_SAFE_NO_PAD.decode(text).ok()?, limit).ok()
}
