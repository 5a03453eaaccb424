//! The values of numbers, strings and widths, by the game's rules.

use super::{ExprKind, Token, TokenKind, Width};
use symphony_files::diagnostic::{Diagnostic, Span};

/// The value of a token, if it is a literal.
pub(super) fn value(token: &Token) -> Option<Result<ExprKind, Diagnostic>> {
    let too_large =
        || Diagnostic::error("this number is too large").label(token.span, "numbers have 64 bits");
    Some(match token.kind {
        TokenKind::Number if token.text[0] != b'.' => {
            number(token.as_str()).map(|bits| ExprKind::Number(bits as i64)).ok_or_else(too_large)
        }
        TokenKind::Number => {
            let text = &token.as_str()[1..];
            let sign = if text.starts_with('-') { -1 } else { 1 };
            let distance = number(text.trim_start_matches(['+', '-']));
            let offset = distance.map(|distance| (distance as i64).wrapping_mul(sign));
            offset.map(ExprKind::Here).ok_or_else(too_large)
        }
        TokenKind::String => string(token).map(|bytes| match (token.text[0], &*bytes) {
            (b'\'', &[byte]) => ExprKind::Character(byte),
            _ => ExprKind::String(Box::new(bytes.into())),
        }),
        _ => return None,
    })
}

/// `None` if it is malformed or above 2^64 - 1.
fn number(text: &str) -> Option<u64> {
    // Without `parse_number`'s copy of the text, since a source has many numbers.
    let start: [u8; 2] =
        std::array::from_fn(|at| text.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase));
    let (radix, prefix) = symphony_files::number::base(&start)?;
    symphony_files::number::value(&text.as_bytes()[prefix..], radix)
}

/// Reads `U16`, `S8` and so on, in either letter case.
pub(super) fn width(word: &str) -> Option<Width> {
    let bits = number(word.strip_prefix(['U', 'S', 'u', 's'])?)?;
    Some(Width { signed: word.starts_with(['S', 's']), bits })
}

/// The bytes of a string token.
pub(super) fn string(token: &Token) -> Result<Vec<u8>, Diagnostic> {
    let text = token.text;
    let part = |from: usize, to: usize| {
        let start = token.span.start as usize;
        Span::new(token.span.file, start + from..start + to.min(text.len()))
    };
    let mut bytes = Vec::with_capacity(text.len());
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        if byte == text[0] {
            return Ok(bytes);
        }
        let (byte, length) = match byte {
            b'\\' => escape(&text[at + 1..]).ok_or_else(|| {
                Diagnostic::error("this is not an escape")
                    .label(part(at, at + 2), "a backslash starts an escape")
                    .help(r#"the escapes are \a \b \t \n \v \f \r \\ \" \' \` \xHH and \0 to \377"#)
            })?,
            _ => (byte, 0),
        };
        bytes.push(byte);
        at += 1 + length;
    }
    Err(Diagnostic::error("this string is never closed").label(part(0, 1), "it starts here"))
}

/// The byte that the text after a backslash stands for, and that text's length.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    match *text.first()? {
        byte @ (b'\\' | b'"' | b'\'' | b'`') => Some((byte, 1)),
        b'x' => {
            let digit = |at: usize| char::from(*text.get(at)?).to_digit(16);
            Some(((digit(1)? * 16 + digit(2)?) as u8, 3))
        }
        // The game counts 8 and 9 as octal digits.
        b'0'..=b'9' => {
            let length = text.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
            let value = text[..length].iter().fold(0, |sum, byte| sum * 8 + u32::from(byte - b'0'));
            Some((value.try_into().ok()?, length))
        }
        letter => Some((7 + b"abtnvfr".iter().position(|&known| known == letter)? as u8, 1)),
    }
}
