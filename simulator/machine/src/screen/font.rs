//! Code page 437 in 8 by 16 pixels.
//!
//! The glyphs are those of Spleen, by Frederic Cambus (BSD 2-clause licence). Its 8x16 face is in
//! this code page's order but lacks the double lines and a few symbols, which are drawn here.

use std::sync::LazyLock;

use super::{Cell, Picture};

const WIDTH: usize = 8;
const HEIGHT: usize = 16;

/// A byte for each row, with the leftmost pixel in the top bit.
type Glyph = [u8; HEIGHT];

const BELOW_SPACE: &str = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";
const FROM_DELETE: &str = "⌂ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»\
    ░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀\
    αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■ ";

const FIRST_BOX: usize = 179;

/// How many lines leave each box-drawing character upward, rightward, downward and leftward.
#[rustfmt::skip]
const BOX_ARMS: [[u8; 4]; 40] = [
    [1, 0, 1, 0], [1, 0, 1, 1], [1, 0, 1, 2], [2, 0, 2, 1], [0, 0, 2, 1], // │ ┤ ╡ ╢ ╖
    [0, 0, 1, 2], [2, 0, 2, 2], [2, 0, 2, 0], [0, 0, 2, 2], [2, 0, 0, 2], // ╕ ╣ ║ ╗ ╝
    [2, 0, 0, 1], [1, 0, 0, 2], [0, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 1], // ╜ ╛ ┐ └ ┴
    [0, 1, 1, 1], [1, 1, 1, 0], [0, 1, 0, 1], [1, 1, 1, 1], [1, 2, 1, 0], // ┬ ├ ─ ┼ ╞
    [2, 1, 2, 0], [2, 2, 0, 0], [0, 2, 2, 0], [2, 2, 0, 2], [0, 2, 2, 2], // ╟ ╚ ╔ ╩ ╦
    [2, 2, 2, 0], [0, 2, 0, 2], [2, 2, 2, 2], [1, 2, 0, 2], [2, 1, 0, 1], // ╠ ═ ╬ ╧ ╨
    [0, 2, 1, 2], [0, 1, 2, 1], [2, 1, 0, 0], [1, 2, 0, 0], [0, 2, 1, 0], // ╤ ╥ ╙ ╘ ╒
    [0, 1, 2, 0], [2, 1, 2, 1], [1, 2, 1, 2], [1, 0, 0, 1], [0, 1, 1, 0], // ╓ ╫ ╪ ┘ ┌
];

/// Rows 2 to 13 of the symbols that Spleen lacks.
const SYMBOLS: [(u8, [u8; 12]); 14] = [
    (16, [0x00, 0x80, 0xE0, 0xF8, 0xFE, 0xFE, 0xF8, 0xE0, 0x80, 0x00, 0x00, 0x00]), // ►
    (17, [0x00, 0x02, 0x0E, 0x3E, 0xFE, 0xFE, 0x3E, 0x0E, 0x02, 0x00, 0x00, 0x00]), // ◄
    (28, [0x00, 0x00, 0x00, 0x60, 0x60, 0x60, 0x60, 0x60, 0x7E, 0x00, 0x00, 0x00]), // ∟
    (30, [0x00, 0x18, 0x18, 0x3C, 0x3C, 0x7E, 0x7E, 0xFF, 0xFF, 0x00, 0x00, 0x00]), // ▲
    (31, [0x00, 0xFF, 0xFF, 0x7E, 0x7E, 0x3C, 0x3C, 0x18, 0x18, 0x00, 0x00, 0x00]), // ▼
    (127, [0x00, 0x18, 0x3C, 0x66, 0xC3, 0xC3, 0xC3, 0xC3, 0xC3, 0xFF, 0x00, 0x00]), // ⌂
    (224, [0x00, 0x00, 0x00, 0x72, 0xDE, 0xCC, 0xCC, 0xCC, 0xDE, 0x72, 0x00, 0x00]), // α
    (228, [0xFE, 0xC0, 0x60, 0x30, 0x18, 0x18, 0x30, 0x60, 0xC0, 0xFE, 0x00, 0x00]), // Σ
    (229, [0x00, 0x00, 0x00, 0x7F, 0xCC, 0xC6, 0xC6, 0xC6, 0xC6, 0x7C, 0x00, 0x00]), // σ
    (231, [0x00, 0x00, 0x00, 0xFE, 0x30, 0x30, 0x30, 0x30, 0x30, 0x1C, 0x00, 0x00]), // τ
    (233, [0x7C, 0xC6, 0xC6, 0xC6, 0xFE, 0xC6, 0xC6, 0xC6, 0xC6, 0x7C, 0x00, 0x00]), // Θ
    (235, [0x7C, 0x60, 0x30, 0x7C, 0xC6, 0xC6, 0xC6, 0xC6, 0xC6, 0x7C, 0x00, 0x00]), // δ
    (237, [0x00, 0x00, 0x00, 0x5C, 0xD6, 0xD6, 0xD6, 0xD6, 0xD6, 0x7C, 0x10, 0x10]), // φ
    (238, [0x00, 0x00, 0x00, 0x7E, 0xC0, 0xC0, 0x78, 0xC0, 0xC0, 0x7E, 0x00, 0x00]), // ε
];

