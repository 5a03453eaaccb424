//! Pictures of the screen as files.

mod animation;

use std::io::Cursor;
use std::path::Path;

use image::{ExtendedColorType, ImageFormat, ImageResult};
use symphony_machine::Picture;

pub use animation::{Animation, AnimationError};

/// A picture as a PNG file, a pixel for a pixel.
pub fn png(picture: &Picture) -> ImageResult<Vec<u8>> {
    Format(ImageFormat::Png).encode(picture)
}

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format(ImageFormat);

/// A file's name promises a kind of picture that cannot be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a picture can be saved as .png, .jpg, .bmp, .gif or .ppm")]
pub struct UnknownFormat;

impl Format {
    /// What a file's name promises: a PNG, unless it ends like another kind of picture.
    pub fn of(path: &Path) -> Result<Format, UnknownFormat> {
        use ImageFormat::{Bmp, Gif, Jpeg, Png, Pnm};
        let is_ppm = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ppm"));
        match ImageFormat::from_path(path).unwrap_or(Png) {
            format @ (Png | Jpeg | Bmp | Gif) => Ok(Format(format)),
            Pnm if is_ppm => Ok(Format(Pnm)),
            _ => Err(UnknownFormat),
        }
    }

    /// A picture as such a file, a pixel for a pixel.
    pub fn encode(self, picture: &Picture) -> ImageResult<Vec<u8>> {
        let Picture { width, height, pixels } = picture;
        let bytes = pixels.as_flattened();
        if self.0 == ImageFormat::Pnm {
            return Ok([format!("P6\n{width} {height}\n255\n").as_bytes(), bytes].concat());
        }
        let (mut file, colours) = (Cursor::new(Vec::new()), ExtendedColorType::Rgb8);
        image::write_buffer_with_format(&mut file, bytes, *width, *height, colours, self.0)?;
        Ok(file.into_inner())
    }
}
