//! Reads a PPM. The `image` crate reads a P6 whose header ends in CRLF a byte out of step, and
//! takes no notice of surplus data, which is how a wrong size shows.

use super::picture::{Image, LONGEST_SIDE, scaled, too_large};

/// The picture in a P3 or a P6, or what is wrong with it.
pub(super) fn decode(file: &[u8]) -> Result<Image, String> {
    let mut rest = &file[2..];
    let mut field = |what| number(&mut rest)?.ok_or(format!("its header has no {what}"));
    let (width, height, top) = (field("width")?, field("height")?, field("largest value")?);
    if width == 0 || height == 0 {
        return Err(format!("it has no pixels: its size is {width} x {height}"));
    }
    if width.max(height) > LONGEST_SIDE {
        return Err(too_large());
    }
    if !(1..=0xFFFF).contains(&top) {
        return Err(format!("its largest value is given as {top}, but must be 1 to 65535"));
    }
    let expected = width as usize * height as usize * 3;
    let sample_bytes = if top > 0xFF { 2 } else { 1 };
    let samples = match file[1] {
        b'3' => written_samples(rest)?,
        _ => raw_samples(rest, expected * sample_bytes, sample_bytes)?,
    };
    if samples.len() != expected {
        let found = samples.len();
        return Err(format!("{width} x {height} pixels are {expected} values, but it has {found}"));
    }
    let mut channels = Vec::with_capacity(expected);
    for (index, sample) in samples.into_iter().enumerate() {
        if sample > top {
            let (x, y) = (index / 3 % width as usize, index / 3 / width as usize);
            return Err(format!("pixel ({x}, {y}) has {sample}, above the largest value, {top}"));
        }
        channels.push(scaled(sample, top));
    }
    Ok(Image { width, height, pixels: channels.as_chunks().0.to_vec() })
}

/// As C's `isspace`, which counts a vertical tab.
fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn length(text: &[u8], ends: fn(&u8) -> bool) -> usize {
    text.iter().position(ends).unwrap_or(text.len())
}

/// If a comment starts `text`, the rest from its line end on.
fn after_comment(text: &[u8]) -> Option<&[u8]> {
    text.starts_with(b"#").then(|| &text[length(text, |byte| matches!(byte, b'\n' | b'\r'))..])
}

/// The next number, past blanks and comments, or `None` at the end.
fn number(rest: &mut &[u8]) -> Result<Option<u32>, String> {
    loop {
        *rest = &rest[length(rest, |byte| !is_blank(byte))..];
        match after_comment(rest) {
            Some(after) => *rest = after,
            None => break,
        }
    }
    let word;
    (word, *rest) = rest.split_at(length(rest, |byte| is_blank(byte) || *byte == b'#'));
    let digit = |sum: u32, &byte: &u8| {
        Some(sum.saturating_mul(10).saturating_add(char::from(byte).to_digit(10)?))
    };
    match word.iter().try_fold(0, digit) {
        Some(number) => Ok((!word.is_empty()).then_some(number)),
        None => Err(format!("`{}` is not a number", word[..word.len().min(20)].escape_ascii())),
    }
}

fn written_samples(mut rest: &[u8]) -> Result<Vec<u32>, String> {
    std::iter::from_fn(|| number(&mut rest).transpose()).collect()
}

/// `rest` starts with the blank that ends the header, or with a comment before it.
fn raw_samples(rest: &[u8], length: usize, sample_bytes: usize) -> Result<Vec<u32>, String> {
    let rest = match after_comment(rest) {
        // By the specification a blank follows the comment's line end; Netpbm itself wants none.
        Some([_, blank @ ..]) if blank.len() == length + 1 && is_blank(&blank[0]) => blank,
        after => after.unwrap_or(rest),
    };
    let data = match rest {
        [b'\r', b'\n', data @ ..] => data,
        // An editor may have added a final line end.
        [blank, data @ ..] if is_blank(blank) => {
            data.strip_suffix(b"\n").filter(|data| data.len() == length).unwrap_or(data)
        }
        _ => return Err("its header does not end with a line end".into()),
    };
    if data.len() != length {
        let cause = match rest {
            [b'\r', ..] if data.len() > length => "; changing line ends to CRLF damages a P6",
            _ => "",
        };
        return Err(format!("its size calls for {length} bytes, but it has {}{cause}", data.len()));
    }
    let sample = |bytes: &[u8]| bytes.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte));
    Ok(data.chunks(sample_bytes).map(sample).collect())
}
