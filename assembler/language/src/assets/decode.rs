//! Picture files to pixels, by the `image` crate.

use super::pixels::{Image, check_size, damaged, samples, scaled};
use super::{ppm, refusal};
use image::codecs::bmp::BmpDecoder;
use image::codecs::gif::GifDecoder;
use image::codecs::png::{PngDecoder, PngEncoder};
use image::{AnimationDecoder, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, Limits};
use std::io::Cursor;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_files::{BOM, Files, Location};

/// How the names of picture files end.
pub const PICTURE_EXTENSIONS: [&str; 4] = ["png", "bmp", "gif", "ppm"];
/// The largest picture file, in bytes.
const LARGEST_FILE: u64 = 64 << 20;

pub(super) fn read(files: &dyn Files, file: &Location) -> Result<Image, Diagnostic> {
    decode(&file.read(files, LARGEST_FILE)?).map_err(|reason| refusal(file, reason))
}

/// A picture file's pixels as a PNG.
pub fn to_png(files: &dyn Files, file: &Location) -> Result<Vec<u8>, Diagnostics> {
    let (Image { width, height, pixels }, mut bytes) = (read(files, file)?, Vec::new());
    PngEncoder::new(&mut bytes)
        .write_image(pixels.as_flattened(), width, height, ExtendedColorType::Rgb8)
        .map_err(|cause| refusal(file, cause))?;
    Ok(bytes)
}

/// The format is told from the contents, whatever the file is called. Each decoder is named, so
/// that the page carries no others.
fn decode(bytes: &[u8]) -> Result<Image, String> {
    let bytes = bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes);
    let file = || Cursor::new(bytes);
    match (image::guess_format(bytes), bytes) {
        (Ok(ImageFormat::Png), _) => {
            pixels(PngDecoder::with_limits(file(), Limits::default()).map_err(damaged)?)
        }
        (Ok(ImageFormat::Bmp), _) => pixels(BmpDecoder::new(file()).map_err(damaged)?),
        (Ok(ImageFormat::Gif), _) => {
            let decoder = || {
                let mut decoder = GifDecoder::new(file()).map_err(damaged)?;
                decoder.set_limits(Limits::default()).map(|()| decoder).map_err(damaged)
            };
            let image = pixels(decoder()?)?;
            match decoder()?.into_frames().nth(1) {
                Some(Ok(_)) => Err("it is animated; stack its frames in one picture".into()),
                _ => Ok(image),
            }
        }
        (_, [b'P', b'3' | b'6', ..]) => ppm::decode(bytes),
        (_, []) => Err("it is empty".into()),
        (_, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) => {
            Err("it is saved as UTF-16; save it as ASCII or UTF-8".into())
        }
        _ => Err("it is not a PNG, a BMP, a GIF or a colour PPM; save it as a PNG".into()),
    }
}

fn pixels(decoder: impl ImageDecoder) -> Result<Image, String> {
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    check_size(width, height)?;
    let mut samples = samples(decoder)?;
    if colour.bytes_per_pixel() > colour.channel_count() {
        let narrow = |&wide| scaled(u16::from_ne_bytes(wide).into(), 0xFFFF);
        samples = samples.as_chunks().0.iter().map(narrow).collect();
    }
    // Grey or colour, and then alpha. The screen has no transparency, so what is see-through shows black.
    let pixel = |samples: &[u8]| {
        let (colour, alpha) = samples.split_at(samples.len() - usize::from(colour.has_alpha()));
        let alpha = alpha.first().map_or(255, |&alpha| u32::from(alpha));
        std::array::from_fn(|at| scaled(u32::from(colour[at % colour.len()]) * alpha, 255 * 255))
    };
    let pixels = samples.chunks(colour.channel_count().into()).map(pixel).collect();
    Ok(Image { width, height, pixels })
}
