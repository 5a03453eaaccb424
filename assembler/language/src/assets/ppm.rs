//! Tidies a PPM for the `image` crate, and checks what that lets through.
//!
//! Left to itself, it reads a P6 a byte out of step after a CRLF, joins the numbers on either side
//! of a comment, and refuses a comment among a P3's values. It takes no notice of surplus data,
//! which is how a wrong size shows, or of a value above the largest, and it rounds some halves down.

use super::pixels::{Image, check_size, damaged, samples, scaled};
use image::codecs::pnm::PnmDecoder;
use std::io::Read;

/// The picture in a P3 or a P6, or what is wrong with it.
pub(super) fn decode(file: &[u8]) -> Result<Image, String> {
    let (magic, mut rest) = file.split_at(2);
    let mut header = magic.to_vec();
    for field in ["width", "height", "largest value"] {
        header.push(b' ');
        header.extend(word(&mut rest).ok_or(format!("its header has no {field}"))?);
    }
    let (_, header) = PnmDecoder::new(&header[..]).map_err(damaged)?.into_inner();
    let (width, height, top) = (header.width(), header.height(), header.maximal_sample());
    check_size(width, height)?;
    let expected = width as usize * height as usize * 3;
    let is_wide = magic == b"P3" || top > 0xFF;
    let data = match magic {
        b"P3" => &written_data(rest, expected)?,
        _ => raw_data(rest, expected << usize::from(is_wide))?,
    };
    // With the largest value that there can be, the values come unscaled.
    let full = if is_wide { 0xFFFF } else { 0xFF };
    let header = format!("{} {width} {height} {full}\n", magic.escape_ascii());
    let bytes = samples(PnmDecoder::new(header.as_bytes().chain(data)).map_err(damaged)?)?;
    let mut channels = Vec::with_capacity(expected);
    for (index, sample) in (0..).zip(bytes.chunks(1 << usize::from(is_wide))) {
        let sample = u32::from(sample.try_into().map_or(sample[0].into(), u16::from_ne_bytes));
        if sample > top {
            let (x, y) = (index / 3 % width, index / 3 / width);
            return Err(format!("pixel ({x}, {y}) has {sample}, above the largest value, {top}"));
        }
        channels.push(if top == 0xFF { sample as u8 } else { scaled(sample, top) });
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

/// The next word, past blanks and comments.
fn word<'f>(rest: &mut &'f [u8]) -> Option<&'f [u8]> {
    while let Some(after) =
        after_comment(rest).or(rest.first().filter(|it| is_blank(it)).map(|_| &rest[1..]))
    {
        *rest = after;
    }
    let word;
    (word, *rest) = rest.split_at(length(rest, |byte| is_blank(byte) || *byte == b'#'));
    (!word.is_empty()).then_some(word)
}

/// A P3's values, without comments.
fn written_data(mut rest: &[u8], expected: usize) -> Result<Vec<u8>, String> {
    let (mut data, mut found) = (Vec::new(), 0);
    while let Some(word) = word(&mut rest) {
        data.extend(word.iter().chain(b" "));
        found += 1;
    }
    if found != expected {
        return Err(format!("its size calls for {expected} values, but it has {found}"));
    }
    Ok(data)
}

/// A P6's values. `rest` starts with the blank that ends the header, or with a comment before it.
fn raw_data(rest: &[u8], length: usize) -> Result<&[u8], String> {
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
    Ok(data)
}
