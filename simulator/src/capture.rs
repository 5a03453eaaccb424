//! Pictures of the screen as PNG and GIF files.

use std::io::Cursor;
use std::time::Duration;

use image::{ExtendedColorType, ImageFormat, ImageResult};
use symphony_machine::Picture;

/// A picture as a PNG file, a pixel for a pixel.
pub fn png(picture: &Picture) -> ImageResult<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    let Picture { width, height, pixels } = picture;
    let (bytes, colours) = (pixels.as_flattened(), ExtendedColorType::Rgb8);
    image::write_buffer_with_format(&mut file, bytes, *width, *height, colours, ImageFormat::Png)?;
    Ok(file.into_inner())
}

/// Why an [`Animation`] cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnimationError {
    /// It has no pictures.
    #[error("there is nothing to put in the GIF, since the program never used the screen")]
    Empty,
    /// It has outgrown its limit.
    #[error("the GIF is over the limit of {} MiB; make the run shorter", Animation::MAX_BYTES >> 20)]
    TooLarge,
    /// The encoder refused it.
    #[error("cannot encode the GIF: {0}")]
    Encoding(String),
}

/// A looping GIF in the making. It keeps only what changes, already compressed.
#[derive(Default)]
pub struct Animation {
    /// Each with the size of its whole picture.
    frames: Vec<(gif::Frame<'static>, (u16, u16))>,
    last: Option<Picture>,
    bytes: usize,
}

impl Animation {
    /// How long each picture shows: the shortest time that every browser honours.
    pub const STEP: Duration = Duration::from_millis(10 * Self::DELAY as u64);
    const DELAY: u16 = 2;
    const MAX_BYTES: usize = 256 << 20;

    /// Shows `picture` for one more [`STEP`](Self::STEP).
    pub fn push(&mut self, picture: Picture) -> Result<(), AnimationError> {
        if let Some((frame, _)) = self.frames.last_mut()
            && self.last.as_ref() == Some(&picture)
            && let Some(delay) = frame.delay.checked_add(Self::DELAY)
        {
            frame.delay = delay;
            return Ok(());
        }
        let size = |picture: &Picture| (picture.width as u16, picture.height as u16);
        let before = self.last.as_ref().filter(|last| size(last) == size(&picture));
        let mut frame = changes(before, &picture);
        frame.delay = Self::DELAY;
        self.bytes += frame.buffer.len();
        self.frames.push((frame, size(&picture)));
        self.last = Some(picture);
        if self.bytes > Self::MAX_BYTES { Err(AnimationError::TooLarge) } else { Ok(()) }
    }

    /// The file. It is as large as the largest picture, and smaller ones are centred.
    pub fn finish(self) -> Result<Vec<u8>, AnimationError> {
        let sizes = self.frames.iter().map(|&(_, size)| size);
        let whole = sizes.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
        let whole = whole.ok_or(AnimationError::Empty)?;
        self.encode(whole).map_err(|error| AnimationError::Encoding(error.to_string()))
    }

    fn encode(self, (width, height): (u16, u16)) -> Result<Vec<u8>, gif::EncodingError> {
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let mut shown = (width, height);
        for (mut frame, size) in self.frames {
            if std::mem::replace(&mut shown, size) != size {
                let black = vec![0; usize::from(width) * usize::from(height)];
                let blank = gif::Frame::from_palette_pixels(width, height, black, [0; 3], None);
                encoder.write_frame(&gif::Frame { delay: Self::DELAY, ..blank })?;
            }
            frame.left += (width - size.0) / 2;
            frame.top += (height - size.1) / 2;
            encoder.write_lzw_pre_encoded_frame(&frame)?;
        }
        encoder.into_inner()
    }
}

/// The smallest rectangle round what has changed, transparent where nothing has.
fn changes(before: Option<&Picture>, now: &Picture) -> gif::Frame<'static> {
    const QUANTISER_SPEED: i32 = 20;
    let width = now.width as usize;
    let differs = |index: usize| before.is_none_or(|old| old.pixels[index] != now.pixels[index]);
    let corners = (0..now.pixels.len()).filter(|&index| differs(index)).map(|index| {
        let (x, y) = (index % width, index / width);
        (x, y, x, y)
    });
    let (left, top, right, bottom) = corners
        .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)))
        .unwrap_or_default();
    let inside = (top..=bottom).flat_map(|y| (left..=right).map(move |x| y * width + x));
    let mut rgba: Vec<u8> = inside
        .flat_map(|index| match now.pixels[index] {
            [red, green, blue] if differs(index) => [red, green, blue, u8::MAX],
            _ => [0; 4],
        })
        .collect();
    let (columns, rows) = ((right - left + 1) as u16, (bottom - top + 1) as u16);
    let mut frame = gif::Frame::from_rgba_speed(columns, rows, &mut rgba, QUANTISER_SPEED);
    (frame.left, frame.top, frame.dispose) = (left as u16, top as u16, gif::DisposalMethod::Keep);
    frame.make_lzw_pre_encoded();
    frame
}
