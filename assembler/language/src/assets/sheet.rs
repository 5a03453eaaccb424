//! Pictures that hold several frames, stacked top to bottom.

use super::pixels::LONGEST_SIDE;
use super::{Picture, refusal};
use symphony_files::Location;
use symphony_files::diagnostic::Diagnostic;

/// The shape that a program wants of a picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sheet {
    width: usize,
    /// Of one frame.
    height: usize,
    frames: usize,
}

impl Sheet {
    pub fn new([width, height]: [usize; 2], frames: usize) -> Result<Self, String> {
        let sides = [width, height.saturating_mul(frames)];
        if sides.iter().all(|side| (1..=LONGEST_SIDE as usize).contains(side)) {
            return Ok(Self { width, height, frames });
        }
        Err(format!("with all its frames, a sheet is 1 to {LONGEST_SIDE} pixels each way"))
    }

    /// The picture with all its frames. One frame stands for all.
    pub fn fill(self, mut picture: Picture, file: &Location) -> Result<Picture, Box<Diagnostic>> {
        let Sheet { width, height, frames } = self;
        let (size, whole) = ((picture.width, picture.height), height * frames);
        if size == (width, height) {
            (picture.values, picture.height) = (picture.values.repeat(frames), whole);
        } else if size != (width, whole) {
            let wanted = match frames {
                1 => format!("{width} x {height}"),
                _ => format!(
                    "{width} x {whole} ({frames} frames, top to bottom) \
                     or {width} x {height} (one frame that stands for all)"
                ),
            };
            let reason = format!("it is {} x {} pixels, but must be {wanted}", size.0, size.1);
            return Err(refusal(file, reason).into());
        }
        Ok(picture)
    }
}
