//! Picture files to pixels.

use super::{ppm, refusal};
use crate::diagnostic::Diagnostic;
use crate::files::Location;
use image::{ImageFormat, ImageReader, Limits, Rgb, RgbImage};
use std::io::Cursor;

/// The most pixels across or down. A picture of this size both ways fills Symphony's memory.
pub(super) const LONGEST_SIDE: u32 = 4096;
/// The largest picture file, in bytes.
const LARGEST_FILE: u64 = 64 << 20;

pub(super) fn read(file: &Location) -> Result<RgbImage, Diagnostic> {
    decode(&file.read(LARGEST_FILE)?).map_err(|reason| refusal(file, reason))
}

/// The format is told from the contents, whatever the file is called.
fn decode(bytes: &[u8]) -> Result<RgbImage, String> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    match (bytes, image::guess_format(bytes)) {
        ([b'P', b'3' | b'6', ..], _) => ppm::decode(bytes),
        (_, Ok(ImageFormat::Png)) => decode_png(bytes),
        ([], _) => Err("it is empty".into()),
        ([0xFF, 0xFE, ..] | [0xFE, 0xFF, ..], _) => {
            Err("it is saved as UTF-16; save it as ASCII or UTF-8".into())
        }
        _ => Err("it is not a PNG or a colour PPM (P3 or P6); export it as one".into()),
    }
}

fn decode_png(bytes: &[u8]) -> Result<RgbImage, String> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    reader.limits(limits);
    let image = reader.decode().map_err(|error| match error {
        image::ImageError::Limits(_) => too_large(),
        error => format!("it is damaged ({error})"),
    })?;
    // The screen has no transparency, so what is see-through shows black.
    let image = image.into_rgba8();
    Ok(RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|channel| ((channel * alpha + 127) / 255) as u8))
    }))
}

pub(super) fn too_large() -> String {
    format!("it is over the limit of {LONGEST_SIDE} x {LONGEST_SIDE} pixels")
}
