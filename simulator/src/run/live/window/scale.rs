//! Crisp scaling: every pixel of the picture is the same whole number of the window's.

use symphony_machine::Picture;

/// A window that suits the monitor: a multiple of 384x288 with room for a text screen.
pub fn first_size(monitor: Option<(u32, u32)>) -> (u32, u32) {
    const UNIT: (u32, u32) = (384, 288);
    const TEXT_HEIGHT: u32 = 640;
    let (width, height) = monitor.unwrap_or_default();
    let scale = (width / UNIT.0).min(height * 7 / 8 / UNIT.1).max(2);
    (scale * UNIT.0, (scale * UNIT.1).max(TEXT_HEIGHT))
}

/// Draws the picture in the middle of a window's 0RGB pixels, shrunk only if it does not fit.
pub fn draw(picture: &Picture, window: &mut [u32], (width, height): (u32, u32)) {
    let fit = f64::min(
        f64::from(width) / f64::from(picture.width),
        f64::from(height) / f64::from(picture.height),
    );
    let scale = if fit >= 1.0 { fit.floor() } else { fit };
    let [width, height, columns, rows] =
        [width, height, picture.width, picture.height].map(|size| size as usize);
    let shown = |size: usize, most: usize| ((size as f64 * scale) as usize).clamp(1, most);
    let (shown_width, shown_height) = (shown(columns, width), shown(rows, height));
    let corner = (height - shown_height) / 2 * width + (width - shown_width) / 2;

    let sources: Vec<usize> = (0..shown_width).map(|x| x * columns / shown_width).collect();
    let (mut line, mut line_row) = (Vec::new(), None);
    for y in 0..shown_height {
        let row = y * rows / shown_height;
        if line_row.replace(row) != Some(row) {
            line.clear();
            line.extend(sources.iter().map(|x| {
                let [red, green, blue] = picture.pixels[row * columns + x];
                u32::from_be_bytes([0, red, green, blue])
            }));
        }
        window[corner + y * width..][..shown_width].copy_from_slice(&line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_are_whole_squares_in_the_middle() {
        let picture = Picture { width: 2, height: 1, pixels: vec![[0, 0, 1], [0, 0, 2]] };
        let mut window = [0; 5 * 4];
        draw(&picture, &mut window, (5, 4));
        assert_eq!(window.as_chunks().0, [[0; 5], [1, 1, 2, 2, 0], [1, 1, 2, 2, 0], [0; 5]]);
        let mut tiny = [0];
        draw(&picture, &mut tiny, (1, 1));
        assert_eq!(tiny, [1]);
    }
}
