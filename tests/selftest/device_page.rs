//! The device page, read from its pixels.

use symphony_tests::{Game, Key};

use crate::{rom, rom_with};

/// The text on the line whose top is at `y`, read by matching each cell against the ROM's font.
fn line(game: &Game, y: u32) -> String {
    let (picture, font) = (game.picture(), game.bytes("st_font"));
    let character = |column: u32| {
        let pixels = (0..15).map(|at| picture.pixel(4 * column + at % 3, y + at / 3));
        let glyph = pixels.fold(0, |glyph, pixel| glyph << 1 | u16::from(pixel != [0; 3]));
        let index = font.chunks(2).position(|it| it == glyph.to_be_bytes()).unwrap();
        if glyph == 0 { ' ' } else { char::from(b',' + index as u8) }
    };
    (1..27).map(character).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn it_shows_the_colours_and_a_frame_on_all_four_edges() {
    let mut game = Game::boot("selftest", None);
    game.run_seconds(0.6);
    let picture = game.picture();
    let bars = [0xFFFFFF, 0xFFFF00, 0x00FFFF, 0x00FF00, 0xFF00FF, 0xFF0000, 0x0000FF_u32];
    for (bar, colour) in (0..).zip(bars) {
        assert_eq!(picture.pixel(10 + 12 * bar, 8), colour.to_be_bytes()[1..]);
    }
    let edges =
        (0..112).flat_map(|x| [(x, 0), (x, 83)]).chain((0..84).flat_map(|y| [(0, y), (111, y)]));
    assert_eq!((picture.width, picture.height), (112, 84));
    assert!(edges.into_iter().all(|(x, y)| picture.pixel(x, y) == [255; 3]));
}

#[test]
fn it_shows_key_events_in_both_modes_within_the_budget() {
    for (mode, codes) in [("localized", "CODE 00 0A 0A 01"), ("positional", "CODE 00 3C 3C C1")] {
        let mut game = Game::boot_with(rom(), &format!("keyboard {mode}"));
        game.run_seconds(0.6);
        assert!(line(&game, 46).contains("RECORDING"));
        game.tap(Key::Enter);
        game.press(Key::Up);
        game.run_seconds(0.6);
        assert_eq!(
            [34, 40, 46].map(|y| line(&game, y)),
            ["KEY EVENTS 3", codes, "PRESS BIT 0 1 0 1"]
        );
        let mut frames = game.frames().iter().filter(|frame| frame.start > crate::CYCLES * 3 / 4);
        assert!(frames.all(|frame| frame.cycles <= 3_000));
        game.assert_smooth(3_000);
    }
}

#[test]
fn it_measures_the_speed_and_tells_the_time_across_a_leap() {
    let speeds = [
        ("50k", "SPEED 0.05 MHZ TOO SLOW"),
        ("500k", "SPEED 0.50 MHZ TOO SLOW"),
        ("1M", "SPEED 1.00 MHZ ENOUGH"),
        ("11250k", "SPEED 11.25 MHZ ENOUGH"),
    ];
    for (hz, expected) in speeds {
        let mut game = Game::boot_with(rom(), &format!("hz {hz}"));
        game.run_seconds(0.3);
        game.leap(f64::from(13 * 3600 + 45 * 60));
        game.run_seconds(if hz == "50k" { 4.0 } else { 0.9 });
        assert_eq!(line(&game, 66), expected);
        // The machine's clock starts at midnight.
        assert!(line(&game, 53).starts_with("CLOCK 13:45:0"), "{}", line(&game, 53));
    }
}

#[test]
fn space_or_escape_returns_to_the_caller_with_its_stack() {
    let source = "main:\nmov sp, 0xF000\ncall selftest_device_page\nback:\nout sp\njmp $";
    let program = rom_with(source, 1 << 16);
    for mode in ["localized", "positional"] {
        for key in [Key::Space, Key::Escape] {
            let mut game = Game::boot_with(program.clone(), &format!("keyboard {mode}"));
            game.tap(Key::Enter);
            game.run_seconds(0.6);
            game.tap(key);
            game.run_to("back");
            assert_eq!(game.machine().registers()[14], 0xF000);
        }
    }
}
