//! A decoded picture, and what the decoders of all formats share.

use image::{ImageDecoder, ImageError};

/// The most pixels across or down. A picture of this size both ways fills Symphony's memory.
pub(super) const LONGEST_SIDE: u32 = 4096;

/// Red, green and blue, row by row.
pub(super) struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 3]>,
}

/// The size must have been checked.
pub(super) fn samples(decoder: impl ImageDecoder) -> Result<Vec<u8>, String> {
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(damaged)?;
    Ok(samples)
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(), String> {
    if width == 0 || height == 0 {
        Err(format!("it has no pixels: its size is {width} x {height}"))
    } else if width.max(height) > LONGEST_SIDE {
        Err(format!("it is over the limit of {LONGEST_SIDE} x {LONGEST_SIDE} pixels"))
    } else {
        Ok(())
    }
}

pub(super) fn damaged(error: ImageError) -> String {
    format!("it is damaged ({error})")
}

/// A value from 0 to `top` as the nearest from 0 to 255.
pub(super) fn scaled(value: u32, top: u32) -> u8 {
    ((value * 255 + top / 2) / top) as u8
}
