use std::collections::BTreeSet;

use proptest::collection::vec;
use symphony_tests::{Game, Key, build_source};

use crate::bench::{Bench, library_files, refusal};
use crate::pages::{Model, play, start};

const SOURCE: &str = r#"
.use font
.ram
    string: U8[20]
    score: U32
.endram
by_macros:
    draw_text 1, r10, "Hi, you", RED
    draw_centred_text 10, "GAME OVER", WHITE, 2
    draw_centred_text 30, "I", WHITE
    draw_number 3, 40, score, BLUE
    draw_number 3, 50, score, r11, 2
    ret"#;

/// The lit pixels of each character from the space on, read from the art in glyphs.asm.
struct Font(Vec<Vec<(i32, i32)>>);

impl Font {
    fn read() -> Font {
        let text = &library_files()["glyphs"];
        let rows: Vec<_> =
            text.lines().filter_map(|it| it.strip_prefix("    glyph_row \"")).collect();
        let glyph = |index: usize| {
            let is_lit = |&(x, y): &(i32, i32)| {
                rows[index / 8 * 8 + y as usize].as_bytes()[index % 8 * 6 + x as usize] == b'#'
            };
            (0..40).map(|at| (at % 5, at / 5)).filter(is_lit).collect()
        };
        Font((0..95).map(glyph).collect())
    }

    fn glyph(&self, character: u8) -> &[(i32, i32)] {
        let known = if (b' '..=b'~').contains(&character) { character } else { b'?' };
        &self.0[usize::from(known - b' ')]
    }

    fn write(&self, model: &mut Model, [x, top, colour, scale]: [i32; 4], text: &[u8]) {
        for (&character, left) in text.iter().zip((x..).step_by(6 * scale as usize)) {
            let fits_across = left >= 0 && left + 5 * scale <= model.width;
            if fits_across && top >= 0 && top + 8 * scale <= model.height {
                for (x, y) in self.glyph(character) {
                    model.fill([left + x * scale, top + y * scale, scale, scale, colour]);
                }
            }
        }
    }
}

fn bench(width: i32) -> Bench {
    start(width, SOURCE, &["font_draw", "font_draw_large", "font_spell", "by_macros"], &[])
}

#[test]
fn each_character_has_a_shape_of_its_own() {
    let font = Font::read();
    assert_eq!(BTreeSet::from_iter(&font.0).len(), 95);
    let mut ell: Vec<_> = (0..7).map(|y| (0, y)).collect();
    ell.extend((1..5).map(|x| (x, 6)));
    assert_eq!((font.glyph(b'L'), font.glyph(b' ')), (&ell[..], &[][..]));
    assert!((b'A'..=b'Z').chain(b'0'..=b'9').all(|it| font.glyph(it).last().unwrap().1 == 6));
}

#[test]
fn any_string_is_drawn_anywhere_in_the_time_that_the_header_says() {
    let font = Font::read();
    play(&mut bench(112), 300, 3, |bench, model, dice| {
        let text = dice.roll(vec(1..=140_u8, 0..19));
        let [x, y, colour, scale] = dice.roll([-30..115, -2..80, 0..256, 1..3]);
        let string = bench.write("string", &[&text[..], &[0]].concat());
        bench.call(["font_draw", "font_draw_large"][scale as usize - 1], &[x, y, string, colour]);
        font.write(model, [x, y, colour, scale], &text);
        let cost = |&it: &u8| 90 + 2 * scale as usize * font.glyph(it).len();
        bench.assert_took_at_most(110 + text.iter().map(cost).sum::<usize>(), &text);
    });
}

#[test]
fn the_macros_place_strings_and_numbers() {
    let font = Font::read();
    for score in [0, 7, 10, 90_210, 999_999_999_u32] {
        play(&mut bench(120), 4, 1, |bench, model, _| {
            bench.game.set("score", score);
            bench.call("by_macros", &[0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0x55]);
            font.write(model, [1, 2, 0xE0, 1], b"Hi, you");
            font.write(model, [7, 10, 0xFF, 2], b"GAME OVER");
            font.write(model, [57, 30, 0xFF, 1], b"I");
            font.write(model, [3, 40, 0x03, 1], score.to_string().as_bytes());
            font.write(model, [3, 50, 0x55, 2], score.to_string().as_bytes());
        });
    }
}

#[test]
fn a_number_is_spelt_in_decimal() {
    let mut bench = bench(120);
    let powers = (0..10).flat_map(|power| [10_u32.pow(power) - 1, 10_u32.pow(power)]);
    for number in powers.chain([90_210, u32::MAX]) {
        let string = bench.call("font_spell", &[1, 2, number.cast_signed(), 4])[3];
        let expected = format!("{}\0", number.min(999_999_999));
        let found = bench.game.machine().memory().read(string.cast_unsigned(), expected.len());
        assert_eq!(found, expected.as_bytes());
        let units: usize = expected.bytes().map(|it| usize::from(it & 15)).sum();
        bench.assert_took_at_most(200 + 4 * units, number);
    }
}

#[test]
fn the_guides_example_is_a_whole_program() {
    let guide = include_str!("../../docs/library.md").split("```").nth(1).unwrap();
    let mut game = Game::boot_with(build_source(guide.strip_prefix("asm").unwrap()), "");
    let lit = |game: &mut Game| {
        game.run_frames(3);
        game.picture().pixels.iter().filter(|&&pixel| pixel != [0; 3]).count()
    };
    let font = Font::read();
    assert_eq!(lit(&mut game), "Hold Space".bytes().map(|it| font.glyph(it).len()).sum::<usize>());
    game.press(Key::Space);
    assert_eq!(lit(&mut game), 0);
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("draw_centred_text 0, \"GAME OVER\", RED, 2", "106 pixels wide, and the screen only 96"),
        ("draw_text 0, 0, \"A\", RED, 3", "1 or 2, not 3"),
    ];
    for (line, expected) in cases {
        let message = refusal(&format!(".use font\nconst SCREEN_WIDTH = 96\n{line}"), &[]);
        assert!(message.contains(expected), "{message}");
    }
}
