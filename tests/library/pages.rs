use crate::bench::{Bench, Dice, refusal};

pub const ROUTINES: [&str; 7] = [
    "pages_start",
    "pages_clear",
    "page_begin",
    "page_show",
    "page_pause",
    "page_fill",
    "page_claim",
];

/// What should be seen: a whole picture, made anew for each frame.
#[derive(Clone)]
pub struct Model {
    pub width: i32,
    pub height: i32,
    pixels: Vec<u8>,
}

impl Model {
    pub fn new(width: i32) -> Model {
        Model { width, height: width * 3 / 4, pixels: vec![0; (width * width * 3 / 4) as usize] }
    }

    pub fn put(&mut self, x: i32, y: i32, colour: u8) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            self.pixels[(y * self.width + x) as usize] = colour;
        }
    }

    pub fn fill(&mut self, [left, top, width, height, colour]: [i32; 5]) {
        for y in top..top + height {
            (left..left + width).for_each(|x| self.put(x, y, colour as u8));
        }
    }

    #[track_caller]
    pub fn assert_shown(&self, bench: &Bench, case: impl std::fmt::Debug) {
        let (machine, width) = (bench.game.machine(), self.width as usize);
        assert_eq!(machine.screen().size(), (self.width as u32, self.height as u32));
        let shown = machine.memory().read(machine.screen().start(), self.pixels.len());
        let wrong = shown.iter().zip(&self.pixels).position(|(a, b)| a != b);
        assert_eq!(wrong.map(|at| (at % width, at / width)), None, "{case:?}");
    }
}

/// A started screen, with the routines of pages.asm and these.
pub fn start(width: i32, source: &str, routines: &[&str], files: &[(&str, &[u8])]) -> Bench {
    let source = format!(".use pages\nconst SCREEN_WIDTH = {width}\n{source}");
    let mut bench = Bench::new(&source, &[&ROUTINES, routines].concat(), files);
    bench.call("pages_start", &[]);
    bench
}

/// Plays frames in which `draw` paints on the background and on the page, up to `most` times each.
pub fn play(
    bench: &mut Bench,
    frames: usize,
    most: usize,
    mut draw: impl FnMut(&mut Bench, &mut Model, &mut Dice),
) {
    let mut dice = Dice::new();
    let mut background = Model::new(bench.game.value("SCREEN_WIDTH") as i32);
    let mut shown = background.clone();
    for frame in 0..frames {
        (0..dice.roll(0..=most)).for_each(|_| draw(bench, &mut background, &mut dice));
        bench.call("page_begin", &[]);
        let mut page = background.clone();
        (0..dice.roll(0..=most)).for_each(|_| draw(bench, &mut page, &mut dice));
        shown.assert_shown(bench, ("before", frame));
        bench.call("page_show", &[]);
        shown = page;
        shown.assert_shown(bench, frame);
    }
}

fn fill_somewhere(bench: &mut Bench, model: &mut Model, dice: &mut Dice) {
    let (width, most) = (model.width, dice.roll(2..model.width.min(200) + 9));
    let area = dice.roll([-9..width + 3, -9..model.height + 3, -1..most, -1..most, 0..256]);
    bench.call("page_fill", &area);
    model.fill(area);
}

#[test]
fn the_background_stays_and_the_rest_lasts_a_frame_at_any_width() {
    for (width, frames) in [(4, 200), (20, 300), (100, 150), (256, 40), (1024, 6)] {
        play(&mut start(width, "", &[], &[]), frames, 4, fill_somewhere);
    }
}

#[test]
fn drawing_before_the_start_does_no_harm() {
    let mut bench = Bench::new(".use pages\nconst SCREEN_WIDTH = 40", &ROUTINES, &[]);
    let (area, mut model) = ([0, 0, 39, 29, 0xFF], Model::new(40));
    bench.call("page_fill", &area);
    model.fill(area);
    bench.call("page_pause", &[]);
    bench.call("pages_start", &[]);
    model.assert_shown(&bench, "late");
}

#[test]
fn too_many_boxes_cost_only_time() {
    play(&mut start(40, "const PAGE_BOXES = 3", &[], &[]), 200, 5, fill_somewhere);
    play(&mut start(40, "", &[], &[]), 20, 120, fill_somewhere);
}

