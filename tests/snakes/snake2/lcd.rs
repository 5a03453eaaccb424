//! Reads the phone's display off the screen, as a player does.

use std::collections::BTreeSet;

use image::GrayImage;
use symphony_machine::Rgb;
use symphony_tests::Game;

use crate::board::{Cell, pixels};

const ORIGIN: Cell = (42, 23);
/// The phone's pixels are taller than wide.
const DOT: Cell = (3, 4);

/// The 84 x 48 picture.
#[derive(PartialEq)]
pub struct Lcd {
    ink: Vec<bool>,
    glass: Rgb,
}

/// One of the art's files, in grey: ink is 0, and pink lies between that and white.
fn sheet(name: &str) -> GrayImage {
    let path = format!("{}/../assets/snake2/{name}.ppm", env!("CARGO_MANIFEST_DIR"));
    image::open(path).unwrap().into_luma8()
}

impl Lcd {
    /// Also checks that the picture has two colours, and is made of whole dots.
    pub fn read(game: &Game) -> Lcd {
        let screen = pixels(game, ORIGIN, (84 * DOT.0, 48 * DOT.1));
        let colours: BTreeSet<Rgb> = screen.iter().copied().collect();
        let [ink, glass] = Vec::from_iter(colours)[..] else { panic!("it must have two colours") };
        let at = |x: u32, y: u32| screen[(y * 84 * DOT.0 + x) as usize];
        let dot = |index: u32| {
            let (x, y) = (index % 84 * DOT.0, index / 84 * DOT.1);
            assert!((0..DOT.0 * DOT.1).all(|n| at(x + n % DOT.0, y + n / DOT.0) == at(x, y)));
            at(x, y) == ink
        };
        Lcd { ink: (0..84 * 48).map(dot).collect(), glass }
    }

    pub fn ink(&self, x: u32, y: u32) -> bool {
        x < 84 && y < 48 && self.ink[(y * 84 + x) as usize]
    }

    pub fn is_lit(&self) -> bool {
        self.glass[1] > 200
    }

    pub fn area(&self, (left, top): Cell, (width, height): Cell) -> Vec<bool> {
        (0..width * height).map(|n| self.ink(left + n % width, top + n / width)).collect()
    }

    pub fn tile(&self, (x, y): Cell) -> Vec<bool> {
        self.area((2 + 4 * x, 10 + 4 * y), (4, 4))
    }

    /// The cells with anything in them.
    pub fn occupied(&self) -> BTreeSet<Cell> {
        (0..180).map(|n| (n % 20, n / 20)).filter(|&cell| self.tile(cell).contains(&true)).collect()
    }

    /// The number whose small digits start at these columns of the top row.
    pub fn number(&self, columns: &[u32]) -> Option<u32> {
        let digits = sheet("digits");
        let shape = |digit: u32| {
            (0..15).map(|n| digits[(digit * 8 + n % 3, n / 3)][0] == 0).collect::<Vec<_>>()
        };
        let read = |x: u32| (0..10).find(|&digit| shape(digit) == self.area((x, 0), (3, 5)));
        columns.iter().try_fold(0, |number, &x| Some(number * 10 + read(x)?))
    }

    pub fn score(&self) -> Option<u32> {
        self.number(&[1, 5, 9, 13])
    }

    /// Whether these words are on show, dark on light.
    pub fn says(&self, words: &str) -> bool {
        self.find(words, true)
    }

    /// Whether these words are on show in an inverted row.
    pub fn highlights(&self, words: &str) -> bool {
        self.find(words, false)
    }

    fn find(&self, words: &str, dark: bool) -> bool {
        let font = sheet("font");
        let mut columns: Vec<[bool; 8]> = Vec::new();
        for letter in words.bytes().map(|byte| u32::from(byte - b' ')) {
            let (left, top) = (letter % 16 * 8, letter / 16 * 8);
            let used = (left..left + 8).filter(|&x| matches!(font[(x, top)][0], 0 | 255));
            columns
                .extend(used.map(|x| std::array::from_fn(|y| font[(x, top + y as u32)][0] == 0)));
        }
        let is_at = |left: u32, top: u32| {
            (left..).zip(&columns).all(|(x, column)| {
                (top..).zip(column).all(|(y, &ink)| self.ink(x, y) == (ink == dark))
            })
        };
        (0..84).any(|x| (0..=40).any(|y| is_at(x, y)))
    }
}
