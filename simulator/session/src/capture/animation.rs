//! A run as an animated GIF.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use image::{RgbImage, imageops};
use symphony_machine::Picture;

type Size = (u16, u16);
type Frame = gif::Frame<'static>;

/// Why an [`Animation`] cannot be made.
#[derive(Debug, thiserror::Error)]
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
    frames: Vec<(Frame, Size)>,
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

    /// The file. It has the size that the screen had for longest, and other pictures are fitted
    /// into that.
    pub fn finish(self) -> Result<Vec<u8>, AnimationError> {
        let mut times = BTreeMap::<Size, u64>::new();
        for (frame, size) in &self.frames {
            *times.entry(*size).or_default() += u64::from(frame.delay);
        }
        let (size, _) = times.into_iter().max_by_key(|it| it.1).ok_or(AnimationError::Empty)?;
        self.encode(size).map_err(|error| AnimationError::Encoding(error.to_string()))
    }

    fn encode(self, size: Size) -> Result<Vec<u8>, Box<dyn Error>> {
        let mut encoder = gif::Encoder::new(Vec::new(), size.0, size.1, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        for scene in self.frames.chunk_by(|a, b| a.1 == b.1) {
            if scene[0].1 == size {
                scene
                    .iter()
                    .try_for_each(|(frame, _)| encoder.write_lzw_pre_encoded_frame(frame))?;
                continue;
            }
            let mut last = None;
            replay(scene, |image, delay| {
                let picture = fitted(image, size);
                let frame = Frame { delay, ..changes(last.as_ref(), &picture) };
                last = Some(picture);
                encoder.write_lzw_pre_encoded_frame(&frame)
            })?;
        }
        Ok(encoder.into_inner()?)
    }
}

/// Unpacks frames of one size, and gives `show` each whole picture with its delay.
fn replay(
    scene: &[(Frame, Size)],
    mut show: impl FnMut(&RgbImage, u16) -> Result<(), gif::EncodingError>,
) -> Result<(), Box<dyn Error>> {
    let (width, height) = scene[0].1;
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    scene.iter().try_for_each(|(frame, _)| encoder.write_lzw_pre_encoded_frame(frame))?;
    let (file, mut options) = (encoder.into_inner()?, gif::DecodeOptions::new());
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut decoder, mut image) =
        (options.read_info(&file[..])?, RgbImage::new(width.into(), height.into()));
    while let Some(frame) = decoder.read_next_frame()? {
        let [left, top, columns] = [frame.left, frame.top, frame.width].map(u32::from);
        for (index, &[red, green, blue, alpha]) in (0..).zip(frame.buffer.as_chunks().0) {
            if alpha != 0 {
                image[(left + index % columns, top + index / columns)].0 = [red, green, blue];
            }
        }
        show(&image, frame.delay)?;
    }
    Ok(())
}

/// The image in the middle of a black picture: shrunk, or enlarged by a whole factor.
fn fitted(image: &RgbImage, size: Size) -> Picture {
    let (width, height) = (u32::from(size.0), u32::from(size.1));
    let scale = f64::min(
        f64::from(width) / f64::from(image.width()),
        f64::from(height) / f64::from(image.height()),
    );
    let scaled = |side: u32, scale: f64| ((f64::from(side) * scale) as u32).max(1);
    let (columns, rows) = image.dimensions();
    let inner = match scale.floor() {
        0.0 => imageops::thumbnail(image, scaled(columns, scale), scaled(rows, scale)),
        whole => RgbImage::from_fn(scaled(columns, whole), scaled(rows, whole), |x, y| {
            image[(x / whole as u32, y / whole as u32)]
        }),
    };
    let mut outer = RgbImage::new(width, height);
    let margin = |room: u32, side: u32| i64::from((room - side) / 2);
    imageops::replace(
        &mut outer,
        &inner,
        margin(width, inner.width()),
        margin(height, inner.height()),
    );
    Picture { width, height, pixels: outer.pixels().map(|pixel| pixel.0).collect() }
}

/// The smallest rectangle round what has changed, transparent where nothing has.
fn changes(before: Option<&Picture>, now: &Picture) -> Frame {
    const QUANTISER_SPEED: i32 = 20;
    let width = now.width as usize;
    let differs = |index: usize| before.is_none_or(|old| old.pixels[index] != now.pixels[index]);
    let corners = (0..now.pixels.len()).filter(|&index| differs(index)).map(|index| {
        let (x, y) = (index % width, index / width);
        (x, y, x, y)
    });
    let (left, top, right, bottom) = corners
        .reduce(|(left, top, right, bottom), (x, y, ..)| {
            (left.min(x), top.min(y), right.max(x), bottom.max(y))
        })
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