#[test]
fn only_what_changed_is_copied() {
    let mut bench = start(256, "", &[], &[]);
    let mut frame = |background: &[[i32; 5]], page: &[[i32; 5]]| {
        background.iter().for_each(|area| _ = bench.call("page_fill", area));
        bench.call("page_begin", &[]);
        let cycles = bench.cycles;
        page.iter().for_each(|area| _ = bench.call("page_fill", area));
        bench.call("page_show", &[]);
        assert_eq!(bench.cycles, 20);
        cycles
    };
    let (idle, one) = (16, 26 + 3 * (4 * 7 + 5));
    let (area, within) = ([50, 60, 10, 7, 255], [51, 61, 9, 6, 3]);
    assert_eq!(frame(&[], &[area]), idle);
    assert_eq!([(); 3].map(|()| frame(&[], &[])), [idle, idle + one, idle]);
    assert_eq!(frame(&[area, within], &[]), idle + one);
    assert_eq!([(); 3].map(|()| frame(&[], &[])), [idle + one, idle, idle]);
    assert_eq!(frame(&[], &[area; 64]), idle);
    assert_eq!([(); 3].map(|()| frame(&[], &[])), [idle, idle + 64 * one, idle]);
}

#[test]
fn a_fill_costs_what_its_header_says() {
    let mut bench = start(256, "", &[], &[]);
    for (width, height, per_pixel) in [(1, 1, 4), (3, 9, 4), (4, 1, 1), (16, 8, 1), (255, 40, 1)] {
        bench.call("page_fill", &[0, height, width, height, 7]);
        bench.assert_took_at_most((90 + height * (7 + per_pixel * width)) as usize, width);
    }
}

#[test]
fn a_claim_gives_the_part_that_is_on_the_screen() {
    let mut bench = start(100, "", &[], &[]);
    let origin = bench.call("page_claim", &[0, 0, 1, 1])[6];
    let cases = [
        ([-5, -6, 10, 10], [0, 0, 5, 4]),
        ([99, 74, 2, 2], [99, 74, 1, 1]),
        ([-100_000, 3, 1_000_000, 1], [0, 3, 100, 1]),
    ];
    for (area, expected) in cases {
        let found = bench.call("page_claim", &area);
        assert_eq!(found[1..5], expected);
        assert_eq!(found[6], origin + 100 * expected[1] + expected[0]);
        bench.assert_took_at_most(70, area);
    }
    for area in [[100, 0, 5, 5], [0, 75, 5, 5], [-5, 0, 5, 5], [0, -5, 5, 5], [9, 9, 0, 5]] {
        assert_eq!(bench.call("page_claim", &area)[3], 0, "{area:?}");
    }
}

#[test]
fn a_wipe_keeps_to_the_budget_and_leaves_nothing() {
    for width in [4, 100, 256] {
        let mut bench = start(width, "", &[], &[]);
        play(&mut bench, 3, 4, fill_somewhere);
        bench.call("page_pause", &[]);
        bench.game.run_to("main");
        bench.call("page_pause", &[]);
        bench.game.take_frames();
        bench.call("pages_clear", &[0x4E]);
        let frames = bench.game.take_frames();
        let full = frames.iter().filter(|frame| frame.cycles > 3000).count();
        assert_eq!(full as i32, width * width * 3 / 4 / 2048 + 1);
        assert!(frames.iter().all(|it| it.cycles <= 3320 && it.flicker.is_none()), "{frames:?}");
        let mut model = Model::new(width);
        model.fill([0, 0, width, width, 0x4E]);
        for frame in 0..3 {
            model.assert_shown(&bench, frame);
            bench.call("page_begin", &[]);
            bench.call("page_claim", &[0, 0, width, width]);
            bench.call("page_show", &[]);
        }
    }
}

#[test]
fn draw_box_takes_constants_and_registers() {
    let mut bench = start(20, "box: draw_box r1, 2, r10, 4, CYAN\nret", &["box"], &[]);
    bench.call("box", &[-1, 0, 0, 0, 0, 0, 0, 0, 0, 7]);
    bench.call("page_pause", &[]);
    let mut model = Model::new(20);
    model.fill([0, 2, 6, 4, 0b0001_1111]);
    model.assert_shown(&bench, "box");
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("call pages_start", "add a line such as `const SCREEN_WIDTH = 256`"),
        ("const SCREEN_WIDTH = 90\ncall pages_start", "is 90, but a screen's width is a multiple"),
        ("const SCREEN_WIDTH = 96\ndraw_box r2, r1, 1, 1, RED", "would be overwritten"),
        ("const SCREEN_WIDTH = 96\ndraw_box 0, 0, 1, 1, r1", "would be overwritten"),
    ];
    for (source, expected) in cases {
        let message = refusal(&format!(".use pages\n{source}"), &[]);
        assert!(message.contains(expected), "{message}");
    }
}
