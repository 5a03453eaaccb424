//! Picture files to pixels.

use super::{ppm, refusal};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::files::{BOM, Disk, Files, Location};
use png::{BitDepth, Transformations};
use std::io::Cursor;

/// The most pixels across or down. A picture of this size both ways fills Symphony's memory.
pub(super) const LONGEST_SIDE: u32 = 4096;
/// The largest picture file, in bytes.
const LARGEST_FILE: u64 = 64 << 20;

/// Red, green and blue, row by row.
pub(super) struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 3]>,
}

pub(super) fn read(files: &dyn Files, file: &Location) -> Result<Image, Diagnostic> {
    decode(&file.read_from(files, LARGEST_FILE)?).map_err(|reason| refusal(file, reason))
}

/// A picture file's pixels as a PNG.
pub fn to_png(file: &Location) -> Result<Vec<u8>, Diagnostics> {
    let (image, mut bytes) = (read(&Disk, file)?, Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(image.pixels.as_flattened())?;
        writer.finish()
    });
    written.map_err(|cause| refusal(file, cause))?;
    Ok(bytes)
}

/// The format is told from the contents, whatever the file is called.
fn decode(bytes: &[u8]) -> Result<Image, String> {
    let bytes = bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes);
    match bytes {
        [b'P', b'3' | b'6', ..] => ppm::decode(bytes),
        [0x89, b'P', b'N', b'G', ..] => decode_png(bytes),
        [] => Err("it is empty".into()),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            Err("it is saved as UTF-16; save it as ASCII or UTF-8".into())
        }
        _ => Err("it is not a PNG or a colour PPM (P3 or P6); export it as one".into()),
    }
}

fn decode_png(bytes: &[u8]) -> Result<Image, String> {
    let damaged = |error| format!("it is damaged ({error})");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > LONGEST_SIDE {
        return Err(too_large());
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or_else(too_large)?];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    if frame.bit_depth == BitDepth::Sixteen {
        samples = samples
            .as_chunks()
            .0
            .iter()
            .map(|&it| scaled(u16::from_be_bytes(it).into(), 0xFFFF))
            .collect();
    }
    // Grey or colour, and then alpha. The screen has no transparency, so what is see-through shows black.
    let pixel = |samples: &[u8]| {
        let (colour, alpha) =
            (&samples[..samples.len() - 1], u32::from(samples[samples.len() - 1]));
        std::array::from_fn(|at| scaled(u32::from(colour[at % colour.len()]) * alpha, 255 * 255))
    };
    let pixels = samples.chunks(frame.color_type.samples()).map(pixel).collect();
    Ok(Image { width, height, pixels })
}

/// A value from 0 to `top` as the nearest from 0 to 255.
pub(super) fn scaled(value: u32, top: u32) -> u8 {
    ((value * 255 + top / 2) / top) as u8
}

pub(super) fn too_large() -> String {
    format!("it is over the limit of {LONGEST_SIDE} x {LONGEST_SIDE} pixels")
}