static GLYPHS: LazyLock<[Glyph; 256]> = LazyLock::new(|| {
    const PSF1_HEADER: usize = 4;
    let spleen = spleen_font::FONT_8X16[PSF1_HEADER..].as_chunks().0;
    let mut glyphs: [Glyph; 256] = std::array::from_fn(|code| spleen[code]);
    glyphs[0] = [0; HEIGHT];
    glyphs[255] = [0; HEIGHT];
    for (code, rows) in SYMBOLS {
        let glyph = &mut glyphs[usize::from(code)];
        glyph.fill(0);
        glyph[2..14].copy_from_slice(&rows);
    }
    for (glyph, arms) in glyphs[FIRST_BOX..].iter_mut().zip(BOX_ARMS) {
        *glyph = box_glyph(arms);
    }
    glyphs
});

/// The Unicode character for a code.
pub(super) fn character(code: u8) -> char {
    let found = match code {
        ..b' ' => BELOW_SPACE.chars().nth(code.into()),
        b' '..=b'~' => Some(code.into()),
        _ => FROM_DELETE.chars().nth(usize::from(code) - 127),
    };
    found.expect("the tables cover every code")
}

/// Draws a screen of `columns` by `rows` characters.
pub(super) fn draw(cells: &[Cell], columns: u32, rows: u32) -> Picture {
    let glyphs = &*GLYPHS;
    let mut pixels = Vec::with_capacity(cells.len() * WIDTH * HEIGHT);
    for line in cells.chunks(columns as usize) {
        for (y, cell) in (0..HEIGHT).flat_map(|y| line.iter().map(move |cell| (y, cell))) {
            let bits = glyphs[usize::from(cell.code)][y];
            let colour =
                |x: usize| if bits & 0x80 >> x != 0 { cell.foreground } else { cell.background };
            pixels.extend((0..WIDTH).map(colour));
        }
    }
    Picture { width: columns * WIDTH as u32, height: rows * HEIGHT as u32, pixels }
}

/// A double line is a broad band with its middle taken out, which shapes the corners and joints.
fn box_glyph(arms: [u8; 4]) -> Glyph {
    let [up, right, down, left] = arms;
    std::array::from_fn(|row| {
        let lit = |column: usize| {
            // In steps of one line's thickness from the centre.
            let (x, y) = ((column as i32 - 3).div_euclid(2), (row as i32 - 7).div_euclid(2));
            let (wide, tall) = (i32::from(up.max(down) == 2), i32::from(left.max(right) == 2));
            // Each arm's lines, the distance along and across it, and how far past the centre
            // it must reach to meet the lines that cross it.
            let arms =
                [(up, -y, x, tall), (right, x, y, wide), (down, y, x, tall), (left, -x, y, wide)];
            let any = |test: fn((u8, i32, i32, i32)) -> bool| arms.into_iter().any(test);
            let band = any(|(lines, along, across, reach)| {
                lines == 2 && along >= -reach && across.abs() <= 1
            });
            let gap = any(|(lines, along, across, _)| lines == 2 && along >= 0 && across == 0);
            let single =
                any(|(lines, along, across, reach)| lines == 1 && along >= -reach && across == 0);
            // A single line that ends at a passing double line stops at its nearer half.
            let is_tee =
                (up == 2 && down == 2 && left != right) || (left == 2 && right == 2 && up != down);
            (band && !gap) || (single && !(is_tee && gap))
        };
        (0..WIDTH).fold(0, |bits, column| bits << 1 | u8::from(lit(column)))
    })
}
