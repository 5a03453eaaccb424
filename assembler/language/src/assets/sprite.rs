//! 24-bit colours to the screen's RRRGGGBB.

pub(super) fn colour(rgb: [u8; 3]) -> u8 {
    let nearest = |channel: u8, top: u32| ((u32::from(channel) * top + 127) / 255) as u8;
    let (red, green, blue) = match rgb {
        // Of the nine fixed colours, grey and yellow are not simply the nearest value.
        [0x77, 0x77, 0x77] => (0b010, 0b011, 0b10),
        [0xFF, 0xFF, 0x00] => (0b111, 0b110, 0b00),
        [red, green, blue] => (nearest(red, 7), nearest(green, 7), nearest(blue, 3)),
    };
    red << 5 | green << 2 | blue
}
