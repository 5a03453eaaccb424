use crate::bench::{Bench, Dice, refusal};
use crate::pages::{Model, play, start};

/// Black is transparent. The others have each bit of RRRGGGBB alone, or all of them.
const COLOURS: [([u8; 3], u8); 6] = [
    ([0, 0, 0], 0),
    ([0, 0, 85], 0x01),
    ([146, 0, 0], 0x80),
    ([0, 146, 0], 0x10),
    ([109, 255, 255], 0x7F),
    ([255, 255, 255], 0xFF),
];

struct Sheet {
    width: i32,
    height: i32,
    /// Indexes into `COLOURS`.
    pixels: Vec<usize>,
}

impl Sheet {
    /// Three frames: speckled, in runs of a colour, and with no hole.
    fn new(width: i32, height: i32, dice: &mut Dice) -> Sheet {
        let mut pixels = vec![];
        for (least, change) in [(0_usize, 1), (0, 4), (1, 1)] {
            let mut colour = 1;
            for _ in 0..width * height {
                colour = if dice.roll(0..change) == 0 { dice.roll(least..6) } else { colour };
                pixels.push(colour);
            }
        }
        Sheet { width, height, pixels }
    }

    fn ppm(&self) -> Vec<u8> {
        let header = format!("P6 {} {} 255\n", self.width, 3 * self.height).into_bytes();
        header.into_iter().chain(self.pixels.iter().flat_map(|&it| COLOURS[it].0)).collect()
    }

    fn start(&self, screen: i32, compiled: bool, source: &str, routines: &[&str]) -> Bench {
        let sheet = format!("sprite_sheet art, sprite_a, 3, {}", u8::from(compiled));
        let routines = [&["sprite_draw"], routines].concat();
        let source = format!(".use sprites\n{sheet}\n{source}");
        start(screen, &source, &routines, &[("sprites/a.ppm", &self.ppm())])
    }

    fn paint(&self, model: &mut Model, left: i32, top: i32, frame: i32) {
        let frames = self.pixels.chunks((self.width * self.height) as usize);
        let pixels = frames.zip(0..).find(|it| it.1 == frame).map_or(&[][..], |it| it.0);
        for (at, &colour) in (0..).zip(pixels).filter(|it| *it.1 != 0) {
            model.put(left + at % self.width, top + at / self.width, COLOURS[colour].1);
        }
    }
}

#[test]
fn any_frame_of_any_size_is_drawn_anywhere() {
    let mut dice = Dice::new();
    let sizes = [(1, 1), (2, 5), (3, 3), (4, 2), (5, 7), (7, 4), (16, 16), (45, 2), (6, 33)];
    let cases = sizes.into_iter().flat_map(|size| [(size, true), (size, false)]);
    for ((width, height), compiled) in cases.chain([((300, 1), true)]) {
        let sheet = Sheet::new(width, height, &mut dice);
        let mut bench = sheet.start(40, compiled, "", &[]);
        let art = bench.game.value("art") as i32;
        play(&mut bench, 50, 4, |bench, model, dice| {
            let [x, y, frame] = dice.roll([-width - 1..42, -height - 1..32, -1..4]);
            bench.call("sprite_draw", &[x, y, art, frame]);
            sheet.paint(model, x, y, frame);
        });
    }
}

#[test]
fn a_sprite_too_tall_for_a_routine_is_drawn_all_the_same() {
    let sheet = Sheet::new(2, 70, &mut Dice::new());
    let mut bench = sheet.start(1024, true, "show: draw_sprite 1022, 698, art, 2\nret", &["show"]);
    play(&mut bench, 3, 2, |bench, model, _| {
        bench.call("show", &[]);
        sheet.paint(model, 1022, 698, 2);
    });
}

#[test]
fn the_cost_is_as_the_header_says() {
    let sheet = Sheet::new(16, 16, &mut Dice::new());
    let mut bench = sheet.start(256, true, "", &[]);
    let art = bench.game.value("art") as i32;
    bench.call("page_begin", &[]);
    let mut cost = |x, y, frame| {
        bench.call("sprite_draw", &[x, y, art, frame]);
        bench.cycles
    };
    assert!((0..3).all(|frame| cost(9, 9, frame) <= 70 + 16 * 16 * 3 / 2));
    assert!(cost(9, 9, 2) <= 70 + 16 * 16);
    assert!(cost(-8, 9, 2) <= 120 + 8 * 16 * 9 / 2);
    assert!(cost(9, 184, 2) <= 120 + 8 * 16 * 9 / 2);
    assert!(cost(300, 9, 2) <= 40);
}

#[test]
fn a_position_may_be_in_fractions_of_a_pixel() {
    let sheet = Sheet::new(5, 4, &mut Dice::new());
    let source = ".ram\nthing: S32[2]\n.endram\nshow: draw_sprite_at r11, r12, r10, 4\nret";
    let mut bench = sheet.start(20, true, source, &["show"]);
    play(&mut bench, 30, 2, |bench, model, dice| {
        let [x, y, frame] = dice.roll([-90..330, -90..250, 0..3]);
        let thing = bench.write("thing", &[x, y].map(i32::to_be_bytes).concat());
        let art = bench.game.value("art") as i32;
        bench.call("show", &[0, 0, 0, 0, 0, 0, 0, 0, 0, frame, thing, art]);
        sheet.paint(model, x.div_euclid(16), y.div_euclid(16), frame);
    });
}

#[test]
fn frames_that_do_not_fill_the_picture_are_refused() {
    let ppm = Sheet::new(6, 4, &mut Dice::new()).ppm();
    for frames in [-1, 0, 5, 24] {
        let source =
            format!(".use sprites\nconst SCREEN_WIDTH = 40\nsprite_sheet art, sprite_a, {frames}");
        let expected = format!("a picture of 6x12 pixels is not a column of {frames} frames");
        assert_eq!(refusal(&source, &[("sprites/a.ppm", &ppm)]), expected);
    }
}

#[test]
fn a_picture_in_place_of_a_sheet_is_refused() {
    let source = ".use sprites\nconst SCREEN_WIDTH = 40\ndraw_sprite 0, 0, sprite_a";
    let message = refusal(source, &[("sprites/a.ppm", &Sheet::new(3, 3, &mut Dice::new()).ppm())]);
    assert!(message.contains("this is not a sheet"), "{message}");
}
