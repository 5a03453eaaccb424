//! The checksum on the first line of a built text. It tells a file that can be built again from one
//! that holds somebody's work.

use symphony_isa::Isa;

const LABEL: &str = " Checksum ";
const DIGITS: usize = 8;

/// Who wrote a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A build, and it is still as that left it, but perhaps for its line ends.
    Built,
    /// A build, and it has been changed since.
    Edited,
    /// Anybody.
    Unknown,
}

/// Adds the checksum to the first line, which is a comment if the ISA has line comments.
pub(crate) fn add(text: &mut String, isa: &Isa) {
    if isa.comments().line.is_empty() {
        return;
    }
    let end = text.find('\n').unwrap_or(text.len());
    let (head, rest) = text.as_bytes().split_at(end);
    text.insert_str(end, &format!("{LABEL}{}", digits(head, rest)));
}

/// What a text's checksum says of it.
pub fn origin(text: &[u8]) -> Origin {
    let (line, rest) = text.split_at(memchr::memchr2(b'\r', b'\n', text).unwrap_or(text.len()));
    let Some((start, written)) = line.split_last_chunk::<DIGITS>() else { return Origin::Unknown };
    match start.strip_suffix(LABEL.as_bytes()) {
        Some(head) if digits(head, rest).as_bytes() == written => Origin::Built,
        Some(_) if written.iter().all(u8::is_ascii_hexdigit) => Origin::Edited,
        _ => Origin::Unknown,
    }
}

/// CRs do not count, since Git on Windows adds them.
fn digits(head: &[u8], rest: &[u8]) -> String {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(head);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\r', rest).chain([rest.len()]) {
        hasher.update(&rest[start..end]);
        start = end + 1;
    }
    format!("{:0DIGITS$X}", hasher.finalize())
}
