//! Whole numbers, as a user writes them in a source, an option, a key file or the debugger, and
//! as a message counts with them.

/// Such as "1 tick" or "45,002 ticks".
pub fn counted(number: u64, noun: &str) -> String {
    let mut digits = number.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    format!("{digits} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Reads `42`, `0x2A`, `0o52` or `0b101010`, in either letter case, with any `_` in it and perhaps
/// a sign. `None` if it is malformed or its size is above 2^64 - 1.
pub fn parse_number(text: &str) -> Option<i128> {
    let text = text.trim().to_ascii_lowercase();
    let size = text.strip_prefix(['+', '-']).unwrap_or(&text).trim_start_matches('_').as_bytes();
    let (radix, prefix) = base(size)?;
    let size = i128::from(value(&size[prefix..], radix)?);
    Some(if text.starts_with('-') { -size } else { size })
}

/// The radix of the number that starts `text` as the game writes it, and its prefix's length.
pub fn base(text: &[u8]) -> Option<(u32, usize)> {
    match text {
        [b'0' | b'#', b'x', ..] => Some((16, 2)),
        [b'0' | b'#', b'o', ..] => Some((8, 2)),
        [b'0' | b'#', b'b', ..] => Some((2, 2)),
        [b'0'..=b'9', ..] => Some((10, 0)),
        _ => None,
    }
}

/// The value of one or more digits and underscores, if it has 64 bits or fewer.
#[inline]
pub fn value(digits: &[u8], radix: u32) -> Option<u64> {
    let value = digits.iter().filter(|&&byte| byte != b'_').try_fold(0u64, |value, &byte| {
        value.checked_mul(radix.into())?.checked_add(char::from(byte).to_digit(radix)?.into())
    });
    value.filter(|_| !digits.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_base_is_read_in_every_spelling() {
        for text in ["15", "+1_5", "0xf", "0XF", "#xF", "0o17", "0O1_7", "0b1111", " 015 "] {
            assert_eq!(parse_number(text), Some(15), "{text}");
        }
        assert_eq!(parse_number("-0o17"), Some(-15));
        assert_eq!(parse_number("0xFFFFFFFFFFFFFFFF"), Some(u64::MAX.into()));
        for text in ["", "-", "0x", "0o8", "1,000", "1.5", "--1", "0x1_0000_0000_0000_0000", "é"] {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }
}
